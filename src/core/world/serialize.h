/* A portable snapshot is the state's image (state/portable.h) and then a seal: the physics revision and a check value.
 * Keyframes hold bare images, as a replay has both already. */
#pragma once
#include <lockstep/snapshot.h>

enum { LS_SEAL_SIZE = 12 };

/* As ls_world_serialized_size, ls_world_serialize and ls_world_deserialize, with no seal. */
size_t ls_world_image_size(const ls_world *world);
ls_result ls_world_write_image(ls_world *world, void *image);
ls_result ls_world_read_image(ls_world *world, const void *image, size_t size, ls_asset *const *assets,
                              uint32_t asset_count);
