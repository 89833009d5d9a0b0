/* The caller's joints, as records. As in a world, a plain ball joint has no frames, and is the cheapest to solve. */
#include "core/base/float_mode.h"
#include "core/world/joint_rules.h"
#include "modules/immediate/context.h"

enum { FRAME_RESULTS = sizeof(ls_joint_frame_record) - offsetof(ls_joint_frame_record, lock_impulse) };

typedef struct joint_cache {
    uint64_t seal;
    uint32_t colour;
    ls_vec3 impulse;
    unsigned char frame_results[FRAME_RESULTS];
    float axis_impulses[LS_AXIS_COUNT][3];
} joint_cache;

_Static_assert(sizeof(joint_cache) == sizeof(((ls_immediate_joint *)0)->cache), "the cache fills its room");

static bool frame_in(const ls_immediate_body *body, ls_position anchor, ls_quat rotation, ls_vec3 *local_anchor,
                     ls_quat *local_rotation)
{
    ls_quat own = body->rotation;
    const ls_position within[2] = {position_within_world(anchor), position_within_world(body->position)};
    if (ls_admit_rotation(&own, NULL) != LS_OK || ls_admit_rotation(&rotation, NULL) != LS_OK ||
        memcmp(within, (ls_position[2]){anchor, body->position}, sizeof within) != 0)
        return false;
    *local_anchor = vec3_stored(quat_unrotate(own, position_difference(anchor, body->position)));
    *local_rotation = quat_mul(quat_conjugate(own), rotation);
    return ls_admit_rotation(local_rotation, NULL) == LS_OK;
}

static LS_NOINLINE bool place(ls_immediate_joint *joint, const ls_immediate_body *bodies, ls_position anchor,
                              ls_quat rotation)
{
    return frame_in(&bodies[joint->body_a], anchor, rotation, &joint->anchor_a, &joint->rotation_a) &&
           frame_in(&bodies[joint->body_b], anchor, rotation, &joint->anchor_b, &joint->rotation_b);
}

ls_result ls_immediate_joint_init(ls_immediate_joint *joint, uint32_t type, const ls_immediate_body *bodies,
                                  uint32_t body_a, uint32_t body_b, ls_position anchor, ls_quat rotation)
{
    if (!joint || !bodies) return LS_ERROR_INVALID;
    const ls_joint_axis_record free = free_axis(0, 0);
    ls_immediate_joint made = {.type = type,
                               .body_a = body_a,
                               .body_b = body_b,
                               .spring = {.target = quat_identity(), .max_torque = LS_UNLIMITED}};
    for (uint32_t axis = 0; axis < LS_AXIS_COUNT; ++axis)
        made.axes[axis] = (ls_immediate_axis){free.limit, free.spring, free.motor};
    const ls_float_mode mode = ls_float_mode_enter();
    const bool placed = place(&made, bodies, anchor, rotation);
    ls_float_mode_leave(mode);
    if (placed) *joint = made;
    return placed ? LS_OK : LS_ERROR_INVALID;
}

static ls_result load_axis(const ls_immediate_axis *given, const float impulses[3], uint32_t axis,
                           ls_joint_frame_record *frame, ls_joint_axis_record *record, ls_error *error)
{
    *record = free_axis(0, axis);
    const ls_immediate_axis free = {record->limit, record->spring, record->motor};
    if (memcmp((const char *)given, (const char *)&free, sizeof free) == 0) return LS_OK;
    *record = (ls_joint_axis_record){0,           axis,         impulses[0],  impulses[1],
                                     impulses[2], given->motor, given->limit, given->spring};
    frame->axes |= (uint8_t)(1U << axis);
    LS_TRY(ls_admit_record(LS_SECTION_JOINT_DRIVES, record, error));
    return ls_check_axis(frame->locked, record, error);
}

static ls_result load_frame(const ls_immediate_joint *given, const joint_cache *cache, ls_joint_frame_record *frame,
                            ls_error *error)
{
    if (given->type > LS_JOINT_SIX_DOF)
        return LS_FAIL(error, LS_ERROR_INVALID, "there is no type %u", (unsigned)given->type);
    if (given->locked > (given->type == LS_JOINT_SIX_DOF ? LS_LOCK_ALL : 0))
        return LS_FAIL(error, LS_ERROR_INVALID, "only a six_dof joint has a choice of locked axes, and only of six");
    *frame = (ls_joint_frame_record){.type = (uint16_t)given->type,
                                     .locked = (uint8_t)ls_locked_axes(given->type, given->locked),
                                     .motor = given->motor,
                                     .spring = given->spring,
                                     .rotation_a = given->rotation_a,
                                     .rotation_b = given->rotation_b};
    memcpy((char *)frame + sizeof *frame - FRAME_RESULTS, cache->frame_results, FRAME_RESULTS);
    LS_TRY(ls_admit_rotation(&frame->rotation_a, error));
    LS_TRY(ls_admit_rotation(&frame->rotation_b, error));
    LS_TRY(ls_admit_rotation(&frame->spring.target, error));
    LS_TRY(ls_admit_record(LS_SECTION_JOINT_FRAMES, frame, error));
    return frame->spring.hertz > 0.0f || frame->motor.max_torque > 0.0f
               ? ls_check_rotation_is_free(frame->locked, error)
               : LS_OK;
}

