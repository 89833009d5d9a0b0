/* Covers a cloth's edges with panels. Bending is linear in the points, after Bergou and others (2006). */
#include "core/base/sort.h"
#include "core/geometry/cloth.h"

/* Side i of a triangle runs from its corner i to the next, and is numbered 3 * triangle + i. */
typedef struct mesh_sides {
    const ls_vec3 *vertices;
    const uint32_t *indices;
    ls_u32_array mates; /* the side of the triangle across each, or LS_NONE */
    ls_byte_array taken;
} mesh_sides;

static uint32_t corner_of(const mesh_sides *mesh, uint32_t side, uint32_t onward)
{
    return mesh->indices[side - side % 3 + (side + onward) % 3];
}

/* Where more than two triangles share an edge, they are taken in twos. */
static bool find_mates(mesh_sides *mesh, const ls_allocator *allocator)
{
    const uint32_t count = mesh->mates.count;
    ls_sort_item *items = ls_allocate(allocator, count, 2 * sizeof *items);
    if (!items) return false;
    for (uint32_t side = 0; side < count; ++side) {
        const uint32_t a = corner_of(mesh, side, 0), b = corner_of(mesh, side, 1);
        items[side] = (ls_sort_item){{(uint64_t)u32_min(a, b) << 32 | u32_max(a, b)}, side};
        mesh->mates.items[side] = LS_NONE;
    }
    ls_sort(items, items + count, count);
    for (uint32_t i = 0; i + 1 < count; ++i) {
        const uint32_t a = (uint32_t)items[i].value, b = (uint32_t)items[i + 1].value;
        if (items[i].key[0] != items[i + 1].key[0] || mesh->mates.items[a] != LS_NONE ||
            corner_of(mesh, a, 2) == corner_of(mesh, b, 2))
            continue;
        mesh->mates.items[a] = b;
        mesh->mates.items[b] = a;
    }
    ls_release(allocator, items, count, 2 * sizeof *items);
    return true;
}

/* Within ten degrees. */
static bool faces_right_angle(const mesh_sides *mesh, uint32_t side)
{
    const ls_vec3 apex = mesh->vertices[corner_of(mesh, side, 2)];
    const ls_vec3 a = vec3_sub(mesh->vertices[corner_of(mesh, side, 0)], apex);
    const ls_vec3 b = vec3_sub(mesh->vertices[corner_of(mesh, side, 1)], apex);
    return float_abs(vec3_dot(a, b)) < 0.1736f * vec3_length(a) * vec3_length(b);
}

static bool add_panel(mesh_sides *mesh, uint32_t first, const ls_allocator *allocator, ls_panel_plan *plan)
{
    uint32_t points[6], sides = 0;
    for (uint32_t i = 0; i < 6; ++i) points[i] = mesh->indices[first + i % 3];
    for (uint32_t i = 0; i < 3; ++i) {
        const uint32_t mate = mesh->mates.items[first + i];
        if (mesh->taken.items[first + i]) continue;
        if (mate != LS_NONE) {
            const uint32_t far = corner_of(mesh, mate, 2);
            /* One point cannot be moved twice, so that side is left for another panel. */
            if (far == points[3] || far == points[4]) continue;
            points[3 + i] = far;
            mesh->taken.items[mate] = 1;
            if (faces_right_angle(mesh, first + i) && faces_right_angle(mesh, mate)) sides |= 8U << i;
        }
        mesh->taken.items[first + i] = 1;
        sides |= 1U << i;
    }
    for (uint32_t i = 0; i < 6; ++i)
        if (!LS_PUSH(allocator, plan->points, points[i])) return false;
    return LS_PUSH(allocator, plan->sides, sides);
}

