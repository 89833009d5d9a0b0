#include "replay/inspect/words.h"

#include "core/world/definitions.h"
#include "replay/inspect/subjects.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

ls_label ls_label_of(const char *format, ...)
{
    ls_label label;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

static void add_body(ls_text *text, const ls_state *state, uint64_t key)
{
    const ls_name_record *name = find_record(state, LS_SECTION_NAMES, &key);
    ls_text_add(text, "body %" PRIu64, key);
    if (name) ls_text_add(text, " \"%s\"", name->text);
    ls_text_make_printable(text->chars);
}

ls_label ls_body_label(const ls_state *state, uint64_t key)
{
    return ls_shape_label(state, key, 0);
}

ls_label ls_shape_label(const ls_state *state, uint64_t body, uint32_t number)
{
    ls_label label;
    ls_text text = ls_text_in(label.text, sizeof label.text);
    const uint32_t shape = find_shape(state, body, number);
    const bool is_only = shape != LS_NONE && shape_link(state, shape)->next == LS_NONE &&
                         body_link(state, shape_link(state, shape)->body)->first_shape == shape;
    if (number && !is_only) ls_text_add(&text, "shape %" PRIu32 " of ", number);
    add_body(&text, state, body);
    return label;
}

static double without_minus_zero(double value)
{
    return value > -0.0005 && value <= 0.0 ? 0.0 : value;
}

static ls_label label_of(double x, double y, double z)
{
    return ls_label_of("(%.3f, %.3f, %.3f)", without_minus_zero(x), without_minus_zero(y), without_minus_zero(z));
}

ls_label ls_position_label(ls_position position, ls_position origin)
{
    const ls_position at = ls_fixed_vec3_sub(position, origin);
    return label_of(ls_fixed_to_double(at.x), ls_fixed_to_double(at.y), ls_fixed_to_double(at.z));
}

ls_label ls_vector_label(ls_vec3 vector)
{
    return label_of((double)vector.x, (double)vector.y, (double)vector.z);
}

uint64_t ls_differing_fields(const ls_layout *layout, const void *a, const void *b)
{
    uint64_t differing = 0;
    for (uint32_t i = 0; i < layout->field_count; ++i) {
        const ls_field *field = &layout->fields[i];
        if (memcmp((const char *)a + field->offset, (const char *)b + field->offset, ls_field_size(field)) != 0)
            differing |= UINT64_C(1) << i;
    }
    return differing;
}

/* With a type that none has, so that the type is always shown. */
static ls_shape_record usual_shape(void)
{
    const ls_shape_def def = ls_shape_default(LS_SHAPE_SPHERE);
    ls_shape_record shape = ls_shape_record_of(0, &def);
    shape.type = UINT32_MAX;
    return shape;
}

/* False if the command is short enough to show whole. */
static bool find_baseline(const ls_state *state, const ls_command *command, ls_order *usual)
{
    const ls_order order = ls_command_order(command);
    const ls_body_def body = ls_body_default();
    const ls_quat upright = quat_identity();
    switch (command->type) {
    case LS_COMMAND_world_set_settings: usual->args.settings = read_settings(state)->tuning; break;
    case LS_COMMAND_body_create:
        usual->args.body_create =
            (ls_body_create_args){.rotation = upright, .options = ls_options_of(&body), .type = body.type};
        break;
    case LS_COMMAND_body_set_options:
        usual->args.options.options = read_body(state, find_body(state, order.args.body.body))->options;
        break;
    case LS_COMMAND_shape_create: usual->args.shape_create = usual_shape(); break;
    case LS_COMMAND_shape_set:
        usual->args.shape_create =
            *read_shape(state, find_shape(state, order.args.shape.body, order.args.shape.number));
        usual->args.shape_create.body = usual->args.shape_create.number = 0;
        break;
    case LS_COMMAND_height_field_set_tile:
        usual->args.tile = order.args.tile;
        usual->args.tile.body = usual->args.tile.shape = 0;
        usual->args.tile.number = UINT32_MAX;
        break;
    case LS_COMMAND_joint_create:
        usual->args.joint_create = (ls_joint_create_args){.type = UINT32_MAX,
                                                          .rotation_a = upright,
                                                          .rotation_b = upright,
                                                          .break_force = LS_UNLIMITED,
                                                          .break_torque = LS_UNLIMITED};
        break;
    default: return false;
    }
    return true;
}

ls_remark ls_remark_on(const ls_state *state, const ls_command *command)
{
    ls_remark remark = {*command, UINT64_MAX};
    ls_order usual = {.args.fields = {0}};
    if (find_baseline(state, command, &usual))
        remark.shown = ls_differing_fields(ls_command_layout(command->type), command->fields, &usual.args);
    return remark;
}

void ls_record_for_show(const ls_layout *layout, const void *record, ls_position origin,
                        unsigned char shown[LS_MAX_RECORD_SIZE])
{
    unsigned char moved[LS_MAX_RECORD_SIZE];
    memcpy(moved, record, layout->size);
    for (const ls_field *field = layout->fields; field < layout->fields + layout->field_count; ++field) {
        if (field->type != LS_FIELD_FIXED || field->count != 3) continue;
        ls_position position;
        memcpy(&position, moved + field->offset, sizeof position);
        position = ls_fixed_vec3_sub(position, origin);
        memcpy(moved + field->offset, &position, sizeof position);
    }
    ls_record_swap(layout, moved, shown);
}

static void add_fields(ls_text *text, const ls_layout *layout, const void *record, uint64_t fields, ls_position origin)
{
    unsigned char shown[LS_MAX_RECORD_SIZE];
    ls_record_for_show(layout, record, origin, shown);
    for (uint32_t i = 0; i < layout->field_count; ++i) {
        if (!(fields >> i & 1)) continue;
        ls_text_add(text, " %s=", layout->fields[i].name);
        ls_text_add_value(text, &layout->fields[i], shown);
    }
}

void ls_text_add_remark(ls_text *text, const ls_remark *remark, ls_position origin)
{
    const ls_layout *layout = ls_command_layout(remark->command.type);
    ls_text_add(text, "%s", layout->name);
    add_fields(text, layout, remark->command.fields, remark->shown, origin);
}

void ls_text_add_shape(ls_text *text, const ls_shape_record *shape)
{
    const ls_layout *layout = ls_section_layout(LS_SECTION_SHAPES);
    ls_shape_record usual = usual_shape();
    usual.body = shape->body;
    usual.number = shape->number;
    add_fields(text, layout, shape, ls_differing_fields(layout, shape, &usual), (ls_position){0, 0, 0});
}
