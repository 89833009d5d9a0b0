/* A balanced tree of boxes, eight to a node: an R-tree (Guttman, 1984). Its depth is bounded, it is never rebuilt, and
 * a node is tested in a few vector instructions. It only proposes pairs, so its shape changes no result. */
#pragma once
#include "core/base/memory.h"
#include "core/geometry/geometry.h"

enum { LS_TREE_WIDTH = 8 };

typedef struct ls_tree_node {
    float lower[3][LS_TREE_WIDTH], upper[3][LS_TREE_WIDTH]; /* inside out past `count` */
    uint32_t children[LS_TREE_WIDTH];                       /* items at level 0, and nodes above it */
    uint32_t parent, count, level;
    uint32_t padding[5];
} ls_tree_node;

typedef enum ls_tree { LS_STATIC_TREE, LS_MOVING_TREE, LS_TREES } ls_tree;

/* The trees share their nodes. An item is a number below the reserved capacity, and is in at most one tree. */
typedef struct ls_forest {
    LS_ARRAY(ls_tree_node) nodes;
    ls_u32_array leaves; /* by item: the node that holds it */
    uint32_t free_node;
    uint32_t roots[LS_TREES];
} ls_forest;

void ls_forest_init(ls_forest *forest);
void ls_forest_free(ls_forest *forest, const ls_allocator *allocator);
/* Nothing else here allocates or fails. */
bool ls_forest_reserve(ls_forest *forest, const ls_allocator *allocator, uint32_t items);

/* Writes to the reserved nodes, so that the system maps their memory now. */
void ls_forest_touch(ls_forest *forest);

void ls_tree_insert(ls_forest *forest, ls_tree tree, uint32_t item, const ls_box *box);
void ls_tree_remove(ls_forest *forest, ls_tree tree, uint32_t item);
void ls_tree_move(ls_forest *forest, ls_tree tree, uint32_t item, const ls_box *box);

typedef void ls_tree_visitor(void *context, uint32_t item);

/* Visits each item whose box overlaps or touches `box`. The visitor must not change the tree. */
void ls_tree_query(const ls_forest *forest, ls_tree tree, const ls_box *box, ls_tree_visitor *visit, void *context);

/* Takes boxes to another origin. The two parts differ by enough to make up for all rounding. */
typedef struct ls_shift {
    ls_vec3 lower, upper;
} ls_shift;

/* For the boxes of that tree, which is not empty. */
ls_shift ls_tree_shift(const ls_forest *forest, ls_tree tree, ls_vec3 offset);

static inline ls_box box_shifted(ls_box box, ls_shift shift)
{
    return (ls_box){vec3_add(box.lower, shift.lower), vec3_add(box.upper, shift.upper)};
}

typedef struct ls_graft {
    const ls_forest *from;
    const uint32_t *items; /* the new number of each */
    ls_shift shift;
    ls_tree_visitor *visit_near; /* told each new item that meets one of the moving tree; it must not use the forest */
    void *context;
} ls_graft;

/* Copies another forest's static tree, which is not empty, into this one's, a node at a time. */
void ls_tree_graft(ls_forest *forest, const ls_graft *graft);

static inline bool ls_forest_is_empty(const ls_forest *forest)
{
    return forest->roots[LS_STATIC_TREE] == LS_NONE && forest->roots[LS_MOVING_TREE] == LS_NONE;
}

static inline bool box_contains(const ls_box *outer, const ls_box *inner)
{
    return (outer->lower.x <= inner->lower.x) & (outer->lower.y <= inner->lower.y) &
           (outer->lower.z <= inner->lower.z) & (inner->upper.x <= outer->upper.x) &
           (inner->upper.y <= outer->upper.y) & (inner->upper.z <= outer->upper.z);
}
