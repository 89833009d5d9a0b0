/* Reading vehicles. Nothing is written to the world. */
#include "core/base/float_mode.h"
#include "core/world/definitions.h"
#include "core/world/world.h"
#include "modules/vehicle/definitions.h"

#include <lockstep/stepping.h>

static ls_result look_up(const ls_world *world, ls_body body, const ls_vehicle_record **vehicle)
{
    LS_TRY(world_check_readable(world));
    *vehicle = find_vehicle(&world->state, body.key);
    return *vehicle ? LS_OK : LS_ERROR_NOT_FOUND;
}

bool ls_body_is_vehicle(const ls_world *world, ls_body body)
{
    const ls_vehicle_record *vehicle = NULL;
    return look_up(world, body, &vehicle) == LS_OK;
}

uint32_t ls_world_vehicles(const ls_world *world, ls_body *bodies, uint32_t capacity)
{
    if (world_check_readable(world) != LS_OK) return 0;
    const ls_table *table = &world->state.tables[LS_SECTION_VEHICLES];
    if (bodies && capacity >= table->count) ls_table_sorted_keys(table, (uint64_t *)bodies);
    return table->count;
}

ls_result ls_vehicle_get(const ls_world *world, ls_body body, ls_vehicle_def *def)
{
    const ls_vehicle_record *vehicle = NULL;
    LS_TRY(look_up(world, body, &vehicle));
    return ls_write_vehicle_def(def, &vehicle->build);
}

ls_result ls_vehicle_get_wheel(const ls_world *world, ls_body body, uint32_t wheel, ls_wheel_def *def)
{
    LS_TRY(world_check_readable(world));
    const ls_wheel_record *found = wheel_of(&world->state, body.key, wheel);
    return found ? ls_write_wheel_def(def, &found->build) : LS_ERROR_NOT_FOUND;
}

/* Into an array whose first item has its size. */
static ls_result write_item(void *items, uint32_t index, const void *whole, size_t whole_size)
{
    uint32_t stride;
    memcpy(&stride, items, sizeof stride);
    void *item = (char *)items + (size_t)index * stride;
    memcpy(item, &stride, sizeof stride);
    return ls_write_definition(item, whole, whole_size);
}

static bool is_moving(const ls_state *state, uint64_t body)
{
    const ls_body_link *link = body_link(state, find_body(state, body));
    return link->awake && link->type == LS_BODY_DYNAMIC;
}

ls_result ls_world_vehicle_states(const ls_world *world, const ls_body *bodies, uint32_t count,
                                  ls_vehicle_state *states, uint32_t capacity)
{
    LS_TRY(world_check_readable(world));
    if (count && (!bodies || !states)) return LS_ERROR_INVALID;
    if (capacity < count) return LS_ERROR_LIMIT;
    for (uint32_t i = 0; i < count; ++i) {
        const ls_vehicle_record *vehicle = NULL;
        LS_TRY(look_up(world, bodies[i], &vehicle));
        ls_vehicle_state whole = {.gear = gear_number(vehicle->engaged),
                                  .input = {.throttle = vehicle->input.throttle,
                                            .steer = vehicle->input.steer,
                                            .brake = vehicle->input.brake,
                                            .handbrake = vehicle->input.handbrake,
                                            .clutch = vehicle->input.clutch},
                                  .speed = is_moving(&world->state, vehicle->body) ? vehicle->speed : 0.0f,
                                  .engine_rpm = vehicle->engine_rpm,
                                  .clutch_torque = vehicle->passed_torque,
                                  .shift_time_left = vehicle->shift_time_left,
                                  .steering = vehicle->steering};
        LS_EACH_WHEEL (wheel, &world->state, vehicle) {
            ++whole.wheel_count;
            whole.wheels_on_ground += wheel->ground.footing != LS_WHEEL_IN_AIR;
        }
        LS_TRY(write_item(states, i, &whole, sizeof whole));
    }
    return LS_OK;
}

static ls_wheel_state state_of(const ls_wheel_record *wheel, const ls_render_pose *chassis, bool moves, float seconds)
{
    const ls_tread *ground = &wheel->ground;
    const ls_pose pose = ls_wheel_pose(wheel, moves ? seconds : 0.0f);
    ls_wheel_state whole = {.wheel = wheel->wheel,
                            .body = {wheel->body},
                            .position = position_plus(chassis->position, quat_rotate(chassis->rotation, pose.position)),
                            .rotation = quat_stored(quat_mul(chassis->rotation, pose.rotation)),
                            .footing = ground->footing,
                            .spin = moves ? wheel->spin : 0.0f,
                            .angle = wheel->angle,
                            .steer_angle = wheel->steer_angle,
                            .compression = wheel->compression,
                            .load = ground->load,
                            .forward_force = ground->forward_force,
                            .side_force = ground->side_force,
                            .slip_ratio = ground->slip_ratio,
                            .slip_angle = ground->slip_angle,
                            .ground = {{ground->key}, ground->shape},
                            .ground_normal = ground->normal,
                            .ground_material = ground->material};
    if (ground->footing != LS_WHEEL_IN_AIR) whole.ground_point = position_plus(chassis->position, ground->offset);
    return whole;
}

static LS_NOINLINE ls_result list_wheels(const ls_world *world, float alpha, const ls_body *bodies, uint32_t count,
                                         ls_wheel_state *states, uint32_t capacity, uint32_t *total)
{
    const float seconds = (1.0f - alpha) / (float)read_settings(&world->state)->tuning.rate;
    for (uint32_t i = 0; i < count; ++i) {
        const ls_vehicle_record *vehicle = NULL;
        ls_render_pose chassis;
        LS_TRY(look_up(world, bodies[i], &vehicle));
        LS_TRY(ls_world_render_poses(world, alpha, &bodies[i], 1, &chassis));
        const bool moves = is_moving(&world->state, vehicle->body);
        LS_EACH_WHEEL (wheel, &world->state, vehicle) {
            if (++*total > capacity) continue;
            const ls_wheel_state whole = state_of(wheel, &chassis, moves, seconds);
            LS_TRY(write_item(states, *total - 1, &whole, sizeof whole));
        }
    }
    return *total > capacity ? LS_ERROR_LIMIT : LS_OK;
}

ls_result ls_world_wheel_states(const ls_world *world, float alpha, const ls_body *bodies, uint32_t count,
                                ls_wheel_state *states, uint32_t capacity, uint32_t *total)
{
    uint32_t unwanted;
    if (!total) total = &unwanted;
    *total = 0;
    LS_TRY(world_check_readable(world));
    if ((count && !bodies) || (capacity && !states)) return LS_ERROR_INVALID;
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = list_wheels(world, alpha, bodies, count, states, capacity, total);
    ls_float_mode_leave(mode);
    return result;
}
