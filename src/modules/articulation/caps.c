/* A link's own speed caps. Cutting its velocity would take it off its joints, so it is held back by an impulse that the
 * whole tree answers. */
#include "modules/articulation/tree.h"

enum { MOST_ROUNDS = 4 };
/* Of the cap. So small an excess is left. */
#define TOLERANCE 1e-3f
/* A link that yields less than this share of what it would alone is carried by what nothing can slow. */
#define LEAST_YIELD 5e-4f

static ls_vec3 beyond(ls_vec3 velocity, float cap, float worlds)
{
    if (!(cap < worlds)) return vec3_all(0.0f);
    const float speed = vec3_length(velocity);
    return speed > (1.0f + TOLERANCE) * cap ? vec3_scale(velocity, 1.0f - cap / speed) : vec3_all(0.0f);
}

/* Sets the brakes to what would bring each link to its caps if it were free. Returns twice the energy of the excess. */
static float choose_brakes(ls_link_tree *tree)
{
    const ls_tuning *tuning = &tree->constants->tuning;
    float energy = 0.0f;
    LS_EACH_MEMBER (link, tree) {
        const ls_body_options *options = &link->record->options;
        const ls_spatial excess =
            spatial_of(beyond(link->velocity.linear, options->max_speed, tuning->max_speed),
                       beyond(link->velocity.angular, options->max_angular_speed, tuning->max_angular_speed));
        link->brake = spatial_of(vec3_scale(excess.linear, link->mass), sym3_apply(link->inertia, excess.angular));
        energy += spatial_dot(link->brake, excess);
    }
    return energy;
}

/* Returns how far the speeds along the brakes fell. */
static float apply_brakes(ls_link_tree *tree, float times)
{
    float fall = 0.0f;
    LS_EACH_MEMBER (link, tree) {
        link->load = spatial_sub(link->load, spatial_scale(link->brake, times));
        fall += spatial_dot(link->brake, link->velocity);
    }
    ls_link_tree_respond(tree);
    LS_EACH_MEMBER (link, tree) fall -= spatial_dot(link->brake, link->velocity);
    return fall;
}

static bool has_own_caps(const ls_link_tree *tree)
{
    const ls_tuning *tuning = &tree->constants->tuning;
    LS_EACH_MEMBER (link, tree)
        if (link->record->options.max_speed < tuning->max_speed ||
            link->record->options.max_angular_speed < tuning->max_angular_speed)
            return true;
    return false;
}

/* The answer is linear, so one trial tells how much more it takes. Drives that could give way are let go for that. */
void ls_link_tree_keep_caps(ls_link_tree *tree)
{
    for (int round = 0; round < MOST_ROUNDS && has_own_caps(tree); ++round) {
        const float needed = choose_brakes(tree);
        if (!(needed > 0.0f)) return;
        if (ls_link_tree_release(tree, true)) ls_link_tree_respond(tree);
        const float fall = apply_brakes(tree, 1.0f);
        if (!(fall > LEAST_YIELD * needed)) return;
        if (fall < needed) apply_brakes(tree, needed / fall - 1.0f);
    }
}
