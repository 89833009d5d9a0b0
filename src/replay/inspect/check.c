/* Follows a walk, remembers the commands that may be to blame, and gathers what the checks see into incidents. */
#include "replay/inspect/check.h"

#include "core/world/definitions.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

const char *ls_incident_name(uint32_t kind)
{
    static const char *const names[] = {"explosion",    "penetration", "crossed_surface",
                                        "lost_support", "escape",      "stretched_joint"};
    return kind < LS_COUNT_OF(names) ? names[kind] : NULL;
}

void ls_check_def_init(ls_check_def *def, uint32_t size)
{
    const ls_check_def defaults = {0};
    ls_start_definition(def, size, &defaults, sizeof defaults);
}

ls_track *ls_track_of(ls_checker *c, uint32_t body)
{
    ls_track *track = &c->tracks.items[body];
    const uint64_t key = read_body(c->walk.state, body)->key;
    if (track->key != key || track->tick != c->walk.tick) *track = (ls_track){.key = key, .tick = c->walk.tick};
    return track;
}

static ls_result reserve_tracks(ls_checker *c)
{
    const uint32_t had = c->tracks.count, wanted = c->walk.state->tables[LS_SECTION_BODIES].id_count;
    if (wanted <= had) return LS_OK;
    if (!LS_RESIZE(c->walk.allocator, c->tracks, wanted) || !LS_RESERVE(c->walk.allocator, c->members, wanted))
        return LS_OUT_OF_MEMORY(c->walk.error);
    memset(c->tracks.items + had, 0, (wanted - had) * sizeof *c->tracks.items);
    return LS_OK;
}

const ls_cause *ls_recent_cause(const ls_checker *c, uint64_t body, ls_blame blame, uint64_t steps)
{
    const ls_cause *cause = ls_key_map_find(&c->causes, map_key(body, blame, 0));
    return cause && cause->holds && c->walk.step - cause->step <= steps ? cause : NULL;
}

const ls_cause *ls_later_cause(const ls_cause *a, const ls_cause *b)
{
    return b && (!a || b->step > a->step) ? b : a;
}

static ls_result remember(ls_checker *c, uint64_t body, ls_blame blame, const ls_command *command)
{
    ls_cause *cause = ls_key_map_put(&c->causes, map_key(body, blame, 0));
    if (!cause) return LS_OUT_OF_MEMORY(c->walk.error);
    /* A new body's shapes say less than its creation does. */
    if (!cause->holds || cause->step != c->walk.step || command->type != LS_COMMAND_shape_create)
        *cause = (ls_cause){ls_remark_on(c->walk.state, command), c->walk.step, true};
    return LS_OK;
}

static bool changes_filter(const ls_state *state, const ls_command *command)
{
    if (command->type != LS_COMMAND_shape_create && command->type != LS_COMMAND_shape_set) return false;
    const ls_shape_record shape = ls_command_order(command).args.shape_create;
    const uint32_t id = find_shape(state, shape.body, shape.number);
    const ls_shape_record old =
        id == LS_NONE ? (ls_shape_record){.category = 1, .mask = UINT32_MAX} : *read_shape(state, id);
    return old.layer != shape.layer || old.category != shape.category || old.mask != shape.mask ||
           old.group != shape.group;
}

static ls_blame blame_for(const ls_command *command)
{
    if (command->type == LS_COMMAND_body_set_ignored) return LS_BLAME_IGNORING;
    if (command->type == LS_COMMAND_contact_disable) return LS_BLAME_DISABLING;
    if (ls_command_effect(command) == LS_EDITS_CONTACT) return LS_BLAMES;
    return ls_command_effect(command) == LS_PUSHES ? LS_BLAME_PUSH : LS_BLAME_PLACING;
}

/* A game may turn a character at every step, which does not put it anywhere. */
static bool only_turns_character(const ls_state *state, const ls_command *command)
{
    if (command->type != LS_COMMAND_body_set_pose) return false;
    const ls_body_pose_args pose = ls_command_order(command).args.pose;
    const uint32_t body = find_body(state, pose.body);
    return body != LS_NONE && active_character(state, body) &&
           memcmp(&pose.position, &read_body(state, body)->position, sizeof pose.position) == 0;
}

static ls_result on_command(ls_walk *walk, const ls_command *command)
{
    ls_checker *c = walk->context;
    const ls_subjects subjects = ls_command_subjects(walk->state, command);
    const ls_blame blame = blame_for(command);
    c->has_seen_body |= ls_subjects_have(&subjects, c->def.body.key);
    if (only_turns_character(walk->state, command)) return LS_OK;
    LS_TRY(ls_note_footings(c, command, &subjects));
    if (command->type == LS_COMMAND_world_set_layers_collide) return remember(c, 0, LS_BLAME_FILTER, command);
    if (command->type == LS_COMMAND_body_destroy) {
        for (ls_blame kind = 0; kind < LS_BLAMES; ++kind)
            ls_table_erase(&c->causes.table, &(ls_map_key){{subjects.bodies[0], kind, 0}});
        return LS_OK;
    }
    if (command->type == LS_COMMAND_body_set_pose || command->type == LS_COMMAND_character_create) {
        LS_TRY(reserve_tracks(c));
        ls_track_of(c, find_body(walk->state, subjects.bodies[0]))->placed = true;
    }
    for (uint32_t i = 0; blame != LS_BLAMES && i < subjects.body_count; ++i)
        LS_TRY(remember(c, subjects.bodies[i], blame, command));
    return changes_filter(walk->state, command) ? remember(c, subjects.bodies[0], LS_BLAME_FILTER, command) : LS_OK;
}

