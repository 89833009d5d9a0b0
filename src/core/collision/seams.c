#include "core/collision/seams.h"

#include "core/collision/seam_geometry.h"

void ls_seam_filter_free(ls_seam_filter *filter, const ls_allocator *allocator)
{
    LS_FREE(allocator, filter->footings);
    LS_FREE(allocator, filter->latest);
}

bool ls_seam_filter_reserve(ls_seam_filter *filter, const ls_allocator *allocator, uint32_t shapes, uint32_t contacts)
{
    if (!LS_RESERVE(allocator, filter->latest, shapes)) return false;
    while (filter->latest.count < shapes) filter->latest.items[filter->latest.count++] = LS_NONE;
    return LS_RESERVE(allocator, filter->footings, contacts);
}

static void list_footings(ls_seam_filter *filter, const ls_state *state)
{
    const ls_table *table = &state->tables[LS_SECTION_CONTACTS];
    filter->footings.count = 0;
    for (uint32_t slot = table->resting; slot < table->count; ++slot) {
        const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, table->id_at[slot]);
        if (!link->point_count) continue;
        const bool on_static = body_link(state, link->bodies[0])->type == LS_BODY_STATIC;
        if (!on_static && body_link(state, link->bodies[1])->type != LS_BODY_STATIC) continue;
        const uint32_t shape = link->shapes[on_static];
        filter->footings.items[filter->footings.count] =
            (ls_footing){table->id_at[slot], shape, filter->latest.items[shape], false};
        filter->latest.items[shape] = filter->footings.count++;
    }
}

/* Each pair is judged both ways before anything is hidden, so their order does not matter. */
static void compare_with_earlier(ls_seam_filter *filter, const ls_state *state, ls_footing *footing)
{
    const ls_vec3 normal = ls_footing_normal(state, footing->contact);
    for (uint32_t at = footing->previous; at != LS_NONE; at = filter->footings.items[at].previous) {
        ls_footing *other = &filter->footings.items[at];
        if (!normals_may_make_a_seam(normal, ls_footing_normal(state, other->contact)) ||
            contact_is_hidden(read_contact(state, footing->contact)) ||
            contact_is_hidden(read_contact(state, other->contact)))
            continue;
        footing->hidden = footing->hidden || ls_is_seam(state, footing->contact, other->contact);
        other->hidden = other->hidden || ls_is_seam(state, other->contact, footing->contact);
    }
}

static void hide(ls_state *state, uint32_t id)
{
    ls_contact_record *contact = write_contact(state, id);
    memset((char *)contact + offsetof(ls_contact_record, normal_impulse), 0,
           sizeof *contact - offsetof(ls_contact_record, normal_impulse));
    for (uint32_t i = 0; i < contact->point_count; ++i) contact->separation[i] = LS_HIDDEN_SEPARATION;
    write_contact(state, contact->part ? find_contact_part(state, contact, 0) : id)->slack = 0.0f;
}

bool ls_hide_seams(ls_seam_filter *filter, ls_state *state)
{
    if (!ls_seam_filter_reserve(filter, state_allocator(state), state->tables[LS_SECTION_SHAPES].capacity,
                                ls_table_awake_count(&state->tables[LS_SECTION_CONTACTS])))
        return false;
    list_footings(filter, state);
    ls_footing *footings = filter->footings.items;
    for (uint32_t i = 0; i < filter->footings.count; ++i)
        if (footings[i].previous != LS_NONE) compare_with_earlier(filter, state, &footings[i]);
    for (uint32_t i = 0; i < filter->footings.count; ++i) {
        filter->latest.items[footings[i].shape] = LS_NONE;
        if (footings[i].hidden) hide(state, footings[i].contact);
    }
    return true;
}
