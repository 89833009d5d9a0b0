/* Lists of neighbours. The grid proposes, the distance decides, and sums over a list go by rising number. */
#pragma once
#include "modules/deformable/kernels/grid.h"
#include "modules/deformable/kernels/point_lanes.h"
#include "modules/particles/kernels/order.h"

LS_KERNEL uint32_t *first_neighbours(const ls_particle_work *job, uint32_t at)
{
    return job->neighbours + (size_t)(at - at % LS_CONSTRAINT_BATCH) * LS_MAX_NEIGHBOURS + at % LS_CONSTRAINT_BATCH;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define LS_EACH_NEIGHBOUR(numbers, job, at)                                                                  \
    for (const uint32_t *                                                                                    \
             numbers = first_neighbours(job, at),                                                            \
            *ls_end = numbers + (size_t)most_in_lanes((job)->neighbour_counts + (at)) * LS_CONSTRAINT_BATCH; \
         numbers < ls_end; numbers += LS_CONSTRAINT_BATCH)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Writes `first` plus the place of each bit, with no branch, and may write as many as LS_LANES. Returns the new end. */
LS_KERNEL uint32_t *append_set_bits(uint32_t *end, uint32_t first, uint32_t bits)
{
#if LS_LANES == 1
    *end = first;
    return end + bits;
#else
    typedef uint32_t four __attribute__((vector_size(16)));
    static const four places[16] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                    {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    LS_UNROLL for (uint32_t at = 0; at < LS_LANES; at += 4)
    {
        const four numbers = places[bits >> at & 15] + (first + at);
        memcpy(end, &numbers, sizeof numbers);
        end += counts[bits >> at & 15];
    }
    return end;
#endif
}

/* The lanes go across the candidates. Returns how many it found, itself among them, or one more than is kept. */
LS_KERNEL uint32_t find_neighbours(const ls_particle_work *job, uint32_t at, uint32_t *found)
{
    const size_t column = job->work.padded + LS_CONSTRAINT_BATCH;
    const float *x = job->places, *y = x + column, *z = y + column;
    const lane3 own = lane3_spread(vec3_of(x[at], y[at], z[at]));
    const lane reach = lane_of(job->reach * job->reach);
    uint32_t *end = found;
    if (x[at] == LS_FAR_AWAY) return 0;
    for (uint32_t row = 0; row < LS_GRID_ROWS; ++row) {
        const ls_grid_span span = grid_row(&job->grid, job->cells[at], row);
        for (uint32_t first = span.first; first < span.end; first += LS_LANES) {
            const lane3 way =
                lane3_sub(lane3_of(lane_load(x + first), lane_load(y + first), lane_load(z + first)), own);
            const uint32_t within = (1U << u32_min(span.end - first, LS_LANES)) - 1;
            end = append_set_bits(end, first, mask_bits(lane_less(lane3_dot(way, way), reach)) & within);
            if (end > found + LS_MAX_NEIGHBOURS) return LS_MAX_NEIGHBOURS;
        }
    }
    return (uint32_t)(end - found);
}

LS_KERNEL void list_neighbours(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    uint32_t *lists = first_neighbours(job, at), *counts = job->neighbour_counts + at;
    (void)worker;
    for (uint32_t i = 0; i < LS_LANES; ++i) {
        uint32_t found[LS_MAX_NEIGHBOURS + LS_LANES], kept = 0;
        const uint32_t count = find_neighbours(job, at + i, found);
        for (uint32_t k = 0; k < count; ++k) {
            const uint32_t other = found[k]; /* NOLINT(clang-analyzer-core.uninitialized.Assign): `count` are written */
            lists[kept * LS_CONSTRAINT_BATCH + i] = other;
            kept += other != at + i;
        }
        counts[i] = kept;
    }
    const uint32_t most = most_in_lanes(counts);
    for (uint32_t i = 0; i < LS_LANES; ++i)
        for (uint32_t k = counts[i]; k < most; ++k) lists[k * LS_CONSTRAINT_BATCH + i] = job->work.padded;
}

/* A row of the material of each point from `at` on. */
LS_KERNEL void gather_matter(const ls_particle_work *job, uint32_t at, size_t offset, lane row[8])
{
    const void *rows[LS_LANES];
    LS_EACH_LANE (i) rows[i] = &job->matter[(int32_t)job->work.points[at + (uint32_t)i].material];
    lane_gather(rows, offset, row);
}

#define LS_MATTER(row, member) ((row)[offsetof(ls_matter, member) / sizeof(float) % 8])

/* Where the neighbours see them. Each is a thousandth of a spacing off in a direction of its own, so that two at one
 * place part, and a perfect lattice can fall. */
LS_KERNEL lane3 shown_place(const ls_particle_work *job, uint32_t at, lane3 place)
{
    lane_word id;
    memcpy(&id, LS_WORD_ALIGNED(job->work.ids + at), sizeof id);
    id *= 0x9e3779b1U;
    id = (id ^ id >> 15) * 0x85ebca6bU;
    const lane3 aside = lane3_of(lane_from_word(id), lane_from_word(id << 10), lane_from_word(id << 20));
    return lane3_add_scaled(place, aside, lane_of(job->spacing * (1e-3f / 2147483648.0f)));
}

/* A face has the layout of a point. */
LS_KERNEL void write_faces(const ls_particle_work *job, uint32_t at, lane3 place, lane shove, lane3 moved, lane drag)
{
    const lane_point face = {place, shove, moved, drag};
    void *rows[LS_LANES];
    LS_EACH_LANE (i) rows[i] = job->faces + at + i;
    point_to_rows(rows, &face);
}

typedef struct lane_face {
    lane3 place;
    lane shove;
    lane3 moved;
    lane drag;
} lane_face;

LS_KERNEL lane_face gather_faces(const ls_particle_work *job, const uint32_t *numbers)
{
    lane row[8];
    gather_items(job->faces, sizeof(ls_particle_face), numbers, 0, row);
    const lane_face face = {lane3_at(row), row[3], lane3_at(row + 4), row[7]};
    return face;
}

LS_KERNEL void numbers_from(uint32_t at, uint32_t numbers[LS_LANES])
{
    LS_EACH_LANE (i) numbers[i] = at + (uint32_t)i;
}

LS_KERNEL lane_face read_faces(const ls_particle_work *job, uint32_t at)
{
    uint32_t numbers[LS_LANES];
    numbers_from(at, numbers);
    return gather_faces(job, numbers);
}

/* From 1 at no distance to 0 at two spacings. */
LS_KERNEL lane nearness(const ls_particle_work *job, lane distance)
{
    return lane_max(1.0f - distance * (0.5f / job->spacing), lane_of(0.0f));
}

/* Never 0, so that it can divide. */
LS_KERNEL lane distance_along(lane3 way)
{
    return lane_sqrt(lane3_dot(way, way) + 1e-24f);
}

LS_KERNEL void add_to_moved(const ls_particle_work *job, uint32_t at, lane3 shove)
{
    lane_point point = read_points(job->work.points + at);
    point.moved = lane3_add(point.moved, lane3_stored(lane3_scale(shove, point.inverse_mass)));
    write_points(job->work.points + at, &point);
}
