/* Nodes' transforms. They are composed in doubles, with only + - * / and square roots, so that a shape far from the
 * origin keeps its place in its body. */
#pragma once
#include "core/base/vector.h"

#include <math.h>

typedef struct dvec {
    double x, y, z;
} dvec;

typedef struct dquat {
    double x, y, z, w;
} dquat;

static inline double double_sqrt(double value)
{
    return sqrt(value);
}

static inline double double_abs(double value)
{
    return value < 0 ? -value : value;
}

static inline double double_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double double_max(double a, double b)
{
    return a > b ? a : b;
}

static inline double double_clamp(double value, double least, double most)
{
    return double_min(double_max(value, least), most);
}

static inline double double_inverse(double value)
{
    return value > 0 ? 1 / value : 0;
}

/* Within a float's range. */
static inline double double_stored(double value)
{
    return double_clamp(value, -1e30, 1e30);
}

#define REAL double
#define VEC dvec
#define QUAT dquat
#define MAT dmat
#define SYM dsym
#define R(name) double_##name
#define V(name) dvec_##name
#define Q(name) dquat_##name
#define M(name) dmat_##name
#define S(name) dsym_##name
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdouble-promotion" /* its constants are small whole floats */
#endif
#include "core/base/vector_template.h"
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

#define GLTF_PI 3.14159265358979323846
#define DQUAT_IDENTITY ((dquat){0, 0, 0, 1})
#define DMAT_IDENTITY ((dmat){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
#define AFFINE_IDENTITY ((affine){DMAT_IDENTITY, {0, 0, 0}})

typedef struct affine {
    dmat basis;
    dvec origin;
} affine;

/* A basis as a scale, of which one part is negative if it mirrors, and then a rotation. */
typedef struct split_basis {
    dquat rotation;
    dvec scale;
    bool sheared; /* so that those are only near it */
} split_basis;

static inline float narrow(double value)
{
    return (float)double_stored(value);
}

static inline ls_vec3 narrow_vec(dvec v)
{
    return vec3_of(narrow(v.x), narrow(v.y), narrow(v.z));
}

static inline ls_quat narrow_quat(dquat q)
{
    return quat_of(narrow_vec(dquat_vector(q)), narrow(q.w));
}

static inline dvec widen_vec(ls_vec3 v)
{
    return dvec_of((double)v.x, (double)v.y, (double)v.z);
}

static inline dquat widen_quat(ls_quat q)
{
    return dquat_of(widen_vec(quat_vector(q)), (double)q.w);
}

static inline double dvec_part(dvec v, uint32_t axis)
{
    const double parts[3] = {v.x, v.y, v.z};
    return parts[axis];
}

static inline dvec dvec_axis(uint32_t axis)
{
    return dvec_of(axis == 0, axis == 1, axis == 2);
}

static inline double dvec_largest(dvec v)
{
    return double_max(double_max(double_abs(v.x), double_abs(v.y)), double_abs(v.z));
}

/* Zero stays zero. */
static inline dvec dvec_unit(dvec v)
{
    return dvec_scale(v, double_inverse(dvec_length(v)));
}

static inline dmat dmat_scaled(dmat m, dvec scale)
{
    return (dmat){dvec_scale(m.x, scale.x), dvec_scale(m.y, scale.y), dvec_scale(m.z, scale.z)};
}

static inline bool dmat_mirrors(dmat m)
{
    return dvec_dot(dvec_cross(m.x, m.y), m.z) < 0;
}

static inline dvec affine_apply(const affine *outer, dvec point)
{
    return dvec_add(dmat_apply(outer->basis, point), outer->origin);
}

affine ls_gltf_compose(const affine *outer, const affine *inner);
/* The transform into the frame that lies at that place. */
affine ls_gltf_into_frame(dvec position, dquat rotation);
/* From columns that have unit length and are at right angles. */
dquat ls_gltf_rotation_of(dmat axes);
/* Where mirroring or a scale of zero leaves a choice, the rotation is the one near `hint`. */
split_basis ls_gltf_split(dmat basis, dquat hint);
