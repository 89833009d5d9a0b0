/* Limits on one, two and three axes. */
#include "gltf/joint_set.h"

#define ENDLESS 1e9

static bool is_single(uint32_t axes)
{
    return (axes & (axes - 1)) == 0;
}

static uint32_t read_axes(gltf_reader *reader, const cJSON *limit, const char *name)
{
    const cJSON *array = ls_json_array(reader, limit, name), *item;
    uint32_t axes = 0;
    JSON_EACH_ITEM (item, array) axes |= 1U << ls_json_index_in(reader, item, "an axis", 3);
    return axes;
}

static gltf_limit read_limit(gltf_reader *reader, const cJSON *json)
{
    const uint32_t linear = read_axes(reader, json, "linearAxes"), angular = read_axes(reader, json, "angularAxes");
    if (!linear == !angular)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "a limit must have either linearAxes or angularAxes");
    gltf_limit limit = {.axes = linear | angular << ABOUT, .hard = !json_member(json, "stiffness")};
    limit.lower = double_max(ls_json_number(reader, json, "min", JSON_ANY_NUMBER, -ENDLESS), -ENDLESS);
    limit.upper = double_min(ls_json_number(reader, json, "max", JSON_ANY_NUMBER, ENDLESS), ENDLESS);
    limit.spring.stiffness = ls_json_number(reader, json, "stiffness", 0, 0);
    limit.spring.damping = ls_json_number(reader, json, "damping", 0, 0);
    if (limit.lower > limit.upper) ls_gltf_fail(reader, LS_ERROR_DAMAGED, "a limit's min is above its max");
    if (angular && is_single(angular)) {
        if (limit.lower == -ENDLESS) limit.lower = double_min(-GLTF_PI, limit.upper);
        if (limit.upper == ENDLESS) limit.upper = double_max(GLTF_PI, limit.lower);
    }
    return limit;
}

static bool holds_nothing(gltf_limit limit)
{
    const bool angular = limit.axes > ALL_THREE;
    if (!limit.hard && limit.spring.stiffness == 0 && limit.spring.damping == 0) return true;
    if (!is_single(limit.axes)) return limit.lower <= 0 && limit.upper >= (angular ? GLTF_PI - 1e-4 : ENDLESS);
    return limit.upper - limit.lower >= 2 * (angular ? GLTF_PI - 1e-4 : ENDLESS);
}

uint32_t ls_gltf_read_limits(joint_set *set, const cJSON *description, gltf_limit limits[3 * MOST_LIMITS])
{
    gltf_reader *reader = set->in->reader;
    const json_list list = ls_json_list(reader, description, "limits");
    if (list.count > MOST_LIMITS) ls_gltf_fail(reader, LS_ERROR_LIMIT, "it has more than %d limits", MOST_LIMITS);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list.count; ++i) {
        gltf_limit limit = read_limit(reader, list.items[i]);
        const uint32_t axes = limit.axes;
        const bool pins = is_single(axes) ? limit.lower == 0 && limit.upper == 0 : limit.upper <= 0;
        if (holds_nothing(limit)) {
            if (axes > ALL_THREE && limit.upper - limit.lower > 2 * GLTF_PI + 1e-3 && is_single(axes))
                ls_gltf_remark(set->in, "its joint's limit of more than a whole turn is left out");
        } else if (!pins) {
            limits[count++] = limit;
        } else if (limit.hard) {
            set->locked |= axes;
        } else {
            /* A spring toward a point, a line or a direction is one on each axis. */
            limit.lower = limit.upper = 0;
            for (limit.axes = 1; limit.axes <= axes; limit.axes <<= 1)
                if (limit.axes & axes) limits[count++] = limit;
        }
    }
    return count;
}

static void set_limit(joint_set *set, joint_slot slot, gltf_limit limit)
{
    ls_joint_limit *result = &slot.joint->limits[slot.axis];
    result->lower = limit.lower <= -ENDLESS ? -LS_UNLIMITED : narrow(limit.lower);
    result->upper = limit.upper >= ENDLESS ? LS_UNLIMITED : narrow(limit.upper);
    if (!limit.hard) ls_gltf_tune_limit(set, slot, limit.spring, result);
    slot.joint->limited |= 1U << slot.axis;
}

