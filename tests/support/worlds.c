#include "support/worlds.h"

#include <math.h>
#include <stdlib.h>

ls_world *new_world(void)
{
    return new_world_with(ls_world_default().settings.gravity, true);
}

ls_world *new_world_with(ls_vec3 gravity, bool sleep)
{
    ls_world_def def = ls_world_default();
    def.settings.gravity = gravity;
    def.settings.sleep = sleep;
    ls_world *world = NULL;
    must(ls_world_create(&def, &world));
    return world;
}

ls_body_def body_at(uint32_t type, double x, double y, double z)
{
    ls_body_def def = ls_body_default();
    def.type = type;
    def.position = ls_position_from_doubles(x, y, z);
    return def;
}

ls_body add_solid(ls_world *world, ls_body_def def, ls_shape_def shape)
{
    ls_body body = {0};
    ck_assert_msg(ls_body_create(world, &def, &body) == LS_OK && ls_shape_create(world, body, &shape, NULL) == LS_OK,
                  "%s", ls_world_error(world));
    return body;
}

ls_body add_dynamic(ls_world *world, ls_shape_def shape, double x, double y, double z)
{
    return add_solid(world, body_at(LS_BODY_DYNAMIC, x, y, z), shape);
}

ls_body add_floor(ls_world *world, float friction)
{
    ls_shape_def slab = ls_shape_box(100, 1, 100);
    slab.friction = friction;
    return add_solid(world, body_at(LS_BODY_STATIC, 0, -1, 0), slab);
}

ls_joint join_at(ls_world *world, ls_body a, ls_body b, double x, double y, double z)
{
    ls_joint_def def = ls_joint_ball(a, b);
    must(ls_body_local_point(world, a, ls_position_from_doubles(x, y, z), &def.anchor_a));
    must(ls_body_local_point(world, b, ls_position_from_doubles(x, y, z), &def.anchor_b));
    ls_joint joint = {0};
    must(ls_joint_create(world, &def, &joint));
    return joint;
}

ls_shape_def unit_cube(void)
{
    return ls_shape_box(0.5f, 0.5f, 0.5f);
}

ls_asset *new_rock(uint64_t variant)
{
    ls_random random = ls_random_from_seed(variant);
    ls_vec3 points[12];
    for (int i = 0; i < 12; ++i) {
        points[i].x = (float)ls_random_int(&random, -32, 32) / 64;
        points[i].y = (float)ls_random_int(&random, -32, 32) / 64;
        points[i].z = (float)ls_random_int(&random, -32, 32) / 64;
    }
    ls_asset *rock = NULL;
    must(ls_hull_create(points, 12, NULL, &rock, NULL));
    return rock;
}

void use_broad_phase(ls_world *world, uint32_t kind)
{
    const ls_region regions[] = {{ls_position_from_doubles(-20, -5, -20), ls_position_from_doubles(0, 5, 20)},
                                 {ls_position_from_doubles(0, -5, -20), ls_position_from_doubles(20, 2, 0.5)},
                                 {ls_position_from_doubles(-1, -5, 1), ls_position_from_doubles(20, 20, 20)}};
    must(ls_world_set_broad_phase(world, kind, regions, kind == LS_BROAD_PHASE_MULTI_BOX ? 3 : 0));
}

void run_steps(ls_world *world, int steps)
{
    ls_result result = LS_OK;
    for (int i = 0; i < steps && result == LS_OK; ++i) result = ls_world_step(world);
    must(result);
}

ls_body_state state_of(const ls_world *world, ls_body body)
{
    ls_body_state state;
    must(ls_body_get_state(world, body, &state));
    return state;
}

spot position_of(const ls_world *world, ls_body body)
{
    const ls_position at = state_of(world, body).position;
    const double one = (double)LS_FIXED_ONE;
    return (spot){(double)at.x / one, (double)at.y / one, (double)at.z / one};
}

spot spot_of(ls_vec3 v)
{
    return (spot){(double)v.x, (double)v.y, (double)v.z};
}

double distance_between(spot a, spot b)
{
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

double length_of(ls_vec3 v)
{
    return distance_between(spot_of(v), (spot){0, 0, 0});
}

ls_world_stats stats_of(const ls_world *world)
{
    ls_world_stats stats = {.size = sizeof stats};
    must(ls_world_get_stats(world, &stats));
    return stats;
}

unsigned char *serialized(ls_world *world, size_t *size)
{
    *size = ls_world_serialized_size(world);
    unsigned char *bytes = malloc(*size);
    must(ls_world_serialize(world, bytes, *size));
    return bytes;
}

void copy_through_bytes(ls_world *from, ls_world *to)
{
    ls_asset *assets[64];
    const uint32_t asset_count = ls_world_assets(from, assets, 64);
    ck_assert_uint_le(asset_count, 64);
    size_t size;
    unsigned char *bytes = serialized(from, &size);
    ck_assert_msg(ls_world_deserialize(to, bytes, size, assets, asset_count) == LS_OK, "%s", ls_world_error(to));
    free(bytes);
}
