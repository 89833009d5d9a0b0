/* Follows a point within each dynamic body and character, and tells when it enters something static or kinematic. */
#include "core/collision/filter.h"
#include "core/geometry/hull.h"
#include "core/geometry/solid/solid.h"
#include "core/geometry/surface.h"
#include "core/state/graph.h"
#include "core/world/query_check.h"
#include "core/world/sweep_search.h"
#include "replay/inspect/check.h"

#include <inttypes.h>

/* How far to look for ground, in metres. */
#define LOOK_DOWN 1e4f
#define LOOK_UP 100.0f

ls_vec3 ls_upward(const ls_checker *c, uint32_t body)
{
    const ls_body_record *record = read_body(c->walk.state, body);
    ls_vec3 gravity = checker_tuning(c)->gravity;
    if (active_character(c->walk.state, body))
        gravity = quat_rotate(record->rotation, vec3_of(0.0f, -vec3_length(gravity), 0.0f));
    const ls_vec3 pull = vec3_scale(gravity, record->options.gravity_scale);
    const float strength = vec3_length(pull);
    return strength > 1e-6f ? vec3_scale(pull, -1.0f / strength) : vec3_all(0.0f);
}

static bool is_solid(const ls_state *state, uint32_t shape)
{
    return !(shape_link(state, shape)->flags & LS_SHAPE_IS_INERT) &&
           !(read_shape(state, shape)->flags & LS_SHAPE_SENSOR);
}

static bool is_of_character(const ls_state *state, uint32_t shape)
{
    return active_character(state, shape_link(state, shape)->body) != NULL;
}

static bool is_solid_to(const ls_state *state, uint32_t mover, uint32_t shape)
{
    if (!is_of_character(state, mover)) return is_solid(state, mover) && is_solid(state, shape);
    return !(shape_link(state, shape)->flags & LS_SHAPE_IS_ABSENT) &&
           is_solid_to_characters(read_shape(state, shape)->flags);
}

uint32_t ls_core_shape(const ls_state *state, uint32_t body)
{
    uint32_t core = LS_NONE;
    if (active_character(state, body)) return find_shape(state, read_body(state, body)->key, LS_CHARACTER_SHAPE);
    if (body_link(state, body)->type != LS_BODY_DYNAMIC) return LS_NONE;
    LS_EACH_SHAPE (shape, state, body)
        if (is_solid(state, shape) &&
            (core == LS_NONE || shape_link(state, shape)->thickness > shape_link(state, core)->thickness))
            core = shape;
    return core;
}

/* In its body's frame. */
static ls_vec3 probe_of(const ls_state *state, uint32_t shape)
{
    const ls_geometry *geometry = &shape_link(state, shape)->geometry;
    if (geometry->type == LS_SHAPE_SOLID_MESH)
        return pose_apply(shape_pose(read_shape(state, shape)), ls_solid_size_of(geometry).core);
    const ls_vec3 center =
        geometry->type == LS_SHAPE_HULL ? vec3_mul(geometry->hull->center, geometry_scale(geometry)) : vec3_all(0.0f);
    return pose_apply(shape_pose(read_shape(state, shape)), center);
}

static ls_position point_on(ls_position position, ls_quat rotation, ls_vec3 local)
{
    return position_within_world(position_plus(position, quat_rotate(rotation, local)));
}

static const ls_cause *cause_on_either(const ls_checker *c, uint64_t a, uint64_t b, ls_blame blame)
{
    return ls_later_cause(ls_recent_cause(c, a, blame, UINT64_MAX), ls_recent_cause(c, b, blame, UINT64_MAX));
}

/* Only a command that names both can have parted them. */
static const ls_cause *cause_on_both(const ls_checker *c, uint64_t a, uint64_t b, ls_blame blame)
{
    for (int side = 0; side < 2; ++side) {
        const ls_cause *cause = ls_recent_cause(c, side ? b : a, blame, UINT64_MAX);
        if (!cause) continue;
        const ls_subjects subjects = ls_command_subjects(c->walk.state, &cause->remark.command);
        if (ls_subjects_have(&subjects, a) && ls_subjects_have(&subjects, b)) return cause;
    }
    return NULL;
}

