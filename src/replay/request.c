#include "replay/request.h"

#include <inttypes.h>
#include <string.h>

enum { PIECE_NAME_SIZE = 128 };

static void add_request(ls_report *report, const ls_replay *replay, uint64_t step, const char *piece)
{
    ls_text *text = &report->text;
    ls_text_add(text,
                "%s does not hold the fields after step %" PRIu64
                ". On the machine that recorded it, with the same build, run\n  lockstep rerecord",
                replay->name, step);
    ls_text_add_operand(text, ls_base_name(replay->name));
    ls_text_add(text, " --from %" PRIu64 " --to %" PRIu64 " --trace -o", step, step + 1);
    ls_text_add_operand(text, piece);
    ls_text_add(text, "\n");
}

void ls_request_step(ls_report *report, ls_replay *const *replays, const bool *lacking, int count, uint64_t step)
{
    char pieces[2][PIECE_NAME_SIZE] = {"", ""};
    for (int side = 0; side < count; ++side) {
        if (!lacking[side]) continue;
        ls_text name = ls_text_in(pieces[side], PIECE_NAME_SIZE);
        ls_text_add_stem(&name, replays[side]->name);
        /* Two peers' files are often named alike. */
        const char *apart = count == 2 && lacking[1 - side] ? (const char *[]){".a", ".b"}[side] : "";
        ls_text_add(&name, "%s.step-%" PRIu64 ".lsr", apart, step);
        add_request(report, replays[side], step, pieces[side]);
    }
    ls_text_add(&report->text, "and then here, with what that writes,\n  lockstep %s", count == 2 ? "diff" : "verify");
    for (int side = 0; side < count; ++side)
        ls_text_add_operand(&report->text, lacking[side] ? pieces[side] : replays[side]->name);
    ls_text_add(&report->text, "\n");
}
