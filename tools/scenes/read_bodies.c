#include "apply.h"
#include "reader.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const types[] = {"static", "kinematic", "dynamic", NULL};
static const char *const lockable[] = {"x", "y", "z", "turn_x", "turn_y", "turn_z", NULL};

static const scene_field body_fields[] = {{.name = "key"},
                                          {.name = "name"},
                                          {FIELD(ls_body_def, type, CHOICE), .choices = types},
                                          {FIELD(ls_body_def, position, POSITION)},
                                          {FIELD(ls_body_def, rotation, ROTATION)},
                                          {FIELD(ls_body_def, velocity, VECTOR)},
                                          {FIELD(ls_body_def, angular_velocity, VECTOR)},
                                          {.name = "shapes"},
                                          {.name = "destructible"},
                                          {.name = "asleep"},
                                          {.name = "character"},
                                          {.name = "vehicle"},
                                          {0}};

static const scene_field damping_fields[] = {
    {FIELD(ls_body_def, linear_damping, AMOUNT)}, {FIELD(ls_body_def, angular_damping, AMOUNT)}, {0}};

static const scene_field option_fields[] = {
    {FIELD_AS("locked", ls_body_def, flags, CHOICE_LIST), .choices = lockable, .bits = 2 * LS_BODY_LOCK_TURN_Z - 1},
    {FIELD_AS("bullet", ls_body_def, flags, SWITCH), .bits = LS_BODY_BULLET},
    {FIELD_AS("sweep", ls_body_def, flags, SWITCH_OFF), .bits = LS_BODY_NO_SWEEP},
    {FIELD_AS("stabilize", ls_body_def, flags, SWITCH), .bits = LS_BODY_STABILIZE},
    {FIELD_AS("enabled", ls_body_def, flags, SWITCH_OFF), .bits = LS_BODY_DISABLED},
    {FIELD_AS("sleep_events", ls_body_def, flags, SWITCH), .bits = LS_BODY_SLEEP_EVENTS},
    {FIELD_AS("move_events", ls_body_def, flags, SWITCH), .bits = LS_BODY_MOVE_EVENTS},
    {FIELD_AS("report_immovable", ls_body_def, flags, SWITCH), .bits = LS_BODY_REPORT_IMMOVABLE},
    {FIELD_AS("extrapolate", ls_body_def, flags, SWITCH), .bits = LS_BODY_EXTRAPOLATE},
    {FIELD_AS("smoothing", ls_body_def, flags, SWITCH_OFF), .bits = LS_BODY_NO_SMOOTHING},
    {FIELD(ls_body_def, gravity_scale, FLOAT)},
    {FIELD(ls_body_def, max_speed, AMOUNT)},
    {FIELD(ls_body_def, max_angular_speed, AMOUNT)},
    {FIELD(ls_body_def, sleep_speed, SLEEP_SPEED)},
    {FIELD(ls_body_def, substeps, UNSIGNED), .least = 1, .most = 64},
    {FIELD(ls_body_def, iterations, UNSIGNED), .least = 1, .most = 64},
    {FIELD(ls_body_def, user_data, USER_DATA)},
    {0}};

/* Here `bits` is the part that the field overrides. */
static const scene_field mass_fields[] = {{FIELD(ls_mass, mass, AMOUNT), .bits = LS_MASS_TOTAL},
                                          {FIELD_AS("center_of_mass", ls_mass, center, VECTOR), .bits = LS_MASS_CENTER},
                                          {FIELD(ls_mass, inertia, VECTOR), .bits = LS_MASS_INERTIA},
                                          {FIELD(ls_mass, inertia_rotation, ROTATION)},
                                          {0}};

static const ls_scene_mass no_override = {.values.inertia_rotation.w = 1};

typedef struct body_override {
    uint64_t key;
    ls_scene_mass mass;
} body_override;

/* NULL after a failure. */
static ls_scene_mass *override_of(scene_reader *reader, json_node node, ls_body body)
{
    if (!reader->overrides) reader->overrides = calloc(reader->override_slots, sizeof *reader->overrides);
    if (!reader->overrides) json_fail(node, "out of memory");
    if (!reader->overrides || draft_failed(node.draft)) return NULL;
    size_t slot = (size_t)((body.key * UINT64_C(0x9e3779b97f4a7c15) >> 32) % reader->override_slots);
    while (reader->overrides[slot].key && reader->overrides[slot].key != body.key)
        slot = (slot + 1) % reader->override_slots;
    if (!reader->overrides[slot].key) reader->overrides[slot] = (body_override){body.key, no_override};
    return &reader->overrides[slot].mass;
}

