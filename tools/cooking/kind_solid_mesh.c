#include "cook.h"

static ls_result cook_solid_mesh(const cook_job *job)
{
    ls_solid_mesh_repairs repairs = {0};
    ls_solid_mesh_def def = ls_solid_mesh_default();
    def.resolution = (uint32_t)cook_value(job->request, COOK_resolution, 0);
    def.largest_hole = (float)cook_value(job->request, COOK_largest_hole, 0);
    def.sheet_thickness = (float)cook_value(job->request, COOK_sheet_thickness, 0);
    def.repairs = &repairs;
    const ls_result result = ls_solid_mesh_create(&job->mesh, &def, NULL, &job->result->asset, job->error);
    report_repairs(&job->result->report, &repairs);
    return result;
}

const cook_kind cook_solid_mesh_kind = {"solid_mesh", COOK_TRIANGLES,
                                        COOK_BIT(resolution) | COOK_BIT(largest_hole) | COOK_BIT(sheet_thickness),
                                        cook_solid_mesh};
