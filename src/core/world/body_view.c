#include "core/world/body_view.h"

#include "core/state/graph.h"

void ls_body_view_free(ls_body_view *view, ls_world *source)
{
    ls_world_destroy(view->world);
    ls_saved_table_free(&view->seen, source->state.archive, LS_SECTION_BODIES);
    LS_FREE(ls_world_allocator(source), view->written);
}

static bool create_world(ls_body_view *view, const ls_world *source)
{
    ls_world_def def = ls_world_default();
    def.backend = source->kernels->backend;
    def.allocator = *ls_world_allocator(source);
    return ls_world_create(&def, &view->world) == LS_OK;
}

/* Makes the view's body and its name like the source's, or removes them. */
static bool mirror(ls_world *view, const ls_state *source, uint64_t key)
{
    ls_table *bodies = &view->state.tables[LS_SECTION_BODIES], *names = &view->state.tables[LS_SECTION_NAMES];
    const ls_body_record *body = find_record(source, LS_SECTION_BODIES, &key);
    const ls_name_record *name = find_record(source, LS_SECTION_NAMES, &key);
    uint32_t id = ls_table_find(bodies, &key);
    if ((body && id == LS_NONE && ls_world_make_room(view, LS_SECTION_BODIES, 1) != LS_OK) ||
        (name && !ls_table_reserve(names, ls_world_allocator(view), names->count + 1)))
        return false;
    if (name)
        ls_table_put(names, name);
    else
        ls_table_erase(names, &key);
    if (!body) {
        ls_table_erase(bodies, &key);
        return true;
    }
    if (id == LS_NONE) id = ls_table_insert(bodies, body, false);
    *write_body(&view->state, id) = *body;
    ls_table_set_awake(bodies, id, body_is_awake(body));
    ls_link_body(&view->state, id);
    return true;
}

/* 0 if there is none. */
static uint64_t key_at(const ls_page *page, uint32_t index)
{
    return page && index < page->count ? ((const ls_body_record *)ls_page_records(page))[index].key : 0;
}

static bool mirror_folder(ls_world *view, const ls_state *source, const ls_folder *before, const ls_folder *now)
{
    for (uint32_t page = 0; before != now && page < LS_WORD_PAGES; ++page) {
        const ls_page *was = ls_folder_page(before, page), *is = ls_folder_page(now, page);
        for (uint32_t i = 0; was != is && i < LS_PAGE_RECORDS; ++i) {
            const uint64_t old = key_at(was, i), key = key_at(is, i);
            if ((old && old != key && !mirror(view, source, old)) || (key && !mirror(view, source, key))) return false;
        }
    }
    return true;
}

bool ls_body_view_update(ls_body_view *view, ls_world *source)
{
    ls_state *state = &source->state;
    ls_saved_table *saved = &state->saved[LS_SECTION_BODIES];
    if ((!view->world && !create_world(view, source)) ||
        !ls_saved_table_update(saved, state->archive, LS_SECTION_BODIES, &state->tables[LS_SECTION_BODIES]) ||
        !LS_RESERVE(state_allocator(state), view->seen.folders, saved->folders.count))
        return false;
    bool whole = true;
    for (uint32_t i = 0; whole && i < u32_max(saved->folders.count, view->seen.folders.count); ++i)
        whole = mirror_folder(view->world, state, ls_saved_folder(&view->seen, i), ls_saved_folder(saved, i));
    for (uint32_t i = 0; whole && i < view->written.count; ++i)
        whole = mirror(view->world, state, view->written.items[i]);
    view->written.count = 0;
    if (!whole) {
        /* It is like neither state now, so the next try starts afresh. */
        ls_body_view_free(view, source);
        *view = (ls_body_view){0};
        return false;
    }
    ls_saved_table_assign(&view->seen, saved, state->archive, LS_SECTION_BODIES);

    *write_settings(&view->world->state) = *read_settings(state);
    const ls_section leftovers[] = {LS_SECTION_TARGETS, LS_SECTION_NOTICES};
    for (size_t i = 0; i < LS_COUNT_OF(leftovers); ++i)
        for (ls_table *table = &view->world->state.tables[leftovers[i]]; table->count;)
            ls_table_remove(table, table->id_at[table->count - 1]);
    return true;
}

/* Without its shapes, a body's mass cannot be worked out. */
static bool shows_in_view(ls_command_type type)
{
    return type >= LS_COMMAND_body_create && type <= LS_COMMAND_body_sleep && type != LS_COMMAND_body_override_mass;
}

bool ls_body_view_write(ls_body_view *view, ls_command_type type, ls_order order)
{
    if (type != LS_COMMAND_world_set_settings) {
        if (!shows_in_view(type)) return true;
        if (!LS_PUSH(ls_world_allocator(view->world), view->written, order.args.body.body)) return false;
    }
    return ls_submit(view->world, type, &order) != LS_ERROR_MEMORY;
}
