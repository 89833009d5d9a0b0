/* Colliders and triggers as shapes. */
#include "gltf/import.h"

static void add_shared_mesh(importer *in, const void *source, gltf_soup *soup, const affine *local,
                            const affine *global)
{
    ls_gltf_add_mesh(in->reader, soup, *(const uint32_t *)source, NULL, local, global);
}

static void add_own_mesh(importer *in, const void *source, gltf_soup *soup, const affine *local, const affine *global)
{
    const gltf_node *node = source;
    ls_gltf_add_mesh(in->reader, soup, node->mesh, node, local, global);
}

static void add_subtree(importer *in, const void *source, gltf_soup *soup, const affine *local, const affine *global)
{
    ls_gltf_add_subtree(in->reader, soup, source, local, global);
}

static bool form_of_mesh(importer *in, shape_site *site, geometry_form form, uint32_t mesh)
{
    return ls_gltf_form_cooked(in, site, form, add_shared_mesh, &mesh, &in->of_meshes[mesh]);
}

static bool form_of_node(importer *in, shape_site *site, geometry_form form, uint32_t index)
{
    gltf_reader *reader = in->reader;
    const gltf_node *node = &reader->nodes[index];
    if (node->subtree_size == 1 && ls_gltf_shows_plain_mesh(reader, node))
        return form_of_mesh(in, site, form, node->mesh);
    /* A skin lies in the world, so it differs for each body that uses it. */
    bool skinned = false;
    ls_gltf_spend(reader, node->subtree_size);
    for (uint32_t i = 0; i < node->subtree_size; ++i)
        skinned |= reader->nodes[reader->order[node->place + i]].skin != LS_GLTF_NONE;
    return ls_gltf_form_cooked(in, site, form, add_subtree, node, skinned ? NULL : &in->of_nodes[index]);
}

static bool form_geometry(importer *in, shape_site *site, const cJSON *owner)
{
    gltf_reader *reader = in->reader;
    if (!owner) {
        const gltf_node *node = current_node(in);
        return ls_gltf_shows_plain_mesh(reader, node)
                   ? form_of_mesh(in, site, FORM_MESH, node->mesh)
                   : ls_gltf_form_cooked(in, site, FORM_MESH, add_own_mesh, node, NULL);
    }
    ls_json_require(reader, owner, "geometry");
    const cJSON *geometry = ls_json_object(reader, owner, "geometry");
    const uint32_t shape = json_index(reader, geometry, "shape", in->shapes.count);
    const uint32_t node = json_index(reader, geometry, "node", reader->node_count);
    const uint32_t mesh = json_index(reader, geometry, "mesh", reader->meshes.count);
    if ((shape != LS_GLTF_NONE) + (node != LS_GLTF_NONE) + (mesh != LS_GLTF_NONE) != 1)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "geometry must have just one of shape, node and mesh");
    if (shape != LS_GLTF_NONE) return ls_gltf_form_implicit(in, site, shape);

    /* A trigger is a volume, so it too needs an inside. */
    geometry_form form = site->dynamic || site->def.flags & LS_SHAPE_SENSOR ? FORM_SOLID : FORM_MESH;
    if (ls_json_flag(reader, geometry, "convexHull")) form = FORM_HULL;
    return node != LS_GLTF_NONE ? form_of_node(in, site, form, node) : form_of_mesh(in, site, form, mesh);
}

static uint32_t plan_shape(importer *in, const cJSON *owner, ls_shape_def def)
{
    const gltf_node *node = current_node(in);
    planned_body *body = &in->gltf->bodies.items[in->roles[in->reader->node].body];
    shape_site site = {.def = def,
                       .global = ls_gltf_into_frame(body->position, body->rotation),
                       .dynamic = body->def.type == LS_BODY_DYNAMIC};
    site.local = ls_gltf_compose(&site.global, &node->world);
    site.split = ls_gltf_split(site.local.basis, dquat_mul(dquat_conjugate(body->rotation), node->turn));
    if (dvec_largest(site.split.scale) == 0) {
        ls_gltf_remark(in, "its scale is zero, which disables its shape");
        return 0;
    }
    /* The body's own node is exactly at its origin, whatever the rounding. */
    const bool own = body->def.key == in->reader->node;
    if (own) site.local.origin = dvec_of(0, 0, 0), site.split.rotation = DQUAT_IDENTITY;
    site.def.position = narrow_vec(site.local.origin);
    site.def.rotation = narrow_quat(site.split.rotation);
    if (!form_geometry(in, &site, owner)) return 0;
    site.def.number = ++body->shape_count;
    *GLTF_APPEND(in, shapes) = (planned_shape){site.def, (uint32_t)body->def.key, in->reader->node};
    return site.def.number;
}

uint32_t ls_gltf_plan_collider(importer *in, const cJSON *collider)
{
    ls_shape_def def = ls_shape_default(LS_SHAPE_SPHERE);
    ls_gltf_read_material(in, collider, &def);
    ls_gltf_read_filter(in, collider, &def);
    return plan_shape(in, collider, def);
}

uint32_t ls_gltf_plan_trigger(importer *in, const cJSON *trigger)
{
    ls_shape_def def = ls_shape_default(LS_SHAPE_SPHERE);
    def.flags = LS_SHAPE_SENSOR;
    const uint32_t compound = in->roles[in->reader->node].compound;
    if (compound != LS_GLTF_NONE) ls_gltf_read_filter(in, json_member(in->roles[compound].physics, "trigger"), &def);
    ls_gltf_read_filter(in, trigger, &def);
    return plan_shape(in, trigger, def);
}
