/* From a mesh's untrusted bytes to its checked form. The bytes give the tree's shape; its bounds are worked out here,
 * so they cannot be wrong. */
#include "core/base/error.h"
#include "core/base/float_math.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/surface/mesh_draft.h"

typedef struct mesh_counts {
    uint32_t vertices, triangles, nodes;
} mesh_counts;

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
    if (reader.left != LS_MESH_VERTEX_BYTES * count.vertices + LS_MESH_TRIANGLE_BYTES * count.triangles +
                           LS_MESH_BRANCHES * count.nodes)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the mesh's length does not match its counts");
    *memory_size =
        count.nodes * sizeof(ls_mesh_node) + ((size_t)count.triangles * LS_LEAF_ROWS + LEAF_PADDING) * sizeof(float);
    return LS_OK;
}

/* coordinate_is_canonical, on the bits and with no branch. */
static inline uint32_t is_bad_coordinate(const unsigned char *bytes)
{
    const uint32_t bits = ls_load_u32(bytes), least = float_to_bits(LS_TINY);
    return (bits != 0) & ((bits & 0x7fffffffU) - least > float_to_bits(LS_MAX_SHAPE_SIZE) - least);
}

static ls_result check_vertices(const mesh_reader *from)
{
    const unsigned char *bytes = from->vertices.at;
    uint32_t any_is_bad = 0;
    for (size_t i = 0; i < 3 * (size_t)from->count.vertices; ++i) any_is_bad |= is_bad_coordinate(bytes + 4 * i);
    if (!any_is_bad) return LS_OK;
    size_t first = 0;
    while (first + 1 < 3 * (size_t)from->count.vertices && !is_bad_coordinate(bytes + 4 * first)) ++first;
    return LS_FAIL(from->error, LS_ERROR_DAMAGED, "mesh vertex %u is out of range", (unsigned)(first / 3));
}

/* A leaf's triangles as the bytes have them. The last is repeated until there is a full leaf, so that no loop depends
 * on the count, which a processor could not predict. */
typedef struct leaf_records {
    const void *corners[3][LS_MESH_LEAF_SIZE];
    uint32_t tags[LS_MESH_LEAF_SIZE];
} leaf_records;

static inline ls_result read_records(const mesh_reader *from, uint32_t size, leaf_records *records)
{
    LS_UNROLL for (uint32_t i = 0; i < LS_MESH_LEAF_SIZE; ++i)
    {
        const unsigned index = from->taken.triangles + u32_min(i, size - 1);
        const unsigned char *bytes = from->triangles.at + (size_t)index * LS_MESH_TRIANGLE_BYTES;
        LS_UNROLL for (size_t k = 0; k < 3; ++k)
        {
            const size_t vertex = ls_load_u32(bytes + 4 * k);
            if (vertex >= from->count.vertices)
                return LS_FAIL(from->error, LS_ERROR_DAMAGED, "mesh triangle %u names a missing vertex", index);
            records->corners[k][i] = from->vertices.at + vertex * LS_MESH_VERTEX_BYTES;
        }
        const uint32_t number = ls_load_u32(bytes + LS_MESH_NUMBER_AT);
        const uint32_t material = bytes[LS_MESH_MATERIAL_AT], rim = bytes[LS_MESH_RIM_AT];
        if (number >= LS_MAX_MESH_TRIANGLES || material == LS_HOLE || rim > 1)
            return LS_FAIL(from->error, LS_ERROR_DAMAGED, "mesh triangle %u has a wrong number, material or rim mark",
                           index);
        records->tags[i] = leaf_tag(number, material, rim);
    }
    return LS_OK;
}

/* A gather reads 20 bytes past a vertex. At least a triangle and a node follow the last. */
LS_KERNEL lane3 gather_vertices(const void *const vertices[LS_LANES])
{
    lane parts[8];
#if LS_BIG_ENDIAN
    for (size_t axis = 0; axis < 3; ++axis) {
        uint32_t bits[LS_LANES];
        LS_EACH_LANE (i) bits[i] = ls_load_u32((const unsigned char *)vertices[i] + 4 * axis);
        memcpy(&parts[axis], bits, sizeof bits);
    }
#else
    lane_gather(vertices, 0, parts);
#endif
    return lane3_at(parts);
}

