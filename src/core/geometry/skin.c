#include "core/geometry/skin.h"

#include "core/base/sort.h"
#include "core/geometry/convex.h"

static size_t triangles_size(uint32_t triangle_count)
{
    return (size_t)u32_divide_up(triangle_count, LS_PATCH_TRIANGLES) * LS_PATCH_TRIANGLES * sizeof(ls_skin_triangle);
}

size_t ls_skin_size(uint32_t triangle_count)
{
    return triangles_size(triangle_count) +
           u32_divide_up(triangle_count, LS_PATCH_TRIANGLES) * sizeof(ls_patch_neighbours);
}

static ls_vec3 corner_sum(const ls_vec3 *vertices, const uint32_t *corners)
{
    return vec3_add(vec3_add(vertices[corners[0]], vertices[corners[1]]), vertices[corners[2]]);
}

/* Halves the triangles across their longest side, between regions while there are several, and then between patches. */
/* NOLINTNEXTLINE(misc-no-recursion): halving keeps it shallow */
static void sort_by_place(const ls_vec3 *vertices, const uint32_t *indices, ls_sort_item *items, ls_sort_item *spare,
                          uint32_t count)
{
    enum { REGION = LS_PATCH_TRIANGLES * LS_REGION_PATCHES };
    if (count <= LS_PATCH_TRIANGLES) return;
    ls_box bounds = box_empty();
    for (uint32_t i = 0; i < count; ++i) {
        const ls_vec3 at = corner_sum(vertices, indices + 3 * items[i].value);
        bounds = box_joined(bounds, box_between(at, at));
    }
    const ls_vec3 sides = vec3_sub(bounds.upper, bounds.lower);
    const float longest = vec3_highest(sides);
    for (uint32_t i = 0; i < count; ++i) {
        const ls_vec3 at = vec3_sub(corner_sum(vertices, indices + 3 * items[i].value), bounds.lower);
        items[i].key[0] = (uint64_t)fixed_from_float(sides.x == longest ? at.x : sides.y == longest ? at.y : at.z);
    }
    ls_sort(items, spare, count);
    const uint32_t unit = count > REGION ? REGION : LS_PATCH_TRIANGLES, half = u32_divide_up(count, unit) / 2 * unit;
    sort_by_place(vertices, indices, items, spare, half);
    sort_by_place(vertices, indices, items + half, spare, count - half);
}

/* Leaves an item for each corner, sorted by its vertex, or with `edges` by the two of the edge that starts there. */
static void sort_corners(const ls_skin *skin, bool edges, ls_sort_item *items)
{
    const uint32_t count = 3 * skin->triangle_count;
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t *corners = skin->triangles[i / 3].corners, a = corners[i % 3], b = corners[(i + edges) % 3];
        items[i] = (ls_sort_item){{(uint64_t)u32_min(a, b) << 32 | u32_max(a, b)}, i};
    }
    ls_sort(items, items + count, count);
}

static void give_to_owners(ls_skin_triangle *triangles, const ls_sort_item *items, uint32_t count, uint32_t first_bit)
{
    for (uint32_t i = 0; i < count; ++i)
        if (!i || items[i].key[0] != items[i - 1].key[0])
            triangles[items[i].value / 3].owns |= 1U << (first_bit + items[i].value % 3);
}

static bool is_of_a_piece(const ls_skin *skin, uint32_t patch)
{
    const ls_skin_triangle *triangles = skin->triangles + (size_t)patch * LS_PATCH_TRIANGLES;
    uint32_t apart = (1U << (skin_patch_end(skin, patch) - patch * LS_PATCH_TRIANGLES)) - 2;
    for (uint32_t reached = 1; reached;) {
        const ls_skin_triangle *from = &triangles[lowest_bit(reached)];
        reached &= reached - 1;
        for (uint32_t bits = apart; bits; bits &= bits - 1)
            if (skin_triangles_touch(from, &triangles[lowest_bit(bits)])) reached |= 1U << lowest_bit(bits);
        apart &= ~reached;
    }
    return !apart;
}

static void add_neighbour(ls_patch_neighbours *neighbours, uint32_t patch, uint32_t other)
{
    if (neighbours[patch].patches[0] == LS_NONE || neighbours[other].patches[0] == LS_NONE) return;
    uint32_t *patches = neighbours[patch].patches, at = 0;
    while (at < LS_PATCH_NEIGHBOURS && patches[at] != other && patches[at] != LS_NONE) ++at;
    if (at < LS_PATCH_NEIGHBOURS) patches[at] = other;
}

/* From corners sorted by vertex. A neighbour that is left out only costs time. */
static void find_neighbours(const ls_skin *skin, const ls_sort_item *items, ls_patch_neighbours *neighbours)
{
    enum { PATCH_CORNERS = 3 * LS_PATCH_TRIANGLES };
    memset(neighbours, 0xff, skin_patch_count(skin) * sizeof *neighbours);
    for (uint32_t patch = 0; patch < skin_patch_count(skin); ++patch)
        if (is_of_a_piece(skin, patch)) neighbours[patch].patches[0] = patch;
    for (uint32_t i = 0, count = 3 * skin->triangle_count; i < count; ++i)
        for (uint32_t k = i + 1; k < u32_min(count, i + LS_PATCH_NEIGHBOURS) && items[k].key[0] == items[i].key[0];
             ++k) {
            const uint32_t a = (uint32_t)items[i].value / PATCH_CORNERS, b = (uint32_t)items[k].value / PATCH_CORNERS;
            add_neighbour(neighbours, a, b);
            add_neighbour(neighbours, b, a);
        }
}

static void measure_edges(ls_skin *skin)
{
    const uint32_t count = 3 * skin->triangle_count;
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t *corners = skin->triangles[i / 3].corners;
        const float length = vec3_length(vec3_sub(skin->rest[corners[i % 3]], skin->rest[corners[(i + 1) % 3]]));
        skin->mean_edge += (length - skin->mean_edge) / (float)(i + 1);
        skin->longest_edge = float_max(skin->longest_edge, length);
    }
}

bool ls_skin_build(const ls_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices, uint32_t triangle_count,
                   void *memory, const ls_allocator *allocator, ls_skin *skin)
{
    ls_sort_item *items = ls_allocate(allocator, triangle_count, 6 * sizeof *items);
    if (!items) return false;
    ls_skin_triangle *triangles = memory;
    ls_patch_neighbours *neighbours = (void *)((char *)memory + triangles_size(triangle_count));
    *skin = (ls_skin){vertices, triangles, neighbours, vertex_count, triangle_count, 0.0f, 0.0f};
    for (uint32_t i = 0; i < triangle_count; ++i) items[i] = (ls_sort_item){{0}, i};
    sort_by_place(vertices, indices, items, items + triangle_count, triangle_count);
    for (uint32_t i = 0; i < triangle_count; ++i) {
        const uint32_t *corners = indices + 3 * items[i].value;
        triangles[i] = (ls_skin_triangle){{corners[0], corners[1], corners[2]}, 0};
    }
    sort_corners(skin, true, items);
    give_to_owners(triangles, items, 3 * triangle_count, 3);
    sort_corners(skin, false, items);
    give_to_owners(triangles, items, 3 * triangle_count, 0);
    find_neighbours(skin, items, neighbours);
    measure_edges(skin);
    ls_release(allocator, items, triangle_count, 6 * sizeof *items);
    return true;
}
