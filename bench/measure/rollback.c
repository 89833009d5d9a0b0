#include "measure.h"

#include <stdio.h>

enum { SNAPSHOT_ROUNDS = 15, WINDOW = 8 };
enum { STATIC_IDLERS = 100000, SLEEPING_IDLERS = 50000, IDLERS_A_ROW = 316, SETTLING_STEPS = 2 };
enum { STEP, HASH, SAVE, RESTORE, SUM, FIGURE_COUNT };

/* Well above the target, so that a busy machine passes, and far below what any work for each idle body would cost. */
#define IDLE_RATIO_LIMIT 2.5

static double time_save(ls_world *world, ls_snapshot **snapshot)
{
    const double began = milliseconds_now();
    check(world, ls_world_save(world, snapshot));
    return milliseconds_now() - began;
}

static double time_restore(ls_world *world, const ls_snapshot *snapshot)
{
    const double began = milliseconds_now();
    check(world, ls_world_restore(world, snapshot));
    return milliseconds_now() - began;
}

/* As peers/jolt_driver.cpp does it: after the scene's last step, with a real step before each save and each restore. */
int measure_snapshots(const ls_scene *scene)
{
    ls_world *world = open_world(scene, NULL);
    run_steps(scene, world, (uint32_t)scene->steps);
    ls_snapshot *snapshot = NULL;
    samples saves = {0}, restores = {0};
    for (int round = 0; round < SNAPSHOT_ROUNDS; ++round) {
        run_steps(scene, world, 1);
        add_sample(&saves, time_save(world, &snapshot));
        run_steps(scene, world, 1);
        add_sample(&restores, time_restore(world, snapshot));
    }
    print_figure("save_ms", take_median(&saves));
    print_figure("restore_ms", take_median(&restores));
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
    return 0;
}

/* A world with a game's ring of snapshots. */
typedef struct game {
    ls_world *world;
    ls_snapshot *ring[WINDOW + 1];
} game;

static void end_game(game *played)
{
    for (int i = 0; i <= WINDOW; ++i) ls_snapshot_destroy(played->ring[i]);
    ls_world_destroy(played->world);
}

static double run_saved_steps(const ls_scene *scene, game *played)
{
    double spent = 0;
    for (int i = 1; i <= WINDOW; ++i) {
        spent += run_steps(scene, played->world, 1);
        spent += time_save(played->world, &played->ring[i]);
    }
    return spent;
}

/* One world runs each eight steps, goes back and runs them again. Between the two, another runs them plainly. */
int measure_resimulation(const ls_scene *scene)
{
    game rolled = {.world = open_world(scene, NULL)};
    ls_world *plain = open_world(scene, NULL);
    samples ratios = {0};
    for (uint64_t round = 0; round < scene->steps / WINDOW; ++round) {
        time_save(rolled.world, &rolled.ring[0]);
        run_saved_steps(scene, &rolled);
        const double plainly = run_steps(scene, plain, WINDOW), restoring = time_restore(rolled.world, rolled.ring[0]);
        add_sample(&ratios, (restoring + run_saved_steps(scene, &rolled)) / plainly);
        require(ls_world_hash(plain) == ls_world_hash(rolled.world), "rolling back changed the result");
    }
    print_figure("ratio", take_median(&ratios));
    end_game(&rolled);
    ls_world_destroy(plain);
    return 0;
}

/* A field of posts around a clearing, with a cube on every other one. */
static void add_idlers(ls_world *world, uint32_t first_post, uint32_t end_post)
{
    for (uint32_t post = first_post; post < end_post; ++post) {
        const uint32_t lines[2] = {post % IDLERS_A_ROW, post / IDLERS_A_ROW};
        double place[2];
        for (int axis = 0; axis < 2; ++axis) {
            const double offset = 2.0 * lines[axis] - IDLERS_A_ROW + 1;
            place[axis] = offset + (offset < 0 ? -40 : 40);
        }
        add_cube(world, FIRST_SPARE_KEY + SLEEPING_IDLERS + post, LS_BODY_STATIC, place[0], -0.5, place[1]);
        if (post % 2 == 0) add_cube(world, FIRST_SPARE_KEY + post / 2, LS_BODY_DYNAMIC, place[0], 0.5, place[1]);
    }
}

