/* Reading articulations. Nothing is written to the world. */
#include "core/base/float_math.h"
#include "core/base/float_mode.h"
#include "core/world/definitions.h"
#include "core/world/joint_commands.h"
#include "modules/articulation/posing.h"

static ls_vec3 position_of(const ls_state *state, uint32_t joint, const ls_stance *now)
{
    if (now->type == LS_JOINT_HINGE) {
        ls_joint_axis_state twist;
        ls_describe_joint_axis(state, read_joint(state, joint), LS_AXIS_TWIST, &twist);
        return vec3_of(twist.position, 0.0f, 0.0f);
    }
    if (now->type != LS_JOINT_BALL) return free_part(now->type, now->gap);
    const ls_vec3 axis = vec3_scale(quat_vector(now->relative), now->relative.w < 0.0f ? -1.0f : 1.0f);
    const float sine = vec3_length(axis);
    return vec3_scale(axis, 2.0f * float_atan2(sine, float_abs(now->relative.w)) * float_inverse(sine));
}

static ls_body handle_of(const ls_state *state, uint32_t body)
{
    return (ls_body){read_body(state, body)->key};
}

static LS_NOINLINE void describe(const ls_state *state, uint32_t joint, ls_link_state *whole)
{
    const ls_stance now = ls_stance_of(state, joint);
    const ls_joint_frame_record frames = ls_joint_frame_of(state, read_joint(state, joint)->key);
    const ls_vec3 reaction = now.type == LS_JOINT_SLIDER ? frames.force : frames.torque;
    *whole = (ls_link_state){.suspended = ls_link_suspension(state, joint) != NULL,
                             .link = handle_of(state, child_of_joint(state, joint)),
                             .parent = handle_of(state, parent_of_joint(state, joint)),
                             .position = vec3_stored(position_of(state, joint, &now)),
                             .speed = vec3_stored(now.speed),
                             .force = vec3_stored(free_part(now.type, quat_unrotate(now.frame, reaction)))};
    for (; joint != LS_NONE; joint = ls_inboard_joint(state, parent_of_joint(state, joint), LS_ATTACHED_LINKS)) {
        whole->base = handle_of(state, parent_of_joint(state, joint));
        ++whole->depth;
    }
}

ls_result ls_link_get_state(const ls_world *world, ls_joint joint, ls_link_state *state)
{
    ls_link_state whole;
    LS_TRY(world_check_readable(world));
    if (!find_record(&world->state, LS_SECTION_LINKS, &joint.key)) return LS_ERROR_NOT_FOUND;
    const ls_float_mode mode = ls_float_mode_enter();
    describe(&world->state, find_joint(&world->state, joint.key), &whole);
    ls_float_mode_leave(mode);
    return ls_write_definition(state, &whole, sizeof whole);
}

static uint32_t look_up(const ls_world *world, ls_body body)
{
    return world_check_readable(world) == LS_OK ? find_body(&world->state, body.key) : LS_NONE;
}

ls_joint ls_body_link_joint(const ls_world *world, ls_body body)
{
    const uint32_t id = look_up(world, body);
    const uint32_t joint = id == LS_NONE ? LS_NONE : ls_inboard_joint(&world->state, id, LS_ATTACHED_LINKS);
    return (ls_joint){joint == LS_NONE ? 0 : read_joint(&world->state, joint)->key};
}

uint32_t ls_articulation_joints(const ls_world *world, ls_body body, ls_joint *joints, uint32_t capacity)
{
    const uint32_t top = look_up(world, body);
    uint32_t count = 0, written = 0;
    if (top == LS_NONE) return 0;
    LS_EACH_OUTBOARD (joint, &world->state, top, LS_ATTACHED_LINKS) ++count;
    if (!joints || capacity < count) return count;
    LS_EACH_OUTBOARD (joint, &world->state, top, LS_ATTACHED_LINKS)
        joints[written++].key = read_joint(&world->state, joint)->key;
    ls_sort_keys((uint64_t *)joints, count);
    return count;
}
