#include "../print.h"
#include "cooking/cook.h"
#include "session.h"

#include <string.h>

static exit_status export_states(session *s)
{
    const command_line *line = s->line;
    ls_body bodies[MAX_OWN_VALUES];
    ls_joint joints[MAX_OWN_VALUES];
    ls_export_def def = ls_export_default();
    uint64_t every = def.every;
    for (const own_value *given = line->own; given < line->own + line->own_count; ++given)
        if ((strcmp(given->name, "body") == 0 && !find_body(s, given->text, &bodies[def.body_count++])) ||
            (strcmp(given->name, "joint") == 0 &&
             !parse_whole("--joint", given->text, 1, UINT64_MAX, &joints[def.joint_count++].key)) ||
            (strcmp(given->name, "every") == 0 && !parse_whole("--every", given->text, 1, UINT32_MAX, &every)))
            return STATUS_BAD_INPUT;
    def.every = (uint32_t)every;
    def.bodies = bodies;
    def.joints = joints;
    def.section = own_text(line, "section");
    def.fields = own_text(line, "fields");
    const exit_status status =
        finish_work(s, (has_extension(line->output, ".glb") ? ls_replay_export_gltf : ls_replay_export_csv)(
                           s->replay, &s->playback, &def, &s->sink, &s->error));
    if (status != STATUS_OK) return status;
    if (line->output) print_line("%s: %s", line->output, byte_size(s->output.written).text);
    return revision_status(s);
}

static exit_status export_file(const command_line *line)
{
    if (has_extension(line->output, ".gltf") || has_extension(line->output, ".lsr"))
        return fail("export writes CSV, or binary glTF to a name that ends in .glb, and not %s", line->output);
    if (has_extension(line->output, ".glb") &&
        (own_text(line, "section") || own_text(line, "fields") || own_text(line, "joint")))
        return fail("--section, --fields and --joint are for CSV; a glTF file has bodies and their motion");
    return with_session(line, "export", export_states);
}

const cli_command export_command = {
    .name = "export",
    .summary = "Write chosen fields as CSV, or the motion as a glTF animation",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .options = INSPECT_OPTIONS | OPTION_OUTPUT,
    .own_options = {{"output", "FILE", "CSV, or glTF if it ends in .glb (default: print CSV)"},
                    {"body", "BODY", "only this key or name; may be repeated"},
                    {"joint", "KEY", "only this joint; may be repeated"},
                    {"section", "NAME", "such as contacts or joints (default: bodies)"},
                    {"fields", "LIST", "such as position,velocity.y,mass; or all"},
                    {"every", "N", "only every Nth state, and the ends (default: 1)"},
                    FROM_OPTION},
    .repeated = {"body", "joint"},
    .details = "CSV has a row for each record in each state, and its numbers are exact.\n"
               "States that a restore undid are left out.\n",
    .run = export_file,
};
