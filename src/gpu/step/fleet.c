#include "gpu/step/fleet.h"

#include "core/base/parallel.h"
#include "gpu/reduce.h"

enum { MEMBERS_FOR_EACH_JOB = 8 };

void ls_fleet_open(ls_fleet *fleet, ls_world *const *worlds, ls_member *members, uint32_t count)
{
    memset(fleet, 0, sizeof *fleet);
    fleet->gpu = worlds[0]->offload->gpu;
    fleet->device = fleet->gpu->device;
    fleet->members = members;
    fleet->count = count;
    fleet->clock = ls_clock_ns();
    for (uint32_t i = 0; i < count; ++i) members[i] = (ls_member){.world = worlds[i], .has_changed = true};
}

void ls_fleet_close(ls_fleet *fleet)
{
    if (fleet->error.code == LS_OK && ls_device_status(fleet->device, &fleet->error) == LS_OK) return;
    LS_EACH_MEMBER (member, fleet) member->world->fault = fleet->error;
}

bool ls_fleet_wait(ls_fleet *fleet)
{
    return ls_device_wait(fleet->device, &fleet->error) == LS_OK;
}

bool ls_fleet_lacks_memory(ls_fleet *fleet)
{
    if (ls_fleet_wait(fleet)) ls_error_write(&fleet->error, LS_ERROR_MEMORY, "out of memory on the GPU or its host");
    return false;
}

void ls_member_lacks_memory(ls_member *member)
{
    ls_error_write(&member->world->fault, LS_ERROR_MEMORY, "out of memory on the GPU or its host");
    *member = (ls_member){.world = member->world, .flags = LS_MIRROR_IDLE, .has_failed = true};
}

void ls_member_set_flags(ls_member *member, uint32_t flags)
{
    member->is_described &= member->flags == flags;
    member->flags = flags;
}

void ls_fleet_lap(ls_fleet *fleet, uint64_t *stage_ns)
{
    const uint64_t start = fleet->clock;
    fleet->clock = ls_clock_ns();
    *stage_ns += fleet->clock - start;
}

typedef struct member_job {
    const ls_fleet *fleet;
    ls_member_fn *work;
} member_job;

static void work_on_members(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const member_job *job = context;
    (void)worker;
    for (ls_member *member = job->fleet->members + begin; member < job->fleet->members + end; ++member)
        if (!member->has_failed && !job->work(job->fleet, member)) ls_member_lacks_memory(member);
}

void ls_each_member(ls_fleet *fleet, ls_member_fn *work)
{
    ls_parallel_for(&fleet->members->world->jobs, fleet->count, MEMBERS_FOR_EACH_JOB, work_on_members,
                    &(member_job){fleet, work});
}

void ls_each_hosted_member(ls_fleet *fleet, ls_member_fn *work)
{
    LS_EACH_MEMBER (member, fleet)
        if (member->is_hosted && !work(fleet, member)) ls_member_lacks_memory(member);
}

void ls_stack_freight(ls_fleet *fleet, uint32_t counts[LS_MIRRORED_COUNT])
{
    memset(counts, 0, LS_MIRRORED_COUNT * sizeof *counts);
    LS_EACH_MEMBER (member, fleet)
        for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
            member->freight[table].first = counts[table];
            counts[table] += member->freight[table].count;
        }
}

void ls_count_notes(ls_fleet *fleet, bool only_contacts, ls_counts *counts)
{
    const ls_step_work *work = &fleet->work;
    const uint32_t others = work->totals[LS_MIRRORED_BODIES] + work->totals[LS_MIRRORED_JOINTS];
    const uint32_t first = only_contacts ? others : 0, count = others + work->totals[LS_MIRRORED_CONTACTS] - first;
    ls_device_compact(fleet->device, work->reasons + first, count, work->noted, count, &fleet->counts->notes);
    ls_device_download(fleet->device, counts, fleet->counts, sizeof *counts);
}

static void extend(ls_run *run, uint32_t index)
{
    if (!run->count++) run->first = index;
}

bool ls_take_lists(ls_fleet *fleet, bool only_contacts, ls_counts counts)
{
    ls_gpu *gpu = fleet->gpu;
    ls_step_work *work = &fleet->work;
    LS_EACH_MEMBER (member, fleet) member->pairs = member->notes[0] = member->notes[1] = member->notes[2] = (ls_run){0};
    if (!counts.pairs && !counts.notes) return true;
    gpu->pairs.count = gpu->notes.count = 0;
    if (counts.pairs > LS_MAX_DEVICE_ITEMS || !LS_RESIZE(&gpu->allocator, gpu->pairs, counts.pairs) ||
        !LS_RESIZE(&gpu->allocator, gpu->notes, counts.notes) ||
        !LS_DEVICE_RESERVE(fleet->device, gpu->on_device.pairs, counts.pairs, 0) ||
        !LS_DEVICE_RESERVE(fleet->device, gpu->on_device.notes, counts.notes, 0))
        return ls_fleet_lacks_memory(fleet);
    ls_step_work listing = *work;
    listing.pairs = gpu->on_device.pairs.items;
    listing.notes = gpu->on_device.notes.items;
    listing.table = only_contacts ? LS_MIRRORED_CONTACTS : LS_MIRRORED_BODIES;
    LS_LAUNCH(fleet->device, list_pairs, counts.pairs ? work->totals[LS_MIRRORED_SHAPES] : 0, &listing);
    LS_LAUNCH(fleet->device, write_notes, counts.notes, &listing);
    ls_device_download(fleet->device, gpu->pairs.items, listing.pairs, gpu->pairs.count * sizeof(ls_found_pair));
    ls_device_download(fleet->device, gpu->notes.items, listing.notes, gpu->notes.count * sizeof(ls_note));
    if (!ls_fleet_wait(fleet)) return false;

    for (uint32_t i = 0; i < gpu->pairs.count; ++i) extend(&fleet->members[gpu->pairs.items[i].member].pairs, i);
    for (uint32_t i = 0; i < gpu->notes.count; ++i)
        extend(&fleet->members[gpu->notes.items[i].member].notes[gpu->notes.items[i].list], i);
    return true;
}
