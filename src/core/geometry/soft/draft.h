/* A soft mesh while it is cooked. The stages that return a bool give false if memory is refused. */
#pragma once
#include "core/geometry/soft/soft_mesh.h"
#include "core/geometry/solid/draft.h"

/* Grains that hang together in one box of the lattice. */
typedef struct ls_draft_cell {
    uint32_t place;
    float fill;
    uint64_t grains;
} ls_draft_cell;

/* Where a vertex is held: a grain of the solid that it touches. */
typedef struct ls_grain {
    uint32_t box, bit;
} ls_grain;

typedef struct ls_soft_draft {
    const ls_allocator *allocator;
    ls_geometry solid;
    ls_vec3 origin, spacing;
    uint32_t counts[3]; /* of the lattice's boxes */

    LS_ARRAY(ls_vec3) vertices;
    ls_u32_array indices;
    LS_ARRAY(ls_grain) holds; /* by vertex */

    /* By box: the grains whose middles are inside, those that hold any of the solid, and where its cells start. */
    LS_ARRAY(uint64_t) inside, touched;
    ls_u32_array cell_starts;
    LS_ARRAY(ls_draft_cell) cells;
    ls_u32_array corners; /* eight points for each cell, without mirroring */
    ls_u32_array point_places;
} ls_soft_draft;

static inline uint32_t box_count(const ls_soft_draft *draft)
{
    return draft->counts[0] * draft->counts[1] * draft->counts[2];
}

static inline uint32_t box_at(const ls_soft_draft *draft, uint32_t x, uint32_t y, uint32_t z)
{
    return (z * draft->counts[1] + y) * draft->counts[0] + x;
}

static inline ls_vec3 in_cells(const ls_soft_draft *draft, ls_vec3 point)
{
    return vec3_divide(vec3_sub(point, draft->origin), draft->spacing);
}

/* Gives the vertices and indices: the solid's triangles, split until no edge is longer than that. */
ls_result ls_soft_make_surface(ls_soft_draft *draft, float longest_edge, ls_error *error);
/* Gives `inside`, `touched` and `holds`. */
bool ls_soft_find_grains(ls_soft_draft *draft);
/* Gives the cells, and their points, which two share only if the solid joins them. */
ls_result ls_soft_make_cells(ls_soft_draft *draft, ls_error *error);
