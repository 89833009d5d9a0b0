/* Opens a file: its container, its JSON, the extensions that it requires, and its buffers. */
#include "gltf/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MEBIBYTES = 1024, MOST_VALUES = 4000000, GLB_HEADER = 12, CHUNK_HEADER = 8 };

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static uint32_t word_at(const unsigned char *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static void check_size(gltf_reader *reader, uint64_t size)
{
    if (size >= (uint64_t)MOST_MEBIBYTES << 20)
        ls_gltf_fail(reader, LS_ERROR_LIMIT, "a glTF file and its buffers must come to under %d MiB", MOST_MEBIBYTES);
}

/* Up to `most` bytes of it. Messages name a file that is not the reader's own. */
static gltf_bytes read_file(gltf_reader *reader, const char *path, uint64_t most)
{
    ls_error fault;
    uint64_t size = 0;
    if (ls_gltf_file_size(path, &size, &fault)) {
        if (size > most) size = most;
        check_size(reader, size);
        unsigned char *bytes = GLTF_NEW(reader, scratch, unsigned char, (size_t)size);
        if (ls_gltf_file_read(path, bytes, (size_t)size, &fault)) return (gltf_bytes){bytes, (size_t)size};
    }
    if (path == reader->path) ls_gltf_fail(reader, LS_ERROR_IO, "%s", fault.message);
    ls_gltf_fail(reader, LS_ERROR_IO, "%s: %s", path, fault.message);
}

/* tinygltf would let the second chunk run eight bytes past the end. */
static gltf_bytes json_chunk(gltf_reader *reader, gltf_bytes file)
{
    if (file.size < GLB_HEADER + CHUNK_HEADER || word_at(file.data + 8) > file.size)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "the file is cut short at %zu bytes", file.size);
    if (word_at(file.data + 4) != 2)
        ls_gltf_fail(reader, LS_ERROR_UNSUPPORTED, "this is binary glTF %" PRIu32 ", and only 2 is read",
                     word_at(file.data + 4));
    const uint64_t length = word_at(file.data + 8);
    uint64_t end = GLB_HEADER;
    do {
        end += CHUNK_HEADER + (end + CHUNK_HEADER <= length ? (uint64_t)word_at(file.data + end) : 0);
        if (end > length) ls_gltf_fail(reader, LS_ERROR_DAMAGED, "a chunk runs past the end of the file");
    } while (end < length);
    return (gltf_bytes){file.data + GLB_HEADER + CHUNK_HEADER, word_at(file.data + GLB_HEADER)};
}

/* This comes before tinygltf sees the text, which would follow any depth of nesting on the stack. */
static void parse_json(gltf_reader *reader, gltf_bytes json)
{
    const char *text = (const char *)json.data, *end = text;
    size_t values = 0;
    for (size_t i = 0; i < json.size; ++i) values += text[i] == ',' || text[i] == '[' || text[i] == '{';
    if (values > MOST_VALUES) ls_gltf_fail(reader, LS_ERROR_LIMIT, "the JSON has more than %d values", MOST_VALUES);
    reader->top = cJSON_ParseWithLengthOpts(text, json.size, &end, false);
    if (!reader->top)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "not glTF: its JSON is broken, or nested too deeply, at byte %zu",
                     (size_t)(end - text));
    const char *version = ls_json_text(reader, ls_json_object(reader, reader->top, "asset"), "version");
    if (!version) ls_gltf_fail(reader, LS_ERROR_DAMAGED, "not glTF: it has no asset.version");
    if (!starts_with(version, "2."))
        ls_gltf_fail(reader, LS_ERROR_UNSUPPORTED, "this is glTF %s, and only 2 is read", version);
}

static void check_required_extensions(gltf_reader *reader)
{
    /* Those that are read, and those that change only how things look. */
    static const char *const known[] = {
        RIGID_BODIES,     IMPLICIT_SHAPES, "KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
        "KHR_materials_", "KHR_texture_",  "EXT_texture_",          "MSFT_texture_",
        "KHR_lights_",    "EXT_lights_",   "KHR_animation_pointer", "KHR_node_visibility"};
    const cJSON *required = ls_json_array(reader, reader->top, "extensionsRequired"), *item;
    JSON_EACH_ITEM (item, required) {
        const char *name = cJSON_GetStringValue(item);
        if (!name) ls_gltf_fail(reader, LS_ERROR_DAMAGED, "extensionsRequired must hold only strings");
        size_t i = 0;
        while (i < LS_COUNT_OF(known) && !starts_with(name, known[i])) ++i;
        if (i == LS_COUNT_OF(known))
            ls_gltf_fail(reader, LS_ERROR_UNSUPPORTED, "it requires %s, which is not read; export it without %s", name,
                         strstr(name, "_compression") ? "compression" : "that");
    }
}

