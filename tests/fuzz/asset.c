/* Loads or cooks an asset, and uses one that is accepted in a world. */
#include "core/base/bytes.h"
#include "fuzz/harness.h"
#include "fuzz/inputs.h"

#include <stdlib.h>

enum { MOST_NUMBERS = 3 * 400 };

typedef struct numbers {
    uint32_t count;
    union {
        float values[MOST_NUMBERS];
        ls_vec3 points[MOST_NUMBERS / 3];
    };
} numbers;

static void read_numbers(ls_reader *reader, bool on_grid, uint32_t most, numbers *read)
{
    for (read->count = 0; reader->left && !reader->failed && read->count < most; ++read->count)
        read->values[read->count] = on_grid ? ((float)ls_read_uint(reader, 1) - 128) / 16 : ls_read_float(reader);
}

/* A count of vertices, the vertices, and a byte for each corner. The corners are the materials too. */
static ls_result cook_mesh(ls_reader reader, bool on_grid, uint64_t way, ls_asset **mesh, ls_error *error)
{
    numbers vertices;
    uint32_t corners[MOST_NUMBERS], corner_count = 0;
    read_numbers(&reader, on_grid, 3 * (uint32_t)ls_read_uint(&reader, 1), &vertices);
    for (; corner_count < reader.left && corner_count < MOST_NUMBERS; ++corner_count)
        corners[corner_count] = reader.at[corner_count];
    const ls_mesh_def def = {sizeof def, vertices.count / 3, vertices.points, corners, reader.at, corner_count / 3};
    if (way & COOK_AS_CLOTH) return ls_cloth_mesh_create(&def, NULL, NULL, mesh, error);
    ls_solid_mesh_def solid = ls_solid_mesh_default();
    solid.resolution = LS_MIN_SOLID_MESH_RESOLUTION + corner_count % 8;
    ls_soft_mesh_def soft = ls_soft_mesh_default();
    soft.resolution = 1 + corner_count % 5;
    soft.sheet_thickness = solid.sheet_thickness;
    if (way & COOK_AS_SOFT) return ls_soft_mesh_create(&def, &soft, NULL, mesh, error);
    return way & COOK_AS_SOLID ? ls_solid_mesh_create(&def, &solid, NULL, mesh, error)
                               : ls_mesh_create(&def, NULL, mesh, error);
}

/* A count of columns, a cell's two sizes, and the heights. Their bytes are the materials too. */
static ls_result cook_field(ls_reader reader, bool on_grid, ls_asset **field, ls_error *error)
{
    numbers heights;
    ls_height_field_def def = {.size = sizeof def, .heights = heights.values};
    def.columns = (uint32_t)ls_read_uint(&reader, 1);
    def.cell_size_x = ls_read_float(&reader);
    def.cell_size_z = ls_read_float(&reader);
    def.materials = reader.at;
    read_numbers(&reader, on_grid, MOST_NUMBERS, &heights);
    def.rows = def.columns ? heights.count / def.columns : 0;
    return ls_height_field_create(&def, NULL, field, error);
}

static ls_result make(ls_reader reader, ls_asset **asset, ls_error *error)
{
    const uint64_t way = ls_read_uint(&reader, 1);
    const bool on_grid = way & COOK_ON_GRID;
    numbers cloud;
    switch (way % ASSET_WAYS) {
    case ASSET_LOAD: return ls_asset_load(reader.at, reader.left, NULL, asset, error);
    case ASSET_COOK_MESH: return cook_mesh(reader, on_grid, way, asset, error);
    case ASSET_COOK_FIELD: return cook_field(reader, on_grid, asset, error);
    default:
        read_numbers(&reader, on_grid, MOST_NUMBERS, &cloud);
        return ls_hull_create(cloud.points, cloud.count / 3, NULL, asset, error);
    }
}

/* The world refuses a shape of the wrong kind, size or mass. */
static void offer(ls_world *world, uint32_t type, double x, ls_shape_def shape)
{
    ls_body_def def = ls_body_default();
    def.type = type;
    def.position = ls_position_from_doubles(x, x / 2, 0.3 * x);
    def.velocity.y = type == LS_BODY_DYNAMIC ? (float)(-30 * x) : 0;
    ls_body body;
    HOLDS(ls_body_create(world, &def, &body) == LS_OK);
    if (ls_shape_create(world, body, &shape, NULL) != LS_OK) HOLDS(ls_body_destroy(world, body) == LS_OK);
}

