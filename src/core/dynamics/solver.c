#include "core/dynamics/solver.h"

#include "core/base/parallel.h"
#include "core/base/phases.h"
#include "core/dynamics/batches.h"
#include "core/dynamics/step_constants.h"

/* A thread claims this many of a shared group's nodes at a time, and a hook gets no more. */
enum { NODES_AT_A_TIME = 128 };

typedef struct group_layout {
    const ls_group *group;
    ls_step_constants constants;
    ls_solver_work work; /* with no batches */
    uint32_t node_batches, member_batches;
    /* The overflow of a shared group is a portion of its own, and the last. */
    ls_portion_layout *portions;
    uint32_t portion_count;
} group_layout;

typedef struct solve_job {
    const ls_islands *islands;
    const ls_state *state;
    const ls_solver_kernels *kernels;
    const ls_body_hooks *hooks;
    ls_solver_work tables; /* what all groups have in common */
    group_layout shared;
    unsigned char *private_memory;
    size_t private_size;
    ls_phase_share *shares;
    uint32_t workers;
} solve_job;

/* One thread's way through a group. */
typedef struct group_run {
    const solve_job *job;
    const group_layout *layout;
    ls_phase_walker walker;
    uint64_t colours; /* a bit for each that has a batch, the overflow too */
    bool has_joints;
    ls_stage stage;
    uint32_t first_colour, end_colour;
    ls_solver_guest *guest;
} group_run;

static const ls_portion *portion_at(const ls_islands *islands, const group_layout *layout, uint32_t at)
{
    const uint32_t own = (uint32_t)(layout->group - islands->groups.items);
    return &islands->actives.portions.items[at + 1 < layout->portion_count ? islands->groups.count + at : own];
}

/* Gives the group its memory, or only counts it. */
static void deal_group(const solve_job *job, group_layout *layout, uint32_t group, ls_dealer *dealer)
{
    const ls_islands *islands = job->islands;
    const uint32_t width = job->kernels->width;
    layout->group = &islands->groups.items[group];
    layout->portion_count =
        1 + (group == LS_SHARED_GROUP ? islands->actives.portions.count - islands->groups.count : 0);
    layout->portions = ls_deal(dealer, layout->portion_count * (uint64_t)sizeof *layout->portions);
    layout->work = job->tables;
    layout->work.constants = &layout->constants;
    layout->work.member_count = layout->group->body_count;
    layout->node_batches = layout->member_batches = u32_divide_up(layout->group->body_count, width);
    for (uint32_t i = 0; i < layout->portion_count; ++i)
        layout->node_batches += u32_divide_up(portion_at(islands, layout, i)->carried_count, width);
    ls_deal_nodes(&layout->work, layout->node_batches, layout->portion_count, job->kernels, dealer);
    for (uint32_t i = 0, carriers = layout->member_batches; i < layout->portion_count; ++i) {
        const ls_portion *portion = portion_at(islands, layout, i);
        ls_portion_layout dealt = {
            .work = layout->work, .first_carrier = carriers * width, .sink = 1 + layout->node_batches * width + i};
        ls_deal_batches(&dealt, portion, job->kernels, dealer);
        carriers += u32_divide_up(portion->carried_count, width);
        if (layout->portions) layout->portions[i] = dealt;
    }
}

static uint64_t group_memory(const solve_job *job, uint32_t group)
{
    group_layout layout;
    ls_dealer counter = {0};
    deal_group(job, &layout, group, &counter);
    return counter.used;
}

static void open_group(const solve_job *job, group_layout *layout, uint32_t group, void *memory)
{
    ls_dealer dealer = {memory, 0};
    deal_group(job, layout, group, &dealer);
    layout->constants =
        ls_step_constants_for(&read_settings(job->state)->tuning, job->islands->groups.items[group].effort);
}

/* The portions that threads divide among them. The overflow's goes with the last. */
static uint32_t main_portions(const group_layout *layout)
{
    return u32_max(layout->portion_count - 1, 1);
}

static uint32_t with_overflow(const group_layout *layout, uint32_t end)
{
    return end == main_portions(layout) ? layout->portion_count : end;
}

