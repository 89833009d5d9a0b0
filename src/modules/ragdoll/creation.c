/* Making a ragdoll, which takes many commands. They are first given to an empty world, so that a fault in the skeleton
 * is found, and the memory is known, before the real world has changed. */
#include "core/base/float_mode.h"
#include "core/world/definitions.h"
#include "modules/ragdoll/poses.h"
#include "modules/ragdoll/record.h"

#include <lockstep/articulation.h>
#include <lockstep/query.h>

void ls_bone_def_init(ls_bone_def *def, uint32_t size)
{
    const ls_angle_range any = {-LS_UNLIMITED, LS_UNLIMITED};
    ls_bone_def whole = {.parent = LS_NO_BONE,
                         .rest.rotation = quat_identity(),
                         .joint_type = LS_JOINT_BALL,
                         .axes = quat_identity(),
                         .tilt = quat_identity(),
                         .twist = any,
                         .swing_y = any,
                         .swing_z = any,
                         .cone = LS_UNLIMITED,
                         .shape = ls_shape_sphere(0.1f)};
    /* The shape comes last, so an earlier release's bone ends where its shape does. */
    whole.shape.size = u32_min(whole.shape.size, size - (uint32_t)offsetof(ls_bone_def, shape));
    ls_start_definition(def, size, &whole, sizeof whole);
}

void ls_ragdoll_def_init(ls_ragdoll_def *def, uint32_t size, uint32_t kind)
{
    const ls_ragdoll_def whole = {.kind = kind,
                                  .rotation = quat_identity(),
                                  .angular_damping = 0.5f,
                                  .substeps = kind == LS_RAGDOLL_JOINTED ? 8 : 1};
    ls_start_definition(def, size, &whole, sizeof whole);
}

static ls_result read_bone(const ls_ragdoll_def *def, uint32_t index, ls_bone_def *bone, ls_error *error)
{
    *bone = ls_bone_default();
    LS_TRY(ls_read_definition((const char *)def->bones + (size_t)index * def->bones->size, bone, sizeof *bone,
                              "ls_bone_def", error));
    if (bone->size != def->bones->size)
        return LS_FAIL(error, LS_ERROR_INVALID, "its size is not that of the first bone");
    if (bone->parent != LS_NO_BONE && bone->parent >= index)
        return LS_FAIL(error, LS_ERROR_INVALID, "its parent is %u; that must be an earlier bone, or LS_NO_BONE",
                       bone->parent);
    LS_CHECK_RESERVED(bone->reserved, "ls_bone_def", error);
    if (bone->joint_type > LS_JOINT_HINGE)
        return LS_FAIL(error, LS_ERROR_INVALID, "its joint must be a ball, a hinge or fixed");
    LS_TRY(check_bone_pose(&bone->rest, error));
    LS_TRY(check_turn(bone->axes, "axes", error));
    return check_turn(bone->tilt, "tilt", error);
}

static ls_result add_body(ls_world *world, const ls_ragdoll_def *def, const ls_bone_def *bone, ls_body body)
{
    const ls_body_pose_args pose = pose_in_world(def->position, def->rotation, &bone->rest);
    ls_body_def own = ls_body_default();
    own.name = bone->name;
    own.position = pose.position;
    own.rotation = pose.rotation;
    own.velocity = def->velocity;
    own.linear_damping = def->linear_damping;
    own.angular_damping = def->angular_damping;
    own.flags = def->flags;
    own.substeps = def->substeps;
    own.key = body.key;
    ls_order order = ls_body_create_order(&own);
    LS_TRY(ls_submit(world, LS_COMMAND_body_create, &order));
    LS_TRY(ls_shape_create(world, body, &bone->shape, NULL));
    return bone->mass == 0.0f ? LS_OK
                              : ls_body_override_mass(world, body, LS_MASS_TOTAL, &(ls_mass){.mass = bone->mass});
}

