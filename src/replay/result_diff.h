/* Comparing the answers and the game hashes in the upcoming step of two timelines, whose states are equal. Either side
 * may have some that the other lacks, such as a camera's rays, so they are paired by question and by name. */
#pragma once
#include "core/base/sort.h"
#include "replay/report.h"
#include "replay/timeline.h"

/* Start with all zero but the allocator, and free `order`. */
typedef struct ls_pairing {
    const ls_allocator *allocator;
    LS_ARRAY(ls_sort_item) order;
} ls_pairing;

/* The first pair of each kind that differs, as places among each side's items. */
typedef struct ls_differing_results {
    bool answer, game_hash;
    uint32_t answers[2], game_hashes[2];
} ls_differing_results;

ls_result ls_compare_results(const ls_timeline sides[2], ls_pairing *pairing, ls_differing_results *found,
                             ls_error *error);
void ls_report_answer_pair(ls_report *report, const ls_timeline sides[2], const uint32_t places[2]);
void ls_report_game_hashes(ls_report *report, const ls_timeline sides[2], const uint32_t places[2]);
