/* Reads a file, prepares what it holds, and hands that to the kind. */
#include "source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct file_format {
    const char *extension;
    unsigned inputs;
    source_reader *read;
} file_format;

static const file_format *format_of(const char *path)
{
    static const file_format formats[] = {{".obj", COOK_MODELS, read_obj},  {".gltf", COOK_MODELS, read_gltf},
                                          {".glb", COOK_MODELS, read_gltf}, {".png", COOK_HEIGHTS, read_png},
                                          {".raw", COOK_HEIGHTS, read_raw}, {".r16", COOK_HEIGHTS, read_raw},
                                          {".r32", COOK_HEIGHTS, read_raw}, {".r8", COOK_HEIGHTS, read_raw}};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; ++i)
        if (has_extension(path, formats[i].extension)) return &formats[i];
    return NULL;
}

bool cook_reads(const char *path)
{
    return format_of(path) != NULL;
}

/* With none asked for, it is the first that takes the file and the options that only some kinds have. */
static const cook_kind *kind_for(const cook_request *request, const file_format *format)
{
    if (request->kind) return request->kind;
    const cook_kind *first = NULL;
    for (const cook_kind *const *kind = cook_kinds; *kind; ++kind) {
        if (!((*kind)->input & format->inputs)) continue;
        if ((*kind)->options & request->given) return *kind;
        if (!first) first = *kind;
    }
    return first;
}

static ls_result check_request(const cook_request *request, const file_format *format, const cook_kind *kind,
                               ls_error *error)
{
    if (!(kind->input & format->inputs))
        return cook_fail(error, LS_ERROR_INVALID, "a %s is cooked from %s", kind->name,
                         kind->input == COOK_HEIGHTS ? "a height map, not a model" : "a model, not a height map");
    for (unsigned i = 0; i < COOK_OPTION_COUNT; ++i)
        if (request->given >> i & 1 && !(kind->options >> i & 1) && !(cook_options[i].inputs & kind->input))
            return cook_fail(error, LS_ERROR_INVALID, "the %s option does not apply to a %s", cook_options[i].flag,
                             kind->name);
    for (uint32_t axis = 0; axis < 3; ++axis)
        if (cook_value(request, COOK_scale, axis) == 0)
            return cook_fail(error, LS_ERROR_INVALID, "a scale of 0 would flatten it");
    return LS_OK;
}

static void keep_fronts_outside(cook_source *source)
{
    bool mirrors = false;
    for (uint32_t axis = 0; axis < 3; ++axis) mirrors ^= cook_value(source->request, COOK_scale, axis) < 0;
    for (size_t i = 0; mirrors && i < source->triangle_count; ++i) {
        const uint32_t second = source->indices[3 * i + 1];
        source->indices[3 * i + 1] = source->indices[3 * i + 2];
        source->indices[3 * i + 2] = second;
    }
}

static ls_result cook_triangles(cook_source *source, cook_job *job)
{
    if (source->triangle_count == 0) return cook_fail(job->error, LS_ERROR_INVALID, "it has vertices but no faces");
    if (source->too_many_materials)
        return cook_fail(job->error, LS_ERROR_LIMIT, "it uses more than %d materials", LS_HOLE);
    keep_fronts_outside(source);
    const ls_mesh_def def = {sizeof def,      source->vertex_count, source->vertices,
                             source->indices, source->materials,    source->triangle_count};
    ls_clean_mesh *clean = NULL;
    ls_result result = ls_mesh_clean(&def, (float)cook_value(job->request, COOK_weld, 0), NULL, &clean, job->error);
    if (result != LS_OK) return result;
    report_count(source->report, "input_triangles", source->triangle_count);
    report_count(source->report, "welded_vertices", clean->welded_vertices);
    report_count(source->report, "unused_vertices", clean->unused_vertices);
    report_count(source->report, "degenerate_triangles", clean->degenerate_triangles);
    report_count(source->report, "duplicate_triangles", clean->duplicate_triangles);
    job->mesh = clean->mesh;
    job->source_triangles = clean->source_triangles;
    result = job->result->kind->cook(job);
    ls_clean_mesh_destroy(clean);
    return result;
}

