/* Drops a ball onto the ground, records that, and checks the recording. */
#include <lockstep/lockstep.h>

#include <inttypes.h>
#include <stdio.h>

int main(void)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK) return 1;

    ls_recorder *recorder = NULL;
    ls_recorder_open_file(world, "first.lsr", NULL, &recorder);

    ls_body ground, ball;
    ls_body_def def = ls_body_default();
    def.type = LS_BODY_STATIC;
    ls_body_create(world, &def, &ground);
    const ls_shape_def plane = ls_shape_plane();
    ls_shape_create(world, ground, &plane, NULL);

    def = ls_body_default();
    def.position = ls_position_from_doubles(0, 5, 0);
    ls_body_create(world, &def, &ball);
    const ls_shape_def sphere = ls_shape_sphere(0.5f);
    ls_shape_create(world, ball, &sphere, NULL);

    for (int step = 0; step < 600; ++step) ls_world_step(world);
    printf("%016" PRIx64 "\n", ls_world_hash(world));
    ls_recorder_close(recorder);
    ls_world_destroy(world);

    ls_replay *replay = NULL;
    ls_error error;
    ls_result result = ls_replay_open_file("first.lsr", NULL, &replay, &error);
    if (result == LS_OK) result = ls_replay_verify(replay, NULL, NULL, NULL, &error);
    ls_replay_close(replay);
    puts(result == LS_OK ? "every step verified" : error.message);
    return result != LS_OK;
}
