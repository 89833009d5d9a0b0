#include "core/base/hash.h"
#include "net/match.h"

#define ROSTER_INTERVAL (40 * LS_MILLISECOND)

uint32_t ls_roster_players_in(const ls_roster *roster, uint64_t step)
{
    uint32_t players = 0;
    for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat)
        if (roster->stints[seat].first <= step && step < roster->stints[seat].end) players |= seat_bit(seat);
    return players;
}

uint32_t ls_roster_pair_tag(const ls_roster *roster, uint32_t from, uint32_t to)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    const ls_stint *a = &roster->stints[from], *b = &roster->stints[to];
    return (uint32_t)(((((a->votes_from * odd + a->ticket) * odd + b->votes_from) * odd + b->ticket) * odd) >> 48);
}

static void write_roster(ls_draft *draft, const ls_roster *roster)
{
    ls_draft_start(draft, LS_PACKET_ROSTER);
    ls_put(draft, roster->number, 4);
    ls_put(draft, roster->leader, 1);
    ls_put(draft, roster->anchor, 1);
    ls_put(draft, roster->players, 2);
    ls_put(draft, roster->leaving, 2);
    for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat) {
        const ls_stint *stint = &roster->stints[seat];
        ls_put(draft, stint->votes_from, 8);
        ls_put(draft, stint->first, 8);
        ls_put(draft, has_seat(roster->players, seat) ? 0 : stint->end, 8);
        ls_put(draft, stint->ticket, 4);
    }
}

static bool read_roster(ls_reader *packet, ls_roster *roster)
{
    roster->number = ls_take(packet, 4);
    roster->leader = ls_take(packet, 1);
    roster->anchor = ls_take(packet, 1);
    roster->players = ls_take(packet, 2);
    roster->leaving = ls_take(packet, 2);
    bool valid = has_seat(roster->players & ~roster->leaving, roster->leader) &&
                 has_seat(roster->players, roster->anchor) && !(roster->leaving & ~roster->players);
    for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat) {
        ls_stint *stint = &roster->stints[seat];
        stint->votes_from = ls_take_step(packet);
        stint->first = ls_take_step(packet);
        stint->end = ls_take_step(packet);
        stint->ticket = ls_take(packet, 4);
        if (has_seat(roster->players, seat)) stint->end = LS_NO_END;
        valid = valid && stint->votes_from <= stint->first && stint->first <= stint->end;
    }
    return valid;
}

static bool is_same_stint(const ls_stint *a, const ls_stint *b)
{
    return a->votes_from == b->votes_from && a->first == b->first && a->ticket == b->ticket;
}

static void begin_stint(ls_match *match, uint32_t seat)
{
    const ls_stint *stint = &match->roster.stints[seat], *own = &match->roster.stints[match->def.seat];
    ls_link *link = &match->links[seat];
    const uint64_t first_sent = later(own->first, stint->votes_from);
    link->voter = (ls_voter){.received = later(stint->end == LS_NO_END ? stint->first : stint->end, own->votes_from),
                             .acknowledged = first_sent,
                             .sent = first_sent,
                             .heard_at = match->now,
                             .acknowledged_at = match->now};
    link->comparison = (ls_comparison){.agreed = later(stint->votes_from, own->votes_from)};
    for (uint64_t step = match->confirmed; step < match->final + LS_FRAMES_AHEAD; ++step) {
        ls_frame *frame = ls_frame_find(&match->frames, step);
        if (frame && !frame->sealed) frame->known &= (uint16_t)~seat_bit(seat);
    }
}