/* When scattered, the scene's bodies take the places in memory that others have left among the idle ones. */
static ls_world *open_crowded_world(const ls_scene *scene, bool scattered)
{
    ls_world *world = create_world(scene, NULL);
    const uint64_t gaps = scattered ? scene->body_count : 0;
    for (uint64_t gap = 0; gap < gaps; ++gap) {
        add_idlers(world, (uint32_t)(gap * STATIC_IDLERS / gaps), (uint32_t)((gap + 1) * STATIC_IDLERS / gaps));
        add_cube(world, 2 * FIRST_SPARE_KEY + gap, LS_BODY_STATIC, 0, -10, 0);
    }
    for (uint64_t gap = 0; gap < gaps; ++gap)
        check(world, ls_body_destroy(world, (ls_body){2 * FIRST_SPARE_KEY + gap}));
    check(world, ls_scene_populate(scene, world));
    if (!scattered) add_idlers(world, 0, STATIC_IDLERS);
    run_steps(scene, world, SETTLING_STEPS);
    for (uint64_t i = 0; i < SLEEPING_IDLERS; ++i) check(world, ls_body_sleep(world, (ls_body){FIRST_SPARE_KEY + i}));
    return world;
}

/* As in a game with rollback: a save and a hash at every step, then half of the steps are undone. */
static void run_round(const ls_scene *scene, game *played, double spent[FIGURE_COUNT])
{
    for (int i = 0; i < WINDOW; ++i) {
        spent[SAVE] += time_save(played->world, &played->ring[i]);
        const double began = milliseconds_now();
        check(played->world, ls_scene_step(scene, played->world));
        const double stepped = milliseconds_now();
        ls_world_hash(played->world);
        spent[HASH] += milliseconds_now() - stepped;
        spent[STEP] += stepped - began;
    }
    spent[RESTORE] = time_restore(played->world, played->ring[WINDOW / 2]);
    spent[SUM] = spent[STEP] + spent[HASH] + spent[SAVE] + spent[RESTORE];
}

static void require_same_work(ls_world *alone, ls_world *crowded)
{
    ls_world_stats few = {.size = sizeof few}, many = {.size = sizeof many};
    check(alone, ls_world_get_stats(alone, &few));
    check(crowded, ls_world_get_stats(crowded, &many));
    require(many.bodies == few.bodies + STATIC_IDLERS + SLEEPING_IDLERS, "some idle bodies are missing");
    require(many.contacts == few.contacts + SLEEPING_IDLERS, "the sleeping bodies do not each rest on one post");
    require(many.awake_bodies == few.awake_bodies && many.solved_contacts == few.solved_contacts,
            "the scene does not run alike in the two worlds");
}

/* The two worlds take turns at short rounds, and each figure is the median of the rounds' ratios. */
static bool idlers_cost_little(const ls_scene *scene, bool scattered)
{
    static const char *const names[FIGURE_COUNT] = {"step", "hash", "save", "restore", "sum"};
    game games[2] = {{.world = open_world(scene, NULL)}, {.world = open_crowded_world(scene, scattered)}};
    run_steps(scene, games[0].world, SETTLING_STEPS);
    samples ratios[FIGURE_COUNT] = {{0}};
    for (uint64_t round = 0; round < scene->steps / WINDOW; ++round) {
        double spent[2][FIGURE_COUNT] = {{0}};
        for (uint64_t i = round; i < round + 2; ++i) run_round(scene, &games[i % 2], spent[i % 2]);
        for (int figure = 0; figure < FIGURE_COUNT; ++figure)
            add_sample(&ratios[figure], spent[1][figure] / spent[0][figure]);
        require_same_work(games[0].world, games[1].world);
    }
    bool little = true;
    print_name(scattered ? "scattered" : "together");
    for (int figure = 0; figure < FIGURE_COUNT; ++figure) {
        const double ratio = take_median(&ratios[figure]);
        printf("%s\"%s\": %.4f", figure ? ", " : "{", names[figure], ratio);
        little = figure != SUM || ratio < IDLE_RATIO_LIMIT;
    }
    putchar('}');
    for (int i = 0; i < 2; ++i) end_game(&games[i]);
    return little;
}

/* The status is 1 if the idle bodies cost so much that no noise could explain it. */
int measure_idle_bodies(const ls_scene *scene)
{
    const bool together = idlers_cost_little(scene, false), scattered = idlers_cost_little(scene, true);
    return together && scattered ? 0 : 1;
}
