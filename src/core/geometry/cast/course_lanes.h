/* course_distance for the eight boxes of a tree's node, which starts with rows of their lower x, y and z and then of
 * their upper ones. */
#pragma once
#include "core/base/lane_vector.h"
#include "core/geometry/geometry.h"

enum { LS_COURSE_BOXES = 8 };

/* Distances are understated by more than the rounding here and in course_distance together. */
#define LS_UNDERSTATED (1.0f - 4e-6f)

/* On each axis: where the rows of faces that the course meets first and last start, and the moving box's face for each.
 */
typedef struct ls_course_lanes {
    lane near[3], far[3], early[3], late[3];
    uint32_t near_row[3], far_row[3];
} ls_course_lanes;

static inline void spread_axis(ls_course_lanes *lanes, uint32_t axis, float lower, float upper, float inverse)
{
    const uint32_t reversed = inverse < 0.0f;
    const float faces[2] = {lower, upper};
    lanes->near_row[axis] = (axis + 3 * reversed) * LS_COURSE_BOXES;
    lanes->far_row[axis] = (axis + 3 - 3 * reversed) * LS_COURSE_BOXES;
    lanes->near[axis] = lane_of(faces[1 - reversed]);
    lanes->far[axis] = lane_of(faces[reversed]);
    lanes->early[axis] = lane_of(inverse * LS_UNDERSTATED);
    lanes->late[axis] = lane_of(inverse);
}

static inline void course_spread(ls_course_lanes *lanes, ls_box moving, ls_vec3 inverse)
{
    spread_axis(lanes, 0, moving.lower.x, moving.upper.x, inverse.x);
    spread_axis(lanes, 1, moving.lower.y, moving.upper.y, inverse.y);
    spread_axis(lanes, 2, moving.lower.z, moving.upper.z, inverse.z);
}

/* Both return a bit for each box within the limit. */
static inline uint32_t boxes_along(const float *rows, const ls_course_lanes *lanes, float limit, float *distances)
{
    uint32_t bits = 0;
    LS_UNROLL for (uint32_t at = 0; at < LS_COURSE_BOXES; at += LS_LANES)
    {
        lane enter = lane_of(0.0f), leave = lane_of(limit);
        LS_UNROLL for (uint32_t axis = 0; axis < 3; ++axis)
        {
            const lane near = lane_load(rows + lanes->near_row[axis] + at);
            const lane far = lane_load(rows + lanes->far_row[axis] + at);
            enter = lane_max(enter, (near - lanes->near[axis]) * lanes->early[axis]);
            leave = lane_min(leave, (far - lanes->far[axis]) * lanes->late[axis]);
        }
        lane_store(distances + at, enter);
        bits |= mask_bits(lane_less_equal(enter, leave)) << at;
    }
    return bits;
}

static inline uint32_t boxes_around(const float *rows, const ls_course_lanes *lanes, float limit, float *distances)
{
    uint32_t bits = 0;
    LS_UNROLL for (uint32_t at = 0; at < LS_COURSE_BOXES; at += LS_LANES)
    {
        lane square = lane_of(0.0f);
        LS_UNROLL for (uint32_t axis = 0; axis < 3; ++axis)
        {
            const lane below = lane_load(rows + lanes->near_row[axis] + at) - lanes->near[axis];
            const lane above = lanes->far[axis] - lane_load(rows + lanes->far_row[axis] + at);
            const lane gap = lane_max(lane_max(below, above), lane_of(0.0f));
            square = square + gap * gap;
        }
        const lane distance = lane_sqrt(square) * LS_UNDERSTATED;
        lane_store(distances + at, distance);
        bits |= mask_bits(lane_less_equal(distance, lane_of(limit))) << at;
    }
    return bits;
}

typedef struct ls_pending {
    float distance;
    uint32_t child;
} ls_pending;

static inline void insert_pending(const ls_pending *bottom, ls_pending *place, ls_pending added)
{
    for (; place > bottom && place[-1].distance < added.distance; --place) *place = place[-1];
    *place = added;
}

/* Pushes the chosen children so that the nearest is on top. Returns the new top. */
static inline ls_pending *push_sorted(ls_pending *top, const uint32_t *children, uint32_t bits, const float *distances)
{
    for (const ls_pending *bottom = top; bits; bits &= bits - 1)
        insert_pending(bottom, top++, (ls_pending){distances[lowest_bit(bits)], children[lowest_bit(bits)]});
    return top;
}