/* Stray vertices are no part of a model that has faces. */
static ls_result cook_points(cook_source *source, cook_job *job)
{
    bool *used = calloc(source->vertex_count, sizeof *used);
    if (!used) return cook_out_of_memory(job->error);
    for (size_t i = 0; i < 3 * (size_t)source->triangle_count; ++i) used[source->indices[i]] = true;
    job->mesh = (ls_mesh_def){.size = sizeof job->mesh, .vertices = source->vertices};
    for (uint32_t i = 0; i < source->vertex_count; ++i)
        if (used[i] || !source->triangle_count) source->vertices[job->mesh.vertex_count++] = source->vertices[i];
    free(used);
    report_count(source->report, "unused_vertices", source->vertex_count - job->mesh.vertex_count);
    return job->result->kind->cook(job);
}

static ls_result cook_source_as_kind(cook_source *source, cook_result *result)
{
    cook_job job = {.request = source->request, .result = result, .error = source->error};
    if (result->kind->input == COOK_HEIGHTS) {
        job.heights = (ls_height_field_def){sizeof job.heights,
                                            source->columns,
                                            source->rows,
                                            (float)cook_value(job.request, COOK_cell_size, 0),
                                            (float)cook_value(job.request, COOK_cell_size, 1),
                                            source->heights,
                                            source->materials};
        return result->kind->cook(&job);
    }
    if (source->vertex_count == 0) return cook_fail(job.error, LS_ERROR_INVALID, "it has no vertices");
    report_count(source->report, "input_vertices", source->vertex_count);
    return result->kind->input == COOK_TRIANGLES ? cook_triangles(source, &job) : cook_points(source, &job);
}

static ls_result read_and_cook(cook_source *source, cook_result *result)
{
    const file_format *format = format_of(source->request->path);
    if (!format)
        return cook_fail(
            source->error, LS_ERROR_UNSUPPORTED, "%s",
            is_asset_file(source->request->path)
                ? "it is cooked already"
                : "cooking takes a model (.obj, .gltf, .glb) or a height map (.png, .raw, .r8, .r16, .r32)");
    result->kind = kind_for(source->request, format);
    ls_result outcome = check_request(source->request, format, result->kind, source->error);
    if (outcome == LS_OK) outcome = format->read(source);
    return outcome == LS_OK ? cook_source_as_kind(source, result) : outcome;
}

/* The glTF importer names the file itself. */
static ls_result name_file(ls_result result, const char *path, const ls_error *cause, ls_error *error)
{
    if (result == LS_OK) return LS_OK;
    const size_t length = strlen(path);
    const bool named = strncmp(cause->message, path, length) == 0 && cause->message[length] == ':';
    return cook_fail(error, result, "%s%s%s", named ? "" : path, named ? "" : ": ", cause->message);
}

ls_result cook_file(const cook_request *request, cook_result *result, ls_error *error)
{
    ls_error cause = {0};
    *result = (cook_result){0};
    cook_source source = {.request = request, .report = &result->report, .error = &cause};
    const ls_result outcome = read_and_cook(&source, result);
    free(source.vertices);
    free(source.indices);
    free(source.heights);
    free(source.materials);
    return name_file(outcome, request->path, &cause, error);
}

void cook_result_free(cook_result *result)
{
    ls_asset_release(result->asset);
    result->asset = NULL;
    report_free(&result->report);
}

ls_result load_asset_file(const char *path, ls_asset **asset, ls_error *error)
{
    ls_error cause = {0};
    char *bytes = NULL;
    size_t size = 0;
    ls_result result = read_source_file(path, &bytes, &size, &cause);
    if (result == LS_OK) result = ls_asset_load_in_place(bytes, size, free, bytes, NULL, asset, &cause);
    if (result != LS_OK) free(bytes);
    return name_file(result, path, &cause, error);
}
