/* Lines to draw over the shapes. */
#include "core/world/pen.h"
#include "core/world/world.h"
#include "engine.h"
#include "replay/recorded_query.h"

#include <string.h>

enum { BATCH = 4096, COLOR_MISS = 0x8b95a7, COLOR_QUERY = 0x4fe0b0, COLOR_HIT = 0xff7a59 };

static void reply_lines(void *context, const ls_line *lines, uint32_t count)
{
    (void)context;
    reply_bytes("lines", lines, count * sizeof *lines);
}

/* A query's values are checked only when it is asked again, so nothing here may depend on them being sound. */
static ls_vec3 from_origin(const ls_pen *pen, ls_position point)
{
    const ls_position origin = pen->def.origin;
    return vec3_of((float)(ls_fixed_to_double(point.x) - ls_fixed_to_double(origin.x)),
                   (float)(ls_fixed_to_double(point.y) - ls_fixed_to_double(origin.y)),
                   (float)(ls_fixed_to_double(point.z) - ls_fixed_to_double(origin.z)));
}

static void draw_cross(ls_pen *pen, ls_vec3 at)
{
    const float size = 0.5f * pen->def.marker_size;
    const ls_vec3 arms[3] = {{size, 0.0f, 0.0f}, {0.0f, size, 0.0f}, {0.0f, 0.0f, size}};
    for (int i = 0; i < 3; ++i) ls_pen_line(pen, vec3_sub(at, arms[i]), vec3_add(at, arms[i]));
}

static void draw_query_shapes(ls_pen *pen, ls_player *player, const ls_recorded_query *query, ls_vec3 at)
{
    for (size_t i = 0; i < query->head.shape_count; ++i) {
        ls_query_part part;
        ls_record_swap(&ls_query_part_layout, query->parts + i * sizeof part, &part);
        ls_asset *asset = NULL;
        ls_shelf_get(&player->shelf, part.asset, &asset, NULL);
        const ls_geometry geometry = {.type = part.type,
                                      .radius = part.radius,
                                      .half_extents = part.type == LS_SHAPE_BOX ? part.half_extents
                                                                                : vec3_of(0.0f, part.half_height, 0.0f),
                                      .scale = part.scale,
                                      .scaled = 1,
                                      .hull = asset ? ls_asset_hull(asset) : NULL};
        if (part.type >= LS_SHAPE_PLANE || (part.type == LS_SHAPE_HULL && !geometry.hull)) continue;
        pen->frame = pose_mul(pose_of(at, query->head.rotation), pose_of(part.position, part.rotation));
        ls_pen_geometry(pen, &geometry);
    }
    pen->frame = pose_of(vec3_all(0.0f), quat_identity());
}

static void draw_query(ls_pen *pen, ls_player *player, const ls_recorded_query *query)
{
    const ls_query_head *head = &query->head;
    const ls_vec3 start = from_origin(pen, head->position);
    ls_stored_hit hit = {.fraction = 1.0f};
    if (head->hit_count && head->mode == LS_QUERY_CLOSEST) ls_record_swap(&ls_hit_layout, query->hits, &hit);
    const ls_vec3 end = vec3_add_scaled(start, head->travel, hit.fraction);

    pen->color = head->count ? COLOR_QUERY : COLOR_MISS;
    draw_query_shapes(pen, player, query, start);
    if (head->kind == LS_QUERY_SWEEP) draw_query_shapes(pen, player, query, end);
    draw_cross(pen, start);
    ls_pen_line(pen, start, end);
    pen->color = COLOR_HIT;
    for (size_t i = 0; i < head->hit_count; ++i) {
        ls_record_swap(&ls_hit_layout, query->hits + i * sizeof hit, &hit);
        const ls_vec3 point = from_origin(pen, hit.point);
        draw_cross(pen, point);
        ls_pen_line(pen, point, vec3_add_scaled(point, hit.normal, 2.0f * pen->def.marker_size));
    }
}

static void draw_queries(ls_player *player, ls_pen *pen)
{
    const ls_item_array *queries = &player->timeline.step.queries;
    for (uint32_t i = 0; i < queries->count; ++i) {
        ls_recorded_query query;
        if (ls_query_parse(ls_item_span(&player->timeline, &queries->items[i]), &query))
            draw_query(pen, player, &query);
    }
    reply_lines(NULL, pen->lines, pen->held);
}

static void draw_games_lines(cursor *self, ls_position origin)
{
    const uint32_t count = ls_player_lines(self->player, origin, NULL, 0);
    ls_writer_empty(&self->scratch);
    ls_line *lines = (ls_line *)ls_write_space(&self->scratch, count * sizeof *lines);
    if (lines) ls_player_lines(self->player, origin, lines, count);
    reply_written("lines", &self->scratch);
}

void cursor_lines(cursor *self, double x, double y, double z)
{
    static const struct {
        const char *name;
        uint32_t parts;
    } drawn[] = {{"bounds", LS_DRAW_BOUNDS},         {"contacts", LS_DRAW_CONTACTS}, {"joints", LS_DRAW_JOINTS},
                 {"characters", LS_DRAW_CHARACTERS}, {"vehicles", LS_DRAW_VEHICLES}, {"bonds", LS_DRAW_BONDS}};
    static ls_line lines[BATCH];
    const char *overlay = engine_argument();
    ls_pen pen = {.def = ls_draw_default(), .lines = lines, .capacity = BATCH};
    pen.def.origin = ls_position_from_doubles(x, y, z);
    pen.def.marker_size *= read_settings(&self->player->world->state)->tuning.length_scale;
    pen.def.flush = reply_lines;

    if (strcmp(overlay, "queries") == 0) draw_queries(self->player, &pen);
    if (strcmp(overlay, "game") == 0) draw_games_lines(self, pen.def.origin);
    for (size_t i = 0; i < LS_COUNT_OF(drawn); ++i) {
        if (strcmp(overlay, drawn[i].name) != 0) continue;
        ls_error error;
        pen.def.parts = drawn[i].parts;
        failed(ls_world_draw(self->player->world, &pen.def, lines, BATCH, NULL, &error), &error);
    }
}
