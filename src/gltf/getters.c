/* The definitions' defaults, and what a loaded file tells. */
#include "gltf/plan.h"

#include <stdlib.h>
#include <string.h>

bool ls_gltf_copy_sized(void *to, const void *from)
{
    const uint32_t size = u32_min(*(uint32_t *)to, *(const uint32_t *)from);
    if (size < 2 * sizeof size) return false;
    memcpy((uint32_t *)to + 1, (const uint32_t *)from + 1, size - sizeof size);
    return true;
}

void ls_gltf_def_init(ls_gltf_def *def, uint32_t size)
{
    memset(def, 0, size);
    def->size = size;
    ls_gltf_copy_sized(def, &(ls_gltf_def){.size = sizeof *def, .scene = LS_GLTF_NONE});
}

void ls_gltf_placement_init(ls_gltf_placement *placement, uint32_t size)
{
    memset(placement, 0, size);
    placement->size = size;
    ls_gltf_copy_sized(placement, &(ls_gltf_placement){.size = sizeof *placement, .first_key = 1, .rotation.w = 1});
}

void ls_gltf_destroy(ls_gltf *gltf)
{
    if (!gltf) return;
    for (uint32_t i = 0; i < gltf->assets.count; ++i) ls_asset_release(gltf->assets.items[i]);
    ls_gltf_arena_clear(&gltf->arena);
    free(gltf);
}

ls_result ls_gltf_get_info(const ls_gltf *gltf, ls_gltf_info *info)
{
    if (!gltf || !info) return LS_ERROR_INVALID;
    const ls_gltf_info whole = {sizeof whole,       gltf->has_physics, gltf->nodes.count, gltf->bodies.count,
                                gltf->joints.count, gltf->notes.count, gltf->key_count};
    return ls_gltf_copy_sized(info, &whole) ? LS_OK : LS_ERROR_INVALID;
}

const char *ls_gltf_note(const ls_gltf *gltf, uint32_t index, uint32_t *node)
{
    if (!gltf || index >= gltf->notes.count) return NULL;
    if (node) *node = gltf->notes.items[index].node;
    return gltf->notes.items[index].text;
}

ls_result ls_gltf_get_node(const ls_gltf *gltf, uint32_t index, ls_gltf_node *node)
{
    if (!gltf || !node) return LS_ERROR_INVALID;
    if (index >= gltf->nodes.count) return LS_ERROR_NOT_FOUND;
    return ls_gltf_copy_sized(node, &gltf->nodes.items[index]) ? LS_OK : LS_ERROR_INVALID;
}

uint32_t ls_gltf_find_node(const ls_gltf *gltf, const char *name)
{
    for (uint32_t i = 0; gltf && name && i < gltf->nodes.count; ++i)
        if (strcmp(gltf->nodes.items[i].name, name) == 0) return i;
    return LS_GLTF_NONE;
}

uint32_t ls_gltf_system_category(const ls_gltf *gltf, const char *name)
{
    for (uint32_t i = 0; gltf && name && i < gltf->system_count; ++i)
        if (strcmp(gltf->systems[i], name) == 0) return 2U << i;
    return 0;
}
