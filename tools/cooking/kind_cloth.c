#include "cook.h"

static ls_result cook_cloth(const cook_job *job)
{
    return ls_cloth_mesh_create(&job->mesh, NULL, NULL, &job->result->asset, job->error);
}

const cook_kind cook_cloth_kind = {"cloth", COOK_TRIANGLES, 0, cook_cloth};
