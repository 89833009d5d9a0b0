/* The sending side of a transfer. */
#include "core/base/hash.h"
#include "net/match.h"
#include "replay/compression.h"

enum { HEAD_BYTES = 12, COMPRESSION_LEVEL = 3 };
/* Packing is costly, so requests cannot have it done more often than this. */
#define PACKING_INTERVAL (500 * LS_MILLISECOND)

ls_result ls_offer_make(ls_match *match, ls_offer *offer, uint64_t state, ls_span cargo)
{
    ls_writer *packed = &offer->packed;
    offer->serial = 0;
    packed->allocator = &match->allocator;
    ls_writer_empty(packed);
    ls_write_uint(packed, cargo.size, 4);
    ls_write_uint(packed, XXH3_64bits(cargo.bytes, cargo.size), 8);
    const size_t bound = ZSTD_compressBound(cargo.size);
    unsigned char *room = ls_write_space(packed, bound);
    ZSTD_CCtx *compressor = room ? ZSTD_createCCtx_advanced(ls_zstd_memory(&match->allocator)) : NULL;
    if (!compressor) return LS_OUT_OF_MEMORY(&match->error);
    const size_t size = ZSTD_compressCCtx(compressor, room, bound, cargo.bytes, cargo.size, COMPRESSION_LEVEL);
    ZSTD_freeCCtx(compressor);
    if (ZSTD_isError(size)) return LS_OUT_OF_MEMORY(&match->error);
    packed->bytes.count = (uint32_t)(HEAD_BYTES + size);
    offer->state = state;
    offer->serial = ++match->last_serial;
    offer->made_at = offer->used_at = match->now;
    return LS_OK;
}

ls_result ls_cargo_unpack(ls_match *match, ls_span packed, ls_writer *cargo)
{
    ls_reader reader = ls_reader_of(packed.bytes, packed.size);
    const uint32_t size = ls_take(&reader, 4);
    const uint64_t hash = ls_read_uint(&reader, 8);
    if (reader.failed || !size) return LS_FAIL(&match->error, LS_ERROR_DAMAGED, "it is empty");
    if (size > match->def.max_state_size)
        return LS_FAIL(&match->error, LS_ERROR_LIMIT, "it has %u bytes, and max_state_size is %u", size,
                       match->def.max_state_size);
    unsigned char *room = ls_write_space(cargo, size);
    ZSTD_DCtx *expander = room ? ZSTD_createDCtx_advanced(ls_zstd_memory(&match->allocator)) : NULL;
    if (!expander) return LS_OUT_OF_MEMORY(&match->error);
    const size_t got = ZSTD_decompressDCtx(expander, room, size, reader.at, reader.left);
    ZSTD_freeDCtx(expander);
    if (got == size && XXH3_64bits(room, size) == hash) return LS_OK;
    return LS_FAIL(&match->error, LS_ERROR_DAMAGED, "it does not unpack to its size and check value");
}

bool ls_transfer_allows(ls_match *match, uint32_t seat, uint32_t bytes)
{
    return ls_spend(&match->links[seat].transfer_budget, match->now, bytes * LS_SECOND / match->def.transfer_rate,
                    200 * LS_MILLISECOND);
}

ls_result ls_want_receive(ls_match *match, uint32_t from, ls_reader *packet)
{
    const uint32_t kind = ls_take(packet, 1);
    const uint64_t subject = ls_take_step(packet);
    const uint32_t serial = ls_take(packet, 4), count = ls_take(packet, 1);
    ls_reader chunks = *packet;
    ls_read_bytes(packet, 4 * (uint64_t)count);
    LS_TRY(ls_packet_end(match, packet, kind < LS_CARGO_KINDS && count <= LS_CHUNKS_IN_A_REQUEST, "want"));
    ls_link *link = &match->links[from];
    const bool welcome = link->greeting.compatible && (match->open_seats & seat_bit(from));
    if (!welcome && !(other_voters(match) & seat_bit(from))) return LS_OK;
    ls_request *request = &link->requests[kind];
    if (!request->waiting || request->serial != serial || request->subject != subject)
        *request = (ls_request){.waiting = true, .subject = subject, .serial = serial};
    for (uint32_t i = 0; i < count && request->count < LS_CHUNKS_IN_A_REQUEST; ++i)
        request->chunks[request->count++] = ls_take(&chunks, 4);
    return LS_OK;
}

