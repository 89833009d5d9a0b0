#include "replay/result_diff.h"

#include "core/base/hash.h"
#include "replay/answer_diff.h"
#include "replay/notes.h"
#include "replay/step_diff.h"

#include <inttypes.h>
#include <string.h>

static const unsigned char *game_hash_at(const ls_timeline *side, uint32_t place)
{
    return ls_item_bytes(side, &side->step.game_hashes.items[place]);
}

static const char *name_at(const ls_timeline *side, uint32_t place)
{
    return (const char *)game_hash_at(side, place) + LS_GAME_HASH_SIZE;
}

static bool game_hashes_differ(const ls_timeline sides[2], const uint32_t places[2])
{
    return memcmp(game_hash_at(&sides[0], places[0]), game_hash_at(&sides[1], places[1]), LS_GAME_HASH_SIZE) != 0;
}

static bool parse(const ls_timeline *side, uint32_t place, ls_recorded_query *query)
{
    return ls_query_parse(ls_item_span(side, &side->step.queries.items[place]), query);
}

static bool parse_both(const ls_timeline sides[2], const uint32_t places[2], ls_recorded_query answers[2])
{
    return parse(&sides[0], places[0], &answers[0]) && parse(&sides[1], places[1], &answers[1]);
}

static bool answers_differ(const ls_timeline sides[2], const uint32_t places[2])
{
    ls_recorded_query answers[2];
    return parse_both(sides, places, answers) && ls_answers_differ(answers);
}

/* Room for it has been reserved. */
static void list(ls_pairing *pairing, uint64_t subject, uint32_t side, uint32_t place)
{
    pairing->order.items[pairing->order.count++] = (ls_sort_item){{subject, side, place}, 0};
}

/* Only those asked before the commands part were asked of one state. */
static ls_result list_queries(const ls_timeline sides[2], ls_pairing *pairing, ls_error *error)
{
    const uint32_t alike = ls_count_alike_commands(sides);
    for (uint32_t side = 0; side < 2; ++side) {
        const ls_item_array *queries = &sides[side].step.queries;
        for (uint32_t i = 0; i < queries->count && queries->items[i].detail <= alike; ++i) {
            ls_recorded_query query;
            if (!parse(&sides[side], i, &query))
                return LS_FAIL(error, LS_ERROR_DAMAGED, "%s: step %" PRIu64 ": damaged: query %u is malformed",
                               sides[side].replay->name, sides[side].now.state, i);
            const uint64_t head =
                XXH3_64bits_withSeed(query.head_bytes, offsetof(ls_query_head, count), queries->items[i].detail);
            list(pairing, XXH3_64bits_withSeed(query.parts, (size_t)(query.hits - query.parts), head), side, i);
        }
    }
    return LS_OK;
}

static void list_game_hashes(const ls_timeline sides[2], ls_pairing *pairing)
{
    for (uint32_t side = 0; side < 2; ++side)
        for (uint32_t i = 0; i < sides[side].step.game_hashes.count; ++i)
            list(pairing, XXH3_64bits(name_at(&sides[side], i), strlen(name_at(&sides[side], i))), side, i);
}

typedef bool pair_test(const ls_timeline sides[2], const uint32_t places[2]);

/* Those listed with one subject are paired in their order. Empties the list. */
static bool find_first(const ls_timeline sides[2], ls_pairing *pairing, pair_test *differ, uint32_t first[2])
{
    ls_sort_item *items = pairing->order.items;
    const uint32_t count = pairing->order.count;
    pairing->order.count = 0;
    ls_sort(items, items + count, count);
    bool found = false;
    for (uint32_t i = 0, waiting = 0; i < count; ++i) {
        if (items[i].key[0] != items[waiting].key[0]) waiting = i;
        if (items[i].key[1] == 0 || items[waiting].key[1] == 1) continue;
        const uint32_t places[2] = {(uint32_t)items[waiting++].key[2], (uint32_t)items[i].key[2]};
        if ((found && first[0] < places[0]) || !differ(sides, places)) continue;
        memcpy(first, places, sizeof places);
        found = true;
    }
    return found;
}

ls_result ls_compare_results(const ls_timeline sides[2], ls_pairing *pairing, ls_differing_results *found,
                             ls_error *error)
{
    const ls_recorded_step *a = &sides[0].step, *b = &sides[1].step;
    const bool asked = a->queries.count && b->queries.count, hashed = a->game_hashes.count && b->game_hashes.count;
    *found = (ls_differing_results){0};
    if (!asked && !hashed) return LS_OK;
    if (!LS_RESERVE(pairing->allocator, pairing->order, 2 * ((uint64_t)a->item_count + b->item_count)))
        return LS_OUT_OF_MEMORY(error);
    LS_TRY(list_queries(sides, pairing, error));
    found->answer = find_first(sides, pairing, answers_differ, found->answers);
    list_game_hashes(sides, pairing);
    found->game_hash = find_first(sides, pairing, game_hashes_differ, found->game_hashes);
    return LS_OK;
}

void ls_report_answer_pair(ls_report *report, const ls_timeline sides[2], const uint32_t places[2])
{
    ls_recorded_query answers[2];
    char summary[3 * LS_PATH_TEXT_SIZE];
    if (parse_both(sides, places, answers))
        ls_report_answers(report, answers, sides[0].now.state, places[0], ls_text_in(summary, sizeof summary));
}

void ls_report_game_hashes(ls_report *report, const ls_timeline sides[2], const uint32_t places[2])
{
    ls_difference *difference = &report->difference;
    difference->command = places[0];
    ls_text name = ls_text_in(difference->name, sizeof difference->name);
    ls_text_add(&name, "%s", name_at(&sides[0], places[0]));
    for (int side = 0; side < 2; ++side)
        difference->bits[side] = ls_game_hash_of(game_hash_at(&sides[side], places[side]));
    ls_report_line(report, "step", sides[0].now.state);
    ls_text_add(&report->text, "the game hash \"%s\" is %016" PRIx64 " %s, %016" PRIx64 " %s\n", difference->name,
                difference->bits[0], report->sides[0], difference->bits[1], report->sides[1]);
}
