/* Runs a second, smaller world beside the replay's, gives it the commands of the bodies that it has, and records it. */
#include "core/world/definitions.h"
#include "core/world/loader.h"
#include "replay/inspect/dependence.h"
#include "replay/inspect/subjects.h"
#include "replay/inspect/words.h"
#include "replay/recorder.h"

#include <inttypes.h>

typedef struct extractor {
    ls_walk walk;
    ls_dependence dependence;
    ls_body body;
    const ls_sink *sink;
    ls_world *small;
    ls_recorder *recorder;
    ls_extraction summary;
    bool would_wake;
} extractor;

static bool is_present(const extractor *e, uint64_t body)
{
    return e->walk.tick < ls_leaves_at(&e->dependence, body);
}

static bool keeps(const extractor *e, ls_subjects subjects)
{
    for (uint32_t i = 0; i < subjects.body_count; ++i)
        if (!is_present(e, subjects.bodies[i])) return false;
    return true;
}

static ls_result part_ways(const extractor *e, const char *what, const char *how)
{
    return LS_FAIL(e->walk.error, LS_ERROR_DIVERGED,
                   "step %" PRIu64 ": without its bystanders, %s %s. That is a fault in Lockstep: please report it "
                   "with this file",
                   e->walk.step, what, how);
}

static ls_result small_result(const extractor *e, ls_result result)
{
    return result == LS_OK ? LS_OK : LS_FAIL(e->walk.error, result, "%s", ls_world_error(e->small));
}

static ls_result fill_with_present(ls_loader *loader, const void *context)
{
    const extractor *e = context;
    const ls_state *whole = e->walk.state;
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section) {
        const ls_table *table = &whole->tables[section];
        for (uint32_t slot = 0; slot < table->count; ++slot) {
            const void *record = ls_table_slot(table, slot);
            if (section >= LS_SECTION_DEFORMABLES && !is_present(e, LS_ALL_DEFORMABLES)) break;
            if (!keeps(e, ls_record_subjects(whole, section, record))) continue;
            const uint32_t count = loader->state.tables[section].count;
            ls_event renumbered;
            if (section == LS_SECTION_EVENTS) {
                renumbered = *(const ls_event *)record;
                renumbered.index = count;
                record = &renumbered;
            }
            LS_TRY(ls_loader_open(loader, section, count + 1));
            LS_TRY(ls_loader_add(loader, section, record, ls_asset_of_record(whole->archive, section, record)));
        }
    }
    return LS_OK;
}

static ls_result load_present(extractor *e)
{
    LS_TRY(small_result(e, ls_world_load(e->small, fill_with_present, e)));
    world_new_stamp(e->small);
    ls_world_tell_restored(e->small);
    return LS_OK;
}

static ls_result forward_bytes(void *context, const void *bytes, size_t size)
{
    extractor *e = context;
    return ls_walk_write(&e->walk, e->sink, bytes, size);
}

static ls_result start_recording(extractor *e)
{
    const ls_header *header = &e->walk.replay->header;
    const ls_label label = ls_body_label(e->walk.state, e->body.key);
    ls_metadata metadata[LS_MAX_METADATA];
    ls_recorder_def def = ls_recorder_default();
    def.metadata = metadata;
    for (uint32_t i = 0; i < header->metadata.count; ++i)
        if (strcmp(header->metadata.items[i].name, "extracted_for") != 0)
            metadata[def.metadata_count++] = header->metadata.items[i];
    if (def.metadata_count < LS_MAX_METADATA)
        metadata[def.metadata_count++] = (ls_metadata){"extracted_for", label.text};
    return small_result(e, ls_recorder_open_sink(e->small, &(ls_sink){e, forward_bytes}, &def, &e->recorder));
}

static void note_if_woken(void *context, uint32_t body, uint32_t neighbour)
{
    extractor *e = context;
    const ls_body_record *other = read_body(&e->small->state, neighbour);
    (void)body;
    e->would_wake |= other->asleep && is_present(e, other->key);
}

/* Destroying a body wakes those near it, even ones that pass through it. Where that would tell, the state jumps. */
static ls_result take_out_leavers(extractor *e)
{
    const ls_state *state = &e->small->state;
    const ls_table *bodies = &state->tables[LS_SECTION_BODIES];
    LS_ARRAY(uint64_t) leavers = {0};
    bool listed = true;
    e->would_wake = false;
    for (uint32_t slot = 0; listed && slot < bodies->count; ++slot) {
        const uint64_t key = read_body(state, bodies->id_at[slot])->key;
        if (is_present(e, key)) continue;
        ls_visit_neighbours(e->small, bodies->id_at[slot], note_if_woken, e);
        listed = LS_PUSH(e->walk.allocator, leavers, key);
    }
    ls_sort_keys(leavers.items, leavers.count);
    if (state->tables[LS_SECTION_DEFORMABLES].count)
        e->would_wake |= leavers.count || !is_present(e, LS_ALL_DEFORMABLES);
    ls_result result = listed ? LS_OK : LS_OUT_OF_MEMORY(e->walk.error);
    if (result == LS_OK && e->would_wake) result = load_present(e);
    for (uint32_t i = 0; result == LS_OK && i < leavers.count; ++i) {
        char mark[2 * sizeof(ls_label)];
        ls_text text = ls_text_in(mark, sizeof mark);
        ls_text_add(&text, "extract: %s is taken out, as it no longer matters",
                    ls_body_label(e->walk.state, leavers.items[i]).text);
        ls_recorder_mark(e->recorder, mark);
        if (!e->would_wake) result = small_result(e, ls_body_destroy(e->small, (ls_body){leavers.items[i]}));
    }
    e->summary.leavers += leavers.count;
    LS_FREE(e->walk.allocator, leavers);
    return result;
}

