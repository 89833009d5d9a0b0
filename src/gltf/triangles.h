/* Gathers the triangles of meshes into one list, which lasts as long as the reader's scratch. */
#pragma once
#include "gltf/reader.h"

/* All zero is an empty one. */
typedef struct gltf_soup {
    ls_vec3 *vertices;
    uint32_t *indices, *materials;
    uint32_t vertex_count, triangle_count, vertex_room, triangle_room;
    bool has_lines; /* or points, whose vertices are there */
} gltf_soup;

/* Makes room for that many more. */
void ls_gltf_soup_reserve(gltf_reader *reader, gltf_soup *soup, uint64_t vertices, uint64_t triangles);

/* Adds a mesh as `node`, which may be NULL, shows it. `local` takes the node's frame to the soup's, and `global` the
 * world's, which is the one that a skin is in. */
void ls_gltf_add_mesh(gltf_reader *reader, gltf_soup *soup, uint32_t mesh, const gltf_node *node, const affine *local,
                      const affine *global);
/* Likewise the meshes of a node and of those below it. */
void ls_gltf_add_subtree(gltf_reader *reader, gltf_soup *soup, const gltf_node *root, const affine *local,
                         const affine *global);

/* Whether the node shows its mesh just as any other would. */
bool ls_gltf_shows_plain_mesh(gltf_reader *reader, const gltf_node *node);
