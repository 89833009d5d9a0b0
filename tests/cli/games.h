/* Replays of the small game of the unit tests, as files. */
#pragma once
#include "shell.h"
#include "unit/replay/forge.h"

/* Frees the recording. */
static inline void write_recording(const char *path, recording made)
{
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file && fwrite(made.bytes, 1, made.size, file) == made.size && fclose(file) == 0, "%s", path);
    free(made.bytes);
}

/* Of 40 steps, with a keyframe every 15: good.lsr, diverged.lsr (at step 14), other.lsr (by revision) and cut.lsr. */
static inline void write_games(void)
{
    const recording good = record_game(keyframes_every(15), 0, 40);
    write_recording("other.lsr", forge(good, raise_revision, NULL));
    write_recording("cut.lsr", copy_of(good.bytes, good.size - 300));
    write_recording("good.lsr", good);
    write_recording("diverged.lsr", record_miscalculation(keyframes_every(15), 14, 40));
}

/* What a command prints when it gives that status. */
#define EXPECT_OUTPUT(status, command, output)  \
    do {                                        \
        expect_status(status, command);         \
        ck_assert_str_eq(shell_output, output); \
    } while (0)
