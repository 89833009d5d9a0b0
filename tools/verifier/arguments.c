/* Neither popt nor getopt_long is on every target. */
#include "verifier.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char usage[] = "Usage: lockstep-verify [OPTION...] FILE...\n"
                     "Simulate replays again and compare every step's hash.\n\n"
                     "  --backend NAME      one of --backends (default: the widest)\n"
                     "  --threads N         simulate on this many threads (default: 1)\n"
                     "  --strict            refuse a replay that was cut short\n"
                     "  --artifacts DIR     keep the states around a divergence in this folder, which must exist\n"
                     "  --copy OUT          play one FILE, and record it again\n"
                     "  --second-half OUT   play one FILE, and record it from its middle on\n"
                     "  --sample OUT        record a built-in scene, and print each step's hash\n"
                     "  --backends          list the back ends that work here\n"
                     "  -h, --help          show this help\n\n"
                     "Exit status: 2 if any file is unreadable or damaged; else 1 if any diverged;\n"
                     "else 3 if any is of another physics revision; else 0.\n";

ls_result refuse(ls_error *error, ls_result code, const char *format, const char *text)
{
    snprintf(error->message, sizeof error->message, format, text);
    return error->code = code;
}

static ls_result misuse(ls_error *error, const char *format, const char *text)
{
    return refuse(error, LS_ERROR_INVALID, format, text);
}

static ls_result read_backend(const char *text, request *wanted, ls_error *error)
{
    ls_backend backend = LS_BACKEND_SCALAR;
    while (ls_backend_name(backend) && strcmp(ls_backend_name(backend), text) != 0) ++backend;
    wanted->def.backend = backend;
    /* If there is no GPU to be had, verifying says why. */
    if (backend == LS_BACKEND_CUDA || ls_backend_available(backend)) return LS_OK;
    return misuse(error, "no back end named \"%s\" works here; --backends lists those that do", text);
}

static ls_result read_threads(const char *text, request *wanted, ls_error *error)
{
    _Static_assert(LS_MAX_THREADS == 64, "the message gives the limit");
    char *end = NULL;
    const unsigned long count = strtoul(text, &end, 10);
    wanted->def.thread_count = (uint32_t)count;
    if (isdigit((unsigned char)*text) && !*end && count >= 1 && count <= LS_MAX_THREADS) return LS_OK;
    return misuse(error, "--threads needs a whole number from 1 to 64, not \"%s\"", text);
}

static bool *switch_named(const char *word, request *wanted)
{
    if (strcmp(word, "--strict") == 0) return &wanted->strict;
    if (strcmp(word, "--backends") == 0) return &wanted->list_backends;
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 ? &wanted->help : NULL;
}

static ls_result check_files(const request *wanted, ls_error *error)
{
    if (wanted->help || wanted->list_backends) return LS_OK;
    if (!!wanted->sample + !!wanted->copy + !!wanted->second_half > 1)
        return misuse(error, "%s cannot be combined", "--copy, --second-half and --sample");
    if (wanted->sample) return wanted->file_count ? misuse(error, "%s plays no replay", "--sample") : LS_OK;
    if (!wanted->file_count) return misuse(error, "no FILE is given; see %s", "--help");
    const char *output = wanted->copy ? wanted->copy : wanted->second_half;
    if (output && wanted->file_count > 1) return misuse(error, "only one FILE can be recorded in %s", output);
    return LS_OK;
}

ls_result read_arguments(int count, char **words, request *wanted, ls_error *error)
{
    *wanted = (request){.def = ls_verify_default(), .files = words};
    const char *backend = NULL, *threads = NULL;
    const struct {
        const char *name, **value;
    } valued[] = {{"--backend", &backend},
                  {"--threads", &threads},
                  {"--artifacts", &wanted->def.artifacts},
                  {"--copy", &wanted->copy},
                  {"--sample", &wanted->sample},
                  {"--second-half", &wanted->second_half},
                  {NULL, NULL}};
    bool only_files = false;
    for (int i = 0; i < count; ++i) {
        char *word = words[i];
        bool *flag = strcmp(word, "--") == 0 ? &only_files : switch_named(word, wanted);
        size_t option = 0;
        while (valued[option].name && strcmp(valued[option].name, word) != 0) ++option;
        if (only_files || *word != '-')
            words[wanted->file_count++] = word;
        else if (flag)
            *flag = true;
        else if (!valued[option].name)
            return misuse(error, "%s: unknown option; see --help", word);
        else if (++i == count)
            return misuse(error, "%s needs a value", word);
        else
            *valued[option].value = words[i];
    }
    if (backend && read_backend(backend, wanted, error) != LS_OK) return error->code;
    if (threads && read_threads(threads, wanted, error) != LS_OK) return error->code;
    wanted->def.strict = wanted->strict;
    return check_files(wanted, error);
}
