/* From a cloud of points to a hull's bytes: snap, triangulate, merge, write. The hull itself always comes from reading
 * those bytes, so a cooked hull and a loaded one cannot differ. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/sort.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/quickhull.h"

#include <lockstep/cooking.h>

/* Grid steps by which rounding alone can move a point off a plane. */
#define ROUNDING_STEPS 4.0f
/* Detail below this share of the cloud's size is noise. */
#define NOISE_SHARE 2e-5f

enum { MERGE_ATTEMPTS = 4, PRUNE_ROUNDS = 4, NO_FACE = UINT16_MAX };

typedef struct cooker {
    ls_quickhull mesh;
    uint16_t face_of[LS_MAX_HULL_FACES]; /* for each triangle */
    uint32_t face_count;
    uint8_t number_of[LS_HULL_SLOTS]; /* each slot's place in the bytes */
    uint64_t keys[2 * LS_MAX_HULL_EDGES];
    ls_grid_point *points;
    uint32_t *links;
    uint32_t count, max_vertices;
    float spacing;
} cooker;

static bool lies_in_plane(const ls_quickhull *mesh, const ls_hull_triangle *triangle, const ls_hull_triangle *plane,
                          float tolerance)
{
    for (uint32_t k = 0; k < 3; ++k)
        if (float_abs(quickhull_height(mesh, plane, mesh->vertices[triangle->corners[k]])) > tolerance) return false;
    return vec3_dot(grid_area_vector(triangle->area), grid_area_vector(plane->area)) > 0.0f;
}

/* Each face grows from the largest triangle left, whose plane is the best known. */
static void merge_triangles(cooker *cook, float tolerance)
{
    const ls_quickhull *mesh = &cook->mesh;
    for (uint32_t i = 0; i < mesh->triangle_count; ++i) {
        cook->face_of[i] = NO_FACE;
        cook->keys[i] = (UINT64_MAX - (uint64_t)fixed_from_float(mesh->triangles[i].area_size * 0x1p-34f)) << 16 | i;
    }
    ls_sort_keys(cook->keys, mesh->triangle_count);
    cook->face_count = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; ++i) {
        const uint16_t first = (uint16_t)cook->keys[i];
        if (cook->face_of[first] != NO_FACE) continue;
        uint16_t members[LS_MAX_HULL_FACES] = {first};
        const uint16_t face = cook->face_of[first] = (uint16_t)cook->face_count++;
        for (uint32_t done = 0, found = 1; done < found; ++done) {
            for (uint32_t k = 0; k < 3; ++k) {
                const uint32_t next = quickhull_neighbour(mesh, &mesh->triangles[members[done]], k);
                if (cook->face_of[next] != NO_FACE ||
                    !lies_in_plane(mesh, &mesh->triangles[next], &mesh->triangles[first], tolerance))
                    continue;
                cook->face_of[next] = face;
                members[found++] = (uint16_t)next;
            }
        }
    }
}

static bool is_border(const cooker *cook, uint32_t triangle, uint32_t corner)
{
    return cook->face_of[triangle] !=
           cook->face_of[quickhull_neighbour(&cook->mesh, &cook->mesh.triangles[triangle], corner)];
}

static bool comes_before(ls_grid_point a, ls_grid_point b)
{
    if (a.x != b.x) return a.x < b.x;
    return a.y != b.y ? a.y < b.y : a.z < b.z;
}

/* Lists and numbers, in order of position, the vertices at which three faces or more meet. */
static uint32_t find_corners(cooker *cook, ls_grid_point corners[LS_HULL_SLOTS])
{
    const ls_quickhull *mesh = &cook->mesh;
    uint32_t borders[LS_HULL_SLOTS] = {0}, count = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; ++i)
        for (uint32_t k = 0; k < 3; ++k) borders[mesh->triangles[i].corners[k]] += is_border(cook, i, k);
    for (uint32_t slot = 0; slot < LS_HULL_SLOTS; ++slot) {
        if (borders[slot] < 3) continue;
        uint8_t number = 0;
        for (uint32_t other = 0; other < LS_HULL_SLOTS; ++other)
            if (borders[other] >= 3 && comes_before(mesh->vertices[other], mesh->vertices[slot])) ++number;
        cook->number_of[slot] = number;
        corners[number] = mesh->vertices[slot];
        ++count;
    }
    return count;
}

