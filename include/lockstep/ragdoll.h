/* Ragdolls; see docs/ragdolls.md. Their keys are apart from those of bodies and joints.
 *
 * A ragdoll is a body for each bone and a joint from each bone to its parent, under keys that follow from its own. All
 * of body.h and joint.h applies to them. A bone or a joint that has been destroyed is passed over.
 *
 * The model's frame is the one that a skeleton and its poses are given in. A key that names no ragdoll is
 * LS_ERROR_NOT_FOUND. A call that fails changes nothing. Thread rules are in world.h; none of these may be called while
 * a step runs in the background. */
#pragma once
#include "joint.h"
#include "shape.h"

#define LS_MAX_BONES 256
#define LS_NO_BONE UINT32_MAX
#define LS_ALL_BONES UINT32_MAX

typedef struct ls_ragdoll {
    uint64_t key;
} ls_ragdoll;

/* In the model's frame, not its parent's. */
typedef struct ls_bone_pose {
    ls_vec3 position;
    ls_quat rotation; /* normalised for you */
} ls_bone_pose;

typedef struct ls_angle_range {
    float lower, upper; /* radians; -LS_UNLIMITED and LS_UNLIMITED for none */
} ls_angle_range;

typedef struct ls_bone_def {
    uint32_t size;
    uint32_t parent;   /* an earlier bone; LS_NO_BONE */
    const char *name;  /* its body's; may be NULL */
    ls_bone_pose rest; /* its origin is its joint */
    float mass;        /* kg; with 0, that of its shape */

    uint32_t joint_type; /* LS_JOINT_BALL, LS_JOINT_HINGE or LS_JOINT_FIXED */
    /* Both are in the model's frame. The bone twists, or a hinge turns, about the x axis of `axes`. Its angles count
     * from where `tilt` would turn it to from rest, so a cone need not be centred on the rest pose. */
    ls_quat axes, tilt;
    ls_angle_range twist, swing_y, swing_z; /* none; a hinge has only the twist */
    float cone;                             /* the most swing in any direction; LS_UNLIMITED */
    float friction;                         /* N m; 0 */
    uint32_t reserved[8];                   /* zero */

    ls_shape_def shape; /* in the bone's frame; a sphere of 0.1 m. Add more to its body later */
} ls_bone_def;

LS_API void ls_bone_def_init(ls_bone_def *def, uint32_t size);

static inline ls_bone_def ls_bone_default(void)
{
    ls_bone_def def;
    ls_bone_def_init(&def, sizeof def);
    return def;
}

enum {
    LS_BONE_PELVIS,
    LS_BONE_ABDOMEN,
    LS_BONE_CHEST,
    LS_BONE_HEAD,
    LS_BONE_LEFT_UPPER_ARM,
    LS_BONE_LEFT_FOREARM,
    LS_BONE_RIGHT_UPPER_ARM,
    LS_BONE_RIGHT_FOREARM,
    LS_BONE_LEFT_THIGH,
    LS_BONE_LEFT_SHIN,
    LS_BONE_LEFT_FOOT,
    LS_BONE_RIGHT_THIGH,
    LS_BONE_RIGHT_SHIN,
    LS_BONE_RIGHT_FOOT,
    LS_HUMANOID_BONES
};

/* A person who stands on the origin with y up, faces +z and holds the arms out along x. */
typedef struct ls_humanoid {
    uint32_t size;
    float height;          /* in metres, whatever the unit; 0.05 to 50; 1.8 */
    float mass;            /* 0.001 to 1e7; 75 */
    float units_per_metre; /* as in ls_settings_scale_lengths; 1 */
} ls_humanoid;

LS_API void ls_humanoid_init(ls_humanoid *preset, uint32_t size);

static inline ls_humanoid ls_humanoid_default(void)
{
    ls_humanoid preset;
    ls_humanoid_init(&preset, sizeof preset);
    return preset;
}

/* Writes its first `count` bones, of LS_HUMANOID_BONES. The `size` of the first must be set. Any thread may call it. */
LS_API ls_result ls_humanoid_get_bones(const ls_humanoid *preset, ls_bone_def *bones, uint32_t count, ls_error *error);

