/* Continuous collision follows each body by itself, so a bone that it stops is left behind by the others, and beyond
 * its limits. All the bones then go back to where they were at the first impact, and the next step solves the contact
 * together with the joints. Articulations see to this themselves. */
#include "core/state/part_keys.h"
#include "core/world/sweep_flight.h"
#include "modules/ragdoll/record.h"

/* The dynamic bones that whole joints of the skeleton connect, each after its parent. Their order is otherwise that of
 * derived data, so nothing may depend on it. */
typedef struct limb {
    uint32_t bodies[LS_MAX_BONES], joints[LS_MAX_BONES], count; /* ids */
    uint8_t parents[LS_MAX_BONES];                              /* places in this list */
} limb;

typedef struct stance {
    ls_position center;
    ls_quat rotation;
} stance;

static bool is_bone_of(uint64_t key, uint64_t bone)
{
    return key - ls_part_number(key) == bone - ls_part_number(bone) && ls_part_number(key) < LS_MAX_BONES;
}

/* A bone's joint has its key, and its parent a lower one, so these make trees. */
static bool is_in_limb(const ls_state *state, uint32_t id)
{
    const ls_joint_record *joint = read_joint(state, id);
    const uint32_t *bodies = constraint_link(state, LS_JOINTS, id)->bodies;
    return !joint->broken && joint->key == joint->body_b && joint->body_a < joint->body_b &&
           is_bone_of(joint->body_b, joint->body_a) && body_link(state, bodies[0])->type == LS_BODY_DYNAMIC &&
           body_link(state, bodies[1])->type == LS_BODY_DYNAMIC;
}

static uint32_t root_of(const ls_state *state, uint32_t body)
{
    for (;;) {
        const uint32_t joint = find_joint(state, read_body(state, body)->key);
        if (joint == LS_NONE || !is_in_limb(state, joint)) return body;
        body = constraint_link(state, LS_JOINTS, joint)->bodies[0];
    }
}

/* False if it is not for this module to move: it has links, or it slept through the solve. */
static bool find_limb(const ls_world *world, uint32_t bone, limb *found)
{
    const ls_state *state = &world->state;
    found->bodies[0] = root_of(state, bone);
    found->count = 1;
    for (uint32_t i = 0; i < found->count; ++i) {
        const ls_start *start = &world->starts.items[found->bodies[i]];
        if (start->key != read_body(state, found->bodies[i])->key || start->moment != world->poses.stepped_at)
            return false;
        LS_EACH_EDGE (edge, state, LS_JOINTS, found->bodies[i]) {
            const ls_joint_record *joint = read_joint(state, edge / 2);
            if (!joint->broken && find_record(state, LS_SECTION_LINKS, &joint->key)) return false;
            if (joint->body_a != start->key || !is_in_limb(state, edge / 2)) continue;
            found->bodies[found->count] = body_across(state, LS_JOINTS, edge);
            found->joints[found->count] = edge / 2;
            found->parents[found->count++] = (uint8_t)i;
        }
    }
    return found->count > 1;
}

static stance stance_at(ls_flight flight, float time)
{
    ls_flight_advance(&flight, time);
    return (stance){flight.center, flight.rotation};
}

/* As the solver moved it. */
static ls_flight unhindered_flight(const ls_world *world, uint32_t body)
{
    const ls_flight *struck = struck_flight(&world->sweeper, body);
    ls_flight flight = ls_flight_of(world, body);
    if (struck) {
        flight.displacement = struck->first_displacement;
        flight.turn = struck->first_turn;
    }
    return flight;
}

/* Two bones that each went part of their own straight way would part at their joint, and bend it past its limits. So
 * it is the joint's turn, and its gap, that go part of their way. */
static stance follow_joint(const ls_world *world, uint32_t id, stance inner, float time)
{
    const ls_state *state = &world->state;
    const ls_joint_record *joint = read_joint(state, id);
    const uint32_t *bodies = constraint_link(state, LS_JOINTS, id)->bodies;
    const ls_vec3 inner_arm = vec3_sub(joint->anchor_a, read_body(state, bodies[0])->center);
    const ls_vec3 outer_arm = vec3_sub(joint->anchor_b, read_body(state, bodies[1])->center);
    const ls_flight flights[2] = {unhindered_flight(world, bodies[0]), unhindered_flight(world, bodies[1])};
    ls_quat turns[2];
    ls_vec3 gaps[2];
    for (int end = 0; end < 2; ++end) {
        const stance a = stance_at(flights[0], (float)end), b = stance_at(flights[1], (float)end);
        turns[end] = quat_mul(quat_conjugate(a.rotation), b.rotation);
        gaps[end] = vec3_add(position_difference(b.center, a.center),
                             vec3_sub(quat_rotate(b.rotation, outer_arm), quat_rotate(a.rotation, inner_arm)));
    }
    const ls_quat rotation = quat_normalize(quat_mul(inner.rotation, quat_part_way(turns[0], turns[1], time)));
    const ls_vec3 arms = vec3_sub(quat_rotate(inner.rotation, inner_arm), quat_rotate(rotation, outer_arm));
    const ls_vec3 gap = vec3_add_scaled(gaps[0], vec3_sub(gaps[1], gaps[0]), time);
    return (stance){position_plus(inner.center, vec3_add(arms, gap)), rotation};
}

/* Its place in the list. Ties go by key. */
static uint32_t first_struck(const ls_world *world, const limb *found, float *time)
{
    uint32_t first = 0;
    *time = FLT_MAX;
    for (uint32_t i = 0; i < found->count; ++i) {
        const ls_flight *struck = struck_flight(&world->sweeper, found->bodies[i]);
        if (!struck || struck->first_impact > *time) continue;
        if (struck->first_impact == *time &&
            read_body(&world->state, found->bodies[i])->key > read_body(&world->state, found->bodies[first])->key)
            continue;
        *time = struck->first_impact;
        first = i;
    }
    return first;
}

/* The whole is then moved so that the bone that struck is where it did. */
static void rewind_limb(ls_world *world, const limb *found)
{
    float time;
    const uint32_t first = first_struck(world, found, &time);
    stance stances[LS_MAX_BONES];
    stances[0] = stance_at(unhindered_flight(world, found->bodies[0]), time);
    for (uint32_t i = 1; i < found->count; ++i)
        stances[i] = follow_joint(world, found->joints[i], stances[found->parents[i]], time);
    const ls_vec3 shift = position_difference(stance_at(unhindered_flight(world, found->bodies[first]), time).center,
                                              stances[first].center);
    for (uint32_t i = 0; i < found->count; ++i) {
        ls_flight *struck = struck_flight(&world->sweeper, found->bodies[i]);
        if (struck) struck->impacts = 0;
        ls_place_at_center(world, found->bodies[i], position_plus(stances[i].center, shift), stances[i].rotation);
    }
}

bool ls_rewind_struck_ragdolls(ls_world *world)
{
    const ls_sweeper *sweeper = &world->sweeper;
    limb found;
    for (uint32_t i = 0; i < sweeper->flights.count; ++i) {
        const ls_flight *flight = &sweeper->flights.items[i];
        const uint64_t key = read_body(&world->state, flight->body)->key;
        if (flight->impacts && ls_is_part_key(LS_PARTS_OF_RAGDOLL, key) && is_bone_of(key, key) &&
            find_limb(world, flight->body, &found))
            rewind_limb(world, &found);
    }
    return true;
}
