/* A joint's bodies and frames, and the choice of the axis that the engine takes for its twist. */
#include "gltf/joint_set.h"

dquat ls_gltf_turn_to_lead(uint32_t axis)
{
    const dquat turns[3] = {{0, 0, 0, 1}, {0.5, 0.5, 0.5, 0.5}, {-0.5, -0.5, -0.5, 0.5}};
    return turns[axis];
}

planned_joint *ls_gltf_add_joint(joint_set *set, dquat turn)
{
    importer *in = set->in;
    ls_gltf_spend(in->reader, 1000);
    ls_body bodies[2];
    ls_pose frames[2];
    for (int side = 0; side < 2; ++side) {
        const joint_end *end = &set->ends[side];
        const planned_body *body = &in->gltf->bodies.items[end->body];
        bodies[side].key = body->def.key;
        frames[side] = pose_of(narrow_vec(dquat_unrotate(body->rotation, dvec_sub(end->anchor, body->position))),
                               narrow_quat(dquat_mul(dquat_conjugate(body->rotation), dquat_mul(end->axes, turn))));
    }
    ls_joint_def def = ls_joint_default(LS_JOINT_SIX_DOF, bodies[0], bodies[1]);
    def.key = in->gltf->joints.count == set->first ? in->reader->node : in->gltf->key_count++;
    def.collide = set->collide;
    def.anchor_a = frames[0].position;
    def.rotation_a = frames[0].rotation;
    def.anchor_b = frames[1].position;
    def.rotation_b = frames[1].rotation;
    planned_joint *joint = GLTF_APPEND(in, joints);
    joint->def = def;
    joint->node = in->reader->node;
    return joint;
}

/* Reversing all three axes of a mirrored frame makes it right-handed, and leaves its angles as they were. */
static void find_frames(joint_set *set, const gltf_node *a, const gltf_node *b)
{
    set->linear_sign = dmat_mirrors(a->world.basis) ? -1 : 1;
    const dvec signs = dvec_scale(dvec_of(1, 1, 1), set->linear_sign);
    set->ends[0].anchor = a->world.origin;
    set->ends[0].axes = ls_gltf_split(dmat_scaled(a->world.basis, signs), a->turn).rotation;
    /* If only one is mirrored, the other is made to agree with it as well as it can. */
    const bool alike = dmat_mirrors(a->world.basis) == dmat_mirrors(b->world.basis);
    set->ends[1].anchor = b->world.origin;
    set->ends[1].axes = ls_gltf_split(dmat_scaled(b->world.basis, signs), alike ? b->turn : set->ends[0].axes).rotation;
}

static bool is_dynamic(const importer *in, uint32_t body)
{
    return body != LS_GLTF_NONE && in->gltf->bodies.items[body].def.type == LS_BODY_DYNAMIC;
}

static bool find_bodies(joint_set *set, const uint32_t nodes[2])
{
    importer *in = set->in;
    const uint32_t a = in->roles[nodes[0]].body, b = in->roles[nodes[1]].body;
    if (a == b || !(is_dynamic(in, a) || is_dynamic(in, b))) {
        ls_gltf_remark(in, "its joint is left out, as it needs two different bodies of which one is dynamic");
        return false;
    }
    for (uint32_t node = nodes[1]; node != LS_GLTF_NONE && !in->reader->nodes[node].in_scene;
         node = in->reader->nodes[node].parent) {
        ls_gltf_spend(in->reader, 10);
        if (!json_member(ls_json_extension(in->reader, in->reader->nodes[node].json, RIGID_BODIES), "motion")) continue;
        ls_gltf_remark(in, "its joint is left out, as its other body is not in the scene");
        return false;
    }
    for (int side = 0; side < 2; ++side) {
        if (in->roles[nodes[side]].body == LS_GLTF_NONE) ls_gltf_plan_body(in, nodes[side], NULL);
        set->ends[side].body = in->roles[nodes[side]].body;
    }
    return true;
}

static uint32_t count_of_three(uint32_t axes)
{
    return (axes & 1) + (axes >> 1 & 1) + (axes >> 2 & 1);
}

