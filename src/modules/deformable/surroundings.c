/* Gathers the shapes and bodies that a deformable may meet in a step. Exact bounds choose them and keys order them, so
 * the trees change nothing. */
#include "core/collision/materials.h"
#include "core/collision/pair_rules.h"
#include "modules/deformable/scratch.h"

/* Metres in a step, before the length scale. The trees are searched this much wider. */
#define SLOW_TRAVEL 0.1f

typedef struct search {
    ls_world *world;
    ls_shape_record filter;
    ls_bounds bounds;
} search;

float ls_body_travel(const ls_state *state, uint32_t body)
{
    const ls_body_record *record = read_body(state, body);
    const float speed = vec3_length(record->velocity) + vec3_length(record->angular_velocity) * record->reach;
    return float_min(speed / (float)read_settings(state)->tuning.rate, LS_MAX_POINT_OFFSET);
}

void ls_list_fast_bodies(ls_world *world)
{
    const ls_table *bodies = &world->state.tables[LS_SECTION_BODIES];
    const float slow = 0.9f * SLOW_TRAVEL * read_settings(&world->state)->tuning.length_scale;
    deformable_scratch(world)->fast.count = 0;
    for (uint32_t slot = bodies->resting; slot < bodies->count; ++slot)
        if (ls_body_travel(&world->state, bodies->id_at[slot]) > slow)
            LS_SCRATCH_PUSH(world, fast, bodies->id_at[slot]);
}

ls_bounds ls_deformable_bounds(const ls_deformable_record *deformable, float margin)
{
    return bounds_around(deformable->origin, vec3_all(0.0f), (ls_box){deformable->lower, deformable->upper},
                         float_min(margin + 2.0f * deformable->options.radius, LS_MAX_POINT_OFFSET));
}

static ls_bounds bounds_grown(const ls_bounds *bounds, float by)
{
    return (ls_bounds){position_plus(bounds->lower, vec3_all(-by)), position_plus(bounds->upper, vec3_all(by))};
}

bool ls_bounds_meet_shape(const ls_bounds *bounds, const ls_shape_link *shape)
{
    if (shape->flags & LS_SHAPE_IS_ABSENT) return false;
    return shape->flags & LS_SHAPE_IS_PLANE ? bounds_reach_plane(bounds, shape)
                                            : bounds_overlap(bounds, &shape->bounds);
}

static void consider_shape(void *context, uint32_t id)
{
    const search *s = context;
    const ls_state *state = &s->world->state;
    const ls_shape_link *link = shape_link(state, id);
    const ls_shape_record *shape = read_shape(state, id);
    const ls_table *layers = &state->tables[LS_SECTION_LAYERS];
    const ls_bounds bounds = bounds_grown(&s->bounds, ls_body_travel(state, link->body));
    if (link->flags & LS_SHAPE_IS_INERT || shape->flags & (LS_SHAPE_SENSOR | LS_SHAPE_CHARACTERS_ONLY) ||
        !ls_bounds_meet_shape(&bounds, link) ||
        !filters_agree(layers->count ? (const ls_layers_record *)layers->records : NULL, &s->filter, shape))
        return;
    /* What cannot be moved comes last, and so has the last word. */
    const ls_sort_item item = {{LS_BODY_DYNAMIC - body_link(state, link->body)->type, shape->body, shape->number}, id};
    LS_SCRATCH_PUSH(s->world, shapes, item);
    ls_note_meeting(s->world, link->body);
}

void ls_list_shapes_near(ls_world *world, const ls_deformable_record *deformable, ls_tree tree, float margin)
{
    const ls_deformable_scratch *scratch = deformable_scratch(world);
    const ls_broad_phase *broad_phase = &world->broad_phase;
    const ls_deformable_options *own = &deformable->options;
    search s = {world,
                {.layer = own->layer, .category = own->category, .mask = own->mask, .group = own->group},
                ls_deformable_bounds(deformable, margin)};
    const ls_bounds wider = bounds_grown(&s.bounds, SLOW_TRAVEL * read_settings(&world->state)->tuning.length_scale);
    const ls_box box = tree_box(broad_phase, &wider);
    ls_tree_query(&broad_phase->forest, tree, &box, consider_shape, &s);
    for (uint32_t i = 0; i < broad_phase->planes.count; ++i)
        if ((tree == LS_MOVING_TREE) !=
            !!(shape_link(&world->state, broad_phase->planes.items[i])->flags & LS_SHAPE_IS_STATIC))
            consider_shape(&s, broad_phase->planes.items[i]);
    for (uint32_t i = 0; tree == LS_MOVING_TREE && i < scratch->fast.count; ++i)
        LS_EACH_SHAPE (shape, &world->state, scratch->fast.items[i]) consider_shape(&s, shape);
}

static bool is_still(const ls_point_run *run, uint32_t body)
{
    const ls_body_record *record = read_body(&run->world->state, body);
    if (body_role(record) != LS_BODY_DYNAMIC) return !body_is_awake(record) || !body_has_velocity(record);
    return record->asleep && ls_deformable_is_ready_to_sleep(&run->world->state, run->record);
}

static void list_body(ls_point_run *run, uint32_t body)
{
    const ls_sort_item item = {{read_body(&run->world->state, body)->key}, body};
    if (!is_still(run, body)) LS_SCRATCH_PUSH(run->world, bodies, item);
}

