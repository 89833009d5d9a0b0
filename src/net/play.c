/* The packets that players send each other at every step. Each holds only its sender's inputs. */
#include "net/match.h"

enum {
    READY = LS_FIRST_FLAG,
    GOODBYE = LS_FIRST_FLAG << 1,
    GAP = LS_FIRST_FLAG << 2, /* an input is missing before others that have come */
    STATUS = LS_FIRST_FLAG << 3,
    LEAVERS = LS_FIRST_FLAG << 4
};

/* Until it is acknowledged, an input is sent COPIES times, or up to MOST_COPIES if the inputs compress. */
enum {
    COPIES = 5,
    MOST_COPIES = 12,
    RUN_BYTES = 540,
    RUN_STEPS = 255,
    RUNS = 2,
    SIXTEENTHS = 16,
    FARTHEST_AHEAD = 2000
};
#define STATUS_INTERVAL (45 * LS_MILLISECOND)
#define REPAIR_INTERVAL (45 * LS_MILLISECOND)

typedef struct play {
    uint32_t pair_tag, roster_tag;
    uint64_t acknowledged, vote;
    uint64_t tick, final;
    int32_t ahead;
    uint32_t times, chain, suspects;
    uint8_t lineage;
    uint32_t leavers;
    uint64_t of_leavers[LS_MAX_PLAYERS];
} play;

uint64_t ls_own_vote(const ls_match *match)
{
    uint64_t vote = input_end(match);
    for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat) {
        const uint64_t received = match->links[seat].voter.received;
        if (received < match->roster.stints[seat].end) vote = earlier(vote, received);
    }
    return vote;
}

void ls_count_votes(ls_match *match)
{
    if (match->stage != LS_VOTING || match->roster.leaving || !ls_roster_is_shared(match)) return;
    match->electorate = (ls_electorate){match->roster.players, match->roster.anchor};
    match->contested = false;
    if (!match_is_ready(match)) return;
    uint64_t least = earlier(ls_own_vote(match), match->final + LS_FRAMES_AHEAD);
    LS_EACH_SEAT (seat, other_voters(match)) least = earlier(least, match->links[seat].voter.vote);
    for (; match->confirmed < least; ++match->confirmed) {
        ls_frame *frame = ls_frame_open(&match->frames, match->confirmed);
        frame->players = (uint16_t)ls_roster_players_in(&match->roster, match->confirmed);
        frame->sealed = true;
    }
}

static void keep_input(ls_match *match, uint32_t from, uint64_t step, const unsigned char *input)
{
    ls_voter *voter = &match->links[from].voter;
    if (step < later(voter->received, match->confirmed) || step >= match->final + LS_FRAMES_AHEAD) return;
    ls_frame *frame = ls_frame_open(&match->frames, step);
    if (!has_seat(frame->known, from) && !frame->sealed)
        memcpy(ls_frame_input(&match->frames, step, from), input, match->def.input_size);
    frame->known |= (uint16_t)seat_bit(from);
    voter->newest = later(voter->newest, step + 1);
    while ((frame = ls_frame_find(&match->frames, voter->received)) && has_seat(frame->known, from)) ++voter->received;
}

/* With no sender it only checks them. */
static void read_runs(ls_match *match, uint32_t from, ls_reader *packet)
{
    for (uint32_t run = 0; run < RUNS && packet->left; ++run) {
        const uint64_t first = ls_take_step_near(packet, match->confirmed);
        const uint32_t count = ls_take(packet, 1);
        unsigned char input[LS_MAX_INPUT_BYTES] = {0};
        for (uint32_t i = 0; i < count && !packet->failed; ++i) {
            ls_take_input(packet, input, match->def.input_size);
            if (from != LS_NO_SEAT) keep_input(match, from, first + i, input);
        }
    }
}

static void read_head(ls_reader *packet, uint32_t flags, uint64_t reference, play *head)
{
    head->pair_tag = ls_take(packet, 2);
    head->roster_tag = ls_take(packet, 3);
    head->acknowledged = ls_take_step_near(packet, reference);
    head->vote = ls_take_step_near(packet, reference);
    if (flags & STATUS) {
        head->tick = ls_take_step_near(packet, reference);
        head->ahead = (int32_t)ls_take(packet, 2) - 0x8000;
        head->times = ls_take(packet, 4);
        head->final = ls_take_step_near(packet, reference);
        head->chain = ls_take(packet, 4);
        head->lineage = (uint8_t)ls_take(packet, 1);
        head->suspects = ls_take(packet, 2);
    }
    head->leavers = flags & LEAVERS ? ls_take(packet, 2) : 0;
    LS_EACH_SEAT (seat, head->leavers) head->of_leavers[seat] = ls_take_step_near(packet, reference);
}

