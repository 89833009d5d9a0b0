#include "replay/inspect/subjects.h"

#include "core/world/module.h"
#include "replay/records.h"

static void add_joint(ls_subjects *subjects, const ls_state *state, uint64_t key)
{
    const ls_joint_record *joint = find_record(state, LS_SECTION_JOINTS, &key);
    if (joint) *subjects = (ls_subjects){.bodies = {joint->body_a, joint->body_b}, .body_count = 2};
    subjects->joint = key;
}

/* Whatever names a body, a shape or a joint is among the integers with which a layout begins. */
static ls_subjects subjects_by_layout(const ls_state *state, const ls_layout *layout, const void *record)
{
    ls_subjects subjects = {0};
    uint32_t shape_count = 0;
    const ls_field *end = layout->fields + layout->field_count;
    for (const ls_field *field = layout->fields; field < end && field->type <= LS_FIELD_U64; ++field) {
        const uint64_t value = ls_field_bits(field, record, 0);
        if (ls_field_is_body(layout, field)) {
            if (subjects.body_count < 2) subjects.bodies[subjects.body_count++] = value;
        } else if (field == layout->fields && strcmp(field->name, "joint") == 0) {
            subjects.joint = value;
        } else if (shape_count < subjects.body_count &&
                   (strncmp(field->name, "shape", strlen("shape")) == 0 || strcmp(field->name, "number") == 0)) {
            subjects.shapes[shape_count++] = (uint32_t)value;
        }
    }
    if (subjects.joint && !subjects.body_count) add_joint(&subjects, state, subjects.joint);
    return subjects;
}

static ls_subjects subjects_of_event(const ls_state *state, const ls_event *event)
{
    ls_subjects subjects = {0};
    if (event->type == LS_EVENT_JOINT_BREAK)
        add_joint(&subjects, state, event->a);
    else
        subjects = (ls_subjects){{event->a, event->b}, event->b ? 2 : 1, {event->shape_a, event->shape_b}, 0};
    return subjects;
}

ls_subjects ls_record_subjects(const ls_state *state, ls_section section, const void *record)
{
    if (section == LS_SECTION_EVENTS) return subjects_of_event(state, record);
    if (section == LS_SECTION_NOTICES) {
        const ls_notice_record *n = record;
        const ls_event event = {.type = n->type, .a = n->a, .b = n->b, .shape_a = n->shape_a, .shape_b = n->shape_b};
        return subjects_of_event(state, &event);
    }
    ls_subjects subjects = subjects_by_layout(state, ls_section_layout(section), record);
    if (section == LS_SECTION_JOINTS) subjects.joint = ((const ls_joint_record *)record)->key;
    return subjects;
}

ls_subjects ls_command_subjects(const ls_state *state, const ls_command *command)
{
    return subjects_by_layout(state, ls_command_layout(command->type), command->fields);
}

#define CASE(name, check, args, last) case LS_COMMAND_##name:

ls_effect ls_command_effect(const ls_command *command)
{
    switch (command->type) {
    case LS_COMMAND_world_set_settings:
    case LS_COMMAND_world_set_layers_collide: return LS_SETS_WORLD;
    case LS_COMMAND_body_set_velocity:
    case LS_COMMAND_body_set_angular_velocity:
    case LS_COMMAND_body_set_damping:
    case LS_COMMAND_body_apply_impulse:
    case LS_COMMAND_body_apply_impulse_at:
    case LS_COMMAND_body_apply_angular_impulse:
    case LS_COMMAND_body_apply_force:
    case LS_COMMAND_body_apply_force_at:
    case LS_COMMAND_body_apply_torque:
    case LS_COMMAND_body_push:
    case LS_COMMAND_body_set_target:
    case LS_COMMAND_body_override_mass:
    case LS_COMMAND_body_wake:
    case LS_COMMAND_body_sleep:
        return LS_PUSHES;
        /* clang-format off */
    LS_EACH_JOINT_COMMAND(CASE) return LS_SETS_JOINT;
    LS_EACH_CONTACT_COMMAND(CASE) return LS_EDITS_CONTACT;
    /* clang-format on */
    default: return ls_modules_only_push((ls_command_type)command->type) ? LS_PUSHES : LS_RESHAPES;
    }
}