void ls_roster_adopt(ls_match *match, const ls_roster *roster)
{
    const ls_roster old = match->roster;
    const uint32_t old_leader = match_leader(match);
    ls_draft draft;
    write_roster(&draft, roster);
    match->roster = *roster;
    match->roster.tag = (uint32_t)later(XXH3_64bits(draft.bytes, draft.size) & 0xffffff, 1);
    match->stage = LS_VOTING;
    match->contested = old.players && (match->contested || (old.leaving & roster->players & ~roster->leaving));
    if (!old.players) match->electorate = (ls_electorate){roster->players, roster->anchor};
    for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat)
        if (!old.players || !is_same_stint(&old.stints[seat], &roster->stints[seat])) begin_stint(match, seat);
    if (roster->leader != old_leader)
        ls_notify(match, LS_NOTICE_LEADER, roster->leader, 0, match->final, "seat %u leads", roster->leader);
}

void ls_roster_found(ls_match *match)
{
    const uint32_t first = lowest_seat(match->def.founders, 0);
    ls_roster roster = {.leader = first, .anchor = first, .players = match->def.founders};
    LS_EACH_SEAT (seat, roster.players) roster.stints[seat] = (ls_stint){match->final, match->final, LS_NO_END, 0};
    ls_roster_adopt(match, &roster);
}

bool ls_roster_is_shared(const ls_match *match)
{
    LS_EACH_SEAT (seat, other_voters(match))
        if (match->links[seat].voter.roster_tag != match->roster.tag) return false;
    return true;
}

/* Of rivals, the lowest prevails. */
static uint32_t rank_of(const ls_match *match, uint32_t leader)
{
    return leader == match->roster.anchor ? 0 : 1 + leader;
}

/* A successor is believed only by those who have lost the leader too, so no player can depose one that is well. */
static bool has_authority(const ls_match *match, const ls_roster *roster)
{
    const uint32_t leader = match->roster.leader;
    if (roster->leader == leader) return roster->number > match->roster.number;
    if (match->contested && has_seat(other_voters(match), roster->leader) &&
        rank_of(match, roster->leader) < rank_of(match, leader))
        return true;
    const ls_voter *voter = &match->links[leader].voter;
    return leader != match->def.seat && has_seat(other_voters(match), roster->leader) &&
           !has_seat(roster->players & ~roster->leaving, leader) &&
           (voter->gone || voter->cut_off_since || since(match, voter->heard_at) > match_timeout(match) / 2);
}

ls_result ls_roster_receive(ls_match *match, uint32_t from, ls_reader *packet)
{
    ls_roster roster = {0};
    const bool valid = read_roster(packet, &roster);
    LS_TRY(ls_packet_end(match, packet, valid && roster.leader == from, "roster"));
    const uint32_t seat = match->def.seat;
    if (seat >= LS_MAX_PLAYERS) return LS_OK;
    const ls_stint *own = &roster.stints[seat];
    const bool listed = has_seat(roster.players & ~roster.leaving, seat);
    if (match->stage == LS_FOLLOWING) {
        if (from == match->source && listed && own->ticket == match->ticket && own->votes_from >= match->confirmed)
            ls_roster_adopt(match, &roster);
    } else if (match->stage == LS_VOTING) {
        const bool stays = listed && is_same_stint(own, &match->roster.stints[seat]);
        const bool believed = has_authority(match, &roster);
        if (stays && believed) ls_roster_adopt(match, &roster);
        if (stays || !(believed || match->cut_off)) return LS_OK;
        ls_notify(match, LS_NOTICE_DROPPED, from, 0, match->final, "seat %u has dropped this peer", from);
        ls_join_again(match);
    }
    return LS_OK;
}

void ls_roster_send(ls_match *match)
{
    if (!match_leads(match)) return;
    /* Only a leader that has won may turn others away. */
    const bool settled = !match->roster.leaving && !match->cut_off;
    for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat) {
        ls_link *link = &match->links[seat];
        const bool behind = has_seat(other_voters(match), seat) && link->voter.roster_tag != match->roster.tag;
        if (!(behind || (link->is_outsider && settled)) || since(match, link->roster_at) < ROSTER_INTERVAL) continue;
        ls_draft draft;
        write_roster(&draft, &match->roster);
        ls_send_draft(match, seat, &draft);
        link->roster_at = match->now;
        link->is_outsider = false;
    }
}
