#include "gltf/triangles.h"

#include "gltf/accessors.h"
#include "gltf/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define INSTANCING "EXT_mesh_gpu_instancing"

enum { TRIANGLES = 4, STRIP, FAN, WORK_OF_A_VISIT = 64 };

/* One primitive, as one node shows it. */
typedef struct showing {
    const gltf_node *node;
    uint32_t mesh, index;
    gltf_primitive primitive;
    const affine *transform;
    const affine *bones; /* NULL without a skin */
    uint32_t bone_count;
} showing;

static void *grown(gltf_reader *reader, const void *items, size_t count, size_t room, size_t size)
{
    void *larger = ls_gltf_allocate(reader, &reader->scratch, room, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

void ls_gltf_soup_reserve(gltf_reader *reader, gltf_soup *soup, uint64_t vertices, uint64_t triangles)
{
    vertices += soup->vertex_count;
    triangles += soup->triangle_count;
    if (vertices > LS_MAX_MESH_VERTICES || triangles > LS_MAX_MESH_TRIANGLES)
        ls_gltf_fail(reader, LS_ERROR_LIMIT, "a mesh can have at most %d triangles and %d vertices",
                     LS_MAX_MESH_TRIANGLES, LS_MAX_MESH_VERTICES);
    if (vertices > soup->vertex_room) {
        soup->vertex_room = (uint32_t)vertices + soup->vertex_count;
        soup->vertices = grown(reader, soup->vertices, soup->vertex_count, soup->vertex_room, sizeof(ls_vec3));
    }
    if (triangles > soup->triangle_room) {
        soup->triangle_room = (uint32_t)triangles + soup->triangle_count;
        soup->indices = grown(reader, soup->indices, soup->triangle_count, soup->triangle_room, 3 * sizeof(uint32_t));
        soup->materials = grown(reader, soup->materials, soup->triangle_count, soup->triangle_room, sizeof(uint32_t));
    }
}

/* False if there is none. */
static bool open_attribute(gltf_reader *reader, const showing *shown, int32_t target, const char *name,
                           int32_t components, uint32_t count, gltf_numbers *numbers)
{
    const int32_t accessor = ls_gltf_model_attribute(reader->model, shown->mesh, shown->index, target, name);
    if (accessor < 0) return false;
    *numbers = ls_gltf_open_accessor(reader, accessor, components, name);
    if (count != LS_GLTF_NONE && numbers->count != count)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%s does not have an element for each vertex", name);
    return true;
}

static void morph(gltf_reader *reader, const showing *shown, ls_vec3 *vertices, uint32_t count)
{
    const uint32_t targets = shown->primitive.target_count;
    if (targets == 0) return;
    ls_gltf_spend(reader, targets);
    double *weights = GLTF_NEW(reader, scratch, double, targets);
    if (!shown->node || !ls_json_numbers(reader, shown->node->json, "weights", weights, targets))
        ls_json_numbers(reader, reader->meshes.items[shown->mesh], "weights", weights, targets);
    for (uint32_t target = 0; target < targets; ++target) {
        gltf_numbers moves;
        if (weights[target] == 0 || !open_attribute(reader, shown, (int32_t)target, "POSITION", 3, count, &moves))
            continue;
        for (uint32_t i = 0; i < count; ++i)
            vertices[i] =
                narrow_vec(dvec_add_scaled(widen_vec(vertices[i]), gltf_vector(reader, &moves, i, 0), weights[target]));
    }
}

static void skin(gltf_reader *reader, const showing *shown, ls_vec3 *vertices, uint32_t count)
{
    dvec *sums = GLTF_NEW(reader, scratch, dvec, count);
    for (uint32_t set = 0;; ++set) {
        char joints_name[24], weights_name[24];
        (void)snprintf(joints_name, sizeof joints_name, "JOINTS_%" PRIu32, set);
        (void)snprintf(weights_name, sizeof weights_name, "WEIGHTS_%" PRIu32, set);
        gltf_numbers joints, weights;
        if (!open_attribute(reader, shown, -1, joints_name, 4, count, &joints) ||
            !open_attribute(reader, shown, -1, weights_name, 4, count, &weights)) {
            if (set > 0) break;
            ls_gltf_fail(reader, LS_ERROR_DAMAGED, "it has a skin, but no JOINTS_0 and WEIGHTS_0");
        }
        for (uint32_t i = 0; i < 4 * count; ++i) {
            const double weight = ls_gltf_number(reader, &weights, i / 4, i % 4);
            if (weight == 0) continue;
            const affine *bone =
                &shown->bones[ls_gltf_index(reader, &joints, i / 4, i % 4, shown->bone_count, "a joint")];
            sums[i / 4] = dvec_add_scaled(sums[i / 4], affine_apply(bone, widen_vec(vertices[i / 4])), weight);
        }
    }
    for (uint32_t i = 0; i < count; ++i) vertices[i] = narrow_vec(affine_apply(shown->transform, sums[i]));
}

static void add_corners(gltf_reader *reader, gltf_soup *soup, const showing *shown, uint32_t vertex_count)
{
    const gltf_primitive *primitive = &shown->primitive;
    gltf_numbers indices = {.count = vertex_count};
    if (primitive->indices >= 0) indices = ls_gltf_open_accessor(reader, primitive->indices, 1, "indices");
    if (primitive->mode == TRIANGLES && indices.count % 3 != 0)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%" PRIu32 " corners do not make whole triangles", indices.count);
    const uint32_t count = primitive->mode == TRIANGLES ? indices.count / 3 : u32_max(indices.count, 2) - 2;
    ls_gltf_soup_reserve(reader, soup, 0, count);
    const bool mirrored = dmat_mirrors(shown->bones ? shown->bones->basis : shown->transform->basis);
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t forms[3][3] = {
            {3 * i, 3 * i + 1, 3 * i + 2}, {i, i + 1 + i % 2, i + 2 - i % 2}, {0, i + 1, i + 2}};
        uint32_t *corners = soup->indices + 3 * (size_t)soup->triangle_count;
        for (uint32_t k = 0; k < 3; ++k) {
            uint32_t corner = forms[primitive->mode - TRIANGLES][mirrored ? (3 - k) % 3 : k];
            if (primitive->indices >= 0) corner = ls_gltf_index(reader, &indices, corner, 0, vertex_count, "an index");
            corners[k] = soup->vertex_count + corner;
        }
        soup->materials[soup->triangle_count++] = (uint32_t)primitive->material;
    }
}

static void add_primitive(gltf_reader *reader, gltf_soup *soup, const showing *shown)
{
    gltf_numbers positions;
    ls_gltf_spend(reader, WORK_OF_A_VISIT);
    if (shown->primitive.mode > FAN)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "mode cannot be %" PRId32, shown->primitive.mode);
    if (!open_attribute(reader, shown, -1, "POSITION", 3, LS_GLTF_NONE, &positions) || positions.count == 0) return;
    ls_gltf_soup_reserve(reader, soup, positions.count, 0);
    ls_vec3 *vertices = soup->vertices + soup->vertex_count;
    for (uint32_t i = 0; i < positions.count; ++i) vertices[i] = narrow_vec(gltf_vector(reader, &positions, i, 0));
    morph(reader, shown, vertices, positions.count);
    if (shown->bones)
        skin(reader, shown, vertices, positions.count);
    else
        for (uint32_t i = 0; i < positions.count; ++i)
            vertices[i] = narrow_vec(affine_apply(shown->transform, widen_vec(vertices[i])));
    if (shown->primitive.mode >= TRIANGLES)
        add_corners(reader, soup, shown, positions.count);
    else
        soup->has_lines = true;
    soup->vertex_count += positions.count;
}

