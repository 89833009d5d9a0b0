/* Featherstone's articulated-body algorithm, on impulses and velocities. A ball and a floating base are taken one
 * freedom at a time, so nothing larger than a number is ever inverted. */
#include "modules/articulation/tree.h"

/* How many times the inertia that it moves a hard drive is as firm as. Its impulse is a difference of terms that many
 * times larger, so more would cost digits. */
#define HARD_FIRMNESS 1e4f
/* Holds a freedom's inertia above its rounding error. */
#define LEAST_SHARE 1e-6f
/* Likewise for the firmness about an axis of a ball, as a share of the greatest. */
#define LEAST_FIRMNESS 1e-9f

static float inertia_along(const ls_link *link, ls_vec3 direction)
{
    const ls_sym3 inertia = link->type == LS_JOINT_SLIDER ? link->articulated.mass : link->articulated.moment;
    return vec3_dot(direction, sym3_apply(inertia, direction));
}

static float firmness_between(const ls_link *link, ls_vec3 a, ls_vec3 b)
{
    float sum = 0.0f;
    LS_EACH_DRIVE (drive, link)
        if (drive->engaged) sum += drive->firmness * vec3_dot(drive->direction, a) * vec3_dot(drive->direction, b);
    return sum;
}

/* The unit vector, at right angles to `apart`, along which one drive is firmest; or `otherwise`. */
static ls_vec3 firmest_direction(const ls_link *link, ls_vec3 apart, ls_vec3 otherwise)
{
    float best = 0.0f;
    LS_EACH_DRIVE (drive, link) {
        if (!drive->engaged) continue;
        const ls_vec3 rest = vec3_add_scaled(drive->direction, apart, -vec3_dot(drive->direction, apart));
        const float square = vec3_dot(rest, rest);
        if (!(square > 1e-8f && drive->firmness * square > best)) continue;
        best = drive->firmness * square;
        otherwise = vec3_scale(rest, 1.0f / float_sqrt(square));
    }
    return otherwise;
}

/* Axes that the drives do not couple, the firmest first, so that a free one is not lost in another's rounding. */
static void choose_ball_axes(ls_link *link)
{
    const ls_vec3 first = firmest_direction(link, vec3_all(0.0f), vec3_of(1.0f, 0.0f, 0.0f));
    const ls_vec3 second = firmest_direction(link, first, mat3_around(first).y);
    ls_vec3 axes[3] = {first, second, vec3_cross(first, second)};
    /* With one drive, all the firmness about the other two axes is rounding, which must not skew them. */
    const float least = LEAST_FIRMNESS * firmness_between(link, first, first);
    for (int i = 0; i < 3; ++i) {
        const float inverse =
            i < 2 && least > 0.0f ? float_inverse(firmness_between(link, axes[i], axes[i]) + least) : 0.0f;
        for (int k = i + 1; k < 3 && inverse > 0.0f; ++k)
            axes[k] = vec3_add_scaled(axes[k], axes[i], -firmness_between(link, axes[i], axes[k]) * inverse);
        link->freedoms[i].axis = axes[i];
        link->freedoms[i].slides = false;
    }
}

static void choose_axes(ls_link *link)
{
    if (link->freedom_count == 3) {
        choose_ball_axes(link);
        return;
    }
    for (uint32_t i = 0; i < link->freedom_count; ++i) {
        link->freedoms[i].axis =
            link->parent ? link->axis : vec3_of((float)(i % 3 == 0), (float)(i % 3 == 1), (float)(i % 3 == 2));
        link->freedoms[i].slides = link->parent ? link->type == LS_JOINT_SLIDER : i < 3;
    }
}

/* Leaves in `articulated` the inertia that the parent feels through the joint. */
static void free_joint(ls_link *link)
{
    ls_spatial_inertia *inertia = &link->articulated;
    const float least_moment = float_min(float_min(link->moments.x, link->moments.y), link->moments.z);
    const float least[2] = {float_max(least_moment, LEAST_SHARE * sym3_trace(inertia->moment)),
                            float_max(link->mass, LEAST_SHARE * sym3_trace(inertia->mass))};
    LS_EACH_DRIVE (drive, link)
        if (drive->hard && drive->engaged)
            drive->firmness =
                HARD_FIRMNESS * float_max(inertia_along(link, drive->direction), least[link->type == LS_JOINT_SLIDER]);
    choose_axes(link);
    for (ls_freedom *freedom = link->freedoms; freedom < link->freedoms + link->freedom_count; ++freedom) {
        const ls_vec3 axis = freedom->axis;
        ls_spatial needed =
            freedom->slides
                ? spatial_of(sym3_apply(inertia->mass, axis), mat3_apply_transposed(inertia->coupling, axis))
                : spatial_of(mat3_apply(inertia->coupling, axis), sym3_apply(inertia->moment, axis));
        const float own = float_max(vec3_dot(axis, *part_along(&needed, freedom->slides)), least[freedom->slides]);
        freedom->inverse_inertia = 1.0f / (own + firmness_between(link, axis, axis));
        const ls_spatial share = freedom->share = spatial_scale(needed, freedom->inverse_inertia);
        inertia->mass = sym3_less_outer(inertia->mass, share.linear, needed.linear);
        inertia->moment = sym3_less_outer(inertia->moment, share.angular, needed.angular);
        inertia->coupling = (ls_mat3){vec3_add_scaled(inertia->coupling.x, needed.linear, -share.angular.x),
                                      vec3_add_scaled(inertia->coupling.y, needed.linear, -share.angular.y),
                                      vec3_add_scaled(inertia->coupling.z, needed.linear, -share.angular.z)};
    }
}

