#include "gltf/transform.h"

/* The cosine between two axes that still counts as a right angle; files often hold only floats. */
#define MOST_SKEW 1e-5

affine ls_gltf_compose(const affine *outer, const affine *inner)
{
    const dmat a = outer->basis, b = inner->basis;
    return (affine){{dmat_apply(a, b.x), dmat_apply(a, b.y), dmat_apply(a, b.z)}, affine_apply(outer, inner->origin)};
}

affine ls_gltf_into_frame(dvec position, dquat rotation)
{
    const dmat back = dmat_from_quat(dquat_conjugate(rotation));
    return (affine){back, dvec_neg(dmat_apply(back, position))};
}

dquat ls_gltf_rotation_of(dmat axes)
{
    const dvec x = axes.x, y = axes.y, z = axes.z;
    /* Each is the quaternion times one of its own parts, and the longest has lost least to rounding. */
    const dquat multiples[4] = {{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
                                {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x}};
    dquat best = multiples[0];
    for (int i = 1; i < 4; ++i)
        if (dquat_dot(multiples[i], multiples[i]) > dquat_dot(best, best)) best = multiples[i];
    return dquat_normalize(best);
}

static void undo_mirroring(dvec axes[3], double scale[3], dquat hint)
{
    uint32_t flipped = 0;
    double least = 2;
    for (uint32_t i = 0; i < 3; ++i) {
        const double agreement = dvec_dot(axes[i], dquat_rotate(hint, dvec_axis(i)));
        if (agreement < least) least = agreement, flipped = i;
    }
    axes[flipped] = dvec_neg(axes[flipped]);
    scale[flipped] = -scale[flipped];
}

split_basis ls_gltf_split(dmat basis, dquat hint)
{
    dvec axes[3] = {dvec_unit(basis.x), dvec_unit(basis.y), dvec_unit(basis.z)};
    double scale[3] = {dvec_length(basis.x), dvec_length(basis.y), dvec_length(basis.z)};
    if (dmat_mirrors(basis)) undo_mirroring(axes, scale, hint);
    const dvec skew = {dvec_dot(axes[0], axes[1]), dvec_dot(axes[1], axes[2]), dvec_dot(axes[2], axes[0])};
    split_basis split = {hint, {scale[0], scale[1], scale[2]}, dvec_largest(skew) > MOST_SKEW};

    /* Any two axes that span a plane give the third. */
    for (uint32_t first = 0; first < 3; ++first) {
        const uint32_t second = (first + 1) % 3, third = (first + 2) % 3;
        const dvec normal = dvec_cross(axes[first], axes[second]);
        if (dvec_length(normal) < MOST_SKEW) continue;
        axes[third] = dvec_unit(normal);
        axes[second] = dvec_cross(axes[third], axes[first]);
        split.rotation = ls_gltf_rotation_of((dmat){axes[0], axes[1], axes[2]});
        break;
    }
    return split;
}
