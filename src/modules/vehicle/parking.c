/* A sleeping vehicle has no contact with its ground, so nothing in the core would wake it when that goes or moves, nor
 * the ground when the vehicle goes. This does, and without looking at those that are parked on static ground. */
#include "modules/vehicle/fleet.h"

static uint32_t sieve_bit(uint64_t key)
{
    return (uint32_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32) % (64 * LS_GROUND_SIEVE_WORDS);
}

static void note_wheel(ls_fleet *fleet, const ls_wheel_record *wheel)
{
    const uint32_t bit = sieve_bit(wheel->ground.key), riders = fleet->riders.count;
    fleet->sieve[bit / 64] |= UINT64_C(1) << bit % 64;
    if (wheel->ground.can_move && (!riders || fleet->riders.items[riders - 1] != wheel->body))
        fleet->riders.items[fleet->riders.count++] = wheel->body;
}

static bool is_current(const ls_world *world, const ls_fleet *fleet)
{
    return fleet->is_surveyed && fleet->surveyed_at == world->poses.replaced_at;
}

static void survey(const ls_world *world, ls_fleet *fleet)
{
    const ls_table *wheels = &world->state.tables[LS_SECTION_WHEELS];
    memset(fleet->sieve, 0, sizeof fleet->sieve);
    fleet->riders.count = 0;
    for (uint32_t slot = 0; slot < wheels->count; ++slot) note_wheel(fleet, ls_table_slot(wheels, slot));
    fleet->is_surveyed = true;
    fleet->surveyed_at = world->poses.replaced_at;
}

static bool is_sleeper(const ls_state *state, uint32_t body)
{
    return body != LS_NONE && body_link(state, body)->type == LS_BODY_DYNAMIC && !body_link(state, body)->awake;
}

static void wake_sleeper(ls_world *world, uint64_t key)
{
    const ls_waker waker = world_waker(world);
    const uint32_t body = find_body(&world->state, key);
    if (is_sleeper(&world->state, body)) ls_wake(&waker, body);
}

static bool stands_on_what_stirs(const ls_state *state, const ls_vehicle_record *vehicle)
{
    LS_EACH_WHEEL (wheel, state, vehicle) {
        const ls_body_record *ground =
            wheel->ground.can_move ? find_record(state, LS_SECTION_BODIES, &wheel->ground.key) : NULL;
        if (ground && body_is_awake(ground) && (ground->type == LS_BODY_DYNAMIC || body_has_velocity(ground)))
            return true;
    }
    return false;
}

/* Only those that still sleep stay on the list. */
void ls_wake_riders(ls_world *world, ls_fleet *fleet)
{
    const ls_state *state = &world->state;
    if (!is_current(world, fleet)) survey(world, fleet);
    for (uint32_t resting = LS_NONE; resting != state->tables[LS_SECTION_BODIES].resting;) {
        resting = state->tables[LS_SECTION_BODIES].resting;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < fleet->riders.count; ++i) {
            const ls_vehicle_record *vehicle = find_vehicle(state, fleet->riders.items[i]);
            if (!vehicle) continue;
            const ls_body_link *link = body_link(state, find_body(state, vehicle->body));
            if (link->awake && link->type == LS_BODY_DYNAMIC) continue;
            if (stands_on_what_stirs(state, vehicle)) wake_sleeper(world, vehicle->body);
            fleet->riders.items[kept++] = vehicle->body;
        }
        fleet->riders.count = kept;
    }
}

static bool influence_is_wanted(const ls_world *world)
{
    LS_EACH_OBSERVER (observer, world)
        if (observer->influence) return true;
    return false;
}

static void note_influences(ls_world *world, const ls_wheel_record *wheel)
{
    const uint32_t ground = find_body(&world->state, wheel->ground.key), body = find_body(&world->state, wheel->body);
    if (ground == LS_NONE) return;
    ls_note_influence(world, ground, body);
    if (body_link(&world->state, ground)->type == LS_BODY_DYNAMIC) ls_note_influence(world, body, ground);
}

void ls_note_last_grounds(ls_world *world)
{
    const ls_table *wheels = &world->state.tables[LS_SECTION_WHEELS];
    if (!influence_is_wanted(world)) return;
    for (uint32_t slot = 0; slot < wheels->count; ++slot) note_influences(world, ls_table_slot(wheels, slot));
}

void ls_note_grounds(ls_world *world, ls_fleet *fleet)
{
    const bool tells = influence_is_wanted(world);
    for (uint32_t i = 0; i < fleet->corners.count; ++i) {
        note_wheel(fleet, fleet->corners.items[i].record);
        if (tells) note_influences(world, fleet->corners.items[i].record);
    }
}

/* Those on that body, or with a key of 0 all that stand on anything. It sifts afresh, as it reads every wheel anyway.
 */
static void wake_parked_on(ls_world *world, uint64_t ground)
{
    ls_fleet *fleet = world->module_scratch[LS_MODULE_vehicle];
    const ls_table *wheels = &world->state.tables[LS_SECTION_WHEELS];
    const uint32_t bit = sieve_bit(ground);
    if (ground && fleet && is_current(world, fleet) && !(fleet->sieve[bit / 64] >> bit % 64 & 1)) return;
    for (uint32_t slot = 0; slot < wheels->count; ++slot) {
        const ls_wheel_record *wheel = ls_table_slot(wheels, slot);
        if (ground ? wheel->ground.key == ground : wheel->ground.key != 0) wake_sleeper(world, wheel->body);
    }
    if (fleet && fleet->riders.capacity >= wheels->count) survey(world, fleet);
}

static void wake_ground_under(ls_world *world, uint64_t body)
{
    const ls_vehicle_record *vehicle = find_vehicle(&world->state, body);
    if (!vehicle) return;
    LS_EACH_WHEEL (wheel, &world->state, vehicle)
        if (wheel->ground.can_move) wake_sleeper(world, wheel->ground.key);
}

static void wake_if_vehicle(ls_world *world, uint64_t body)
{
    if (find_vehicle(&world->state, body)) wake_sleeper(world, body);
}

void ls_vehicles_before_reshaping(ls_world *world, uint64_t body)
{
    wake_parked_on(world, body);
    wake_ground_under(world, body);
}

void ls_vehicles_before_command(ls_world *world, ls_command_type type, const ls_order *order)
{
    const uint64_t body = order->args.body.body;
    switch (type) {
    case LS_COMMAND_world_set_layers_collide: wake_parked_on(world, 0); break;
    case LS_COMMAND_body_set_ignored:
        wake_if_vehicle(world, order->args.ignored.body_a);
        wake_if_vehicle(world, order->args.ignored.body_b);
        break;
    case LS_COMMAND_body_destroy:
    case LS_COMMAND_body_set_pose:
    case LS_COMMAND_body_set_type:
    case LS_COMMAND_body_set_options:
    case LS_COMMAND_shape_destroy:
    case LS_COMMAND_shape_set:
    case LS_COMMAND_shape_set_triangle_material:
    case LS_COMMAND_height_field_set_tile: ls_vehicles_before_reshaping(world, body); break;
    case LS_COMMAND_vehicle_destroy:
    case LS_COMMAND_vehicle_set:
    case LS_COMMAND_vehicle_set_wheel:
    case LS_COMMAND_vehicle_remove_wheel: wake_ground_under(world, body); break;
    default: break;
    }
}
