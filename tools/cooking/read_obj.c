#include "obj_parser.h"
#include "obj_text.h"
#include "polygon.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

typedef struct obj_face {
    uint32_t corner_count;
    uint32_t line_end; /* in the text */
    uint8_t material;
} obj_face;

typedef struct obj_reader {
    cook_source *source;
    obj_text text;
    /* A face may come before its vertices, so faces are cut into triangles last. */
    obj_face *faces;
    uint32_t *corners;
    size_t face_count, corner_count;
    obj_name chosen;    /* by `usemtl`, until a face uses it */
    const char *wanted; /* the object or group to read, or NULL for all */
    bool in_object, in_group;
    uint8_t material;
    ls_result result;
} obj_reader;

static bool goes_on(obj_reader *reader, ls_result result)
{
    reader->result = result;
    return result == LS_OK;
}

static bool take_vertex(void *context, size_t read)
{
    obj_reader *reader = context;
    cook_source *source = reader->source;
    double given[3];
    if (!goes_on(reader, obj_coordinates(&reader->text, read, given))) return false;
    return source_place(source, given, &source->vertices[source->vertex_count++]) ||
           goes_on(reader,
                   obj_fail(&reader->text, read,
                            "a vertex is not finite, or is beyond 10 km; set the scale if it is not in metres"));
}

static bool is_named(obj_name name, const char *wanted)
{
    return strlen(wanted) == name.length && memcmp(name.start, wanted, name.length) == 0;
}

static bool take_material(void *context, size_t read)
{
    obj_reader *reader = context;
    reader->chosen = obj_name_in(&reader->text, read);
    return true;
}

static bool take_object(void *context, size_t read)
{
    obj_reader *reader = context;
    reader->in_object = reader->wanted && is_named(obj_name_in(&reader->text, read), reader->wanted);
    reader->in_group = false;
    return true;
}

static bool take_group(void *context, size_t read)
{
    obj_reader *reader = context;
    reader->in_group = reader->wanted && is_named(obj_name_in(&reader->text, read), reader->wanted);
    return true;
}

static ls_result number_chosen_material(obj_reader *reader)
{
    const cook_report *report = reader->source->report;
    const obj_name name = reader->chosen;
    reader->chosen.start = NULL;
    for (reader->material = 0; reader->material < report->material_count; ++reader->material)
        if (is_named(name, report->materials[reader->material])) return LS_OK;
    return source_add_material(reader->source, name.start, name.length);
}

static bool take_face(void *context, size_t read, const int *vertices, size_t count)
{
    obj_reader *reader = context;
    if (reader->wanted && !reader->in_object && !reader->in_group) return true;
    if (reader->chosen.start && !goes_on(reader, number_chosen_material(reader))) return false;
    for (size_t i = 0; i < count; ++i) {
        const int64_t index = vertices[i] < 0 ? (int64_t)reader->source->vertex_count + vertices[i] : vertices[i] - 1;
        if (index < 0 || index >= (int64_t)reader->text.vertex_count)
            return goes_on(reader, obj_fail(&reader->text, read,
                                            vertices[i] ? "a face names a vertex that the file does not have"
                                                        : "a face names vertex 0, but they are counted from 1"));
        reader->corners[reader->corner_count++] = (uint32_t)index;
    }
    reader->faces[reader->face_count++] = (obj_face){(uint32_t)count, (uint32_t)read, reader->material};
    return true;
}

static ls_result cut_faces(const obj_reader *reader)
{
    cook_source *source = reader->source;
    if (reader->wanted && reader->face_count == 0)
        return cook_fail(source->error, LS_ERROR_NOT_FOUND, "it has no faces in an object or group named \"%.64s\"",
                         reader->wanted);
    uint32_t *corners = reader->corners, polygons = 0;
    for (const obj_face *face = reader->faces; face < reader->faces + reader->face_count; ++face) {
        const polygon_outcome outcome = cut_polygon(source->vertices, corners, face->corner_count,
                                                    source->indices + 3 * (size_t)source->triangle_count);
        if (outcome == POLYGON_TOO_LARGE)
            return obj_fail(&reader->text, face->line_end, "a concave face has more than 4096 corners");
        if (outcome == POLYGON_CROSSES_ITSELF)
            report_warning(source->report, "a polygon crosses itself, so some of its triangles face backwards");
        memset(source->materials + source->triangle_count, face->material, face->corner_count - 2);
        source->triangle_count += face->corner_count - 2;
        corners += face->corner_count;
        polygons += face->corner_count > 3;
    }
    report_count(source->report, "split_polygons", polygons);
    return LS_OK;
}

static ls_result reserve(obj_reader *reader)
{
    cook_source *source = reader->source;
    const obj_text *text = &reader->text;
    const size_t triangles = text->corner_count - 2 * text->face_count;
    if (triangles > LS_MAX_MESH_TRIANGLES || text->vertex_count > LS_MAX_MESH_VERTICES)
        return cook_fail(source->error, LS_ERROR_LIMIT,
                         "a model has at most %d triangles and %d vertices, not %zu and %zu", LS_MAX_MESH_TRIANGLES,
                         LS_MAX_MESH_VERTICES, triangles, text->vertex_count);
    source->vertices = calloc(text->vertex_count + 1, sizeof *source->vertices);
    source->indices = calloc(triangles + 1, 3 * sizeof *source->indices);
    source->materials = calloc(triangles + 1, 1);
    reader->faces = calloc(text->face_count + 1, sizeof *reader->faces);
    reader->corners = calloc(text->corner_count + 1, sizeof *reader->corners);
    const bool has_room = source->vertices && source->indices && source->materials && reader->faces && reader->corners;
    return has_room ? LS_OK : cook_out_of_memory(source->error);
}

static ls_result parse(obj_reader *reader)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return cook_out_of_memory(reader->source->error);
    const locale_t callers = uselocale(plain);
    const obj_listener listener = {reader, take_vertex, take_face, take_material, take_object, take_group};
    const bool had_memory = obj_parse(reader->text.bytes, reader->text.size, &listener);
    uselocale(callers);
    freelocale(plain);
    return had_memory ? reader->result : cook_out_of_memory(reader->source->error);
}

ls_result read_obj(cook_source *source)
{
    obj_reader reader = {.source = source,
                         .text.error = source->error,
                         .chosen.start = "",
                         .wanted = source->request->texts[COOK_object]};
    ls_result result = read_source_file(source->request->path, &reader.text.bytes, &reader.text.size, source->error);
    if (result == LS_OK) result = obj_prepare(&reader.text, source->report);
    if (result == LS_OK) result = reserve(&reader);
    if (result == LS_OK) result = parse(&reader);
    if (result == LS_OK) result = cut_faces(&reader);
    free(reader.text.bytes);
    free(reader.faces);
    free(reader.corners);
    return result;
}