ls_label ls_why_apart(const ls_checker *c, uint32_t shape_a, uint32_t shape_b, const ls_cause **cause)
{
    const ls_state *state = c->walk.state;
    const ls_shape_record *a = read_shape(state, shape_a), *b = read_shape(state, shape_b);
    const ls_ignored_record pair = ignored_pair(a->body, b->body);
    *cause = NULL;
    if (!is_solid_to(state, shape_a, shape_b)) return (ls_label){"one of the two is no longer solid"};
    const bool walks = is_of_character(state, shape_a);
    if (!walks && ls_pair_is_disabled(&c->walk.world->edits.disabled, state, shape_a, shape_b)) {
        *cause = cause_on_both(c, a->body, b->body, LS_BLAME_DISABLING);
        return (ls_label){"their contact is disabled"};
    }
    if (walks ? ls_filters_allow(state, shape_a, shape_b) : ls_pair_kind(state, shape_a, shape_b) != LS_NONE)
        return (ls_label){""};
    if (find_record(state, LS_SECTION_IGNORED, &pair)) {
        *cause = cause_on_both(c, a->body, b->body, LS_BLAME_IGNORING);
        return (ls_label){"they ignore each other"};
    }
    if (ls_joint_forbids_contact(state, shape_link(state, shape_a)->body, shape_link(state, shape_b)->body)) {
        *cause = cause_on_both(c, a->body, b->body, LS_BLAME_PLACING);
        return (ls_label){"a joint keeps them from colliding"};
    }
    *cause = cause_on_either(c, a->body, b->body, LS_BLAME_FILTER);
    if (a->group && a->group == b->group) return ls_label_of("both are in the group -%" PRIu32, 0 - a->group);
    if (!(a->mask & b->category))
        return ls_label_of("its mask, 0x%" PRIx32 ", lacks the other's category, 0x%" PRIx32, a->mask, b->category);
    if (!(b->mask & a->category))
        return ls_label_of("the other's mask, 0x%" PRIx32 ", lacks its category, 0x%" PRIx32, b->mask, a->category);
    *cause = ls_later_cause(*cause, ls_recent_cause(c, 0, LS_BLAME_FILTER, UINT64_MAX));
    return ls_label_of("layers %" PRIu32 " and %" PRIu32 " do not collide", a->layer, b->layer);
}

typedef struct path path;

struct path {
    const ls_checker *checker;
    uint32_t core;
    ls_position from, to;
    ls_vec3 up;
    /* Whether the path counts as meeting that shape; if so it fills the hit, and may set `why` and `cause`. */
    bool (*meets)(path *way, uint32_t shape, ls_hit *hit);
    ls_label why;
    const ls_cause *cause;

    uint32_t met; /* the first shape, or LS_NONE */
    ls_hit hit;
};

static bool cast(const path *way, ls_position from, uint32_t shape, uint32_t flags, ls_hit *hit)
{
    const ls_state *state = way->checker->walk.state;
    const ls_shape_record *record = read_shape(state, shape);
    const ls_body_record *body = read_body(state, shape_link(state, shape)->body);
    ls_query query = ls_query_ray(from, position_difference(way->to, from));
    query.flags = flags;
    ls_question question;
    ls_hit_list list;
    if (ls_question_read(&query, &question, NULL) != LS_OK) return false;
    const ls_pose pose = pose_for_query(&question.query, body->position, body->rotation, shape_pose(record));
    ls_hit_list_start(&list, &question, hit, 1);
    ls_hit_list_try(&list, (ls_shape){{record->body}, record->number}, &shape_link(state, shape)->geometry, &pose,
                    0.0f);
    return ls_hit_list_finish(&list) > 0;
}

