/* Uneven frames over fixed steps. A frame's last step runs in the background while the frame is drawn, and the puck is
 * drawn moving evenly all the same. */
#include <lockstep/lockstep.h>

#include <stdio.h>

enum { PUCK = 1, RATE = 60, FRAMES = 200 };

static const double speed = 3;

int main(void)
{
    ls_world_def world_def = ls_world_default();
    world_def.settings.rate = RATE;
    world_def.settings.gravity.y = 0;
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK) return 1;
    ls_body_def def = ls_body_default();
    def.key = PUCK;
    def.velocity.x = (float)speed;
    ls_body_create(world, &def, NULL);
    ls_world_step(world);

    ls_accumulator clock = {.rate = RATE, .max_steps = 4};
    uint64_t cursor = 0, now_ns = 0;
    bool even = true;
    for (uint64_t frame = 0; frame < FRAMES; ++frame) {
        /* Poses are read between steps, so this frame shows the time that the last one reached. */
        ls_render_pose puck = {0};
        uint32_t count = 0;
        ls_world_moved_poses(world, ls_accumulator_alpha(&clock), &cursor, &puck, 1, &count);

        const uint64_t elapsed_ns = (3 + frame * 7 % 31) * 1000000; /* a game would read its clock */
        const uint32_t steps = ls_accumulator_advance(&clock, elapsed_ns);
        for (uint32_t step = 1; step < steps; ++step) ls_world_step(world);
        if (steps) ls_world_step_begin(world);

        /* A game would draw here. */
        const double drawn = (double)ls_position_difference(puck.position, def.position).x;
        const double error = drawn - speed * (double)now_ns / 1e9;
        even = even && count == 1 && error > -1e-4 && error < 1e-4;

        if (steps && ls_world_step_end(world, NULL, 0, NULL) != LS_OK) even = false;
        now_ns += elapsed_ns;
    }
    puts(even ? "the puck was drawn moving evenly" : "the puck stuttered");
    ls_world_destroy(world);
    return !even;
}
