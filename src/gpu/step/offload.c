/* A world's way onto a GPU, from one to another, and off again. */
#include "gpu/step/fleet.h"

static void close_gpu(ls_gpu *gpu)
{
    const ls_allocator allocator = gpu->allocator;
    if (gpu->device) {
        void *memory[] = {gpu->on_device.outbound.items, gpu->on_device.inbound.items, gpu->on_device.notes.items,
                          gpu->on_device.pairs.items,    gpu->on_device.mirrors.items, gpu->on_device.firsts.items,
                          gpu->scratch.memory,           gpu->solver_scratch.memory};
        for (size_t i = 0; i < LS_COUNT_OF(memory); ++i) ls_device_release(gpu->device, memory[i]);
        ls_free_executor(gpu);
        ls_device_close(gpu->device);
    }
    if (gpu->lock) ls_monitor_destroy(gpu->lock, &allocator);
    LS_FREE(&allocator, gpu->members);
    LS_FREE(&allocator, gpu->outbound);
    LS_FREE(&allocator, gpu->inbound);
    LS_FREE(&allocator, gpu->notes);
    LS_FREE(&allocator, gpu->pairs);
    LS_FREE(&allocator, gpu->summaries);
    LS_FREE(&allocator, gpu->mirrors);
    LS_FREE(&allocator, gpu->firsts);
    ls_release(&allocator, gpu, 1, sizeof *gpu);
}

static ls_result open_gpu(ls_world *world)
{
    const ls_device_def def = {world->gpu, world->gpu_block_size, *ls_world_allocator(world)};
    ls_gpu *gpu = ls_allocate_zeroed(&def.allocator, 1, sizeof *gpu);
    if (!gpu) return LS_OUT_OF_MEMORY(&world->error);
    gpu->allocator = def.allocator;
    gpu->number = def.number;
    gpu->world_count = 1;
    gpu->lock = ls_monitor_create(&gpu->allocator);
    const ls_result result =
        gpu->lock ? ls_device_open(&def, &gpu->device, &world->error) : LS_OUT_OF_MEMORY(&world->error);
    if (result == LS_OK)
        world->offload->gpu = gpu;
    else
        close_gpu(gpu);
    return result;
}

static void leave_gpu(ls_world *world)
{
    ls_gpu *gpu = world->offload->gpu;
    if (!gpu) return;
    ls_monitor_lock(gpu->lock);
    ls_dislodge(world);
    const uint32_t left = --gpu->world_count;
    ls_monitor_unlock(gpu->lock);
    world->offload->gpu = NULL;
    if (!left) close_gpu(gpu);
}

static bool is_sound(const ls_gpu *gpu)
{
    ls_monitor_lock(gpu->lock);
    const ls_result status = ls_device_status(gpu->device, NULL);
    ls_monitor_unlock(gpu->lock);
    return status == LS_OK;
}

bool ls_offload_is_available(void)
{
    return ls_device_is_present();
}

ls_result ls_offload_create(ls_world *world)
{
    if (world->gpu_block_size > LS_MAX_BLOCK_SIZE)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "the GPU block size is %u, and the most is %d",
                       world->gpu_block_size, LS_MAX_BLOCK_SIZE);
    LS_TRY(ls_device_find(world->gpu, &world->error));
    world->offload = ls_allocate_zeroed(ls_world_allocator(world), 1, sizeof(ls_offload));
    return world->offload ? LS_OK : LS_OUT_OF_MEMORY(&world->error);
}

void ls_offload_destroy(ls_world *world)
{
    const ls_table *bodies = &world->state.tables[LS_SECTION_BODIES];
    leave_gpu(world);
    ls_release(ls_world_allocator(world), world->offload, 1, sizeof(ls_offload));
    world->offload = NULL;
    /* The host has kept no candidates meanwhile. */
    world->broad_phase.candidates.count = 0;
    for (uint32_t slot = bodies->resting; !world->failed && slot < bodies->count; ++slot)
        ls_broad_phase_unpair_body(&world->broad_phase, &world->state, bodies->id_at[slot]);
}

void ls_offload_forget(ls_world *world)
{
    const ls_gpu *gpu = world->offload->gpu;
    if (!gpu) return;
    ls_monitor_lock(gpu->lock);
    ls_dislodge(world);
    ls_monitor_unlock(gpu->lock);
}

ls_result ls_offload_admit(ls_world *world, const ls_world *leader)
{
    ls_offload *offload = world->offload;
    if (offload->gpu && (world == leader ? is_sound(offload->gpu) : offload->gpu == leader->offload->gpu)) return LS_OK;
    LS_TRY(ls_world_explain_unreadable(world, &world->error));
    leave_gpu(world);
    if (world == leader) return open_gpu(world);
    offload->gpu = leader->offload->gpu;
    ls_monitor_lock(offload->gpu->lock);
    ++offload->gpu->world_count;
    ls_monitor_unlock(offload->gpu->lock);
    return LS_OK;
}
