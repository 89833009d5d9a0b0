/* Moving a tree through a substep. The velocities that it moves with are those of chords whose ends lie on the joints'
 * curves, and are made tangent again afterwards. That is the same forward and backward in time (Andersen's RATTLE), so
 * energy does not drift as it does when Coriolis forces are added to a step of Euler's method. */
#include "modules/articulation/tree.h"

#include "modules/articulation/posing.h"

/* Radians in a substep. The second-order terms fade beyond it, where they would not converge; energy is then lost. */
#define FASTEST_FORESEEN 0.6f
/* Likewise. Below it a limit is as good as straight. */
#define SLOWEST_FORESEEN 0.01f

static ls_vec3 bounded(ls_vec3 v, float most)
{
    return vec3_of_lanes(limit_length(lane3_spread(v), most));
}

static ls_quat turn_by(ls_vec3 angular_velocity, float seconds)
{
    /* As the solver turns any body. */
    const ls_vec3 half = vec3_scale(angular_velocity, 0.5f * seconds);
    const float square = float_min(vec3_dot(half, half), 1e3f);
    return quat_normalize(quat_of(vec3_scale(half, 1.0f + square * (1.0f / 3.0f + square * (2.0f / 15.0f))), 1.0f));
}

ls_node ls_carrier_node(const ls_body_record *body, const ls_tuning *tuning)
{
    const float most_turning = float_min(body->options.max_angular_speed, tuning->max_angular_speed);
    return (ls_node){.velocity = bounded(body->velocity, float_min(body->options.max_speed, tuning->max_speed)),
                     .angular_velocity = bounded(body->angular_velocity, most_turning),
                     .turn = quat_identity()};
}

void ls_carrier_integrate(ls_node *node, float substep)
{
    node->shift = vec3_add_scaled(node->shift, node->velocity, substep);
    node->turn = quat_normalize(quat_mul(turn_by(node->angular_velocity, substep), node->turn));
}

static void find_arms(ls_link *link)
{
    const ls_link *parent = link->parent;
    link->frame = quat_mul(parent->rotation, link->frame_rotations[0]);
    link->axis = quat_rotate(link->frame, vec3_of(1.0f, 0.0f, 0.0f));
    link->arms[0] = vec3_add_scaled(quat_rotate(parent->rotation, link->anchors[0]), link->axis, link->slide);
    link->arms[1] = quat_rotate(link->rotation, link->anchors[1]);
    link->span = vec3_sub(link->arms[0], parent->arms[1]);
}

void ls_link_place(ls_link *link)
{
    const ls_quat within =
        quat_mul(quat_mul(link->frame_rotations[0], link->relative), quat_conjugate(link->frame_rotations[1]));
    link->rotation = quat_normalize(quat_mul(link->parent->rotation, within));
    find_arms(link);
    link->shift =
        vec3_add(link->parent->shift, vec3_sub(vec3_sub(link->arms[0], link->arms[1]), link->starting_offset));
}

static ls_quat relative_rotation(const ls_link *link)
{
    const ls_quat frame = quat_mul(link->parent->rotation, link->frame_rotations[0]);
    return allowed_rotation(link->type,
                            quat_mul(quat_conjugate(frame), quat_mul(link->rotation, link->frame_rotations[1])));
}

static void load_body(ls_link *link)
{
    const ls_body_record *body = link->record;
    link->starting_center = position_plus(body->position, quat_rotate(body->rotation, body->center));
    link->rotation = link->starting_rotation = body->rotation;
    link->mass = body->mass;
    link->velocity = spatial_of(body->velocity, body->angular_velocity);
}

static void load_joint(ls_link *link)
{
    const ls_link *parent = link->parent;
    link->anchors[0] = vec3_sub(link->joint->anchor_a, parent->record->center);
    link->anchors[1] = vec3_sub(link->joint->anchor_b, link->record->center);
    link->frame_rotations[0] = link->frames ? link->frames->rotation_a : quat_identity();
    link->frame_rotations[1] = link->frames ? link->frames->rotation_b : quat_identity();
    link->starting_offset = position_difference(link->starting_center, parent->starting_center);
    link->relative = link->starting_relative = relative_rotation(link);
    find_arms(link);
    if (link->type == LS_JOINT_SLIDER) {
        const ls_vec3 gap = vec3_sub(vec3_add(link->starting_offset, link->arms[1]), link->arms[0]);
        link->slide = link->starting_slide = vec3_dot(link->axis, gap);
        find_arms(link);
    }
    link->reaction.linear = vec3_scale(link->joint->impulse, link->tree->constants->from_record);
}

