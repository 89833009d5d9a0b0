/* A world lives through the tour again and again, and each time another of its allocations is refused. */
#include "core/world/observer.h"
#include "support/stride.h"
#include "support/test_heap.h"
#include "support/tour.h"
#include "support/worlds.h"
#include "unit/replay/game.h"

typedef enum stepping { PLAIN, SPLIT, BACKGROUND } stepping;

typedef struct way_of_life {
    stepping stepping;
    uint32_t broad_phase, recorder_mode;
    bool runs_dry; /* memory stays short until the failure has been reported */
    bool gives_up; /* a failed world is destroyed, not restored */
    bool crowded;  /* enough bodies to share among threads; only allocations within steps are refused */
} way_of_life;

static const way_of_life ways[] = {
    {.stepping = PLAIN},
    {.stepping = SPLIT,
     .broad_phase = LS_BROAD_PHASE_MULTI_BOX,
     .recorder_mode = LS_RECORD_CONFIRMED,
     .runs_dry = true},
    {.stepping = BACKGROUND, .broad_phase = LS_BROAD_PHASE_SWEEP_AND_PRUNE},
    {.stepping = BACKGROUND, .runs_dry = true, .gives_up = true},
    {.stepping = PLAIN, .crowded = true},
};

enum { CROWD = 300, CROWDED_STEPS = 2 };

typedef struct life {
    ls_observer observer;
    way_of_life way;
    test_heap heap;
    tour script;
    ls_world *world;
    ls_recorder *recorder;
    ls_snapshot *snapshots[2]; /* of the first step, and of the latest */
    uint64_t commands_seen, commands_before, hash_before;
    uint32_t failed_steps, restores;
    uint64_t hashes[TOUR_STEPS];
    uint64_t first_step_call, last_step_call;
} life;

static void count_command(ls_observer *observer, const ls_command *command)
{
    (void)command;
    ++((life *)observer)->commands_seen;
}

static void count_failure(ls_observer *observer, ls_result result)
{
    ((life *)observer)->failed_steps += result == LS_ERROR_MEMORY;
}

static void ignore(ls_observer *observer)
{
    (void)observer;
}

static void before_call(void *context, ls_world *world)
{
    life *l = context;
    l->commands_before = l->commands_seen;
    l->hash_before = world ? ls_world_hash(world) : 0;
}

/* A refused call has changed and recorded nothing, so it can be made again. */
static bool was_refused(void *context, ls_world *world, ls_result result)
{
    life *l = context;
    if (result == LS_OK) return false;
    if (result != LS_ERROR_MEMORY || !has_refused(&l->heap))
        ck_abort_msg("%d: %s", result, world ? ls_world_error(world) : "");
    EXPECT(!world || (ls_world_hash(world) == l->hash_before && ls_world_error(world)[0]));
    EXPECT(l->commands_seen == l->commands_before);
    l->heap.refuses_later = false;
    return true;
}

#define RETRIED(l, call)                                               \
    do {                                                               \
        before_call(l, (l)->world);                                    \
        if (was_refused(l, (l)->world, call)) EXPECT((call) == LS_OK); \
    } while (0)

static ls_result open_script(life *l, const ls_allocator *allocator)
{
    const ls_result result = tour_open(&l->script, allocator);
    if (result != LS_OK) tour_close(&l->script);
    l->script.before = before_call;
    l->script.again = was_refused;
    l->script.context = l;
    return result;
}

