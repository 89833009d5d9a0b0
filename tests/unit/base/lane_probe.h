/* Runs every lane operation on plain arrays. lane_probe.c is compiled once for each back end. */
#pragma once
#include "core/base/backends.h"

enum { PROBE_WIDTH = 16, ROW_FLOATS = 12, ROW_SKIP = 3 };

typedef struct lane_probe {
    /* Given. */
    float a[PROBE_WIDTH], b[PROBE_WIDTH];
    ls_fixed to[PROBE_WIDTH], from[PROBE_WIDTH];
    const void *sources[PROBE_WIDTH]; /* rows, of which eight floats after ROW_SKIP are gathered */
    void *targets[PROBE_WIDTH];       /* rows that they are scattered to */
    /* Computed. */
    float min[PROBE_WIDTH], max[PROBE_WIDTH], root[PROBE_WIDTH], stored[PROBE_WIDTH], selected[PROBE_WIDTH];
    float difference[PROBE_WIDTH], gathered[8][PROBE_WIDTH];
    uint32_t less, equal, unordered; /* a bit for each value */
} lane_probe;

#define DECLARE(suffix, id) void lane_probe_##suffix(lane_probe *probe);
LS_EACH_BACKEND(DECLARE)
#undef DECLARE
