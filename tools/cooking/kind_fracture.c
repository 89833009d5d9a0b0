#include "cook.h"

static ls_result cook_fracture(const cook_job *job)
{
    ls_shape_def whole = ls_shape_hull(NULL);
    ls_fracture_def def = ls_fracture_default();
    def.count = (uint32_t)cook_value(job->request, COOK_chunks, 0);
    def.seed = (uint64_t)cook_value(job->request, COOK_seed, 0);
    def.flags = cook_value(job->request, COOK_cuts, 0) > 0 ? LS_FRACTURE_INTERLOCKED : 0;
    float shortfall = 0;
    const uint32_t budget = (uint32_t)cook_value(job->request, COOK_max_vertices, 0);
    ls_result result = ls_hull_simplify(job->mesh.vertices, job->mesh.vertex_count, budget, NULL, &whole.asset,
                                        &shortfall, job->error);
    if (result == LS_OK) result = ls_fracture_create(&whole, &def, NULL, &job->result->asset, job->error);
    ls_asset_release(whole.asset);
    report_number(&job->result->report, "shortfall", shortfall, "m");
    return result;
}

const cook_kind cook_fracture_kind = {"fracture", COOK_POINTS,
                                      COOK_BIT(max_vertices) | COOK_BIT(chunks) | COOK_BIT(seed) | COOK_BIT(cuts),
                                      cook_fracture};
