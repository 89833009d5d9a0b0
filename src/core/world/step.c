#include "core/base/float_mode.h"
#include "core/base/parallel.h"
#include "core/base/platform.h"
#include "core/collision/contacts.h"
#include "core/collision/materials.h"
#include "core/world/joint_commands.h"
#include "core/world/module.h"
#include "core/world/step_parts.h"
#include "core/world/targets.h"

enum { CONTACTS_FOR_EACH_JOB = 128, RECORDS_FOR_EACH_THREAD = 1024 };

/* A small world loses more by passing its records between caches than it gains from threads. */
static ls_job_system jobs_worth_using(const ls_world *world)
{
    const ls_table *tables = world->state.tables;
    const uint32_t awake = ls_table_awake_count(&tables[LS_SECTION_BODIES]) +
                           ls_table_awake_count(&tables[LS_SECTION_JOINTS]) +
                           ls_table_awake_count(&tables[LS_SECTION_CONTACTS]);
    ls_job_system jobs = world->jobs;
    if (!world->always_use_threads) jobs.thread_count = u32_min(jobs.thread_count, 1 + awake / RECORDS_FOR_EACH_THREAD);
    return jobs;
}

/* Returns the time since the last lap. */
static uint64_t lap(uint64_t *clock)
{
    const uint64_t start = *clock;
    *clock = ls_clock_ns();
    return *clock - start;
}

static void narrow_range(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const ls_world *world = context;
    (void)worker;
    world->kernels->narrow_phase(&world->state, begin, end, world->books.news.items);
}

/* Gives the contacts that have no news yet an empty byte. */
static bool add_news(ls_world *world, uint32_t contacts)
{
    const uint32_t had = world->books.news.count;
    if (!LS_RESIZE(ls_world_allocator(world), world->books.news, contacts)) return false;
    if (contacts > had) memset(world->books.news.items + had, 0, contacts - had);
    return true;
}

/* A job cannot add records, so a contact that needs more parts gets them here and is found again. */
static bool grow_contacts(ls_world *world, uint32_t contacts)
{
    const ls_table *table = &world->state.tables[LS_SECTION_CONTACTS];
    for (uint32_t at = 0; at < contacts; ++at) {
        const unsigned char *found = memchr(world->books.news.items + at, LS_CONTACT_GROWS, contacts - at);
        if (!found) break;
        at = (uint32_t)(found - world->books.news.items);
        if (!ls_contact_grow(&world->state, table->id_at[table->resting + at]) ||
            !add_news(world, ls_table_awake_count(table)))
            return false;
        narrow_range(world, at, at + 1, 0);
    }
    return true;
}

static void prepare_special(ls_world *world, uint32_t contact, uint32_t at)
{
    const ls_drift drift = world->solver.drifts.items[at] = ls_contact_drift(&world->state, contact);
    for (int side = 0; side < 2 && drift_keeps_awake(drift); ++side) {
        const uint32_t body = constraint_link(&world->state, LS_CONTACTS, contact)->bodies[side];
        if (body_link(&world->state, body)->awake) write_body(&world->state, body)->rest_time = 0.0f;
    }
}

/* Looks at the contacts that have more to them than being solved. */
static bool survey_contacts(ls_world *world)
{
    const ls_state *state = &world->state;
    const ls_table *table = &state->tables[LS_SECTION_CONTACTS];
    if (!state->flagged_contacts) return true;
    if (!LS_RESERVE(state_allocator(state), world->solver.drifts, ls_table_awake_count(table))) return false;
    for (uint32_t slot = table->resting; slot < table->count; ++slot) {
        const uint32_t id = table->id_at[slot];
        const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, id);
        if (link->kind & LS_CONTACT_SPECIAL && link->point_count) prepare_special(world, id, slot - table->resting);
        if (link->kind & (LS_CONTACT_REPORTS | LS_CONTACT_HITS)) ls_watch_contact(&world->reporter, state, id);
    }
    return true;
}

