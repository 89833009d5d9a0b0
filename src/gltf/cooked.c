/* Geometry that has to be cooked into an asset. */
#include "gltf/import.h"

#include <lockstep/cooking.h>
#include <stdio.h>

/* Metres to each side, for a hull of points that lie in a plane. */
#define HALF_THICKNESS 0.001
/* A shape that is this many times larger or smaller than an asset gets one of its own. */
#define MOST_SHARED_SCALE 100

typedef struct cooking {
    ls_asset *asset; /* NULL if there is nothing to collide with */
    const char *remark;
} cooking;

static dvec farthest_from(const gltf_soup *soup, dvec origin, dvec line)
{
    dvec best = {0, 0, 0};
    for (uint32_t i = 0; i < soup->vertex_count; ++i) {
        const dvec offset = dvec_sub(widen_vec(soup->vertices[i]), origin);
        const dvec across = dvec_add_scaled(offset, line, -dvec_dot(offset, line));
        if (dvec_dot(across, across) > dvec_dot(best, best)) best = across;
    }
    return dvec_unit(best);
}

/* Doubles the points, to either side of their plane. */
static void thicken(gltf_reader *reader, gltf_soup *soup)
{
    const uint32_t count = soup->vertex_count;
    const dvec origin = widen_vec(soup->vertices[0]), line = farthest_from(soup, origin, dvec_of(0, 0, 0));
    const dvec normal = dvec_cross(line, farthest_from(soup, origin, line));
    ls_gltf_soup_reserve(reader, soup, count, 0);
    for (uint32_t i = 0; i < count; ++i) {
        const dvec point = widen_vec(soup->vertices[i]);
        soup->vertices[i] = narrow_vec(dvec_add_scaled(point, normal, HALF_THICKNESS));
        soup->vertices[soup->vertex_count++] = narrow_vec(dvec_add_scaled(point, normal, -HALF_THICKNESS));
    }
}

static ls_result cook_hull(importer *in, gltf_soup *soup, cooking *cooked, ls_error *fault)
{
    float shortfall = 0;
    ls_result result = ls_hull_simplify(soup->vertices, soup->vertex_count, LS_MAX_HULL_VERTICES, NULL, &cooked->asset,
                                        &shortfall, fault);
    if (result == LS_OK && shortfall > 1e-3f) {
        char text[96];
        const int length =
            snprintf(text, sizeof text, "its hull keeps %d vertices, and is about %.1g m too small in places",
                     LS_MAX_HULL_VERTICES, (double)shortfall);
        cooked->remark = ls_gltf_keep_text(in->reader, text, (size_t)length);
    }
    if (result != LS_ERROR_INVALID) return result;
    thicken(in->reader, soup);
    cooked->remark = "its hull is flat, so it is made about 2 mm thick";
    return ls_hull_create(soup->vertices, soup->vertex_count, NULL, &cooked->asset, fault);
}

static ls_mesh_def mesh_of(const gltf_soup *soup)
{
    return (ls_mesh_def){.size = sizeof(ls_mesh_def),
                         .vertex_count = soup->vertex_count,
                         .vertices = soup->vertices,
                         .indices = soup->indices,
                         .triangle_count = soup->triangle_count};
}

static ls_result cook_mesh(const gltf_soup *soup, cooking *cooked, ls_error *fault)
{
    const ls_mesh_def def = mesh_of(soup);
    if (soup->has_lines) cooked->remark = "the points and lines of its mesh are left out";
    return ls_mesh_create(&def, NULL, &cooked->asset, fault);
}

static bool have_one_volume(const ls_asset *solid, const ls_asset *hull)
{
    ls_asset_info inner = {.size = sizeof inner}, outer = {.size = sizeof outer};
    ls_asset_get_info(solid, &inner);
    ls_asset_get_info(hull, &outer);
    return inner.volume >= 0.9999f * outer.volume && inner.volume <= 1.0001f * outer.volume;
}

