/* The kernel behind ls_collide: it sends each pair of types to its routine. */
#pragma once
#include "core/geometry/collide_boxes.h"
#include "core/geometry/collide_core.h"
#include "core/geometry/collide_hulls.h"
#include "core/geometry/collide_round.h"
#include "core/geometry/curved/collide_curved.h"
#include "core/geometry/scaled_hull.h"

/* The types are constants here, so that the compiler drops the other types' branches from what it inlines. */
LS_KERNEL void convex_place_as(ls_convex *convex, uint32_t type, const ls_geometry *geometry, const ls_pose *pose)
{
    ls_geometry known = *geometry;
    known.type = type;
    convex_place_plain(convex, &known, pose);
}

LS_KERNEL void collide_core_as(uint32_t type_a, uint32_t type_b, const ls_geometry *a, const ls_pose *pose_a,
                               const ls_geometry *b, const ls_pose *pose_b, float margin, uint32_t *feature,
                               ls_manifold *manifold)
{
    ls_convex core, solid;
    convex_place_as(&core, type_a, a, pose_a);
    convex_place_as(&solid, type_b, b, pose_b);
    const float rounding = type_b == LS_SHAPE_BOX ? box_crop(&solid, pose_b->rotation, &core) : 0.0f;
    collide_core(&core, a->radius, &solid, margin, feature, manifold);
    manifold->gap = float_max(manifold->gap - rounding, 0.0f);
}

LS_KERNEL_ROUTINE void collide_round_with_polyhedron(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                                     const ls_pose *pose_b, float margin, uint32_t *feature,
                                                     ls_manifold *manifold)
{
    if (a->type == LS_SHAPE_SPHERE)
        collide_core_as(LS_SHAPE_SPHERE, LS_SHAPE_HULL, a, pose_a, b, pose_b, margin, feature, manifold);
    else if (b->type == LS_SHAPE_BOX)
        collide_core_as(LS_SHAPE_CAPSULE, LS_SHAPE_BOX, a, pose_a, b, pose_b, margin, feature, manifold);
    else
        collide_core_as(LS_SHAPE_CAPSULE, LS_SHAPE_HULL, a, pose_a, b, pose_b, margin, feature, manifold);
}

LS_KERNEL_ROUTINE void collide_polyhedra(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                         const ls_pose *pose_b, float margin, uint32_t *feature, ls_manifold *manifold)
{
    ls_convex solid_a, solid_b;
    ls_box_hull box_a, box_b;
    convex_place_plain(&solid_a, a, pose_a);
    convex_place_plain(&solid_b, b, pose_b);
    float rounding = a->type == LS_SHAPE_BOX ? box_crop(&solid_a, pose_a->rotation, &solid_b) : 0.0f;
    if (b->type == LS_SHAPE_BOX) rounding += box_crop(&solid_b, pose_b->rotation, &solid_a);
    if (b->type != LS_SHAPE_BOX || !collide_boxes(&solid_a, &solid_b, margin, feature, manifold)) {
        if (a->type == LS_SHAPE_BOX) box_as_hull(&solid_a, &box_a);
        if (b->type == LS_SHAPE_BOX) box_as_hull(&solid_b, &box_b);
        collide_hulls(&solid_a, &solid_b, margin, feature, manifold);
    }
    manifold->gap = float_max(manifold->gap - rounding, 0.0f);
}

LS_KERNEL_ROUTINE void collide_with_curved(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                           const ls_pose *pose_b, float margin, uint32_t *feature,
                                           ls_manifold *manifold)
{
    if (b->type == LS_SHAPE_PLANE)
        collide_curved_plane(a, pose_a, pose_b, margin, manifold);
    else if (a->type == LS_SHAPE_SPHERE)
        collide_sphere_curved(a, pose_a, b, pose_b, margin, manifold);
    else
        collide_curved(a, pose_a, b, pose_b, margin, feature, manifold);
}

/* Neither is a cylinder, a cone or a scaled hull. */
LS_KERNEL void collide_plain(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b, const ls_pose *pose_b,
                             float margin, uint32_t *feature, ls_manifold *manifold)
{
    if (b->type == LS_SHAPE_SPHERE)
        collide_spheres(a, pose_a, b, pose_b, margin, manifold);
    else if (b->type == LS_SHAPE_PLANE)
        collide_plane(a, pose_a, pose_b, margin, manifold);
    else if (a->type >= LS_SHAPE_BOX)
        collide_polyhedra(a, pose_a, b, pose_b, margin, feature, manifold);
    else if (b->type == LS_SHAPE_CAPSULE && a->type == LS_SHAPE_SPHERE)
        collide_sphere_capsule(a, pose_a, b, pose_b, margin, manifold);
    else if (b->type == LS_SHAPE_CAPSULE)
        collide_capsules(a, pose_a, b, pose_b, margin, manifold);
    else if (b->type == LS_SHAPE_BOX && a->type == LS_SHAPE_SPHERE)
        collide_sphere_box(a, pose_a, b, pose_b, margin, manifold);
    else
        collide_round_with_polyhedron(a, pose_a, b, pose_b, margin, feature, manifold);
}

LS_KERNEL_ROUTINE void collide_unusual(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                       const ls_pose *pose_b, float margin, uint32_t *feature, ls_manifold *manifold)
{
    ls_scaled_hull storage_a, storage_b;
    const ls_geometry plain_a = hull_rescale(a, &storage_a), plain_b = hull_rescale(b, &storage_b);
    if (type_is_curved(a->type) || type_is_curved(b->type))
        collide_with_curved(&plain_a, pose_a, &plain_b, pose_b, margin, feature, manifold);
    else
        collide_plain(&plain_a, pose_a, &plain_b, pose_b, margin, feature, manifold);
}

/* See ls_collide_fn. */
LS_KERNEL void narrow_phase(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b, const ls_pose *pose_b,
                            float margin, uint32_t *feature, ls_manifold *manifold)
{
    if (b->type >= LS_SHAPE_HULL && ((a->scaled | b->scaled) || type_is_curved(a->type) || type_is_curved(b->type)))
        collide_unusual(a, pose_a, b, pose_b, margin, feature, manifold);
    else
        collide_plain(a, pose_a, b, pose_b, margin, feature, manifold);
}
