/* What the kernels read of a shape's asset, as one block that can be put at another address. */
#pragma once
#include <lockstep/asset.h>

size_t ls_asset_image_size(const ls_asset *asset);
/* Writes the block to `image`, which is aligned to LS_ALIGNMENT, with its pointers made good for the address `home`. */
void ls_asset_image(const ls_asset *asset, const void *home, void *image);
/* Where something in the asset lies in that block. NULL stays NULL. */
const void *ls_asset_relocated(const ls_asset *asset, const void *inside, const void *home);
