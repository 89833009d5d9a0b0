/* Extra inertia for links that their loads would swing faster than a substep can follow. */
#include "modules/articulation/tree.h"

/* At least what it adds to the link's inertia, across that line, to have to swing about its pivot. A parent that can
 * move lends only a quarter of what it has, as it must steady itself and its other links too. */
static float swinging_inertia(const ls_link *link)
{
    const ls_link *parent = link->parent;
    if (!parent) return 0.0f;
    float mobility = 1.0f / link->mass;
    if (parent->node) {
        const ls_vec3 moments = parent->record->inertia;
        const float least = float_min(float_min(moments.x, moments.y), moments.z);
        mobility += 4.0f * (1.0f / parent->mass + vec3_dot(link->arms[0], link->arms[0]) / least);
    }
    return link->type == LS_JOINT_SLIDER ? 0.0f : vec3_dot(link->arms[1], link->arms[1]) / mobility;
}

/* A light link under a heavy load is given the least inertia that keeps it stable: see the solver's steadied_inertia.
 * It keeps its angular momentum as that rises and its angular velocity as it falls, so that neither adds energy. */
void ls_link_tree_steady(ls_link_tree *tree)
{
    const float substep = tree->constants->substep;
    LS_EACH_MEMBER (link, tree) link->tension = link->tension_aside = link->outside_tension;
    LS_EACH_LINK (link, tree) {
        ls_link *parent = link->parent;
        const float impulse = vec3_length(link->reaction.linear);
        link->tension += impulse * vec3_length(link->arms[1]);
        parent->tension += impulse * vec3_length(link->arms[0]);
        parent->tension_aside += impulse * vec3_length(vec3_cross(link->arms[0], parent->arms[1])) *
                                 float_inverse(vec3_length(parent->arms[1]));
    }
    LS_EACH_MEMBER (link, tree) {
        const float least = float_max(substep * link->tension - swinging_inertia(link), substep * link->tension_aside);
        const ls_vec3 moments = vec3_max(link->record->inertia, vec3_all(float_stored(least)));
        const ls_vec3 rise = vec3_max(vec3_sub(moments, link->moments), vec3_all(0.0f));
        if (moments.x == link->moments.x && moments.y == link->moments.y && moments.z == link->moments.z) continue;
        const ls_mat3 axes = principal_axes(link);
        link->load.angular =
            vec3_neg(mat3_apply(axes, vec3_mul(rise, mat3_apply_transposed(axes, link->velocity.angular))));
        link->moments = moments;
        link->inertia = sym3_from_axes(axes, moments);
        tree->factored = false;
    }
}
