/* One object's story, a line at a time. */
#include "core/state/joint_parts.h"
#include "core/world/definitions.h"
#include "core/world/joint_commands.h"
#include "core/world/module.h"
#include "replay/inspect/subjects.h"
#include "replay/inspect/walk.h"
#include "replay/inspect/words.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { LINE_BYTES = 1024 };

/* A shape that the object touches. Its label is kept, as it may be gone by the time that it is left. */
typedef struct touch {
    uint64_t body;
    uint32_t shape;
    bool is_new, remains;
    ls_label label;
} touch;

typedef struct logger {
    ls_walk walk;
    ls_log_def def;
    const ls_sink *sink;
    bool started; /* nothing is written until the object has been seen */
    bool asleep;
    LS_ARRAY(touch) touches;
    char last_state[LINE_BYTES];
} logger;

void ls_log_def_init(ls_log_def *def, uint32_t size)
{
    const ls_log_def defaults = {.every = 1};
    ls_start_definition(def, size, &defaults, sizeof defaults);
}

static ls_result LS_PRINTF(3, 4) say(logger *l, const char *unit, const char *format, ...)
{
    char words[LINE_BYTES], line[LINE_BYTES + 64];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    ls_text_make_printable(words);
    ls_text text = ls_text_in(line, sizeof line);
    ls_text_add(&text, "%-5s %4" PRIu64 "  %s\n", unit, l->walk.step, words);
    return ls_walk_write(&l->walk, l->sink, line, text.length);
}

static bool concerns(const logger *l, ls_subjects subjects)
{
    if (l->def.joint.key) return subjects.joint == l->def.joint.key;
    for (uint32_t i = 0; i < subjects.body_count; ++i)
        if (subjects.bodies[i] == l->def.body.key && (!l->def.shape || subjects.shapes[i] == l->def.shape)) return true;
    return false;
}

/* Puts the modules' words in a text. */
typedef struct scribe {
    ls_narrator narrator;
    const ls_state *state;
    ls_text *text;
} scribe;

static void LS_PRINTF(2, 3) take_down(ls_narrator *narrator, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ls_text_add_listed(((scribe *)narrator)->text, format, arguments);
    va_end(arguments);
}

static void take_down_name(ls_narrator *narrator, uint64_t key)
{
    take_down(narrator, "%s", ls_body_label(((scribe *)narrator)->state, key).text);
}

static void describe_body(const logger *l, const ls_body_record *body, ls_text *text)
{
    static const char *const roles[] = {"static", "kinematic", "awake", "disabled"};
    ls_text_add(text, "%s at %s", body->asleep ? "asleep" : roles[body_role(body)],
                ls_position_label(body->position, l->walk.playback.origin).text);
    if (body_is_awake(body))
        ls_text_add(text, " velocity %s spin %s", ls_vector_label(body->velocity).text,
                    ls_vector_label(body->angular_velocity).text);
    scribe s = {{take_down, take_down_name}, l->walk.state, text};
    ls_modules_describe(l->walk.state, body, &s.narrator);
}

static void describe_joint(const logger *l, const ls_joint_record *joint, ls_text *text)
{
    static const char *const names[LS_AXIS_COUNT] = {"x", "y", "z", "twist", "swing_y", "swing_z", "distance", "cone"};
    ls_joint_state now = {.size = sizeof now};
    ls_joint_get_state(l->walk.world, (ls_joint){joint->key}, &now);
    ls_text_add(text, "%s force %.4g torque %.4g", joint->broken ? "broken" : "holding", (double)vec3_length(now.force),
                (double)vec3_length(now.torque));
    const ls_joint_frame_record frame = ls_joint_frame_of(l->walk.state, joint->key);
    LS_EACH_AXIS (axis, (~(uint32_t)frame.locked & LS_LOCK_ALL) | 1U << LS_AXIS_DISTANCE) {
        ls_joint_axis_state along;
        ls_describe_joint_axis(l->walk.state, joint, axis, &along);
        ls_text_add(text, " %s %.3f", names[axis], (double)along.position);
    }
}

/* Adds nothing if the object does not exist. */
static void describe(const logger *l, ls_text *text)
{
    const ls_state *state = l->walk.state;
    const ls_joint_record *joint = find_record(state, LS_SECTION_JOINTS, &l->def.joint.key);
    const ls_body_record *body = find_record(state, LS_SECTION_BODIES, &l->def.body.key);
    const uint32_t shape = find_shape(state, l->def.body.key, shape_number_of((ls_shape){l->def.body, l->def.shape}));
    if (joint) describe_joint(l, joint, text);
    if (body && !l->def.shape) describe_body(l, body, text);
    if (shape == LS_NONE) return;
    ls_text_add(text, "has");
    ls_text_add_shape(text, read_shape(state, shape));
}

