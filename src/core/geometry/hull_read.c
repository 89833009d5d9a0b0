/* From a hull's untrusted bytes to its checked, derived form. */
#include "core/base/error.h"
#include "core/base/sort.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/hull_integrals.h"

/* A face's corners lie below its plane by no more than this many grid steps, plus this share of the hull's size. */
#define WARP_STEPS 16.0f
#define WARP_SHARE 1e-4f

typedef struct hull_counts {
    uint32_t vertices, faces, edges;
} hull_counts;

/* The hull's arrays while they are being filled. */
typedef struct draft {
    hull_counts count;
    float *vertices[3], *planes[4];
    ls_hull_edge *edges;
    uint16_t *face_starts, *fan_starts, *fans;
    uint8_t *corners;
    ls_grid_point grid[LS_MAX_HULL_VERTICES];
    float spacing;
    float span; /* grid steps from the first vertex to the farthest */
} draft;

/* A closed surface with no handles has as many edges as Euler's formula says. */
static hull_counts read_counts(ls_reader *reader)
{
    hull_counts count;
    count.vertices = (uint32_t)ls_read_uint(reader, 2);
    count.faces = (uint32_t)ls_read_uint(reader, 2);
    count.edges = count.vertices + count.faces - 2;
    return count;
}

static void *take(unsigned char *memory, size_t *used, size_t count, size_t item_size)
{
    const size_t at = *used;
    *used += count * item_size;
    return memory ? memory + at : NULL;
}

/* Returns the size. With no memory it only measures. */
static size_t lay_out(draft *hull, unsigned char *memory)
{
    const hull_counts count = hull->count;
    size_t used = 0;
    for (uint32_t i = 0; i < 3; ++i)
        hull->vertices[i] = take(memory, &used, hull_padded(count.vertices), sizeof(float));
    for (uint32_t i = 0; i < 4; ++i) hull->planes[i] = take(memory, &used, hull_padded(count.faces), sizeof(float));
    hull->edges = take(memory, &used, count.edges, sizeof(ls_hull_edge));
    hull->face_starts = take(memory, &used, count.faces + 1, sizeof(uint16_t));
    hull->fan_starts = take(memory, &used, count.vertices + 1, sizeof(uint16_t));
    hull->fans = take(memory, &used, count.edges, 2 * sizeof(uint16_t));
    hull->corners = take(memory, &used, count.edges, 2);
    return used;
}

ls_result ls_hull_measure(ls_reader reader, size_t *memory_size, ls_error *error)
{
    draft hull = {.count = read_counts(&reader)};
    const hull_counts count = hull.count;
    if (count.vertices < 4 || count.vertices > LS_MAX_HULL_VERTICES || count.faces < 4 ||
        count.faces > 2 * count.vertices - 4)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "no hull has %u vertices and %u faces", (unsigned)count.vertices,
                       (unsigned)count.faces);
    if (reader.left != 12 * count.vertices + count.faces + 2 * count.edges)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the hull's length does not match its counts");
    *memory_size = lay_out(&hull, NULL);
    return LS_OK;
}

static void pad(float *values, uint32_t count)
{
    for (uint32_t i = count; i < hull_padded(count); ++i) values[i] = values[0];
}

static ls_vec3 vertex_at(const draft *hull, uint32_t index)
{
    return vec3_of(hull->vertices[0][index], hull->vertices[1][index], hull->vertices[2][index]);
}

static ls_result read_vertices(ls_reader *reader, draft *hull, ls_error *error)
{
    float largest = 0.0f;
    for (uint32_t i = 0; i < hull->count.vertices; ++i) {
        for (uint32_t axis = 0; axis < 3; ++axis) {
            const float value = hull->vertices[axis][i] = ls_read_float(reader);
            if (!float_is_finite(value) || float_abs(value) > LS_MAX_SHAPE_SIZE)
                return LS_FAIL(error, LS_ERROR_DAMAGED, "hull vertex %u is not finite or is beyond 10 km", (unsigned)i);
            largest = float_max(largest, float_abs(value));
        }
    }
    hull->spacing = grid_spacing(largest);
    for (uint32_t i = 0; i < hull->count.vertices; ++i) {
        const ls_vec3 given = vertex_at(hull, i);
        hull->grid[i] = grid_snap(given, hull->spacing);
        if (vec3_largest_size(vec3_sub(grid_position(hull->grid[i], hull->spacing), given)) != 0.0f)
            return LS_FAIL(error, LS_ERROR_DAMAGED, "hull vertex %u is off the grid", (unsigned)i);
        hull->span = float_max(hull->span, vec3_length(grid_offset(hull->grid[i], hull->grid[0])));
    }
    if (hull->span * hull->spacing < 0.25f * LS_MIN_SHAPE_SIZE)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the hull is too small");
    for (uint32_t axis = 0; axis < 3; ++axis) pad(hull->vertices[axis], hull->count.vertices);
    return LS_OK;
}

