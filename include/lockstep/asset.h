/* Cooked geometry. An asset never changes, and any threads and worlds may share it. */
#pragma once
#include "math.h"

typedef struct ls_asset ls_asset;

/* The XXH3-128 of the asset's portable bytes. */
typedef struct ls_asset_name {
    uint64_t low, high;
} ls_asset_name;

/* A hull is cooked from up to LS_MAX_HULL_POINTS, and keeps up to LS_MAX_HULL_VERTICES of them, the farthest first. */
#define LS_MAX_HULL_POINTS 1000000
#define LS_MAX_HULL_VERTICES 255

/* Cooks the convex hull of the points, in metres. Duplicates and inner points are dropped and coplanar faces merged.
 * Points that enclose no volume are LS_ERROR_INVALID. The caller holds one reference to the result. */
LS_API ls_result ls_hull_create(const ls_vec3 *points, uint32_t count, const ls_allocator *allocator, ls_asset **hull,
                                ls_error *error);

/* Material numbers run from 0 to 254. In a height field, this one marks a cell with no triangles. */
#define LS_HOLE 255

#define LS_MAX_MESH_TRIANGLES 8000000
#define LS_MAX_MESH_VERTICES 24000000

typedef struct ls_mesh_def {
    uint32_t size; /* sizeof(ls_mesh_def) */
    uint32_t vertex_count;
    const ls_vec3 *vertices;  /* metres, each coordinate within 10 km */
    const uint32_t *indices;  /* three for each triangle, counter-clockwise from its front */
    const uint8_t *materials; /* one for each triangle; NULL makes them all 0 */
    uint32_t triangle_count;
} ls_mesh_def;

/* Cooks a triangle mesh, and keeps no pointer to the arrays. Vertices at one place count as one. Triangles with no area
 * are never hit; the others are reported by their place in `indices`. Too many is LS_ERROR_LIMIT. A bad vertex, index
 * or material, or no triangle with area, is LS_ERROR_INVALID. The caller holds one reference to the result. Any thread
 * may cook at any time. */
LS_API ls_result ls_mesh_create(const ls_mesh_def *def, const ls_allocator *allocator, ls_asset **mesh,
                                ls_error *error);

#define LS_MAX_SOLID_MESH_TRIANGLES 1000000
#define LS_MIN_SOLID_MESH_RESOLUTION 4
#define LS_MAX_SOLID_MESH_RESOLUTION 256

/* What cooking a solid mesh had to put right. */
typedef struct ls_solid_mesh_repairs {
    uint32_t dropped_triangles; /* repeated, or with two corners at one place */
    uint32_t turned_triangles;  /* times that one was turned round, to match its neighbours or to face outward */
    uint32_t closed_holes;
    uint32_t thickened_sheets;
    uint32_t reserved[4];
} ls_solid_mesh_repairs;

typedef struct ls_solid_mesh_def {
    uint32_t size;
    /* Cells of the distance field along the mesh's longest side; 32. Contacts are exact at any resolution. */
    uint32_t resolution;
    /* A part's holes are closed if together they span at most this share of its area, from 0 to 0.5; 0.1. */
    float largest_hole;
    /* A part that is more open is a sheet, and gets a back this far behind it. It is a share of the mesh's longest
     * side, from 0.001 to 0.25; 0.02. With 0, a sheet is an error. */
    float sheet_thickness;
    ls_solid_mesh_repairs *repairs; /* filled in on success; NULL */
} ls_solid_mesh_def;

LS_API void ls_solid_mesh_def_init(ls_solid_mesh_def *def, uint32_t size);

static inline ls_solid_mesh_def ls_solid_mesh_default(void)
{
    ls_solid_mesh_def def;
    ls_solid_mesh_def_init(&def, sizeof def);
    return def;
}

/* Cooks a mesh that has an inside, and so can be concave and move: its triangles, a signed distance field and its mass
 * properties. `def` may be NULL. Triangles may be wound either way, and parts may overlap. The triangles that repairs
 * add are numbered from `triangle_count` on. A mesh under 1 mm long, or with no volume, is LS_ERROR_INVALID. Other
 * errors, ownership and threads are as for ls_mesh_create. */