/* Walks the face's border from a directed edge on it. */
static void write_face(const cooker *cook, uint32_t triangle, uint32_t corner, ls_writer *writer)
{
    const ls_quickhull *mesh = &cook->mesh;
    const uint8_t start = mesh->triangles[triangle].corners[corner];
    uint8_t loop[LS_MAX_HULL_VERTICES], slot = start;
    uint32_t count = 0;
    do {
        loop[count++] = cook->number_of[slot];
        corner = (corner + 1) % 3;
        slot = mesh->triangles[triangle].corners[corner];
        while (!is_border(cook, triangle, corner)) {
            triangle = quickhull_neighbour(mesh, &mesh->triangles[triangle], corner);
            for (corner = 0; mesh->triangles[triangle].corners[corner] != slot;) ++corner;
        }
    } while (slot != start && count < LS_MAX_HULL_VERTICES);
    ls_write_uint(writer, count, 1);
    ls_write_bytes(writer, loop, count);
}

/* Faces go in the order of their lowest edges, so that the bytes do not follow the order of the input. */
static void write_hull(cooker *cook, const ls_grid_point *corners, uint32_t corner_count, ls_writer *writer)
{
    ls_asset_write_header(writer, LS_ASSET_HULL);
    ls_write_uint(writer, corner_count, 2);
    ls_write_uint(writer, cook->face_count, 2);
    for (uint32_t i = 0; i < corner_count; ++i) {
        const ls_vec3 position = grid_position(corners[i], cook->spacing);
        ls_write_float(writer, position.x);
        ls_write_float(writer, position.y);
        ls_write_float(writer, position.z);
    }

    uint32_t border_count = 0;
    for (uint32_t i = 0; i < cook->mesh.triangle_count; ++i) {
        const uint8_t *slots = cook->mesh.triangles[i].corners;
        for (uint32_t k = 0; k < 3; ++k) {
            const uint64_t tail = cook->number_of[slots[k]], head = cook->number_of[slots[(k + 1) % 3]];
            if (is_border(cook, i, k)) cook->keys[border_count++] = tail << 24 | head << 16 | (3 * i + k);
        }
    }
    ls_sort_keys(cook->keys, border_count);
    bool written[LS_MAX_HULL_FACES] = {false};
    for (uint32_t i = 0; i < border_count; ++i) {
        const uint32_t edge = (uint16_t)cook->keys[i], face = cook->face_of[edge / 3];
        if (!written[face]) write_face(cook, edge / 3, edge % 3, writer);
        written[face] = true;
    }
}

/* LS_ERROR_DAMAGED means that merging within this tolerance gave no proper polyhedron. */
static ls_result cook_within(cooker *cook, const ls_hull_seed *seed, float tolerance, const ls_allocator *allocator,
                             ls_asset **hull)
{
    ls_quickhull_build(&cook->mesh, cook->points, cook->count, seed, tolerance, cook->max_vertices, cook->links);
    for (uint32_t round = 0; round < PRUNE_ROUNDS; ++round) {
        ls_grid_point corners[LS_HULL_SLOTS];
        merge_triangles(cook, tolerance);
        const uint32_t count = find_corners(cook, corners);
        if (count == cook->mesh.triangle_count / 2 + 2) {
            ls_writer writer = {.allocator = allocator};
            write_hull(cook, corners, count, &writer);
            const ls_result result = writer.failed
                                         ? LS_ERROR_MEMORY
                                         : ls_asset_load(writer.bytes.items, writer.bytes.count, allocator, hull, NULL);
            ls_writer_free(&writer);
            return result;
        }
        /* Some vertices lie within a merged face or edge: triangulate again without them. */
        if (count < 4) break;
        const ls_hull_seed pruned = ls_quickhull_seed(corners, count);
        if (pruned.height <= tolerance) break;
        ls_quickhull_build(&cook->mesh, corners, count, &pruned, 0.0f, cook->max_vertices, cook->links);
    }
    return LS_ERROR_DAMAGED;
}

static ls_result check_seed(const ls_hull_seed *seed, float spacing, ls_error *error)
{
    const char *fault = NULL;
    if (seed->height <= ROUNDING_STEPS) fault = "are flat: they lie in one plane";
    if (seed->width <= ROUNDING_STEPS) fault = "are collinear: they lie on one line";
    if (seed->length <= ROUNDING_STEPS) fault = "are all a single point";
    if (fault) return LS_FAIL(error, LS_ERROR_INVALID, "a hull needs volume, but its points %s", fault);
    if (seed->length * spacing < LS_MIN_SHAPE_SIZE)
        return LS_FAIL(error, LS_ERROR_INVALID, "the hull is less than 0.1 mm across");
    return LS_OK;
}

