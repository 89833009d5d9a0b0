#include "support/chaos_joints.h"

enum { MOST_JOINTS = 1024, SETTERS = 12 };

static float sometimes(dice *d, float most, float otherwise)
{
    return below(d, 2) ? up_to(d, most) : otherwise;
}

static ls_result set_limit(dice *d, ls_joint joint, uint32_t axis)
{
    ls_joint_limit limit = {-LS_UNLIMITED, LS_UNLIMITED, 0, 0};
    if (below(d, 6)) {
        limit.lower = axis < LS_AXIS_DISTANCE ? -up_to(d, 0.5f) : sometimes(d, 0.25f, 0);
        limit.upper = limit.lower + up_to(d, 1);
        limit.hertz = sometimes(d, 8, 0);
        limit.damping = up_to(d, 1);
    }
    return ls_joint_set_limit(d->world, joint, axis, limit);
}

static ls_result set_anything(dice *d, ls_joint joint)
{
    ls_world *world = d->world;
    const uint32_t axis = below(d, 2) ? below(d, LS_AXIS_COUNT + 1) : below(d, 2) * LS_AXIS_TWIST;
    const ls_vec3 v = vector(d, 0.5f);
    const ls_quat turn = rotation(d);
    const float hertz = below(d, 4) ? up_to(d, 4) : sometimes(d, 128, 0), damping = sometimes(d, 2, 0);
    const float most = sometimes(d, 4096, LS_UNLIMITED), motor = below(d, 4) ? up_to(d, 1024) : 0;
    switch (below(d, SETTERS)) {
    case 0: return ls_joint_set_spring(world, joint, axis, (ls_joint_spring){v.x, hertz, damping, most});
    case 1:
        return ls_joint_set_motor(world, joint, axis,
                                  (ls_joint_motor){4 * v.y, motor > 768 ? LS_THROUGH_SPRING : motor});
    case 2: return ls_joint_set_rotation_spring(world, joint, (ls_joint_rotation_spring){turn, hertz, damping, most});
    case 3: return ls_joint_set_rotation_motor(world, joint, (ls_joint_rotation_motor){v, motor});
    case 4: return ls_joint_set_frames(world, joint, v, turn, (ls_vec3){0, 0.5f, 0}, (ls_quat){0, 0, 0, 1});
    case 5: return ls_joint_set_collide(world, joint, below(d, 2));
    case 6: return ls_joint_set_strength(world, joint, most, sometimes(d, 4096, LS_UNLIMITED));
    case 7: return ls_joint_set_locked(world, joint, below(d, LS_LOCK_ALL + 2));
    case 8: return ls_joint_set_broken(world, joint, !below(d, 4));
    default: return set_limit(d, joint, axis);
    }
}

ls_result chaos_create_joint(dice *d, uint64_t key, ls_body a, ls_body b)
{
    ls_joint_def def = ls_joint_default(below(d, 4) ? below(d, LS_JOINT_SIX_DOF + 1) : LS_JOINT_BALL, a, b);
    def.key = key;
    def.collide = below(d, 2);
    def.length = up_to(d, 2);
    if (def.type == LS_JOINT_SIX_DOF) def.locked = below(d, LS_LOCK_ALL + 1);
    ls_position anchor;
    if (ls_body_world_point(d->world, a, vector(d, 0.5f), &anchor) == LS_OK) {
        if (def.type == LS_JOINT_BALL && below(d, 2))
            ls_joint_def_span(d->world, &def, anchor, anchor);
        else
            ls_joint_def_place(d->world, &def, anchor, vector(d, 1));
    }
    ls_joint joint;
    const ls_result result = ls_joint_create(d->world, &def, &joint);
    for (uint32_t count = result == LS_OK ? below(d, SETTERS) : 0; count > 0; --count) note(d, set_anything(d, joint));
    return result;
}

ls_result chaos_change_joint(dice *d)
{
    ls_joint joints[MOST_JOINTS], joint = {any_key(d)};
    const uint32_t all = ls_world_joints(d->world, joints, MOST_JOINTS);
    uint32_t own = 0;
    for (uint32_t i = 0; all <= MOST_JOINTS && i < all; ++i)
        if (chaos_is_guest(joints[i].key) == d->source->guest) joints[own++] = joints[i];
    if (own && below(d, 8)) joint = joints[below(d, own)];
    if (!below(d, 4)) return ls_joint_destroy(d->world, joint);
    note(d, set_anything(d, joint));
    return set_anything(d, joint);
}