/* That axis of a joint whose x is the file's axis `lead`. */
static joint_slot find_slot(joint_set *set, uint32_t lead, uint32_t axis)
{
    planned_joint *first = &set->in->gltf->joints.items[set->first];
    const bool fits = lead == set->lead && !(first->limited >> axis & 1);
    return (joint_slot){fits ? first : ls_gltf_add_joint(set, ls_gltf_turn_to_lead(lead)), axis};
}

static void limit_one_axis(joint_set *set, uint32_t axis, gltf_limit limit)
{
    if (axis < ABOUT && set->linear_sign < 0) {
        const double lower = limit.lower;
        limit.lower = -limit.upper;
        limit.upper = -lower;
    }
    /* A swing cannot come near half a turn. */
    if (axis >= ABOUT && double_max(-limit.lower, limit.upper) > 3)
        set_limit(set, find_slot(set, axis - ABOUT, LS_AXIS_TWIST), limit);
    else
        set_limit(set, find_slot(set, set->lead, engine_axis(set, axis)), limit);
}

/* Sixteen sides, from four squares. */
static void limit_distance_from_line(joint_set *set, uint32_t line, gltf_limit limit)
{
    ls_gltf_remark(set->in, "its joint's distance from a line is limited by a prism, which allows up to 2%% more");
    limit.lower = -limit.upper;
    for (int i = 0; i < 4; ++i) {
        const dquat twist = widen_quat(ls_quat_from_axis_angle(vec3_of(1, 0, 0), narrow(i * GLTF_PI / 8)));
        planned_joint *joint = ls_gltf_add_joint(set, dquat_mul(ls_gltf_turn_to_lead(line), twist));
        set_limit(set, (joint_slot){joint, LS_AXIS_Y}, limit);
        set_limit(set, (joint_slot){joint, LS_AXIS_Z}, limit);
    }
}

/* A turn tilts the directions at right angles to its axis by its whole angle, and one of eight that fan out in a plane
 * is always within 12 degrees of being such a direction. */
static void limit_whole_angle(joint_set *set, gltf_limit limit)
{
    ls_gltf_remark(set->in, "its joint's whole angle is limited by eight cones, which allow about 2%% more");
    limit.lower = -ENDLESS;
    for (int i = 0; i < 8; ++i) {
        const dquat turn = widen_quat(ls_quat_from_axis_angle(vec3_of(0, 0, 1), narrow(i * GLTF_PI / 8)));
        set_limit(set, (joint_slot){ls_gltf_add_joint(set, turn), LS_AXIS_CONE}, limit);
    }
}

static void limit_several_axes(joint_set *set, uint32_t free, gltf_limit limit)
{
    const bool angular = limit.axes > ALL_THREE;
    const uint32_t shift = angular ? ABOUT : ALONG, others = ALL_THREE & ~(limit.axes >> shift);
    if (limit.lower <= 0) limit.lower = -ENDLESS;
    if (angular && limit.upper > GLTF_PI) limit.upper = ENDLESS;
    if (is_single(free) && limit.lower <= 0) {
        limit.lower = -limit.upper;
        limit_one_axis(set, lowest_bit(free), limit);
    } else if (angular && others) {
        set_limit(set, find_slot(set, lowest_bit(others), LS_AXIS_CONE), limit);
    } else if (!angular && !(others & ~set->locked)) {
        set_limit(set, find_slot(set, set->lead, LS_AXIS_DISTANCE), limit);
    } else {
        if (limit.lower > 0)
            ls_gltf_remark(set->in, "its joint's least %s is left out",
                           angular ? "whole angle" : "distance from a line");
        if (limit.upper >= ENDLESS) return;
        if (angular)
            limit_whole_angle(set, limit);
        else
            limit_distance_from_line(set, lowest_bit(others), limit);
    }
}

void ls_gltf_plan_limit(joint_set *set, gltf_limit limit)
{
    const uint32_t free = limit.axes & ~set->locked;
    if (free && is_single(limit.axes))
        limit_one_axis(set, lowest_bit(free), limit);
    else if (free)
        limit_several_axes(set, free, limit);
    else if (limit.lower > 0 || limit.upper < 0)
        ls_gltf_remark(set->in, "a limit of its joint is left out, as another locks the same axis elsewhere");
}
