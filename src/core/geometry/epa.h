/* The depth of two overlapping convex solids, by van den Bergen's expanding polytope (2001). */
#pragma once
#include "core/geometry/gjk.h"

enum { LS_EPA_VERTICES = 64, LS_EPA_FACES = 2 * LS_EPA_VERTICES - 4, LS_REFINEMENTS = 8 };

typedef struct ls_epa_face {
    ls_vec3 normal; /* outward */
    float distance;
    uint8_t corners[3];
} ls_epa_face;

/* It lies within the set of B's points less A's. */
typedef struct ls_polytope {
    ls_vec3 corners[LS_EPA_VERTICES], on_a[LS_EPA_VERTICES];
    ls_epa_face faces[LS_EPA_FACES];
    uint32_t corner_count, face_count;
} ls_polytope;

/* Adds the corner that is farthest from the simplex's point, line or plane. False if there is none, as when two
 * segments cross; `normal` is then a direction in which the overlap has no thickness. */
LS_KERNEL_ROUTINE bool simplex_grow(ls_simplex *simplex, const ls_convex *a, const ls_convex *b, float rounding,
                                    ls_vec3 *normal)
{
    const uint32_t count = simplex->count;
    const ls_vec3 base = simplex->corners[0];
    ls_vec3 spanned = count == 1 ? vec3_of(1.0f, 0.0f, 0.0f) : vec3_sub(simplex->corners[1], base);
    if (count == 3) spanned = vec3_cross(spanned, vec3_sub(simplex->corners[2], base));
    if (vec3_dot(spanned, spanned) <= 1e-35f) return false;
    const ls_mat3 frame = mat3_around(vec3_unit(spanned));
    const ls_vec3 directions[3] = {frame.x, frame.y, frame.z};
    uint32_t best = LS_NONE;
    ls_vec3 best_direction = frame.x;
    float farthest = rounding;
    for (uint32_t i = count == 2 ? 2 : 0; i < (count == 3 ? 2U : 6U); ++i) {
        *normal = vec3_scale(directions[i / 2], float_signed_by(1.0f, i));
        simplex_add(simplex, a, b, leading_vertices(a, b, *normal), *normal);
        const float gain = vec3_dot(vec3_sub(base, simplex->corners[--simplex->count]), *normal);
        if (gain <= farthest) continue;
        farthest = gain;
        best = simplex->vertices[count];
        best_direction = *normal;
    }
    if (best != LS_NONE) simplex_add(simplex, a, b, best, best_direction);
    return best != LS_NONE;
}

LS_KERNEL bool epa_face_of(const ls_polytope *polytope, uint32_t i, uint32_t j, uint32_t k, ls_epa_face *face)
{
    const ls_vec3 base = polytope->corners[i];
    const ls_vec3 area = vec3_cross(vec3_sub(polytope->corners[j], base), vec3_sub(polytope->corners[k], base));
    if (vec3_dot(area, area) <= 1e-35f) return false;
    face->normal = vec3_unit(area);
    face->distance = vec3_dot(face->normal, base);
    face->corners[0] = (uint8_t)i;
    face->corners[1] = (uint8_t)j;
    face->corners[2] = (uint8_t)k;
    return true;
}

LS_KERNEL_ROUTINE bool polytope_start(ls_polytope *polytope, const ls_simplex *simplex)
{
    const ls_vec3 *at = simplex->corners;
    const bool mirrored =
        vec3_dot(vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0])), vec3_sub(at[3], at[0])) > 0.0f;
    for (uint32_t i = 0; i < 4; ++i) {
        const uint32_t from = mirrored && i < 2 ? 1 - i : i;
        polytope->corners[i] = at[from];
        polytope->on_a[i] = simplex->on_a[from];
    }
    polytope->corner_count = polytope->face_count = 4;
    return epa_face_of(polytope, 0, 1, 2, &polytope->faces[0]) && epa_face_of(polytope, 1, 0, 3, &polytope->faces[1]) &&
           epa_face_of(polytope, 2, 1, 3, &polytope->faces[2]) && epa_face_of(polytope, 0, 2, 3, &polytope->faces[3]);
}

LS_KERNEL bool epa_face_sees(const ls_epa_face *face, ls_vec3 point, float rounding)
{
    return vec3_dot(face->normal, point) - face->distance > -0.25f * rounding;
}

/* Takes in the corner after its last. False, with its faces as they were, if they would be too many or degenerate. */
LS_KERNEL_ROUTINE bool polytope_expand(ls_polytope *polytope, float rounding)
{
    const uint32_t apex = polytope->corner_count;
    const ls_vec3 point = polytope->corners[apex];
    uint64_t heads[LS_EPA_VERTICES] = {0}; /* of the seen faces' edges, by tail */
    uint32_t kept = 0, added = 0;
    for (uint32_t i = 0; i < polytope->face_count; ++i) {
        const ls_epa_face *face = &polytope->faces[i];
        const bool seen = epa_face_sees(face, point, rounding);
        kept += !seen;
        for (uint32_t k = 0; k < 3 && seen; ++k) heads[face->corners[k]] |= (uint64_t)1 << face->corners[(k + 1) % 3];
    }
    ls_epa_face cone[LS_EPA_VERTICES];
    for (uint32_t tail = 0; tail < apex; ++tail) {
        for (uint64_t bits = heads[tail]; bits; bits &= bits - 1) {
            const uint32_t head = lowest_bit(bits);
            if (heads[head] >> tail & 1) continue;
            if (added == LS_EPA_VERTICES || !epa_face_of(polytope, tail, head, apex, &cone[added++])) return false;
        }
    }
    if (added < 3 || kept + added > LS_EPA_FACES) return false;
    kept = 0;
    for (uint32_t i = 0; i < polytope->face_count; ++i)
        if (!epa_face_sees(&polytope->faces[i], point, rounding)) polytope->faces[kept++] = polytope->faces[i];
    for (uint32_t i = 0; i < added; ++i) polytope->faces[kept + i] = cone[i];
    polytope->face_count = kept + added;
    ++polytope->corner_count;
    return true;
}