static void load_drives(ls_link_tree *tree, const ls_state *state)
{
    LS_EACH_LINK (link, tree) link->articulated = rigid_inertia(link->mass, link->inertia, vec3_neg(link->arms[1]));
    LS_EACH_LINK_INWARD (link, tree) {
        if (link->parent->parent) add_moved_inertia(&link->parent->articulated, &link->articulated, link->span);
        if (link->frames) ls_drives_load(link, state);
        ls_friction_load(link);
    }
}

void ls_link_tree_load(ls_link_tree *tree, const ls_state *state, const ls_solver_work *work)
{
    ls_link *base = tree->links;
    tree->constants = work->constants;
    load_body(base);
    if (!is_floating(tree)) {
        const ls_node node = ls_carrier_node(base->record, &work->constants->tuning);
        base->velocity = spatial_of(node.velocity, node.angular_velocity);
    }
    LS_EACH_LINK (link, tree) {
        load_body(link);
        load_joint(link);
    }
    ls_link_tree_steady(tree);
    LS_EACH_MEMBER (link, tree) {
        const ls_vec3 inverse = vec3_of(1.0f / link->moments.x, 1.0f / link->moments.y, 1.0f / link->moments.z);
        work->masses[link->node].inverse_inertia = sym3_from_axes(principal_axes(link), inverse);
        link->load = spatial_zero();
    }
    load_drives(tree, state);
    LS_EACH_LINK (link, tree) link->reaction = spatial_zero();
}

void ls_link_tree_end_substep(ls_link_tree *tree)
{
    ls_link_tree_bank(tree);
    ls_link_tree_steady(tree);
    LS_EACH_LINK (link, tree) {
        link->step_reaction = spatial_add(link->step_reaction, link->reaction);
        link->joint->impulse = vec3_stored(vec3_scale(link->reaction.linear, tree->constants->to_record));
        link->reaction = spatial_zero();
    }
}

void ls_link_tree_begin_substep(ls_link_tree *tree)
{
    const ls_step_constants *constants = tree->constants;
    const float substep = constants->substep;
    LS_EACH_MEMBER (link, tree) {
        const ls_body_record *body = link->record;
        const ls_vec3 weight = vec3_scale(constants->tuning.gravity, body->options.gravity_scale * link->mass);
        const float decays[2] = {1.0f / (1.0f + substep * body->linear_damping),
                                 1.0f / (1.0f + substep * body->angular_damping)};
        link->velocity =
            spatial_of(vec3_scale(link->velocity.linear, decays[0]), vec3_scale(link->velocity.angular, decays[1]));
        link->load = spatial_add(link->load, spatial_of(vec3_scale(vec3_add(weight, body->force), substep * decays[0]),
                                                        vec3_scale(body->torque, substep * decays[1])));
        link->precession = vec3_all(0.0f);
        LS_EACH_DRIVE (drive, link) drive->banked = 0.0f;
        ls_drives_aim(link, false);
        ls_friction_aim(link);
    }
    tree->factored = false;
    ls_link_tree_foresee(tree);
}

/* Half a substep times the angular velocity, faded. */
static ls_vec3 half_turn(const ls_link *link, float substep)
{
    const ls_vec3 turn = vec3_scale(link->velocity.angular, substep);
    const float square = vec3_dot(turn, turn) * (1.0f / (FASTEST_FORESEEN * FASTEST_FORESEEN));
    return vec3_scale(turn, 0.5f / (1.0f + square * square * square));
}

float ls_link_tree_foresee(ls_link_tree *tree)
{
    const float substep = tree->constants->substep;
    float change = 0.0f, energy = 0.0f;
    LS_EACH_MEMBER (link, tree) {
        const ls_vec3 own = half_turn(link, substep), spin = link->velocity.angular;
        const ls_vec3 precession = vec3_cross(sym3_apply(link->inertia, spin), own);
        link->load.angular = vec3_add(link->load.angular, vec3_sub(precession, link->precession));
        link->precession = precession;
        if (!link->parent) continue;
        const ls_spatial carried = velocity_moved(link->parent->velocity, link->arms[0]);
        const ls_vec3 parents = half_turn(link->parent, substep), before = link->curve.linear;
        link->curve = spatial_of(vec3_sub(vec3_cross(parents, vec3_cross(carried.angular, link->arms[0])),
                                          vec3_cross(own, vec3_cross(spin, link->arms[1]))),
                                 vec3_all(0.0f));
        ls_spatial relative = spatial_sub(velocity_moved(link->velocity, link->arms[1]), carried);
        const bool slides = link->type == LS_JOINT_SLIDER;
        if (link->freedom_count == 1) {
            const float speed = vec3_dot(link->axis, *part_along(&relative, slides));
            ls_vec3 *curve = part_along(&link->curve, slides);
            *curve = vec3_add_scaled(*curve, vec3_cross(parents, link->axis), slides ? 2.0f * speed : speed);
        }
        const ls_vec3 correction = vec3_sub(link->curve.linear, before);
        change += link->mass * vec3_dot(correction, correction);
        const ls_vec3 swing = vec3_sub(link->velocity.linear, link->parent->velocity.linear);
        energy += link->mass * vec3_dot(swing, swing);
    }
    return change * float_inverse(energy);
}

