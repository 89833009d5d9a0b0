/* The vehicles' part of a step. Each awake one is cast and solved by itself, on any thread, from the state as it
 * stands; then the forces are added, in key order where several meet on one body. */
#include "core/base/parallel.h"
#include "core/geometry/convex.h"
#include "modules/vehicle/fleet.h"

enum { VEHICLES_FOR_EACH_JOB = 8, VEHICLES_FOR_EACH_THREAD = 48 };

static ls_fleet *fleet_of(const ls_world *world)
{
    return world->module_scratch[LS_MODULE_vehicle];
}

bool ls_vehicles_reserve(ls_world *world)
{
    const ls_allocator *allocator = ls_world_allocator(world);
    const uint64_t vehicles = world->state.tables[LS_SECTION_VEHICLES].capacity;
    const uint64_t wheels = world->state.tables[LS_SECTION_WHEELS].capacity + 1;
    if (!fleet_of(world)) world->module_scratch[LS_MODULE_vehicle] = ls_allocate_zeroed(allocator, 1, sizeof(ls_fleet));
    ls_fleet *fleet = fleet_of(world);
    return fleet && LS_RESERVE(allocator, fleet->drives, vehicles) && LS_RESERVE(allocator, fleet->corners, wheels) &&
           LS_RESERVE(allocator, fleet->loads, 2 * wheels) &&
           LS_RESERVE(allocator, fleet->riders, wheels + u32_max(fleet->riders.count, (uint32_t)wheels));
}

/* Its records' pages are marked here, as a job may not do that. */
static void enlist(ls_state *state, ls_fleet *fleet, uint32_t vehicle, uint32_t body)
{
    if (vehicle == LS_NONE || !body_link(state, body)->awake || body_link(state, body)->type != LS_BODY_DYNAMIC) return;
    ls_drive *drive = &fleet->drives.items[fleet->drives.count++];
    drive->record = ls_table_write(&state->tables[LS_SECTION_VEHICLES], vehicle);
    drive->body = body;
    drive->first_corner = fleet->corners.count;
    for (uint32_t number = 0; number < drive->record->wheel_span; ++number) {
        const uint32_t wheel = find_wheel(state, drive->record->body, number);
        if (wheel == LS_NONE) continue;
        ls_corner *corner = &fleet->corners.items[fleet->corners.count++];
        corner->record = ls_table_write(&state->tables[LS_SECTION_WHEELS], wheel);
    }
    drive->corner_count = fleet->corners.count - drive->first_corner;
}

/* From the awake bodies or from the vehicles, whichever are fewer, so that neither parked vehicles nor other bodies
 * cost much. The order does not matter. */
static void list_awake(ls_state *state, ls_fleet *fleet)
{
    const ls_table *vehicles = &state->tables[LS_SECTION_VEHICLES], *bodies = &state->tables[LS_SECTION_BODIES];
    fleet->drives.count = fleet->corners.count = 0;
    if (ls_table_awake_count(bodies) < vehicles->count) {
        for (uint32_t slot = bodies->resting; slot < bodies->count; ++slot)
            enlist(state, fleet, ls_table_find(vehicles, ls_table_slot(bodies, slot)), bodies->id_at[slot]);
    } else {
        for (uint32_t slot = 0; slot < vehicles->count; ++slot)
            enlist(state, fleet, vehicles->id_at[slot], ls_table_find(bodies, ls_table_slot(vehicles, slot)));
    }
}

static void cast_range(void *world, uint32_t begin, uint32_t end, uint32_t worker)
{
    const ls_fleet *fleet = fleet_of(world);
    (void)worker;
    for (ls_drive *drive = fleet->drives.items + begin; drive < fleet->drives.items + end; ++drive)
        ls_vehicle_find_ground(world, drive, fleet->corners.items + drive->first_corner);
}

static void solve_range(void *world, uint32_t begin, uint32_t end, uint32_t worker)
{
    const ls_fleet *fleet = fleet_of(world);
    (void)worker;
    for (uint32_t i = begin; i < end; ++i) ls_vehicle_solve(world, fleet, &fleet->drives.items[i]);
}

