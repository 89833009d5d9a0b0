/* The paths of bodies within a step. */
#pragma once
#include "core/world/world.h"

/* The body is awake. `meets_static` is left false. */
ls_pace ls_pace_of(const ls_world *world, uint32_t id);

/* As the solver moved the body, or at rest if it is not awake. */
ls_flight ls_flight_of(const ls_world *world, uint32_t id);

/* The flight of a shape's body: its present one if the sweeper has it. */
ls_flight ls_flight_of_shape(const ls_world *world, uint32_t shape);

/* The shape's path about `origin`, from `time` to the end of the step. */
ls_path ls_flight_path(const ls_state *state, const ls_flight *flight, uint32_t shape, float time, ls_position origin);

/* Makes it start at that time. */
void ls_flight_advance(ls_flight *flight, float time);

/* Has it go on at its velocity, unless it has had its last impact. */
void ls_flight_resume(const ls_state *state, ls_flight *flight);

/* The inner radius of a convex shape; the contact margin for any other. */
float ls_sweep_thickness(const ls_state *state, uint32_t shape);

/* By the shorter way. */
static inline ls_quat quat_part_way(ls_quat from, ls_quat to, float time)
{
    const float ahead = quat_dot(from, to) < 0.0f ? -time : time;
    return quat_normalize(quat_of(vec3_add_scaled(vec3_scale(quat_vector(from), 1.0f - time), quat_vector(to), ahead),
                                  from.w * (1.0f - time) + to.w * ahead));
}

static inline bool flight_is_halted(const ls_flight *flight)
{
    return flight->impacts >= LS_MOST_IMPACTS;
}

static inline ls_bounds bounds_grown(ls_bounds bounds, ls_vec3 down, ls_vec3 up)
{
    return (ls_bounds){position_within_world(position_plus(bounds.lower, down)),
                       position_within_world(position_plus(bounds.upper, up))};
}
