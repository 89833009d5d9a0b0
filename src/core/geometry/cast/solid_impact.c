/* A ball round the smaller solid mesh skips the open stretches. Along the rest it advances by its contacts: as far as
 * the nearest allows, and never beyond the margin within which they were sought. */
#include "core/geometry/cast/solid_impact.h"

#include "core/geometry/convex.h"
#include "core/geometry/solid/solid.h"

enum { MOST_ROUNDS = 128 };

/* Of the smaller solid's radius. */
#define STRIDE_SHARE 0.16f

typedef struct passage {
    const ls_impact_query *query;
    const ls_path *small_path, *other_path;
    const ls_geometry *other;
    ls_solid_size size;
    float fraction, target, tolerance;
} passage;

static ls_vec3 center_at(const ls_path *path, float fraction)
{
    return vec3_add_scaled(path->start.position, path->displacement, fraction);
}

static ls_vec3 velocity_at(const ls_path *path, float fraction, ls_vec3 point)
{
    return vec3_add(path->displacement, vec3_cross(path->turn, vec3_sub(point, center_at(path, fraction))));
}

static ls_path rest_of(ls_path path, float fraction)
{
    const ls_pose shape = path.shape;
    path.shape = pose_of(vec3_all(0.0f), quat_identity());
    return (ls_path){ls_path_pose(&path, fraction), shape, vec3_scale(path.displacement, 1.0f - fraction),
                     vec3_scale(path.turn, 1.0f - fraction)};
}

/* Moves on to where the ball meets the other shape. False if it never does. The ball's centre may lie outside the
 * solid, and so behind a triangle that the solid is about to strike. */
static bool skip_open_stretch(passage *p)
{
    const ls_geometry ball = {.type = LS_SHAPE_SPHERE, .radius = p->size.radius};
    ls_impact_query query = {.a = &ball,
                             .b = p->other,
                             .path_a = rest_of(*p->small_path, p->fraction),
                             .path_b = rest_of(*p->other_path, p->fraction),
                             .tolerance = STRIDE_SHARE * ball.radius,
                             .max_fraction = 1.0f,
                             .meets_backs = true};
    query.path_a.shape.position = pose_apply(query.path_a.shape, p->size.middle);
    const ls_impact impact = ls_time_of_impact(&query);
    p->fraction += impact.fraction * (1.0f - p->fraction);
    return impact.kind != LS_IMPACT_NONE;
}

/* The most by which the small solid's points move against the other, in a whole path. */
static float greatest_speed(const passage *p)
{
    const ls_vec3 middle = pose_apply(ls_path_pose(p->small_path, p->fraction), p->size.middle);
    const ls_vec3 relative =
        vec3_sub(velocity_at(p->small_path, p->fraction, middle), velocity_at(p->other_path, p->fraction, middle));
    return vec3_length(relative) +
           p->size.radius * (vec3_length(p->small_path->turn) + vec3_length(p->other_path->turn));
}

/* Lowers the target below what the pair starts at. */
static void sink_target(passage *p, const ls_patch *patches, uint32_t count)
{
    for (uint32_t i = 0; i < count; ++i)
        for (uint32_t k = 0; k < patches[i].manifold.point_count; ++k)
            p->target = float_min(p->target,
                                  patches[i].manifold.separations[k] - float_max(p->query->sink, 4.0f * p->tolerance));
}

/* Lowers `*advance` to when the patch reaches the target, and notes the deepest of its points that already has. */
static void follow_patch(const passage *p, const ls_patch *patch, float *advance, ls_impact *impact)
{
    const ls_manifold *manifold = &patch->manifold;
    for (uint32_t k = 0; k < manifold->point_count; ++k) {
        const ls_vec3 point = manifold->points[k];
        const float separation = manifold->separations[k], spare = separation - (p->target + 0.5f * p->tolerance);
        const float closing = vec3_dot(manifold->normal, vec3_sub(velocity_at(&p->query->path_a, p->fraction, point),
                                                                  velocity_at(&p->query->path_b, p->fraction, point)));
        if (closing <= p->tolerance) continue;
        if (spare < closing * *advance) *advance = spare / closing;
        if (spare <= 0.5f * p->tolerance && (impact->kind == LS_IMPACT_NONE || separation < impact->separation))
            *impact = (ls_impact){LS_IMPACT_HIT, p->fraction,     separation,     manifold->normal,
                                  point,         patch->triangle, patch->material};
    }
}

bool ls_solid_takes_impact(const ls_impact_query *query)
{
    return query->a->type >= LS_SHAPE_PLANE || ls_geometry_reach(query->a) > 1.001f * ls_solid_size_of(query->b).radius;
}

ls_impact ls_solid_time_of_impact(const ls_impact_query *query)
{
    const bool a_is_small =
        query->a->type == LS_SHAPE_SOLID_MESH && ls_solid_size_of(query->a).radius < ls_solid_size_of(query->b).radius;
    passage p = {.query = query,
                 .small_path = a_is_small ? &query->path_a : &query->path_b,
                 .other_path = a_is_small ? &query->path_b : &query->path_a,
                 .other = a_is_small ? query->b : query->a,
                 .size = ls_solid_size_of(a_is_small ? query->a : query->b),
                 .target = query->target};
    p.tolerance = float_max(query->tolerance, 2e-5f * p.size.radius);
    ls_impact impact = {.kind = LS_IMPACT_NONE, .fraction = query->max_fraction};
    for (uint32_t round = 0, count = 0; round < MOST_ROUNDS; ++round) {
        const float left = greatest_speed(&p) * (1.0f - p.fraction);
        if (!count && left > p.size.radius && !skip_open_stretch(&p)) return impact;
        if (p.fraction > query->max_fraction) return impact;
        const float stride = float_min(STRIDE_SHARE * p.size.radius, left);
        const ls_pose a = ls_path_pose(&query->path_a, p.fraction), b = ls_path_pose(&query->path_b, p.fraction);
        ls_patch patches[LS_MAX_PATCHES];
        float gap;
        count = ls_collide_solid(query->a, &a, query->b, &b, stride, patches, &gap);
        if (p.fraction == 0.0f) sink_target(&p, patches, count);
        float advance = (stride + p.tolerance) / (greatest_speed(&p) + p.tolerance);
        for (uint32_t i = 0; i < count; ++i) follow_patch(&p, &patches[i], &advance, &impact);
        p.fraction += advance;
        if (impact.kind == LS_IMPACT_HIT || p.fraction >= query->max_fraction) return impact;
    }
    return (ls_impact){.kind = LS_IMPACT_UNRESOLVED, .fraction = p.fraction, .triangle = LS_NONE};
}
