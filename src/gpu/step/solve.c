/* The second half of a step, up to the bodies' new poses. */
#include "core/world/module.h"
#include "core/world/step_parts.h"
#include "gpu/step/fleet.h"

static void hand_over(ls_member *member)
{
    ls_pose_clock *poses = &member->world->poses;
    poses->stepped_at = ++poses->now;
    member->going_stale = LS_FETCH_ALL;
}

static bool run_modules(const ls_fleet *fleet, ls_member *member)
{
    (void)fleet;
    member->has_changed = true;
    return ls_step_let_modules_wake(member->world);
}

static bool let_modules_act(ls_fleet *fleet)
{
    bool any_acts = false;
    LS_EACH_MEMBER (member, fleet) {
        if (!member->is_hosted || !ls_modules_act_in(&member->world->state, LS_AFTER_COLLIDING)) continue;
        ls_want_kinds(member->world, LS_FETCH_ALL);
        any_acts = true;
    }
    if (!any_acts) return true;
    if (!ls_fetch(fleet)) return false;
    ls_each_hosted_member(fleet, run_modules);
    return true;
}

static bool begin_half(const ls_fleet *fleet, ls_member *member)
{
    const ls_world *world = member->world;
    const bool has_edits = world->edits.changes.count || world->edits.disabled.count;
    (void)fleet;
    /* A module may bring an island to rest after the device has judged it. */
    ls_member_set_flags(member, member->is_hosted ? LS_MIRROR_LISTS_ISLANDS : 0);
    member->is_hosted |= has_edits;
    member->pauses = has_edits || ls_modules_act_in(&world->state, LS_BEFORE_ISLANDS);
    if (member->pauses)
        member->going_stale = LS_FETCH_CONTACTS;
    else
        hand_over(member);
    return true;
}

static void survey(ls_fleet *fleet)
{
    ls_device_fill(fleet->device, fleet->work.list_heads, 0xff,
                   fleet->work.totals[LS_MIRRORED_SHAPES] * sizeof(uint32_t));
    LS_LAUNCH_OVER(fleet, list_footings, CONTACTS);
    LS_LAUNCH_OVER(fleet, find_seams, CONTACTS);
    LS_LAUNCH_OVER(fleet, survey_contacts, CONTACTS);
}

/* A guest of the solver works on the host's nodes, so a step that has one is solved there. */
static bool survey_on_host(const ls_fleet *fleet, ls_member *member)
{
    ls_world *world = member->world;
    if (!member->pauses) return true;
    if (!ls_step_survey(world)) return false;
    if (world->islands.guests) {
        ls_member_set_flags(member, LS_MIRROR_IDLE);
        return ls_step_solve(world, fleet->clock);
    }
    ls_member_set_flags(member, member->flags | LS_MIRROR_HOST_WATCHES);
    member->has_changed = true;
    hand_over(member);
    return true;
}

/* The host surveys the worlds that pause a second time, to the same effect, for the edits and modules that follow. */
static bool pause_for_host(ls_fleet *fleet)
{
    bool pauses = false;
    LS_EACH_MEMBER (member, fleet) {
        if (member->pauses) ls_want_kinds(member->world, LS_FETCH_ALL);
        pauses |= member->pauses;
    }
    if (!pauses) return true;
    if (!ls_fetch(fleet)) return false;
    ls_each_hosted_member(fleet, survey_on_host);
    return ls_arrange(fleet);
}

static bool plan_islands(ls_fleet *fleet, ls_plan *plan)
{
    ls_step_work *work = &fleet->work;
    const uint32_t constraints = work->totals[LS_MIRRORED_JOINTS] + work->totals[LS_MIRRORED_CONTACTS];
    ls_device_fill(fleet->device, work->plan, 0, sizeof *plan);
    ls_device_fill(fleet->device, work->summaries, 0, fleet->count * sizeof(ls_summary));
    LS_LAUNCH_OVER(fleet, seat_bodies, BODIES);
    LS_LAUNCH(fleet->device, connect_constraints, constraints, work);
    LS_LAUNCH_OVER(fleet, gather_islands, BODIES);
    LS_LAUNCH_OVER(fleet, pace_islands, BODIES);
    for (work->table = 0; work->table < LS_MIRRORED_COUNT; ++work->table) {
        const uint32_t total = work->totals[work->table];
        if (work->table == LS_MIRRORED_BODIES || work->table == LS_MIRRORED_CONTACTS)
            LS_LAUNCH(fleet->device, tally_runs, total / LS_ROW_RUN, work);
        if (work->table == LS_MIRRORED_FRAMES || work->table == LS_MIRRORED_AXES)
            LS_LAUNCH(fleet->device, find_joint_parts, total, work);
    }
    ls_device_sort(fleet->device, work->keys, work->sorted_constraints, constraints, LS_GROUP_KEY_BITS);
    LS_LAUNCH(fleet->device, find_groups, constraints + 1, work);
    ls_device_download(fleet->device, plan, work->plan, sizeof *plan);
    return ls_fleet_wait(fleet);
}

