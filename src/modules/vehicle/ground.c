/* Finding what each wheel stands on. One search of the trees serves all of a vehicle's wheels. Exact
 * bounds choose the shapes and keys break ties, so the trees change nothing. */
#include "core/collision/bounds.h"
#include "core/collision/filter.h"
#include "core/geometry/cast/probe.h"
#include "modules/vehicle/fleet.h"
#include "modules/vehicle/wheel_model.h"

/* The cosine between the suspension and the steepest surface that a wheel stands on; anything steeper is a wall. */
#define LEAST_UPRIGHTNESS 0.2f

/* A swept wheel trusts a ray that finds a face within this cosine of the one that it stood on, unless the sweep meets
 * something sooner by this share of its radius. */
#define SAME_SLOPE 0.999f
#define RAY_TOLERANCE 0.003f

typedef struct cast {
    ls_vec3 start;
    float length;
    ls_box box; /* of all that it passes through */
    /* Of the best so far. */
    float distance;
    uint32_t triangle;
} cast;

typedef struct search {
    ls_finder finder;
    const ls_state *state;
    const ls_drive *drive;
    const ls_body_record *chassis;
    uint32_t own_shape;
    ls_corner *corners;
    ls_mat3 axes;
    ls_bounds bounds;
    uint32_t shape, corner; /* being tried */
    cast casts[LS_MAX_WHEELS];
} search;

static bool is_better(const search *s, const ls_finding *finding)
{
    const cast *best = &s->casts[s->corner];
    const uint32_t old_shape = s->corners[s->corner].shape;
    if (old_shape == LS_NONE || finding->distance != best->distance) return finding->distance <= best->distance;
    const ls_shape_record *shape = read_shape(s->state, s->shape), *old = read_shape(s->state, old_shape);
    if (shape->body != old->body) return shape->body < old->body;
    return shape->number != old->number ? shape->number < old->number : finding->triangle < best->triangle;
}

static void take(ls_finder *finder, const ls_finding *finding)
{
    search *s = (search *)finder;
    if (!(vec3_dot(finding->normal, s->axes.y) > LEAST_UPRIGHTNESS) || !is_better(s, finding)) return;
    ls_corner *corner = &s->corners[s->corner];
    corner->shape = s->shape;
    corner->material = finding->material;
    corner->normal = finding->normal;
    s->casts[s->corner].triangle = finding->triangle;
    finder->limit = s->casts[s->corner].distance = finding->distance;
}

static void aim_probe(const search *s, uint32_t kind, ls_probe *probe)
{
    const ls_wheel_record *wheel = s->corners[s->corner].record;
    probe->kind = kind == LS_WHEEL_RAY ? LS_QUERY_RAY : LS_QUERY_SWEEP;
    probe->flags = LS_QUERY_SKIP_STARTED_INSIDE;
    probe->direction = vec3_neg(s->axes.y);
    probe->length = s->casts[s->corner].length;
    probe->pose = pose_of(vec3_all(0.0f), quat_identity());
    if (kind == LS_WHEEL_RAY) return;
    probe->geometry = (ls_geometry){.type = LS_SHAPE_SPHERE, .radius = wheel->build.radius};
    if (kind == LS_WHEEL_CYLINDER) {
        const ls_wheel_record unrolled = {.steer_angle = wheel->steer_angle};
        probe->geometry.type = LS_SHAPE_CYLINDER;
        probe->geometry.half_extents.y = 0.5f * wheel->build.width;
        probe->pose.rotation =
            quat_mul(quat_mul(s->chassis->rotation, ls_wheel_pose(&unrolled, 0.0f).rotation), onto_axle());
    }
    ls_piece_init(&probe->piece, &probe->geometry, NULL);
}

typedef struct ray_finder {
    ls_finder finder;
    ls_finding nearest;
} ray_finder;

static void keep_nearest(ls_finder *finder, const ls_finding *finding)
{
    ls_finding *nearest = &((ray_finder *)finder)->nearest;
    if (finding->distance < nearest->distance ||
        (finding->distance == nearest->distance && finding->triangle < nearest->triangle))
        *nearest = *finding;
    finder->limit = nearest->distance;
}

/* On even ground a ray from the tyre's lowest point gives the sweep's answer, and a sweep that stops short of the
 * ground is cheap. The ray has its whole length, so that the order of the shapes does not count. */
static void shorten_sweep(search *s, const ls_probe *sweep, const ls_geometry *geometry, ls_pose pose)
{
    const ls_wheel_record *wheel = s->corners[s->corner].record;
    const ls_vec3 up = wheel->ground.normal;
    if (!(vec3_dot(up, s->axes.y) > 0.5f)) return;
    ls_vec3 lowest = vec3_scale(vec3_unit(up), -wheel->build.radius);
    if (sweep->geometry.type == LS_SHAPE_CYLINDER) {
        const ls_vec3 axle = vec3_cross(s->axes.y, s->corners[s->corner].heading);
        lowest = vec3_add_scaled(vec3_scale(vec3_unit(vec3_across(up, axle)), -wheel->build.radius), axle,
                                 (vec3_dot(up, axle) > 0.0f ? -0.5f : 0.5f) * wheel->build.width);
    }
    ls_probe ray;
    aim_probe(s, LS_WHEEL_RAY, &ray);
    ray_finder found = {{.found = keep_nearest, .limit = ray.length}, {.distance = FLT_MAX}};
    pose.position = vec3_sub(pose.position, lowest);
    ls_probe_geometry(&ray, geometry, &pose, &found.finder);
    if (!(vec3_dot(found.nearest.normal, up) > SAME_SLOPE)) return;
    take(&s->finder, &found.nearest);
    s->finder.limit = float_min(s->finder.limit, found.nearest.distance - RAY_TOLERANCE * wheel->build.radius);
}