static ls_result limit(ls_world *world, ls_joint joint, uint32_t axis, ls_angle_range range)
{
    if (range.lower <= -LS_UNLIMITED && range.upper >= LS_UNLIMITED) return LS_OK;
    return ls_joint_set_limit(world, joint, axis, (ls_joint_limit){range.lower, range.upper, 0.0f, 0.0f});
}

static ls_result add_joint(ls_world *world, const ls_ragdoll_def *def, const ls_bone_def *bone, ls_joint joint)
{
    ls_bone_def parent;
    LS_TRY(read_bone(def, bone->parent, &parent, &world->error));
    const ls_quat to_parent = quat_conjugate(ls_unit_rotation(parent.rest.rotation));
    const ls_joint_create_args args = {
        .joint = joint.key,
        .body_a = ls_ragdoll_body((ls_ragdoll){def->key}, bone->parent).key,
        .body_b = joint.key,
        .type = bone->joint_type,
        .anchor_a = quat_rotate(to_parent, vec3_sub(bone->rest.position, parent.rest.position)),
        .rotation_a = quat_mul(to_parent, quat_mul(ls_unit_rotation(bone->tilt), ls_unit_rotation(bone->axes))),
        .rotation_b = quat_mul(quat_conjugate(ls_unit_rotation(bone->rest.rotation)), ls_unit_rotation(bone->axes)),
        .break_force = LS_UNLIMITED,
        .break_torque = LS_UNLIMITED};
    LS_TRY(ls_submit(world, LS_COMMAND_joint_create, &(ls_order){.args.joint_create = args}));
    LS_TRY(limit(world, joint, LS_AXIS_TWIST, bone->twist));
    LS_TRY(limit(world, joint, LS_AXIS_SWING_Y, bone->swing_y));
    LS_TRY(limit(world, joint, LS_AXIS_SWING_Z, bone->swing_z));
    LS_TRY(limit(world, joint, LS_AXIS_CONE, (ls_angle_range){-LS_UNLIMITED, bone->cone}));
    if (bone->friction != 0.0f && bone->joint_type == LS_JOINT_HINGE)
        LS_TRY(ls_joint_set_motor(world, joint, LS_AXIS_TWIST, (ls_joint_motor){0.0f, bone->friction}));
    if (bone->friction != 0.0f && bone->joint_type == LS_JOINT_BALL)
        LS_TRY(ls_joint_set_rotation_motor(world, joint, (ls_joint_rotation_motor){.max_torque = bone->friction}));
    return def->kind == LS_RAGDOLL_ARTICULATED ? ls_articulation_attach(world, joint) : LS_OK;
}

/* Or they would push on each other for ever. It is asked in the model's frame, so that place changes nothing. */
static ls_result ignore_overlapping(ls_world *world, const ls_ragdoll_def *def, const ls_bone_def *bone, uint32_t index)
{
    const ls_ragdoll ragdoll = {def->key};
    const ls_position origin = {0, 0, 0};
    ls_query query = ls_query_overlap(&bone->shape, position_plus(origin, bone->rest.position));
    query.mode = LS_QUERY_ANY;
    query.rotation = bone->rest.rotation;
    for (uint32_t i = 0; i < index; ++i) {
        ls_bone_def other;
        uint32_t overlaps = 0;
        LS_TRY(read_bone(def, i, &other, &world->error));
        /* A shape that is not convex cannot ask, and is left to collide. */
        if (i != bone->parent &&
            ls_shape_query(&other.shape, position_plus(origin, other.rest.position), other.rest.rotation, &query, NULL,
                           0, &overlaps, NULL) == LS_OK &&
            overlaps)
            LS_TRY(ls_body_set_ignored(world, ls_ragdoll_body(ragdoll, i), ls_ragdoll_body(ragdoll, index), true));
    }
    return LS_OK;
}

