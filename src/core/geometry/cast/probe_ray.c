#include "core/geometry/cast/probe_parts.h"

typedef struct ray_search {
    const ls_encounter *meeting;
    ls_surface_view view;
    ls_ray_view ray;
    float fraction;
} ray_search;

static void report_entry(const ls_encounter *meeting, const ls_triangle *triangle, const ls_ray_entry *entry)
{
    const ls_probe *probe = meeting->probe;
    if (entry->distance > meeting->finder->limit) return;
    ls_finding finding = {.normal = vec3_neg(probe->direction), .started_inside = entry->distance < 0.0f};
    if (finding.started_inside) {
        if (probe->flags & LS_QUERY_SKIP_STARTED_INSIDE) return;
    } else {
        finding.distance = entry->distance;
        finding.point = vec3_scale(probe->direction, entry->distance);
        if (vec3_dot(entry->normal, entry->normal) > 1e-35f)
            finding.normal = vec3_unit(quat_rotate(meeting->pose.rotation, entry->normal));
    }
    report(meeting, triangle, finding);
}

static uint32_t screen_leaf(void *context, const ls_leaf *leaf, float *enters)
{
    const ray_search *search = context;
    return ls_ray_screen(&search->ray, leaf, search->meeting->probe->flags & LS_QUERY_BACK_FACES, enters);
}

static bool try_triangle(void *context, const ls_triangle *triangle, float enter)
{
    ray_search *search = context;
    (void)enter;
    const ls_encounter *meeting = search->meeting;
    ls_ray_entry entry;
    if (!ls_ray_crosses(&search->ray, triangle, meeting->probe->flags & LS_QUERY_BACK_FACES, &entry)) return true;
    entry.distance = float_max(entry.distance, earliest_distance(&search->view, triangle));
    report_entry(meeting, triangle, &entry);
    search->fraction = fraction_wanted(meeting);
    return wants_more(meeting);
}

void ls_probe_ray(const ls_encounter *meeting)
{
    if (geometry_is_surface(meeting->geometry)) {
        const ls_surface_view view = ls_view_from_surface(meeting);
        ray_search search = {meeting, view, ray_view_of(&(ls_ray){view.pose.position, view.direction}),
                             fraction_wanted(meeting)};
        ls_surface_sweep way = sweep_along(meeting, &view, &search.fraction, &search);
        way.screen = screen_leaf;
        way.visit = try_triangle;
        ls_surface_visit_sweep(meeting->geometry, &way);
        return;
    }
    const ls_mat3 axes = mat3_from_quat_precisely(meeting->pose.rotation);
    const ls_ray ray = {mat3_apply_transposed(axes, vec3_neg(meeting->pose.position)),
                        mat3_apply_transposed(axes, meeting->probe->direction)};
    ls_ray_entry entry;
    if (ls_ray_enters(meeting->geometry, &ray, &entry)) report_entry(meeting, NULL, &entry);
}

void ls_probe_ray_triangle(const ls_encounter *meeting, const ls_triangle *triangle)
{
    const ls_ray_view ray = ray_view_of(&(ls_ray){vec3_all(0.0f), meeting->probe->direction});
    ls_ray_entry entry;
    if (ls_ray_crosses(&ray, triangle, meeting->probe->flags & LS_QUERY_BACK_FACES, &entry))
        report_entry(meeting, triangle, &entry);
}
