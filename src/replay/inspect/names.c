/* Finding a body by its key or its name, among a replay's keyframes and the commands that create bodies. */
#include "replay/text.h"
#include "replay/timeline.h"

#include <lockstep/replay_inspect.h>

#include <inttypes.h>
#include <string.h>

enum { MOST_LISTED = 6 };

typedef struct namesake {
    uint64_t key, since;
} namesake;

typedef struct search {
    const char *wanted;
    uint64_t key; /* 0 unless what is wanted reads as one */
    bool has_key, has_more;
    namesake found[MOST_LISTED];
    uint32_t count;
    char similar[LS_MAX_RECORD_SIZE + 1];
} search;

static uint64_t key_in(const char *text)
{
    uint64_t key = 0;
    for (; *text; ++text) {
        const uint64_t digit = (uint64_t)(unsigned char)*text - '0';
        if (digit > 9 || key > (UINT64_MAX - digit) / 10) return 0;
        key = key * 10 + digit;
    }
    return key;
}

static int lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool contains(const char *text, const char *part)
{
    for (; *text; ++text) {
        size_t i = 0;
        while (part[i] && lower_case(text[i]) == lower_case(part[i])) ++i;
        if (!part[i]) return true;
    }
    return false;
}

static void note_name(search *s, const char *name, namesake body)
{
    if (strcmp(name, s->wanted) != 0) {
        if (!s->similar[0] && (contains(name, s->wanted) || contains(s->wanted, name)))
            ls_text_copy_printable(s->similar, (ls_span){(const unsigned char *)name, strlen(name)});
        return;
    }
    for (uint32_t i = 0; i < s->count; ++i)
        if (s->found[i].key == body.key) return;
    if (s->count < MOST_LISTED)
        s->found[s->count++] = body;
    else
        s->has_more = true;
}

/* The layout starts with a body's key, and may have its name. */
static void note_record(search *s, const ls_layout *layout, const unsigned char *record, uint64_t state)
{
    if (!ls_field_is_body(layout, layout->fields)) return;
    const uint64_t key = ls_stored_bits(layout->fields, record, 0);
    s->has_key |= key && key == s->key;
    for (const ls_field *field = layout->fields; field < layout->fields + layout->field_count; ++field) {
        if (field->type != LS_FIELD_TEXT || !record[field->offset]) continue;
        char name[LS_MAX_RECORD_SIZE + 1] = {0};
        memcpy(name, record + field->offset, field->count);
        note_name(s, name, (namesake){key, state});
    }
}

static void note_section(search *s, const ls_timeline *timeline, const char *name)
{
    ls_portable_section section;
    ls_section_find(ls_span_of(&timeline->records), name, &section);
    for (ls_rows rows = ls_rows_of(&section); rows.left--; rows.at += rows.stride)
        note_record(s, &section.stored.layout, rows.at, timeline->now.state);
}

static ls_result scan(search *s, ls_timeline *timeline, ls_error *error)
{
    LS_TRY(ls_timeline_seek(timeline, 0, error));
    for (;;) {
        if (timeline->knowledge == LS_KNOWS_KEYFRAME) {
            note_section(s, timeline, "bodies");
            note_section(s, timeline, "names");
        }
        const ls_item_array *commands = &timeline->step.commands;
        for (uint32_t i = 0; ls_timeline_runs(timeline) && i < commands->count; ++i) {
            const ls_layout *layout = ls_item_layout(timeline, &commands->items[i]);
            if (strcmp(layout->name, "body_create") == 0)
                note_record(s, layout, ls_item_bytes(timeline, &commands->items[i]), timeline->now.state);
        }
        if (s->has_key || timeline->step.kind == LS_STEP_END) return LS_OK;
        LS_TRY(ls_timeline_advance(timeline, error));
    }
}

static ls_result conclude(const search *s, ls_body *body, ls_error *error)
{
    if (s->has_key || s->count == 1) {
        body->key = s->has_key ? s->key : s->found[0].key;
        return LS_OK;
    }
    char wanted[LS_MAX_NAME_BYTES + 1], list[MOST_LISTED * 64];
    ls_text shown = ls_text_in(wanted, sizeof wanted), keys = ls_text_in(list, sizeof list);
    ls_text_add(&shown, "%s", s->wanted);
    ls_text_make_printable(wanted);
    if (s->key && !s->count) return LS_FAIL(error, LS_ERROR_NOT_FOUND, "no body has the key %" PRIu64, s->key);
    if (!s->count && s->similar[0])
        return LS_FAIL(error, LS_ERROR_NOT_FOUND, "no body is named \"%s\"; one is named \"%s\"", wanted, s->similar);
    if (!s->count) return LS_FAIL(error, LS_ERROR_NOT_FOUND, "no body is named \"%s\"", wanted);
    for (uint32_t i = 0; i < s->count; ++i)
        ls_text_add(&keys, "%s%" PRIu64 " (from step %" PRIu64 ")", i ? ", " : "", s->found[i].key, s->found[i].since);
    return LS_FAIL(error, LS_ERROR_INVALID, "several bodies are named \"%s\", so give a key: %s%s", wanted, list,
                   s->has_more ? " and more" : "");
}

ls_result ls_replay_find_body(ls_replay *replay, const char *key_or_name, ls_body *body, ls_error *error)
{
    if (!replay || !key_or_name || !body) return LS_FAIL(error, LS_ERROR_INVALID, "an argument is NULL");
    search s = {.wanted = key_or_name, .key = key_in(key_or_name)};
    /* No command names a piece that a step makes, so whoever plays the replay finds out whether it is there. */
    s.has_key = s.key >= LS_FIRST_PART_KEY;
    ls_timeline timeline;
    ls_result result = ls_timeline_open(&timeline, replay, error);
    if (result == LS_OK) result = scan(&s, &timeline, error);
    ls_timeline_close(&timeline);
    return ls_replay_named(replay, result == LS_OK ? conclude(&s, body, error) : result, error);
}
