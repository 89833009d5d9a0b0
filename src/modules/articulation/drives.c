/* Limits, springs and motors: from their records, what each wants in a substep, and back. */
#include "modules/articulation/tree.h"

#include "core/dynamics/kernels/joint_axes.h"

/* A stored impulse this near its greatest was at it, but for rounding. */
#define NEARLY 0.999f
/* Radians of a spring's swing in a substep. A faster one is as good as rigid. */
#define FASTEST_SPRING 8.0f
/* Radians in a substep. Beyond it, the estimate is no better than none. */
#define MOST_VEER 0.1f
/* Radians past a limit, which are left to its impulse to put right. */
#define LEEWAY 0.01f

uint32_t ls_most_drives(const ls_joint_frame_record *frames)
{
    return frames ? 4 * count_bits(frames->axes) + 3U * (frames->spring.hertz > 0.0f) +
                        3U * (frames->motor.max_torque > 0.0f)
                  : 0;
}

static void add_drive(ls_link *link, ls_drive drive, float most_force, float recorded)
{
    const ls_step_constants *constants = link->tree->constants;
    drive.most = most_force < LS_UNLIMITED ? most_force * constants->substep : FLT_MAX;
    drive.least = -drive.most;
    if (drive.kind == LS_DRIVE_LOWER) drive.least = 0.0f;
    if (drive.kind == LS_DRIVE_UPPER) drive.most = 0.0f;
    drive.impulse = float_clamp(recorded * constants->from_record, drive.least, drive.most);
    drive.engaged = drive.impulse > NEARLY * drive.least && drive.impulse < NEARLY * drive.most;
    link->drives[link->drive_count++] = drive;
}

static void load_axis(ls_link *link, ls_joint_axis_record *axis)
{
    const bool hard = !(axis->limit.hertz > 0.0f);
    /* A length can pass through zero and grow again, so a bound there is none. */
    const float no_lower = axis->axis < LS_LOCKABLE_AXES ? -LS_UNLIMITED : 0.0f;
    if (axis->spring.hertz > 0.0f && axis->spring.max_force > 0.0f)
        add_drive(link, (ls_drive){.record = axis, .kind = LS_DRIVE_SPRING}, axis->spring.max_force,
                  axis->spring_impulse);
    if (axis->motor.max_force > 0.0f)
        add_drive(link, (ls_drive){.record = axis, .kind = LS_DRIVE_MOTOR, .hard = true}, axis->motor.max_force,
                  axis->motor_impulse);
    if (axis->limit.lower > no_lower)
        add_drive(link, (ls_drive){.record = axis, .kind = LS_DRIVE_LOWER, .hard = hard}, LS_UNLIMITED,
                  axis->limit_impulse);
    if (axis->limit.upper < LS_UNLIMITED)
        add_drive(link, (ls_drive){.record = axis, .kind = LS_DRIVE_UPPER, .hard = hard}, LS_UNLIMITED,
                  axis->limit_impulse);
}

static void load_rotation(ls_link *link, ls_drive_kind kind, float most_torque, ls_vec3 recorded)
{
    const ls_step_constants *constants = link->tree->constants;
    const bool engaged = vec3_length(recorded) * constants->from_record < NEARLY * most_torque * constants->substep;
    for (int i = 0; i < 3; ++i) {
        const ls_drive drive = {.kind = (uint8_t)kind,
                                .hard = kind == LS_DRIVE_ROTATION_MOTOR,
                                .direction = vec3_of((float)(i == 0), (float)(i == 1), (float)(i == 2))};
        add_drive(link, drive, most_torque, vec3_dot(recorded, drive.direction));
        link->drives[link->drive_count - 1].engaged = engaged;
    }
}

void ls_drives_load(ls_link *link, const ls_state *state)
{
    const ls_joint_frame_record *frames = link->frames;
    const ls_table *table = &state->tables[LS_SECTION_JOINT_DRIVES];
    LS_EACH_AXIS (axis, frames->axes)
        load_axis(link, ls_table_slot(table, table->slot_of[find_joint_axis(state, frames->joint, axis)]));
    if (frames->spring.hertz > 0.0f)
        load_rotation(link, LS_DRIVE_ROTATION_SPRING, frames->spring.max_torque, frames->spring_impulse);
    if (frames->motor.max_torque > 0.0f)
        load_rotation(link, LS_DRIVE_ROTATION_MOTOR, frames->motor.max_torque, frames->motor_impulse);
    ls_drives_measure(link);
    const ls_sym3 inertia = link->type == LS_JOINT_SLIDER ? link->articulated.mass : link->articulated.moment;
    /* Half the trace is the greatest moment of a rod or a plate, and never less than that of anything else. */
    LS_EACH_DRIVE (drive, link)
        drive->inertia = is_rotation(drive) ? 0.5f * sym3_trace(inertia)
                                            : vec3_dot(drive->direction, sym3_apply(inertia, drive->direction));
}