static void be_born(life *l)
{
    const ls_region region = {ls_position_from_doubles(-3, -3, -3), ls_position_from_doubles(3, 3, 3)};
    ls_world_def def = ls_world_default();
    ls_recorder_def recorder_def = keyframes_every(5);
    ls_world *world = NULL;
    def.allocator = allocator_of(&l->heap);
    def.thread_count = l->way.crowded ? 3 : 1;
    recorder_def.mode = l->way.recorder_mode;
    RETRIED(l, open_script(l, &def.allocator));
    RETRIED(l, ls_world_create(&def, &world));
    l->world = world;
    l->observer = (ls_observer){count_command, NULL, ignore, count_failure, ignore, ignore, NULL, NULL, NULL};
    ls_world_add_observer(world, &l->observer);
    RETRIED(l, ls_world_set_broad_phase(world, l->way.broad_phase, &region,
                                        l->way.broad_phase == LS_BROAD_PHASE_MULTI_BOX));
    if (!l->way.crowded) RETRIED(l, ls_recorder_open_memory(world, &recorder_def, &l->recorder));
    for (int i = 0; l->way.crowded && i < CROWD; ++i) {
        const int row = i / 20;
        ls_body_def body = body_at(LS_BODY_DYNAMIC, 0.99 * (i % 20), 0.5, 5 + 1.1 * row);
        const ls_shape_def ball = ls_shape_sphere(0.5f);
        body.key = 100 + (uint64_t)i;
        EXPECT(ls_body_create(world, &body, NULL) == LS_OK &&
               ls_shape_create(world, (ls_body){body.key}, &ball, NULL) == LS_OK);
    }
}

static void ask(life *l)
{
    const ls_shape_def probe = ls_shape_hull(l->script.assets[TOUR_HULL]);
    ls_query queries[TOUR_QUERIES];
    tour_queries(ls_position_from_doubles(0, 1, 0), &probe, queries);
    const ls_query *query = &queries[ls_world_step_number(l->world) % TOUR_QUERIES];
    const uint64_t calls = l->heap.calls;
    ls_hit hit;
    uint32_t count;
    EXPECT(ls_world_query(l->world, query, &hit, 1, &count, NULL) == LS_OK && count && l->heap.calls == calls);
    EXPECT(ls_world_query_recorded(l->world, query, &hit, 1, &count) == LS_OK);
}

/* The next step's commands wait in the queue. One that is refused at the end spoils the tour as a failed step does. */
static ls_result step_in_background(life *l, uint64_t step)
{
    RETRIED(l, ls_world_step_begin(l->world));
    if (tour_can_queue(step + 1)) tour_command(&l->script, l->world, step + 1);
    ls_write_error first;
    uint32_t refused;
    const ls_result result = ls_world_step_end(l->world, &first, 1, &refused);
    EXPECT(!refused || first.error.code == (result == LS_OK ? LS_ERROR_MEMORY : LS_ERROR_FAILED_WORLD));
    return refused ? LS_ERROR_MEMORY : result;
}

/* Runs a step, and gives the commands of the next. */
static ls_result advance(life *l, uint64_t step)
{
    ls_result result;
    const bool in_background = l->way.stepping == BACKGROUND && !tour_splits(step);
    if (in_background) {
        result = step_in_background(l, step);
    } else if (l->way.stepping == SPLIT && !tour_splits(step)) {
        result = ls_world_collide(l->world);
        if (result == LS_OK) result = ls_world_solve(l->world);
    } else {
        result = tour_step(&l->script, l->world);
    }
    if (result == LS_OK && !(in_background && tour_can_queue(step + 1))) tour_command(&l->script, l->world, step + 1);
    return result;
}

static void expect_failed(life *l, uint64_t step)
{
    ls_world *world = l->world;
    const ls_query ray = ls_query_default(LS_QUERY_RAY, (ls_position){0});
    uint32_t count;
    EXPECT(ls_world_step_number(world) == step && ls_world_hash(world) == 0);
    EXPECT(ls_world_step(world) == LS_ERROR_FAILED_WORLD && ls_world_step_begin(world) == LS_ERROR_FAILED_WORLD);
    EXPECT(ls_body_destroy(world, (ls_body){1}) == LS_ERROR_FAILED_WORLD);
    EXPECT(ls_world_save(world, &l->snapshots[1]) == LS_ERROR_FAILED_WORLD);
    EXPECT(ls_world_query(world, &ray, NULL, 0, &count, NULL) == LS_ERROR_FAILED_WORLD);
}

