/* A solid mesh against a plane, or against a convex solid that is larger than it or buried in it. */
#pragma once
#include "core/geometry/solid/face_pair.h"
#include "core/geometry/solid/scout.h"
#include "core/geometry/surface/collide_surface.h"

/* All that is below `level` along `up` is solid. */
LS_KERNEL_ROUTINE void touch_floor(ls_solid_search *search, ls_vec3 up, float level)
{
    const ls_side *side = &search->sides[0];
    const float margin = search->found.limits.margin;
    ls_scout scout;
    scout_slab(&scout, side, solid_bounds(side->geometry), up, -FLT_MAX, level + margin);
    for (ls_face face; scout_next(&scout, &face);)
        for (uint32_t i = 0; i < 3 && vec3_dot(face.normal, up) < 0.0f; ++i) {
            const ls_vec3 corner = face.triangle.corners[i];
            const float height = vec3_dot(corner, up) - level;
            const ls_touch touch = {candidate_of(vec3_add_scaled(corner, up, -0.5f * height), height), up,
                                    face.triangle.number, face.triangle.material};
            if (height <= margin && !touches_repeat(&search->found, &touch)) touches_add(&search->found, &touch);
        }
}

LS_KERNEL_ROUTINE void touch_convex_with_face(ls_solid_search *search, const ls_surface_pair *pair, const ls_face *face)
{
    const ls_limits *limits = &search->found.limits;
    const ls_convex *convex = &pair->solid;
    const float lowest = height_above(face, convex->position) - convex_extent(convex, vec3_neg(face->normal));
    if (lowest - pair->skin > limits->margin) return;
    ls_convex flat;
    convex_place_triangle(&flat, face->triangle.corners);
    const ls_distance found = convex_distance(&flat, convex, face->normal, limits->margin + pair->skin);
    const ls_candidate nearest = between_surfaces(found.on_a, found.normal, found.separation, 0.0f, pair->skin);
    const float cosine = vec3_dot(found.normal, face->normal);
    if (nearest.separation > limits->margin || cosine <= 0.0f) return;
    const ls_vec3 struck = vec3_add(found.on_a, way_to_face(face, found.on_a));
    if (cosine <= LS_PATCH_COSINE && !side_is_exposed(&search->sides[0], struck, found.normal,
                                                      slope_allowed(face, found.normal, LS_CORNER_SLOPE), limits))
        return;
    const ls_near_triangle nearby = {face->triangle, face->normal, lowest - pair->skin, *limits, nearest};
    ls_contact_points points;
    points.count = 0;
    if (convex->type != LS_SHAPE_SPHERE) triangle_points(pair, &nearby, found.normal, &points);
    points_include(&points, nearest, limits);
    for (uint32_t i = 0; i < points.count; ++i) {
        const ls_touch touch = {points.points[i], vec3_neg(found.normal), face->triangle.number,
                                face->triangle.material};
        if (!touches_repeat(&search->found, &touch)) touches_add(&search->found, &touch);
    }
}

/* The normal of the box's face that a ball lies wholly over, or else zero. */
LS_KERNEL ls_vec3 face_under_ball(const ls_convex *box, ls_vec3 middle, float radius)
{
    const ls_vec3 local = convex_to_local(box, middle), beyond = vec3_sub(vec3_abs(local), box->half_extents);
    const bool x = beyond.x > -radius, y = beyond.y > -radius, z = beyond.z > -radius;
    if (x + y + z != 1) return vec3_all(0.0f);
    const ls_vec3 axis = x ? box->axes.x : y ? box->axes.y : box->axes.z;
    return (x ? local.x : y ? local.y : local.z) < 0.0f ? vec3_neg(axis) : axis;
}

/* The convex solid's centre is inside, so the faces that it meets push it no way out. */
LS_KERNEL_ROUTINE void touch_buried_convex(ls_solid_search *search, const ls_surface_pair *pair)
{
    const ls_vec3 center = convex_center(&pair->solid);
    const ls_way_out way = solid_way_out(search->sides[0].geometry, center);
    const ls_vec3 inward = vec3_neg(way.normal);
    const float behind = vec3_dot(vec3_sub(pair->solid.position, center), inward) + convex_extent(&pair->solid, inward);
    const ls_touch touch = {candidate_of(center, -(way.depth + behind + pair->skin)), inward, way.triangle,
                            way.material};
    touches_add(&search->found, &touch);
}

/* `pose` is the convex solid's, in the frame. */
LS_KERNEL_ROUTINE void touch_convex(ls_solid_search *search, const ls_geometry *geometry, const ls_pose *pose)
{
    const ls_geometry *solid = search->sides[0].geometry;
    const float margin = search->found.limits.margin, radius = solid_radius(solid);
    ls_surface_pair pair;
    ls_convex *convex = &pair.solid, ball;
    convex_place(convex, geometry, pose);
    pair.skin = geometry_skin(geometry);
    memset(&ball, 0, sizeof ball);
    ball.type = LS_SHAPE_SPHERE;
    ball.position = solid_middle(solid);
    ball.radius = radius + margin;
    ls_vec3 up = vec3_all(0.0f);
    if (convex->type == LS_SHAPE_BOX) {
        box_crop(convex, pose->rotation, &ball);
        up = face_under_ball(convex, ball.position, ball.radius);
    }
    bool is_floor = vec3_dot(up, up) > 0.0f;
    if (!is_floor) {
        const ls_vec3 guess = vec3_add(vec3_sub(ball.position, convex->position), vec3_of(0.0f, 1e-3f * radius, 0.0f));
        const ls_distance found = convex_distance(convex, &ball, guess, FLT_MAX);
        up = found.normal;
        is_floor = found.separation - pair.skin < -radius;
    }
    const float level = vec3_dot(convex->position, up) + convex_extent(convex, up) + pair.skin;
    if (is_floor) {
        touch_floor(search, up, level);
        return;
    }
    const ls_box own = convex_bounds(convex);
    const ls_box bounds = {vec3_add(own.lower, convex->position), vec3_add(own.upper, convex->position)};
    ls_scout scout;
    scout_slab(&scout, &search->sides[0], box_widened(bounds, vec3_all(pair.skin + margin)), up, -FLT_MAX,
               level + margin);
    for (ls_face face; scout_next(&scout, &face);)
        if (vec3_lowest(triangle_heights(&face.triangle, up)) <= level + margin)
            touch_convex_with_face(search, &pair, &face);
    if (convex->radius <= radius && solid_contains(solid, convex_center(convex))) touch_buried_convex(search, &pair);
}
