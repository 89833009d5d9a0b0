/* Linked into a copy of the program, this makes it a machine that miscalculates. In step $FAULT_STEP the crate of
 * unit/replay/game.h spins an ulp faster: every time, or with $FAULT_ONCE only the first. */
#include "core/world/world.h"

#include <stdio.h>
#include <stdlib.h>

ls_result faulty_step(ls_world *world) __asm__("__wrap_ls_world_step");
ls_result real_step(ls_world *world) __asm__("__real_ls_world_step");

ls_result faulty_step(ls_world *world)
{
    static bool spent;
    const char *step = getenv("FAULT_STEP");
    if (getenv("SHOW_STEPS")) (void)fprintf(stderr, "%u ", (unsigned)ls_world_step_number(world));
    if (step && !spent && ls_world_step_number(world) == strtoull(step, NULL, 10)) {
        ls_observer *observers = world->observers;
        world->observers = NULL;
        ls_body_set_angular_velocity(world, (ls_body){17}, (ls_vec3){0, 0x1.99999cp-3f, 0});
        world->observers = observers;
        if (getenv("FAULT_ONCE")) spent = true;
    }
    return real_step(world);
}
