#include "core/geometry/surface/folds.h"
#include "core/geometry/surface/walk.h"

typedef struct visitor {
    const ls_geometry *geometry;
    ls_triangle_visitor *visit;
    void *context;
} visitor;

/* A box on its way, in the asset's frame. */
typedef struct sweep {
    visitor to;
    ls_box box;
    ls_vec3 travel, inverse;
    const float *fraction;
} sweep;

/* Fractions of the travel. */
typedef struct interval {
    float enter, leave;
} interval;

static uint8_t field_sharp_edges(const ls_geometry *field, const ls_triangle *triangle)
{
    /* For each edge of a cell's two triangles: the steps to the cell across it, and to the far corner there. */
    static const int8_t steps[2][3][4] = {{{-1, 0, -1, 1}, {0, 0, 1, 1}, {0, -1, 1, -1}},
                                          {{1, 0, 2, 0}, {0, 0, 0, 0}, {0, 1, 0, 2}}};
    const ls_grid_size grid = field->surface->grid;
    const uint32_t column = triangle->number / 2 % (grid.columns - 1), row = triangle->number / 2 / (grid.columns - 1);
    uint32_t sharp = 0;
    for (uint32_t edge = 0; edge < 3; ++edge) {
        const int8_t *step = steps[triangle->number % 2][edge];
        const uint32_t next_column = column + (uint32_t)step[0], next_row = row + (uint32_t)step[1];
        if (next_column >= grid.columns - 1 || next_row >= grid.rows - 1 ||
            field_material(field, next_column, next_row) == LS_HOLE ||
            edge_is_sharp(triangle->corners, edge,
                          field_point(field, column + (uint32_t)step[2], row + (uint32_t)step[3])))
            sharp |= 1U << edge;
    }
    return (uint8_t)sharp;
}

static bool hand_over(const visitor *to, ls_triangle *triangle)
{
    if (to->geometry->type == LS_SHAPE_HEIGHT_FIELD) triangle->sharp_edges = field_sharp_edges(to->geometry, triangle);
    triangle_scale(triangle, to->geometry);
    return to->visit(to->context, triangle);
}

static bool hand_over_all(const visitor *to, ls_walk *walk)
{
    ls_triangle triangle;
    while (walk_next(walk, &triangle))
        if (!hand_over(to, &triangle)) return false;
    return true;
}

void ls_surface_visit_box(const ls_geometry *surface, ls_box box, ls_triangle_visitor *visit, void *context)
{
    ls_walk walk;
    walk_start(&walk, surface, box_unscaled(surface, box));
    hand_over_all(&(visitor){surface, visit, context}, &walk);
}

/* Large but finite for no travel, so that no product with it is NaN. */
static float inverse_of(float travel)
{
    return float_abs(travel) > 1e-25f ? 1.0f / travel : 1e25f;
}

/* Narrows the interval to when the moving box lies across a slab. */
static inline interval within_slab(interval during, float to_lower, float to_upper, float inverse)
{
    const float first = to_lower * inverse, second = to_upper * inverse;
    return (interval){float_max(during.enter, float_min(first, second)),
                      float_min(during.leave, float_max(first, second))};
}

static inline interval within_box(const sweep *way, ls_box box)
{
    const ls_vec3 to_lower = vec3_sub(box.lower, way->box.upper), to_upper = vec3_sub(box.upper, way->box.lower);
    interval during = {0.0f, *way->fraction};
    during = within_slab(during, to_lower.x, to_upper.x, way->inverse.x);
    during = within_slab(during, to_lower.y, to_upper.y, way->inverse.y);
    return within_slab(during, to_lower.z, to_upper.z, way->inverse.z);
}

typedef struct waiting_branch {
    uint32_t branch;
    float enter;
} waiting_branch;

/* Writes the branches that the box meets, the nearest last, and returns how many. */
static uint32_t branches_on_the_way(const sweep *way, const ls_mesh_node *node, waiting_branch *met)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < LS_MESH_BRANCHES && node->branches[i] != LS_MESH_LEAF; ++i) {
        const float *limits = node->limits + i;
        const interval during =
            within_box(way, (ls_box){{limits[0], limits[4], limits[8]}, {-limits[12], -limits[16], -limits[20]}});
        if (during.enter > during.leave) continue;
        uint32_t at = count++;
        for (; at > 0 && met[at - 1].enter < during.enter; --at) met[at] = met[at - 1];
        met[at] = (waiting_branch){node->branches[i], during.enter};
    }
    return count;
}

