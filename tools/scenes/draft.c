#include "draft.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_STEPS = 600 };

static void free_contents(ls_scene *scene)
{
    for (uint32_t i = 0; i < scene->asset_count; ++i) ls_asset_release(scene->assets[i]);
    for (uint32_t i = 0; i < scene->array_count; ++i) free(scene->arrays[i]);
    ls_bundle_destroy(scene->bundle);
    free(scene->assets);
    free(scene->arrays);
    free(scene->shapes);
    free(scene->bodies);
    free(scene->joints);
    free(scene->opening);
    free(scene->commands);
    free(scene->edits);
}

void ls_scene_destroy(ls_scene *scene)
{
    if (!scene) return;
    free_contents(scene);
    free(scene);
}

scene_draft draft_begin(void)
{
    return (scene_draft){.scene = {.steps = DEFAULT_STEPS, .settings = ls_world_default().settings}};
}

void draft_fail(scene_draft *draft, ls_result code, const char *format, ...)
{
    if (draft_failed(draft)) return;
    draft->error.code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(draft->error.message, sizeof draft->error.message, format, arguments);
    va_end(arguments);
}

static void *allocate(scene_draft *draft, void *old, size_t count, size_t size)
{
    if (draft_failed(draft)) return NULL;
    void *memory = count <= SIZE_MAX / size ? realloc(old, count * size) : NULL;
    if (!memory) draft_fail(draft, LS_ERROR_MEMORY, "out of memory for the scene");
    return memory;
}

ls_result draft_finish(scene_draft *draft, ls_scene **scene, ls_error *error)
{
    *scene = allocate(draft, NULL, 1, sizeof **scene);
    if (*scene) {
        **scene = draft->scene;
        return LS_OK;
    }
    free_contents(&draft->scene);
    if (error) *error = draft->error;
    return draft->error.code;
}

/* Returns the array, which may have moved. Its capacity is its count rounded up to a power of two. */
static void *append(scene_draft *draft, void *array, uint32_t *count, const void *item, size_t size)
{
    if (draft_failed(draft)) return array;
    const bool full = (*count & (*count - 1)) == 0;
    char *grown = full ? allocate(draft, array, *count ? (size_t)*count * 2 : 1, size) : array;
    if (!grown) return array;
    memcpy(grown + *count * size, item, size);
    ++*count;
    return grown;
}

ls_asset *draft_add_asset(scene_draft *draft, ls_asset *asset)
{
    ls_scene *scene = &draft->scene;
    scene->assets = append(draft, scene->assets, &scene->asset_count, &asset, sizeof(ls_asset *));
    if (!draft_failed(draft)) return asset;
    ls_asset_release(asset);
    return NULL;
}

void *draft_add_array(scene_draft *draft, size_t count, size_t size)
{
    ls_scene *scene = &draft->scene;
    void *array = allocate(draft, NULL, count + 1, size);
    scene->arrays = append(draft, scene->arrays, &scene->array_count, &array, sizeof array);
    if (!draft_failed(draft)) return array;
    free(array);
    return NULL;
}

const char *draft_add_name(scene_draft *draft, const char *name)
{
    const size_t size = strlen(name) + 1;
    char *copy = draft_add_array(draft, size, 1);
    return copy ? memcpy(copy, name, size) : NULL;
}

void draft_add_shape(scene_draft *draft, const ls_shape_def *shape)
{
    ls_scene *scene = &draft->scene;
    scene->shapes = append(draft, scene->shapes, &scene->shape_count, shape, sizeof *shape);
}

void draft_add_body(scene_draft *draft, const ls_scene_body *body)
{
    ls_scene *scene = &draft->scene;
    scene->bodies = append(draft, scene->bodies, &scene->body_count, body, sizeof *body);
}

void draft_add_joint(scene_draft *draft, const ls_scene_joint *joint)
{
    ls_scene *scene = &draft->scene;
    scene->joints = append(draft, scene->joints, &scene->joint_count, joint, sizeof *joint);
}

void draft_add_opening(scene_draft *draft, const ls_scene_command *command)
{
    ls_scene *scene = &draft->scene;
    scene->opening = append(draft, scene->opening, &scene->opening_count, command, sizeof *command);
}

void draft_add_command(scene_draft *draft, const ls_scene_command *command)
{
    ls_scene *scene = &draft->scene;
    scene->commands = append(draft, scene->commands, &scene->command_count, command, sizeof *command);
}

void draft_add_edit(scene_draft *draft, const ls_scene_command *edit)
{
    ls_scene *scene = &draft->scene;
    scene->edits = append(draft, scene->edits, &scene->edit_count, edit, sizeof *edit);
    const uint64_t further_steps = edit->contact.last_step - edit->step;
    if (further_steps > scene->longest_edit) scene->longest_edit = further_steps;
}

ls_mesh_def draft_grid(scene_draft *draft, uint32_t columns, uint32_t rows, ls_vec3 across, ls_vec3 down)
{
    ls_vec3 *vertices = draft_add_array(draft, (size_t)columns * rows, sizeof *vertices);
    uint32_t *indices = draft_add_array(draft, (size_t)columns * rows, 6 * sizeof *indices);
    ls_mesh_def mesh = {sizeof mesh, columns * rows, vertices, indices, NULL, 0};
    for (uint32_t at = 0; vertices && indices && at < mesh.vertex_count; ++at) {
        const uint32_t column = at % columns, row = at / columns, below = at + columns;
        const uint32_t cell[6] = {at, below, at + 1, at + 1, below, below + 1};
        const float u = (float)column / (float)(columns - 1), v = (float)row / (float)(rows - 1);
        vertices[at] = (ls_vec3){u * across.x + v * down.x, u * across.y + v * down.y, u * across.z + v * down.z};
        if (column + 1 == columns || row + 1 == rows) continue;
        memcpy(indices + (size_t)3 * mesh.triangle_count, cell, sizeof cell);
        mesh.triangle_count += 2;
    }
    return mesh;
}