/* Triangles with the most sides left go first. */
static bool cover(mesh_sides *mesh, const ls_allocator *allocator, ls_panel_plan *plan)
{
    unsigned char *taken = mesh->taken.items;
    for (uint32_t side = 0; side < mesh->taken.count; ++side) taken[side] = 0;
    for (int most_taken = 0; most_taken < 3; ++most_taken)
        for (uint32_t first = 0; first < mesh->taken.count; first += 3)
            while (taken[first] + taken[first + 1] + taken[first + 2] <= most_taken)
                if (!add_panel(mesh, first, allocator, plan)) return false;
    return true;
}

bool ls_plan_panels(const ls_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices, uint32_t triangle_count,
                    const ls_allocator *allocator, ls_panel_plan *plan)
{
    mesh_sides mesh = {.vertices = vertices, .indices = indices};
    const uint32_t side_count = 3 * triangle_count;
    const bool done = LS_RESIZE(allocator, mesh.mates, side_count) && LS_RESIZE(allocator, mesh.taken, side_count) &&
                      find_mates(&mesh, allocator) && cover(&mesh, allocator, plan) &&
                      ls_colour_constraints(plan->points.items, 6, plan->sides.count, vertex_count, allocator,
                                            &plan->order, &plan->starts);
    LS_FREE(allocator, mesh.mates);
    LS_FREE(allocator, mesh.taken);
    return done;
}

void ls_panel_plan_free(ls_panel_plan *plan, const ls_allocator *allocator)
{
    LS_FREE(allocator, plan->points);
    LS_FREE(allocator, plan->sides);
    LS_FREE(allocator, plan->order);
    LS_FREE(allocator, plan->starts);
}

/* Scaled so that half its square, times the stiffness, is the energy. */
static void fill_bend(ls_vec3 edge, ls_vec3 near, ls_vec3 far, float bend[4][LS_CONSTRAINT_BATCH], uint32_t at)
{
    const float square = vec3_dot(edge, edge);
    const float near_area = vec3_length(vec3_cross(edge, near)), far_area = vec3_length(vec3_cross(edge, far));
    const float root = float_sqrt(0.5f * (near_area + far_area));
    const float to_near = square / root * float_inverse(near_area), to_far = square / root * float_inverse(far_area);
    const float to_end = -(to_near * vec3_dot(edge, near) + to_far * vec3_dot(edge, far)) / square;
    const float rest =
        vec3_length(vec3_add_scaled(vec3_add_scaled(vec3_scale(edge, to_end), near, to_near), far, to_far));
    bend[0][at] = float_stored(to_end);
    bend[1][at] = float_stored(to_near);
    bend[2][at] = float_stored(to_far);
    /* Under a thousandth of a radian is rounding. */
    bend[3][at] = rest * root > 1e-3f * float_sqrt(square) ? float_stored(rest) : 0.0f;
}

void ls_fill_panels(const ls_panel_plan *plan, const ls_vec3 *vertices, uint32_t vertex_count, ls_panel_batch *batches)
{
    for (uint32_t place = 0; place < plan->order.count; ++place) {
        ls_panel_batch *batch = &batches[place / LS_CONSTRAINT_BATCH];
        const uint32_t panel = plan->order.items[place], at = place % LS_CONSTRAINT_BATCH;
        for (uint32_t i = 0; i < 6; ++i)
            batch->points[i][at] =
                panel == LS_NONE ? spare_point(vertex_count, place) : plan->points.items[6 * panel + i];
        for (uint32_t i = 0; i < 3 && panel != LS_NONE; ++i) {
            const uint32_t *points = plan->points.items + (size_t)6 * panel, sides = plan->sides.items[panel];
            if (!(sides >> i & 1)) continue;
            const ls_vec3 start = vertices[points[i]], edge = vec3_sub(vertices[points[(i + 1) % 3]], start);
            batch->lengths[i][at] = sides >> (3 + i) & 1 ? -vec3_length(edge) : vec3_length(edge);
            if (points[3 + i] != points[i])
                fill_bend(edge, vec3_sub(vertices[points[(i + 2) % 3]], start),
                          vec3_sub(vertices[points[3 + i]], start), batch->bends[i], at);
        }
    }
}
