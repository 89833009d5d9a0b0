#include "command.h"
#include "print.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>

static const cli_command *const commands[] = {&run_command,    &verify_command,   &diff_command,     &info_command,
                                              &dump_command,   &check_command,    &log_command,      &extract_command,
                                              &export_command, &trim_command,     &rerecord_command, &cook_command,
                                              &view_command,   &backends_command, &bench_command,    NULL};

static void print_overview(FILE *to)
{
    fputs("Usage: lockstep COMMAND [OPTION...]\n"
          "Simulates, records and checks 3D physics that gives the same bits everywhere.\n\n",
          to);
    for (size_t i = 0; commands[i]; ++i) fprintf(to, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nFor example:\n"
          "  lockstep run heap -o heap.lsr\n"
          "  lockstep verify heap.lsr --backend scalar --threads 4\n\n"
          "See `lockstep COMMAND --help` for more, and `lockstep --version`.\n"
          "Exit status: 0 done or equal, 1 diverged or different, 2 bad input or usage,\n"
          "3 recorded under another physics revision.\n",
          to);
}

static exit_status dispatch(int count, const char **words)
{
    if (count < 1) {
        print_overview(stderr);
        return STATUS_BAD_INPUT;
    }
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 || strcmp(words[0], "help") == 0) {
        print_overview(stdout);
        return STATUS_OK;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("lockstep %s (physics revision %" PRIu32 ")\n", ls_version(), ls_physics_revision());
        return STATUS_OK;
    }
    for (size_t i = 0; commands[i]; ++i)
        if (strcmp(words[0], commands[i]->name) == 0) return parse_and_run(commands[i], count, words);
    return fail("there is no command \"%s\"; see `lockstep --help`", words[0]);
}

int main(int argc, char **argv)
{
#ifdef SIGXFSZ
    /* A file past its size limit is then an error to report, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
#endif
    const exit_status status = dispatch(argc - 1, (const char **)argv + 1);
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout)) return (int)status;
    return (int)fail("cannot write to standard output%s%s", errno ? ": " : "", errno ? strerror(errno) : "");
}
