/* Random commands for articulations and ragdolls. */
#include "support/chaos_joints.h"
#include "support/chaos_options.h"
#include "support/chaos_parts.h"

enum { MOST_JOINTS = 1024, MOST_BONES = 5, LONGEST_CHAIN = 4 };

/* Now and then it is not of the kind asked for, or is no joint. */
static ls_joint any_joint(dice *d, bool attached)
{
    ls_joint joints[MOST_JOINTS];
    const uint32_t all = ls_world_joints(d->world, joints, MOST_JOINTS);
    uint32_t own = 0;
    for (uint32_t i = 0; all <= MOST_JOINTS && i < all; ++i) {
        ls_link_state state = {.size = sizeof state};
        if (chaos_is_guest(joints[i].key) == d->source->guest &&
            (ls_link_get_state(d->world, joints[i], &state) == LS_OK) == attached)
            joints[own++] = joints[i];
    }
    return own && below(d, 8) ? joints[below(d, own)] : (ls_joint){any_key(d)};
}

/* Each new link lies near its parent. A key that is taken brings an old body into the chain. */
static ls_result grow_chain(dice *d, ls_body parent)
{
    ls_result result = LS_OK;
    for (uint32_t count = 1 + below(d, LONGEST_CHAIN); count > 0; --count) {
        ls_body_def def = ls_body_default();
        ls_body link = {any_key(d)};
        def.key = link.key > LS_MAX_KEY ? 0 : link.key;
        def.rotation = rotation(d);
        if (ls_body_world_point(d->world, parent, vector(d, 1), &def.position) != LS_OK) def.position = place(d);
        const ls_shape_def shape = chaos_shape(d);
        if (note(d, ls_body_create(d->world, &def, &link)) == LS_OK)
            note(d, ls_shape_create(d->world, link, &shape, NULL));
        note(d, chaos_create_joint(d, def.key, parent, link));
        result = ls_articulation_attach(d->world, def.key ? (ls_joint){def.key} : any_joint(d, false));
        if (count > 1) note(d, result);
        if (below(d, 3)) parent = link;
    }
    return result;
}

static ls_result direct_articulation(dice *d)
{
    const ls_body body = {any_key(d)};
    const ls_joint joint = any_joint(d, true);
    const ls_position at = place(d);
    ls_vec3 value = vector(d, 2);
    if (below(d, 2)) value.y = value.z = 0;
    ls_link_state state = {.size = sizeof state, .base = body};
    ls_link_get_state(d->world, joint, &state);
    const ls_body base = below(d, 4) ? state.base : body;
    switch (below(d, 12)) {
    case 0: return ls_articulation_detach(d->world, joint);
    case 1: return ls_articulation_set_pose(d->world, base, at, rotation(d));
    case 2: return ls_link_set_position(d->world, joint, value);
    case 3: return ls_link_set_speed(d->world, joint, value);
    case 4: return ls_link_apply_force(d->world, joint, (ls_vec3){256 * value.x, 256 * value.y, 256 * value.z});
    case 5:
    case 6:
    case 7: return ls_articulation_attach(d->world, any_joint(d, !below(d, 8)));
    default: return grow_chain(d, body);
    }
}

static ls_angle_range any_range(dice *d)
{
    const float lower = -up_to(d, 1), upper = up_to(d, 1);
    return below(d, 2) ? (ls_angle_range){lower, upper} : (ls_angle_range){-LS_UNLIMITED, LS_UNLIMITED};
}

static ls_bone_pose any_pose(dice *d)
{
    const ls_vec3 position = vector(d, 0.5f);
    return (ls_bone_pose){position, rotation(d)};
}

static ls_bone_def any_bone(dice *d, uint32_t index)
{
    ls_bone_def bone = ls_bone_default();
    if (index && below(d, 8)) bone.parent = below(d, index);
    bone.rest = any_pose(d);
    bone.mass = below(d, 2) ? up_to(d, 16) : 0;
    bone.joint_type = below(d, 3);
    bone.axes = rotation(d);
    bone.twist = any_range(d);
    bone.swing_y = below(d, 4) ? bone.swing_y : any_range(d);
    bone.cone = any_range(d).upper;
    bone.friction = below(d, 2) ? up_to(d, 4) : 0;
    if (bone.joint_type != LS_JOINT_BALL) bone.swing_y = bone.swing_z, bone.cone = LS_UNLIMITED;
    if (bone.joint_type == LS_JOINT_FIXED) bone.twist = bone.swing_z;
    bone.shape = below(d, 4) ? ls_shape_capsule(0.125f, 0.25f) : chaos_shape(d);
    return bone;
}

static ls_result create_ragdoll(dice *d, ls_ragdoll ragdoll)
{
    const ls_humanoid person = ls_humanoid_default();
    ls_bone_def bones[LS_HUMANOID_BONES] = {{.size = sizeof *bones}};
    const uint32_t kind = below(d, 2);
    ls_ragdoll_def def = ls_ragdoll_default(kind, bones, below(d, 16) ? 1 + below(d, MOST_BONES) : LS_HUMANOID_BONES);
    if (def.bone_count == LS_HUMANOID_BONES) ls_humanoid_get_bones(&person, bones, LS_HUMANOID_BONES, NULL);
    for (uint32_t i = 0; def.bone_count <= MOST_BONES && i < def.bone_count; ++i) bones[i] = any_bone(d, i);
    def.key = ragdoll.key > LS_MAX_KEY ? 0 : ragdoll.key;
    def.position = place(d);
    def.rotation = rotation(d);
    def.velocity = vector(d, below(d, 4) ? 2 : 32);
    return ls_ragdoll_create(d->world, &def, NULL);
}

static ls_result direct_ragdoll(dice *d)
{
    /* Few keys, as each ragdoll is many bodies. */
    ls_ragdoll ragdoll = {below(d, 4) ? key_number(d->source, below(d, 2)) : any_key(d)};
    const uint32_t count = ls_ragdoll_bone_count(d->world, ragdoll), bone = below(d, count + 1);
    if (!count && below(d, 4)) return create_ragdoll(d, ragdoll);
    ls_bone_pose poses[LS_MAX_BONES];
    const ls_position at = place(d);
    const ls_quat turn = rotation(d);
    for (uint32_t i = 0; i < count; ++i) poses[i] = any_pose(d);
    const float hertz = below(d, 4) ? up_to(d, 8) : 0, most = below(d, 2) ? up_to(d, 256) : LS_UNLIMITED;
    switch (below(d, 10)) {
    case 0: return ls_ragdoll_destroy(d->world, ragdoll);
    case 1: return create_ragdoll(d, ragdoll);
    case 2: return ls_ragdoll_set_poses(d->world, ragdoll, at, turn, poses, count);
    case 3: return ls_ragdoll_follow(d->world, ragdoll, at, turn, poses, count);
    case 4: return ls_ragdoll_set_kinematic(d->world, ragdoll, bone < count ? bone : LS_ALL_BONES, !below(d, 3));
    case 5: return ls_body_destroy(d->world, ls_ragdoll_body(ragdoll, bone));
    case 6: return chaos_change_something(d, ls_ragdoll_body(ragdoll, bone));
    case 7: return grow_chain(d, ls_ragdoll_body(ragdoll, bone));
    default: return ls_ragdoll_drive(d->world, ragdoll, poses, count, hertz, 1, most);
    }
}

ls_result chaos_direct_linkage(dice *d)
{
    return below(d, 3) ? direct_articulation(d) : direct_ragdoll(d);
}
