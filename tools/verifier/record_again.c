#include "verifier.h"

#include <inttypes.h>
#include <stdio.h>

ls_result record_again(ls_replay *replay, const ls_replay_info *info, const request *wanted, ls_error *error)
{
    ls_copy_def def = ls_copy_default();
    def.backend = wanted->def.backend;
    def.thread_count = wanted->def.thread_count;
    def.path = wanted->copy ? wanted->copy : wanted->second_half;
    if (wanted->second_half) def.from = info->first_step / 2 + info->last_step / 2;
    ls_recorder_def recording = ls_recorder_default();
    if (info->steps < UINT32_MAX) recording.keyframe_interval = (uint32_t)info->steps / 2 + 1;
    ls_copy_outcome outcome = {.size = sizeof outcome};
    const ls_result result = ls_replay_rerecord(replay, &def, &recording, &outcome, error);
    if (result != LS_OK || !outcome.changed || info->physics_revision != ls_physics_revision()) return result;
    snprintf(error->message, sizeof error->message, "%s: step %" PRIu64 " diverged while it was recorded again",
             wanted->files[0], outcome.changed_step);
    return error->code = LS_ERROR_DIVERGED;
}
