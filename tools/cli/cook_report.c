#include "cook_report.h"
#include "print.h"

#include <inttypes.h>
#include <string.h>

static short_text name_of(const ls_asset *asset)
{
    short_text text;
    const ls_asset_name name = ls_asset_get_name(asset);
    snprintf(text.text, sizeof text.text, "%016" PRIx64 "%016" PRIx64, name.high, name.low);
    return text;
}

static short_text in_words(const char *name)
{
    short_text words;
    snprintf(words.text, sizeof words.text, "%s", name);
    for (char *at = words.text; (at = strchr(at, '_')) != NULL;) *at = ' ';
    return words;
}

/* Nine digits tell any two floats apart. */
static void print_numbers(const report_item *item, int digits)
{
    for (uint32_t i = 0; i < item->count; ++i)
        printf("%s%.*g", i ? ", " : "", item->unit ? digits : 15, item->numbers[i]);
}

static void print_json_texts(const char *name, const char *const *texts, uint32_t count)
{
    printf(",\n \"%s\": [", name);
    for (uint32_t i = 0; i < count; ++i) {
        fputs(i ? ", " : "", stdout);
        print_json_text(texts[i]);
    }
    putchar(']');
}

static void print_as_json(const char *kind, const ls_asset *asset, const cook_report *report, uint32_t materials)
{
    printf("{\"kind\": \"%s\"", kind);
    if (asset) printf(", \"name\": \"%s\"", name_of(asset).text);
    for (const report_item *item = report->items; item < report->items + report->item_count; ++item) {
        printf(",\n \"%s\": %s", item->name, item->count > 1 ? "[" : "");
        print_numbers(item, 9);
        fputs(item->count > 1 ? "]" : "", stdout);
    }
    if (materials) print_json_texts("materials", (const char *const *)report->materials, materials);
    if (report->warning_count) print_json_texts("warnings", report->warnings, report->warning_count);
    puts("}");
}

static void print_as_text(const ls_asset *asset, const cook_report *report, uint32_t materials)
{
    for (const report_item *item = report->items; item < report->items + report->item_count; ++item) {
        printf("  %-22s", in_words(item->name).text);
        print_numbers(item, 6);
        printf("%s%s\n", item->unit && *item->unit ? " " : "", item->unit ? item->unit : "");
    }
    if (asset) printf("  %-22s%s\n", "name", name_of(asset).text);
    for (uint32_t i = 0; i < materials; ++i)
        print_line("  material %-13" PRIu32 "%s", i, *report->materials[i] ? report->materials[i] : "(none)");
}

void print_cook_report(const command_line *line, const char *title, const char *kind, const ls_asset *asset,
                       cook_report *report)
{
    ls_asset_info info = {.size = sizeof info};
    ls_asset_get_info(asset, &info);
    const char *asset_kind = asset ? report_asset(report, asset) : NULL;
    const uint32_t materials = info.material_count ? report->material_count : 0;
    for (uint32_t i = 0; i < report->warning_count; ++i) warn("%s: %s", line->operands[0], report->warnings[i]);
    if (has_option(line, OPTION_JSON)) {
        print_as_json(kind ? kind : asset_kind, asset, report, materials);
    } else {
        print_line("%s: %s", title, in_words(kind ? kind : asset_kind).text);
        print_as_text(asset, report, materials);
    }
}

exit_status describe_asset_file(const command_line *line, const char *path)
{
    ls_asset *asset = NULL;
    ls_error error;
    if (load_asset_file(path, &asset, &error) != LS_OK) return fail("%s", error.message);
    cook_report report = {0};
    print_cook_report(line, path, NULL, asset, &report);
    ls_asset_release(asset);
    return STATUS_OK;
}
