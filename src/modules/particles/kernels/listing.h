/* Makes the lists of neighbours. The grid proposes, and the distance decides. */
#pragma once
#include "modules/deformable/kernels/grid.h"
#include "modules/particles/kernels/neighbours.h"

/* The sorted places from `first` on. */
LS_KERNEL lane3 read_places(const ls_particle_work *job, uint32_t first)
{
    const size_t column = job->work.padded + LS_CONSTRAINT_BATCH;
    const float *x = job->places + first;
    return lane3_of(lane_load(x), lane_load(x + column), lane_load(x + 2 * column));
}

LS_KERNEL lane3 spread_place(const ls_particle_work *job, uint32_t at)
{
    const size_t column = job->work.padded + LS_CONSTRAINT_BATCH;
    return lane3_spread(vec3_of(job->places[at], job->places[column + at], job->places[2 * column + at]));
}

/* A bit for each of the particles from `first` on that is within reach of the place. */
LS_KERNEL uint32_t bits_within_reach(const ls_particle_work *job, uint32_t first, lane3 place)
{
    const lane3 way = lane3_sub(place, read_places(job, first));
    return mask_bits(lane_less(lane3_dot(way, way), lane_of(job->reach * job->reach)));
}

#if LS_LANES == 1

LS_KERNEL void list_neighbours(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    const lane3 place = spread_place(job, at);
    uint32_t *list = first_neighbours(job, at), count = 0;
    (void)worker;
    for (uint32_t row = 0; row < LS_GRID_ROWS && place.x != LS_FAR_AWAY; ++row) {
        const ls_grid_span span = grid_row(&job->grid, job->cells[at], row);
        for (uint32_t other = span.first; other < span.end && count < LS_MAX_NEIGHBOURS; ++other) {
            list[(size_t)count * LS_LIST_STRIDE] = other * LS_ENTRY_SCALE;
            count += bits_within_reach(job, other, place) & (other != at);
        }
    }
    list[(size_t)count * LS_LIST_STRIDE] = job->work.padded * LS_ENTRY_SCALE;
    job->list_lengths[at] = count;
}

#else

/* The lanes go across the candidates, a stretch at a time. The particles of one cell share their stretches. */
enum { LS_MAX_STRETCHES = 96, LS_LIKELY_NEIGHBOURS = 40, LS_FOUND_ROOM = LS_MAX_NEIGHBOURS + 24 };

typedef struct ls_stretches {
    uint32_t count, row, first; /* the last two are where the next would begin */
    uint32_t firsts[LS_MAX_STRETCHES], bits[LS_MAX_STRETCHES];
} ls_stretches;

/* Takes the next ones, and leaves `row` at LS_GRID_ROWS if they are the last. */
LS_KERNEL void take_stretches(const ls_grid *grid, uint32_t cell, ls_stretches *stretches)
{
    uint32_t count = 0, row = stretches->row, first = stretches->first;
    for (; row < LS_GRID_ROWS; ++row, first = 0) {
        const ls_grid_span span = grid_row(grid, cell, row);
        for (first = u32_max(first, span.first); first < span.end && count < LS_MAX_STRETCHES; first += LS_LANES) {
            stretches->firsts[count] = first;
            stretches->bits[count++] = UINT32_MAX;
        }
        if (first < span.end) break;
        if (span.first < span.end) stretches->bits[count - 1] = ((1U << LS_LANES) - 1) >> (first - span.end);
    }
    stretches->count = count, stretches->row = row, stretches->first = first;
}

