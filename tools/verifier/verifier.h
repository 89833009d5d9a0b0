/* lockstep-verify: needs only the library and standard C, so it runs wherever the library does. */
#pragma once
#include <lockstep/lockstep.h>

/* As those of `lockstep verify`. */
typedef enum exit_status {
    STATUS_OK = 0,
    STATUS_DIFFERENT = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_OTHER_REVISION = 3
} exit_status;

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

/* Plays a replay of that many steps, and records it again or its second half. */
ls_result record_again(ls_replay *replay, uint64_t steps, const request *wanted, ls_error *error);

/* Fills `error` and returns `code`. The format takes one string. */
ls_result refuse(ls_error *error, ls_result code, const char *format, const char *text);
