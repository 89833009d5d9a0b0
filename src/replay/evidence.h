/* What can be learnt of a recorded state's records: from a keyframe, a trace, or a re-simulation that gives its hash.
 */
#pragma once
#include "replay/player.h"
#include "replay/report.h"

typedef struct ls_evidence {
    ls_writer records; /* a portable snapshot; empty if nothing could be learnt */
    ls_watch watch;    /* what they are limited to */
    bool reproduced;   /* this machine computes the recorded hash */
} ls_evidence;

/* These replace what the evidence holds, which starts all zero. Free `records` whatever the result. */

ls_result ls_evidence_gather(ls_replay *replay, const ls_player_def *def, ls_moment moment, ls_evidence *evidence,
                             ls_error *error);
/* This machine's records and the file's, where the player is. */
ls_result ls_evidence_of_player(ls_player *player, ls_evidence evidence[2], ls_error *error);
/* The same at a later state, played to whatever the hashes say. */
ls_result ls_evidence_simulate(ls_replay *replay, const ls_player_def *def, ls_moment from, uint64_t state,
                               ls_evidence evidence[2], ls_error *error);

/* Reports the differing records among those that both have, if both have any. */
ls_result ls_evidence_compare(ls_report *report, ls_evidence evidence[2], uint64_t state, const char *unit,
                              uint64_t number, ls_error *error);

/* The keyframe that playing on from the moment comes to, unless a restore or the end comes first. */
bool ls_next_keyframe(const ls_replay *replay, ls_moment from, ls_moment *keyframe);
