/* The humanoid preset. Every bone's frame has the model's axes at rest. */
#include "core/base/float_math.h"
#include "core/base/float_mode.h"
#include "core/world/definitions.h"

#include <lockstep/ragdoll.h>

#define TABLE_HEIGHT 1.8f
#define HALF_DEGREE 0.00872664626f
/* N m for each kilogram of the bone and metre of height: enough to stop it trembling, and far too little to hold it. */
#define FRICTION 0.25f

enum { X, Y, Z };

/* In metres and degrees, for the table's height and the left side. */
typedef struct bone_row {
    char name[2][16];
    uint32_t parent;
    ls_vec3 joint, center;
    float share; /* of the mass */
    uint32_t along;
    float radius, half_length;
    uint32_t twist_axis;
    float lower, upper, cone; /* a hinge has no cone */
    uint32_t tilt_axis;
    float tilt;
} bone_row;

/* clang-format off */
static const bone_row rows[] = {
    {{"pelvis"}, LS_NO_BONE, {0, 0.96f, 0}, {0, 0.96f, 0}, 0.14f, X, 0.10f, 0.06f, Y, 0, 0, 0, X, 0},
    {{"abdomen"}, LS_BONE_PELVIS, {0, 1.06f, 0}, {0, 1.15f, 0}, 0.13f, X, 0.10f, 0.05f, Y, -20, 20, 25, X, 10},
    {{"chest"}, LS_BONE_ABDOMEN, {0, 1.25f, 0}, {0, 1.38f, 0}, 0.19f, X, 0.12f, 0.06f, Y, -20, 20, 25, X, 10},
    {{"head"}, LS_BONE_CHEST, {0, 1.53f, 0}, {0, 1.67f, 0}, 0.08f, Y, 0.10f, 0.03f, Y, -60, 60, 40, X, 5},
    {{"left_upper_arm", "right_upper_arm"}, LS_BONE_CHEST, {0.22f, 1.44f, 0}, {0.36f, 1.44f, 0}, 0.03f, X, 0.055f, 0.10f, X, -60, 60, 80, Y, -25},
    {{"left_forearm", "right_forearm"}, LS_BONE_LEFT_UPPER_ARM, {0.50f, 1.44f, 0}, {0.68f, 1.44f, 0}, 0.025f, X, 0.05f, 0.14f, Y, -135, 0, 0, X, 0},
    {{"left_thigh", "right_thigh"}, LS_BONE_PELVIS, {0.10f, 0.91f, 0}, {0.10f, 0.70f, 0}, 0.105f, Y, 0.075f, 0.13f, Y, -30, 30, 60, X, -40},
    {{"left_shin", "right_shin"}, LS_BONE_LEFT_THIGH, {0.10f, 0.50f, 0}, {0.10f, 0.30f, 0}, 0.05f, Y, 0.06f, 0.14f, X, 0, 135, 0, X, 0},
    {{"left_foot", "right_foot"}, LS_BONE_LEFT_SHIN, {0.10f, 0.10f, 0}, {0.10f, 0.05f, 0.05f}, 0.02f, Z, 0.05f, 0.07f, X, -20, 40, 0, X, 0},
};
/* clang-format on */

static ls_quat turn_about(uint32_t axis, float degrees)
{
    const float sine = float_sin(degrees * HALF_DEGREE);
    return quat_of(vec3_of(axis == X ? sine : 0.0f, axis == Y ? sine : 0.0f, axis == Z ? sine : 0.0f),
                   float_cos(degrees * HALF_DEGREE));
}

/* How far the right side's bone comes after the left's; 0 for any other bone. */
static uint32_t side_step(uint32_t bone)
{
    if (bone >= LS_BONE_RIGHT_THIGH) return LS_BONE_RIGHT_THIGH - LS_BONE_LEFT_THIGH;
    return bone == LS_BONE_RIGHT_UPPER_ARM || bone == LS_BONE_RIGHT_FOREARM
               ? LS_BONE_RIGHT_UPPER_ARM - LS_BONE_LEFT_UPPER_ARM
               : 0;
}

