/* Prepares an artist's geometry for physics. See docs/cooking.md.
 *
 * Any thread may call these at any time, and each gives the same bits on every machine. Lengths are in metres. */
#pragma once
#include "shape.h"

/* Made by ls_mesh_clean, and only to be read. */
typedef struct ls_clean_mesh {
    const uint32_t *source_triangles; /* for each triangle, its place in the mesh that was given; rising */
    uint32_t welded_vertices;         /* merged into another */
    uint32_t unused_vertices;         /* named by no triangle that is left */
    uint32_t degenerate_triangles;    /* with no area, after welding */
    uint32_t duplicate_triangles;     /* with the corners and the front of an earlier one */
    uint32_t reserved[8];
    ls_mesh_def mesh; /* ready for ls_mesh_create, with its vertices in the order of first use; last, as it may grow */
} ls_clean_mesh;

/* Merges each vertex into the first that is kept within `weld_distance` of it, which is from 0 to 100, so none moves
 * farther than that. Then drops degenerate and duplicate triangles, and unused vertices. Keeps no pointer into `def`.
 * Errors are as for ls_mesh_create. */
LS_API ls_result ls_mesh_clean(const ls_mesh_def *def, float weld_distance, const ls_allocator *allocator,
                               ls_clean_mesh **cleaned, ls_error *error);
/* NULL is ignored. */
LS_API void ls_clean_mesh_destroy(ls_clean_mesh *cleaned);

/* As ls_hull_create, but keeps at most `max_vertices` of the points: from 4 to LS_MAX_HULL_VERTICES. The result lies
 * within their true hull. `shortfall`, unless NULL, gets the farthest that any point lies beyond a face's plane. */
LS_API ls_result ls_hull_simplify(const ls_vec3 *points, uint32_t count, uint32_t max_vertices,
                                  const ls_allocator *allocator, ls_asset **hull, float *shortfall, ls_error *error);

/* Fits a tight shape of `shape->type` round the points: LS_SHAPE_BOX, LS_SHAPE_SPHERE or LS_SHAPE_CAPSULE. Sets its
 * sizes, position and rotation, and leaves its other fields. The points may be flat, since no size comes out under
 * 0.1 mm; otherwise errors are as for ls_hull_create, and leave `shape` as it was. */
LS_API ls_result ls_shape_fit(const ls_vec3 *points, uint32_t count, const ls_allocator *allocator, ls_shape_def *shape,
                              ls_error *error);