enum {
    LS_RAGDOLL_JOINTED = 0,    /* ordinary joints: the faster */
    LS_RAGDOLL_ARTICULATED = 1 /* attached joints (articulation.h), which never part and hold a pose under load */
};

typedef struct ls_ragdoll_def {
    uint32_t size;
    uint32_t kind;
    uint64_t key; /* 0 takes one from the counter */
    const ls_bone_def *bones;
    uint32_t bone_count;  /* 1 to LS_MAX_BONES */
    uint32_t flags;       /* of each body; 0 */
    ls_position position; /* of the model's frame. The bones start at rest in it */
    ls_quat rotation;
    ls_vec3 velocity;
    float linear_damping, angular_damping; /* of each body; 0 and 0.5 */
    uint32_t substeps;                     /* likewise; 8 if jointed, to hold its limits in a fall, or else 1 */
} ls_ragdoll_def;

LS_API void ls_ragdoll_def_init(ls_ragdoll_def *def, uint32_t size, uint32_t kind);

static inline ls_ragdoll_def ls_ragdoll_default(uint32_t kind, const ls_bone_def *bones, uint32_t bone_count)
{
    ls_ragdoll_def def;
    ls_ragdoll_def_init(&def, sizeof def, kind);
    def.bones = bones;
    def.bone_count = bone_count;
    return def;
}

/* Bones whose shapes overlap at rest are set to ignore each other. LS_ERROR_EXISTS if the key is taken. `ragdoll` may
 * be NULL. */
LS_API ls_result ls_ragdoll_create(ls_world *world, const ls_ragdoll_def *def, ls_ragdoll *ragdoll);
/* Destroys its bones too. */
LS_API ls_result ls_ragdoll_destroy(ls_world *world, ls_ragdoll ragdoll);

/* A bone's body, and the joint to its parent. These only compute a key, which is 0 from LS_MAX_BONES on. Any thread. */
LS_API ls_body ls_ragdoll_body(ls_ragdoll ragdoll, uint32_t bone);
LS_API ls_joint ls_ragdoll_joint(ls_ragdoll ragdoll, uint32_t bone);

/* As it was created; 0 if there is no such ragdoll. */
LS_API uint32_t ls_ragdoll_bone_count(const ls_world *world, ls_ragdoll ragdoll);
/* Returns how many ragdolls there are and, if `capacity` holds them all, writes them by rising key. */
LS_API uint32_t ls_world_ragdolls(const ls_world *world, ls_ragdoll *ragdolls, uint32_t capacity);

/* In the rest, `count` must be the number of bones, and `position` and `rotation` are the model's frame. */

/* For skinning. `alpha` is as in ls_world_render_poses, so 1 gives the present state. The pose of a bone that has been
 * destroyed is left as it is. */
LS_API ls_result ls_ragdoll_get_poses(const ls_world *world, ls_ragdoll ragdoll, float alpha, ls_position position,
                                      ls_quat rotation, ls_bone_pose *poses, uint32_t count);
/* Teleports every bone. Their velocities stay. */
LS_API ls_result ls_ragdoll_set_poses(ls_world *world, ls_ragdoll ragdoll, ls_position position, ls_quat rotation,
                                      const ls_bone_pose *poses, uint32_t count);

/* Sets each joint's spring to pull toward the turn that the poses give it, until the next call. With 0 `hertz` the
 * ragdoll goes limp. `max_torque` may be LS_UNLIMITED. Nothing holds the root: make it kinematic for that. */
LS_API ls_result ls_ragdoll_drive(ls_world *world, ls_ragdoll ragdoll, const ls_bone_pose *poses, uint32_t count,
                                  float hertz, float damping, float max_torque);

/* Makes a bone, or LS_ALL_BONES, kinematic or dynamic. One that becomes dynamic keeps the velocity that it had. */
LS_API ls_result ls_ragdoll_set_kinematic(ls_world *world, ls_ragdoll ragdoll, uint32_t bone, bool kinematic);
/* Takes each kinematic bone to its pose in the next step, as ls_body_set_target does. */
LS_API ls_result ls_ragdoll_follow(ls_world *world, ls_ragdoll ragdoll, ls_position position, ls_quat rotation,
                                   const ls_bone_pose *poses, uint32_t count);
