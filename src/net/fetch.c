/* The receiving side of a transfer. It sweeps the missing chunks at a steady rate, and waits a round trip between
 * sweeps. */
#include "net/match.h"
#include "replay/compression.h"

#define ASK_INTERVAL (15 * LS_MILLISECOND)
#define FIRST_ASK_INTERVAL (100 * LS_MILLISECOND)

void ls_fetch_stop(ls_match *match, ls_cargo_kind kind)
{
    ls_fetch *fetch = &match->fetches[kind];
    LS_FREE(&match->allocator, fetch->packed);
    LS_FREE(&match->allocator, fetch->has_chunk);
    *fetch = (ls_fetch){0};
}

void ls_fetch_start(ls_match *match, ls_cargo_kind kind, uint32_t from, uint64_t subject)
{
    ls_fetch_stop(match, kind);
    match->fetches[kind] = (ls_fetch){.active = true, .from = from, .subject = subject, .progress_at = match->now};
}

static bool make_room(ls_match *match, ls_fetch *fetch)
{
    const uint32_t chunks = (fetch->announced + LS_CHUNK_BYTES - 1) / LS_CHUNK_BYTES;
    if (!LS_RESIZE(&match->allocator, fetch->has_chunk, chunks) ||
        !LS_RESERVE_EXACTLY(&match->allocator, fetch->packed, fetch->announced))
        return false;
    memset(fetch->has_chunk.items, 0, chunks);
    fetch->packed.count = fetch->announced;
    fetch->missing = chunks;
    fetch->announced = fetch->cursor = 0;
    return true;
}

ls_result ls_chunk_receive(ls_match *match, uint32_t from, ls_reader *packet)
{
    const uint32_t kind = ls_take(packet, 1);
    const uint64_t subject = ls_take_step(packet);
    const uint32_t serial = ls_take(packet, 4), size = ls_take(packet, 4), index = ls_take(packet, 4);
    const uint64_t start = (uint64_t)index * LS_CHUNK_BYTES;
    const size_t length = (size_t)earlier(size - earlier(start, size), LS_CHUNK_BYTES);
    const unsigned char *bytes = ls_read_bytes(packet, length);
    LS_TRY(ls_packet_end(match, packet, kind < LS_CARGO_KINDS && (length || !size), "chunk"));
    ls_fetch *fetch = &match->fetches[kind];
    if (!fetch->active || fetch->from != from || fetch->subject != subject || ls_fetch_is_whole(fetch)) return LS_OK;
    if (!size) {
        ls_error_write(&fetch->failure, LS_ERROR_NOT_FOUND, "it no longer has it");
    } else if (size > ZSTD_compressBound(match->def.max_state_size)) {
        ls_error_write(&fetch->failure, LS_ERROR_LIMIT, "it has %u bytes when packed, and max_state_size is %u", size,
                       match->def.max_state_size);
    } else if (serial > fetch->serial) {
        if (!fetch->serial) fetch->progress_at = match->now;
        fetch->serial = serial;
        fetch->announced = size;
        fetch->packed.count = 0;
        /* If there is no memory, the next update tries again and says so. */
        make_room(match, fetch);
    }
    if (!size || serial != fetch->serial || size != fetch->packed.count || fetch->has_chunk.items[index]) return LS_OK;
    memcpy(fetch->packed.items + start, bytes, length);
    fetch->has_chunk.items[index] = 1;
    --fetch->missing;
    if (kind == LS_CARGO_STATE) match->served_at = match->now;
    if (index) fetch->progress_at = match->now;
    return LS_OK;
}

static uint32_t put_missing_chunks(ls_draft *draft, ls_match *match, ls_fetch *fetch)
{
    const uint64_t cost = LS_MAX_PACKET_BYTES * LS_SECOND / match->def.transfer_rate;
    uint32_t count = 0;
    for (; fetch->cursor < fetch->has_chunk.count; ++fetch->cursor) {
        if (fetch->has_chunk.items[fetch->cursor]) continue;
        if (count == LS_CHUNKS_IN_A_REQUEST || !ls_spend(&fetch->budget, match->now, cost, 50 * LS_MILLISECOND))
            return count;
        ls_put(draft, fetch->cursor, 4);
        ++count;
    }
    fetch->cursor = 0;
    fetch->resume_at = match->now + earlier(ls_patience(&match->links[fetch->from].round_trip), LS_SECOND / 4);
    return count;
}

ls_result ls_fetch_tend(ls_match *match, ls_cargo_kind kind)
{
    ls_fetch *fetch = &match->fetches[kind];
    if (!fetch->active || fetch->failure.code || ls_fetch_is_whole(fetch)) return LS_OK;
    if (since(match, fetch->progress_at) > later(match_timeout(match), 2 * LS_SECOND)) {
        ls_error_write(&fetch->failure, LS_ERROR_IO, "it did not come in time");
        return LS_OK;
    }
    if (fetch->announced && !make_room(match, fetch)) return LS_OUT_OF_MEMORY(&match->error);
    if (match->now < fetch->resume_at ||
        since(match, fetch->asked_at) < (fetch->serial ? ASK_INTERVAL : FIRST_ASK_INTERVAL))
        return LS_OK;
    ls_draft draft;
    ls_draft_start(&draft, LS_PACKET_WANT);
    ls_put(&draft, kind, 1);
    ls_put(&draft, fetch->subject, 8);
    ls_put(&draft, fetch->serial, 4);
    const uint32_t count_at = draft.size;
    ls_put(&draft, 0, 1);
    const uint32_t count = fetch->serial ? put_missing_chunks(&draft, match, fetch) : 0;
    draft.bytes[count_at] = (unsigned char)count;
    if (count || !fetch->serial) ls_send_draft(match, fetch->from, &draft);
    fetch->asked_at = match->now;
    return LS_OK;
}