/* tinygltf would pass over one that is mistyped, and wrap one that is too large. */
static void check_whole_numbers(gltf_reader *reader, const cJSON *object)
{
    static const char *const names[] = {"buffer", "bufferView", "byteOffset", "byteLength", "byteStride",
                                        "count",  "mode",       "material",   "POSITION"};
    for (size_t i = 0; i < LS_COUNT_OF(names); ++i) json_index(reader, object, names[i], INT32_MAX);
}

static uint32_t check_list(gltf_reader *reader, const char *name)
{
    const json_list list = ls_json_list(reader, reader->top, name);
    for (uint32_t i = 0; i < list.count; ++i) {
        const cJSON *item = json_enter(reader, &list, i), *sparse = ls_json_object(reader, item, "sparse");
        check_whole_numbers(reader, item);
        check_whole_numbers(reader, sparse);
        check_whole_numbers(reader, json_member(sparse, "indices"));
        check_whole_numbers(reader, json_member(sparse, "values"));
        const json_list primitives = ls_json_list(reader, item, "primitives");
        for (uint32_t j = 0; j < primitives.count; ++j) {
            const cJSON *attributes = ls_json_object(reader, primitives.items[j], "attributes"), *attribute;
            ls_json_require(reader, primitives.items[j], "attributes");
            check_whole_numbers(reader, primitives.items[j]);
            json_index(reader, primitives.items[j], "indices", INT32_MAX);
            JSON_EACH_ITEM (attribute, attributes) ls_json_index_in(reader, attribute, attribute->string, INT32_MAX);
        }
    }
    json_leave(reader);
    return list.count;
}

static const char *path_of(gltf_reader *reader, const char *uri)
{
    if (!reader->path) ls_gltf_fail(reader, LS_ERROR_IO, "it is in \"%s\", and no path was given to find that by", uri);
    size_t length = strlen(reader->path);
    while (length > 0 && !strchr("/\\", reader->path[length - 1])) --length;
    char *path = memcpy(GLTF_NEW(reader, scratch, char, length + strlen(uri) + 1), reader->path, length);
    for (const char *at = uri; *at; ++at) {
        const bool escaped = *at == '%' && strspn(at + 1, "0123456789abcdefABCDEF") >= 2;
        path[length++] = (char)(escaped ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        if (escaped) at += 2;
    }
    return path;
}

static gltf_bytes *read_external_buffers(gltf_reader *reader, uint64_t total)
{
    const json_list buffers = ls_json_list(reader, reader->top, "buffers");
    gltf_bytes *external = GLTF_NEW(reader, scratch, gltf_bytes, buffers.count);
    for (uint32_t i = 0; i < buffers.count; ++i) {
        const cJSON *buffer = json_enter(reader, &buffers, i);
        const char *uri = ls_json_text(reader, buffer, "uri");
        ls_json_require(reader, buffer, "byteLength");
        const uint32_t length = json_index(reader, buffer, "byteLength", INT32_MAX);
        if (!uri && i == 0) continue;
        check_size(reader, total += length);
        if (!uri) ls_gltf_fail(reader, LS_ERROR_DAMAGED, "uri is missing");
        if (starts_with(uri, "data:")) continue;
        if (*uri == '/' || uri[strcspn(uri, ":/")] == ':')
            ls_gltf_fail(reader, LS_ERROR_UNSUPPORTED, "its uri, \"%s\", is not a path from the file's own folder",
                         uri);
        external[i] = read_file(reader, path_of(reader, uri), length);
        if (external[i].size < length)
            ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%s has %zu bytes, and byteLength is %" PRIu32, uri,
                         external[i].size, length);
    }
    json_leave(reader);
    return external;
}

void ls_gltf_open_document(gltf_reader *reader, gltf_bytes file)
{
    if (!file.data) file = read_file(reader, reader->path, UINT64_MAX);
    check_size(reader, file.size);
    const gltf_bytes json = file.size >= 4 && memcmp(file.data, "glTF", 4) == 0 ? json_chunk(reader, file) : file;
    parse_json(reader, json);
    check_required_extensions(reader);
    reader->counts.buffers = check_list(reader, "buffers");
    reader->counts.views = check_list(reader, "bufferViews");
    reader->counts.accessors = check_list(reader, "accessors");
    reader->counts.meshes = check_list(reader, "meshes");
    reader->meshes = ls_json_list(reader, reader->top, "meshes");
    reader->skins = ls_json_list(reader, reader->top, "skins");

    /* With no buffers any second chunk is of no use, and may well be empty, which tinygltf would refuse. */
    const bool binary = json.data != file.data && reader->counts.buffers > 0;
    ls_error fault;
    reader->model = ls_gltf_model_open(binary ? file : json, binary, reader->counts,
                                       read_external_buffers(reader, file.size), &fault);
    if (!reader->model) ls_gltf_fail(reader, fault.code, "%s", fault.message);
    ls_gltf_arena_clear(&reader->scratch);
}