static ls_result cook_snapped(cooker *cook, const ls_allocator *allocator, ls_asset **hull, ls_error *error)
{
    const ls_hull_seed seed = ls_quickhull_seed(cook->points, cook->count);
    LS_TRY(check_seed(&seed, cook->spacing, error));
    float tolerance = float_max(ROUNDING_STEPS, NOISE_SHARE * float_sqrt(seed.length * seed.height));
    ls_result result = LS_ERROR_DAMAGED;
    for (uint32_t attempt = 0; attempt < MERGE_ATTEMPTS && result == LS_ERROR_DAMAGED; ++attempt) {
        result = cook_within(cook, &seed, tolerance, allocator, hull);
        tolerance *= 0.4f;
    }
    /* Merging only what is exactly coplanar always gives a proper polyhedron. */
    if (result == LS_ERROR_DAMAGED) result = cook_within(cook, &seed, 0.0f, allocator, hull);
    return result == LS_OK ? LS_OK : LS_FAIL(error, result, "%s", ls_result_text(result));
}

ls_result ls_check_points(const ls_vec3 *points, uint32_t count, const char *made, ls_error *error)
{
    if (!points || count == 0) return LS_FAIL(error, LS_ERROR_INVALID, "a %s needs volume, but it has no points", made);
    if (count > LS_MAX_HULL_POINTS)
        return LS_FAIL(error, LS_ERROR_LIMIT, "a %s is cooked from at most %d points, not %u", made, LS_MAX_HULL_POINTS,
                       (unsigned)count);
    for (uint32_t i = 0; i < count; ++i) {
        if (!float_is_finite(points[i].x) || !float_is_finite(points[i].y) || !float_is_finite(points[i].z))
            return LS_FAIL(error, LS_ERROR_INVALID, "%s point %u is not finite", made, (unsigned)i);
        if (vec3_length(points[i]) > LS_MAX_SHAPE_SIZE)
            return LS_FAIL(error, LS_ERROR_INVALID, "%s point %u is more than 10 km from the %s's origin", made,
                           (unsigned)i, made);
    }
    return LS_OK;
}

static float farthest_outside(const ls_hull *hull, const ls_vec3 *points, uint32_t count)
{
    float farthest = 0.0f;
    for (uint32_t i = 0; i < count; ++i)
        for (uint32_t face = 0; face < hull->face_count; ++face)
            farthest = float_max(farthest, vec3_dot(columns_at(hull->normals, face), points[i]) - hull->offsets[face]);
    return farthest;
}

static LS_NOINLINE ls_result cook_points(const ls_vec3 *points, uint32_t count, uint32_t max_vertices,
                                         const ls_allocator *allocator, ls_asset **hull, float *shortfall,
                                         ls_error *error)
{
    LS_TRY(ls_check_points(points, count, "hull", error));
    float largest = 0.0f;
    for (uint32_t i = 0; i < count; ++i) largest = float_max(largest, vec3_largest_size(points[i]));

    const size_t size = sizeof(cooker) + count * (sizeof(ls_grid_point) + sizeof(uint32_t));
    cooker *cook = ls_allocate(allocator, 1, size);
    if (!cook) return LS_OUT_OF_MEMORY(error);
    cook->points = (ls_grid_point *)(cook + 1);
    cook->links = (uint32_t *)(cook->points + count);
    cook->count = count;
    cook->max_vertices = max_vertices;
    cook->spacing = grid_spacing(largest);
    for (uint32_t i = 0; i < count; ++i) cook->points[i] = grid_snap(points[i], cook->spacing);
    const ls_result result = cook_snapped(cook, allocator, hull, error);
    ls_release(allocator, cook, 1, size);
    if (result == LS_OK && shortfall) *shortfall = farthest_outside(ls_asset_hull(*hull), points, count);
    return result;
}

ls_result ls_hull_simplify(const ls_vec3 *points, uint32_t count, uint32_t max_vertices, const ls_allocator *allocator,
                           ls_asset **hull, float *shortfall, ls_error *error)
{
    if (!hull) return LS_FAIL(error, LS_ERROR_INVALID, "the pointer that receives the hull is NULL");
    *hull = NULL;
    if (max_vertices < 4 || max_vertices > LS_MAX_HULL_VERTICES)
        return LS_FAIL(error, LS_ERROR_INVALID, "a hull's budget is from 4 to %d vertices, not %u",
                       LS_MAX_HULL_VERTICES, (unsigned)max_vertices);
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = cook_points(points, count, max_vertices, allocator, hull, shortfall, error);
    ls_float_mode_leave(mode);
    return result;
}

ls_result ls_hull_create(const ls_vec3 *points, uint32_t count, const ls_allocator *allocator, ls_asset **hull,
                         ls_error *error)
{
    return ls_hull_simplify(points, count, LS_MAX_HULL_VERTICES, allocator, hull, NULL, error);
}
