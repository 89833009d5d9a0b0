#include "net/network.h"
#include "shell.h"

#include <stdio.h>

static void write_report(bool in_physics)
{
    network *net = network_create(1, 3, 50, 10);
    start_founders(net);
    *(in_physics ? &net->peers[1].game.physics_fault : &net->peers[1].game.game_fault) = 77;
    run_ms(net, 4000);
    ls_desync desync = {.size = sizeof desync};
    ck_assert_int_eq(ls_match_get_desync(net->peers[0].match, &desync), LS_OK);
    FILE *file = fopen("a.desync", "wb");
    ck_assert(file && fwrite(desync.report, desync.report_size, 1, file) == 1 && fclose(file) == 0);
    network_destroy(net);
}

START_TEST(diff_opens_a_report_and_names_the_step_and_what_differs)
{
    write_report(_i);
    expect_status(1, "lockstep diff a.desync");
    EXPECT_TEXT(shell_output, _i ? "step 77: body 17 \"crate\"" : "step 77: the game hash \"scores\"");
    EXPECT_TEXT(shell_output, "in seat 1");
    expect_status(2, "head -c 900 a.desync > cut.desync && lockstep diff cut.desync");
    EXPECT_TEXT(shell_errors, "cut short");
}
END_TEST

START_TEST(view_puts_both_sides_of_a_report_in_the_page)
{
    write_report(true);
    expect_ok("mkdir v && echo '<html>' > v/viewer.html && printf '\\0asm\\1\\0\\0\\0' > v/engine.wasm && "
              "LOCKSTEP_VIEWER=v lockstep view a.desync -o page.html");
    expect_ok(
        "for n in 1 2; do tr -d '\\n' < page.html | grep -o 'data-role=\"replay\"[^<]*' | sed -n \"${n}s/.*>//p\" | "
        "base64 -d > $n.lsr; done; lockstep verify 1.lsr");
    expect_status(1, "lockstep diff 1.lsr 2.lsr");
    EXPECT_TEXT(shell_output, "step 77: body 17 \"crate\"");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    tcase_add_loop_test(tests, diff_opens_a_report_and_names_the_step_and_what_differs, 0, 2);
    tcase_add_test(tests, view_puts_both_sides_of_a_report_in_the_page);
}