static void note_starts(void *context, const uint32_t *slots, uint32_t count)
{
    const ls_world *world = context;
    const ls_table *bodies = &world->state.tables[LS_SECTION_BODIES];
    for (uint32_t i = 0; i < count; ++i) {
        const ls_body_record *body = (const ls_body_record *)bodies->records + slots[i];
        world->starts.items[bodies->id_at[slots[i]]] =
            (ls_start){body->key, world->poses.stepped_at, body->position, body->rotation};
    }
}

void ls_step_note_ends(void *context, const uint32_t *slots, uint32_t count)
{
    const ls_world *world = context;
    const ls_state *state = &world->state;
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t shape = body_link(state, state->tables[LS_SECTION_BODIES].id_at[slots[i]])->first_shape;
        if (shape != LS_NONE) prefetch_bytes(shape_link(state, shape), sizeof(ls_shape_link));
    }
    for (uint32_t i = 0; i < count; ++i) ls_broad_phase_bound_awake(&world->broad_phase, state, slots[i]);
    for (uint32_t i = 0; i < count; ++i) ls_sweep_screen(world, slots[i]);
}

static bool move_bodies(ls_world *world)
{
    ls_state *state = &world->state;
    const ls_table *bodies = &state->tables[LS_SECTION_BODIES];
    const ls_job_system jobs = jobs_worth_using(world);
    const ls_body_hooks hooks = {note_starts, ls_step_note_ends, world};
    world->poses.stepped_at = ++world->poses.now;
    return ls_sweeper_reserve_by_body(&world->sweeper, state_allocator(state), bodies->capacity) &&
           ls_solve(&world->solver, &world->islands, state, world->kernels->solver, &jobs, &hooks);
}

static bool collide(ls_world *world, uint64_t *clock)
{
    ls_state *state = &world->state;
    if (!ls_modules_run(world, LS_BEFORE_COLLIDING)) return false;
    ls_job_system jobs = jobs_worth_using(world);
    ls_aim_at_targets(state);
    if (!ls_broad_phase_find_pairs(&world->broad_phase, state, &jobs) ||
        !ls_contacts_create(state, &world->broad_phase))
        return false;
    world->last_step.broad_phase_ns = lap(clock);

    const uint32_t contacts = ls_table_awake_count(&state->tables[LS_SECTION_CONTACTS]);
    world->books.news.count = 0;
    if (!add_news(world, contacts)) return false;
    jobs = jobs_worth_using(world);
    ls_parallel_for(&jobs, contacts, CONTACTS_FOR_EACH_JOB, narrow_range, world);
    if (!grow_contacts(world, contacts)) return false;
    world->last_step.narrow_phase_ns = lap(clock);
    return true;
}

/* In a level's first step every contact is new, and the lists that sort them would stay that long for good. */
static void shorten_sorting_lists(ls_world *world)
{
    enum { LONG = 4096, UNUSED_SHARE = 64 };
    const ls_allocator *allocator = ls_world_allocator(world);
    const uint32_t used = world->broad_phase.new_pairs.count + world->books.uncoloured.count;
    const uint32_t held = world->broad_phase.new_pairs.capacity + world->books.uncoloured.capacity;
    const uint32_t constraints =
        world->state.tables[LS_SECTION_CONTACTS].capacity + world->state.tables[LS_SECTION_JOINTS].capacity;
    const bool reserved = world->reserved[LS_SECTION_CONTACTS] || world->reserved[LS_SECTION_JOINTS];
    if (reserved || held < LONG || held < constraints || used > held / UNUSED_SHARE) return;
    LS_FREE(allocator, world->broad_phase.new_pairs);
    LS_FREE(allocator, world->books.uncoloured);
}

void ls_step_clear(ls_world *world)
{
    world->reporter.swept.count = world->reporter.watched.count = world->reporter.events.count = 0;
    world->reporter.failed = false;
    world->edits.disabled.count = world->edits.changes.count = 0;
}

