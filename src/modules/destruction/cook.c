/* From a convex shape to a fracture: the chunks are the Voronoi cells of the sites, cut to the shape. */
#include "core/base/float_math.h"
#include "core/base/float_mode.h"
#include "core/geometry/asset_format.h"
#include "core/state/graph.h"
#include "core/world/commands.h"
#include "core/world/definitions.h"
#include "modules/destruction/cell.h"
#include "modules/destruction/sites.h"

enum { SIDES = 16, RINGS_TO_A_POLE = SIDES / 4 };

/* Shares of the shape's size, and of the square of a chunk's, below which these are rounding error. */
#define LEAST_DISTANCE 1e-5f
#define LEAST_AREA 1e-4f

typedef struct outline {
    ls_vec3 points[LS_MAX_HULL_VERTICES];
    uint32_t count;
} outline;

typedef struct cooker {
    const ls_allocator *allocator;
    ls_error *error;
    ls_asset *whole;
    uint32_t count;
    ls_vec3 sites[LS_MAX_CHUNKS];
    uint64_t neighbours[LS_MAX_CHUNKS];
    ls_chunk chunks[LS_MAX_CHUNKS];
    LS_ARRAY(ls_bond) bonds;
    ls_cell cell;
} cooker;

void ls_fracture_def_init(ls_fracture_def *def, uint32_t size)
{
    const ls_fracture_def whole = {.count = 32};
    ls_start_definition(def, size, &whole, sizeof whole);
}

static void add_ring(outline *o, float radius, float height)
{
    for (uint32_t i = 0; i < (radius > 0.0f ? SIDES : 1); ++i) {
        const float angle = 6.28318531f / (float)SIDES * (float)i;
        o->points[o->count++] = vec3_of(radius * float_cos(angle), height, radius * float_sin(angle));
    }
}

static void add_dome(outline *o, float radius, float base, float up)
{
    for (uint32_t i = 0; i < RINGS_TO_A_POLE; ++i) {
        const float angle = 6.28318531f / (float)SIDES * (float)i;
        add_ring(o, radius * float_cos(angle), up * (base + radius * float_sin(angle)));
    }
    add_ring(o, 0.0f, up * (base + radius));
}

