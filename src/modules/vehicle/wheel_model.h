/* The suspension, the tyre and the steering of one wheel. Both the step and the public parts are made of these. */
#pragma once
#include "core/base/float_math.h"
#include "modules/vehicle/record.h"

/* Slip is measured against at least this speed, in metres a second before the length scale. */
#define LS_CRAWL_SPEED 0.5f

/* Of the spring and the anti-roll bar. */
static inline float spring_force(const ls_wheel_build *wheel, float compression, float partner_compression)
{
    const float own = float_min(compression, wheel->travel);
    return wheel->stiffness * own + wheel->anti_roll * (own - float_min(partner_compression, wheel->travel));
}

static inline float damping_at(const ls_wheel_build *wheel, float compression_speed)
{
    return compression_speed > 0.0f ? wheel->bump_damping : wheel->rebound_damping;
}

/* The coefficient of friction. */
static inline float grip_under(const ls_wheel_build *wheel, float load, float friction)
{
    return wheel->grip * friction * wheel->rated_load /
           (wheel->rated_load + wheel->load_sensitivity * (load - wheel->rated_load));
}

/* 1 where the grip is greatest, whichever way the tyre slips. */
static inline float combined_slip(const ls_wheel_build *wheel, float slip_ratio, float slip_angle)
{
    const float along = slip_ratio / wheel->peak_slip_ratio, across = slip_angle / wheel->peak_slip_angle;
    return float_sqrt(along * along + across * across);
}

/* The tyre's curve, as a share of its grip, is the lesser of the slip times `slope`, and `ceiling`: a parabola up to
 * the peak, and then a smooth fall to the sliding grip. */
typedef struct ls_tyre_curve {
    float slope, ceiling;
} ls_tyre_curve;

static inline ls_tyre_curve tyre_curve_at(const ls_wheel_build *wheel, float slip)
{
    const float past = float_clamp(0.5f * (slip - 1.0f), 0.0f, 1.0f);
    return (ls_tyre_curve){2.0f - float_min(slip, 1.0f),
                           1.0f - (1.0f - wheel->sliding_grip) * past * past * (3.0f - 2.0f * past)};
}

/* What spins: a wheel, or a track with all of its wheels. */
typedef struct ls_rotor {
    float spin, radius, inverse_inertia;
    float brake, most_brake; /* angular impulses in this step */
} ls_rotor;

/* Brings it as near to rest as its brake can. */
static inline void apply_brake(ls_rotor *rotor)
{
    const float free_spin = rotor->spin - rotor->brake * rotor->inverse_inertia;
    const float needed = -free_spin / rotor->inverse_inertia;
    rotor->brake = float_clamp(needed, -rotor->most_brake, rotor->most_brake);
    rotor->spin = rotor->brake == needed ? 0.0f : free_spin + rotor->brake * rotor->inverse_inertia;
}

/* A tyre on the ground, through one step. Each pair is forward and then sideways. */
typedef struct ls_tyre_patch {
    float mobility[2]; /* the hub's speed over the ground for a unit of impulse */
    float give[2];     /* the speed of slip at which the curve's slope would reach the whole grip */
    float ceiling;
    float impulse[2];
    bool slides;
} ls_tyre_patch;

static inline void shape_patch(ls_tyre_patch *patch, const ls_wheel_build *wheel, float slip, float reference_speed)
{
    const ls_tyre_curve curve = tyre_curve_at(wheel, slip);
    const float speed = reference_speed / curve.slope;
    patch->give[0] = speed * wheel->peak_slip_ratio;
    patch->give[1] = speed * wheel->peak_slip_angle;
    patch->ceiling = curve.ceiling;
}

/* The impulse that the tyre's curve gives for the slip that is left after that impulse. Past the ceiling, the tyre is
 * softened by Newton's method until the impulse fits, so it opposes the slip however unlike the two mobilities are. */
static inline void grip_ground(ls_tyre_patch *patch, const float slip[2], float forward_mobility, float grip)
{
    enum { NEWTON_STEPS = 3 };
    const float most = patch->ceiling * grip;
    const float hard[2] = {forward_mobility * grip, patch->mobility[1] * grip};
    float softening = 1.0f;
    for (int round = 0;; ++round) {
        const float along = 1.0f / (hard[0] + softening * patch->give[0]);
        const float across = 1.0f / (hard[1] + softening * patch->give[1]);
        const float x = -slip[0] * along, y = -slip[1] * across, square = x * x + y * y;
        if (!round) patch->slides = square > patch->ceiling * patch->ceiling;
        if (!patch->slides || round == NEWTON_STEPS || square < 1.002f * patch->ceiling * patch->ceiling) {
            const float scale = patch->slides ? most * float_inverse(float_sqrt(square)) : grip;
            patch->impulse[0] = x * scale;
            patch->impulse[1] = y * scale;
            return;
        }
        softening += (float_sqrt(square) / float_max(patch->ceiling, 1e-3f) - 1.0f) * square /
                     (x * x * patch->give[0] * along + y * y * patch->give[1] * across);
    }
}

/* Solves a tyre together with its rotor's brake; taken in turn, a light wheel under a heavy vehicle would need hundreds
 * of rounds. `speed` is the hub's, with the patch's present impulse in it, and `grip` the load's impulse times the
 * coefficient of friction. */
static inline void roll_patch(ls_tyre_patch *patch, ls_rotor *rotor, const float speed[2], float grip)
{
    const float inverse = rotor->inverse_inertia, radius = rotor->radius;
    const float free_spin = rotor->spin + (patch->impulse[0] * radius - rotor->brake) * inverse;
    const float hub = speed[0] - patch->mobility[0] * patch->impulse[0];
    float slip[2] = {hub, speed[1] - patch->mobility[1] * patch->impulse[1]};
    float needed = -free_spin / inverse;
    if (float_abs(needed) <= rotor->most_brake + radius * grip) {
        grip_ground(patch, slip, patch->mobility[0], grip);
        needed += patch->impulse[0] * radius;
    }
    rotor->brake = float_clamp(needed, -rotor->most_brake, rotor->most_brake);
    rotor->spin = 0.0f;
    if (rotor->brake == needed) return;
    const float braked_spin = free_spin + rotor->brake * inverse;
    slip[0] = hub - braked_spin * radius;
    grip_ground(patch, slip, patch->mobility[0] + radius * radius * inverse, grip);
    rotor->spin = braked_spin - patch->impulse[0] * radius * inverse;
}

static inline float ackermann_angle(float curvature, float ahead, float left)
{
    /* A wheel that is beyond the centre of the turn stops at a right angle. */
    return float_atan2(ahead * curvature, float_max(1.0f - left * curvature, 1e-3f));
}

/* The steering, less what the vehicle's speed takes from it. */
static inline float faded_steering(const ls_vehicle_record *vehicle, float steering)
{
    const float pace = vehicle->speed * float_inverse(vehicle->build.steer_fade_speed);
    return steering / (1.0f + pace * pace);
}

/* Turns a cylinder's axis onto a wheel's. */
static inline ls_quat onto_axle(void)
{
    return quat_of(vec3_of(0.0f, 0.0f, 0.70710678f), 0.70710678f);
}
