/* Vectors, quaternions and symmetric matrices over any number type. vector.h includes this for floats and
 * lane_vector.h for lanes, so vec3_dot and lane3_dot are one formula. The includer defines the types REAL, VEC, QUAT,
 * MAT and SYM, and the macros R, V, Q, M and S that name their functions. */

typedef struct MAT {
    VEC x, y, z; /* columns */
} MAT;

typedef struct SYM {
    REAL xx, yy, zz, xy, xz, yz;
} SYM;

LS_KERNEL VEC V(of)(REAL x, REAL y, REAL z)
{
    VEC v = {x, y, z};
    return v;
}

LS_KERNEL VEC V(add)(VEC a, VEC b)
{
    return V(of)(a.x + b.x, a.y + b.y, a.z + b.z);
}

LS_KERNEL VEC V(sub)(VEC a, VEC b)
{
    return V(of)(a.x - b.x, a.y - b.y, a.z - b.z);
}

LS_KERNEL VEC V(neg)(VEC v)
{
    return V(of)(-v.x, -v.y, -v.z);
}

LS_KERNEL VEC V(scale)(VEC v, REAL factor)
{
    return V(of)(v.x * factor, v.y * factor, v.z * factor);
}

/* Component by component. */
LS_KERNEL VEC V(mul)(VEC a, VEC b)
{
    return V(of)(a.x * b.x, a.y * b.y, a.z * b.z);
}

LS_KERNEL VEC V(add_scaled)(VEC a, VEC b, REAL factor)
{
    return V(add)(a, V(scale)(b, factor));
}

