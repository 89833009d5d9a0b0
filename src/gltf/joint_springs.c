/* Drives and soft limits. The file gives a spring in newtons, and the engine takes the frequency at which the joint's
 * two bodies would swing on it, so the mass that it moves is worked out as they first stand. */
#include "gltf/joint_set.h"

#define MOST_DAMPING_RATIO 1000
/* At the default settings. */
#define MOST_HERTZ 60
/* A damper that would close a difference in speed at this rate, in 1/s, is as good as a motor. */
#define MOTOR_RATE 2000

enum { MOST_ROWS = 7 };

typedef struct row {
    dvec force, torque;
} row;

static void add_mobility(const joint_set *set, int side, const row *rows, uint32_t count, double mobility[][MOST_ROWS])
{
    const planned_body *body = &set->in->gltf->bodies.items[set->ends[side].body];
    ls_mass mass;
    if (body->def.type != LS_BODY_DYNAMIC ||
        ls_body_get_mass(set->in->rehearsal, (ls_body){body->def.key + 1}, &mass) != LS_OK)
        return;
    const dvec arm =
        dvec_sub(set->ends[1].anchor, dvec_add(body->position, dquat_rotate(body->rotation, widen_vec(mass.center))));
    const dquat principal = dquat_mul(body->rotation, widen_quat(mass.inertia_rotation));
    const dvec turning = {1 / (double)mass.inertia.x, 1 / (double)mass.inertia.y, 1 / (double)mass.inertia.z};
    const double moving = body->def.flags & LS_BODY_LOCK_X ? 0 : 1 / (double)mass.mass;
    dvec torques[MOST_ROWS];
    for (uint32_t i = 0; i < count; ++i)
        torques[i] = dquat_unrotate(principal, dvec_add(rows[i].torque, dvec_cross(arm, rows[i].force)));
    for (uint32_t i = 0; i < count; ++i)
        for (uint32_t j = 0; j < count; ++j)
            mobility[i][j] +=
                moving * dvec_dot(rows[i].force, rows[j].force) + dvec_dot(dvec_mul(torques[i], turning), torques[j]);
}

static row row_of(const joint_set *set, const planned_joint *joint, uint32_t axis)
{
    const dquat frame =
        dquat_mul(set->in->gltf->bodies.items[set->ends[0].body].rotation, widen_quat(joint->def.rotation_a));
    const dvec zero = {0, 0, 0}, gap = dvec_sub(set->ends[1].anchor, set->ends[0].anchor);
    if (axis == LS_AXIS_DISTANCE && dvec_length(gap) > 1e-6) return (row){dvec_unit(gap), zero};
    if (axis == LS_AXIS_DISTANCE) axis = lowest_bit(~joint->locked);
    if (axis == LS_AXIS_CONE) axis = joint->locked >> LS_AXIS_SWING_Y & 1 ? LS_AXIS_SWING_Z : LS_AXIS_SWING_Y;
    const dvec direction = dquat_rotate(frame, dvec_axis(axis % 3));
    return axis < ABOUT ? (row){direction, zero} : (row){zero, direction};
}

/* For each unit of the mass or inertia that the axis moves while its joint's locks hold. */
static gltf_spring per_mass(const joint_set *set, joint_slot slot, gltf_spring spring)
{
    row rows[MOST_ROWS];
    uint32_t count = 0;
    for (uint32_t axis = 0; axis < 6; ++axis)
        if (slot.joint->locked >> axis & 1) rows[count++] = row_of(set, slot.joint, axis);
    rows[count++] = row_of(set, slot.joint, slot.axis);
    double mobility[MOST_ROWS][MOST_ROWS] = {{0}}, unheld[MOST_ROWS];
    add_mobility(set, 0, rows, count, mobility);
    add_mobility(set, 1, rows, count, mobility);
    for (uint32_t i = 0; i < count; ++i) unheld[i] = mobility[i][i];
    for (uint32_t lock = 0; lock + 1 < count; ++lock) {
        if (mobility[lock][lock] <= 1e-12 * unheld[lock]) continue;
        for (uint32_t i = lock + 1; i < count; ++i)
            for (uint32_t j = lock + 1; j < count; ++j)
                mobility[i][j] -= mobility[i][lock] * mobility[lock][j] / mobility[lock][lock];
    }
    const double held = double_max(mobility[count - 1][count - 1], 0);
    return (gltf_spring){spring.stiffness * held, spring.damping * held};
}

