/* Random commands for destructibles. */
#include "support/chaos_options.h"
#include "support/chaos_parts.h"

enum { MOST_PIECES = 8 };

ls_asset *chaos_cook_fracture(void)
{
    const ls_shape_def box = ls_shape_box(0.625f, 0.375f, 0.25f);
    ls_fracture_def def = ls_fracture_default();
    def.count = 5;
    ls_asset *fracture = NULL;
    ls_fracture_create(&box, &def, NULL, &fracture, NULL);
    return fracture;
}

static ls_result anchor(dice *d, ls_body body)
{
    const ls_vec3 upper = vector(d, 1);
    return ls_destructible_anchor(d->world, body, (ls_vec3){-1, -1, -1}, upper);
}

static ls_result create_destructible(dice *d, ls_body body)
{
    ls_body_def def = ls_body_default();
    def.key = body.key > LS_MAX_KEY ? 0 : body.key;
    def.type = below(d, 2) ? LS_BODY_DYNAMIC : below(d, 2);
    def.position = place(d);
    def.rotation = rotation(d);
    if (def.type != LS_BODY_STATIC) def.velocity = vector(d, def.type == LS_BODY_DYNAMIC ? 8 : 0.25f);
    if (!below(d, 4)) chaos_choose_options(d, &def);
    note(d, ls_body_create(d->world, &def, &body));

    ls_shape_def chunks = ls_shape_hull(NULL);
    if (below(d, 2)) {
        const ls_shape_def plain = chunks;
        chunks = chaos_shape(d);
        chunks.type = plain.type;
        chunks.number = plain.number;
        chunks.scale = plain.scale;
        chunks.position = plain.position;
        chunks.rotation = plain.rotation;
    }
    chunks.asset = d->source->assets[below(d, 16) ? CHAOS_FRACTURE : 0];
    ls_destructible_def fragility = ls_destructible_default();
    fragility.toughness = up_to(d, 1024);
    fragility.min_impact_speed = up_to(d, 2);
    fragility.impact_radius = up_to(d, 2);
    fragility.debris_lifetime = up_to(d, 1);
    fragility.debris_chunks = below(d, 4);
    const ls_result result = ls_destructible_create(d->world, body, &chunks, &fragility);
    return result == LS_OK && def.type != LS_BODY_DYNAMIC && below(d, 2) ? anchor(d, body) : result;
}

ls_result chaos_destroy_something(dice *d)
{
    ls_body body = {any_key(d)}, pieces[MOST_PIECES];
    if (!below(d, 3)) return create_destructible(d, body);
    for (int tries = 0; tries < 8; ++tries) {
        const uint32_t count = ls_destructible_pieces(d->world, (ls_body){any_key(d)}, pieces, MOST_PIECES);
        if (!count) continue;
        body = pieces[below(d, count)];
        break;
    }
    ls_body_state state = {.position = d->source->origin};
    ls_body_get_state(d->world, body, &state);
    const float radius = up_to(d, 2);
    switch (below(d, 6)) {
    case 0: return anchor(d, body);
    case 1: return ls_destructible_detach(d->world, (ls_shape){body, below(d, 6)});
    case 2: return ls_body_destroy(d->world, body);
    case 3: return chaos_change_something(d, body);
    default: return ls_destructible_damage(d->world, body, state.position, radius, up_to(d, 2048));
    }
}
