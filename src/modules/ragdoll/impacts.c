/* Continuous collision follows each body by itself, so a bone that it stops is left behind by the others, and beyond
 * its limits. All the bones then go back to where they were at the first impact, and the next step solves the contact
 * together with the joints. Articulations see to this themselves. */
#include "core/state/part_keys.h"
#include "core/world/sweep_flight.h"
#include "modules/ragdoll/record.h"

/* The dynamic bones that whole joints connect, by id. */
typedef struct limb {
    uint32_t bodies[LS_MAX_BONES], count;
    bool listed[LS_MAX_BONES];
} limb;

static bool is_bone_of(uint64_t key, uint64_t bone)
{
    return key - ls_part_number(key) == bone - ls_part_number(bone) && ls_part_number(key) < LS_MAX_BONES;
}

static void list_bone(limb *found, const ls_state *state, uint32_t body)
{
    bool *listed = &found->listed[ls_part_number(read_body(state, body)->key)];
    if (!*listed) found->bodies[found->count++] = body;
    *listed = true;
}

/* False if it is not for this module to move: it has links, or it slept through the solve. */
static bool find_limb(const ls_world *world, uint32_t first, limb *found)
{
    const ls_state *state = &world->state;
    const uint64_t key = read_body(state, first)->key;
    *found = (limb){.count = 0};
    list_bone(found, state, first);
    for (uint32_t i = 0; i < found->count; ++i) {
        const ls_start *start = &world->starts.items[found->bodies[i]];
        if (start->key != read_body(state, found->bodies[i])->key || start->moment != world->poses.stepped_at)
            return false;
        LS_EACH_EDGE (edge, state, LS_JOINTS, found->bodies[i]) {
            const uint32_t other = body_across(state, LS_JOINTS, edge);
            const ls_joint_record *joint = read_joint(state, edge / 2);
            if (joint->broken) continue;
            if (find_record(state, LS_SECTION_LINKS, &joint->key)) return false;
            if (body_link(state, other)->type == LS_BODY_DYNAMIC && is_bone_of(read_body(state, other)->key, key))
                list_bone(found, state, other);
        }
    }
    return found->count > 1;
}

static void rewind_limb(ls_world *world, const limb *found)
{
    float time = 1.0f;
    for (uint32_t i = 0; i < found->count; ++i) {
        const ls_flight *struck = struck_flight(&world->sweeper, found->bodies[i]);
        if (struck) time = float_min(time, struck->first_impact);
    }
    for (uint32_t i = 0; i < found->count; ++i) {
        ls_flight *struck = struck_flight(&world->sweeper, found->bodies[i]),
                  flight = ls_flight_of(world, found->bodies[i]);
        if (struck) {
            flight.displacement = struck->first_displacement;
            flight.turn = struck->first_turn;
            struck->impacts = 0;
        }
        ls_flight_advance(&flight, time);
        ls_place_at_center(world, flight.body, flight.center, flight.rotation);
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
