#include "support/coverage.h"

#include "support/expect.h"
#include "support/worlds.h"

static const ls_layout *layout_of(uint32_t index)
{
    const ls_layout *const of_queries[] = {&ls_query_head_layout, &ls_query_part_layout, &ls_hit_layout};
    return index < LS_SECTION_COUNT ? ls_section_layout(index) : of_queries[index - LS_SECTION_COUNT];
}

static uint32_t elements_of(const ls_field *field)
{
    return field->count <= COVERED_ELEMENTS ? field->count : 1;
}

static void see_record(coverage *seen, uint32_t index, const void *record)
{
    const ls_layout *layout = layout_of(index);
    for (uint32_t i = 0; i < layout->field_count; ++i) {
        field_coverage *field = &seen->fields[index][i];
        for (uint32_t element = 0; element < layout->fields[i].count; ++element) {
            const uint64_t value = ls_field_bits(&layout->fields[i], record, element);
            const uint32_t at = element % elements_of(&layout->fields[i]);
            if (!field->first[at]) field->first[at] = value;
            field->varied[at] |= value && value != field->first[at];
            field->small_values |= value < 64 ? UINT64_C(1) << value : 0;
            field->bits |= value;
        }
    }
}

typedef struct watcher {
    ls_observer observer;
    coverage *seen;
    const ls_world *world;
} watcher;

static void see_state(ls_observer *observer)
{
    const watcher *self = (watcher *)observer;
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section) {
        const ls_table *table = &self->world->state.tables[section];
        for (uint32_t slot = 0; slot < table->count; ++slot)
            see_record(self->seen, section, ls_table_slot(table, slot));
    }
}

static void see_outcome(ls_observer *observer, ls_result result)
{
    if (result == LS_OK) see_state(observer);
}

static void see_command(ls_observer *observer, const ls_command *command)
{
    ((watcher *)observer)->seen->commands[command->type] = true;
}

static void see_query(ls_observer *observer, const ls_query *query, const ls_answer *answer)
{
    coverage *seen = ((watcher *)observer)->seen;
    ls_writer payload = {0};
    ls_asset *assets[LS_MAX_QUERY_SHAPES];
    ls_recorded_query recorded;
    ls_query_write(&payload, query, answer, assets);
    EXPECT(ls_query_parse((ls_span){payload.bytes.items, payload.bytes.count}, &recorded));
    see_record(seen, COVERS_QUERIES, &recorded.head);
    for (size_t i = 0; i < query->shape_count; ++i) {
        ls_query_part part;
        ls_record_swap(&ls_query_part_layout, recorded.parts + i * sizeof part, &part);
        see_record(seen, COVERS_QUERY_SHAPES, &part);
    }
    for (uint32_t i = 0; i < recorded.head.hit_count; ++i) {
        const ls_stored_hit hit = ls_stored_hit_of(&answer->hits[i]);
        see_record(seen, COVERS_HITS, &hit);
    }
    if (answer->count) seen->answered_modes[query->kind] |= 1U << query->mode;
    ls_writer_free(&payload);
}

void coverage_add(coverage *seen, ls_replay *replay)
{
    ls_player *player = NULL;
    ls_error error;
    must(ls_player_create(replay, NULL, &player, NULL));
    watcher self = {{.command = see_command,
                     .query = see_query,
                     .before_step = see_state,
                     .after_step = see_outcome,
                     .restored = see_state},
                    seen,
                    ls_player_world(player)};
    ls_world_add_observer(ls_player_world(player), &self.observer);
    while (!ls_player_done(player))
        if (ls_player_step(player, &error) != LS_OK) ck_abort_msg("%s", error.message);
    ls_world_remove_observer(ls_player_world(player), &self.observer);
    ls_player_destroy(player);
}

typedef struct gaps {
    uint32_t count;
    ls_text text;
} gaps;

#define WANT(found, condition, ...)                      \
    do {                                                 \
        if (condition) break;                            \
        ++(found)->count;                                \
        ls_text_add(&(found)->text, "\n  " __VA_ARGS__); \
    } while (0)

static void find_field_gaps(gaps *found, const ls_layout *layout, const ls_field *field, const field_coverage *seen)
{
    const bool bounded = field->type < LS_FIELD_U64 && field->most > 0 && field->most < (double)FLT_MAX;
    const uint64_t most = bounded ? (uint64_t)field->most : 0;
    /* A notice is of those few events that a command can cause. */
    if (bounded && strcmp(field->name, "type") == 0 && layout != ls_section_layout(LS_SECTION_NOTICES))
        for (uint32_t value = 0; value <= most; ++value)
            WANT(found, seen->small_values >> value & 1, "%s of type %u", layout->name, value);
    if (bounded && strstr(field->name, "flags"))
        for (uint32_t bit = 1; bit <= most; bit *= 2)
            WANT(found, seen->bits & bit, "%s with flag %u", layout->name, bit);
    const bool must_be_zero = field->type == LS_FIELD_U32 && field->most == 0;
    if (must_be_zero || strcmp(field->name, "reserved") == 0 || (seen->bits == 1 && seen->small_values == 3)) return;
    for (uint32_t i = 0; i < elements_of(field); ++i)
        WANT(found, seen->varied[i], "%s.%s[%u]", layout->name, field->name, i);
}

/* Queries have no table of their kinds, modes and flags, so the library is asked. */
static bool query_exists(const ls_world *world, uint32_t kind, uint32_t mode, uint32_t flags)
{
    const ls_shape_def ball = ls_shape_sphere(1);
    ls_query query = ls_query_sweep(&ball, (ls_position){0, 0, 0}, (ls_vec3){1, 0, 0});
    uint32_t count;
    query.kind = kind;
    query.mode = mode;
    query.flags = flags;
    return ls_world_query(world, &query, NULL, 0, &count, NULL) == LS_OK;
}

static void find_query_gaps(gaps *found, const coverage *seen)
{
    ls_world *world = new_world();
    EXPECT(query_exists(world, LS_QUERY_CONTACTS, LS_QUERY_ALL, LS_QUERY_EACH_TRIANGLE));
    for (uint32_t kind = 0; query_exists(world, kind, 0, 0); ++kind)
        for (uint32_t mode = 0; query_exists(world, kind, mode, 0); ++mode)
            WANT(found, seen->answered_modes[kind] >> mode & 1, "a query of kind %u that hits in mode %u", kind, mode);
    uint32_t flags = 0;
    while (strcmp(ls_query_head_layout.fields[flags].name, "flags") != 0) ++flags;
    for (uint32_t bit = 1; query_exists(world, 0, 0, bit); bit *= 2)
        WANT(found, seen->fields[COVERS_QUERIES][flags].bits & bit, "a query with flag %u", bit);
    ls_world_destroy(world);
}

uint32_t coverage_gaps(const coverage *seen, char *text, size_t size)
{
    gaps found = {0, ls_text_in(text, size)};
    for (uint32_t type = 0; type < LS_COMMAND_TYPES; ++type)
        WANT(&found, seen->commands[type], "the command %s", ls_command_layout(type)->name);
    find_query_gaps(&found, seen);
    for (uint32_t index = 0; index < COVERED_LAYOUTS; ++index) {
        const ls_layout *layout = layout_of(index);
        for (uint32_t i = 0; i < layout->field_count; ++i)
            find_field_gaps(&found, layout, &layout->fields[i], &seen->fields[index][i]);
    }
    return found.count;
}
