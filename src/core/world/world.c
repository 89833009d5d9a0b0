/* A world's life, and what can be set without changing its state. */
#include "core/world/world.h"

#include "core/base/float_mode.h"
#include "core/state/state_hash.h"
#include "core/world/background.h"
#include "core/world/definitions.h"
#include "core/world/height_fields.h"
#include "core/world/module.h"

enum { PHYSICS_REVISION = 1 };

uint32_t ls_physics_revision(void)
{
    return PHYSICS_REVISION;
}

ls_result ls_world_explain_unreadable_in(const ls_world *world, uint32_t kinds, ls_error *error)
{
    const ls_result result = world_check_readable_in(world, kinds);
    if (result == LS_OK) return LS_OK;
    if (result == LS_ERROR_FAILED_WORLD && world->fault.code != LS_OK)
        return LS_FAIL(error, result, "%s: restore the world or destroy it", world->fault.message);
    return LS_FAIL(error, result, "%s",
                   !world          ? "the world is NULL"
                   : world->failed ? "a step ran out of memory: restore the world or destroy it"
                                   : "a step is running: call ls_world_step_end first");
}

ls_result ls_world_explain_unreadable(const ls_world *world, ls_error *error)
{
    return ls_world_explain_unreadable_in(world, LS_FETCH_ALL, error);
}

ls_result ls_world_check_phase_only(ls_world *world, ls_world_phase phase)
{
    if (!world) return LS_ERROR_INVALID;
    if (!world->failed && world->phase == phase) return LS_OK;
    LS_TRY(ls_world_explain_unreadable_in(world, LS_FETCH_NOTHING, &world->error));
    if (world->phase == LS_COLLIDED)
        return LS_FAIL(&world->error, LS_ERROR_BUSY, "a step is half done: call ls_world_solve first");
    return LS_FAIL(&world->error, LS_ERROR_INVALID, "no step is under way: call %s first",
                   phase == LS_COLLIDED ? "ls_world_collide" : "ls_world_step_begin");
}

ls_result ls_world_check_phase(ls_world *world, ls_world_phase phase)
{
    LS_TRY(ls_world_check_phase_only(world, phase));
    return world->offload && phase != LS_RUNNING ? ls_world_explain_unreadable(world, &world->error) : LS_OK;
}

ls_result ls_world_check_submittable(ls_world *world)
{
    return world_is_running(world) ? LS_OK : ls_world_check_phase_only(world, LS_BETWEEN_STEPS);
}

ls_result ls_world_check_usable(ls_world *world)
{
    return ls_world_check_phase(world, LS_BETWEEN_STEPS);
}

ls_result ls_world_check_writable(ls_world *world)
{
    return world_is_running(world) ? LS_OK : ls_world_check_usable(world);
}

ls_result ls_world_check_not_running(ls_world *world)
{
    return world && !world_is_running(world) ? LS_OK : ls_world_check_usable(world);
}

static bool reserve_starts(ls_world *world, uint32_t bodies)
{
    const uint32_t had = world->starts.count;
    if (bodies <= had) return true;
    if (!LS_RESERVE_EXACTLY(ls_world_allocator(world), world->starts, bodies)) return false;
    world->starts.count = bodies;
    memset(world->starts.items + had, 0, (bodies - had) * sizeof(ls_start));
    return true;
}

bool ls_reserve_derived(ls_world *world, ls_state *state, ls_broad_phase *broad_phase)
{
    return ls_broad_phase_reserve(broad_phase, state) && ls_reserve_tiles(state) &&
           reserve_starts(world, state->tables[LS_SECTION_BODIES].capacity) &&
           LS_RESERVE_EXACTLY(state_allocator(state), world->wake_stack, state->tables[LS_SECTION_BODIES].capacity);
}

static ls_result reserve_records(ls_world *world, ls_section section, uint64_t count)
{
    if (count > LS_MAX_RECORDS)
        return LS_FAIL(&world->error, LS_ERROR_LIMIT, "a world holds at most %d %s", LS_MAX_RECORDS,
                       ls_section_name(section));
    if (ls_table_reserve(&world->state.tables[section], ls_world_allocator(world), (uint32_t)count) &&
        ls_reserve_derived(world, &world->state, &world->broad_phase))
        return LS_OK;
    return LS_OUT_OF_MEMORY(&world->error);
}

ls_result ls_world_make_room(ls_world *world, ls_section section, uint32_t more)
{
    return reserve_records(world, section, (uint64_t)world->state.tables[section].count + more);
}

