/* From a solid mesh's untrusted bytes to its checked form. A field that disagrees with its mesh is not found out: it
 * gives wrong contacts, but finite ones. */
#include "core/base/error.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/solid/field.h"

static ls_vec3 read_vector(ls_reader *reader)
{
    const float x = ls_read_float(reader), y = ls_read_float(reader);
    return vec3_of(x, y, ls_read_float(reader));
}

/* Leaves the reader at the mesh, and `samples` within the bytes. */
static ls_result read_field(ls_reader *reader, ls_solid *solid, ls_error *error)
{
    for (uint32_t axis = 0; axis < 3; ++axis) {
        solid->counts[axis] = (uint32_t)ls_read_uint(reader, 2);
        if (solid->counts[axis] < LS_FIELD_BORDER ||
            solid->counts[axis] > LS_MAX_SOLID_MESH_RESOLUTION + LS_FIELD_BORDER)
            return LS_FAIL(error, LS_ERROR_DAMAGED, "no distance field has %u samples along a side",
                           (unsigned)solid->counts[axis]);
    }
    solid->origin = read_vector(reader);
    solid->cell_size = ls_read_float(reader);
    solid->unit = ls_read_float(reader);
    solid->thickness = ls_read_float(reader);
    solid->volume = ls_read_float(reader);
    solid->center = read_vector(reader);
    const ls_vec3 squares = read_vector(reader), products = read_vector(reader);
    solid->unit_moments = (ls_sym3){squares.x, squares.y, squares.z, products.x, products.y, products.z};
    solid->samples = (const int8_t *)ls_read_bytes(reader, field_sample_count(solid));
    return reader->failed ? LS_FAIL(error, LS_ERROR_DAMAGED, "the solid mesh ends within its distance field") : LS_OK;
}

ls_result ls_solid_mesh_measure(ls_reader reader, size_t *memory_size, ls_error *error)
{
    ls_solid solid;
    LS_TRY(read_field(&reader, &solid, error));
    LS_TRY(ls_mesh_measure(reader, memory_size, error));
    *memory_size += field_sample_count(&solid);
    return LS_OK;
}

/* False for NaN. */
static bool is_within(float value, float least, float most)
{
    return value >= least && value <= most;
}

static bool box_holds(ls_box box, ls_vec3 point)
{
    return is_within(point.x, box.lower.x, box.upper.x) && is_within(point.y, box.lower.y, box.upper.y) &&
           is_within(point.z, box.lower.z, box.upper.z);
}

static bool grid_fits(const ls_solid *solid, ls_box bounds, float size)
{
    if (!is_within(solid->cell_size, size / (2.0f * LS_MAX_SOLID_MESH_RESOLUTION), size) ||
        !is_within(solid->unit, 1e-5f * solid->cell_size, solid->cell_size))
        return false;
    const ls_box grid = {solid->origin, vec3_add_scaled(solid->origin, field_last(solid), solid->cell_size)};
    return box_holds(grid, bounds.lower) && box_holds(grid, bounds.upper);
}

static bool is_product_of(float product, float first, float second)
{
    return float_abs(product) <= float_sqrt(first) * float_sqrt(second);
}

static bool mass_fits(const ls_solid *solid, ls_box bounds, float size)
{
    const ls_sym3 m = solid->unit_moments;
    const ls_box squares = {vec3_all(1e-30f), vec3_all(size * size)};
    return is_within(solid->thickness, 1e-30f, size) && is_within(solid->volume, 1e-30f, 1e6f * size * size * size) &&
           box_holds(bounds, solid->center) && box_holds(squares, vec3_of(m.xx, m.yy, m.zz)) &&
           is_product_of(m.xy, m.xx, m.yy) && is_product_of(m.xz, m.xx, m.zz) && is_product_of(m.yz, m.yy, m.zz);
}

/* The deepest sample; or a vertex, if the solid passes between them all. */
static ls_vec3 find_core(const ls_surface *mesh)
{
    const ls_solid *solid = &mesh->solid;
    uint32_t deepest = 0;
    for (uint32_t i = 1, count = field_sample_count(solid); i < count; ++i)
        deepest = solid->samples[i] < solid->samples[deepest] ? i : deepest;
    if (solid->samples[deepest] < 0) return field_sample_place(solid, deepest);
    uint32_t branch = 0;
    while (!(branch & LS_MESH_LEAF)) branch = mesh->nodes[branch].branches[0];
    return columns_at(leaf_columns(mesh_leaf(mesh, branch), 0), 0);
}

ls_result ls_solid_mesh_read(ls_reader reader, void *memory, ls_surface *mesh, ls_error *error)
{
    ls_solid solid;
    size_t mesh_size = 0;
    LS_TRY(read_field(&reader, &solid, error));
    LS_TRY(ls_mesh_measure(reader, &mesh_size, error));
    LS_TRY(ls_mesh_read(reader, memory, mesh, error));
    const float size = vec3_highest(vec3_sub(mesh->bounds.upper, mesh->bounds.lower));
    if (size < 0.5f * LS_MIN_SOLID_MESH_SIZE || !grid_fits(&solid, mesh->bounds, size))
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the solid mesh's distance field does not fit its triangles");
    if (!mass_fits(&solid, mesh->bounds, size))
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the solid mesh's mass properties do not fit its triangles");
    solid.samples = memcpy((char *)memory + mesh_size, solid.samples, field_sample_count(&solid));
    mesh->solid = solid;
    mesh->solid.core = find_core(mesh);
    return LS_OK;
}
