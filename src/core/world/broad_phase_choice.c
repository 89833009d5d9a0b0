#include "core/world/world.h"

static ls_result check_choice(ls_world *world, uint32_t kind, const ls_region *regions, uint32_t count)
{
    if (kind > LS_BROAD_PHASE_MULTI_BOX)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "there is no broad phase number %u", kind);
    if (count > (kind == LS_BROAD_PHASE_MULTI_BOX && regions ? LS_MAX_REGIONS : 0))
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "only multi-box pruning has regions, and at most %d",
                       LS_MAX_REGIONS);
    for (uint32_t i = 0; i < count; ++i)
        if (regions[i].lower.x > regions[i].upper.x || regions[i].lower.y > regions[i].upper.y ||
            regions[i].lower.z > regions[i].upper.z)
            return LS_FAIL(&world->error, LS_ERROR_INVALID, "region %u has its lower corner above its upper", i);
    return LS_OK;
}

ls_result ls_world_set_broad_phase(ls_world *world, uint32_t kind, const ls_region *regions, uint32_t region_count)
{
    LS_TRY(ls_world_check_usable(world));
    LS_TRY(check_choice(world, kind, regions, region_count));
    const ls_allocator *allocator = ls_world_allocator(world);
    const uint32_t lists = kind == LS_BROAD_PHASE_TREE ? 0 : region_count + 1;
    ls_pruning pruning = {0};
    if (!LS_RESIZE(allocator, pruning.lists, lists)) return LS_OUT_OF_MEMORY(&world->error);
    for (uint32_t i = 0; i < lists; ++i) pruning.lists.items[i] = (ls_pruning_list){0};
    for (uint32_t i = 0; i < region_count; ++i)
        pruning.lists.items[i].region =
            (ls_bounds){position_within_world(regions[i].lower), position_within_world(regions[i].upper)};
    ls_pruning_free(&world->broad_phase.pruning, allocator);
    world->broad_phase.pruning = pruning;
    const ls_table *shapes = &world->state.tables[LS_SECTION_SHAPES];
    for (uint32_t slot = 0; slot < shapes->count; ++slot)
        ls_broad_phase_unpair(&world->broad_phase, &world->state, shapes->id_at[slot]);
    return LS_OK;
}
