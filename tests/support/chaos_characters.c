/* Random commands for characters. */
#include "support/chaos_parts.h"

static ls_character_def any_definition(dice *d)
{
    ls_character_def def = ls_character_default();
    def.kind = below(d, 2);
    def.flags = below(d, 3) ? LS_CHARACTER_TOUCH_EVENTS * below(d, 2) : below(d, 2 * LS_CHARACTER_TOUCH_EVENTS);
    def.radius = 0.125f + up_to(d, 0.25f);
    def.half_depth = 0.125f + up_to(d, 0.25f);
    def.height = 0.5f + up_to(d, 1);
    def.skin = 0.0078125f + up_to(d, 0.015625f);
    def.step_height = below(d, 8) ? up_to(d, 0.5f) : 0;
    def.max_slope = 0.125f + up_to(d, 1);
    def.snap_distance = below(d, 8) ? up_to(d, 0.5f) : 0;
    def.mass = up_to(d, 256);
    def.push_force = up_to(d, 4096);
    return def;
}

/* Often just above another body, to ride it. */
static ls_result create_character(dice *d, ls_body body)
{
    ls_body_def def = ls_body_default();
    ls_body_state other;
    def.key = body.key > LS_MAX_KEY ? 0 : body.key;
    def.type = LS_BODY_KINEMATIC;
    def.position = place(d);
    def.flags = below(d, 8) * LS_BODY_SLEEP_EVENTS;
    def.gravity_scale = 1 + (float)below(d, 8);
    if (!below(d, 4)) def.rotation = rotation(d);
    if (ls_body_get_state(d->world, (ls_body){any_key(d)}, &other) == LS_OK && other.type != LS_BODY_STATIC)
        def.position = ls_position_offset(other.position, (ls_vec3){0, 0.5f, 0});
    note(d, ls_body_create(d->world, &def, &body));
    const ls_character_def character = any_definition(d);
    return ls_character_create(d->world, body, &character);
}

ls_result chaos_direct_character(dice *d)
{
    ls_body body = {any_key(d)};
    if (!below(d, 4)) return create_character(d, body);
    for (int tries = 0; tries < 8 && !ls_body_is_character(d->world, body); ++tries) body.key = any_key(d);
    const ls_character_def def = any_definition(d);
    ls_vec3 way = vector(d, 1);
    switch (below(d, 12)) {
    case 0: return ls_character_destroy(d->world, body);
    case 1: return ls_character_set(d->world, body, &def);
    case 2:
    case 3: return ls_character_set_height(d->world, body, 2 * def.height - 0.5f);
    case 4: return ls_character_turn(d->world, body, rotation(d));
    case 5: return ls_character_move(d->world, body, way);
    case 6: return ls_character_jump(d->world, body, vector(d, 4));
    default:
        if (below(d, 4)) way.y = 0;
        return ls_character_set_velocity(d->world, body, way);
    }
}
