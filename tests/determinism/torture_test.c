/* A world under random commands, and a twin that meanwhile suffers everything that must change nothing. Each seed is
 * one trial. scripts/torture runs any number, through LOCKSTEP_TORTURE_SEED and LOCKSTEP_TORTURE_STEPS. */
#include "support/chaos_immediate.h"
#include "support/expect.h"
#include "support/likeness.h"
#include "support/suite.h"
#include "support/twin.h"

#include "core/world/commands.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_SEED = 1, USUAL_STEPS = LS_SANITIZED ? 4000 : 12000 };

typedef struct trial {
    uint32_t steps, keys, crowd;
    bool violent;
} trial;

/* Most worlds are small, as their steps are cheap. The usual seeds have one of each kind. */
static trial trial_of(uint32_t seed)
{
    if (seed % 256 == 1) return (trial){.steps = 8, .keys = 20, .crowd = 1100};
    if (seed % 32 == 2) return (trial){.steps = 24, .keys = 20, .crowd = 100 + seed % 200};
    if (seed % 32 == 3) return (trial){.steps = 260, .keys = 70, .crowd = 12};
    if (seed % 4 == 0) return (trial){.steps = 60, .keys = 2 + seed % 7, .crowd = seed % 3, .violent = true};
    return (trial){.steps = 400, .keys = 2 + seed % 5 + (seed % 8 == 5 ? 8 : 0), .crowd = seed / 8 % 3};
}

static chaos commands_of(uint32_t seed, transcript *answers)
{
    const trial plan = trial_of(seed);
    chaos source = chaos_create(seed);
    source.keys = plan.keys;
    source.crowd = plan.crowd;
    source.violent = plan.violent;
    source.peopled = seed % 5 == 4;
    source.motorised = seed % 5 == 2;
    source.linked = seed % 5 == 1;
    source.deformed = seed % 5 == 0;
    source.terrain_aside = seed % 3 != 0;
    source.transcript = answers;
    return source;
}

static ls_world *new_reference(uint32_t seed, ls_world_def *def)
{
    static const float scales[] = {0.01f, 0.5f, 4, 1000};
    *def = ls_world_default();
    def->backend = LS_BACKEND_SCALAR;
    if (seed % 7 == 0) def->settings.length_scale = scales[trial_of(seed).violent ? seed / 28 % 4 : 1 + seed % 2];
    ls_world *world = NULL;
    EXPECT(ls_world_create(def, &world) == LS_OK);
    return world;
}

static void play(const chaos *source, ls_world *world)
{
    source->transcript->count = 0;
    chaos_ask(source, world, 0);
    chaos_apply(source, world);
    chaos_ask(source, world, 1);
    chaos_step(source, world);
}

START_TEST(the_twin_has_the_same_state_events_errors_and_answers_at_every_step)
{
    const uint32_t seed = (uint32_t)_i;
    transcript answers[2] = {0};
    chaos source = commands_of(seed, &answers[0]);
    ls_world_def def;
    ls_world *world = new_reference(seed, &def);
    twin other;
    twin_start(&other, &source, &def.settings);
    for (uint32_t step = 0; step < trial_of(seed).steps; ++step) {
        char fault[800] = "the states are equal, and their hashes are not";
        play(&source, world);
        answers[1].count = 0;
        twin_play(&other, &answers[1]);
        if ((source.violent && !state_is_in_range(world, fault, sizeof fault)) ||
            !transcripts_agree(&answers[0], &answers[1], fault, sizeof fault) ||
            !states_agree(world, other.world, other.commands.origin, fault, sizeof fault) ||
            (twin_is_identical(&other) && ls_world_hash(world) != ls_world_hash(other.world)))
            twin_fail(&other, step, fault);
    }
    twin_finish(&other);
    ls_world_destroy(world);
    chaos_destroy(&source);
    free(answers[0].lines);
    free(answers[1].lines);
}
END_TEST

START_TEST(immediate_mode_gives_the_same_bits_whatever_its_scratch_has_been_through)
{
    torture_immediate_mode((uint64_t)_i, 24);
}
END_TEST

typedef struct tally {
    ls_observer observer;
    bool accepted[LS_COMMAND_TYPES], refused[LS_COMMAND_TYPES];
} tally;

static void count_command(ls_observer *observer, const ls_command *command)
{
    ((tally *)observer)->accepted[command->type] = true;
}

/* A refusal begins with its command's name. */
static void count_refusals(tally *seen, const transcript *answers)
{
    for (const transcript_line *line = answers->lines; line < answers->lines + answers->count; ++line) {
        const size_t length = strcspn(line->message, " :");
        for (uint32_t type = 0; type < LS_COMMAND_TYPES; ++type) {
            const char *name = ls_command_layout(type)->name;
            seen->refused[type] |= strlen(name) == length && strncmp(name, line->message, length) == 0;
        }
    }
}

static void ignore(ls_observer *observer)
{
    (void)observer;
}

static void ignore_result(ls_observer *observer, ls_result result)
{
    (void)observer, (void)result;
}

static uint32_t first_missing(const tally *seen)
{
    uint32_t type = 0;
    while (type < LS_COMMAND_TYPES && seen->accepted[type] && seen->refused[type]) ++type;
    return type;
}

START_TEST(the_generator_has_every_command_both_accepted_and_refused)
{
    enum { FIRST_SMALL_SEED = 4, LAST_SEED = 200 };
    tally seen = {
        .observer = {
            .command = count_command, .before_step = ignore, .after_step = ignore_result, .destroyed = ignore}};
    transcript answers = {0};
    for (uint32_t seed = FIRST_SMALL_SEED; seed <= LAST_SEED && first_missing(&seen) < LS_COMMAND_TYPES; ++seed) {
        chaos source = commands_of(seed, &answers);
        ls_world_def def;
        ls_world *world = new_reference(seed, &def);
        ls_world_add_observer(world, &seen.observer);
        for (uint32_t step = 0; step < trial_of(seed).steps; ++step) {
            play(&source, world);
            count_refusals(&seen, &answers);
        }
        ls_world_destroy(world);
        chaos_destroy(&source);
    }
    free(answers.lines);
    const uint32_t missing = first_missing(&seen);
    if (missing < LS_COMMAND_TYPES)
        ck_abort_msg("%s is never %s: give it a case in tests/support/chaos.c", ls_command_layout(missing)->name,
                     seen.accepted[missing] ? "refused" : "accepted");
}
END_TEST

static long long setting(const char *name, long long usual)
{
    const char *text = getenv(name);
    return text ? strtoll(text, NULL, 10) : usual;
}

void add_tests(TCase *tests)
{
    const int first = (int)setting("LOCKSTEP_TORTURE_SEED", USUAL_SEED);
    int end = first;
    long long steps = 0;
    while (steps < setting("LOCKSTEP_TORTURE_STEPS", USUAL_STEPS)) steps += trial_of((uint32_t)end++).steps;
    printf("Seeds %d to %d: %lld steps\n", first, end - 1, steps);
    (void)fflush(stdout);
    tcase_add_loop_test(tests, the_twin_has_the_same_state_events_errors_and_answers_at_every_step, first, end);
    tcase_add_loop_test(tests, immediate_mode_gives_the_same_bits_whatever_its_scratch_has_been_through, first, end);
    if (!getenv("LOCKSTEP_TORTURE_SEED"))
        tcase_add_test(tests, the_generator_has_every_command_both_accepted_and_refused);
}