/* Null gives a part back to the shapes. */
static void read_mass(json_node object, ls_scene_mass *mass)
{
    for (const scene_field *field = mass_fields; field->name; ++field) {
        const json_node given = json_field(&object, field->name);
        if (cJSON_IsNull(given.value) && field->bits) {
            mass->parts &= ~field->bits;
        } else if (given.value) {
            mass->parts |= field->bits;
            read_fields(object, (const scene_field[]){*field, {0}}, &mass->values);
        }
    }
    if (mass->parts & LS_MASS_INERTIA) return;
    mass->values.inertia_rotation = no_override.values.inertia_rotation;
    const json_node rotation = json_field(&object, "inertia_rotation");
    if (rotation.value) json_fail(rotation, "there is no inertia for it to turn");
}

static void read_first_mass(scene_reader *reader, json_node node, ls_body body)
{
    ls_scene_command command = {.op = LS_SCENE_OVERRIDE_MASS, .target = body, .mass = no_override};
    read_mass(node, &command.mass);
    if (command.mass.parts) add_follow_up(reader, node, command);
    /* An earlier body may have had the key. */
    ls_scene_mass *kept = command.mass.parts || reader->overrides ? override_of(reader, node, body) : NULL;
    if (kept) *kept = command.mass;
}

ls_body read_body_key(scene_reader *reader, json_node node)
{
    const ls_body body = {read_key_or_bone(reader, node)};
    if (!ls_body_exists(reader->rehearsal, body))
        json_fail(node, "no body has the key %" PRIu64 " at this point of the scene", body.key);
    return body;
}

static ls_body_def read_body_def(scene_reader *reader, json_node node)
{
    ls_body_def def = ls_body_default();
    const json_node key = json_field(&node, "key");
    def.key = json_integer(key, 1, JSON_MAX_INTEGER, 0);
    if (ls_body_exists(reader->rehearsal, (ls_body){def.key}))
        json_fail(key, "another body has the key %" PRIu64, def.key);
    const char *name = json_text(json_field(&node, "name"));
    if (name) def.name = draft_add_name(&reader->draft, name);
    if (json_field(&node, "character").value) def.type = LS_BODY_KINEMATIC;
    read_fields(node, body_fields, &def);
    read_fields(node, damping_fields, &def);
    read_fields(node, option_fields, &def);
    return def;
}

ls_scene_body read_body(scene_reader *reader, json_node node, ls_body *created)
{
    ls_scene_body body = {.first_shape = reader->draft.scene.shape_count};
    *created = (ls_body){0};
    if (!IS_OBJECT_OF(node, body_fields, damping_fields, mass_fields, option_fields)) return body;
    body.def = read_body_def(reader, node);
    check_rehearsal(reader, node, scene_create_body(&reader->draft.scene, reader->rehearsal, body.def, created));
    const json_node shapes = json_field(&node, "shapes");
    JSON_EACH_ITEM (item, &shapes) {
        const ls_shape_def shape = read_shape(reader, item, *created);
        draft_add_shape(&reader->draft, &shape);
        ++body.shape_count;
    }
    read_destructible(reader, json_field(&node, "destructible"), *created);
    read_character(reader, json_field(&node, "character"), *created);
    read_first_mass(reader, node, *created);
    read_vehicle(reader, json_field(&node, "vehicle"), *created, body.shape_count > 0);
    return body;
}

void read_asleep(scene_reader *reader, json_node node, ls_body body)
{
    const json_node asleep = json_field(&node, "asleep");
    if (json_bool(asleep, false))
        add_follow_up(reader, asleep, (ls_scene_command){.op = LS_SCENE_SLEEP, .target = body});
}

/* The rehearsal's body, with the object's fields over it. */
static void change_body(scene_reader *reader, json_node object, const scene_field *table, ls_scene_command *command)
{
    command->body.def = ls_body_default();
    if (ls_body_get(reader->rehearsal, command->target, &command->body.def) != LS_OK) return;
    command->body.def.name = NULL; /* it was only lent */
    read_fields(object, table, &command->body.def);
    rehearse(reader, object, command);
}

void read_set_damping(scene_reader *reader, json_node node, ls_scene_command *command)
{
    change_body(reader, node, damping_fields, command);
}

void read_set_options(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const json_node value = json_required(&node, "value");
    if (IS_OBJECT_OF(value, option_fields)) change_body(reader, value, option_fields, command);
}

void read_set_type(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->body.def.type = json_choice(json_required(&node, "value"), types, 0);
    rehearse(reader, node, command);
}

void read_override_mass(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const json_node value = json_required(&node, "value");
    ls_scene_mass *kept = override_of(reader, node, command->target);
    if (!kept || !IS_OBJECT_OF(value, mass_fields)) return;
    /* A bone has had its mass from its skeleton. */
    ls_mass now;
    if (command->target.key >= LS_FIRST_PART_KEY &&
        ls_body_get_mass(reader->rehearsal, command->target, &now) == LS_OK) {
        kept->parts |= LS_MASS_TOTAL;
        kept->values.mass = now.mass;
    }
    read_mass(value, kept);
    command->mass = *kept;
    rehearse(reader, value, command);
}