/* False if it gave up. */
static bool take_tour(life *l)
{
    tour_command(&l->script, l->world, 0);
    for (uint64_t step = 0; step < (l->way.crowded ? CROWDED_STEPS : TOUR_STEPS); ++step) {
        ls_snapshot **snapshot = &l->snapshots[step > 0];
        ask(l);
        RETRIED(l, ls_world_save(l->world, snapshot));
        if (step == 0) l->first_step_call = l->heap.calls + 1;
        const ls_result result = advance(l, step);
        if (result != LS_OK) {
            EXPECT(result == LS_ERROR_MEMORY && has_refused(&l->heap));
            if (l->failed_steps) expect_failed(l, step);
            if (l->way.gives_up) return false;
            RETRIED(l, ls_world_restore(l->world, *snapshot));
            ++l->restores;
            l->heap.refuses_later = false;
            EXPECT(advance(l, step) == LS_OK);
        }
        l->hashes[step] = ls_world_hash(l->world);
        l->last_step_call = l->heap.calls;
    }
    return true;
}

/* Every other way to save and replace the state, each of which must end where it began. */
static void save_and_load(life *l)
{
    ls_world *world = l->world;
    const uint64_t hash = ls_world_hash(world);
    const size_t size = ls_world_serialized_size(world);
    void *bytes = malloc(size);
    RETRIED(l, ls_world_serialize(world, bytes, size));
    RETRIED(l, ls_world_restore(world, l->snapshots[0]));
    RETRIED(l, ls_world_rebuild(world));
    RETRIED(l, ls_world_deserialize(world, bytes, size, l->script.assets, TOUR_ASSETS));
    RETRIED(l, ls_world_save_file(world, "allocation_test.lsr", NULL));
    RETRIED(l, ls_world_restore(world, l->snapshots[0]));
    RETRIED(l, ls_world_load_file(world, "allocation_test.lsr"));
    RETRIED(l, ls_world_reserve(world, &(ls_capacity){sizeof(ls_capacity), 100, 100, 100, 500, 50}));
    RETRIED(l, ls_world_set_thread_count(world, 2));
    EXPECT(ls_world_hash(world) == hash && remove("allocation_test.lsr") == 0);
    free(bytes);
}

static uint32_t failed_steps_in(recording made)
{
    ls_replay *replay = NULL;
    ls_player *player = NULL;
    uint32_t failed = 0;
    if (!made.size) return 0;
    EXPECT(ls_replay_open_memory(made.bytes, made.size, NULL, NULL, &replay, NULL) == LS_OK || made.size < 8192);
    if (replay) EXPECT(ls_player_create(replay, NULL, &player, NULL) == LS_OK);
    while (player && !ls_player_done(player)) {
        failed += upcoming(player).kind == LS_STEP_FAILED;
        EXPECT(ls_player_step(player, NULL) == LS_OK);
    }
    ls_player_destroy(player);
    ls_replay_close(replay);
    return failed;
}

/* A refused call leaves no sign in the recording, and nor does a failed step that was undone before it was confirmed.
 */
static void check_recording(life *l, recording *reference, bool completed)
{
    ls_recorder_confirm(l->recorder, UINT64_MAX);
    const ls_result result = ls_recorder_finish(l->recorder, NULL);
    EXPECT(result == LS_OK || (result == LS_ERROR_MEMORY && has_refused(&l->heap)));
    recording made;
    made.bytes = (unsigned char *)ls_recorder_bytes(l->recorder, &made.size);
    if (!reference->bytes) *reference = copy_of(made.bytes, made.size);
    if (result != LS_OK)
        EXPECT(failed_steps_in(made) <= l->failed_steps);
    else if (completed && (!l->restores || l->way.recorder_mode == LS_RECORD_CONFIRMED))
        EXPECT(same_bytes(made, *reference));
    else
        EXPECT(failed_steps_in(made) == l->failed_steps);
}

static void live(life *l, const uint64_t *hashes, recording *reference)
{
    be_born(l);
    const bool completed = take_tour(l);
    EXPECT(!completed || !hashes || memcmp(l->hashes, hashes, sizeof l->hashes) == 0);
    if (l->recorder) check_recording(l, reference, completed);
    ls_recorder_close(l->recorder);
    if (l->way.stepping != BACKGROUND && !l->way.crowded && !has_refused(&l->heap)) save_and_load(l);
    ls_world_destroy(l->world);
    for (int i = 0; i < 2; ++i) ls_snapshot_destroy(l->snapshots[i]);
    tour_close(&l->script);
    EXPECT(l->heap.bytes == 0);
}

