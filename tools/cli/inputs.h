/* Opens the scenes and replays named on the command line. A function that returns NULL has printed why. */
#pragma once
#include "command.h"
#include "scenes/scene.h"

#include <lockstep/replay.h>

bool is_built_in_scene(const char *name);
/* With --steps, --scale and --seed applied. */
ls_scene *open_scene(const command_line *line, const char *name);
/* State 0 of the scene, on the chosen back end and threads. */
ls_world *create_scene_world(const command_line *line, const char *name, const ls_scene *scene);

/* Refuses a damaged replay. One cut short gets a warning, or is refused under --strict. */
ls_replay *open_replay(const command_line *line, const char *path, ls_replay_info *info);
ls_player_def chosen_player(const command_line *line);

/* The scene's origin travels in a replay's metadata, as three decimals with spaces between them. */
#define ORIGIN_METADATA "scene_origin"

typedef struct origin_text {
    char text[3 * LS_FIXED_TEXT_SIZE];
} origin_text;

origin_text format_origin(ls_position origin);
/* Zero for a replay without one, such as a game's. */
ls_position replay_origin(const ls_replay_info *info);
