#include "core/geometry/cast/impact.h"

#include "core/base/float_math.h"
#include "core/geometry/cast/advance.h"
#include "core/geometry/cast/screen.h"
#include "core/geometry/cast/solid_impact.h"

ls_pose ls_path_pose(const ls_path *path, float fraction)
{
    ls_pose body = pose_of(vec3_add_scaled(path->start.position, path->displacement, fraction), path->start.rotation);
    const float square = vec3_dot(path->turn, path->turn);
    if (square > 1e-24f && fraction > 0.0f) {
        const float angle = float_sqrt(square);
        const ls_reduced_angle half = float_reduce_angle(0.5f * angle * fraction);
        const ls_quat turn =
            quat_of(vec3_scale(path->turn, float_reduced_sin(half, 0) / angle), float_reduced_sin(half, 1));
        body.rotation = quat_mul(turn, body.rotation);
    }
    return pose_mul(body, path->shape);
}

typedef struct surface_search {
    ls_impact_query query; /* its max_fraction falls to that of the first impact so far */
    const ls_piece *a;
    ls_screen screen;
    ls_impact first;
    /* The last plane that A was found to stay clear of. Over flat ground, one triangle so settles all the others. */
    ls_vec3 clear_point, clear_normal;
    float clear_slack; /* 0 until there is one */
} surface_search;

static bool is_in_front(const surface_search *search, const ls_triangle *triangle, float fraction)
{
    const ls_pose a =
        pose_within(ls_path_pose(&search->query.path_b, fraction), ls_path_pose(&search->query.path_a, fraction));
    return ls_piece_faces(search->a, a, triangle);
}

static bool is_under_clear_plane(const surface_search *search, const ls_triangle *triangle)
{
    for (uint32_t i = 0; i < 3; ++i)
        if (vec3_dot(vec3_sub(triangle->corners[i], search->clear_point), search->clear_normal) >= search->clear_slack)
            return false;
    return true;
}

static uint32_t screen_leaf(void *context, const ls_leaf *leaf, float *enters)
{
    const surface_search *search = context;
    return ls_screen_leaf(&search->screen, leaf, search->query.max_fraction, enters);
}

static bool try_triangle(void *context, const ls_triangle *triangle, float enter)
{
    surface_search *search = context;
    (void)enter;
    if (is_under_clear_plane(search, triangle)) return true;
    ls_advance_notes notes;
    ls_piece b;
    ls_piece_init(&b, search->query.b, triangle);
    const ls_impact impact = ls_advance_to_impact(&search->query, search->a, &b, &notes);
    if (notes.clears_plane) {
        search->clear_point = triangle->corners[0];
        search->clear_normal = ls_triangle_front(triangle);
        search->clear_slack = 0.25f * notes.tolerance;
    }
    if (impact.kind == LS_IMPACT_NONE) return true;
    if (impact.kind != LS_IMPACT_UNRESOLVED && !search->query.meets_backs &&
        !is_in_front(search, triangle, impact.fraction))
        return true;
    const ls_impact *first = &search->first;
    if (first->kind != LS_IMPACT_NONE && impact.fraction == first->fraction && impact.triangle > first->triangle)
        return true;
    search->first = impact;
    search->query.max_fraction = impact.fraction;
    return true;
}

/* Seen from the surface, A's centre of mass strays from the chord of its path by an eighth of its acceleration. */
static void start_screen(ls_screen *screen, const ls_impact_query *query, const ls_piece *solid)
{
    const ls_path *a = &query->path_a, *b = &query->path_b;
    const ls_pose surface = ls_path_pose(b, 0.0f), from = pose_within(surface, a->start);
    const ls_pose surface_end = ls_path_pose(b, 1.0f);
    const ls_pose end = pose_of(vec3_add(a->start.position, a->displacement), a->start.rotation);
    const ls_vec3 travel = vec3_sub(pose_within(surface_end, end).position, from.position);

    const float angle_a = vec3_length(a->turn), angle_b = vec3_length(b->turn);
    const float speed = vec3_length(vec3_sub(a->displacement, b->displacement));
    const float farthest = vec3_length(vec3_sub(a->start.position, b->start.position)) + speed;
    const float stray = 0.125f * angle_b * (angle_b * farthest + 2.0f * speed);
    const float lever = vec3_length(a->shape.position), reach = lever + ls_geometry_reach(query->a);

    const ls_pose shape = pose_mul(from, a->shape);
    const ls_box turned =
        box_grown(box_moved(ls_geometry_bounds(query->a, shape.rotation), shape.position), (angle_a + angle_b) * reach);
    const ls_box any_way = box_grown((ls_box){from.position, from.position}, reach);
    const float lengths = vec3_length(from.position) + vec3_length(a->start.position) + reach + speed;
    const ls_box box = {vec3_max(turned.lower, any_way.lower), vec3_min(turned.upper, any_way.upper)};
    ls_screen_start(screen, box_grown(box, stray + float_max(query->target, 0.0f) + query->tolerance + 1e-5f * lengths),
                    travel);
    if (angle_b > 0.0f) return;

    const ls_pose last = pose_within(surface_end, ls_path_pose(a, 1.0f));
    ls_screen_follow(screen, solid, shape, vec3_sub(last.position, shape.position),
                     float_max(query->target, -0.5f * solid->thickness) + query->tolerance + 4e-6f * lengths);
    if (angle_a > 0.0f) ls_screen_turn(screen, solid, last.rotation, angle_a, lever);
}

ls_impact ls_time_of_impact(const ls_impact_query *query)
{
    if (query->b->type == LS_SHAPE_SOLID_MESH && ls_solid_takes_impact(query)) return ls_solid_time_of_impact(query);
    ls_advance_notes notes;
    ls_piece a, b;
    ls_piece_init(&a, query->a, NULL);
    if (!geometry_is_surface(query->b)) {
        ls_piece_init(&b, query->b, NULL);
        return ls_advance_to_impact(query, &a, &b, &notes);
    }
    surface_search search;
    search.query = *query;
    search.a = &a;
    search.first = (ls_impact){.kind = LS_IMPACT_NONE, .fraction = query->max_fraction};
    search.clear_point = search.clear_normal = vec3_all(0.0f);
    search.clear_slack = 0.0f;
    start_screen(&search.screen, query, &a);
    ls_surface_visit_sweep(query->b,
                           &(ls_surface_sweep){search.screen.box, search.screen.travel, &search.query.max_fraction,
                                               screen_leaf, try_triangle, &search});
    return search.first;
}
