/* The kernel behind ls_collide_surface. Unless the ground is gentle, it takes the triangles in three rounds, the surest
 * first:
 *
 * 1. Those that the solid's lowest point is well over touch with their faces.
 * 2. The rest are measured. They touch with their faces, or with an edge or corner that is exposed.
 * 3. Those whose nearest edge is hidden in the surface push along their own normals, unless a contact from the first
 * two rounds already keeps the solid off them. */
#pragma once
#include "core/geometry/scaled_hull.h"
#include "core/geometry/surface/gentle_ground.h"
#include "core/geometry/surface/triangle_contact.h"

enum { LS_MAX_SHIELDS = 12, LS_MAX_WAITING = 64 };

/* The plane of a sure contact. The solid is no nearer than that contact to anything behind it. */
typedef struct ls_shield {
    ls_plane plane;
    bool is_face;
    ls_vec3 corners[3];
} ls_shield;

typedef struct ls_surface_search {
    ls_surface_pair pair;
    ls_shield shields[LS_MAX_SHIELDS];
    uint32_t shield_count;
    /* Those left for the third round, then new ones. */
    ls_near_triangle waiting[LS_MAX_WAITING];
    uint32_t hidden_count, waiting_count;
    bool overflowed; /* so that some near triangles are not among them */
} ls_surface_search;

typedef enum ls_cover {
    LS_COVER_NONE,
    LS_COVER_BEHIND,   /* it lies behind a shield */
    LS_COVER_FALLING,  /* and falls away from a corner of that face, so that it has no point to add */
    LS_COVER_COPLANAR, /* it continues that face */
} ls_cover;

LS_KERNEL bool shield_has_corner(const ls_shield *shield, ls_vec3 corner)
{
    bool shared = false;
    for (uint32_t i = 0; i < 3; ++i)
        shared |=
            shield->corners[i].x == corner.x && shield->corners[i].y == corner.y && shield->corners[i].z == corner.z;
    return shared;
}

LS_KERNEL_ROUTINE ls_cover cover_of(const ls_surface_search *search, const ls_near_triangle *nearby)
{
    const float tolerance = nearby->limits.tolerance;
    ls_cover cover = LS_COVER_NONE;
    for (uint32_t i = 0; i < search->shield_count; ++i) {
        const ls_shield *shield = &search->shields[i];
        const ls_vec3 heights =
            vec3_sub(triangle_heights(&nearby->triangle, shield->plane.normal), vec3_all(shield->plane.offset));
        if (vec3_highest(heights) > tolerance) continue;
        if (vec3_lowest(heights) >= -tolerance && vec3_dot(nearby->normal, shield->plane.normal) > LS_PATCH_COSINE)
            return LS_COVER_COPLANAR;
        const ls_vec3 *corners = nearby->triangle.corners;
        const bool falls = shield->is_face && vec3_highest(heights) >= -tolerance &&
                           (heights.x < -tolerance || shield_has_corner(shield, corners[0])) &&
                           (heights.y < -tolerance || shield_has_corner(shield, corners[1])) &&
                           (heights.z < -tolerance || shield_has_corner(shield, corners[2]));
        cover = falls || cover == LS_COVER_FALLING ? LS_COVER_FALLING : LS_COVER_BEHIND;
    }
    return cover;
}

/* Whether the triangle's front, near that point, lies under a floor that the solid is on. The sides of closed tiles
 * that are set flush in one mesh do. */
LS_KERNEL_ROUTINE bool is_buried(const ls_surface_search *search, const ls_near_triangle *nearby, ls_vec3 point)
{
    const ls_limits *limits = &nearby->limits;
    const float height = vec3_dot(vec3_sub(point, nearby->triangle.corners[0]), nearby->normal);
    const ls_vec3 probe = vec3_add_scaled(point, nearby->normal, limits->spacing - height);
    for (uint32_t i = 0; i < search->waiting_count; ++i) {
        const ls_near_triangle *above = &search->waiting[i];
        if (vec3_dot(above->normal, nearby->normal) > 0.5f || above->lowest < -limits->margin) continue;
        const float level = vec3_dot(above->triangle.corners[0], above->normal) + limits->tolerance;
        if (vec3_highest(triangle_heights(&nearby->triangle, above->normal)) <= level &&
            is_over_triangle(above, probe, -limits->rounding))
            return true;
    }
    return false;
}

LS_KERNEL_ROUTINE bool is_exposed(const ls_surface_search *search, const ls_near_triangle *nearby, ls_vec3 outward)
{
    const ls_probe probe = probe_off(nearby, outward);
    if (search->overflowed) return !surface_hides(&search->pair, nearby->triangle.number, &probe);
    for (const ls_near_triangle *other = search->waiting; other < search->waiting + search->waiting_count; ++other)
        if (other != nearby && triangle_hides(&other->triangle, &probe)) return false;
    return true;
}

