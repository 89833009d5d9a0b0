#include "core/geometry/cast/course.h"
#include "core/geometry/cast/course_lanes.h"
#include "core/geometry/surface/walk.h"

_Static_assert((int)LS_MESH_BRANCHES == LS_COURSE_BOXES, "a node is tested at once");

/* A box on its way, in the asset's frame. */
typedef struct sweep {
    const ls_geometry *geometry;
    const ls_surface_sweep *asked;
    ls_box box;
    ls_vec3 travel, inverse;
    /* A leaf for triangles that are scaled, or come from a height field. */
    float rows[LS_LEAF_ROWS * LS_MESH_LEAF_SIZE];
    uint32_t numbers[LS_MESH_LEAF_SIZE]; /* a height field's do not fit in a tag */
    uint32_t count;
} sweep;

/* Fractions of the travel. */
typedef struct interval {
    float enter, leave;
} interval;

void ls_surface_visit_box(const ls_geometry *surface, ls_box box, ls_triangle_visitor *visit, void *context)
{
    ls_walk walk;
    walk_start(&walk, surface, box_unscaled(surface, box));
    for (ls_triangle triangle; walk_next(&walk, &triangle);) {
        triangle_scale(&triangle, surface);
        if (!visit(context, &triangle)) return;
    }
}

/* These three return false to stop. `numbers` is NULL if the leaf's tags have them. */
static inline bool hand_over(const ls_surface_sweep *asked, ls_leaf leaf, const uint32_t *numbers)
{
    static const uint32_t places[LS_MESH_LEAF_SIZE] = {0, 1, 2, 3, 4, 5, 6, 7};
    float enters[LS_MESH_LEAF_SIZE];
    ls_pending passed[LS_MESH_LEAF_SIZE];
    ls_pending *top = push_sorted(passed, places, asked->screen(asked->context, &leaf, enters), enters);
    while (top > passed && (--top)->distance <= *asked->fraction) {
        ls_triangle triangle;
        leaf_read(leaf, top->child, &triangle);
        if (numbers) triangle.number = numbers[top->child];
        if (!asked->visit(asked->context, &triangle, top->distance)) return false;
    }
    return true;
}

static bool hand_over_collected(sweep *way)
{
    const ls_leaf leaf = {way->rows, way->count, LS_MESH_LEAF_SIZE};
    way->count = 0;
    return !leaf.count || hand_over(way->asked, leaf, way->numbers);
}

static bool collect(sweep *way, ls_triangle *triangle)
{
    triangle_scale(triangle, way->geometry);
    way->numbers[way->count] = triangle->number;
    triangle->number = 0;
    leaf_write(way->rows, LS_MESH_LEAF_SIZE, way->count++, triangle);
    return way->count < LS_MESH_LEAF_SIZE || hand_over_collected(way);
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
    interval during = {0.0f, *way->asked->fraction};
    during = within_slab(during, to_lower.x, to_upper.x, way->inverse.x);
    during = within_slab(during, to_lower.y, to_upper.y, way->inverse.y);
    return within_slab(during, to_lower.z, to_upper.z, way->inverse.z);
}

static bool hand_over_scaled(sweep *way, ls_leaf leaf)
{
    for (uint32_t i = 0; i < leaf.count; ++i) {
        ls_triangle triangle;
        leaf_read(leaf, i, &triangle);
        if (!collect(way, &triangle)) return false;
    }
    return hand_over_collected(way);
}

static void sweep_mesh(sweep *way)
{
    const ls_surface *mesh = way->geometry->surface;
    ls_course_lanes lanes;
    course_spread(&lanes, way->box, way->inverse);
    ls_pending stack[LS_MESH_STACK], *top = stack;
    *top++ = (ls_pending){0.0f, 0};
    while (top > stack) {
        const float limit = *way->asked->fraction;
        if ((--top)->distance > limit) continue;
        if (top->child & LS_MESH_LEAF) {
            const ls_leaf leaf = mesh_leaf(mesh, top->child);
            if (!(way->geometry->scaled ? hand_over_scaled(way, leaf) : hand_over(way->asked, leaf, NULL))) return;
            continue;
        }
        const ls_mesh_node *node = &mesh->nodes[top->child];
        float enters[LS_MESH_BRANCHES];
        const uint32_t bits = boxes_along((const float *)(const void *)node, &lanes, limit, enters);
        top = push_sorted(top, node->branches, bits, enters);
        if (bits) prefetch_branch(mesh, top[-1].child);
        if (bits & (bits - 1)) prefetch_branch(mesh, top[-2].child);
    }
}

/* Starts a walk over the cells that the box passes during the interval. */
static void walk_during(ls_walk *walk, const sweep *way, interval during)
{
    const ls_box moves = box_between(vec3_scale(way->travel, during.enter), vec3_scale(way->travel, during.leave));
    walk_start(walk, way->geometry,
               (ls_box){vec3_add(way->box.lower, moves.lower), vec3_add(way->box.upper, moves.upper)});
}

static inline bool hand_over_cells(sweep *way, ls_walk *walk)
{
    for (ls_triangle triangle; field_walk_next(walk, &triangle);)
        if (!collect(way, &triangle)) return false;
    return hand_over_collected(way);
}

/* Takes the rows or the columns in turn, whichever the box crosses more of. */
static void sweep_field(sweep *way)
{
    const ls_geometry *geometry = way->geometry;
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
        if (during.enter > *way->asked->fraction) return;
        if (during.enter > during.leave) continue;
        walk_during(&walk, way, during);
        const ls_cell_range only = {strip, strip + 1};
        walk_start_cells(&walk, geometry, walk.box, by_rows ? walk.columns : only, by_rows ? only : walk.rows);
        if (!hand_over_cells(way, &walk)) return;
    }
}

void ls_surface_visit_sweep(const ls_geometry *surface, const ls_surface_sweep *asked)
{
    sweep way;
    way.geometry = surface;
    way.asked = asked;
    way.count = 0;
    if (surface->scaled || surface->type == LS_SHAPE_HEIGHT_FIELD) memset(way.rows, 0, sizeof way.rows);
    way.box = box_unscaled(surface, asked->box);
    way.travel = surface->scaled ? vec3_divide(asked->travel, surface->scale) : asked->travel;
    way.inverse = course_along(way.travel).inverse;
    /* Rounding grows with the way to the farthest triangle, however long the travel is. */
    const float farthest = vec3_sum(vec3_add(box_farthest(way.box), box_farthest(surface->surface->bounds)));
    way.box = box_widened(way.box, vec3_all(LS_ROUNDING_SHARE * farthest));
    if (surface->type != LS_SHAPE_HEIGHT_FIELD)
        sweep_mesh(&way);
    else
        sweep_field(&way);
}