static void try_shape(void *context, uint32_t id)
{
    search *s = context;
    const ls_shape_link *link = shape_link(s->state, id);
    const bool is_plane = link->flags & LS_SHAPE_IS_PLANE;
    if (link->body == s->drive->body || link->flags & LS_SHAPE_IS_INERT ||
        !(is_plane ? bounds_reach_plane(&s->bounds, link) : bounds_overlap(&s->bounds, &link->bounds)))
        return;
    const ls_shape_record *shape = read_shape(s->state, id);
    if (!shape_bears_wheels(shape->flags) || !(shape->category & s->drive->record->build.ground_mask) ||
        (s->own_shape != LS_NONE && !ls_filters_allow(s->state, s->own_shape, id)))
        return;
    const ls_position origin = s->chassis->position;
    const ls_body_record *body = read_body(s->state, link->body);
    const ls_pose pose =
        pose_mul(pose_of(position_difference(body->position, origin), body->rotation), shape_pose(shape));
    const ls_box box = {point_from(origin, link->bounds.lower), point_from(origin, link->bounds.upper)};
    s->shape = id;
    for (s->corner = 0; s->corner < s->drive->corner_count; ++s->corner) {
        const cast *way = &s->casts[s->corner];
        if (!is_plane && !boxes_meet(box, way->box)) continue;
        ls_probe probe;
        aim_probe(s, s->drive->record->build.cast, &probe);
        const ls_pose seen = {vec3_sub(pose.position, way->start), pose.rotation};
        s->finder.limit = way->distance;
        if (probe.kind == LS_QUERY_SWEEP && !is_plane) shorten_sweep(s, &probe, &link->geometry, seen);
        if (s->finder.limit >= 0.0f) ls_probe_geometry(&probe, &link->geometry, &seen, &s->finder);
    }
}

/* Each cast's lowest point starts at the wheel's centre at full compression, so it finds ground that is past that. */
static ls_box lay_out_casts(search *s)
{
    const uint32_t kind = s->drive->record->build.cast;
    ls_box all = box_empty();
    for (uint32_t i = 0; i < s->drive->corner_count; ++i) {
        const ls_wheel_build *wheel = &s->corners[i].record->build;
        const float lift = kind == LS_WHEEL_RAY ? 0.0f : wheel->radius;
        cast *way = &s->casts[i];
        way->start = vec3_add_scaled(mat3_apply(s->axes, wheel->position), s->axes.y, lift);
        way->distance = way->length = wheel->travel + wheel->radius;
        way->box = box_grown(box_between(way->start, vec3_add_scaled(way->start, s->axes.y, -way->length)),
                             kind == LS_WHEEL_CYLINDER ? lift + 0.5f * wheel->width : lift);
        all = box_joined(all, way->box);
        s->corners[i].shape = s->corners[i].ground = LS_NONE;
        s->corners[i].compression = 0.0f;
    }
    return all;
}

void ls_vehicle_find_ground(const ls_world *world, ls_drive *drive, ls_corner *corners)
{
    const ls_state *state = &world->state;
    const ls_broad_phase *broad_phase = &world->broad_phase;
    search s;
    s.finder = (ls_finder){.found = take};
    s.state = state;
    s.drive = drive;
    s.chassis = read_body(state, drive->body);
    s.own_shape = ls_chassis_shape(state, drive->body);
    s.corners = corners;
    s.axes = mat3_from_quat(s.chassis->rotation);
    ls_vehicle_steer(drive, corners, s.axes, 1.0f / (float)read_settings(state)->tuning.rate);
    if (!drive->corner_count) return;
    s.bounds = bounds_around(s.chassis->position, vec3_all(0.0f), lay_out_casts(&s), 0.0f);
    const ls_box in_trees = tree_box(broad_phase, &s.bounds);
    for (uint32_t i = 0; i < broad_phase->planes.count; ++i) try_shape(&s, broad_phase->planes.items[i]);
    for (ls_tree tree = 0; tree < LS_TREES; ++tree) ls_tree_query(&broad_phase->forest, tree, &in_trees, try_shape, &s);

    for (uint32_t i = 0; i < drive->corner_count; ++i) {
        ls_corner *corner = &corners[i];
        if (corner->shape == LS_NONE) continue;
        const cast *way = &s.casts[i];
        corner->ground = shape_link(state, corner->shape)->body;
        corner->compression = way->length - way->distance;
        corner->point = vec3_add_scaled(way->start, s.axes.y, -way->distance);
        /* A cylinder's own point of contact would jump from rim to rim. */
        if (drive->record->build.cast != LS_WHEEL_RAY)
            corner->point = vec3_add_scaled(corner->point, corner->normal, -corner->record->build.radius);
    }
}