ls_sighting ls_sight(const ls_checker *c, uint32_t kind, uint32_t body)
{
    const ls_body_record *record = read_body(c->walk.state, body);
    return (ls_sighting){.kind = kind, .body = record->key, .since = c->walk.step, .position = record->position};
}

static ls_result open_incident(ls_checker *c, const ls_sighting *sighting)
{
    if (c->incidents.count == LS_MAX_INCIDENTS)
        return LS_FAIL(c->walk.error, LS_ERROR_LIMIT, "stopped at %d incidents; choose one body or fewer steps",
                       LS_MAX_INCIDENTS);
    ls_incident incident = {.kind = sighting->kind,
                            .amount = -1.0f,
                            .step = sighting->since,
                            .last_step = sighting->since,
                            .other = {sighting->other},
                            .joint = {sighting->joint},
                            .position = ls_fixed_vec3_sub(sighting->position, c->walk.playback.origin)};
    if (sighting->cause) {
        ls_text text = ls_text_in(incident.cause, sizeof incident.cause);
        ls_text_add_remark(&text, &sighting->cause->remark, c->walk.playback.origin);
        incident.cause_step = sighting->cause->step;
    }
    return LS_PUSH(c->walk.allocator, c->incidents, incident) ? LS_OK : LS_OUT_OF_MEMORY(c->walk.error);
}

static bool is_apart(const ls_incident *earlier, uint64_t step, uint64_t gap)
{
    return (step > earlier->last_step && step - earlier->last_step > gap) ||
           (step < earlier->step && earlier->step - step > gap);
}

ls_result ls_raise(ls_checker *c, const ls_sighting *sighting, const char *format, ...)
{
    if (!ls_walk_has_step(&c->walk) || !checker_wants(c, sighting->body, sighting->other)) return LS_OK;
    const uint64_t identity = sighting->identity ? sighting->identity : sighting->body;
    const uint64_t step = sighting->is_past ? sighting->since : c->walk.step;
    const uint64_t gap = checker_tuning(c)->rate / 2 + 1;
    uint32_t *latest = ls_key_map_put(&c->episodes, map_key(sighting->kind, identity, sighting->other));
    if (!latest) return LS_OUT_OF_MEMORY(c->walk.error);
    if (!*latest || is_apart(&c->incidents.items[*latest - 1], step, gap)) {
        LS_TRY(open_incident(c, sighting));
        *latest = c->incidents.count;
    }
    ls_incident *incident = &c->incidents.items[*latest - 1];
    if (step > incident->last_step) incident->last_step = step;
    if (!(sighting->amount > incident->amount)) return LS_OK;
    incident->amount = sighting->amount;
    incident->body.key = sighting->body;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(incident->text, sizeof incident->text, format, arguments);
    va_end(arguments);
    return LS_OK;
}

static ls_result check_bounds(ls_checker *c, uint32_t body)
{
    const ls_region *bounds = &c->def.bounds;
    const ls_position at = read_body(c->walk.state, body)->position;
    if (at.x >= bounds->lower.x && at.y >= bounds->lower.y && at.z >= bounds->lower.z && at.x <= bounds->upper.x &&
        at.y <= bounds->upper.y && at.z <= bounds->upper.z)
        return LS_OK;
    ls_sighting sighting = ls_sight(c, LS_INCIDENT_ESCAPE, body);
    if (ls_track_of(c, body)->placed) sighting.cause = ls_recent_cause(c, sighting.body, LS_BLAME_PLACING, 0);
    return ls_raise(c, &sighting, "%s is out of bounds", ls_body_label(c->walk.state, sighting.body).text);
}

static ls_result on_state(ls_walk *walk)
{
    ls_checker *c = walk->context;
    const ls_table *bodies = &walk->state->tables[LS_SECTION_BODIES];
    c->has_seen_body |= find_body(walk->state, c->def.body.key) != LS_NONE;
    for (uint32_t slot = 0; walk->restored && slot < c->causes.table.count; ++slot) {
        ls_cause *cause = ls_key_map_value(&c->causes, c->causes.table.id_at[slot]);
        cause->holds &= cause->step < walk->step;
    }
    if (walk->restored) ls_forget_undone_falls(c);
    LS_TRY(reserve_tracks(c));
    for (uint32_t slot = bodies->resting; slot < bodies->count; ++slot)
        ls_track_of(c, bodies->id_at[slot])->last_speed =
            vec3_length(read_body(walk->state, bodies->id_at[slot])->velocity);
    return LS_OK;
}

