/* Cooking a convex shape into chunks and the bonds between them, for destruction.h. A fracture is an asset: it never
 * changes, has the same bytes on every machine, and any thread may cook or read one at any time. */
#pragma once
#include "asset.h"
#include "shape.h"

#define LS_MAX_CHUNKS LS_MAX_SHAPES_PER_BODY
#define LS_MAX_BONDS 16384

typedef struct ls_fracture_def {
    uint32_t size;
    uint32_t flags; /* 0 */
    uint64_t seed;  /* 0 */
    /* A chunk is the part of the shape that is nearer to its site than to any other. These are in the body's frame and
     * within the shape. With NULL they are scattered evenly, from the seed. */
    const ls_vec3 *sites;
    uint32_t count; /* of chunks, 1 to LS_MAX_CHUNKS; 32 */
} ls_fracture_def;

enum {
    /* The chunks of a plate, such as a wall or a pane, are cut square to its faces, so that one that is struck can
     * slide out. With this they are cut at any angle, as in a thick shape, and tend to stay wedged. */
    LS_FRACTURE_INTERLOCKED = 1 << 0
};

LS_API void ls_fracture_def_init(ls_fracture_def *def, uint32_t size);

static inline ls_fracture_def ls_fracture_default(void)
{
    ls_fracture_def def;
    ls_fracture_def_init(&def, sizeof def);
    return def;
}

/* Only the shape's geometry and pose are read. A round shape is first made a hull with 16 sides, whose corners lie on
 * it. LS_ERROR_INVALID for a shape that is not convex, a site outside it or at another's place, or chunks too small to
 * be hulls; LS_ERROR_LIMIT for too many chunks or bonds. The caller holds one reference to the result. */
LS_API ls_result ls_fracture_create(const ls_shape_def *shape, const ls_fracture_def *def,
                                    const ls_allocator *allocator, ls_asset **fracture, ls_error *error);

/* Chunks are numbered from 1, and are the shapes of those numbers. Chunk n is at n - 1 in an array. */
typedef struct ls_chunk {
    ls_asset *hull;   /* valid while the fracture lives */
    ls_vec3 position; /* of the hull's origin, in the frame of the whole; it is not turned */
    float volume;     /* m^3 */
} ls_chunk;

/* The face that two chunks share. */
typedef struct ls_bond {
    uint32_t chunk_a, chunk_b; /* A is the lower number */
    ls_vec3 center;            /* from the origin of chunk A's hull */
    float area;                /* m^2 */
} ls_bond;

/* Each array is valid while the asset lives. NULL, with a count of 0, if the asset is no fracture. */
LS_API const ls_chunk *ls_fracture_chunks(const ls_asset *fracture, uint32_t *count);
/* By rising chunk A, and then B. */
LS_API const ls_bond *ls_fracture_bonds(const ls_asset *fracture, uint32_t *count);
