/* Spectators, and players who are joining, get the confirmed frames from the leader, as they got its state. */
#include "net/match.h"

enum { TOO_OLD = LS_FIRST_FLAG };
enum { OVERLAP = 6, MOST_FRAMES = 255, CHAIN_BYTES = 4, PLAYERS_BYTES = 2 };
#define FEED_INTERVAL (30 * LS_MILLISECOND)

bool ls_is_following(const ls_match *match, uint32_t seat)
{
    return has_seat(match->open_seats, seat) && since(match, match->links[seat].follower.heard_at) < LS_SECOND;
}

static void send_follow(ls_match *match)
{
    const uint32_t leader = match_leader(match);
    uint32_t chain = 0;
    ls_chain_of(match, match->final, &chain);
    ls_draft draft;
    ls_draft_start(&draft, LS_PACKET_FOLLOW);
    ls_put(&draft, match->confirmed, 8);
    ls_put(&draft, match->final, 8);
    ls_put(&draft, chain, CHAIN_BYTES);
    ls_put(&draft, match->ticket, 4);
    ls_put(&draft, ls_seats_in_reach(match), 2);
    ls_put_times(&draft, &match->links[leader].round_trip, match->now);
    ls_send_draft(match, leader, &draft);
    match->follow_at = match->now;
}

ls_result ls_follow_receive(ls_match *match, uint32_t from, ls_reader *packet)
{
    const uint64_t wanted = ls_take_step(packet), final = ls_take_step(packet);
    const uint32_t chain = ls_take(packet, CHAIN_BYTES), ticket = ls_take(packet, 4), hears = ls_take(packet, 2);
    const uint32_t times = ls_take(packet, 4);
    LS_TRY(ls_packet_end(match, packet, final <= wanted, "follow"));
    ls_link *link = &match->links[from];
    if (!link->greeting.compatible) return LS_OK;
    ls_follower *follower = &link->follower;
    if (ticket != follower->ticket || since(match, follower->heard_at) > LS_SECOND)
        *follower = (ls_follower){.wanted = wanted, .fed = wanted, .ticket = ticket, .moved_at = match->now};
    if (wanted > follower->wanted) {
        follower->wanted = wanted;
        follower->moved_at = match->now;
    }
    if (final >= follower->final) {
        follower->final = final;
        follower->chain = chain;
    }
    follower->hears = hears;
    follower->heard_at = match->now;
    ls_note_times(&link->round_trip, times, match->now);
    return LS_OK;
}

static bool can_feed(const ls_match *match, uint64_t step)
{
    const ls_frame *frame = ls_frame_find(&match->frames, step);
    return frame && frame->sealed && step >= match->simulation.origin;
}

static bool put_frame(ls_draft *draft, const ls_match *match, uint64_t step, uint32_t *last_players)
{
    const ls_frames *frames = &match->frames;
    const uint32_t players = ls_frame_find(frames, step)->players;
    const unsigned char *previous[LS_MAX_PLAYERS] = {NULL};
    uint32_t cost = PLAYERS_BYTES;
    LS_EACH_SEAT (seat, players) {
        if (has_seat(*last_players, seat)) previous[seat] = ls_frame_input(frames, step - 1, seat);
        cost += ls_input_cost(ls_frame_input(frames, step, seat), previous[seat], frames->input_size);
    }
    if (draft->size + cost + CHAIN_BYTES > LS_DRAFT_BYTES) return false;
    ls_put(draft, players, PLAYERS_BYTES);
    LS_EACH_SEAT (seat, players)
        ls_put_input(draft, ls_frame_input(frames, step, seat), previous[seat], frames->input_size);
    *last_players = players;
    return true;
}

/* Returns the step after the last that it holds. */
static uint64_t draft_feed(ls_draft *draft, const ls_match *match, const ls_link *link, uint64_t first, uint64_t end)
{
    ls_draft_start(draft, LS_PACKET_FEED | (first < end && !can_feed(match, first) ? TOO_OLD : 0));
    ls_put_times(draft, &link->round_trip, match->now);
    ls_put(draft, first, 8);
    const uint32_t count_at = draft->size;
    ls_put(draft, 0, 1);
    uint32_t players = 0, chain = 0;
    uint64_t step = first;
    while (step < end && step - first < MOST_FRAMES && can_feed(match, step) && put_frame(draft, match, step, &players))
        ++step;
    draft->bytes[count_at] = (unsigned char)(step - first);
    ls_chain_of(match, step, &chain);
    ls_put(draft, chain, CHAIN_BYTES);
    return step;
}

