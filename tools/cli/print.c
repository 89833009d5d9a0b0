#include "print.h"
#include "scenes/utf8.h"

#include <inttypes.h>
#include <lockstep/replay.h>
#include <stdarg.h>
#include <string.h>

enum { MAX_LINE_BYTES = 8192 };

#ifdef __GNUC__
__attribute__((format(printf, 3, 0)))
#endif
static void
write_line(FILE *to, const char *prefix, const char *format, va_list arguments)
{
    char line[MAX_LINE_BYTES];
    vsnprintf(line, sizeof line, format, arguments);
    ls_text_make_printable(line);
    /* Keeps results and messages in order when both go to one file. */
    if (to == stderr) fflush(stdout);
    fprintf(to, "%s%s\n", prefix, line);
}

void print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(stdout, "", format, arguments);
    va_end(arguments);
}

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(stderr, "lockstep: warning: ", format, arguments);
    va_end(arguments);
}

exit_status fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(stderr, "lockstep: ", format, arguments);
    va_end(arguments);
    return STATUS_BAD_INPUT;
}

/* cJSON's printer would pass on bytes that are not UTF-8, and the control characters beyond ASCII's. */
void print_json_text(const char *text)
{
    putchar('"');
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t code = 0;
        const size_t length = utf8_decode(text, (size_t)(end - text), &code);
        if (length && (code == '"' || code == '\\'))
            printf("\\%c", *text);
        else if (length && ((code >= ' ' && code <= '~') || code > 0xffff))
            printf("%.*s", (int)length, text);
        else
            printf("\\u%04" PRIx32, length ? code : 0xfffd);
        text += length ? length : 1;
    }
    putchar('"');
}

void print_json_metadata(const ls_metadata *metadata, uint32_t count)
{
    putchar('{');
    for (uint32_t i = 0; i < count; ++i) {
        fputs(i ? ", " : "", stdout);
        print_json_text(metadata[i].name);
        fputs(": ", stdout);
        print_json_text(metadata[i].value);
    }
    putchar('}');
}

/* Nine digits tell any two floats apart. */
void print_json_vector(const char *field, ls_vec3 v)
{
    printf(", \"%s\": [%.9g, %.9g, %.9g]", field, (double)v.x, (double)v.y, (double)v.z);
}

void print_json_position(const char *field, ls_position position)
{
    char parts[3][LS_FIXED_TEXT_SIZE];
    ls_fixed_print(position.x, parts[0]);
    ls_fixed_print(position.y, parts[1]);
    ls_fixed_print(position.z, parts[2]);
    printf(", \"%s\": [%s, %s, %s]", field, parts[0], parts[1], parts[2]);
}

short_text counted(uint64_t count, const char *one, const char *many)
{
    short_text result;
    snprintf(result.text, sizeof result.text, "%" PRIu64 " %s", count, count == 1 ? one : many);
    return result;
}

short_text byte_size(uint64_t bytes)
{
    if (bytes < 1000) return counted(bytes, "byte", "bytes");
    short_text result;
    const bool large = bytes >= 1000000;
    snprintf(result.text, sizeof result.text, "%.1f %s", (double)bytes / (large ? 1e6 : 1e3), large ? "MB" : "KB");
    return result;
}
