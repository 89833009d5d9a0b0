#include "modules/articulation/posing.h"

#include "core/base/float_math.h"

/* Smaller faults are rounding, which the solver takes up unseen. In contact margins, and as the sine of half an angle.
 */
#define MOST_GAP 0.05f
#define MOST_TILT 1e-3f

/* Where a body is and how it moves, which gives a velocity to every point. */
typedef struct carrier {
    ls_position position;
    ls_quat rotation;
    ls_vec3 velocity /* at `position` */, angular_velocity;
} carrier;

static carrier carrier_of(const ls_body_record *body)
{
    const ls_vec3 center = quat_rotate(body->rotation, body->center);
    return (carrier){body->position, body->rotation,
                     vec3_sub(body->velocity, vec3_cross(body->angular_velocity, center)), body->angular_velocity};
}

static ls_vec3 velocity_of(const carrier *field, ls_position origin, ls_vec3 offset)
{
    const ls_vec3 arm = vec3_add(position_difference(origin, field->position), offset);
    return vec3_add(field->velocity, vec3_cross(field->angular_velocity, arm));
}

static ls_vec3 center_velocity(const carrier *field, const ls_body_record *body)
{
    return velocity_of(field, body->position, quat_rotate(body->rotation, body->center));
}

static ls_vec3 fit_for_record(ls_vec3 v, float most)
{
    return vec3_stored(vec3_max(vec3_min(v, vec3_all(most)), vec3_all(-most)));
}

ls_stance ls_stance_of(const ls_state *state, uint32_t joint)
{
    const ls_joint_record *record = read_joint(state, joint);
    const ls_joint_frame_record frames = ls_joint_frame_of(state, record->key);
    const carrier a = carrier_of(read_body(state, parent_of_joint(state, joint)));
    const carrier b = carrier_of(read_body(state, child_of_joint(state, joint)));
    const ls_quat frame = quat_mul(a.rotation, frames.rotation_a);
    const ls_vec3 anchor = quat_rotate(b.rotation, record->anchor_b);
    const ls_vec3 gap = vec3_add(position_difference(b.position, a.position),
                                 vec3_sub(anchor, quat_rotate(a.rotation, record->anchor_a)));
    const ls_vec3 speed = frames.type == LS_JOINT_SLIDER
                              ? vec3_sub(velocity_of(&b, b.position, anchor), velocity_of(&a, b.position, anchor))
                              : vec3_sub(b.angular_velocity, a.angular_velocity);
    return (ls_stance){frames.type, frame, quat_mul(quat_conjugate(frame), quat_mul(b.rotation, frames.rotation_b)),
                       quat_unrotate(frame, gap), free_part(frames.type, quat_unrotate(frame, speed))};
}

static void teleport(ls_world *world, uint32_t body, ls_position position, ls_quat rotation)
{
    const ls_order order = {.args.pose = {read_body(&world->state, body)->key, position_within_world(position),
                                          quat_stored(quat_normalize(rotation))},
                            .bodies = {body}};
    /* The command names only the first body, yet each wakes what is near both of its places. */
    ls_note_reshaping(world, body);
    ls_do_body_set_pose(world, &order);
    ls_note_reshaping(world, body);
}

/* A rigid move. Each body keeps its velocity relative to `parent`, turned as it is itself. */
typedef struct removal {
    ls_position from, to;
    ls_quat turn;
    carrier parent;
} removal;

static void remove_body(ls_world *world, uint32_t id, const removal *move)
{
    const ls_body_record old = *read_body(&world->state, id);
    teleport(world, id, position_plus(move->to, quat_rotate(move->turn, position_difference(old.position, move->from))),
             quat_mul(move->turn, old.rotation));
    if (old.type != LS_BODY_DYNAMIC) return;
    const ls_vec3 velocity = quat_rotate(move->turn, vec3_sub(old.velocity, center_velocity(&move->parent, &old)));
    const ls_vec3 spin = quat_rotate(move->turn, vec3_sub(old.angular_velocity, move->parent.angular_velocity));
    ls_body_record *body = write_body(&world->state, id);
    body->velocity = fit_for_record(vec3_add(velocity, center_velocity(&move->parent, body)), LS_MAX_VELOCITY);
    body->angular_velocity = fit_for_record(vec3_add(spin, move->parent.angular_velocity), LS_MAX_VELOCITY);
}

static void remove_all(ls_world *world, uint32_t top, ls_position position, ls_quat rotation, carrier parent)
{
    const ls_body_record *body = read_body(&world->state, top);
    const removal move = {body->position, position_within_world(position),
                          quat_normalize(quat_mul(rotation, quat_conjugate(body->rotation))), parent};
    remove_body(world, top, &move);
    LS_EACH_OUTBOARD (joint, &world->state, top, LS_ACTING_LINKS)
        remove_body(world, child_of_joint(&world->state, joint), &move);
}

void ls_move_articulation(ls_world *world, uint32_t base, ls_position position, ls_quat rotation)
{
    remove_all(world, base, position, ls_unit_rotation(rotation), (carrier){0});
}

