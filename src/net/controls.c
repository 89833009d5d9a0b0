/* What the game may decide in mid-match. */
#include "net/match.h"

ls_result ls_match_check_idle(ls_match *match)
{
    if (!match) return LS_ERROR_INVALID;
    return match->updating ? LS_FAIL(&match->error, LS_ERROR_BUSY, "a callback cannot make this call") : LS_OK;
}

void ls_start_leaving(ls_match *match)
{
    match->stop_at = match->final;
    match->stage = LS_LEAVING;
    match->leaving_since = match->now;
}

ls_result ls_match_leave(ls_match *match, uint64_t state)
{
    LS_TRY(ls_match_check_idle(match));
    if (match->stage >= LS_LEAVING) return LS_OK;
    match->stop_at = earlier(state, LS_LAST_STEP);
    match->finished_at = 0;
    if (state <= match->final) ls_start_leaving(match);
    return LS_OK;
}

static ls_result check_other_player(ls_match *match, uint32_t seat)
{
    if (has_seat(other_voters(match), seat)) return LS_OK;
    return LS_FAIL(&match->error, LS_ERROR_NOT_FOUND, "seat %u has no other player", seat);
}

ls_result ls_match_drop(ls_match *match, uint32_t seat)
{
    LS_TRY(ls_match_check_idle(match));
    LS_TRY(check_other_player(match, seat));
    if (!match_leads(match) && !ls_has_timed_out(match, seat))
        return LS_FAIL(&match->error, LS_ERROR_INVALID, "seat %u has not timed out, so only the leader may drop it",
                       seat);
    match->cut_off_at = 0;
    match->links[seat].voter.excused = true;
    match->links[seat].voter.gone |= match_leads(match);
    return LS_OK;
}

ls_result ls_match_set_open_seats(ls_match *match, uint32_t seats)
{
    LS_TRY(ls_match_check_idle(match));
    match->open_seats = seats;
    return LS_OK;
}

ls_result ls_match_resynchronize(ls_match *match, uint32_t seat)
{
    LS_TRY(ls_match_check_idle(match));
    if (match->stage != LS_FOLLOWING && match->stage != LS_VOTING)
        return LS_FAIL(&match->error, LS_ERROR_INVALID, "only a peer that is in a running match can resynchronize");
    if (match->stage == LS_VOTING) LS_TRY(check_other_player(match, seat));
    if (match->stage == LS_FOLLOWING && seat != match->source)
        return LS_FAIL(&match->error, LS_ERROR_NOT_FOUND, "this peer follows seat %u, and can have only its state",
                       match->source);
    ls_fetch_start(match, LS_CARGO_STATE, seat, match->final);
    return LS_OK;
}
