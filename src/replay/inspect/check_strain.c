/* Explosions, deep penetration and stretched joints. */
#include "core/state/joint_parts.h"
#include "core/world/joint_commands.h"
#include "replay/inspect/check.h"

#include <inttypes.h>

/* An elastic blow gives at most twice the striker's speed, plus the body's own. What is left is in m/s. */
#define FAIR_GAIN 3.0f
#define SUDDEN_SPEED 10.0f
/* In metres. */
#define LEAST_STRETCH 0.05f
#define MASS_RATIO_WORTH_TELLING 20.0f

static float fastest_point(const ls_body_record *body)
{
    return vec3_length(body->velocity) + vec3_length(body->angular_velocity) * body->reach;
}

void ls_note_paces(ls_checker *c)
{
    const ls_table *bodies = &c->walk.state->tables[LS_SECTION_BODIES];
    const ls_tuning *tuning = checker_tuning(c);
    for (uint32_t slot = bodies->resting; slot < bodies->count; ++slot) {
        const ls_body_record *body = ls_table_slot(bodies, slot);
        if (body->type != LS_BODY_DYNAMIC) continue;
        const float least_inertia = float_min(float_min(body->inertia.x, body->inertia.y), body->inertia.z);
        const float acceleration = vec3_length(body->force) / body->mass +
                                   vec3_length(body->torque) * body->reach / least_inertia +
                                   vec3_length(tuning->gravity) * float_abs(body->options.gravity_scale);
        ls_track *track = ls_track_of(c, bodies->id_at[slot]);
        track->allowance = fastest_point(body) + acceleration / (float)tuning->rate;
        track->placed |= !body->simulated;
    }
}

/* The speed that one body can fairly pass to another. */
static float speed_offered(ls_checker *c, uint32_t giver, uint32_t taker)
{
    const ls_body_record *from = read_body(c->walk.state, giver), *to = read_body(c->walk.state, taker);
    if (from->type == LS_BODY_DYNAMIC) return ls_track_of(c, giver)->allowance;
    const float arm = vec3_length(position_difference(to->position, from->position)) + to->reach;
    return vec3_length(from->velocity) + vec3_length(from->angular_velocity) * arm;
}

void ls_note_strike(ls_checker *c, const ls_flight pair[2])
{
    for (int side = 0; side < 2; ++side) {
        ls_track *track = ls_track_of(c, pair[side].body);
        track->allowance = float_max(track->allowance, speed_offered(c, pair[1 - side].body, pair[side].body));
    }
}

static float speed_of_motors(const ls_state *state, const ls_joint_record *joint, float reach)
{
    if (!joint->framed) return 0.0f;
    const ls_joint_frame_record frame = ls_joint_frame_of(state, joint->key);
    const float arm = reach + float_max(vec3_length(joint->anchor_a), vec3_length(joint->anchor_b));
    float speed = vec3_length(frame.motor.velocity) * arm;
    LS_EACH_AXIS (axis, frame.axes)
        speed +=
            float_abs(ls_joint_axis_of(state, joint->key, axis).motor.speed) * (axis_is_angular(axis) ? arm : 1.0f);
    return speed;
}

static void note_member(const ls_checker *c, ls_group_of_bodies *group, uint64_t key)
{
    group->placing =
        ls_later_cause(group->placing, ls_recent_cause(c, key, LS_BLAME_PLACING, checker_tuning(c)->rate / 4));
    group->push = ls_later_cause(group->push, ls_recent_cause(c, key, LS_BLAME_PUSH, 0));
}

static void spread_from(ls_checker *c, ls_group_of_bodies *group, uint32_t body, ls_constraint_kind kind)
{
    const ls_state *state = c->walk.state;
    LS_EACH_EDGE (edge, state, kind, body) {
        const uint32_t other = body_across(state, kind, edge);
        if (kind == LS_CONTACTS && !constraint_link(state, kind, edge / 2)->point_count) continue;
        float speed = speed_offered(c, other, body);
        if (kind == LS_JOINTS)
            speed += speed_of_motors(state, read_joint(state, edge / 2), read_body(state, body)->reach);
        group->allowance = float_max(group->allowance, speed);
        if (body_link(state, other)->type != LS_BODY_DYNAMIC) {
            note_member(c, group, read_body(state, other)->key);
        } else if (!ls_track_of(c, other)->group) {
            ls_track_of(c, other)->group = c->groups.count + 1;
            c->members.items[c->members.count++] = other;
        }
    }
}

/* NULL when out of memory. */
static const ls_group_of_bodies *group_of(ls_checker *c, uint32_t body)
{
    ls_track *track = ls_track_of(c, body);
    if (track->group) return &c->groups.items[track->group - 1];
    ls_group_of_bodies group = {track->key, track->allowance, NULL, NULL};
    track->group = c->groups.count + 1;
    c->members.items[0] = body;
    c->members.count = 1;
    for (uint32_t i = 0; i < c->members.count; ++i) {
        const uint64_t key = read_body(c->walk.state, c->members.items[i])->key;
        if (key < group.lowest_key) group.lowest_key = key;
        note_member(c, &group, key);
        spread_from(c, &group, c->members.items[i], LS_JOINTS);
        spread_from(c, &group, c->members.items[i], LS_CONTACTS);
    }
    return LS_PUSH(c->walk.allocator, c->groups, group) ? &c->groups.items[c->groups.count - 1] : NULL;
}