static void lay_out_portions(void *context, uint32_t begin, uint32_t end)
{
    const group_run *run = context;
    const ls_islands *islands = run->job->islands;
    const group_layout *layout = run->layout;
    const uint32_t width = run->job->kernels->width;
    for (uint32_t i = begin; i < with_overflow(layout, end); ++i)
        ls_lay_out_portion(&layout->portions[i], portion_at(islands, layout, i), &islands->actives, run->job->state,
                           run->job->kernels);
    const uint64_t batches = layout->member_batches;
    const uint32_t first = (uint32_t)(batches * begin / main_portions(layout));
    const uint32_t last = (uint32_t)(batches * end / main_portions(layout));
    if (first < last)
        ls_lay_out_members(&layout->work, islands->bodies.items + layout->group->first_body, first, last, width);
}

static void survey_portions(group_run *run)
{
    for (uint32_t i = 0; i < run->layout->portion_count; ++i) {
        const ls_portion_layout *portion = &run->layout->portions[i];
        run->has_joints |= portion->has_joints;
        for (uint32_t colour = 0; colour <= LS_COLOUR_OVERFLOW; ++colour)
            run->colours |= (uint64_t)(portion->colour_starts[colour] < portion->colour_starts[colour + 1]) << colour;
    }
}

static void run_on_nodes(void *context, uint32_t begin, uint32_t end)
{
    const group_run *run = context;
    const ls_solver_work *work = &run->layout->work;
    const ls_body_hooks *hooks = run->job->hooks;
    const uint32_t width = run->job->kernels->width;
    if (run->stage != LS_STAGE_LOAD && run->stage != LS_STAGE_STORE) {
        run->job->kernels->stages[run->stage](work, begin, end);
        return;
    }
    for (uint32_t stop; begin < end; begin = stop) {
        stop = u32_min(begin + NODES_AT_A_TIME / width, end);
        const uint32_t first = u32_min(begin * width, work->member_count);
        const uint32_t members = u32_min(stop * width, work->member_count) - first;
        run->job->kernels->stages[run->stage](work, begin, stop);
        ls_bodies_fn *hook = run->stage == LS_STAGE_LOAD ? hooks->before_moving : hooks->after_moving;
        hook(hooks->context, work->node_slots + first, members);
    }
}

static void run_on_portions(void *context, uint32_t begin, uint32_t end)
{
    const group_run *run = context;
    for (uint32_t i = begin; i < with_overflow(run->layout, end); ++i) {
        const ls_portion_layout *portion = &run->layout->portions[i];
        const uint32_t first = portion->colour_starts[run->first_colour],
                       last = portion->colour_starts[run->end_colour];
        if (first < last) run->job->kernels->stages[run->stage](&portion->work, first, last);
    }
}

static uint32_t group_number(const group_run *run)
{
    return (uint32_t)(run->layout->group - run->job->islands->groups.items);
}

static void run_tasks(void *context, uint32_t begin, uint32_t end)
{
    const group_run *run = context;
    for (uint32_t task = begin; task < end; ++task)
        run->guest->after_stage(run->guest, &run->layout->work, run->stage, group_number(run), task);
}

static void run_guests(group_run *run, ls_stage stage)
{
    run->stage = stage;
    for (run->guest = run->job->islands->guests; run->guest; run->guest = run->guest->next) {
        const uint32_t tasks = run->guest->count_tasks(run->guest, group_number(run));
        if (tasks) ls_share_phase(&run->walker, tasks, 1, run_tasks, run);
    }
}

static void run_kernels(group_run *run, ls_stage stage)
{
    const group_layout *layout = run->layout;
    run->stage = stage;
    if (stage_is_on_nodes(stage)) {
        ls_share_phase(&run->walker, stage == LS_STAGE_STORE ? layout->member_batches : layout->node_batches,
                       NODES_AT_A_TIME / run->job->kernels->width, run_on_nodes, run);
    } else if (layout->portion_count == 1) {
        run->first_colour = 0;
        run->end_colour = LS_COLOUR_OVERFLOW + 1;
        run_on_portions(run, 0, 1);
    } else {
        for (uint64_t left = run->colours; left; left &= left - 1) {
            run->first_colour = lowest_bit(left);
            run->end_colour = run->first_colour + 1;
            ls_share_phase(&run->walker, main_portions(layout), 1, run_on_portions, run);
        }
    }
}

