#include "core/collision/tree_search.h"

#include "core/geometry/cast/course_lanes.h"

/* A tree of 2^26 items with three children to a node has 17 levels. */
enum { STACK_SIZE = 20 * LS_TREE_WIDTH };

_Static_assert((int)LS_TREE_WIDTH == LS_COURSE_BOXES, "a node is tested at once");

void ls_tree_search_run(const ls_forest *forest, ls_tree tree, const ls_tree_search *search)
{
    if (forest->roots[tree] == LS_NONE || *search->limit == -FLT_MAX) return;
    ls_course_lanes lanes;
    course_spread(&lanes, search->box, search->course.inverse);
    ls_pending stack[STACK_SIZE], *top = stack;
    *top++ = (ls_pending){0.0f, forest->roots[tree]};
    float limit = float_max(*search->limit, 0.0f);
    while (top > stack) {
        if ((--top)->distance > limit) continue;
        const ls_tree_node *node = &forest->nodes.items[top->child];
        float distances[LS_TREE_WIDTH];
        const float *rows = (const float *)(const void *)node;
        const uint32_t bits = search->course.outward ? boxes_around(rows, &lanes, limit, distances)
                                                     : boxes_along(rows, &lanes, limit, distances);
        ls_pending *pushed = push_sorted(top, node->children, bits & ((1U << node->count) - 1), distances);
        if (node->level) top = pushed;
        while (pushed > top && (--pushed)->distance <= limit) {
            search->visit(search->context, pushed->child);
            if (*search->limit == -FLT_MAX) return;
            limit = float_max(*search->limit, 0.0f);
        }
    }
}
