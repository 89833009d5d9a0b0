#include "replay/step_diff.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_INPUT_BYTES = 32 };

static const ls_item *item_at(const ls_item_array *items, uint32_t index)
{
    return index < items->count ? &items->items[index] : NULL;
}

static bool same_command(const ls_timeline sides[2], const ls_item *const items[2], ls_report *report)
{
    if (!items[0] || !items[1] || items[0]->phase != items[1]->phase) return false;
    const ls_layout *const layouts[2] = {ls_item_layout(&sides[0], items[0]), ls_item_layout(&sides[1], items[1])};
    const unsigned char *const records[2] = {ls_item_bytes(&sides[0], items[0]), ls_item_bytes(&sides[1], items[1])};
    return strcmp(layouts[0]->name, layouts[1]->name) == 0 && !ls_report_first_value(report, layouts, records);
}

static void note_body(const ls_timeline *side, const ls_item *command, ls_difference *difference)
{
    const ls_layout *layout = ls_item_layout(side, command);
    for (uint32_t i = 0; i < layout->field_count && !difference->key; ++i)
        if (ls_field_is_body(layout, &layout->fields[i]))
            difference->key = ls_stored_bits(&layout->fields[i], ls_item_bytes(side, command), 0);
}

static void report_commands(const ls_timeline sides[2], const ls_item *const items[2], ls_report *report)
{
    ls_difference *difference = &report->difference;
    ls_report_line(report, "step", sides[0].now.state);
    ls_text_add(&report->text, "the commands differ, at command %u", difference->command);
    if (difference->field[0]) ls_text_add(&report->text, ", in %s", difference->field);
    if (difference->ulps)
        ls_text_add(&report->text, " (%" PRIu64 " ulp%s)", difference->ulps, difference->ulps == 1 ? "" : "s");
    for (int side = 0; side < 2; ++side) {
        ls_text_add(&report->text, "\n  %s: ", report->sides[side]);
        if (!items[side]) {
            ls_text_add(&report->text, "none");
            continue;
        }
        ls_text_add_command(&report->text, ls_item_layout(&sides[side], items[side]),
                            ls_item_bytes(&sides[side], items[side]));
        note_body(&sides[side], items[side], difference);
    }
    ls_text_add(&report->text, "\n");
}

static bool same_command_at(const ls_timeline sides[2], uint32_t index, const ls_item *items[2], ls_report *report)
{
    for (int side = 0; side < 2; ++side) items[side] = item_at(&sides[side].step.commands, index);
    return same_command(sides, items, report);
}

uint32_t ls_count_alike_commands(const ls_timeline sides[2])
{
    const ls_item *items[2];
    uint32_t count = 0;
    while (same_command_at(sides, count, items, NULL)) ++count;
    return count;
}

bool ls_commands_differ(const ls_timeline sides[2], ls_report *report)
{
    const uint32_t alike = ls_count_alike_commands(sides);
    if (alike == sides[0].step.commands.count && alike == sides[1].step.commands.count) return false;
    if (!report) return true;
    const ls_item *items[2];
    same_command_at(sides, alike, items, report);
    report->difference.command = alike;
    report_commands(sides, items, report);
    return true;
}

static void report_inputs(const ls_timeline sides[2], const ls_item *const items[2], uint32_t from, ls_report *report)
{
    ls_text *text = &report->text;
    ls_report_line(report, "step", sides[0].now.state);
    ls_text_add(text, "the inputs differ, at input %u", report->difference.command);
    for (int side = 0; side < 2; ++side) {
        const ls_item *item = items[side];
        ls_text_add(text, "\n  %s: ", report->sides[side]);
        if (!item) {
            ls_text_add(text, "none");
            continue;
        }
        ls_text_add(text, "channel %u, %u bytes; from byte %u:", item->detail, item->size, from);
        for (uint32_t i = from; i < item->size && i < from + SHOWN_INPUT_BYTES; ++i)
            ls_text_add(text, " %02x", ls_item_bytes(&sides[side], item)[i]);
    }
    ls_text_add(text, "\n");
}

bool ls_inputs_differ(const ls_timeline sides[2], ls_report *report)
{
    for (uint32_t i = 0;; ++i) {
        const ls_item *const items[2] = {item_at(&sides[0].step.inputs, i), item_at(&sides[1].step.inputs, i)};
        if (!items[0] && !items[1]) return false;
        uint32_t alike = 0;
        if (items[0] && items[1] && items[0]->detail == items[1]->detail) {
            const unsigned char *a = ls_item_bytes(&sides[0], items[0]), *b = ls_item_bytes(&sides[1], items[1]);
            while (alike < items[0]->size && alike < items[1]->size && a[alike] == b[alike]) ++alike;
            if (alike == items[0]->size && alike == items[1]->size) continue;
        }
        if (!report) return true;
        report->difference.command = i;
        report_inputs(sides, items, alike - alike % SHOWN_INPUT_BYTES, report);
        return true;
    }
}