static void add_primitives(gltf_reader *reader, gltf_soup *soup, showing shown)
{
    json_enter(reader, &reader->meshes, shown.mesh);
    for (; ls_gltf_model_primitive(reader->model, shown.mesh, shown.index, &shown.primitive); ++shown.index)
        add_primitive(reader, soup, &shown);
    json_leave(reader);
}

static void pose_bones(gltf_reader *reader, showing *shown)
{
    const cJSON *json = json_enter(reader, &reader->skins, shown->node->skin), *item;
    const cJSON *joints = ls_json_array(reader, json, "joints");
    const uint32_t accessor = json_index(reader, json, "inverseBindMatrices", reader->counts.accessors);
    gltf_numbers binds = {.count = UINT32_MAX};
    if (accessor != LS_GLTF_NONE) binds = ls_gltf_open_accessor(reader, (int32_t)accessor, 16, "inverseBindMatrices");
    const uint32_t count = (uint32_t)cJSON_GetArraySize(joints);
    if (count == 0 || count > binds.count)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "it needs joints, and a matrix for each");
    ls_gltf_spend(reader, (uint64_t)count * WORK_OF_A_VISIT);
    affine *bones = GLTF_NEW(reader, scratch, affine, count);
    JSON_EACH_ITEM (item, joints) {
        const uint32_t i = shown->bone_count++;
        affine bind = AFFINE_IDENTITY;
        if (accessor != LS_GLTF_NONE)
            bind = (affine){{gltf_vector(reader, &binds, i, 0), gltf_vector(reader, &binds, i, 4),
                             gltf_vector(reader, &binds, i, 8)},
                            gltf_vector(reader, &binds, i, 12)};
        bones[i] =
            ls_gltf_compose(&reader->nodes[ls_json_index_in(reader, item, "a joint", reader->node_count)].world, &bind);
    }
    shown->bones = bones;
}

