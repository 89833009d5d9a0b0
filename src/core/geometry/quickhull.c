#include "core/geometry/quickhull.h"

typedef struct builder {
    ls_quickhull *hull;
    const ls_grid_point *points;
    uint32_t *links; /* each point's successor in the list that it is in */
} builder;

static uint32_t farthest_from(const ls_grid_point *points, uint32_t count, ls_grid_point from, float *distance)
{
    uint32_t farthest = 0;
    *distance = 0.0f;
    for (uint32_t i = 0; i < count; ++i) {
        const float length = vec3_length(grid_offset(points[i], from));
        if (length <= *distance) continue;
        *distance = length;
        farthest = i;
    }
    return farthest;
}

ls_hull_seed ls_quickhull_seed(const ls_grid_point *points, uint32_t count)
{
    ls_hull_seed seed = {0};
    seed.points[0] = farthest_from(points, count, points[0], &seed.length);
    seed.points[1] = farthest_from(points, count, points[seed.points[0]], &seed.length);
    if (seed.length == 0.0f) return seed;

    const ls_grid_point first = points[seed.points[0]], second = points[seed.points[1]];
    for (uint32_t i = 0; i < count; ++i) {
        const float width = vec3_length(grid_area_vector(grid_area(first, second, points[i]))) / seed.length;
        if (width <= seed.width) continue;
        seed.width = width;
        seed.points[2] = i;
    }
    if (seed.width == 0.0f) return seed;

    const ls_grid_area base = grid_area(first, second, points[seed.points[2]]);
    for (uint32_t i = 0; i < count; ++i) {
        const float height = float_abs(grid_volume(base, first, points[i])) / (seed.length * seed.width);
        if (height <= seed.height) continue;
        seed.height = height;
        seed.points[3] = i;
    }
    return seed;
}

static void place_triangle(ls_quickhull *hull, ls_hull_triangle triangle)
{
    for (uint32_t i = 0; i < 3; ++i)
        hull->triangle_at[triangle.corners[i]][triangle.corners[(i + 1) % 3]] = (uint16_t)hull->triangle_count;
    hull->triangles[hull->triangle_count++] = triangle;
}

static void add_triangle(ls_quickhull *hull, uint8_t a, uint8_t b, uint8_t c)
{
    const ls_grid_area area = grid_area(hull->vertices[a], hull->vertices[b], hull->vertices[c]);
    place_triangle(hull, (ls_hull_triangle){.corners = {a, b, c},
                                            .area = area,
                                            .area_size = vec3_length(grid_area_vector(area)),
                                            .first_outside = LS_NONE,
                                            .farthest = LS_NONE});
}

/* Gives the point to the triangle, from `first` on, that it is highest above. It is dropped if above none. */
static void assign_point(const builder *build, uint32_t point, uint32_t first)
{
    ls_quickhull *hull = build->hull;
    ls_hull_triangle *owner = NULL;
    float highest = 0.0f;
    for (uint32_t i = first; i < hull->triangle_count; ++i) {
        const float height = quickhull_height(hull, &hull->triangles[i], build->points[point]);
        if (height <= highest) continue;
        highest = height;
        owner = &hull->triangles[i];
    }
    if (!owner) return;
    build->links[point] = owner->first_outside;
    owner->first_outside = point;
    if (highest <= owner->farthest_height) return;
    owner->farthest_height = highest;
    owner->farthest = point;
}

static uint8_t free_slot(const ls_quickhull *hull)
{
    bool used[LS_HULL_SLOTS] = {false};
    for (uint32_t i = 0; i < hull->triangle_count; ++i)
        for (uint32_t k = 0; k < 3; ++k) used[hull->triangles[i].corners[k]] = true;
    uint8_t slot = 0;
    while (used[slot]) ++slot;
    return slot;
}

/* Removes the seen triangles, and returns the list of their points. */
static uint32_t remove_seen(const builder *build)
{
    ls_quickhull *hull = build->hull;
    const uint32_t count = hull->triangle_count;
    uint32_t orphans = LS_NONE;
    hull->triangle_count = 0;
    for (uint32_t i = 0; i < count; ++i) {
        if (!hull->triangles[i].seen) {
            place_triangle(hull, hull->triangles[i]);
            continue;
        }
        for (uint32_t point = hull->triangles[i].first_outside, next = 0; point != LS_NONE; point = next) {
            next = build->links[point];
            build->links[point] = orphans;
            orphans = point;
        }
    }
    return orphans;
}

static void add_vertex(const builder *build, ls_grid_point apex)
{
    ls_quickhull *hull = build->hull;
    /* Coplanar triangles go too, so that no vertex is left within a face or an edge. */
    for (uint32_t i = 0; i < hull->triangle_count; ++i)
        hull->triangles[i].seen = quickhull_height(hull, &hull->triangles[i], apex) >= 0.0f;

    uint8_t horizon[LS_HULL_SLOTS][2];
    uint32_t horizon_count = 0;
    for (uint32_t i = 0; i < hull->triangle_count; ++i) {
        const ls_hull_triangle *triangle = &hull->triangles[i];
        for (uint32_t k = 0; k < 3 && triangle->seen; ++k) {
            if (hull->triangles[quickhull_neighbour(hull, triangle, k)].seen) continue;
            horizon[horizon_count][0] = triangle->corners[k];
            horizon[horizon_count++][1] = triangle->corners[(k + 1) % 3];
        }
    }

    const uint32_t orphans = remove_seen(build), first_new = hull->triangle_count;
    const uint8_t slot = free_slot(hull);
    hull->vertices[slot] = apex;
    for (uint32_t i = 0; i < horizon_count; ++i) add_triangle(hull, horizon[i][0], horizon[i][1], slot);
    for (uint32_t point = orphans, next = 0; point != LS_NONE; point = next) {
        next = build->links[point];
        assign_point(build, point, first_new);
    }
}

static void start_tetrahedron(ls_quickhull *hull, const ls_grid_point *points, const ls_hull_seed *seed)
{
    ls_grid_point *at = hull->vertices;
    for (uint32_t i = 0; i < 4; ++i) at[i] = points[seed->points[i]];
    if (grid_volume(grid_area(at[0], at[1], at[2]), at[0], at[3]) > 0.0f) {
        at[1] = points[seed->points[2]];
        at[2] = points[seed->points[1]];
    }
    hull->triangle_count = 0;
    add_triangle(hull, 0, 1, 2);
    add_triangle(hull, 1, 0, 3);
    add_triangle(hull, 2, 1, 3);
    add_triangle(hull, 0, 2, 3);
}

void ls_quickhull_build(ls_quickhull *hull, const ls_grid_point *points, uint32_t count, const ls_hull_seed *seed,
                        float tolerance, uint32_t max_vertices, uint32_t *links)
{
    builder build = {hull, points, NULL};
    build.links = links;
    start_tetrahedron(hull, points, seed);
    for (uint32_t i = 0; i < count; ++i) assign_point(&build, i, 0);

    while (hull->triangle_count < 2 * max_vertices - 4) {
        const ls_hull_triangle *next = &hull->triangles[0];
        for (uint32_t i = 1; i < hull->triangle_count; ++i)
            if (hull->triangles[i].farthest_height > next->farthest_height) next = &hull->triangles[i];
        if (next->farthest_height <= tolerance) return;
        add_vertex(&build, points[next->farthest]);
    }
}
