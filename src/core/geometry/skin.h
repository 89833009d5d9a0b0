/* A triangle surface that deforms, sorted into patches of near triangles for its collisions. */
#pragma once
#include "core/geometry/colouring.h"

/* A patch is so many triangles in a row, and a region so many patches. */
enum { LS_PATCH_TRIANGLES = LS_CONSTRAINT_BATCH, LS_REGION_PATCHES = LS_CONSTRAINT_BATCH, LS_PATCH_NEIGHBOURS = 25 };

typedef float ls_batch_column[LS_CONSTRAINT_BATCH];

typedef struct ls_vector_batch {
    ls_batch_column x, y, z;
} ls_vector_batch;

/* Each vertex and edge belongs to one triangle, so that a pair of them is found once. */
typedef struct ls_skin_triangle {
    uint32_t corners[3];
    uint32_t owns; /* bit i for corner i, and bit 3 + i for the edge from it to the next */
} ls_skin_triangle;

typedef struct ls_skin_patch {
    ls_vector_batch centers; /* of its triangles at rest: the sum of each one's corners */
    /* The patches that are all of a piece, have no slivers and share a vertex with this one, itself among them; then
     * LS_NONE. */
    uint32_t neighbours[LS_PATCH_NEIGHBOURS];
    uint32_t owners[6]; /* by bit of `owns`, a bit for each triangle that has it */
    float mean_edge;
} ls_skin_patch;

typedef struct ls_skin {
    const ls_vec3 *rest;
    const ls_skin_triangle *triangles;
    const ls_skin_patch *patches;
    uint32_t vertex_count, triangle_count;
    float mean_edge, longest_edge;
} ls_skin;

LS_KERNEL uint32_t skin_patch_count(const ls_skin *skin)
{
    return u32_divide_up(skin->triangle_count, LS_PATCH_TRIANGLES);
}

LS_KERNEL uint32_t skin_region_count(const ls_skin *skin)
{
    return u32_divide_up(skin_patch_count(skin), LS_REGION_PATCHES);
}

/* One past its last triangle. */
LS_KERNEL uint32_t skin_patch_end(const ls_skin *skin, uint32_t patch)
{
    return u32_min((patch + 1) * LS_PATCH_TRIANGLES, skin->triangle_count);
}

LS_KERNEL bool skin_triangles_touch(const ls_skin_triangle *a, const ls_skin_triangle *b)
{
    bool touch = false;
    for (uint32_t i = 0; i < 3; ++i)
        touch |= (a->corners[i] == b->corners[0]) | (a->corners[i] == b->corners[1]) | (a->corners[i] == b->corners[2]);
    return touch;
}

/* The bytes that ls_skin_build needs: a multiple of LS_ALIGNMENT. */
size_t ls_skin_size(uint32_t triangle_count);
/* There is a triangle, and the indices are in range. The skin points to `vertices` and into `memory`. False is out of
 * memory. */
bool ls_skin_build(const ls_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices, uint32_t triangle_count,
                   void *memory, const ls_allocator *allocator, ls_skin *skin);
