/* A cloth's asset. Its bytes are only a mesh; all else is worked out on loading. */
#pragma once
#include "core/base/bytes.h"
#include "core/geometry/colouring.h"
#include "core/geometry/skin.h"

#include <lockstep/cloth.h>

/* A panel is a triangle and the far corners of the three beside it, with the constraints along and across its sides.
 * Each side is in one panel, so on a regular mesh every other triangle is one. These are a batch of them. */
typedef struct ls_panel_batch {
    /* The corners, and then what lies across the side from each to the next: or if nothing, that corner again. */
    uint32_t points[6][LS_CONSTRAINT_BATCH];
    /* Negative for a diagonal that resists shear, and 0 for a side that is another panel's. */
    float lengths[3][LS_CONSTRAINT_BATCH];
    /* The bend across a side is a sum of the ways from its start: to its end, to the third corner and to the far one.
     * These are their weights, and its length at rest. */
    float bends[3][4][LS_CONSTRAINT_BATCH];
} ls_panel_batch;

/* A chord keeps two points, several edges apart, within the length of the way between them. A substep passes a load
 * about one constraint along, so chords carry it many times as far as edges do. */
typedef struct ls_chord_batch {
    uint32_t points[2][LS_CONSTRAINT_BATCH];
    float lengths[LS_CONSTRAINT_BATCH];
} ls_chord_batch;

/* For each of a batch of vertices, the ends of two lines that cross near it and give its normal. */
typedef struct ls_span_batch {
    uint32_t points[4][LS_CONSTRAINT_BATCH];
} ls_span_batch;

typedef struct ls_cloth {
    ls_skin skin; /* with the vertices, and the counts */
    const uint32_t *indices;
    const float *inverse_shares;
    const uint32_t *fan_starts; /* in `fans`, by vertex, and one more */
    const uint32_t *fans;       /* the other two corners of each triangle at a vertex */
    const ls_panel_batch *panels;
    const ls_chord_batch *chords;
    const ls_span_batch *spans;
    ls_colouring colouring, chord_colouring;
    float area;
    float fineness; /* the mean of one over the length of an edge, times the inverse share of its end */
} ls_cloth;

/* Whether it is large and broad enough for its angles to be found. */
bool ls_cloth_triangle_is_sound(const ls_vec3 *vertices, const uint32_t corners[3]);

/* As for the other kinds, in asset_format.h. */
ls_result ls_cloth_measure(ls_reader reader, const ls_allocator *allocator, size_t *memory_size, ls_error *error);
ls_result ls_cloth_read(ls_reader reader, void *memory, const ls_allocator *allocator, ls_cloth *cloth,
                        ls_error *error);

/* NULL if the asset is no cloth. Valid while the asset lives. */
const ls_cloth *ls_asset_cloth(const ls_asset *asset);

/* Which triangles are panels. Start with all zero. */
typedef struct ls_panel_plan {
    ls_u32_array points; /* six for each panel */
    ls_u32_array sides;  /* bit i if it has side i, and bit 3 + i if that is a diagonal */
    ls_u32_array order, starts;
} ls_panel_plan;

/* False is out of memory. Free the plan either way. */
bool ls_plan_panels(const ls_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices, uint32_t triangle_count,
                    const ls_allocator *allocator, ls_panel_plan *plan);
void ls_panel_plan_free(ls_panel_plan *plan, const ls_allocator *allocator);
/* `batches` is all zero. */
void ls_fill_panels(const ls_panel_plan *plan, const ls_vec3 *vertices, uint32_t vertex_count, ls_panel_batch *batches);

/* A mesh, with the `fans` of ls_cloth as its corners. */
typedef struct ls_cloth_fans {
    const ls_vec3 *vertices;
    const uint32_t *starts, *corners;
    uint32_t vertex_count;
} ls_cloth_fans;

/* As for panels. */
typedef struct ls_chord_plan {
    ls_u32_array points; /* two for each chord */
    LS_ARRAY(float) lengths;
    ls_u32_array order, starts;
} ls_chord_plan;

bool ls_plan_chords(const ls_cloth_fans *mesh, const ls_allocator *allocator, ls_chord_plan *plan);
void ls_chord_plan_free(ls_chord_plan *plan, const ls_allocator *allocator);
void ls_fill_chords(const ls_chord_plan *plan, uint32_t vertex_count, ls_chord_batch *batches);
/* `batches` is all zero. */
void ls_fill_spans(const ls_cloth_fans *mesh, ls_span_batch *batches);