void ls_link_tree_foresee_limits(ls_link_tree *tree)
{
    const float substep = tree->constants->substep;
    LS_EACH_LINK (link, tree) {
        const ls_vec3 own = link->velocity.angular, parents = link->parent->velocity.angular;
        const float square = (vec3_dot(own, own) + vec3_dot(parents, parents)) * substep * substep;
        if (link->type == LS_JOINT_BALL && link->drive_count && square > SLOWEST_FORESEEN * SLOWEST_FORESEEN)
            ls_drives_foresee(link, turn_by(parents, substep), turn_by(own, substep));
    }
}

/* Moves a floating tree as a whole, so that its centre of mass has gone exactly as its momentum says. */
static void keep_center(ls_link_tree *tree, ls_vec3 wanted)
{
    float mass = 0.0f;
    LS_EACH_MEMBER (link, tree) {
        wanted = vec3_add_scaled(wanted, link->shift, -link->mass);
        mass += link->mass;
    }
    const ls_vec3 correction = vec3_stored(vec3_scale(wanted, 1.0f / mass));
    LS_EACH_MEMBER (link, tree) link->shift = vec3_add(link->shift, correction);
}

static void keep_limits(ls_link *link)
{
    const ls_vec3 back = ls_drives_overshoot(link);
    if (!(vec3_dot(back, back) > 0.0f)) return;
    link->rotation = quat_mul(turn_by(back, 1.0f), link->rotation);
    link->relative = relative_rotation(link);
    ls_link_place(link);
    ls_drives_measure(link);
}

static void move_joint(ls_link *link, const ls_step_constants *constants)
{
    const ls_tuning *tuning = &constants->tuning;
    const bool slides = link->type == LS_JOINT_SLIDER;
    const float speed =
        vec3_dot(link->axis, bounded(link->speed, slides ? tuning->max_speed : tuning->max_angular_speed));
    if (slides) link->slide += speed * constants->substep;
    if (link->type == LS_JOINT_HINGE)
        link->relative =
            quat_normalize(quat_mul(turn_by(vec3_of(speed, 0.0f, 0.0f), constants->substep), link->relative));
    if (link->type == LS_JOINT_BALL) link->relative = relative_rotation(link);
    ls_link_place(link);
    ls_drives_measure(link);
    keep_limits(link);
}

void ls_link_tree_integrate(ls_link_tree *tree)
{
    const ls_step_constants *constants = tree->constants;
    ls_vec3 moment = vec3_all(0.0f);
    ls_link_tree_keep_caps(tree);
    ls_link_tree_bank(tree);
    for (ls_link *link = tree->links; link < tree->links + tree->link_count; ++link) {
        const ls_quat turn =
            turn_by(bounded(link->velocity.angular, constants->tuning.max_angular_speed), constants->substep);
        link->shift = vec3_add_scaled(link->shift, bounded(link->velocity.linear, constants->tuning.max_speed),
                                      constants->substep);
        link->rotation = quat_normalize(quat_mul(turn, link->rotation));
        moment = vec3_add_scaled(moment, link->shift, link->mass);
        if (link->parent) move_joint(link, constants);
        if (!link->node) continue;
        link->inertia = sym3_from_axes(principal_axes(link), link->moments);
        link->load.angular = quat_rotate(turn, link->precession);
        link->curve = spatial_zero();
        ls_drives_aim(link, true);
        ls_friction_aim(link);
    }
    if (is_floating(tree)) keep_center(tree, moment);
    tree->factored = false;
}

void ls_link_tree_store(const ls_link_tree *tree)
{
    const float rate = (float)tree->constants->tuning.rate;
    LS_EACH_LINK (link, tree) {
        if (!link->frames) continue;
        link->frames->force = vec3_stored(vec3_scale(link->step_reaction.linear, rate));
        link->frames->torque = vec3_stored(vec3_scale(link->step_reaction.angular, rate));
        memset(link->frames->lock_impulse, 0, sizeof link->frames->lock_impulse);
        ls_drives_store(link);
    }
}