static LS_NOINLINE bool first_half(ls_world *world)
{
    const ls_waker waker = world_waker(world);
    uint64_t clock = ls_clock_ns();
    ls_step_clear(world);
    if (!collide(world, &clock) || !ls_keep_books(&world->books, &waker)) return false;
    world->last_step.islands_ns = lap(&clock);
    return true;
}

bool ls_step_let_modules_wake(ls_world *world)
{
    return !ls_modules_act_in(&world->state, LS_AFTER_COLLIDING) ||
           (ls_modules_run(world, LS_AFTER_COLLIDING) && ls_colour_woken_joints(&world->books, &world->state));
}

bool ls_step_survey(ls_world *world)
{
    world->islands.guests = NULL;
    return survey_contacts(world) && ls_edits_apply(&world->edits, &world->state, &world->solver) &&
           ls_modules_run(world, LS_BEFORE_ISLANDS);
}

bool ls_step_conclude(ls_world *world)
{
    ls_state *state = &world->state;
    const uint32_t first_awake = state->tables[LS_SECTION_BODIES].resting;
    ls_islands_sleep(&world->islands, state);
    ls_report_sleepers(&world->reporter, state, first_awake);
    if (!ls_modules_run(world, LS_AFTER_SLEEPING) || !ls_publish_events(&world->reporter, state)) return false;
    shorten_sorting_lists(world);
    ++write_settings(state)->step;
    return true;
}

bool ls_step_finish(ls_world *world)
{
    ls_state *state = &world->state;
    const ls_table *bodies = &state->tables[LS_SECTION_BODIES], *targets = &state->tables[LS_SECTION_TARGETS];
    ls_edits_undo(&world->edits, state);
    if (!ls_review_joints(world)) return false;
    ls_reach_targets(state);
    for (uint32_t slot = 0; slot < targets->count; ++slot) {
        const ls_target_record *target = ls_table_slot(targets, slot);
        ls_step_note_ends(world, &bodies->slot_of[find_body(state, target->body)], 1);
    }
    ls_broad_phase_follow_awake(&world->broad_phase, state);
    if (!ls_sweep(world)) return false;
    ls_report_contacts(&world->reporter, state);
    ls_report_awake_bodies(&world->reporter, state);
    return ls_step_conclude(world);
}

bool ls_step_solve(ls_world *world, uint64_t clock)
{
    ls_state *state = &world->state;
    const ls_job_system jobs = jobs_worth_using(world);
    if (!ls_islands_build(&world->islands, state, &jobs)) return false;
    world->last_step.islands_ns += lap(&clock);

    /* These are what the narrow phase and the solver write. A contact that moved out of their slots was marked then. */
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section) ls_table_mark_awake(&state->tables[section]);
    if (!move_bodies(world)) return false;
    world->last_step.solve_ns = lap(&clock);

    if (!ls_step_finish(world)) return false;
    world->last_step.finish_ns = lap(&clock);
    world->last_step.islands = world->islands.islands.count;
    world->last_step.solved_contacts = world->islands.actives.contact_count;
    return true;
}

static LS_NOINLINE bool second_half(ls_world *world)
{
    const uint64_t clock = ls_clock_ns();
    if (!ls_step_let_modules_wake(world)) return false;
    const ls_job_system jobs = jobs_worth_using(world);
    return ls_hide_seams(&world->seams, &world->state, &jobs) && ls_step_survey(world) && ls_step_solve(world, clock);
}

bool ls_step_run_halves(ls_world *world, uint32_t halves)
{
    if (world->offload) {
        ls_offload_step(&world, 1, halves);
        return world->fault.code == LS_OK;
    }
    const ls_float_mode mode = ls_float_mode_enter();
    const bool succeeded =
        (!(halves & LS_FIRST_HALF) || first_half(world)) && (!(halves & LS_SECOND_HALF) || second_half(world));
    ls_float_mode_leave(mode);
    return succeeded;
}