static ls_result before_step(ls_walk *walk)
{
    LS_TRY(reserve_tracks(walk->context));
    ls_note_paces(walk->context);
    return LS_OK;
}

static ls_result on_impact(ls_walk *walk, const ls_flight pair[2])
{
    ls_note_strike(walk->context, pair);
    LS_TRY(ls_check_way_to_impact(walk->context, &pair[0]));
    return ls_check_way_to_impact(walk->context, &pair[1]);
}

static ls_result after_step(ls_walk *walk)
{
    ls_checker *c = walk->context;
    const ls_table *bodies = &walk->state->tables[LS_SECTION_BODIES];
    c->has_seen_step |= ls_walk_has_step(walk);
    LS_TRY(reserve_tracks(c)); /* what broke in the step has new bodies */
    LS_TRY(ls_check_falls(c));
    for (uint32_t slot = bodies->resting; slot < bodies->count; ++slot) {
        const uint32_t body = bodies->id_at[slot];
        if (ls_track_of(c, body)->placed) LS_TRY(ls_note_placing(c, body));
        LS_TRY(ls_check_crossing(c, body));
    }
    for (uint32_t slot = 0; c->def.bounded && slot < bodies->count; ++slot) {
        const ls_body_record *body = ls_table_slot(bodies, slot);
        if (body->asleep || body_is_awake(body)) LS_TRY(check_bounds(c, bodies->id_at[slot]));
    }
    LS_TRY(ls_check_speeds(c));
    LS_TRY(ls_check_depths(c));
    return ls_check_stretches(c);
}

static bool deliver(const ls_checker *c)
{
    const uint32_t count = c->incidents.count;
    if (!count) return true;
    ls_sort_item *order = ls_allocate(c->walk.allocator, 2 * (size_t)count, sizeof *order);
    if (!order) return false;
    for (uint32_t i = 0; i < count; ++i) {
        const ls_incident *incident = &c->incidents.items[i];
        const uint64_t second = incident->joint.key ? incident->joint.key : incident->other.key;
        order[i] = (ls_sort_item){{incident->step, incident->body.key, second * 8 + incident->kind}, i};
    }
    ls_sort(order, order + count, count);
    for (uint32_t i = 0; i < count; ++i) c->def.report(c->def.context, &c->incidents.items[order[i].value]);
    ls_release(c->walk.allocator, order, 2 * (size_t)count, sizeof *order);
    return true;
}

static ls_result check_definition(const ls_check_def *def, ls_error *error)
{
    const ls_region *bounds = &def->bounds;
    if (!def->report) return LS_FAIL(error, LS_ERROR_INVALID, "the ls_check_def has no report function");
    if (!(def->speed >= 0.0f && def->depth >= 0.0f && def->stretch >= 0.0f))
        return LS_FAIL(error, LS_ERROR_INVALID, "the speed, the depth and the stretch must each be 0 or more");
    if (bounds->lower.x > bounds->upper.x || bounds->lower.y > bounds->upper.y || bounds->lower.z > bounds->upper.z)
        return LS_FAIL(error, LS_ERROR_INVALID, "the lower corner of the bounds is above the upper on some axis");
    return LS_OK;
}

ls_result ls_replay_check(ls_replay *replay, const ls_playback *playback, const ls_check_def *def, ls_error *error)
{
    static const ls_visitor visitor = {on_state, on_command, before_step, on_impact, after_step, NULL};
    ls_checker c = {.def = ls_check_default()};
    LS_TRY(ls_walk_plan(&c.walk, replay, playback, error));
    LS_TRY(ls_read_definition(def, &c.def, sizeof c.def, "ls_check_def", error));
    LS_TRY(check_definition(&c.def, error));
    const ls_allocator *allocator = c.walk.allocator;
    c.causes = ls_key_map_make(allocator, sizeof(ls_cause));
    c.episodes = ls_key_map_make(allocator, sizeof(uint32_t));
    c.overlaps = ls_key_map_make(allocator, sizeof(ls_overlap));
    c.falls = ls_key_map_make(allocator, sizeof(ls_fall));
    ls_result result = ls_walk_run(&c.walk, &visitor, &c);
    if (!deliver(&c)) result = LS_OUT_OF_MEMORY(error);
    if (result == LS_OK && !c.has_seen_step)
        result =
            LS_FAIL(error, LS_ERROR_NOT_FOUND,
                    "%s: it has no step to check in that range; it starts at state %" PRIu64 " and ends at %" PRIu64,
                    replay->name, ls_replay_first_state(replay), ls_replay_last_state(replay));
    if (result == LS_OK && c.def.body.key && !c.has_seen_body) result = ls_walk_miss(&c.walk, "body", c.def.body.key);
    ls_key_map *const maps[] = {&c.causes, &c.episodes, &c.overlaps, &c.falls};
    for (size_t i = 0; i < LS_COUNT_OF(maps); ++i) ls_key_map_free(maps[i]);
    LS_FREE(allocator, c.incidents);
    LS_FREE(allocator, c.tracks);
    LS_FREE(allocator, c.groups);
    LS_FREE(allocator, c.members);
    return result;
}
