/* Saying how a player has just diverged from its replay. */
#include "core/base/platform.h"
#include "replay/evidence.h"
#include "replay/request.h"

#include <inttypes.h>

static void add_platforms(ls_report *report, const ls_player *player)
{
    const ls_replay *replay = player->replay;
    ls_text_add(&report->text, "%s: recorded by Lockstep %.40s on %.100s; played by %s on %s, with the %s back end\n",
                replay->name, replay->header.library_version, replay->header.platform, ls_version(), ls_platform_name(),
                ls_backend_name(ls_world_backend(player->world)));
}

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
    add_platforms(report, player);

    LS_TRY(ls_replay_named(replay, ls_evidence_of_player(player, evidence, error), error));
    LS_TRY(ls_evidence_compare(report, evidence, now.state, "step", step, error));
    if (report->difference.objects || player->timeline.knowledge >= LS_KNOWS_TRACED_RECORDS) return LS_OK;

    ls_request_step(report, &replay, &(bool){true}, 1, step);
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
    ls_report report;
    ls_report_start(&report, player->replay->name, "here", "in the file");
    if (!player->diverged) {
        ls_report_take(&report, ls_player_other_answer(player));
        add_platforms(&report, player);
        ls_report_deliver(&report, difference);
        return LS_OK;
    }
    ls_evidence evidence[2] = {0};
    const ls_result result = explain(player, &report, evidence, error);
    ls_writer_free(&evidence[0].records);
    ls_writer_free(&evidence[1].records);
    ls_report_deliver(&report, difference);
    return result;
}
