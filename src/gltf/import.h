/* Turns a file that has been opened into a plan. Each stage works on the node that the reader is at. */
#pragma once
#include "gltf/json.h"
#include "gltf/plan.h"
#include "gltf/triangles.h"

typedef struct node_role {
    const cJSON *physics; /* its extension; NULL if it has none, or is not in the scene */
    uint32_t body;        /* in the plan: the one that carries it, or LS_GLTF_NONE */
    uint32_t compound;    /* the node of the compound trigger that lists it, or LS_GLTF_NONE */
} node_role;

typedef enum geometry_form { FORM_HULL, FORM_MESH, FORM_SOLID, FORM_COUNT } geometry_form;

/* What has been cooked of one source, in its own frame, for all its users to share. */
typedef struct cooked_forms {
    ls_asset *assets[FORM_COUNT]; /* NULL where it was found to be empty */
    const char *remarks[FORM_COUNT];
    bool tried[FORM_COUNT];
    double unit; /* the scale that they were cooked at; 0 before the first */
} cooked_forms;

typedef struct importer {
    gltf_reader *reader;
    const ls_gltf_def *def;
    ls_gltf *gltf;
    ls_world *rehearsal; /* tries the plan, and gives its masses */
    json_list shapes, materials, filters, joints;
    node_role *roles;
    cooked_forms *of_meshes, *of_nodes, *of_shapes;
} importer;

/* Adds a zeroed item to one of the plan's lists, which may move, and yields its address. */
#define GLTF_APPEND(in, list)                                                                        \
    ((in)->gltf->list.items =                                                                        \
         ls_gltf_make_room(in, (in)->gltf->list.items, (in)->gltf->list.count,                       \
                           sizeof *(in)->gltf->list.items), /* NOLINT(bugprone-sizeof-expression) */ \
     &(in)->gltf->list.items[(in)->gltf->list.count++])
void *ls_gltf_make_room(importer *in, void *items, uint32_t count, size_t size);

void ls_gltf_remark(importer *in, const char *format, ...) LS_PRINTF(2, 3);

static inline const gltf_node *current_node(const importer *in)
{
    return &in->reader->nodes[in->reader->node];
}

/* Gives the node a body of its own, which is static if `motion` is NULL. */
void ls_gltf_plan_body(importer *in, uint32_t node, const cJSON *motion);
void ls_gltf_plan_joint(importer *in, const cJSON *joint);

/* A collider or trigger on its way to being a shape. */
typedef struct shape_site {
    ls_shape_def def;
    affine local, global; /* into the body's frame, from the node's and from the world's */
    split_basis split;    /* of `local` */
    bool dynamic;
} shape_site;

/* These return the shape's number, or 0 if it was left out. With no `collider`, the node's own mesh is taken. */
uint32_t ls_gltf_plan_collider(importer *in, const cJSON *collider);
uint32_t ls_gltf_plan_trigger(importer *in, const cJSON *trigger);

void ls_gltf_read_material(importer *in, const cJSON *collider, ls_shape_def *def);
void ls_gltf_read_filter(importer *in, const cJSON *collider, ls_shape_def *def);
/* Its category bit, as a mask, which it is given if it has none. */
uint32_t ls_gltf_name_system(importer *in, const char *name);

/* Each gives the site its type and size, or returns false with a remark. */
bool ls_gltf_form_implicit(importer *in, shape_site *site, uint32_t shape);

/* Adds geometry to a soup; the transforms are as for ls_gltf_add_mesh. */
typedef void geometry_source(importer *in, const void *source, gltf_soup *soup, const affine *local,
                             const affine *global);
/* Shares the asset through `shared`, unless that is NULL or the site's transform has to be baked into it. */
bool ls_gltf_form_cooked(importer *in, shape_site *site, geometry_form form, geometry_source *add, const void *source,
                         cooked_forms *shared);
