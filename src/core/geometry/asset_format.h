/* What asset.c shares with the cooker and reader of each kind. The bytes are described in docs/asset-format.md. */
#pragma once
#include "core/base/bytes.h"
#include "core/geometry/hull.h"

enum { LS_ASSET_HULL = 1 };

void ls_asset_write_header(ls_writer *writer, uint32_t kind);

/* Checks the counts that start a hull's bytes, and gives the memory that reading it takes. */
ls_result ls_hull_measure(ls_reader reader, size_t *memory_size, ls_error *error);

/* After ls_hull_measure. The hull's arrays are put in `memory`, which is aligned to LS_ALIGNMENT. */
ls_result ls_hull_read(ls_reader reader, unsigned char *memory, ls_hull *hull, ls_error *error);
