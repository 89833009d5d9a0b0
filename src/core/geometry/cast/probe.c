#include "core/geometry/cast/probe_parts.h"
#include "core/geometry/solid/solid.h"

ls_surface_view ls_view_from_surface(const ls_encounter *meeting)
{
    const ls_probe *probe = meeting->probe;
    ls_surface_view view;
    view.pose = pose_within(meeting->pose, probe->pose);
    view.direction = quat_unrotate(meeting->pose.rotation, probe->direction);
    view.course = probe->kind <= LS_QUERY_SWEEP ? course_along(view.direction) : course_outward();
    view.box = (ls_box){vec3_all(0.0f), vec3_all(0.0f)};
    if (probe->kind != LS_QUERY_RAY) view.box = ls_geometry_bounds(&probe->geometry, view.pose.rotation);
    const float size = vec3_highest(vec3_max(view.box.upper, vec3_neg(view.box.lower)));
    const float lengths = vec3_sum(vec3_abs(view.pose.position)) + vec3_sum(vec3_abs(probe->pose.position)) + size +
                          ls_geometry_reach(meeting->geometry);
    view.slack = 2e-6f * lengths + 1e-5f;
    view.box = box_grown(box_moved(view.box, view.pose.position), view.slack);
    return view;
}

/* A probe whose centre is within a solid mesh may meet none of its triangles. Returns whether it is. */
static bool starts_within_solid(const ls_encounter *meeting)
{
    const ls_probe *probe = meeting->probe;
    const bool is_ray = probe->kind == LS_QUERY_RAY, travels = probe->kind <= LS_QUERY_SWEEP;
    const ls_vec3 center = is_ray ? vec3_all(0.0f) : pose_apply(probe->pose, probe->piece.center);
    ls_way_out way;
    if ((travels && probe->flags & (LS_QUERY_SKIP_STARTED_INSIDE | LS_QUERY_BACK_FACES)) ||
        !ls_solid_holds(meeting->geometry,
                        quat_unrotate(meeting->pose.rotation, vec3_sub(center, meeting->pose.position)), &way))
        return false;
    ls_finding finding = {.normal = vec3_neg(probe->direction), .started_inside = true};
    if (!is_ray) {
        finding.normal = quat_rotate(meeting->pose.rotation, way.normal);
        const ls_vec3 inward = quat_unrotate(probe->pose.rotation, vec3_neg(finding.normal));
        finding.depth = way.depth + convex_extent(&probe->piece.core, inward) + probe->piece.skin -
                        vec3_dot(probe->piece.center, inward);
        finding.distance = travels ? 0.0f : -finding.depth;
        finding.point = vec3_add_scaled(center, finding.normal, way.depth);
    }
    report(meeting, &(ls_triangle){.number = way.triangle, .material = (uint8_t)way.material}, finding);
    return true;
}

void ls_probe_geometry(const ls_probe *probe, const ls_geometry *geometry, const ls_pose *pose, ls_finder *finder)
{
    const ls_encounter meeting = {probe, geometry, *pose, finder};
    if (geometry->type == LS_SHAPE_SOLID_MESH && probe->kind != LS_QUERY_CONTACTS && starts_within_solid(&meeting))
        return;
    switch (probe->kind) {
    case LS_QUERY_RAY: ls_probe_ray(&meeting); break;
    case LS_QUERY_SWEEP: ls_probe_sweep(&meeting); break;
    case LS_QUERY_CONTACTS: ls_probe_contacts(&meeting); break;
    default: ls_probe_nearest(&meeting);
    }
}

void ls_probe_triangle(const ls_probe *probe, const ls_triangle *triangle, bool is_two_sided, ls_finder *finder)
{
    ls_probe sided = *probe;
    sided.flags |= is_two_sided ? LS_QUERY_BACK_FACES : 0;
    const ls_geometry mesh = {.type = LS_SHAPE_MESH};
    const ls_encounter meeting = {&sided, &mesh, pose_of(vec3_all(0.0f), quat_identity()), finder};
    switch (probe->kind) {
    case LS_QUERY_RAY: ls_probe_ray_triangle(&meeting, triangle); break;
    case LS_QUERY_SWEEP: ls_probe_sweep_triangle(&meeting, triangle); break;
    default: ls_probe_nearest_triangle(&meeting, triangle);
    }
}
