/* The clock. Players speed up or slow down towards the mean of the others, so that none does all the guessing. */
#include "net/match.h"

#define WHOLE_STEP LS_SECOND
enum { FULL_SPEED = 1024, MOST_SLEW = 102, CATCH_UP_MARGIN = 3 };

static bool sets_pace(const ls_match *match, uint32_t seat)
{
    const ls_voter *voter = &match->links[seat].voter;
    return voter->has_status && voter->tick >= match->roster.stints[seat].first &&
           since(match, voter->heard_at) < LS_SECOND / 2;
}

/* Each step of lead takes about 0.8% off. Leads come in opposite pairs, so the match as a whole keeps time. */
static uint64_t speed(const ls_match *match)
{
    int32_t sum = 0, count = 0;
    LS_EACH_SEAT (seat, other_voters(match)) {
        if (!sets_pace(match, seat)) continue;
        sum += match->links[seat].voter.ahead - match->links[seat].voter.its_ahead;
        ++count;
    }
    const int32_t slew = count ? sum / (4 * count) : 0;
    if (slew > MOST_SLEW) return FULL_SPEED - MOST_SLEW;
    return (uint64_t)(FULL_SPEED - (slew < -MOST_SLEW ? -MOST_SLEW : slew));
}

/* A peer that is well behind all the others, as after joining or a hitch, runs to this step at once. */
static uint64_t catch_up_goal(const ls_match *match)
{
    uint64_t goal = UINT64_MAX;
    LS_EACH_SEAT (seat, other_voters(match)) {
        const ls_link *link = &match->links[seat];
        if (sets_pace(match, seat)) goal = earlier(goal, link->voter.tick + steps_in(match, link->round_trip.mean / 2));
    }
    return goal == UINT64_MAX || goal < CATCH_UP_MARGIN ? 0 : goal - CATCH_UP_MARGIN;
}

/* No input is given for a step that could push out of the ring a state whose hash is yet to be compared. */
static uint64_t input_limit(const ls_match *match, uint32_t *holders)
{
    const uint64_t room = match->def.kept_states - 1, own_first = match->roster.stints[match->def.seat].first;
    uint64_t limit = earlier(match->stop_at, match->final + LS_FRAMES_AHEAD);
    LS_EACH_SEAT (seat, other_voters(match)) {
        const ls_comparison *comparison = &match->links[seat].comparison;
        const uint64_t held = later(comparison->agreed, later(own_first, match->roster.stints[seat].first)) + room;
        if (comparison->differs) continue;
        if (held <= input_end(match)) *holders |= seat_bit(seat);
        limit = earlier(limit, held);
    }
    const ls_inquiry *inquiry = &match->inquiry;
    return inquiry->open && !inquiry->has_own ? earlier(limit, inquiry->agreed + room) : limit;
}

static void read_inputs(ls_match *match, uint64_t end)
{
    const uint32_t seat = match->def.seat;
    for (uint64_t *next = &match->links[seat].voter.received; *next < end; ++*next) {
        uint64_t input[LS_MAX_INPUT_BYTES / 8] = {0};
        match->def.read_input(match->def.context, *next, input);
        ls_frame_open(&match->frames, *next)->known |= (uint16_t)seat_bit(seat);
        memcpy(ls_frame_input(&match->frames, *next, seat), input, match->def.input_size);
    }
}

static uint32_t laggards(const ls_match *match)
{
    uint32_t without_input = 0, without_vote = 0;
    LS_EACH_SEAT (seat, match->roster.players & ~seat_bit(match->def.seat)) {
        const ls_voter *voter = &match->links[seat].voter;
        if (voter->received + match->def.rollback_window <= match->tick) without_input |= seat_bit(seat);
        if (!match->def.rollback_window && voter->vote <= match->tick) without_vote |= seat_bit(seat);
    }
    return without_input ? without_input : without_vote;
}

static bool player_may_tick(ls_match *match)
{
    uint32_t holders = 0;
    read_inputs(match, earlier(match->tick + match->def.input_delay + 1, input_limit(match, &holders)));
    ls_count_votes(match);
    /* Pure lockstep waits for the votes too, as a drop could still take away an input that only some have. */
    const uint32_t window = match->def.rollback_window;
    if (match->tick < earlier(input_end(match), window ? ls_own_vote(match) + window : match->confirmed)) return true;
    match->counts.waiting_for = laggards(match) | holders;
    return false;
}

static bool spectator_may_tick(ls_match *match)
{
    if (match->tick < match->confirmed) return true;
    match->counts.waiting_for = seat_bit(match->source);
    return false;
}

void ls_keep_pace(ls_match *match, uint64_t elapsed)
{
    if (match->stage != LS_FOLLOWING && match->stage != LS_VOTING) return;
    match->counts.waiting_for = 0;
    const bool plays = match->def.seat < LS_MAX_PLAYERS;
    if (plays && !match_is_ready(match)) {
        match->tick = match->confirmed;
        return;
    }
    if (plays) match->tick = later(match->tick, match->roster.stints[match->def.seat].votes_from);
    /* A spectator keeps up to half a second in hand, against loss. */
    const uint64_t goal = plays ? catch_up_goal(match) : match->confirmed - earlier(match->confirmed, match->rate / 2);
    match->credit += elapsed * match->rate * speed(match) / FULL_SPEED;
    for (uint32_t i = 0; i < match->def.max_steps && match->tick < match->stop_at; ++i) {
        const bool due = match->credit >= WHOLE_STEP;
        if (!due && match->tick >= goal) break;
        if (!(plays ? player_may_tick(match) : spectator_may_tick(match))) {
            if (match->credit > WHOLE_STEP) match->counts.stalled_ns += (match->credit - WHOLE_STEP) / match->rate;
            break;
        }
        ++match->tick;
        if (due) match->credit -= WHOLE_STEP;
    }
    match->credit = earlier(match->credit, WHOLE_STEP);
}
