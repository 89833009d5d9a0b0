/* A character walks up a kerb, ducks under a beam, pushes a crate off the end of the pavement and jumps for joy. */
#include <lockstep/lockstep.h>

#include <stdio.h>

enum { ROAD = 1, PAVEMENT, BEAM, CRATE, PLAYER };

static ls_body add(ls_world *world, uint64_t key, uint32_t type, double x, double y, const ls_shape_def *shape)
{
    ls_body_def def = ls_body_default();
    def.key = key;
    def.type = type;
    def.position = ls_position_from_doubles(x, y, 0);
    ls_body_create(world, &def, NULL);
    if (shape) ls_shape_create(world, (ls_body){key}, shape, NULL);
    return (ls_body){key};
}

int main(void)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK) return 1;

    const ls_shape_def road = ls_shape_plane(), pavement = ls_shape_box(4, 0.1f, 2), beam = ls_shape_box(0.5f, 0.2f, 2);
    ls_shape_def crate = ls_shape_box(0.4f, 0.4f, 0.4f);
    crate.density = 50;
    add(world, ROAD, LS_BODY_STATIC, 0, 0, &road);
    add(world, PAVEMENT, LS_BODY_STATIC, 5, 0.1, &pavement);
    add(world, BEAM, LS_BODY_STATIC, 3, 1.7, &beam);
    add(world, CRATE, LS_BODY_DYNAMIC, 6, 0.6, &crate);

    const ls_body player = add(world, PLAYER, LS_BODY_KINEMATIC, 0, 0, NULL);
    const ls_character_def def = ls_character_default();
    if (ls_character_create(world, player, &def) != LS_OK) return 1;
    ls_character_set_velocity(world, player, (ls_vec3){2, 0, 0});

    ls_character_state state = {.size = sizeof state};
    uint32_t seen = 0;
    for (int step = 0; step < 360; ++step) {
        /* It asks to stand again while it is still under the beam, and does so once there is room. */
        if (step == 50) ls_character_set_height(world, player, 1);
        if (step == 90) ls_character_set_height(world, player, def.height);
        if (step == 270) ls_character_set_velocity(world, player, (ls_vec3){0, 0, 0});
        if (step == 280 && state.footing == LS_FOOTING_GROUND) ls_character_jump(world, player, (ls_vec3){0, 4, 0});
        ls_world_step(world);
        ls_character_get_state(world, player, &state);
        seen |= state.outcome;
        if (step % 60 == 29)
            printf("step %3d: at (%.2f, %.2f), %.1f m tall\n", step, ls_fixed_to_double(state.position.x),
                   ls_fixed_to_double(state.position.y), (double)state.height);
    }
    ls_body_state pushed;
    ls_body_get_state(world, (ls_body){CRATE}, &pushed);
    ls_world_destroy(world);
    return !(seen & LS_CHARACTER_STEPPED_UP && seen & LS_CHARACTER_NO_HEADROOM && state.height == def.height &&
             pushed.position.x > 9 * LS_FIXED_ONE);
}
