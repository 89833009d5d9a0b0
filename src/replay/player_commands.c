/* A recorded step's contents: executed on the world, or shown to the caller. */
#include "core/world/command.h"
#include "core/world/definitions.h"
#include "replay/notes.h"
#include "replay/player.h"
#include "replay/recorder.h"
#include "replay/text.h"

#include <lockstep/stepping.h>

#include <string.h>

static ls_result map_type(const ls_layout *stored, ls_mapped_type *known, ls_error *error)
{
    for (uint32_t type = 0; type < ls_command_type_count(); ++type) {
        if (strcmp(ls_command_layout(type)->name, stored->name) != 0) continue;
        ls_mapping mapping;
        LS_TRY(ls_mapping_make(stored, ls_command_layout(type), &mapping, error));
        *known = (ls_mapped_type){type, mapping};
        return LS_OK;
    }
    return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "this release does not know the command %s; a later one may",
                   stored->name);
}

static ls_result execute(ls_player *player, const ls_item *item, ls_error *error)
{
    const ls_layout *stored = ls_item_layout(&player->timeline, item);
    const unsigned char *bytes = ls_item_bytes(&player->timeline, item);
    if (item->phase == LS_PHASE_WITHIN_STEP && !ls_world_is_mid_step(player->world) &&
        ls_world_collide(player->world) != LS_OK)
        return LS_OUT_OF_MEMORY(error);
    ls_mapped_type *known = &player->types.items[item->detail];
    if (!known->mapping.layout) LS_TRY(map_type(stored, known, error));

    ls_command command = {.type = known->type};
    ls_mapping_decode(&known->mapping, bytes, command.fields);
    for (uint32_t i = 0; i < stored->field_count; ++i)
        if (stored->fields[i].type == LS_FIELD_ASSET)
            LS_TRY(ls_shelf_get(&player->shelf, ls_stored_asset(&stored->fields[i], bytes), &command.asset, error));
    const ls_result result = ls_world_execute(player->world, &command);
    if (result == LS_ERROR_MEMORY) return LS_OUT_OF_MEMORY(error);
    /* Only commands that were accepted are recorded, so the recorded state cannot refuse one. */
    player->refused_commands += result != LS_OK;
    if (result == LS_OK || player->approximate || !ls_replay_is_native(player->replay)) return LS_OK;
    return LS_FAIL(error, LS_ERROR_DAMAGED, "damaged: the command %s is refused: %s", stored->name,
                   ls_world_error(player->world));
}

ls_result ls_player_execute(ls_player *player, ls_error *error)
{
    const ls_item_array *commands = &player->timeline.step.commands;
    const ls_item_array *queries = &player->timeline.step.queries;
    const uint32_t query_count = ls_player_has_questions(player) ? queries->count : 0;
    for (uint32_t i = 0, asked = 0; i <= commands->count; ++i) {
        while (asked < query_count && queries->items[asked].detail == i)
            LS_TRY(ls_player_ask_again(player, asked++, error));
        if (i < commands->count) LS_TRY(execute(player, &commands->items[i], error));
    }
    return LS_OK;
}

static void copy_items(const ls_timeline *timeline, const ls_item_array *items, uint32_t kind, ls_recorder *recorder)
{
    for (uint32_t i = 0; i < items->count; ++i)
        ls_recorder_add_note(recorder, kind, items->items[i].detail, ls_item_span(timeline, &items->items[i]));
}

void ls_player_copy_notes(const ls_player *player, ls_recorder *recorder)
{
    const ls_timeline *timeline = &player->timeline;
    copy_items(timeline, &timeline->step.inputs, LS_KIND_INPUT, recorder);
    copy_items(timeline, &timeline->step.marks, LS_KIND_MARK, recorder);
    copy_items(timeline, &timeline->step.lines, LS_KIND_LINES, recorder);
    if (ls_world_hash(player->world) == timeline->hash)
        copy_items(timeline, &timeline->step.game_hashes, LS_KIND_GAME_HASH, recorder);
}

ls_result ls_player_upcoming(const ls_player *player, ls_step_info *step)
{
    if (!player || player->lost) return LS_ERROR_INVALID;
    const ls_recorded_step *recorded = &player->timeline.step;
    const ls_step_info whole = {.kind = recorded->kind,
                                .number = player->timeline.now.state,
                                .hash = recorded->hash,
                                .command_count = recorded->commands.count,
                                .input_count = recorded->inputs.count,
                                .mark_count = recorded->marks.count,
                                .query_count = recorded->queries.count,
                                .game_hash_count = recorded->game_hashes.count,
                                .line_count = ls_player_lines(player, (ls_position){0, 0, 0}, NULL, 0)};
    return ls_write_definition(step, &whole, sizeof whole);
}

const char *ls_player_command(ls_player *player, uint32_t index)
{
    const ls_timeline *timeline = &player->timeline;
    if (player->lost || index >= timeline->step.commands.count) return NULL;
    const ls_item *item = &timeline->step.commands.items[index];
    ls_text text = ls_text_in(player->command_text, sizeof player->command_text);
    ls_text_add_command(&text, ls_item_layout(timeline, item), ls_item_bytes(timeline, item));
    return player->command_text;
}

const void *ls_player_input(const ls_player *player, uint32_t index, uint32_t *channel, size_t *size)
{
    const ls_timeline *timeline = &player->timeline;
    if (player->lost || index >= timeline->step.inputs.count) return NULL;
    const ls_item *item = &timeline->step.inputs.items[index];
    if (channel) *channel = item->detail;
    if (size) *size = item->size;
    return ls_item_bytes(timeline, item);
}

const char *ls_player_mark(const ls_player *player, uint32_t index)
{
    const ls_timeline *timeline = &player->timeline;
    if (player->lost || index >= timeline->step.marks.count) return NULL;
    return (const char *)ls_item_bytes(timeline, &timeline->step.marks.items[index]);
}

const char *ls_player_game_hash(const ls_player *player, uint32_t index, uint64_t *hash)
{
    const ls_timeline *timeline = &player->timeline;
    if (player->lost || index >= timeline->step.game_hashes.count) return NULL;
    const unsigned char *payload = ls_item_bytes(timeline, &timeline->step.game_hashes.items[index]);
    if (hash) *hash = ls_game_hash_of(payload);
    return (const char *)payload + LS_GAME_HASH_SIZE;
}

uint32_t ls_player_lines(const ls_player *player, ls_position origin, ls_line *lines, uint32_t capacity)
{
    const ls_timeline *timeline = &player->timeline;
    uint32_t count = 0;
    for (uint32_t i = 0; !player->lost && i < timeline->step.lines.count; ++i) {
        const ls_span payload = ls_item_span(timeline, &timeline->step.lines.items[i]);
        if (lines && count < capacity) ls_lines_read(payload, origin, lines + count, capacity - count);
        count += ls_lines_count(payload.size);
    }
    return count;
}
