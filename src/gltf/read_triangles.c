/* A file's triangles, for cooking. */
#include "gltf/json.h"
#include "gltf/triangles.h"

#include <inttypes.h>
#include <string.h>

typedef struct owned_triangles {
    ls_gltf_triangles triangles;
    gltf_arena names, arrays;
} owned_triangles;

typedef struct request {
    const char *node;
    owned_triangles *result;
} request;

static void add_named_node(gltf_reader *reader, gltf_soup *soup, const char *name)
{
    uint32_t index = 0;
    while (index < reader->node_count && strcmp(reader->nodes[index].name, name) != 0) ++index;
    if (index == reader->node_count) ls_gltf_fail(reader, LS_ERROR_NOT_FOUND, "no node is named \"%s\"", name);
    reader->node = index;
    ls_gltf_add_subtree(reader, soup, &reader->nodes[index], &AFFINE_IDENTITY, &AFFINE_IDENTITY);
}

static void add_scene(gltf_reader *reader, gltf_soup *soup)
{
    for (reader->node = 0; reader->node < reader->node_count; ++reader->node) {
        const gltf_node *node = &reader->nodes[reader->node];
        if (node->in_scene && node->mesh != LS_GLTF_NONE)
            ls_gltf_add_mesh(reader, soup, node->mesh, node, &node->world, &AFFINE_IDENTITY);
    }
}

static void gather(gltf_reader *reader, void *context)
{
    request *asked = context;
    gltf_soup soup = {0};
    if (asked->node)
        add_named_node(reader, &soup, asked->node);
    else
        add_scene(reader, &soup);
    reader->node = LS_GLTF_NONE;

    const json_list materials = ls_json_list(reader, reader->top, "materials");
    for (uint32_t i = 0; i < soup.triangle_count; ++i)
        if (soup.materials[i] != LS_GLTF_NONE && soup.materials[i] >= materials.count)
            ls_gltf_fail(reader, LS_ERROR_DAMAGED, "there is no material %" PRIu32, soup.materials[i]);
    const char **names = GLTF_NEW(reader, kept, const char *, materials.count);
    for (uint32_t i = 0; i < materials.count; ++i) {
        const char *name = ls_json_text(reader, json_enter(reader, &materials, i), "name");
        names[i] = name ? ls_gltf_keep_text(reader, name, strlen(name)) : "";
    }
    asked->result = GLTF_NEW(reader, kept, owned_triangles, 1);
    asked->result->triangles = (ls_gltf_triangles){soup.vertices,     soup.indices,        soup.materials, names,
                                                   soup.vertex_count, soup.triangle_count, materials.count};
    asked->result->arrays = reader->scratch;
    reader->scratch = (gltf_arena){0};
}

ls_result ls_gltf_read_triangles(const char *path, const char *node, ls_gltf_triangles **triangles, ls_error *error)
{
    if (!path || !triangles)
        return ls_gltf_refuse(error, LS_ERROR_INVALID, "the path or the place for the triangles is NULL");
    *triangles = NULL;
    request asked = {node, NULL};
    gltf_arena kept;
    const ls_result result = ls_gltf_read(path, (gltf_bytes){0}, LS_GLTF_NONE, gather, &asked, &kept, error);
    if (result != LS_OK) {
        ls_gltf_arena_clear(&kept);
        return result;
    }
    asked.result->names = kept;
    *triangles = &asked.result->triangles;
    return LS_OK;
}

void ls_gltf_triangles_destroy(ls_gltf_triangles *triangles)
{
    if (!triangles) return;
    owned_triangles owned = *(owned_triangles *)triangles;
    ls_gltf_arena_clear(&owned.arrays);
    ls_gltf_arena_clear(&owned.names);
}