/* A link that is passed over still holds the inertia that its parent feels. */
static void factor(ls_link_tree *tree)
{
    LS_EACH_LINK_INWARD (link, tree) link->parent->refactors |= link->refactors;
    LS_EACH_MEMBER (link, tree) {
        link->refactors |= !tree->factored;
        if (link->refactors) link->articulated = rigid_inertia(link->mass, link->inertia, vec3_neg(link->arms[1]));
    }
    LS_EACH_LINK_INWARD (link, tree) {
        if (link->refactors) free_joint(link);
        link->refactors = false;
        if (link->parent->node && link->parent->refactors)
            add_moved_inertia(&link->parent->articulated, &link->articulated, link->span);
    }
    if (is_floating(tree)) free_joint(tree->links);
    tree->factored = true;
    tree->switched = false;
}

LS_KERNEL void change_velocity(ls_link *link, ls_spatial change)
{
    link->velocity = spatial_add(link->velocity, change);
    link->load = spatial_sub(
        link->load, spatial_of(vec3_scale(change.linear, link->mass), sym3_apply(link->inertia, change.angular)));
}

/* Gives the link a velocity that its joint allows. The momentum that this takes away becomes a load. */
static void follow_parent(ls_link *link)
{
    const bool slides = link->type == LS_JOINT_SLIDER;
    const ls_spatial carried = spatial_add(velocity_moved(link->parent->velocity, link->arms[0]), link->curve);
    ls_spatial excess = spatial_sub(velocity_moved(link->velocity, link->arms[1]), carried);
    ls_vec3 *along = part_along(&excess, slides);
    link->speed = link->type == LS_JOINT_BALL
                      ? *along
                      : vec3_scale(link->axis, link->freedom_count ? vec3_dot(link->axis, *along) : 0.0f);
    *along = vec3_sub(*along, link->speed);
    change_velocity(link, spatial_scale(velocity_moved(excess, vec3_neg(link->arms[1])), -1.0f));
}

/* Leaves each engaged drive with the impulse that it would give if the speeds did not change. */
static void pass_inward(ls_link *link)
{
    ls_vec3 drives = vec3_all(0.0f);
    ls_spatial passed = link->passed;
    LS_EACH_DRIVE (drive, link) {
        drive->earlier = drive->impulse;
        if (drive->engaged)
            drive->impulse = (drive->hard ? drive->impulse : 0.0f) +
                             drive->firmness * (drive->speed - vec3_dot(drive->direction, link->speed));
        drives = vec3_add_scaled(drives, drive->direction, drive->impulse - drive->banked);
    }
    for (ls_freedom *freedom = link->freedoms; freedom < link->freedoms + link->freedom_count; ++freedom)
        freedom->impulse = pass_through(freedom, &passed, vec3_dot(freedom->axis, drives));
    if (link->parent) link->parent->passed = spatial_add(link->parent->passed, impulse_moved(passed, link->span));
}

static void pass_outward(ls_link *link)
{
    ls_spatial change = link->parent ? velocity_moved(link->parent->passed, link->span) : spatial_zero();
    ls_vec3 faster = vec3_all(0.0f);
    for (uint32_t i = link->freedom_count; i-- > 0;) {
        ls_freedom *freedom = &link->freedoms[i];
        faster = vec3_add(faster, pass_back(freedom, &change));
        freedom->impulse = 0.0f;
    }
    link->passed = change;
    link->speed = vec3_add(link->speed, faster);
    change_velocity(link, velocity_moved(change, vec3_neg(link->arms[1])));
    LS_EACH_DRIVE (drive, link)
        if (drive->engaged) drive->impulse -= drive->firmness * vec3_dot(drive->direction, faster);
}

void ls_link_tree_respond(ls_link_tree *tree)
{
    ls_link *base = tree->links;
    if (!tree->factored || tree->switched) factor(tree);
    base->passed = base->load;
    LS_EACH_LINK (link, tree) {
        follow_parent(link);
        link->passed = impulse_moved(link->load, vec3_neg(link->arms[1]));
    }
    LS_EACH_LINK_INWARD (link, tree) pass_inward(link);
    if (is_floating(tree))
        pass_inward(base);
    else
        base->passed = spatial_zero();
    LS_EACH_MEMBER (link, tree) pass_outward(link);
}

void ls_link_tree_bank(ls_link_tree *tree)
{
    tree->links->load = spatial_zero();
    LS_EACH_LINK (link, tree) link->passed = impulse_moved(link->load, vec3_neg(link->arms[1]));
    LS_EACH_LINK_INWARD (link, tree) {
        link->parent->passed = spatial_add(link->parent->passed, impulse_moved(link->passed, link->span));
        link->reaction = spatial_sub(link->reaction, link->passed);
        link->load = spatial_zero();
        LS_EACH_DRIVE (drive, link) drive->banked = drive->impulse;
    }
}
