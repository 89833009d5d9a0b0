/* Installs this build, moves the prefix, and uses it from game_project as a new user would. */
#include "games.h"

#define WITH_TOOLS                                                                                                     \
    "export CC='" COMPILER "' CFLAGS='" FLAGS "' CMAKE_GENERATOR='" GENERATOR "'; cmake='" CMAKE "' ctest='" CTEST "'" \
    ";"                                                                                                                \
    " "
#define CONFIGURE WITH_TOOLS "\"$cmake\" -S 'game [1]' -B build -DCMAKE_PREFIX_PATH=\"$PWD/moved here\" "
#define MAKE WITH_TOOLS "\"$cmake\" --build build "
#define RUN_TESTS WITH_TOOLS "\"$ctest\" --test-dir build --output-on-failure "
/* The "emulator" prints a word, then runs the program. */
#define AS_CROSS "-DCMAKE_SYSTEM_NAME=$(uname) '-DCMAKE_CROSSCOMPILING_EMULATOR=sh;-c;echo emulated && exec \"$@\";sh' "

static void install(void)
{
    write_games();
    expect_ok(WITH_TOOLS "\"$cmake\" --install '" BUILD "' --prefix \"$PWD/prefix\" && mv prefix 'moved here'");
    expect_ok("cp -r '" SOURCE "/tests/cli/game_project' 'game [1]' && cd 'game [1]' && "
              "cp '" SOURCE "/examples/first_program.c' game.c && mkdir -p replays/old && "
              "cp ../good.lsr replays && cp ../good.lsr 'replays/old/a $b.lsr'");
}

START_TEST(a_project_finds_the_package_and_tests_its_replays)
{
    expect_status(1, "grep -rIF -e '" SOURCE "/include' -e '" BUILD "' 'moved here'");
    expect_ok(CONFIGURE "&& " MAKE "&& build/game");
    EXPECT_TEXT(shell_output, "every step verified");
    if (HAS_SHARED) expect_ok("build/shared_game && ldd build/shared_game | grep 'moved here/.*liblockstep'");
    expect_ok(RUN_TESTS "-L replay");
    EXPECT_TEXT(shell_output, "matches/replays/old/a $b.lsr");
    EXPECT_TEXT(shell_output, "0 tests failed out of 2");

    expect_status(8, "cp diverged.lsr cut.lsr 'game [1]/replays' && " MAKE "&& " RUN_TESTS);
    EXPECT_TEXT(shell_output, "2 tests failed out of 4");
    EXPECT_TEXT(shell_output, "step 14: body 17 \"crate\"");
    expect_ok("ls build/replay-artifacts/diverged-*.trace.lsr");

    expect_ok(CONFIGURE "-DCMAKE_CROSSCOMPILING_EMULATOR=false && " RUN_TESTS "-R good");
    expect_status(1, "rm -r 'game [1]'/replays/* && " CONFIGURE);
    EXPECT_TEXT(shell_errors, "there is no replay");
}
END_TEST

START_TEST(a_cross_build_runs_them_under_its_emulator)
{
    expect_ok(CONFIGURE AS_CROSS "&& " RUN_TESTS "-V -R good");
    EXPECT_TEXT(shell_output, ": emulated\n");
    EXPECT_TEXT(shell_output, "good.lsr: ok, 40 steps");
}
END_TEST

START_TEST(a_missing_zstd_or_component_is_named)
{
#define FIND(words)                                                                                              \
    "printf 'cmake_minimum_required(VERSION 3.21)\nproject(game C)\nfind_package(lockstep REQUIRED " words ")' " \
    ">'game [1]/CMakeLists.txt' && " CONFIGURE "-DCMAKE_FIND_ROOT_PATH=/none -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY"
    expect_ok(FIND("COMPONENTS verifier"));
    expect_status(1, FIND("COMPONENTS viewer"));
    EXPECT_TEXT(shell_errors, "component \"viewer\"");
    expect_status(HAS_OWN_ZSTD ? 0 : 1, FIND(""));
    if (!HAS_OWN_ZSTD) EXPECT_TEXT(shell_errors, "needs zstd");
}
END_TEST

START_TEST(pkg_config_gives_the_flags_for_either_library)
{
#define COMPILE                                                                      \
    WITH_TOOLS "export PKG_CONFIG_PATH=$(dirname $(find again -name lockstep.pc)); " \
               "\"$CC\" $CFLAGS 'game [1]/game.c' -o game "
    expect_ok("mv 'moved here' again && " COMPILE "$(pkg-config --cflags --libs lockstep) && "
              "LD_LIBRARY_PATH=$PKG_CONFIG_PATH/.. ./game");
    expect_ok("find again -name 'liblockstep.so*' -delete && " COMPILE
              "$(pkg-config --static --cflags --libs lockstep) && ./game");
}
END_TEST

/* Compiling the library again is slow, so it is only planned unless LOCKSTEP_TEST_SUBPROJECT is set. */
START_TEST(a_project_that_adds_the_source_gets_the_same_tests)
{
    expect_ok("rm -r 'moved here' && " CONFIGURE AS_CROSS "-DLOCKSTEP_SOURCE='" SOURCE "' && " RUN_TESTS "-N -V");
    EXPECT_TEXT(shell_output, "\"sh\" \"");
    EXPECT_TEXT(shell_output, "Total Tests: 2");
    if (getenv("LOCKSTEP_TEST_SUBPROJECT")) expect_ok(MAKE "&& build/game && " RUN_TESTS "-V | grep emulated$");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    tcase_add_checked_fixture(tests, install, NULL);
    tcase_add_test(tests, a_project_finds_the_package_and_tests_its_replays);
    tcase_add_test(tests, a_cross_build_runs_them_under_its_emulator);
    tcase_add_test(tests, a_missing_zstd_or_component_is_named);
    tcase_add_test(tests, pkg_config_gives_the_flags_for_either_library);
    tcase_add_test(tests, a_project_that_adds_the_source_gets_the_same_tests);
}