static void add_instances(gltf_reader *reader, gltf_soup *soup, showing shown, const cJSON *attributes)
{
    static const char *const names[3] = {"TRANSLATION", "ROTATION", "SCALE"};
    gltf_numbers parts[3] = {{0}};
    uint32_t count = 0;
    for (int i = 0; i < 3; ++i) {
        const uint32_t accessor = json_index(reader, attributes, names[i], reader->counts.accessors);
        if (accessor == LS_GLTF_NONE) continue;
        parts[i] = ls_gltf_open_accessor(reader, (int32_t)accessor, i == 1 ? 4 : 3, names[i]);
        if (count && parts[i].count != count)
            ls_gltf_fail(reader, LS_ERROR_DAMAGED, "its instances' attributes differ in count");
        count = parts[i].count;
    }
    const affine outer = *shown.transform;
    for (uint32_t i = 0; i < count; ++i) {
        const dquat turn = dquat_of(gltf_vector(reader, &parts[1], i, 0), ls_gltf_number(reader, &parts[1], i, 3));
        const dmat axes = dquat_dot(turn, turn) > 0 ? dmat_from_quat(dquat_normalize(turn)) : DMAT_IDENTITY;
        const affine inner = {parts[2].count ? dmat_scaled(axes, gltf_vector(reader, &parts[2], i, 0)) : axes,
                              gltf_vector(reader, &parts[0], i, 0)};
        const affine placed = ls_gltf_compose(&outer, &inner);
        shown.transform = &placed;
        add_primitives(reader, soup, shown);
    }
}

void ls_gltf_add_mesh(gltf_reader *reader, gltf_soup *soup, uint32_t mesh, const gltf_node *node, const affine *local,
                      const affine *global)
{
    showing shown = {.node = node, .mesh = mesh, .transform = local};
    if (node && node->skin != LS_GLTF_NONE) {
        pose_bones(reader, &shown);
        shown.transform = global;
    }
    const cJSON *instancing = node ? ls_json_extension(reader, node->json, INSTANCING) : NULL;
    if (instancing)
        add_instances(reader, soup, shown, ls_json_object(reader, instancing, "attributes"));
    else
        add_primitives(reader, soup, shown);
}

void ls_gltf_add_subtree(gltf_reader *reader, gltf_soup *soup, const gltf_node *root, const affine *local,
                         const affine *global)
{
    ls_gltf_spend(reader, (uint64_t)root->subtree_size * WORK_OF_A_VISIT);
    affine *places = GLTF_NEW(reader, scratch, affine, root->subtree_size);
    for (uint32_t i = 0; i < root->subtree_size; ++i) {
        const gltf_node *node = &reader->nodes[reader->order[root->place + i]];
        places[i] =
            i ? ls_gltf_compose(&places[reader->nodes[node->parent].place - root->place], &node->local) : *local;
        if (node->mesh != LS_GLTF_NONE) ls_gltf_add_mesh(reader, soup, node->mesh, node, &places[i], global);
    }
}

bool ls_gltf_shows_plain_mesh(gltf_reader *reader, const gltf_node *node)
{
    return node->mesh != LS_GLTF_NONE && node->skin == LS_GLTF_NONE && !json_member(node->json, "weights") &&
           !ls_json_extension(reader, node->json, INSTANCING);
}
