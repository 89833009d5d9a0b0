#include "replay/report.h"

#include "core/world/definitions.h"

#include <inttypes.h>
#include <string.h>

enum { LISTED_OBJECTS = 5, LISTED_VALUES = 3 };

void ls_report_start(ls_report *report, const char *subject, const char *first_side, const char *second_side)
{
    memset(&report->difference, 0, sizeof report->difference);
    /* One byte is kept for the newline of a text that overflows. */
    report->text = ls_text_in(report->difference.text, sizeof report->difference.text - 1);
    report->subject = subject;
    report->sides[0] = first_side;
    report->sides[1] = second_side;
}

void ls_report_take(ls_report *report, const ls_difference *other)
{
    report->difference = *other;
    report->text.length = strlen(other->text);
}

void ls_report_line(ls_report *report, const char *unit, uint64_t number)
{
    if (report->subject) ls_text_add(&report->text, "%s: ", report->subject);
    ls_text_add(&report->text, "%s %" PRIu64 ": ", unit, number);
}

ls_result ls_report_check_size(const ls_difference *difference, ls_error *error)
{
    const size_t first_releases = offsetof(ls_difference, text) + sizeof difference->text;
    if (difference && difference->size >= first_releases && difference->size <= sizeof *difference) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "the ls_difference is NULL, or its size is not set to sizeof it");
}

void ls_report_deliver(ls_report *report, ls_difference *difference)
{
    const ls_text *text = &report->text;
    if (text->length && text->chars[text->length - 1] != '\n') text->chars[text->length] = '\n';
    if (difference) ls_start_definition(difference, difference->size, &report->difference, sizeof report->difference);
}

/* One element that differs; text and asset names count as one. */
typedef struct value {
    const ls_field *fields[2];
    uint32_t element;
    uint64_t bits[2];
} value;

/* Finds the differing value that comes after `skipped` others. */
static bool find_value(const ls_layout *const layouts[2], const unsigned char *const records[2], uint32_t skipped,
                       value *found)
{
    for (const ls_field *field = layouts[0]->fields; field < layouts[0]->fields + layouts[0]->field_count; ++field) {
        const ls_field *other = ls_field_named(layouts[1], field->name);
        if (!other || other->type != field->type || other->count != field->count) continue;
        for (uint32_t element = 0; element < field->count; ++element) {
            *found = (value){{field, other},
                             element,
                             {ls_stored_bits(field, records[0], element), ls_stored_bits(other, records[1], element)}};
            if (found->bits[0] == found->bits[1]) continue;
            if (!skipped--) return true;
            if (field->type == LS_FIELD_TEXT || field->type == LS_FIELD_ASSET) break;
        }
    }
    return false;
}

/* Counts representable values from the lowest, so that neighbours differ by one. */
static uint64_t rank(const ls_field *field, uint64_t bits)
{
    const uint64_t float_sign = UINT64_C(1) << 31;
    if (field->type == LS_FIELD_FIXED) return bits ^ UINT64_C(1) << 63;
    return bits & float_sign ? float_sign - (bits - float_sign) : float_sign + bits;
}

static uint64_t ulps_of(const value *found)
{
    const ls_field *field = found->fields[0];
    if (field->type != LS_FIELD_FLOAT && field->type != LS_FIELD_FIXED) return 0;
    const uint64_t a = rank(field, found->bits[0]), b = rank(field, found->bits[1]);
    return a < b ? b - a : a - b;
}

bool ls_report_first_value(ls_report *report, const ls_layout *const layouts[2], const unsigned char *const records[2])
{
    value found;
    if (!find_value(layouts, records, 0, &found)) return false;
    if (!report) return true;
    ls_difference *difference = &report->difference;
    ls_text name = ls_text_in(difference->field, sizeof difference->field);
    ls_text_add_element_name(&name, found.fields[0], found.element);
    memcpy(difference->bits, found.bits, sizeof found.bits);
    difference->ulps = ulps_of(&found);
    return true;
}

static void add_value(ls_report *report, const value *found, const unsigned char *const records[2])
{
    ls_text *text = &report->text;
    const ls_field *field = found->fields[0];
    const bool is_real = field->type == LS_FIELD_FLOAT || field->type == LS_FIELD_FIXED;
    ls_text_add_element_name(text, field, found->element);
    for (int side = 0; side < 2; ++side) {
        ls_text_add(text, "%s", side ? ", " : " is ");
        if (is_real)
            ls_text_add(text, "0x%0*" PRIx64, 2 * (int)LS_ELEMENT_SIZE(field->type), found->bits[side]);
        else if (field->type <= LS_FIELD_U64)
            ls_text_add_number(text, field, found->bits[side]);
        else
            ls_text_add_value(text, found->fields[side], records[side]);
        ls_text_add(text, " %s", report->sides[side]);
    }
    if (!is_real) return;
    ls_text_add(text, " (%" PRIu64 " ulp%s): ", ulps_of(found), ulps_of(found) == 1 ? "" : "s");
    ls_text_add_number(text, field, found->bits[0]);
    ls_text_add(text, " against ");
    ls_text_add_number(text, field, found->bits[1]);
}

