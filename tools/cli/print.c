#include "print.h"

#include <inttypes.h>
#include <lockstep/replay.h>
#include <stdarg.h>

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

/* cJSON's printer would leave DEL and the controls from U+0080 to U+009F for the terminal to act on. */
void print_json_text(const char *text)
{
    putchar('"');
    for (const unsigned char *at = (const unsigned char *)text; *at; ++at) {
        if (*at == 0xc2 && at[1] >= 0x80 && at[1] <= 0x9f)
            printf("\\u%04x", *++at);
        else if (*at < 0x20 || *at == 0x7f)
            printf("\\u%04x", *at);
        else
            printf(*at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    }
    putchar('"');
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
