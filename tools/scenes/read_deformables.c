/* What all kinds of deformable have in a scene file. */
#include "reader.h"

static const char *const types[] = {"particles", "cloth", "soft_body", NULL};

static deformable_reader *const readers[COUNT_OF(types)] = {
    [LS_DEFORMABLE_PARTICLES] = read_particle_system,
    [LS_DEFORMABLE_CLOTH] = read_cloth,
    [LS_DEFORMABLE_SOFT_BODY] = read_soft_body,
};

const scene_field deformable_fields[] = {{.name = "key"},
                                         {.name = "type"},
                                         {.name = "attachments"},
                                         {FIELD(ls_deformable_def, position, POSITION)},
                                         {FIELD(ls_deformable_def, rotation, ROTATION)},
                                         {FIELD(ls_deformable_def, velocity, VECTOR)},
                                         {0}};

const scene_field deformable_option_fields[] = {
    {FIELD(ls_deformable_def, radius, AMOUNT)},
    {FIELD(ls_deformable_def, substeps, UNSIGNED), .least = 1, .most = 256},
    {FIELD(ls_deformable_def, iterations, UNSIGNED), .least = 1, .most = 64},
    {FIELD(ls_deformable_def, friction, AMOUNT)},
    {FIELD(ls_deformable_def, damping, AMOUNT)},
    {FIELD(ls_deformable_def, gravity_scale, FLOAT)},
    {FIELD(ls_deformable_def, max_speed, AMOUNT)},
    {FIELD(ls_deformable_def, sleep_speed, SLEEP_SPEED)},
    {FIELD(ls_deformable_def, layer, UNSIGNED), .most = LS_LAYERS - 1},
    {FIELD(ls_deformable_def, category, UNSIGNED), .most = UINT32_MAX},
    {FIELD(ls_deformable_def, mask, UNSIGNED), .most = UINT32_MAX},
    {FIELD(ls_deformable_def, group, SIGNED)},
    {FIELD(ls_deformable_def, user_data, USER_DATA)},
    {0}};

static void read_attachment(scene_reader *reader, json_node node, ls_scene_deformable *wish)
{
    const json_node body = json_field(&node, "body"), anchor = json_field(&node, "anchor");
    wish->attachment.point = (uint32_t)json_integer(json_required(&node, "point"), 0, UINT32_MAX, 0);
    wish->attachment.body = body.value ? read_body_key(reader, body) : (ls_body){0};
    wish->attachment.has_anchor = anchor.value != NULL;
    wish->attachment.anchor = json_position(anchor);
    wish->attachment.compliance = json_not_negative(json_field(&node, "compliance"), 0);
}

/* In the opening, the command is added here; in a command it has its place already. */
void add_deformable(scene_reader *reader, json_node node, const ls_scene_command *command)
{
    if (reader->listed)
        rehearse(reader, node, command);
    else
        add_follow_up(reader, node, *command);
}

static void read_deformable(scene_reader *reader, json_node node, ls_scene_command *command)
{
    static const char *const attachment_fields[] = {"point", "body", "anchor", "compliance", NULL};
    ls_scene_deformable *wish = &command->deformable;
    if (!cJSON_IsObject(node.value)) json_fail(node, "expected an object with a key and a type");
    wish->kind = json_choice(json_required(&node, "type"), types, 0);
    wish->def = ls_deformable_default();
    wish->def.key = json_integer(json_required(&node, "key"), 1, JSON_MAX_INTEGER, 1);
    if (!readers[wish->kind]) json_fail(node, "this release cannot read that type");
    if (draft_failed(node.draft)) return;
    read_fields(node, deformable_fields, &wish->def);
    read_fields(node, deformable_option_fields, &wish->def);
    readers[wish->kind](reader, node, command);
    const json_node attachments = json_field(&node, "attachments");
    JSON_EACH_ITEM (item, &attachments) {
        if (!json_is_object_of(item, attachment_fields)) break;
        ls_scene_command attach = {.op = LS_SCENE_ATTACH_POINT, .deformable.def = wish->def};
        read_attachment(reader, item, &attach.deformable);
        add_follow_up(reader, item, attach);
    }
}

void read_deformables(scene_reader *reader, json_node list)
{
    JSON_EACH_ITEM (item, &list) read_deformable(reader, item, &(ls_scene_command){.op = LS_SCENE_CREATE_DEFORMABLE});
}

void read_create_deformable(scene_reader *reader, json_node node, ls_scene_command *command)
{
    read_deformable(reader, json_required(&node, "deformable"), command);
}

void read_deformable_key(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const json_node key = json_required(&node, "deformable");
    command->deformable.def = ls_deformable_default();
    if (ls_deformable_get(reader->rehearsal, (ls_deformable){json_integer(key, 1, JSON_MAX_INTEGER, 1)},
                          &command->deformable.def) != LS_OK)
        json_fail(key, "there is no deformable with that key at that step");
    command->deformable.def.position = (ls_position){0, 0, 0};
}

void read_deformable_op(scene_reader *reader, json_node node, ls_scene_command *command)
{
    ls_scene_deformable *wish = &command->deformable;
    read_deformable_key(reader, node, command);
    if (command->op == LS_SCENE_SET_DEFORMABLE) {
        const json_node value = json_required(&node, "value");
        if (IS_OBJECT_OF(value, deformable_option_fields)) read_fields(value, deformable_option_fields, &wish->def);
    } else if (command->op == LS_SCENE_PUSH_POINTS) {
        wish->push.center = json_position(json_required(&node, "center"));
        wish->push.radius = json_positive(json_required(&node, "radius"));
        wish->push.velocity = json_vec3(json_field(&node, "velocity"), (ls_vec3){0});
        wish->push.outward = json_float(json_field(&node, "outward"), 0);
    } else if (command->op != LS_SCENE_DESTROY_DEFORMABLE) {
        read_attachment(reader, node, wish);
    }
    rehearse(reader, node, command);
}
