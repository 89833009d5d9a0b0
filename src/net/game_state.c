#include "net/game_state.h"

#include "core/base/hash.h"
#include "net/match.h"

enum { SIZE_BYTES = 4 };

ls_span ls_read_part(ls_reader *reader)
{
    const uint32_t size = ls_take(reader, SIZE_BYTES);
    const unsigned char *bytes = ls_read_bytes(reader, size);
    return (ls_span){bytes, reader->failed ? 0 : size};
}

void ls_write_part(ls_writer *writer, ls_span part)
{
    ls_write_uint(writer, part.size, SIZE_BYTES);
    if (part.size) ls_write_bytes(writer, part.bytes, part.size);
}

ls_result ls_game_save(ls_match *match, ls_writer *saved, uint64_t hashes[LS_MAX_GAME_STATES])
{
    ls_writer_empty(saved);
    for (uint32_t i = 0; i < match->def.state_count; ++i) {
        const ls_game_state *state = &match->states[i];
        unsigned char *head = ls_write_space(saved, (size_t)SIZE_BYTES + state->size);
        if (!head) return LS_OUT_OF_MEMORY(&match->error);
        uint32_t size = state->size;
        if (state->save)
            size = state->save(state->memory, head + SIZE_BYTES, size);
        else
            memcpy(head + SIZE_BYTES, state->memory, size);
        if (size > state->size)
            return LS_FAIL(&match->error, LS_ERROR_LIMIT, "the game's state \"%s\" needs %u bytes, and its size is %u",
                           state->name, size, state->size);
        ls_store_uint(head, size, SIZE_BYTES);
        saved->bytes.count -= state->size - size;
        hashes[i] = XXH3_64bits(head + SIZE_BYTES, size);
    }
    return LS_OK;
}

ls_result ls_game_load(ls_match *match, ls_span saved)
{
    ls_reader reader = ls_reader_of(saved.bytes, saved.size);
    for (uint32_t i = 0; i < match->def.state_count; ++i) {
        const ls_game_state *state = &match->states[i];
        const ls_span part = ls_read_part(&reader);
        if (reader.failed || part.size > state->size || (!state->load && part.size != state->size))
            return LS_FAIL(&match->error, LS_ERROR_DAMAGED, "the game's state \"%s\" has the wrong size", state->name);
        if (!state->load) {
            memcpy(state->memory, part.bytes, part.size);
            continue;
        }
        const ls_result result = state->load(state->memory, part.bytes, (uint32_t)part.size);
        if (result != LS_OK)
            return LS_FAIL(&match->error, result, "the game did not load its state \"%s\": %s", state->name,
                           ls_result_text(result));
    }
    return LS_OK;
}
