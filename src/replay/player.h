/* A world that follows a timeline. The functions here leave the replay's name out of their messages. */
#pragma once
#include "replay/asset_shelf.h"
#include "replay/timeline.h"

/* One of the file's command types, as this release knows it. */
typedef struct ls_mapped_type {
    uint32_t type;
    ls_mapping mapping; /* made on first use, so a command unknown here harms only the steps that have it */
} ls_mapped_type;

struct ls_player {
    ls_replay *replay;
    ls_player_def def;
    ls_world *world;
    ls_timeline timeline;
    ls_asset_shelf shelf;
    LS_ARRAY(ls_mapped_type) types;
    ls_writer scratch;
    bool approximate;
    bool diverged; /* in the step just played, whose state the world still has */
    bool lost;     /* an error has parted the world from the timeline */
    char command_text[8192];
};

ls_result ls_player_advance(ls_player *player, ls_error *error);
/* Loads the segment's keyframe and plays on to the state, which must be in the segment. */
ls_result ls_player_go_to(ls_player *player, ls_moment moment, ls_error *error);
/* Runs the upcoming step's commands on the world. */
ls_result ls_player_execute(ls_player *player, ls_error *error);
