/* Bodies that a command leaves with nothing to stand on. Each is watched until it falls or finds its feet. */
#include "core/world/module.h"
#include "replay/inspect/check.h"

enum { SECONDS_WATCHED = 2 };

/* Whether the body on that side of a contact stands on the other, which is static or kinematic. */
static bool is_footing(const ls_checker *c, uint32_t contact, uint32_t side)
{
    const ls_state *state = c->walk.state;
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, contact);
    if (!link->point_count || body_link(state, link->bodies[side])->type != LS_BODY_DYNAMIC ||
        body_link(state, link->bodies[1 - side])->type == LS_BODY_DYNAMIC ||
        contact_is_hidden(read_contact(state, contact)))
        return false;
    const ls_vec3 normal =
        quat_rotate(read_body(state, link->bodies[0])->rotation, read_contact(state, contact)->normal);
    return vec3_dot(side ? normal : vec3_neg(normal), ls_upward(c, link->bodies[side])) > LS_FLOOR_COSINE;
}

/* Once a command has ended the contact, later ones do not see it, so the last to come here is the one to blame. */
static ls_result note_support(ls_checker *c, uint32_t own_shape, uint32_t floor_shape, const ls_command *command,
                              const ls_subjects *subjects)
{
    const ls_state *state = c->walk.state;
    const ls_shape_record *own = read_shape(state, own_shape), *floor = read_shape(state, floor_shape);
    if (!checker_wants(c, own->body, floor->body)) return LS_OK;
    for (uint32_t i = 0; i < subjects->body_count; ++i) {
        const ls_shape_record *named = subjects->bodies[i] == own->body ? own : floor;
        if (subjects->bodies[i] != named->body || (subjects->shapes[i] && subjects->shapes[i] != named->number))
            return LS_OK;
    }
    ls_fall *fall = ls_key_map_put(&c->falls, map_key(own->body, 0, 0));
    if (!fall) return LS_OUT_OF_MEMORY(c->walk.error);
    if (fall->why.text[0]) return LS_OK;
    *fall = (ls_fall){.sighting = ls_sight(c, LS_INCIDENT_LOST_SUPPORT, shape_link(state, own_shape)->body),
                      .cause = {ls_remark_on(state, command), c->walk.step, true},
                      .own_shape = own->number,
                      .floor_shape = floor->number,
                      .floor_changed = subjects->body_count == 1 && subjects->bodies[0] == floor->body,
                      .floor = ls_shape_label(state, floor->body, floor->number)};
    fall->sighting.other = floor->body;
    return LS_OK;
}

static ls_result note_contact(ls_checker *c, uint32_t contact, const ls_command *command, const ls_subjects *subjects)
{
    const ls_constraint_link *link = constraint_link(c->walk.state, LS_CONTACTS, contact);
    const uint32_t side = body_link(c->walk.state, link->bodies[1])->type == LS_BODY_DYNAMIC;
    return is_footing(c, contact, side) ? note_support(c, link->shapes[side], link->shapes[1 - side], command, subjects)
                                        : LS_OK;
}

typedef struct support_review {
    ls_checker *checker;
    const ls_command *command;
    const ls_subjects *subjects;
    ls_result result;
} support_review;

/* A module remembers a ground until the next step. Commands that come after one that parted them are innocent. */
static void review_support(void *context, const ls_support *support)
{
    support_review *review = context;
    ls_checker *c = review->checker;
    const ls_subjects *subjects = review->subjects;
    if (review->result != LS_OK ||
        (subjects->body_count && subjects->bodies[0] != support->body && subjects->bodies[0] != support->ground))
        return;
    const uint32_t own = find_shape(c->walk.state, support->body, support->own_shape),
                   floor = find_shape(c->walk.state, support->ground, support->ground_shape);
    const ls_fall *known = ls_key_map_find(&c->falls, map_key(support->body, 0, 0));
    if (known && known->floor_changed && !ls_subjects_have(subjects, support->ground)) return;
    const ls_cause *unused;
    if (own != LS_NONE && floor != LS_NONE && !ls_why_apart(c, own, floor, &unused).text[0])
        review->result = note_support(c, own, floor, review->command, subjects);
}

ls_result ls_note_footings(ls_checker *c, const ls_command *command, const ls_subjects *subjects)
{
    const ls_state *state = c->walk.state;
    const ls_table *contacts = &state->tables[LS_SECTION_CONTACTS];
    const ls_effect effect = ls_command_effect(command);
    for (uint32_t slot = 0; command->type == LS_COMMAND_world_set_layers_collide && slot < contacts->count; ++slot)
        LS_TRY(note_contact(c, contacts->id_at[slot], command, subjects));
    support_review review = {c, command, subjects, LS_OK};
    if (effect == LS_RESHAPES || command->type == LS_COMMAND_world_set_layers_collide)
        ls_modules_visit_supports(state, 0, review_support, &review);
    LS_TRY(review.result);
    if (effect != LS_RESHAPES && effect != LS_SETS_JOINT && command->type != LS_COMMAND_contact_disable) return LS_OK;
    uint32_t body = find_body(state, subjects->bodies[0]);
    if (body == LS_NONE) return LS_OK;
    /* The ground may have thousands of contacts. */
    if (subjects->body_count == 2 && body_link(state, body)->type != LS_BODY_DYNAMIC)
        body = find_body(state, subjects->bodies[1]);
    LS_EACH_EDGE (edge, state, LS_CONTACTS, body) LS_TRY(note_contact(c, edge / 2, command, subjects));
    if (command->type == LS_COMMAND_body_set_pose || command->type == LS_COMMAND_body_destroy)
        ls_table_erase(&c->falls.table, &(ls_map_key){{subjects->bodies[0], 0, 0}});
    return LS_OK;
}

