/* Height maps. The first row lies at z = 0, so that from above, with x to the right, the field looks like the image. */
#include "source.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

/* In the order of the `samples` option's choices. */
enum { SAMPLES_U16, SAMPLES_U16_BIG_ENDIAN, SAMPLES_U8, SAMPLES_F32 };

#define MAX_HEIGHT 1e4

static ls_result reserve_heights(cook_source *source, size_t columns, size_t rows)
{
    if (columns < 2 || rows < 2 || columns > LS_MAX_HEIGHT_FIELD_SAMPLES || rows > LS_MAX_HEIGHT_FIELD_SAMPLES)
        return cook_fail(source->error, columns < 2 || rows < 2 ? LS_ERROR_INVALID : LS_ERROR_LIMIT,
                         "a height map has 2 to %d samples along each side, not %zu by %zu",
                         LS_MAX_HEIGHT_FIELD_SAMPLES, columns, rows);
    source->columns = (uint32_t)columns;
    source->rows = (uint32_t)rows;
    source->heights = calloc(columns * rows, sizeof *source->heights);
    return source->heights ? LS_OK : cook_out_of_memory(source->error);
}

static double sample_at(const unsigned char *at, int type)
{
    if (type == SAMPLES_U8) return at[0] / 255.0;
    if (type == SAMPLES_U16) return (at[1] << 8 | at[0]) / 65535.0;
    if (type == SAMPLES_U16_BIG_ENDIAN) return (at[0] << 8 | at[1]) / 65535.0;
    const uint32_t bits = (uint32_t)at[3] << 24 | (uint32_t)at[2] << 16 | (uint32_t)at[1] << 8 | at[0];
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return (double)value;
}

static ls_result convert_samples(cook_source *source, const unsigned char *samples, size_t stride, int type)
{
    const cook_request *request = source->request;
    const double base = cook_value(request, COOK_base, 0), range = cook_value(request, COOK_height, 0);
    if (type != SAMPLES_F32 && !(request->given & COOK_BIT(height)))
        report_warning(source->report, "no height is given, so white is 1 m above black");
    if (type == SAMPLES_U8)
        report_warning(source->report, "8-bit samples give only 256 heights; slopes will have steps");
    for (size_t i = 0; i < (size_t)source->columns * source->rows; ++i) {
        const double height = base + range * sample_at(samples + i * stride, type);
        if (!(height >= -MAX_HEIGHT && height <= MAX_HEIGHT))
            return cook_fail(source->error, LS_ERROR_INVALID,
                             "the height at column %zu, row %zu is not finite or is beyond 10 km", i % source->columns,
                             i / source->columns);
        source->heights[i] = (float)height;
    }
    return LS_OK;
}

static ls_result convert_raw(cook_source *source, const unsigned char *bytes, size_t size)
{
    const cook_request *request = source->request;
    int type = (int)cook_value(request, COOK_samples, 0);
    if (!(request->given & COOK_BIT(samples)) && has_extension(request->path, ".r32")) type = SAMPLES_F32;
    if (!(request->given & COOK_BIT(samples)) && has_extension(request->path, ".r8")) type = SAMPLES_U8;
    const size_t stride = type == SAMPLES_U8 ? 1 : (type == SAMPLES_F32 ? 4 : 2);
    const char *type_name = cook_options[COOK_samples].choices[type];
    size_t columns = (size_t)cook_value(request, COOK_columns, 0);
    if (!columns) {
        for (columns = 1; columns * columns * stride < size;) ++columns;
        if (columns * columns * stride != size)
            return cook_fail(source->error, LS_ERROR_INVALID,
                             "%zu bytes are not a square of %s samples; set the columns, or the type of the samples",
                             size, type_name);
    }
    if (size % (columns * stride))
        return cook_fail(source->error, LS_ERROR_INVALID, "%zu bytes are not whole rows of %zu %s samples", size,
                         columns, type_name);
    const ls_result result = reserve_heights(source, columns, size / (columns * stride));
    return result == LS_OK ? convert_samples(source, bytes, stride, type) : result;
}

ls_result read_raw(cook_source *source)
{
    char *bytes = NULL;
    size_t size = 0;
    ls_result result = read_source_file(source->request->path, &bytes, &size, source->error);
    if (result == LS_OK) result = convert_raw(source, (const unsigned char *)bytes, size);
    free(bytes);
    return result;
}

static void stop_at_png_error(png_structp png, const char *message)
{
    cook_fail(png_get_error_ptr(png), LS_ERROR_INVALID, "not a whole PNG image: %s", message);
    png_longjmp(png, 1);
}

static void ignore_png_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

/* Samples are taken as they are stored: gamma and transparency are for display. */
static ls_result decode_png(cook_source *source, png_structp png, png_infop info, unsigned char **pixels)
{
    png_read_info(png, info);
    const size_t rows = png_get_image_height(png, info);
    const ls_result reserved = reserve_heights(source, png_get_image_width(png, info), rows);
    if (reserved != LS_OK) return reserved;
    png_set_expand(png);
    png_set_strip_alpha(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const size_t row_size = png_get_rowbytes(png, info), depth = png_get_bit_depth(png, info) / 8U;
    const size_t stride = depth * png_get_channels(png, info);
    *pixels = calloc(rows, row_size);
    if (!*pixels) return cook_out_of_memory(source->error);
    for (size_t i = 0; i < rows * (size_t)passes; ++i) png_read_row(png, *pixels + i % rows * row_size, NULL);
    png_read_end(png, NULL);
    for (size_t i = 0; stride > depth && i < rows * source->columns; ++i)
        if (memcmp(*pixels + i * stride, *pixels + i * stride + depth, stride - depth) != 0)
            return cook_fail(source->error, LS_ERROR_INVALID,
                             "the pixel at column %zu, row %zu has colour; save the height map as 16-bit grey",
                             i % source->columns, i / source->columns);
    return convert_samples(source, *pixels, stride, depth == 1 ? SAMPLES_U8 : SAMPLES_U16_BIG_ENDIAN);
}

static ls_result decode_png_or_fail(cook_source *source, png_structp png, png_infop info, unsigned char **pixels)
{
    if (setjmp(png_jmpbuf(png))) return LS_ERROR_INVALID;
    return decode_png(source, png, info, pixels);
}

ls_result read_png(cook_source *source)
{
    if (source->request->given & (COOK_BIT(columns) | COOK_BIT(samples)))
        return cook_fail(source->error, LS_ERROR_INVALID, "columns and samples are for raw files; a PNG has its own");
    FILE *file = fopen(source->request->path, "rb");
    if (!file) return cook_fail(source->error, LS_ERROR_IO, "%s", strerror(errno));
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, source->error, stop_at_png_error, ignore_png_warning);
    png_infop info = png_create_info_struct(png);
    unsigned char *pixels = NULL;
    png_init_io(png, file);
    const ls_result result = info ? decode_png_or_fail(source, png, info, &pixels) : cook_out_of_memory(source->error);
    png_destroy_read_struct(&png, &info, NULL);
    free(pixels);
    fclose(file);
    return result;
}
