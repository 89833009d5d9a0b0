/* Getting out of what a character was put in, or what has moved into it. */
#include "modules/character/mover.h"

enum { MOST_ROUNDS = 8 };

/* Where sliding takes most of a push, as under a slanting press, the next is up to this many times as long. */
#define MOST_LEVERAGE 8.0f

static bool is_over_triangle(const ls_obstacle *obstacle, ls_vec3 point)
{
    const ls_vec3 *corners = obstacle->triangle.corners;
    for (int i = 0; i < 3; ++i) {
        const ls_vec3 edge = vec3_sub(corners[(i + 1) % 3], corners[i]);
        if (vec3_dot(vec3_cross(edge, vec3_sub(point, corners[i])), obstacle->front) < -1e-5f * vec3_dot(edge, edge))
            return false;
    }
    return true;
}

static ls_gap way_out_of(const ls_mover *mover, ls_obstacle *obstacle, ls_vec3 feet)
{
    ls_gap gap = ls_obstacle_measure(mover, obstacle, feet);
    /* The shortest way off one triangle of a floor may lead into the next. */
    if (obstacle->is_triangle && gap.width < 0.0f && is_over_triangle(obstacle, vec3_add(feet, mover->center))) {
        gap.normal = obstacle->front;
        gap.width = obstacle->face_gap + vec3_dot(obstacle->front, feet);
    }
    return gap;
}

/* The solver keeps dynamic bodies out of it, so it gives way only to those that it stands on. They, and other
 * characters, may come within its skin. */
static bool gives_way(const ls_mover *mover, const ls_obstacle *obstacle, const ls_gap *gap)
{
    if (obstacle->nature & LS_OBSTACLE_DYNAMIC) return gap->width < 0.0f && is_walkable(mover, gap->normal);
    return !(obstacle->nature & LS_OBSTACLE_CHARACTER) || gap->width < 0.0f;
}

/* False if it is clear of all. */
static bool find_deepest(ls_mover *mover, ls_vec3 feet, ls_gap *deepest, uint32_t *nature)
{
    const float enough = LS_RECOVERY_GAP * mover->skin;
    ls_mover_survey(mover, box_between(feet, feet));
    deepest->width = enough;
    for (uint32_t i = 0; i < mover->scratch->obstacles.count; ++i) {
        ls_obstacle *obstacle = &mover->scratch->obstacles.items[i];
        if (!ls_obstacle_is_near(obstacle, feet, feet, enough)) continue;
        const ls_gap gap = way_out_of(mover, obstacle, feet);
        if (gap.width >= deepest->width || !gives_way(mover, obstacle, &gap)) continue;
        *deepest = gap;
        *nature = obstacle->nature;
    }
    return deepest->width < enough;
}

/* It slides, so that getting out of one thing never takes it into or through another. Returns the share that it
 * gained, or 0 if it stayed. */
static float shove(ls_mover *mover, ls_route *route, ls_vec3 direction, float length)
{
    ls_route trial = {.feet = route->feet};
    ls_mover_slide(mover, &trial, vec3_scale(direction, length), LS_OBSTACLE_OVERLAPPED);
    const float share = vec3_dot(vec3_sub(trial.feet, route->feet), direction) / length;
    if (share < 0.01f) return 0.0f;
    route->feet = trial.feet;
    return share;
}

/* Characters that were put in one place would all take the same way out, which the first to leave has blocked. */
static bool sidestep(ls_mover *mover, ls_route *route)
{
    const ls_vec3 sides[] = {{1.0f, 0.0f, 0.0f}, {-1.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 1.0f}, {0.0f, 0.0f, -1.0f}};
    for (size_t i = 0; i < LS_COUNT_OF(sides); ++i)
        if (shove(mover, route, quat_rotate(mover->rotation, sides[i]), mover->girth) > 0.0f) return true;
    return false;
}

float ls_mover_recover(ls_mover *mover, ls_route *route)
{
    ls_gap gap = {0};
    ls_vec3 last_normal = vec3_all(0.0f);
    uint32_t nature = 0;
    float leverage = 1.0f, lifted = 0.0f;
    for (uint32_t round = 0; find_deepest(mover, route->feet, &gap, &nature) && round < MOST_ROUNDS; ++round) {
        if (vec3_dot(gap.normal, last_normal) < 0.99f) leverage = 1.0f;
        const ls_vec3 before = route->feet;
        const float share = shove(mover, route, gap.normal, (mover->skin - gap.width) * leverage);
        if (nature & LS_OBSTACLE_MOVED && is_walkable(mover, gap.normal))
            lifted += rise_of(mover, vec3_sub(route->feet, before));
        const bool coincides = nature & LS_OBSTACLE_CHARACTER && gap.width < -1.5f * mover->girth;
        if (share == 0.0f && !(coincides && sidestep(mover, route))) break;
        last_normal = gap.normal;
        leverage = share > 0.0f ? float_min(1.0f / share, MOST_LEVERAGE) : 1.0f;
    }
    if (gap.width < 0.0f) route->outcome |= LS_CHARACTER_STUCK;
    return lifted;
}
