#include "core/geometry/skin.h"

#include "core/base/sort.h"
#include "core/geometry/convex.h"

static size_t triangles_size(uint32_t triangle_count)
{
    return (size_t)u32_divide_up(triangle_count, LS_PATCH_TRIANGLES) * LS_PATCH_TRIANGLES * sizeof(ls_skin_triangle);
}

size_t ls_skin_size(uint32_t triangle_count)
{
    return triangles_size(triangle_count) + u32_divide_up(triangle_count, LS_PATCH_TRIANGLES) * sizeof(ls_skin_patch);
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

static void turn_over(ls_skin_triangle *triangle)
{
    const uint32_t second = triangle->corners[1];
    triangle->corners[1] = triangle->corners[2];
    triangle->corners[2] = second;
}

/* Follows the triangles that each is wound by. `links` has such a triangle times two, plus one if it is wound the other
 * way, and the result is in that form too. */
static uint32_t first_of_piece(uint32_t *links, uint32_t triangle)
{
    uint32_t opposed = 0;
    for (; links[triangle] / 2 != triangle; triangle = links[triangle] / 2) {
        links[triangle] = links[links[triangle] / 2] ^ (links[triangle] & 1);
        opposed ^= links[triangle] & 1;
    }
    return 2 * triangle + opposed;
}

/* From corners sorted by edge. Whether the surface is folded is told by the way that near triangles face. */
static void wind_alike(ls_skin_triangle *triangles, uint32_t count, const ls_sort_item *items, uint32_t *links)
{
    for (uint32_t i = 0; i < count; ++i) links[i] = 2 * i;
    for (uint32_t i = 1; i < 3 * count; ++i) {
        if (items[i].key[0] != items[i - 1].key[0]) continue;
        const uint32_t a = (uint32_t)items[i].value, b = (uint32_t)items[i - 1].value;
        const uint32_t by_a = first_of_piece(links, a / 3), by_b = first_of_piece(links, b / 3);
        const uint32_t opposed = triangles[a / 3].corners[a % 3] == triangles[b / 3].corners[b % 3];
        if (by_a / 2 != by_b / 2)
            links[u32_max(by_a, by_b) / 2] = u32_min(by_a, by_b) ^ (u32_max(by_a, by_b) & 1) ^ opposed;
    }
    for (uint32_t i = 0; i < count; ++i)
        if (first_of_piece(links, i) & 1) turn_over(&triangles[i]);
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

/* A sliver can turn over, and let its neighbours cross, while they hardly move. */
static bool has_sliver(const ls_skin *skin, uint32_t patch)
{
    for (uint32_t i = patch * LS_PATCH_TRIANGLES; i < skin_patch_end(skin, patch); ++i) {
        const uint32_t *corners = skin->triangles[i].corners;
        const ls_vec3 a = vec3_sub(skin->rest[corners[1]], skin->rest[corners[0]]);
        const ls_vec3 b = vec3_sub(skin->rest[corners[2]], skin->rest[corners[1]]), c = vec3_add(a, b);
        if (vec3_length(vec3_cross(a, b)) <
            0.2f * vec3_highest(vec3_of(vec3_dot(a, a), vec3_dot(b, b), vec3_dot(c, c))))
            return true;
    }
    return false;
}

static void add_neighbour(ls_skin_patch *patches, uint32_t patch, uint32_t other)
{
    if (patches[patch].neighbours[0] == LS_NONE || patches[other].neighbours[0] == LS_NONE) return;
    uint32_t *neighbours = patches[patch].neighbours, at = 0;
    while (at < LS_PATCH_NEIGHBOURS && neighbours[at] != other && neighbours[at] != LS_NONE) ++at;
    if (at < LS_PATCH_NEIGHBOURS) neighbours[at] = other;
}

/* From corners sorted by vertex. A neighbour that is left out only costs time. */
static void find_neighbours(const ls_skin *skin, const ls_sort_item *items, ls_skin_patch *patches)
{
    enum { PATCH_CORNERS = 3 * LS_PATCH_TRIANGLES };
    for (uint32_t patch = 0; patch < skin_patch_count(skin); ++patch) {
        memset(patches[patch].neighbours, 0xff, sizeof patches[patch].neighbours);
        if (is_of_a_piece(skin, patch) && !has_sliver(skin, patch)) patches[patch].neighbours[0] = patch;
    }
    for (uint32_t i = 0, count = 3 * skin->triangle_count; i < count; ++i)
        for (uint32_t k = i + 1; k < u32_min(count, i + LS_PATCH_NEIGHBOURS) && items[k].key[0] == items[i].key[0];
             ++k) {
            const uint32_t a = (uint32_t)items[i].value / PATCH_CORNERS, b = (uint32_t)items[k].value / PATCH_CORNERS;
            add_neighbour(patches, a, b);
            add_neighbour(patches, b, a);
        }
}

/* The patches are all zero. */
static void describe_patches(ls_skin *skin, ls_skin_patch *patches)
{
    for (uint32_t i = 0; i < skin->triangle_count; ++i) {
        const uint32_t *corners = skin->triangles[i].corners, at = i % LS_PATCH_TRIANGLES;
        const ls_vec3 center = corner_sum(skin->rest, corners);
        ls_skin_patch *patch = &patches[i / LS_PATCH_TRIANGLES];
        patch->centers.x[at] = center.x, patch->centers.y[at] = center.y, patch->centers.z[at] = center.z;
        for (uint32_t k = 0; k < 6; ++k) patch->owners[k] |= (skin->triangles[i].owns >> k & 1) << at;
        for (uint32_t k = 0; k < 3; ++k) {
            const float length = vec3_length(vec3_sub(skin->rest[corners[k]], skin->rest[corners[(k + 1) % 3]]));
            patch->mean_edge += (length - patch->mean_edge) / (float)(3 * at + k + 1);
            skin->mean_edge += (length - skin->mean_edge) / (float)(3 * i + k + 1);
            skin->longest_edge = float_max(skin->longest_edge, length);
        }
    }
}

bool ls_skin_build(const ls_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices, uint32_t triangle_count,
                   void *memory, const ls_allocator *allocator, ls_skin *skin)
{
    ls_sort_item *items = ls_allocate(allocator, triangle_count, 6 * sizeof *items);
    if (!items) return false;
    ls_skin_triangle *triangles = memory;
    ls_skin_patch *patches = (void *)((char *)memory + triangles_size(triangle_count));
    memset(memory, 0, ls_skin_size(triangle_count));
    *skin = (ls_skin){vertices, triangles, patches, vertex_count, triangle_count, 0.0f, 0.0f};
    for (uint32_t i = 0; i < triangle_count; ++i) items[i] = (ls_sort_item){{0}, i};
    sort_by_place(vertices, indices, items, items + triangle_count, triangle_count);
    for (uint32_t i = 0; i < triangle_count; ++i) {
        const uint32_t *corners = indices + 3 * items[i].value;
        triangles[i] = (ls_skin_triangle){{corners[0], corners[1], corners[2]}, 0};
    }
    sort_corners(skin, true, items);
    wind_alike(triangles, triangle_count, items, (void *)(items + (size_t)3 * triangle_count));
    sort_corners(skin, true, items);
    give_to_owners(triangles, items, 3 * triangle_count, 3);
    sort_corners(skin, false, items);
    give_to_owners(triangles, items, 3 * triangle_count, 0);
    find_neighbours(skin, items, patches);
    describe_patches(skin, patches);
    ls_release(allocator, items, triangle_count, 6 * sizeof *items);
    return true;
}
