/* What the trees of an island do after each of the solver's stages. A tree keeps its own velocities and poses, and
 * writes them over its nodes. */
#include "modules/articulation/coupling.h"

/* A coupling is weighed with the drives holding. If one then gives way the impulse was too great, and the coupling is
 * solved again. The last time, every drive that could give way has been let go. */
enum { ROUNDS = 3 };

/* A substep's curves follow from its velocities and change them, so they are found again until they agree this well. */
enum { MOST_FORESIGHTS = 6 };
#define AGREEMENT 1e-7f
/* Curves that still differ by this much would give energy, as when light links snap taut under a load. The substep
 * then moves along tangents, which loses some. */
#define DISCORD 1e-5f

static void write_nodes(const ls_link_tree *tree, const ls_solver_work *work)
{
    LS_EACH_MEMBER (link, tree)
        work->nodes[link->node] = (ls_node){.velocity = link->velocity.linear,
                                            .angular_velocity = link->velocity.angular,
                                            .turn = quat_mul(link->rotation, quat_conjugate(link->starting_rotation)),
                                            .shift = link->shift};
}

static bool is_unsettled(const ls_link *link)
{
    return link && link->tree->unsettled;
}

static bool bounces(const ls_coupling *coupling)
{
    return coupling->active.point_count && coupling->contact->bounces;
}

static void solve_coupling(ls_coupling *coupling, const ls_solver_work *work, ls_stage stage, bool again)
{
    if (!is_unsettled(coupling->links[0]) && !is_unsettled(coupling->links[1])) return;
    if (stage == LS_STAGE_FINISH && !bounces(coupling)) return;
    if (!coupling->active.point_count)
        ls_tie_solve(coupling, work, stage);
    else if (!ls_link_contact_solve(coupling, work, stage, again))
        return;
    for (int side = 0; side < 2; ++side)
        if (coupling->links[side]) coupling->links[side]->tree->pushed = true;
}

static void take_pushes(ls_link_tree *tree, uint32_t round)
{
    const bool pushed = tree->pushed;
    tree->pushed = tree->unsettled = false;
    if (!pushed) return;
    ls_link_tree_respond(tree);
    if (round + 1 == ROUNDS || !ls_link_tree_release(tree, false)) return;
    ls_link_tree_respond(tree);
    if (round + 2 == ROUNDS) {
        /* Each keeps its impulse when it is let go, so those must be in balance first. */
        while (ls_link_tree_release(tree, false)) ls_link_tree_respond(tree);
        if (ls_link_tree_release(tree, true)) ls_link_tree_respond(tree);
    }
    tree->unsettled = true;
}

static void follow_curves(ls_link_tree *tree)
{
    float last = FLT_MAX;
    for (int round = 0; round < MOST_FORESIGHTS; ++round) {
        const float change = ls_link_tree_foresee(tree);
        if (!round) ls_link_tree_foresee_limits(tree);
        ls_link_tree_respond(tree);
        const bool converges = change > AGREEMENT && change < 0.25f * last;
        last = change;
        if (!converges) break;
    }
    if (last > DISCORD) {
        LS_EACH_LINK (link, tree) link->curve = spatial_zero();
        ls_link_tree_respond(tree);
    }
    ls_link_tree_settle(tree, false);
}

static void solve(const ls_grove *grove, const ls_solver_work *work, ls_stage stage)
{
    for (uint32_t i = 0; i < grove->tree_count; ++i) grove->trees[i]->unsettled = true;
    for (uint32_t round = 0; round < ROUNDS; ++round) {
        for (uint32_t i = 0; i < grove->coupling_count; ++i)
            solve_coupling(&grove->couplings[i], work, stage, round > 0);
        for (uint32_t i = 0; i < grove->tree_count; ++i) take_pushes(grove->trees[i], round);
    }
    for (uint32_t i = 0; i < grove->tree_count; ++i) {
        ls_link_tree *tree = grove->trees[i];
        ls_link_tree_settle(tree, stage == LS_STAGE_SOLVE);
        if (stage == LS_STAGE_SOLVE) follow_curves(tree);
    }
}

static void run_on_tree(ls_link_tree *tree, const ls_state *state, const ls_solver_work *work, ls_stage stage)
{
    if (stage == LS_STAGE_LOAD) ls_link_tree_load(tree, state, work);
    if (stage == LS_STAGE_ADVANCE || stage == LS_STAGE_FINISH) ls_link_tree_end_substep(tree);
    if (stage == LS_STAGE_ADVANCE || stage == LS_STAGE_PREPARE) ls_link_tree_begin_substep(tree);
    if (stage == LS_STAGE_INTEGRATE) ls_link_tree_integrate(tree);
    if (stage == LS_STAGE_FINISH) ls_link_tree_store(tree);
}

static void run_on_coupling(ls_coupling *coupling, const ls_state *state, const ls_solver_work *work, ls_stage stage)
{
    if (stage == LS_STAGE_TENSION && coupling->active.carried) {
        const uint32_t slot = coupling->active.body_slots[coupling->nodes[1] == LS_CARRIER];
        coupling->carrier = ls_carrier_node(&work->bodies[slot], &work->constants->tuning);
    }
    if (stage == LS_STAGE_INTEGRATE && coupling->active.carried)
        ls_carrier_integrate(&coupling->carrier, work->constants->substep);
    if (coupling->active.point_count)
        ls_link_contact_run(coupling, work, stage);
    else
        ls_tie_run(coupling, state, work, stage);
}

void ls_grove_run(const ls_grove *grove, const ls_state *state, const ls_solver_work *work, ls_stage stage)
{
    const bool is_pass = stage == LS_STAGE_SOLVE || stage == LS_STAGE_RELAX;
    bool solves = is_pass;
    for (uint32_t i = 0; i < grove->tree_count; ++i) run_on_tree(grove->trees[i], state, work, stage);
    for (uint32_t i = 0; !is_pass && i < grove->coupling_count; ++i) {
        run_on_coupling(&grove->couplings[i], state, work, stage);
        solves |= stage == LS_STAGE_FINISH && bounces(&grove->couplings[i]);
    }
    for (uint32_t i = 0; i < grove->tree_count; ++i) {
        ls_link_tree *tree = grove->trees[i];
        if (stage == LS_STAGE_TENSION)
            LS_EACH_MEMBER (link, tree) link->outside_tension = work->nodes[link->node].velocity.x;
        else if (stage != LS_STAGE_LOAD && !tree->factored)
            ls_link_tree_respond(tree);
    }
    if (solves) solve(grove, work, stage);
    for (uint32_t i = 0; stage != LS_STAGE_TENSION && i < grove->tree_count; ++i) write_nodes(grove->trees[i], work);
}