LS_KERNEL_ROUTINE void add_sure_contact(ls_surface_search *search, const ls_near_triangle *nearby, ls_vec3 outward,
                                        bool is_face, const ls_candidate *points, uint32_t count)
{
    patches_add(&search->pair.found, &nearby->triangle, outward, is_face, points, count, &nearby->limits);
    const ls_plane plane = {outward, vec3_highest(triangle_heights(&nearby->triangle, outward))};
    /* Half the room is kept for new planes. */
    const bool is_crowded = search->shield_count >= LS_MAX_SHIELDS / 2;
    bool wanted = search->shield_count < LS_MAX_SHIELDS;
    for (uint32_t i = 0; i < search->shield_count && is_crowded; ++i)
        wanted &= vec3_dot(search->shields[i].plane.normal, outward) <= LS_PATCH_COSINE ||
                  (is_face && !search->shields[i].is_face);
    if (!wanted) return;
    ls_shield *shield = &search->shields[search->shield_count++];
    shield->plane = plane;
    shield->is_face = is_face;
    for (uint32_t i = 0; i < 3; ++i) shield->corners[i] = nearby->triangle.corners[i];
}

LS_KERNEL_ROUTINE void continue_face(ls_surface_search *search, const ls_near_triangle *nearby)
{
    ls_contact_points found;
    triangle_points(&search->pair, nearby, nearby->normal, &found);
    patches_add(&search->pair.found, &nearby->triangle, nearby->normal, true, found.points, found.count,
                &nearby->limits);
}

/* A triangle that bends gently up from a touched face needs no measuring, unless the solid is sunk into it. */
LS_KERNEL_ROUTINE bool touch_as_neighbour(ls_surface_search *search, const ls_near_triangle *nearby)
{
    const ls_vec3 *corners = nearby->triangle.corners;
    bool adjoins = false;
    for (const ls_shield *shield = search->shields; shield < search->shields + search->shield_count && !adjoins;
         ++shield)
        adjoins = shield->is_face && vec3_dot(shield->plane.normal, nearby->normal) > LS_LYING_COSINE &&
                  (shield_has_corner(shield, corners[0]) || shield_has_corner(shield, corners[1]) ||
                   shield_has_corner(shield, corners[2]));
    if (!adjoins || nearby->lowest < -nearby->limits.margin) return false;
    ls_contact_points found;
    triangle_points(&search->pair, nearby, nearby->normal, &found);
    if (candidates_deepest(found.points, found.count) < -4.0f * nearby->limits.tolerance) return false;
    patches_add(&search->pair.found, &nearby->triangle, nearby->normal, true, found.points, found.count,
                &nearby->limits);
    return true;
}

/* The second round. Returns whether the triangle must wait for the third. */
LS_KERNEL_ROUTINE bool touch_outline(ls_surface_search *search, ls_near_triangle *nearby)
{
    const ls_surface_pair *pair = &search->pair;
    const bool is_sphere = pair->solid.type == LS_SHAPE_SPHERE;
    const ls_cover cover = cover_of(search, nearby);
    if (cover == LS_COVER_COPLANAR && !is_sphere) continue_face(search, nearby);
    if (cover >= (is_sphere ? LS_COVER_BEHIND : LS_COVER_FALLING)) return false;
    if (pair->solid.type > LS_SHAPE_CAPSULE && touch_as_neighbour(search, nearby)) return false;

    ls_vec3 outward = measure_triangle(pair, nearby);
    const ls_limits *limits = &nearby->limits;
    if (nearby->nearest.separation > limits->margin || is_buried(search, nearby, nearby->nearest.position))
        return false;
    const float cosine = vec3_dot(outward, nearby->normal);
    /* A sphere's normal is exact, and turns smoothly over a ridge. */
    ls_contact_points found;
    found.count = 0;
    const float needed = nearby->nearest.separation + limits->tolerance;
    if (!is_sphere && nearby->lowest >= nearby->nearest.separation - limits->tolerance)
        triangle_points(pair, nearby, nearby->normal, &found);
    const bool is_face = candidates_deepest(found.points, found.count) <= needed;
    if (is_face)
        outward = nearby->normal;
    else if (cosine < -LS_NORMAL_NOISE || !is_exposed(search, nearby, outward))
        return !is_sphere;
    else if (!is_sphere)
        triangle_points(pair, nearby, outward, &found);
    points_include(&found, nearby->nearest, limits);
    add_sure_contact(search, nearby, outward, is_face, found.points, found.count);
    return false;
}

