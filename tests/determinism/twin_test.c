/* A world under random commands, and a twin that meanwhile suffers everything that must change nothing.
 * LOCKSTEP_TWIN_SEEDS=N runs more seeds. */
#include "support/chaos.h"
#include "support/expect.h"
#include "support/worlds.h"

#include <stdlib.h>

enum { STEPS = 260, USUAL_SEEDS = 6 };

static void mispredict_and_return(ls_world *twin, const chaos *source, ls_random *random, ls_snapshot **snapshot)
{
    chaos wrong = *source;
    must(ls_world_save(twin, snapshot));
    for (uint64_t steps = 1 + ls_random_below(random, 3); steps > 0; --steps) {
        /* Several steps' commands at once change much that the restore must undo. */
        for (int i = 0; i < 4; ++i) {
            wrong.seed = ls_random_below(random, 1000);
            chaos_apply(&wrong, twin);
        }
        EXPECT(ls_world_step(twin) == LS_OK);
    }
    must(ls_world_restore(twin, *snapshot));
}

static void disturb(ls_world *twin, const chaos *source, ls_random *random, ls_snapshot **snapshot)
{
    switch (ls_random_below(random, 16)) {
    case 0: copy_through_bytes(twin, twin); break;
    case 1: must(ls_world_rebuild(twin)); break;
    case 2: use_broad_phase(twin, (uint32_t)ls_random_below(random, 3)); break;
    case 3: ls_world_set_backend(twin, (ls_backend)ls_random_int(random, LS_BACKEND_SCALAR, LS_BACKEND_NEON)); break;
    case 4:
    case 5:
    case 6: mispredict_and_return(twin, source, random, snapshot); break;
    default: break;
    }
}

START_TEST(the_twin_keeps_the_same_hash_at_every_step)
{
    chaos source = chaos_create(1000 + (uint64_t)_i);
    ls_random random = ls_random_from_seed(source.seed);
    ls_world *world = new_world(), *twin = new_world();
    ls_snapshot *snapshot = NULL;
    for (int step = 0; step < STEPS; ++step) {
        disturb(twin, &source, &random, &snapshot);
        EXPECT(chaos_apply(&source, world) == chaos_apply(&source, twin));
        disturb(twin, &source, &random, &snapshot);
        EXPECT(ls_world_step(world) == LS_OK && ls_world_step(twin) == LS_OK);
        for (uint32_t section = 0; ls_section_name(section); ++section)
            if (ls_world_section_hash(world, section) != ls_world_section_hash(twin, section))
                ck_abort_msg("step %d: the %s differ", step, ls_section_name(section));
    }
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
    ls_world_destroy(twin);
    chaos_destroy(&source);
}
END_TEST

void add_tests(TCase *tests)
{
    const char *seeds = getenv("LOCKSTEP_TWIN_SEEDS");
    tcase_add_loop_test(tests, the_twin_keeps_the_same_hash_at_every_step, 0,
                        seeds ? (int)strtol(seeds, NULL, 10) : USUAL_SEEDS);
}
