/* A world that follows a timeline. The functions here leave the replay's name out of their messages. */
#pragma once
#include "replay/asset_shelf.h"
#include "replay/timeline.h"

#include <lockstep/replay_diff.h>

/* One of the file's command types, as this release knows it. */
typedef struct ls_mapped_type {
    uint32_t type;
    ls_mapping mapping; /* made on first use, so a command unknown here harms only the steps that have it */
} ls_mapped_type;

typedef struct ls_query_room ls_query_room;

struct ls_player {
    ls_replay *replay;
    ls_player_def def;
    ls_world *world;
    ls_timeline timeline;
    ls_asset_shelf shelf;
    LS_ARRAY(ls_mapped_type) types;
    ls_writer scratch;
    ls_query_room *query_room; /* made for the first query */
    bool asks;                 /* the recorded queries again, while it plays */
    bool answered_otherwise;   /* one of them, in the step just played */
    bool keeps_own_course;     /* it loads none of the file's states, but for a restore, and asks every query */
    uint64_t refused_commands; /* so far, by an approximate state */
    bool approximate;
    bool diverged; /* in the step just played, whose state the world still has */
    bool lost;     /* an error has parted the world from the timeline */
    char command_text[8192];
};

/* Whether the file's records take the place of simulated ones, and are not compared with them. */
static inline bool ls_player_shows_records(const ls_player *player)
{
    return !player->keeps_own_course && (player->def.as_recorded || !ls_replay_is_native(player->replay));
}

static inline bool ls_player_has_recorded_state(const ls_player *player)
{
    return ls_replay_is_native(player->replay) && ls_world_hash(player->world) == player->timeline.hash;
}

/* Whether the upcoming step will only be loaded from its trace. */
static inline bool ls_player_skips_simulation(const ls_player *player)
{
    const ls_timeline *timeline = &player->timeline;
    return ls_player_shows_records(player) && timeline->step.kind == LS_STEP_HASHED &&
           timeline->step.trace.bytes.count && !player->replay->header.watched.count &&
           timeline->knowledge >= LS_KNOWS_TRACED_RECORDS;
}

/* Gives the world an image of the timeline's present state. Unless approximate, it must have the recorded hash. */
ls_result ls_player_load(ls_player *player, ls_span image, bool approximate, ls_error *error);
ls_result ls_player_advance(ls_player *player, ls_error *error);
/* The same in two halves. If the first returns the world, the caller steps it, perhaps with others, and takes
 * ls_player_world_result of that as the result so far. */
ls_world *ls_player_begin_step(ls_player *player, ls_result *so_far, ls_error *error);
ls_result ls_player_end_step(ls_player *player, ls_result so_far, ls_error *error);
/* Gives the result of a call on the player's world its message. */
ls_result ls_player_world_result(const ls_player *player, ls_result result, ls_error *error);
/* Leaves a checkpoint of the present state, if one is wanted there. */
void ls_player_offer_checkpoint(ls_player *player);
/* Loads the segment's keyframe and plays on to the state, which must be in the segment. */
ls_result ls_player_go_to(ls_player *player, ls_moment moment, ls_error *error);
/* The same from a checkpoint or the present state, if that is nearer. */
ls_result ls_player_jump_to(ls_player *player, ls_moment moment, ls_error *error);
/* Gives a recorder of the player's world the upcoming step's notes: its game hashes only if the state is theirs. */
void ls_player_copy_notes(const ls_player *player, ls_recorder *recorder);
/* Runs the upcoming step's commands on the world, and among them the queries that are to be asked. */
ls_result ls_player_execute(ls_player *player, ls_error *error);

static inline bool ls_player_has_questions(const ls_player *player)
{
    return player->asks && player->timeline.step.queries.count &&
           (player->keeps_own_course || (!player->approximate && !ls_player_shows_records(player)));
}

/* Asks the queries of an upcoming step that never ran. Its commands are run too, so only a seek may follow. */
ls_result ls_player_ask_only(ls_player *player, ls_error *error);
/* Notes the step's first answer that differs; that is no error here. */
ls_result ls_player_ask_again(ls_player *player, uint32_t index, ls_error *error);
/* LS_ERROR_DIVERGED if one has been noted. */
ls_result ls_player_check_answers(const ls_player *player, ls_error *error);
/* The report of the answer that was noted. */
const ls_difference *ls_player_other_answer(const ls_player *player);
void ls_player_free_queries(ls_player *player);
