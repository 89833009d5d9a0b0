/* Each test runs on every back end that the processor has, against plain C. */
#include "core/base/float_math.h"
#include "core/base/platform.h"
#include "support/expect.h"
#include "support/suite.h"
#include "unit/base/lane_probe.h"
#include "unit/fixed/any_fixed.h"

#define ENTRY(suffix, id) {lane_probe_##suffix, id},
static const struct {
    void (*run)(lane_probe *);
    ls_backend id;
} backends[] = {LS_EACH_BACKEND(ENTRY)};

static float sources[PROBE_WIDTH][ROW_FLOATS], targets[PROBE_WIDTH][ROW_FLOATS];

static int source_row(int index)
{
    return (index * 7 + 3) % PROBE_WIDTH;
}

static void run(int backend, lane_probe *probe)
{
    for (int i = 0; i < PROBE_WIDTH; ++i) {
        probe->sources[i] = sources[source_row(i)];
        probe->targets[i] = targets[i];
    }
    backends[backend].run(probe);
}

static bool same(float a, float b)
{
    return float_to_bits(a) == float_to_bits(b);
}

START_TEST(comparisons_treat_zeros_and_nan_as_c_does)
{
    const float edges[PROBE_WIDTH] = {0.0f,    -0.0f,    1.0f,     -1.0f,     2.0f, 1e-18f, 9e-19f,  -1e-19f,
                                      FLT_MAX, -FLT_MAX, INFINITY, -INFINITY, NAN,  1e-45f, FLT_MIN, 0.1f};
    for (int shift = 0; shift < PROBE_WIDTH; ++shift) {
        lane_probe probe = {0};
        memcpy(probe.a, edges, sizeof edges);
        for (int i = 0; i < PROBE_WIDTH; ++i) probe.b[i] = edges[(i + shift) % PROBE_WIDTH];
        run(_i, &probe);
        for (int i = 0; i < PROBE_WIDTH; ++i) {
            const float a = probe.a[i], b = probe.b[i];
            EXPECT(same(probe.min[i], a < b ? a : b) && same(probe.max[i], a > b ? a : b));
            EXPECT(same(probe.selected[i], a <= b ? a : b) && same(probe.stored[i], float_stored(a)));
            EXPECT(isnan(a) || same(probe.root[i], sqrtf(fabsf(a))));
            EXPECT((probe.less >> i & 1) == (a < b) && (probe.equal >> i & 1) == (a == b));
            EXPECT((probe.unordered >> i & 1) == (isnan(a) || isnan(b)));
        }
    }
}
END_TEST

static void expect_differences(int backend, lane_probe *probe)
{
    run(backend, probe);
    for (int i = 0; i < PROBE_WIDTH; ++i) {
        const ls_fixed exact = probe->to[i] - probe->from[i];
        EXPECT(same(probe->difference[i], float_from_fixed(exact)));
        const double real = (double)exact * 0x1p-32;
        EXPECT(fabs((double)probe->difference[i] - real) <= fabs(real) * (double)FLT_EPSILON);
    }
}

START_TEST(differences_equal_the_scalar_formula_across_every_carry)
{
    const ls_fixed edge = 1000000000 * ONE;
    const ls_fixed edges[PROBE_WIDTH] = {0,    1,        -1,      HALF,     -HALF, ONE - 1, ONE,          ONE + 1,
                                         -ONE, -ONE - 1, 1 - ONE, HALF - 1, edge,  -edge,   edge - 65535, 0x1000001};
    lane_probe probe = {0};
    memcpy(probe.to, edges, sizeof edges);
    for (int shift = 0; shift < PROBE_WIDTH; ++shift) {
        for (int i = 0; i < PROBE_WIDTH; ++i) probe.from[i] = edges[(i + shift) % PROBE_WIDTH];
        expect_differences(_i, &probe);
    }
    ls_random random = ls_random_from_seed(1);
    for (int round = 0; round < 2000; ++round) {
        for (int i = 0; i < PROBE_WIDTH; ++i) {
            probe.from[i] = any_fixed(&random) % edge;
            probe.to[i] = (round % 2 * probe.from[i] + any_fixed(&random) % edge) % edge;
        }
        expect_differences(_i, &probe);
    }
}
END_TEST

START_TEST(gather_transposes_and_scatter_writes_only_its_eight_floats)
{
    for (int i = 0; i < PROBE_WIDTH * ROW_FLOATS; ++i) {
        sources[i / ROW_FLOATS][i % ROW_FLOATS] = (float)i;
        targets[i / ROW_FLOATS][i % ROW_FLOATS] = -1.0f;
    }
    lane_probe probe = {0};
    run(_i, &probe);
    for (int i = 0; i < PROBE_WIDTH; ++i) {
        const float *source = sources[source_row(i)];
        for (int k = 0; k < 8; ++k) EXPECT(probe.gathered[k][i] == source[ROW_SKIP + k]);
        for (int k = 0; k < ROW_FLOATS; ++k)
            EXPECT(targets[i][k] == (k >= ROW_SKIP && k < ROW_SKIP + 8 ? source[k] : -1.0f));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    for (int i = 0; i < (int)LS_COUNT_OF(backends); ++i) {
        if (!ls_processor_runs(backends[i].id)) continue;
        tcase_add_loop_test(tests, comparisons_treat_zeros_and_nan_as_c_does, i, i + 1);
        tcase_add_loop_test(tests, differences_equal_the_scalar_formula_across_every_carry, i, i + 1);
        tcase_add_loop_test(tests, gather_transposes_and_scatter_writes_only_its_eight_floats, i, i + 1);
    }
}
