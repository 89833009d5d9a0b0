#include "report.h"

#include <stdlib.h>

/* By the number in an asset's bytes. */
static const char *const asset_kind_names[] = {
    [1] = "hull", [2] = "mesh", [3] = "height_field", [4] = "solid_mesh", [5] = "fracture",
};

static void add(cook_report *report, report_item item)
{
    if (report->item_count < REPORT_MAX_ITEMS) report->items[report->item_count++] = item;
}

void report_count(cook_report *report, const char *name, uint64_t count)
{
    add(report, (report_item){name, NULL, {(double)count}, 1});
}

void report_number(cook_report *report, const char *name, float number, const char *unit)
{
    add(report, (report_item){name, unit, {(double)number}, 1});
}

void report_vector(cook_report *report, const char *name, ls_vec3 vector, const char *unit)
{
    add(report, (report_item){name, unit, {(double)vector.x, (double)vector.y, (double)vector.z}, 3});
}

void report_rotation(cook_report *report, const char *name, ls_quat rotation)
{
    add(report,
        (report_item){name, "", {(double)rotation.x, (double)rotation.y, (double)rotation.z, (double)rotation.w}, 4});
}

void report_warning(cook_report *report, const char *warning)
{
    for (uint32_t i = 0; i < report->warning_count; ++i)
        if (report->warnings[i] == warning) return;
    if (report->warning_count < REPORT_MAX_WARNINGS) report->warnings[report->warning_count++] = warning;
}

const char *report_asset(cook_report *report, const ls_asset *asset)
{
    ls_asset_info info = {.size = sizeof info};
    ls_asset_get_info(asset, &info);
    const struct {
        const char *name;
        uint32_t count;
    } counts[] = {{"columns", info.columns},          {"rows", info.rows},
                  {"vertices", info.vertex_count},    {"faces", info.face_count},
                  {"triangles", info.triangle_count}, {"material_count", info.material_count}};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; ++i)
        if (counts[i].count) report_count(report, counts[i].name, counts[i].count);
    if (info.volume > 0) report_number(report, "volume", info.volume, "m^3");
    report_vector(report, "lower", info.lower, "m");
    report_vector(report, "upper", info.upper, "m");
    size_t size = 0;
    uint32_t count;
    if (ls_fracture_chunks(asset, &count)) report_count(report, "chunks", count);
    if (ls_fracture_bonds(asset, &count)) report_count(report, "bonds", count);
    ls_asset_bytes(asset, &size);
    report_count(report, "bytes", size);
    const bool named = info.kind < sizeof asset_kind_names / sizeof *asset_kind_names && asset_kind_names[info.kind];
    return named ? asset_kind_names[info.kind] : "asset";
}

void report_free(cook_report *report)
{
    for (uint32_t i = 0; i < report->material_count; ++i) free(report->materials[i]);
    *report = (cook_report){0};
}