static void run_stage(group_run *run, ls_stage stage)
{
    run_kernels(run, stage);
    run_guests(run, stage);
}

static void run_group(const solve_job *job, const group_layout *layout, ls_phase_walker walker)
{
    group_run run = {.job = job, .layout = layout, .walker = walker};
    ls_share_phase(&run.walker, main_portions(layout), 1, lay_out_portions, &run);
    survey_portions(&run);
    if (run.has_joints) run_kernels(&run, LS_STAGE_TENSION);
    run_guests(&run, LS_STAGE_TENSION);
    run_stage(&run, LS_STAGE_LOAD);
    run_stage(&run, LS_STAGE_PREPARE);
    for (uint32_t substep = 0; substep < layout->constants.substeps; ++substep) {
        if (substep > 0) run_stage(&run, LS_STAGE_ADVANCE);
        for (uint32_t i = 0; i < layout->constants.iterations; ++i) run_stage(&run, LS_STAGE_SOLVE);
        run_stage(&run, LS_STAGE_INTEGRATE);
        for (uint32_t i = 0; i < layout->constants.iterations; ++i) run_stage(&run, LS_STAGE_RELAX);
    }
    run_stage(&run, LS_STAGE_FINISH);
    run_kernels(&run, LS_STAGE_STORE);
}

static void solve_alone(const solve_job *job, uint32_t group, uint32_t worker)
{
    group_layout layout;
    open_group(job, &layout, group, job->private_memory + worker * job->private_size);
    run_group(job, &layout, (ls_phase_walker){.workers = 1});
}

static void solve_private_groups(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    for (uint32_t i = begin; i < end; ++i) solve_alone(context, LS_FIRST_PRIVATE_GROUP + i, worker);
}

static void take_part(void *context, uint32_t worker)
{
    const solve_job *job = context;
    run_group(job, &job->shared, (ls_phase_walker){.shares = job->shares, .worker = worker, .workers = job->workers});
}

static void solve_shared_group(solve_job *job, const ls_job_system *jobs, unsigned char *memory)
{
    ls_phase_share shares[LS_MAX_THREADS];
    open_group(job, &job->shared, LS_SHARED_GROUP, memory);
    job->workers = u32_min(jobs->thread_count, main_portions(&job->shared));
    job->shares = memset(shares, 0, job->workers * sizeof *shares);
    ls_run_workers(jobs, job->workers, take_part, job);
    job->shares = NULL;
}

void ls_solver_free(ls_solver *solver, const ls_allocator *allocator)
{
    ls_release(allocator, solver->memory, solver->size, 1);
    LS_FREE(allocator, solver->drifts);
}

static bool reserve_bytes(ls_solver *solver, const ls_allocator *allocator, uint64_t size)
{
    if (size <= solver->size) return true;
    const uint64_t roomy = size + size / 4;
    unsigned char *memory = roomy < SIZE_MAX ? ls_allocate(allocator, (size_t)roomy, 1) : NULL;
    if (!memory) return false;
    ls_release(allocator, solver->memory, solver->size, 1);
    solver->memory = memory;
    solver->size = (size_t)roomy;
    return true;
}

/* For a group of that many portions, however the constraints fall among them. */
static uint64_t most_memory(const ls_solver_kernels *kernels, uint32_t portions, uint32_t bodies, uint32_t constraints,
                            uint32_t joints)
{
    ls_portion_layout layout;
    ls_dealer counter = {0};
    const uint32_t slack = 3 * LS_COLOURS * portions;
    const ls_portion all = {.active_count = constraints + u32_min(constraints, slack) * kernels->width,
                            .framed_count = joints + u32_min(joints, slack) * kernels->width,
                            .colours = UINT32_MAX};
    ls_deal(&counter, portions * (uint64_t)(sizeof layout + 5 * (size_t)LS_ALIGNMENT));
    ls_deal_nodes(&layout.work, (bodies + constraints) / kernels->width + portions + 1, portions, kernels, &counter);
    ls_deal_batches(&layout, &all, kernels, &counter);
    return counter.used;
}

