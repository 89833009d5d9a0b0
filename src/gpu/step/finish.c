/* The end of a step. The device names the few objects that need the host, which fetches them and does the rest. */
#include "core/world/joint_commands.h"
#include "core/world/step_parts.h"
#include "core/world/targets.h"
#include "gpu/step/fleet.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define EACH_NOTE(note, fleet, run)                                                          \
    for (const ls_note *note = (run).count ? (fleet)->gpu->notes.items + (run).first : NULL, \
                       *note##s_end = note ? note + (run).count : NULL;                      \
         note != note##s_end; ++note)
/* NOLINTEND(bugprone-macro-parentheses) */

static const ls_summary *summary_of(const ls_fleet *fleet, const ls_member *member)
{
    return &fleet->gpu->summaries.items[member - fleet->members];
}

static uint32_t target_body(const ls_state *state, uint32_t slot)
{
    return find_body(state, ((const ls_target_record *)ls_table_slot(&state->tables[LS_SECTION_TARGETS], slot))->body);
}

/* Makes the world's islands those that the device listed, as far as ls_islands_sleep reads them. */
static bool list_islands(const ls_fleet *fleet, const ls_member *member)
{
    ls_world *world = member->world;
    ls_islands *islands = &world->islands;
    const ls_allocator *allocator = ls_world_allocator(world);
    const ls_table *bodies = &world->state.tables[LS_SECTION_BODIES];
    const ls_run notes = member->notes[LS_BODY_NOTES];
    islands->islands.count = 0;
    islands->actives.first_awake = bodies->resting;
    if (!notes.count) return true;
    if (!LS_RESERVE(allocator, islands->islands, notes.count) || !LS_RESERVE(allocator, islands->bodies, notes.count) ||
        !LS_RESERVE(allocator, islands->sleepy, notes.count) ||
        !LS_RESERVE(allocator, islands->island_of, ls_table_awake_count(bodies) + 1))
        return false;
    ls_island *all = islands->islands.items;
    uint32_t *island_of = islands->island_of.items, listed = 0;
    /* Notes come by rising id, so an island's first body comes before its others. */
    EACH_NOTE (note, fleet, notes) {
        if (!(note->reasons & LS_NOTE_ISLAND)) continue;
        uint32_t *first = &island_of[seat_of(&islands->actives, bodies->slot_of[note->island])];
        if (note->island == note->id)
            all[ *first = islands->islands.count++] = (ls_island){.holds = (uint8_t)note->detail};
        island_of[seat_of(&islands->actives, bodies->slot_of[note->id])] = *first;
        ++all[*first].body_count;
    }
    for (uint32_t i = 0; i < islands->islands.count; ++i) all[i].first_body = listed += all[i].body_count;
    EACH_NOTE (note, fleet, notes) {
        const uint32_t slot = bodies->slot_of[note->id];
        if (note->reasons & LS_NOTE_ISLAND)
            islands->bodies.items[--all[island_of[seat_of(&islands->actives, slot)]].first_body] = slot;
    }
    return true;
}

static void want_what_is_noted(const ls_fleet *fleet, const ls_member *member)
{
    ls_world *world = member->world;
    const ls_state *state = &world->state;
    EACH_NOTE (note, fleet, member->notes[LS_BODY_NOTES]) ls_want_body_and_edges(world, note->id);
    EACH_NOTE (note, fleet, member->notes[LS_JOINT_NOTES]) ls_want_joint(world, note->id);
    EACH_NOTE (note, fleet, member->notes[LS_CONTACT_NOTES]) {
        ls_want(world->offload, LS_MIRRORED_CONTACTS, note->id);
        ls_want(world->offload, LS_MIRRORED_CONTACTS, find_contact_part(state, read_contact(state, note->id), 0));
    }
    for (uint32_t slot = 0; slot < state->tables[LS_SECTION_TARGETS].count; ++slot)
        ls_want(world->offload, LS_MIRRORED_BODIES, target_body(state, slot));
}

static bool read_notes(const ls_fleet *fleet, ls_member *member)
{
    ls_world *world = member->world;
    if (member->flags & LS_MIRROR_IDLE) return true;
    member->is_hosted |= (summary_of(fleet, member)->flags & LS_SUMMARY_NEEDS_HOST) != 0;
    if (member->is_hosted) ls_want_kinds(world, LS_FETCH_ALL);
    want_what_is_noted(fleet, member);
    ls_want_what_was_asked(world, fleet->count > 1);
    EACH_NOTE (note, fleet, member->notes[LS_CONTACT_NOTES])
        if (!LS_PUSH(ls_world_allocator(world), world->reporter.watched, note->watched)) return false;

    world->last_step = fleet->times;
    world->last_step.islands = summary_of(fleet, member)->islands;
    world->last_step.solved_contacts = summary_of(fleet, member)->solved_contacts;
    return list_islands(fleet, member);
}

static bool reserve_sweeper(ls_world *world)
{
    return ls_sweeper_reserve_by_body(&world->sweeper, ls_world_allocator(world),
                                      world->state.tables[LS_SECTION_BODIES].capacity);
}

/* With no bullets, a sweep involves only its own body and static ones. */
static bool sweep_noted_bodies(const ls_fleet *fleet, const ls_member *member)
{
    ls_world *world = member->world;
    const ls_table *bodies = &world->state.tables[LS_SECTION_BODIES];
    bool sweeps = false;
    EACH_NOTE (note, fleet, member->notes[LS_BODY_NOTES]) {
        if (!(note->reasons & LS_NOTE_SWEEP)) continue;
        if (!sweeps && !reserve_sweeper(world)) return false;
        if (!sweeps) memset(world->sweeper.paces.items, 0, ls_table_awake_count(bodies) * sizeof(ls_pace));
        sweeps = true;
        ls_sweep_screen(world, bodies->slot_of[note->id]);
    }
    return !sweeps || ls_sweep(world);
}

/* As ls_step_finish, for the objects that were noted. */
static bool finish_noted(const ls_fleet *fleet, ls_member *member)
{
    ls_world *world = member->world;
    ls_state *state = &world->state;
    if (member->is_hosted) return true;
    EACH_NOTE (note, fleet, member->notes[LS_JOINT_NOTES]) ls_review_motors(state, note->id);
    ls_reach_targets(state);
    for (uint32_t slot = 0; slot < state->tables[LS_SECTION_TARGETS].count; ++slot)
        ls_broad_phase_move_body(&world->broad_phase, state, target_body(state, slot));
    if (!sweep_noted_bodies(fleet, member)) return false;
    ls_report_contacts(&world->reporter, state);
    if (summary_of(fleet, member)->flags & LS_SUMMARY_BODY_EVENTS) ls_report_awake_bodies(&world->reporter, state);
    return ls_step_conclude(world);
}

static bool finish_hosted(const ls_fleet *fleet, ls_member *member)
{
    ls_world *world = member->world;
    ls_table *tables = world->state.tables;
    (void)fleet;
    if (member->flags & LS_MIRROR_IDLE) return true;
    if (!reserve_sweeper(world)) return false;
    for (ls_section section = LS_FIRST_MODULE_SECTION; section < LS_SECTION_COUNT; ++section)
        ls_table_mark_awake(&tables[section]);
    for (uint32_t slot = tables[LS_SECTION_BODIES].resting; slot < tables[LS_SECTION_BODIES].count; ++slot)
        ls_step_note_ends(world, &slot, 1);
    return ls_step_finish(world);
}

bool ls_finish_on_host(ls_fleet *fleet)
{
    ls_gpu *gpu = fleet->gpu;
    ls_step_work *work = &fleet->work;
    ls_counts counts;
    if (!LS_RESERVE(&gpu->allocator, gpu->summaries, fleet->count)) return ls_fleet_lacks_memory(fleet);
    LS_LAUNCH_OVER(fleet, review_bodies, BODIES);
    LS_LAUNCH_OVER(fleet, screen_shapes, SHAPES);
    LS_LAUNCH_OVER(fleet, review_islands, BODIES);
    LS_LAUNCH(fleet->device, review_constraints, work->totals[LS_MIRRORED_JOINTS] + work->totals[LS_MIRRORED_CONTACTS],
              work);
    ls_device_fill(fleet->device, fleet->counts, 0, sizeof counts);
    ls_count_notes(fleet, false, &counts);
    ls_device_download(fleet->device, gpu->summaries.items, work->summaries, fleet->count * sizeof(ls_summary));
    if (!ls_fleet_wait(fleet)) return false;
    ls_fleet_lap(fleet, &fleet->times.solve_ns);

    if (!ls_take_lists(fleet, false, counts)) return false;
    ls_each_member(fleet, read_notes);
    if (!ls_fetch(fleet)) return false;
    ls_each_member(fleet, finish_noted);
    ls_each_hosted_member(fleet, finish_hosted);
    return true;
}