ls_result ls_note_placing(ls_checker *c, uint32_t body)
{
    const ls_state *state = c->walk.state;
    const uint32_t above = body_link(state, body)->joint_count ? LS_NONE : ls_find_ground_above(c, body);
    if (above == LS_NONE) return LS_OK;
    const ls_shape_record *floor = read_shape(state, above);
    const uint64_t key = read_body(state, body)->key;
    const ls_cause *cause = ls_recent_cause(c, key, LS_BLAME_PLACING, 0);
    ls_fall *fall = ls_key_map_put(&c->falls, map_key(key, 0, 0));
    if (!fall) return LS_OUT_OF_MEMORY(c->walk.error);
    *fall = (ls_fall){.sighting = ls_sight(c, LS_INCIDENT_CROSSED_SURFACE, body),
                      .why = {"there is nothing below it"},
                      .floor = ls_shape_label(state, floor->body, floor->number)};
    fall->sighting.other = floor->body;
    if (cause) fall->cause = *cause;
    return LS_OK;
}

void ls_forget_undone_falls(ls_checker *c)
{
    for (uint32_t slot = c->falls.table.count; slot-- > 0;) {
        const uint32_t id = c->falls.table.id_at[slot];
        if (((const ls_fall *)ls_key_map_value(&c->falls, id))->sighting.since >= c->walk.step)
            ls_table_remove(&c->falls.table, id);
    }
}

/* Empty if the command had no part in it: the body has merely stepped off. */
static ls_label why_unsupported(const ls_checker *c, const ls_fall *fall)
{
    const ls_state *state = c->walk.state;
    const uint32_t own = find_shape(state, fall->sighting.body, fall->own_shape);
    const uint32_t floor = find_shape(state, fall->sighting.other, fall->floor_shape);
    if (floor == LS_NONE) return (ls_label){"that was destroyed"};
    if (own == LS_NONE) return (ls_label){"the shape that it stood with was destroyed"};
    const ls_cause *unused;
    const ls_label why = ls_why_apart(c, own, floor, &unused);
    return why.text[0] || !fall->floor_changed ? why : (ls_label){"that was moved or changed"};
}

static void note_supported(void *is_supported, const ls_support *support)
{
    (void)support;
    *(bool *)is_supported = true;
}

static bool may_fall(const ls_checker *c, uint32_t body)
{
    bool is_supported = false;
    ls_modules_visit_supports(c->walk.state, read_body(c->walk.state, body)->key, note_supported, &is_supported);
    if (is_supported) return false;
    LS_EACH_EDGE (edge, c->walk.state, LS_CONTACTS, body)
        if (is_footing(c, edge / 2, edge % 2)) return false;
    return body_link(c->walk.state, body)->type == LS_BODY_DYNAMIC || active_character(c->walk.state, body);
}

/* It has fallen once it is lower by its own inner radius. */
static ls_result check_fall(ls_checker *c, ls_fall *fall, bool *settled)
{
    const ls_state *state = c->walk.state;
    const uint32_t body = find_body(state, fall->sighting.body);
    *settled = true;
    if (body == LS_NONE || !may_fall(c, body) ||
        c->walk.step - fall->sighting.since > SECONDS_WATCHED * (uint64_t)checker_tuning(c)->rate)
        return LS_OK;
    if (!fall->why.text[0]) fall->why = why_unsupported(c, fall);
    if (!fall->why.text[0]) return LS_OK;
    const uint32_t core = ls_core_shape(state, body);
    const float size = float_max(core == LS_NONE ? 0.0f : shape_link(state, core)->thickness,
                                 2.0f * contact_margin(checker_tuning(c)));
    *settled = vec3_dot(position_difference(fall->sighting.position, read_body(state, body)->position),
                        ls_upward(c, body)) > size;
    if (!*settled) return LS_OK;
    fall->sighting.is_past = true;
    fall->sighting.cause = fall->cause.holds ? &fall->cause : NULL;
    return ls_raise(c, &fall->sighting, "%s %s %s: %s", ls_body_label(state, fall->sighting.body).text,
                    fall->sighting.kind == LS_INCIDENT_LOST_SUPPORT ? "falls from" : "is put beneath", fall->floor.text,
                    fall->why.text);
}

ls_result ls_check_falls(ls_checker *c)
{
    for (uint32_t slot = c->falls.table.count; slot-- > 0;) {
        const uint32_t id = c->falls.table.id_at[slot];
        bool settled;
        LS_TRY(check_fall(c, ls_key_map_value(&c->falls, id), &settled));
        if (settled) ls_table_remove(&c->falls.table, id);
    }
    return LS_OK;
}
