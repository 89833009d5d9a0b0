/* Contacts on links; see coupling.h. */
#include "modules/articulation/coupling.h"

#include "core/dynamics/kernels/contact_prepare.h"
#include "core/dynamics/kernels/contact_solve.h"
#include "modules/articulation/manifold.h"

/* Four points have only three ways to move, so each resists a change of its impulse by this share of its response. */
#define RELUCTANCE 1e-5f
/* See temper. */
#define MOST_FREE_IMPULSES 2.0f

typedef struct contact_impulse {
    lane3 plane, friction;
} contact_impulse;

static contact_impulse impulse_of(const ls_coupling *coupling)
{
    const contact_lanes *lanes = coupling->contact;
    lane3 plane = lanes->special ? lane3_of(0.0f, -lanes->rolling_v, lanes->rolling_u) : lane3_zero();
    for (uint32_t i = 0; i < coupling->active.point_count; ++i)
        plane = add_at_point(&lanes->points[i], plane, lanes->points[i].impulse);
    return (contact_impulse){plane, lanes->friction_impulse};
}

static ls_spatial impulse_since(const ls_coupling *coupling, contact_impulse before)
{
    const lane_mat3 *axes = &coupling->contact->axes;
    const contact_impulse now = impulse_of(coupling);
    return spatial_of_lanes(with_friction(axes, plane_impulse(axes, lane3_sub(now.plane, before.plane)),
                                          lane3_sub(now.friction, before.friction)));
}

static void prepare(ls_coupling *coupling, ls_workbench *bench)
{
    contact_lanes *lanes = coupling->contact;
    prepare_contacts(&bench->work, &bench->batch, lanes);
    coupling->axes =
        (ls_mat3){vec3_of_lanes(lanes->axes.x), vec3_of_lanes(lanes->axes.y), vec3_of_lanes(lanes->axes.z)};
    for (int side = 0; side < 2; ++side) coupling->arms[side] = vec3_of_lanes(lanes->arms[side]);
    ls_coupling_weigh_bodies(coupling, bench);
}

static void store(contact_lanes *lanes, const ls_workbench *bench)
{
    const uint32_t bounces = lanes->bounces;
    lanes->bounces = 0;
    finish_contacts(&bench->work, &bench->batch, lanes);
    lanes->bounces = bounces;
}

void ls_link_contact_run(ls_coupling *coupling, const ls_solver_work *work, ls_stage stage)
{
    if (stage == LS_STAGE_PREPARE || stage == LS_STAGE_FINISH) {
        ls_workbench bench;
        ls_workbench_set_up(&bench, coupling, work);
        if (stage == LS_STAGE_PREPARE) prepare(coupling, &bench);
        if (stage == LS_STAGE_FINISH) store(coupling->contact, &bench);
    }
    if (stage != LS_STAGE_PREPARE && stage != LS_STAGE_ADVANCE) return;
    /* After the first substep, the solver warm starts another body by itself. */
    const ls_spatial warm = impulse_since(coupling, (contact_impulse){lane3_zero(), lane3_zero()});
    for (int side = 0; side < 2; ++side)
        if (stage == LS_STAGE_PREPARE || coupling->links[side])
            ls_coupling_push_body(coupling, work, side, impulse_on_side(coupling, side, warm));
}

/* The plane's coordinates are 0, minus 5, and 4; friction's are 1, 2 and 3. */
static lane_sym3 plane_block(const float k[LS_COORDINATES][LS_PADDED_COORDINATES])
{
    return (lane_sym3){k[0][0], k[5][5], k[4][4], -k[5][0], k[4][0], -k[5][4]};
}

static void weigh(const ls_coupling *coupling, const ls_tree_answer *answer)
{
    const float(*k)[LS_PADDED_COORDINATES] = answer->response;
    contact_lanes *lanes = coupling->contact;
    lanes->response = plane_block(k);
    lanes->coupling =
        (lane_mat3){{k[1][0], -k[5][1], k[4][1]}, {k[2][0], -k[5][2], k[4][2]}, {k[3][0], -k[5][3], k[4][3]}};
    weigh_friction(lanes, lane3_of(k[1][1], k[2][1], k[3][1]), lane3_of(k[2][1], k[2][2], k[3][2]), k[3][3]);
    weigh_rolling(lanes);
    for (uint32_t i = 0; i < coupling->active.point_count; ++i) weigh_point(lanes, i, lanes->response, 1);
}