/* Writes `first` plus the place of each bit, with no branch, and may write as many as LS_LANES. Returns the new end. */
LS_KERNEL uint32_t *append_set_bits(uint32_t *end, uint32_t first, uint32_t bits)
{
#if LS_LANES == 4
    static const lane_word places[16] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                         {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const lane_word numbers = places[bits] + first;
    memcpy(end, &numbers, sizeof numbers);
    return end + counts[bits];
#else
    /* For each byte, the places of its bits, with the lowest in the lowest four bits. */
#define BITS_1(above) (above), (above) << 4
#define BITS_2(above) BITS_1(above), BITS_1((above) << 4 | 1U)
#define BITS_3(above) BITS_2(above), BITS_2((above) << 4 | 2U)
#define BITS_4(above) BITS_3(above), BITS_3((above) << 4 | 3U)
#define BITS_5(above) BITS_4(above), BITS_4((above) << 4 | 4U)
#define BITS_6(above) BITS_5(above), BITS_5((above) << 4 | 5U)
#define BITS_7(above) BITS_6(above), BITS_6((above) << 4 | 6U)
    static const uint32_t places[256] = {BITS_7(0U), BITS_7(7U)};
    typedef uint32_t eight __attribute__((vector_size(32)));
    const eight shifts = {0, 4, 8, 12, 16, 20, 24, 28};
    LS_UNROLL for (uint32_t at = 0; at < LS_LANES; at += 8)
    {
        const uint32_t byte = LS_LANES == 8 ? bits : bits >> at & 255;
        const eight numbers = (places[byte] >> shifts & 7) + (first + at);
        memcpy(end, &numbers, sizeof numbers);
        end += __builtin_popcount(byte);
    }
    return end;
#endif
}

/* Returns how many it keeps: it writes the particle's own number too, unless that comes too late. */
LS_KERNEL uint32_t find_neighbours(const ls_particle_work *job, uint32_t at, ls_stretches *stretches, uint32_t *found)
{
    const lane3 place = spread_place(job, at);
    uint32_t *end = found;
    for (;;) {
        /* In two loops, as some processors hold up each load until they know where the stores before it go. */
        const uint32_t count = stretches->count;
        uint32_t met[LS_MAX_STRETCHES];
        for (uint32_t i = 0; i < count; ++i)
            met[i] = bits_within_reach(job, stretches->firsts[i], place) & stretches->bits[i];
        for (uint32_t i = 0; i < count; ++i) {
            end = append_set_bits(end, stretches->firsts[i], met[i]);
            if (end > found + LS_MAX_NEIGHBOURS) return LS_MAX_NEIGHBOURS;
        }
        if (stretches->row == LS_GRID_ROWS) return (uint32_t)(end - found) - (end > found);
        take_stretches(&job->grid, job->cells[at], stretches);
    }
}

/* Turns each lane's row of numbers into its list, less its own number, and fills it up. */
LS_KERNEL void write_lists(const ls_particle_work *job, uint32_t at, const void *const found[LS_LANES],
                           const uint32_t *counts)
{
    const uint32_t length = most_in_lanes(counts), spare = job->work.padded * LS_ENTRY_SCALE;
    uint32_t *entries = first_neighbours(job, at);
    lane_word own, count;
    LS_EACH_LANE (i) own[i] = at + (uint32_t)i, count[i] = counts[i];
    lane numbers[LS_MAX_NEIGHBOURS + 8];
    for (uint32_t k = 0; k <= length; k += 8) lane_gather(found, k * sizeof(uint32_t), numbers + k);
    for (uint32_t k = 0; k < length; ++k, entries += LS_LIST_STRIDE) {
        const lane_word here = (lane_word)numbers[k], next = (lane_word)numbers[k + 1];
        const lane_word before = (lane_word)(here < own), kept = (lane_word)(k < count);
        const lane_word entry = (((here & before) | (next & ~before)) * LS_ENTRY_SCALE & kept) | (spare & ~kept);
        memcpy(entries, &entry, sizeof entry);
    }
    LS_EACH_LANE (i) entries[i] = spare;
    job->list_lengths[at] = length;
}

LS_KERNEL void list_neighbours(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    uint32_t found[LS_LANES][LS_FOUND_ROOM], counts[LS_LANES], cell = LS_NONE;
    const void *rows[LS_LANES];
    ls_stretches stretches;
    stretches.count = stretches.row = stretches.first = 0;
    (void)worker;
    for (uint32_t i = 0; i < LS_LANES; ++i) {
        prefetch_bytes(first_neighbours(job, at) + (size_t)i * LS_LIKELY_NEIGHBOURS,
                       LS_LIKELY_NEIGHBOURS * sizeof(uint32_t));
        rows[i] = found[i];
        counts[i] = 0;
        if (job->places[at + i] == LS_FAR_AWAY) continue;
        if (job->cells[at + i] != cell) {
            stretches.row = stretches.first = 0;
            take_stretches(&job->grid, job->cells[at + i], &stretches);
            cell = stretches.row == LS_GRID_ROWS ? job->cells[at + i] : LS_NONE;
        }
        counts[i] = find_neighbours(job, at + i, &stretches, found[i]);
    }
    write_lists(job, at, rows, counts);
}

#endif