static lane_quat lanes_of_quat(ls_quat q)
{
    return lane_quat_of(lane3_spread(quat_vector(q)), q.w);
}

void ls_drives_measure(ls_link *link)
{
    if (!link->drive_count) return;
    const ls_quat own = quat_mul(link->frame, link->relative);
    const lane_quat frames[2] = {lanes_of_quat(link->frame), lanes_of_quat(own)};
    lane_axes axes = {0};
    measure_axes(&axes, link->frames->axes, frames, lane3_spread(vec3_scale(link->axis, link->slide)));
    ls_vec3 whole = vec3_all(0.0f);
    LS_EACH_DRIVE (drive, link) {
        if (is_rotation(drive)) {
            if (drive->direction.x > 0.0f && drive->kind == LS_DRIVE_ROTATION_MOTOR)
                whole = quat_rotate(link->frame, link->frames->motor.velocity);
            else if (drive->direction.x > 0.0f)
                whole = vec3_of_lanes(rotation_vector(
                    lanes_of_quat(quat_mul(own, quat_conjugate(quat_mul(link->frame, link->frames->spring.target))))));
            drive->position = vec3_dot(whole, drive->direction);
            continue;
        }
        const ls_joint_axis_record *record = drive->record;
        drive->direction = vec3_of_lanes(axes.directions[record->axis]);
        drive->position = axes.values[record->axis];
        drive->veer = 0.0f;
        if (record->axis == LS_AXIS_TWIST)
            drive->position = twist_within(drive->position, record->limit.lower, record->limit.upper);
    }
}

/* Integrated implicitly, as the inertia that it really meets may be far less than the one that it was tuned to. It
 * damps toward the speed `toward`. */
static void aim_spring(ls_drive *drive, float hertz, float damping, float error, float toward,
                       const ls_step_constants *constants)
{
    const float phase = float_min(2.0f * LS_PI * hertz * constants->substep, FASTEST_SPRING),
                drag = 2.0f * damping + phase;
    drive->firmness = drive->inertia * phase * drag;
    drive->speed = -error * phase * constants->substep_rate * float_inverse(drag);
    if (toward != 0.0f) drive->speed += toward * 2.0f * damping * float_inverse(drag);
}

/* How fast an axis may go toward a hard bound that is `gap` away. Relaxing takes back the speed of putting it right. */
static float speed_allowed(float gap, const ls_step_constants *constants, bool relaxing)
{
    return gap * (gap > 0.0f ? constants->substep_rate : relaxing ? 0.0f : constants->joint.bias_rate);
}

static void aim_bound(ls_drive *drive, const ls_step_constants *constants, bool relaxing)
{
    const ls_joint_limit *limit = &drive->record->limit;
    const float inward = drive->kind == LS_DRIVE_LOWER ? 1.0f : -1.0f;
    const float error = drive->position - (drive->kind == LS_DRIVE_LOWER ? limit->lower : limit->upper);
    if (drive->hard) {
        drive->speed = -inward * speed_allowed(inward * error, constants, relaxing) - drive->veer;
        drive->leeway = float_max(-inward * error, LEEWAY);
    } else if (!relaxing) {
        aim_spring(drive, limit->hertz, limit->damping, error, 0.0f, constants);
        if (inward * error > 0.0f) drive->firmness = drive->impulse = 0.0f;
    }
}

static void aim_axis(ls_drive *drive, const ls_step_constants *constants, bool relaxing)
{
    const ls_joint_axis_record *record = drive->record;
    const ls_joint_limit *limit = &record->limit;
    if (drive->kind == LS_DRIVE_MOTOR) {
        /* It stops at a hard bound, which a strong motor would otherwise force. */
        const bool stops_below = record->axis < LS_LOCKABLE_AXES || limit->lower > 0.0f;
        drive->speed = record->motor.speed;
        if (limit->hertz > 0.0f) return;
        if (stops_below)
            drive->speed = float_max(drive->speed,
                                     -speed_allowed(drive->position - limit->lower, constants, relaxing) - drive->veer);
        drive->speed =
            float_min(drive->speed, speed_allowed(limit->upper - drive->position, constants, relaxing) - drive->veer);
    } else if (drive->kind != LS_DRIVE_SPRING) {
        aim_bound(drive, constants, relaxing);
    } else if (!relaxing) {
        const bool wraps = record->axis == LS_AXIS_TWIST && !(limit->upper < LS_UNLIMITED);
        const float error = drive->position - record->spring.target;
        aim_spring(drive, record->spring.hertz, record->spring.damping, wraps ? wrap_angle(error) : error,
                   record->motor.max_force == LS_THROUGH_SPRING ? record->motor.speed : 0.0f, constants);
    }
}

