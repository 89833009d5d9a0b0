#include "../inputs.h"
#include "../output_file.h"
#include "../print.h"
#include "live.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Browsers hold a text of 512 MiB at most, and take several copies of it. */
#define MOST_EMBEDDED_BYTES (UINT64_C(256) << 20)

static exit_status check_replays(const command_line *line)
{
    uint64_t bytes = 0;
    for (int i = 0; i < line->operand_count; ++i) {
        ls_replay_info info;
        ls_replay *replay = open_replay(line, line->operands[i], &info);
        if (!replay) return STATUS_BAD_INPUT;
        if (info.physics_revision != ls_physics_revision() && !own_text(line, "engine"))
            warn("%s: it has physics revision %" PRIu32 ", so the steps between its keyframes will be approximate; "
                 "to play it exactly, give --engine the engine.wasm of Lockstep %.40s",
                 line->operands[i], info.physics_revision, info.library_version);
        bytes += info.file_bytes;
        ls_replay_close(replay);
    }
    if (bytes <= MOST_EMBEDDED_BYTES) return STATUS_OK;
    return fail(
        "a page holds 256 MiB of replays, and this is %s; cut it with `lockstep trim`, or drop it on the page of "
        "another replay",
        byte_size(bytes).text);
}

static exit_status check_output(const page_parts *parts, const char *path)
{
    exit_status status = refuse_overwriting(parts->html, path);
    if (status == STATUS_OK) status = refuse_overwriting(parts->engine, path);
    for (int i = 0; i < parts->replay_count && status == STATUS_OK; ++i)
        status = refuse_overwriting(parts->replays[i], path);
    const char *extension = strrchr(path, '.');
    if (status == STATUS_OK && extension && strcmp(extension, ".lsr") == 0)
        return fail("-o %s: the output is a web page, not a replay; name it *.html", path);
    return status;
}

static exit_status save_page(const page_parts *parts, const char *path)
{
    if (check_output(parts, path) != STATUS_OK) return STATUS_BAD_INPUT;
    whole_output page = {.path = path};
    const bool complete = whole_output_open(&page) && write_page(page.stream, parts) == STATUS_OK;
    if (!whole_output_close(&page, complete)) return STATUS_BAD_INPUT;
    print_line("wrote %s", path);
    return STATUS_OK;
}

static exit_status show_page(const page_parts *parts)
{
    const char *temporary = getenv("TMPDIR");
    char folder[PATH_SIZE], path[PATH_SIZE];
    snprintf(folder, sizeof folder, "%s/lockstep-XXXXXX", temporary && *temporary == '/' ? temporary : "/tmp");
    if (!mkdtemp(folder)) return fail("%s: cannot make it: %s; name the page with -o", folder, strerror(errno));
    snprintf(path, sizeof path, "%.4000s/replay.html", folder);
    const exit_status status = save_page(parts, path);
    if (status == STATUS_OK) open_in_browser(path);
    return status;
}

static exit_status view_report(const command_line *line, page_parts parts)
{
    desync_report report = {0};
    ls_replay *replays[2] = {NULL, NULL};
    parts.report = &report;
    exit_status status = open_desync_report(line->operands[0], &report, replays);
    for (int i = 0; i < 2; ++i) ls_replay_close(replays[i]);
    if (status == STATUS_OK) status = find_viewer(own_text(line, "engine"), &parts);
    if (status == STATUS_OK) status = line->output ? save_page(&parts, line->output) : show_page(&parts);
    free(report.bytes);
    return status;
}

static exit_status view(const command_line *line)
{
    const char *address = own_text(line, "listen");
    page_parts parts = {.replays = line->operands, .replay_count = line->operand_count, .live = address != NULL};
    if (!address && !line->operand_count) return fail("view needs FILE.lsr, or --listen; see `lockstep view --help`");
    if (address && (line->operand_count || line->output))
        return fail("--listen shows a running game, so it takes no replay and no -o; the page can save what it gets");
    if (line->operand_count == 1 && is_desync_report(line->operands[0])) return view_report(line, parts);
    exit_status status = check_replays(line);
    if (status == STATUS_OK) status = find_viewer(own_text(line, "engine"), &parts);
    if (status != STATUS_OK) return status;
    if (address) return serve_live(&parts, address);
    return line->output ? save_page(&parts, line->output) : show_page(&parts);
}

const cli_command view_command = {
    .name = "view",
    .summary = "Watch and inspect a replay in a browser, or two side by side",
    .operands = "FILE.lsr [OTHER.lsr]",
    .least_operands = 0,
    .most_operands = 2,
    .options = OPTION_OUTPUT | OPTION_STRICT,
    .own_options = {{"output", "FILE", "write the page there, and open no browser"},
                    {"engine", "FILE", "play with the engine.wasm of another release"},
                    {"listen", "[ADDRESS:]PORT", "show the recording that a game sends to this TCP port"}},
    .details =
        "The page is one HTML file that holds the replays and the engine, and needs no network. Any replay can be\n"
        "dropped on it. It is opened with $BROWSER, or else the desktop's default.\n"
        "A match's desync report is shown as its two replays.\n"
        "--listen takes only this machine's games, unless given an address such as 0.0.0.0. Port 0 is any.\n",
    .run = view,
};
