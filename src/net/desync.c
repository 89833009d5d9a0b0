/* From a chain value that differs to the first state that does, and the exchange of evidence about it. */
#include "net/match.h"

enum { ASKS = LS_FIRST_FLAG, MOST_CHAINS = 255 };
#define ASK_INTERVAL (50 * LS_MILLISECOND)

static bool has_known_desync(const ls_match *match)
{
    LS_EACH_SEAT (seat, other_voters(match) | seat_bit(match_leader(match)))
        if (match->links[seat].comparison.differs && !match->links[seat].comparison.unproven) return true;
    return match->inquiry.open;
}

void ls_compare_claim(ls_match *match, uint32_t seat, uint64_t state, uint32_t chain)
{
    ls_comparison *comparison = &match->links[seat].comparison;
    uint32_t own = 0;
    if (state <= comparison->agreed || !ls_chain_of(match, state, &own)) return;
    /* A faulty peer differs from all the others, and that is one desync. */
    if (own != chain && !comparison->unproven && !has_known_desync(match)) {
        ls_inquiry *inquiry = &match->inquiry;
        inquiry->open = true;
        inquiry->has_own = false;
        inquiry->seat = seat;
        inquiry->agreed = later(comparison->agreed, match->simulation.origin);
        inquiry->bad = 0;
        inquiry->opened_at = match->now;
    }
    comparison->differs = own != chain;
    comparison->unproven &= comparison->differs;
    comparison->agreed = state;
}

void ls_take_claim(ls_match *match, uint32_t seat, uint64_t state, uint32_t chain)
{
    ls_comparison *comparison = &match->links[seat].comparison;
    if (state <= match->final) {
        ls_compare_claim(match, seat, state, chain);
    } else if (!comparison->has_claim || state < comparison->claimed_state) {
        /* Keeping the latest would never let a peer that lags compare any. */
        comparison->has_claim = true;
        comparison->claimed_state = state;
        comparison->claimed_chain = chain;
    }
}

ls_result ls_chains_receive(ls_match *match, uint32_t from, uint32_t flags, ls_reader *packet)
{
    const uint64_t first = ls_take_step(packet);
    const uint32_t count = ls_take(packet, 1);
    ls_reader chains = *packet;
    ls_read_bytes(packet, 4 * (uint64_t)count);
    LS_TRY(ls_packet_end(match, packet, true, "chains"));
    if ((flags & ASKS) && (has_seat(other_voters(match), from) || ls_is_following(match, from))) {
        match->links[from].comparison.asks = true;
        match->links[from].comparison.asked_from = first;
    }
    ls_inquiry *inquiry = &match->inquiry;
    if (!inquiry->open || inquiry->seat != from) return LS_OK;
    for (uint64_t state = first; state < first + count && !inquiry->bad; ++state) {
        const uint32_t theirs = ls_take(&chains, 4);
        uint32_t own = 0;
        if (state <= inquiry->agreed || !ls_chain_of(match, state, &own)) continue;
        if (own != theirs) inquiry->bad = state;
        inquiry->agreed = state - (own != theirs);
    }
    return LS_OK;
}

static void send_chains(ls_match *match, uint32_t to, uint32_t flags, uint64_t first)
{
    ls_draft draft;
    ls_draft_start(&draft, LS_PACKET_CHAINS | flags);
    ls_put(&draft, first, 8);
    const uint32_t count_at = draft.size;
    ls_put(&draft, 0, 1);
    uint32_t count = 0;
    for (uint32_t chain; !flags && count < MOST_CHAINS && ls_chain_of(match, first + count, &chain); ++count)
        ls_put(&draft, chain, 4);
    draft.bytes[count_at] = (unsigned char)count;
    if (ls_transfer_allows(match, to, draft.size)) ls_send_draft(match, to, &draft);
}

static ls_result keep_own_evidence(ls_match *match)
{
    ls_inquiry *inquiry = &match->inquiry;
    const ls_saved_state *before = ls_saved(match, inquiry->bad - 1), *after = ls_saved(match, inquiry->bad);
    inquiry->own.serial = 0;
    if (before && after) {
        ls_writer cargo = {.allocator = &match->allocator};
        ls_result result = ls_evidence_pack(match, before, after, &cargo);
        if (result == LS_OK) result = ls_offer_make(match, &inquiry->own, inquiry->bad, ls_span_of(&cargo));
        ls_writer_free(&cargo);
        LS_TRY(result);
    }
    inquiry->has_own = true;
    ls_fetch_start(match, LS_CARGO_EVIDENCE, inquiry->seat, inquiry->bad);
    return LS_OK;
}

static ls_result conclude(ls_match *match, const char *lack)
{
    ls_inquiry *inquiry = &match->inquiry;
    const ls_fetch *fetch = &match->fetches[LS_CARGO_EVIDENCE];
    const bool has[2] = {inquiry->has_own && inquiry->own.serial, ls_fetch_is_whole(fetch)};
    const ls_span packed[2] = {ls_span_of(&inquiry->own.packed), {fetch->packed.items, fetch->packed.count}};
    ls_writer unpacked[2] = {{.allocator = &match->allocator}, {.allocator = &match->allocator}};
    ls_span cargo[2] = {{NULL, 0}, {NULL, 0}};
    ls_error refusal;
    ls_result result = LS_OK;
    if (inquiry->has_own && !has[0]) lack = "this peer no longer has it";
    for (int side = 0; side < 2 && result != LS_ERROR_MEMORY; ++side) {
        if (!has[side]) continue;
        result = ls_cargo_unpack(match, packed[side], &unpacked[side]);
        if (result == LS_OK) {
            cargo[side] = ls_span_of(&unpacked[side]);
        } else {
            refusal = match->error;
            lack = refusal.message;
        }
    }
    if (result != LS_ERROR_MEMORY) result = ls_report_desync(match, inquiry->seat, inquiry->agreed, cargo, lack);
    for (int side = 0; side < 2; ++side) ls_writer_free(&unpacked[side]);
    LS_TRY(result);
    inquiry->open = false;
    ls_fetch_stop(match, LS_CARGO_EVIDENCE);
    return LS_OK;
}

static ls_result investigate(ls_match *match)
{
    ls_inquiry *inquiry = &match->inquiry;
    if (!inquiry->bad) {
        if (since(match, inquiry->opened_at) > match_timeout(match))
            return conclude(match, "it did not say which state differs first, so the step may be a later one");
        if (since(match, inquiry->asked_at) < ASK_INTERVAL) return LS_OK;
        send_chains(match, inquiry->seat, ASKS, inquiry->agreed + 1);
        inquiry->asked_at = match->now;
        return LS_OK;
    }
    if (!inquiry->has_own) LS_TRY(keep_own_evidence(match));
    LS_TRY(ls_fetch_tend(match, LS_CARGO_EVIDENCE));
    const ls_fetch *fetch = &match->fetches[LS_CARGO_EVIDENCE];
    return ls_fetch_is_whole(fetch) || fetch->failure.code ? conclude(match, fetch->failure.message) : LS_OK;
}

ls_result ls_desync_tend(ls_match *match)
{
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat) {
        ls_comparison *comparison = &match->links[seat].comparison;
        if (comparison->has_claim && comparison->claimed_state <= match->final) {
            comparison->has_claim = false;
            ls_compare_claim(match, seat, comparison->claimed_state, comparison->claimed_chain);
        }
        if (comparison->asks) send_chains(match, seat, 0, later(comparison->asked_from, match->simulation.origin));
        comparison->asks = false;
    }
    return match->inquiry.open ? investigate(match) : LS_OK;
}