static bool note_touch(logger *l, uint32_t shape)
{
    const ls_shape_record *other = read_shape(l->walk.state, shape);
    uint32_t index = 0;
    for (; index < l->touches.count; ++index) {
        touch *known = &l->touches.items[index];
        if (known->body == other->body && known->shape == other->number) return known->remains = true;
        if (known->body > other->body || (known->body == other->body && known->shape > other->number)) break;
    }
    if (!LS_RESERVE(l->walk.allocator, l->touches, (uint64_t)l->touches.count + 1)) return false;
    touch *at = &l->touches.items[index];
    memmove(at + 1, at, (l->touches.count++ - index) * sizeof *at);
    *at = (touch){other->body, other->number, true, true, ls_shape_label(l->walk.state, other->body, other->number)};
    return true;
}

/* From the contacts, since few shapes ask for contact events. */
static ls_result follow_touches(logger *l, const char *unit, bool told)
{
    const ls_state *state = l->walk.state;
    const uint32_t body = find_body(state, l->def.body.key);
    if (body != LS_NONE)
        LS_EACH_EDGE (edge, state, LS_CONTACTS, body) {
            const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, edge / 2);
            const bool is_own = !l->def.shape || read_shape(state, link->shapes[edge % 2])->number == l->def.shape;
            if (link->point_count && is_own && !note_touch(l, link->shapes[1 - edge % 2]))
                return LS_OUT_OF_MEMORY(l->walk.error);
        }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < l->touches.count; ++i) {
        touch t = l->touches.items[i];
        if (told && (t.is_new || !t.remains))
            LS_TRY(say(l, unit, "%s %s", t.remains ? "touches" : "leaves", t.label.text));
        if (!t.remains) continue;
        t.is_new = t.remains = false;
        l->touches.items[kept++] = t;
    }
    l->touches.count = kept;
    return LS_OK;
}

static ls_result on_state(ls_walk *walk)
{
    logger *l = walk->context;
    if (walk->restored && l->started) LS_TRY(say(l, "state", "is restored"));
    if (!ls_walk_has_state(walk)) return follow_touches(l, "state", false);
    char now[LINE_BYTES];
    ls_text text = ls_text_in(now, sizeof now);
    describe(l, &text);
    l->started |= text.length > 0;
    const bool is_due = (l->def.every && walk->step % l->def.every == 0) || walk->restored || ls_walk_is_over(walk) ||
                        !now[0] || !l->last_state[0];
    if (is_due && strcmp(now, l->last_state) != 0) {
        LS_TRY(say(l, "state", "%s", now[0] ? now : "gone"));
        memcpy(l->last_state, now, sizeof now);
    }
    if (walk->replaced) LS_TRY(follow_touches(l, "state", true));
    const ls_body_record *body = find_record(walk->state, LS_SECTION_BODIES, &l->def.body.key);
    l->asleep = body && body->asleep;
    for (uint32_t i = 0; l->started && !ls_walk_is_over(walk) && ls_walk_has_step(walk); ++i) {
        const char *mark = ls_player_mark(walk->player, i);
        if (!mark) break;
        LS_TRY(say(l, "step", "mark: %s", mark));
    }
    return LS_OK;
}

/* Also what is done to the world, to what the object touches, and to the bodies of a shape or a joint. */
static bool bears_on(const logger *l, const ls_command *command, const ls_subjects *subjects)
{
    if (ls_command_effect(command) == LS_SETS_WORLD) return l->last_state[0] != '\0';
    if (ls_command_effect(command) != LS_RESHAPES) return false;
    const ls_joint_record *joint = find_record(l->walk.state, LS_SECTION_JOINTS, &l->def.joint.key);
    if (joint) return ls_subjects_have(subjects, joint->body_a) || ls_subjects_have(subjects, joint->body_b);
    if (ls_subjects_have(subjects, l->def.body.key)) return !subjects->shapes[0] && l->last_state[0];
    for (uint32_t i = 0; i < l->touches.count; ++i)
        if (subjects->body_count == 1 && subjects->bodies[0] == l->touches.items[i].body) return true;
    return false;
}

