/* The state, as flat records with no pointers or padding. Their field tables are in sections.c.
 *
 * Kernels read records in rows of eight words, so fields that are used together lie together. */
#pragma once
#include "core/geometry/collide.h"
#include "core/state/extra_records.h"
#include "core/state/joint_records.h"

/* The limits that keep the arithmetic of a step finite; docs/limits.md lists them. */
#define LS_MAX_VELOCITY 1e9f
#define LS_MAX_FORCE 1e18f
#define LS_MIN_MASS 1e-9f
#define LS_MAX_SHAPE_MASS 1e12f
#define LS_MIN_INERTIA 1e-17f
#define LS_MAX_DENSITY 1e9f
#define LS_MAX_FRICTION 1e3f
#define LS_MAX_DAMPING 1e6f

/* Shapes this near, in metres before the length scale, get contact points, which stop them before they overlap. */
#define LS_CONTACT_MARGIN 0.02f

enum {
    LS_MAX_SHAPE_NUMBER = 65535,
    LS_MAX_SOLVER_COUNT = 64, /* of substeps, and of iterations */
    LS_ALL_BODY_FLAGS = 2 * LS_BODY_NO_SMOOTHING - 1,
    LS_ALL_SHAPE_FLAGS = 2 * LS_SHAPE_CHARACTERS_ONLY - 1,
    LS_BODY_ABSENT = LS_BODY_DYNAMIC + 1, /* see body_role */
    LS_COLOURS = 32,
    LS_COLOUR_OVERFLOW = LS_COLOURS, /* its bodies had no colour free: solved after the rest, in key order */
    LS_NO_COLOUR = LS_COLOURS + 1
};

/* ls_settings without its size. */
typedef struct ls_tuning {
    uint32_t rate, substeps, sleep;
    ls_vec3 gravity;
    float contact_hertz, contact_damping, joint_hertz, joint_damping;
    float max_push_speed, restitution_threshold, max_speed, max_angular_speed, sleep_speed, sleep_time;
    uint32_t solver, iterations;
    float hit_threshold, length_scale;
} ls_tuning;

typedef struct ls_settings_record {
    uint64_t step;
    uint64_t next_key;
    ls_tuning tuning;
} ls_settings_record;

typedef struct ls_body_options {
    float gravity_scale, max_speed, max_angular_speed, sleep_speed;
    uint32_t flags;
    uint16_t substeps, iterations;
    uint64_t user_data;
} ls_body_options;

typedef struct ls_body_record {
    uint64_t key;
    ls_position position;

    ls_quat rotation;
    ls_vec3 center; /* of mass, in the body's frame */
    float mass;     /* 0 unless dynamic */

    ls_vec3 velocity;
    float rest_time; /* seconds for which it has been slow enough to sleep */
    ls_vec3 angular_velocity;
    float reach; /* from the centre of mass to the farthest point */

    ls_vec3 force;
    float linear_damping;
    ls_vec3 torque;
    float angular_damping;

    ls_quat inertia_rotation;
    ls_vec3 inertia;
    uint16_t type, asleep;

    ls_body_options options;

    ls_vec3 acceleration;
    float wake_counter;
    ls_vec3 angular_acceleration;
    uint16_t reported_asleep; /* by the last of its sleep and wake events */
    uint16_t simulated;       /* a step has moved it */
} ls_body_record;

typedef struct ls_name_record {
    uint64_t body;
    char text[LS_MAX_NAME_BYTES + 1];
} ls_name_record;

typedef struct ls_shape_record {
    uint64_t body;
    uint32_t number;
    uint32_t type;
    ls_asset_name asset;
    float radius;
    ls_vec3 half_extents;
    ls_vec3 scale; /* 1 unless it has an asset */
    ls_vec3 position;
    ls_quat rotation;
    uint32_t flags, layer, category, mask;
    uint32_t group; /* two's complement */
    float density;
    ls_substance material;
    uint64_t user_data;
} ls_shape_record;

enum {
    LS_CONTACT_SENSES = 1,    /* one shape is a sensor */
    LS_CONTACT_PASSIVE = 2,   /* it is only reported, so it never has points */
    LS_CONTACT_REPORTS = 4,   /* its begin and end are events */
    LS_CONTACT_HITS = 8,      /* so are its impacts */
    LS_CONTACT_SPECIAL = 16,  /* its materials are more than friction and restitution */
    LS_CONTACT_KIND = 31,     /* all those, which follow from the shapes */
    LS_CONTACT_OVERLAPS = 32, /* passive, and the shapes overlap */
    LS_CONTACT_BEGUN = 64     /* its begin has been reported */
};

