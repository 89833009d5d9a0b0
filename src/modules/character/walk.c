/* Walking on the ground: along it, up steps, and down onto it again. */
#include "modules/character/mover.h"

/* A leg is half the character's girth, so that it takes one stair at a time, unless that would need more than these. */
enum { MOST_LEGS = 32 };

typedef enum step_result { STEPPED, NO_WAY_OVER, NO_FOOTHOLD } step_result;

/* Goes up and then along, and returns how far up. Under a lintel it may have to rise by less than it could here. */
static float go_over(ls_mover *mover, ls_route *route, ls_vec3 way, float most)
{
    const ls_vec3 start = route->feet;
    ls_route lower = *route;
    ls_bump touch;
    const float lift = most * ls_mover_cast(mover, start, vec3_scale(mover->up, most), 0, &touch);
    route->feet = vec3_add_scaled(start, mover->up, lift);
    if (ls_mover_glide(mover, route, way, false, NULL).left == 0.0f) return lift;

    const float share =
        ls_mover_cast(mover, vec3_add(start, way), vec3_scale(mover->up, lift), LS_OBSTACLE_OVERLAPPED, &touch);
    if (share <= 0.0f || share >= 1.0f) return lift;
    lower.feet = vec3_add_scaled(start, mover->up, share * lift);
    ls_mover_glide(mover, &lower, way, false, NULL);
    if (vec3_dot(vec3_sub(lower.feet, route->feet), way) <= 0.0f) return lift;
    *route = lower;
    return share * lift;
}

/* Up, along and down. It must get farther than `to_beat`, a share of the way. */
static step_result step_up(ls_mover *mover, ls_route *route, ls_vec3 way, float to_beat, ls_stance *footing)
{
    const ls_vec3 start = route->feet;
    const float highest = float_max(footing->level, rise_of(mover, start)) + mover->character.build.step_height;
    const float lift = go_over(mover, route, way, highest - rise_of(mover, start));
    if (vec3_dot(vec3_sub(route->feet, start), way) <= (to_beat + 0.01f) * vec3_dot(way, way)) return NO_WAY_OVER;

    const ls_vec3 drop = vec3_scale(mover->up, -(lift + float_max(mover->character.build.snap_distance, mover->skin)));
    ls_bump touch;
    const float share = ls_mover_cast(mover, route->feet, drop, 0, &touch);
    if (share >= 1.0f || ls_mover_outweighs(mover, touch.shape)) return NO_FOOTHOLD;
    const float level = rise_of(mover, touch.point);
    if (level > highest + LS_LEVEL_SLACK * mover->skin || !ls_mover_is_borne(mover, &touch, highest))
        return NO_FOOTHOLD;
    route->feet = vec3_add_scaled(route->feet, drop, share);
    if (rise_of(mover, vec3_sub(route->feet, start)) > 0.0f) route->outcome |= LS_CHARACTER_STEPPED_UP;
    *footing = (ls_stance){LS_FOOTING_GROUND, route->feet, touch, level};
    return STEPPED;
}

/* Returns the share of the way that it has dealt with. */
static float walk_leg(ls_mover *mover, ls_route *route, ls_vec3 way, float snap, ls_stance *footing)
{
    const ls_route before = *route;
    const float step_height = mover->character.build.step_height;
    const ls_blockage blockage = ls_mover_glide(mover, route, way, true, NULL);
    const ls_vec3 rest = vec3_scale(way, blockage.left);
    if (step_height > 0.0f && vec3_dot(rest, rest) > 1e-20f) {
        const float slid = vec3_dot(vec3_sub(route->feet, blockage.feet), rest) / vec3_dot(rest, rest);
        /* A whole stride may come down on the stair after next, which is too high. */
        const float strides[] = {1.0f, 0.25f};
        step_result result = NO_FOOTHOLD;
        for (size_t i = 0; i < LS_COUNT_OF(strides) && result == NO_FOOTHOLD; ++i) {
            ls_route trial = before;
            trial.feet = blockage.feet;
            result = step_up(mover, &trial, vec3_scale(rest, strides[i]), slid, footing);
            if (result != STEPPED) continue;
            *route = trial;
            return 1.0f - blockage.left * (1.0f - strides[i]);
        }
    }
    *footing = ls_mover_find_footing(mover, route->feet, snap,
                                     float_max(footing->level, rise_of(mover, route->feet)) + step_height);
    route->feet = footing->feet;
    return 1.0f;
}

ls_stance ls_mover_walk(ls_mover *mover, ls_route *route, ls_vec3 way, float level, float snap)
{
    const float length = vec3_length(way), stride = 0.5f * mover->girth;
    const float leg = length > stride ? float_max(stride / length, 1.0f / (float)MOST_LEGS) : 1.0f;
    ls_stance footing = {.kind = LS_FOOTING_GROUND, .level = level};
    float left = 1.0f;
    for (uint32_t legs = 0; legs < 4 * MOST_LEGS && left > 0.0f && footing.kind == LS_FOOTING_GROUND; ++legs) {
        const float share = float_min(leg, left);
        left -= share * walk_leg(mover, route, vec3_scale(way, share), snap, &footing);
    }
    if (footing.kind != LS_FOOTING_GROUND) ls_mover_glide(mover, route, vec3_scale(way, left), true, NULL);
    return footing;
}
