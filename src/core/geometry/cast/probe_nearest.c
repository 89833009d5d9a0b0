/* Overlaps, closest points and contact points: the probes that stay where they are. */
#include "core/geometry/cast/probe_parts.h"

typedef struct nearest_search {
    const ls_encounter *meeting;
    ls_surface_view view;
} nearest_search;

static ls_finding finding_at(float separation, ls_vec3 point, ls_vec3 normal)
{
    return (ls_finding){.distance = separation,
                        .depth = float_max(-separation, 0.0f),
                        .point = point,
                        .normal = normal,
                        .started_inside = separation < 0.0f};
}

static ls_finding measure(const ls_encounter *meeting, const ls_triangle *triangle)
{
    ls_piece piece;
    ls_piece_init(&piece, meeting->geometry, triangle);
    const ls_proximity nearest = ls_piece_distance(&meeting->probe->piece, meeting->probe->pose, &piece, meeting->pose);
    return finding_at(nearest.separation, nearest.on_b, vec3_neg(nearest.normal));
}

static bool try_triangle(void *context, const ls_triangle *triangle)
{
    const nearest_search *search = context;
    const ls_encounter *meeting = search->meeting;
    const float least = earliest_distance(&search->view, triangle);
    if (least > float_max(meeting->finder->limit, 0.0f)) return true;
    const ls_finding finding = measure(meeting, triangle);
    report(meeting, triangle,
           least > 0.0f && finding.distance < least ? finding_at(least, finding.point, finding.normal) : finding);
    return wants_more(meeting);
}

void ls_probe_nearest_triangle(const ls_encounter *meeting, const ls_triangle *triangle)
{
    report(meeting, triangle, measure(meeting, triangle));
}

void ls_probe_nearest(const ls_encounter *meeting)
{
    if (!geometry_is_surface(meeting->geometry)) {
        report(meeting, NULL, measure(meeting, NULL));
        return;
    }
    nearest_search search = {meeting, ls_view_from_surface(meeting)};
    const ls_finder *finder = meeting->finder;
    /* The nearest triangle is usually far nearer than the limit, so the search starts small and widens. */
    const float reach = ls_geometry_reach(meeting->geometry),
                all = reach + vec3_length(search.view.pose.position) + ls_geometry_reach(&meeting->probe->geometry);
    float radius = finder->wants_all ? all : reach / 1024.0f + search.view.slack;
    for (;;) {
        const float margin = float_clamp(finder->limit, 0.0f, radius) * (1.0f + 1e-5f) + search.view.slack;
        ls_surface_visit_box(meeting->geometry, box_grown(search.view.box, margin), try_triangle, &search);
        if (finder->limit <= radius || radius >= all) return;
        radius = float_min(3.0f * radius, finder->limit);
    }
}

/* The manifold's normal runs from the probe if `side` is 1, and to it if that is -1. */
static void report_manifold(const ls_encounter *meeting, const ls_manifold *manifold, float side, ls_vec3 origin,
                            const ls_triangle *triangle)
{
    const ls_vec3 inward = vec3_scale(manifold->normal, side);
    for (uint32_t i = 0; i < manifold->point_count; ++i) {
        const float separation = manifold->separations[i];
        const ls_vec3 point = vec3_add(origin, vec3_add_scaled(manifold->points[i], inward, 0.5f * separation));
        report(meeting, triangle, finding_at(separation, point, vec3_neg(inward)));
    }
}

void ls_probe_contacts(const ls_encounter *meeting)
{
    const ls_geometry *a = &meeting->probe->geometry, *b = meeting->geometry;
    ls_pose pose_a = meeting->probe->pose, pose_b = meeting->pose;
    const bool about_b = b->type < LS_SHAPE_PLANE && ls_geometry_reach(b) < ls_geometry_reach(a);
    const ls_vec3 origin = about_b ? pose_b.position : pose_a.position;
    pose_a.position = vec3_sub(pose_a.position, origin);
    pose_b.position = vec3_sub(pose_b.position, origin);
    const float margin = meeting->probe->length;
    if (geometry_is_surface(b)) {
        ls_patch patches[LS_MAX_PATCHES];
        float gap;
        const uint32_t count = ls_collide_surface_scalar(a, &pose_a, b, &pose_b, margin, patches, &gap);
        for (uint32_t i = 0; i < count; ++i)
            report_manifold(meeting, &patches[i].manifold, 1.0f, origin,
                            &(ls_triangle){.number = patches[i].triangle, .material = (uint8_t)patches[i].material});
        return;
    }
    ls_manifold manifold;
    uint32_t feature = 0;
    if (a->type <= b->type)
        ls_collide_scalar(a, &pose_a, b, &pose_b, margin, &feature, &manifold);
    else
        ls_collide_scalar(b, &pose_b, a, &pose_a, margin, &feature, &manifold);
    report_manifold(meeting, &manifold, a->type <= b->type ? 1.0f : -1.0f, origin, NULL);
}