/* The third round. */
LS_KERNEL_ROUTINE void touch_hidden(ls_surface_search *search, const ls_near_triangle *nearby)
{
    const ls_cover cover = cover_of(search, nearby);
    if (cover == LS_COVER_COPLANAR) continue_face(search, nearby);
    if (cover != LS_COVER_NONE) return;
    const ls_limits *limits = &nearby->limits;
    ls_contact_points found;
    triangle_points(&search->pair, nearby, nearby->normal, &found);
    const float separation = nearby->nearest.separation, deepest = candidates_deepest(found.points, found.count);
    /* What hangs below a triangle without touching it is not lifted, unless it went in through a neighbour. */
    if (separation > limits->tolerance && deepest < 0.0f && !patches_face(&search->pair.found, nearby->normal)) return;
    if (separation < -limits->tolerance && found.count == 0) found.points[found.count++] = nearby->nearest;
    if (deepest <= nearby->lowest + limits->tolerance)
        add_sure_contact(search, nearby, nearby->normal, true, found.points, found.count);
    else
        patches_add(&search->pair.found, &nearby->triangle, nearby->normal, true, found.points, found.count, limits);
}

/* The shortest ways out go first, as they may shield the rest; and among equals, the triangles that overlap most. */
LS_KERNEL_ROUTINE void touch_all_hidden(ls_surface_search *search)
{
    while (search->hidden_count > 0) {
        ls_near_triangle *best = search->waiting;
        for (ls_near_triangle *other = best + 1; other < search->waiting + search->hidden_count; ++other)
            if (other->lowest - best->lowest > 0.01f * (other->nearest.separation - best->nearest.separation))
                best = other;
        touch_hidden(search, best);
        *best = search->waiting[--search->hidden_count];
    }
}

/* The first round. Returns whether it is done with. */
LS_KERNEL_ROUTINE bool touch_face(ls_surface_search *search, const ls_near_triangle *nearby)
{
    const ls_surface_pair *pair = &search->pair;
    const ls_vec3 down = vec3_neg(nearby->normal), lowest = convex_support_point(&pair->solid, down);
    /* A point that is deeper than it is far from an edge may have come in from the side. */
    const float depth = -(nearby->lowest + pair->skin);
    if (depth > nearby->limits.margin ||
        !is_over_triangle(nearby, lowest, depth > nearby->limits.tolerance ? depth : -nearby->limits.rounding))
        return false;
    if (is_buried(search, nearby, lowest)) return true;
    ls_contact_points found;
    found.count = 0;
    if (pair->solid.type != LS_SHAPE_SPHERE) triangle_points(pair, nearby, nearby->normal, &found);
    points_include(&found, between_surfaces(lowest, down, -depth, pair->skin, 0.0f), &nearby->limits);
    add_sure_contact(search, nearby, nearby->normal, true, found.points, found.count);
    return true;
}

LS_KERNEL bool is_under_lowest_point(const ls_surface_pair *pair, const ls_near_triangle *nearby)
{
    return is_over_triangle(nearby, convex_support_point(&pair->solid, vec3_neg(nearby->normal)),
                            -nearby->limits.rounding);
}

/* Runs two rounds, and the third too if more than `hidden_room` would be left for it. */
LS_KERNEL_ROUTINE void settle_waiting(ls_surface_search *search, uint32_t hidden_room)
{
    uint64_t unsure = 0, under = 0, hidden = 0;
    for (uint32_t i = search->hidden_count; i < search->waiting_count; ++i)
        unsure |= (uint64_t)!touch_face(search, &search->waiting[i]) << i;
    /* With no shield yet, a seam just beside the lowest point would pass for an exposed edge if it came first. */
    for (uint64_t left = search->shield_count ? 0 : unsure; left; left &= left - 1)
        under |= (uint64_t)is_under_lowest_point(&search->pair, &search->waiting[lowest_bit(left)]) << lowest_bit(left);
    while (unsure) {
        const uint32_t at = lowest_bit(unsure & under ? unsure & under : unsure);
        hidden |= (uint64_t)touch_outline(search, &search->waiting[at]) << at;
        unsure ^= UINT64_C(1) << at;
    }
    for (; hidden; hidden &= hidden - 1) search->waiting[search->hidden_count++] = search->waiting[lowest_bit(hidden)];
    if (search->hidden_count > hidden_room) touch_all_hidden(search);
    search->waiting_count = search->hidden_count;
}