static ls_result on_state(ls_walk *walk)
{
    extractor *e = walk->context;
    if (walk->replaced) LS_TRY(load_present(e));
    if (!e->recorder) LS_TRY(start_recording(e));
    if (ls_walk_is_over(walk)) return ls_recorder_finish(e->recorder, walk->error);
    LS_TRY(take_out_leavers(e));
    for (uint32_t i = 0; i < walk->player->timeline.step.marks.count; ++i)
        ls_recorder_mark(e->recorder, ls_player_mark(walk->player, i));
    return ls_recorder_status(e->recorder, walk->error);
}

static ls_result on_command(ls_walk *walk, const ls_command *command)
{
    extractor *e = walk->context;
    ++e->summary.all_commands;
    if (!keeps(e, ls_command_subjects(walk->state, command))) return LS_OK;
    if (ls_command_is_for_deformables(command->type) && !is_present(e, LS_ALL_DEFORMABLES)) return LS_OK;
    ++e->summary.commands;
    if (ls_world_is_mid_step(walk->world) && !ls_world_is_mid_step(e->small))
        LS_TRY(small_result(e, ls_world_collide(e->small)));
    ls_command copy = *command;
    const ls_result result = ls_world_execute(e->small, &copy);
    if (result == LS_OK || result == LS_ERROR_MEMORY) return small_result(e, result);
    return part_ways(e, "a command is refused:", ls_world_error(e->small));
}

static ls_result compare_body(const extractor *e, const ls_body_record *own)
{
    const ls_layout *layout = ls_section_layout(LS_SECTION_BODIES);
    const ls_body_record *found = find_record(e->walk.state, LS_SECTION_BODIES, own);
    ls_body_record original = found ? *found : (ls_body_record){0};
    /* A belt that runs over a kinematic body resets this, and nothing reads it there. */
    if (own->type == LS_BODY_KINEMATIC) original.rest_time = own->rest_time;
    if (memcmp((const char *)own, (const char *)&original, sizeof original) == 0) return LS_OK;
    const ls_field *field = &layout->fields[lowest_bit(ls_differing_fields(layout, own, &original))];
    return part_ways(e, ls_body_label(e->walk.state, own->key).text, ls_label_of("has another %s", field->name).text);
}

static ls_result after_step(ls_walk *walk)
{
    extractor *e = walk->context;
    LS_TRY(small_result(e, ls_world_is_mid_step(e->small) ? ls_world_solve(e->small) : ls_world_step(e->small)));
    LS_TRY(ls_world_explain_unreadable(e->small, walk->error));
    const ls_table *bodies = &e->small->state.tables[LS_SECTION_BODIES];
    for (uint32_t slot = 0; slot < bodies->count; ++slot) LS_TRY(compare_body(e, ls_table_slot(bodies, slot)));
    if (ls_body_exists(e->small, e->body) == ls_body_exists(walk->world, e->body)) return LS_OK;
    return part_ways(e, ls_body_label(walk->state, e->body.key).text, "is missing");
}

static ls_result extract(extractor *e)
{
    static const ls_visitor visitor = {.state = on_state, .command = on_command, .after_step = after_step};
    ls_walk *walk = &e->walk;
    walk->passes = 2;
    LS_TRY(ls_dependence_find(&e->dependence, walk, e->body));
    ls_world_def def = ls_world_default();
    def.backend = walk->playback.backend;
    def.allocator = *walk->allocator;
    def.error = walk->error;
    LS_TRY(ls_world_create(&def, &e->small));
    LS_TRY(ls_walk_run(walk, &visitor, e));
    e->summary.bodies = e->dependence.kept;
    e->summary.all_bodies = e->dependence.all;
    e->summary.first_step = walk->first.state;
    e->summary.last_step = walk->last.state;
    return LS_OK;
}

ls_result ls_replay_extract(ls_replay *replay, const ls_playback *playback, ls_body body, const ls_sink *sink,
                            ls_extraction *extraction, ls_error *error)
{
    extractor e = {.body = body, .sink = sink};
    LS_TRY(ls_walk_plan(&e.walk, replay, playback, error));
    LS_TRY(ls_check_sink(sink, error));
    if (extraction && ls_write_definition(extraction, &e.summary, sizeof e.summary) != LS_OK)
        return LS_FAIL(error, LS_ERROR_INVALID, "the ls_extraction's size is not set");
    if (!ls_replay_is_native(replay))
        return LS_FAIL(error, LS_ERROR_REVISION,
                       "%s: it has physics revision %" PRIu32 " and this release has %" PRIu32
                       ", so its bits cannot be reproduced; rerecord it first",
                       replay->name, replay->header.physics_revision, ls_physics_revision());
    const ls_result result = extract(&e);
    if (result == LS_OK && extraction) ls_write_definition(extraction, &e.summary, sizeof e.summary);
    /* What failed must not be completed, or it would pass for whole. */
    if (result != LS_OK && e.recorder) ls_error_write(&e.recorder->error, result, "given up");
    ls_recorder_close(e.recorder);
    ls_world_destroy(e.small);
    ls_dependence_free(&e.dependence);
    return result;
}
