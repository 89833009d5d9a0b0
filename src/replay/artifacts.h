/* What this machine computed around one step, kept as replays for another machine to compare. */
#pragma once
#include "replay/player.h"

#include <lockstep/replay_verify.h>

/* The metadata that marks an artifact, and names its original. */
#define LS_ARTIFACT_METADATA "artifact_of"

/* `player` has just played the step from `before`, and is left as it is. Fills in the last fields of `verification`. */
void ls_keep_artifacts(ls_player *player, ls_moment before, const char *folder, ls_verification *verification);