LS_KERNEL_ROUTINE ls_box convex_bounds(const ls_convex *solid)
{
    const ls_vec3 x = vec3_of(1.0f, 0.0f, 0.0f), y = vec3_of(0.0f, 1.0f, 0.0f), z = vec3_of(0.0f, 0.0f, 1.0f);
    const ls_vec3 upper = vec3_of(convex_extent(solid, x), convex_extent(solid, y), convex_extent(solid, z));
    ls_box box = {vec3_neg(upper), upper};
    if (solid->type == LS_SHAPE_HULL || solid->type == LS_SHAPE_CONE)
        box.lower = vec3_of(-convex_extent(solid, vec3_neg(x)), -convex_extent(solid, vec3_neg(y)),
                            -convex_extent(solid, vec3_neg(z)));
    return box;
}

/* Empties the sieve into the waiting list. */
LS_KERNEL_ROUTINE void sift(ls_surface_search *search, ls_sieve *sieve, uint32_t kept, const ls_limits *limits)
{
    for (kept &= sieve->faced; kept; kept &= kept - 1) {
        if (search->waiting_count == LS_MAX_WAITING) {
            search->overflowed = true;
            settle_waiting(search, LS_MAX_WAITING / 2);
        }
        const uint32_t at = lowest_bit(kept);
        ls_near_triangle *nearby = &search->waiting[search->waiting_count++];
        LS_UNROLL for (uint32_t i = 0; i < 3; ++i) nearby->triangle.corners[i] = sieve_corner(sieve, at, i);
        nearby->triangle.number = sieve->numbers[at];
        nearby->triangle.material = sieve->materials[at];
        nearby->normal = sieve_normal(sieve, at);
        nearby->lowest = sieve->lowest[at];
        nearby->limits = limits_widened(limits, LS_ROUNDING_SHARE * sieve->size[at]);
    }
    sieve->count = 0;
}

LS_KERNEL_ROUTINE void search_surface(ls_surface_search *search, const ls_limits *limits)
{
    const ls_surface_pair *pair = &search->pair;
    ls_sieve sieve;
    sieve_start(&sieve);
    ls_walk walk;
    pair_walk_start(pair,
                    box_widened(convex_bounds(&pair->solid), vec3_all(pair->skin + limits->margin + limits->rounding)),
                    &walk);
    for (bool more = true, first = true; more; first = false) {
        ls_triangle triangle;
        while (sieve.count < LS_SIEVE_SIZE && (more = walk_next(&walk, &triangle))) {
            triangle_scale(&triangle, pair->surface);
            sieve_add(&sieve, &triangle);
        }
        const uint32_t kept = sieve_run(&sieve, &pair->solid, pair->origin, pair->skin, limits->margin);
        if (first && !more &&
            (!kept || (!(kept & sieve.rims) && !walk.met_hole &&
                       touch_gentle_ground(&sieve, kept, &pair->solid, pair->skin,
                                           convex_thickness(&pair->solid, pair->skin), limits, &search->pair.found))))
            return;
        sift(search, &sieve, kept, limits);
    }
    settle_waiting(search, 0);
}

/* See ls_collide_surface_fn. */
LS_KERNEL uint32_t collide_surface(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                   const ls_pose *pose_b, float margin, ls_patch patches[LS_MAX_PATCHES], float *gap)
{
    ls_scaled_hull storage;
    ls_geometry rescaled;
    if (geometry_is_scaled_hull(a)) {
        rescaled = hull_rescale(a, &storage);
        a = &rescaled;
    }
    const ls_mat3 axes = mat3_from_quat_precisely(pose_b->rotation);
    const ls_pose within = pose_of(vec3_all(0.0f), quat_mul(quat_conjugate(pose_b->rotation), pose_a->rotation));
    ls_surface_search search;
    ls_surface_pair *pair = &search.pair;
    convex_place(&pair->solid, a, &within);
    pair->skin = geometry_skin(a);
    pair->surface = b;
    pair->origin = mat3_apply_transposed(axes, vec3_sub(pose_a->position, pose_b->position));
    pair->found.count = search.shield_count = search.hidden_count = search.waiting_count = 0;
    /* Far from the surface's origin, its vertices are only as flat as floats are fine. */
    const float rounding = convex_rounding(&pair->solid) + 0.5f * FLT_EPSILON * vec3_highest(vec3_abs(pair->origin));
    const ls_limits limits =
        limits_of(margin, rounding, pair->solid.radius, convex_thickness(&pair->solid, pair->skin));
    search.overflowed = false;
    search_surface(&search, &limits);
    *gap = margin;
    return patches_finish(&pair->found, a->type != LS_SHAPE_BOX && a->type != LS_SHAPE_HULL, axes, pose_a->position,
                          &limits, patches);
}
