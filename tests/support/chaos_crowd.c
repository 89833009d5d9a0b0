/* The crowd of chaos.h: enough bodies to fill wide batches, groups of islands and threads. */
#include "support/chaos_joints.h"
#include "support/chaos_options.h"
#include "support/chaos_parts.h"

enum { LAYERS = 4, ONE_ISLAND_FROM = 500, SPOKES = 40 /* more than there are colours */ };

static uint64_t key_of(const chaos *source, uint32_t member)
{
    return key_number(source, source->keys + BUNDLE_KEYS + member);
}

/* Columns that stand apart or, in a large crowd, lean on each other. */
static void add_member(dice *d, uint32_t member)
{
    const chaos *source = d->source;
    uint32_t side = 1;
    while (side * side * LAYERS < source->crowd) ++side;
    const ls_fixed pitch = (source->crowd < ONE_ISLAND_FROM ? 10 : 5) * LS_FIXED_ONE / 8;
    const uint32_t column = member / LAYERS;
    ls_body_def def = ls_body_default();
    def.key = key_of(source, member);
    def.position = ls_fixed_vec3_add(source->origin, (ls_position){pitch * (column % side) - pitch * side / 2,
                                                                   (5 * (member % LAYERS) + 2) * LS_FIXED_ONE / 8,
                                                                   pitch * (column / side) - pitch * side / 2});
    if (!below(d, 8)) chaos_choose_options(d, &def);
    ls_shape_def shape = below(d, 2) ? ls_shape_sphere(0.3125f) : ls_shape_box(0.3125f, 0.3125f, 0.3125f);
    if (!below(d, 4)) shape = chaos_shape(d);
    if (ls_body_create(d->world, &def, NULL) == LS_OK) ls_shape_create(d->world, (ls_body){def.key}, &shape, NULL);
}

static void add_joint(dice *d, uint32_t member)
{
    const uint64_t key = key_of(d->source, member);
    const bool to_hub = d->source->crowd > KEYS && member > 0 && member < SPOKES;
    if (to_hub)
        chaos_create_joint(d, key, (ls_body){key}, (ls_body){key_of(d->source, 0)});
    else if (member % LAYERS && !below(d, 6))
        chaos_create_joint(d, key, (ls_body){key - 1}, (ls_body){key});
}

void chaos_gather_crowd(const chaos *source, ls_world *world)
{
    chaos unheard = *source;
    unheard.transcript = NULL;
    for (uint32_t i = 0; i < 2 * source->crowd; ++i) {
        const bool joins = i >= source->crowd;
        const uint32_t turn = joins ? i - source->crowd : i;
        const uint32_t member = source->backwards ? source->crowd - 1 - turn : turn;
        dice d = dice_for(&unheard, world, FOR_THE_CROWD + 2 * member + joins);
        (joins ? add_joint : add_member)(&d, member);
    }
}
