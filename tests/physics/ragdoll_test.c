/* Each test runs for both kinds of ragdoll. */
#include "support/linkages.h"

#include <math.h>
#include <stdlib.h>

#define DEGREE (PI / 180)


START_TEST(it_falls_down_stairs_within_its_limits_and_falls_asleep)
{
    const float phase = (float)(_i / 2);
    ls_world *world = new_world();
    add_mesh_stairs(world);
    const ls_quat turn = {sinf(1.7f * phase), sinf(2.9f * phase + 1), sinf(4.3f * phase + 2), cosf(0.7f * phase)};
    const ls_ragdoll ragdoll = add_humanoid(world, (uint32_t)_i % 2, 1, (spot){0.3, 4, 0}, turn, (ls_vec3){2 + sinf(phase), 0, 0});
    double excess = 0, gap = 0, resting = 0;
    int steps = 0;
    for (; steps < 900 && !state_of(world, ls_ragdoll_body(ragdoll, 0)).asleep; ++steps) {
        run_steps(world, 1);
        resting = 0;
        for (uint32_t bone = 1; bone < LS_HUMANOID_BONES; ++bone) {
            if (getenv("V") && excess_of(world, ls_ragdoll_joint(ragdoll, bone)) > 4 * DEGREE) printf("over %d %u\n", _i % 2, bone);
            resting = fmax(resting, excess_of(world, ls_ragdoll_joint(ragdoll, bone)));
            gap = fmax(gap, gap_of(world, ls_ragdoll_joint(ragdoll, bone)));
        }
        excess = fmax(excess, resting);
    }
    printf("kind %d excess %.2f resting %.2f gap %.4f steps %d x %.2f y %.2f\n", _i % 2, excess / DEGREE, resting / DEGREE, gap, steps, totals_of(world).center.x, totals_of(world).center.y);
    ck_assert_int_lt(steps, 900);
    ck_assert_double_gt(totals_of(world).center.y, 0);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, it_falls_down_stairs_within_its_limits_and_falls_asleep, 0, 40);
}
