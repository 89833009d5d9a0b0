/* Runs shell commands with `lockstep` on the path, each test in a new folder that holds the sample scene as s.json. */
#pragma once
#include "support/suite.h"

#include <cJSON.h>
#include <string.h>

void use_scratch_folders(TCase *tests);

/* What the last command printed. */
extern char *shell_output, *shell_errors;

/* Fails the test unless the command exits with that status. */
void expect_status(int status, const char *command);
void expect_ok(const char *command);
/* The output of a command that succeeds. Valid until the test ends. */
const cJSON *json_of(const char *command);

static inline const cJSON *member(const cJSON *object, const char *name)
{
    const cJSON *found = cJSON_GetObjectItemCaseSensitive(object, name);
    ck_assert_msg(found != NULL, "the JSON has no %s", name);
    return found;
}

static inline double number(const cJSON *object, const char *name)
{
    return cJSON_GetNumberValue(member(object, name));
}