/* An offer with no bytes is a refusal. */
static void send_chunk(ls_match *match, uint32_t to, ls_cargo_kind kind, const ls_offer *offer, uint32_t index)
{
    const uint64_t size = offer->packed.bytes.count, start = (uint64_t)index * LS_CHUNK_BYTES;
    if (size && start >= size) return;
    ls_draft draft;
    ls_draft_start(&draft, LS_PACKET_CHUNK);
    ls_put(&draft, kind, 1);
    ls_put(&draft, match->links[to].requests[kind].subject, 8);
    ls_put(&draft, offer->serial, 4);
    ls_put(&draft, size, 4);
    ls_put(&draft, index, 4);
    if (size) ls_put_bytes(&draft, offer->packed.bytes.items + start, (uint32_t)earlier(size - start, LS_CHUNK_BYTES));
    if (ls_transfer_allows(match, to, draft.size)) ls_send_draft(match, to, &draft);
}

static bool state_will_do(const ls_match *match, const ls_offer *offer, const ls_request *request)
{
    if (!offer->serial || offer->state < request->subject || offer->state + match->def.history_steps / 2 < match->final)
        return false;
    /* A newcomer gets a fresh one, unless someone is part of the way through this. */
    return request->serial == offer->serial || since(match, offer->used_at) < LS_SECOND;
}

static ls_result remake(ls_match *match, ls_cargo_kind kind, uint64_t subject)
{
    ls_writer cargo = {.allocator = &match->allocator};
    const bool is_state = kind == LS_CARGO_STATE;
    ls_result result = is_state
                           ? ls_state_pack(match, &cargo)
                           : ls_evidence_pack(match, ls_saved(match, subject - 1), ls_saved(match, subject), &cargo);
    if (result == LS_OK)
        result = ls_offer_make(match, &match->offers[kind], is_state ? match->final : subject, ls_span_of(&cargo));
    ls_writer_free(&cargo);
    return result;
}

static ls_result serve(ls_match *match, uint32_t seat, ls_cargo_kind kind)
{
    const ls_request *request = &match->links[seat].requests[kind];
    const uint64_t subject = request->subject;
    ls_offer *offer = &match->offers[kind];
    if (kind == LS_CARGO_EVIDENCE && match->inquiry.own.serial && match->inquiry.own.state == subject)
        offer = &match->inquiry.own;
    if (subject > match->final) return LS_OK;
    if (kind == LS_CARGO_STATE ? !state_will_do(match, offer, request) : !offer->serial || offer->state != subject) {
        if (kind == LS_CARGO_EVIDENCE && !(ls_saved(match, subject) && ls_saved(match, subject - 1))) {
            send_chunk(match, seat, kind, &(ls_offer){0}, 0);
            return LS_OK;
        }
        if (since(match, offer->made_at) < PACKING_INTERVAL) return LS_OK;
        LS_TRY(remake(match, kind, subject));
    }
    offer->used_at = match->now;
    if (request->serial != offer->serial) send_chunk(match, seat, kind, offer, 0);
    for (uint32_t i = 0; i < request->count && request->serial == offer->serial; ++i)
        send_chunk(match, seat, kind, offer, request->chunks[i]);
    return LS_OK;
}

ls_result ls_offers_serve(ls_match *match)
{
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat)
        for (ls_cargo_kind kind = 0; kind < LS_CARGO_KINDS; ++kind) {
            ls_request *request = &match->links[seat].requests[kind];
            if (!request->waiting) continue;
            request->waiting = false;
            if (match->roster.players) LS_TRY(serve(match, seat, kind));
        }
    return LS_OK;
}
