#include "core/dynamics/solver.h"

#include "core/base/parallel.h"
#include "core/dynamics/batches.h"

#include <stdatomic.h>

#define TAU 6.28318531f

/* A thread claims this many lanes of a shared stage at a time. */
enum { LANES_FOR_EACH_CLAIM = 64 };

/* How far one thread's share of the shared group has been claimed, counted over all phases. */
typedef struct share {
    _Alignas(LS_ALIGNMENT) atomic_uint claimed;
} share;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): each counter has a cache line to itself */
typedef struct solve_job {
    share shares[LS_MAX_THREADS];
    _Alignas(LS_ALIGNMENT) atomic_uint finished_claims;
    _Alignas(LS_ALIGNMENT) atomic_uint next_group;
    _Alignas(LS_ALIGNMENT) const ls_islands *islands;
    const ls_state *state;
    const ls_solver_kernels *kernels;
    const ls_contact_extras *extras;
    ls_group_layout shared;
    unsigned char *private_memory;
    size_t private_size;
    uint32_t workers;
} solve_job;

/* One thread's way through the shared group. */
typedef struct sharer {
    solve_job *job;
    uint32_t worker;
    uint32_t claims; /* in each share, over the phases so far */
} sharer;

static ls_softness soften(float hertz, float damping, float substep)
{
    const float frequency = TAU * hertz, drag = 2.0f * damping + substep * frequency;
    const float firmness = substep * frequency * drag;
    return (ls_softness){frequency / drag, firmness / (1.0f + firmness)};
}

static ls_step_constants constants_for(const ls_tuning *tuning, ls_effort effort)
{
    const bool small_steps = tuning->solver == LS_SOLVER_TGS;
    const uint32_t substeps = small_steps ? effort.substeps : 1;
    const float rate = (float)(tuning->rate * substeps), substep = 1.0f / rate;
    /* More substeps than the world's are spent on stiffness. */
    const float stiffening = (float)effort.substeps / (float)tuning->substeps;
    /* A large box rocks for ever on a small one above about 0.15 of the substep rate, and a long chain of joints gains
     * energy above 0.32; iterations raise both by about their root. Contacts with what cannot move are stiffer, so that
     * a load does not press a body into the ground. */
    const uint32_t iterations = effort.iterations * (small_steps ? 1U : effort.substeps);
    const float pace = rate * float_sqrt((float)iterations);
    const float contact_hertz = float_min(stiffening * tuning->contact_hertz, 0.15f * pace);
    /* Near that limit a chain has almost no damping left, and a beam of fixed joints would ring for ever. */
    const float joint_hertz = float_min(stiffening * tuning->joint_hertz, 0.3f * pace);
    return (ls_step_constants){.tuning = *tuning,
                               .substeps = substeps,
                               .iterations = iterations,
                               .step = 1.0f / (float)tuning->rate,
                               .substep = substep,
                               .substep_rate = rate,
                               .from_record = (float)tuning->substeps / (float)substeps,
                               .to_record = (float)substeps / (float)tuning->substeps,
                               .contact = soften(contact_hertz, tuning->contact_damping, substep),
                               .anchored_contact = soften(2.0f * contact_hertz, tuning->contact_damping, substep),
                               .joint = soften(joint_hertz, tuning->joint_damping, substep),
                               .rigid_joint =
                                   soften(float_min(joint_hertz, 0.26f * pace), 2.5f * tuning->joint_damping, substep)};
}

/* A phase is batches that may run in any order. Each thread takes its own share of them, which it is likely to have in
 * its cache, then helps with the others', then waits for the claims that other threads have begun. */
static void share_phase(sharer *self, ls_stage stage, uint32_t begin, uint32_t end, uint32_t claim_size)
{
    solve_job *job = self->job;
    if (begin == end) return;
    /* Every share has as many claims, though the last ones may be empty. */
    const uint32_t share_size = u32_max(u32_divide_up(end - begin, job->workers), claim_size);
    const uint32_t first_claim = self->claims;
    self->claims += u32_divide_up(share_size, claim_size);
    const uint32_t goal = self->claims * job->workers;
    for (uint32_t i = 0; i < job->workers && atomic_load(&job->finished_claims) < goal; ++i) {
        const uint32_t owner = (self->worker + i) % job->workers, start = begin + owner * share_size;
        atomic_uint *claimed = &job->shares[owner].claimed;
        uint32_t finished = 0;
        for (unsigned claim = atomic_load(claimed); claim < self->claims;) {
            if (!atomic_compare_exchange_weak(claimed, &claim, claim + 1)) continue;
            const uint32_t first = start + (claim++ - first_claim) * claim_size;
            const uint32_t last = u32_min(first + claim_size, u32_min(start + share_size, end));
            if (first < last) job->kernels->stages[stage](&job->shared.work, first, last);
            ++finished;
        }
        if (finished) atomic_fetch_add(&job->finished_claims, finished);
    }
    for (uint32_t turns = 0; atomic_load(&job->finished_claims) < goal;) ls_wait_briefly(&turns);
}

