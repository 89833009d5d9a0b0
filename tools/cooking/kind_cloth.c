#include "cook.h"

static ls_result cook_cloth(const cook_job *job)
{
    const ls_cloth_mesh_def cooking = ls_cloth_mesh_of(&job->mesh);
    return ls_cloth_mesh_create(&cooking, NULL, &job->result->asset, job->error);
}

const cook_kind cook_cloth_kind = {"cloth", COOK_TRIANGLES, 0, cook_cloth};
