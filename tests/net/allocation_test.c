/* Allocations fail in turn. LOCKSTEP_NET_STRIDE=1 fails every one. */
#include "net/network.h"

#include <stdlib.h>

START_TEST(creation_fails_cleanly_at_each_allocation)
{
    ls_result result = LS_ERROR_MEMORY;
    uint64_t call = 0;
    while (result == LS_ERROR_MEMORY) {
        test_heap heap = {0};
        const ls_allocator allocator = allocator_of(&heap);
        net_game game = {0};
        ls_world *world = net_game_world(&allocator, 0);
        const uint64_t hash = ls_world_hash(world);
        const ls_match_def def = net_game_def(&game, 0);
        heap.refuse_call = heap.calls + ++call;
        result = ls_match_create(world, &def, &game.match, NULL);
        ck_assert((result == LS_OK) == (game.match != NULL) && ls_world_hash(world) == hash);
        ls_match_destroy(game.match);
        ls_world_destroy(world);
        ck_assert_uint_eq(heap.bytes, 0);
    }
    ck_assert(result == LS_OK && call > 5);
}
END_TEST

/* A join, rollbacks, a desync and a resync. Returns how many allocations the victim made. */
static uint64_t play(uint32_t victim, uint64_t refused, uint32_t *failures)
{
    network *net = network_create(0, 1, 20, 0);
    net->rock_step = 3;
    for (uint32_t seat = 0; seat < 2; ++seat) {
        ls_match_def def = peer_prepare(net, seat);
        def.kept_states = 24;
        def.history_steps = 1024;
        peer_launch(net, &def);
    }
    test_heap *heap = &net->peers[victim].heap;
    const uint64_t before = heap->calls;
    heap->refuse_call = refused ? before + refused : 0;
    run_until_phase(net, 1, LS_MATCH_PLAYING, 3000);
    const uint64_t fault = net->peers[1].game.game_fault = status_of(net, 1).step + 3;
    for (int i = 0; i < 200 && !(status_of(net, 0).desyncs && status_of(net, 1).desyncs); ++i) run_ms(net, 10);
    for (uint32_t seat = 0; seat < 2; ++seat) {
        const ls_match_notice *notice = &net->peers[seat].last_notice[LS_NOTICE_DESYNC];
        EXPECT(notice->step == fault && notice->detail == LS_DIFFERENCE_GAME);
    }
    EXPECT(ls_match_resynchronize(net->peers[1].match, 0) == LS_OK);
    for (int i = 0; i < 200 && net->peers[1].notices[LS_NOTICE_STATE_LOADED] < 2; ++i) run_ms(net, 10);
    finish_together(net);
    const uint64_t calls = heap->calls - before;
    *failures += net->peers[victim].failures;
    network_destroy(net);
    return calls;
}

START_TEST(a_match_takes_up_its_work_after_any_failed_allocation)
{
    uint32_t failures = 0;
    const uint64_t calls = play(_i, 0, &failures);
    const char *chosen = getenv("LOCKSTEP_NET_STRIDE");
#if defined(NDEBUG)
    const uint64_t trials = 150;
#else
    const uint64_t trials = 25;
#endif
    const uint64_t stride = chosen ? strtoul(chosen, NULL, 10) : calls / trials + 1;
    for (uint64_t refused = 1; refused <= calls; refused += stride) play(_i, refused, &failures);
    ck_assert_uint_gt(failures, calls / stride / 2);
}
END_TEST

START_TEST(memory_stays_level_in_a_long_match)
{
    network *net = network_create(0, 3, 50, 10);
    net->unrecorded = true;
    start_founders(net);
    run_ms(net, 20000);
    const size_t warm = net->peers[0].heap.peak;
    run_ms(net, 80000);
    ck_assert_uint_lt(net->peers[0].heap.peak, warm + warm / 10);
    ck_assert_uint_lt(warm, 4 << 20);
    network_destroy(net);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, creation_fails_cleanly_at_each_allocation);
    tcase_add_loop_test(tests, a_match_takes_up_its_work_after_any_failed_allocation, 0, 2);
    tcase_add_test(tests, memory_stays_level_in_a_long_match);
}