/* The point on A under the part of the surface that is nearest `target`. Coplanar faces tie for the nearest plane, so
 * all are searched. */
LS_KERNEL_ROUTINE ls_vec3 polytope_witness(const ls_polytope *polytope, ls_vec3 target)
{
    ls_vec3 on_a = polytope->on_a[0];
    float least = FLT_MAX;
    for (uint32_t i = 0; i < polytope->face_count; ++i) {
        const uint8_t *at = polytope->faces[i].corners;
        ls_vec3 corners[3];
        for (uint32_t k = 0; k < 3; ++k) corners[k] = vec3_sub(polytope->corners[at[k]], target);
        const ls_nearest nearest = nearest_on_triangle(corners, 0, 1, 2);
        if (nearest.square >= least) continue;
        least = nearest.square;
        on_a = vec3_all(0.0f);
        for (uint32_t k = 0; k < 3; ++k) on_a = vec3_add_scaled(on_a, polytope->on_a[at[k]], nearest.weights[k]);
    }
    return on_a;
}

/* Continues from the simplex and result of a gjk_distance that found overlap. If the scratch fills, the normal is the
 * best so far; the separation is always the true one along it. Returns whether it converged. */
LS_KERNEL_ROUTINE bool epa_depth(const ls_convex *a, const ls_convex *b, ls_simplex simplex, ls_distance *result)
{
    const float rounding = convex_rounding(a) + convex_rounding(b);
    ls_polytope polytope;
    bool solid = true;
    while (solid && simplex.count < 4) solid = simplex_grow(&simplex, a, b, rounding, &result->normal);
    result->separation = result->lower_bound = separation_along(a, b, result->normal);
    if (!solid || !polytope_start(&polytope, &simplex)) return !solid;

    bool converged = false;
    while (polytope.corner_count < LS_EPA_VERTICES) {
        const ls_epa_face *nearest = &polytope.faces[0];
        for (uint32_t i = 1; i < polytope.face_count; ++i)
            if (polytope.faces[i].distance < nearest->distance) nearest = &polytope.faces[i];
        const ls_vec3 normal = vec3_neg(nearest->normal);
        simplex_start(&simplex, a, b, normal);
        const float separation = vec3_dot(simplex.corners[0], normal);
        converged = -separation - nearest->distance <= rounding;
        if (separation > result->separation - (converged ? rounding : 0.0f)) {
            result->separation = result->lower_bound = separation;
            result->normal = normal;
        }
        polytope.corners[polytope.corner_count] = simplex.corners[0];
        polytope.on_a[polytope.corner_count] = simplex.on_a[0];
        if (converged || !polytope_expand(&polytope, rounding)) break;
    }
    result->on_a = polytope_witness(&polytope, vec3_scale(result->normal, result->separation));
    return converged;
}

/* Improves an overlap's normal and witness, by parting the two along it and measuring the distance. EPA runs out of
 * corners on round sides, where many directions are nearly as good. */
LS_KERNEL_ROUTINE void refine_depth(const ls_convex *a, const ls_convex *b, ls_distance *found)
{
    const float rounding = convex_rounding(a) + convex_rounding(b);
    for (uint32_t round = 0; round < LS_REFINEMENTS; ++round) {
        ls_convex parted = *b;
        const float room = float_max(50.0f * rounding, -0.01f * found->separation);
        parted.position = vec3_add_scaled(b->position, found->normal, room - found->separation);
        ls_simplex simplex;
        simplex_start(&simplex, a, &parted, found->normal);
        const ls_distance apart = gjk_distance(a, &parted, &simplex, FLT_MAX);
        const float separation = separation_along(a, b, apart.normal), gain = separation - found->separation;
        if (apart.overlap || gain < -4.0f * rounding) return;
        found->normal = apart.normal;
        found->on_a = apart.on_a;
        found->separation = found->lower_bound = separation;
        if (gain <= 4.0f * rounding) return;
    }
}

LS_KERNEL_ROUTINE void overlap_depth(const ls_convex *a, const ls_convex *b, const ls_simplex *simplex,
                                     ls_distance *found)
{
    if (!epa_depth(a, b, *simplex, found)) refine_depth(a, b, found);
}

/* The distance or depth of any two, from a guess at the normal. `cutoff` is as for gjk_distance. */
LS_KERNEL_ROUTINE ls_distance convex_distance(const ls_convex *a, const ls_convex *b, ls_vec3 guess, float cutoff)
{
    ls_simplex simplex;
    simplex_start(&simplex, a, b, guess);
    ls_distance found = gjk_distance(a, b, &simplex, cutoff);
    if (found.overlap) overlap_depth(a, b, &simplex, &found);
    return found;
}
