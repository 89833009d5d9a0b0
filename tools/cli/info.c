#include "cook_report.h"
#include "inputs.h"
#include "print.h"

#include <inttypes.h>

typedef struct named_count {
    const char *name;
    uint64_t count;
} named_count;

typedef struct content_sizes {
    named_count parts[12]; /* ends with no name */
} content_sizes;

static content_sizes sizes_of(const ls_replay_info *info)
{
    return (content_sizes){{{"header", info->header_bytes},
                            {"keyframes", info->keyframe_bytes},
                            {"assets", info->asset_bytes},
                            {"commands", info->command_bytes},
                            {"inputs", info->input_bytes},
                            {"marks", info->mark_bytes},
                            {"queries", info->query_bytes},
                            {"game_hashes", info->game_hash_bytes},
                            {"lines", info->line_bytes},
                            {"hashes", info->hash_bytes},
                            {"trace", info->trace_bytes}}};
}

static void print_json_counts(const named_count *counts)
{
    for (size_t i = 0; counts[i].name; ++i)
        printf("%s\"%s\": %" PRIu64, i ? ", " : "", counts[i].name, counts[i].count);
}

static void print_json(const ls_replay_info *info)
{
    putchar('{');
    print_json_counts((named_count[]){{"steps", info->steps},
                                      {"first_step", info->first_step},
                                      {"last_step", info->last_step},
                                      {"format_version", info->format_version},
                                      {"physics_revision", info->physics_revision},
                                      {"commands", info->commands},
                                      {"inputs", info->inputs},
                                      {"marks", info->marks},
                                      {"queries", info->queries},
                                      {"game_hashes", info->game_hashes},
                                      {"keyframes", info->keyframes},
                                      {"keyframe_interval", info->keyframe_interval},
                                      {"restores", info->restores},
                                      {"assets", info->assets},
                                      {"file_bytes", info->file_bytes},
                                      {0}});
    printf(",\n \"complete\": %s, \"trace\": %s, \"watched\": [", info->complete ? "true" : "false",
           info->trace ? "true" : "false");
    for (uint32_t i = 0; i < info->watched_count; ++i) printf("%s%" PRIu64, i ? ", " : "", info->watched[i].key);
    fputs("], \"library_version\": ", stdout);
    print_json_text(info->library_version);
    fputs(", \"platform\": ", stdout);
    print_json_text(info->platform);
    fputs(",\n \"metadata\": ", stdout);
    print_json_metadata(info->metadata, info->metadata_count);
    fputs(",\n \"uncompressed_bytes\": {", stdout);
    const content_sizes sizes = sizes_of(info);
    print_json_counts(sizes.parts);
    puts("}}");
}

static void print_report(const char *path, const ls_replay_info *info)
{
    print_line("%s: %s, %s", path, counted(info->steps, "step", "steps").text,
               info->complete ? "complete" : "cut short");
    printf("  states    %" PRIu64 " to %" PRIu64 ", %s, %s\n", info->first_step, info->last_step,
           counted(info->keyframes, "keyframe", "keyframes").text, counted(info->restores, "restore", "restores").text);
    printf("  holds     %s, %s, %s, %s\n", counted(info->commands, "command", "commands").text,
           counted(info->inputs, "input", "inputs").text, counted(info->marks, "mark", "marks").text,
           counted(info->assets, "asset", "assets").text);
    if (info->queries || info->game_hashes)
        printf("            %s, %s\n", counted(info->queries, "query", "queries").text,
               counted(info->game_hashes, "game hash", "game hashes").text);
    if (info->trace)
        printf("  trace     %s\n",
               info->watched_count ? counted(info->watched_count, "body", "bodies").text : "everything");
    print_line("  made by   lockstep %s on %s", info->library_version, info->platform);
    printf("  versions  format %" PRIu32 ", physics revision %" PRIu32, info->format_version, info->physics_revision);
    if (info->physics_revision != ls_physics_revision())
        printf(" (this program has %" PRIu32 ")", ls_physics_revision());
    putchar('\n');
    for (uint32_t i = 0; i < info->metadata_count; ++i)
        print_line("  %-10s%s: %s", i ? "" : "metadata", info->metadata[i].name, info->metadata[i].value);
    printf("  size      %s; before compression:\n", byte_size(info->file_bytes).text);
    const content_sizes sizes = sizes_of(info);
    for (const named_count *part = sizes.parts; part->name; ++part)
        if (part->count) printf("            %-12s%s\n", part->name, byte_size(part->count).text);
}

static exit_status describe_file(const command_line *line)
{
    if (is_asset_file(line->operands[0])) return describe_asset_file(line, line->operands[0]);
    ls_replay_info info;
    ls_replay *replay = open_replay(line, line->operands[0], &info);
    if (!replay) return STATUS_BAD_INPUT;
    if (has_option(line, OPTION_JSON))
        print_json(&info);
    else
        print_report(line->operands[0], &info);
    ls_replay_close(replay);
    return STATUS_OK;
}

const cli_command info_command = {
    .name = "info",
    .summary = "Show a replay's header and sizes, or what an asset holds",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .options = OPTION_JSON | OPTION_STRICT,
    .details = "Simulates nothing, so it works on a replay of any physics revision.\n",
    .run = describe_file,
};