static void feed(ls_match *match, uint32_t seat)
{
    ls_link *link = &match->links[seat];
    ls_follower *follower = &link->follower;
    follower->fed_at = match->now;
    if (follower->fed <= follower->wanted || since(match, follower->moved_at) > ls_patience(&link->round_trip)) {
        follower->fed = follower->wanted;
        follower->moved_at = match->now;
    }
    const uint64_t end = earlier(match->final, follower->final + LS_FRAMES_AHEAD);
    uint64_t next = follower->fed - earlier(OVERLAP, follower->fed - follower->wanted);
    for (bool more = true; more;) {
        ls_draft draft;
        const uint64_t first = next;
        next = draft_feed(&draft, match, link, first, end);
        if (!ls_transfer_allows(match, seat, draft.size)) return;
        ls_send_draft(match, seat, &draft);
        follower->fed = later(follower->fed, next);
        more = next > first && next < end;
    }
}

void ls_feed_send(ls_match *match)
{
    const bool follows = match->stage == LS_FOLLOWING || (match->stage == LS_VOTING && !match_is_ready(match));
    if (follows && since(match, match->follow_at) >= FEED_INTERVAL) send_follow(match);
    /* A leader that is cut off falls silent, so that its spectators look for the side that plays on. */
    if (!match->roster.players || match->roster.leader != match->def.seat || match->cut_off) return;
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat)
        if (ls_is_following(match, seat) && since(match, match->links[seat].follower.fed_at) >= FEED_INTERVAL)
            feed(match, seat);
}

/* Seals those from `least` up to `end`, and so with an empty range only checks them. */
static void read_frames(ls_match *match, ls_reader *packet, uint64_t first, uint64_t least, uint64_t end)
{
    const uint32_t count = ls_take(packet, 1), size = match->def.input_size;
    unsigned char inputs[LS_MAX_PLAYERS][LS_MAX_INPUT_BYTES];
    uint32_t last_players = 0;
    ls_frame *frame = NULL;
    for (uint64_t step = first; step < first + count && !packet->failed; ++step) {
        const uint32_t players = ls_take(packet, PLAYERS_BYTES);
        LS_EACH_SEAT (seat, players) {
            if (!has_seat(last_players, seat)) memset(inputs[seat], 0, size);
            ls_take_input(packet, inputs[seat], size);
        }
        last_players = players;
        frame = step >= least && step < end ? ls_frame_open(&match->frames, step) : NULL;
        if (!frame || frame->sealed) continue;
        LS_EACH_SEAT (seat, players) memcpy(ls_frame_input(&match->frames, step, seat), inputs[seat], size);
        frame->players = frame->known = (uint16_t)players;
        frame->sealed = true;
    }
    const uint32_t chain = ls_take(packet, CHAIN_BYTES);
    if (!frame) return;
    frame->chain = chain;
    frame->has_chain = true;
}

ls_result ls_feed_receive(ls_match *match, uint32_t from, uint32_t flags, ls_reader *packet)
{
    const uint32_t times = ls_take(packet, 4);
    const uint64_t first = ls_take_step(packet);
    ls_reader frames = *packet;
    read_frames(match, packet, first, 0, 0);
    LS_TRY(ls_packet_end(match, packet, true, "feed"));
    if (!match_is_running(match) || match_is_ready(match) || from != match_leader(match)) return LS_OK;
    ls_note_times(&match->links[from].round_trip, times, match->now);
    match->served_at = match->now;
    if ((flags & TOO_OLD) && first == match->confirmed) match->needs_state = true;

    uint64_t end = match->final + LS_FRAMES_AHEAD;
    if (match->roster.players) end = earlier(end, match->roster.stints[match->def.seat].votes_from);
    read_frames(match, &frames, first, match->confirmed, end);
    for (const ls_frame *frame; (frame = ls_frame_find(&match->frames, match->confirmed)) && frame->sealed;)
        ++match->confirmed;
    return LS_OK;
}
