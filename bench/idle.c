/* Shows that idle bodies cost next to nothing: times 300 moving bodies alone, and beside 100,000 that are static or
 * asleep on the same ground. Exits with 1 if stepping, hashing, saving and restoring together cost twice as much.
 *
 * The two worlds take turns at the same short round of work, timed on the thread's CPU clock, and the verdict is the
 * median of the rounds' ratios. A busy machine slows both sides of a ratio alike. */
#include <lockstep/lockstep.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOVERS = 300, IDLERS = 100000, IDLERS_A_ROW = 316, KEY_STRIDE = IDLERS / MOVERS + 2, GROUND_KEY = 1 };
enum { SETTLING_STEPS = 6, WARM_UP_ROUNDS = 10, ROUNDS = 51, STEPS_A_ROUND = 8, STEPS_A_HOP = 20 };
enum { STEP, HASH, SAVE, RESTORE, SUM, FIGURE_COUNT };

#define RATIO_LIMIT 2.0

typedef struct idle_case {
    const char *name;
    uint32_t type;
    bool interleaved; /* with the moving bodies, in order of creation and of key */
} idle_case;

typedef struct timed_world {
    ls_world *world;
    ls_snapshot *snapshots[STEPS_A_ROUND];
    double microseconds[FIGURE_COUNT][ROUNDS]; /* of one call */
} timed_world;

static void require(bool holds, const char *problem)
{
    if (holds) return;
    (void)fprintf(stderr, "idle: %s\n", problem);
    exit(2);
}

static void check(ls_world *world, ls_result result)
{
    if (result != LS_OK) require(false, ls_world_error(world));
}

static double cpu_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void add_body(ls_world *world, uint64_t key, uint32_t type, ls_shape_def shape, double x, double y, double z)
{
    ls_body_def def = ls_body_default();
    def.key = key;
    def.type = type;
    def.position = ls_position_from_doubles(x, y, z);
    check(world, ls_body_create(world, &def, NULL));
    check(world, ls_shape_create(world, (ls_body){key}, &shape, NULL));
}

static ls_body mover(const idle_case *test, int index)
{
    return (ls_body){GROUND_KEY + 1 + (uint64_t)(test->interleaved ? index * KEY_STRIDE : IDLERS + index)};
}

/* Close enough to jostle each other, in a clearing in the middle of the idle bodies. */
static void add_mover(ls_world *world, const idle_case *test, int index)
{
    const ls_shape_def shapes[] = {ls_shape_sphere(0.45f), ls_shape_box(0.4f, 0.4f, 0.4f),
                                   ls_shape_capsule(0.3f, 0.15f)};
    const int row = index / 20;
    add_body(world, mover(test, index).key, LS_BODY_DYNAMIC, shapes[index % 3], index % 20 - 9.5, 0.5, row - 7);
}

static double beyond_clearing(int line)
{
    const double offset = 2 * line - IDLERS_A_ROW + 1;
    return offset + (offset < 0 ? -30 : 30);
}

static void add_idler(ls_world *world, const idle_case *test, int index, uint64_t key)
{
    add_body(world, key, test->type, ls_shape_box(0.5f, 0.5f, 0.5f), beyond_clearing(index % IDLERS_A_ROW), 0.5,
             beyond_clearing(index / IDLERS_A_ROW));
}

/* Each mover is thrown up three times a second, so none ever rests. */
static void hop_and_step(ls_world *world, const idle_case *test)
{
    const int step = (int)ls_world_step_number(world);
    for (int i = step % STEPS_A_HOP; i < MOVERS; i += STEPS_A_HOP) {
        const ls_vec3 velocity = {0.3f * (float)((i + step) % 7 - 3), 1, 0.3f * (float)((2 * i + step) % 11 - 5)};
        check(world, ls_body_set_velocity(world, mover(test, i), velocity));
    }
    check(world, ls_world_step(world));
}

static ls_world *create_world(const idle_case *test, int idlers)
{
    ls_world_def def = ls_world_default();
    const ls_settings usual = def.settings;
    /* Waiting the usual half second for 100,000 bodies to fall asleep would take most of the run. */
    def.settings.sleep_time = 0.03f;
    ls_world *world = NULL;
    require(ls_world_create(&def, &world) == LS_OK, "cannot create a world");
    add_body(world, GROUND_KEY, LS_BODY_STATIC, ls_shape_box(400, 1, 400), 0, -1, 0);
    int movers_made = 0;
    int idlers_made = 0;
    for (uint64_t key = GROUND_KEY + 1; movers_made < MOVERS || idlers_made < idlers; ++key) {
        if (movers_made < MOVERS && key == mover(test, movers_made).key)
            add_mover(world, test, movers_made++);
        else if (idlers_made < idlers)
            add_idler(world, test, idlers_made++, key);
    }
    for (int i = 0; i < SETTLING_STEPS; ++i) hop_and_step(world, test);
    check(world, ls_world_set_settings(world, &usual));
    return world;
}