/* The pose that the link has when its joint is closed, with those coordinates. */
static carrier closed_pose(const ls_state *state, uint32_t joint, ls_quat relative, float slide)
{
    const ls_joint_record *record = read_joint(state, joint);
    const ls_joint_frame_record frames = ls_joint_frame_of(state, record->key);
    const ls_body_record *parent = read_body(state, parent_of_joint(state, joint));
    const ls_quat frame = quat_mul(parent->rotation, frames.rotation_a);
    const ls_quat rotation = quat_normalize(quat_mul(quat_mul(frame, relative), quat_conjugate(frames.rotation_b)));
    const ls_vec3 pivot =
        vec3_add(quat_rotate(parent->rotation, record->anchor_a), quat_rotate(frame, vec3_of(slide, 0.0f, 0.0f)));
    return (carrier){.position =
                         position_plus(parent->position, vec3_sub(pivot, quat_rotate(rotation, record->anchor_b))),
                     .rotation = rotation};
}

static void add_velocities(ls_world *world, uint32_t id, const carrier *change)
{
    ls_body_record *body = ls_disturb(world, id);
    body->velocity = fit_for_record(vec3_add(body->velocity, center_velocity(change, body)), LS_MAX_VELOCITY);
    body->angular_velocity =
        fit_for_record(vec3_add(body->angular_velocity, change->angular_velocity), LS_MAX_VELOCITY);
}

void ls_speed_link(ls_world *world, uint32_t joint, ls_vec3 speed)
{
    const ls_state *state = &world->state;
    const uint32_t link = child_of_joint(state, joint);
    const ls_stance now = ls_stance_of(state, joint);
    const ls_body_record *body = read_body(state, link);
    const ls_vec3 more = quat_rotate(now.frame, vec3_sub(speed, now.speed));
    carrier change = {
        .position = position_plus(body->position, quat_rotate(body->rotation, read_joint(state, joint)->anchor_b))};
    *(now.type == LS_JOINT_SLIDER ? &change.velocity : &change.angular_velocity) = more;
    add_velocities(world, link, &change);
    LS_EACH_OUTBOARD (next, state, link, LS_ACTING_LINKS) add_velocities(world, child_of_joint(state, next), &change);
}

void ls_move_link(ls_world *world, uint32_t joint, ls_vec3 position)
{
    const ls_state *state = &world->state;
    const ls_stance before = ls_stance_of(state, joint);
    const bool slides = before.type == LS_JOINT_SLIDER;
    const float angle = slides ? 0.0f : vec3_length(position);
    const ls_quat relative =
        quat_of(vec3_scale(position, float_sin(0.5f * angle) * float_inverse(angle)), float_cos(0.5f * angle));
    const carrier pose = closed_pose(state, joint, relative, slides ? position.x : 0.0f);
    remove_all(world, child_of_joint(state, joint), pose.position, pose.rotation,
               carrier_of(read_body(state, parent_of_joint(state, joint))));
    /* A ball's speed is in frame A, which has not turned. */
    if (before.type == LS_JOINT_BALL) ls_speed_link(world, joint, before.speed);
}

void ls_push_link(ls_world *world, uint32_t joint, ls_vec3 force)
{
    const ls_state *state = &world->state;
    const ls_stance now = ls_stance_of(state, joint);
    const ls_body_record *link = read_body(state, child_of_joint(state, joint));
    const ls_position pivot =
        position_plus(link->position, quat_rotate(link->rotation, read_joint(state, joint)->anchor_b));
    for (int side = 0; side < 2; ++side) {
        const uint32_t body = constraint_link(state, LS_JOINTS, joint)->bodies[side];
        const ls_vec3 push = quat_rotate(now.frame, side ? force : vec3_neg(force));
        if (body_link(state, body)->type != LS_BODY_DYNAMIC) continue;
        if (now.type == LS_JOINT_SLIDER)
            ls_do_body_apply_force_at(world, &(ls_order){.args.point = {0, pivot, push}, .bodies = {body}});
        else
            ls_do_body_apply_torque(world, &(ls_order){.args.vector = {0, push}, .bodies = {body}});
    }
}

/* The step wakes what the link then touches. */
static void close_link(ls_world *world, uint32_t joint)
{
    ls_state *state = &world->state;
    const ls_stance now = ls_stance_of(state, joint);
    const ls_quat allowed = allowed_rotation(now.type, now.relative);
    const float slide = now.type == LS_JOINT_SLIDER ? now.gap.x : 0.0f;
    const float gap = vec3_length(vec3_of(now.gap.x - slide, now.gap.y, now.gap.z));
    const float tilt = vec3_length(quat_vector(quat_mul(quat_conjugate(allowed), now.relative)));
    if (gap <= MOST_GAP * contact_margin(&read_settings(state)->tuning) && tilt <= MOST_TILT) return;
    const carrier pose = closed_pose(state, joint, allowed, slide);
    const uint32_t link = child_of_joint(state, joint);
    ls_body_record *body = write_body(state, link);
    body->position = position_within_world(pose.position);
    body->rotation = quat_stored(pose.rotation);
    body->rest_time = 0.0f;
    ls_broad_phase_move_body(&world->broad_phase, state, link);
}

bool ls_close_links(ls_world *world)
{
    const ls_state *state = &world->state;
    for (uint32_t slot = 0; slot < state->tables[LS_SECTION_LINKS].count; ++slot) {
        const uint32_t first = joint_in_slot(state, slot), link = child_of_joint(state, first);
        if (!body_link(state, link)->awake || ls_link_suspension(state, first) ||
            ls_inboard_joint(state, parent_of_joint(state, first), LS_ACTING_LINKS) != LS_NONE)
            continue;
        close_link(world, first);
        LS_EACH_OUTBOARD (joint, state, link, LS_ACTING_LINKS) close_link(world, joint);
    }
    return true;
}
