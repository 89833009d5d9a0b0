/* A cannon ball goes through a wall, a charge takes its footing away, and the rubble is cleared. */
#include <lockstep/lockstep.h>

#include <stdio.h>

enum { GROUND = 1, WALL, BALL, CHUNKS = 60 };

static ls_body add(ls_world *world, uint64_t key, uint32_t type, double y, double z)
{
    ls_body_def def = ls_body_default();
    def.key = key;
    def.type = type;
    def.position = ls_position_from_doubles(0, y, z);
    ls_body_create(world, &def, NULL);
    return (ls_body){key};
}

static ls_result build_wall(ls_world *world)
{
    /* A game would cook this once, or load what `lockstep cook --as fracture` made. */
    const ls_shape_def slab = ls_shape_box(2, 1.5f, 0.1f);
    ls_fracture_def cutting = ls_fracture_default();
    cutting.count = CHUNKS;
    ls_asset *fracture = NULL;
    ls_result result = ls_fracture_create(&slab, &cutting, NULL, &fracture, NULL);
    if (result != LS_OK) return result;

    const ls_shape_def chunks = ls_shape_hull(fracture);
    ls_destructible_def def = ls_destructible_default();
    def.impact_radius = 0.6f;
    def.debris_lifetime = 2;
    const ls_body wall = add(world, WALL, LS_BODY_STATIC, 1.5, 0);
    result = ls_destructible_create(world, wall, &chunks, &def);
    ls_asset_release(fracture);
    return result == LS_OK ? ls_destructible_anchor(world, wall, (ls_vec3){-2, -1.5f, -1}, (ls_vec3){2, -1.5f, 1})
                           : result;
}

/* A renderer would draw each chunk's mesh at `position` in the frame of `body`. */
static uint32_t report(const ls_world *world, const char *moment)
{
    ls_chunk_place places[CHUNKS];
    uint32_t in_wall = 0, gone = 0;
    ls_destructible_places(world, (ls_body){WALL}, places, CHUNKS);
    for (int i = 0; i < CHUNKS; ++i) {
        in_wall += places[i].body.key == WALL;
        gone += places[i].body.key == 0;
    }
    printf("%-16s %2u chunks in the wall, %2u loose, %2u cleared\n", moment, in_wall, CHUNKS - in_wall - gone, gone);
    return gone;
}

int main(void)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK || build_wall(world) != LS_OK) return 1;
    const ls_shape_def ground = ls_shape_plane();
    ls_shape_def iron = ls_shape_sphere(0.2f);
    iron.density = 7800;
    ls_shape_create(world, add(world, GROUND, LS_BODY_STATIC, 0, 0), &ground, NULL);
    ls_shape_create(world, add(world, BALL, LS_BODY_DYNAMIC, 2, -3), &iron, NULL);
    ls_body_set_velocity(world, (ls_body){BALL}, (ls_vec3){0, 0, 30});

    for (int step = 0; step < 30; ++step) {
        uint32_t count = 0;
        ls_world_step(world);
        ls_world_events(world, LS_EVENT_SPLIT, &count);
        if (count) printf("step %d: %u new pieces\n", step, count);
    }
    ls_body_state ball, holed, fallen;
    ls_body_get_state(world, (ls_body){BALL}, &ball);
    ls_body_get_state(world, (ls_body){WALL}, &holed);
    report(world, "after the shot");

    for (int x = -2; x <= 2; ++x)
        ls_destructible_damage(world, (ls_body){WALL}, ls_position_from_doubles(x, 0, 0), 1.5f, 2000);
    ls_body_get_state(world, (ls_body){WALL}, &fallen);
    report(world, "after the blast");
    for (int step = 0; step < 150; ++step) ls_world_step(world);
    const uint32_t cleared = report(world, "later");
    ls_world_destroy(world);
    return !(ball.position.z > LS_FIXED_ONE && holed.type == LS_BODY_STATIC && fallen.type == LS_BODY_DYNAMIC &&
             cleared);
}