/* A damper with no stiffness gets the least that the engine's damping ratio allows, which is next to none. */
static void tune(importer *in, gltf_spring spring, float *hertz, float *ratio)
{
    const double rate =
        double_max(double_sqrt(spring.stiffness), double_max(spring.damping / (2 * MOST_DAMPING_RATIO), 1e-6));
    *hertz = narrow(double_min(rate / (2 * GLTF_PI), 1e6));
    *ratio = narrow(double_min(spring.damping / (2 * rate), MOST_DAMPING_RATIO));
    if (*hertz > MOST_HERTZ)
        ls_gltf_remark(
            in, "a spring of its joint would swing at %.0f Hz; it needs four substeps a swing, or acts as a softer one",
            (double)*hertz);
}

void ls_gltf_tune_limit(joint_set *set, joint_slot slot, gltf_spring spring, ls_joint_limit *limit)
{
    tune(set->in, per_mass(set, slot, spring), &limit->hertz, &limit->damping);
}

uint32_t ls_gltf_driven_axis(gltf_reader *reader, const cJSON *drive)
{
    static const char *const types[] = {"linear", "angular", NULL};
    ls_json_require(reader, drive, "type");
    ls_json_require(reader, drive, "axis");
    const uint32_t type = ls_json_choice(reader, drive, "type", types);
    return 3 * type + json_index(reader, drive, "axis", 3);
}

static double within_half_turn(double angle)
{
    if (double_abs(angle) <= GLTF_PI) return angle;
    return (double)ls_atan2(ls_sin(narrow(angle)), ls_cos(narrow(angle)));
}

void ls_gltf_plan_drive(joint_set *set, const cJSON *drive)
{
    static const char *const modes[] = {"acceleration", "force", NULL};
    gltf_reader *reader = set->in->reader;
    const uint32_t axis = ls_gltf_driven_axis(reader, drive);
    const double sign = axis < ABOUT ? set->linear_sign : 1;
    double target = sign * ls_json_number(reader, drive, "positionTarget", JSON_ANY_NUMBER, 0);
    const float speed = narrow(sign * ls_json_number(reader, drive, "velocityTarget", JSON_ANY_NUMBER, 0));
    const float most = float_min(narrow(ls_json_number(reader, drive, "maxForce", 0, 1e30)), LS_UNLIMITED);
    gltf_spring spring = {.stiffness = ls_json_number(reader, drive, "stiffness", 0, 0)};
    spring.damping = ls_json_number(reader, drive, "damping", 0, 0);
    ls_json_require(reader, drive, "mode");
    const bool in_newtons = ls_json_choice(reader, drive, "mode", modes) == 1;
    if (set->locked >> axis & 1 || most == 0 || (spring.stiffness == 0 && spring.damping == 0))
        return; /* it does nothing */

    joint_slot slot = {&set->in->gltf->joints.items[set->first], engine_axis(set, axis)};
    if (slot.joint->driven >> slot.axis & 1) slot.joint = ls_gltf_add_joint(set, ls_gltf_turn_to_lead(set->lead));
    slot.joint->driven |= 1U << slot.axis;
    if (in_newtons) spring = per_mass(set, slot, spring);
    if (spring.stiffness == 0 && spring.damping >= MOTOR_RATE) {
        slot.joint->motors[slot.axis] = (ls_joint_motor){speed, most};
        return;
    }
    /* A limited twist is counted within its range, which may pass half a turn. */
    const bool counted = slot.axis == LS_AXIS_TWIST && slot.joint->limited >> slot.axis & 1;
    if (axis >= ABOUT) target = counted ? double_clamp(target, -2 * GLTF_PI, 2 * GLTF_PI) : within_half_turn(target);
    ls_joint_spring *result = &slot.joint->springs[slot.axis];
    *result = (ls_joint_spring){.target = narrow(target), .max_force = most};
    tune(set->in, spring, &result->hertz, &result->damping);
    if (speed != 0 && spring.damping > 0) slot.joint->motors[slot.axis] = (ls_joint_motor){speed, LS_THROUGH_SPRING};
}
