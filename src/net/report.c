/* A desync report is a skippable zstd frame that gives the seats and sizes of two replays, and then the two. */
#include "net/game_state.h"
#include "net/match.h"
#include "replay/text.h"

#include <stdio.h>

#define REPORT_NAME "LSDESYNC"
enum { REPORT_MAGIC = 0x184D2A5D, NAME_BYTES = sizeof REPORT_NAME - 1, HEAD_BYTES = NAME_BYTES + 2 * (4 + 8) };

ls_result ls_desync_report_split(const void *report, size_t size, ls_desync_side sides[2], ls_error *error)
{
    if (!report || !sides) return LS_FAIL(error, LS_ERROR_INVALID, "the report or the place for its sides is NULL");
    ls_reader reader = ls_reader_of(report, size);
    const uint32_t magic = ls_take(&reader, 4), head_bytes = ls_take(&reader, 4);
    const void *name = ls_read_bytes(&reader, NAME_BYTES);
    if (magic != REPORT_MAGIC || head_bytes != HEAD_BYTES || !name || memcmp(name, REPORT_NAME, NAME_BYTES) != 0)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "it is not a desync report");
    for (int side = 0; side < 2; ++side) {
        sides[side] = (ls_desync_side){.seat = ls_take(&reader, 4)};
        sides[side].size = ls_read_uint(&reader, 8);
    }
    for (int side = 0; side < 2; ++side) sides[side].bytes = ls_read_bytes(&reader, sides[side].size);
    if (!reader.failed && !reader.left) return LS_OK;
    return LS_FAIL(error, LS_ERROR_DAMAGED, "the desync report is cut short, or has bytes past its end");
}

static void write_report(ls_writer *report, const uint32_t seats[2], const ls_span replays[2])
{
    if (replays[0].size && replays[1].size) {
        ls_write_uint(report, REPORT_MAGIC, 4);
        ls_write_uint(report, HEAD_BYTES, 4);
        ls_write_bytes(report, REPORT_NAME, NAME_BYTES);
        for (int side = 0; side < 2; ++side) {
            ls_write_uint(report, seats[side], 4);
            ls_write_uint(report, replays[side].size, 8);
        }
    }
    for (int side = 0; side < 2; ++side)
        if (replays[side].size) ls_write_bytes(report, replays[side].bytes, replays[side].size);
}

static ls_result compare(ls_match *match, const uint32_t seats[2], const ls_span replays[2], ls_difference *difference)
{
    ls_replay *opened[2] = {NULL, NULL};
    ls_result result = LS_OK;
    for (int side = 0; side < 2 && result == LS_OK; ++side) {
        char name[32];
        (void)snprintf(name, sizeof name, "seat %u", seats[side]);
        const char *run = side ? "the second run" : "the first run";
        result = ls_replay_open_memory(replays[side].bytes, replays[side].size, seats[0] == seats[1] ? run : name,
                                       &match->allocator, &opened[side], &match->error);
    }
    if (result == LS_OK) result = ls_replay_diff(opened[0], opened[1], NULL, difference, &match->error);
    for (int side = 0; side < 2; ++side) ls_replay_close(opened[side]);
    return result;
}

/* A replay has only the hashes of the game's states, but the peers have exchanged the bytes. */
static void describe_game_states(const ls_match *match, const ls_span games[2], ls_text *text)
{
    ls_reader readers[2] = {ls_reader_of(games[0].bytes, games[0].size), ls_reader_of(games[1].bytes, games[1].size)};
    for (uint32_t i = 0; i < match->def.state_count; ++i) {
        const ls_span own = ls_read_part(&readers[0]), theirs = ls_read_part(&readers[1]);
        size_t at = 0;
        while (at < own.size && at < theirs.size && own.bytes[at] == theirs.bytes[at]) ++at;
        if (at < own.size || at < theirs.size)
            ls_text_add(text, "the game's state \"%s\" first differs at byte %u\n", match->states[i].name,
                        (unsigned)at);
    }
}

static void announce(ls_match *match, uint32_t seat, uint64_t step, const ls_difference *difference)
{
    char place[sizeof difference->section + sizeof difference->name + sizeof difference->field + 64] = "";
    ls_text text = ls_text_in(place, sizeof place);
    if (difference->kind == LS_DIFFERENCE_GAME) ls_text_add(&text, ", in the game's state \"%s\"", difference->name);
    if (difference->objects)
        ls_text_add(&text, ", in %s: key %" PRIu64 " %s", difference->section, difference->key, difference->field);
    if (seat == match->def.seat)
        ls_notify(match, LS_NOTICE_DESYNC, seat, difference->kind, step,
                  "step %" PRIu64 " gave another state when it was run again%s", step, place);
    else
        ls_notify(match, LS_NOTICE_DESYNC, seat, difference->kind, step, "step %" PRIu64 ": a desync with seat %u%s",
                  step, seat, place);
}

ls_result ls_report_desync(ls_match *match, uint32_t seat, uint64_t step, const ls_span cargo[2], const char *lack)
{
    const uint32_t seats[2] = {match->def.seat, seat};
    ls_span games[2], replays[2];
    for (int side = 0; side < 2; ++side) {
        ls_reader reader = ls_reader_of(cargo[side].bytes, cargo[side].size);
        games[side] = ls_read_part(&reader);
        replays[side] = ls_read_part(&reader);
    }
    ls_difference difference = {.size = sizeof difference};
    bool compared = replays[0].size && replays[1].size;
    if (compared) {
        const ls_result result = compare(match, seats, replays, &difference);
        if (result == LS_ERROR_MEMORY) return result;
        compared = result == LS_OK;
        if (!compared) {
            difference = (ls_difference){.size = sizeof difference};
            replays[1].size = 0;
            lack = match->error.message;
        }
    }
    const size_t length = strlen(difference.text);
    ls_text text = ls_text_in(difference.text + length, sizeof difference.text - length);
    if (compared)
        describe_game_states(match, games, &text);
    else
        ls_text_add(&text, "the evidence about seat %u is incomplete: %s\n", seat, *lack ? lack : "it is malformed");

    ls_writer report = {.allocator = &match->allocator};
    write_report(&report, seats, replays);
    if (report.failed) {
        ls_writer_free(&report);
        return LS_OUT_OF_MEMORY(&match->error);
    }
    ls_inquiry *inquiry = &match->inquiry;
    ls_writer_free(&inquiry->report);
    inquiry->report = report;
    inquiry->difference = difference;
    inquiry->desync =
        (ls_desync){sizeof(ls_desync), seat, step, &inquiry->difference, report.bytes.items, report.bytes.count};
    ++match->counts.desyncs;
    announce(match, seat, step, &difference);
    return LS_OK;
}
