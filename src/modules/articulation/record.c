#include "modules/articulation/record.h"

#include <inttypes.h>

static const ls_field fields[] = {LS_FIELD(ls_link_record, joint, U64)};

const ls_layout ls_links_layout = LS_LAYOUT("links", ls_link_record, fields, 1);

static bool has_locks(const ls_body_link *body)
{
    return body->type == LS_BODY_DYNAMIC && body->flags & (2 * LS_BODY_LOCK_TURN_Z - 1);
}

const char *ls_link_suspension(const ls_state *state, uint32_t joint)
{
    const ls_body_link *parent = body_link(state, parent_of_joint(state, joint));
    const ls_body_link *child = body_link(state, child_of_joint(state, joint));
    if (constraint_link(state, LS_JOINTS, joint)->broken) return "it is broken";
    if (parent->type == LS_BODY_ABSENT || child->type == LS_BODY_ABSENT) return "one of its bodies is disabled";
    if (child->type != LS_BODY_DYNAMIC) return "its link is not dynamic";
    return has_locks(parent) || has_locks(child) ? "one of its bodies has a locked axis" : NULL;
}

/* The first chosen joint that has its body on that side, from `edge` on in the body's list. */
static uint32_t first_chosen(const ls_state *state, uint32_t edge, uint32_t side, ls_link_choice choice)
{
    for (; edge != LS_NONE; edge = constraint_link(state, LS_JOINTS, edge / 2)->next[edge % 2])
        if (edge % 2 == side && is_attached(state, edge / 2) &&
            (choice == LS_ATTACHED_LINKS || !ls_link_suspension(state, edge / 2)))
            return edge / 2;
    return LS_NONE;
}

uint32_t ls_inboard_joint(const ls_state *state, uint32_t body, ls_link_choice choice)
{
    if (choice == LS_ACTING_LINKS && body_link(state, body)->type != LS_BODY_DYNAMIC) return LS_NONE;
    return first_chosen(state, body_link(state, body)->first_edge[LS_JOINTS], 1, choice);
}

uint32_t ls_next_outboard(const ls_state *state, uint32_t top, uint32_t joint, ls_link_choice choice)
{
    const uint32_t body = joint == LS_NONE ? top : child_of_joint(state, joint);
    uint32_t next = first_chosen(state, body_link(state, body)->first_edge[LS_JOINTS], 0, choice);
    while (next == LS_NONE && joint != LS_NONE) {
        const uint32_t parent = parent_of_joint(state, joint);
        next = first_chosen(state, constraint_link(state, LS_JOINTS, joint)->next[0], 0, choice);
        joint = parent == top ? LS_NONE : ls_inboard_joint(state, parent, choice);
    }
    return next;
}

/* The most joints in a row beyond the body. A walk only ever steps down by one, so it climbs as far in all. */
static uint32_t height_of(const ls_state *state, uint32_t top)
{
    uint32_t height = 0, depth = 0, last = top;
    LS_EACH_OUTBOARD (joint, state, top, LS_ATTACHED_LINKS) {
        for (; last != parent_of_joint(state, joint); --depth)
            last = parent_of_joint(state, ls_inboard_joint(state, last, LS_ATTACHED_LINKS));
        last = child_of_joint(state, joint);
        height = u32_max(height, ++depth);
    }
    return height;
}

ls_result ls_check_attachment(const ls_state *state, uint32_t joint, ls_error *error)
{
    const ls_joint_record *record = read_joint(state, joint);
    const uint32_t type = ls_joint_frame_of(state, record->key).type, child = child_of_joint(state, joint);
    if (type == LS_JOINT_DISTANCE || type == LS_JOINT_SIX_DOF)
        return LS_FAIL(error, LS_ERROR_INVALID, "only a fixed, hinge, slider or ball joint can be attached");
    const uint32_t taken = ls_inboard_joint(state, child, LS_ATTACHED_LINKS);
    if (taken != LS_NONE)
        return LS_FAIL(error, LS_ERROR_EXISTS, "its body B, %" PRIu64 ", is a link already, by joint %" PRIu64,
                       record->body_b, read_joint(state, taken)->key);
    for (uint32_t depth = height_of(state, child); joint != LS_NONE;) {
        const uint32_t parent = parent_of_joint(state, joint);
        if (parent == child)
            return LS_FAIL(error, LS_ERROR_INVALID, "it would close a loop: leave it an ordinary joint");
        if (++depth > LS_MAX_LINK_DEPTH)
            return LS_FAIL(error, LS_ERROR_LIMIT, "a link is at most %d joints from its base", LS_MAX_LINK_DEPTH);
        joint = ls_inboard_joint(state, parent, LS_ATTACHED_LINKS);
    }
    return LS_OK;
}

ls_result ls_link_check_record(const ls_state *state, ls_section section, const void *record, ls_error *error)
{
    const uint32_t joint = find_joint(state, ((const ls_link_record *)record)->joint);
    (void)section;
    if (joint == LS_NONE) return LS_FAIL(error, LS_ERROR_INVALID, "its joint is missing");
    /* Whatever the fault, in a file it is the record that is invalid. */
    return ls_check_attachment(state, joint, error) == LS_OK ? LS_OK : LS_ERROR_INVALID;
}