static void order_overflow(ls_fleet *fleet, const ls_plan *plan)
{
    static const uint32_t key_bits[LS_OVERFLOW_SORTS] = {48, 64, 64, 32};
    ls_step_work *work = &fleet->work;
    const uint32_t first = plan->starts[LS_OVERFLOW_GROUP], count = plan->starts[LS_INACTIVE_GROUP] - first;
    for (work->pass = 0; count > 1 && work->pass < LS_OVERFLOW_SORTS; ++work->pass) {
        LS_LAUNCH(fleet->device, key_overflow, count, work);
        ls_device_sort(fleet->device, work->keys + first, work->sorted_constraints + first, count,
                       key_bits[work->pass]);
    }
}

/* At most an eighth more, so that a launch keeps its size in the graph while a few contacts come and go. */
static uint32_t rounded_up(uint32_t count)
{
    uint32_t grain = 8;
    while (16 * (uint64_t)grain <= count) grain *= 2;
    return u32_divide_up(count, grain) * grain;
}

static ls_kernel_id kernel_of_group(uint32_t group, ls_stage stage)
{
    if (group == LS_OVERFLOW_GROUP) return LS_KERNEL_stage_on_overflow;
    if (group % 2 == 0) return LS_KERNEL_stage_on_joints;
    switch (stage) {
    case LS_STAGE_PREPARE: return LS_KERNEL_prepare_colour;
    case LS_STAGE_SOLVE: return LS_KERNEL_solve_colour;
    case LS_STAGE_RELAX: return LS_KERNEL_relax_colour;
    case LS_STAGE_FINISH: return LS_KERNEL_finish_colour;
    default: return LS_KERNEL_COUNT;
    }
}

static void launch_stage(ls_fleet *fleet, const ls_plan *plan, ls_stage stage, uint32_t iterations)
{
    ls_step_work *work = &fleet->work;
    work->stage = stage;
    if (stage_is_on_nodes(stage)) {
        const uint32_t spares = plan->has_carriers && stage != LS_STAGE_STORE ? plan->starts[LS_INACTIVE_GROUP] : 0;
        LS_LAUNCH(fleet->device, stage_on_nodes, work->totals[LS_MIRRORED_BODIES] + rounded_up(spares), work);
        return;
    }
    for (work->iteration = 0; work->iteration < iterations; ++work->iteration)
        for (work->group = 0; work->group <= LS_OVERFLOW_GROUP; ++work->group) {
            const uint32_t count = plan->starts[work->group + 1] - plan->starts[work->group];
            const ls_kernel_id kernel = kernel_of_group(work->group, stage);
            if (count && kernel != LS_KERNEL_COUNT)
                ls_device_launch(fleet->device, kernel, rounded_up(count), work, sizeof *work);
        }
}

static uint32_t iterations_in(const ls_plan *plan, uint32_t substep)
{
    uint32_t most = 0;
    for (; substep < LS_MAX_SOLVER_COUNT; ++substep) most = u32_max(most, plan->iterations[substep]);
    return most;
}

/* The order of run_group in core/dynamics/solver.c. */
static void launch_solver(ls_fleet *fleet, const ls_plan *plan)
{
    ls_step_work *work = &fleet->work;
    work->pass = work->table = work->stage = work->group = work->substep = work->iteration = 0;
    ls_device_begin_sequence(fleet->device);
    LS_LAUNCH_OVER(fleet, post_bodies, BODIES);
    LS_LAUNCH(fleet->device, post_constraints, rounded_up(plan->starts[LS_INACTIVE_GROUP]), work);
    launch_stage(fleet, plan, LS_STAGE_TENSION, 1);
    launch_stage(fleet, plan, LS_STAGE_LOAD, 1);
    launch_stage(fleet, plan, LS_STAGE_PREPARE, 1);
    for (uint32_t iterations; (iterations = iterations_in(plan, work->substep)) > 0; ++work->substep) {
        if (work->substep > 0) launch_stage(fleet, plan, LS_STAGE_ADVANCE, 1);
        launch_stage(fleet, plan, LS_STAGE_SOLVE, iterations);
        launch_stage(fleet, plan, LS_STAGE_INTEGRATE, 1);
        launch_stage(fleet, plan, LS_STAGE_RELAX, iterations);
    }
    work->substep = 0;
    launch_stage(fleet, plan, LS_STAGE_FINISH, 1);
    launch_stage(fleet, plan, LS_STAGE_STORE, 1);
    ls_device_end_sequence(fleet->device);
}

bool ls_solve_on_device(ls_fleet *fleet)
{
    ls_plan plan;
    if (!let_modules_act(fleet)) return false;
    ls_each_member(fleet, begin_half);
    if (!ls_arrange(fleet)) return false;
    survey(fleet);
    if (!pause_for_host(fleet)) return false;
    LS_LAUNCH_OVER(fleet, watch_contacts, CONTACTS);
    ls_fit_tree(fleet);
    if (!plan_islands(fleet, &plan) || !ls_arrange_solver(fleet, plan.starts[LS_INACTIVE_GROUP])) return false;
    ls_fleet_lap(fleet, &fleet->times.islands_ns);
    order_overflow(fleet, &plan);
    if (iterations_in(&plan, 0)) launch_solver(fleet, &plan);
    return true;
}
