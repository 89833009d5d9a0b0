/* A tree that swings freely from a fixed base keeps its energy only while its links turn little in a substep, so it
 * takes as many substeps as that needs. One that is driven, rubs or touches something has no energy to keep, and asks
 * for none. */
#include "modules/articulation/tree.h"

/* Radians in a substep. */
#define MOST_TURN 0.06f
/* Links times substeps, which bounds the cost. */
enum { MOST_WORK = 128 };

static bool swings_freely(const ls_link_tree *tree, const ls_state *state)
{
    LS_EACH_MEMBER (link, tree) {
        if (ls_most_drives(link->frames)) return false;
        LS_EACH_EDGE (edge, state, LS_CONTACTS, link->body)
            if (constraint_link(state, LS_CONTACTS, edge / 2)->point_count) return false;
    }
    return true;
}

/* The farthest that its centre can be from the tree's first anchor. A slider counts as shut. */
static float reach_of(const ls_link *link)
{
    float reach = 0.0f;
    for (ls_vec3 from = link->record->center; link->parent; from = link->joint->anchor_a, link = link->parent)
        reach += vec3_length(vec3_sub(from, link->joint->anchor_b));
    return reach;
}

/* A light link can whip round with all the energy of the tree's longest fall. The present speeds must play no part:
 * substeps that shortened at the bottom of each swing would themselves take energy. */
uint32_t ls_link_tree_substeps(const ls_link_tree *tree, const ls_state *state)
{
    const ls_tuning *tuning = &read_settings(state)->tuning;
    const uint32_t most_times = u32_min(MOST_WORK / (tree->link_count - 1), LS_MAX_SOLVER_COUNT) / tuning->substeps;
    if (most_times < 2 || tuning->solver != LS_SOLVER_TGS || is_floating(tree) || !swings_freely(tree, state)) return 1;
    float energy = 0.0f, least_inertia = FLT_MAX;
    LS_EACH_LINK (link, tree) {
        const ls_body_record *body = link->record;
        const ls_vec3 arm = vec3_sub(link->joint->anchor_b, body->center);
        const float inertia = body->mass * vec3_dot(arm, arm) + 0.5f * vec3_dot(body->inertia, vec3_all(1.0f));
        energy +=
            2.0f * body->mass * float_abs(body->options.gravity_scale) * vec3_length(tuning->gravity) * reach_of(link);
        if (link->type == LS_JOINT_HINGE || link->type == LS_JOINT_BALL)
            least_inertia = float_min(least_inertia, inertia);
    }
    const float turn =
        float_sqrt(2.0f * energy * float_inverse(least_inertia)) / (float)(tuning->rate * tuning->substeps);
    return tuning->substeps *
           (turn < MOST_TURN * (float)(most_times - 1) ? 1 + (uint32_t)(turn / MOST_TURN) : most_times);
}
