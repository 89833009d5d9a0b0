#include "options.h"

#include <ctype.h>
#include <popt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HOST = 1, JOIN, PORT, BIND, BOT, HEADLESS, STEPS, FOLDER, DELAY, TIMEOUT, SELF_TEST, SABOTAGE };

static const struct poptOption table[] = {
    {"host", 0, POPT_ARG_NONE, NULL, HOST, "start a match that others may join", NULL},
    {"join", 0, POPT_ARG_STRING, NULL, JOIN, "join the match of the player at this address", "ADDRESS"},
    {"port", 0, POPT_ARG_STRING, NULL, PORT, "the UDP port to host on or call; 0 hosts on any (default: 7777)", "N"},
    {"bind", 0, POPT_ARG_STRING, NULL, BIND, "listen on this address only (default: all)", "ADDRESS"},
    {"bot", 0, POPT_ARG_NONE, NULL, BOT, "let the computer play", NULL},
    {"headless", 0, POPT_ARG_NONE, NULL, HEADLESS, "open no window", NULL},
    {"steps", 0, POPT_ARG_STRING, NULL, STEPS, "leave when the match is this many steps old", "N"},
    {"folder", 0, POPT_ARG_STRING, NULL, FOLDER, "where replays and desync reports go (default: here)", "DIR"},
    {"delay", 0, POPT_ARG_STRING, NULL, DELAY, "steps of input delay (default: 2)", "N"},
    {"timeout", 0, POPT_ARG_STRING, NULL, TIMEOUT, "drop a player who is silent this long (default: 3)", "SECONDS"},
    {"self-test", 0, POPT_ARG_NONE, NULL, SELF_TEST, "roll back at every step, to check the rules", NULL},
    {"sabotage", 0, POPT_ARG_NONE, NULL, SABOTAGE, "on joining, nudge the ball here alone, to see a desync", NULL},
    POPT_AUTOHELP POPT_TABLEEND};

bool fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("arena: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    return false;
}

static bool take_number(const char *name, const char *text, uint32_t least, uint32_t most, uint32_t *value)
{
    char *end = NULL;
    const unsigned long long number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || number < least || number > most)
        return fail("%s needs a whole number from %u to %u, not \"%s\"", name, least, most, text);
    *value = (uint32_t)number;
    return true;
}

static bool take_text(const char *name, const char *text, char value[MAX_TEXT])
{
    if (!*text || strlen(text) >= MAX_TEXT) return fail("%s needs 1 to %d characters", name, MAX_TEXT - 1);
    memcpy(value, text, strlen(text) + 1);
    return true;
}

static bool take(int option, const char *text, game_options *options)
{
    switch (option) {
    case HOST: return options->host = true;
    case BOT: return options->bot = true;
    case HEADLESS: return options->headless = true;
    case SELF_TEST: return options->self_test = true;
    case SABOTAGE: return options->sabotage = true;
    case JOIN: return take_text("--join", text, options->join);
    case BIND: return take_text("--bind", text, options->bind);
    case FOLDER: return take_text("--folder", text, options->folder);
    case PORT: return take_number("--port", text, 0, UINT16_MAX, &options->port);
    case STEPS: return take_number("--steps", text, 1, UINT32_MAX, &options->last_state);
    case DELAY: return take_number("--delay", text, 0, 30, &options->delay);
    default: return take_number("--timeout", text, 1, 600, &options->timeout_seconds);
    }
}

static bool check_together(const game_options *options)
{
    if (options->host && *options->join) return fail("give --host or --join, not both");
    if (strchr(options->join, ':')) return fail("--join takes a name or an IPv4 address; give the port with --port");
    if (*options->join && !options->port) return fail("--join needs the host's --port, which cannot be 0");
    if (options->sabotage && !*options->join) return fail("--sabotage needs --join");
    if (options->host || *options->join) return true;
    if (*options->bind) return fail("--bind needs --host or --join");
    if (options->headless && !options->last_state) return fail("--headless needs --host, --join or --steps");
    return true;
}

bool options_parse(int argc, const char **argv, game_options *options)
{
    *options = (game_options){.folder = ".", .port = 7777, .delay = 2, .timeout_seconds = 3};
    poptContext context = poptGetContext("arena", argc, argv, table, 0);
    bool good = true;
    int option = 0;
    while (good && (option = poptGetNextOpt(context)) > 0) {
        char *text = poptGetOptArg(context);
        good = take(option, text, options);
        free(text);
    }
    if (good && option < -1) good = fail("%s: %s; see --help", poptBadOption(context, 0), poptStrerror(option));
    if (good && poptPeekArg(context)) good = fail("\"%s\" is not an option; see --help", poptPeekArg(context));
    poptFreeContext(context);
    return good && check_together(options);
}
