/* Sweeps a character against its obstacles, keeping its skin. Along a straight way the gap to a convex obstacle is a
 * convex function, so each measurement gives a plane up to which it is safe to go: Newton's method, from the safe side.
 */
#include "modules/character/mover.h"

enum { MOST_ROUNDS = 16 };

/* A share of the skin. Within this of it there is no more to gain, which is what keeps a resting character still. */
#define ARRIVED 0.01f

bool ls_obstacle_is_near(const ls_obstacle *obstacle, ls_vec3 from, ls_vec3 to, float width)
{
    if (obstacle->is_triangle) {
        const float first = vec3_dot(obstacle->front, from), last = vec3_dot(obstacle->front, to);
        /* As for bodies, a triangle is solid only from its front. */
        if (obstacle->center_height + first < 0.0f || obstacle->face_gap + float_min(first, last) >= width)
            return false;
    }
    if (!boxes_meet(obstacle->bounds, box_between(from, to))) return false;
    if (!obstacle->is_measured) return true;
    const ls_gap *gap = &obstacle->last;
    return gap->width + float_min(vec3_dot(gap->normal, vec3_sub(from, gap->feet)),
                                  vec3_dot(gap->normal, vec3_sub(to, gap->feet))) <
           width;
}

ls_gap ls_obstacle_measure(const ls_mover *mover, ls_obstacle *obstacle, ls_vec3 feet)
{
    const ls_vec3 last = obstacle->last.feet;
    if (obstacle->is_measured && last.x == feet.x && last.y == feet.y && last.z == feet.z) return obstacle->last;
    ls_piece piece;
    ls_piece_init(&piece, &shape_link(&mover->world->state, obstacle->shape)->geometry,
                  obstacle->is_triangle ? &obstacle->triangle : NULL);
    const ls_proximity nearest = ls_piece_distance(
        &mover->piece, pose_of(vec3_add(feet, mover->center), mover->rotation), &piece, obstacle->pose);
    obstacle->is_measured = true;
    obstacle->last = (ls_gap){feet, nearest.on_b, vec3_neg(nearest.normal), nearest.lower_bound};
    return obstacle->last;
}

ls_bump ls_obstacle_touch(const ls_mover *mover, const ls_obstacle *obstacle, const ls_gap *gap)
{
    return (ls_bump){obstacle->shape,
                     obstacle->is_triangle ? obstacle->triangle.number : LS_NO_TRIANGLE,
                     obstacle->is_triangle ? obstacle->triangle.material : 0U,
                     gap->point,
                     gap->normal,
                     obstacle->is_triangle && !is_walkable(mover, obstacle->front)};
}

/* Follows the way on from a place within the skin, to tell a blow from a graze. */
static bool sinks_to(const ls_mover *mover, ls_obstacle *obstacle, ls_gap gap, ls_vec3 way, float left, float least)
{
    const float halfway = 0.5f * (gap.width + least);
    for (uint32_t round = 0; round < MOST_ROUNDS && gap.width > halfway; ++round) {
        const float closing = -vec3_dot(gap.normal, way), spare = gap.width - least;
        if (closing * left <= spare) return false;
        if (gap.width < 0.0f) break;
        left -= spare / closing;
        gap = ls_obstacle_measure(mover, obstacle, vec3_add_scaled(gap.feet, way, spare / closing));
    }
    return true;
}

/* The share of the way at which it stops, with `gap` as it is there; 1 if it does not, or only after `limit`. */
static float advance(const ls_mover *mover, ls_obstacle *obstacle, ls_vec3 way, float limit, ls_gap *gap)
{
    const ls_vec3 from = gap->feet;
    /* What it is already too near may not be neared further, but for rounding. */
    const float rounding = float_min(ARRIVED * mover->skin, 0.02f * vec3_length(way));
    const float least = float_min(LS_GRAZING_GAP * mover->skin, gap->width - rounding);
    float share = 0.0f;
    for (uint32_t round = 0; round < MOST_ROUNDS; ++round) {
        const float closing = -vec3_dot(gap->normal, way);
        if (closing <= 0.0f || closing * (1.0f - share) <= gap->width - least) return 1.0f;
        if (gap->width <= (1.0f + ARRIVED) * mover->skin)
            return sinks_to(mover, obstacle, *gap, way, 1.0f - share, least) ? share : 1.0f;
        share += (gap->width - mover->skin) / closing;
        if (share > limit) return 1.0f;
        *gap = ls_obstacle_measure(mover, obstacle, vec3_add_scaled(from, way, share));
    }
    return share;
}

float ls_mover_cast(ls_mover *mover, ls_vec3 feet, ls_vec3 way, uint32_t passed_over, ls_bump *touch)
{
    const ls_vec3 end = vec3_add(feet, way);
    ls_mover_survey(mover, box_between(feet, end));
    float best = 1.0f;
    float best_width = 0.0f;
    bool has_ground = false;
    *touch = (ls_bump){0};
    for (uint32_t i = 0; i < mover->scratch->obstacles.count; ++i) {
        ls_obstacle *obstacle = &mover->scratch->obstacles.items[i];
        if (obstacle->nature & passed_over || !ls_obstacle_is_near(obstacle, feet, end, LS_GRAZING_GAP * mover->skin) ||
            !ls_obstacle_is_near(obstacle, feet, vec3_add_scaled(feet, way, best), (1.0f + ARRIVED) * mover->skin))
            continue;
        ls_gap gap = ls_obstacle_measure(mover, obstacle, feet);
        if (gap.width < 0.0f && passed_over & LS_OBSTACLE_OVERLAPPED) continue;
        const float share = advance(mover, obstacle, way, best, &gap);
        if (share >= 1.0f || share > best) continue;
        /* Of two that it meets at once: ground before a wall, and a face before the edge of its neighbour. */
        const ls_bump met = ls_obstacle_touch(mover, obstacle, &gap);
        const bool ground = is_walkable(mover, met.normal) && !met.is_on_steep_triangle;
        if (share == best && (ground == has_ground ? gap.width >= best_width : has_ground)) continue;
        best = share;
        best_width = gap.width;
        has_ground = ground;
        *touch = met;
    }
    return best;
}
