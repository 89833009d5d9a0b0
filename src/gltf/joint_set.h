/* The engine's joints for one of the file's: the first, and one more for each limit or drive that has no room in it. */
#pragma once
#include "gltf/import.h"

enum { MOST_LIMITS = 32 };

/* Of the file's axes: x, y and z along, and then about. */
enum { ALONG = 0, ABOUT = 3, ALL_THREE = 7 };

typedef struct joint_end {
    uint32_t body; /* in the plan */
    dvec anchor;   /* these two in the file's frame */
    dquat axes;
} joint_end;

typedef struct joint_set {
    importer *in;
    joint_end ends[2];
    double linear_sign; /* -1 where the frames are mirrored */
    bool collide;
    uint32_t locked; /* of the file's axes */
    uint32_t lead;   /* the file's axis that is the first joint's x */
    uint32_t first;  /* in the plan */
} joint_set;

/* One axis of one of the engine's joints. The address lasts until the next joint is added. */
typedef struct joint_slot {
    planned_joint *joint;
    uint32_t axis;
} joint_slot;

/* In newtons, metres, radians and seconds, or else for each unit of mass. */
typedef struct gltf_spring {
    double stiffness, damping;
} gltf_spring;

typedef struct gltf_limit {
    uint32_t axes; /* a bit for each of the file's six */
    bool hard;
    double lower, upper;
    gltf_spring spring;
} gltf_limit;

/* A joint whose frames are the file's turned by `turn`. */
planned_joint *ls_gltf_add_joint(joint_set *set, dquat turn);
/* The turn that makes that axis x, and the next y. */
dquat ls_gltf_turn_to_lead(uint32_t axis);
/* The first joint's axis for one of the file's. */
static inline uint32_t engine_axis(const joint_set *set, uint32_t axis)
{
    return axis / 3 * 3 + (axis + 3 - set->lead) % 3;
}

/* Returns how many of the limits it has written, beside the locks. */
uint32_t ls_gltf_read_limits(joint_set *set, const cJSON *description, gltf_limit limits[3 * MOST_LIMITS]);
void ls_gltf_plan_limit(joint_set *set, gltf_limit limit);

/* The file's axis, of six. */
uint32_t ls_gltf_driven_axis(gltf_reader *reader, const cJSON *drive);
void ls_gltf_plan_drive(joint_set *set, const cJSON *drive);
/* The engine's form of a spring in newtons: a frequency and a damping ratio. */
void ls_gltf_tune_limit(joint_set *set, joint_slot slot, gltf_spring spring, ls_joint_limit *limit);
