#include "replay/text.h"

#include "core/base/float_mode.h"
#include "replay/records.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define BACKSLASH_SEPARATES true
#else
#define BACKSLASH_SEPARATES false
#endif

enum { MOST_STEM_BYTES = 60 };

/* Control characters, and those that reorder or break a line. */
static bool controls_display(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* The length of the printable UTF-8 character at `at`, or 0. */
static size_t printable_length(const unsigned char *at)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (at[0] < 0x80) return !controls_display(at[0]);
    if (at[0] < 0xc0 || at[0] >= 0xf8) return 0;
    const size_t length = 2U + (at[0] >= 0xe0) + (at[0] >= 0xf0);
    uint32_t code = at[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; ++i) {
        if ((at[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    const bool is_character = code >= least[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    return is_character && !controls_display(code) ? length : 0;
}

void ls_text_make_printable(char *text)
{
    while (text && *text) {
        const size_t length = printable_length((const unsigned char *)text);
        if (!length) *text = '?';
        text += length ? length : 1;
    }
}

void ls_text_copy_printable(char *copy, ls_span text)
{
    for (size_t i = 0; i < text.size; ++i) copy[i] = (char)(text.bytes[i] ? text.bytes[i] : '?');
    copy[text.size] = '\0';
    ls_text_make_printable(copy);
}

void ls_text_copy_path(char copy[LS_PATH_TEXT_SIZE], const char *path)
{
    const size_t length = strlen(path), kept = length < LS_PATH_TEXT_SIZE ? length : LS_PATH_TEXT_SIZE - 1;
    ls_text_copy_printable(copy, (ls_span){(const unsigned char *)path + length - kept, kept});
    if (kept < length) memset(copy, '.', 3);
}

ls_text ls_text_in(char *buffer, size_t capacity)
{
    buffer[0] = '\0';
    return (ls_text){buffer, 0, capacity};
}

void ls_text_add(ls_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ls_text_add_listed(text, format, arguments);
    va_end(arguments);
}

void ls_text_add_listed(ls_text *text, const char *format, va_list arguments)
{
    const size_t room = text->capacity - text->length;
    const int wanted = vsnprintf(text->chars + text->length, room, format, arguments);
    if (wanted < 0) return;
    if ((size_t)wanted < room) {
        text->length += (size_t)wanted;
        return;
    }
    /* The cut may have split a character. */
    text->length = text->capacity - 1;
    for (size_t at = text->length; at-- > 0 && (unsigned char)text->chars[at] >= 0x80;) text->chars[at] = '?';
}

const char *ls_base_name(const char *path)
{
    const char *base = path;
    for (const char *at = path; *at; ++at)
        if (*at == '/' || (*at == '\\' && BACKSLASH_SEPARATES)) base = at + 1;
    return base;
}

static bool is_plain(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
}

void ls_text_add_stem(ls_text *text, const char *path)
{
    const char *base = ls_base_name(path), *extension = strrchr(base, '.');
    const size_t length = extension ? (size_t)(extension - base) : strlen(base);
    for (size_t i = 0; i < length && i < MOST_STEM_BYTES; ++i)
        ls_text_add(text, "%c", is_plain(base[i]) ? base[i] : '_');
}

void ls_text_add_operand(ls_text *text, const char *path)
{
    const char *odd = path;
    while (is_plain(*odd) || *odd == '.' || *odd == '/') ++odd;
    const char *quote = *odd || !*path ? "'" : "";
    ls_text_add(text, " %s%s", quote, *path == '-' ? "./" : "");
    for (const char *at = path; *at; ++at) {
        if (*at == '\'') ls_text_add(text, "'\\'");
        ls_text_add(text, "%c", *at);
    }
    ls_text_add(text, "%s", quote);
}

/* The fewest digits, from six up, that read back as the same float. */
static LS_NOINLINE void add_float(ls_text *text, uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    char digits[32];
    for (int precision = FLT_DIG; precision <= FLT_DECIMAL_DIG; ++precision) {
        (void)snprintf(digits, sizeof digits, "%.*g", precision, (double)value);
        if (strtof(digits, NULL) == value) break;
    }
    char *comma = strchr(digits, ','); /* the caller's locale may write one */
    if (comma) *comma = '.';
    ls_text_add(text, "%s", digits);
}

void ls_text_add_number(ls_text *text, const ls_field *field, uint64_t bits)
{
    if (field->type == LS_FIELD_FLOAT) {
        const ls_float_mode callers = ls_float_mode_enter();
        add_float(text, (uint32_t)bits);
        ls_float_mode_leave(callers);
    } else if (field->type == LS_FIELD_FIXED) {
        char digits[LS_FIXED_TEXT_SIZE];
        ls_fixed_print((ls_fixed)bits, digits);
        ls_text_add(text, "%s", digits);
    } else {
        ls_text_add(text, "%" PRIu64, bits);
    }
}

void ls_text_add_value(ls_text *text, const ls_field *field, const unsigned char *record)
{
    if (field->type == LS_FIELD_TEXT) {
        char copy[LS_MAX_RECORD_SIZE + 1] = {0};
        memcpy(copy, record + field->offset, field->count);
        ls_text_make_printable(copy);
        ls_text_add(text, "\"%s\"", copy);
    } else if (field->type == LS_FIELD_ASSET) {
        const ls_asset_name name = ls_stored_asset(field, record);
        if (name.low || name.high)
            ls_text_add(text, "%016" PRIx64 "%016" PRIx64, name.high, name.low);
        else
            ls_text_add(text, "none");
    } else {
        for (uint32_t element = 0; element < field->count; ++element) {
            if (field->count > 1) ls_text_add(text, "%s", element ? ", " : "(");
            ls_text_add_number(text, field, ls_stored_bits(field, record, element));
        }
        if (field->count > 1) ls_text_add(text, ")");
    }
}

void ls_text_add_command(ls_text *text, const ls_layout *layout, const unsigned char *record)
{
    ls_text_add(text, "%s", layout->name);
    for (uint32_t i = 0; i < layout->field_count; ++i) {
        ls_text_add(text, " %s=", layout->fields[i].name);
        ls_text_add_value(text, &layout->fields[i], record);
    }
}

void ls_text_add_element_name(ls_text *text, const ls_field *field, uint32_t element)
{
    const bool is_real = field->type == LS_FIELD_FLOAT || field->type == LS_FIELD_FIXED;
    ls_text_add(text, "%s", field->name);
    if (field->count == 1 || field->type == LS_FIELD_TEXT || field->type == LS_FIELD_ASSET) return;
    if (is_real && field->count <= 4)
        ls_text_add(text, ".%c", "xyzw"[element]);
    else
        ls_text_add(text, "[%" PRIu32 "]", element);
}
