#include "cook_report.h"
#include "output_file.h"
#include "print.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define AS_LISTED(name) " " #name
#define KIND_LIST COOK_KINDS(AS_LISTED)

static uint32_t index_in(const char *const *names, const char *name)
{
    uint32_t index = 0;
    while (names[index] && strcmp(names[index], name) != 0) ++index;
    return index;
}

/* How many numbers there are, with commas between them; 0 for anything else. */
static uint32_t parse_numbers(const char *text, double values[COOK_MAX_PARTS])
{
    for (uint32_t count = 0; count < COOK_MAX_PARTS; ++text) {
        char *end = NULL;
        values[count++] = strtod(text, &end);
        if (end == text || (*end && *end != ',')) break;
        if (!*end) return count;
        text = end;
    }
    return 0;
}

static exit_status parse_option(cook_request *request, cook_option_id id, const char *text)
{
    const cook_option *option = &cook_options[id];
    double values[COOK_MAX_PARTS] = {index_in(option->choices, text)};
    if (cook_set(request, id, values, option->choices[0] ? 1 : parse_numbers(text, values))) return STATUS_OK;
    char expected[128];
    cook_expected(id, expected, sizeof expected);
    return fail("--%s needs %s, not \"%s\"%s", option->flag, expected, text,
                strchr(text, ',') ? "; decimals take a point, and commas separate numbers" : "");
}

static exit_status parse_request(const command_line *line, cook_request *request)
{
    const char *kind = own_text(line, "as");
    if (kind) request->kind = cook_kinds[index_in(cook_kind_names, kind)];
    if (kind && !request->kind) return fail("--as needs one of" KIND_LIST ", not \"%s\"", kind);
    for (unsigned id = 0; id < COOK_OPTION_COUNT; ++id) {
        const char *text = own_text(line, cook_options[id].flag);
        if (text && cook_options[id].is_text)
            cook_set_text(request, (cook_option_id)id, text);
        else if (text && parse_option(request, (cook_option_id)id, text) != STATUS_OK)
            return STATUS_BAD_INPUT;
    }
    return STATUS_OK;
}

/* As a scene file has it. */
static void write_fitted_shape(FILE *to, const char *kind, const ls_shape_def *shape)
{
    const ls_vec3 half = shape->half_extents, at = shape->position;
    const ls_quat turn = shape->rotation;
    fprintf(to, "{\"%s\": ", kind);
    if (shape->type == LS_SHAPE_BOX) fprintf(to, "[%.9g, %.9g, %.9g]", (double)half.x, (double)half.y, (double)half.z);
    if (shape->type == LS_SHAPE_CAPSULE) fprintf(to, "[%.9g, %.9g]", (double)shape->radius, (double)shape->half_height);
    if (shape->type == LS_SHAPE_SPHERE) fprintf(to, "%.9g", (double)shape->radius);
    fprintf(to, ", \"position\": [%.9g, %.9g, %.9g], \"rotation\": [%.9g, %.9g, %.9g, %.9g]}\n", (double)at.x,
            (double)at.y, (double)at.z, (double)turn.x, (double)turn.y, (double)turn.z, (double)turn.w);
}

static exit_status write_result(const char *path, const cook_result *result)
{
    if (!result->asset && has_extension(path, ".lsa"))
        return fail("a fitted %s is a shape and not an asset; give -o a name that ends in .json", result->kind->name);
    whole_output output = {.path = path};
    size_t size = 0;
    const void *bytes = ls_asset_bytes(result->asset, &size);
    if (bytes)
        whole_output_write(&output, bytes, size);
    else if (whole_output_open(&output))
        write_fitted_shape(output.stream, result->kind->name, &result->shape);
    return whole_output_close(&output, true) ? STATUS_OK : STATUS_BAD_INPUT;
}

static exit_status check_output(const char *input, const char *output)
{
    if (refuse_overwriting(input, output) != STATUS_OK) return STATUS_BAD_INPUT;
    if (cook_reads(output))
        return fail("-o %s has the name of a model or a height map; an asset's ends in .lsa", output);
    if ((has_extension(output, ".bin") || has_extension(output, ".mtl")) && access(output, F_OK) == 0 &&
        !is_asset_file(output))
        return fail("-o %s is no asset, and may be part of a model; choose another name", output);
    return STATUS_OK;
}

static exit_status cook_and_write(const command_line *line)
{
    cook_request request = {.path = line->operands[0]};
    if (parse_request(line, &request) != STATUS_OK) return STATUS_BAD_INPUT;
    if (line->output && check_output(request.path, line->output) != STATUS_OK) return STATUS_BAD_INPUT;
    cook_result result;
    ls_error error;
    exit_status status = cook_file(&request, &result, &error) == LS_OK ? STATUS_OK : fail("%s", error.message);
    if (status == STATUS_OK && line->output) status = write_result(line->output, &result);
    if (status == STATUS_OK) {
        print_cook_report(line, line->output ? line->output : request.path, result.kind->name, result.asset,
                          &result.report);
        if (!line->output && !has_option(line, OPTION_JSON)) puts("Nothing is written without -o.");
    }
    cook_result_free(&result);
    return status;
}

#define AS_OWN_OPTION(name, flag, value, help, ...) {flag, value, help},

const cli_command cook_command = {
    .name = "cook",
    .summary = "Turn a model or a height map into an asset file",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .options = OPTION_OUTPUT | OPTION_JSON,
    .own_options = {{"output", "FILE", "write the asset (.lsa), or a fitted shape as JSON"},
                    {"as", "KIND", "what to make (default: mesh, or height_field)"},
                    COOK_OPTIONS(AS_OWN_OPTION)},
    .details = "FILE is a model (.obj, .gltf, .glb) or a height map (.png, .raw, .r8, .r16, .r32).\n"
               "KIND is one of" KIND_LIST ".\n"
               "The bytes are the same on every machine. For example:\n"
               "  lockstep cook level.obj --scale 0.01 --up z -o level.lsa\n"
               "  lockstep cook rock.glb --as hull --max-vertices 32 -o rock.lsa\n"
               "  lockstep cook hills.png --cell-size 2 --height 80 -o hills.lsa\n",
    .run = cook_and_write,
};
