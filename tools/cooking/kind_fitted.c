#include "cook.h"

static ls_result fit(const cook_job *job, uint32_t type)
{
    ls_shape_def *shape = &job->result->shape;
    cook_report *report = &job->result->report;
    *shape = ls_shape_default(type);
    const ls_result result = ls_shape_fit(job->mesh.vertices, job->mesh.vertex_count, NULL, shape, job->error);
    if (type == LS_SHAPE_BOX) report_vector(report, "half_extents", shape->half_extents, "m");
    if (type != LS_SHAPE_BOX) report_number(report, "radius", shape->radius, "m");
    if (type == LS_SHAPE_CAPSULE) report_number(report, "half_height", shape->half_height, "m");
    report_vector(report, "position", shape->position, "m");
    report_rotation(report, "rotation", shape->rotation);
    return result;
}

static ls_result fit_box(const cook_job *job)
{
    return fit(job, LS_SHAPE_BOX);
}

static ls_result fit_sphere(const cook_job *job)
{
    return fit(job, LS_SHAPE_SPHERE);
}

static ls_result fit_capsule(const cook_job *job)
{
    return fit(job, LS_SHAPE_CAPSULE);
}

const cook_kind cook_box_kind = {"box", COOK_POINTS, 0, fit_box};
const cook_kind cook_sphere_kind = {"sphere", COOK_POINTS, 0, fit_sphere};
const cook_kind cook_capsule_kind = {"capsule", COOK_POINTS, 0, fit_capsule};
