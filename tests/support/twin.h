/* A world that suffers, at random, everything that must change nothing. A new such thing is a row of the table in
 * twin.c. A broken promise fails the test through twin_fail. */
#pragma once
#include "support/chaos.h"

enum { TWIN_SNAPSHOTS = 4, TWIN_HISTORY = 8 };

typedef struct twin {
    ls_world *world;
    chaos commands;
    chaos guests; /* the bystanders, if it has a seed */
    ls_random random;
    int float_mode;
    bool has_commands; /* of the coming step */
    ls_snapshot *kept[TWIN_SNAPSHOTS], *scratch;
    uint64_t hashes[TWIN_HISTORY]; /* its own, of the last states */
    ls_recorder *recorder;         /* may be NULL */
    const char *last_ordeal;
} twin;

/* Twins then start on the cuda back end, each world with its own block size, and leave it for only a few steps. */
extern bool twins_favour_the_gpu;

/* The twin follows `commands`, whose assets it borrows, and must stay where it is. */
void twin_start(twin *self, const chaos *commands, const ls_settings *settings);
/* Verifies any recording, and frees all. */
void twin_finish(twin *self);

/* Asks, gives the commands, asks again and steps, with ordeals in between. */
void twin_play(twin *self, transcript *answers);
/* Whether it has neither bystanders nor another origin, so that even its hash is the same. */
bool twin_is_identical(const twin *self);

/* Fails the test with the seed, the step, the fault and the command that repeats it. */
void twin_fail(const twin *self, uint64_t step, const char *fault);