bool ls_solver_reserve(ls_solver *solver, const ls_allocator *allocator, const ls_solver_kernels *kernels,
                       uint32_t thread_count, uint32_t bodies, uint32_t constraints, uint32_t joints)
{
    const uint32_t weight = bodies + constraints, most = ls_most_private_weight(weight, thread_count);
    const uint32_t portions = ls_most_shared_portions(weight, thread_count) + 1;
    /* A constraint on one dynamic body weighs only a half. */
    const uint64_t alone =
        most_memory(kernels, 1, u32_min(most, bodies), u32_min(2 * most, constraints), u32_min(2 * most, joints));
    const uint64_t shared = weight > most ? most_memory(kernels, portions, bodies, constraints, joints) : 0;
    return reserve_bytes(solver, allocator, shared + thread_count * alone);
}

static ls_solver_work tables_of(const ls_solver *solver, const ls_state *state)
{
    return (ls_solver_work){.bodies = (ls_body_record *)state->tables[LS_SECTION_BODIES].records,
                            .joints = (ls_joint_record *)state->tables[LS_SECTION_JOINTS].records,
                            .joint_frames = (ls_joint_frame_record *)state->tables[LS_SECTION_JOINT_FRAMES].records,
                            .joint_axes = (ls_joint_axis_record *)state->tables[LS_SECTION_JOINT_DRIVES].records,
                            .contacts = (ls_contact_record *)state->tables[LS_SECTION_CONTACTS].records,
                            .drifts = solver->drifts.items,
                            .first_awake_contact = state->tables[LS_SECTION_CONTACTS].resting};
}

/* A constraint with no colour has a batch to itself. Where those are many and the most, wide batches would only
 * multiply the memory: a thousand bodies at one point would take gigabytes. */
static bool is_mostly_overflow(const ls_actives *actives)
{
    enum { MANY = 4096 };
    uint64_t overflow = 0, all = 0;
    for (uint32_t i = 0; i < actives->portions.count; ++i) {
        overflow += actives->portions.items[i].overflow_count;
        all += actives->portions.items[i].active_count;
    }
    return overflow > MANY && 2 * overflow > all;
}

bool ls_solve(ls_solver *solver, const ls_islands *islands, ls_state *state, const ls_solver_kernels *kernels,
              const ls_job_system *jobs, const ls_body_hooks *hooks)
{
    const ls_group *groups = islands->groups.items;
    if (!islands->groups.count) return true;
    const bool shares = groups[LS_SHARED_GROUP].body_count;
    const uint32_t private_groups = islands->groups.count - LS_FIRST_PRIVATE_GROUP;
    solve_job job = {.islands = islands,
                     .state = state,
                     .kernels = is_mostly_overflow(&islands->actives) ? &ls_solver_kernels_scalar : kernels,
                     .hooks = hooks,
                     .tables = tables_of(solver, state)};
    const uint32_t workers = u32_min(jobs->thread_count, u32_max(private_groups, 1));
    const uint64_t shared_size = shares ? group_memory(&job, LS_SHARED_GROUP) : 0;
    uint64_t private_size = 0;
    for (uint32_t i = LS_KINEMATIC_GROUP; i < islands->groups.count; ++i) {
        const uint64_t size = group_memory(&job, i);
        if (size > private_size) private_size = size;
    }
    if (!reserve_bytes(solver, state_allocator(state), shared_size + workers * private_size)) return false;
    job.private_memory = solver->memory + shared_size;
    job.private_size = (size_t)private_size;
    if (shares) solve_shared_group(&job, jobs, solver->memory);
    ls_parallel_for(jobs, private_groups, 1, solve_private_groups, &job);
    if (groups[LS_KINEMATIC_GROUP].body_count) solve_alone(&job, LS_KINEMATIC_GROUP, 0);
    return true;
}
