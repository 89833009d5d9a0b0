/* One section's fields as a table, with the columns taken from its field table. */
#include "replay/inspect/export.h"
#include "replay/inspect/words.h"

#include <inttypes.h>

enum { MOST_COLUMNS = 2 * LS_MAX_RECORD_SIZE, FLUSH_BYTES = 1 << 16 };

typedef struct column {
    const ls_field *field;
    uint32_t element;
} column;

typedef struct csv {
    ls_exporter exporter;
    ls_section section;
    const ls_layout *layout;
    column columns[MOST_COLUMNS]; /* the keys come first */
    uint32_t column_count;
    ls_writer rows;
    LS_ARRAY(ls_sort_item) order;
} csv;

static ls_result choose_section(csv *table)
{
    const ls_export_def *def = &table->exporter.def;
    const char *usual = def->joint_count && !def->body_count ? "joints" : "bodies";
    char known[400];
    ls_text list = ls_text_in(known, sizeof known);
    for (table->section = 0; table->section < LS_SECTION_COUNT; ++table->section) {
        table->layout = ls_section_layout(table->section);
        if (strcmp(table->layout->name, def->section ? def->section : usual) == 0) return LS_OK;
        ls_text_add(&list, "%s%s", list.length ? ", " : "", table->layout->name);
    }
    return LS_FAIL(table->exporter.walk.error, LS_ERROR_INVALID, "there is no such section; there are %s", known);
}

/* Otherwise the choice would quietly do nothing. */
static ls_result check_joints(const csv *table)
{
    const ls_section section = table->section;
    if (!table->exporter.def.joint_count || section == LS_SECTION_JOINTS || section == LS_SECTION_EVENTS ||
        section == LS_SECTION_NOTICES || strcmp(table->layout->fields[0].name, "joint") == 0)
        return LS_OK;
    return LS_FAIL(table->exporter.walk.error, LS_ERROR_INVALID,
                   "the section %s has no rows for a joint; export joints apart, from the section joints",
                   table->layout->name);
}

static uint32_t columns_in(const ls_field *field)
{
    return field->type == LS_FIELD_TEXT || field->type == LS_FIELD_ASSET ? 1 : field->count;
}

static void add_column(csv *table, column wanted)
{
    for (uint32_t i = 0; i < table->column_count; ++i)
        if (table->columns[i].field == wanted.field && table->columns[i].element == wanted.element) return;
    table->columns[table->column_count++] = wanted;
}

static bool is_word(const char *word, size_t length, const char *name)
{
    return strlen(name) == length && memcmp(word, name, length) == 0;
}

/* A word names a field, one of its elements, or all fields. */
static ls_result add_columns(csv *table, const char *word, size_t length)
{
    const ls_layout *layout = table->layout;
    bool found = false;
    char text[sizeof((ls_error *)NULL)->message];
    for (const ls_field *field = layout->fields; field < layout->fields + layout->field_count; ++field)
        for (uint32_t element = 0; element < columns_in(field); ++element) {
            ls_text name = ls_text_in(text, sizeof text);
            ls_text_add_element_name(&name, field, element);
            if (!is_word(word, length, field->name) && !is_word(word, length, text) && !is_word(word, length, "all"))
                continue;
            add_column(table, (column){field, element});
            found = true;
        }
    if (found) return LS_OK;
    ls_text message = ls_text_in(text, sizeof text);
    ls_text_add(&message, "%s have no field \"%.*s\"; they have", layout->name, (int)(length < 40 ? length : 40), word);
    for (uint32_t i = 0; i < layout->field_count; ++i) ls_text_add(&message, " %s", layout->fields[i].name);
    ls_text_make_printable(text);
    return LS_FAIL(table->exporter.walk.error, LS_ERROR_INVALID, "%s", text);
}

static ls_result choose_columns(csv *table)
{
    const char *words = table->exporter.def.fields;
    if (!words)
        words = table->section == LS_SECTION_BODIES ? "position,rotation,velocity,angular_velocity,asleep" : "all";
    for (uint32_t i = 0; i < table->layout->key_count; ++i) add_column(table, (column){&table->layout->fields[i], 0});
    for (;; ++words) {
        const size_t length = strcspn(words, ",");
        LS_TRY(add_columns(table, words, length));
        words += length;
        if (!*words) return LS_OK;
    }
}

