#include "source.h"
#include "whole_file.h"

#include <stdarg.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MAX_FILE_MEBIBYTES = 1024 };

#define MAX_COORDINATE 1e4

ls_result cook_fail(ls_error *error, ls_result code, const char *format, ...)
{
    error->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return code;
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && strcasecmp(dot, extension) == 0;
}

ls_result read_source_file(const char *path, char **bytes, size_t *size, ls_error *error)
{
    const int problem = read_whole_file(path, (size_t)MAX_FILE_MEBIBYTES << 20, bytes, size);
    if (problem == EFBIG) return cook_fail(error, LS_ERROR_LIMIT, "the file must be under %d MiB", MAX_FILE_MEBIBYTES);
    if (problem) return cook_fail(error, LS_ERROR_IO, "%s", strerror(problem));
    return *size ? LS_OK : cook_fail(error, LS_ERROR_INVALID, "the file is empty");
}

bool source_place(const cook_source *source, const double given[3], ls_vec3 *vertex)
{
    float at[3];
    for (uint32_t axis = 0; axis < 3; ++axis) {
        const double scaled = given[axis] * cook_value(source->request, COOK_scale, axis);
        if (!(scaled >= -MAX_COORDINATE && scaled <= MAX_COORDINATE)) return false;
        at[axis] = (float)scaled;
    }
    const bool z_is_up = cook_value(source->request, COOK_up, 0) != 0;
    *vertex = z_is_up ? (ls_vec3){at[0], at[2], -at[1]} : (ls_vec3){at[0], at[1], at[2]};
    return true;
}

ls_result source_add_material(cook_source *source, const char *name, size_t length)
{
    cook_report *report = source->report;
    source->too_many_materials = report->material_count == LS_HOLE;
    if (source->too_many_materials) return LS_OK;
    char *copy = strndup(name, length);
    if (!copy) return cook_out_of_memory(source->error);
    report->materials[report->material_count++] = copy;
    return LS_OK;
}

bool is_asset_file(const char *path)
{
    struct stat there;
    char start[4] = {0};
    FILE *file = stat(path, &there) == 0 && S_ISREG(there.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) return false;
    const bool matches = fread(start, sizeof start, 1, file) == 1 && memcmp(start, "LSAS", sizeof start) == 0;
    fclose(file);
    return matches;
}
