/* Geometry that a scene names by its file: an asset, or a model or height map to cook. */
#include "cooking/cook.h"
#include "reader.h"

#include <stdio.h>
#include <string.h>

/* A backslash, as typed on Windows, separates folders too. */
static const char *path_beside_scene(scene_reader *reader, json_node file)
{
    const char *name = json_text(file), *slash = strrchr(reader->path, '/');
    if (name && !*name) json_fail(file, "expected the name of a file");
    if (!name) return NULL;
    const size_t folder = slash && *name != '/' ? (size_t)(slash + 1 - reader->path) : 0;
    const size_t size = folder + strlen(name) + 1;
    char *path = draft_add_array(&reader->draft, size, 1);
    if (!path) return NULL;
    snprintf(path, size, "%.*s%s", (int)folder, reader->path, name);
    for (char *at = path + folder; (at = strchr(at, '\\')) != NULL;) *at = '/';
    return path;
}

static void read_option(json_node node, cook_option_id id, cook_request *request)
{
    double values[COOK_MAX_PARTS] = {cJSON_GetNumberValue(node.value)};
    uint32_t count = 1;
    if (cook_options[id].choices[0]) {
        values[0] = json_choice(node, cook_options[id].choices, 0);
    } else if (cJSON_IsArray(node.value) && cJSON_GetArraySize(node.value) <= COOK_MAX_PARTS) {
        count = 0;
        JSON_EACH_ITEM (item, &node) values[count++] = cJSON_GetNumberValue(item.value);
    }
    if (cook_set(request, id, values, count)) return;
    char expected[128];
    cook_expected(id, expected, sizeof expected);
    json_fail(node, "expected %s", expected);
}

static named_geometry load_or_cook(json_node file, const cook_request *request)
{
    cook_result result = {0};
    ls_error error;
    const bool cooks = request->kind || request->given || cook_reads(request->path);
    if ((cooks ? cook_file(request, &result, &error) : load_asset_file(request->path, &result.asset, &error)) != LS_OK)
        json_fail(file, "%s", error.message);
    report_free(&result.report);
    named_geometry geometry = {.name = file.parent->name};
    if (result.asset) {
        ls_asset_info info = {.size = sizeof info};
        ls_asset_get_info(result.asset, &info);
        geometry.shape_type = info.shape_type;
        geometry.asset = draft_add_asset(file.draft, result.asset);
    } else {
        ls_shape_def *fitted = draft_add_array(file.draft, 1, sizeof *fitted);
        if (fitted) *fitted = result.shape;
        geometry.shape_type = result.shape.type;
        geometry.fitted = fitted;
    }
    return geometry;
}

named_geometry read_geometry_file(scene_reader *reader, json_node node)
{
#define AS_FIELD(name, ...) #name,
    static const char *const fields[] = {"file", "as", COOK_OPTIONS(AS_FIELD) NULL};
    if (!json_is_object_of(node, fields)) return (named_geometry){.name = node.name};
    const json_node file = json_field(&node, "file"), kind = json_field(&node, "as");
    cook_request request = {.path = path_beside_scene(reader, file)};
    if (kind.value) request.kind = cook_kinds[json_choice(kind, cook_kind_names, 0)];
    for (unsigned id = 0; id < COOK_OPTION_COUNT; ++id) {
        const json_node option = json_field(&node, cook_options[id].name);
        if (option.value && cook_options[id].is_text)
            cook_set_text(&request, (cook_option_id)id, json_text(option));
        else if (option.value)
            read_option(option, (cook_option_id)id, &request);
    }
    return draft_failed(node.draft) ? (named_geometry){.name = node.name} : load_or_cook(file, &request);
}