ls_result ls_world_reserve(ls_world *world, const ls_capacity *capacity)
{
    /* Enlarged boxes overlap more often than exact bounds do. */
    enum { CANDIDATES_FOR_EACH_CONTACT = 4, MOST_RESERVED_EDITS = 256 };
    LS_TRY(ls_world_check_usable(world));
    ls_capacity wanted = {0};
    LS_TRY(ls_read_definition(capacity, &wanted, sizeof wanted, "ls_capacity", &world->error));
    const uint32_t bodies = wanted.bodies, joints = wanted.joints, contacts = wanted.contacts;
    const uint32_t counts[LS_SECTION_COUNT] = {
        [LS_SECTION_EVENTS] = wanted.events, [LS_SECTION_NOTICES] = wanted.events ? wanted.events + contacts : 0,
        [LS_SECTION_BODIES] = bodies,        [LS_SECTION_SHAPES] = wanted.shapes,
        [LS_SECTION_JOINTS] = joints,        [LS_SECTION_JOINT_FRAMES] = joints,
        [LS_SECTION_JOINT_DRIVES] = joints,  [LS_SECTION_CONTACTS] = contacts};
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section) {
        LS_TRY(reserve_records(world, section, counts[section]));
        world->reserved[section] = u32_max(world->reserved[section], counts[section]);
        ls_table_touch(&world->state.tables[section]);
    }
    ls_forest_touch(&world->broad_phase.forest);
    const ls_allocator *allocator = ls_world_allocator(world);
    const uint32_t constraints = joints + contacts;
    if (LS_RESERVE(allocator, world->broad_phase.candidates, CANDIDATES_FOR_EACH_CONTACT * (uint64_t)contacts) &&
        LS_RESERVE(allocator, world->broad_phase.verdicts, world->broad_phase.candidates.capacity) &&
        LS_RESERVE(allocator, world->broad_phase.new_pairs, 2 * (uint64_t)contacts) &&
        ls_reporter_reserve(&world->reporter, allocator, wanted.events, contacts) &&
        LS_RESERVE(allocator, world->solver.drifts, contacts) &&
        ls_seam_filter_reserve(&world->seams, allocator, world->state.tables[LS_SECTION_SHAPES].capacity, contacts) &&
        ls_sweeper_reserve(&world->sweeper, allocator, world->state.tables[LS_SECTION_BODIES].capacity) &&
        ls_edits_reserve(&world->edits, allocator, u32_min(contacts, MOST_RESERVED_EDITS)) &&
        ls_bookkeeper_reserve(&world->books, allocator, constraints) && ls_modules_reserve(world) &&
        ls_islands_reserve(&world->islands, allocator, world->jobs.thread_count, bodies, constraints) &&
        ls_solver_reserve(&world->solver, allocator, world->kernels->solver, world->jobs.thread_count, bodies,
                          constraints, joints))
        return LS_OK;
    return LS_OUT_OF_MEMORY(&world->error);
}

static LS_NOINLINE ls_result add_settings(ls_world *world, const ls_settings *given)
{
    const ls_layout *layout = ls_section_layout(LS_SECTION_SETTINGS);
    const ls_settings defaults = ls_world_default().settings;
    ls_settings_record settings = {.next_key = LS_FIRST_COUNTER_KEY};
    LS_TRY(ls_read_settings(&defaults, &settings.tuning, &world->error));
    LS_TRY(ls_read_settings(given, &settings.tuning, &world->error));
    ls_record_tidy(layout, &settings);
    LS_TRY(ls_record_check(layout, &settings, &world->error));
    LS_TRY(ls_world_make_room(world, LS_SECTION_SETTINGS, 1));
    ls_table_insert(&world->state.tables[LS_SECTION_SETTINGS], &settings, false);
    return LS_OK;
}

static ls_result set_up(ls_world *world, const ls_world_def *def)
{
    world->gpu = def->gpu;
    world->gpu_block_size = def->gpu_block_size;
    LS_TRY(ls_world_set_backend(world, def->backend));
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = add_settings(world, &def->settings);
    ls_float_mode_leave(mode);
    LS_TRY(result);
    return def->jobs.run ? ls_world_set_jobs(world, &def->jobs) : ls_world_set_thread_count(world, def->thread_count);
}

ls_result ls_world_create(const ls_world_def *given, ls_world **world)
{
    ls_world_def def = ls_world_default();
    if (world) *world = NULL;
    LS_TRY(ls_read_definition(given, &def, sizeof def, "ls_world_def", NULL));
    if (!world) return LS_FAIL(def.error, LS_ERROR_INVALID, "the place for the world is NULL");
    LS_CHECK_RESERVED(def.reserved, "ls_world_def", def.error);
    ls_archive *archive = ls_archive_create(&def.allocator);
    if (!archive) return LS_OUT_OF_MEMORY(def.error);
    ls_world *made = ls_allocate_zeroed(&def.allocator, 1, sizeof *made);
    if (made) ls_state_init(&made->state, archive);
    ls_archive_release(archive);
    if (!made) return LS_OUT_OF_MEMORY(def.error);
    ls_broad_phase_init(&made->broad_phase);
    ls_forest_init(&made->sweeper.forest);

    const ls_result result = set_up(made, &def);
    if (result == LS_OK) {
        *world = made;
    } else {
        if (def.error) *def.error = made->error;
        ls_world_destroy(made);
    }
    return result;
}