/* As chunks if it is a fracture, or else cut into a few. */
static void shatter(ls_world *world, ls_asset *asset)
{
    ls_shape_def chunks = ls_shape_hull(asset);
    ls_fracture_def cutting = ls_fracture_default();
    cutting.count = 5;
    ls_asset *cut = NULL;
    ls_error error;
    const ls_result result = ls_fracture_create(&chunks, &cutting, NULL, &cut, &error);
    HOLDS(checked(result, &error) != LS_ERROR_DAMAGED);
    if (cut) chunks.asset = cut;
    const ls_body_def def = ls_body_default();
    const ls_destructible_def fragility = ls_destructible_default();
    ls_body body;
    HOLDS(ls_body_create(world, &def, &body) == LS_OK);
    if (ls_destructible_create(world, body, &chunks, &fragility) == LS_OK)
        HOLDS(ls_destructible_detach(world, (ls_shape){body, 1}) == LS_OK);
    ls_asset_release(cut);
}

static void hang(ls_world *world, ls_asset *asset)
{
    ls_deformable_def def = ls_deformable_default();
    ls_cloth_def cloth = ls_cloth_default(NULL);
    ls_deformable made;
    def.substeps = 2;
    cloth.mesh = asset;
    if (ls_cloth_create(world, &def, &cloth, &made) != LS_OK) return;
    for (uint32_t point = 0; point < 3; point += 2)
        HOLDS(ls_deformable_attach(world, made, point, (ls_body){0}, def.position, 0) == LS_OK);
}

static void soften(ls_world *world, ls_asset *asset)
{
    const ls_deformable_def def = ls_deformable_default();
    ls_soft_body_def soft = ls_soft_body_default(asset);
    soft.max_substeps = 1;
    ls_deformable body;
    ls_soft_body_state state = {.size = sizeof state};
    ls_embedding embedding;
    if (ls_soft_body_create(world, &def, &soft, &body) != LS_OK) return;
    HOLDS(ls_soft_body_get_state(world, body, &state) == LS_OK && state.mass > 0);
    HOLDS(ls_soft_mesh_embed(asset, &(ls_vec3){0.1f, 0.2f, 0.3f}, 1, &embedding, NULL) == LS_OK);
}

static void use(ls_asset *asset)
{
    ls_world *world = new_fuzz_world(ls_world_default().settings);
    ls_shape_def mirrored = ls_shape_hull(asset);
    mirrored.scale = (ls_vec3){-0.5f, 1, 2};
    offer(world, LS_BODY_STATIC, 0, ls_shape_mesh(asset));
    offer(world, LS_BODY_STATIC, 0, ls_shape_height_field(asset));
    offer(world, LS_BODY_DYNAMIC, 0, ls_shape_hull(asset));
    offer(world, LS_BODY_DYNAMIC, 0.1, mirrored);
    mirrored.type = LS_SHAPE_SOLID_MESH;
    offer(world, LS_BODY_STATIC, 0, ls_shape_solid_mesh(asset));
    offer(world, LS_BODY_DYNAMIC, 0.1, mirrored);
    offer(world, LS_BODY_DYNAMIC, 0.2, ls_shape_box(0.3f, 0.2f, 0.4f));
    offer(world, LS_BODY_DYNAMIC, 0.8, ls_shape_capsule(0.2f, 0.3f));
    offer(world, LS_BODY_DYNAMIC, -0.5, ls_shape_cylinder(0.2f, 0.3f));
    shatter(world, asset);
    hang(world, asset);
    soften(world, asset);
    exercise(world);
    ls_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ls_asset *asset = NULL;
    ls_error error = {0};
    if (checked(make(ls_reader_of(data, size), &asset, &error), &error) == LS_OK) use(asset);
    /* What a cooker wrote, the reader must accept. */
    HOLDS(error.code != LS_ERROR_DAMAGED || asset || !size || data[0] % ASSET_WAYS == ASSET_LOAD);
    ls_asset_release(asset);
    return 0;
}