static void shape_bone(ls_bone_def *def, const bone_row *row, ls_vec3 scale)
{
    def->shape = ls_shape_capsule(row->radius * scale.y, row->half_length * scale.y);
    def->shape.position = vec3_stored(vec3_mul(vec3_sub(row->center, row->joint), scale));
    if (row->along != Y) def->shape.rotation = turn_about(row->along == X ? Z : X, 90.0f);
}

/* A mirror in x reverses turns about the other two axes. */
static void limit_bone(ls_bone_def *def, const bone_row *row, bool mirrored)
{
    const float degree = 2.0f * HALF_DEGREE;
    def->joint_type = row->cone > 0.0f ? LS_JOINT_BALL : LS_JOINT_HINGE;
    if (row->twist_axis == Y) def->axes = turn_about(Z, 90.0f);
    def->tilt = turn_about(row->tilt_axis, mirrored && row->tilt_axis != X ? -row->tilt : row->tilt);
    def->twist = mirrored && row->twist_axis != X ? (ls_angle_range){-row->upper * degree, -row->lower * degree}
                                                  : (ls_angle_range){row->lower * degree, row->upper * degree};
    if (row->cone > 0.0f) def->cone = row->cone * degree;
}

static void describe_bone(const ls_humanoid *preset, uint32_t bone, ls_bone_def *def)
{
    const uint32_t step = side_step(bone), left = bone - step;
    const bone_row *row = &rows[left < LS_BONE_LEFT_THIGH ? left : left - side_step(LS_BONE_RIGHT_FOREARM)];
    const float metre = preset->units_per_metre, size = preset->height / TABLE_HEIGHT * metre;
    const ls_vec3 scale = vec3_of(step ? -size : size, size, size);
    def->name = row->name[step > 0];
    def->parent = row->parent + (row->parent >= LS_BONE_LEFT_UPPER_ARM ? step : 0);
    def->rest.position = vec3_mul(row->joint, scale);
    def->mass = row->share * preset->mass;
    shape_bone(def, row, scale);
    def->shape.density /= metre * metre * metre;
    if (row->parent == LS_NO_BONE) return;
    limit_bone(def, row, step > 0);
    def->friction = FRICTION * def->mass * preset->height * metre * metre;
}

static LS_NOINLINE ls_result describe(const ls_humanoid *preset, ls_bone_def *bones, uint32_t count, ls_error *error)
{
    LS_TRY(ls_check_range("height", preset->height, 0.05f, 50.0f, error));
    LS_TRY(ls_check_range("mass", preset->mass, 1e-3f, 1e7f, error));
    LS_TRY(ls_check_range("units_per_metre", preset->units_per_metre, 1e-3f, 1e3f, error));
    if (!bones || count > LS_HUMANOID_BONES)
        return LS_FAIL(error, LS_ERROR_INVALID, "the bones are NULL, or more than a humanoid's %d", LS_HUMANOID_BONES);
    const uint32_t size = bones->size;
    if (size <= offsetof(ls_bone_def, shape) || size > sizeof *bones)
        return LS_FAIL(error, LS_ERROR_INVALID, "the size of the first bone is not set");
    for (uint32_t bone = 0; bone < count; ++bone) {
        ls_bone_def whole = ls_bone_default();
        describe_bone(preset, bone, &whole);
        whole.shape.size = u32_min(whole.shape.size, size - (uint32_t)offsetof(ls_bone_def, shape));
        ls_start_definition((char *)bones + (size_t)bone * size, size, &whole, sizeof whole);
    }
    return LS_OK;
}

void ls_humanoid_init(ls_humanoid *preset, uint32_t size)
{
    const ls_humanoid whole = {.height = TABLE_HEIGHT, .mass = 75.0f, .units_per_metre = 1.0f};
    ls_start_definition(preset, size, &whole, sizeof whole);
}

ls_result ls_humanoid_get_bones(const ls_humanoid *preset, ls_bone_def *bones, uint32_t count, ls_error *error)
{
    ls_humanoid whole = ls_humanoid_default();
    LS_TRY(ls_read_definition(preset, &whole, sizeof whole, "ls_humanoid", error));
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = describe(&whole, bones, count, error);
    ls_float_mode_leave(mode);
    return result;
}
