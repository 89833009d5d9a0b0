#include "obj_text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_INDEX_DIGITS = 9, MAX_QUOTED = 60 };

static const char BLANKS[] = " \t", LINE_ENDS[] = "\r\n";

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

static const char *line_before(const obj_text *text, size_t read)
{
    const char *start = text->bytes + read;
    while (start > text->bytes && ends_line(start[-1])) --start;
    while (start > text->bytes && !ends_line(start[-1])) --start;
    return start + strspn(start, BLANKS);
}

obj_name obj_name_in(const obj_text *text, size_t read)
{
    const char *start = line_before(text, read);
    start += strcspn(start, BLANKS);
    start += strspn(start, BLANKS);
    size_t length = strcspn(start, LINE_ENDS);
    while (length && strchr(BLANKS, start[length - 1])) --length;
    return (obj_name){start, length};
}

ls_result obj_fail(const obj_text *text, size_t read, const char *problem)
{
    const char *line = line_before(text, read);
    unsigned long number = 1;
    for (const char *at = text->bytes; at < line; ++at) number += *at == '\n' || (*at == '\r' && at[1] != '\n');
    const size_t length = strcspn(line, LINE_ENDS);
    return cook_fail(text->error, LS_ERROR_INVALID, "line %lu: %s: `%.*s`", number, problem,
                     (int)(length < MAX_QUOTED ? length : MAX_QUOTED), line);
}

/* Draws continued lines together, and leaves their line breaks behind the whole, so that later lines keep their
 * numbers. Returns where the statement ends. */
static char *join_continued(char *start)
{
    char *end = start + strcspn(start, LINE_ENDS), *next = end;
    size_t breaks = 0;
    for (char *last = end; *next; last = end) {
        while (last > start && (last[-1] == ' ' || last[-1] == '\t')) --last;
        if (last == start || last[-1] != '\\') break;
        last[-1] = ' ';
        next += next[0] == '\r' && next[1] == '\n' ? 2 : 1;
        const size_t length = strcspn(next, LINE_ENDS);
        memmove(last, next, length);
        start = last;
        end = last + length;
        next += length;
        ++breaks;
    }
    memset(end, ' ', (size_t)(next - end));
    memset(end, '\n', breaks);
    return end;
}

static const char *count_corners(obj_text *text, const char *at, const char *end)
{
    size_t count = 0;
    for (at += strspn(at, BLANKS); at < end; at += strspn(at, BLANKS), ++count) {
        at += *at == '-' || *at == '+';
        const size_t digits = strspn(at, "0123456789");
        if (digits > MAX_INDEX_DIGITS) return "a face names a vertex that the file does not have";
        at += digits;
        if (*at == '/') at += strspn(at, "0123456789/-+");
        if (!digits || (at < end && !strchr(BLANKS, *at))) return "a face's corners must be vertex numbers";
    }
    text->corner_count += count;
    ++text->face_count;
    return count < 3 ? "a face needs at least three corners" : NULL;
}

/* Returns what is wrong with it, or NULL. */
static const char *prepare_statement(obj_text *text, char *start, char **end, cook_report *report)
{
    static const char mark[] = "\xef\xbb\xbf";
    if (strncmp(start, mark, strlen(mark)) == 0) memset(start, ' ', strlen(mark));
    start += strspn(start, BLANKS);
    *end = start + strcspn(start, LINE_ENDS);
    /* Some Windows programs end a file with Ctrl-Z. */
    if (start == *end || *start == '#' || *start == '\x1a') return NULL;
    size_t keyword = 0;
    while ((start[keyword] >= 'a' && start[keyword] <= 'z') || start[keyword] == '_') ++keyword;
    keyword += strncmp(start, "curv2", strlen("curv2")) == 0;
    if (!keyword || (start + keyword < *end && !strchr(BLANKS, start[keyword]))) return "this is not an OBJ statement";
    if (strncmp(start, "surf", keyword) == 0 && keyword == strlen("surf"))
        report_warning(report, "free-form surfaces are left out; export them as polygons");
    if (keyword > 1 || (*start != 'v' && *start != 'f')) return NULL;

    char *comment = memchr(start, '#', (size_t)(*end - start));
    if (!comment) {
        *end = join_continued(start);
        comment = memchr(start, '#', (size_t)(*end - start));
    }
    if (comment) memset(comment, ' ', (size_t)(*end - comment));
    if (*start == 'f') return count_corners(text, start + 1, *end);
    ++text->vertex_count;
    return start + 1 == *end ? "a vertex needs three numbers" : NULL;
}

ls_result obj_prepare(obj_text *text, cook_report *report)
{
    if (strlen(text->bytes) != text->size)
        return cook_fail(text->error, LS_ERROR_INVALID, "it is binary or UTF-16; save it as OBJ text in UTF-8");
    for (char *at = text->bytes; *at; at += strspn(at, LINE_ENDS)) {
        const char *problem = prepare_statement(text, at, &at, report);
        if (problem) return obj_fail(text, (size_t)(at - text->bytes), problem);
    }
    return LS_OK;
}

ls_result obj_coordinates(const obj_text *text, size_t read, double coordinates[3])
{
    const char *at = line_before(text, read) + 1;
    for (int axis = 0; axis < 3; ++axis) {
        at += strspn(at, BLANKS);
        const size_t length = strcspn(at, " \t\r\n");
        char *end = NULL;
        if (length) coordinates[axis] = strtod(at, &end);
        if (end != at + length)
            return obj_fail(text, read,
                            memchr(at, ',', length) ? "a number has a comma; export the model with decimal points"
                                                    : "a vertex needs three numbers");
        at = end;
    }
    return LS_OK;
}
