/* Gathers the obstacles near a character. Exact bounds choose them and keys order them, so the trees change nothing. */
#include "core/collision/bounds.h"
#include "core/collision/filter.h"
#include "modules/character/mover.h"

typedef struct survey {
    ls_mover *mover;
    ls_box box; /* of the character, wherever its feet may be */
    ls_bounds bounds;
    ls_obstacle shape; /* the one whose triangles are being visited */
} survey;

static ls_pose no_pose(void)
{
    return pose_of(vec3_all(0.0f), quat_identity());
}

void ls_mover_shape_up(ls_mover *mover)
{
    const ls_shape_record *shape = read_shape(&mover->world->state, mover->shape);
    mover->up = vec3_unit(quat_rotate(mover->rotation, vec3_of(0.0f, 1.0f, 0.0f)));
    mover->center = vec3_scale(mover->up, shape->position.y);
    mover->geometry = shape_link(&mover->world->state, mover->shape)->geometry;
    ls_piece_init(&mover->piece, &mover->geometry, NULL);
    mover->box =
        box_grown(box_moved(ls_geometry_bounds(&mover->geometry, mover->rotation), mover->center), mover->skin);
    mover->surveyed = box_empty();
}

ls_start ls_start_of(const ls_world *world, uint32_t body)
{
    const ls_body_record *now = read_body(&world->state, body);
    const ls_start *start = &world->starts.items[body];
    if (start->key == now->key && start->moment == world->poses.stepped_at) return *start;
    return (ls_start){now->key, world->poses.stepped_at, now->position, now->rotation};
}

ls_pose ls_mover_pose_of(const ls_mover *mover, uint32_t shape)
{
    const ls_body_record *body = body_of_shape(mover, shape);
    return pose_mul(pose_of(position_difference(body->position, mover->origin), body->rotation),
                    shape_pose(read_shape(&mover->world->state, shape)));
}

static void consider_shape(void *context, uint32_t id)
{
    const survey *s = context;
    ls_mover *mover = s->mover;
    const ls_state *state = &mover->world->state;
    const ls_shape_link *link = shape_link(state, id);
    if (link->body == mover->body || !(link->flags & LS_SHAPE_IS_PLANE ? bounds_reach_plane(&s->bounds, link)
                                                                       : bounds_overlap(&s->bounds, &link->bounds)))
        return;
    const ls_shape_record *shape = read_shape(state, id);
    if (!is_solid_to_characters(shape->flags) || !ls_filters_allow(state, mover->shape, id)) return;
    const ls_sort_item item = {{shape->body, shape->number}, id};
    mover->failed |= !LS_PUSH(state_allocator(state), mover->scratch->shapes, item);
}

static uint32_t nature_of(const ls_world *world, uint32_t body)
{
    const ls_body_record *now = read_body(&world->state, body);
    if (now->type == LS_BODY_STATIC) return 0;
    if (now->type == LS_BODY_KINEMATIC && find_character(&world->state, now->key)) return LS_OBSTACLE_CHARACTER;
    const ls_start start = ls_start_of(world, body);
    return (has_left(&start, now->position, now->rotation) ? LS_OBSTACLE_MOVED : 0) |
           (now->type == LS_BODY_DYNAMIC ? LS_OBSTACLE_DYNAMIC : 0);
}

static void add_obstacle(ls_mover *mover, ls_obstacle *obstacle, ls_box bounds)
{
    obstacle->bounds = (ls_box){vec3_sub(bounds.lower, mover->box.upper), vec3_sub(bounds.upper, mover->box.lower)};
    mover->failed |= !LS_PUSH(ls_world_allocator(mover->world), mover->scratch->obstacles, *obstacle);
}

