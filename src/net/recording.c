#include "net/recording.h"

#include "net/match.h"
#include "replay/recorder.h"

static void tell_failure(ls_match *match, ls_result result, const char *cause)
{
    ls_notify(match, LS_NOTICE_RECORDING, match->def.seat, (uint32_t)result, match->final,
              "the match is not recorded from here on: %s", cause);
}

void ls_recording_open(ls_match *match)
{
    if (!match->def.open_recorder) return;
    ls_recorder_def def = ls_recorder_default();
    def.mode = LS_RECORD_CONFIRMED;
    ls_recorder *recorder = NULL;
    ls_world_error_slot(match->world)->message[0] = 0;
    const ls_result result = match->def.open_recorder(match->def.context, match->world, &def, &recorder);
    if (result != LS_OK) {
        const char *cause = ls_world_error(match->world);
        tell_failure(match, result, *cause ? cause : ls_result_text(result));
    } else if (recorder && (!recorder->holds || recorder->world != match->world)) {
        ls_recorder_close(recorder);
        tell_failure(match, LS_ERROR_INVALID, "the recorder must be in confirmed mode, and on the match's world");
    } else {
        match->recorder = recorder;
    }
}

void ls_recording_add_notes(ls_match *match, const ls_saved_state *coming)
{
    if (!match->recorder) return;
    LS_EACH_SEAT (seat, coming->inputs.players)
        ls_recorder_input(match->recorder, seat, coming->inputs.words[seat], match->def.input_size);
    for (uint32_t i = 0; i < match->def.state_count; ++i)
        ls_recorder_game_hash(match->recorder, match->states[i].name, coming->game_hashes[i]);
}

void ls_recording_confirm(ls_match *match)
{
    if (match->recorder && ls_recorder_confirm(match->recorder, match->final) != LS_OK) ls_recording_close(match);
}

void ls_recording_close(ls_match *match)
{
    if (!match->recorder) return;
    ls_recorder_confirm(match->recorder, match->final);
    const ls_result result = ls_recorder_finish(match->recorder, NULL);
    if (result != LS_OK) tell_failure(match, result, match->recorder->error.message);
    ls_recorder_close(match->recorder);
    match->recorder = NULL;
}