static void trace(const ls_geometry *geometry, outline *o)
{
    const ls_vec3 half = geometry->half_extents;
    if (geometry->type == LS_SHAPE_HULL) {
        for (; o->count < geometry->hull->vertex_count; ++o->count)
            o->points[o->count] = vec3_mul(columns_at(geometry->hull->vertices, o->count), geometry->scale);
    } else if (geometry->type == LS_SHAPE_BOX) {
        for (uint32_t i = 0; i < 8; ++i)
            o->points[o->count++] =
                vec3_of(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
    } else if (type_is_curved(geometry->type)) {
        add_ring(o, geometry->radius, -half.y);
        add_ring(o, geometry->type == LS_SHAPE_CONE ? 0.0f : geometry->radius, half.y);
    } else {
        add_dome(o, geometry->radius, half.y, 1.0f);
        add_dome(o, geometry->radius, half.y, -1.0f);
    }
}

static ls_result make_whole(cooker *cook, const ls_shape_def *def)
{
    ls_shape_record shape = ls_shape_record_of(1, def);
    const ls_asset *asset = type_has_asset(def->type) ? def->asset : NULL;
    const ls_layout *layout = ls_section_layout(LS_SECTION_SHAPES);
    ls_record_tidy(layout, &shape);
    LS_TRY(ls_record_check(layout, &shape, cook->error));
    if (!type_is_convex(shape.type))
        return LS_FAIL(cook->error, LS_ERROR_INVALID, "only a convex shape can be fractured");
    LS_TRY(ls_check_rotation(shape.rotation, cook->error));
    LS_TRY(ls_check_geometry(&shape, asset, LS_BODY_STATIC, cook->error));
    const ls_geometry geometry = ls_shape_geometry(&shape, asset);
    outline o = {.count = 0};
    trace(&geometry, &o);
    for (uint32_t i = 0; i < o.count; ++i) {
        o.points[i] = pose_apply(pose_of(shape.position, ls_unit_rotation(shape.rotation)), o.points[i]);
        if (vec3_length(o.points[i]) > 0.5f * LS_MAX_SHAPE_SIZE)
            return LS_FAIL(cook->error, LS_ERROR_LIMIT, "a fractured shape must lie within 5 km of its body's origin");
    }
    return ls_hull_create(o.points, o.count, cook->allocator, &cook->whole, cook->error);
}

static ls_result take_sites(cooker *cook, const ls_vec3 *sites)
{
    const ls_hull *hull = ls_asset_hull(cook->whole);
    for (uint32_t i = 0; i < cook->count; ++i) {
        cook->sites[i] = sites[i];
        bool inside = coordinate_is_in_range(sites[i].x) && coordinate_is_in_range(sites[i].y) &&
                      coordinate_is_in_range(sites[i].z);
        for (uint32_t face = 0; inside && face < hull->face_count; ++face)
            inside = vec3_dot(columns_at(hull->normals, face), sites[i]) <=
                     hull->offsets[face] + LEAST_DISTANCE * hull->reach;
        if (!inside) return LS_FAIL(cook->error, LS_ERROR_INVALID, "sites[%u] is not within the shape", (unsigned)i);
    }
    return LS_OK;
}

/* The nearest sites cut first, until one is too far away to cut at all. */
static ls_result cut_cell(cooker *cook, uint32_t own)
{
    const ls_hull *hull = ls_asset_hull(cook->whole);
    const ls_vec3 site = cook->sites[own];
    if (!ls_cell_start(&cook->cell, hull, site)) return LS_OUT_OF_MEMORY(cook->error);
    for (uint32_t i = 0; i < cook->count; ++i)
        cook->neighbours[i] = (uint64_t)float_to_bits(vec3_length(vec3_sub(cook->sites[i], site))) << 32 | i;
    ls_sort_keys(cook->neighbours, cook->count);
    for (uint32_t i = 0; i < cook->count; ++i) {
        const uint32_t other = (uint32_t)cook->neighbours[i];
        const float distance = float_from_bits((uint32_t)(cook->neighbours[i] >> 32));
        if (other == own) continue;
        if (0.5f * distance > cook->cell.reach) break;
        if (distance <= LEAST_DISTANCE * hull->radius)
            return LS_FAIL(cook->error, LS_ERROR_INVALID, "its site is at that of chunk %u", (unsigned)other + 1);
        const ls_vec3 normal = vec3_scale(vec3_sub(cook->sites[other], site), 1.0f / distance);
        if (!ls_cell_cut(&cook->cell, normal, 0.5f * distance, other)) return LS_OUT_OF_MEMORY(cook->error);
    }
    return LS_OK;
}

/* Those with later chunks, in order. */
static ls_result add_bonds(cooker *cook, uint32_t own)
{
    const ls_cell *cell = &cook->cell;
    const float radius = ls_asset_hull(cook->chunks[own].hull)->thickness;
    const uint32_t first = cook->bonds.count;
    for (uint32_t i = 0; i < cell->faces.count; ++i) {
        const ls_cell_face *face = &cell->faces.items[i];
        if (face->neighbour == LS_NONE || face->neighbour < own) continue;
        ls_bond bond = {.chunk_a = own + 1, .chunk_b = face->neighbour + 1};
        bond.area = ls_cell_face_area(cell, face, &bond.center);
        bond.center = vec3_stored(bond.center);
        if (bond.area < float_max(LEAST_AREA * radius * radius, LS_MIN_BOND_AREA)) continue;
        if (!LS_PUSH(cook->allocator, cook->bonds, bond)) return LS_OUT_OF_MEMORY(cook->error);
        uint32_t at = cook->bonds.count - 1;
        for (ls_bond *bonds = cook->bonds.items; at > first && bonds[at - 1].chunk_b > bond.chunk_b; --at)
            bonds[at] = bonds[at - 1];
        cook->bonds.items[at] = bond;
    }
    if (cook->bonds.count <= LS_MAX_BONDS) return LS_OK;
    return LS_FAIL(cook->error, LS_ERROR_LIMIT, "a fracture has at most %d bonds", LS_MAX_BONDS);
}

static ls_result make_chunk(cooker *cook, uint32_t own)
{
    LS_TRY(cut_cell(cook, own));
    ls_vec3 *corners = cook->cell.corners.items;
    const uint32_t count = cook->cell.corners.count;
    ls_box bounds = box_empty();
    for (uint32_t i = 0; i < count; ++i) bounds = box_joined(bounds, box_between(corners[i], corners[i]));
    const ls_vec3 middle = vec3_scale(vec3_add(bounds.lower, bounds.upper), 0.5f);
    for (uint32_t i = 0; i < count; ++i) corners[i] = vec3_sub(corners[i], middle);
    cook->chunks[own].position = vec3_stored(vec3_add(cook->sites[own], middle));
    LS_TRY(ls_hull_create(corners, count, cook->allocator, &cook->chunks[own].hull, cook->error));
    return add_bonds(cook, own);
}

static LS_NOINLINE ls_result cook_fracture(cooker *cook, const ls_shape_def *shape, const ls_fracture_def *def,
                                           ls_asset **fracture)
{
    LS_TRY(make_whole(cook, shape));
    if (def->sites)
        LS_TRY(take_sites(cook, def->sites));
    else
        ls_scatter_sites(ls_asset_hull(cook->whole), def, cook->sites);
    for (uint32_t i = 0; i < cook->count; ++i) {
        const ls_result result = make_chunk(cook, i);
        if (result == LS_OK) continue;
        ls_error_prefix(cook->error, "chunk %u", (unsigned)i + 1);
        return result;
    }
    ls_writer writer = {.allocator = cook->allocator};
    ls_fracture_write(&(ls_fracture){cook->chunks, cook->bonds.items, cook->count, cook->bonds.count}, &writer);
    return ls_asset_from_writer(&writer, fracture, cook->error);
}

ls_result ls_fracture_create(const ls_shape_def *given_shape, const ls_fracture_def *given,
                             const ls_allocator *allocator, ls_asset **fracture, ls_error *error)
{
    ls_shape_def shape = ls_shape_default(LS_SHAPE_BOX);
    ls_fracture_def def = ls_fracture_default();
    if (!fracture) return LS_FAIL(error, LS_ERROR_INVALID, "the pointer that receives the fracture is NULL");
    *fracture = NULL;
    LS_TRY(ls_read_definition(given_shape, &shape, sizeof shape, "ls_shape_def", error));
    LS_TRY(ls_read_definition(given, &def, sizeof def, "ls_fracture_def", error));
    if (def.flags & ~(uint32_t)LS_FRACTURE_INTERLOCKED)
        return LS_FAIL(error, LS_ERROR_INVALID, "the ls_fracture_def has a flag that this release does not know");
    if (def.count < 1 || def.count > LS_MAX_CHUNKS)
        return LS_FAIL(error, def.count ? LS_ERROR_LIMIT : LS_ERROR_INVALID, "a fracture has 1 to %d chunks, not %u",
                       LS_MAX_CHUNKS, (unsigned)def.count);
    cooker *cook = ls_allocate_zeroed(allocator, 1, sizeof *cook);
    if (!cook) return LS_OUT_OF_MEMORY(error);
    cook->allocator = cook->cell.allocator = allocator;
    cook->error = error;
    cook->count = def.count;
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = cook_fracture(cook, &shape, &def, fracture);
    ls_float_mode_leave(mode);
    ls_fracture_release(&(ls_fracture){.chunks = cook->chunks, .chunk_count = cook->count});
    ls_asset_release(cook->whole);
    ls_cell_free(&cook->cell);
    LS_FREE(allocator, cook->bonds);
    ls_release(allocator, cook, 1, sizeof *cook);
    return result;
}
