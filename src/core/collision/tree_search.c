#include "core/collision/tree_search.h"

#include "core/base/lane_vector.h"

/* A tree of 2^26 items with three children to a node has 17 levels. */
enum { STACK_SIZE = 20 * LS_TREE_WIDTH };

/* Distances are understated by more than the rounding here and in course_distance together. */
#define UNDERSTATED (1.0f - 4e-6f)

typedef struct pending {
    float distance;
    uint32_t child;
} pending;

/* On each axis: which of a node's two rows of faces the course meets first, and the searching box's face for each. */
typedef struct course_lanes {
    lane near[3], far[3], early[3], late[3];
    bool reversed[3];
} course_lanes;

static inline void spread_axis(course_lanes *lanes, uint32_t axis, float lower, float upper, float inverse)
{
    const bool reversed = lanes->reversed[axis] = inverse < 0.0f;
    lanes->near[axis] = lane_of(reversed ? lower : upper);
    lanes->far[axis] = lane_of(reversed ? upper : lower);
    lanes->early[axis] = lane_of(inverse * UNDERSTATED);
    lanes->late[axis] = lane_of(inverse);
}

static inline uint32_t children_along(const ls_tree_node *node, const course_lanes *lanes, float limit,
                                      float *distances)
{
    uint32_t bits = 0;
    LS_UNROLL for (uint32_t at = 0; at < LS_TREE_WIDTH; at += LS_LANES)
    {
        lane enter = lane_of(0.0f), leave = lane_of(limit);
        LS_UNROLL for (uint32_t axis = 0; axis < 3; ++axis)
        {
            const float *near = lanes->reversed[axis] ? node->upper[axis] : node->lower[axis];
            const float *far = lanes->reversed[axis] ? node->lower[axis] : node->upper[axis];
            enter = lane_max(enter, (lane_load(near + at) - lanes->near[axis]) * lanes->early[axis]);
            leave = lane_min(leave, (lane_load(far + at) - lanes->far[axis]) * lanes->late[axis]);
        }
        lane_store(distances + at, enter);
        bits |= mask_bits(lane_less_equal(enter, leave)) << at;
    }
    return bits;
}

static inline uint32_t children_around(const ls_tree_node *node, const course_lanes *lanes, float limit,
                                       float *distances)
{
    uint32_t bits = 0;
    LS_UNROLL for (uint32_t at = 0; at < LS_TREE_WIDTH; at += LS_LANES)
    {
        lane square = lane_of(0.0f);
        LS_UNROLL for (uint32_t axis = 0; axis < 3; ++axis)
        {
            const lane gap = lane_max(lane_max(lane_load(node->lower[axis] + at) - lanes->near[axis],
                                               lanes->far[axis] - lane_load(node->upper[axis] + at)),
                                      lane_of(0.0f));
            square = square + gap * gap;
        }
        const lane distance = lane_sqrt(square) * UNDERSTATED;
        lane_store(distances + at, distance);
        bits |= mask_bits(lane_less_equal(distance, lane_of(limit))) << at;
    }
    return bits;
}

/* Pushes the chosen children so that the nearest is on top. Returns the new top. */
static inline pending *push_sorted(pending *top, const ls_tree_node *node, uint32_t bits, const float *distances)
{
    for (const pending *bottom = top; bits; bits &= bits - 1) {
        const pending added = {distances[lowest_bit(bits)], node->children[lowest_bit(bits)]};
        pending *place = top++;
        for (; place > bottom && place[-1].distance < added.distance; --place) *place = place[-1];
        *place = added;
    }
    return top;
}

void ls_tree_search_run(const ls_forest *forest, ls_tree tree, const ls_tree_search *search)
{
    if (forest->roots[tree] == LS_NONE || *search->limit == -FLT_MAX) return;
    course_lanes lanes;
    spread_axis(&lanes, 0, search->box.lower.x, search->box.upper.x, search->course.inverse.x);
    spread_axis(&lanes, 1, search->box.lower.y, search->box.upper.y, search->course.inverse.y);
    spread_axis(&lanes, 2, search->box.lower.z, search->box.upper.z, search->course.inverse.z);
    pending stack[STACK_SIZE], *top = stack;
    *top++ = (pending){0.0f, forest->roots[tree]};
    float limit = float_max(*search->limit, 0.0f);
    while (top > stack) {
        if ((--top)->distance > limit) continue;
        const ls_tree_node *node = &forest->nodes.items[top->child];
        float distances[LS_TREE_WIDTH];
        const uint32_t bits = search->course.outward ? children_around(node, &lanes, limit, distances)
                                                     : children_along(node, &lanes, limit, distances);
        pending *pushed = push_sorted(top, node, bits & ((1U << node->count) - 1), distances);
        if (node->level) top = pushed;
        while (pushed > top && (--pushed)->distance <= limit) {
            search->visit(search->context, pushed->child);
            if (*search->limit == -FLT_MAX) return;
            limit = float_max(*search->limit, 0.0f);
        }
    }
}
