/* The supports of a soft body's vertices, between the state and the kernels. Only blocks that bear anything are kept.
 */
#include "modules/deformable/scratch.h"
#include "modules/soft_body/run.h"

typedef LS_ARRAY(ls_vertex_push) push_array;

/* NULL if memory is refused. */
static ls_vertex_push *reserve_pushes(ls_world *world, uint32_t count)
{
    void **store = &deformable_scratch(world)->of_kind[LS_DEFORMABLE_SOFT_BODY];
    if (!*store) *store = ls_allocate_zeroed(ls_world_allocator(world), 1, sizeof(push_array));
    push_array *pushes = *store;
    return pushes && LS_RESERVE(ls_world_allocator(world), *pushes, count) ? pushes->items : NULL;
}

void ls_free_supports(const ls_allocator *allocator, void *memory)
{
    push_array *pushes = memory;
    LS_FREE(allocator, *pushes);
    ls_release(allocator, pushes, 1, sizeof *pushes);
}

ls_vertex_push *ls_lend_supports(ls_point_run *run, const ls_soft_mesh *mesh)
{
    const uint32_t padded = padded_to_batch(mesh->vertex_count);
    ls_vertex_push *pushes = reserve_pushes(run->world, padded);
    run->executor->failed |= !pushes;
    if (!pushes) return NULL;
    memset(pushes, 0, padded * sizeof *pushes);
    const float square = run->work.substep * run->work.substep;
    for (uint32_t number = 0; run->work.collider_count && number < blocks_for(mesh->vertex_count); ++number) {
        const ls_support_block key = {.deformable = run->record->key, .number = number};
        const ls_support_block *block = find_record(&run->world->state, LS_SECTION_SOFT_SUPPORTS, &key);
        for (uint32_t i = 0, at = number * LS_BLOCK_POINTS; block && i < LS_BLOCK_POINTS && at < mesh->vertex_count;
             ++i, ++at)
            pushes[at].support = vec3_stored(vec3_scale(block->force[i], square));
    }
    return run->executor->lend(run->executor, pushes, padded * sizeof *pushes, NULL);
}

void ls_keep_supports(ls_point_run *run, const ls_soft_mesh *mesh, const ls_vertex_push *lent)
{
    ls_executor *executor = run->executor;
    ls_table *table = &run->world->state.tables[LS_SECTION_SOFT_SUPPORTS];
    if (executor->failed || (!run->work.collider_count && !table->count)) return;
    ls_vertex_push *pushes = ((push_array *)deformable_scratch(run->world)->of_kind[LS_DEFORMABLE_SOFT_BODY])->items;
    if (run->work.collider_count) executor->fetch(executor, pushes, lent, mesh->vertex_count * sizeof *pushes);
    const float to_force = 1.0f / (run->work.substep * run->work.substep);
    for (uint32_t number = 0; !executor->failed && number < blocks_for(mesh->vertex_count); ++number) {
        ls_support_block block = {.deformable = run->record->key, .number = number};
        bool bears = false;
        for (uint32_t i = 0; i < LS_BLOCK_POINTS; ++i) {
            const ls_vec3 support = pushes[number * LS_BLOCK_POINTS + i].support;
            if (support.x == 0.0f && support.y == 0.0f && support.z == 0.0f) continue;
            block.force[i] = vec3_stored_within(vec3_scale(support, to_force), LS_MAX_FORCE);
            bears = true;
        }
        if (!bears)
            ls_table_erase(table, &block);
        else if (ls_table_reserve(table, ls_world_allocator(run->world), table->count + 1))
            ls_table_put(table, &block);
        else
            executor->failed = true;
    }
}