static float response_between(const point_lanes *a, const point_lanes *b, lane_sym3 plane)
{
    return at_point(a, lane_sym3_apply(plane, lane3_of(1.0f, b->u, b->v)));
}

/* As in solve_contacts. Its spring is for the weight of another dynamic body, if there is one: one for the link's would
 * be far softer the moment that a drive gave way. */
static void soften_point(const ls_coupling *coupling, const ls_step_constants *constants, uint32_t i,
                         ls_point_problem *problem)
{
    const contact_lanes *lanes = coupling->contact;
    const point_lanes *point = &lanes->points[i];
    const bool loose = float_min(lanes->inverse_masses[0], lanes->inverse_masses[1]) > 0.0f;
    const ls_softness soft = loose ? constants->contact : constants->anchored_contact;
    const float response = loose && !(coupling->links[0] && coupling->links[1])
                               ? response_between(point, point, plane_block(coupling->mobility))
                               : response_between(point, point, lanes->response);
    const float give = response * (float_inverse(soft.mass_scale) - 1.0f);
    problem->speeds[i] +=
        float_max(point->separation * soft.bias_rate, -constants->tuning.max_push_speed) + give * point->impulse;
    problem->response[i][i] += give;
}

/* The plane's speeds, and how far it has parted since the step began. */
static void measure_plane(const contact_lanes *lanes, const ls_workbench *bench, lane3 *speeds, lane3 *parting)
{
    lane_twist velocities[2], moved[2];
    for (int side = 0; side < 2; ++side) {
        velocities[side] = gather_velocities(&bench->work, bench->batch.nodes[side]);
        moved[side] = gather_displacements(&bench->work, bench->batch.nodes[side]);
    }
    *speeds = plane_part(&lanes->axes, relative_twist(lanes, velocities));
    *parting = plane_part(&lanes->axes, relative_twist(lanes, moved));
}

/* Most of a ragdoll's contacts bear nothing and will not close in this substep, and need not be weighed. */
static bool is_idle(const ls_coupling *coupling, const ls_workbench *bench)
{
    const contact_lanes *lanes = coupling->contact;
    const contact_impulse held = impulse_of(coupling);
    if (lane3_dot(held.plane, held.plane) + lane3_dot(held.friction, held.friction) > 0.0f) return false;
    lane3 speeds, parting;
    measure_plane(lanes, bench, &speeds, &parting);
    const ls_spatial pending = ls_coupling_pending_speed(coupling);
    speeds = lane3_add(speeds,
                       plane_part(&lanes->axes, twist_of(lane3_spread(pending.linear), lane3_spread(pending.angular))));
    for (uint32_t i = 0; i < coupling->active.point_count; ++i) {
        const point_lanes *point = &lanes->points[i];
        const float gap = point->starting_separation + at_point(point, parting);
        if (!(gap > 0.0f && at_point(point, speeds) + gap * bench->work.constants->substep_rate > 0.0f)) return false;
    }
    return true;
}

/* About the greatest impulse on the link that the springs and motors between it and its base can hold against. */
static float bearable_impulse(const ls_link *link, ls_vec3 arm)
{
    float least = FLT_MAX;
    arm = vec3_sub(arm, link->arms[1]);
    for (; link->parent; arm = vec3_add(arm, link->span), link = link->parent) {
        float most = FLT_MAX;
        LS_EACH_DRIVE (drive, link)
            if (drive->engaged && drive->most > 0.0f) most = float_min(most, drive->most);
        if (most == FLT_MAX) continue;
        const float lever = link->type == LS_JOINT_SLIDER ? 1.0f : vec3_length(arm);
        if (lever > 0.0f) least = float_min(least, most / lever);
    }
    return least;
}

/* A weak drive that holds makes a hand seem as heavy as the whole body, or between two links immovable, so the least
 * overlap would ask for an impulse that bursts it. In one pass a contact may therefore gain only what the drives can
 * bear, what it has already, and a little more than a free link would need. Returns how much it raised the response. */
