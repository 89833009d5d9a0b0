#include "support/breakables.h"

static ls_asset *cook(const ls_shape_def *shape, const ls_fracture_def *def)
{
    ls_asset *fracture = NULL;
    ls_error error;
    ck_assert_msg(ls_fracture_create(shape, def, NULL, &fracture, &error) == LS_OK, "%s", error.message);
    return fracture;
}

ls_asset *new_fracture(ls_shape_def shape, uint32_t count, uint64_t seed)
{
    ls_fracture_def def = ls_fracture_default();
    def.count = count;
    def.seed = seed;
    return cook(&shape, &def);
}

ls_asset *new_bricks(uint32_t columns, uint32_t rows)
{
    ls_vec3 sites[LS_MAX_CHUNKS];
    const ls_shape_def box = ls_shape_box(0.5f * (float)columns, 0.5f * (float)rows, 0.5f);
    ls_fracture_def def = ls_fracture_default();
    def.sites = sites;
    def.count = 0;
    for (uint32_t row = 0; row < rows; ++row)
        for (uint32_t column = 0; column < columns; ++column)
            sites[def.count++] =
                (ls_vec3){(float)column + 0.5f - box.half_extents.x, (float)row + 0.5f - box.half_extents.y, 0};
    return cook(&box, &def);
}

ls_body add_destructible(ls_world *world, ls_body_def def, ls_asset *fracture, ls_destructible_def fragility)
{
    ls_body body;
    const ls_shape_def chunks = ls_shape_hull(fracture);
    must(ls_body_create(world, &def, &body));
    ck_assert_msg(ls_destructible_create(world, body, &chunks, &fragility) == LS_OK, "%s", ls_world_error(world));
    ls_asset_release(fracture);
    return body;
}

ls_body add_wall(ls_world *world, uint64_t key, double z, ls_destructible_def fragility)
{
    ls_body_def def = body_at(LS_BODY_STATIC, 0, 1.5, z);
    def.key = key;
    const ls_body wall = add_destructible(world, def, new_fracture(ls_shape_box(2, 1.5f, 0.1f), 60, key), fragility);
    must(ls_destructible_anchor(world, wall, (ls_vec3){-2, -1.5f, -1}, (ls_vec3){2, -1.5f, 1}));
    return wall;
}

ls_body shoot_ball(ls_world *world, spot from, ls_vec3 velocity, float mass)
{
    ls_body_def def = body_at(LS_BODY_DYNAMIC, from.x, from.y, from.z);
    def.velocity = velocity;
    const ls_body ball = add_solid(world, def, ls_shape_sphere(0.15f));
    must(ls_body_override_mass(world, ball, LS_MASS_TOTAL, &(ls_mass){.mass = mass}));
    return ball;
}

ls_destructible_def of_toughness(float toughness)
{
    ls_destructible_def def = ls_destructible_default();
    def.toughness = toughness;
    return def;
}

ls_piece_state piece_of(const ls_world *world, ls_body piece)
{
    ls_piece_state state = {.size = sizeof state};
    must(ls_piece_get_state(world, piece, &state));
    return state;
}

uint32_t count_pieces(const ls_world *world, ls_body origin)
{
    return ls_destructible_pieces(world, origin, NULL, 0);
}

uint32_t count_events(const ls_world *world, uint32_t type)
{
    uint32_t count;
    ls_world_events(world, type, &count);
    return count;
}

ls_body holder_of(const ls_world *world, ls_body origin, uint32_t chunk)
{
    ls_chunk_place places[LS_MAX_CHUNKS];
    must(ls_destructible_places(world, origin, places, chunk));
    return places[chunk - 1].body;
}

enum { PANE = 1, ROCK = 2 };

void build_breakables(ls_world *world)
{
    add_floor(world, 0.6f);
    ls_body_def def = body_at(LS_BODY_STATIC, 0, 1, 0);
    def.key = PANE;
    ls_destructible_def fragility = of_toughness(400);
    fragility.debris_lifetime = 0.2f;
    add_destructible(world, def, new_fracture(ls_shape_box(1, 1, 0.05f), 9, 1), fragility);
    must(ls_destructible_anchor(world, (ls_body){PANE}, (ls_vec3){-1, -1, -1}, (ls_vec3){1, -0.9f, 1}));
    shoot_ball(world, (spot){0.2, 1.5, -2}, (ls_vec3){0, 0, 20}, 1);

    def = body_at(LS_BODY_DYNAMIC, 4, 0.8, 0);
    def.key = ROCK;
    def.velocity.y = -4;
    def.angular_velocity = (ls_vec3){1, 2, 3};
    const ls_destructible_def brittle = {sizeof brittle, 900, 1.5f, 0.5f, 0.3f, 2};
    ls_shape_def chunks = ls_shape_hull(new_fracture(ls_shape_box(0.4f, 0.3f, 0.35f), 6, 2));
    chunks.flags = LS_SHAPE_HIT_EVENTS;
    must(ls_body_create(world, &def, NULL));
    must(ls_destructible_create(world, (ls_body){ROCK}, &chunks, &brittle));
    ls_asset_release(chunks.asset);
    /* On a chunk that comes off. */
    ls_chunk_place places[2];
    must(ls_destructible_places(world, (ls_body){ROCK}, places, 2));
    const spot hook = spot_of(places[1].position);
    join_at(world, (ls_body){ROCK}, add_dynamic(world, ls_shape_sphere(0.1f), 4, 1.5, 0), 4 + hook.x, 0.8 + hook.y,
            hook.z);
}

void break_things(ls_world *world)
{
    const ls_body pane = {PANE};
    switch (ls_world_step_number(world)) {
    case 1: must(ls_destructible_anchor(world, pane, (ls_vec3){-1, -1, -1}, (ls_vec3){-0.9f, 0, 1})); break;
    case 2: must(ls_destructible_detach(world, (ls_shape){{ROCK}, 2})); break;
    case 12: must(ls_destructible_damage(world, pane, ls_position_from_doubles(-0.5, 0.2, 0), 1.5f, 700)); break;
    case 20: {
        ls_body_def def = body_at(LS_BODY_KINEMATIC, -4, 1, 0);
        def.angular_velocity.z = 1;
        add_destructible(world, def, new_bricks(2, 1), of_toughness(10));
        break;
    }
    default: break;
    }
}