static bool is_nearer(const ls_hit *a, const ls_hit *b)
{
    if (a->fraction != b->fraction) return a->fraction < b->fraction;
    return a->shape.body.key != b->shape.body.key ? a->shape.body.key < b->shape.body.key
                                                  : a->shape.number < b->shape.number;
}

static void try_shape(void *context, uint32_t shape)
{
    path *way = context;
    const ls_state *state = way->checker->walk.state;
    if (shape_link(state, shape)->flags & LS_SHAPE_IS_DYNAMIC || !is_solid_to(state, way->core, shape) ||
        (is_of_character(state, way->core) && is_of_character(state, shape)))
        return;
    path tried = *way;
    if (!way->meets(&tried, shape, &tried.hit) || (way->met != LS_NONE && !is_nearer(&tried.hit, &way->hit))) return;
    *way = tried;
    way->met = shape;
}

static void follow(path *way)
{
    const ls_world *world = way->checker->walk.world;
    const ls_bounds bounds = {{ls_fixed_min(way->from.x, way->to.x), ls_fixed_min(way->from.y, way->to.y),
                               ls_fixed_min(way->from.z, way->to.z)},
                              {ls_fixed_max(way->from.x, way->to.x), ls_fixed_max(way->from.y, way->to.y),
                               ls_fixed_max(way->from.z, way->to.z)}};
    const ls_box box = ls_sweep_tree_box(world, &bounds, 0.0f);
    way->met = LS_NONE;
    for (uint32_t i = 0; i < world->broad_phase.planes.count; ++i) try_shape(way, world->broad_phase.planes.items[i]);
    ls_tree_query(&world->broad_phase.forest, LS_STATIC_TREE, &box, try_shape, way);
    ls_tree_query(&world->broad_phase.forest, LS_MOVING_TREE, &box, try_shape, way);
}

/* Where the start of the path has been carried by a kinematic body's own move. */
static ls_position start_as_seen_by(const path *way, uint32_t body)
{
    const ls_world *world = way->checker->walk.world;
    const ls_body_record *now = read_body(&world->state, body);
    const ls_start *before = &world->starts.items[body];
    if (!body_link(&world->state, body)->awake || before->moment != world->poses.stepped_at) return way->from;
    return point_on(now->position, now->rotation,
                    quat_unrotate(before->rotation, position_difference(way->from, before->position)));
}

/* Walls are often meant to let some bodies through, so a filter or a triangle's back counts only on a floor. */
static bool crosses(path *way, uint32_t shape, ls_hit *hit)
{
    const ls_shape_link *link = shape_link(way->checker->walk.state, shape);
    const ls_position from = start_as_seen_by(way, link->body);
    if (cast(way, from, shape, LS_QUERY_SKIP_STARTED_INSIDE, hit)) {
        way->why = ls_why_apart(way->checker, way->core, shape, &way->cause);
        if (way->why.text[0]) return vec3_dot(hit->normal, way->up) > LS_FLOOR_COSINE;
        /* A character is always swept against what stands still, so this is only a corner that it went round. */
        return !is_of_character(way->checker->walk.state, way->core) || link->flags & LS_SHAPE_IS_AWAKE;
    }
    if (!geometry_is_surface(&link->geometry) || !(vec3_dot(position_difference(way->to, from), way->up) < 0.0f) ||
        !cast(way, from, shape, LS_QUERY_BACK_FACES, hit) ||
        ls_why_apart(way->checker, way->core, shape, &way->cause).text[0])
        return false;
    way->why = (ls_label){"the triangle faces down, and stops only what comes from its front"};
    return float_abs(vec3_dot(hit->normal, way->up)) > LS_FLOOR_COSINE;
}

