/* The queries of chaos.h. */
#include "support/chaos_options.h"
#include "support/chaos_parts.h"

#include "replay/recorded_query.h"

enum { PARTS = 2, ROOM = 6 };

static void note_hit(dice *d, ls_hit found)
{
    ls_stored_hit hit = ls_stored_hit_of(&found);
    hit.point = ls_fixed_vec3_sub(hit.point, d->source->origin);
    for (const ls_field *field = ls_hit_layout.fields; field < ls_hit_layout.fields + ls_hit_layout.field_count;
         ++field)
        for (uint32_t i = 0; i < field->count; ++i)
            transcript_add(d->source->transcript, field->name, ls_field_bits(field, &hit, i), "of a hit");
}

static void ask(dice *d)
{
    const uint32_t kind = below(d, LS_QUERY_CONTACTS + 1);
    ls_query query = ls_query_default(kind, place(d));
    query.mode = below(d, LS_QUERY_ALL + 1);
    query.flags = below(d, 2 * LS_QUERY_EACH_TRIANGLE);
    query.rotation = rotation(d);
    query.travel = vector(d, 4);
    query.max_distance = up_to(d, kind == LS_QUERY_CONTACTS ? 0.125f : 1);

    ls_shape_def shapes[PARTS];
    query.shapes = shapes;
    query.shape_count = below(d, 2) ? 1 : below(d, PARTS + 1);
    for (uint32_t i = 0; i < query.shape_count; ++i) shapes[i] = chaos_shape(d);

    const ls_body ignored = {any_key(d)};
    if (!below(d, 4)) {
        query.filter.ignored = &ignored;
        query.filter.ignored_count = 1;
        query.filter.body_types = 1 + below(d, 7);
        query.filter.layers = 1 + below(d, 7);
        query.filter.categories = 1 + below(d, 7);
    }

    ls_hit hits[ROOM];
    uint32_t count = 0;
    note(d, ls_world_query_recorded(d->world, &query, hits, ROOM, &count));
    transcript_add(d->source->transcript, "a count of hits", count, "");
    for (uint32_t i = 0; query.mode != LS_QUERY_ANY && i < count && i < ROOM; ++i) note_hit(d, hits[i]);
}

void chaos_ask(const chaos *source, ls_world *world, uint32_t round)
{
    dice d = dice_for(source, world, FOR_QUERIES + round);
    while (!below(&d, 4)) ask(&d);
}
