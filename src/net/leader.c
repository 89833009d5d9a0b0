/* A drop takes two rosters. The first names the leavers: each who gets it stops taking their inputs, and says how many
 * it has. The second ends them at the least of those counts. A step is confirmed only once all have its inputs, so
 * none lies past that end, and no one needs an input from anyone but its owner. */
#include "net/match.h"

enum { LONGEST_GRACE = 200 };

bool ls_has_timed_out(const ls_match *match, uint32_t seat)
{
    return since(match, match->links[seat].voter.heard_at) > match_timeout(match);
}

static bool carries(const ls_match *match, uint32_t side, ls_electorate electorate)
{
    uint32_t counted = electorate.players;
    LS_EACH_SEAT (seat, electorate.players)
        if (match->links[seat].voter.excused) counted &= ~seat_bit(seat);
    const uint32_t anchor = has_seat(counted, electorate.anchor) ? electorate.anchor : lowest_seat(counted, 0);
    return !counted || 2 * count_bits(side & counted) + has_seat(side, anchor) > count_bits(counted);
}

/* The other side of a split may not have the latest roster, so the one before it counts too. */
static bool is_quorum(const ls_match *match, uint32_t side)
{
    return carries(match, side, match->electorate) &&
           carries(match, side, (ls_electorate){match->roster.players, match->roster.anchor});
}

/* With this peer. */
static uint32_t heard_within(const ls_match *match, uint64_t time)
{
    uint32_t seats = seat_bit(match->def.seat);
    LS_EACH_SEAT (seat, other_voters(match)) {
        const ls_voter *voter = &match->links[seat].voter;
        if (!voter->gone && since(match, voter->heard_at) <= time) seats |= seat_bit(seat);
    }
    return seats;
}

static void publish(ls_match *match, ls_roster *roster)
{
    roster->number = match->published = (uint32_t)later(roster->number, match->published) + 1;
    roster->leader = match->def.seat;
    ls_roster_adopt(match, roster);
}

/* Two players who cannot hear each other stop the match, though the leader hears both. One that several cannot hear is
 * dropped; otherwise the one that complains, so that a false complaint harms only its maker. */
static uint32_t cause_of_broken_link(ls_match *match, uint32_t well)
{
    uint32_t accused = 0, complainer = 0;
    LS_EACH_SEAT (seat, other_voters(match) & well) {
        ls_voter *voter = &match->links[seat].voter;
        const uint32_t suspects = voter->suspects & well;
        if (!suspects || !voter->accusing_since) voter->accusing_since = suspects ? match->now : 0;
        if (suspects && since(match, voter->accusing_since) > match_timeout(match) / 2) complainer = seat_bit(seat);
    }
    if (!complainer) return 0;
    LS_EACH_SEAT (seat, other_voters(match) & well) {
        const uint32_t suspects = match->links[seat].voter.suspects & well & other_voters(match);
        if (suspects & accused) return seat_bit(lowest_seat(suspects & accused, 0));
        accused |= suspects;
    }
    return complainer;
}

static void settle(ls_match *match)
{
    ls_roster roster = match->roster;
    LS_EACH_SEAT (leaver, roster.leaving) {
        uint64_t end = match->links[leaver].voter.received;
        LS_EACH_SEAT (seat, other_voters(match)) end = earlier(end, match->links[seat].voter.of_leavers[leaver]);
        /* An honest count is never below what is confirmed. */
        roster.stints[leaver].end = later(later(end, earlier(match->confirmed, match->links[leaver].voter.received)),
                                          roster.stints[leaver].first);
    }
    roster.players &= ~roster.leaving;
    roster.leaving = 0;
    roster.anchor = match->def.seat;
    publish(match, &roster);
}

/* Rivals who are dropping each other do not speak, so if none has a quorum they could never meet again. */
static void withdraw(ls_match *match)
{
    ls_roster roster = match->roster;
    roster.leaving = 0;
    publish(match, &roster);
}

static bool may_enter(const ls_match *match, uint32_t seat)
{
    const ls_link *link = &match->links[seat];
    const uint64_t lag = steps_in(match, 2 * ls_patience(&link->round_trip)) + match->def.max_steps;
    uint32_t chain = 0;
    if (!ls_is_following(match, seat) || !link->follower.ticket || (match->roster.players & ~link->follower.hears) ||
        link->follower.final + lag < match->final || !ls_chain_of(match, link->follower.final, &chain) ||
        chain != link->follower.chain)
        return false;
    /* A roster has one stint for each seat, so everyone must be past the last. */
    const uint64_t end = match->roster.stints[seat].end;
    LS_EACH_SEAT (other, other_voters(match))
        if (!match->links[other].voter.ready || match->links[other].voter.final < end) return false;
    return match->final >= end;
}

static void admit(ls_match *match, uint32_t seat)
{
    const ls_link *link = &match->links[seat];
    /* Time to hear of it, catch up and send a first input, so that no one waits for it. */
    const uint64_t grace = steps_in(match, 2 * ls_patience(&link->round_trip)) + match->def.self_test_steps + 1;
    ls_roster roster = match->roster;
    roster.players |= seat_bit(seat);
    /* This peer has voted for no step past its own inputs, so none of those can have been confirmed. */
    roster.stints[seat] = (ls_stint){input_end(match), input_end(match) + earlier(grace, LONGEST_GRACE), LS_NO_END,
                                     link->follower.ticket};
    publish(match, &roster);
}

/* Those who are heard, but have long heard too few to drop anyone. */
static uint32_t stranded(const ls_match *match)
{
    uint32_t seats = 0;
    LS_EACH_SEAT (seat, other_voters(match)) {
        const uint64_t start = match->links[seat].voter.cut_off_since;
        if (start && since(match, start) > match_timeout(match) / 2) seats |= seat_bit(seat);
    }
    return seats;
}

static bool is_successor(const ls_match *match, uint32_t able)
{
    if (has_seat(able, match->roster.leader) || !match_is_ready(match)) return false;
    LS_EACH_SEAT (seat, able)
        if (seat < match->def.seat && match->links[seat].voter.ready) return false;
    return true;
}

void ls_lead(ls_match *match)
{
    if (match->stage != LS_VOTING) return;
    const uint32_t alive = heard_within(match, match_timeout(match));
    match->cut_off = !is_quorum(match, alive);
    if (match->cut_off) match->cut_off_at = match->now;
    if (match->cut_off && match_leads(match) && match->roster.leaving) withdraw(match);
    if (!match_leads(match) && !is_successor(match, alive & ~stranded(match))) return;

    /* A peer that is losing its own connection sees the others time out one by one, and must drop none of them. */
    const uint32_t well = heard_within(match, match_timeout(match) / 2);
    uint32_t leavers = other_voters(match) & ~alive;
    if (!match_leads(match)) leavers |= seat_bit(match->roster.leader);
    if (!leavers) leavers = cause_of_broken_link(match, well);
    if (leavers) {
        /* One that is getting its connection back hears them one by one. */
        if (since(match, match->cut_off_at) < match_timeout(match) / 2 || !is_quorum(match, well & ~leavers)) return;
        ls_roster roster = match->roster;
        roster.leaving |= leavers;
        publish(match, &roster);
    }
    if (!ls_roster_is_shared(match)) return;
    if (match->roster.leaving) {
        settle(match);
    } else if (match->stop_at > input_end(match) + LONGEST_GRACE) {
        LS_EACH_SEAT (seat, LS_ALL_PLAYERS & ~match->roster.players) {
            if (!may_enter(match, seat)) continue;
            admit(match, seat);
            return;
        }
    }
}
