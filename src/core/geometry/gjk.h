/* The distance between two convex solids, by the method of Gilbert, Johnson and Keerthi (1988). */
#pragma once
#include "core/geometry/convex.h"
#include "core/geometry/simplex.h"

enum { LS_GJK_ITERATIONS = 48, LS_GJK_STALLS = 3 };

/* Each corner is a vertex of B less a vertex of A. */
typedef struct ls_simplex {
    ls_vec3 corners[4];
    ls_vec3 on_a[4];
    uint32_t vertices[4]; /* A's number times 256, plus B's */
    uint32_t count;
} ls_simplex;

typedef struct ls_distance {
    ls_vec3 normal;    /* unit, from A to B */
    ls_vec3 on_a;      /* B's nearest point is this plus `separation` times the normal */
    float separation;  /* negative in overlap */
    float lower_bound; /* the separation is at least this, but for rounding */
    bool overlap;      /* or too near to tell; gjk_distance then gives no normal */
    ls_vec3 offset; /* unless they overlap: exactly from on_a to B's point, which on a round side the normal only nearly
                       is */
} ls_distance;

/* `vertices` lead along `direction`, which only a cylinder or cone reads. */
LS_KERNEL void simplex_add(ls_simplex *simplex, const ls_convex *a, const ls_convex *b, uint32_t vertices,
                           ls_vec3 direction)
{
    const ls_vec3 on_a = convex_leading_point(a, vertices >> 8, direction);
    simplex->on_a[simplex->count] = on_a;
    simplex->corners[simplex->count] = vec3_sub(convex_leading_point(b, vertices & 255, vec3_neg(direction)), on_a);
    simplex->vertices[simplex->count++] = vertices;
}

/* The vertices that lead when the two approach along a direction from A to B. */
LS_KERNEL uint32_t leading_vertices(const ls_convex *a, const ls_convex *b, ls_vec3 direction)
{
    return convex_support(a, direction) << 8 | convex_support(b, vec3_neg(direction));
}

LS_KERNEL void simplex_start(ls_simplex *simplex, const ls_convex *a, const ls_convex *b, ls_vec3 direction)
{
    simplex->count = 0;
    simplex_add(simplex, a, b, leading_vertices(a, b, direction), direction);
}

/* Drops the corners with no weight, and returns the weighted point on A. */
LS_KERNEL ls_vec3 simplex_reduce(ls_simplex *simplex, const float weights[4])
{
    ls_vec3 on_a = vec3_all(0.0f);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < simplex->count; ++i) {
        on_a = vec3_add_scaled(on_a, simplex->on_a[i], weights[i]);
        simplex->corners[kept] = simplex->corners[i];
        simplex->on_a[kept] = simplex->on_a[i];
        simplex->vertices[kept] = simplex->vertices[i];
        kept += weights[i] > 0.0f;
    }
    simplex->count = u32_max(kept, 1);
    return on_a;
}

/* Starts from the simplex, which has a corner or more, and leaves in it the nearest features. It may stop once the
 * lower bound passes `cutoff`; `separation` is then only an upper bound. */
LS_KERNEL ls_distance gjk_distance(const ls_convex *a, const ls_convex *b, ls_simplex *simplex, float cutoff)
{
    const float rounding = convex_rounding(a) + convex_rounding(b);
    const bool curved = type_is_curved(a->type) || type_is_curved(b->type);
    ls_distance result = {vec3_of(0.0f, 1.0f, 0.0f), a->position, FLT_MAX, 0.0f, false, vec3_all(0.0f)};
    /* On a round side the normal wanders as it converges, so the one that gave the best bound is kept. */
    ls_vec3 proven = result.normal;
    for (uint32_t iteration = 1, stalls = 0;; ++iteration) {
        const ls_nearest nearest = nearest_on_simplex(simplex->corners, simplex->count);
        const uint32_t vertices = leading_vertices(a, b, nearest.point);
        const float distance = float_sqrt(nearest.square);
        bool repeated = false;
        for (uint32_t i = 0; i < simplex->count; ++i) repeated |= simplex->vertices[i] == vertices;
        /* A flat simplex can send a round far astray, so the nearest round is the one that counts. */
        const bool nearest_yet = distance <= result.separation;
        const ls_vec3 on_a = simplex_reduce(simplex, nearest.weights);
        stalls += distance >= result.separation;
        if (nearest_yet) {
            result.on_a = on_a;
            result.separation = distance;
            result.offset = nearest.point;
        }
        result.overlap = distance <= rounding;
        if (result.overlap) return result;
        const ls_vec3 normal = vec3_scale(nearest.point, 1.0f / distance);
        if (nearest_yet) result.normal = normal;

        simplex_add(simplex, a, b, vertices, nearest.point);
        const float bound = vec3_dot(simplex->corners[simplex->count - 1], normal);
        if (curved && (bound >= result.lower_bound || (nearest_yet && result.lower_bound == 0.0f))) proven = normal;
        result.lower_bound = float_max(result.lower_bound, bound);
        /* A bound near the truth is worth another round, as it lets the caller skip later queries. */
        const bool far_enough = bound > cutoff && bound > 0.8f * distance;
        if ((repeated && !curved) || far_enough || distance - bound <= 0.5f * rounding || stalls == LS_GJK_STALLS ||
            iteration == LS_GJK_ITERATIONS) {
            --simplex->count;
            if (curved) result.normal = proven;
            return result;
        }
    }
}