static const char *why_not_stopped(const path *way)
{
    const ls_state *state = way->checker->walk.state;
    const ls_shape_link *core = shape_link(state, way->core), *wall = shape_link(state, way->met);
    if (is_of_character(state, way->core)) return "that moved into it, and it was not pushed clear";
    const uint32_t flags = read_body(state, core->body)->options.flags;
    const float travel = vec3_length(position_difference(way->to, start_as_seen_by(way, wall->body)));
    if (travel > LS_SAFE_SHARE * core->thickness && flags & LS_BODY_NO_SWEEP) return "it is fast, and is not swept";
    if (travel > LS_SAFE_SHARE * core->thickness && !(flags & LS_BODY_BULLET) && !(wall->flags & LS_SHAPE_IS_STATIC))
        return "it is fast, and only a bullet is swept against a kinematic body";
    return "it was pressed in, as by something heavy, kinematic or joined to it";
}

static ls_result check_way(ls_checker *c, uint32_t body, uint32_t core, ls_position to)
{
    const ls_state *state = c->walk.state;
    const ls_start *start = &c->walk.world->starts.items[body];
    ls_track *track = ls_track_of(c, body);
    const bool has_moved = start->key == track->key && start->moment == c->walk.world->poses.stepped_at;
    path way = {.checker = c, .core = core, .from = to, .to = to, .up = ls_upward(c, body), .meets = crosses};
    if (track->struck)
        way.from = track->struck_at;
    else if (has_moved)
        way.from = point_on(start->position, start->rotation, probe_of(state, core));
    track->struck = true;
    track->struck_at = to;
    follow(&way);
    if (way.met == LS_NONE) return LS_OK;
    ls_sighting sighting = ls_sight(c, LS_INCIDENT_CROSSED_SURFACE, body);
    sighting.other = way.hit.shape.body.key;
    sighting.position = way.hit.point;
    sighting.cause = way.cause;
    return ls_raise(c, &sighting, "%s passes into %s: %s", ls_body_label(state, sighting.body).text,
                    ls_shape_label(state, sighting.other, (uint32_t)way.hit.shape.number).text,
                    way.why.text[0] ? way.why.text : why_not_stopped(&way));
}

/* A bounce bends the path, and a straight line from its start to its end could cut a corner. */
ls_result ls_check_way_to_impact(ls_checker *c, const ls_flight *flight)
{
    const ls_state *state = c->walk.state;
    const uint32_t core = ls_core_shape(state, flight->body);
    if (core == LS_NONE) return LS_OK;
    const ls_vec3 arm = vec3_sub(probe_of(state, core), read_body(state, flight->body)->center);
    return check_way(c, flight->body, core, point_on(flight->center, flight->rotation, arm));
}

ls_result ls_check_crossing(ls_checker *c, uint32_t body)
{
    const ls_body_record *record = read_body(c->walk.state, body);
    const uint32_t core = ls_core_shape(c->walk.state, body);
    if (core == LS_NONE) return LS_OK;
    return check_way(c, body, core, point_on(record->position, record->rotation, probe_of(c->walk.state, core)));
}

static bool is_in_the_way(path *way, uint32_t shape, ls_hit *hit)
{
    return cast(way, way->from, shape, LS_QUERY_BACK_FACES, hit);
}

uint32_t ls_find_ground_above(const ls_checker *c, uint32_t body)
{
    const ls_body_record *record = read_body(c->walk.state, body);
    path way = {.checker = c, .core = ls_core_shape(c->walk.state, body), .meets = is_in_the_way};
    if (way.core == LS_NONE) return LS_NONE;
    const ls_vec3 metre_up = vec3_scale(ls_upward(c, body), checker_tuning(c)->length_scale);
    way.from = point_on(record->position, record->rotation, probe_of(c->walk.state, way.core));
    way.to = position_within_world(position_plus(way.from, vec3_scale(metre_up, -LOOK_DOWN)));
    follow(&way);
    if (way.met != LS_NONE) return LS_NONE;
    way.to = position_within_world(position_plus(way.from, vec3_scale(metre_up, LOOK_UP)));
    follow(&way);
    return way.met;
}
