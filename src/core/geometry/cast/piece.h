/* What a cast meets, one at a time: a convex solid, a plane, or one triangle of a surface. */
#pragma once
#include "core/geometry/convex.h"
#include "core/geometry/distance.h"
#include "core/geometry/surface/front.h"

/* In its geometry's frame. The solid is its core, grown by its skin. A plane's core is the point at its origin, which
 * stands for it along its normal. */
typedef struct ls_piece {
    const ls_geometry *geometry;
    const ls_triangle *triangle; /* NULL unless the geometry is a surface */
    ls_convex core;
    ls_vec3 center;
    float radius; /* of the core, about the centre */
    float skin;
    float thickness; /* a ball this large about the centre lies within the solid; 0 for a plane */
} ls_piece;

/* The radius of a ball that lies within the solid; 0 for a plane or a surface. */
float ls_geometry_thickness(const ls_geometry *geometry);

void ls_piece_init(ls_piece *piece, const ls_geometry *geometry, const ls_triangle *triangle);

/* A is convex. The poses and the result are in one frame. */
ls_proximity ls_piece_distance(const ls_piece *a, ls_pose pose_a, const ls_piece *b, ls_pose pose_b);

/* The room between them along a unit direction from A to B. They are never nearer than this. */
float ls_piece_room(const ls_piece *a, const ls_pose *pose_a, const ls_piece *b, const ls_pose *pose_b, ls_vec3 normal);

/* Whether A's centre is in front of the triangle, given A's pose in the triangle's frame. */
bool ls_piece_faces(const ls_piece *a, ls_pose pose, const ls_triangle *triangle);

static inline bool boxes_meet(ls_box a, ls_box b)
{
    return vec3_highest(vec3_max(vec3_sub(a.lower, b.upper), vec3_sub(b.lower, a.upper))) <= 0.0f;
}

static inline ls_box box_moved(ls_box box, ls_vec3 offset)
{
    return (ls_box){vec3_add(box.lower, offset), vec3_add(box.upper, offset)};
}

/* `pose` as it is seen from `frame`, where both are given in one frame. */
static inline ls_pose pose_within(ls_pose frame, ls_pose pose)
{
    return pose_of(quat_unrotate(frame.rotation, vec3_sub(pose.position, frame.position)),
                   quat_mul(quat_conjugate(frame.rotation), pose.rotation));
}