LS_KERNEL REAL V(dot)(VEC a, VEC b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LS_KERNEL VEC V(cross)(VEC a, VEC b)
{
    return V(of)(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

LS_KERNEL REAL V(length)(VEC v)
{
    return R(sqrt)(V(dot)(v, v));
}

LS_KERNEL VEC V(abs)(VEC v)
{
    return V(of)(R(abs)(v.x), R(abs)(v.y), R(abs)(v.z));
}

LS_KERNEL VEC V(min)(VEC a, VEC b)
{
    return V(of)(R(min)(a.x, b.x), R(min)(a.y, b.y), R(min)(a.z, b.z));
}

LS_KERNEL VEC V(max)(VEC a, VEC b)
{
    return V(of)(R(max)(a.x, b.x), R(max)(a.y, b.y), R(max)(a.z, b.z));
}

LS_KERNEL VEC V(stored)(VEC v)
{
    return V(of)(R(stored)(v.x), R(stored)(v.y), R(stored)(v.z));
}

LS_KERNEL QUAT Q(of)(VEC vector, REAL w)
{
    QUAT q = {vector.x, vector.y, vector.z, w};
    return q;
}

LS_KERNEL VEC Q(vector)(QUAT q)
{
    return V(of)(q.x, q.y, q.z);
}

LS_KERNEL QUAT Q(conjugate)(QUAT q)
{
    return Q(of)(V(neg)(Q(vector)(q)), q.w);
}

LS_KERNEL REAL Q(dot)(QUAT a, QUAT b)
{
    return V(dot)(Q(vector)(a), Q(vector)(b)) + a.w * b.w;
}

/* The rotation b, then a. */
LS_KERNEL QUAT Q(mul)(QUAT a, QUAT b)
{
    const VEC u = Q(vector)(a), v = Q(vector)(b);
    return Q(of)(V(add)(V(add)(V(scale)(v, a.w), V(scale)(u, b.w)), V(cross)(u, v)), a.w * b.w - V(dot)(u, v));
}

/* `q` is not zero. */
LS_KERNEL QUAT Q(normalize)(QUAT q)
{
    const REAL factor = 1.0f / R(sqrt)(Q(dot)(q, q));
    return Q(of)(V(scale)(Q(vector)(q), factor), q.w * factor);
}

LS_KERNEL QUAT Q(stored)(QUAT q)
{
    return Q(of)(V(stored)(Q(vector)(q)), R(stored)(q.w));
}

/* How far the rotation moves `v`. */
LS_KERNEL VEC Q(displace)(QUAT q, VEC v)
{
    const VEC half = V(cross)(Q(vector)(q), v), twice = V(add)(half, half);
    return V(add_scaled)(V(cross)(Q(vector)(q), twice), twice, q.w);
}

LS_KERNEL VEC Q(rotate)(QUAT q, VEC v)
{
    return V(add)(v, Q(displace)(q, v));
}

LS_KERNEL VEC Q(unrotate)(QUAT q, VEC v)
{
    return Q(rotate)(Q(conjugate)(q), v);
}

LS_KERNEL MAT M(from_quat)(QUAT q)
{
    const REAL x = q.x + q.x, y = q.y + q.y, z = q.z + q.z;
    const REAL xx = q.x * x, yy = q.y * y, zz = q.z * z, xy = q.x * y, xz = q.x * z, yz = q.y * z;
    const REAL wx = q.w * x, wy = q.w * y, wz = q.w * z;
    MAT m = {V(of)(1.0f - (yy + zz), xy + wz, xz - wy), V(of)(xy - wz, 1.0f - (xx + zz), yz + wx),
             V(of)(xz + wy, yz - wx, 1.0f - (xx + yy))};
    return m;
}

LS_KERNEL VEC M(apply)(MAT m, VEC v)
{
    return V(add_scaled)(V(add_scaled)(V(scale)(m.x, v.x), m.y, v.y), m.z, v.z);
}

LS_KERNEL VEC M(apply_transposed)(MAT m, VEC v)
{
    return V(of)(V(dot)(m.x, v), V(dot)(m.y, v), V(dot)(m.z, v));
}

LS_KERNEL VEC S(apply)(SYM s, VEC v)
{
    return V(of)(s.xx * v.x + s.xy * v.y + s.xz * v.z, s.xy * v.x + s.yy * v.y + s.yz * v.z,
                 s.xz * v.x + s.yz * v.y + s.zz * v.z);
}

/* The tensor that is `diagonal` along the columns of `axes`. */
LS_KERNEL SYM S(from_axes)(MAT axes, VEC diagonal)
{
    const VEC x = V(of)(axes.x.x, axes.y.x, axes.z.x), y = V(of)(axes.x.y, axes.y.y, axes.z.y);
    const VEC z = V(of)(axes.x.z, axes.y.z, axes.z.z), dx = V(mul)(x, diagonal), dy = V(mul)(y, diagonal);
    SYM s = {V(dot)(dx, x), V(dot)(dy, y), V(dot)(V(mul)(z, diagonal), z), V(dot)(dx, y), V(dot)(dx, z), V(dot)(dy, z)};
    return s;
}

/* The inverse inertia of a body that something holds about that axis, where `free` is 0. */
LS_KERNEL SYM S(lock_axis)(SYM m, VEC column, REAL pivot, REAL free)
{
    const VEC share = V(scale)(column, (1.0f - free) * R(inverse)(pivot));
    const SYM held = {m.xx - share.x * column.x, m.yy - share.y * column.y, m.zz - share.z * column.z,
                      m.xy - share.x * column.y, m.xz - share.x * column.z, m.yz - share.y * column.z};
    return held;
}

LS_KERNEL SYM S(locked)(SYM m, VEC free)
{
    m = S(lock_axis)(m, V(of)(m.xx, m.xy, m.xz), m.xx, free.x);
    m = S(lock_axis)(m, V(of)(m.xy, m.yy, m.yz), m.yy, free.y);
    m = S(lock_axis)(m, V(of)(m.xz, m.yz, m.zz), m.zz, free.z);
    const SYM exact = {m.xx * free.x,          m.yy * free.y,          m.zz * free.z,
                       m.xy * free.x * free.y, m.xz * free.x * free.z, m.yz * free.y * free.z};
    return exact;
}

/* A right-handed frame whose x axis is the unit vector, by the method of Duff et al. (2017). `side` is -1 where the
 * vector's z is negative, and 1 elsewhere. */
LS_KERNEL MAT M(around_side)(VEC axis, REAL side)
{
    const REAL a = -1.0f / (side + axis.z), b = axis.x * axis.y * a;
    MAT m = {axis, V(of)(1.0f + side * axis.x * axis.x * a, side * b, -side * axis.x),
             V(of)(b, side + axis.y * axis.y * a, -axis.y)};
    return m;
}

#undef REAL
#undef VEC
#undef QUAT
#undef MAT
#undef SYM
#undef R
#undef V
#undef Q
#undef M
#undef S
