/* The solver's stages, with a thread for each batch of one lane. Islands with different substeps share the launches,
 * and a thread sits out those that its island does not have. */
#pragma once
#include "gpu/kernels/islands.h"

#include "core/dynamics/kernels/stages.h"

/* A thread for each frame or axis, as `work->table` says. */
LS_KERNEL void find_joint_parts(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_at(work, work->table, thread);
    if (spot.status != LS_ROW_AWAKE) return;
    const uint32_t joint = owners_of(spot.state, work->table, spot.id)[0];
    ls_joint_part_ids *parts = &work->joint_parts[place_of(work, LS_MIRRORED_JOINTS, spot.member, joint)];
    if (work->table == LS_MIRRORED_FRAMES)
        parts->frame = spot.id;
    else
        parts->axes[read_joint_axis(spot.state, spot.id)->axis] = spot.id;
}

/* `index` is the node's number less one. */
LS_KERNEL void post_node(const ls_step_work *work, uint32_t index, uint32_t member, uint32_t body, uint32_t island)
{
    const ls_node_post post = {member, island, island == LS_NONE ? 0 : work->constants[island].substeps};
    work->node_posts[index] = post;
    work->node_ids[index] = body;
    memset(&work->nodes[index + 1], 0, sizeof(ls_node));
}

LS_KERNEL void post_bodies(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_at(work, LS_MIRRORED_BODIES, thread);
    post_node(work, thread, spot.member, spot.id, work->seats[thread].island);
    if (thread > 0) return;
    memset(work->nodes, 0, sizeof(ls_node));
    memset(work->masses, 0, sizeof(ls_node_mass));
    work->nodes[0].turn = quat_identity();
}

/* Returns the post's `frame`. */
LS_KERNEL uint32_t post_frame(const ls_step_work *work, ls_spot joint)
{
    const ls_joint_part_ids *parts = &work->joint_parts[place_of(work, LS_MIRRORED_JOINTS, joint.member, joint.id)];
    const ls_joint_frame_record *frame = read_joint_frame(joint.state, parts->frame);
    const uint32_t place = place_of(work, LS_MIRRORED_FRAMES, joint.member, parts->frame);
    ls_framed_batch *batch = &work->framed_batches[place];
    batch->locked = frame->locked;
    batch->driven = frame->axes;
    batch->frames[0] = parts->frame;
    LS_EACH_AXIS (axis, frame->axes) batch->axes[axis][0] = parts->axes[axis];
    return place + 1;
}

LS_KERNEL void post_constraints(const ls_step_work *work, uint32_t thread)
{
    if (thread >= work->plan->starts[LS_INACTIVE_GROUP]) return;
    const uint32_t number = work->sorted_constraints[thread], spare = work->totals[LS_MIRRORED_BODIES] + thread;
    const ls_constraint_kind kind = kind_of_constraint(work, number);
    const ls_spot spot = spot_of_constraint(work, number);
    const ls_constraint_link *link = constraint_link(spot.state, kind, spot.id);
    ls_constraint_post post;
    post.member = spot.member;
    post.island = island_of_constraint(work, spot.member, link);
    post.id = spot.id;
    post.frame = kind == LS_JOINTS && read_joint(spot.state, spot.id)->framed ? post_frame(work, spot) : 0;
    post.iterations = (uint16_t)work->constants[post.island].iterations;
    post.substeps = (uint8_t)work->constants[post.island].substeps;
    post.point_count = link->point_count;
    uint32_t carrier = LS_NONE;
    for (int side = 0; side < 2; ++side) {
        const uint32_t place = place_of(work, LS_MIRRORED_BODIES, spot.member, link->bodies[side]);
        const uint32_t parent = work->seats[place].parent;
        post.bodies[side] = link->bodies[side];
        post.nodes[side] = parent == SEAT_STILL ? 0 : 1 + (parent == SEAT_CARRIER ? spare : place);
        if (parent == SEAT_CARRIER) carrier = link->bodies[side];
    }
    post_node(work, spare, spot.member, carrier, carrier == LS_NONE ? LS_NONE : post.island);
    work->constraint_posts[thread] = post;
}

