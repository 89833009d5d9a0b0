/* The nodes: their tree, their places, and which are in the scene. */
#include "gltf/json.h"

#include <inttypes.h>

enum { MOST_NODES = 250000 };

#define MOST_TRANSFORM 1e15

static void read_transform(gltf_reader *reader, gltf_node *node)
{
    double m[16];
    if (ls_json_numbers(reader, node->json, "matrix", m, 16)) {
        node->local = (affine){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
        node->turn = ls_gltf_split(node->local.basis, DQUAT_IDENTITY).rotation;
        return;
    }
    node->turn = ls_json_rotation(reader, node->json, "rotation");
    const dvec scale = ls_json_vector(reader, node->json, "scale", dvec_of(1, 1, 1));
    node->local.basis = dmat_scaled(dmat_from_quat(node->turn), scale);
    node->local.origin = ls_json_vector(reader, node->json, "translation", dvec_of(0, 0, 0));
}

static void read_node(gltf_reader *reader, uint32_t index)
{
    gltf_node *node = &reader->nodes[index];
    reader->node = index;
    const char *name = ls_json_text(reader, node->json, "name");
    node->name = name ? name : "";
    node->mesh = json_index(reader, node->json, "mesh", reader->meshes.count);
    node->skin = json_index(reader, node->json, "skin", reader->skins.count);
    read_transform(reader, node);
    const cJSON *children = ls_json_array(reader, node->json, "children"), *item;
    JSON_EACH_ITEM (item, children) {
        const uint32_t child = ls_json_index_in(reader, item, "a child", reader->node_count);
        if (reader->nodes[child].parent != LS_GLTF_NONE)
            ls_gltf_fail(reader, LS_ERROR_DAMAGED, "its child, node %" PRIu32 ", already has a parent", child);
        reader->nodes[child].parent = index;
    }
}

static void place_in_parent(gltf_reader *reader, gltf_node *node)
{
    node->world = node->local;
    if (node->parent != LS_GLTF_NONE) {
        const gltf_node *parent = &reader->nodes[node->parent];
        node->world = ls_gltf_compose(&parent->world, &node->local);
        node->turn = dquat_normalize(dquat_mul(parent->turn, node->turn));
    }
    const dmat basis = node->world.basis;
    const dvec extents = {dvec_largest(basis.x), dvec_largest(basis.y), dvec_largest(basis.z)};
    if (double_max(dvec_largest(extents), dvec_largest(node->world.origin)) > MOST_TRANSFORM)
        ls_gltf_fail(reader, LS_ERROR_LIMIT, "its position or scale is more than %g", MOST_TRANSFORM);
}

/* Without recursion, as a chain may be as long as the file. */
static void order_nodes(gltf_reader *reader)
{
    uint32_t *waiting = GLTF_NEW(reader, held, uint32_t, reader->node_count), waiting_count = 0, placed = 0;
    for (uint32_t i = reader->node_count; i-- > 0;)
        if (reader->nodes[i].parent == LS_GLTF_NONE) waiting[waiting_count++] = i;
    while (waiting_count > 0) {
        reader->node = reader->order[placed] = waiting[--waiting_count];
        gltf_node *node = &reader->nodes[reader->node];
        node->place = placed++;
        node->subtree_size = 1;
        place_in_parent(reader, node);
        const cJSON *children = json_member(node->json, "children"), *item;
        uint32_t slot = waiting_count += (uint32_t)cJSON_GetArraySize(children);
        JSON_EACH_ITEM (item, children) waiting[--slot] = (uint32_t)item->valueint;
    }
    for (reader->node = 0; reader->node < reader->node_count; ++reader->node)
        if (reader->nodes[reader->node].subtree_size == 0)
            ls_gltf_fail(reader, LS_ERROR_DAMAGED, "it or a node above it is its own ancestor");
    reader->node = LS_GLTF_NONE;
    while (placed-- > 0) {
        const gltf_node *node = &reader->nodes[reader->order[placed]];
        if (node->parent != LS_GLTF_NONE) reader->nodes[node->parent].subtree_size += node->subtree_size;
    }
}

static void mark_scene(gltf_reader *reader, uint32_t scene)
{
    const json_list scenes = ls_json_list(reader, reader->top, "scenes");
    if (scene != LS_GLTF_NONE && scene >= scenes.count)
        ls_gltf_fail(reader, LS_ERROR_NOT_FOUND, "there is no scene %" PRIu32, scene);
    if (scene == LS_GLTF_NONE && scenes.count > 0) {
        scene = json_index(reader, reader->top, "scene", scenes.count);
        if (scene == LS_GLTF_NONE) scene = 0;
    }
    if (scene != LS_GLTF_NONE) {
        const cJSON *roots = ls_json_array(reader, json_enter(reader, &scenes, scene), "nodes"), *item;
        JSON_EACH_ITEM (item, roots)
            reader->nodes[ls_json_index_in(reader, item, "a node", reader->node_count)].in_scene = true;
        json_leave(reader);
    }
    for (uint32_t i = 0; i < reader->node_count; ++i) {
        gltf_node *node = &reader->nodes[reader->order[i]];
        node->in_scene |= node->parent == LS_GLTF_NONE ? scenes.count == 0 : reader->nodes[node->parent].in_scene;
    }
}

void ls_gltf_read_nodes(gltf_reader *reader, uint32_t scene)
{
    const json_list list = ls_json_list(reader, reader->top, "nodes");
    if (list.count > MOST_NODES) ls_gltf_fail(reader, LS_ERROR_LIMIT, "it has more than %d nodes", MOST_NODES);
    reader->node_count = list.count;
    reader->nodes = GLTF_NEW(reader, held, gltf_node, list.count);
    reader->order = GLTF_NEW(reader, held, uint32_t, list.count);
    for (uint32_t i = 0; i < list.count; ++i)
        reader->nodes[i] = (gltf_node){.json = list.items[i], .parent = LS_GLTF_NONE};
    for (uint32_t i = 0; i < list.count; ++i) read_node(reader, i);
    order_nodes(reader);
    mark_scene(reader, scene);
}
