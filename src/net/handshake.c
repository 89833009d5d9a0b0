#include "net/match.h"

#include <stdio.h>

enum {
    ASKS = LS_FIRST_FLAG,
    ANSWERS = LS_FIRST_FLAG << 1,
    FOUNDS = LS_FIRST_FLAG << 2, /* the receiver may still start as a founder, for all the sender knows */
    CLOSED = LS_FIRST_FLAG << 3,
    CUT_OFF = LS_FIRST_FLAG << 4
};

enum { NO_LEADER = 255 };
#define HELLO_INTERVAL (100 * LS_MILLISECOND)
#define REACH_TIME (1500 * LS_MILLISECOND)

/* A founder that has played already, and greets again, has lost its state. */
static bool may_found(const ls_match *match, uint32_t seat)
{
    if (match->stage == LS_GATHERING) return true;
    return has_seat(other_voters(match), seat) && !match->roster.stints[seat].ticket &&
           !match->roster.stints[match->def.seat].ticket && !match->links[seat].voter.has_played;
}

static void send_hello(ls_match *match, uint32_t to, uint32_t flags)
{
    if (may_found(match, to)) flags |= FOUNDS;
    if (match->cut_off) flags |= CUT_OFF;
    if (match_leads(match) && !has_seat(match->open_seats, to)) flags |= CLOSED;
    ls_draft draft;
    ls_draft_start(&draft, LS_PACKET_HELLO | flags);
    ls_put(&draft, match->stage == LS_VOTING && !match->cut_off ? match->roster.leader : NO_LEADER, 1);
    ls_put(&draft, match->def.founders, 2);
    ls_put_bytes(&draft, match->fingerprint.bytes, match->fingerprint.size);
    ls_send_draft(match, to, &draft);
}

ls_result ls_hello_receive(ls_match *match, uint32_t from, uint32_t flags, ls_reader *packet)
{
    const uint32_t leader = ls_take(packet, 1), founders = ls_take(packet, 2);
    char reason[200] = "";
    uint32_t mismatch = ls_fingerprint_compare(match, packet, reason, sizeof reason);
    if (packet->failed || !mismatch) LS_TRY(ls_packet_end(match, packet, true, "hello"));

    const bool fellow = match->stage == LS_GATHERING && has_seat(match->def.founders, from);
    if (!mismatch && fellow && leader == NO_LEADER && (flags & FOUNDS) && founders != match->def.founders) {
        mismatch = LS_MISMATCH_GAME;
        (void)snprintf(reason, sizeof reason, "founders is 0x%x here, 0x%x there", match->def.founders, founders);
    } else if (!mismatch && (flags & CLOSED) && match->stage < LS_VOTING) {
        mismatch = LS_MISMATCH_CLOSED;
        (void)snprintf(reason, sizeof reason, "it leads, and has closed seat %u", match->def.seat);
    }
    ls_greeting *greeting = &match->links[from].greeting;
    if (mismatch && mismatch != greeting->mismatch)
        ls_notify(match, LS_NOTICE_MISMATCH, from, mismatch, match->final, "cannot play with seat %u: %s", from,
                  reason);
    greeting->mismatch = mismatch;
    greeting->compatible = !mismatch;
    greeting->leader = leader < LS_MAX_PLAYERS ? leader : LS_NO_SEAT;
    greeting->founds = (flags & FOUNDS) && founders == match->def.founders;
    if ((flags & CUT_OFF) && !(other_voters(match) & seat_bit(from))) match->links[from].is_outsider = true;
    if (flags & ASKS) greeting->wants_reply = true;
    if (flags & ANSWERS) greeting->answered_at = match->now;
    return LS_OK;
}

uint32_t ls_seats_in_reach(const ls_match *match)
{
    uint32_t seats = 0;
    for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat) {
        const ls_greeting *greeting = &match->links[seat].greeting;
        if (greeting->compatible && since(match, greeting->answered_at) < REACH_TIME) seats |= seat_bit(seat);
    }
    return seats;
}

static void gather(ls_match *match)
{
    const uint32_t others = match->def.founders & ~seat_bit(match->def.seat);
    uint32_t missing = others;
    LS_EACH_SEAT (seat, ls_seats_in_reach(match)) {
        const ls_greeting *greeting = &match->links[seat].greeting;
        if (greeting->founds) missing &= ~seat_bit(seat);
        if (greeting->founds || greeting->leader == LS_NO_SEAT) continue;
        match->stage = LS_JOINING;
        return;
    }
    match->counts.waiting_for = missing;
    if (missing) return;
    ls_notify(match, LS_NOTICE_STARTED, match->def.seat, 0, match->final, "the match has started");
    ls_roster_found(match);
    match->recording_due = true;
}

/* The peer that says it leads, and is named so by most. */
static void choose_source(ls_match *match)
{
    uint32_t votes[LS_MAX_PLAYERS] = {0}, best = LS_NO_SEAT;
    const uint32_t in_reach = ls_seats_in_reach(match);
    LS_EACH_SEAT (seat, in_reach)
        if (match->links[seat].greeting.leader != LS_NO_SEAT) ++votes[match->links[seat].greeting.leader];
    LS_EACH_SEAT (seat, in_reach)
        if (match->links[seat].greeting.leader == seat && (best == LS_NO_SEAT || votes[seat] > votes[best]))
            best = seat;
    if (best == LS_NO_SEAT || best == match->source) return;
    match->source = best;
    match->links[best].comparison = (ls_comparison){.agreed = match->final};
    ls_notify(match, LS_NOTICE_LEADER, best, 0, match->final, "seat %u leads", best);
}

/* A spectator greets only while it is not being served. A player who is cut off may have backed the wrong leader, and
 * must find the one that won. */
static bool should_greet(const ls_match *match)
{
    if (match->stage > LS_FOLLOWING) return match->stage == LS_VOTING && match->cut_off;
    if (match->stage != LS_FOLLOWING || match->def.seat < LS_MAX_PLAYERS) return true;
    return since(match, match->links[match->source].round_trip.stamp_at) > 5 * HELLO_INTERVAL;
}

void ls_handshake_tend(ls_match *match)
{
    if (match->stage == LS_GATHERING) gather(match);
    if (match->stage == LS_JOINING || match->stage == LS_FOLLOWING) choose_source(match);
    const bool greets = should_greet(match) && since(match, match->hello_at) >= HELLO_INTERVAL;
    if (greets) match->hello_at = match->now;
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat) {
        ls_greeting *greeting = &match->links[seat].greeting;
        const bool replies = greeting->wants_reply && since(match, greeting->replied_at) >= HELLO_INTERVAL / 2;
        const bool asks = greets && seat < LS_MAX_PLAYERS && seat != match->def.seat;
        if (replies || asks) send_hello(match, seat, (asks ? ASKS : 0) | (replies ? ANSWERS : 0));
        if (!replies) continue;
        greeting->wants_reply = false;
        greeting->replied_at = match->now;
    }
}