/* Two shapes whose bounds overlap. One body is the base and the other, whose shape is the smaller, rides on it. The
 * manifold is kept in the base's axes and about the rider's origin, as it was at the reference pose.
 *
 * Against a mesh or height field there may be further parts, numbered from 1, for further manifolds. Part 0 leads: they
 * are found and end together, and it has points if any has. */
typedef struct ls_contact_record {
    uint64_t body_a, body_b;
    uint16_t shape_a, shape_b, part;
    uint16_t flags;
    uint8_t point_count, base_is_b, colour;
    uint8_t material; /* the triangle's */
    uint32_t feature; /* the narrow phase's memory, or the triangle */

    ls_quat reference_rotation; /* the rider's pose in the base's frame */
    ls_vec3 reference_position;
    float slack; /* how far the rider may move from there before the manifold is found again */

    ls_vec3 normal; /* from base to rider */
    float friction;
    ls_vec3 center; /* where friction acts */
    float restitution;

    float static_friction, rolling_resistance; /* 0 unless it is special */
    float rolling_impulse[2];                  /* this and the next three impulses are of the last substep */
    float separation[LS_MAX_POINTS];

    float point_u[LS_MAX_POINTS], point_v[LS_MAX_POINTS]; /* from the centre, along mat3_around(normal)'s y and z */

    float normal_impulse[LS_MAX_POINTS];
    float friction_impulse[2];
    float twist_impulse;
    float step_impulse; /* along the normal, over the whole last step */
} ls_contact_record;

LS_KERNEL void clear_manifold(ls_contact_record *contact)
{
    contact->normal = contact->center = vec3_all(0.0f);
    memset((char *)contact + offsetof(ls_contact_record, rolling_impulse), 0,
           sizeof *contact - offsetof(ls_contact_record, rolling_impulse));
}

/* Its type, or LS_BODY_ABSENT if it is disabled. */
LS_KERNEL uint32_t body_role(const ls_body_record *body)
{
    return body->options.flags & LS_BODY_DISABLED ? (uint32_t)LS_BODY_ABSENT : body->type;
}

LS_KERNEL bool role_can_move(uint32_t role)
{
    return role == LS_BODY_KINEMATIC || role == LS_BODY_DYNAMIC;
}

LS_KERNEL bool body_is_awake(const ls_body_record *body)
{
    return role_can_move(body_role(body)) && !body->asleep;
}

LS_KERNEL float contact_margin(const ls_tuning *tuning)
{
    return LS_CONTACT_MARGIN * tuning->length_scale;
}

LS_KERNEL bool type_has_half_height(uint32_t shape_type)
{
    return shape_type == LS_SHAPE_CAPSULE || type_is_curved(shape_type);
}

LS_KERNEL bool type_has_radius(uint32_t shape_type)
{
    return shape_type == LS_SHAPE_SPHERE || type_has_half_height(shape_type);
}

LS_KERNEL bool type_has_asset(uint32_t shape_type)
{
    return shape_type == LS_SHAPE_HULL || shape_type >= LS_SHAPE_MESH;
}

LS_KERNEL bool type_is_convex(uint32_t shape_type)
{
    return shape_type < LS_SHAPE_PLANE;
}

/* A plane, mesh or height field: it has no mass, and two of them never touch. */
LS_KERNEL bool type_is_open(uint32_t shape_type)
{
    return !type_is_convex(shape_type) && shape_type != LS_SHAPE_SOLID_MESH;
}

LS_KERNEL bool body_has_velocity(const ls_body_record *body)
{
    const ls_vec3 sum = vec3_add(vec3_abs(body->velocity), vec3_abs(body->angular_velocity));
    return sum.x + sum.y + sum.z > 0.0f;
}

/* 1 for each axis that is free, given the lock flag of the first. */
LS_KERNEL ls_vec3 body_free_axes(const ls_body_record *body, uint32_t lock_x)
{
    const uint32_t locks = body->options.flags / lock_x;
    return vec3_of((float)(~locks & 1), (float)(~locks >> 1 & 1), (float)(~locks >> 2 & 1));
}

LS_KERNEL ls_pose shape_pose(const ls_shape_record *shape)
{
    return pose_of(shape->position, shape->rotation);
}

/* A pair is ordered by shape type, then key. */
LS_KERNEL bool shape_comes_first(const ls_shape_record *a, const ls_shape_record *b)
{
    return a->type != b->type ? a->type < b->type : a->body < b->body;
}
