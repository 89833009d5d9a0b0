#include "../print.h"
#include "session.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct listing {
    session *session;
    uint64_t count;
} listing;

/* To the millimetre, with no sign on zero. */
static double rounded(ls_fixed value)
{
    const double metres = ls_fixed_to_double(value);
    return metres > -0.0005 && metres < 0 ? 0 : metres;
}

static void print_incident(void *context, const ls_incident *incident)
{
    listing *list = context;
    const ls_position at = incident->position;
    progress_end(&list->session->bar);
    ++list->count;
    if (incident->last_step > incident->step)
        printf("steps %" PRIu64 " to %" PRIu64 ": ", incident->step, incident->last_step);
    else
        printf("step %" PRIu64 ": ", incident->step);
    print_line("%s: %s", ls_incident_name(incident->kind), incident->text);
    printf("  at     (%.3f, %.3f, %.3f)\n", rounded(at.x), rounded(at.y), rounded(at.z));
    if (incident->cause[0]) print_line("  after  step %" PRIu64 ": %s", incident->cause_step, incident->cause);
}

static void print_json_incident(void *context, const ls_incident *incident)
{
    listing *list = context;
    progress_end(&list->session->bar);
    printf("%s\n  {\"kind\": \"%s\", \"step\": %" PRIu64 ", \"last_step\": %" PRIu64 ", \"body\": %" PRIu64,
           list->count++ ? "," : "{\"incidents\": [", ls_incident_name(incident->kind), incident->step,
           incident->last_step, incident->body.key);
    if (incident->other.key) printf(", \"other\": %" PRIu64, incident->other.key);
    if (incident->joint.key) printf(", \"joint\": %" PRIu64, incident->joint.key);
    if (incident->amount > 0) printf(", \"amount\": %.9g", (double)incident->amount);
    print_json_position("position", incident->position);
    fputs(", \"text\": ", stdout);
    print_json_text(incident->text);
    if (incident->cause[0]) {
        printf(", \"cause\": {\"step\": %" PRIu64 ", \"command\": ", incident->cause_step);
        print_json_text(incident->cause);
        putchar('}');
    }
    putchar('}');
}

static bool parse_limit(const command_line *line, const char *name, float *limit)
{
    const char *text = own_text(line, name);
    if (!text) return true;
    char *end = NULL;
    *limit = strtof(text, &end);
    if (!*end && *limit > 0 && *limit <= 1e9f) return true;
    fail("--%s needs a number above 0 and at most 1e9, not \"%s\"", name, text);
    return false;
}

static bool parse_bounds(const char *text, ls_position origin, ls_region *bounds)
{
    ls_fixed parts[6];
    const char *at = text;
    for (int i = 0; i < 6; ++i) {
        const size_t length = strcspn(at, ",");
        if (ls_fixed_parse(at, length, &parts[i]) != LS_OK || at[length] != (i < 5 ? ',' : '\0') ||
            (i >= 3 && parts[i] < parts[i - 3])) {
            fail("--bounds needs the lower corner and then the upper, such as -50,-1,-50,50,30,50, not \"%s\"", text);
            return false;
        }
        at += length + 1;
    }
    *bounds = (ls_region){ls_fixed_vec3_add(origin, (ls_position){parts[0], parts[1], parts[2]}),
                          ls_fixed_vec3_add(origin, (ls_position){parts[3], parts[4], parts[5]})};
    return true;
}

static exit_status check_replay(session *s)
{
    const command_line *line = s->line;
    const char *body = own_text(line, "body"), *bounds = own_text(line, "bounds");
    const bool json = has_option(line, OPTION_JSON);
    listing list = {s, 0};
    ls_check_def def = ls_check_default();
    def.bounded = bounds != NULL;
    def.report = json ? print_json_incident : print_incident;
    def.context = &list;
    if (!parse_limit(line, "speed", &def.speed) || !parse_limit(line, "depth", &def.depth) ||
        !parse_limit(line, "stretch", &def.stretch) ||
        (bounds && !parse_bounds(bounds, s->playback.origin, &def.bounds)) || (body && !find_body(s, body, &def.body)))
        return STATUS_BAD_INPUT;
    const ls_result result = ls_replay_check(s->replay, &s->playback, &def, &s->error);
    progress_end(&s->bar);
    if (json && (list.count || result == LS_OK))
        printf("%s], \"finished\": %s}\n", list.count ? "" : "{\"incidents\": [", result == LS_OK ? "true" : "false");
    const exit_status status = finish_work(s, result);
    if (status != STATUS_OK) return status;
    if (!json)
        print_line("%s: %s", line->operands[0],
                   list.count ? counted(list.count, "incident", "incidents").text : "no incidents");
    const exit_status revision = revision_status(s);
    return list.count ? STATUS_DIFFERENT : revision;
}

static exit_status check_file(const command_line *line)
{
    return with_session(line, "check", check_replay);
}

const cli_command check_command = {
    .name = "check",
    .summary = "Search a replay for explosions, falls through floors and other faults",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .options = INSPECT_OPTIONS | OPTION_JSON,
    .own_options = {{"body", "BODY", "only what involves this key or name"},
                    {"bounds", "BOX", "report bodies that leave X0,Y0,Z0,X1,Y1,Z1"},
                    {"speed", "X", "report this speed (default: the world's max_speed)"},
                    {"depth", "X", "allow this much overlap (default: by the shapes' size)"},
                    {"stretch", "X", "allow joints this gap (default: by the bodies' size)"},
                    FROM_OPTION},
    .details = "It looks for explosions, deep penetration, crossed surfaces, lost support,\n"
               "escapes and stretched joints, and names the command to blame where it can.\n"
               "The status is 1 if it finds any.\n",
    .run = check_file,
};
