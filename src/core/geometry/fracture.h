/* The asset that holds a shape's chunks, each a hull asset of its own, and their bonds. */
#pragma once
#include "core/base/bytes.h"

#include <lockstep/fracture.h>

/* Square metres. The largest is more than any face of a shape has. */
#define LS_MIN_BOND_AREA 1e-12f
#define LS_MAX_BOND_AREA 1e10f

typedef struct ls_fracture {
    ls_chunk *chunks;
    ls_bond *bonds;
    uint32_t chunk_count, bond_count;
} ls_fracture;

/* As for the other kinds, in asset_format.h. Call ls_fracture_release after reading, even if that failed. */
ls_result ls_fracture_measure(ls_reader reader, size_t *memory_size, ls_error *error);
ls_result ls_fracture_read(ls_reader reader, void *memory, const ls_allocator *allocator, ls_fracture *fracture,
                           ls_error *error);
void ls_fracture_release(const ls_fracture *fracture);

/* Writes all of an asset's bytes. */
void ls_fracture_write(const ls_fracture *fracture, ls_writer *writer);

/* NULL if the asset is no fracture. Valid while the asset lives. */
const ls_fracture *ls_asset_fracture(const ls_asset *asset);