static void for_each_drive(ls_world *world, ls_range_fn *work)
{
    const uint32_t count = fleet_of(world)->drives.count;
    ls_job_system jobs = world->jobs;
    if (!world->always_use_threads)
        jobs.thread_count = u32_min(jobs.thread_count, 1 + count / VEHICLES_FOR_EACH_THREAD);
    ls_parallel_for(&jobs, count, world->always_use_threads ? 1 : VEHICLES_FOR_EACH_JOB, work, world);
}

/* Lists the wheels that are on dynamic bodies, and wakes those. */
static void list_loads(ls_world *world, ls_fleet *fleet)
{
    const ls_waker waker = world_waker(world);
    fleet->loads.count = 0;
    for (uint32_t i = 0; i < fleet->corners.count; ++i) {
        const ls_corner *corner = &fleet->corners.items[i];
        if (corner->ground == LS_NONE || body_link(&world->state, corner->ground)->type != LS_BODY_DYNAMIC) continue;
        fleet->loads.items[fleet->loads.count++] = (ls_sort_item){
            {read_body(&world->state, corner->ground)->key, corner->record->body, corner->record->wheel}, i};
        ls_wake(&waker, corner->ground);
    }
    ls_sort(fleet->loads.items, fleet->loads.items + fleet->loads.count, fleet->loads.count);
}

static void add_to(ls_vec3 *total, ls_vec3 more)
{
    const ls_vec3 most = vec3_all(LS_MAX_FORCE);
    *total = vec3_stored(vec3_clamp(vec3_add(*total, vec3_stored(more)), vec3_neg(most), most));
}

static ls_body_record *add_force(ls_state *state, uint32_t id, ls_vec3 force, ls_vec3 torque)
{
    ls_body_record *body = write_body(state, id);
    add_to(&body->force, force);
    add_to(&body->torque, torque);
    return body;
}

static void apply_forces(ls_state *state, const ls_fleet *fleet)
{
    const float two_steps = 2.0f / (float)read_settings(state)->tuning.rate;
    for (uint32_t i = 0; i < fleet->drives.count; ++i) {
        const ls_drive *drive = &fleet->drives.items[i];
        ls_body_record *chassis = add_force(state, drive->body, drive->force, drive->torque);
        if (drive->is_restless) chassis->wake_counter = float_max(chassis->wake_counter, two_steps);
    }
    for (uint32_t i = 0; i < fleet->loads.count; ++i) {
        const ls_sort_item *load = &fleet->loads.items[i];
        const ls_corner *corner = &fleet->corners.items[load->value];
        ls_body_record *ground = add_force(state, corner->ground, corner->force, corner->torque);
        ls_body_record *chassis = write_body(state, find_body(state, load->key[1]));
        /* They are in different islands, and must fall asleep in the same step, or each would wake the other. */
        if (ground->wake_counter > 0.0f || chassis->wake_counter > 0.0f) ground->rest_time = 0.0f;
        ground->rest_time = chassis->rest_time = float_min(ground->rest_time, chassis->rest_time);
    }
}

bool ls_vehicles_drive(ls_world *world)
{
    if (!ls_vehicles_reserve(world)) return false;
    ls_fleet *fleet = fleet_of(world);
    const ls_table *bodies = &world->state.tables[LS_SECTION_BODIES];
    ls_note_last_grounds(world);
    /* Waking spreads from vehicles to their ground, and on to the others that stand on it. */
    for (uint32_t resting = LS_NONE; resting != bodies->resting;) {
        ls_wake_riders(world, fleet);
        resting = bodies->resting;
        list_awake(&world->state, fleet);
        for_each_drive(world, cast_range);
        list_loads(world, fleet);
    }
    for_each_drive(world, solve_range);
    apply_forces(&world->state, fleet);
    ls_note_grounds(world, fleet);
    return true;
}