static void take_status(ls_match *match, uint32_t from, const play *head)
{
    ls_link *link = &match->links[from];
    ls_voter *voter = &link->voter;
    ls_note_times(&link->round_trip, head->times, match->now);
    const int64_t steps = (int64_t)match->tick - (int64_t)head->tick;
    if (steps > -FARTHEST_AHEAD && steps < FARTHEST_AHEAD) {
        const int32_t ahead = (int32_t)steps * SIXTEENTHS;
        voter->ahead = voter->has_status ? (3 * voter->ahead + ahead) / 4 : ahead;
    }
    voter->its_ahead = head->ahead;
    voter->tick = later(voter->tick, head->tick);
    voter->final = later(voter->final, head->final);
    voter->suspects = head->suspects & ~seat_bit(from);
    if (!has_seat(head->suspects, from))
        voter->cut_off_since = 0;
    else if (!voter->cut_off_since)
        voter->cut_off_since = match->now;

    const uint8_t loads = (uint8_t)(head->lineage - link->comparison.lineage);
    if (!voter->has_status) link->comparison.lineage = head->lineage;
    if (voter->has_status && loads >= 0x80) return;
    if (voter->has_status && loads)
        link->comparison =
            (ls_comparison){.agreed = match->final, .lineage = head->lineage, .unproven = link->comparison.unproven};
    voter->has_status = true;
    ls_take_claim(match, from, head->final, head->chain);
}

ls_result ls_play_receive(ls_match *match, uint32_t from, uint32_t flags, ls_reader *packet)
{
    play head = {0};
    read_head(packet, flags, match->confirmed, &head);
    ls_reader runs = *packet;
    read_runs(match, LS_NO_SEAT, packet);
    LS_TRY(ls_packet_end(match, packet, from < LS_MAX_PLAYERS, "play"));
    if (!match->roster.players) return LS_OK;
    if (!has_seat(other_voters(match), from) ||
        head.pair_tag != ls_roster_pair_tag(&match->roster, from, match->def.seat)) {
        match->links[from].is_outsider = true;
        return LS_OK;
    }

    ls_voter *voter = &match->links[from].voter;
    voter->heard_at = match->now;
    voter->has_played = true;
    voter->ready |= (flags & READY) != 0;
    voter->gone |= (flags & GOODBYE) != 0;
    voter->excused = voter->gone;
    voter->has_gap = (flags & GAP) && head.acknowledged >= voter->acknowledged;
    if (head.acknowledged > voter->acknowledged && head.acknowledged <= input_end(match)) {
        voter->acknowledged = head.acknowledged;
        voter->acknowledged_at = match->now;
    }
    if (head.roster_tag == match->roster.tag && head.leavers == match->roster.leaving) {
        voter->vote = voter->roster_tag == head.roster_tag ? later(voter->vote, head.vote) : head.vote;
        voter->roster_tag = head.roster_tag;
        if (head.leavers) memcpy(voter->of_leavers, head.of_leavers, sizeof voter->of_leavers);
    }
    if (flags & STATUS) take_status(match, from, &head);
    read_runs(match, from, &runs);
    return LS_OK;
}

/* Of one of this peer's inputs, in a run that starts at `run_start`. */
static uint32_t cost_in_run(const ls_match *match, uint64_t step, uint64_t run_start)
{
    const uint32_t seat = match->def.seat;
    return ls_input_cost(ls_frame_input(&match->frames, step, seat),
                         step > run_start ? ls_frame_input(&match->frames, step - 1, seat) : NULL,
                         match->def.input_size);
}

static void put_run(ls_draft *draft, const ls_match *match, uint64_t first, uint64_t end)
{
    if (first >= end) return;
    ls_put(draft, first, 2);
    ls_put(draft, end - first, 1);
    const unsigned char *previous = NULL;
    for (uint64_t step = first; step < end; ++step) {
        const unsigned char *input = ls_frame_input(&match->frames, step, match->def.seat);
        ls_put_input(draft, input, previous, match->def.input_size);
        previous = input;
    }
}