static ls_result read_faces(ls_reader *reader, draft *hull, ls_error *error)
{
    uint32_t used = 0;
    for (uint32_t face = 0; face < hull->count.faces; ++face) {
        const uint32_t count = (uint32_t)ls_read_uint(reader, 1);
        const unsigned char *corners = ls_read_bytes(reader, count);
        if (!corners || count < 3 || used + count > 2 * hull->count.edges)
            return LS_FAIL(error, LS_ERROR_DAMAGED, "hull face %u has a wrong number of corners", (unsigned)face);
        for (uint32_t i = 0; i < count; ++i) {
            if (corners[i] >= hull->count.vertices)
                return LS_FAIL(error, LS_ERROR_DAMAGED, "hull face %u names a missing vertex", (unsigned)face);
            hull->corners[used++] = corners[i];
        }
        hull->face_starts[face + 1] = (uint16_t)used;
    }
    return reader->left ? LS_FAIL(error, LS_ERROR_DAMAGED, "the hull is not closed: it has too few edges") : LS_OK;
}

/* Sorting brings the two directions of each edge together. */
static ls_result pair_edges(draft *hull, ls_error *error)
{
    uint64_t keys[2 * LS_MAX_HULL_EDGES] = {0};
    for (uint32_t face = 0; face < hull->count.faces; ++face) {
        const uint32_t first = hull->face_starts[face], end = hull->face_starts[face + 1];
        for (uint32_t i = first; i < end; ++i) {
            const uint32_t tail = hull->corners[i], head = hull->corners[i + 1 < end ? i + 1 : first];
            const uint64_t ends = u32_min(tail, head) << 8 | u32_max(tail, head);
            keys[i] = ends << 17 | (uint64_t)(tail > head) << 16 | face;
        }
    }
    ls_sort_keys(keys, 2 * hull->count.edges);
    for (size_t i = 0; i < hull->count.edges; ++i) {
        const uint64_t forward = keys[2 * i], backward = keys[2 * i + 1], ends = forward >> 17;
        if (forward >> 16 != 2 * ends || backward >> 16 != 2 * ends + 1)
            return LS_FAIL(error, LS_ERROR_DAMAGED, "the hull is not closed at vertex %u", (unsigned)(ends >> 8));
        hull->edges[i] = (ls_hull_edge){(uint8_t)(ends >> 8), (uint8_t)ends, (uint16_t)forward, (uint16_t)backward};
    }
    return LS_OK;
}

static ls_result list_fans(draft *hull, ls_error *error)
{
    uint16_t degrees[LS_MAX_HULL_VERTICES] = {0};
    for (uint32_t i = 0; i < 2 * hull->count.edges; ++i) ++degrees[hull->corners[i]];
    for (uint32_t i = 0; i < hull->count.vertices; ++i) {
        if (degrees[i] < 3)
            return LS_FAIL(error, LS_ERROR_DAMAGED, "hull vertex %u is in fewer than three faces", (unsigned)i);
        hull->fan_starts[i + 1] = (uint16_t)(hull->fan_starts[i] + degrees[i]);
    }
    for (uint32_t face = 0; face < hull->count.faces; ++face) {
        for (uint32_t i = hull->face_starts[face]; i < hull->face_starts[face + 1]; ++i) {
            const uint8_t vertex = hull->corners[i];
            hull->fans[hull->fan_starts[vertex + 1] - degrees[vertex]--] = (uint16_t)face;
        }
    }
    return LS_OK;
}

/* Every corner is strictly to the left of every edge that it is not on. */
static bool is_convex_polygon(const ls_grid_point *grid, const uint8_t *corners, uint32_t count, ls_vec3 normal)
{
    for (uint32_t i = 0; i < count; ++i) {
        const ls_grid_point tail = grid[corners[i]], head = grid[corners[(i + 1) % count]];
        for (uint32_t k = 2; k < count; ++k)
            if (vec3_dot(grid_area_vector(grid_area(tail, head, grid[corners[(i + k) % count]])), normal) <= 0.0f)
                return false;
    }
    return true;
}

