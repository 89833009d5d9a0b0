#include "fixed/unit_length.h"

ls_fixed_vec3 ls_fixed_vec3_add(ls_fixed_vec3 a, ls_fixed_vec3 b)
{
    return (ls_fixed_vec3){ls_fixed_add(a.x, b.x), ls_fixed_add(a.y, b.y), ls_fixed_add(a.z, b.z)};
}

ls_fixed_vec3 ls_fixed_vec3_sub(ls_fixed_vec3 a, ls_fixed_vec3 b)
{
    return (ls_fixed_vec3){ls_fixed_sub(a.x, b.x), ls_fixed_sub(a.y, b.y), ls_fixed_sub(a.z, b.z)};
}

ls_fixed_vec3 ls_fixed_vec3_scale(ls_fixed_vec3 v, ls_fixed factor)
{
    return (ls_fixed_vec3){ls_fixed_mul(v.x, factor), ls_fixed_mul(v.y, factor), ls_fixed_mul(v.z, factor)};
}

ls_fixed_vec3 ls_fixed_vec3_lerp(ls_fixed_vec3 from, ls_fixed_vec3 to, ls_fixed t)
{
    return (ls_fixed_vec3){ls_fixed_lerp(from.x, to.x, t), ls_fixed_lerp(from.y, to.y, t),
                           ls_fixed_lerp(from.z, to.z, t)};
}

static product_sum exact_dot(ls_fixed_vec3 a, ls_fixed_vec3 b)
{
    product_sum sum = {0};
    sum_add(&sum, a.x, b.x);
    sum_add(&sum, a.y, b.y);
    sum_add(&sum, a.z, b.z);
    return sum;
}

ls_fixed ls_fixed_vec3_dot(ls_fixed_vec3 a, ls_fixed_vec3 b)
{
    return sum_rounded(exact_dot(a, b));
}

/* a * b - c * d */
static ls_fixed difference_of_products(ls_fixed a, ls_fixed b, ls_fixed c, ls_fixed d)
{
    product_sum sum = {0};
    sum_add(&sum, a, b);
    sum_subtract(&sum, c, d);
    return sum_rounded(sum);
}

ls_fixed_vec3 ls_fixed_vec3_cross(ls_fixed_vec3 a, ls_fixed_vec3 b)
{
    return (ls_fixed_vec3){difference_of_products(a.y, b.z, a.z, b.y), difference_of_products(a.z, b.x, a.x, b.z),
                           difference_of_products(a.x, b.y, a.y, b.x)};
}

ls_fixed ls_fixed_vec3_length(ls_fixed_vec3 v)
{
    return with_sign(false, wide_sqrt(exact_dot(v, v).positive));
}

ls_fixed ls_fixed_vec3_distance(ls_fixed_vec3 a, ls_fixed_vec3 b)
{
    return ls_fixed_vec3_length(ls_fixed_vec3_sub(a, b));
}

ls_fixed_vec3 ls_fixed_vec3_normalize(ls_fixed_vec3 v)
{
    ls_fixed parts[4] = {v.x, v.y, v.z, 0};
    make_unit_length(parts);
    return (ls_fixed_vec3){parts[0], parts[1], parts[2]};
}