/* A mesh that is convex becomes its hull, which is the same solid and collides far faster. */
static ls_result cook_solid(importer *in, gltf_soup *soup, cooking *cooked, ls_error *fault)
{
    const ls_mesh_def mesh = mesh_of(soup);
    ls_solid_mesh_repairs repairs = {0};
    ls_solid_mesh_def def = ls_solid_mesh_default();
    def.repairs = &repairs;
    const ls_result result = ls_solid_mesh_create(&mesh, &def, NULL, &cooked->asset, fault);
    if (result == LS_ERROR_INVALID) {
        const ls_result of_hull = cook_hull(in, soup, cooked, fault);
        cooked->remark = "its mesh is under 1 mm long or has no inside, so it is taken as its convex hull";
        return of_hull;
    }
    if (result != LS_OK) return result;
    if (repairs.closed_holes) cooked->remark = "the holes in its mesh are closed";
    if (repairs.thickened_sheets)
        cooked->remark = "where its mesh is open, it is given a thickness of 2% of its length";

    ls_asset *hull = NULL;
    float shortfall = 0;
    const ls_result of_hull =
        ls_hull_simplify(soup->vertices, soup->vertex_count, LS_MAX_HULL_VERTICES, NULL, &hull, &shortfall, fault);
    const bool is_convex = of_hull == LS_OK && shortfall <= 1e-3f && have_one_volume(cooked->asset, hull);
    ls_asset_release(is_convex ? cooked->asset : hull);
    if (is_convex) cooked->asset = hull;
    return of_hull == LS_ERROR_MEMORY ? of_hull : LS_OK;
}

static bool fits_in_an_asset(const gltf_soup *soup)
{
    for (uint32_t i = 0; i < soup->vertex_count; ++i)
        if (dvec_largest(widen_vec(soup->vertices[i])) > 1e4) return false;
    return true;
}

static cooking cook(importer *in, geometry_form form, gltf_soup *soup)
{
    cooking cooked = {0};
    if (form == FORM_HULL ? soup->vertex_count == 0 : soup->triangle_count == 0)
        return (cooking){NULL, "its geometry has no triangles, so its shape is left out"};
    if (!fits_in_an_asset(soup))
        ls_gltf_fail(in->reader, LS_ERROR_LIMIT, "its geometry reaches more than 10 km from its origin");
    ls_asset **kept = GLTF_APPEND(in, assets);
    ls_error fault;
    const ls_result result = form == FORM_MESH    ? cook_mesh(soup, &cooked, &fault)
                             : form == FORM_SOLID ? cook_solid(in, soup, &cooked, &fault)
                                                  : cook_hull(in, soup, &cooked, &fault);
    *kept = cooked.asset;
    if (result == LS_ERROR_INVALID) return (cooking){NULL, "its geometry has no area, so its shape is left out"};
    if (result != LS_OK) ls_gltf_fail(in->reader, result, "%s", fault.message);
    return cooked;
}

/* The power of two nearest to a scale, which changes no digit of the vertices. A file in centimetres needs it. */
static double unit_for(double scale)
{
    double unit = 1;
    while (unit * 1.5 <= scale) unit *= 2;
    while (unit * 0.75 > scale) unit /= 2;
    return unit;
}

static bool can_share(const shape_site *site, cooked_forms *shared)
{
    const dvec size = dvec_abs(site->split.scale);
    if (shared->unit == 0) shared->unit = unit_for(dvec_largest(size));
    return !site->split.sheared && double_min(double_min(size.x, size.y), size.z) * MOST_SHARED_SCALE >= shared->unit &&
           dvec_largest(size) <= MOST_SHARED_SCALE * shared->unit;
}

bool ls_gltf_form_cooked(importer *in, shape_site *site, geometry_form form, geometry_source *add, const void *source,
                         cooked_forms *shared)
{
    cooked_forms own = {0}, *forms = shared && can_share(site, shared) ? shared : &own;
    affine local = AFFINE_IDENTITY, global = AFFINE_IDENTITY;
    if (forms == &own) {
        const affine into_shape = ls_gltf_into_frame(site->local.origin, site->split.rotation);
        local = ls_gltf_compose(&into_shape, &site->local);
        global = ls_gltf_compose(&into_shape, &site->global);
    } else {
        local.basis = dmat_scaled(DMAT_IDENTITY, dvec_of(forms->unit, forms->unit, forms->unit));
        site->def.scale = narrow_vec(dvec_scale(site->split.scale, 1 / forms->unit));
    }
    if (!forms->tried[form]) {
        gltf_soup soup = {0};
        add(in, source, &soup, &local, &global);
        const cooking cooked = cook(in, form, &soup);
        ls_gltf_arena_clear(&in->reader->scratch);
        forms->assets[form] = cooked.asset;
        forms->remarks[form] = cooked.remark;
        forms->tried[form] = true;
    }
    if (forms->remarks[form]) ls_gltf_remark(in, "%s", forms->remarks[form]);
    ls_asset_info info = {.size = sizeof info};
    if (!forms->assets[form] || ls_asset_get_info(forms->assets[form], &info) != LS_OK) return false;
    site->def.type = info.shape_type;
    site->def.asset = forms->assets[form];
    return true;
}