/* The core's kernels take ids as they would slots. */
LS_KERNEL ls_solver_work solver_work_of(const ls_step_work *work, uint32_t member, uint32_t island)
{
    const ls_mirrored_table *tables = work->mirrors[member].tables;
    const ls_solver_work solver = {&work->constants[island],
                                   (ls_body_record *)(void *)tables[LS_MIRRORED_BODIES].records,
                                   (ls_joint_record *)(void *)tables[LS_MIRRORED_JOINTS].records,
                                   (ls_joint_frame_record *)(void *)tables[LS_MIRRORED_FRAMES].records,
                                   (ls_joint_axis_record *)(void *)tables[LS_MIRRORED_AXES].records,
                                   (ls_contact_record *)(void *)tables[LS_MIRRORED_CONTACTS].records,
                                   NULL,
                                   0,
                                   work->node_ids,
                                   UINT32_MAX,
                                   work->nodes,
                                   work->masses,
                                   work->node_lanes,
                                   NULL,
                                   NULL,
                                   work->framed_batches,
                                   work->framed_lanes};
    return solver;
}

LS_KERNEL void stage_on_nodes(const ls_step_work *work, uint32_t thread)
{
    if (thread >= work->totals[LS_MIRRORED_BODIES] + work->plan->starts[LS_INACTIVE_GROUP]) return;
    const ls_node_post post = work->node_posts[thread];
    if (work->substep >= post.substeps) return;
    const ls_solver_work solver = solver_work_of(work, post.member, post.island);
    run_on_bodies(&solver, (ls_stage)work->stage, thread);
}

/* `at` counts the sorted constraints. `kind` and `stage` are constants where they can be, for lean code. */
LS_KERNEL void run_on_post(const ls_step_work *work, ls_constraint_kind kind, ls_stage stage, uint32_t at)
{
    const ls_constraint_post post = work->constraint_posts[at];
    if (work->substep >= post.substeps || work->iteration >= post.iterations) return;
    ls_solver_work solver = solver_work_of(work, post.member, post.island);
    ls_batch batch;
    batch.slots[0] = post.id;
    for (int side = 0; side < 2; ++side) {
        batch.nodes[side][0] = post.nodes[side];
        batch.sinks[side][0] = post.nodes[side] ? post.nodes[side] : 1 + work->totals[LS_MIRRORED_BODIES] + at;
        batch.body_slots[side][0] = post.bodies[side];
    }
    batch.count = 1;
    batch.point_count = post.point_count;
    batch.framed = post.frame;
    contact_lanes *lanes = (contact_lanes *)work->constraint_lanes + at;
    if (kind == LS_CONTACTS) {
        solver.drifts = &mirrored_contact(&work->mirrors[post.member], post.id)->drift;
        solver.first_awake_contact = post.id;
        run_on_contacts(&solver, stage, &batch, lanes);
    } else if (post.frame) {
        run_on_framed_joints(&solver, stage, &batch, (joint_lanes *)(void *)lanes);
    } else {
        run_on_joints(&solver, stage, &batch, (joint_lanes *)(void *)lanes);
    }
}

LS_KERNEL void run_on_group(const ls_step_work *work, ls_constraint_kind kind, ls_stage stage, uint32_t thread)
{
    const uint32_t at = work->plan->starts[work->group] + thread;
    if (at < work->plan->starts[work->group + 1]) run_on_post(work, kind, stage, at);
}

LS_KERNEL void stage_on_joints(const ls_step_work *work, uint32_t thread)
{
    run_on_group(work, LS_JOINTS, (ls_stage)work->stage, thread);
}

#define LS_CONTACT_STAGE(name, stage)                              \
    LS_KERNEL void name(const ls_step_work *work, uint32_t thread) \
    {                                                              \
        run_on_group(work, LS_CONTACTS, stage, thread);            \
    }

LS_CONTACT_STAGE(prepare_colour, LS_STAGE_PREPARE)
LS_CONTACT_STAGE(solve_colour, LS_STAGE_SOLVE)
LS_CONTACT_STAGE(relax_colour, LS_STAGE_RELAX)
LS_CONTACT_STAGE(finish_colour, LS_STAGE_FINISH)

/* The thread of an island's first constraint with no colour does them all, in their order. */
LS_KERNEL void stage_on_overflow(const ls_step_work *work, uint32_t thread)
{
    const ls_constraint_post *posts = work->constraint_posts;
    const uint32_t first = work->plan->starts[LS_OVERFLOW_GROUP] + thread, end = work->plan->starts[LS_INACTIVE_GROUP];
    if (first >= end || (thread > 0 && posts[first - 1].island == posts[first].island)) return;
    for (uint32_t at = first; at < end && posts[at].island == posts[first].island; ++at)
        run_on_post(work, posts[at].point_count ? LS_CONTACTS : LS_JOINTS, (ls_stage)work->stage, at);
}