/* `self` is NULL for a group that one thread has to itself. */
static void run_stage(const solve_job *job, const ls_group_layout *layout, sharer *self, ls_stage stage)
{
    const uint32_t *starts = layout->colour_starts, batches = starts[LS_COLOUR_OVERFLOW + 1];
    const uint32_t node_batches = stage == LS_STAGE_STORE ? layout->member_batches : layout->node_batches;
    const uint32_t claim_size = LANES_FOR_EACH_CLAIM / job->kernels->width;
    if (!self) {
        job->kernels->stages[stage](&layout->work, 0, stage_is_on_nodes(stage) ? node_batches : batches);
    } else if (stage_is_on_nodes(stage)) {
        share_phase(self, stage, 0, node_batches, 2 * claim_size);
    } else {
        for (uint32_t colour = 0; colour < LS_COLOURS; ++colour)
            share_phase(self, stage, starts[colour], starts[colour + 1], claim_size);
        /* The overflow's order matters, so it is one claim. */
        share_phase(self, stage, starts[LS_COLOUR_OVERFLOW], batches, batches);
    }
}

static void run_step(const solve_job *job, const ls_group_layout *layout, sharer *self)
{
    if (layout->has_joints) run_stage(job, layout, self, LS_STAGE_TENSION);
    run_stage(job, layout, self, LS_STAGE_LOAD);
    run_stage(job, layout, self, LS_STAGE_PREPARE);
    for (uint32_t substep = 0; substep < layout->constants.substeps; ++substep) {
        if (substep > 0) run_stage(job, layout, self, LS_STAGE_ADVANCE);
        for (uint32_t i = 0; i < layout->constants.iterations; ++i) run_stage(job, layout, self, LS_STAGE_SOLVE);
        run_stage(job, layout, self, LS_STAGE_INTEGRATE);
        for (uint32_t i = 0; i < layout->constants.iterations; ++i) run_stage(job, layout, self, LS_STAGE_RELAX);
    }
    run_stage(job, layout, self, LS_STAGE_FINISH);
    run_stage(job, layout, self, LS_STAGE_STORE);
}

static void lay_out(const solve_job *job, ls_group_layout *layout, uint32_t group, unsigned char *memory)
{
    ls_lay_out_group(layout, &job->islands->groups.items[group], job->islands, job->state, job->kernels, memory);
    layout->constants = constants_for(&read_settings(job->state)->tuning, job->islands->groups.items[group].effort);
    layout->work.constants = &layout->constants;
    layout->work.extras = job->extras;
    layout->work.first_awake_contact = job->state->tables[LS_SECTION_CONTACTS].resting;
}

static void solve_alone(const solve_job *job, uint32_t group, uint32_t worker)
{
    ls_group_layout layout;
    lay_out(job, &layout, group, job->private_memory + worker * job->private_size);
    run_step(job, &layout, NULL);
}

static void solve_groups(void *context, uint32_t worker)
{
    solve_job *job = context;
    for (uint32_t group; (group = atomic_fetch_add(&job->next_group, 1)) < job->islands->groups.count;)
        solve_alone(job, group, worker);
    sharer self = {job, worker, 0};
    if (job->islands->groups.items[LS_SHARED_GROUP].body_count) run_step(job, &job->shared, &self);
}

void ls_solver_free(ls_solver *solver, const ls_allocator *allocator)
{
    ls_release(allocator, solver->memory, solver->size, 1);
    LS_FREE(allocator, solver->extras);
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

bool ls_solver_reserve(ls_solver *solver, const ls_allocator *allocator, const ls_solver_kernels *kernels,
                       uint32_t thread_count, uint32_t bodies, uint32_t constraints, uint32_t joints)
{
    const ls_group all = {
        .body_count = bodies, .active_count = constraints, .carried_count = constraints, .framed_count = joints};
    const uint32_t most = ls_most_private_weight(bodies + constraints, thread_count);
    const ls_group one = {.body_count = u32_min(most, bodies),
                          .active_count = u32_min(most, constraints),
                          .carried_count = u32_min(most, constraints),
                          .framed_count = u32_min(most, joints)};
    return reserve_bytes(solver, allocator,
                         (thread_count > 1 ? ls_group_memory(&all, kernels) : 0) +
                             thread_count * ls_group_memory(&one, kernels));
}

bool ls_solve(ls_solver *solver, const ls_islands *islands, ls_state *state, const ls_solver_kernels *kernels,
              const ls_job_system *jobs)
{
    const ls_group *groups = islands->groups.items;
    if (!islands->groups.count) return true;
    const uint32_t workers =
        groups[LS_SHARED_GROUP].body_count
            ? jobs->thread_count
            : u32_min(jobs->thread_count, u32_max(islands->groups.count - LS_FIRST_PRIVATE_GROUP, 1));
    const uint64_t shared_size = ls_group_memory(&groups[LS_SHARED_GROUP], kernels);
    uint64_t private_size = 0;
    for (uint32_t i = LS_KINEMATIC_GROUP; i < islands->groups.count; ++i) {
        const uint64_t size = ls_group_memory(&groups[i], kernels);
        if (size > private_size) private_size = size;
    }
    if (!reserve_bytes(solver, state_allocator(state), shared_size + workers * private_size)) return false;

    solve_job job = {.next_group = LS_FIRST_PRIVATE_GROUP,
                     .islands = islands,
                     .state = state,
                     .kernels = kernels,
                     .extras = solver->extras.items,
                     .private_memory = solver->memory + shared_size,
                     .private_size = (size_t)private_size,
                     .workers = workers};
    if (groups[LS_SHARED_GROUP].body_count) lay_out(&job, &job.shared, LS_SHARED_GROUP, solver->memory);
    ls_run_workers(jobs, workers, solve_groups, &job);
    if (groups[LS_KINEMATIC_GROUP].body_count) solve_alone(&job, LS_KINEMATIC_GROUP, 0);
    return true;
}
