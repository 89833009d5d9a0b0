#include "replay/answer_diff.h"

#include <inttypes.h>
#include <string.h>

static bool find_hits(const ls_recorded_query answers[2], uint32_t *place, const unsigned char *hits[2])
{
    for (*place = 0; *place < answers[0].head.hit_count && *place < answers[1].head.hit_count; ++*place) {
        for (int side = 0; side < 2; ++side) hits[side] = answers[side].hits + (size_t)*place * ls_hit_layout.size;
        if (memcmp(hits[0], hits[1], ls_hit_layout.size) != 0) return true;
    }
    return false;
}

bool ls_answers_differ(const ls_recorded_query answers[2])
{
    uint32_t place;
    const unsigned char *hits[2];
    return answers[0].head.count != answers[1].head.count || find_hits(answers, &place, hits);
}

void ls_report_answers(ls_report *report, const ls_recorded_query answers[2], uint64_t step, uint32_t index,
                       ls_text summary)
{
    static const char *const kinds[] = {"a ray", "a sweep", "an overlap", "a closest point", "contacts"};
    ls_difference *difference = &report->difference;
    difference->kind = LS_DIFFERENCE_QUERY;
    difference->step = step;
    difference->command = index;
    uint32_t place;
    const unsigned char *hits[2];
    const bool has_hits = find_hits(answers, &place, hits);
    const uint32_t kind = answers[0].head.kind, count = answers[0].head.count;
    ls_text_add(&summary, "query %u (%s) has another answer: ", index,
                kind < LS_COUNT_OF(kinds) ? kinds[kind] : "of a later kind");
    if (has_hits && count == answers[1].head.count) {
        const ls_layout *const layouts[2] = {&ls_hit_layout, &ls_hit_layout};
        ls_report_first_value(report, layouts, hits);
        ls_text_add(&summary, "hit %u differs in %s", place, difference->field);
        if (difference->ulps)
            ls_text_add(&summary, " (%" PRIu64 " ulp%s)", difference->ulps, difference->ulps == 1 ? "" : "s");
    } else {
        ls_text_add(&summary, "%u hit%s %s, %u %s", count, count == 1 ? "" : "s", report->sides[0],
                    answers[1].head.count, report->sides[1]);
    }
    ls_report_line(report, "step", step);
    ls_text_add(&report->text, "%s\n  ", summary.chars);
    ls_text_add_command(&report->text, &ls_query_head_layout, answers[1].head_bytes);
    for (int side = 0; side < 2 && has_hits; ++side) {
        difference->key = ls_stored_bits(ls_hit_layout.fields, hits[side], 0);
        ls_text_add(&report->text, "\n  %s: ", report->sides[side]);
        ls_text_add_command(&report->text, &ls_hit_layout, hits[side]);
    }
    ls_text_add(&report->text, "\n");
}
