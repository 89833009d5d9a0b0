/* The two calls that drive a match. Receiving only takes note; all work is done, and all packets are made, in an
 * update. */
#include "net/match.h"
#include "net/recording.h"

enum { PACKETS_A_SECOND = 1000 };
/* A game that was frozen must not time everyone else out on waking. */
#define LONGEST_PAUSE (250 * LS_MILLISECOND)
#define GOODBYE_TIME (400 * LS_MILLISECOND)

static void set_clock(ls_match *match, uint64_t callers_now)
{
    if (!match->updated_at)
        match->updated_at = match->now;
    else if (callers_now > match->callers_now)
        match->now += earlier(callers_now - match->callers_now, earlier(LONGEST_PAUSE, match_timeout(match) / 2));
    match->callers_now = callers_now;
}

static ls_result dispatch(ls_match *match, uint32_t from, const unsigned char *bytes, size_t size)
{
    const uint64_t rate = PACKETS_A_SECOND + 2 * match->def.transfer_rate / LS_CHUNK_BYTES;
    if (size > LS_MAX_PACKET_BYTES)
        return LS_FAIL(&match->error, LS_ERROR_LIMIT, "its packet is longer than %d bytes", LS_MAX_PACKET_BYTES);
    if (!ls_spend(&match->links[from].receive_budget, match->now, LS_SECOND / rate, LS_SECOND))
        return LS_FAIL(&match->error, LS_ERROR_LIMIT, "it sends more than %" PRIu64 " packets a second", rate);
    if (size <= LS_PACKET_CHECK_SIZE) return LS_FAIL(&match->error, LS_ERROR_DAMAGED, "its packet is too short");
    size -= LS_PACKET_CHECK_SIZE;
    ls_reader check = ls_reader_of(bytes + size, LS_PACKET_CHECK_SIZE), body = ls_reader_of(bytes + 1, size - 1);
    if (ls_take(&check, LS_PACKET_CHECK_SIZE) !=
        ls_packet_check(match->def.match_id, from, match->def.seat, bytes, size))
        return LS_FAIL(&match->error, LS_ERROR_DAMAGED,
                       "its packet is damaged, or was made for another match or between other seats");
    if (match->stage == LS_ENDED) return LS_OK;
    const uint32_t flags = bytes[0];
    switch (flags & LS_PACKET_TYPE_MASK) {
    case LS_PACKET_HELLO: return ls_hello_receive(match, from, flags, &body);
    case LS_PACKET_PLAY: return ls_play_receive(match, from, flags, &body);
    case LS_PACKET_ROSTER: return ls_roster_receive(match, from, &body);
    case LS_PACKET_FOLLOW: return ls_follow_receive(match, from, &body);
    case LS_PACKET_FEED: return ls_feed_receive(match, from, flags, &body);
    case LS_PACKET_WANT: return ls_want_receive(match, from, &body);
    case LS_PACKET_CHUNK: return ls_chunk_receive(match, from, &body);
    default: return ls_chains_receive(match, from, flags, &body);
    }
}

ls_result ls_match_receive(ls_match *match, uint32_t from, const void *bytes, size_t size, uint64_t now_ns)
{
    LS_TRY(ls_match_check_idle(match));
    if (from >= LS_MAX_SEATS || from == match->def.seat)
        return LS_FAIL(&match->error, LS_ERROR_INVALID, "a packet cannot come from seat %u", from);
    if (!bytes && size) return LS_FAIL(&match->error, LS_ERROR_INVALID, "the packet is NULL");
    set_clock(match, now_ns);
    ls_link *link = &match->links[from];
    const ls_result result = dispatch(match, from, bytes, size);
    if (result != LS_OK) {
        ++link->counts.packets_refused;
        ls_error_prefix(&match->error, "seat %u", from);
        return result;
    }
    ++link->counts.packets_received;
    link->counts.bytes_received += size;
    link->heard_at = match->now;
    return LS_OK;
}

/* The others may still need this peer's votes, hashes or feed to get to the last state. */
static bool all_have_finished(const ls_match *match)
{
    if (match->inquiry.open) return false;
    LS_EACH_SEAT (seat, other_voters(match)) {
        const ls_link *link = &match->links[seat];
        if (link->comparison.agreed < match->stop_at && !link->voter.gone && !ls_has_timed_out(match, seat))
            return false;
    }
    for (uint32_t seat = LS_MAX_PLAYERS; seat < LS_MAX_SEATS && match_leads(match); ++seat)
        if (ls_is_following(match, seat) && match->links[seat].follower.wanted < match->stop_at &&
            since(match, match->finished_at) < match_timeout(match))
            return false;
    return true;
}

static void tend_leaving(ls_match *match)
{
    if (match->stage < LS_LEAVING && match->final >= match->stop_at) {
        if (!match->finished_at) match->finished_at = match->now;
        if (!all_have_finished(match)) return;
        match->stage = LS_LEAVING;
        match->leaving_since = match->now;
    }
    if (match->stage != LS_LEAVING || match->simulation.stale || match->present != match->final) return;
    if (other_voters(match) && since(match, match->leaving_since) < GOODBYE_TIME) return;
    match->stage = LS_ENDED;
    ls_recording_close(match);
}

/* One part's failure does not hold up the others, and the first is the one reported. */
static void keep_first_error(ls_match *match, ls_result result, ls_error *first)
{
    if (result == LS_OK || first->code != LS_OK) return;
    *first = match->error;
    first->code = result;
}

ls_result ls_match_update(ls_match *match, uint64_t now_ns)
{
    LS_TRY(ls_match_check_idle(match));
    set_clock(match, now_ns);
    match->outbox.count = match->events.published.count = 0;
    ls_error first;
    first.code = LS_OK;
    match->updating = true;
    if (match->stage != LS_ENDED) {
        ls_handshake_tend(match);
        keep_first_error(match, ls_join_tend(match), &first);
        ls_lead(match);
        ls_count_votes(match);
        ls_keep_pace(match, earlier(since(match, match->updated_at), LS_SECOND));
        keep_first_error(match, ls_simulate(match), &first);
        ls_play_send(match);
        ls_roster_send(match);
        keep_first_error(match, ls_desync_tend(match), &first);
        ls_feed_send(match);
        keep_first_error(match, ls_offers_serve(match), &first);
        tend_leaving(match);
    }
    keep_first_error(match, ls_events_publish(match), &first);
    match->updating = false;
    match->updated_at = match->now;
    if (first.code != LS_OK) match->error = first;
    return first.code;
}

const ls_packet *ls_match_packets(const ls_match *match, uint32_t *count)
{
    if (count) *count = match ? match->outbox.count : 0;
    return match && count ? match->outbox.packets : NULL;
}
