/* Builds a mesh's tree from the top, cutting each group across the middle of its longest side. */
#include "core/geometry/surface/mesh_draft.h"

/* From here down, groups are cut by count, which brings the most triangles to leaves within LS_MESH_DEPTH. */
enum { LAST_UNEVEN_DEPTH = LS_MESH_DEPTH - 12 };

typedef struct group {
    ls_draft_triangle *items;
    uint32_t count;
} group;

/* Moves the triangles below the cut to the front, and returns how many they are. */
static uint32_t partition(group all)
{
    ls_box bounds = box_empty();
    for (uint32_t i = 0; i < all.count; ++i) {
        const float *middle = all.items[i].middle;
        const ls_vec3 point = vec3_of(middle[0], middle[1], middle[2]);
        bounds = box_joined(bounds, (ls_box){point, point});
    }
    const ls_vec3 size = vec3_sub(bounds.upper, bounds.lower), sum = vec3_add(bounds.lower, bounds.upper);
    const uint32_t axis = size.z > float_max(size.x, size.y) ? 2 : size.y > size.x;
    const float sums[3] = {sum.x, sum.y, sum.z}, cut = 0.5f * sums[axis];
    uint32_t below = 0;
    for (uint32_t i = 0; i < all.count; ++i) {
        const ls_draft_triangle item = all.items[i];
        all.items[i] = all.items[below];
        all.items[below] = item;
        below += item.middle[axis] < cut;
    }
    return below;
}

/* Cuts the largest group until there is one for each branch, or each would fill a node of leaves, or a leaf. */
static void divide(group parts[LS_MESH_BRANCHES], uint32_t depth)
{
    const uint32_t full = LS_MESH_BRANCHES * LS_MESH_LEAF_SIZE;
    const uint32_t enough = parts[0].count > full ? full * 3 / 4 : LS_MESH_LEAF_SIZE;
    for (uint32_t count = 1; count < LS_MESH_BRANCHES; ++count) {
        group *largest = &parts[0];
        for (uint32_t i = 1; i < count; ++i)
            if (parts[i].count > largest->count) largest = &parts[i];
        if (largest->count <= enough) return;
        uint32_t below = depth <= LAST_UNEVEN_DEPTH ? partition(*largest) : 0;
        if (below == 0 || below == largest->count) below = largest->count / 2;
        for (group *part = &parts[count]; part > largest + 1; --part) *part = part[-1];
        largest[1] = (group){largest->items + below, largest->count - below};
        largest->count = below;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): at most LS_MESH_DEPTH deep */
static void write_node(ls_writer *tree, group all, uint32_t depth)
{
    group parts[LS_MESH_BRANCHES] = {all};
    divide(parts, depth);
    for (uint32_t i = 0; i < LS_MESH_BRANCHES; ++i)
        ls_write_uint(tree, parts[i].count > LS_MESH_LEAF_SIZE ? LS_MESH_INNER : parts[i].count, 1);
    for (uint32_t i = 0; i < LS_MESH_BRANCHES && !tree->failed; ++i) {
        if (parts[i].count > LS_MESH_LEAF_SIZE)
            write_node(tree, parts[i], depth + 1);
        else if (parts[i].count)
            partition(parts[i]); /* so that narrow lanes can often skip half of the leaf */
    }
}

bool ls_mesh_build_tree(ls_mesh_draft *draft)
{
    write_node(&draft->tree, (group){draft->order.items, draft->order.count}, 1);
    return !draft->tree.failed;
}
