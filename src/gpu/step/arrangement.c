/* Tells the device where the fleet's worlds are, and deals out the scratch that they share. */
#include "core/dynamics/batches.h"
#include "gpu/step/fleet.h"

enum { MOST_CELL_BITS = 16 };

static void describe(const ls_member *member, ls_mirror *mirror)
{
    const ls_world *world = member->world;
    const ls_table *layers = &world->state.tables[LS_SECTION_LAYERS];
    memset(mirror, 0, sizeof *mirror);
    mirror->flags = member->flags | (layers->count ? LS_MIRROR_HAS_LAYERS : 0);
    memcpy(mirror->tables, world->offload->tables, sizeof mirror->tables);
    mirror->origin = world->broad_phase.origin;
    mirror->tuning = read_settings(&world->state)->tuning;
    /* About three contact margins. */
    for (float cell = 1.0f / (float)LS_FIXED_ONE; cell < 3.0f * contact_margin(&mirror->tuning);) {
        cell *= 2.0f;
        ++mirror->cell_shift;
    }
    if (layers->count) memcpy(&mirror->layers, layers->records, sizeof mirror->layers);
}

/* Leaves `is_described` false if the device's copy differs. */
static bool compare_mirror(const ls_fleet *fleet, ls_member *member)
{
    if (member->is_described) return true;
    const uint32_t index = (uint32_t)(member - fleet->members);
    ls_mirror mirror, *sent = &fleet->gpu->mirrors.items[index];
    describe(member, &mirror);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): it is the bytes that are sent */
    member->is_described = index < fleet->gpu->mirrors.count && memcmp(&mirror, sent, sizeof mirror) == 0;
    if (!member->is_described) memcpy(sent, &mirror, sizeof mirror);
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table)
        member->capacities[table] = member->world->offload->shadows[table].capacity;
    return true;
}

static bool send_mirrors(ls_fleet *fleet)
{
    ls_gpu *gpu = fleet->gpu;
    if (!LS_RESERVE(&gpu->allocator, gpu->mirrors, fleet->count) ||
        !LS_DEVICE_RESERVE(fleet->device, gpu->on_device.mirrors, fleet->count, gpu->mirrors.count))
        return false;
    ls_each_member(fleet, compare_mirror);
    uint32_t first = fleet->count, end = 0;
    for (uint32_t i = 0; i < fleet->count; ++i) {
        ls_member *member = &fleet->members[i];
        if (member->has_failed) compare_mirror(fleet, member);
        if (member->is_described) continue;
        member->is_described = true;
        first = u32_min(first, i);
        end = i + 1;
    }
    gpu->mirrors.count = u32_max(gpu->mirrors.count, fleet->count);
    if (end)
        ls_device_upload(fleet->device, gpu->on_device.mirrors.items + first, gpu->mirrors.items + first,
                         (end - first) * sizeof(ls_mirror));
    return true;
}

static void forget_tree(ls_fleet *fleet)
{
    fleet->gpu->sorts_to_skip = 0;
    fleet->tree_is_fitted = false;
}

static bool number_places(ls_fleet *fleet)
{
    ls_gpu *gpu = fleet->gpu;
    const uint64_t count = LS_MIRRORED_COUNT * ((uint64_t)fleet->count + 1);
    const bool is_new = gpu->firsts.count != count;
    if (is_new) gpu->firsts.count = 0;
    if (!LS_RESERVE(&gpu->allocator, gpu->firsts, count) ||
        !LS_DEVICE_RESERVE(fleet->device, gpu->on_device.firsts, count, 0))
        return false;
    uint64_t all = 0;
    uint32_t changed_tables = 0, *first = gpu->firsts.items;
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
        uint64_t total = 0;
        for (uint32_t i = 0; i <= fleet->count; ++i, ++first) {
            changed_tables |= (uint32_t)(is_new || *first != total) << table;
            *first = (uint32_t)total;
            if (i < fleet->count) total += fleet->members[i].capacities[table];
        }
        fleet->work.totals[table] = (uint32_t)total;
        all += total;
    }
    gpu->firsts.count = all < LS_MAX_DEVICE_ITEMS / 2 ? (uint32_t)count : 0;
    if (changed_tables >> LS_MIRRORED_SHAPES & 1) forget_tree(fleet);
    if (changed_tables)
        ls_device_upload(fleet->device, gpu->on_device.firsts.items, gpu->firsts.items,
                         gpu->firsts.count * sizeof *first);
    return gpu->firsts.count > 0;
}

static void shape_tree(ls_fleet *fleet)
{
    ls_step_work *work = &fleet->work;
    uint32_t most = 0, member_bits = 0;
    LS_EACH_MEMBER (member, fleet) most = u32_max(most, member->capacities[LS_MIRRORED_SHAPES]);
    for (work->top_level = 0; most > 1U << LS_BOX_TREE_BITS * work->top_level;) ++work->top_level;
    for (uint32_t level = 0, count = work->totals[LS_MIRRORED_SHAPES]; level <= work->top_level; ++level) {
        work->level_firsts[level + 1] = work->level_firsts[level] + count;
        count = u32_divide_up(count, 1U << LS_BOX_TREE_BITS);
    }
    while ((uint64_t)(fleet->count - 1) >> member_bits) ++member_bits;
    work->cell_bits = u32_min((64 - member_bits) / 3, MOST_CELL_BITS);
    fleet->shape_key_bits = 3 * work->cell_bits + member_bits;
}