/* Leaves `name` empty if the body has none. */
static void find_name(ls_span state, uint64_t key, char name[LS_MAX_NAME_BYTES + 1])
{
    memset(name, 0, LS_MAX_NAME_BYTES + 1);
    ls_portable_section names;
    if (!ls_section_find(state, "names", &names)) return;
    const ls_field *body = ls_field_named(&names.stored.layout, "body");
    const ls_field *text = ls_field_named(&names.stored.layout, "text");
    for (ls_rows rows = ls_rows_of(&names); body && text && rows.left--; rows.at += rows.stride)
        if (ls_stored_bits(body, rows.at, 0) == key)
            memcpy(name, rows.at + text->offset, text->count < LS_MAX_NAME_BYTES ? text->count : LS_MAX_NAME_BYTES);
    ls_text_make_printable(name);
}

/* A record that differs, and how its lines begin. */
typedef struct object {
    const ls_layout *layout;
    const unsigned char *record;
    ls_span state;
    const char *unit;
    uint64_t number;
} object;

/* `body 17 "crate"`, `joint 3`, or `shape of body 17 "crate", number 2`. */
static void begin_object_line(ls_report *report, const object *thing)
{
    const ls_layout *layout = thing->layout;
    ls_text *text = &report->text;
    ls_report_line(report, thing->unit, thing->number);
    const size_t length = strlen(layout->name);
    if (strcmp(layout->name, "bodies") == 0)
        ls_text_add(text, "body");
    else
        ls_text_add(text, "%.*s", (int)(length - (layout->key_count && layout->name[length - 1] == 's')), layout->name);
    for (uint32_t i = 0; i < layout->key_count; ++i) {
        const ls_field *field = &layout->fields[i];
        const uint64_t key = ls_stored_bits(field, thing->record, 0);
        if (strcmp(field->name, "key") != 0) ls_text_add(text, "%s %s", i ? "," : " of", field->name);
        ls_text_add(text, " %" PRIu64, key);
        char name[LS_MAX_NAME_BYTES + 1] = "";
        if (ls_field_is_body(layout, field)) find_name(thing->state, key, name);
        if (name[0]) ls_text_add(text, " \"%s\"", name);
    }
    ls_text_add(text, ": ");
}

static void note_first_object(ls_report *report, const object *thing, const unsigned char *const pair[2])
{
    ls_difference *difference = &report->difference;
    const ls_layout *layout = thing->layout, *const layouts[2] = {layout, layout};
    ls_text section = ls_text_in(difference->section, sizeof difference->section);
    ls_text_add(&section, "%s", layout->name);
    difference->key = layout->key_count ? ls_stored_bits(layout->fields, thing->record, 0) : 0;
    difference->bits[0] = difference->bits[1] = difference->ulps = 0;
    difference->field[0] = '\0';
    if (ls_field_is_body(layout, layout->fields)) find_name(thing->state, difference->key, difference->name);
    if (pair[0] && pair[1]) ls_report_first_value(report, layouts, pair);
}

static void add_object(ls_report *report, const object *thing, const unsigned char *const pair[2])
{
    if (!report->difference.objects) note_first_object(report, thing, pair);
    if (report->difference.objects++ >= LISTED_OBJECTS) return;
    if (!pair[0] || !pair[1]) {
        begin_object_line(report, thing);
        ls_text_add(&report->text, "exists only %s\n", report->sides[pair[0] ? 0 : 1]);
        return;
    }
    const ls_layout *const layouts[2] = {thing->layout, thing->layout};
    value found;
    uint32_t count = 0;
    for (; find_value(layouts, pair, count, &found); ++count) {
        if (count >= LISTED_VALUES) continue;
        begin_object_line(report, thing);
        add_value(report, &found, pair);
        ls_text_add(&report->text, "\n");
    }
    if (count <= LISTED_VALUES) return;
    begin_object_line(report, thing);
    ls_text_add(&report->text, "%u values differ in all\n", count);
}

/* One of the two sections may be absent. */
static void compare_sections(ls_report *report, const ls_span states[2], const ls_portable_section sections[2],
                             object thing)
{
    thing.layout = &sections[sections[0].count ? 0 : 1].stored.layout;
    if (sections[0].count && sections[1].count && !ls_layouts_alike(thing.layout, &sections[1].stored.layout)) {
        ls_report_line(report, thing.unit, thing.number);
        ls_text_add(&report->text, "the %s have other fields on each side\n", thing.layout->name);
        return;
    }
    ls_rows rows[2] = {ls_rows_of(&sections[0]), ls_rows_of(&sections[1])};
    const unsigned char *pair[2];
    while (ls_rows_join(thing.layout, rows, pair)) {
        if (pair[0] && pair[1] && memcmp(pair[0], pair[1], thing.layout->size) == 0) continue;
        thing.record = pair[pair[0] ? 0 : 1];
        thing.state = states[pair[0] ? 0 : 1];
        add_object(report, &thing, pair);
    }
}

void ls_report_states(ls_report *report, const ls_span states[2], const char *unit, uint64_t number)
{
    const object place = {.unit = unit, .number = number};
    ls_portable_section sections[2];
    for (ls_portable_reader first = ls_sections_of(states[0]); ls_sections_next(&first, &sections[0]);) {
        ls_section_find(states[1], sections[0].stored.layout.name, &sections[1]);
        compare_sections(report, states, sections, place);
    }
    for (ls_portable_reader second = ls_sections_of(states[1]); ls_sections_next(&second, &sections[1]);)
        if (!ls_section_find(states[0], sections[1].stored.layout.name, &sections[0]))
            compare_sections(report, states, sections, place);
    if (report->difference.objects <= LISTED_OBJECTS) return;
    ls_report_line(report, unit, number);
    ls_text_add(&report->text, "%u records differ in all\n", report->difference.objects);
}
