/* An articulation's part of the state is only which joints are attached. Its coordinates are read from its bodies'
 * poses, so the two can never disagree. Joints and bodies are given by id here. */
#pragma once
#include "core/state/joint_parts.h"

#include <lockstep/articulation.h>

typedef struct ls_link_record {
    uint64_t joint;
} ls_link_record;

static inline uint32_t parent_of_joint(const ls_state *state, uint32_t joint)
{
    return constraint_link(state, LS_JOINTS, joint)->bodies[0];
}

static inline uint32_t child_of_joint(const ls_state *state, uint32_t joint)
{
    return constraint_link(state, LS_JOINTS, joint)->bodies[1];
}

static inline uint32_t joint_in_slot(const ls_state *state, uint32_t slot)
{
    return find_joint(state, ((const ls_link_record *)ls_table_slot(&state->tables[LS_SECTION_LINKS], slot))->joint);
}

static inline bool is_attached(const ls_state *state, uint32_t joint)
{
    return find_record(state, LS_SECTION_LINKS, &read_joint(state, joint)->key) != NULL;
}

/* Why an attached joint is not solved in reduced coordinates now, or NULL if it is. */
const char *ls_link_suspension(const ls_state *state, uint32_t joint);

/* Which joints a walk follows. */
typedef enum ls_link_choice { LS_ATTACHED_LINKS, LS_ACTING_LINKS } ls_link_choice;

/* The joint to the body's parent, or LS_NONE. */
uint32_t ls_inboard_joint(const ls_state *state, uint32_t body, ls_link_choice choice);

/* Walks the joints beyond `top`, from and to LS_NONE. Each comes after its parent's, but siblings in any order. */
uint32_t ls_next_outboard(const ls_state *state, uint32_t top, uint32_t joint, ls_link_choice choice);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define LS_EACH_OUTBOARD(joint, state, top, choice)                                        \
    for (uint32_t joint = ls_next_outboard(state, top, LS_NONE, choice); joint != LS_NONE; \
         joint = ls_next_outboard(state, top, joint, choice))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Whether the joint may be attached. */
ls_result ls_check_attachment(const ls_state *state, uint32_t joint, ls_error *error);
ls_result ls_link_check_record(const ls_state *state, ls_section section, const void *record, ls_error *error);
