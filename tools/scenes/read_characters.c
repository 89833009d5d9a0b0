#include "reader.h"

static const char *const kinds[] = {"capsule", "box", NULL};

static const scene_field character_fields[] = {
    {FIELD(ls_character_def, kind, CHOICE), .choices = kinds},
    {FIELD(ls_character_def, radius, AMOUNT)},
    {FIELD(ls_character_def, half_depth, AMOUNT)},
    {FIELD(ls_character_def, height, AMOUNT)},
    {FIELD(ls_character_def, skin, AMOUNT)},
    {FIELD(ls_character_def, step_height, AMOUNT)},
    {FIELD(ls_character_def, max_slope, AMOUNT)},
    {FIELD(ls_character_def, snap_distance, AMOUNT)},
    {FIELD(ls_character_def, mass, AMOUNT)},
    {FIELD(ls_character_def, push_force, AMOUNT)},
    {FIELD_AS("riding", ls_character_def, flags, SWITCH_OFF), .bits = LS_CHARACTER_NO_RIDING},
    {FIELD_AS("turning", ls_character_def, flags, SWITCH_OFF), .bits = LS_CHARACTER_NO_TURNING},
    {FIELD_AS("momentum", ls_character_def, flags, SWITCH_OFF), .bits = LS_CHARACTER_NO_MOMENTUM},
    {FIELD_AS("recovery", ls_character_def, flags, SWITCH_OFF), .bits = LS_CHARACTER_NO_RECOVERY},
    {FIELD_AS("touch_events", ls_character_def, flags, SWITCH), .bits = LS_CHARACTER_TOUCH_EVENTS},
    {0}};

/* The object's fields over those of the rehearsal's character, or else over the defaults in the scene's unit. */
static bool read_definition(const scene_reader *reader, json_node object, ls_scene_command *command)
{
    command->character = ls_character_default();
    if (!IS_OBJECT_OF(object, character_fields)) return false;
    if (ls_character_get(reader->rehearsal, command->target, &command->character) != LS_OK)
        ls_character_scale_lengths(&command->character, reader->draft.scene.settings.length_scale);
    read_fields(object, character_fields, &command->character);
    return true;
}

void read_character(scene_reader *reader, json_node node, ls_body body)
{
    ls_scene_command command = {.op = LS_SCENE_CREATE_CHARACTER, .target = body};
    if (node.value && read_definition(reader, node, &command)) add_follow_up(reader, node, command);
}

void read_character_op(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const json_node value = json_required(&node, "value");
    if (read_definition(reader, value, command)) rehearse(reader, value, command);
}