/* A bit for each lane, as triangle_has_area has it. */
LS_KERNEL uint32_t bits_with_area(const lane3 corners[3])
{
    const lane3 first = lane3_sub(corners[1], corners[0]), second = lane3_sub(corners[2], corners[0]);
    const lane3 third = lane3_sub(corners[2], corners[1]), area = lane3_cross(first, second);
    const lane longest =
        lane_max(lane_max(lane3_dot(first, first), lane3_dot(second, second)), lane3_dot(third, third));
    const lane least = lane_max(LS_LEAST_SLENDERNESS * longest * longest, lane_of(LS_LEAST_AREA));
    return mask_bits(lane_greater(lane3_dot(area, area), least));
}

LS_KERNEL ls_vec3 highest_of_lanes(lane3 v)
{
    return vec3_of(lane_highest(v.x), lane_highest(v.y), lane_highest(v.z));
}

static ls_result read_leaf(mesh_reader *from, uint32_t size, uint32_t *branch, ls_box *bounds)
{
    if (size > LS_MESH_LEAF_SIZE || size > from->count.triangles - from->taken.triangles)
        return LS_FAIL(from->error, LS_ERROR_DAMAGED, "a leaf of the mesh's tree has too many triangles");
    *branch = LS_MESH_LEAF | (size ? from->taken.triangles << 4 | size : 0);
    if (size == 0) return LS_OK;
    leaf_records records;
    LS_TRY(read_records(from, size, &records));

    float full[LS_LEAF_TAG_ROW][LS_MESH_LEAF_SIZE];
    lane3 lower = lane3_spread(bounds->lower), upper = lane3_spread(bounds->upper);
    uint32_t flat = (1U << LS_MESH_LEAF_SIZE) - 1;
    LS_UNROLL LS_EACH_BLOCK(at, LS_MESH_LEAF_SIZE)
    {
        lane3 corners[3];
        LS_UNROLL for (size_t k = 0; k < 3; ++k)
        {
            corners[k] = gather_vertices(records.corners[k] + at);
            lane_store(full[3 * k] + at, corners[k].x);
            lane_store(full[3 * k + 1] + at, corners[k].y);
            lane_store(full[3 * k + 2] + at, corners[k].z);
        }
        flat ^= bits_with_area(corners) << at;
        lower = lane3_min(lower, corners_lower(corners));
        upper = lane3_max(upper, corners_upper(corners));
    }
    if (flat)
        return LS_FAIL(from->error, LS_ERROR_DAMAGED, "mesh triangle %u has no area",
                       (unsigned)(from->taken.triangles + lowest_bit(flat)));
    *bounds = (ls_box){vec3_neg(highest_of_lanes(lane3_neg(lower))), highest_of_lanes(upper)};

    /* What spills past a row is overwritten by the next row, the next leaf or the padding. */
    float *rows = from->leaves + (size_t)from->taken.triangles * LS_LEAF_ROWS;
    LS_UNROLL for (size_t row = 0; row < LS_LEAF_TAG_ROW; ++row) memcpy(rows + row * size, full[row], sizeof full[row]);
    memcpy(rows + (size_t)LS_LEAF_TAG_ROW * size, records.tags, sizeof records.tags);
    from->taken.triangles += size;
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
    ls_read_bytes(&reader, (size_t)from.count.vertices * LS_MESH_VERTEX_BYTES);
    from.triangles = reader;
    ls_read_bytes(&reader, (size_t)from.count.triangles * LS_MESH_TRIANGLE_BYTES);
    from.tree = reader;
    from.leaves = (float *)(from.nodes + from.count.nodes);
    *mesh = (ls_surface){.bounds = box_empty(), .nodes = from.nodes, .leaves = from.leaves};
    LS_TRY(check_vertices(&from));
    LS_TRY(read_node(&from, 1, &mesh->bounds));
    if (from.tree.left || from.taken.triangles != from.count.triangles)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the mesh's tree leaves out nodes or triangles");
    memset(from.leaves + (size_t)from.count.triangles * LS_LEAF_ROWS, 0, LEAF_PADDING * sizeof(float));
    return LS_OK;
}
