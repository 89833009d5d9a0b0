#include "replay/evidence.h"

#include <inttypes.h>

static ls_result explain(ls_player *player, ls_report *report, ls_evidence evidence[2], ls_error *error)
{
    ls_replay *replay = player->replay;
    const ls_moment now = player->timeline.now;
    const uint64_t step = now.state - 1;
    report->difference.kind = LS_DIFFERENCE_DIVERGENCE;
    report->difference.step = step;
    ls_report_line(report, "step", step);
    ls_text_add(&report->text, "diverged: the state hash is %016" PRIx64 " here, %016" PRIx64 " in the file\n",
                ls_world_hash(player->world), player->timeline.hash);
    ls_text_add(&report->text, "%s: recorded by Lockstep %.40s on %.100s; played by %s on the %s back end\n",
                replay->name, replay->header.library_version, replay->header.platform, ls_version(),
                ls_backend_name(ls_world_backend(player->world)));

    LS_TRY(ls_replay_named(replay, ls_evidence_of_player(player, evidence, error), error));
    LS_TRY(ls_evidence_compare(report, evidence, now.state, "step", step, error));
    if (report->difference.objects || player->timeline.knowledge >= LS_KNOWS_TRACED_RECORDS) return LS_OK;

    ls_text_add(&report->text, "%s: to see the fields at step %" PRIu64 ", record it with a full trace there\n",
                replay->name, step);
    ls_moment keyframe;
    if (!ls_next_keyframe(replay, now, &keyframe)) return LS_OK;
    ls_text_add(&report->text, "%s: its next keyframe is state %" PRIu64 "\n", replay->name, keyframe.state);
    LS_TRY(ls_evidence_simulate(replay, &player->def, now, keyframe.state, evidence, error));
    return ls_evidence_compare(report, evidence, keyframe.state, "state", keyframe.state, error);
}

ls_result ls_player_explain(ls_player *player, ls_difference *difference, ls_error *error)
{
    if (!player || !(player->diverged || player->answered_otherwise) || player->lost)
        return LS_FAIL(error, LS_ERROR_INVALID, "the player has not just diverged");
    LS_TRY(ls_report_check_size(difference, error));
    if (!player->diverged) {
        ls_player_explain_answer(player, difference);
        return LS_OK;
    }
    ls_report report;
    ls_report_start(&report, player->replay->name, "here", "in the file");
    ls_evidence evidence[2] = {0};
    const ls_result result = explain(player, &report, evidence, error);
    ls_writer_free(&evidence[0].records);
    ls_writer_free(&evidence[1].records);
    ls_report_deliver(&report, difference);
    return result;
}

/* Those after the last step. They take the world past the replay's last state, so only verifying asks them. */
static ls_result ask_last_queries(ls_player *player, ls_error *error)
{
    player->asks = true;
    ls_result result = ls_player_has_questions(player) ? ls_player_execute(player, error) : LS_OK;
    if (result == LS_OK) result = ls_player_check_answers(player, error);
    if (result != LS_OK) ls_error_prefix(error, "step %" PRIu64, player->timeline.now.state);
    return ls_replay_named(player->replay, result, error);
}

static ls_result play_all(ls_player *player, const ls_progress *progress, ls_error *error)
{
    const uint64_t total = player->replay->index.tallies[LS_KIND_STEP].count;
    for (uint64_t done = 0; !ls_player_done(player);) {
        const bool is_step = player->timeline.step.kind != LS_STEP_RESTORE;
        LS_TRY(ls_player_step(player, error));
        if (is_step && progress && progress->report) progress->report(progress->context, ++done, total);
    }
    return ask_last_queries(player, error);
}

static ls_result refuse_revision(const ls_replay *replay, ls_report *report, ls_error *error)
{
    report->difference.kind = LS_DIFFERENCE_REVISION;
    ls_text_add(&report->text,
                "%s: recorded under physics revision %u (Lockstep %.40s), and this is revision %u: it can be played "
                "approximately, but not verified",
                replay->name, replay->header.physics_revision, replay->header.library_version, ls_physics_revision());
    return LS_FAIL(error, LS_ERROR_REVISION, "%s", report->text.chars);
}

ls_result ls_replay_verify(ls_replay *replay, const ls_player_def *def, const ls_progress *progress,
                           ls_difference *difference, ls_error *error)
{
    if (!replay) return LS_FAIL(error, LS_ERROR_INVALID, "the replay is NULL");
    if (difference) LS_TRY(ls_report_check_size(difference, error));
    ls_report report;
    ls_report_start(&report, NULL, NULL, NULL);
    ls_result result = ls_replay_check_whole(replay, error);
    if (result == LS_OK && !ls_replay_is_native(replay)) result = refuse_revision(replay, &report, error);
    ls_report_deliver(&report, difference);
    LS_TRY(result);

    ls_player *player = NULL;
    LS_TRY(ls_player_create(replay, def, &player, error));
    result = play_all(player, progress, error);
    if (result == LS_ERROR_DIVERGED && difference) {
        ls_error cause;
        if (ls_player_explain(player, difference, &cause) != LS_OK)
            result = LS_FAIL(error, cause.code, "%s", cause.message);
    }
    ls_player_destroy(player);
    return result;
}
