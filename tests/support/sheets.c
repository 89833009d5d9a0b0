#include "support/sheets.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_TRIANGLES = 1 << 16 };

/* From -1 to 1. */
static float scatter(uint32_t number)
{
    number = (number + 1) * 2654435761U;
    number = (number ^ number >> 15) * 2246822519U;
    return (float)(number >> 16) / 32768.0f - 1.0f;
}

ls_vec3 sheet_point(const sheet_plan *plan, uint32_t point)
{
    const uint32_t column = point % plan->columns, row = point / plan->columns;
    const float jitter = column % (plan->columns - 1) && row % (plan->rows - 1) ? plan->jitter : 0.0f;
    const float u = ((float)column + jitter * scatter(3 * point)) / (float)(plan->columns - 1);
    const float v = ((float)row + jitter * scatter(3 * point + 1)) / (float)(plan->rows - 1);
    return (ls_vec3){plan->corner.x + u * plan->across.x + v * plan->down.x,
                     plan->corner.y + u * plan->across.y + v * plan->down.y,
                     plan->corner.z + u * plan->across.z + v * plan->down.z};
}

ls_asset *cook_sheet(const sheet_plan *plan)
{
    const uint32_t count = plan->columns * plan->rows;
    ls_vec3 *vertices = malloc(count * sizeof *vertices);
    uint32_t *indices = malloc(sizeof *indices * 6 * count);
    ls_mesh_def mesh = {sizeof mesh, count, vertices, indices, NULL, 0};
    for (uint32_t a = 0; a < count; ++a) {
        const uint32_t b = a + 1, c = a + plan->columns, d = c + 1;
        const uint32_t ways[2][6] = {{a, c, b, b, c, d}, {a, c, d, a, d, b}};
        vertices[a] = sheet_point(plan, a);
        if (b % plan->columns == 0 || c >= count) continue;
        memcpy(indices + (size_t)3 * mesh.triangle_count, ways[plan->jitter > 0 && scatter(3 * a + 2) > 0],
               sizeof *ways);
        mesh.triangle_count += 2;
    }
    ls_asset *asset;
    must(ls_cloth_mesh_create(&mesh, NULL, NULL, &asset, NULL));
    free(vertices);
    free(indices);
    return asset;
}

sheet level_sheet(uint32_t side_points, float side, float height)
{
    return (sheet){.plan = {side_points, side_points, {-side / 2, height, -side / 2}, {side, 0, 0}, {0, 0, side}, 0},
                   .def = ls_deformable_default(),
                   .cloth = ls_cloth_default(NULL)};
}

void lay_sheet(ls_world *world, sheet *laid)
{
    laid->world = world;
    laid->cloth.mesh = cook_sheet(&laid->plan);
    must(ls_cloth_create(world, &laid->def, &laid->cloth, &laid->handle));
    ls_asset_release(laid->cloth.mesh);
}

void hold_points(const sheet *laid, ls_body body, uint32_t first, uint32_t stride, uint32_t count)
{
    for (uint32_t point = first; point < first + stride * count; point += stride) {
        const spot at = spot_of(sheet_point(&laid->plan, point));
        const ls_position near = ls_position_from_doubles(at.x, at.y, at.z), origin = laid->def.position;
        must(ls_deformable_attach(laid->world, laid->handle, point, body,
                                  (ls_position){origin.x + near.x, origin.y + near.y, origin.z + near.z}, 0));
    }
}

/* Its arrays last until the next call. */
typedef struct surface {
    uint32_t corner_count;
    const uint32_t *indices;
    cloud points;
} surface;

static surface surface_of(const sheet *laid)
{
    static uint32_t indices[3 * MOST_TRIANGLES];
    return (surface){3 * ls_deformable_triangles(laid->world, laid->handle, indices, MOST_TRIANGLES), indices,
                     cloud_of(laid->world, laid->handle)};
}

static spot corner_of(const surface *mesh, uint32_t corner, uint32_t onward)
{
    return spot_of(mesh->points.positions[mesh->indices[corner - corner % 3 + (corner + onward) % 3]]);
}

static spot minus(spot a, spot b)
{
    return (spot){a.x - b.x, a.y - b.y, a.z - b.z};
}

