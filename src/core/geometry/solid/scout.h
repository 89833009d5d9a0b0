/* A walk through a surface's tree that also passes over the branches that a plane or a distance field rules out. */
#pragma once
#include "core/geometry/solid/side.h"

/* In the frame. A branch is kept if it reaches between two heights along `normal`, and near `solid` if there is one. */
typedef struct ls_scout {
    const ls_side *side;
    ls_vec3 normal;
    float lowest, highest;
    const ls_geometry *solid; /* at home in the frame */
    float margin;
    ls_walk walk;
} ls_scout;

/* Only for a side that is at home. */
LS_KERNEL void scout_slab(ls_scout *scout, const ls_side *side, ls_box box, ls_vec3 normal, float lowest, float highest)
{
    scout->side = side;
    scout->normal = normal;
    scout->lowest = lowest;
    scout->highest = highest;
    scout->solid = NULL;
    scout->margin = 0.0f;
    side_walk_start(side, box, &scout->walk);
}

LS_KERNEL ls_box solid_bounds(const ls_geometry *solid)
{
    const ls_vec3 scale = geometry_scale(solid);
    return box_between(vec3_mul(solid->surface->bounds.lower, scale), vec3_mul(solid->surface->bounds.upper, scale));
}

LS_KERNEL void scout_near(ls_scout *scout, const ls_side *side, const ls_geometry *solid, float margin)
{
    scout_slab(scout, side, box_widened(solid_bounds(solid), vec3_all(margin)), vec3_all(0.0f), 0.0f, 0.0f);
    scout->solid = solid;
    scout->margin = margin;
}

LS_KERNEL bool scout_keeps(const ls_scout *scout, const ls_mesh_node *node, uint32_t branch)
{
    const ls_vec3 lower = vec3_of(node->lower[0][branch], node->lower[1][branch], node->lower[2][branch]);
    const ls_vec3 upper = vec3_of(node->upper[0][branch], node->upper[1][branch], node->upper[2][branch]);
    const ls_vec3 scale = geometry_scale(scout->side->geometry);
    const ls_vec3 middle = vec3_mul(vec3_scale(vec3_add(lower, upper), 0.5f), scale);
    const ls_vec3 half = vec3_mul(vec3_scale(vec3_sub(upper, lower), 0.5f), vec3_abs(scale));
    if (scout->solid)
        return solid_reading(scout->solid, side_to_frame(scout->side, middle)).clearance <=
               vec3_length(half) + scout->margin;
    const float height = vec3_dot(middle, scout->normal), spread = vec3_dot(half, vec3_abs(scout->normal));
    return height - spread <= scout->highest && height + spread >= scout->lowest;
}

/* False at the end. */
LS_KERNEL_ROUTINE bool scout_next(ls_scout *scout, ls_face *face)
{
    ls_walk *walk = &scout->walk;
    if (walk->geometry->type == LS_SHAPE_HEIGHT_FIELD) return side_next(scout->side, walk, face);
    const ls_surface *mesh = walk->geometry->surface;
    for (;;) {
        while (walk->left) {
            leaf_read(walk->leaf, lowest_bit(walk->left), &face->triangle);
            walk->left &= walk->left - 1;
            if (side_place(scout->side, face)) return true;
        }
        if (!walk->waiting) return false;
        const uint32_t branch = walk->stack[--walk->waiting];
        if (branch & LS_MESH_LEAF) {
            walk->leaf = mesh_leaf(mesh, branch);
            walk->left = triangles_met(walk->leaf, &walk->box);
            continue;
        }
        const ls_mesh_node *node = &mesh->nodes[branch];
        for (uint32_t met = branches_met(node, &walk->box); met; met &= met - 1)
            if (scout_keeps(scout, node, lowest_bit(met)))
                walk->stack[walk->waiting++] = node->branches[lowest_bit(met)];
    }
}
