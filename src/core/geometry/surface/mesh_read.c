/* From a mesh's untrusted bytes to its checked form. The bytes give the tree's shape; its bounds are worked out here,
 * so they cannot be wrong. */
#include "core/base/error.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/surface/mesh_draft.h"

typedef struct mesh_counts {
    uint32_t vertices, triangles, nodes;
} mesh_counts;

enum { VERTEX_BYTES = 12, TRIANGLE_BYTES = 18 };

/* Floats past the last leaf, which lanes and prefetches may reach. */
enum { LEAF_PADDING = LS_LEAF_ROWS * LS_MESH_LEAF_SIZE };

_Static_assert(LS_MAX_MESH_TRIANGLES <= 1 << LS_TAG_NUMBER_BITS, "a triangle's number fits in its tag");

typedef struct mesh_reader {
    ls_reader vertices, triangles, tree;
    mesh_counts count, taken;
    ls_mesh_node *nodes;
    float *leaves;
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
    if (reader.left !=
        VERTEX_BYTES * count.vertices + TRIANGLE_BYTES * count.triangles + LS_MESH_BRANCHES * count.nodes)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the mesh's length does not match its counts");
    *memory_size =
        count.nodes * sizeof(ls_mesh_node) + ((size_t)count.triangles * LS_LEAF_ROWS + LEAF_PADDING) * sizeof(float);
    return LS_OK;
}

static ls_result check_vertices(const mesh_reader *from)
{
    ls_reader bytes = from->vertices;
    for (uint32_t i = 0; i < 3 * from->count.vertices; ++i)
        if (!coordinate_is_canonical(ls_read_float(&bytes)))
            return LS_FAIL(from->error, LS_ERROR_DAMAGED, "mesh vertex %u is out of range", (unsigned)(i / 3));
    return LS_OK;
}

static ls_vec3 vertex_at(ls_reader vertices, size_t index)
{
    ls_read_bytes(&vertices, index * VERTEX_BYTES);
    const float x = ls_read_float(&vertices), y = ls_read_float(&vertices);
    return vec3_of(x, y, ls_read_float(&vertices));
}

static ls_result read_triangle(mesh_reader *from, ls_triangle *triangle)
{
    const unsigned index = from->taken.triangles++;
    for (uint32_t k = 0; k < 3; ++k) {
        const uint32_t vertex = (uint32_t)ls_read_uint(&from->triangles, 4);
        if (vertex >= from->count.vertices)
            return LS_FAIL(from->error, LS_ERROR_DAMAGED, "mesh triangle %u names a missing vertex", index);
        triangle->corners[k] = vertex_at(from->vertices, vertex);
    }
    triangle->number = (uint32_t)ls_read_uint(&from->triangles, 4);
    triangle->material = (uint8_t)ls_read_uint(&from->triangles, 1);
    const uint64_t rim = ls_read_uint(&from->triangles, 1);
    triangle->has_rim = rim;
    if (triangle->number >= LS_MAX_MESH_TRIANGLES || triangle->material == LS_HOLE || rim > 1)
        return LS_FAIL(from->error, LS_ERROR_DAMAGED, "mesh triangle %u has a wrong number, material or rim mark",
                       index);
    if (!triangle_has_area(triangle->corners))
        return LS_FAIL(from->error, LS_ERROR_DAMAGED, "mesh triangle %u has no area", index);
    return LS_OK;
}

static ls_result read_leaf(mesh_reader *from, uint32_t size, uint32_t *branch, ls_box *bounds)
{
    if (size > LS_MESH_LEAF_SIZE || size > from->count.triangles - from->taken.triangles)
        return LS_FAIL(from->error, LS_ERROR_DAMAGED, "a leaf of the mesh's tree has too many triangles");
    *branch = LS_MESH_LEAF | (size ? from->taken.triangles << 4 | size : 0);
    float *rows = from->leaves + (size_t)from->taken.triangles * LS_LEAF_ROWS;
    for (uint32_t i = 0; i < size; ++i) {
        ls_triangle triangle = {0};
        LS_TRY(read_triangle(from, &triangle));
        leaf_write(rows, size, i, &triangle);
        *bounds = box_joined(*bounds, triangle_bounds(triangle.corners));
    }
    return LS_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most LS_MESH_DEPTH deep */
static ls_result read_node(mesh_reader *from, uint32_t depth, ls_box *bounds)
{
    const unsigned char *sizes = ls_read_bytes(&from->tree, LS_MESH_BRANCHES);
    if (!sizes || depth > LS_MESH_DEPTH)
        return LS_FAIL(from->error, LS_ERROR_DAMAGED, "the mesh's tree is too deep or lacks a node");
    ls_mesh_node *node = &from->nodes[from->taken.nodes++];
    memset(node->padding, 0, sizeof node->padding);
    for (uint32_t i = 0; i < LS_MESH_BRANCHES; ++i) {
        if (i == 0 ? sizes[0] == 0 : sizes[i] && !sizes[i - 1])
            return LS_FAIL(from->error, LS_ERROR_DAMAGED, "a node of the mesh's tree has a gap among its branches");
        ls_box box = box_empty();
        node->branches[i] = from->taken.nodes;
        LS_TRY(sizes[i] == LS_MESH_INNER ? read_node(from, depth + 1, &box)
                                         : read_leaf(from, sizes[i], &node->branches[i], &box));
        const float limits[2][3] = {{box.lower.x, box.lower.y, box.lower.z}, {box.upper.x, box.upper.y, box.upper.z}};
        for (uint32_t axis = 0; axis < 3; ++axis) {
            node->lower[axis][i] = limits[0][axis];
            node->upper[axis][i] = limits[1][axis];
        }
        *bounds = box_joined(*bounds, box);
    }
    return LS_OK;
}

ls_result ls_mesh_read(ls_reader reader, void *memory, ls_surface *mesh, ls_error *error)
{
    mesh_reader from = {.count = read_counts(&reader), .nodes = memory, .error = error};
    from.vertices = reader;
    ls_read_bytes(&reader, (size_t)from.count.vertices * VERTEX_BYTES);
    from.triangles = reader;
    ls_read_bytes(&reader, (size_t)from.count.triangles * TRIANGLE_BYTES);
    from.tree = reader;
    from.leaves = (float *)(from.nodes + from.count.nodes);
    memset(from.leaves + (size_t)from.count.triangles * LS_LEAF_ROWS, 0, LEAF_PADDING * sizeof(float));
    *mesh = (ls_surface){.bounds = box_empty(), .nodes = from.nodes, .leaves = from.leaves};
    LS_TRY(check_vertices(&from));
    LS_TRY(read_node(&from, 1, &mesh->bounds));
    if (from.tree.left || from.taken.triangles != from.count.triangles)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the mesh's tree leaves out nodes or triangles");
    return LS_OK;
}