/* A twist can go all the way round, and is measured as the file means it; the two swings are only near that. So the
 * twist goes to a cone's axis, to the only axis that is held in some way, or else to the one that turns farthest. */
static uint32_t choose_lead(const joint_set *set, const gltf_limit *limits, uint32_t count, uint32_t driven)
{
    const uint32_t locked = set->locked >> ABOUT, sliding = ALL_THREE & ~set->locked;
    if (locked == ALL_THREE) return count_of_three(sliding) == 1 ? lowest_bit(sliding) : 0;
    if (count_of_three(locked) == 2) return lowest_bit(ALL_THREE & ~locked);
    double ranges[3];
    uint32_t held = locked;
    for (uint32_t i = 0; i < 3; ++i) ranges[i] = locked >> i & 1 ? 0 : 2 * GLTF_PI + (driven >> (ABOUT + i) & 1);
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t axes = limits[i].axes >> ABOUT;
        if (count_of_three(axes) == 2) return lowest_bit(ALL_THREE & ~axes);
        if (count_of_three(axes) != 1) continue;
        held |= axes;
        ranges[lowest_bit(axes)] = double_min(ranges[lowest_bit(axes)], limits[i].upper - limits[i].lower);
    }
    if (count_of_three(held) == 1 && !(driven >> ABOUT & ~held)) return lowest_bit(held);
    uint32_t widest = 0;
    for (uint32_t i = 1; i < 3; ++i)
        if (ranges[i] > ranges[widest]) widest = i;
    return locked && ranges[widest] <= GLTF_PI ? lowest_bit(locked) : widest;
}

static void name_type(planned_joint *joint)
{
    switch (joint->locked) {
    case LS_LOCK_ALL: joint->def.type = LS_JOINT_FIXED; break;
    case LS_LOCK_TRANSLATION: joint->def.type = LS_JOINT_BALL; break;
    case LS_LOCK_ALL & ~(1 << LS_AXIS_TWIST): joint->def.type = LS_JOINT_HINGE; break;
    case LS_LOCK_ALL & ~(1 << LS_AXIS_X): joint->def.type = LS_JOINT_SLIDER; break;
    default: joint->def.locked = joint->locked;
    }
}

void ls_gltf_plan_joint(importer *in, const cJSON *joint)
{
    gltf_reader *reader = in->reader;
    ls_json_require(reader, joint, "connectedNode");
    ls_json_require(reader, joint, "joint");
    const uint32_t nodes[2] = {reader->node, json_index(reader, joint, "connectedNode", reader->node_count)};
    joint_set set = {
        .in = in, .collide = ls_json_flag(reader, joint, "enableCollision"), .first = in->gltf->joints.count};
    const uint32_t index = json_index(reader, joint, "joint", in->joints.count);
    if (!find_bodies(&set, nodes)) return;
    find_frames(&set, &reader->nodes[nodes[0]], &reader->nodes[nodes[1]]);

    const cJSON *description = json_enter(reader, &in->joints, index);
    gltf_limit limits[3 * MOST_LIMITS];
    const uint32_t limit_count = ls_gltf_read_limits(&set, description, limits);
    const json_list drives = ls_json_list(reader, description, "drives");
    if (drives.count > MOST_LIMITS) ls_gltf_fail(reader, LS_ERROR_LIMIT, "it has more than %d drives", MOST_LIMITS);
    uint32_t driven = 0;
    for (uint32_t i = 0; i < drives.count; ++i) driven |= 1U << ls_gltf_driven_axis(reader, drives.items[i]);
    set.lead = in->gltf->nodes.items[reader->node].joint_axis = choose_lead(&set, limits, limit_count, driven);

    planned_joint *first = ls_gltf_add_joint(&set, ls_gltf_turn_to_lead(set.lead));
    for (uint32_t axis = 0; axis < 6; ++axis) first->locked |= (set.locked >> axis & 1) << engine_axis(&set, axis);
    name_type(first);
    for (uint32_t i = 0; i < limit_count; ++i) ls_gltf_plan_limit(&set, limits[i]);
    for (uint32_t i = 0; i < drives.count; ++i) ls_gltf_plan_drive(&set, drives.items[i]);
    json_leave(reader);
}
