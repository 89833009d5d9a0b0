/* Saving and restoring the whole state. */
#pragma once
#include "asset.h"
#include "world.h"

/* An in-memory snapshot, for rollback. It shares unchanged pages with its world and that world's other snapshots, so
 * using or destroying it counts, for threads, as using that world. Any number may live, in any order. */
typedef struct ls_snapshot ls_snapshot;

/* Saves into *snapshot, reusing it, or making one if it is NULL. On failure the snapshot holds what it held. */
LS_API ls_result ls_world_save(ls_world *world, ls_snapshot **snapshot);
/* Undoes everything since, creation and removal too, and mends a failed world. The snapshot may be another world's. */
LS_API ls_result ls_world_restore(ls_world *world, const ls_snapshot *snapshot);
LS_API uint64_t ls_snapshot_step_number(const ls_snapshot *snapshot);
/* NULL is ignored. */
LS_API void ls_snapshot_destroy(ls_snapshot *snapshot);

/* A portable snapshot is bytes, equal for equal states on every machine. It names its assets and does not hold them. */
LS_API size_t ls_world_serialized_size(const ls_world *world);
/* LS_ERROR_INVALID if `capacity` is less than ls_world_serialized_size. */
LS_API ls_result ls_world_serialize(ls_world *world, void *bytes, size_t capacity);
/* Replaces the state. The bytes are untrusted: those that fail their check value, or are no sound state, are
 * LS_ERROR_DAMAGED. An earlier physics revision loads, and a later one is LS_ERROR_REVISION. An asset that is
 * neither among `assets` nor in the world already is LS_ERROR_MISSING_ASSET. */
LS_API ls_result ls_world_deserialize(ls_world *world, const void *bytes, size_t size, ls_asset *const *assets,
                                      uint32_t asset_count);

/* Returns how many assets the world's shapes use, and lends the first `capacity`, in order of name. */
LS_API uint32_t ls_world_assets(const ls_world *world, ls_asset **assets, uint32_t capacity);
