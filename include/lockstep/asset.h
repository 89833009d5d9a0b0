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

/* Reads what ls_asset_bytes gave, on any machine. The bytes are untrusted: bad ones are LS_ERROR_DAMAGED. */
LS_API ls_result ls_asset_load(const void *bytes, size_t size, const ls_allocator *allocator, ls_asset **asset,
                               ls_error *error);

/* The portable bytes, valid while the asset lives. */
LS_API const void *ls_asset_bytes(const ls_asset *asset, size_t *size);
LS_API ls_asset_name ls_asset_get_name(const ls_asset *asset);

/* Worlds, snapshots and recorders hold their own references, so release yours whenever you like. NULL is ignored. */
LS_API void ls_asset_retain(ls_asset *asset);
LS_API void ls_asset_release(ls_asset *asset);
