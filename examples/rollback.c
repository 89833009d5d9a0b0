/* A push arrives five steps late. Going back and simulating again gives the bits of a run in which it was on time. */
#include <lockstep/lockstep.h>

#include <stdio.h>

enum { CRATE = 1, PUSH_STEP = 20, DELAY = 5, WINDOW = 8, STEPS = 60 };

static ls_world *make_world(void)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    ls_world_create(&world_def, &world);
    ls_body_def def = ls_body_default();
    def.key = CRATE;
    const ls_shape_def box = ls_shape_box(0.5f, 0.5f, 0.5f);
    ls_body_create(world, &def, NULL);
    ls_shape_create(world, (ls_body){CRATE}, &box, NULL);
    return world;
}

static void play_until(ls_world *world, uint64_t end, bool push_is_known, ls_snapshot *saved[WINDOW])
{
    for (uint64_t step = ls_world_step_number(world); step < end; ++step) {
        ls_world_save(world, &saved[step % WINDOW]);
        if (step == PUSH_STEP && push_is_known) ls_body_apply_impulse(world, (ls_body){CRATE}, (ls_vec3){500, 0, 0});
        ls_world_step(world);
    }
}

int main(void)
{
    ls_snapshot *saved[WINDOW] = {NULL};
    ls_world *on_time = make_world(), *late = make_world();
    play_until(on_time, STEPS, true, saved);

    play_until(late, PUSH_STEP + DELAY, false, saved);
    const ls_result restored = ls_world_restore(late, saved[PUSH_STEP % WINDOW]);
    play_until(late, STEPS, true, saved);

    const bool equal = restored == LS_OK && ls_world_hash(late) == ls_world_hash(on_time);
    puts(equal ? "the two runs are equal" : "the two runs differ");
    for (int i = 0; i < WINDOW; ++i) ls_snapshot_destroy(saved[i]);
    ls_world_destroy(on_time);
    ls_world_destroy(late);
    return !equal;
}