static spot cross(spot a, spot b)
{
    return (spot){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static double dot(spot a, spot b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static spot rest_of(const sheet *laid, uint32_t point)
{
    return spot_of(sheet_point(&laid->plan, point));
}

stretch stretch_of(const sheet *laid)
{
    const surface mesh = surface_of(laid);
    const uint32_t columns = laid->plan.columns;
    stretch found = {0, 0, -1};
    for (uint32_t i = 0; i < mesh.corner_count; ++i) {
        const double rest =
            distance_between(rest_of(laid, mesh.indices[i]), rest_of(laid, mesh.indices[i - i % 3 + (i + 1) % 3]));
        const double strain = fmax(distance_between(corner_of(&mesh, i, 0), corner_of(&mesh, i, 1)) / rest - 1, 0);
        found.mean += strain / mesh.corner_count;
        found.most = fmax(found.most, strain);
    }
    for (uint32_t column = 0; column < columns; ++column) {
        double now = 0, rest = 0;
        for (uint32_t i = column + columns; i < mesh.points.count; i += columns) {
            now += distance_between(spot_of(mesh.points.positions[i]), spot_of(mesh.points.positions[i - columns]));
            rest += distance_between(rest_of(laid, i), rest_of(laid, i - columns));
        }
        found.column = fmax(found.column, now / rest - 1);
    }
    return found;
}

spot momentum_of(const sheet *laid)
{
    const surface mesh = surface_of(laid);
    spot sum = {0, 0, 0};
    for (uint32_t i = 0; i < mesh.corner_count; ++i) {
        const uint32_t *corners = mesh.indices + (i - i % 3);
        const spot a = rest_of(laid, corners[0]), velocity = spot_of(mesh.points.velocities[mesh.indices[i]]);
        const spot front = cross(minus(rest_of(laid, corners[1]), a), minus(rest_of(laid, corners[2]), a));
        const double mass = (double)laid->cloth.density * sqrt(dot(front, front)) / 6;
        sum = (spot){sum.x + mass * velocity.x, sum.y + mass * velocity.y, sum.z + mass * velocity.z};
    }
    return sum;
}

static double volume(spot a, spot b, spot c, spot d)
{
    return dot(minus(b, a), cross(minus(c, a), minus(d, a)));
}

static uint32_t edges_through(const surface *mesh, uint32_t edges, uint32_t face)
{
    const spot a = corner_of(mesh, face, 0), b = corner_of(mesh, face, 1), c = corner_of(mesh, face, 2);
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3; ++i) {
        const uint32_t from = mesh->indices[edges + i], to = mesh->indices[edges + (i + 1) % 3];
        bool shares = false;
        for (uint32_t k = 0; k < 3; ++k) shares |= mesh->indices[face + k] == from || mesh->indices[face + k] == to;
        const spot p = corner_of(mesh, edges, i), q = corner_of(mesh, edges, i + 1);
        if (shares || volume(a, b, c, p) * volume(a, b, c, q) >= 0) continue;
        const double u = volume(p, q, a, b), v = volume(p, q, b, c), w = volume(p, q, c, a);
        count += u * v > 0 && v * w > 0;
    }
    return count;
}

typedef struct extent {
    spot lower, upper;
    uint32_t first_corner;
} extent;

static int by_lower_x(const void *a, const void *b)
{
    const double first = ((const extent *)a)->lower.x, second = ((const extent *)b)->lower.x;
    return (first > second) - (first < second);
}

uint32_t crossings_in(const sheet *laid)
{
    static extent extents[MOST_TRIANGLES];
    const surface mesh = surface_of(laid);
    const uint32_t count = mesh.corner_count / 3;
    for (uint32_t i = 0; i < count; ++i) {
        const spot a = corner_of(&mesh, 3 * i, 0), b = corner_of(&mesh, 3 * i, 1), c = corner_of(&mesh, 3 * i, 2);
        extents[i] = (extent){{fmin(fmin(a.x, b.x), c.x), fmin(fmin(a.y, b.y), c.y), fmin(fmin(a.z, b.z), c.z)},
                              {fmax(fmax(a.x, b.x), c.x), fmax(fmax(a.y, b.y), c.y), fmax(fmax(a.z, b.z), c.z)},
                              3 * i};
    }
    qsort(extents, count, sizeof *extents, by_lower_x);
    uint32_t crossings = 0;
    for (const extent *a = extents; a < extents + count; ++a)
        for (const extent *b = a + 1; b < extents + count && b->lower.x <= a->upper.x; ++b)
            if (a->lower.z <= b->upper.z && b->lower.z <= a->upper.z && a->lower.y <= b->upper.y &&
                b->lower.y <= a->upper.y)
                crossings += edges_through(&mesh, a->first_corner, b->first_corner) +
                             edges_through(&mesh, b->first_corner, a->first_corner);
    return crossings;
}

double distance_to_sheet(const sheet *laid, spot place)
{
    const surface mesh = surface_of(laid);
    double least = HUGE_VAL;
    for (uint32_t first = 0; first < mesh.corner_count; first += 3) {
        const spot a = corner_of(&mesh, first, 0);
        const spot front = cross(minus(corner_of(&mesh, first, 1), a), minus(corner_of(&mesh, first, 2), a));
        bool is_over = true;
        for (uint32_t i = first; i < first + 3; ++i) {
            const spot side = minus(corner_of(&mesh, i, 1), corner_of(&mesh, i, 0)),
                       to = minus(place, corner_of(&mesh, i, 0));
            const double share = fmin(fmax(dot(side, to) / dot(side, side), 0), 1);
            least = fmin(least, distance_between(to, (spot){share * side.x, share * side.y, share * side.z}));
            is_over &= dot(cross(side, to), front) > 0;
        }
        if (is_over) least = fmin(least, fabs(dot(front, minus(place, a))) / sqrt(dot(front, front)));
    }
    return least;
}

void hold_two_sides(const sheet *cloth)
{
    const uint32_t side = cloth->plan.columns;
    hold_points(cloth, (ls_body){0}, 0, 1, side);
    hold_points(cloth, (ls_body){0}, side * (side - 1), 1, side);
}

void hold_all_round(const sheet *cloth)
{
    const uint32_t side = cloth->plan.columns;
    hold_two_sides(cloth);
    hold_points(cloth, (ls_body){0}, 0, side, side);
    hold_points(cloth, (ls_body){0}, side - 1, side, side);
}

ls_body add_mass(ls_world *world, ls_body_def def, ls_shape_def shape, double mass, double volume)
{
    shape.density = (float)(mass / volume);
    def.linear_damping = def.angular_damping = 0;
    return add_solid(world, def, shape);
}

ls_body add_ball(ls_world *world, ls_body_def def, float radius, double mass)
{
    return add_mass(world, def, ls_shape_sphere(radius), mass, 4.18879 * pow((double)radius, 3));
}
