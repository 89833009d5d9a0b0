/* The cost of moving a character. */
#include "measure.h"

/* They move in the step's last stage, so this counts the rest of that stage too. */
int measure_characters(const ls_scene *scene)
{
    ls_world *world = open_world(scene, NULL);
    const uint32_t count = ls_world_characters(world, NULL, 0);
    require(count > 0, "the scene has no characters");
    samples times = {0};
    while (ls_world_step_number(world) < scene->steps) {
        ls_world_stats stats = {.size = sizeof stats};
        run_steps(scene, world, 1);
        check(world, ls_world_get_stats(world, &stats));
        add_sample(&times, (double)stats.finish_ns / 1000 / count);
    }
    print_figure("characters", count);
    print_figure("move_us", take_median(&times));
    ls_world_destroy(world);
    return 0;
}