static bool needs_frames(const ls_joint_frame_record *frame)
{
    return frame->type != LS_JOINT_BALL || frame->axes || frame->spring.hertz > 0.0f || frame->motor.max_torque > 0.0f;
}

static ls_result load_joint(ls_immediate *immediate, uint32_t slot, ls_error *error)
{
    const ls_immediate_joint *given = &immediate->scene.joints[slot];
    const ls_body_record *bodies = immediate->bodies.items;
    if (u32_max(given->body_a, given->body_b) >= immediate->bodies.count || given->body_a == given->body_b)
        return LS_FAIL(error, LS_ERROR_INVALID, "it needs two different bodies of the scene");
    LS_CHECK_RESERVED(given->reserved, "ls_immediate_joint", error);
    joint_cache cache;
    if (!read_cache(given->cache, sizeof cache, &cache)) cache = (joint_cache){.colour = LS_NO_COLOUR};
    ls_joint_frame_record *frame = &immediate->frames.items[slot];
    LS_TRY(load_frame(given, &cache, frame, error));
    for (uint32_t axis = 0; axis < LS_AXIS_COUNT; ++axis)
        LS_TRY(ls_blame_item(load_axis(&given->axes[axis], cache.axis_impulses[axis], axis, frame,
                                       &immediate->axes.items[slot * LS_AXIS_COUNT + axis], error),
                             "axes", axis, error));
    ls_joint_record *joint = &immediate->joints.items[slot];
    *joint = (ls_joint_record){.framed = needs_frames(frame),
                               .colour = LS_NO_COLOUR,
                               .anchor_a = given->anchor_a,
                               .anchor_b = given->anchor_b,
                               .impulse = cache.impulse};
    if (bodies[given->body_a].type == LS_BODY_DYNAMIC || bodies[given->body_b].type == LS_BODY_DYNAMIC)
        immediate->pairs.items[immediate->pairs.count++] =
            (ls_bound_pair){slot, {given->body_a, given->body_b}, (uint8_t)cache.colour, 0, joint->framed};
    return ls_admit_record(LS_SECTION_JOINTS, joint, error);
}

ls_result ls_immediate_load_joints(ls_immediate *immediate, ls_error *error)
{
    const uint32_t count = immediate->scene.joint_count;
    if (!LS_RESIZE(&immediate->allocator, immediate->joints, count) ||
        !LS_RESIZE(&immediate->allocator, immediate->frames, count) ||
        !LS_RESIZE(&immediate->allocator, immediate->axes, (uint64_t)count * LS_AXIS_COUNT))
        return LS_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < count; ++i) LS_TRY(ls_blame_item(load_joint(immediate, i, error), "joints", i, error));
    return LS_OK;
}

static void store_joint(const ls_immediate *immediate, uint32_t slot)
{
    ls_immediate_joint *solved = &immediate->scene.joints[slot];
    const ls_joint_record *joint = &immediate->joints.items[slot];
    const ls_joint_frame_record *frame = &immediate->frames.items[slot];
    joint_cache cache = {.colour = joint->colour};
    solved->force = solved->torque = vec3_all(0.0f);
    if (joint->colour != LS_NO_COLOUR) {
        cache.impulse = joint->impulse;
        solved->force = vec3_scale(joint->impulse, (float)(immediate->tuning.rate * immediate->tuning.substeps));
    }
    if (joint->colour != LS_NO_COLOUR && joint->framed) {
        memcpy(cache.frame_results, (const char *)frame + sizeof *frame - FRAME_RESULTS, FRAME_RESULTS);
        LS_EACH_AXIS (axis, frame->axes) {
            const ls_joint_axis_record *record = &immediate->axes.items[slot * LS_AXIS_COUNT + axis];
            memcpy(cache.axis_impulses[axis],
                   (float[3]){record->limit_impulse, record->spring_impulse, record->motor_impulse},
                   sizeof cache.axis_impulses[axis]);
        }
        solved->force = frame->force;
        solved->torque = frame->torque;
    }
    write_cache(solved->cache, sizeof cache, &cache);
}

void ls_immediate_store_joints(const ls_immediate *immediate)
{
    for (uint32_t slot = 0; slot < immediate->joints.count; ++slot) store_joint(immediate, slot);
}
