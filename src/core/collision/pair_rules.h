/* What two shapes themselves say about whether they get a contact. */
#pragma once
#include "core/state/links.h"

/* What the links alone can tell. */
LS_KERNEL bool shapes_can_pair(const ls_shape_link *a, const ls_shape_link *b)
{
    const uint32_t either = a->flags | b->flags, both = a->flags & b->flags;
    return a->body != b->body && either & (LS_SHAPE_IS_DYNAMIC | LS_SHAPE_IS_WATCHFUL) &&
           !(either & LS_SHAPE_IS_INERT) && !(both & (LS_SHAPE_IS_STATIC | LS_SHAPE_IS_OPEN));
}

/* `layers` is NULL while all collide. */
LS_KERNEL bool layers_collide(const ls_layers_record *layers, uint32_t layer_a, uint32_t layer_b)
{
    return !layers || !(layers->apart[layer_a] >> layer_b & 1);
}

LS_KERNEL bool filters_agree(const ls_layers_record *layers, const ls_shape_record *a, const ls_shape_record *b)
{
    if (a->group && a->group == b->group) return a->group <= INT32_MAX;
    return a->mask & b->category && b->mask & a->category && layers_collide(layers, a->layer, b->layer);
}

/* As ls_pair_kind, for shapes that can pair and that the filters allow. `link_flags` are those of either link. */
LS_KERNEL uint32_t kind_of_pair(const ls_shape_record *a, const ls_shape_record *b, uint32_t link_flags)
{
    const uint32_t either = a->flags | b->flags;
    const uint32_t reports = either & LS_SHAPE_CONTACT_EVENTS ? LS_CONTACT_REPORTS : 0;
    if (a->flags & b->flags & LS_SHAPE_SENSOR) return LS_NONE;
    if (either & LS_SHAPE_SENSOR) return LS_CONTACT_SENSES | LS_CONTACT_PASSIVE | LS_CONTACT_REPORTS;
    if (!(link_flags & LS_SHAPE_IS_DYNAMIC)) return reports ? reports | LS_CONTACT_PASSIVE : LS_NONE;
    return reports | (either & LS_SHAPE_HIT_EVENTS ? LS_CONTACT_HITS : 0);
}