static ls_result check_speed(ls_checker *c, uint32_t id)
{
    const ls_body_record *body = read_body(c->walk.state, id);
    const ls_track *track = ls_track_of(c, id);
    const float sudden = SUDDEN_SPEED * checker_tuning(c)->length_scale, cap = checker_tuning(c)->max_speed;
    const float speed = vec3_length(body->velocity), fastest = fastest_point(body);
    /* A long fall comes to the world's cap gently, and that is no explosion. */
    const bool too_fast = c->def.speed > 0.0f ? speed >= c->def.speed && track->last_speed < c->def.speed
                                              : speed >= 0.999f * cap && speed - track->last_speed > sudden;
    if (!too_fast && !(fastest > FAIR_GAIN * track->allowance + sudden)) return LS_OK;
    const ls_group_of_bodies *group = group_of(c, id);
    if (!group) return LS_OUT_OF_MEMORY(c->walk.error);
    const bool unexplained = fastest > FAIR_GAIN * group->allowance + sudden;
    if (!too_fast && !unexplained) return LS_OK;

    ls_sighting sighting = ls_sight(c, LS_INCIDENT_EXPLOSION, id);
    const ls_label label = ls_body_label(c->walk.state, body->key);
    sighting.identity = group->lowest_key;
    sighting.amount = unexplained ? fastest : speed;
    if (unexplained) {
        sighting.cause = group->placing ? group->placing : group->push;
        return ls_raise(c, &sighting, "%s is thrown at %.3g m/s, though nothing around it moved faster than %.3g m/s",
                        label.text, (double)fastest, (double)group->allowance);
    }
    sighting.cause = ls_later_cause(ls_recent_cause(c, body->key, LS_BLAME_PUSH, 0), group->push);
    if (!sighting.cause) sighting.cause = group->placing;
    return ls_raise(c, &sighting, "%s goes from %.3g to %.3g m/s, which reaches the limit", label.text,
                    (double)track->last_speed, (double)speed);
}

/* What broke off in the step had no speed before it, and has left the contacts that would explain its own. */
static void excuse_new_pieces(ls_checker *c)
{
    uint32_t count;
    const ls_event *splits = ls_world_events(c->walk.world, LS_EVENT_SPLIT, &count);
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t body = find_body(c->walk.state, splits[i].b);
        if (body != LS_NONE) ls_track_of(c, body)->allowance = fastest_point(read_body(c->walk.state, body));
    }
}

ls_result ls_check_speeds(ls_checker *c)
{
    const ls_table *bodies = &c->walk.state->tables[LS_SECTION_BODIES];
    c->groups.count = 0;
    excuse_new_pieces(c);
    for (uint32_t slot = bodies->resting; slot < bodies->count; ++slot) {
        const ls_body_record *body = ls_table_slot(bodies, slot);
        if (body->type == LS_BODY_DYNAMIC && checker_wants(c, body->key, 0))
            LS_TRY(check_speed(c, bodies->id_at[slot]));
    }
    return LS_OK;
}

static float depth_allowed(const ls_checker *c, const ls_constraint_link *link)
{
    if (c->def.depth > 0.0f) return c->def.depth;
    float thinnest = FLT_MAX;
    for (int side = 0; side < 2; ++side) {
        const ls_shape_link *shape = shape_link(c->walk.state, link->shapes[side]);
        if (shape->flags & LS_SHAPE_IS_DYNAMIC) thinnest = float_min(thinnest, shape->thickness);
    }
    return float_max(0.5f * thinnest, contact_margin(checker_tuning(c)));
}

/* A hard landing goes deep for a moment, so it counts only if it lasts a quarter of a second or no motion led to it. */
static ls_result check_depth(ls_checker *c, const ls_constraint_link *link, float depth)
{
    const ls_state *state = c->walk.state;
    const int side = body_link(state, link->bodies[1])->type == LS_BODY_DYNAMIC;
    ls_sighting sighting = ls_sight(c, LS_INCIDENT_PENETRATION, link->bodies[side]);
    sighting.other = read_body(state, link->bodies[1 - side])->key;
    sighting.amount = depth;
    ls_overlap *overlap = ls_key_map_put(&c->overlaps, map_key(sighting.body, sighting.other, 0));
    if (!overlap) return LS_OUT_OF_MEMORY(c->walk.error);
    if (!overlap->count || c->walk.step - overlap->first > overlap->count) overlap->first = c->walk.step;
    overlap->count = c->walk.step - overlap->first + 1;
    sighting.since = overlap->first;
    sighting.cause = ls_later_cause(ls_recent_cause(c, sighting.body, LS_BLAME_PLACING, overlap->count - 1),
                                    ls_recent_cause(c, sighting.other, LS_BLAME_PLACING, overlap->count - 1));
    const bool placed = ls_track_of(c, link->bodies[0])->placed || ls_track_of(c, link->bodies[1])->placed;
    if (!placed && overlap->count <= checker_tuning(c)->rate / 4 + 1) return LS_OK;
    return ls_raise(c, &sighting, "%s is %.3g m deep in %s", ls_body_label(state, sighting.body).text, (double)depth,
                    ls_shape_label(state, sighting.other, read_shape(state, link->shapes[1 - side])->number).text);
}

