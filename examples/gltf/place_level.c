/* Places gate.gltf twice, and finds by its nodes' names which ball has come through its gate into which goal. */
#include <lockstep/gltf.h>
#include <lockstep/lockstep.h>

#include <stdio.h>

enum { COPIES = 2 };

static ls_result place(ls_world *world, const ls_gltf *level, uint64_t first_key, double x, ls_error *error)
{
    ls_gltf_placement placement = ls_gltf_placement_default();
    placement.first_key = first_key;
    placement.position = ls_position_from_doubles(x, 0, 0);
    ls_bundle *bundle = NULL;
    ls_result result = ls_gltf_create_bundle(level, &placement, &bundle, error);
    if (result == LS_OK) result = ls_world_add_bundle(world, bundle);
    ls_bundle_destroy(bundle);
    return result;
}

static int count_goals(ls_world *world, const ls_gltf *level, uint32_t key_count)
{
    const uint32_t goal = ls_gltf_find_node(level, "Goal"), ball = ls_gltf_find_node(level, "Ball");
    int goals = 0;
    for (int step = 0; step < 240; ++step) {
        ls_world_step(world);
        uint32_t count = 0;
        const ls_event *events = ls_world_events(world, LS_EVENT_SENSOR_ENTER, &count);
        for (uint32_t i = 0; i < count; ++i) {
            /* A body's key is its copy's first key plus its node's number. */
            if ((events[i].a - 1) % key_count != goal || (events[i].b - 1) % key_count != ball) continue;
            printf("step %d: a goal in copy %d\n", step, (int)((events[i].a - 1) / key_count));
            ++goals;
        }
    }
    return goals;
}

int main(int argc, char **argv)
{
    ls_gltf *level = NULL;
    ls_error error;
    if (ls_gltf_load_file(argc > 1 ? argv[1] : "gate.gltf", NULL, &level, &error) != LS_OK) {
        puts(error.message);
        return 1;
    }
    ls_gltf_info info = {.size = sizeof info};
    ls_gltf_get_info(level, &info);
    for (uint32_t i = 0; i < info.note_count; ++i) puts(ls_gltf_note(level, i, NULL));

    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    ls_result result = ls_world_create(&world_def, &world);
    for (uint64_t copy = 0; copy < COPIES && result == LS_OK; ++copy)
        result = place(world, level, 1 + copy * info.key_count, 20.0 * (double)copy, &error);
    const int goals = result == LS_OK ? count_goals(world, level, info.key_count) : 0;
    ls_world_destroy(world);
    ls_gltf_destroy(level);
    return goals != COPIES;
}
