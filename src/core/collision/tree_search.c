#include "core/collision/tree_search.h"

#include "core/geometry/cast/course_lanes.h"

/* What waits is kept sorted, so that no shape is tried before a nearer one. Past CROWDED only siblings are, so the rest
 * is a depth-first stack: a tree of 2^26 items with three children to a node has 17 levels. */
enum { CROWDED = 32, STACK_SIZE = CROWDED + 20 * LS_TREE_WIDTH };

#define IS_ITEM 0x80000000U

_Static_assert((int)LS_TREE_WIDTH == LS_COURSE_BOXES, "a node is tested at once");

static inline ls_pending pending_child(const ls_forest *forest, const ls_tree_search *search, const ls_tree_node *node,
                                       uint32_t at, float distance)
{
    const uint32_t child = node->children[at];
    if (node->level) {
        prefetch_bytes(&forest->nodes.items[child], sizeof *node);
        return (ls_pending){distance, child};
    }
    prefetch_bytes(&search->links[child], sizeof *search->links);
    return (ls_pending){distance, child | IS_ITEM};
}

void ls_tree_search_run(const ls_forest *forest, const ls_tree_search *search)
{
    if (*search->limit == -FLT_MAX) return;
    ls_course_lanes lanes;
    course_spread(&lanes, search->box, search->course.inverse);
    ls_pending stack[STACK_SIZE], *top = stack;
    for (ls_tree tree = LS_TREES; tree-- > 0;)
        if (search->trees[tree] && forest->roots[tree] != LS_NONE) *top++ = (ls_pending){0.0f, forest->roots[tree]};
    float limit = float_max(*search->limit, 0.0f);
    bool sorted = true;
    while (top > stack) {
        if ((--top)->distance > limit) {
            if (sorted) return;
            continue;
        }
        if (top->child & IS_ITEM) {
            search->visit(search->context, top->child & ~IS_ITEM);
            if (*search->limit == -FLT_MAX) return;
            limit = float_max(*search->limit, 0.0f);
            continue;
        }
        const ls_tree_node *node = &forest->nodes.items[top->child];
        float distances[LS_TREE_WIDTH];
        const float *rows = (const float *)(const void *)node;
        uint32_t bits = search->course.outward ? boxes_around(rows, &lanes, limit, distances)
                                               : boxes_along(rows, &lanes, limit, distances);
        sorted &= top < stack + CROWDED;
        const ls_pending *bottom = sorted ? stack : top;
        for (bits &= (1U << node->count) - 1; bits; bits &= bits - 1) {
            const uint32_t at = lowest_bit(bits);
            insert_pending(bottom, top++, pending_child(forest, search, node, at, distances[at]));
        }
    }
}
