#include "reader.h"

#include <stdlib.h>
#include <string.h>

static ls_asset *read_hull(scene_reader *reader, json_node node)
{
    const uint32_t count = (uint32_t)cJSON_GetArraySize(node.value);
    ls_vec3 *points = calloc((size_t)count + 1, sizeof *points);
    if (!points) {
        json_fail(node, "out of memory");
        return NULL;
    }
    JSON_EACH_ITEM (item, &node) points[item.index] = json_vec3(item, (ls_vec3){0});
    ls_asset *hull = NULL;
    ls_error error;
    if (!draft_failed(&reader->draft) && ls_hull_create(points, count, NULL, &hull, &error) != LS_OK)
        json_fail(node, "%s", error.message);
    free(points);
    return draft_add_asset(&reader->draft, hull);
}

static ls_asset *read_asset(scene_reader *reader, json_node node)
{
    static const char *const fields[] = {"hull", "mesh", NULL};
    if (!json_is_object_of(node, fields)) return NULL;
    const json_node mesh = json_field(&node, "mesh");
    if (mesh.value) json_fail(mesh, "this release has no triangle meshes; use hulls, boxes or a plane");
    return read_hull(reader, json_required(&node, "hull"));
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const named_geometry *)a)->name, ((const named_geometry *)b)->name);
}

void read_geometry(scene_reader *reader, json_node node)
{
    if (!node.value) return;
    if (!cJSON_IsObject(node.value)) {
        json_fail(node, "expected an object that maps names to geometry");
        return;
    }
    reader->geometry = calloc((size_t)cJSON_GetArraySize(node.value) + 1, sizeof *reader->geometry);
    if (!reader->geometry) {
        json_fail(node, "out of memory");
        return;
    }
    for (const cJSON *value = node.value->child; value && !draft_failed(node.draft); value = value->next) {
        const json_node entry = {node.draft, value, &node, value->string, 0};
        reader->geometry[reader->geometry_count++] = (named_geometry){entry.name, read_asset(reader, entry)};
    }
    qsort(reader->geometry, reader->geometry_count, sizeof *reader->geometry, by_name);
    for (size_t i = 1; i < reader->geometry_count && !draft_failed(node.draft); ++i)
        if (by_name(&reader->geometry[i - 1], &reader->geometry[i]) == 0)
            json_fail(json_field(&node, reader->geometry[i].name), "given twice");
}

static ls_asset *find_geometry(const scene_reader *reader, json_node node)
{
    const named_geometry wanted = {json_text(node), NULL};
    if (!wanted.name) return NULL;
    const named_geometry *found =
        reader->geometry ? bsearch(&wanted, reader->geometry, reader->geometry_count, sizeof wanted, by_name) : NULL;
    if (!found) json_fail(node, "the scene's geometry has nothing named \"%.64s\"", wanted.name);
    return found ? found->asset : NULL;
}

static ls_shape_def read_form(const scene_reader *reader, json_node node, uint32_t type)
{
    float sizes[3] = {0};
    switch (type) {
    case LS_SHAPE_SPHERE: return ls_shape_sphere(json_positive(node));
    case LS_SHAPE_CAPSULE:
        if (json_is_array_of(node, 2, "[radius, half the distance between the centres]")) {
            JSON_EACH_ITEM (item, &node)
                sizes[item.index] = item.index ? json_not_negative(item, 0) : json_positive(item);
        }
        return ls_shape_capsule(sizes[0], sizes[1]);
    case LS_SHAPE_BOX:
        if (json_is_array_of(node, 3, "three half extents")) {
            JSON_EACH_ITEM (item, &node) sizes[item.index] = json_positive(item);
        }
        return ls_shape_box(sizes[0], sizes[1], sizes[2]);
    case LS_SHAPE_HULL: return ls_shape_hull(find_geometry(reader, node));
    default:
        if (!cJSON_IsTrue(node.value))
            json_fail(node, "expected true; the shape's position and rotation place a plane");
        return ls_shape_plane();
    }
}

uint32_t read_shape_number(json_node node)
{
    return (uint32_t)json_integer(node, 1, UINT16_MAX, 0);
}

void read_material(json_node object, ls_shape_def *def)
{
    def->friction = json_not_negative(json_field(&object, "friction"), def->friction);
    def->restitution = json_not_negative(json_field(&object, "restitution"), def->restitution);
}

ls_shape_def read_shape(scene_reader *reader, json_node node, ls_body body)
{
    /* The first fields are the forms, in the order of the shape types. */
    static const char *const fields[] = {"sphere",   "capsule",  "box",     "geometry", "plane",       "number",
                                         "position", "rotation", "density", "friction", "restitution", NULL};
    ls_shape_def def = ls_shape_plane();
    if (!json_is_object_of(node, fields)) return def;
    uint32_t forms = 0;
    for (uint32_t type = LS_SHAPE_SPHERE; type <= LS_SHAPE_PLANE; ++type) {
        const json_node form = json_field(&node, fields[type]);
        if (!form.value) continue;
        def = read_form(reader, form, type);
        ++forms;
    }
    if (forms != 1) json_fail(node, "a shape needs exactly one of sphere, capsule, box, geometry and plane");
    def.number = read_shape_number(json_field(&node, "number"));
    def.position = json_vec3(json_field(&node, "position"), def.position);
    def.rotation = json_rotation(json_field(&node, "rotation"));
    def.density = json_not_negative(json_field(&node, "density"), def.density);
    read_material(node, &def);
    check_rehearsal(reader, node, ls_shape_create(reader->rehearsal, body, &def, NULL));
    return def;
}
