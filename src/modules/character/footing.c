/* What bears a character. */
#include "core/geometry/cast/probe.h"
#include "modules/character/mover.h"

typedef struct feeler {
    ls_finder finder;
    ls_finding first;
    bool has_found;
} feeler;

static void keep_first(ls_finder *finder, const ls_finding *finding)
{
    feeler *line = (feeler *)finder;
    if (line->has_found && finding->distance >= line->first.distance) return;
    line->first = *finding;
    line->has_found = true;
    finder->limit = finding->distance;
}

/* Casts a ray. */
static feeler feel(ls_mover *mover, ls_vec3 from, ls_vec3 direction, float length)
{
    const ls_probe ray = {.kind = LS_QUERY_RAY,
                          .direction = direction,
                          .length = length,
                          .pose = pose_of(vec3_all(0.0f), quat_identity())};
    feeler line = {.finder = {keep_first, length, false}};
    const ls_box all = box_between(from, vec3_add_scaled(from, ray.direction, length));
    /* The survey is in terms of the feet, and must go on covering where they are. */
    ls_mover_survey(mover, (ls_box){vec3_min(mover->surveyed.lower, vec3_sub(all.lower, mover->box.lower)),
                                    vec3_max(mover->surveyed.upper, vec3_sub(all.upper, mover->box.upper))});
    for (uint32_t i = 0; i < mover->scratch->shapes.count; ++i) {
        const uint32_t shape = (uint32_t)mover->scratch->shapes.items[i].value;
        ls_pose pose = ls_mover_pose_of(mover, shape);
        pose.position = vec3_sub(pose.position, from);
        ls_probe_geometry(&ray, &shape_link(&mover->world->state, shape)->geometry, &pose, &line.finder);
    }
    return line;
}

bool ls_mover_outweighs(const ls_mover *mover, uint32_t shape)
{
    const ls_body_record *body = body_of_shape(mover, shape);
    return body->type == LS_BODY_DYNAMIC && body->mass < mover->character.build.mass;
}

static bool meets_steep_ground(ls_mover *mover, ls_vec3 edge, float above, ls_vec3 inward, float length)
{
    const feeler line = feel(mover, vec3_add_scaled(edge, mover->up, above), inward, length);
    return line.has_found && (line.first.started_inside || !is_walkable(mover, line.first.normal));
}

/* Whether a wall, too high to step up, keeps it from ever coming far enough over that edge to stand on it. */
static bool is_mere_trim(ls_mover *mover, ls_vec3 edge, ls_vec3 inward)
{
    const float sine = float_sqrt(1.0f - mover->least_rise * mover->least_rise);
    return meets_steep_ground(mover, edge, mover->character.build.step_height + mover->skin, inward,
                              (mover->geometry.radius + mover->skin) * (1.0f - sine));
}

/* On the nose of a step a round foot meets a steep normal, as it does on a steep slope. What tells them apart is
 * walkable ground just beyond: at once for a sharp edge, and a little farther for a rounded one. */
bool ls_mover_is_borne(ls_mover *mover, ls_bump *touch, float highest)
{
    const bool walkable = is_walkable(mover, touch->normal);
    if (walkable && !touch->is_on_steep_triangle) return true;
    const float level = rise_of(mover, touch->point), skin = mover->skin;
    const ls_vec3 outward = vec3_across(touch->normal, mover->up);
    /* A ridge or a brink bears it, but not an edge beyond which the cliff goes on. */
    if (walkable)
        return vec3_dot(outward, outward) < 1e-12f ||
               !meets_steep_ground(mover, touch->point, 0.25f * skin, vec3_neg(vec3_unit(outward)), skin);
    if (rise_of(mover, touch->normal) <= 0.0f || level > highest + LS_LEVEL_SLACK * skin ||
        vec3_dot(outward, outward) < 1e-12f || ls_mover_outweighs(mover, touch->shape))
        return false;
    const float beyond[] = {0.25f * skin, 0.25f * mover->girth, 0.5f * mover->girth};
    const float above = highest + 0.5f * skin - level;
    for (size_t i = 0; i < LS_COUNT_OF(beyond); ++i) {
        const ls_vec3 from =
            vec3_add_scaled(vec3_add_scaled(touch->point, mover->up, above), vec3_unit(outward), -beyond[i]);
        const feeler line = feel(mover, from, vec3_neg(mover->up), i ? above : above + skin);
        if (!line.has_found) continue;
        if (line.first.started_inside) return false;
        if (!is_walkable(mover, line.first.normal)) continue;
        if (is_mere_trim(mover, touch->point, vec3_neg(vec3_unit(outward)))) return false;
        touch->normal = line.first.normal;
        return true;
    }
    return false;
}

static ls_stance footing_on(const ls_mover *mover, uint32_t kind, ls_vec3 feet, const ls_bump *touch)
{
    return (ls_stance){kind, feet, *touch, rise_of(mover, touch->point)};
}

ls_stance ls_mover_find_footing(ls_mover *mover, ls_vec3 feet, float reach, float highest)
{
    enum { MOST_SLOPES = 3 };
    const ls_vec3 down = vec3_neg(mover->up);
    const float steepest_descent = 1.0f - mover->least_rise * mover->least_rise;
    ls_stance found = {.kind = LS_FOOTING_AIR, .feet = feet};
    ls_vec3 normals[MOST_SLOPES], way = vec3_scale(down, reach);
    /* From a steep slope it feels a little farther downhill, where there may be a floor or another slope. */
    for (uint32_t count = 0; count < MOST_SLOPES;) {
        ls_bump touch;
        const float share = ls_mover_cast(mover, feet, way, 0, &touch);
        if (share >= 1.0f) break;
        feet = vec3_add_scaled(feet, way, share);
        if (ls_mover_is_borne(mover, &touch, highest)) return footing_on(mover, LS_FOOTING_GROUND, feet, &touch);
        if (!count) found = footing_on(mover, LS_FOOTING_STEEP, found.feet, &touch);
        if (is_walkable(mover, touch.normal)) break; /* an inner edge, and no side of a gutter */
        normals[count++] = touch.normal;
        const ls_vec3 downhill = ls_clip_to_planes(down, normals, count);
        if (vec3_dot(downhill, downhill) <= float_max(count > 1 ? steepest_descent : 0.0f, 1e-8f)) {
            found.touch.normal = mover->up;
            return (ls_stance){LS_FOOTING_GROUND, feet, found.touch, rise_of(mover, feet)};
        }
        way = vec3_scale(vec3_unit(downhill), 2.0f * mover->skin);
    }
    return found;
}
