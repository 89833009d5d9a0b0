#include "source.h"

#include <stdlib.h>
#include <string.h>

/* A dropped triangle leaves one with no area in its place, so that hits have the numbers of the file's triangles. */
static ls_result cook_mesh(const cook_job *job)
{
    const ls_mesh_def *clean = &job->mesh;
    ls_mesh_def def = *clean;
    def.triangle_count = job->source_triangles[clean->triangle_count - 1] + 1;
    uint32_t *indices = calloc(def.triangle_count, 3 * sizeof *indices);
    uint8_t *materials = calloc(def.triangle_count, 1);
    for (size_t i = 0; indices && materials && i < clean->triangle_count; ++i) {
        const size_t number = job->source_triangles[i];
        memcpy(indices + 3 * number, clean->indices + 3 * i, 3 * sizeof *indices);
        if (clean->materials) materials[number] = clean->materials[i];
    }
    def.indices = indices;
    def.materials = materials;
    const ls_result result = indices && materials ? ls_mesh_create(&def, NULL, &job->result->asset, job->error)
                                                  : cook_out_of_memory(job->error);
    free(indices);
    free(materials);
    return result;
}

static ls_result cook_height_field(const cook_job *job)
{
    return ls_height_field_create(&job->heights, NULL, &job->result->asset, job->error);
}

const cook_kind cook_mesh_kind = {"mesh", COOK_TRIANGLES, 0, cook_mesh};
const cook_kind cook_height_field_kind = {"height_field", COOK_HEIGHTS, 0, cook_height_field};
