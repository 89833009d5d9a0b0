/* The program's commands, each in its own file, and the options that they share. */
#pragma once
#include "../exit_status.h"

#include <lockstep/lockstep.h>

typedef enum option_flag {
    OPTION_STEPS = 1 << 0,
    OPTION_STEP = 1 << 1,
    OPTION_SCALE = 1 << 2,
    OPTION_SEED = 1 << 3,
    OPTION_THREADS = 1 << 4,
    OPTION_BACKEND = 1 << 5,
    OPTION_OUTPUT = 1 << 6,
    OPTION_TRACE = 1 << 7,
    OPTION_JSON = 1 << 8,
    OPTION_STRICT = 1 << 9,
    OPTION_EVENTS = 1 << 10,
    OPTION_JOBS = 1 << 11,
    OPTION_SHARD = 1 << 12,
    OPTION_FROM = 1 << 13,
    OPTION_TO = 1 << 14,
    OPTION_JUNIT = 1 << 15,
    OPTION_ARTIFACTS = 1 << 16,
    OPTION_AROUND = 1 << 17,
    OPTION_OVERLAP = 1 << 18,
    OPTION_HELP = 1 << 19
} option_flag;

enum { MAX_JOBS = 256, MAX_OWN_OPTIONS = 24, MAX_REPEATED_OPTIONS = 2, MAX_OWN_VALUES = 256 };

/* An option that takes a value and that one command reads for itself, so it needs no flag. With the name of a shared
 * option, it only gives that one other help. */
typedef struct own_option {
    const char *name, *value, *help;
} own_option;

typedef struct own_value {
    const char *name;
    char *text;
} own_value;

typedef struct command_line {
    const char **operands;
    int operand_count;
    unsigned given; /* option flags */
    uint64_t steps, step, seed, from, to, around, jobs;
    uint64_t shard, shard_count; /* `shard` counts from 1 */
    double scale;
    uint32_t threads;
    ls_backend backend;
    char *output, *junit, *artifacts;
    own_value own[MAX_OWN_VALUES]; /* in the order given */
    int own_count;
} command_line;

static inline bool has_option(const command_line *line, unsigned flags)
{
    return (line->given & flags) != 0;
}

typedef struct cli_command {
    const char *name;
    const char *summary;
    const char *operands; /* as the usage line shows them */
    int least_operands, most_operands;
    unsigned options;
    own_option own_options[MAX_OWN_OPTIONS];
    const char *repeated[MAX_REPEATED_OPTIONS]; /* those of them that may be given more than once */
    const char *details;                        /* ends the command's help */
    bool lists_scenes;                          /* in its help */
    exit_status (*run)(const command_line *line);
} cli_command;

extern const cli_command trim_command, rerecord_command;
extern const cli_command run_command, verify_command, diff_command, info_command, dump_command, backends_command,
    view_command, bench_command;

extern const cli_command check_command, log_command, extract_command, export_command, cook_command;

/* The last value given for one of the command's own options, or NULL. */
const char *own_text(const command_line *line, const char *name);
/* False, with a message, for anything but a whole number in that range. */
bool parse_whole(const char *option, const char *text, uint64_t least, uint64_t most, uint64_t *value);

/* Of --from and --to. */
exit_status check_range(const command_line *line);

/* Reads the words from the command's name on, and runs the command if they are right. */
exit_status parse_and_run(const cli_command *command, int count, const char **words);
