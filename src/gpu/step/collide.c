/* The first half of a step. The device finds the new pairs and the news; the host keeps the books on those alone. */
#include "core/collision/contacts.h"
#include "core/world/module.h"
#include "core/world/step_parts.h"
#include "core/world/targets.h"
#include "gpu/step/fleet.h"

enum { STEPS_BETWEEN_SORTS = 8 };

void ls_fit_tree(ls_fleet *fleet)
{
    ls_step_work *work = &fleet->work;
    if (fleet->tree_is_fitted) return;
    fleet->tree_is_fitted = true;
    LS_LAUNCH_OVER(fleet, bound_shapes, SHAPES);
    if (!fleet->gpu->sorts_to_skip--) {
        fleet->gpu->sorts_to_skip = STEPS_BETWEEN_SORTS;
        LS_LAUNCH_OVER(fleet, key_shapes, SHAPES);
        ls_device_sort(fleet->device, work->keys, work->sorted_shapes, work->totals[LS_MIRRORED_SHAPES],
                       fleet->shape_key_bits);
    }
    LS_LAUNCH_OVER(fleet, fit_leaves, SHAPES);
    for (work->pass = 1; work->pass <= work->top_level; ++work->pass)
        LS_LAUNCH(fleet->device, fit_branches, work->level_firsts[work->pass + 1] - work->level_firsts[work->pass],
                  work);
}

static void count_new_pairs(ls_fleet *fleet)
{
    static const uint32_t barring[] = {LS_MIRRORED_JOINTS, LS_MIRRORED_IGNORED, LS_MIRRORED_CONTACTS};
    ls_step_work *work = &fleet->work;
    const uint32_t shapes = work->totals[LS_MIRRORED_SHAPES];
    ls_fit_tree(fleet);
    ls_device_fill(fleet->device, work->barred, 0, ((size_t)work->barred_mask + 1) * sizeof *work->barred);
    for (size_t i = 0; i < LS_COUNT_OF(barring); ++i) {
        work->table = barring[i];
        LS_LAUNCH(fleet->device, bar_pairs, work->totals[work->table], work);
    }
    LS_LAUNCH(fleet->device, count_pairs, shapes + 1, work);
    ls_device_scan(fleet->device, work->pair_counts, work->pair_counts, shapes + 1);
}

static void refresh_contacts(ls_fleet *fleet, uint32_t pass)
{
    ls_step_work *work = &fleet->work;
    uint32_t classes = 0;
    LS_EACH_MEMBER (member, fleet) classes |= member->shape_classes;
    work->pass = pass;
    ls_device_fill(fleet->device, work->list_heads, 0xff, work->totals[LS_MIRRORED_CONTACTS] * sizeof(uint32_t));
    LS_LAUNCH_OVER(fleet, review_contacts, CONTACTS);
    LS_LAUNCH_OVER(fleet, refresh_plain_contacts, CONTACTS);
    if (classes >> LS_CLASS_UNUSUAL & 1) LS_LAUNCH_OVER(fleet, refresh_unusual_contacts, CONTACTS);
    if (classes >> LS_CLASS_SURFACE & 1) LS_LAUNCH_OVER(fleet, refresh_surface_contacts, CONTACTS);
}

static bool create_contacts(const ls_fleet *fleet, const ls_member *member)
{
    ls_world *world = member->world;
    ls_broad_phase *broad_phase = &world->broad_phase;
    /* On this back end the candidates are only what ended contacts left behind. */
    broad_phase->candidates.count = 0;
    if (!LS_RESIZE(ls_world_allocator(world), broad_phase->candidates, member->pairs.count)) return false;
    for (uint32_t i = 0; i < member->pairs.count; ++i) {
        const uint32_t *shapes = fleet->gpu->pairs.items[member->pairs.first + i].shapes;
        broad_phase->candidates.items[i] = (ls_pair){{shapes[0], shapes[1]}};
    }
    return ls_broad_phase_take_candidates(broad_phase, &world->state) && ls_contacts_create(&world->state, broad_phase);
}

