/* The input is a scene file. One that is accepted must fill a world, which then runs its first steps. */
#include "fuzz/harness.h"

#include "scenes/scene.h"

#include <string.h>

enum { STEPS = 3 };

static bool is_in_number(uint8_t character)
{
    return character && strchr("0123456789.-", character);
}

/* Most changes of bytes only break the JSON, so half the time a number is swapped for one at or near a limit. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    static const char *const numbers[] = {"0",    "1",     "2",    "3",    "-1",   "0.5",   "64",   "255",
                                          "1e-4", "1e-18", "1e-9", "1000", "1e4",  "-1e4",  "1e6",  "1e9",
                                          "-1e9", "1e12",  "1e18", "3e38", "1e99", "65535", "null", "4294967295"};
    ls_random random = ls_random_from_seed(seed);
    size_t first = (size_t)ls_random_below(&random, size + 1);
    while (first < size && !is_in_number(data[first])) ++first;
    size_t end = first;
    while (end < size && (is_in_number(data[end]) || data[end] == 'e')) ++end;
    const char *number = numbers[ls_random_below(&random, sizeof numbers / sizeof *numbers)];
    const size_t length = strlen(number);
    if (seed % 2 || first == size || size + length > capacity) return LLVMFuzzerMutate(data, size, capacity);
    memmove(data + first + length, data + end, size - end);
    for (size_t i = 0; i < length; ++i) data[first + i] = (uint8_t)number[i];
    return size - (end - first) + length;
}

static void run(const ls_scene *scene)
{
    ls_world *world = new_fuzz_world(scene->settings);
    if (ls_scene_populate(scene, world) != LS_OK) fuzz_fail(ls_world_error(world), __FILE__, __LINE__);
    ls_error error = {0};
    ls_result result = LS_OK;
    for (int step = 0; step < STEPS && result == LS_OK; ++step)
        result = checked(ls_scene_step_or_explain(scene, world, &error), &error);
    if (result == LS_OK) exercise(world);
    ls_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ls_scene *scene = NULL;
    ls_error error = {0};
    if (checked(ls_scene_parse("scene", (const char *)data, size, &scene, &error), &error) == LS_OK) run(scene);
    ls_scene_destroy(scene);
    return 0;
}