/* As in a game with rollback: a save and a hash at every step, then half of the steps are undone. */
static void run_round(timed_world *timed, const idle_case *test, int round)
{
    ls_world *world = timed->world;
    double spent[FIGURE_COUNT] = {0};
    for (int i = 0; i < STEPS_A_ROUND; ++i) {
        const double began = cpu_microseconds();
        check(world, ls_world_save(world, &timed->snapshots[i]));
        const double saved = cpu_microseconds();
        hop_and_step(world, test);
        const double stepped = cpu_microseconds();
        ls_world_hash(world);
        spent[HASH] += (cpu_microseconds() - stepped) / STEPS_A_ROUND;
        spent[STEP] += (stepped - saved) / STEPS_A_ROUND;
        spent[SAVE] += (saved - began) / STEPS_A_ROUND;
    }
    const double began = cpu_microseconds();
    check(world, ls_world_restore(world, timed->snapshots[STEPS_A_ROUND / 2]));
    spent[RESTORE] = cpu_microseconds() - began;
    spent[SUM] = spent[STEP] + spent[HASH] + spent[SAVE] + spent[RESTORE];
    for (int figure = 0; figure < FIGURE_COUNT; ++figure) timed->microseconds[figure][round] = spent[figure];
}

static void require_same_work(const idle_case *test, ls_world *alone, ls_world *crowded)
{
    ls_world_stats few = {.size = sizeof few};
    ls_world_stats many = {.size = sizeof many};
    check(alone, ls_world_get_stats(alone, &few));
    check(crowded, ls_world_get_stats(crowded, &many));
    require(many.bodies == few.bodies + IDLERS, "some idle bodies are missing");
    require(few.awake_bodies == MOVERS && many.awake_bodies == MOVERS, "not exactly the moving bodies are awake");
    require(test->type == LS_BODY_STATIC || many.contacts >= IDLERS, "the sleeping bodies do not rest on the ground");
    for (int i = 0; i < MOVERS; ++i) {
        ls_body_state a;
        ls_body_state b;
        check(alone, ls_body_get_state(alone, mover(test, i), &a));
        check(crowded, ls_body_get_state(crowded, mover(test, i), &b));
        require(a.position.x == b.position.x && a.position.y == b.position.y && a.position.z == b.position.z,
                "the moving bodies did not move alike in the two worlds");
    }
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Of the rounds' values, each divided by its divisor if there are any. */
static double median(const double *values, const double *divisors)
{
    double sorted[ROUNDS];
    for (int i = 0; i < ROUNDS; ++i) sorted[i] = divisors ? values[i] / divisors[i] : values[i];
    qsort(sorted, ROUNDS, sizeof *sorted, ascending);
    return sorted[ROUNDS / 2];
}

static void print_row(const char *title, const timed_world *timed, const timed_world *divisor)
{
    printf("  %-26s", title);
    for (int figure = 0; figure < FIGURE_COUNT; ++figure)
        printf("%9.2f", median(timed->microseconds[figure], divisor ? divisor->microseconds[figure] : NULL));
    putchar('\n');
}

static void destroy_world(timed_world *timed)
{
    for (int i = 0; i < STEPS_A_ROUND; ++i) ls_snapshot_destroy(timed->snapshots[i]);
    ls_world_destroy(timed->world);
}

static bool stays_under_limit(const idle_case *test)
{
    timed_world alone = {.world = create_world(test, 0)};
    timed_world crowded = {.world = create_world(test, IDLERS)};
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; ++round) {
        run_round(&alone, test, round < 0 ? 0 : round);
        run_round(&crowded, test, round < 0 ? 0 : round);
        if (round >= 0) require_same_work(test, alone.world, crowded.world);
    }
    printf("%-28s%9s%9s%9s%9s%9s\n", test->name, "step", "hash", "save", "restore", "sum");
    print_row("alone", &alone, NULL);
    print_row("beside them", &crowded, NULL);
    print_row("ratio", &crowded, &alone);
    (void)fflush(stdout);
    destroy_world(&alone);
    destroy_world(&crowded);
    return median(crowded.microseconds[SUM], alone.microseconds[SUM]) < RATIO_LIMIT;
}

int main(void)
{
    static const idle_case cases[] = {{"static, created first", LS_BODY_STATIC, false},
                                      {"static, interleaved", LS_BODY_STATIC, true},
                                      {"sleeping, created first", LS_BODY_DYNAMIC, false},
                                      {"sleeping, interleaved", LS_BODY_DYNAMIC, true}};
    printf("%d moving bodies and %d idle ones: CPU microseconds a call, median of %d rounds\n\n", MOVERS, IDLERS,
           ROUNDS);
    int failures = 0;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) failures += !stays_under_limit(&cases[i]);
    if (failures)
        printf("\nFAILED: idle bodies double the cost in %d of the cases.\n", failures);
    else
        puts("\nIdle bodies double the cost in none of the cases.");
    return failures ? 1 : 0;
}