static ls_result fit_plane(draft *hull, uint32_t face, ls_error *error)
{
    const uint8_t *corners = hull->corners + hull->face_starts[face];
    const uint32_t count = hull->face_starts[face + 1] - hull->face_starts[face];
    const ls_grid_point base = hull->grid[corners[0]];
    ls_grid_area sum = {0, 0, 0};
    for (uint32_t i = 2; i < count; ++i) {
        const ls_grid_area area = grid_area(base, hull->grid[corners[i - 1]], hull->grid[corners[i]]);
        sum = (ls_grid_area){sum.x + area.x, sum.y + area.y, sum.z + area.z};
    }
    const ls_vec3 area = grid_area_vector(sum);
    if (!is_convex_polygon(hull->grid, corners, count, area))
        return LS_FAIL(error, LS_ERROR_DAMAGED, "hull face %u is not a convex polygon", (unsigned)face);

    const float size = vec3_length(area);
    const ls_vec3 normal = vec3_of(area.x / size, area.y / size, area.z / size);
    float offset = -FLT_MAX, highest = 0.0f, lowest = 0.0f;
    for (uint32_t i = 0; i < hull->count.vertices; ++i) {
        offset = float_max(offset, vec3_dot(normal, vertex_at(hull, i)));
        highest = float_max(highest, vec3_dot(normal, grid_offset(hull->grid[i], base)));
    }
    for (uint32_t i = 0; i < count; ++i)
        lowest = float_min(lowest, vec3_dot(normal, grid_offset(hull->grid[corners[i]], base)));
    if (highest - lowest > WARP_STEPS + WARP_SHARE * hull->span)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the hull is not convex at face %u", (unsigned)face);
    hull->planes[0][face] = normal.x;
    hull->planes[1][face] = normal.y;
    hull->planes[2][face] = normal.z;
    hull->planes[3][face] = offset;
    return LS_OK;
}

static float bluntness_of(const draft *hull)
{
    float least = 1.0f;
    for (uint32_t face = 0; face < hull->count.faces; ++face) {
        const uint8_t *corners = hull->corners + hull->face_starts[face];
        const uint32_t count = hull->face_starts[face + 1] - hull->face_starts[face];
        for (uint32_t i = 0; i < count; ++i) {
            const ls_grid_point corner = hull->grid[corners[(i + 1) % count]];
            const ls_vec3 back = grid_offset(hull->grid[corners[i]], corner);
            const ls_vec3 on = grid_offset(hull->grid[corners[(i + 2) % count]], corner);
            if (vec3_dot(back, on) <= 0.0f) continue;
            least = float_min(least, vec3_length(vec3_cross(back, on)) / (vec3_length(back) * vec3_length(on)));
        }
    }
    return least;
}

static void measure_extents(const draft *from, ls_hull *hull)
{
    for (uint32_t i = 0; i < hull->vertex_count; ++i) {
        hull->reach = float_max(hull->reach, vec3_length(vertex_at(from, i)));
        hull->radius = float_max(hull->radius, vec3_length(vec3_sub(vertex_at(from, i), hull->center)));
    }
    hull->thickness = hull->radius;
    for (uint32_t i = 0; i < hull->face_count; ++i) {
        const float depth = hull->offsets[i] - vec3_dot(columns_at(hull->normals, i), hull->center);
        hull->thickness = float_min(hull->thickness, float_max(depth, from->spacing));
    }
}

ls_result ls_hull_read(ls_reader reader, unsigned char *memory, ls_hull *hull, ls_error *error)
{
    draft made = {.count = read_counts(&reader)};
    lay_out(&made, memory);
    made.face_starts[0] = made.fan_starts[0] = 0;
    LS_TRY(read_vertices(&reader, &made, error));
    LS_TRY(read_faces(&reader, &made, error));
    LS_TRY(pair_edges(&made, error));
    LS_TRY(list_fans(&made, error));
    for (uint32_t face = 0; face < made.count.faces; ++face) LS_TRY(fit_plane(&made, face, error));
    for (uint32_t i = 0; i < 4; ++i) pad(made.planes[i], made.count.faces);
    *hull = (ls_hull){.vertex_count = made.count.vertices,
                      .face_count = made.count.faces,
                      .edge_count = made.count.edges,
                      .bluntness = bluntness_of(&made),
                      .vertices = {made.vertices[0], made.vertices[1], made.vertices[2]},
                      .normals = {made.planes[0], made.planes[1], made.planes[2]},
                      .offsets = made.planes[3],
                      .edges = made.edges,
                      .face_starts = made.face_starts,
                      .corners = made.corners,
                      .fan_starts = made.fan_starts,
                      .fans = made.fans};
    if (!ls_hull_integrate(hull, made.grid, made.spacing, made.span))
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the hull encloses no volume");
    measure_extents(&made, hull);
    return LS_OK;
}
