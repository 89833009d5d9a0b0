#include "core/geometry/cast/probe_parts.h"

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

void ls_probe_geometry(const ls_probe *probe, const ls_geometry *geometry, const ls_pose *pose, ls_finder *finder)
{
    const ls_encounter meeting = {probe, geometry, *pose, finder};
    switch (probe->kind) {
    case LS_QUERY_RAY: ls_probe_ray(&meeting); break;
    case LS_QUERY_SWEEP: ls_probe_sweep(&meeting); break;
    case LS_QUERY_CONTACTS: ls_probe_contacts(&meeting); break;
    default: ls_probe_nearest(&meeting);
    }
}