static void write_quoted(ls_writer *rows, const char *text)
{
    char copy[LS_MAX_RECORD_SIZE + 1];
    ls_text_copy_printable(copy, (ls_span){(const unsigned char *)text, strlen(text)});
    const char first = copy[strspn(copy, " ")];
    ls_write_text(rows, ",\"%s", first && strchr("=+-@", first) ? "'" : "");
    for (const char *at = copy; *at; ++at) ls_write_bytes(rows, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    ls_write_text(rows, "\"");
}

/* With no record, the names of the columns. A body's name follows its key. */
static void write_row(csv *table, const void *record)
{
    const ls_walk *walk = &table->exporter.walk;
    unsigned char shown[LS_MAX_RECORD_SIZE];
    if (record) ls_record_for_show(table->layout, record, walk->playback.origin, shown);
    ls_write_text(&table->rows, record ? "%" PRIu64 : "state", walk->step);
    for (const column *c = table->columns; c < table->columns + table->column_count; ++c) {
        char cell[96];
        ls_text text = ls_text_in(cell, sizeof cell);
        if (!record)
            ls_text_add_element_name(&text, c->field, c->element);
        else if (c->field->type == LS_FIELD_ASSET)
            ls_text_add_value(&text, c->field, shown);
        else if (c->field->type != LS_FIELD_TEXT)
            ls_text_add_number(&text, c->field, ls_stored_bits(c->field, shown, c->element));
        if (text.length)
            ls_write_text(&table->rows, ",%s", cell);
        else
            write_quoted(&table->rows, (const char *)shown + c->field->offset);
        if (table->section != LS_SECTION_BODIES || c != table->columns) continue;
        const char *name = record ? ls_body_name(walk->world, (ls_body){((const ls_body_record *)record)->key}) : NULL;
        if (name)
            write_quoted(&table->rows, name);
        else
            ls_write_text(&table->rows, record ? "," : ",name");
    }
    ls_write_text(&table->rows, "\n");
}

static ls_result flush(csv *table)
{
    ls_walk *walk = &table->exporter.walk;
    if (table->rows.failed) return LS_OUT_OF_MEMORY(walk->error);
    const ls_span rows = ls_span_of(&table->rows);
    ls_writer_empty(&table->rows);
    return ls_walk_write(walk, table->exporter.sink, rows.bytes, rows.size);
}

static ls_result write_state(csv *table)
{
    const ls_walk *walk = &table->exporter.walk;
    const ls_table *records = &walk->state->tables[table->section];
    if (!records->count) return LS_OK;
    if (!LS_RESERVE(walk->allocator, table->order, 2 * (uint64_t)records->count)) return LS_OUT_OF_MEMORY(walk->error);
    ls_sort_item *order = table->order.items;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < records->count; ++slot)
        if (ls_exporter_takes_record(&table->exporter, table->section, ls_table_slot(records, slot)))
            order[count++] = ls_record_sort_item(table->layout, ls_table_slot(records, slot), slot);
    ls_sort(order, order + count, count);
    for (uint32_t i = 0; i < count; ++i) {
        write_row(table, ls_table_slot(records, (uint32_t)order[i].value));
        if (table->rows.bytes.count > FLUSH_BYTES) LS_TRY(flush(table));
    }
    return LS_OK;
}

static ls_result on_state(ls_walk *walk)
{
    csv *table = walk->context;
    return ls_exporter_takes_state(&table->exporter) ? write_state(table) : LS_OK;
}

static ls_result export_table(csv *table)
{
    static const ls_visitor visitor = {.state = on_state};
    ls_error *error = table->exporter.walk.error;
    LS_TRY(choose_section(table));
    LS_TRY(check_joints(table));
    LS_TRY(choose_columns(table));
    table->rows.allocator = table->exporter.walk.allocator;
    write_row(table, NULL);
    LS_TRY(ls_exporter_run(&table->exporter, &visitor, table));
    if (table->rows.failed) return LS_OUT_OF_MEMORY(error);
    return ls_sink_write(table->exporter.sink, table->rows.bytes.items, table->rows.bytes.count, error);
}

ls_result ls_replay_export_csv(ls_replay *replay, const ls_playback *playback, const ls_export_def *def,
                               const ls_sink *sink, ls_error *error)
{
    csv table = {0};
    ls_result result = ls_exporter_open(&table.exporter, replay, playback, def, sink, error);
    if (result == LS_OK) result = export_table(&table);
    ls_writer_free(&table.rows);
    LS_FREE(table.exporter.walk.allocator, table.order);
    ls_exporter_free(&table.exporter);
    return result;
}
