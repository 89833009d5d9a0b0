/* A mesh while it is cooked. Each stage returns false if memory is refused. */
#pragma once
#include "core/base/bytes.h"
#include "core/geometry/surface/layout.h"

/* In the bytes of a node, a branch that is a node rather than a leaf's size. */
enum { LS_MESH_INNER = 255 };

enum { LS_MESH_VERTEX_BYTES = 12, LS_MESH_TRIANGLE_BYTES = 18 };
/* Within the bytes of a triangle. */
enum { LS_MESH_NUMBER_AT = 12, LS_MESH_MATERIAL_AT = 16, LS_MESH_RIM_AT = 17 };

typedef struct ls_draft_triangle {
    float middle[3]; /* twice the middle of its bounds */
    uint32_t number;
} ls_draft_triangle;

typedef struct ls_mesh_triangle {
    uint32_t corners[3];
    uint32_t number;
    uint8_t material;
    bool has_rim;
} ls_mesh_triangle;

typedef struct ls_mesh_draft {
    const ls_allocator *allocator;
    LS_ARRAY(ls_draft_triangle) order; /* those with area */
    ls_writer tree;
    LS_ARRAY(ls_vec3) vertices;
    LS_ARRAY(ls_mesh_triangle) triangles;
} ls_mesh_draft;

/* Both are squares: of width over length, and of twice the area. */
#define LS_LEAST_SLENDERNESS 1e-12f
#define LS_LEAST_AREA 1e-30f

/* False if it is thinner than a millionth of its length, or too small to compute with. */
static inline bool triangle_has_area(const ls_vec3 corners[3])
{
    float longest = 0.0f;
    for (uint32_t i = 0; i < 3; ++i) {
        const ls_vec3 edge = vec3_sub(corners[next_corner(i)], corners[i]);
        longest = float_max(longest, vec3_dot(edge, edge));
    }
    const ls_vec3 area = triangle_area(corners);
    return vec3_dot(area, area) > float_max(LS_LEAST_SLENDERNESS * longest * longest, LS_LEAST_AREA);
}

static inline void mesh_def_corners(const ls_mesh_def *def, uint32_t number, ls_vec3 corners[3])
{
    for (size_t i = 0; i < 3; ++i) corners[i] = vec3_stored(def->vertices[def->indices[3 * (size_t)number + i]]);
}

/* An empty hash table with open addressing, which that many items leave at most half full. Which item is found must
 * never depend on the hash, as byte order changes that. */
bool ls_mesh_table_make(const ls_allocator *allocator, ls_u32_array *table, uint32_t items);

static inline uint32_t *mesh_table_slot(const ls_u32_array *table, uint32_t hash)
{
    return &table->items[hash & (table->count - 1)];
}

/* Sorts `order` by leaf, and writes `tree`. */
bool ls_mesh_build_tree(ls_mesh_draft *draft);

/* Fills `triangles` in that order, and `vertices` with each place once, in the order of first use. */
bool ls_mesh_weld(ls_mesh_draft *draft, const ls_mesh_def *def);

bool ls_mesh_mark_rims(ls_mesh_draft *draft);
