/* Replays and desync reports, each under a name that no earlier file has. All print the cause if they fail. */
#pragma once
#include "game.h"
#include "options.h"

bool files_check_folder(const char *folder);
ls_result files_open_recorder(const char *folder, ls_world *world, const ls_recorder_def *def, ls_recorder **recorder);
bool files_write_report(const char *folder, const ls_desync *desync);
