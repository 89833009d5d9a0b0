/* Going over the lists of neighbours. Sums over a list go by rising number. */
#pragma once
#include "modules/deformable/kernels/point_lanes.h"
#include "modules/deformable/kernels/tally.h"
#include "modules/particles/kernels/order.h"

/* The lists of the lanes that are taken together are interleaved, and so are those of a device's threads. */
#define LS_LIST_STRIDE (LS_LANES > 1 ? LS_LANES : LS_CONSTRAINT_BATCH)

LS_KERNEL uint32_t *first_neighbours(const ls_particle_work *job, uint32_t at)
{
    return job->neighbours + (size_t)(at - at % LS_LIST_STRIDE) * LS_LIST_ROWS + at % LS_LIST_STRIDE;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define LS_EACH_NEIGHBOUR(entries, job, at)                                                   \
    for (const uint32_t *entries = first_neighbours(job, at),                                 \
                        *ls_end = entries + (size_t)(job)->list_lengths[at] * LS_LIST_STRIDE; \
         entries < ls_end; entries += LS_LIST_STRIDE)
/* NOLINTEND(bugprone-macro-parentheses) */

/* From an array whose items have `size` bytes. */
LS_KERNEL void gather_listed(const void *items, size_t size, const uint32_t *entries, lane row[8])
{
    gather_items(items, size / LS_ENTRY_SCALE, entries, 0, row);
}

/* A neighbour: the way from it to the particle, and the float that follows its place. */
typedef struct lane_pair {
    lane3 way;
    lane distance, weight;
} lane_pair;

/* Never 0, so that it can divide. */
LS_KERNEL lane distance_along(lane3 way)
{
    return lane_sqrt(lane3_dot(way, way) + 1e-24f);
}

/* A loop asks for this a turn before it needs it, or it would spend most of its time waiting for the square root. */
LS_KERNEL lane_pair pair_with(const void *items, size_t size, const uint32_t *entries, lane3 place)
{
    lane row[8];
    if (LS_LANES > 1) LS_PREFETCH(entries + (size_t)LS_LIST_ROWS * LS_LIST_STRIDE);
    gather_listed(items, size, entries, row);
    const lane3 way = lane3_sub(place, lane3_at(row));
    const lane_pair pair = {way, distance_along(way), row[3]};
    return pair;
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

LS_KERNEL lane_face gather_faces(const ls_particle_work *job, const uint32_t *entries)
{
    lane row[8];
    gather_listed(job->faces, sizeof(ls_particle_face), entries, row);
    const lane_face face = {lane3_at(row), row[3], lane3_at(row + 4), row[7]};
    return face;
}

LS_KERNEL void numbers_from(uint32_t at, uint32_t numbers[LS_LANES])
{
    LS_EACH_LANE (i) numbers[i] = at + (uint32_t)i;
}

LS_KERNEL lane_face read_faces(const ls_particle_work *job, uint32_t at)
{
    uint32_t entries[LS_LANES];
    LS_EACH_LANE (i) entries[i] = (at + (uint32_t)i) * LS_ENTRY_SCALE;
    return gather_faces(job, entries);
}

/* From 1 at no distance to 0 at two spacings. */
LS_KERNEL lane nearness(const ls_particle_work *job, lane distance)
{
    return lane_max(1.0f - distance * (0.5f / job->spacing), lane_of(0.0f));
}

LS_KERNEL void add_to_moved(const ls_particle_work *job, uint32_t at, lane3 shove)
{
    lane_point point = read_points(job->work.points + at);
    point.moved = lane3_add(point.moved, lane3_stored(lane3_scale(shove, point.inverse_mass)));
    write_points(job->work.points + at, &point);
}

LS_KERNEL void tally_squeeze(ls_squeeze *squeeze, uint32_t phase, lane_mask counted, lane share)
{
    float shares[LS_LANES];
    uint64_t sum = 0;
    lane_store(shares, lane_select(counted, share, lane_of(0.0f)));
    LS_EACH_LANE (i) sum += (uint64_t)fixed_from_float(shares[i]);
    LS_TALLY_ADD(&squeeze->sums[phase], sum);
    LS_TALLY_ADD(&squeeze->counts[phase], count_bits(mask_bits(counted)));
}
