/* A game keeps its last five seconds in a megabyte, and writes them out when it sees that something has gone wrong. */
#include <lockstep/lockstep.h>

#include <inttypes.h>
#include <stdio.h>

enum { FLOOR = 1, CRATE = 2, BUG_STEP = 2000 };

static void add_box(ls_world *world, uint64_t key, uint32_t type, double height, float half_width)
{
    ls_body_def def = ls_body_default();
    def.key = key;
    def.type = type;
    def.position = ls_position_from_doubles(0, height, 0);
    const ls_shape_def box = ls_shape_box(half_width, 0.5f, half_width);
    ls_body_create(world, &def, NULL);
    ls_shape_create(world, (ls_body){key}, &box, NULL);
}

static bool has_fallen(const ls_world *world)
{
    ls_body_state crate;
    return ls_body_get_state(world, (ls_body){CRATE}, &crate) != LS_OK || ls_fixed_to_float(crate.position.y) < -10;
}

static bool holds_the_bug(const char *path)
{
    ls_replay *replay = NULL;
    ls_replay_info info = {.size = sizeof info};
    const bool sound = ls_replay_open_file(path, NULL, &replay, NULL) == LS_OK &&
                       ls_replay_get_info(replay, &info) == LS_OK &&
                       ls_replay_verify(replay, NULL, NULL, NULL, NULL) == LS_OK;
    printf("%s holds states %" PRIu64 " to %" PRIu64 "\n", path, info.first_step, info.last_step);
    ls_replay_close(replay);
    return sound && info.first_step <= BUG_STEP && BUG_STEP < info.last_step;
}

int main(void)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK) return 1;
    add_box(world, FLOOR, LS_BODY_STATIC, -0.5, 10);
    add_box(world, CRATE, LS_BODY_DYNAMIC, 0.5, 0.5f);

    ls_recorder_def def = ls_recorder_default();
    def.flight_seconds = 5;
    def.flight_bytes = 1 << 20;
    ls_recorder *recorder = NULL;
    if (ls_recorder_open_flight(world, &def, &recorder) != LS_OK) puts(ls_world_error(world));

    while (!has_fallen(world) && ls_world_step_number(world) < UINT64_C(2) * BUG_STEP) {
        if (ls_world_step_number(world) == BUG_STEP) ls_body_destroy(world, (ls_body){FLOOR});
        ls_world_step(world);
    }
    ls_error error;
    ls_recorder_mark(recorder, "the crate is below the level");
    if (ls_recorder_write_flight(recorder, "fall.lsr", &error) != LS_OK) puts(error.message);
    ls_recorder_close(recorder);
    ls_world_destroy(world);
    return !holds_the_bug("fall.lsr");
}
