#include "shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

char *shell_output, *shell_errors;

static char folder[64];
static cJSON *documents;

static char *contents(FILE *file)
{
    ck_assert_int_eq(fseek(file, 0, SEEK_END), 0);
    const size_t size = (size_t)ftell(file);
    char *text = calloc(size + 1, 1);
    rewind(file);
    ck_assert_uint_eq(fread(text, 1, size, file), size);
    (void)fclose(file);
    return text;
}

void expect_status(int status, const char *command)
{
    FILE *output = tmpfile();
    FILE *errors = tmpfile();
    ck_assert(output && errors);
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        dup2(fileno(errors), STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", "PATH=$1:$PATH sample=$2; eval \"$3\"", "sh", PROGRAM_PATH, SAMPLE_SCENE, command,
              (char *)NULL);
        _exit(127);
    }
    int ending = 0;
    ck_assert_int_eq(waitpid(child, &ending, 0), child);
    free(shell_output);
    free(shell_errors);
    shell_output = contents(output);
    shell_errors = contents(errors);
    ck_assert_msg(WIFEXITED(ending) && WEXITSTATUS(ending) == status, "`%s` gave status %d, not %d: %.500s%.1000s",
                  command, WEXITSTATUS(ending), status, shell_output, shell_errors);
}

void expect_ok(const char *command)
{
    expect_status(0, command);
}

const cJSON *json_of(const char *command)
{
    expect_ok(command);
    cJSON *document = cJSON_ParseWithOpts(shell_output, NULL, 1);
    ck_assert_msg(document != NULL, "`%s` did not print JSON: %.1000s", command, shell_output);
    cJSON_AddItemToArray(documents, document);
    return document;
}

static void enter_folder(void)
{
    documents = cJSON_CreateArray();
    (void)snprintf(folder, sizeof folder, "scratch-XXXXXX");
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    expect_ok("cp \"$sample\" s.json");
}

/* A test that fails does not come here, so its files stay to be looked at. */
static void leave_folder(void)
{
    char command[sizeof folder + 8];
    (void)snprintf(command, sizeof command, "rm -r %s", folder);
    ck_assert_int_eq(chdir(".."), 0);
    expect_ok(command);
    cJSON_Delete(documents);
}

void use_scratch_folders(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
}