static float temper(const ls_coupling *coupling, ls_point_problem *problem)
{
    float held = 0.0f, needed = 0.0f, speed = 0.0f, mass = FLT_MAX, bearable = FLT_MAX;
    for (uint32_t i = 0; i < problem->count; ++i) {
        held += problem->impulses[i];
        speed = float_max(speed, -problem->speeds[i]);
        needed = float_max(needed, -problem->speeds[i] * float_inverse(problem->response[i][i]));
    }
    for (int side = 0; side < 2 && needed > held; ++side) {
        if (!coupling->links[side]) continue;
        mass = float_min(mass, coupling->links[side]->mass);
        bearable = float_min(bearable, bearable_impulse(coupling->links[side], coupling->arms[side]));
    }
    if (!(bearable < needed)) return 1.0f;
    const float times = float_max(needed * float_inverse(held + bearable + MOST_FREE_IMPULSES * mass * speed), 1.0f);
    for (uint32_t i = 0; i < problem->count; ++i)
        for (uint32_t k = 0; k < problem->count; ++k) problem->response[i][k] *= times;
    return times;
}

/* Returns what `temper` does. */
static float solve_points(const ls_coupling *coupling, const ls_workbench *bench, bool relaxing)
{
    contact_lanes *lanes = coupling->contact;
    lane3 speeds, parting;
    measure_plane(lanes, bench, &speeds, &parting);
    ls_point_problem problem = {.count = coupling->active.point_count};
    for (uint32_t i = 0; i < problem.count; ++i) {
        point_lanes *point = &lanes->points[i];
        point->separation = point->starting_separation + at_point(point, parting);
        for (uint32_t k = 0; k <= i; ++k)
            problem.response[i][k] = problem.response[k][i] =
                response_between(point, &lanes->points[k], lanes->response);
        problem.response[i][i] *= 1.0f + RELUCTANCE;
        problem.impulses[i] = point->impulse;
        problem.speeds[i] =
            at_point(point, speeds) + float_max(point->separation, 0.0f) * bench->work.constants->substep_rate;
        if (!relaxing && !(point->separation > 0.0f)) soften_point(coupling, bench->work.constants, i, &problem);
    }
    const float tempering = temper(coupling, &problem);
    ls_solve_points(&problem);
    for (uint32_t i = 0; i < problem.count; ++i) lanes->points[i].impulse = problem.impulses[i];
    return tempering;
}

bool ls_link_contact_solve(ls_coupling *coupling, const ls_solver_work *work, ls_stage stage, bool again)
{
    contact_lanes *lanes = coupling->contact;
    ls_workbench bench;
    ls_tree_answer answer;
    ls_workbench_set_up(&bench, coupling, work);
    if (stage != LS_STAGE_FINISH && is_idle(coupling, &bench)) return false;
    ls_coupling_ask(coupling, &bench, &answer);
    weigh(coupling, &answer);
    const contact_impulse before = impulse_of(coupling);
    /* Relaxing counts the substep's impulse, which must be counted once. */
    for (uint32_t i = 0; again && stage == LS_STAGE_RELAX && i < coupling->active.point_count; ++i)
        lanes->points[i].step_impulse = float_max(lanes->points[i].step_impulse - lanes->points[i].impulse, 0.0f);
    const float tempering = stage == LS_STAGE_FINISH ? 1.0f : solve_points(coupling, &bench, stage == LS_STAGE_RELAX);
    if (stage == LS_STAGE_RELAX) {
        ls_workbench_add_speed(&bench, coupling, ls_answer_to(coupling, &answer, impulse_since(coupling, before)));
        if (tempering > 1.0f) {
            for (int i = 0; i < LS_COORDINATES; ++i)
                for (int k = 0; k <= i; ++k) answer.response[i][k] *= tempering;
            weigh(coupling, &answer);
        }
        relax_contacts(&bench.work, &bench.batch, lanes);
    }
    if (stage == LS_STAGE_FINISH) bounce_contacts(&bench.work, &bench.batch, lanes);
    ls_coupling_push(coupling, work, &answer, impulse_since(coupling, before));
    return true;
}
