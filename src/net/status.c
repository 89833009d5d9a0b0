/* What the game may ask of a match. */
#include "core/world/definitions.h"
#include "net/match.h"

#include <stdarg.h>
#include <stdio.h>

void ls_notify(ls_match *match, uint32_t kind, uint32_t seat, uint32_t detail, uint64_t step, const char *format, ...)
{
    ls_match_notice *notice = &match->notices[(match->first_notice + match->notice_count) % LS_KEPT_NOTICES];
    if (match->notice_count < LS_KEPT_NOTICES)
        ++match->notice_count;
    else
        match->first_notice = (match->first_notice + 1) % LS_KEPT_NOTICES;
    *notice = (ls_match_notice){sizeof *notice, kind, seat, detail, step, ""};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(notice->text, sizeof notice->text, format, arguments);
    va_end(arguments);
    ls_text_make_printable(notice->text);
}

bool ls_match_next_notice(ls_match *match, ls_match_notice *notice)
{
    if (!match || !match->notice_count ||
        ls_write_definition(notice, &match->notices[match->first_notice], sizeof *notice) != LS_OK)
        return false;
    match->first_notice = (match->first_notice + 1) % LS_KEPT_NOTICES;
    --match->notice_count;
    return true;
}

const char *ls_match_error(const ls_match *match)
{
    return match ? match->error.message : "the match is NULL";
}

ls_result ls_match_get_desync(const ls_match *match, ls_desync *desync)
{
    if (!match) return LS_ERROR_INVALID;
    if (!match->counts.desyncs) return LS_ERROR_NOT_FOUND;
    return ls_write_definition(desync, &match->inquiry.desync, sizeof *desync);
}

static uint32_t phase_of(const ls_match *match)
{
    switch (match->stage) {
    case LS_GATHERING: return LS_MATCH_GATHERING;
    case LS_JOINING: return LS_MATCH_JOINING;
    case LS_FOLLOWING:
        return match->def.seat >= LS_MAX_PLAYERS && match->present + match->rate >= match->confirmed
                   ? LS_MATCH_WATCHING
                   : LS_MATCH_CATCHING_UP;
    case LS_VOTING:
        if (match->cut_off) return LS_MATCH_CUT_OFF;
        return match->present < match->roster.stints[match->def.seat].first ? LS_MATCH_CATCHING_UP : LS_MATCH_PLAYING;
    case LS_LEAVING: return LS_MATCH_LEAVING;
    default: return LS_MATCH_ENDED;
    }
}

ls_result ls_match_get_status(const ls_match *match, ls_match_status *status)
{
    if (!match) return LS_ERROR_INVALID;
    const ls_saved_state *final = ls_saved(match, match->final);
    ls_match_status whole = match->counts;
    whole.phase = phase_of(match);
    whole.leader = match_leader(match);
    whole.players = match->roster.players ? match->roster.players : final->inputs.players;
    /* In 1,024ths, which are exact in any rounding mode. */
    whole.alpha = (float)(uint32_t)(match->credit * 1024 / LS_SECOND) / 1024;
    whole.step = match->present;
    whole.confirmed = whole.agreed = match->final;
    whole.confirmed_hash = final->world_hash;
    LS_EACH_SEAT (seat, match->roster.players ? other_voters(match) : seat_bit(match->source))
        whole.agreed = earlier(whole.agreed, match->links[seat].comparison.agreed);
    const ls_fetch *fetch = &match->fetches[LS_CARGO_STATE];
    whole.fetch_size = fetch->packed.count;
    whole.fetched_bytes =
        (uint32_t)earlier(whole.fetch_size, (uint64_t)(fetch->has_chunk.count - fetch->missing) * LS_CHUNK_BYTES);
    return ls_write_definition(status, &whole, sizeof whole);
}

ls_result ls_match_get_peer(const ls_match *match, uint32_t seat, ls_peer_status *status)
{
    if (!match || seat >= LS_MAX_SEATS) return LS_ERROR_INVALID;
    const ls_link *link = &match->links[seat];
    ls_peer_status whole = link->counts;
    whole.round_trip_us = (uint32_t)(link->round_trip.mean / 1000);
    whole.jitter_us = (uint32_t)(link->round_trip.jitter / 1000);
    whole.silence_ms =
        link->heard_at ? (uint32_t)earlier(since(match, link->heard_at) / LS_MILLISECOND, UINT32_MAX) : UINT32_MAX;
    whole.lead = (float)(link->voter.ahead - link->voter.its_ahead) / 32;
    whole.mismatch = link->greeting.mismatch;
    whole.desynced = link->comparison.differs;
    return ls_write_definition(status, &whole, sizeof whole);
}
