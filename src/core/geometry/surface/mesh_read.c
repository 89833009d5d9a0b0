/* From a mesh's untrusted bytes to its checked form. The bytes give the tree's shape; its bounds are worked out here,
 * so they cannot be wrong. */
#include "core/base/error.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/surface/folds.h"
#include "core/geometry/surface/mesh_draft.h"

typedef struct mesh_counts {
    uint32_t vertices, triangles, nodes;
} mesh_counts;

typedef struct mesh_reader {
    ls_reader bytes;
    mesh_counts count, taken;
    ls_mesh_node *nodes;
    ls_vec3 *vertices;
    ls_mesh_triangle *triangles;
    ls_error *error;
} mesh_reader;

static mesh_counts read_counts(ls_reader *reader)
{
    mesh_counts count;
    count.vertices = (uint32_t)ls_read_uint(reader, 4);
    count.triangles = (uint32_t)ls_read_uint(reader, 4);
    count.nodes = (uint32_t)ls_read_uint(reader, 4);
    return count;
}

ls_result ls_mesh_measure(ls_reader reader, size_t *memory_size, ls_error *error)
{
    const mesh_counts count = read_counts(&reader);
    if (count.vertices > LS_MAX_MESH_VERTICES || count.triangles > LS_MAX_MESH_TRIANGLES || count.nodes == 0 ||
        count.nodes > count.triangles)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "no mesh has %u vertices, %u triangles and %u nodes",
                       (unsigned)count.vertices, (unsigned)count.triangles, (unsigned)count.nodes);
    if (reader.left != 12 * count.vertices + 18 * count.triangles + LS_MESH_BRANCHES * count.nodes)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the mesh's length does not match its counts");
    *memory_size = count.nodes * sizeof(ls_mesh_node) + count.vertices * sizeof(ls_vec3) +
                   count.triangles * sizeof(ls_mesh_triangle);
    return LS_OK;
}

static ls_result read_vertices(mesh_reader *from)
{
    for (uint32_t i = 0; i < from->count.vertices; ++i) {
        float parts[3];
        for (uint32_t axis = 0; axis < 3; ++axis) {
            parts[axis] = ls_read_float(&from->bytes);
            if (!coordinate_is_canonical(parts[axis]))
                return LS_FAIL(from->error, LS_ERROR_DAMAGED, "mesh vertex %u is out of range", (unsigned)i);
        }
        from->vertices[i] = vec3_of(parts[0], parts[1], parts[2]);
    }
    return LS_OK;
}

static ls_result read_triangles(mesh_reader *from)
{
    for (uint32_t i = 0; i < from->count.triangles; ++i) {
        ls_mesh_triangle *triangle = &from->triangles[i];
        ls_vec3 corners[3];
        for (uint32_t k = 0; k < 3; ++k) {
            triangle->corners[k] = (uint32_t)ls_read_uint(&from->bytes, 4);
            if (triangle->corners[k] >= from->count.vertices)
                return LS_FAIL(from->error, LS_ERROR_DAMAGED, "mesh triangle %u names a missing vertex", (unsigned)i);
            corners[k] = from->vertices[triangle->corners[k]];
        }
        triangle->number = (uint32_t)ls_read_uint(&from->bytes, 4);
        triangle->material = (uint8_t)ls_read_uint(&from->bytes, 1);
        triangle->sharp_edges = (uint8_t)ls_read_uint(&from->bytes, 1);
        if (triangle->number >= LS_MAX_MESH_TRIANGLES || triangle->material == LS_HOLE || triangle->sharp_edges > 7)
            return LS_FAIL(from->error, LS_ERROR_DAMAGED, "mesh triangle %u has a wrong number, material or edge mark",
                           (unsigned)i);
        if (!triangle_has_area(corners))
            return LS_FAIL(from->error, LS_ERROR_DAMAGED, "mesh triangle %u has no area", (unsigned)i);
    }
    return LS_OK;
}

static ls_result read_leaf(mesh_reader *from, uint32_t size, uint32_t *branch, ls_box *bounds)
{
    if (size > LS_MESH_LEAF_SIZE || size > from->count.triangles - from->taken.triangles)
        return LS_FAIL(from->error, LS_ERROR_DAMAGED, "a leaf of the mesh's tree has too many triangles");
    *branch = LS_MESH_LEAF | (size ? from->taken.triangles << 3 | size : 0);
    for (uint32_t i = 0; i < size; ++i) {
        const uint32_t *at = from->triangles[from->taken.triangles++].corners;
        const ls_vec3 corners[3] = {from->vertices[at[0]], from->vertices[at[1]], from->vertices[at[2]]};
        *bounds = box_joined(*bounds, triangle_bounds(corners));
    }
    return LS_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most LS_MESH_DEPTH deep */
static ls_result read_node(mesh_reader *from, uint32_t depth, ls_box *bounds)
{
    const unsigned char *sizes = ls_read_bytes(&from->bytes, LS_MESH_BRANCHES);
    if (!sizes || depth > LS_MESH_DEPTH)
        return LS_FAIL(from->error, LS_ERROR_DAMAGED, "the mesh's tree is too deep or lacks a node");
    ls_mesh_node *node = &from->nodes[from->taken.nodes++];
    for (uint32_t i = 0; i < LS_MESH_BRANCHES; ++i) {
        if (i == 0 ? sizes[0] == 0 : sizes[i] && !sizes[i - 1])
            return LS_FAIL(from->error, LS_ERROR_DAMAGED, "a node of the mesh's tree has a gap among its branches");
        ls_box box = box_empty();
        node->branches[i] = from->taken.nodes;
        LS_TRY(sizes[i] == LS_MESH_INNER ? read_node(from, depth + 1, &box)
                                         : read_leaf(from, sizes[i], &node->branches[i], &box));
        const float limits[6] = {box.lower.x, box.lower.y, box.lower.z, -box.upper.x, -box.upper.y, -box.upper.z};
        for (uint32_t row = 0; row < 6; ++row) node->limits[row * LS_MESH_BRANCHES + i] = limits[row];
        *bounds = box_joined(*bounds, box);
    }
    return LS_OK;
}

ls_result ls_mesh_read(ls_reader reader, void *memory, ls_surface *mesh, ls_error *error)
{
    mesh_reader from = {.count = read_counts(&reader), .nodes = memory, .error = error};
    from.bytes = reader;
    from.vertices = (ls_vec3 *)(from.nodes + from.count.nodes);
    from.triangles = (ls_mesh_triangle *)(from.vertices + from.count.vertices);
    *mesh = (ls_surface){
        .bounds = box_empty(), .vertices = from.vertices, .triangles = from.triangles, .nodes = from.nodes};
    LS_TRY(read_vertices(&from));
    LS_TRY(read_triangles(&from));
    LS_TRY(read_node(&from, 1, &mesh->bounds));
    if (from.bytes.left || from.taken.triangles != from.count.triangles)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the mesh's tree leaves out nodes or triangles");
    return LS_OK;
}
