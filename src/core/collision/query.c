/* Only a shape's exact bounds, measured from the query, decide whether it is tried, and no hit is put nearer than they
 * are. The trees are searched with more room than their rounding needs, so they cannot change an answer. */
#include "core/collision/query.h"

#include "core/collision/bounds.h"
#include "core/collision/tree_search.h"

typedef struct world_search {
    const ls_state *state;
    const ls_query *query;
    ls_hit_list *list;
    ls_box box; /* of the query's shapes, about its position */
    ls_course course;
} world_search;

static bool passes_filter(const world_search *search, const ls_shape_record *shape, uint32_t body)
{
    const ls_query_filter *filter = &search->query->filter;
    const uint32_t hidden = LS_SHAPE_NO_QUERY | (search->query->flags & LS_QUERY_SENSORS ? 0 : LS_SHAPE_SENSOR);
    if (shape->flags & hidden || !(shape->category & filter->categories) || !(filter->layers >> shape->layer & 1) ||
        !(filter->body_types >> body_link(search->state, body)->type & 1))
        return false;
    for (uint32_t i = 0; i < filter->ignored_count; ++i)
        if (filter->ignored[i].key == shape->body) return false;
    return true;
}

static float distance_to(const world_search *search, const ls_bounds *bounds)
{
    const ls_position from = search->query->position;
    return course_distance(&search->course, search->box,
                           (ls_box){point_from(from, bounds->lower), point_from(from, bounds->upper)});
}

static bool is_seen_at_target(const world_search *search, const ls_target_record *target)
{
    return target && !target->reached &&
           body_link(search->state, find_body(search->state, target->body))->type == LS_BODY_KINEMATIC;
}

static void try_placed(const world_search *search, uint32_t id, ls_position position, ls_quat rotation, float least)
{
    const ls_shape_link *link = shape_link(search->state, id);
    const ls_shape_record *shape = read_shape(search->state, id);
    if (!passes_filter(search, shape, link->body)) return;
    const ls_pose pose = link->flags & LS_SHAPE_IS_CENTERED
                             ? pose_of(position_difference(position, search->query->position), rotation)
                             : pose_for_query(search->query, position, rotation, shape_pose(shape));
    ls_hit_list_try(search->list, (ls_shape){{shape->body}, shape->number}, &link->geometry, &pose, least);
}

static void try_shape(void *context, uint32_t id)
{
    const world_search *search = context;
    const ls_shape_link *link = shape_link(search->state, id);
    /* These would otherwise be fetched one after another. */
    prefetch_bytes(read_shape(search->state, id), offsetof(ls_shape_record, group));
    const ls_body_record *body = read_body(search->state, link->body);
    prefetch_bytes(body, offsetof(ls_body_record, center));
    const float least = link->flags & LS_SHAPE_IS_PLANE ? 0.0f : distance_to(search, &link->bounds);
    if (least > float_max(search->list->finder.limit, 0.0f)) return;
    if (search->query->flags & LS_QUERY_AT_TARGETS && body->type == LS_BODY_KINEMATIC &&
        is_seen_at_target(search, find_record(search->state, LS_SECTION_TARGETS, &body->key)))
        return;
    try_placed(search, id, body->position, body->rotation, least);
}

static float distance_at_target(const world_search *search, uint32_t id, const ls_target_record *target)
{
    const ls_geometry *geometry = &shape_link(search->state, id)->geometry;
    if (geometry->type == LS_SHAPE_PLANE) return 0.0f;
    const ls_pose pose = pose_mul(pose_of(vec3_all(0.0f), target->rotation), shape_pose(read_shape(search->state, id)));
    const ls_bounds bounds = bounds_around(target->position, pose.position, ls_geometry_bounds(geometry, pose.rotation),
                                           0.5f * contact_margin(&read_settings(search->state)->tuning));
    return distance_to(search, &bounds);
}

/* The trees have these bodies where they are now. */
static void try_targets(const world_search *search)
{
    const ls_table *targets = &search->state->tables[LS_SECTION_TARGETS];
    for (uint32_t slot = 0; slot < targets->count; ++slot) {
        const ls_target_record *target = ls_table_slot(targets, slot);
        if (!is_seen_at_target(search, target)) continue;
        LS_EACH_SHAPE (id, search->state, find_body(search->state, target->body))
            try_placed(search, id, target->position, target->rotation, distance_at_target(search, id, target));
    }
}

static ls_box box_of(const ls_question *question)
{
    if (question->query.kind == LS_QUERY_RAY) return (ls_box){vec3_all(0.0f), vec3_all(0.0f)};
    ls_box all = {vec3_all(FLT_MAX), vec3_all(-FLT_MAX)};
    for (uint32_t i = 0; i < question->probe_count; ++i) {
        const ls_pose pose = question->probes[i].pose;
        const ls_box box = box_moved(ls_geometry_bounds(&question->probes[i].geometry, pose.rotation), pose.position);
        all = (ls_box){vec3_min(all.lower, box.lower), vec3_max(all.upper, box.upper)};
    }
    return all;
}

void ls_query_search(const ls_state *state, const ls_broad_phase *broad_phase, ls_hit_list *list)
{
    const ls_question *question = list->question;
    const ls_query *query = &question->query;
    world_search search = {state, query, list, box_of(question),
                           query->kind <= LS_QUERY_SWEEP ? course_along(question->probes[0].direction)
                                                         : course_outward()};
    for (uint32_t i = 0; i < broad_phase->planes.count; ++i) try_shape(&search, broad_phase->planes.items[i]);
    if (query->flags & LS_QUERY_AT_TARGETS) try_targets(&search);

    const ls_vec3 place = position_difference(query->position, broad_phase->origin);
    const ls_vec3 size = vec3_max(search.box.upper, vec3_neg(search.box.lower));
    const ls_vec3 slack = vec3_add_scaled(vec3_all(1e-6f), vec3_add(vec3_abs(place), size), 1e-6f);
    const ls_box box = box_moved(search.box, place);
    const uint32_t types = query->filter.body_types, static_bit = 1U << LS_BODY_STATIC;
    const ls_tree_search walk = {{vec3_sub(box.lower, slack), vec3_add(box.upper, slack)},
                                 search.course,
                                 &list->finder.limit,
                                 {[LS_STATIC_TREE] = types & static_bit, [LS_MOVING_TREE] = types & ~static_bit},
                                 (const ls_shape_link *)state->tables[LS_SECTION_SHAPES].links,
                                 try_shape,
                                 &search};
    ls_tree_search_run(&broad_phase->forest, &walk);
}
