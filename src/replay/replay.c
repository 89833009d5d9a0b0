#include "replay/replay.h"

#include "core/base/hash.h"
#include "core/world/definitions.h"
#include "replay/text.h"

#include <inttypes.h>
#include <string.h>

ls_result ls_replay_named(const ls_replay *replay, ls_result result, ls_error *error)
{
    if (result != LS_OK) ls_error_prefix(error, "%s", replay->name);
    return result;
}

ls_result ls_replay_check_whole(const ls_replay *replay, ls_error *error)
{
    if (replay->damage.code == LS_OK) return LS_OK;
    return LS_FAIL(error, LS_ERROR_DAMAGED, "%s: %s; it is whole up to state %" PRIu64, replay->name,
                   replay->damage.message, ls_replay_last_state(replay));
}

/* From the file `name`, unless given memory. */
static ls_result open_replay(const char *name, const ls_source *memory, const ls_allocator *allocator,
                             ls_replay **opened, ls_error *error)
{
    ls_replay *replay = ls_allocate_zeroed(allocator, 1, sizeof *replay);
    if (!replay) return LS_OUT_OF_MEMORY(error);
    replay->allocator = ls_allocator_or_default(allocator);
    replay->index.allocator = replay->checkpoints.allocator = &replay->allocator;
    ls_checkpoints_reset(&replay->checkpoints, LS_DEFAULT_SEEK_MEMORY);
    ls_text_copy_path(replay->name, name);
    replay->name_hash = XXH3_64bits(name, strlen(name));
    if (memory) replay->source = *memory;
    ls_result result = memory ? LS_OK : ls_file_open(name, &replay->source.file, &replay->source.size, error);
    if (result == LS_OK) result = ls_replay_survey(replay, error);
    if (ls_replay_named(replay, result, error) == LS_OK)
        *opened = replay;
    else
        ls_replay_close(replay);
    return result;
}

ls_result ls_replay_open_file(const char *path, const ls_allocator *allocator, ls_replay **replay, ls_error *error)
{
    if (replay) *replay = NULL;
    if (!path || !replay) return LS_FAIL(error, LS_ERROR_INVALID, "the path or the place for the replay is NULL");
    return open_replay(path, NULL, allocator, replay, error);
}

ls_result ls_replay_open_memory(const void *bytes, size_t size, const char *name, const ls_allocator *allocator,
                                ls_replay **replay, ls_error *error)
{
    if (replay) *replay = NULL;
    if ((size && !bytes) || !replay)
        return LS_FAIL(error, LS_ERROR_INVALID, "the bytes or the place for the replay is NULL");
    const ls_source memory = {NULL, bytes, size};
    return open_replay(name ? name : "replay", &memory, allocator, replay, error);
}

void ls_replay_close(ls_replay *replay)
{
    if (!replay) return;
    const ls_allocator allocator = replay->allocator;
    ls_file_close(replay->source.file, NULL);
    ls_header_free(&replay->header, &allocator);
    ls_index_free(&replay->index);
    ls_checkpoints_reset(&replay->checkpoints, 0);
    ls_release(&allocator, replay, 1, sizeof *replay);
}

void ls_replay_set_seek_memory(ls_replay *replay, uint64_t bytes)
{
    if (replay) ls_checkpoints_reset(&replay->checkpoints, bytes);
}

ls_result ls_replay_get_info(const ls_replay *replay, ls_replay_info *info)
{
    if (!replay) return LS_ERROR_INVALID;
    const ls_header *header = &replay->header;
    const ls_index *index = &replay->index;
    const ls_tally *tallies = index->tallies;
    ls_replay_info whole = {
        .format_version = LS_FORMAT_VERSION,
        .physics_revision = header->physics_revision,
        .complete = replay->complete,
        .damaged = replay->damage.code != LS_OK,
        .keyframe_interval = header->keyframe_interval,
        .trace = header->trace,
        .watched_count = header->watched.count,
        .keyframes = index->segments.count,
        .assets = index->assets.count,
        .metadata_count = header->metadata.count,
        .first_step = ls_replay_first_state(replay),
        .last_step = ls_replay_last_state(replay),
        .steps = tallies[LS_KIND_STEP].count,
        .commands = tallies[LS_KIND_COMMAND].count,
        .inputs = tallies[LS_KIND_INPUT].count,
        .marks = tallies[LS_KIND_MARK].count,
        .file_bytes = replay->source.size,
        .header_bytes = tallies[LS_KIND_HEADER].bytes,
        .keyframe_bytes = tallies[LS_KIND_KEYFRAME].bytes,
        .asset_bytes = tallies[LS_KIND_ASSET].bytes,
        .command_bytes = tallies[LS_KIND_COMMAND].bytes,
        .input_bytes = tallies[LS_KIND_INPUT].bytes,
        .mark_bytes = tallies[LS_KIND_MARK].bytes,
        .hash_bytes = tallies[LS_KIND_STEP].bytes + tallies[LS_KIND_HASH].bytes + tallies[LS_KIND_FAILED].bytes,
        .trace_bytes = tallies[LS_KIND_TRACE].bytes,
        .queries = tallies[LS_KIND_QUERY].count,
        .query_bytes = tallies[LS_KIND_QUERY].bytes,
        .game_hashes = tallies[LS_KIND_GAME_HASH].count,
        .game_hash_bytes = tallies[LS_KIND_GAME_HASH].bytes,
        .line_bytes = tallies[LS_KIND_LINES].bytes,
        .library_version = header->library_version,
        .platform = header->platform,
        .metadata = header->metadata.items,
        .watched = header->watched.items,
    };
    for (uint32_t i = 0; i < index->segments.count; ++i)
        whole.restores += index->segments.items[i].reason == LS_KEYFRAME_RESTORE;
    return ls_write_definition(info, &whole, sizeof whole);
}