/* The newest inputs that fit; and, if the receiver is stuck before those, the oldest too. */
static void put_inputs(ls_draft *draft, const ls_match *match, ls_link *link)
{
    ls_voter *voter = &link->voter;
    const uint64_t end = input_end(match), oldest = voter->acknowledged;
    const uint32_t longest = ls_longest_input(match->def.input_size);
    const uint64_t fresh = later(end - earlier(voter->sent, end), 1);
    const uint64_t budget = earlier(fresh * COPIES * longest, RUN_BYTES),
                   most = earlier(fresh * MOST_COPIES, RUN_STEPS);
    uint64_t first = end;
    for (uint32_t spent = longest; first > oldest && end - first < most; --first) {
        if (first < end) spent += cost_in_run(match, first, oldest);
        if (spent > budget) break;
    }
    put_run(draft, match, first, end);
    const bool skipped = first > voter->sent;
    voter->sent = later(voter->sent, end);

    const bool stuck = voter->has_gap || since(match, voter->acknowledged_at) > ls_patience(&link->round_trip);
    if (first <= oldest || !(skipped || (stuck && since(match, voter->repaired_at) >= REPAIR_INTERVAL))) return;
    uint64_t last = oldest;
    for (uint32_t spent = 0; last < first && last - oldest < RUN_STEPS; ++last) {
        spent += cost_in_run(match, last, oldest);
        if (spent > RUN_BYTES) break;
    }
    put_run(draft, match, oldest, last);
    voter->repaired_at = match->now;
}

static void put_status(ls_draft *draft, const ls_match *match, const ls_link *link)
{
    /* A player who is cut off names itself too. */
    uint32_t chain = 0, suspects = match->cut_off ? seat_bit(match->def.seat) : 0;
    ls_chain_of(match, match->final, &chain);
    LS_EACH_SEAT (seat, other_voters(match))
        if (ls_has_timed_out(match, seat) && !match->links[seat].voter.gone) suspects |= seat_bit(seat);
    ls_put(draft, match->tick, 2);
    ls_put(draft, (uint32_t)(link->voter.ahead + 0x8000), 2);
    ls_put_times(draft, &link->round_trip, match->now);
    ls_put(draft, match->final, 2);
    ls_put(draft, chain, 4);
    ls_put(draft, match->lineage, 1);
    ls_put(draft, suspects, 2);
}

static void send_to(ls_match *match, uint32_t seat, uint64_t vote)
{
    ls_link *link = &match->links[seat];
    ls_voter *voter = &link->voter;
    const bool leaving = match->stage == LS_LEAVING;
    const bool with_status = leaving || since(match, voter->status_at) >= STATUS_INTERVAL;
    ls_draft draft;
    ls_draft_start(&draft, LS_PACKET_PLAY | (match_is_ready(match) ? READY : 0) | (leaving ? GOODBYE : 0) |
                               (voter->newest > voter->received ? GAP : 0) | (with_status ? STATUS : 0) |
                               (match->roster.leaving ? LEAVERS : 0));
    ls_put(&draft, ls_roster_pair_tag(&match->roster, match->def.seat, seat), 2);
    ls_put(&draft, match->roster.tag, 3);
    ls_put(&draft, voter->received, 2);
    ls_put(&draft, vote, 2);
    if (with_status) {
        put_status(&draft, match, link);
        voter->status_at = match->now;
    }
    if (match->roster.leaving) ls_put(&draft, match->roster.leaving, 2);
    LS_EACH_SEAT (leaver, match->roster.leaving) ls_put(&draft, match->links[leaver].voter.received, 2);
    put_inputs(&draft, match, link);
    ls_send_draft(match, seat, &draft);
    voter->sent_at = match->now;
    voter->vote_sent = vote;
}

void ls_play_send(ls_match *match)
{
    if (!match->roster.players) return;
    const uint64_t vote = ls_own_vote(match);
    LS_EACH_SEAT (seat, other_voters(match)) {
        const ls_voter *voter = &match->links[seat].voter;
        uint64_t wait_ms = vote != voter->vote_sent ? 24 : 32;
        if (voter->sent < input_end(match)) wait_ms = 6;
        if (since(match, voter->sent_at) >= wait_ms * LS_MILLISECOND) send_to(match, seat, vote);
    }
}
