/* Collide and slide. Each turn clips what is left of the first wish, not the last direction, so corners do not shake.
 */
#include "modules/character/mover.h"

/* Shares of a vector's length: what rounding may leave of it in a plane, and what is not worth going. */
#define ROUNDING 1e-5f
#define NEGLIGIBLE 1e-4f

static bool clears(ls_vec3 way, const ls_vec3 *normals, uint32_t count, float slack)
{
    for (uint32_t i = 0; i < count; ++i)
        if (vec3_dot(way, normals[i]) < -slack) return false;
    return true;
}

ls_vec3 ls_clip_to_planes(ls_vec3 wanted, const ls_vec3 *normals, uint32_t count)
{
    const float slack = ROUNDING * vec3_length(wanted);
    if (clears(wanted, normals, count, 0.0f)) return wanted;
    for (uint32_t i = 0; i < count; ++i) {
        const ls_vec3 along = vec3_across(wanted, normals[i]);
        if (vec3_dot(wanted, normals[i]) < 0.0f && clears(along, normals, count, slack)) return along;
    }
    ls_vec3 best = vec3_all(0.0f);
    for (uint32_t i = 0; i < count; ++i)
        for (uint32_t k = 0; k < i; ++k) {
            const ls_vec3 crease = vec3_cross(normals[i], normals[k]);
            const float square = vec3_dot(crease, crease);
            if (square < 1e-8f) continue;
            const ls_vec3 along = vec3_scale(crease, vec3_dot(wanted, crease) / square);
            if (vec3_dot(along, along) > vec3_dot(best, best) && clears(along, normals, count, slack)) best = along;
        }
    return best;
}

void ls_route_note(ls_route *route, const ls_bump *touch)
{
    for (uint32_t i = 0; i < route->touch_count; ++i)
        if (route->touches[i].shape == touch->shape) return;
    if (route->touch_count < LS_MAX_TOUCHES) route->touches[route->touch_count++] = *touch;
}

static bool is_negligible(ls_vec3 part, ls_vec3 whole)
{
    return vec3_dot(part, part) <= NEGLIGIBLE * NEGLIGIBLE * vec3_dot(whole, whole);
}

/* Goes as far as it can, and takes that from the share that is left. False if it got there. */
static bool go(ls_mover *mover, ls_route *route, ls_vec3 way, uint32_t passed_over, float *left, ls_bump *touch)
{
    const float share = ls_mover_cast(mover, route->feet, way, passed_over, touch);
    route->feet = vec3_add_scaled(route->feet, way, share);
    if (share >= 1.0f) return false;
    *left *= 1.0f - share;
    ls_route_note(route, touch);
    return true;
}

void ls_mover_slide(ls_mover *mover, ls_route *route, ls_vec3 way, uint32_t passed_over)
{
    ls_vec3 normals[LS_MAX_PLANES] = {0};
    float left = 1.0f;
    for (uint32_t count = 0; count < LS_MAX_PLANES; ++count) {
        const ls_vec3 rest = ls_clip_to_planes(vec3_scale(way, left), normals, count);
        ls_bump touch;
        if (is_negligible(rest, way) || !go(mover, route, rest, passed_over, &left, &touch)) return;
        normals[count] = touch.normal;
    }
}

/* A velocity is clipped as seen from the first thing met that draws away, such as the wall or roof of a carriage. */
static void note_retreat(const ls_mover *mover, const ls_bump *touch, ls_vec3 *retreat)
{
    if (vec3_dot(*retreat, *retreat) == 0.0f) *retreat = ls_mover_retreat_of(mover, touch);
}

void ls_mover_fly(ls_mover *mover, ls_route *route, float rise, ls_vec3 *velocity)
{
    const ls_vec3 way = vec3_scale(mover->up, rise);
    ls_vec3 normals[LS_MAX_PLANES] = {0};
    ls_vec3 retreat = vec3_all(0.0f);
    uint32_t count = 0;
    float left = 1.0f;
    while (count < LS_MAX_PLANES) {
        const ls_vec3 rest = ls_clip_to_planes(vec3_scale(way, left), normals, count);
        ls_bump touch;
        if (is_negligible(rest, way) || !go(mover, route, rest, 0, &left, &touch)) break;
        if (rise < 0.0f &&
            ls_mover_is_borne(mover, &touch, rise_of(mover, route->feet) + mover->character.build.step_height))
            break;
        if (rise > 0.0f && rise_of(mover, touch.normal) < 0.0f) route->outcome |= LS_CHARACTER_HIT_CEILING;
        normals[count++] = touch.normal;
        note_retreat(mover, &touch, &retreat);
    }
    *velocity = vec3_add(retreat, ls_clip_to_planes(vec3_sub(*velocity, retreat), normals, count));
}

/* What a level move has met. */
typedef struct confines {
    ls_vec3 gradient; /* of the slope that it is going up: level, and as long as the slope is steep */
    ls_vec3 walls[LS_MAX_PLANES];
    uint32_t wall_count;
} confines;

/* The walls as upright ones, as they stand in the way of a move that keeps to the slope. */
static ls_vec3 clip_level(const ls_mover *mover, const confines *met, ls_vec3 way)
{
    ls_vec3 upright[LS_MAX_PLANES] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < met->wall_count; ++i) {
        const ls_vec3 wall = met->walls[i];
        const ls_vec3 level = vec3_add_scaled(vec3_across(wall, mover->up), met->gradient, rise_of(mover, wall));
        if (vec3_dot(level, level) > 1e-8f) upright[count++] = vec3_unit(level);
    }
    return ls_clip_to_planes(way, upright, count);
}

ls_blockage ls_mover_glide(ls_mover *mover, ls_route *route, ls_vec3 way, bool climbs, ls_vec3 *velocity)
{
    confines met = {0};
    ls_vec3 retreat = vec3_all(0.0f);
    ls_blockage blockage = {route->feet, 0.0f};
    float left = 1.0f;
    for (uint32_t turn = 0; turn < 2 * LS_MAX_PLANES && met.wall_count < LS_MAX_PLANES; ++turn) {
        const ls_vec3 level = clip_level(mover, &met, vec3_scale(way, left));
        const ls_vec3 rest = vec3_add_scaled(level, mover->up, vec3_dot(level, met.gradient));
        ls_bump touch;
        if (is_negligible(level, way) || !go(mover, route, rest, 0, &left, &touch)) break;
        if (climbs && is_walkable(mover, touch.normal)) {
            met.gradient = vec3_scale(vec3_across(touch.normal, mover->up), -1.0f / rise_of(mover, touch.normal));
            continue;
        }
        if (!met.wall_count) blockage = (ls_blockage){route->feet, left};
        met.walls[met.wall_count++] = touch.normal;
        if (velocity) note_retreat(mover, &touch, &retreat);
        route->outcome |= is_walkable(mover, vec3_neg(touch.normal)) ? LS_CHARACTER_HIT_CEILING : LS_CHARACTER_HIT_SIDE;
    }
    if (!velocity || !met.wall_count) return blockage;
    const ls_vec3 relative = vec3_sub(*velocity, retreat);
    const ls_vec3 level = clip_level(mover, &met, vec3_across(relative, mover->up));
    *velocity = vec3_add(retreat, vec3_add_scaled(level, mover->up, rise_of(mover, relative)));
    return blockage;
}
