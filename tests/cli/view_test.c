/* What `lockstep view` does short of a browser, with stand-ins for the page and the engine. */
#include "shell.h"

#define VIEW "LOCKSTEP_VIEWER=viewer lockstep view "
/* Decodes the Nth file in page.html. */
#define EMBEDDED(n) "tr -d '\\n' <page.html | grep -o '\">[^<]*' | sed -n " #n "p | cut -c 3- | base64 -d"

static void prepare(void)
{
    expect_ok("mkdir viewer && echo '<p>viewer</p>' >viewer/viewer.html && printf '\\0asm new' >viewer/engine.wasm && "
              "lockstep run s.json --steps 40 -o a.lsr");
}

START_TEST(a_page_holds_the_engine_and_the_replays_and_no_name_as_markup)
{
    expect_ok("lockstep run heap --steps 30 --trace -o '\"><b>.lsr' && printf '\\0asm old' >old.wasm");
    expect_ok(VIEW "a.lsr '\"><b>.lsr' --engine old.wasm -o page.html");
    expect_ok("head -1 page.html | cmp - viewer/viewer.html && ! grep '<b>' page.html");
    expect_ok(EMBEDDED(1) " | cmp - old.wasm");
    expect_ok(EMBEDDED(2) " | cmp - a.lsr");
    expect_ok(EMBEDDED(3) " | cmp - '\"><b>.lsr'");
}
END_TEST

START_TEST(names_keep_only_the_folders_that_tell_them_apart)
{
#define NAMES " -o page.html >/dev/null && tr -d '\\n' <page.html | grep -o 'name=\"[^\"]*' | cut -c 7- | base64 -d"
    expect_ok("mkdir -p home/red/runs home/rod/runs && cp a.lsr home/red/runs && cp a.lsr home/rod/runs");
    expect_ok(VIEW "home/red/runs/a.lsr" NAMES);
    ck_assert_str_eq(shell_output, "a.lsr");
    expect_ok(VIEW "home/red/runs/a.lsr home/rod/runs/a.lsr" NAMES);
    ck_assert_str_eq(shell_output, "red/runs/a.lsrrod/runs/a.lsr");
}
END_TEST

START_TEST(without_a_name_for_the_page_it_opens_a_browser)
{
    expect_ok("printf '#!/bin/sh\\ncat \"$1\" >shown\\n' >browser && chmod +x browser && mkfifo shown");
    expect_ok("TMPDIR=$PWD BROWSER=./browser " VIEW "a.lsr && cmp shown lockstep-*/replay.html");
    expect_ok("TMPDIR=$PWD BROWSER=./missing " VIEW "a.lsr");
    EXPECT_TEXT(shell_errors, "open the page yourself");
}
END_TEST

START_TEST(an_installed_program_finds_its_viewer_or_says_how_to_get_one)
{
    expect_ok("mkdir -p prefix/bin prefix/share && cp \"$(command -v lockstep)\" prefix/bin && "
              "ln -s prefix/bin/lockstep link");
    expect_status(2, "LOCKSTEP_VIEWER= ./link view a.lsr -o page.html");
    EXPECT_TEXT(shell_errors, "scripts/build-viewer");
    expect_ok("! test -e page.html && mv viewer prefix/share/lockstep");
    expect_ok("LOCKSTEP_VIEWER= ./link view a.lsr -o page.html && grep viewer page.html");
}
END_TEST

START_TEST(a_game_that_has_yet_to_send_outlasts_other_callers)
{
    expect_ok("mkfifo said && bash -c 'BROWSER=true " VIEW "--listen 0 >said 2>&1 & trap \"kill $!\" EXIT;"
              "exec <said; read -r line; port=/dev/tcp/127.0.0.1/${line##*:}; read -r;"
              "exec 3>$port; for i in {1..20}; do echo hello >$port; read -r; done;"
              "cat a.lsr >&3; exec 3>&-; read -r -t 20; read -r -t 20 line; echo $line'");
    EXPECT_TEXT(shell_output, "recording 1 ended after");
}
END_TEST

START_TEST(bad_input_is_refused_and_nothing_is_lost)
{
    static const char *const refusals[][2] = {{VIEW "-o page.html", "needs FILE.lsr"},
                                              {VIEW "s.json -o page.html", "not a Lockstep replay"},
                                              {VIEW "a.lsr --engine a.lsr -o page.html", "is not WebAssembly"},
                                              {VIEW "a.lsr --engine none -o page.html", "cannot read the engine"},
                                              {VIEW "a.lsr -o ./a.lsr", "would overwrite the input"},
                                              {VIEW "a.lsr -o viewer/engine.wasm", "would overwrite the input"},
                                              {VIEW "a.lsr -o b.lsr", "a web page, not a replay"},
                                              {VIEW "a.lsr -o none/page.html", "cannot write"},
                                              {"ulimit -f 1; " VIEW "a.lsr -o page.html", "cannot write"},
                                              {VIEW "a.lsr --listen 0", "takes no replay"},
                                              {VIEW "--listen 65536", "from 0 to 65535"},
                                              {VIEW "--listen nonsense:0", "an address in numbers"}};
    expect_ok("echo earlier >page.html");
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; ++i) {
        expect_status(2, refusals[i][0]);
        EXPECT_TEXT(shell_errors, refusals[i][1]);
    }
    expect_status(2, "ulimit -f 1; " VIEW "a.lsr -o new.html");
    expect_ok("! test -e new.html && grep earlier page.html && lockstep verify a.lsr");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    tcase_add_checked_fixture(tests, prepare, NULL);
    tcase_add_test(tests, a_page_holds_the_engine_and_the_replays_and_no_name_as_markup);
    tcase_add_test(tests, names_keep_only_the_folders_that_tell_them_apart);
    tcase_add_test(tests, without_a_name_for_the_page_it_opens_a_browser);
    tcase_add_test(tests, an_installed_program_finds_its_viewer_or_says_how_to_get_one);
    tcase_add_test(tests, a_game_that_has_yet_to_send_outlasts_other_callers);
    tcase_add_test(tests, bad_input_is_refused_and_nothing_is_lost);
}