static void sweep_mesh(const sweep *way)
{
    const ls_surface *mesh = way->to.geometry->surface;
    waiting_branch stack[LS_MESH_STACK];
    stack[0] = (waiting_branch){0, 0.0f};
    for (uint32_t waiting = 1; waiting > 0;) {
        const waiting_branch next = stack[--waiting];
        if (next.enter > *way->fraction) continue;
        if (!(next.branch & LS_MESH_LEAF)) {
            waiting += branches_on_the_way(way, &mesh->nodes[next.branch], stack + waiting);
            continue;
        }
        for (uint32_t i = 0; i < (next.branch & 7); ++i) {
            ls_triangle triangle;
            mesh_triangle(mesh, ((next.branch & ~LS_MESH_LEAF) >> 3) + i, &triangle);
            if (!hand_over(&way->to, &triangle)) return;
        }
    }
}

/* Starts a walk over the cells that the box passes during the interval. */
static void walk_during(ls_walk *walk, const sweep *way, interval during)
{
    const ls_box moves = box_between(vec3_scale(way->travel, during.enter), vec3_scale(way->travel, during.leave));
    walk_start(walk, way->to.geometry,
               (ls_box){vec3_add(way->box.lower, moves.lower), vec3_add(way->box.upper, moves.upper)});
}

/* Takes the rows or the columns in turn, whichever the box crosses more of. */
static void sweep_field(const sweep *way)
{
    const ls_geometry *geometry = way->to.geometry;
    const ls_surface *field = geometry->surface;
    ls_box bounds = field->bounds;
    if (geometry->tile_count) {
        bounds.lower.y = -LS_MAX_SHAPE_SIZE;
        bounds.upper.y = LS_MAX_SHAPE_SIZE;
    }
    const interval whole = within_box(way, bounds);
    if (whole.enter > whole.leave) return;
    ls_walk walk;
    walk_during(&walk, way, whole);
    const bool by_rows = float_abs(way->travel.z) * field->cell_size_x > float_abs(way->travel.x) * field->cell_size_z;
    const bool backwards = (by_rows ? way->inverse.z : way->inverse.x) < 0.0f;
    const ls_cell_range strips = by_rows ? walk.rows : walk.columns;
    const float size = by_rows ? field->cell_size_z : field->cell_size_x;
    for (uint32_t i = strips.first; i < strips.end; ++i) {
        const uint32_t strip = backwards ? strips.end - 1 - (i - strips.first) : i;
        *(by_rows ? &bounds.lower.z : &bounds.lower.x) = (float)strip * size;
        *(by_rows ? &bounds.upper.z : &bounds.upper.x) = (float)(strip + 1) * size;
        const interval during = within_box(way, bounds);
        if (during.enter > *way->fraction) return;
        if (during.enter > during.leave) continue;
        walk_during(&walk, way, during);
        const ls_cell_range only = {strip, strip + 1};
        walk_start_cells(&walk, geometry, walk.box, by_rows ? walk.columns : only, by_rows ? only : walk.rows);
        if (!hand_over_all(&way->to, &walk)) return;
    }
}

void ls_surface_visit_sweep(const ls_geometry *surface, ls_box box, ls_vec3 travel, const float *fraction,
                            ls_triangle_visitor *visit, void *context)
{
    sweep way = {{surface, visit, context}, box_unscaled(surface, box), .fraction = fraction};
    way.travel = vec3_divide(travel, geometry_scale(surface));
    way.inverse = vec3_of(inverse_of(way.travel.x), inverse_of(way.travel.y), inverse_of(way.travel.z));
    /* Rounding grows with the way to the farthest triangle, however long the travel is. */
    const float farthest = vec3_sum(vec3_add(box_farthest(way.box), box_farthest(surface->surface->bounds)));
    way.box = box_widened(way.box, vec3_all(LS_ROUNDING_SHARE * farthest));
    if (surface->type == LS_SHAPE_MESH)
        sweep_mesh(&way);
    else
        sweep_field(&way);
}