static ls_result on_command(ls_walk *walk, const ls_command *command)
{
    logger *l = walk->context;
    const ls_subjects subjects = ls_command_subjects(walk->state, command);
    if (!ls_walk_has_step(walk) || !(concerns(l, subjects) || bears_on(l, command, &subjects))) return LS_OK;
    l->started = true;
    char words[LINE_BYTES];
    ls_text text = ls_text_in(words, sizeof words);
    const ls_remark remark = ls_remark_on(walk->state, command);
    ls_text_add_remark(&text, &remark, walk->playback.origin);
    return say(l, "step", "command: %s", words);
}

static ls_result on_impact(ls_walk *walk, const ls_flight pair[2])
{
    logger *l = walk->context;
    for (int side = 0; side < 2 && ls_walk_has_step(walk) && !l->def.shape; ++side)
        if (read_body(walk->state, pair[side].body)->key == l->def.body.key)
            return say(l, "step", "is swept into %s",
                       ls_body_label(walk->state, read_body(walk->state, pair[1 - side].body)->key).text);
    return LS_OK;
}

static ls_result tell_event(logger *l, const ls_event *event)
{
    static const char *const names[] = {"contact_end", "contact_begin", "hit",        "sensor_exit", "sensor_enter",
                                        "wake",        "sleep",         "move",       "joint_break", "character_touch",
                                        "bond_break",  "split",         "debris_gone"};
    const ls_state *state = l->walk.state;
    if (event->type == LS_EVENT_JOINT_BREAK) return say(l, "step", "event: joint_break of joint %" PRIu64, event->a);
    if (event->type == LS_EVENT_BOND_BREAK && event->shape_b)
        return say(l, "step", "event: bond_break of shapes %" PRIu32 " and %" PRIu32, event->shape_a, event->shape_b);
    if (event->type == LS_EVENT_BOND_BREAK)
        return say(l, "step", "event: bond_break of the anchor of shape %" PRIu32, event->shape_a);
    if (event->type == LS_EVENT_SPLIT)
        return say(l, "step", "event: split of %s from %s", ls_body_label(state, event->b).text,
                   ls_body_label(state, event->a).text);
    if (!event->b) return say(l, "step", "event: %s", names[event->type]);
    const ls_label other = event->a == l->def.body.key ? ls_shape_label(state, event->b, event->shape_b)
                                                       : ls_shape_label(state, event->a, event->shape_a);
    if (event->type != LS_EVENT_HIT) return say(l, "step", "event: %s with %s", names[event->type], other.text);
    return say(l, "step", "event: hit with %s at %s: %.2f m/s, %.4g N s", other.text,
               ls_position_label(event->point, l->walk.playback.origin).text, (double)event->speed,
               (double)event->impulse);
}

static ls_result after_step(ls_walk *walk)
{
    logger *l = walk->context;
    LS_TRY(follow_touches(l, "step", ls_walk_has_step(walk)));
    if (!ls_walk_has_step(walk)) return LS_OK;
    const ls_body_record *body = find_record(walk->state, LS_SECTION_BODIES, &l->def.body.key);
    if (body && !l->def.shape && body->asleep != l->asleep)
        LS_TRY(say(l, "step", "%s", body->asleep ? "falls asleep" : "wakes"));
    const ls_table *events = &walk->state->tables[LS_SECTION_EVENTS];
    for (uint32_t slot = 0; slot < events->count; ++slot) {
        const ls_event *event = ls_table_slot(events, slot);
        if (concerns(l, ls_record_subjects(walk->state, LS_SECTION_EVENTS, event))) LS_TRY(tell_event(l, event));
    }
    return LS_OK;
}

ls_result ls_replay_log(ls_replay *replay, const ls_playback *playback, const ls_log_def *def, const ls_sink *sink,
                        ls_error *error)
{
    static const ls_visitor visitor = {
        .state = on_state, .command = on_command, .impact = on_impact, .after_step = after_step};
    logger l = {.def = ls_log_default(), .sink = sink};
    LS_TRY(ls_walk_plan(&l.walk, replay, playback, error));
    LS_TRY(ls_check_sink(sink, error));
    LS_TRY(ls_read_definition(def, &l.def, sizeof l.def, "ls_log_def", error));
    if (!l.def.body.key == !l.def.joint.key || (l.def.joint.key && l.def.shape))
        return LS_FAIL(error, LS_ERROR_INVALID, "a log is of one body, one of its shapes, or one joint");
    const ls_result result = ls_walk_run(&l.walk, &visitor, &l);
    LS_FREE(l.walk.allocator, l.touches);
    if (result != LS_OK || l.started) return result;
    if (l.def.joint.key) return ls_walk_miss(&l.walk, "joint", l.def.joint.key);
    return ls_walk_miss(&l.walk, l.def.shape ? "that shape of body" : "body", l.def.body.key);
}