ls_result ls_check_depths(ls_checker *c)
{
    const ls_table *contacts = &c->walk.state->tables[LS_SECTION_CONTACTS];
    for (uint32_t slot = contacts->resting; slot < contacts->count; ++slot) {
        const ls_contact_record *contact = ls_table_slot(contacts, slot);
        const ls_constraint_link *link = constraint_link(c->walk.state, LS_CONTACTS, contacts->id_at[slot]);
        float depth = 0.0f;
        for (uint32_t i = 0; i < contact->point_count; ++i) depth = float_max(depth, -contact->separation[i]);
        if (depth > 0.0f && depth > depth_allowed(c, link)) LS_TRY(check_depth(c, link, depth));
    }
    return LS_OK;
}

/* How far the anchors are from where the locks and the hard limits would have them. */
static float stretch_of(const ls_state *state, const ls_joint_record *joint, const ls_body_record *const pair[2])
{
    if (!joint->framed)
        return vec3_length(vec3_add(position_difference(pair[1]->position, pair[0]->position),
                                    vec3_sub(quat_rotate(pair[1]->rotation, joint->anchor_b),
                                             quat_rotate(pair[0]->rotation, joint->anchor_a))));
    const ls_joint_frame_record frame = ls_joint_frame_of(state, joint->key);
    float squares = 0.0f;
    LS_EACH_AXIS (axis, (uint32_t)(frame.locked | frame.axes) & ~(uint32_t)LS_ANGULAR_AXES) {
        ls_joint_axis_state now;
        ls_describe_joint_axis(state, joint, axis, &now);
        const float held =
            now.limit.hertz > 0.0f ? now.position : float_clamp(now.position, now.limit.lower, now.limit.upper);
        const float excess = frame.locked >> axis & 1 ? now.position : now.position - held;
        squares += excess * excess;
    }
    return float_sqrt(squares);
}

static ls_result check_stretch(ls_checker *c, const ls_joint_record *joint, const uint32_t ids[2])
{
    const ls_state *state = c->walk.state;
    const ls_body_record *const pair[2] = {read_body(state, ids[0]), read_body(state, ids[1])};
    float smallest = FLT_MAX;
    for (int side = 0; side < 2; ++side) {
        if (body_role(pair[side]) == LS_BODY_ABSENT) return LS_OK;
        if (pair[side]->type == LS_BODY_DYNAMIC) smallest = float_min(smallest, pair[side]->reach);
    }
    const float usual = float_max(smallest, LEAST_STRETCH * checker_tuning(c)->length_scale);
    const float stretch = stretch_of(state, joint, pair);
    if (smallest == FLT_MAX || !(stretch > (c->def.stretch > 0.0f ? c->def.stretch : usual))) return LS_OK;

    ls_sighting sighting = ls_sight(c, LS_INCIDENT_STRETCHED_JOINT, ids[0]);
    sighting.other = joint->body_b;
    sighting.joint = sighting.identity = joint->key;
    sighting.amount = stretch;
    for (int side = 0; side < 2; ++side)
        sighting.cause = ls_later_cause(sighting.cause, ls_recent_cause(c, pair[side]->key, LS_BLAME_PLACING, 1));
    for (int side = 0; side < 2 && !sighting.cause; ++side)
        sighting.cause = ls_recent_cause(c, pair[side]->key, LS_BLAME_PUSH, 1);
    const float lighter = float_min(pair[0]->mass, pair[1]->mass), heavier = float_max(pair[0]->mass, pair[1]->mass);
    const bool lopsided = lighter > 0.0f && heavier > MASS_RATIO_WORTH_TELLING * lighter;
    return ls_raise(c, &sighting, "joint %" PRIu64 " is stretched by %.3g m, between %s and %s%s", joint->key,
                    (double)stretch, ls_body_label(state, joint->body_a).text, ls_body_label(state, joint->body_b).text,
                    lopsided ? ", whose masses are far apart" : "");
}

ls_result ls_check_stretches(ls_checker *c)
{
    const ls_table *joints = &c->walk.state->tables[LS_SECTION_JOINTS];
    for (uint32_t slot = joints->resting; slot < joints->count; ++slot) {
        const ls_constraint_link *link = constraint_link(c->walk.state, LS_JOINTS, joints->id_at[slot]);
        const ls_joint_record *joint = ls_table_slot(joints, slot);
        const uint32_t ids[2] = {link->bodies[0], link->bodies[1]};
        if (!joint->broken) LS_TRY(check_stretch(c, joint, ids));
    }
    return LS_OK;
}
