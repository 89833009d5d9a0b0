#include "cook.h"

static ls_result cook_hull(const cook_job *job)
{
    float shortfall = 0;
    const uint32_t budget = (uint32_t)cook_value(job->request, COOK_max_vertices, 0);
    const ls_result result = ls_hull_simplify(job->mesh.vertices, job->mesh.vertex_count, budget, NULL,
                                              &job->result->asset, &shortfall, job->error);
    report_number(&job->result->report, "shortfall", shortfall, "m");
    return result;
}

const cook_kind cook_hull_kind = {"hull", COOK_POINTS, COOK_BIT(max_vertices), cook_hull};
