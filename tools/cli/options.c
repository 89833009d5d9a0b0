#include "command.h"
#include "print.h"
#include "scenes/scene.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>

static const struct poptOption all_options[] = {
    {"steps", 0, POPT_ARG_STRING, NULL, OPTION_STEPS, "run this many steps, not the scene's own number", "N"},
    {"step", 0, POPT_ARG_STRING, NULL, OPTION_STEP, "the state after N steps (default: the last)", "N"},
    {"scale", 0, POPT_ARG_STRING, NULL, OPTION_SCALE, "give a built-in scene X times its bodies (default: 1)", "X"},
    {"seed", 0, POPT_ARG_STRING, NULL, OPTION_SEED, "seed a built-in scene's random choices (default: 1)", "N"},
    {"threads", 0, POPT_ARG_STRING, NULL, OPTION_THREADS, "simulate on this many threads (default: 1)", "N"},
    {"backend", 0, POPT_ARG_STRING, NULL, OPTION_BACKEND, "one of `lockstep backends` (default: the widest)", "NAME"},
    {"output", 'o', POPT_ARG_STRING, NULL, OPTION_OUTPUT, "write a replay file", "FILE"},
    {"trace", 0, POPT_ARG_NONE, NULL, OPTION_TRACE, "also record what each step changed", NULL},
    {"events", 0, POPT_ARG_NONE, NULL, OPTION_EVENTS, "print the events of each step", NULL},
    {"jobs", 'j', POPT_ARG_STRING, NULL, OPTION_JOBS, "check this many files at once (default: 1)", "N"},
    {"shard", 0, POPT_ARG_STRING, NULL, OPTION_SHARD, "check only share I of N of the files, from 1/N to N/N", "I/N"},
    {"from", 0, POPT_ARG_STRING, NULL, OPTION_FROM, "start with step N, from the keyframe before it", "N"},
    {"to", 0, POPT_ARG_STRING, NULL, OPTION_TO, "stop at state N, before step N", "N"},
    {"artifacts", 0, POPT_ARG_STRING, NULL, OPTION_ARTIFACTS, "keep the states and a trace of a bad step here", "DIR"},
    {"around", 0, POPT_ARG_STRING, NULL, OPTION_AROUND, "check step N, and keep its artifacts even if it is good", "N"},
    {"junit", 0, POPT_ARG_STRING, NULL, OPTION_JUNIT, "also write the results as JUnit XML", "FILE"},
    {"json", 0, POPT_ARG_NONE, NULL, OPTION_JSON, "print one JSON object", NULL},
    {"strict", 0, POPT_ARG_NONE, NULL, OPTION_STRICT, "refuse a replay that was cut short", NULL},
    {"overlap", 0, POPT_ARG_NONE, NULL, OPTION_OVERLAP, "compare only the steps that both have", NULL},
    {"help", 'h', POPT_ARG_NONE, NULL, OPTION_HELP, "show this help", NULL},
};

enum { OPTION_COUNT = sizeof all_options / sizeof *all_options };

bool parse_whole(const char *option, const char *text, uint64_t least, uint64_t most, uint64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    if (isdigit((unsigned char)*text) && !*end && !errno && *value >= least && *value <= most) return true;
    if (most == UINT64_MAX && errno != ERANGE)
        fail("%s needs a whole number, %" PRIu64 " or more, not \"%s\"", option, least, text);
    else
        fail("%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", option, least, most, text);
    return false;
}

static bool parse_scale(const char *text, double *scale)
{
    char *end = NULL;
    *scale = strtod(text, &end);
    if (!*end && *scale > 0 && *scale <= LS_SCENE_MAX_SCALE) return true;
    fail("--scale needs a number above 0 and at most %d, not \"%s\"", LS_SCENE_MAX_SCALE, text);
    return false;
}

/* Making a world gives the reason, which for a GPU may be the build, the driver or the device. */
static bool is_refused(ls_backend backend, ls_error *error)
{
    ls_world_def def = ls_world_default();
    def.backend = backend;
    def.error = error;
    ls_world *world = NULL;
    const ls_result result = ls_world_create(&def, &world);
    ls_world_destroy(world);
    return result == LS_ERROR_UNSUPPORTED;
}

