/* Seeded solids of every type, for property tests. */
#pragma once
#include "unit/geometry/solids.h"

static inline ls_asset *random_hull(float size)
{
    const ls_vec3 radii = random_vector(0.2f * size, size);
    switch (random_bits() % 4) {
    case 0: return cook_box(radii, pose_of(random_vector(-size, size), quat_identity()));
    case 1: return cook_prism(3 + random_bits() % 7, radii.x, radii.y);
    default: return cook_rock(5 + random_bits() % 14, radii);
    }
}

/* Half the sizes are round numbers, so that faces and edges coincide. */
static inline ls_geometry random_geometry(uint32_t type, float size, ls_asset **asset)
{
    const ls_vec3 half = random_bits() % 2 ? random_vector(0.1f * size, size) : vec3_all(0.5f * size);
    switch (type) {
    case LS_SHAPE_SPHERE: return sphere_of(half.x);
    case LS_SHAPE_CAPSULE: return capsule_of(0.5f * half.x, half.y);
    case LS_SHAPE_BOX: return box_of(half.x, half.y, half.z);
    case LS_SHAPE_HULL:
        *asset = random_hull(size);
        return random_bits() % 3 ? hull_of(*asset) : scaled_by(hull_of(*asset), random_scale());
    case LS_SHAPE_CYLINDER:
    case LS_SHAPE_CONE: return curved_of(type, half.x, half.y);
    default: return plane_of();
    }
}

/* Random, or whole eighths of a turn about the axes: exactly, or off by any amount from rounding up. */
static inline ls_quat awkward_rotation(uint32_t style)
{
    if (style == 0) return random_rotation();
    const ls_quat yaw = turn_about(vec3_of(0.0f, 1.0f, 0.0f), PI / 4 * (random_bits() % 8));
    const ls_quat exact = quat_mul(yaw, turn_about(vec3_of(1.0f, 0.0f, 0.0f), PI / 2 * (random_bits() % 4)));
    return quat_normalize(style == 1 ? exact : quat_mul(exact, random_turn(powf(10.0f, random_between(-7.0f, -0.5f)))));
}

static inline uint32_t trial_count(uint32_t usual)
{
    const char *factor = getenv("LOCKSTEP_TRIAL_FACTOR");
    return factor ? usual * (uint32_t)strtoul(factor, NULL, 10) : usual;
}
