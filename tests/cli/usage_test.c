#include "shell.h"

#include <lockstep/lockstep.h>
#include <stdio.h>

START_TEST(help_lists_each_command_and_each_has_its_own)
{
    static const char *const names[] = {"run", "verify", "diff", "info", "dump", "backends", "bench"};
    for (size_t i = 0; i < sizeof names / sizeof *names; ++i) {
        char text[64];
        expect_ok("lockstep --help");
        (void)snprintf(text, sizeof text, "\n  %s ", names[i]);
        EXPECT_TEXT(shell_output, text);
        (void)snprintf(text, sizeof text, "lockstep %s --help", names[i]);
        expect_ok(text);
        (void)snprintf(text, sizeof text, "Usage: lockstep %s ", names[i]);
        EXPECT_TEXT(shell_output, text);
        ck_assert_str_eq(shell_errors, "");
    }
    expect_ok("lockstep --version");
    EXPECT_TEXT(shell_output, LS_VERSION);
}
END_TEST

static const struct {
    const char *command, *message;
} mistakes[] = {
    {"lockstep", "Usage"},
    {"lockstep walk", "no command \"walk\""},
    {"lockstep run", "needs SCENE"},
    {"lockstep verify", "needs FILE"},
    {"lockstep diff kept.lsr", "needs A.lsr B.lsr"},
    {"lockstep backends now", "unexpected \"now\""},
    {"lockstep run s.json s.json -o kept.lsr", "unexpected \"s.json\""},
    {"lockstep run s.json -o kept.lsr --step 5", "--step: unknown option"},
    {"lockstep run s.json -o kept.lsr --steps", "--steps: missing argument"},
    {"lockstep run s.json -o kept.lsr --steps -1", "--steps needs a whole number"},
    {"lockstep run s.json -o kept.lsr --steps 1e3", "--steps needs a whole number"},
    {"lockstep run s.json -o kept.lsr --steps ''", "--steps needs a whole number"},
    {"lockstep run s.json -o kept.lsr --steps 18446744073709551616", "--steps needs a whole number"},
    {"lockstep run s.json -o kept.lsr --threads 0", "from 1 to 64"},
    {"lockstep run s.json -o kept.lsr --threads 65", "from 1 to 64"},
    {"lockstep run s.json -o kept.lsr --backend mmx", "no back end named \"mmx\""},
    {"lockstep backends | grep -q neon && b=sse2 || b=neon; lockstep run s.json --backend $b", "on this machine"},
    {"lockstep run s.json -o kept.lsr --seed 2", "for built-in scenes"},
    {"lockstep run heap -o kept.lsr --scale nan", "--scale needs a number"},
    {"lockstep run heap -o kept.lsr --scale 1,5", "--scale needs a number"},
    {"lockstep run heap -o kept.lsr --scale 1e9", "at most 100"},
    {"lockstep run heap --trace", "needs -o"},
    {"lockstep run hep -o kept.lsr", "lists the built-in scenes"},
    {"lockstep run none.json -o kept.lsr", "none.json: No such file"},
    {"lockstep run . -o kept.lsr", "Is a directory"},
    {"lockstep run kept.lsr", "is a replay"},
    {"lockstep run s.glb", "s.glb: No such file"},
    {"sed 's/\"body\": 2/\"body\": 99/' s.json | lockstep run /dev/stdin -o kept.lsr", "commands[0].body"},
    {"lockstep run s.json -o ./s.json", "would overwrite the input"},
    {"lockstep run s.json -o ''", "name of a file"},
    {"lockstep run s.json -o .", "."},
    {"lockstep run s.json -o none/new.lsr", "none/new.lsr"},
    {"lockstep run s.json > /dev/full", "cannot write to standard output"},
    {"lockstep dump kept.lsr --json > /dev/full", "cannot write to standard output"},
    {"ulimit -f 1; lockstep run heap -o kept.lsr", "kept.lsr"},
    {"ulimit -f 64; lockstep run chain --steps 100000000 -o kept.lsr", "kept.lsr"},
    {"lockstep dump kept.lsr -o ./kept.lsr", "would overwrite the input"},
    {"lockstep dump kept.lsr --step 11 -o new.lsr", "11"},
    {"lockstep dump kept.lsr --step -1", "--step needs a whole number"},
    {"lockstep verify s.json", "s.json"},
    {"lockstep verify none.lsr", "none.lsr"},
    {"lockstep verify kept.lsr --jobs 0", "from 1 to 256"},
    {"lockstep verify kept.lsr --shard 0/2", "--shard needs I/N"},
    {"lockstep verify kept.lsr --shard 3/2", "--shard needs I/N"},
    {"lockstep verify kept.lsr --shard 1/-2", "--shard needs I/N"},
    {"lockstep verify kept.lsr --shard 1", "--shard needs I/N"},
    {"lockstep verify kept.lsr --from 5 --to 5", "leaves no step"},
    {"lockstep verify kept.lsr --around 5", "needs --artifacts"},
    {"lockstep verify kept.lsr --around 5 --to 9 --artifacts new", "does not go with"},
    {"lockstep verify kept.lsr --artifacts s.json", "s.json: cannot make the folder"},
    {"lockstep verify kept.lsr --junit .", "Is a directory"},
    {"lockstep verify s.json --junit ./s.json", "would overwrite the input"},
    {"lockstep info .", "."},
    {"lockstep diff kept.lsr s.json", "s.json"},
    {"lockstep bench heap hep", "hep"},
    {"lockstep bench heap --steps 0", "nothing to time"},
};

START_TEST(a_mistake_is_explained_and_changes_no_file)
{
    expect_ok("lockstep run s.json --steps 10 -o kept.lsr && cksum * > .before");
    expect_status(2, mistakes[_i].command);
    EXPECT_TEXT(shell_errors, mistakes[_i].message);
    ck_assert_str_eq(shell_output, "");
    expect_ok("cksum * | diff .before -");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    tcase_add_test(tests, help_lists_each_command_and_each_has_its_own);
    tcase_add_loop_test(tests, a_mistake_is_explained_and_changes_no_file, 0, sizeof mistakes / sizeof *mistakes);
}
