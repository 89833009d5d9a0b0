/* The command line. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { MAX_TEXT = 1024 };

typedef struct game_options {
    bool host, bot, headless, self_test, sabotage;
    char join[MAX_TEXT], bind[MAX_TEXT], folder[MAX_TEXT]; /* empty if not given */
    uint32_t port, delay, timeout_seconds;
    uint32_t last_state; /* 0 for none */
} game_options;

/* Prints the cause if it fails. --help prints and exits. */
bool options_parse(int argc, const char **argv, game_options *options);

/* Prints a line on stderr, and returns false. */
#ifdef __GNUC__
__attribute__((format(printf, 1, 2)))
#endif
bool fail(const char *format, ...);
