/* Lays chords across a cloth. They start at knots, no two of which are neighbours, and follow the straightest edges. */
#include "core/geometry/cloth.h"

/* A load is carried by chords of each of these lengths in edges, and the short ones also carry it round a curve. */
static const uint32_t chord_edges[] = {24, 8, 3};
/* Each way from a vertex. Air that saw shorter ripples would make them grow. */
enum { SPAN_EDGES = 3 };

/* The cosine of the sharpest turn, and the sine of the steepest edge that counts as lying in a plane. */
#define STRAIGHT_ENOUGH 0.8f
#define FLAT_ENOUGH 0.01f

static ls_vec3 heading_to(const ls_cloth_fans *mesh, uint32_t from, uint32_t to)
{
    const ls_vec3 way = vec3_sub(mesh->vertices[to], mesh->vertices[from]);
    return vec3_scale(way, 1.0f / vec3_length(way));
}

static uint32_t straight_on(const ls_cloth_fans *mesh, uint32_t from, ls_vec3 heading, float least_cosine)
{
    uint32_t best = LS_NONE;
    float most = least_cosine;
    for (uint32_t i = mesh->starts[from]; i < mesh->starts[from + 1]; ++i) {
        const float cosine = vec3_dot(heading, heading_to(mesh, from, mesh->corners[i]));
        if (cosine > most) most = cosine, best = mesh->corners[i];
    }
    return best;
}

/* Over a plane its length is the straight way. Elsewhere it is that of its edges, which is never too short. */
static uint32_t follow(const ls_cloth_fans *mesh, uint32_t start, uint32_t corner, uint32_t most_edges, float *length)
{
    const ls_vec3 heading = heading_to(mesh, start, mesh->corners[corner]);
    const ls_vec3 front = vec3_cross(heading, heading_to(mesh, start, mesh->corners[corner ^ 1]));
    uint32_t end = start;
    bool is_flat = true;
    *length = 0.0f;
    for (uint32_t edges = 0, next = mesh->corners[corner]; edges < most_edges && next != LS_NONE; ++edges) {
        const ls_vec3 last = heading_to(mesh, end, next);
        is_flat &= float_abs(vec3_dot(front, last)) < FLAT_ENOUGH * vec3_length(front);
        *length += vec3_length(vec3_sub(mesh->vertices[next], mesh->vertices[end]));
        end = next;
        next = straight_on(mesh, end, is_flat ? heading : last, STRAIGHT_ENOUGH);
    }
    if (is_flat) *length = vec3_length(vec3_sub(mesh->vertices[end], mesh->vertices[start]));
    return end;
}

static void choose_knots(const ls_cloth_fans *mesh, unsigned char *is_knot)
{
    memset(is_knot, 1, mesh->vertex_count);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; ++vertex)
        for (uint32_t i = mesh->starts[vertex]; is_knot[vertex] && i < mesh->starts[vertex + 1]; ++i)
            is_knot[mesh->corners[i]] = 0;
}

static bool is_repeat(const ls_cloth_fans *mesh, uint32_t vertex, uint32_t corner)
{
    for (uint32_t i = mesh->starts[vertex]; i < corner; ++i)
        if (mesh->corners[i] == mesh->corners[corner]) return true;
    return false;
}

/* A vertex takes only so many, which bounds the colours. */
static bool lay_chords(const ls_cloth_fans *mesh, const unsigned char *is_knot, unsigned char *taken, uint32_t edges,
                       const ls_allocator *allocator, ls_chord_plan *plan)
{
    enum { MOST_AT_VERTEX = 12 };
    for (uint32_t start = 0; start < mesh->vertex_count; ++start)
        for (uint32_t i = mesh->starts[start]; is_knot[start] && i < mesh->starts[start + 1]; ++i) {
            if (taken[start] == MOST_AT_VERTEX || is_repeat(mesh, start, i)) continue;
            float length;
            const uint32_t end = follow(mesh, start, i, edges, &length);
            /* An earlier knot has most likely come the other way. */
            if (end == mesh->corners[i] || (is_knot[end] && end <= start) || taken[end] == MOST_AT_VERTEX) continue;
            ++taken[start], ++taken[end];
            if (!LS_PUSH(allocator, plan->points, start) || !LS_PUSH(allocator, plan->points, end) ||
                !LS_PUSH(allocator, plan->lengths, length))
                return false;
        }
    return true;
}

bool ls_plan_chords(const ls_cloth_fans *mesh, const ls_allocator *allocator, ls_chord_plan *plan)
{
    unsigned char *marks = ls_allocate_zeroed(allocator, mesh->vertex_count, 2);
    if (!marks) return false;
    choose_knots(mesh, marks);
    bool laid = true;
    for (size_t i = 0; i < LS_COUNT_OF(chord_edges) && laid; ++i) {
        memset(marks + mesh->vertex_count, 0, mesh->vertex_count);
        laid = lay_chords(mesh, marks, marks + mesh->vertex_count, chord_edges[i], allocator, plan);
    }
    ls_release(allocator, marks, mesh->vertex_count, 2);
    return laid && ls_colour_constraints(plan->points.items, 2, plan->lengths.count, mesh->vertex_count, allocator,
                                         &plan->order, &plan->starts);
}

void ls_chord_plan_free(ls_chord_plan *plan, const ls_allocator *allocator)
{
    LS_FREE(allocator, plan->points);
    LS_FREE(allocator, plan->lengths);
    LS_FREE(allocator, plan->order);
    LS_FREE(allocator, plan->starts);
}

void ls_fill_chords(const ls_chord_plan *plan, uint32_t vertex_count, ls_chord_batch *batches)
{
    for (uint32_t place = 0; place < plan->order.count; ++place) {
        ls_chord_batch *batch = &batches[place / LS_CONSTRAINT_BATCH];
        const uint32_t chord = plan->order.items[place], at = place % LS_CONSTRAINT_BATCH;
        for (uint32_t i = 0; i < 2; ++i)
            batch->points[i][at] =
                chord == LS_NONE ? spare_point(vertex_count, place) : plan->points.items[2 * chord + i];
        batch->lengths[at] = chord == LS_NONE ? 0.0f : plan->lengths.items[chord];
    }
}

/* Where the way along that heading ends after a few edges, or at the cloth's border. */
static uint32_t span_end(const ls_cloth_fans *mesh, uint32_t from, ls_vec3 heading)
{
    for (uint32_t edges = 0; edges < SPAN_EDGES; ++edges) {
        const uint32_t next = straight_on(mesh, from, heading, 0.5f);
        if (next == LS_NONE) break;
        from = next;
    }
    return from;
}

void ls_fill_spans(const ls_cloth_fans *mesh, ls_span_batch *batches)
{
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; ++vertex) {
        const uint32_t first = mesh->starts[vertex];
        const ls_vec3 along = heading_to(mesh, vertex, mesh->corners[first]);
        ls_vec3 across = along;
        for (uint32_t i = first + 1; i < mesh->starts[vertex + 1]; ++i) {
            const ls_vec3 other = heading_to(mesh, vertex, mesh->corners[i]);
            if (i == first + 1 || float_abs(vec3_dot(along, other)) < float_abs(vec3_dot(along, across)))
                across = other;
        }
        const ls_vec3 headings[4] = {along, vec3_neg(along), across, vec3_neg(across)};
        for (uint32_t i = 0; i < 4; ++i)
            batches[vertex / LS_CONSTRAINT_BATCH].points[i][vertex % LS_CONSTRAINT_BATCH] =
                span_end(mesh, vertex, headings[i]);
    }
}
