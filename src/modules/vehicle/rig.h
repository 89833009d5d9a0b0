/* One vehicle's equations for one step: its chassis, the ground under it, its rotors, and what joins them. */
#pragma once
#include "modules/vehicle/drivetrain.h"
#include "modules/vehicle/fleet.h"
#include "modules/vehicle/wheel_model.h"

/* A body that the wheels push, with the velocity that it will have at the end of the step. */
typedef struct ls_pushed {
    uint32_t id;
    ls_vec3 velocity, spin;
    ls_vec3 inverse_mass; /* along each of the world's axes, as any may be locked */
    ls_sym3 inverse_inertia;
    float wheels_each; /* how many wheels are on it, for each vehicle */
} ls_pushed;

enum { LS_FORWARD, LS_SIDEWAYS, LS_UPWARD, LS_WAYS };

/* A wheel that is on the ground. */
typedef struct ls_stand {
    ls_corner *corner;
    ls_rotor *rotor;
    ls_pushed *ground; /* NULL unless it is dynamic */
    ls_vec3 ways[LS_WAYS];
    ls_vec3 levers[LS_WAYS], turns[LS_WAYS]; /* the chassis's angular impulse, and spin, from a unit along each */
    ls_vec3 ground_arm;
    float shares[LS_WAYS]; /* of the forces that the ground is given: see bearing.c */
    float dead_weight;     /* which it is given besides */
    float drift[LS_WAYS];  /* added to the speeds: the motion of ground that is not pushed, and the tyre's stretch */
    float friction, uprightness;

    float load;                  /* an impulse */
    float mobility;              /* upward */
    float spring, damper, least; /* the load is spring - damper * speed, or more to keep the speed above `least` */
    ls_tyre_patch patch;
    float slip_ratio, slip_angle, stretch[2];
} ls_stand;

/* A differential's clutch, or a tank's steering: it brings one side's spin to `lead` above the other's. Each side is
 * the mean of two rotors, which may be the same. */
typedef struct ls_coupling {
    ls_rotor *sides[2][2];
    float lead, impulse, most;
} ls_coupling;

typedef struct ls_rig {
    float seconds;
    ls_drivetrain train;
    ls_pushed chassis;
    ls_vec3 center; /* of its mass, from its origin */
    ls_vec3 drag;
    float speed;
    float climbing_force; /* the part of its weight that pulls it back */
    bool is_carried;      /* by something that moves and is not pushed */
    uint32_t stand_count, rotor_count, coupling_count, ground_count;
    uint8_t rotor_of[LS_MAX_WHEELS];                         /* by corner */
    float shares[LS_MAX_WHEELS], start_spins[LS_MAX_WHEELS]; /* by rotor; the first is of the drive */
    ls_rotor rotors[LS_MAX_WHEELS];
    ls_stand stands[LS_MAX_WHEELS];
    ls_coupling couplings[LS_MAX_WHEELS];
    ls_pushed grounds[LS_MAX_WHEELS];
} ls_rig;

/* bearing.c: dynamic ground. */
ls_pushed ls_pushed_of(const ls_body_record *body, uint32_t id, float mobility);
ls_pushed *ls_rig_ground(ls_rig *rig, const ls_state *state, const ls_fleet *fleet, uint32_t id);
/* Once the stands have their springs and their first impulses. */
void ls_rig_load_grounds(ls_rig *rig, const ls_state *state);

/* rig.c: the chassis and the stands. */
void ls_rig_stand_up(ls_rig *rig, const ls_state *state, const ls_fleet *fleet, const ls_drive *drive);
/* rotors.c, before and after that. */
void ls_rig_mount_rotors(ls_rig *rig, const ls_drive *drive, const ls_corner *corners);
void ls_rig_power_rotors(ls_rig *rig, const ls_drive *drive, const ls_corner *corners);

static inline float shaft_spin_of(const ls_rig *rig)
{
    float spin = 0.0f;
    for (uint32_t i = 0; i < rig->rotor_count; ++i) spin += rig->shares[i] * rig->rotors[i].spin;
    return spin;
}

static inline ls_vec3 velocity_at(ls_vec3 velocity, ls_vec3 spin, ls_vec3 arm)
{
    return vec3_add(velocity, vec3_cross(spin, arm));
}

static inline void push_body(ls_pushed *body, ls_vec3 arm, ls_vec3 impulse)
{
    body->velocity = vec3_add(body->velocity, vec3_mul(impulse, body->inverse_mass));
    body->spin = vec3_add(body->spin, sym3_apply(body->inverse_inertia, vec3_cross(arm, impulse)));
}

static inline ls_vec3 impulse_of(const ls_stand *stand)
{
    const ls_vec3 level = vec3_add_scaled(vec3_scale(stand->ways[LS_FORWARD], stand->patch.impulse[LS_FORWARD]),
                                          stand->ways[LS_SIDEWAYS], stand->patch.impulse[LS_SIDEWAYS]);
    return vec3_add_scaled(level, stand->ways[LS_UPWARD], stand->load);
}