static void want_contact(ls_world *world, const ls_note *note)
{
    const ls_state *state = &world->state;
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, note->id);
    const ls_geometry *b = &shape_link(state, link->shapes[1 - link->base_is_b])->geometry;
    uint32_t ids[LS_MAX_PATCHES] = {note->id}, parts = 1;
    if (note->reasons & LS_CONTACT_ENDED && geometry_is_surface(b)) parts = ls_contact_parts(state, note->id, ids);
    while (parts) ls_want(world->offload, LS_MIRRORED_CONTACTS, ids[--parts]);
}

/* Adds the contacts and parts that are missing, for another pass, and keeps the other news for the books. */
static bool read_lists(const ls_fleet *fleet, ls_member *member)
{
    ls_world *world = member->world;
    const ls_run notes = member->notes[LS_CONTACT_NOTES];
    if (!member->pairs.count && !notes.count) return true;
    if (!create_contacts(fleet, member)) return false;
    member->has_changed = world->broad_phase.new_pairs.count > 0;
    for (uint32_t i = 0; i < notes.count; ++i) {
        const ls_note *note = &fleet->gpu->notes.items[notes.first + i];
        if (note->reasons == LS_CONTACT_GROWS) {
            constraint_link(&world->state, LS_CONTACTS, note->id)->wanted_parts = (uint8_t)note->detail;
            if (!ls_contact_grow(&world->state, note->id)) return false;
            member->has_changed = true;
        } else {
            if (!LS_PUSH(ls_world_allocator(world), world->offload->news, ((ls_news){note->id, note->reasons})))
                return false;
            want_contact(world, note);
        }
    }
    member->going_stale = member->has_changed ? LS_FETCH_CONTACTS : 0;
    return true;
}

static bool keep_books(const ls_fleet *fleet, ls_member *member)
{
    ls_world *world = member->world;
    ls_offload *offload = world->offload;
    const ls_table *table = &world->state.tables[LS_SECTION_CONTACTS];
    const ls_waker waker = world_waker(world);
    ls_byte_array *news = &world->books.news;
    (void)fleet;
    if (!offload->news.count && !world->state.uncoloured_joints) return true;
    news->count = 0;
    if (offload->news.count) {
        if (!LS_RESIZE(ls_world_allocator(world), *news, ls_table_awake_count(table))) return false;
        memset(news->items, 0, news->count);
    }
    for (const ls_news *item = offload->news.items; offload->news.count; ++item, --offload->news.count)
        news->items[table->slot_of[item->contact] - table->resting] = (unsigned char)item->news;
    member->has_changed = true;
    return ls_keep_books(&world->books, &waker);
}

/* The bodies that have targets are fresh, as are all the records of a world that has modules. */
static bool begin_step(const ls_fleet *fleet, ls_member *member)
{
    (void)fleet;
    ls_step_clear(member->world);
    member->going_stale = LS_FETCH_CONTACTS;
    if (!member->is_hosted) ls_aim_at_targets(&member->world->state);
    return true;
}

static bool begin_hosted_step(const ls_fleet *fleet, ls_member *member)
{
    (void)fleet;
    if (!ls_modules_run(member->world, LS_BEFORE_COLLIDING)) return false;
    ls_aim_at_targets(&member->world->state);
    return true;
}

static bool any_has_changed(const ls_fleet *fleet)
{
    LS_EACH_MEMBER (member, fleet)
        if (member->has_changed) return true;
    return false;
}

bool ls_collide_on_device(ls_fleet *fleet)
{
    ls_each_member(fleet, begin_step);
    ls_each_hosted_member(fleet, begin_hosted_step);
    for (uint32_t pass = 0; pass == 0 || any_has_changed(fleet); ++pass) {
        ls_counts counts;
        if (!ls_arrange(fleet)) return false;
        ls_device_fill(fleet->device, fleet->counts, 0, sizeof counts);
        if (pass == 0) count_new_pairs(fleet);
        refresh_contacts(fleet, pass);
        ls_count_notes(fleet, true, &counts);
        if (!ls_fleet_wait(fleet) || !ls_take_lists(fleet, true, counts)) return false;
        if (counts.pairs || counts.notes) ls_each_member(fleet, read_lists);
    }
    ls_fleet_lap(fleet, &fleet->times.narrow_phase_ns);
    if (!ls_fetch(fleet)) return false;
    ls_each_member(fleet, keep_books);
    ls_fleet_lap(fleet, &fleet->times.islands_ns);
    return true;
}