START_TEST(any_allocation_of_a_world_may_fail)
{
    life plenty = {.way = ways[_i]};
    recording reference = {0};
    live(&plenty, NULL, &reference);
    /* Being born is the same for all. */
    const uint64_t first = _i < 2 ? 1 : plenty.first_step_call;
    const uint64_t last = plenty.way.crowded ? plenty.last_step_call : plenty.heap.calls;
    uint32_t failed_steps = 0;
    for (uint64_t call = first + (uint64_t)_i % stride(7); call <= last; call += stride(7)) {
        life l = {.way = ways[_i], .heap = {.refuse_call = call, .refuses_later = ways[_i].runs_dry, .fill = 0xa5}};
        live(&l, plenty.hashes, &reference);
        EXPECT(has_refused(&l.heap));
        failed_steps += l.failed_steps;
    }
    ck_assert_uint_gt(failed_steps, 4);
    free(reference.bytes);
}
END_TEST

/* After any failure a seek mends the player. */
static uint64_t play_through(recording made, test_heap *heap)
{
    const ls_allocator allocator = allocator_of(heap);
    life l = {.heap.refuse_call = 1, .heap.calls = 1};
    ls_replay *replay = NULL;
    ls_player *player = NULL;
    RETRIED(&l, ls_replay_open_memory(made.bytes, made.size, NULL, &allocator, &replay, NULL));
    RETRIED(&l, ls_player_create(replay, NULL, &player, NULL));
    for (uint64_t state = 1; state <= TOUR_STEPS; ++state)
        if (was_refused(&l, NULL, ls_player_step(player, NULL))) EXPECT(ls_player_seek(player, state, NULL) == LS_OK);
    const uint64_t hash = ls_world_hash(ls_player_world(player));
    ls_player_destroy(player);
    ls_replay_close(replay);
    EXPECT(heap->bytes == 0);
    return hash;
}

START_TEST(any_allocation_of_a_player_may_fail)
{
    life recorded = {.way = ways[0]};
    recording made = {0};
    live(&recorded, NULL, &made);
    test_heap plenty = {0};
    ck_assert_uint_eq(play_through(made, &plenty), recorded.hashes[TOUR_STEPS - 1]);
    for (uint64_t call = 1; call <= plenty.calls; call += stride(7)) {
        test_heap heap = {.refuse_call = call, .fill = 0xa5};
        EXPECT(play_through(made, &heap) == recorded.hashes[TOUR_STEPS - 1] && has_refused(&heap));
    }
    free(made.bytes);
}
END_TEST

typedef struct census {
    ls_observer observer;
    bool given[256];
} census;

static void note_type(ls_observer *observer, const ls_command *command)
{
    ((census *)observer)->given[command->type] = true;
}

static void ignore_result(ls_observer *observer, ls_result result)
{
    (void)observer;
    (void)result;
}

START_TEST(the_tour_gives_every_command_and_fills_every_section)
{
    census seen = {.observer = {.command = note_type,
                                .before_step = ignore,
                                .after_step = ignore_result,
                                .restored = ignore,
                                .destroyed = ignore}};
    uint64_t filled = 0;
    tour script;
    ls_world *world = new_world();
    must(tour_open(&script, NULL));
    ls_world_add_observer(world, &seen.observer);
    for (uint64_t step = 0; step < TOUR_STEPS; ++step) {
        tour_command(&script, world, step);
        for (uint32_t section = 0; ls_section_name(section); ++section)
            filled |= (uint64_t)(ls_world_section_hash(world, section) != 0) << section;
        must(tour_step(&script, world));
    }
    for (uint32_t type = 0; type < ls_command_type_count(); ++type)
        ck_assert_msg(seen.given[type], "the tour lacks %s", ls_command_layout(type)->name);
    for (uint32_t section = 0; ls_section_name(section); ++section)
        ck_assert_msg(filled >> section & 1, "the tour has no %s", ls_section_name(section));
    ls_world_destroy(world);
    tour_close(&script);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_tour_gives_every_command_and_fills_every_section);
    tcase_add_loop_test(tests, any_allocation_of_a_world_may_fail, 0, LS_COUNT_OF(ways));
    tcase_add_test(tests, any_allocation_of_a_player_may_fail);
}
