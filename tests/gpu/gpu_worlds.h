/* Worlds on the GPU, beside the same on the processor. */
#pragma once
#include "devices.h"
#include "support/likeness.h"
#include "support/worlds.h"

static inline ls_world_def gpu_def(uint32_t block_size)
{
    ls_world_def def = ls_world_default();
    def.backend = LS_BACKEND_CUDA;
    def.gpu_block_size = block_size;
    return def;
}

static inline ls_world *new_gpu_world(uint32_t block_size)
{
    const ls_world_def def = gpu_def(block_size);
    ls_world *world = NULL;
    must(ls_world_create(&def, &world));
    return world;
}

static inline ls_gpu_stats gpu_stats_of(const ls_world *world)
{
    ls_gpu_stats stats = {.size = sizeof stats};
    must(ls_world_get_gpu_stats(world, &stats));
    return stats;
}

/* The hashes first, so that it is the GPU that takes its own. */
static inline void expect_same_state(ls_world *first, ls_world *second)
{
    char fault[800] = "the states are equal, and their hashes are not";
    const bool hashes_agree = ls_world_hash(first) == ls_world_hash(second);
    if (!states_agree(first, second, (ls_position){0}, fault, sizeof fault) || !hashes_agree)
        ck_abort_msg("state %u: %s", (unsigned)ls_world_step_number(first), fault);
}

/* Balls and cubes in a square, just above a height, each a little off its place as `seed` has it. */
static inline void add_layer(ls_world *world, int count, double height, uint64_t seed)
{
    ls_random random = ls_random_from_seed(seed);
    int side = 1;
    while (side * side < count) ++side;
    for (int i = 0; i < count; ++i) {
        const int row = i / side - side / 2, column = i % side - side / 2;
        const double offset = (double)ls_random_below(&random, 64) / 2048;
        add_dynamic(world, i % 3 ? ls_shape_sphere(0.5f) : unit_cube(), row + offset, height + 0.5 + offset,
                    column - offset);
    }
}
