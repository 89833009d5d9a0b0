/* What the game adds to a recording, which has no part in the simulation. */
#include "replay/notes.h"
#include "replay/recorder.h"

#include <string.h>

static bool takes_notes(const ls_recorder *recorder)
{
    return recorder && recorder->world;
}

ls_result ls_recorder_add_note(ls_recorder *recorder, uint32_t kind, uint32_t channel, ls_span bytes)
{
    if (!takes_notes(recorder) || (bytes.size && !bytes.bytes)) return LS_ERROR_INVALID;
    if (bytes.size > LS_MAX_NOTE_BYTES) return LS_ERROR_LIMIT;
    ls_recorder_add_to_step(recorder, (ls_recorder_event){.kind = kind, .detail = channel, .bytes = bytes});
    if (recorder->holds) ls_recorders_restamp(recorder->world);
    return recorder->error.code;
}

ls_result ls_recorder_input(ls_recorder *recorder, uint32_t channel, const void *bytes, size_t size)
{
    if (recorder && recorder->is_fed) return recorder->error.code;
    return ls_recorder_add_note(recorder, LS_KIND_INPUT, channel, (ls_span){bytes, size});
}

ls_result ls_recorder_mark(ls_recorder *recorder, const char *text)
{
    if (!text) return LS_ERROR_INVALID;
    return ls_recorder_add_note(recorder, LS_KIND_MARK, 0, (ls_span){(const unsigned char *)text, strlen(text)});
}

ls_result ls_recorder_game_hash(ls_recorder *recorder, const char *name, uint64_t hash)
{
    const size_t length = name ? strlen(name) : 0;
    if (!ls_game_hash_name_fits(length)) return LS_ERROR_INVALID;
    unsigned char payload[LS_GAME_HASH_SIZE + LS_MAX_NAME_BYTES + 1];
    ls_store_uint(payload, hash, LS_GAME_HASH_SIZE);
    memcpy(payload + LS_GAME_HASH_SIZE, name, length + 1);
    return ls_recorder_add_note(recorder, LS_KIND_GAME_HASH, 0, (ls_span){payload, LS_GAME_HASH_SIZE + length});
}

ls_result ls_recorder_lines(ls_recorder *recorder, ls_position origin, const ls_line *lines, uint32_t count)
{
    if (!takes_notes(recorder) || (count && !lines) || !ls_lines_are_finite(lines, count)) return LS_ERROR_INVALID;
    while (count && recorder->error.code == LS_OK) {
        const uint32_t part = count < LS_LINES_IN_A_RECORD ? count : LS_LINES_IN_A_RECORD;
        ls_lines_write(&recorder->state, origin, lines, part);
        if (recorder->state.failed) return LS_OUT_OF_MEMORY(&recorder->error);
        ls_recorder_add_note(recorder, LS_KIND_LINES, 0, ls_span_of(&recorder->state));
        lines += part;
        count -= part;
    }
    return recorder->error.code;
}
