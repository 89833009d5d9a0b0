#include "json.h"
#include "utf8.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MAX_COORDINATE 1e9

enum { MAX_DEPTH = 32, MAX_VALUES = 8000000 };

typedef struct message {
    char text[sizeof(ls_error)];
    size_t length;
} message;

/* What does not fit is left out. */
PRINTF_LIKE(2, 0) static void say_list(message *to, const char *format, va_list arguments)
{
    vsnprintf(to->text + to->length, sizeof to->text - to->length, format, arguments);
    to->length = strlen(to->text);
}

PRINTF_LIKE(2, 3) static void say(message *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(to, format, arguments);
    va_end(arguments);
}

static void say_place(message *to, const json_node *node)
{
    const json_node *said = NULL;
    while (said != node) {
        const json_node *next = node;
        while (next->parent != said) next = next->parent;
        if (!said)
            say(to, "%s", next->name);
        else if (next->name)
            say(to, "%s%.64s", said->parent ? "." : ": ", next->name);
        else
            say(to, "[%" PRIu32 "]", next->index);
        said = next;
    }
}

void json_fail(json_node node, const char *format, ...)
{
    message whole = {0};
    say_place(&whole, &node);
    say(&whole, ": ");
    va_list arguments;
    va_start(arguments, format);
    say_list(&whole, format, arguments);
    va_end(arguments);
    draft_fail(node.draft, LS_ERROR_INVALID, "%s", whole.text);
}

static void fail_at_offset(scene_draft *draft, const char *path, const char *text, size_t offset, const char *problem)
{
    unsigned long line = 1;
    unsigned long column = 1;
    for (size_t i = 0; i < offset; ++i) {
        const bool continues_character = ((unsigned char)text[i] & 0xc0) == 0x80;
        line += text[i] == '\n';
        column = text[i] == '\n' ? 1 : column + !continues_character;
    }
    draft_fail(draft, LS_ERROR_INVALID, "%s: line %lu, column %lu: %s", path, line, column, problem);
}

/* cJSON lets any bytes through, and would end a string at a zero character and drop the rest. */
static bool is_plain_text(scene_draft *draft, const char *path, const char *text, size_t size)
{
    static const char zero[] = "\\u0000";
    bool escaped = false;
    for (size_t at = 0, length = 0; at < size; at += length) {
        uint32_t code = 0;
        length = utf8_decode(text + at, size - at, &code);
        if (!length || !code)
            fail_at_offset(draft, path, text, at, "not UTF-8 text; save the scene as UTF-8");
        else if (code == '\\' && !escaped && size - at >= strlen(zero) && memcmp(text + at, zero, strlen(zero)) == 0)
            fail_at_offset(draft, path, text, at, "a zero character, which no name can hold");
        if (draft_failed(draft)) return false;
        escaped = code == '\\' && !escaped;
    }
    return true;
}

/* cJSON takes some 80 bytes for each value, and reports deep nesting as bad syntax. Every value but the first follows
 * a comma or an opening bracket. */
static bool is_within_limits(scene_draft *draft, const char *path, const char *text, size_t size)
{
    long depth = 0, values = 1;
    bool quoted = false;
    for (size_t at = 0; at < size && depth <= MAX_DEPTH && values <= MAX_VALUES; ++at) {
        const char next = text[at];
        if (next == '"') quoted = !quoted;
        if (quoted) {
            at += next == '\\';
            continue;
        }
        const bool opens = next == '[' || next == '{';
        depth += opens - (next == ']' || next == '}');
        values += opens || next == ',';
    }
    if (depth > MAX_DEPTH)
        draft_fail(draft, LS_ERROR_LIMIT, "%s: arrays and objects are nested more than %d deep", path, MAX_DEPTH);
    if (values > MAX_VALUES) draft_fail(draft, LS_ERROR_LIMIT, "%s: it has more than %d values", path, MAX_VALUES);
    return !draft_failed(draft);
}