LS_API ls_result ls_solid_mesh_create(const ls_mesh_def *mesh, const ls_solid_mesh_def *def,
                                      const ls_allocator *allocator, ls_asset **solid_mesh, ls_error *error);

/* Along each side. */
#define LS_MAX_HEIGHT_FIELD_SAMPLES 8193

/* Sample (column, row) lies at x = column * cell_size_x and z = row * cell_size_z, and its height is its y. It is the
 * first corner of cell (column, row), whose two triangles face up and meet on the diagonal that avoids that corner.
 * They are numbered 2 * (row * (columns - 1) + column) and one more. */
typedef struct ls_height_field_def {
    uint32_t size;                  /* sizeof(ls_height_field_def) */
    uint32_t columns, rows;         /* of samples, at least 2 of each */
    float cell_size_x, cell_size_z; /* metres: at least 0.1 mm, and the whole field at most 10 km */
    const float *heights;           /* columns * rows, row after row; metres, within 10 km */
    const uint8_t *materials;       /* (columns - 1) * (rows - 1), likewise; NULL makes them all 0 */
} ls_height_field_def;

/* Errors, ownership and threads are as for ls_mesh_create. */
LS_API ls_result ls_height_field_create(const ls_height_field_def *def, const ls_allocator *allocator,
                                        ls_asset **height_field, ls_error *error);

/* Reads what ls_asset_bytes gave, on any machine. The bytes are untrusted: bad ones are LS_ERROR_DAMAGED. */
LS_API ls_result ls_asset_load(const void *bytes, size_t size, const ls_allocator *allocator, ls_asset **asset,
                               ls_error *error);

/* Likewise, but keeps no copy: the bytes must stay as they are until `give_back`, which may be NULL, is called by the
 * thread that releases the last reference. After an error it is not called. */
LS_API ls_result ls_asset_load_in_place(const void *bytes, size_t size, void (*give_back)(void *context), void *context,
                                        const ls_allocator *allocator, ls_asset **asset, ls_error *error);

/* The portable bytes, valid while the asset lives. */
LS_API const void *ls_asset_bytes(const ls_asset *asset, size_t *size);
LS_API ls_asset_name ls_asset_get_name(const ls_asset *asset);

enum {
    LS_ASSET_HULL = 1,
    LS_ASSET_MESH = 2,
    LS_ASSET_HEIGHT_FIELD = 3,
    LS_ASSET_SOLID_MESH = 4,
    LS_ASSET_FRACTURE = 5,
    LS_ASSET_CLOTH = 6,
    LS_ASSET_SOFT_MESH = 7
};

#define LS_NO_SHAPE_TYPE UINT32_MAX

/* Counts that do not apply to the asset's kind are 0. */
typedef struct ls_asset_info {
    uint32_t size;       /* set it to sizeof(ls_asset_info) */
    uint32_t kind;       /* LS_ASSET_HULL and so on */
    uint32_t shape_type; /* the LS_SHAPE_* that takes it; for a deformable's asset, LS_NO_SHAPE_TYPE */
    uint32_t vertex_count;
    uint32_t face_count;     /* of a hull */
    uint32_t triangle_count; /* of a mesh, or of a height field less its holes */
    uint32_t material_count; /* one more than the highest material number */
    uint32_t columns, rows;  /* of a height field's samples */
    float volume;            /* of a hull or a solid mesh, m^3 */
    ls_vec3 lower, upper;    /* its bounds, metres */
} ls_asset_info;

/* LS_ERROR_INVALID for a NULL pointer or a wrong size. */
LS_API ls_result ls_asset_get_info(const ls_asset *asset, ls_asset_info *info);

/* Worlds, snapshots and recorders hold their own references, so release yours whenever you like. NULL is ignored. */
LS_API void ls_asset_retain(ls_asset *asset);
LS_API void ls_asset_release(ls_asset *asset);
