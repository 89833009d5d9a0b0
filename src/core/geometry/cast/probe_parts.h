/* What the kinds of probe share. */
#pragma once
#include "core/geometry/cast/course.h"
#include "core/geometry/cast/probe.h"

typedef struct ls_encounter {
    const ls_probe *probe;
    const ls_geometry *geometry;
    ls_pose pose;
    ls_finder *finder;
} ls_encounter;

/* The probe as a surface sees it. */
typedef struct ls_surface_view {
    ls_pose pose;
    ls_vec3 direction;
    ls_course course;
    ls_box box;
    float slack; /* more than rounding can move the box or a triangle */
} ls_surface_view;

ls_surface_view ls_view_from_surface(const ls_encounter *meeting);

/* The view's way, lacking what it calls. The visitor keeps *fraction at fraction_wanted. */
static inline ls_surface_sweep sweep_along(const ls_encounter *meeting, const ls_surface_view *view,
                                           const float *fraction, void *context)
{
    return (ls_surface_sweep){.box = box_grown(view->box, view->slack),
                              .travel = vec3_scale(view->direction, meeting->probe->length),
                              .fraction = fraction,
                              .context = context};
}

/* No finding is put nearer than this, so whatever rounding does, the surface's tree never prunes one that counts. */
static inline float earliest_distance(const ls_surface_view *view, const ls_triangle *triangle)
{
    return course_distance(&view->course, view->box, triangle_bounds(triangle->corners));
}

/* Rounded up. */
static inline float fraction_wanted(const ls_encounter *meeting)
{
    const float limit = meeting->finder->limit * (1.0f + 1e-5f), length = meeting->probe->length;
    return limit >= length ? 1.0f : float_max(limit, 0.0f) / float_max(length, LS_TINY);
}

static inline bool wants_more(const ls_encounter *meeting)
{
    return meeting->finder->limit > LS_FIND_NO_MORE;
}

static inline void report(const ls_encounter *meeting, const ls_triangle *triangle, ls_finding finding)
{
    finding.triangle = triangle ? triangle->number : LS_NO_TRIANGLE;
    finding.material = triangle ? triangle->material : 0U;
    if (finding.distance <= meeting->finder->limit) meeting->finder->found(meeting->finder, &finding);
}

void ls_probe_ray(const ls_encounter *meeting);
void ls_probe_sweep(const ls_encounter *meeting);
void ls_probe_nearest(const ls_encounter *meeting);
void ls_probe_contacts(const ls_encounter *meeting);

/* For ls_probe_triangle. */
void ls_probe_ray_triangle(const ls_encounter *meeting, const ls_triangle *triangle);
void ls_probe_sweep_triangle(const ls_encounter *meeting, const ls_triangle *triangle);
void ls_probe_nearest_triangle(const ls_encounter *meeting, const ls_triangle *triangle);