static bool parse_backend(const char *text, ls_backend *backend)
{
    ls_error error;
    *backend = LS_BACKEND_SCALAR;
    while (ls_backend_name(*backend) && strcmp(ls_backend_name(*backend), text) != 0) ++*backend;
    if (!ls_backend_name(*backend))
        fail("there is no back end named \"%s\"; `lockstep backends` lists those that work here", text);
    else if (is_refused(*backend, &error))
        fail("%s; `lockstep backends` lists the back ends that work here", error.message);
    else
        return true;
    return false;
}

static bool parse_shard(const char *text, command_line *line)
{
    char *slash = NULL, *end = NULL;
    errno = 0;
    line->shard = strtoull(text, &slash, 10);
    if (isdigit((unsigned char)*text) && *slash == '/' && isdigit((unsigned char)slash[1])) {
        line->shard_count = strtoull(slash + 1, &end, 10);
        if (!*end && !errno && line->shard >= 1 && line->shard <= line->shard_count) return true;
    }
    fail("--shard needs I/N with I from 1 to N, such as 2/4, not \"%s\"", text);
    return false;
}

static bool parse_path(const char *option, const char *kind, const char *text, char **path)
{
    if (!*text || strcmp(text, "-") == 0) {
        fail("%s needs the name of a %s, not \"%s\"", option, kind, text);
        return false;
    }
    free(*path);
    *path = strdup(text);
    if (!*path) fail("out of memory");
    return *path != NULL;
}

static bool parse_value(command_line *line, int flag, const char *text)
{
    uint64_t threads = 0;
    switch (flag) {
    case OPTION_STEPS: return parse_whole("--steps", text, 0, UINT64_MAX, &line->steps);
    case OPTION_STEP: return parse_whole("--step", text, 0, UINT64_MAX, &line->step);
    case OPTION_SEED: return parse_whole("--seed", text, 0, UINT64_MAX, &line->seed);
    case OPTION_SCALE: return parse_scale(text, &line->scale);
    case OPTION_BACKEND: return parse_backend(text, &line->backend);
    case OPTION_THREADS:
        if (!parse_whole("--threads", text, 1, LS_MAX_THREADS, &threads)) return false;
        line->threads = (uint32_t)threads;
        return true;
    case OPTION_JOBS: return parse_whole("--jobs", text, 1, MAX_JOBS, &line->jobs);
    case OPTION_SHARD: return parse_shard(text, line);
    case OPTION_FROM: return parse_whole("--from", text, 0, UINT64_MAX, &line->from);
    case OPTION_TO: return parse_whole("--to", text, 0, UINT64_MAX, &line->to);
    case OPTION_AROUND: return parse_whole("--around", text, 0, UINT64_MAX - 1, &line->around);
    case OPTION_OUTPUT: return parse_path("-o", "file", text, &line->output);
    case OPTION_JUNIT: return parse_path("--junit", "file", text, &line->junit);
    case OPTION_ARTIFACTS: return parse_path("--artifacts", "folder", text, &line->artifacts);
    default: return true;
    }
}

exit_status check_range(const command_line *line)
{
    if (line->from < line->to) return STATUS_OK;
    return fail("--from %" PRIu64 " --to %" PRIu64 " leaves no step: --to must be the higher", line->from, line->to);
}

const char *own_text(const command_line *line, const char *name)
{
    for (int i = line->own_count; i-- > 0;)
        if (strcmp(line->own[i].name, name) == 0) return line->own[i].text;
    return NULL;
}

/* For popt. No flag has more than one bit. */
static int own_number(int index)
{
    return index << 2 | 3;
}

static bool may_repeat(const cli_command *command, const char *name)
{
    for (int i = 0; i < MAX_REPEATED_OPTIONS && command->repeated[i]; ++i)
        if (strcmp(command->repeated[i], name) == 0) return true;
    return false;
}

static bool keep_own_value(command_line *line, const cli_command *command, const char *name, char *text)
{
    if (own_text(line, name) && !may_repeat(command, name)) {
        free(text);
        fail("%s takes only one --%s", command->name, name);
        return false;
    }
    if (text && line->own_count < MAX_OWN_VALUES) {
        line->own[line->own_count++] = (own_value){name, text};
        return true;
    }
    free(text);
    fail("--%s: a command takes at most %d such options", name, MAX_OWN_VALUES);
    return false;
}

