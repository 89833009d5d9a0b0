#include "modules/destruction/cell.h"

/* A cut that takes less than this share of the cell's size is rounding error. */
#define LEAST_CUT 2e-6f

void ls_cell_free(ls_cell *cell)
{
    LS_FREE(cell->allocator, cell->faces);
    LS_FREE(cell->allocator, cell->corners);
    LS_FREE(cell->allocator, cell->spare);
}

static void measure_reach(ls_cell *cell)
{
    float most = 0.0f;
    for (uint32_t i = 0; i < cell->corners.count; ++i)
        most = float_max(most, vec3_dot(cell->corners.items[i], cell->corners.items[i]));
    cell->reach = float_sqrt(most);
}

bool ls_cell_start(ls_cell *cell, const ls_hull *hull, ls_vec3 origin)
{
    if (!LS_RESIZE(cell->allocator, cell->faces, hull->face_count) ||
        !LS_RESIZE(cell->allocator, cell->corners, hull->face_starts[hull->face_count]))
        return false;
    for (uint32_t i = 0; i < cell->corners.count; ++i)
        cell->corners.items[i] = vec3_sub(columns_at(hull->vertices, hull->corners[i]), origin);
    for (uint32_t i = 0; i < hull->face_count; ++i) {
        const ls_vec3 normal = columns_at(hull->normals, i);
        const uint32_t first = hull->face_starts[i];
        cell->faces.items[i] = (ls_cell_face){normal, hull->offsets[i] - vec3_dot(normal, origin), LS_NONE, first,
                                              hull->face_starts[i + 1] - first};
    }
    measure_reach(cell);
    return true;
}

/* Writes what is behind the plane, and returns its corners: at most twice as many. */
static uint32_t clip(const ls_vec3 *corners, uint32_t count, ls_vec3 normal, float offset, ls_vec3 *kept)
{
    uint32_t written = 0;
    for (uint32_t i = 0; i < count; ++i) {
        const ls_vec3 from = corners[i], to = corners[(i + 1) % count];
        const float start = vec3_dot(normal, from) - offset, end = vec3_dot(normal, to) - offset;
        if (start <= 0.0f) kept[written++] = from;
        if ((start < 0.0f && end > 0.0f) || (start > 0.0f && end < 0.0f))
            kept[written++] = vec3_add_scaled(from, vec3_sub(to, from), start / (start - end));
    }
    return written;
}

/* The new face is a square wider than the cell, cut down by all the others. */
static bool add_cap(ls_cell *cell, ls_cell_face cap)
{
    static const float sides[4][2] = {{-1.0f, -1.0f}, {1.0f, -1.0f}, {1.0f, 1.0f}, {-1.0f, 1.0f}};
    const ls_mat3 axes = mat3_around(cap.normal);
    cap.first = cell->corners.count;
    cap.count = LS_COUNT_OF(sides);
    if (!LS_RESIZE(cell->allocator, cell->corners, cap.first + cap.count)) return false;
    for (uint32_t i = 0; i < cap.count; ++i)
        cell->corners.items[cap.first + i] =
            mat3_apply(axes, vec3_of(cap.offset, sides[i][0] * cell->reach, sides[i][1] * cell->reach));
    for (uint32_t i = 0; i < cell->faces.count && cap.count; ++i) {
        const ls_cell_face *face = &cell->faces.items[i];
        if (!LS_RESERVE(cell->allocator, cell->spare, 2 * (uint64_t)cap.count)) return false;
        cap.count = clip(cell->corners.items + cap.first, cap.count, face->normal, face->offset, cell->spare.items);
        if (!LS_RESIZE(cell->allocator, cell->corners, cap.first + cap.count)) return false;
        memcpy(cell->corners.items + cap.first, cell->spare.items, cap.count * sizeof(ls_vec3));
    }
    return LS_PUSH(cell->allocator, cell->faces, cap);
}

bool ls_cell_cut(ls_cell *cell, ls_vec3 normal, float offset, uint32_t neighbour)
{
    float highest = -FLT_MAX;
    for (uint32_t i = 0; i < cell->corners.count; ++i)
        highest = float_max(highest, vec3_dot(normal, cell->corners.items[i]));
    if (highest - offset <= LEAST_CUT * cell->reach) return true;

    if (!LS_RESERVE(cell->allocator, cell->spare, 2 * (uint64_t)cell->corners.count)) return false;
    uint32_t faces = 0, corners = 0;
    for (uint32_t i = 0; i < cell->faces.count; ++i) {
        ls_cell_face face = cell->faces.items[i];
        face.count = clip(cell->corners.items + face.first, face.count, normal, offset, cell->spare.items + corners);
        if (face.count < 3) continue;
        face.first = corners;
        corners += face.count;
        cell->faces.items[faces++] = face;
    }
    cell->faces.count = faces;
    if (!LS_RESIZE(cell->allocator, cell->corners, corners)) return false;
    memcpy(cell->corners.items, cell->spare.items, corners * sizeof(ls_vec3));
    if (!add_cap(cell, (ls_cell_face){.normal = normal, .offset = offset, .neighbour = neighbour})) return false;
    measure_reach(cell);
    return true;
}

float ls_cell_face_area(const ls_cell *cell, const ls_cell_face *face, ls_vec3 *center)
{
    const ls_vec3 *corners = cell->corners.items + face->first;
    ls_vec3 moment = vec3_all(0.0f);
    float area = 0.0f;
    for (uint32_t i = 2; i < face->count; ++i) {
        const ls_vec3 first = vec3_sub(corners[i - 1], corners[0]), second = vec3_sub(corners[i], corners[0]);
        const float part = 0.5f * float_abs(vec3_dot(vec3_cross(first, second), face->normal));
        moment = vec3_add_scaled(moment, vec3_add(first, second), part / 3.0f);
        area += part;
    }
    *center = area > LS_TINY ? vec3_add_scaled(corners[0], moment, 1.0f / area) : vec3_all(0.0f);
    return area;
}
