/* Rollback under your own netcode. The other player's buttons arrive five steps late, and are guessed until then. The
 * recorder is in confirmed mode, so its replay holds no wrong guess, and equals that of a run with no delay. */
#include <lockstep/lockstep.h>

#include <stdio.h>

enum { CRATE = 1, DELAY = 5, WINDOW = DELAY + 1, STEPS = 300 };

static unsigned char remote_buttons(uint64_t step)
{
    return step / 17 % 3 == 1;
}

static ls_world *load_level(void)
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

static void tick(ls_world *world, ls_recorder *recorder, unsigned char buttons)
{
    ls_recorder_input(recorder, 1, &buttons, sizeof buttons);
    if (buttons) ls_body_apply_impulse(world, (ls_body){CRATE}, (ls_vec3){0, 400, 0});
    ls_world_step(world);
}

/* Returns how many times it rolled back. */
static int play(const char *path, uint64_t delay)
{
    ls_world *world = load_level();
    ls_recorder_def def = ls_recorder_default();
    def.mode = LS_RECORD_CONFIRMED;
    ls_recorder *recorder = NULL;
    ls_recorder_open_file(world, path, &def, &recorder);

    ls_snapshot *saved[WINDOW] = {NULL};
    unsigned char used[WINDOW] = {0}, latest = 0;
    int rollbacks = 0;
    for (uint64_t frame = 0, confirmed = 0; confirmed < STEPS; ++frame) {
        if (frame >= delay) {
            latest = remote_buttons(confirmed); /* the packet for the oldest step that lacked one */
            if (confirmed < ls_world_step_number(world) && latest != used[confirmed % WINDOW]) {
                ls_world_restore(world, saved[confirmed % WINDOW]);
                ++rollbacks;
            }
            ++confirmed;
        }
        for (uint64_t step = ls_world_step_number(world); step <= frame; ++step) {
            ls_world_save(world, &saved[step % WINDOW]);
            used[step % WINDOW] = latest;
            tick(world, recorder, latest);
        }
        ls_recorder_confirm(recorder, confirmed);
    }
    for (int i = 0; i < WINDOW; ++i) ls_snapshot_destroy(saved[i]);
    ls_recorder_close(recorder);
    ls_world_destroy(world);
    return rollbacks;
}

int main(void)
{
    play("on_time.lsr", 0);
    const int rollbacks = play("late.lsr", DELAY);
    ls_replay *on_time = NULL, *late = NULL;
    ls_difference difference = {.size = sizeof difference};
    const bool compared = ls_replay_open_file("on_time.lsr", NULL, &on_time, NULL) == LS_OK &&
                          ls_replay_open_file("late.lsr", NULL, &late, NULL) == LS_OK &&
                          ls_replay_diff(on_time, late, NULL, &difference, NULL) == LS_OK;
    printf("after %d rollbacks: %s", rollbacks, difference.text);
    ls_replay_close(on_time);
    ls_replay_close(late);
    return !(compared && rollbacks > 0 && difference.kind == LS_DIFFERENCE_NONE);
}