static const ls_attachment_record *attachment_at(const ls_world *world, uint32_t at)
{
    return ls_table_slot(&world->state.tables[LS_SECTION_ATTACHMENTS],
                         (uint32_t)deformable_scratch(world)->attachments.items[at].value);
}

/* Leaves each body's proxy as the value of its first item in `bodies`. */
static void make_proxies(ls_point_run *run, ls_list_span attached)
{
    const ls_state *state = &run->world->state;
    ls_deformable_scratch *scratch = deformable_scratch(run->world);
    for (uint32_t i = 0; i < scratch->shapes.count; ++i)
        list_body(run, shape_link(state, (uint32_t)scratch->shapes.items[i].value)->body);
    for (uint32_t i = attached.first; i < attached.end; ++i)
        if (attachment_at(run->world, i)->body) list_body(run, find_body(state, attachment_at(run->world, i)->body));
    ls_list_sort(run->world, &scratch->bodies);
    ls_add_proxy(run, LS_NONE);
    ls_sort_item *bodies = scratch->bodies.items;
    for (uint32_t i = 0; i < scratch->bodies.count; ++i)
        if (!i || bodies[i].key[0] != bodies[i - 1].key[0])
            bodies[i].value = ls_add_proxy(run, (uint32_t)bodies[i].value);
}

/* The body's frame within its proxy's. */
static ls_pose frame_in_proxy(const ls_point_run *run, uint64_t key, uint32_t *proxy)
{
    const ls_sort_list *bodies = &deformable_scratch(run->world)->bodies;
    const ls_body_record *body = find_record(&run->world->state, LS_SECTION_BODIES, &key);
    const ls_list_span span = ls_list_find(bodies, key);
    *proxy = span.first < span.end ? (uint32_t)bodies->items[span.first].value : 0;
    return *proxy ? pose_of(vec3_neg(body->center), quat_identity())
                  : pose_of(position_difference(body->position, run->record->origin), body->rotation);
}

static void add_collider(ls_point_run *run, uint32_t id)
{
    const ls_shape_record *shape = read_shape(&run->world->state, id);
    const ls_geometry *geometry = &shape_link(&run->world->state, id)->geometry;
    const ls_substance own = {.friction = run->record->options.friction};
    const float far = 1e12f;
    ls_collider collider = {.friction = ls_substance_mix(&own, &shape->material).friction,
                            .geometry = run->executor->lend_geometry(run->executor, id)};
    collider.own_bounds = shape->type == LS_SHAPE_PLANE ? (ls_box){vec3_all(-far), vec3_of(far, 0.0f, far)}
                                                        : ls_geometry_bounds(geometry, quat_identity());
    collider.in_proxy = pose_mul(frame_in_proxy(run, shape->body, &collider.proxy), shape_pose(shape));
    LS_SCRATCH_PUSH(run->world, colliders, collider);
}

static void add_tether(ls_point_run *run, const ls_attachment_record *attachment)
{
    ls_tether tether = {.point = attachment->point,
                        .softness = attachment->compliance / (run->work.substep * run->work.substep)};
    tether.anchor = attachment->body
                        ? pose_apply(frame_in_proxy(run, attachment->body, &tether.proxy), attachment->anchor)
                        : position_difference(attachment->place, run->record->origin);
    LS_SCRATCH_PUSH(run->world, tethers, tether);
}

#define LEND(run, array) \
    (run)->executor->lend((run)->executor, (array).items, (array).count * sizeof *(array).items, NULL)

void ls_survey_surroundings(ls_point_run *run, float margin)
{
    ls_world *world = run->world;
    ls_deformable_scratch *scratch = deformable_scratch(world);
    scratch->shapes.count = scratch->bodies.count = scratch->colliders.count = scratch->proxies.count = 0;
    scratch->owners.count = scratch->props.count = scratch->tethers.count = 0;
    ls_list_shapes_near(world, run->record, LS_MOVING_TREE, margin);
    /* A body may carry points into what is still. */
    float carried = 0.0f;
    for (uint32_t i = 0; i < scratch->shapes.count; ++i) {
        const uint32_t body = shape_link(&world->state, (uint32_t)scratch->shapes.items[i].value)->body;
        carried = float_max(carried, ls_body_travel(&world->state, body));
    }
    ls_list_shapes_near(world, run->record, LS_STATIC_TREE, margin + carried);
    ls_list_sort(world, &scratch->shapes);

    const ls_list_span attached = ls_list_find(&scratch->attachments, run->record->key);
    make_proxies(run, attached);
    const ls_sort_item *shapes = scratch->shapes.items;
    for (uint32_t i = 0; i < scratch->shapes.count && !scratch->failed; ++i)
        if (!i || shapes[i].value != shapes[i - 1].value) add_collider(run, (uint32_t)shapes[i].value);
    for (uint32_t i = attached.first; i < attached.end && !scratch->failed; ++i)
        add_tether(run, attachment_at(world, i));

    ls_point_work *work = &run->work;
    work->colliders = LEND(run, scratch->colliders);
    work->proxies = LEND(run, scratch->proxies);
    work->props = LEND(run, scratch->props);
    work->tethers = LEND(run, scratch->tethers);
    work->collider_count = scratch->colliders.count;
    work->proxy_count = scratch->proxies.count;
    work->tether_count = scratch->tethers.count;
}
