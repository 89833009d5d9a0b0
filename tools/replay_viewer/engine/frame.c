/* What there is to see at a cursor. */
#include "core/world/module.h"
#include "engine.h"

#include <lockstep/triangles.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 1000 /* of each kind of item in a step */ };

static void reply_marks(const ls_player *player)
{
    for (uint32_t i = 0; i < MOST_LISTED && ls_player_mark(player, i); ++i)
        reply_text("mark", ls_player_mark(player, i));
}

static void reply_milliseconds(const char *name, uint64_t nanoseconds)
{
    reply_number(name, (double)nanoseconds / 1e6);
}

void cursor_measure(cursor *self)
{
    const ls_world *world = self->player->world;
    ls_world_stats stats = {.size = sizeof stats};
    ls_world_get_stats(world, &stats);
    reply_number("count.bodies", stats.bodies);
    reply_number("count.awake", stats.awake_bodies);
    reply_number("count.contacts", stats.contacts);
    reply_number("count.islands", stats.islands);
    reply_number("count.joints", stats.joints);
    reply_milliseconds("ms.broad phase", stats.broad_phase_ns);
    reply_milliseconds("ms.narrow phase", stats.narrow_phase_ns);
    reply_milliseconds("ms.islands", stats.islands_ns);
    reply_milliseconds("ms.solve", stats.solve_ns);
    reply_milliseconds("ms.finish", stats.finish_ns);

    double state_bytes = 0;
    for (const ls_table *table = world->state.tables; table < world->state.tables + LS_SECTION_COUNT; ++table)
        state_bytes += (double)table->count * table->layout->size;
    reply_number("bytes.state", state_bytes);
    reply_number("bytes.world", (double)self->world_bytes);

    uint32_t moves = 0;
    ls_world_events(world, LS_EVENT_MOVE, &moves);
    reply_number("events", world->state.tables[LS_SECTION_EVENTS].count - moves);
    reply_number("commands", self->player->timeline.step.commands.count);
    reply_marks(self->player);
}

static const char *source_of_state(const ls_player *player)
{
    if (ls_player_approximate(player)) return "approximate";
    return player->timeline.knowledge >= LS_KNOWS_TRACED_RECORDS ? "recorded" : "simulated";
}

static void reply_upcoming(ls_player *player)
{
    static const char *const outcomes[] = {"hashed", "unhashed", "failed", "restore", "end"};
    ls_step_info step = {.size = sizeof step};
    ls_player_upcoming(player, &step);
    reply_text("outcome", outcomes[step.kind]);
    reply_number("commands", step.command_count);
    reply_number("queries", step.query_count);
    for (uint32_t i = 0; i < u32_min(step.command_count, MOST_LISTED); ++i)
        reply_text("command", ls_player_command(player, i));
    for (uint32_t i = 0; i < u32_min(step.input_count, MOST_LISTED); ++i) {
        uint32_t channel = 0;
        size_t size = 0;
        const void *bytes = ls_player_input(player, i, &channel, &size);
        reply_number("input_channel", channel);
        reply_bytes("input", bytes, size);
    }
    for (uint32_t i = 0; i < u32_min(step.game_hash_count, MOST_LISTED); ++i) {
        uint64_t hash = 0;
        reply_text("game_hash_name", ls_player_game_hash(player, i, &hash));
        reply_hash("game_hash", hash);
    }
    reply_marks(player);
}

static void write_solid(void *writer, const ls_solid *solid)
{
    ls_write_bytes(writer, solid, offsetof(ls_solid, brightness) + sizeof solid->brightness);
}

void cursor_frame(cursor *self)
{
    ls_player *player = self->player;
    ls_error error;
    if (failed(ls_state_of_world(player->world, &self->scratch, &error), &error)) return;
    reply_written("image", &self->scratch);
    ls_writer_empty(&self->scratch);
    ls_modules_visit_solids(&player->world->state, write_solid, &self->scratch);
    reply_written("solids", &self->scratch);
    reply_deformables(player->world);
    reply_text("source", source_of_state(player));
    reply_hash("hash", ls_world_hash(player->world));
    reply_upcoming(player);
}

/* `parts` are the key's numbers as text. NULL if there is no such record. */
static const void *find_by_key(const ls_state *state, ls_section section, char *parts)
{
    const ls_table *table = &state->tables[section];
    if (!table->layout->key_count) return table->count ? table->records : NULL;
    uint64_t key[LS_MAX_RECORD_SIZE / 8] = {0};
    for (const ls_field *field = table->layout->fields; field < table->layout->fields + table->layout->key_count;
         ++field) {
        const uint64_t part = strtoull(parts, &parts, 10);
        memcpy((char *)key + field->offset, &part, ls_field_size(field));
    }
    return find_record(state, section, key);
}

void cursor_record(cursor *self)
{
    char *argument = engine_argument();
    const size_t length = strcspn(argument, " ");
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section) {
        const ls_layout *layout = ls_section_layout(section);
        if (strlen(layout->name) != length || memcmp(layout->name, argument, length) != 0) continue;
        const void *record = find_by_key(&self->player->world->state, section, argument + length);
        if (!record) return;
        ls_writer_empty(&self->scratch);
        ls_layout_write(&self->scratch, layout);
        ls_write_uint(&self->scratch, 1, 4);
        ls_write_bytes(&self->scratch, record, layout->size);
        reply_written("section", &self->scratch);
    }
}

void cursor_triangles(cursor *self, uint64_t body, uint32_t shape)
{
    const ls_shape named = {{body}, shape};
    uint32_t count = 0;
    ls_shape_triangles(self->player->world, named, 1, NULL, 0, &count);
    ls_shape_triangle *triangles = ls_allocate(NULL, count, sizeof *triangles);
    if (count && !triangles) {
        reply_no_memory();
        return;
    }
    ls_shape_triangles(self->player->world, named, 1, triangles, count, &count);
    for (uint32_t i = 0; i < count; ++i)
        memmove((ls_vec3 *)triangles + (size_t)3 * i, triangles[i].corners, sizeof triangles->corners);
    reply_bytes("corners", triangles, count * sizeof triangles->corners);
    ls_release(NULL, triangles, count, sizeof *triangles);
}
