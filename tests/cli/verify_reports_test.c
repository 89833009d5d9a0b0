/* --json and --junit, read back by cJSON and xmllint. */
#include "games.h"

#define XPATH(expression) "xmllint --xpath '" expression "' out/report.xml"

static const cJSON *file_at(const cJSON *report, int index)
{
    return cJSON_GetArrayItem(member(report, "files"), index);
}

static void expect_member(const cJSON *object, const char *name, const char *text)
{
    ck_assert_str_eq(member(object, name)->valuestring, text);
}

START_TEST(json_gives_each_files_result_and_the_first_difference)
{
    const cJSON *report = json_of("lockstep verify good.lsr diverged.lsr s.json other.lsr cut.lsr --json; test $? = 2");
    ck_assert(number(report, "status") == 2 && number(report, "ok") == 2 && number(report, "error") == 1);
    static const char *const results[] = {"ok", "diverged", "error", "other_revision", "ok"};
    ck_assert_int_eq(cJSON_GetArraySize(member(report, "files")), 5);
    for (int i = 0; i < 5; ++i) {
        expect_member(file_at(report, i), "result", results[i]);
        ck_assert_double_eq(number(file_at(report, i), "status"), i % 4);
    }
    ck_assert(number(file_at(report, 0), "steps") == 40 && number(file_at(report, 0), "keyframes") == 2);
    ck_assert(cJSON_IsFalse(member(file_at(report, 4), "complete")));
    EXPECT_TEXT(member(file_at(report, 2), "message")->valuestring, "s.json: ");

    const cJSON *found = member(file_at(report, 1), "difference");
    ck_assert(number(found, "step") == 14 && number(found, "key") == CRATE && number(found, "objects") == 1);
    expect_member(found, "name", "crate");
    EXPECT_TEXT(member(found, "report")->valuestring, member(found, "field")->valuestring);
    EXPECT_TEXT(member(found, "report")->valuestring, member(found, "recorded")->valuestring + 2);
    ck_assert_int_eq(cJSON_GetArraySize(member(json_of("lockstep verify good.lsr --shard 2/2 --json"), "files")), 0);
}
END_TEST

START_TEST(junit_has_a_case_for_each_file)
{
    expect_status(2, "lockstep verify good.lsr diverged.lsr s.json other.lsr --junit out/report.xml --artifacts kept");
    EXPECT_OUTPUT(0, XPATH("concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors, //@skipped)"),
                  "4111\n");
    EXPECT_OUTPUT(0, XPATH("concat(//*[failure]/@name, \" \", //*[error]/@name, \" \", //*[skipped]/@name)"),
                  "diverged.lsr s.json other.lsr\n");
    expect_ok(XPATH("string(//failure)"));
    EXPECT_TEXT(shell_output, "\ndiverged.lsr: step 14: body 17 \"crate\"");
    expect_ok(
        XPATH("string(//*[failure]/system-out)") " | sed -n 's/.*ATTACHMENT|//p' | tr -d ] | xargs ls | grep trace");

    expect_status(2, "lockstep verify other.lsr cut.lsr --strict --junit out/report.xml");
    EXPECT_OUTPUT(0, XPATH("concat(//*[failure]/@name, \" \", //*[error]/@name)") " && ls out",
                  "other.lsr cut.lsr\nreport.xml\n");
}
END_TEST

START_TEST(names_and_metadata_stay_text)
{
#define MARKUP "<a b=\"c\">&amp;]]>'\\ %s é😀"
#define REPLACED "\xef\xbf\xbd"
    ls_recorder_def def = keyframes_every(15);
    def.metadata = &(ls_metadata){MARKUP, "\x1b\xff\xef\xbf\xbf" MARKUP};
    def.metadata_count = 1;
    expect_ok("mkdir r");
    write_recording("r/" MARKUP "\n\t\x01\xff.lsr", record_miscalculation(def, 14, 20));
    const cJSON *file =
        file_at(json_of("lockstep verify r --json --junit out/report.xml --artifacts '<&\"'; test $? = 1"), 0);
    expect_member(file, "path", "r/" MARKUP "\n\t\x01" REPLACED ".lsr");
    expect_member(member(file, "metadata"), MARKUP, "??\xef\xbf\xbf" MARKUP);
    EXPECT_OUTPUT(0, XPATH("string(//testcase/@name)"), "r/" MARKUP "\n\t" REPLACED REPLACED ".lsr\n");
    EXPECT_OUTPUT(0, XPATH("concat(//property[2]/@name, //property[2]/@value)"), MARKUP "??" REPLACED MARKUP "\n");
    expect_ok(XPATH("string(//failure)"));
    EXPECT_TEXT(shell_output, "r/" MARKUP);
    EXPECT_OUTPUT(0, "ls '<&\"' | grep -c '^[-_.a-z0-9]*$'", "3\n");
}
END_TEST

START_TEST(a_report_overwrites_no_input_and_a_failed_one_loses_nothing)
{
    expect_ok("mkdir r && cp good.lsr r/a.lsr && cp good.lsr r/b.lsr && ln -s r/b.lsr link.xml && echo old >old.xml");
    EXPECT_OUTPUT(2, "lockstep verify r --shard 1/2 --junit link.xml", "");
    EXPECT_TEXT(shell_errors, "would overwrite the input r/b.lsr");
    EXPECT_OUTPUT(2, "lockstep verify --junit r/*.lsr", "");
    expect_ok("cmp good.lsr r/a.lsr && cmp good.lsr r/b.lsr");

    expect_status(2, "ulimit -f 1; lockstep verify r good.lsr diverged.lsr --junit old.xml >/dev/null");
    EXPECT_TEXT(shell_errors, "old.xml: cannot write");
    EXPECT_OUTPUT(0, "cat old.xml*", "old\n");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    tcase_add_checked_fixture(tests, write_games, NULL);
    tcase_add_test(tests, json_gives_each_files_result_and_the_first_difference);
    tcase_add_test(tests, junit_has_a_case_for_each_file);
    tcase_add_test(tests, names_and_metadata_stay_text);
    tcase_add_test(tests, a_report_overwrites_no_input_and_a_failed_one_loses_nothing);
}
