/* Along any fixed direction, the room between the solid and a triangle never sags far below the chord between its
 * values at the two ends. So each direction tried rules out a stretch of the way. */
#include "core/geometry/cast/screen.h"

#include "core/geometry/cast/course.h"
#include "core/geometry/cast/course_lanes.h"
#include "core/geometry/surface/triangle_lanes.h"

/* More than the share of a triangle's size by which rounding, here or in the search for an impact, can move it. */
#define SLACK_SHARE 4e-6f

/* A triangle in each lane, about the solid's start, and the stretch of the way on which it may be met. */
typedef struct suspects {
    lane3 corners[3];
    lane reach, enter, leave;
} suspects;

void ls_screen_start(ls_screen *screen, ls_box box, ls_vec3 travel)
{
    screen->box = box;
    screen->travel = travel;
    screen->inverse = course_along(travel).inverse;
    screen->follows_solid = screen->turns = false;
}

void ls_screen_follow(ls_screen *screen, const ls_piece *solid, ls_pose pose, ls_vec3 shift, float margin)
{
    screen->follows_solid = true;
    screen->origin = pose.position;
    screen->shift = shift;
    screen->reach = solid->skin + margin;
    pose.position = vec3_all(0.0f);
    convex_place(&screen->from, solid->geometry, &pose);
}

void ls_screen_turn(ls_screen *screen, const ls_piece *solid, ls_quat rotation, float angle, float lever)
{
    const ls_pose pose = pose_of(vec3_all(0.0f), rotation);
    screen->turns = true;
    screen->reach += 0.125f * angle * angle * (lever + vec3_length(solid->center) + solid->radius);
    convex_place(&screen->to, solid->geometry, &pose);
}

static inline void cross_slab(suspects *all, lane to_lower, lane to_upper, float inverse)
{
    const lane first = to_lower * inverse, second = to_upper * inverse;
    all->enter = lane_max(all->enter, lane_min(first, second) * LS_UNDERSTATED);
    all->leave = lane_min(all->leave, lane_max(first, second));
}

static inline void follow_box(const ls_screen *screen, suspects *all)
{
    const lane3 to_lower = lane3_sub(corners_lower(all->corners), lane3_spread(screen->box.upper));
    const lane3 to_upper = lane3_sub(corners_upper(all->corners), lane3_spread(screen->box.lower));
    cross_slab(all, to_lower.x, to_upper.x, screen->inverse.x);
    cross_slab(all, to_lower.y, to_upper.y, screen->inverse.y);
    cross_slab(all, to_lower.z, to_upper.z, screen->inverse.z);
}

/* A direction that was too short to be made a unit vector tells nothing. */
static void look_along(const ls_screen *screen, suspects *all, const lane3 *direction)
{
    const lane extent = extents_against(&screen->from, *direction), zero = lane_of(0.0f);
    const lane_mask is_unit = lane_greater(lane3_dot(*direction, *direction), lane_of(0.99999f));
    const lane room = -corners_top(all->corners, *direction) - extent - all->reach;
    lane closing = -lane3_dot(*direction, lane3_spread(screen->shift));
    if (screen->turns) closing = closing + (extents_against(&screen->to, *direction) - extent);
    const lane when = room / lane_max(lane_abs(closing), lane_of(1e-18f));
    const lane_mask nears = lane_greater(closing, zero);
    all->enter = lane_select(mask_and(is_unit, nears), lane_max(all->enter, when * LS_UNDERSTATED), all->enter);
    all->leave = lane_select(mask_and(is_unit, mask_not(nears)), lane_min(all->leave, -when), all->leave);
}

/* The unit vector along `axis`, or against it, that points from the triangle to the solid's start. */
static inline lane3 toward_solid(lane3 axis, lane3 to_center)
{
    return lane3_scale(lane3_unit_or_less(axis), lane_side(lane3_dot(axis, to_center)));
}

static inline uint32_t still_suspect(const suspects *all)
{
    return mask_bits(lane_less_equal(all->enter, all->leave));
}

static void follow_solid(const ls_screen *screen, suspects *all, uint32_t bits)
{
    lane3 *corners = all->corners;
    for (uint32_t i = 0; i < 3; ++i) corners[i] = lane3_sub(corners[i], lane3_spread(screen->origin));
    all->reach = screen->reach + corners_size(corners) * SLACK_SHARE;
    const lane3 center = lane3_spread(convex_center(&screen->from)), shift = lane3_spread(screen->shift);
    const lane3 normal = toward_solid(corners_area(corners), lane3_sub(center, corners[0]));
    look_along(screen, all, &normal);
    if (!(bits & still_suspect(all))) return;

    /* Seen along a long way, it may pass by an edge. */
    const bool is_long = vec3_dot(screen->shift, screen->shift) > screen->from.radius * screen->from.radius;
    for (uint32_t i = 0; i < 3 && is_long; ++i) {
        const lane3 edge = lane3_sub(corners[next_corner(i)], corners[i]);
        const lane3 across = toward_solid(lane3_cross(edge, shift), lane3_sub(center, corners[i]));
        look_along(screen, all, &across);
    }
    if (!(bits & still_suspect(all))) return;

    const lane3 offset =
        offset_from_outline(corners, lane3_add_scaled(center, shift, lane_min(all->enter, lane_of(1.0f))));
    if (screen->from.type == LS_SHAPE_SPHERE) {
        const lane3 outward = lane3_unit_or_less(offset);
        look_along(screen, all, &outward);
        return;
    }
    const lane3 side = side_of(offset, normal);
    for (uint32_t i = 0; i < LS_LEANS && bits & still_suspect(all); ++i) {
        const lane3 outward = lean_towards(normal, side, i);
        look_along(screen, all, &outward);
    }
}

uint32_t ls_screen_leaf(const ls_screen *screen, const ls_leaf *leaf, float limit, float *enters)
{
    uint32_t passed = 0;
    LS_EACH_BLOCK(at, leaf->count)
    {
        suspects all;
        leaf_corners(*leaf, at, all.corners);
        all.enter = lane_of(0.0f);
        all.leave = lane_of(limit);
        follow_box(screen, &all);
        const uint32_t bits = still_suspect(&all) & leaf_bits(*leaf) >> at;
        if (!bits) continue;
        if (screen->follows_solid) follow_solid(screen, &all, bits);
        lane_store(enters + at, all.enter);
        passed |= (bits & still_suspect(&all)) << at;
    }
    return passed;
}