#define DEAL(array, count) ((array) = ls_deal(dealer, (uint64_t)(count) * sizeof *(array)))

static void deal_scratch(ls_fleet *fleet, ls_dealer *dealer)
{
    ls_step_work *work = &fleet->work;
    const uint32_t bodies = work->totals[LS_MIRRORED_BODIES], shapes = work->totals[LS_MIRRORED_SHAPES];
    const uint32_t joints = work->totals[LS_MIRRORED_JOINTS], contacts = work->totals[LS_MIRRORED_CONTACTS];
    const uint32_t barred = joints + contacts + work->totals[LS_MIRRORED_IGNORED];
    for (work->barred_mask = 1; work->barred_mask < barred + barred / 2;) work->barred_mask += work->barred_mask + 1;
    /* The tree comes first, so that it stays put while the other tables grow. */
    DEAL(work->sorted_shapes, shapes);
    DEAL(work->boxes, work->level_firsts[work->top_level + 1]);
    DEAL(work->barred, (uint64_t)work->barred_mask + 1);
    DEAL(work->pair_counts, shapes + 1);
    DEAL(work->keys, u32_max(shapes, joints + contacts));
    DEAL(work->sorted_constraints, joints + contacts);
    DEAL(work->list_heads, u32_max(shapes, contacts));
    DEAL(work->list_nexts, contacts);
    DEAL(work->verdicts, contacts);
    DEAL(work->rides, contacts);
    DEAL(work->watched, contacts);
    DEAL(work->joint_parts, joints);
    DEAL(work->seats, bodies);
    DEAL(work->constants, bodies);
    DEAL(work->plan, 1);
    DEAL(work->reasons, bodies + joints + contacts);
    DEAL(work->noted, bodies + joints + contacts);
    DEAL(work->summaries, fleet->count);
    DEAL(work->hashes, (uint64_t)fleet->count * LS_MIRRORED_COUNT);
    DEAL(fleet->counts, 1);
    work->pair_total = (uint64_t *)fleet->counts;
}

static void deal_solver_scratch(ls_fleet *fleet, ls_dealer *dealer)
{
    const ls_solver_kernels *sizes = &ls_solver_kernels_scalar;
    ls_step_work *work = &fleet->work;
    const uint64_t constraints = fleet->gpu->solver_capacity, nodes = work->totals[LS_MIRRORED_BODIES] + constraints;
    const uint64_t frames = work->totals[LS_MIRRORED_FRAMES];
    DEAL(work->node_posts, nodes);
    DEAL(work->node_ids, nodes);
    DEAL(work->nodes, nodes + 1);
    DEAL(work->masses, nodes + 1);
    DEAL(work->constraint_posts, constraints);
    DEAL(work->framed_batches, frames);
    work->node_lanes = ls_deal(dealer, nodes * sizes->node_lanes_size);
    work->constraint_lanes = ls_deal(dealer, constraints * sizes->contact_lane_count * sizeof(float));
    work->framed_lanes = ls_deal(dealer, frames * sizes->framed_lanes_size);
}

static bool provide_scratch(ls_fleet *fleet, struct ls_scratch *scratch, void (*deal)(ls_fleet *, ls_dealer *))
{
    ls_dealer counter = {0};
    deal(fleet, &counter);
    if (counter.used > scratch->size) {
        const uint64_t roomy = counter.used + counter.used / 4;
        if (scratch == &fleet->gpu->scratch) forget_tree(fleet);
        ls_device_release(fleet->device, scratch->memory);
        scratch->memory = roomy < SIZE_MAX ? ls_device_allocate(fleet->device, (size_t)roomy, 1) : NULL;
        scratch->size = scratch->memory ? roomy : 0;
        if (!scratch->memory) return ls_fleet_lacks_memory(fleet);
    }
    deal(fleet, &(ls_dealer){scratch->memory, 0});
    return true;
}

bool ls_arrange(ls_fleet *fleet)
{
    if (!ls_send(fleet)) return false;
    if (!send_mirrors(fleet) || !number_places(fleet)) return ls_fleet_lacks_memory(fleet);
    fleet->work.mirrors = fleet->gpu->on_device.mirrors.items;
    fleet->work.firsts = fleet->gpu->on_device.firsts.items;
    fleet->work.member_count = fleet->count;
    shape_tree(fleet);
    return provide_scratch(fleet, &fleet->gpu->scratch, deal_scratch);
}

bool ls_arrange_solver(ls_fleet *fleet, uint32_t constraints)
{
    /* It changes seldom, as the solver's graph holds the addresses that follow from it. */
    uint32_t *capacity = &fleet->gpu->solver_capacity;
    if (constraints > *capacity || constraints < *capacity / 8) *capacity = constraints + constraints / 4;
    return provide_scratch(fleet, &fleet->gpu->solver_scratch, deal_solver_scratch);
}