static bool add_triangle(void *context, const ls_triangle *triangle)
{
    const survey *s = context;
    ls_mover *mover = s->mover;
    ls_obstacle obstacle = s->shape;
    obstacle.triangle = *triangle;
    ls_vec3 *corners = obstacle.triangle.corners;
    for (int i = 0; i < 3; ++i) corners[i] = pose_apply(s->shape.pose, corners[i]);
    const ls_box bounds = triangle_bounds(obstacle.triangle.corners);
    if (!boxes_meet(bounds, s->box)) return true;
    obstacle.front = quat_rotate(s->shape.pose.rotation, ls_triangle_front(triangle));
    if (vec3_dot(obstacle.front, obstacle.front) == 0.0f) return true;
    obstacle.pose = no_pose();
    obstacle.is_triangle = true;
    obstacle.center_height = vec3_dot(vec3_sub(mover->center, corners[0]), obstacle.front);
    obstacle.face_gap = obstacle.center_height - mover->piece.skin -
                        convex_extent(&mover->piece.core, quat_unrotate(mover->rotation, vec3_neg(obstacle.front)));
    add_obstacle(mover, &obstacle, bounds);
    return !mover->failed;
}

static void add_shape(survey *s, uint32_t id)
{
    ls_mover *mover = s->mover;
    const ls_shape_link *link = shape_link(&mover->world->state, id);
    const ls_pose pose = ls_mover_pose_of(mover, id);
    s->shape = (ls_obstacle){.shape = id, .nature = nature_of(mover->world, link->body), .pose = pose};
    ls_note_influence(mover->world, link->body, mover->body);
    if (geometry_is_surface(&link->geometry)) {
        const ls_geometry region = {.type = LS_SHAPE_BOX,
                                    .half_extents = vec3_scale(vec3_sub(s->box.upper, s->box.lower), 0.5f)};
        const ls_pose seen = pose_within(pose, pose_of(vec3_add(s->box.lower, region.half_extents), quat_identity()));
        const ls_box box = box_moved(ls_geometry_bounds(&region, seen.rotation), seen.position);
        ls_surface_visit_box(&link->geometry, box, add_triangle, s);
    } else if (link->flags & LS_SHAPE_IS_PLANE) {
        add_obstacle(mover, &s->shape, s->box);
    } else {
        add_obstacle(mover, &s->shape,
                     (ls_box){position_difference(link->bounds.lower, mover->origin),
                              position_difference(link->bounds.upper, mover->origin)});
    }
}

void ls_mover_survey(ls_mover *mover, ls_box feet)
{
    if (box_contains(&mover->surveyed, &feet)) return;
    const ls_broad_phase *broad_phase = &mover->world->broad_phase;
    ls_character_scratch *scratch = mover->scratch;
    /* With room to spare, as the next cast will start near this one's end. */
    mover->surveyed = box_grown(feet, 0.25f * mover->girth);
    survey s = {
        .mover = mover,
        .box = {vec3_add(mover->surveyed.lower, mover->box.lower), vec3_add(mover->surveyed.upper, mover->box.upper)}};
    s.bounds = bounds_around(mover->origin, vec3_all(0.0f), s.box, 0.0f);
    const ls_box in_trees = tree_box(broad_phase, &s.bounds);
    scratch->shapes.count = scratch->obstacles.count = 0;
    for (uint32_t i = 0; i < broad_phase->planes.count; ++i) consider_shape(&s, broad_phase->planes.items[i]);
    for (ls_tree tree = 0; tree < LS_TREES; ++tree)
        ls_tree_query(&broad_phase->forest, tree, &in_trees, consider_shape, &s);

    const uint32_t count = scratch->shapes.count;
    mover->failed |= !LS_RESERVE(ls_world_allocator(mover->world), scratch->shapes, 2 * (uint64_t)count);
    if (mover->failed || !count) return;
    ls_sort(scratch->shapes.items, scratch->shapes.items + count, count);
    for (uint32_t i = 0; i < count; ++i) add_shape(&s, (uint32_t)scratch->shapes.items[i].value);
}
