/* What a set of replays exercises, measured against the library's own tables. */
#pragma once
#include "replay/recorded_query.h"

#include "core/world/commands.h"

/* The elements of a longer field count as one. */
enum { COVERED_ELEMENTS = 6, MOST_QUERY_KINDS = 32 };
/* The layouts are the sections', and then these. */
enum { COVERS_QUERIES = LS_SECTION_COUNT, COVERS_QUERY_SHAPES, COVERS_HITS, COVERED_LAYOUTS };

typedef struct field_coverage {
    uint64_t first[COVERED_ELEMENTS]; /* the first value that was not 0 */
    bool varied[COVERED_ELEMENTS];    /* there was another such */
    uint64_t small_values;            /* a bit for each value below 64 */
    uint64_t bits;                    /* of all values together */
} field_coverage;

/* It starts all zero, and may be copied. */
typedef struct coverage {
    bool commands[LS_COMMAND_TYPES];
    uint32_t answered_modes[MOST_QUERY_KINDS]; /* a bit for each mode in which that kind has found something */
    field_coverage fields[COVERED_LAYOUTS][LS_MAX_FIELDS];
} coverage;

/* Plays the replay, which must verify. */
void coverage_add(coverage *seen, ls_replay *replay);

/* Counts what is missing, and names as much of it as fits. Wanted are each command; each kind of query, finding
 * something in each mode; each value of a `type` and each bit of `flags`; and for every other field two values besides
 * 0, so that one is not its default, or else both 0 and 1. */
uint32_t coverage_gaps(const coverage *seen, char *text, size_t size);
