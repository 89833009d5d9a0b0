#include "support/courses.h"

enum { LONGEST_FLOOR = 64 };

ls_asset *new_brick(ls_vec3 half)
{
    ls_vec3 points[8];
    for (int i = 0; i < 8; ++i)
        points[i] = (ls_vec3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
    ls_asset *brick = NULL;
    must(ls_hull_create(points, 8, NULL, &brick, NULL));
    return brick;
}

ls_body add_convex(ls_world *world, ls_body_def def, int kind, float size, float friction)
{
    ls_asset *brick = new_brick((ls_vec3){1.2f * size, size, size});
    ls_shape_def shapes[CONVEX_KINDS] = {ls_shape_sphere(size),          ls_shape_capsule(size, size),
                                         ls_shape_box(size, size, size), ls_shape_hull(brick),
                                         ls_shape_cylinder(size, size),  ls_shape_cone(size, size)};
    shapes[1].rotation = (ls_quat){0.6f, 0, 0.8f, 1};
    shapes[kind].friction = friction;
    shapes[kind].flags = LS_SHAPE_HIT_EVENTS;
    const ls_body body = add_solid(world, def, shapes[kind]);
    ls_asset_release(brick);
    return body;
}

static ls_vec3 cross(ls_vec3 a, ls_vec3 b)
{
    return (ls_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

ls_vec3 turned_by(ls_quat q, ls_vec3 v)
{
    const ls_vec3 axis = {q.x, q.y, q.z}, once = cross(axis, v), twice = cross(axis, once);
    return (ls_vec3){v.x + 2 * (q.w * once.x + twice.x), v.y + 2 * (q.w * once.y + twice.y),
                     v.z + 2 * (q.w * once.z + twice.z)};
}

ls_body_def body_in_frame(uint32_t type, ls_quat rotation, ls_vec3 place)
{
    const spot at = spot_of(turned_by(rotation, place));
    ls_body_def def = body_at(type, at.x, at.y, at.z);
    def.rotation = rotation;
    return def;
}

/* Squares in a row, the first of which is the top of a unit cube at the origin. */
static ls_asset *new_strip(uint32_t squares)
{
    ls_vec3 vertices[2 * LONGEST_FLOOR + 2];
    uint32_t indices[6 * LONGEST_FLOOR];
    static const uint32_t corners[6] = {0, 1, 2, 2, 1, 3};
    for (uint32_t i = 0; i < 2 * squares + 2; ++i)
        vertices[i] = (ls_vec3){(float)(i >> 1) - 0.5f, 0.5f, (float)(i & 1) - 0.5f};
    for (uint32_t i = 0; i < 6 * squares; ++i) indices[i] = 2 * (i / 6) + corners[i % 6];
    const ls_mesh_def def = {sizeof def, 2 * squares + 2, vertices, indices, NULL, 2 * squares};
    ls_asset *strip = NULL;
    must(ls_mesh_create(&def, NULL, &strip, NULL));
    return strip;
}

void add_tiles(ls_world *world, int kind, int length, ls_quat rotation)
{
    ck_assert_int_le(length, LONGEST_FLOOR);
    ls_asset *brick = new_brick((ls_vec3){0.5f, 0.5f, 0.5f}),
             *strip = new_strip(kind == ONE_MESH ? (uint32_t)length : 1);
    const ls_shape_def tiles[] = {unit_cube(), ls_shape_hull(brick), ls_shape_mesh(strip)};
    const ls_body_def whole = body_in_frame(LS_BODY_STATIC, rotation, (ls_vec3){0, 0, 0});
    ls_body shared = {0};
    if (kind == TILES_OF_ONE_BODY) must(ls_body_create(world, &whole, &shared));
    for (int i = 0; i < (kind == ONE_MESH ? 2 : 2 * length); ++i) {
        const ls_vec3 place = {(float)(i >> 1) + 0.5f, -0.5f, (float)(i & 1) - 0.5f};
        ls_shape_def tile = tiles[kind == ONE_MESH ? MESH_TILES : kind < MIXED_TILES ? kind : i % 3];
        tile.friction = 0;
        if (shared.key) {
            tile.position = place;
            must(ls_shape_create(world, shared, &tile, NULL));
        } else {
            add_solid(world, body_in_frame(LS_BODY_STATIC, rotation, place), tile);
        }
    }
    ls_asset_release(brick);
    ls_asset_release(strip);
}

void build_range(ls_world *world)
{
    add_tiles(world, MIXED_TILES, 16, (ls_quat){0, 0, 0, 1});
    for (int side = 0; side < 2; ++side) {
        ls_shape_def end = ls_shape_box(0.01f, 3, 2), flank = ls_shape_box(8, 3, 0.01f);
        end.restitution = flank.restitution = 0.7f;
        add_solid(world, body_at(LS_BODY_STATIC, 16 * side, 2, 0), end);
        add_solid(world, body_at(LS_BODY_STATIC, 8, 2, 2 * side - 1), flank);
    }
    for (int i = 0; i < 36; ++i) {
        const bool bullet = i & 1;
        ls_body_def def = body_at(LS_BODY_DYNAMIC, 1 + 0.4 * i, 0.2, 0.3 * (i % 3 - 1));
        def.flags = bullet ? LS_BODY_BULLET : 0;
        def.velocity.x = (float)((i % 5 - 2) * (bullet ? 90 : 2));
        add_convex(world, def, i / 2 % CONVEX_KINDS, bullet ? 0.05f : 0.2f, 0.3f);
    }
}
