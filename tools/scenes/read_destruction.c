#include "reader.h"

static const scene_field cutting_fields[] = {
    {FIELD_AS("chunks", ls_fracture_def, count, UNSIGNED), .least = 1, .most = LS_MAX_CHUNKS},
    {FIELD(ls_fracture_def, seed, USER_DATA)},
    {FIELD_AS("interlocked", ls_fracture_def, flags, SWITCH), .bits = LS_FRACTURE_INTERLOCKED},
    {0}};

static const scene_field fragility_fields[] = {
    {.name = "shape"},
    {.name = "anchors"},
    {FIELD(ls_destructible_def, toughness, AMOUNT)},
    {FIELD(ls_destructible_def, min_impact_speed, AMOUNT)},
    {FIELD(ls_destructible_def, impact_radius, AMOUNT)},
    {FIELD(ls_destructible_def, debris_lifetime, AMOUNT)},
    {FIELD(ls_destructible_def, debris_chunks, UNSIGNED), .most = LS_MAX_CHUNKS},
    {0}};

/* Fractures the shape, unless it is a fracture already. */
static ls_shape_def read_chunks(scene_reader *reader, json_node node)
{
    const json_node shape = json_required(&node, "shape");
    ls_shape_def def = read_shape_def(reader, shape);
    if (ls_fracture_chunks(def.asset, NULL)) {
        for (const scene_field *field = cutting_fields; field->name; ++field)
            if (json_field(&node, field->name).value)
                json_fail(json_field(&node, field->name), "the shape's geometry has been fractured already");
        return def;
    }
    ls_fracture_def cutting = ls_fracture_default();
    read_fields(node, cutting_fields, &cutting);
    ls_asset *fracture = NULL;
    ls_error error;
    if (!draft_failed(node.draft) && ls_fracture_create(&def, &cutting, NULL, &fracture, &error) != LS_OK)
        json_fail(shape, "%s", error.message);
    const ls_shape_def plain = ls_shape_hull(draft_add_asset(&reader->draft, fracture));
    def.type = plain.type;
    def.asset = plain.asset;
    def.scale = plain.scale;
    def.position = plain.position;
    def.rotation = plain.rotation;
    return def;
}

static void read_box(json_node node, ls_scene_command *command)
{
    command->anchor.lower = json_vec3(json_required(&node, "lower"), (ls_vec3){0});
    command->anchor.upper = json_vec3(json_required(&node, "upper"), (ls_vec3){0});
}

void read_destructible(scene_reader *reader, json_node node, ls_body body)
{
    static const char *const corners[] = {"lower", "upper", NULL};
    if (!node.value || !IS_OBJECT_OF(node, cutting_fields, fragility_fields)) return;
    ls_scene_command command = {.op = LS_SCENE_CREATE_DESTRUCTIBLE, .target = body};
    command.destructible.chunks = read_chunks(reader, node);
    command.destructible.def = ls_destructible_default();
    command.destructible.def.min_impact_speed *= reader->draft.scene.settings.length_scale;
    command.destructible.def.impact_radius *= reader->draft.scene.settings.length_scale;
    read_fields(node, fragility_fields, &command.destructible.def);
    add_follow_up(reader, node, command);
    const json_node anchors = json_field(&node, "anchors");
    JSON_EACH_ITEM (item, &anchors) {
        if (!json_is_object_of(item, corners)) break;
        ls_scene_command anchor = {.op = LS_SCENE_ANCHOR, .target = body};
        read_box(item, &anchor);
        add_follow_up(reader, item, anchor);
    }
}

void read_anchor(scene_reader *reader, json_node node, ls_scene_command *command)
{
    read_box(node, command);
    rehearse(reader, node, command);
}

void read_damage(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->damage.point = json_position(json_required(&node, "point"));
    command->damage.radius = json_positive(json_required(&node, "radius"));
    command->damage.amount = json_not_negative(json_required(&node, "value"), 0);
    if (!ls_destructible_pieces(reader->rehearsal, command->target, NULL, 0))
        json_fail(json_field(&node, "body"), "the body is not destructible");
    rehearse(reader, node, command);
}

void read_detach(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->shape.number = (uint32_t)json_integer(json_required(&node, "chunk"), 1, LS_MAX_CHUNKS, 1);
    rehearse(reader, node, command);
}
