#include "source.h"

#ifdef LOCKSTEP_HAS_GLTF
#include <lockstep/gltf.h>
#include <stdlib.h>
#include <string.h>

/* Two of a file's materials may have one name, or none, so they are told apart by their numbers there. */
static ls_result number_materials(cook_source *source, const ls_gltf_triangles *model)
{
    uint32_t used[LS_HOLE] = {0};
    uint8_t number = 0;
    for (uint32_t i = 0; i < model->triangle_count; ++i) {
        const uint32_t material = model->materials[i], count = source->report->material_count;
        if (i == 0 || material != model->materials[i - 1])
            for (number = 0; number < count && used[number] != material;) ++number;
        source->materials[i] = number;
        if (number < count) continue;
        const char *name = material == LS_GLTF_NONE ? "" : model->material_names[material];
        const ls_result result = source_add_material(source, name, strlen(name));
        if (result != LS_OK) return result;
        if (number < LS_HOLE) used[number] = material;
    }
    return LS_OK;
}

static ls_result take_model(cook_source *source, const ls_gltf_triangles *model)
{
    source->vertices = calloc((size_t)model->vertex_count + 1, sizeof *source->vertices);
    source->indices = calloc((size_t)model->triangle_count + 1, 3 * sizeof *source->indices);
    source->materials = calloc((size_t)model->triangle_count + 1, 1);
    if (!source->vertices || !source->indices || !source->materials) return cook_out_of_memory(source->error);
    source->vertex_count = model->vertex_count;
    source->triangle_count = model->triangle_count;
    for (size_t i = 0; i < 3 * (size_t)model->triangle_count; ++i) source->indices[i] = model->indices[i];
    for (uint32_t i = 0; i < model->vertex_count; ++i) {
        const ls_vec3 at = model->vertices[i];
        if (!source_place(source, (const double[]){(double)at.x, (double)at.y, (double)at.z}, &source->vertices[i]))
            return cook_fail(source->error, LS_ERROR_INVALID,
                             "a vertex is beyond 10 km; set the scale if it is not in metres");
    }
    return number_materials(source, model);
}

ls_result read_gltf(cook_source *source)
{
    ls_gltf_triangles *model = NULL;
    const cook_request *request = source->request;
    ls_result result = ls_gltf_read_triangles(request->path, request->texts[COOK_object], &model, source->error);
    if (result == LS_OK) result = take_model(source, model);
    ls_gltf_triangles_destroy(model);
    return result;
}
#else
ls_result read_gltf(cook_source *source)
{
    return cook_fail(source->error, LS_ERROR_UNSUPPORTED, "this program was built without LOCKSTEP_BUILD_GLTF");
}
#endif
