#include "core/geometry/distance.h"

#include "core/geometry/epa.h"

static ls_proximity proximity_of(const ls_convex *a, float skin_a, const ls_convex *b, float skin_b)
{
    const ls_distance found = convex_distance(a, b, vec3_sub(convex_center(b), convex_center(a)), FLT_MAX);
    const float skins = skin_a + skin_b;
    const ls_vec3 offset = found.overlap ? vec3_scale(found.normal, found.separation) : found.offset;
    /* The normal to a round side is only nearly along the offset, and a skin would magnify the difference. */
    const ls_vec3 across = found.overlap ? found.normal : vec3_scale(offset, 1.0f / found.separation);
    return (ls_proximity){found.normal, vec3_add_scaled(found.on_a, across, skin_a),
                          vec3_add_scaled(vec3_add(found.on_a, offset), across, -skin_b), found.separation - skins,
                          separation_along(a, b, found.normal) - skins};
}

ls_proximity ls_geometry_distance(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                  const ls_pose *pose_b)
{
    ls_convex solid_a, solid_b;
    convex_place(&solid_a, a, pose_a);
    convex_place(&solid_b, b, pose_b);
    return proximity_of(&solid_a, geometry_skin(a), &solid_b, geometry_skin(b));
}

ls_proximity ls_triangle_distance(const ls_geometry *a, const ls_pose *pose_a, const ls_triangle *triangle)
{
    /* About the solid, so that its distance from the mesh's origin costs no precision. */
    const ls_pose centered = pose_of(vec3_all(0.0f), pose_a->rotation);
    ls_vec3 corners[3];
    for (uint32_t i = 0; i < 3; ++i) corners[i] = vec3_sub(triangle->corners[i], pose_a->position);
    ls_convex solid, flat;
    convex_place(&solid, a, &centered);
    convex_place_triangle(&flat, corners);
    ls_proximity found = proximity_of(&solid, geometry_skin(a), &flat, 0.0f);
    found.on_a = vec3_add(found.on_a, pose_a->position);
    found.on_b = vec3_add(found.on_b, pose_a->position);
    return found;
}