void ls_drives_aim(ls_link *link, bool relaxing)
{
    const ls_step_constants *constants = link->tree->constants;
    const float fastest =
        link->type == LS_JOINT_SLIDER ? constants->tuning.max_speed : constants->tuning.max_angular_speed;
    LS_EACH_DRIVE (drive, link) {
        if (drive->grip > 0.0f) continue;
        if (!is_rotation(drive))
            aim_axis(drive, constants, relaxing);
        else if (drive->kind == LS_DRIVE_ROTATION_MOTOR)
            drive->speed = drive->position;
        else if (!relaxing)
            aim_spring(drive, link->frames->spring.hertz, link->frames->spring.damping, drive->position, 0.0f,
                       constants);
        drive->speed = float_clamp(drive->speed, -fastest, fastest);
    }
}

/* A limb that runs fast along the rim of its cone would otherwise leave it on a tangent. */
void ls_drives_foresee(ls_link *link, ls_quat parent_turn, ls_quat own_turn)
{
    const float rate = link->tree->constants->substep_rate;
    const ls_vec3 speed = vec3_sub(link->velocity.angular, link->parent->velocity.angular);
    const lane_quat frames[2] = {lanes_of_quat(quat_mul(parent_turn, link->frame)),
                                 lanes_of_quat(quat_mul(own_turn, quat_mul(link->frame, link->relative)))};
    lane_axes axes = {0};
    measure_axes(&axes, link->frames->axes, frames, lane3_zero());
    LS_EACH_DRIVE (drive, link) {
        if (is_rotation(drive) || !drive->hard || !axis_is_angular(drive->record->axis)) continue;
        const float change = wrap_angle(axes.values[drive->record->axis] - drive->position);
        drive->veer =
            float_clamp(change * rate - vec3_dot(drive->direction, speed), -MOST_VEER * rate, MOST_VEER * rate);
    }
    ls_drives_aim(link, false);
}

/* The veer is only an estimate: a limit that stops a light link also throws it sideways, faster than was foreseen. */
ls_vec3 ls_drives_overshoot(const ls_link *link)
{
    ls_vec3 back = vec3_all(0.0f);
    LS_EACH_DRIVE (drive, link) {
        const bool lower = drive->kind == LS_DRIVE_LOWER;
        if (!drive->hard || !(lower || drive->kind == LS_DRIVE_UPPER) || !axis_is_angular(drive->record->axis))
            continue;
        const ls_joint_limit *limit = &drive->record->limit;
        const float excess = (lower ? limit->lower - drive->position : drive->position - limit->upper) - drive->leeway;
        if (excess > 0.0f)
            back = vec3_add_scaled(back, drive->direction,
                                   (lower ? excess : -excess) *
                                       float_inverse(vec3_dot(drive->direction, drive->direction)));
    }
    return back;
}

void ls_drives_store(const ls_link *link)
{
    const float scale = link->tree->constants->to_record;
    link->frames->spring_impulse = link->frames->motor_impulse = vec3_all(0.0f);
    LS_EACH_DRIVE (drive, link)
        if (drive->record)
            drive->record->spring_impulse = drive->record->motor_impulse = drive->record->limit_impulse = 0.0f;
    LS_EACH_DRIVE (drive, link) {
        ls_joint_axis_record *record = drive->record;
        if (record) {
            float *stored = drive->kind == LS_DRIVE_SPRING  ? &record->spring_impulse
                            : drive->kind == LS_DRIVE_MOTOR ? &record->motor_impulse
                                                            : &record->limit_impulse;
            *stored = float_stored(*stored + drive->impulse * scale);
        } else if (drive->direction.x > 0.0f) {
            *(drive->kind == LS_DRIVE_ROTATION_SPRING ? &link->frames->spring_impulse : &link->frames->motor_impulse) =
                vec3_stored(vec3_scale(rotation_impulse(drive), scale));
        }
    }
}
