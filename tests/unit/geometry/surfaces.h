/* Meshes and height fields for tests. */
#pragma once
#include "core/geometry/surface.h"
#include "core/geometry/surface/height_tile.h"
#include "unit/geometry/solids.h"

enum { SOUP_ROOM = 20000 };

/* Triangles that share no vertices. */
typedef struct soup {
    ls_vec3 corners[SOUP_ROOM][3];
    uint8_t materials[SOUP_ROOM];
    uint32_t count;
} soup;

static inline void soup_add(soup *to, ls_vec3 a, ls_vec3 b, ls_vec3 c)
{
    EXPECT(to->count < SOUP_ROOM);
    to->materials[to->count] = 0;
    memcpy(to->corners[to->count++], (ls_vec3[]){a, b, c}, sizeof to->corners[0]);
}

/* A parallelogram that faces along u x v, cut into cells. */
static inline void soup_add_sheet(soup *to, ls_vec3 start, ls_vec3 u, uint32_t along_u, ls_vec3 v, uint32_t along_v)
{
    for (uint32_t i = 0; i < along_u; ++i) {
        for (uint32_t k = 0; k < along_v; ++k) {
            ls_vec3 at[4];
            for (uint32_t n = 0; n < 4; ++n) {
                const uint32_t column = i + (n & 1), row = k + (n >> 1);
                at[n] = vec3_add_scaled(vec3_add_scaled(start, u, (float)column / (float)along_u), v,
                                        (float)row / (float)along_v);
            }
            soup_add(to, at[0], at[1], at[2]);
            soup_add(to, at[3], at[2], at[1]);
        }
    }
}

/* Level, and facing up. */
static inline void soup_add_floor(soup *to, ls_vec3 start, float size_x, uint32_t along_x, float size_z,
                                  uint32_t along_z)
{
    soup_add_sheet(to, start, vec3_of(0.0f, 0.0f, size_z), along_z, vec3_of(size_x, 0.0f, 0.0f), along_x);
}

static inline ls_mesh_def soup_def(const soup *from)
{
    static uint32_t indices[3 * SOUP_ROOM];
    for (uint32_t i = 0; i < 3 * from->count; ++i) indices[i] = i;
    return (ls_mesh_def){sizeof(ls_mesh_def), 3 * from->count, from->corners[0], indices, from->materials, from->count};
}

static inline ls_asset *cook_soup(const soup *from)
{
    const ls_mesh_def def = soup_def(from);
    ls_asset *asset = NULL;
    ls_error error;
    if (ls_mesh_create(&def, NULL, &asset, &error) != LS_OK) ck_abort_msg("%s", error.message);
    return asset;
}

static inline ls_asset *cook_field(ls_height_field_def def)
{
    def.size = sizeof def;
    ls_asset *asset = NULL;
    ls_error error;
    if (ls_height_field_create(&def, NULL, &asset, &error) != LS_OK) ck_abort_msg("%s", error.message);
    return asset;
}

static inline ls_geometry surface_of(const ls_asset *asset)
{
    const uint32_t type = ls_asset_surface(asset, LS_SHAPE_MESH) ? LS_SHAPE_MESH : LS_SHAPE_HEIGHT_FIELD;
    return (ls_geometry){.type = type, .surface = ls_asset_surface(asset, type)};
}

typedef struct contacts {
    ls_patch patches[LS_MAX_PATCHES];
    uint32_t count;
} contacts;

/* Runs every back end that this processor has, and requires one finite answer. */
static inline contacts collide_surface_with(const placed_pair *pair, float margin)
{
#define ENTRY(suffix, id) {ls_collide_surface_##suffix, id},
    static const struct {
        ls_collide_surface_fn *collide;
        ls_backend id;
    } backends[] = {LS_EACH_BACKEND(ENTRY)};
#undef ENTRY
    contacts first = {0};
    for (size_t i = 0; i < LS_COUNT_OF(backends); ++i) {
        if (!ls_backend_available(backends[i].id)) continue;
        contacts found;
        float gap = 0.0f;
        found.count =
            backends[i].collide(&pair->a, &pair->pose_a, &pair->b, &pair->pose_b, margin, found.patches, &gap);
        if (i == 0) first = found;
        EXPECT(found.count == first.count && found.count <= LS_MAX_PATCHES && gap >= margin);
        for (uint32_t k = 0; k < found.count; ++k) {
            const ls_patch *a = &first.patches[k], *b = &found.patches[k];
            EXPECT(same_manifold(&a->manifold, &b->manifold) && a->triangle == b->triangle &&
                   a->material == b->material);
            EXPECT(b->manifold.point_count > 0 && fabsf(vec3_length(b->manifold.normal) - 1.0f) < 1e-5f);
        }
    }
    return first;
}

static inline contacts touch(ls_geometry shape, ls_pose pose, ls_geometry surface)
{
    return collide_surface_with(&(placed_pair){shape, surface, pose, pose_at(0, 0, 0)}, MARGIN);
}

static inline float deepest_contact(const contacts *found)
{
    float deepest = FLT_MAX;
    for (uint32_t i = 0; i < found->count; ++i) deepest = fminf(deepest, deepest_of(&found->patches[i].manifold));
    return deepest;
}