void ls_world_destroy(ls_world *world)
{
    if (!world) return;
    ls_background_destroy(world);
    while (world->observers) {
        ls_observer *observer = world->observers;
        world->observers = observer->next;
        observer->destroyed(observer);
    }
    const ls_allocator allocator = *ls_world_allocator(world);
    if (world->offload) ls_offload_destroy(world);
    ls_thread_pool_destroy(world->own_pool);
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section)
        ls_rewind_free(&world->rewinds[section], &allocator);
    ls_modules_free(world);
    ls_edits_free(&world->edits, &allocator);
    ls_reporter_free(&world->reporter, &allocator);
    ls_sweeper_free(&world->sweeper, &allocator);
    ls_seam_filter_free(&world->seams, &allocator);
    ls_solver_free(&world->solver, &allocator);
    ls_islands_free(&world->islands, &allocator);
    ls_bookkeeper_free(&world->books, &allocator);
    LS_FREE(&allocator, world->wake_stack);
    LS_FREE(&allocator, world->starts);
    ls_broad_phase_free(&world->broad_phase, &allocator);
    ls_state_free(&world->state);
    ls_release(&allocator, world, 1, sizeof *world);
}

ls_result ls_world_set_backend(ls_world *world, ls_backend backend)
{
    LS_TRY(ls_world_check_not_running(world));
    const bool on_gpu = backend == LS_BACKEND_CUDA;
    const ls_kernels *kernels = NULL;
    LS_TRY(ls_kernels_choose(on_gpu ? (ls_backend)LS_BACKEND_BEST : backend, &kernels, &world->error));
    if (on_gpu && !world->offload) LS_TRY(ls_offload_create(world));
    if (!on_gpu && world->offload) {
        if (!world->failed) LS_TRY(ls_world_explain_unreadable(world, &world->error));
        ls_offload_destroy(world);
    }
    world->kernels = kernels;
    return LS_OK;
}

ls_backend ls_world_backend(const ls_world *world)
{
    return !world ? LS_BACKEND_SCALAR : world->offload ? LS_BACKEND_CUDA : world->kernels->backend;
}

static void use_jobs(ls_world *world, ls_job_system jobs, ls_thread_pool *own_pool)
{
    ls_thread_pool_destroy(world->own_pool);
    world->jobs = jobs;
    world->own_pool = own_pool;
}

ls_result ls_world_set_thread_count(ls_world *world, uint32_t thread_count)
{
    LS_TRY(ls_world_check_not_running(world));
    ls_thread_pool *pool = NULL;
    if (thread_count != 1) LS_TRY(ls_thread_pool_create(thread_count, ls_world_allocator(world), &pool, &world->error));
    use_jobs(world, ls_thread_pool_jobs(pool), pool);
    return LS_OK;
}

ls_result ls_world_set_jobs(ls_world *world, const ls_job_system *jobs)
{
    LS_TRY(ls_world_check_not_running(world));
    if (!jobs || !jobs->run || jobs->thread_count < 1 || jobs->thread_count > LS_MAX_THREADS)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "a job system needs a run function and 1 to %d threads",
                       LS_MAX_THREADS);
    use_jobs(world, *jobs, NULL);
    return LS_OK;
}

uint64_t ls_world_section_hash(ls_world *world, uint32_t section)
{
    if (!world || world->failed || world->phase != LS_BETWEEN_STEPS || section >= LS_SECTION_COUNT) return 0;
    uint64_t hash;
    if (world->offload && ls_offload_hash(world, section, &hash)) return hash;
    return ls_state_section_hash(&world->state, (ls_section)section, &world->jobs);
}

uint64_t ls_world_hash(ls_world *world)
{
    if (!world) return 0;
    uint64_t hash = 0;
    for (uint32_t section = 0; section < LS_SECTION_COUNT; ++section)
        if (world->state.tables[section].capacity) hash += ls_world_section_hash(world, section);
    return world->failed ? 0 : hash;
}

const char *ls_world_error(const ls_world *world)
{
    return world ? world->error.message : "the world is NULL";
}

ls_error *ls_world_error_slot(ls_world *world)
{
    return &world->error;
}

const ls_allocator *ls_world_allocator(const ls_world *world)
{
    return state_allocator(&world->state);
}

uint64_t ls_world_stamp(const ls_world *world)
{
    return world->stamp;
}

void ls_world_add_observer(ls_world *world, ls_observer *observer)
{
    observer->next = world->observers;
    world->observers = observer;
}

void ls_world_remove_observer(ls_world *world, ls_observer *observer)
{
    ls_observer **place = &world->observers;
    while (*place && *place != observer) place = &(*place)->next;
    if (*place) *place = observer->next;
}