/* cJSON tells where it stopped and not why, so the message quotes the text there. */
static message syntax_problem(const char *text, size_t size, size_t offset)
{
    enum { REACH = 20 };
    size_t first = offset;
    size_t end = offset;
    while (first > 0 && offset - first < REACH && text[first - 1] != '\n') --first;
    while (end < size && end - offset < REACH && !strchr("\r\n", text[end])) ++end;
    while (first < end && strchr(" \t", text[first])) ++first;
    message problem = {0};
    say(&problem, "%s", size ? "not valid JSON" : "the file is empty");
    if (first < end) say(&problem, " near `%.*s`", (int)(end - first), text + first);
    if (size && offset + 1 >= size) say(&problem, ", where the file ends");
    return problem;
}

cJSON *json_parse(scene_draft *draft, const char *path, const char *text, size_t size)
{
    if (!is_within_limits(draft, path, text, size) || !is_plain_text(draft, path, text, size)) return NULL;
    const char *end = text;
    errno = 0;
    cJSON *value = cJSON_ParseWithLengthOpts(text, size, &end, false);
    size_t offset = (size_t)(end - text);
    if (!value) {
        if (errno == ENOMEM) draft_fail(draft, LS_ERROR_MEMORY, "%s: out of memory", path);
        fail_at_offset(draft, path, text, offset, syntax_problem(text, size, offset).text);
        return NULL;
    }
    while (offset < size && strchr(" \t\r\n", text[offset])) ++offset;
    if (offset == size) return value;
    fail_at_offset(draft, path, text, offset, "text after the end of the scene");
    cJSON_Delete(value);
    return NULL;
}

static void fail_expecting(json_node node, const char *expected)
{
    const cJSON *value = node.value;
    message found = {0};
    if (cJSON_IsNumber(value))
        say(&found, "%.15g", value->valuedouble);
    else if (cJSON_IsString(value))
        say(&found, "\"%.64s\"", value->valuestring);
    else if (cJSON_IsArray(value))
        say(&found, "an array of %d", cJSON_GetArraySize(value));
    else if (cJSON_IsBool(value))
        say(&found, "%s", cJSON_IsTrue(value) ? "true" : "false");
    else
        say(&found, "%s", cJSON_IsObject(value) ? "an object" : "null");
    json_fail(node, "expected %s, found %s", expected, found.text);
}

/* False, but no mistake, for an absent value. */
static bool expect(json_node node, bool holds, const char *expected)
{
    if (node.value && !holds) fail_expecting(node, expected);
    return node.value && holds;
}

static uint32_t index_of(const char *name, const char *const *names)
{
    uint32_t index = 0;
    while (names[index] && strcmp(names[index], name) != 0) ++index;
    return index;
}

static message one_of(const char *const *names)
{
    message list = {0};
    for (uint32_t i = 0; names[i]; ++i) say(&list, "%s%s", i == 0 ? "" : names[i + 1] ? ", " : " or ", names[i]);
    return list;
}

bool json_is_object_of(json_node node, const char *const *names)
{
    if (!expect(node, cJSON_IsObject(node.value), "an object")) return false;
    for (const cJSON *value = node.value->child; value; value = value->next) {
        const json_node field = json_field(&node, value->string);
        if (field.value != value)
            json_fail(field, "given twice");
        else if (!names[index_of(field.name, names)])
            json_fail(field, "unknown field; expected %s", one_of(names).text);
        if (draft_failed(node.draft)) return false;
    }
    return true;
}

json_node json_field(const json_node *object, const char *name)
{
    return (json_node){object->draft, cJSON_GetObjectItemCaseSensitive(object->value, name), object, name, 0};
}

json_node json_required(const json_node *object, const char *name)
{
    const json_node field = json_field(object, name);
    if (!field.value) json_fail(field, "missing");
    return field;
}

json_node json_first_item(const json_node *array)
{
    const bool readable = expect(*array, cJSON_IsArray(array->value), "an array") && !draft_failed(array->draft);
    return (json_node){array->draft, readable ? array->value->child : NULL, array, NULL, 0};
}

json_node json_next_item(json_node item)
{
    item.value = item.value && !draft_failed(item.draft) ? item.value->next : NULL;
    ++item.index;
    return item;
}

