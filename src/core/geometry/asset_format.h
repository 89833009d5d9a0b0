/* What asset.c shares with the cooker and reader of each kind. The bytes are described in docs/asset-format.md. */
#pragma once
#include "core/base/bytes.h"
#include "core/geometry/cloth.h"
#include "core/geometry/fracture.h"
#include "core/geometry/hull.h"
#include "core/geometry/soft/soft_mesh.h"
#include "core/geometry/surface/layout.h"

static inline bool coordinate_is_in_range(float value)
{
    return float_abs(value) <= LS_MAX_SHAPE_SIZE;
}

/* In range, and fit to be copied into the state. */
static inline bool coordinate_is_canonical(float value)
{
    const float stored = float_stored(value);
    uint32_t bits[2];
    memcpy(&bits[0], &value, sizeof value);
    memcpy(&bits[1], &stored, sizeof stored);
    return bits[0] == bits[1] && coordinate_is_in_range(value);
}

/* Clears the result, and lays the caller's definition over `whole`. */
ls_result ls_asset_begin_cooking(const void *def, void *whole, size_t whole_size, const char *def_type,
                                 ls_asset **asset, ls_error *error);

/* Each checks the caller's counts and values. `made` is what the points are for, such as "hull". */
ls_result ls_check_points(const ls_vec3 *points, uint32_t count, const char *made, ls_error *error);
ls_result ls_check_mesh(const ls_mesh_def *def, ls_error *error);

void ls_asset_write_header(ls_writer *writer, uint32_t kind);

/* Loads what was written, and frees the writer. */
ls_result ls_asset_from_writer(ls_writer *writer, ls_asset **asset, ls_error *error);

/* Checks the counts that start a hull's bytes, and gives the memory that reading it takes. */
ls_result ls_hull_measure(ls_reader reader, size_t *memory_size, ls_error *error);

/* After ls_hull_measure. The hull's arrays are put in `memory`, which is aligned to LS_ALIGNMENT. */
ls_result ls_hull_read(ls_reader reader, unsigned char *memory, ls_hull *hull, ls_error *error);

/* Likewise. */
ls_result ls_mesh_measure(ls_reader reader, size_t *memory_size, ls_error *error);
ls_result ls_mesh_read(ls_reader reader, void *memory, ls_surface *mesh, ls_error *error);
ls_result ls_height_field_measure(ls_reader reader, size_t *memory_size, ls_error *error);
ls_result ls_height_field_read(ls_reader reader, void *memory, ls_surface *field, ls_error *error);
ls_result ls_solid_mesh_measure(ls_reader reader, size_t *memory_size, ls_error *error);
ls_result ls_solid_mesh_read(ls_reader reader, void *memory, ls_surface *mesh, ls_error *error);

/* What comes before the mesh in a solid mesh's bytes, but for the header and the samples. */
enum { LS_SOLID_NUMBERS_SIZE = 3 * 2 + 16 * 4 };
