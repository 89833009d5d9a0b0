/* A solid mesh while it is cooked. The stages that return a bool give false if memory is refused. */
#pragma once
#include "core/base/bytes.h"
#include "core/base/sort.h"
#include "core/geometry/solid/field.h"

/* Faces that hang together. */
typedef struct ls_solid_part {
    float area, open_area, volume;
    bool is_sheet, is_turned;
} ls_solid_part;

/* An edge along which no face runs the other way. */
typedef struct ls_rim_edge {
    uint32_t tail, head, face;
} ls_rim_edge;

typedef struct ls_solid_draft {
    const ls_allocator *allocator;
    float size; /* the longest side of the caller's mesh */
    LS_ARRAY(ls_vec3) vertices;
    /* The caller's faces keep their places, and added ones follow. A dropped face has vertex 0 at each corner. */
    ls_u32_array indices;
    ls_byte_array materials;
    ls_u32_array part_of; /* by face */
    LS_ARRAY(ls_solid_part) parts;
    LS_ARRAY(ls_rim_edge) rims;
    ls_solid_mesh_repairs repairs;
    LS_ARRAY(ls_sort_item) sorted; /* scratch, as is the next */
    ls_u32_array links;
} ls_solid_draft;

static inline uint32_t face_count(const ls_solid_draft *draft)
{
    return draft->materials.count;
}

static inline uint32_t *face_at(const ls_solid_draft *draft, uint32_t face)
{
    return draft->indices.items + 3 * (size_t)face;
}

static inline bool face_is_dropped(const ls_solid_draft *draft, uint32_t face)
{
    return face_at(draft, face)[0] == face_at(draft, face)[1];
}

static inline void face_turn(const ls_solid_draft *draft, uint32_t face)
{
    uint32_t *at = face_at(draft, face);
    const uint32_t second = at[1];
    at[1] = at[2];
    at[2] = second;
}

/* Twice its area, along its normal. */
static inline ls_vec3 face_area(const ls_solid_draft *draft, uint32_t face)
{
    const uint32_t *at = face_at(draft, face);
    const ls_vec3 *vertices = draft->vertices.items;
    return triangle_area((const ls_vec3[]){vertices[at[0]], vertices[at[1]], vertices[at[2]]});
}

static inline ls_solid_part *part_of(const ls_solid_draft *draft, uint32_t face)
{
    return &draft->parts.items[draft->part_of.items[face]];
}

/* Disjoint sets, each named by its lowest member. */
static inline bool sets_start(const ls_allocator *allocator, ls_u32_array *sets, uint32_t count)
{
    if (!LS_RESIZE(allocator, *sets, count)) return false;
    for (uint32_t i = 0; i < count; ++i) sets->items[i] = i;
    return true;
}

static inline uint32_t set_of(const ls_u32_array *sets, uint32_t member)
{
    uint32_t *above = sets->items;
    while (above[member] != member) member = above[member] = above[above[member]];
    return member;
}

static inline void sets_join(const ls_u32_array *sets, uint32_t a, uint32_t b)
{
    const uint32_t first = set_of(sets, a), second = set_of(sets, b);
    sets->items[u32_max(first, second)] = u32_min(first, second);
}

/* Makes room to sort that many items, and empties `sorted`. */
static inline bool sorting_start(ls_solid_draft *draft, uint32_t count)
{
    draft->sorted.count = 0;
    return LS_RESERVE(draft->allocator, draft->sorted, 2 * (uint64_t)count + 1);
}

static inline void sorting_finish(const ls_solid_draft *draft)
{
    ls_sort(draft->sorted.items, draft->sorted.items + draft->sorted.count, draft->sorted.count);
}

/* The end of the run of equal keys that starts at `first`. */
static inline uint32_t sorted_run_end(const ls_solid_draft *draft, uint32_t first)
{
    const ls_sort_item *items = draft->sorted.items;
    uint32_t end = first + 1;
    while (end < draft->sorted.count && memcmp(items[end].key, items[first].key, sizeof items->key) == 0) ++end;
    return end;
}

/* Copies the mesh, welds its vertices, and drops faces that collapse or repeat. */
bool ls_solid_weld(ls_solid_draft *draft, const ls_mesh_def *def);

/* Winds neighbouring faces alike, and finds the parts and their rims. */
bool ls_solid_find_parts(ls_solid_draft *draft);

/* Closes small holes, and marks the parts that are left open as sheets. */
bool ls_solid_close_holes(ls_solid_draft *draft, float largest_hole);

/* Gives each sheet a back and sides, `thickness` metres behind it. */
bool ls_solid_thicken_sheets(ls_solid_draft *draft, float thickness);

/* Marks the closed parts that are inside out, but not those that line a cavity, and turns them. `mesh` is the draft as
 * it is. Returns whether there were any. */
bool ls_solid_turn_parts(ls_solid_draft *draft, const ls_surface *mesh);

/* The grid while it is cooked. */
typedef struct ls_field_draft {
    ls_solid solid;
    LS_ARRAY(int8_t) samples;
    LS_ARRAY(int8_t) windings; /* by sample: how many parts hold it */
} ls_field_draft;

bool ls_solid_sample(const ls_allocator *allocator, const ls_surface *mesh, uint32_t resolution, ls_field_draft *field);

/* Fills in the mass properties and the thickness. False if there is no volume. */
bool ls_solid_integrate(const ls_surface *mesh, ls_field_draft *field);
