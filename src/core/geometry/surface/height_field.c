/* Cooking and reading a height field. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/geometry/asset_format.h"

static size_t sample_count(const ls_surface *field)
{
    return (size_t)field->grid.columns * field->grid.rows;
}

static size_t cell_count(const ls_surface *field)
{
    return (size_t)(field->grid.columns - 1) * (field->grid.rows - 1);
}

static ls_result check_side(uint32_t samples, float cell_size, char axis, ls_error *error)
{
    if (samples < 2 || samples > LS_MAX_HEIGHT_FIELD_SAMPLES)
        return LS_FAIL(error, samples < 2 ? LS_ERROR_INVALID : LS_ERROR_LIMIT,
                       "a height field has 2 to %d samples along %c, not %u", LS_MAX_HEIGHT_FIELD_SAMPLES, axis,
                       (unsigned)samples);
    if (!(cell_size >= LS_MIN_SHAPE_SIZE && cell_size * (float)(samples - 1) <= LS_MAX_SHAPE_SIZE))
        return LS_FAIL(error, LS_ERROR_INVALID,
                       "cell_size_%c must be at least 0.1 mm, and make the height field at most 10 km long", axis);
    return LS_OK;
}

static ls_result check_grid(const ls_surface *field, ls_error *error)
{
    LS_TRY(check_side(field->grid.columns, field->cell_size_x, 'x', error));
    return check_side(field->grid.rows, field->cell_size_z, 'z', error);
}

static ls_result refuse_height(const ls_surface *field, size_t index, ls_result code, ls_error *error)
{
    return LS_FAIL(error, code, "the height at column %u, row %u is not finite or is beyond 10 km",
                   (unsigned)(index % field->grid.columns), (unsigned)(index / field->grid.columns));
}

static ls_surface read_grid(ls_reader *reader)
{
    ls_surface field = {0};
    field.grid.columns = (uint32_t)ls_read_uint(reader, 4);
    field.grid.rows = (uint32_t)ls_read_uint(reader, 4);
    field.cell_size_x = ls_read_float(reader);
    field.cell_size_z = ls_read_float(reader);
    return field;
}

ls_result ls_height_field_measure(ls_reader reader, size_t *memory_size, ls_error *error)
{
    const ls_surface field = read_grid(&reader);
    if (check_grid(&field, NULL) != LS_OK)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the height field's counts or cell sizes are out of range");
    *memory_size = sample_count(&field) * sizeof(float) + cell_count(&field);
    if (reader.left != *memory_size)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the height field's length does not match its counts");
    return LS_OK;
}

ls_result ls_height_field_read(ls_reader reader, void *memory, ls_surface *field, ls_error *error)
{
    *field = read_grid(&reader);
    float *heights = memory, lowest = FLT_MAX, highest = -FLT_MAX;
    for (size_t i = 0; i < sample_count(field); ++i) {
        heights[i] = ls_read_float(&reader);
        if (!coordinate_is_canonical(heights[i])) return refuse_height(field, i, LS_ERROR_DAMAGED, error);
        lowest = float_min(lowest, heights[i]);
        highest = float_max(highest, heights[i]);
    }
    field->heights = heights;
    field->materials = memcpy(heights + sample_count(field), reader.at, cell_count(field));
    field->bounds = (ls_box){{0.0f, lowest, 0.0f},
                             {(float)(field->grid.columns - 1) * field->cell_size_x, highest,
                              (float)(field->grid.rows - 1) * field->cell_size_z}};
    return LS_OK;
}

static LS_NOINLINE ls_result cook(const ls_height_field_def *def, const ls_allocator *allocator, ls_asset **asset,
                                  ls_error *error)
{
    const ls_surface field = {
        .grid = {def->columns, def->rows}, .cell_size_x = def->cell_size_x, .cell_size_z = def->cell_size_z};
    LS_TRY(check_grid(&field, error));
    if (!def->heights) return LS_FAIL(error, LS_ERROR_INVALID, "the height field's heights are NULL");
    for (size_t i = 0; i < sample_count(&field); ++i)
        if (!coordinate_is_in_range(def->heights[i])) return refuse_height(&field, i, LS_ERROR_INVALID, error);

    ls_writer writer = {.allocator = allocator};
    ls_asset_write_header(&writer, LS_ASSET_HEIGHT_FIELD);
    ls_write_uint(&writer, def->columns, 4);
    ls_write_uint(&writer, def->rows, 4);
    ls_write_float(&writer, def->cell_size_x);
    ls_write_float(&writer, def->cell_size_z);
    for (size_t i = 0; i < sample_count(&field); ++i) ls_write_float(&writer, float_stored(def->heights[i]));
    for (size_t i = 0; i < cell_count(&field); ++i) ls_write_uint(&writer, def->materials ? def->materials[i] : 0, 1);
    return ls_asset_from_writer(&writer, asset, error);
}

ls_result ls_height_field_create(const ls_height_field_def *def, const ls_allocator *allocator, ls_asset **height_field,
                                 ls_error *error)
{
    ls_height_field_def whole = {0};
    LS_TRY(ls_asset_begin_cooking(def, &whole, sizeof whole, "ls_height_field_def", height_field, error));
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = cook(&whole, allocator, height_field, error);
    ls_float_mode_leave(mode);
    return result;
}
