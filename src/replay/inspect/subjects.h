/* What a record or a command is about. Those here are in this machine's byte order. */
#pragma once
#include "core/world/commands.h"

/* A joint, and what belongs to it, is about its two bodies as well. With neither it is about the whole world. */
typedef struct ls_subjects {
    uint64_t bodies[2];
    uint32_t body_count;
    uint32_t shapes[2]; /* of those bodies; 0 where it names none */
    uint64_t joint;
} ls_subjects;

ls_subjects ls_record_subjects(const ls_state *state, ls_section section, const void *record);
/* Before it is applied. */
ls_subjects ls_command_subjects(const ls_state *state, const ls_command *command);

static inline bool ls_subjects_have(const ls_subjects *subjects, uint64_t body)
{
    return (subjects->body_count > 0 && subjects->bodies[0] == body) ||
           (subjects->body_count > 1 && subjects->bodies[1] == body);
}

typedef enum ls_effect {
    LS_SETS_WORLD,
    LS_PUSHES,   /* it changes how a body moves, and not where it is or what it meets */
    LS_RESHAPES, /* any other change to a body or a shape; it may end contacts, and wake whatever is near */
    LS_SETS_JOINT,
    LS_EDITS_CONTACT
} ls_effect;

ls_effect ls_command_effect(const ls_command *command);

/* Its arguments, by type. */
static inline ls_order ls_command_order(const ls_command *command)
{
    ls_order order = {.asset = command->asset};
    memcpy(&order.args, command->fields, sizeof order.args);
    return order;
}
