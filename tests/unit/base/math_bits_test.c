/* One hash of the fixed-point and float functions, for every platform and float mode. It shows that the bits agree, not
 * that they are right. Games store these results, so a change to it breaks their replays. */
#include "core/base/float_math.h"
#include "support/host_modes.h"
#include "support/suite.h"

#define GOLDEN_HASH UINT64_C(0x287689108118810a)

static void mix(uint64_t *hash, uint64_t value)
{
    ls_random mixer = ls_random_from_seed(*hash ^ value);
    *hash = ls_random_bits(&mixer);
}

static void mix_fixed(uint64_t *hash, const ls_fixed in[4])
{
    static ls_fixed (*const unary[])(ls_fixed) = {ls_fixed_round, ls_fixed_sqrt, ls_fixed_sin,  ls_fixed_cos,
                                                  ls_fixed_tan,   ls_fixed_asin, ls_fixed_acos, ls_fixed_atan,
                                                  ls_fixed_exp,   ls_fixed_log};
    static ls_fixed (*const binary[])(ls_fixed, ls_fixed) = {ls_fixed_mul, ls_fixed_div, ls_fixed_mod, ls_fixed_atan2,
                                                             ls_fixed_pow};
    for (size_t i = 0; i < LS_COUNT_OF(unary); ++i) mix(hash, unary[i](in[0]));
    for (size_t i = 0; i < LS_COUNT_OF(binary); ++i) mix(hash, binary[i](in[0], in[1]));

    const ls_fixed_vec3 v = {in[0], in[1], in[2]};
    const ls_fixed_quat raw = {in[3], in[2], in[1], in[0]}, q = ls_fixed_quat_normalize(raw);
    mix(hash, ls_fixed_quat_rotate(ls_fixed_quat_slerp(q, ls_fixed_quat_from_axis_angle(v, in[3]), in[2]), v).x);
    mix(hash, ls_fixed_quat_slerp(raw, raw, in[0]).w);
    mix(hash, ls_fixed_quat_rotate(raw, v).y);
    mix(hash, ls_fixed_from_double(ls_fixed_to_double(in[0])));

    char text[LS_FIXED_TEXT_SIZE];
    const size_t length = ls_fixed_print(in[0], text);
    for (size_t i = 0; i < length; ++i) mix(hash, (unsigned char)text[i]);
    ls_fixed shortened = 0;
    mix(hash, ls_fixed_parse(text, length - 1, &shortened));
    mix(hash, shortened);
}

static void mix_float(uint64_t *hash, const float in[4], ls_position position)
{
    static float (*const unary[])(float) = {ls_sin, ls_cos, ls_tan, ls_asin, ls_acos, ls_exp, ls_log};
    for (size_t i = 0; i < LS_COUNT_OF(unary); ++i) mix(hash, float_to_bits(unary[i](in[0])));
    mix(hash, float_to_bits(ls_atan2(in[0], in[1])));

    const ls_vec3 v = {in[0], in[1], in[2]};
    const ls_quat q = ls_quat_from_axis_angle(v, in[3]);
    mix(hash, float_to_bits(ls_quat_rotate(ls_quat_mul(q, q), (ls_vec3){in[3], in[2], in[1]}).x));
    mix(hash, float_to_bits(ls_position_difference(ls_position_offset(position, v), (ls_position){1, 2, 3}).y));
}

START_TEST(every_platform_and_float_mode_gives_the_same_bits)
{
    ls_random random = ls_random_from_seed(1);
    uint64_t hash = 0;
    set_host_mode(_i);
    for (int round = 0; round < 4000; ++round) {
        ls_fixed values[4];
        float floats[4];
        for (int i = 0; i < 4; ++i) {
            const ls_fixed limit = LS_FIXED_MAX >> ls_random_below(&random, 63);
            values[i] = ls_random_fixed(&random, -limit, limit);
            floats[i] = round % 2 ? ls_fixed_to_float(values[i]) : float_from_bits((uint32_t)ls_random_bits(&random));
        }
        mix_fixed(&hash, values);
        mix_float(&hash, floats, (ls_position){values[3], values[2], values[1]});
    }
    set_host_mode(0);
    ck_assert_uint_eq(hash, GOLDEN_HASH);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_platform_and_float_mode_gives_the_same_bits, 0, HOST_MODES);
}
