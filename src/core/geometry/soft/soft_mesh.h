/* The asset of a soft body: cells of a lattice, each cut into five tetrahedra, and a surface embedded in those.
 *
 * Bits 0, 1 and 2 of a corner's number say which side of the cell it is on along x, y and z. Every other cell is
 * mirrored in x, so that the tetrahedra of neighbours meet face to face. */
#pragma once
#include "core/base/bytes.h"
#include "core/geometry/colouring.h"
#include "core/geometry/skin.h"

#include <lockstep/soft_body.h>

enum { LS_CELL_CORNERS = 8, LS_CELL_FACES = 6, LS_CELL_TETRAHEDRA = 5, LS_CENTRAL_TETRAHEDRON = 4 };
enum { LS_MAX_SOFT_CELLS = LS_MAX_SOFT_MESH_TETRAHEDRA / LS_CELL_TETRAHEDRA };
enum { LS_POINT_BYTES = 32 };
/* A cell has this many grains along each side: grain (x, y, z) is bit x + 4 y + 16 z of a mask. */
enum { LS_CELL_GRAINS = 4 };

#define LS_MIN_CELL_SIDE 2e-5f
#define LS_MIN_CELL_FILL 1e-6f
#define LS_MAX_CELL_FILL 4.0f

/* A point's part in a vertex. */
typedef struct ls_vertex_link {
    uint32_t vertex;
    float weight;
} ls_vertex_link;

typedef struct ls_soft_mesh {
    ls_vec3 origin, spacing; /* of the lattice */
    ls_box bounds;           /* of the surface */
    float volume;
    float widest; /* from any triangle's middle to its corner */
    uint32_t point_count, cell_count, vertex_count, triangle_count, bearer_count, link_count;

    ls_vec3 *points;
    float *inverse_shares; /* a full cell's mass over the point's */

    /* By cell, and padded to a batch with empty cells on point 0. */
    uint32_t *corners;     /* a column for each corner, after mirroring */
    uint32_t *corner_rows; /* those times LS_POINT_BYTES, which spares the kernel a shift for each */
    float *fills;          /* how much of it is solid */
    float *hands;          /* -1 if it is mirrored, and otherwise 1 */
    uint32_t *places;      /* its lowest corner, as place_in_lattice gives it; they never fall */
    uint64_t *grains;      /* those that hold any of the solid, without mirroring */
    uint32_t *neighbours;  /* six for each: the cell that shares that face, or else itself */
    /* For each point, 3 * (8 * cell + corner) of wherever it is used. */
    uint32_t *use_starts, *uses;

    ls_embedding *embeddings; /* padded to a batch with ones of no weight */
    ls_vec3 *vertices;
    uint32_t *triangles;
    /* The points that have a part in any vertex, and those parts. */
    uint32_t *bearers, *link_starts;
    ls_vertex_link *links;
    ls_skin skin;
    unsigned char *skin_memory;
} ls_soft_mesh;

enum { LS_PLACE_BITS = 10 };

static inline uint32_t place_in_lattice(uint32_t x, uint32_t y, uint32_t z)
{
    return (z << LS_PLACE_BITS | y) << LS_PLACE_BITS | x;
}

static inline uint32_t place_along(uint32_t place, uint32_t axis)
{
    return place >> LS_PLACE_BITS * axis & ((1U << LS_PLACE_BITS) - 1);
}

static inline ls_vec3 place_vector(uint32_t place)
{
    return vec3_of((float)place_along(place, 0), (float)place_along(place, 1), (float)place_along(place, 2));
}

/* What is added to a cell's place to give that of its corner, without mirroring. */
static inline uint32_t corner_place(uint32_t corner)
{
    return place_in_lattice(corner & 1, corner >> 1 & 1, corner >> 2);
}

static inline uint32_t place_is_mirrored(uint32_t place)
{
    return (place_along(place, 0) + place_along(place, 1) + place_along(place, 2)) & 1;
}

/* Each of the first four is a corner and its neighbours along x, y and z. The fifth lies between them. */
LS_KERNEL uint32_t tetrahedron_corner(uint32_t tetrahedron, uint32_t index)
{
    if (tetrahedron == LS_CENTRAL_TETRAHEDRON) return 0x7421U >> 4 * index & 7;
    return (0x6530U >> 4 * tetrahedron & 7) ^ (1U << index >> 1);
}

/* Six times its volume. */
LS_KERNEL float tetrahedron_size(ls_vec3 a, ls_vec3 b, ls_vec3 c, ls_vec3 d)
{
    return vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), vec3_sub(d, a));
}

/* Given the tetrahedron's number in the whole mesh. */
static inline uint32_t tetrahedron_point(const ls_soft_mesh *mesh, uint32_t tetrahedron, uint32_t index)
{
    const size_t corner = tetrahedron_corner(tetrahedron % LS_CELL_TETRAHEDRA, index);
    return mesh->corners[corner * padded_to_batch(mesh->cell_count) + tetrahedron / LS_CELL_TETRAHEDRA];
}

/* Which tetrahedron of the cell at that place holds, or is nearest, a point that is given in cells from the lattice's
 * origin. It also writes the point's weights there. */
uint32_t ls_weigh_in_cell(uint32_t place, ls_vec3 point, float weights[4]);

/* As for the other kinds, in asset_format.h. The memory is all zero. */
ls_result ls_soft_mesh_measure(ls_reader reader, size_t *memory_size, ls_error *error);
ls_result ls_soft_mesh_read(ls_reader reader, void *memory, const ls_allocator *allocator, ls_soft_mesh *mesh,
                            ls_error *error);
/* Fills in all that the bytes do not hold. */
ls_result ls_soft_mesh_derive(ls_soft_mesh *mesh, ls_error *error);

/* NULL if the asset is no soft mesh. Valid while the asset lives. */
const ls_soft_mesh *ls_asset_soft_mesh(const ls_asset *asset);
