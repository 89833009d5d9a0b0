#include "apply.h"
#include "reader.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_OP_FIELDS = 6 };

/* Fills in the command, and tries it on the rehearsal. */
typedef void op_reader(scene_reader *reader, json_node node, ls_scene_command *command);

static void rehearse(scene_reader *reader, json_node node, const ls_scene_command *command)
{
    check_rehearsal(reader, node, scene_apply_command(&reader->draft.scene, reader->rehearsal, command));
}

static void read_create(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->body = read_body(reader, json_required(&node, "body"));
}

static void read_destroy(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->target = read_body_key(reader, json_required(&node, "body"));
    rehearse(reader, node, command);
}

static void read_set_pose(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->target = read_body_key(reader, json_required(&node, "body"));
    command->body.def.position = json_position(json_required(&node, "position"));
    command->body.def.rotation = json_rotation(json_field(&node, "rotation"));
    rehearse(reader, node, command);
}

static void read_vector_op(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->target = read_body_key(reader, json_required(&node, "body"));
    command->value = json_vec3(json_required(&node, "value"), (ls_vec3){0});
    const json_node point = json_field(&node, "point");
    command->at_point = point.value != NULL;
    command->point = json_position(point);
    rehearse(reader, node, command);
}

static void read_set_damping(scene_reader *reader, json_node node, ls_scene_command *command)
{
    ls_body_def *def = &command->body.def;
    command->target = read_body_key(reader, json_required(&node, "body"));
    if (ls_body_get_damping(reader->rehearsal, command->target, &def->linear_damping, &def->angular_damping) != LS_OK)
        return;
    read_damping(node, def);
    rehearse(reader, node, command);
}

static void read_create_shape(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->target = read_body_key(reader, json_required(&node, "body"));
    command->shape = read_shape(reader, json_required(&node, "shape"), command->target);
}

static void read_shape_op(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->target = read_body_key(reader, json_required(&node, "body"));
    const json_node number = json_required(&node, "shape");
    const ls_shape shape = {command->target, read_shape_number(number)};
    command->shape.size = sizeof command->shape;
    if (ls_shape_get(reader->rehearsal, shape, &command->shape) != LS_OK)
        json_fail(number, "body %" PRIu64 " has no shape %" PRIu64 " at this point of the scene", shape.body.key,
                  shape.number);
    read_material(node, &command->shape);
    rehearse(reader, node, command);
}

static void read_create_joint(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->joint = read_joint(reader, json_required(&node, "joint"));
}

static void read_destroy_joint(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->joint.def.key = json_integer(json_required(&node, "joint"), 1, JSON_MAX_INTEGER, 0);
    rehearse(reader, node, command);
}

static void read_set_settings(scene_reader *reader, json_node node, ls_scene_command *command)
{
    static const char *const fields[] = {SETTINGS_FIELDS, NULL};
    const json_node value = json_required(&node, "value");
    if (!json_is_object_of(value, fields)) return;
    command->settings = read_settings(reader, value);
    rehearse(reader, value, command);
}

#define OP(name, read, ...)           \
    {                                 \
        name, read,                   \
        {                             \
            "step", "op", __VA_ARGS__ \
        }                             \
    }
static const struct {
    const char *name;
    op_reader *read;
    const char *fields[MAX_OP_FIELDS + 1];
} ops[] = {
    [LS_SCENE_CREATE] = OP("create", read_create, "body"),
    [LS_SCENE_DESTROY] = OP("destroy", read_destroy, "body"),
    [LS_SCENE_SET_POSE] = OP("set_pose", read_set_pose, "body", "position", "rotation"),
    [LS_SCENE_SET_VELOCITY] = OP("set_velocity", read_vector_op, "body", "value"),
    [LS_SCENE_SET_ANGULAR_VELOCITY] = OP("set_angular_velocity", read_vector_op, "body", "value"),
    [LS_SCENE_SET_DAMPING] = OP("set_damping", read_set_damping, "body", "linear_damping", "angular_damping"),
    [LS_SCENE_IMPULSE] = OP("impulse", read_vector_op, "body", "value", "point"),
    [LS_SCENE_ANGULAR_IMPULSE] = OP("angular_impulse", read_vector_op, "body", "value"),
    [LS_SCENE_FORCE] = OP("force", read_vector_op, "body", "value", "point"),
    [LS_SCENE_TORQUE] = OP("torque", read_vector_op, "body", "value"),
    [LS_SCENE_CREATE_SHAPE] = OP("create_shape", read_create_shape, "body", "shape"),
    [LS_SCENE_DESTROY_SHAPE] = OP("destroy_shape", read_shape_op, "body", "shape"),
    [LS_SCENE_SET_MATERIAL] = OP("set_material", read_shape_op, "body", "shape", "friction", "restitution"),
    [LS_SCENE_CREATE_JOINT] = OP("create_joint", read_create_joint, "joint"),
    [LS_SCENE_DESTROY_JOINT] = OP("destroy_joint", read_destroy_joint, "joint"),
    [LS_SCENE_SET_JOINT] = OP("set_joint", read_set_joint, "joint", "value"),
    [LS_SCENE_SET_SETTINGS] = OP("set_settings", read_set_settings, "value"),
};

typedef struct listed_command {
    json_node node;
    uint64_t step;
    ls_scene_op op;
} listed_command;

static listed_command read_step_and_op(json_node node)
{
    const char *names[COUNT_OF(ops) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(ops); ++i) names[i] = ops[i].name;
    listed_command listed = {.node = node};
    if (!cJSON_IsObject(node.value)) json_fail(node, "expected an object with a step and an op");
    listed.op = (ls_scene_op)json_choice(json_required(&node, "op"), names, 0);
    if (json_is_object_of(node, ops[listed.op].fields))
        listed.step = json_integer(json_required(&node, "step"), 0, JSON_MAX_INTEGER, 0);
    return listed;
}

static int by_step_then_as_listed(const void *first, const void *second)
{
    const listed_command *a = first;
    const listed_command *b = second;
    if (a->step != b->step) return a->step < b->step ? -1 : 1;
    return (a->node.index > b->node.index) - (a->node.index < b->node.index);
}

void read_commands(scene_reader *reader, json_node node)
{
    listed_command *list = calloc((size_t)cJSON_GetArraySize(node.value) + 1, sizeof *list);
    if (!list) {
        json_fail(node, "out of memory");
        return;
    }
    size_t count = 0;
    JSON_EACH_ITEM (item, &node) list[count++] = read_step_and_op(item);
    qsort(list, count, sizeof *list, by_step_then_as_listed);
    for (size_t i = 0; i < count && !draft_failed(&reader->draft); ++i) {
        ls_scene_command command = {.step = list[i].step, .op = list[i].op};
        ops[command.op].read(reader, list[i].node, &command);
        draft_add_command(&reader->draft, &command);
    }
    free(list);
}
