#include "cook.h"

static ls_result cook_soft_mesh(const cook_job *job)
{
    const cook_request *request = job->request;
    ls_solid_mesh_repairs repairs = {0};
    ls_soft_mesh_def def = ls_soft_mesh_default();
    def.resolution = (uint32_t)cook_value(request, COOK_cells, 0);
    def.longest_edge = (float)cook_value(request, COOK_longest_edge, 0);
    def.largest_hole = (float)cook_value(request, COOK_largest_hole, 0);
    if (request->given & COOK_BIT(sheet_thickness))
        def.sheet_thickness = (float)cook_value(request, COOK_sheet_thickness, 0);
    def.repairs = &repairs;
    const ls_result result = ls_soft_mesh_create(&job->mesh, &def, NULL, &job->result->asset, job->error);
    report_repairs(&job->result->report, &repairs);
    return result;
}

const cook_kind cook_soft_mesh_kind = {
    "soft_mesh", COOK_TRIANGLES,
    COOK_BIT(cells) | COOK_BIT(longest_edge) | COOK_BIT(largest_hole) | COOK_BIT(sheet_thickness), cook_soft_mesh};
