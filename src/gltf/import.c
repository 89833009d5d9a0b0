#include "gltf/import.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The room is the count rounded up to a power of two. */
void *ls_gltf_make_room(importer *in, void *items, uint32_t count, size_t size)
{
    if (count & (count - 1)) return items;
    void *larger = ls_gltf_allocate(in->reader, &in->reader->kept, count ? 2 * (size_t)count : 1, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

void ls_gltf_remark(importer *in, const char *format, ...)
{
    char text[GLTF_LABEL_SIZE + 256];
    const uint32_t node = in->reader->node;
    const size_t start = ls_gltf_label(text, node, node == LS_GLTF_NONE ? NULL : current_node(in)->name);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + start, sizeof text - start, format, arguments);
    va_end(arguments);
    const uint32_t count = in->gltf->notes.count;
    if (count > 0 && strcmp(in->gltf->notes.items[count - 1].text, text) == 0) return;
    const gltf_note note = {ls_gltf_keep_text(in->reader, text, strlen(text)), node};
    *GLTF_APPEND(in, notes) = note;
}

static void read_lists(importer *in)
{
    gltf_reader *reader = in->reader;
    const cJSON *physics = ls_json_extension(reader, reader->top, RIGID_BODIES);
    in->shapes = ls_json_list(reader, ls_json_extension(reader, reader->top, IMPLICIT_SHAPES), "shapes");
    in->materials = ls_json_list(reader, physics, "physicsMaterials");
    in->filters = ls_json_list(reader, physics, "collisionFilters");
    in->joints = ls_json_list(reader, physics, "physicsJoints");
    in->of_meshes = GLTF_NEW(reader, held, cooked_forms, reader->meshes.count);
    in->of_nodes = GLTF_NEW(reader, held, cooked_forms, reader->node_count);
    in->of_shapes = GLTF_NEW(reader, held, cooked_forms, in->shapes.count);
    for (uint32_t i = 0; i < in->def->system_count; ++i) ls_gltf_name_system(in, in->def->systems[i]);

    const cJSON *used = ls_json_array(reader, reader->top, "extensionsUsed"), *item;
    JSON_EACH_ITEM (item, used) {
        const char *name = cJSON_GetStringValue(item);
        if (name && strcmp(name, RIGID_BODIES) != 0 && (strstr(name, "physics") || strstr(name, "rigid_bodies")))
            ls_gltf_remark(in, "%.64s is not read; export the physics as " RIGID_BODIES, name);
    }
}

static void find_roles(importer *in)
{
    gltf_reader *reader = in->reader;
    ls_gltf *gltf = in->gltf;
    in->roles = GLTF_NEW(reader, held, node_role, reader->node_count);
    gltf->nodes.items = GLTF_NEW(reader, kept, ls_gltf_node, reader->node_count);
    gltf->nodes.count = gltf->key_count = reader->node_count;
    for (reader->node = 0; reader->node < reader->node_count; ++reader->node) {
        const gltf_node *node = current_node(in);
        const cJSON *physics = ls_json_extension(reader, node->json, RIGID_BODIES);
        if (physics && !physics->child) physics = NULL;
        if (physics && !node->in_scene) ls_gltf_remark(in, "it is not in the scene, so its physics is left out");
        in->roles[reader->node] = (node_role){node->in_scene ? physics : NULL, LS_GLTF_NONE, LS_GLTF_NONE};
        gltf->has_physics |= physics && node->in_scene;
        gltf->nodes.items[reader->node] =
            (ls_gltf_node){.size = sizeof(ls_gltf_node),
                           .name = ls_gltf_keep_text(reader, node->name, strlen(node->name)),
                           .joint_axis = LS_GLTF_NONE};
    }
    reader->node = LS_GLTF_NONE;
    if (!gltf->has_physics) ls_gltf_remark(in, "it has no physics data, so its meshes are loaded as static geometry");
}

static void claim_trigger_parts(importer *in, const cJSON *trigger)
{
    gltf_reader *reader = in->reader;
    const cJSON *parts = ls_json_array(reader, trigger, "nodes"), *item;
    JSON_EACH_ITEM (item, parts) {
        const uint32_t part = ls_json_index_in(reader, item, "a node of its trigger", reader->node_count);
        const uint32_t below = reader->nodes[part].place - current_node(in)->place;
        if (below == 0 || below >= current_node(in)->subtree_size || !json_member(in->roles[part].physics, "trigger"))
            ls_gltf_fail(reader, LS_ERROR_DAMAGED,
                         "its trigger lists node %" PRIu32 ", which is not a trigger below it", part);
        in->roles[part].compound = reader->node;
    }
}

/* A node belongs to the nearest motion at or above it. Without one, each collider or trigger is a static body. */
static void plan_node(importer *in)
{
    gltf_reader *reader = in->reader;
    const gltf_node *node = current_node(in);
    node_role *role = &in->roles[reader->node];
    const cJSON *motion = ls_json_object(reader, role->physics, "motion");
    const cJSON *collider = ls_json_object(reader, role->physics, "collider");
    const cJSON *trigger = ls_json_object(reader, role->physics, "trigger");
    const bool scenery = !in->gltf->has_physics && node->in_scene && node->mesh != LS_GLTF_NONE;
    if (node->parent != LS_GLTF_NONE) role->body = in->roles[node->parent].body;
    const bool moves = role->body != LS_GLTF_NONE && in->gltf->bodies.items[role->body].def.type != LS_BODY_STATIC;
    if (motion || (!moves && (collider || scenery || (trigger && role->compound == LS_GLTF_NONE))))
        ls_gltf_plan_body(in, reader->node, motion);

    ls_gltf_node *result = &in->gltf->nodes.items[reader->node];
    if (collider || scenery) result->collider = ls_gltf_plan_collider(in, collider);
    if (json_member(trigger, "nodes")) claim_trigger_parts(in, trigger);
    if (json_member(trigger, "geometry") || (trigger && !json_member(trigger, "nodes")))
        result->trigger = ls_gltf_plan_trigger(in, trigger);
}

static void remark_on_animations(importer *in)
{
    gltf_reader *reader = in->reader;
    bool *animated = GLTF_NEW(reader, held, bool, reader->node_count);
    const cJSON *animations = ls_json_array(reader, reader->top, "animations"), *animation, *channel;
    JSON_EACH_ITEM (animation, animations) {
        const cJSON *channels = ls_json_array(reader, animation, "channels");
        JSON_EACH_ITEM (channel, channels) {
            const uint32_t node = json_index(reader, json_member(channel, "target"), "node", reader->node_count);
            if (node != LS_GLTF_NONE) animated[node] = true;
        }
    }
    for (uint32_t i = 0; i < reader->node_count; ++i) {
        reader->node = reader->order[i];
        const uint32_t parent = current_node(in)->parent;
        animated[reader->node] |= parent != LS_GLTF_NONE && animated[parent];
        if (animated[reader->node] && (in->roles[reader->node].physics || in->gltf->nodes.items[reader->node].collider))
            ls_gltf_remark(in, "animations are not played, so it is placed as it stands");
    }
}

static void place_node_in_body(importer *in, uint32_t index)
{
    const gltf_node *node = &in->reader->nodes[index];
    ls_gltf_node *result = &in->gltf->nodes.items[index];
    affine place = node->world;
    dquat hint = node->turn;
    result->body_node = LS_GLTF_NONE;
    if (in->roles[index].body != LS_GLTF_NONE) {
        const planned_body *body = &in->gltf->bodies.items[in->roles[index].body];
        const affine into_body = ls_gltf_into_frame(body->position, body->rotation);
        place = ls_gltf_compose(&into_body, &place);
        hint = dquat_mul(dquat_conjugate(body->rotation), hint);
        result->body_node = (uint32_t)body->def.key;
    }
    const split_basis split = ls_gltf_split(place.basis, hint);
    result->position = narrow_vec(place.origin);
    result->rotation = narrow_quat(split.rotation);
    result->scale = narrow_vec(split.scale);
}

static void check_rehearsal(importer *in, ls_result result)
{
    if (result != LS_OK)
        ls_gltf_fail(in->reader, result == LS_ERROR_MEMORY ? result : LS_ERROR_LIMIT, "%s",
                     ls_gltf_refusal(in->rehearsal));
}

static void plan(gltf_reader *reader, void *context)
{
    importer *in = context;
    in->reader = reader;
    read_lists(in);
    find_roles(in);
    for (uint32_t i = 0; i < reader->node_count; ++i) {
        reader->node = reader->order[i];
        plan_node(in);
    }

    /* Springs need the masses; and joints to the world may add bodies, so those are tried once more at the end. */
    ls_world_def def = ls_world_default();
    const ls_gltf_placement placement = ls_gltf_placement_default();
    for (int round = 0; round < 2; ++round) {
        ls_world_destroy(in->rehearsal);
        in->rehearsal = NULL;
        reader->node = LS_GLTF_NONE;
        const ls_result created = ls_world_create(&def, &in->rehearsal);
        if (created != LS_OK) ls_gltf_fail(reader, created, "%s", ls_result_text(created));
        check_rehearsal(in, ls_gltf_create_bodies(in->gltf, &placement, in->rehearsal, &reader->node));
        for (reader->node = 0; round == 0 && reader->node < reader->node_count; ++reader->node) {
            const cJSON *joint = ls_json_object(reader, in->roles[reader->node].physics, "joint");
            if (joint) ls_gltf_plan_joint(in, joint);
        }
        if (in->gltf->joints.count == 0) break;
    }
    check_rehearsal(in, ls_gltf_create_joints(in->gltf, &placement, in->rehearsal, &reader->node));
    reader->node = LS_GLTF_NONE;
    remark_on_animations(in);
    for (uint32_t i = 0; i < reader->node_count; ++i) place_node_in_body(in, i);
}

static ls_result load(gltf_bytes bytes, const char *path, const ls_gltf_def *given, ls_gltf **gltf, ls_error *error)
{
    if (gltf) *gltf = NULL;
    if (!gltf || (!bytes.data && !path))
        return ls_gltf_refuse(error, LS_ERROR_INVALID, "the file or the place for it is NULL");
    ls_gltf_def def = ls_gltf_default();
    if (given && !ls_gltf_copy_sized(&def, given))
        return ls_gltf_refuse(error, LS_ERROR_INVALID, "start the definition from ls_gltf_default");
    for (uint32_t i = 0; i < def.system_count; ++i)
        if (!def.systems || !def.systems[i]) return ls_gltf_refuse(error, LS_ERROR_INVALID, "a system's name is NULL");
    importer in = {.def = &def, .gltf = calloc(1, sizeof(ls_gltf))};
    if (!in.gltf) return ls_gltf_refuse(error, LS_ERROR_MEMORY, "out of memory");
    const ls_result result = ls_gltf_read(path, bytes, def.scene, plan, &in, &in.gltf->arena, error);
    ls_world_destroy(in.rehearsal);
    if (result == LS_OK)
        *gltf = in.gltf;
    else
        ls_gltf_destroy(in.gltf);
    return result;
}

ls_result ls_gltf_load_file(const char *path, const ls_gltf_def *def, ls_gltf **gltf, ls_error *error)
{
    return load((gltf_bytes){0}, path, def, gltf, error);
}

ls_result ls_gltf_load(const void *bytes, size_t size, const char *path, const ls_gltf_def *def, ls_gltf **gltf,
                       ls_error *error)
{
    return load((gltf_bytes){bytes, size}, bytes ? path : NULL, def, gltf, error);
}