static ls_result add_bone(ls_world *world, const ls_ragdoll_def *def, uint32_t index)
{
    const ls_ragdoll ragdoll = {def->key};
    ls_bone_def bone;
    LS_TRY(read_bone(def, index, &bone, &world->error));
    LS_TRY(add_body(world, def, &bone, ls_ragdoll_body(ragdoll, index)));
    LS_TRY(ignore_overlapping(world, def, &bone, index));
    return bone.parent == LS_NO_BONE ? LS_OK : add_joint(world, def, &bone, ls_ragdoll_joint(ragdoll, index));
}

static ls_result add_bones(ls_world *world, const ls_ragdoll_def *def)
{
    for (uint32_t i = 0; i < def->bone_count; ++i) {
        const ls_result result = add_bone(world, def, i);
        if (result == LS_OK) continue;
        ls_error_prefix(&world->error, "bone %u", i);
        return result;
    }
    return LS_OK;
}

/* A command asks for room for one record more, whether or not it then needs it. */
static ls_result make_way(ls_world *world, const ls_ragdoll_def *def, const ls_state *model)
{
    ls_asset_set *assets = &world->state.archive->assets;
    for (uint32_t i = 0; i < def->bone_count; ++i) {
        const uint64_t key = ls_ragdoll_body((ls_ragdoll){def->key}, i).key;
        LS_TRY(ls_check_part_key(world, LS_SECTION_BODIES, key));
        LS_TRY(ls_check_part_key(world, LS_SECTION_JOINTS, key));
    }
    for (ls_section section = LS_SECTION_BODIES; section < LS_SECTION_COUNT; ++section)
        if (model->tables[section].capacity)
            LS_TRY(ls_world_make_room(world, section, model->tables[section].count + 1));
    if (LS_RESERVE(ls_world_allocator(world), *assets, (uint64_t)assets->count + model->archive->assets.count + 1))
        return LS_OK;
    return LS_OUT_OF_MEMORY(&world->error);
}

static ls_result rehearse(ls_world *world, const ls_ragdoll_def *def)
{
    ls_world_def empty = ls_world_default();
    empty.backend = LS_BACKEND_SCALAR;
    empty.allocator = *ls_world_allocator(world);
    empty.error = &world->error;
    ls_world *model = NULL;
    LS_TRY(ls_world_create(&empty, &model));
    ls_result result = add_bones(model, def);
    if (result == LS_OK)
        result = make_way(world, def, &model->state);
    else
        world->error = model->error;
    ls_world_destroy(model);
    return result;
}

static LS_NOINLINE ls_result create(ls_world *world, ls_ragdoll_def *def)
{
    const ls_ragdoll_record record = {def->key, def->bone_count, def->kind};
    ls_order order = {.asset = NULL};
    memcpy(&order.args, &record, sizeof record);
    LS_TRY(ls_rehearse(world, LS_COMMAND_ragdoll_create, &order));
    if (!def->bones) return LS_FAIL(&world->error, LS_ERROR_INVALID, "the ragdoll's bones are NULL");
    LS_TRY(check_model_frame(def->position, def->rotation, &world->error));
    def->key = order.args.fields[0];
    LS_TRY(rehearse(world, def));
    LS_TRY(ls_submit(world, LS_COMMAND_ragdoll_create, &order));
    return add_bones(world, def);
}

ls_result ls_ragdoll_create(ls_world *world, const ls_ragdoll_def *given, ls_ragdoll *ragdoll)
{
    ls_ragdoll_def def = ls_ragdoll_default(LS_RAGDOLL_JOINTED, NULL, 0);
    LS_TRY(ls_world_check_usable(world));
    LS_TRY(ls_read_definition(given, &def, sizeof def, "ls_ragdoll_def", &world->error));
    LS_TRY(ls_check_callers_key(world, def.key));
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = create(world, &def);
    ls_float_mode_leave(mode);
    if (result == LS_OK && ragdoll) ragdoll->key = def.key;
    return result;
}