bool json_is_array_of(json_node node, int count, const char *form)
{
    return expect(node, cJSON_IsArray(node.value) && cJSON_GetArraySize(node.value) == count, form);
}

bool json_bool(json_node node, bool fallback)
{
    return expect(node, cJSON_IsBool(node.value), "true or false") ? cJSON_IsTrue(node.value) : fallback;
}

const char *json_text(json_node node)
{
    return expect(node, cJSON_IsString(node.value), "a string") ? node.value->valuestring : NULL;
}

uint32_t json_choice(json_node node, const char *const *names, uint32_t fallback)
{
    if (!node.value) return fallback;
    const uint32_t index = index_of(cJSON_IsString(node.value) ? node.value->valuestring : "", names);
    if (names[index]) return index;
    fail_expecting(node, one_of(names).text);
    return fallback;
}

static bool is_number_within(json_node node, double least, double most)
{
    return cJSON_IsNumber(node.value) && node.value->valuedouble >= least && node.value->valuedouble <= most;
}

uint64_t json_integer(json_node node, uint64_t least, uint64_t most, uint64_t fallback)
{
    if (!node.value) return fallback;
    const double number = node.value->valuedouble;
    if (is_number_within(node, (double)least, (double)most) && (double)(uint64_t)number == number)
        return (uint64_t)number;
    message expected = {0};
    say(&expected, "a whole number from %" PRIu64 " to %" PRIu64, least, most);
    fail_expecting(node, expected.text);
    return fallback;
}

int32_t json_signed(json_node node)
{
    const bool whole =
        is_number_within(node, INT32_MIN, INT32_MAX) && (int32_t)node.value->valuedouble == node.value->valuedouble;
    return expect(node, whole, "a whole number from -2147483648 to 2147483647") ? (int32_t)node.value->valuedouble : 0;
}

static double number_within(json_node node, double least, double most, const char *expected, double fallback)
{
    return expect(node, is_number_within(node, least, most), expected) ? node.value->valuedouble : fallback;
}

float json_float(json_node node, float fallback)
{
    if (!expect(node, cJSON_IsNumber(node.value), "a number")) return fallback;
    return (float)number_within(node, (double)-FLT_MAX, (double)FLT_MAX, "a number that fits a 32-bit float", 0);
}

float json_not_negative(json_node node, float fallback)
{
    return expect(node, is_number_within(node, 0, DBL_MAX), "a number, 0 or more") ? json_float(node, 0) : fallback;
}

float json_positive(json_node node)
{
    return expect(node, is_number_within(node, DBL_MIN, DBL_MAX), "a number above 0") ? json_float(node, 0) : 0;
}

ls_vec3 json_vec3(json_node node, ls_vec3 fallback)
{
    if (!json_is_array_of(node, 3, "[x, y, z]")) return fallback;
    float parts[3] = {0};
    JSON_EACH_ITEM (item, &node) parts[item.index] = json_float(item, 0);
    return (ls_vec3){parts[0], parts[1], parts[2]};
}

ls_quat json_rotation(json_node node)
{
    if (!json_is_array_of(node, 4, "[x, y, z, w]")) return (ls_quat){0, 0, 0, 1};
    float parts[4] = {0};
    JSON_EACH_ITEM (item, &node) parts[item.index] = json_float(item, 0);
    if (parts[0] == 0 && parts[1] == 0 && parts[2] == 0 && parts[3] == 0)
        json_fail(node, "all four parts are zero; no rotation is [0, 0, 0, 1]");
    return (ls_quat){parts[0], parts[1], parts[2], parts[3]};
}

ls_position json_position(json_node node)
{
    if (!json_is_array_of(node, 3, "[x, y, z]")) return (ls_position){0};
    double parts[3] = {0};
    JSON_EACH_ITEM (item, &node)
        parts[item.index] = number_within(item, -MAX_COORDINATE, MAX_COORDINATE, "a number from -1e9 to 1e9", 0);
    return ls_position_from_doubles(parts[0], parts[1], parts[2]);
}
