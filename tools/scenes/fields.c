#include "fields.h"

enum { MAX_FIELDS = 63 };

bool is_object_of_tables(json_node node, const scene_field *const *tables)
{
    const char *names[MAX_FIELDS + 1] = {0};
    size_t count = 0;
    for (; *tables; ++tables)
        for (const scene_field *field = *tables; field->name && count < MAX_FIELDS; ++field)
            names[count++] = field->name;
    return json_is_object_of(node, names);
}

static uint32_t read_word(json_node node, const scene_field *field, uint32_t word)
{
    const uint32_t cleared = word & ~field->bits;
    switch (field->kind) {
    case FIELD_SWITCH: return json_bool(node, false) ? word | field->bits : cleared;
    case FIELD_SWITCH_OFF: return json_bool(node, true) ? cleared : word | field->bits;
    case FIELD_CHOICE: return json_choice(node, field->choices, word);
    case FIELD_CHOICE_LIST:
        word = cleared;
        JSON_EACH_ITEM (item, &node) word |= 1U << json_choice(item, field->choices, 0);
        return word;
    default: return (uint32_t)json_integer(node, field->least, field->most, word);
    }
}

static void read_field(json_node node, const scene_field *field, void *member)
{
    switch (field->kind) {
    case FIELD_BY_HAND: break;
    case FIELD_FLOAT: *(float *)member = json_float(node, 0); break;
    case FIELD_AMOUNT: *(float *)member = json_not_negative(node, 0); break;
    case FIELD_SLEEP_SPEED:
        *(float *)member = cJSON_IsNull(node.value) ? LS_WORLDS_SLEEP_SPEED : json_not_negative(node, 0);
        break;
    case FIELD_VECTOR: *(ls_vec3 *)member = json_vec3(node, (ls_vec3){0}); break;
    case FIELD_ROTATION: *(ls_quat *)member = json_rotation(node); break;
    case FIELD_POSITION: *(ls_position *)member = json_position(node); break;
    case FIELD_SIGNED: *(int32_t *)member = json_signed(node); break;
    case FIELD_USER_DATA: *(uint64_t *)member = json_integer(node, 0, JSON_MAX_INTEGER, 0); break;
    default: *(uint32_t *)member = read_word(node, field, *(uint32_t *)member);
    }
}

void read_fields(json_node object, const scene_field *table, void *target)
{
    for (const scene_field *field = table; field->name; ++field) {
        const json_node node = json_field(&object, field->name);
        if (node.value) read_field(node, field, (char *)target + field->offset);
    }
}
