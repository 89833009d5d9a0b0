/* lockstep-verify: needs only the library and standard C, so it runs wherever the library does. */
#pragma once
#include "../exit_status.h"

#include <lockstep/lockstep.h>

typedef struct request {
    ls_verify_def def;
    bool strict, help, list_backends;
    const char *sample, *copy, *second_half; /* files to write */
    char **files;
    int file_count;
} request;

extern const char usage[];

/* Moves the files to the front of `words`. */
ls_result read_arguments(int count, char **words, request *wanted, ls_error *error);

/* Records a scene whose assets are cooked here, and prints each step's hash. */
ls_result record_sample(const ls_verify_def *chosen, const char *path, ls_error *error);

/* Records a replay again, or its second half. LS_ERROR_DIVERGED if that gives other hashes. */
ls_result record_again(ls_replay *replay, const ls_replay_info *info, const request *wanted, ls_error *error);

/* Fills `error` and returns `code`. The format takes one string. */
ls_result refuse(ls_error *error, ls_result code, const char *format, const char *text);