static bool parse_options(const cli_command *command, poptContext context, command_line *line)
{
    int flag = 0;
    while ((flag = poptGetNextOpt(context)) > 0) {
        char *text = poptGetOptArg(context);
        if (flag == own_number(flag >> 2)) {
            if (!keep_own_value(line, command, command->own_options[flag >> 2].name, text)) return false;
            continue;
        }
        line->given |= (unsigned)flag;
        const bool valid = parse_value(line, flag, text);
        free(text);
        if (!valid) return false;
    }
    if (flag == -1) return true;
    fail("%s: %s; see `lockstep %s --help`", poptBadOption(context, 0), poptStrerror(flag), command->name);
    return false;
}

static exit_status print_help(const cli_command *command, poptContext context)
{
    char usage[256];
    snprintf(usage, sizeof usage, "[OPTION...]%s%s\n%s.\n", *command->operands ? " " : "", command->operands,
             command->summary);
    poptSetOtherOptionHelp(context, usage);
    poptPrintHelp(context, stdout, 0);
    printf("\n%s", command->details);
    if (command->lists_scenes) {
        puts("\nBuilt-in scenes:");
        for (uint32_t i = 0; ls_scene_name(i); ++i) printf("  %-14s%s\n", ls_scene_name(i), ls_scene_summary(i));
    }
    return STATUS_OK;
}

static exit_status run_parsed(const cli_command *command, poptContext context, command_line *line)
{
    if (has_option(line, OPTION_HELP)) return print_help(command, context);
    line->operands = poptGetArgs(context);
    while (line->operands && line->operands[line->operand_count]) ++line->operand_count;
    if (line->operand_count < command->least_operands)
        return fail("%s needs %s; see `lockstep %s --help`", command->name, command->operands, command->name);
    if (line->operands && line->operand_count > command->most_operands)
        return fail("unexpected \"%s\"; see `lockstep %s --help`", line->operands[command->most_operands],
                    command->name);
    return command->run(line);
}

static void list_options(const cli_command *command, struct poptOption *table)
{
    struct poptOption *end = table;
    for (int i = 0; i < MAX_OWN_OPTIONS && command->own_options[i].name; ++i) {
        const own_option *own = &command->own_options[i];
        *end++ = (struct poptOption){own->name, 0, POPT_ARG_STRING, NULL, own_number(i), own->help, own->value};
    }
    for (const struct poptOption *shared = all_options; shared < all_options + OPTION_COUNT; ++shared) {
        if (!((command->options | OPTION_HELP) & (unsigned)shared->val)) continue;
        struct poptOption *place = table;
        while (place < end && strcmp(place->longName, shared->longName) != 0) ++place;
        const char *help = place < end ? place->descrip : shared->descrip;
        end += place == end;
        *place = *shared;
        place->descrip = help;
    }
}

exit_status parse_and_run(const cli_command *command, int count, const char **words)
{
    struct poptOption table[MAX_OWN_OPTIONS + OPTION_COUNT + 1] = {0};
    list_options(command, table);

    /* popt starts its usage line with the first word. */
    char title[64];
    snprintf(title, sizeof title, "lockstep %s", command->name);
    words[0] = title;
    poptContext context = poptGetContext(NULL, count, words, table, POPT_CONTEXT_NO_EXEC);
    command_line line = {.scale = 1,
                         .seed = 1,
                         .to = UINT64_MAX,
                         .jobs = 1,
                         .shard = 1,
                         .shard_count = 1,
                         .threads = 1,
                         .backend = LS_BACKEND_BEST};
    exit_status status = context ? STATUS_BAD_INPUT : fail("out of memory");
    if (context && parse_options(command, context, &line)) status = run_parsed(command, context, &line);
    for (int i = 0; i < line.own_count; ++i) free(line.own[i].text);
    free(line.output);
    free(line.junit);
    free(line.artifacts);
    poptFreeContext(context);
    words[0] = command->name;
    return status;
}
