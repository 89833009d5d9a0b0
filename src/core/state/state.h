/* The tables of one world, and typed ways into them. */
#pragma once
#include "core/geometry/surface/height_tile.h"
#include "core/state/links.h"
#include "core/state/pages.h"

typedef struct ls_state {
    ls_table tables[LS_SECTION_COUNT];
    ls_saved_table saved[LS_SECTION_COUNT]; /* as of the last save or restore */
    ls_archive *archive;
    LS_ARRAY(ls_height_tile) tiles; /* copies, in key order: see world/height_fields.h */
    LS_ARRAY(ls_sort_item) tile_order;
    uint32_t uncoloured_joints;
    uint32_t flagged_contacts; /* those of any LS_CONTACT_KIND */
} ls_state;

/* With no records, not even the settings. It takes a reference to the archive. */
void ls_state_init(ls_state *state, ls_archive *archive);
void ls_state_free(ls_state *state);
/* Calls `count` with the asset of each record of the section. */
void ls_count_live_assets(ls_state *state, ls_section section, void (*count)(ls_asset_set *, ls_asset_name));

static inline const ls_allocator *state_allocator(const ls_state *state)
{
    return &state->archive->allocator;
}

static inline ls_section constraint_section(ls_constraint_kind kind)
{
    return kind == LS_JOINTS ? LS_SECTION_JOINTS : LS_SECTION_CONTACTS;
}

static inline const ls_settings_record *read_settings(const ls_state *state)
{
    return (const ls_settings_record *)state->tables[LS_SECTION_SETTINGS].records;
}

static inline ls_settings_record *write_settings(ls_state *state)
{
    ls_table_mark(&state->tables[LS_SECTION_SETTINGS], 0);
    return (ls_settings_record *)state->tables[LS_SECTION_SETTINGS].records;
}

/* read_body(state, id), write_body(state, id), and the same for shapes, joints and contacts. */
#define LS_ACCESSORS(name, section)                                                         \
    static inline const ls_##name##_record *read_##name(const ls_state *state, uint32_t id) \
    {                                                                                       \
        const ls_table *table = &state->tables[section];                                    \
        return (const ls_##name##_record *)table->records + table->slot_of[id];             \
    }                                                                                       \
    static inline ls_##name##_record *write_##name(ls_state *state, uint32_t id)            \
    {                                                                                       \
        return (ls_##name##_record *)ls_table_write(&state->tables[section], id);           \
    }
LS_ACCESSORS(body, LS_SECTION_BODIES)
LS_ACCESSORS(shape, LS_SECTION_SHAPES)
LS_ACCESSORS(joint, LS_SECTION_JOINTS)
LS_ACCESSORS(contact, LS_SECTION_CONTACTS)

static inline ls_body_link *body_link(const ls_state *state, uint32_t id)
{
    return (ls_body_link *)state->tables[LS_SECTION_BODIES].links + id;
}

static inline ls_shape_link *shape_link(const ls_state *state, uint32_t id)
{
    return (ls_shape_link *)state->tables[LS_SECTION_SHAPES].links + id;
}

static inline ls_constraint_link *constraint_link(const ls_state *state, ls_constraint_kind kind, uint32_t id)
{
    return (ls_constraint_link *)state->tables[constraint_section(kind)].links + id;
}

/* These give an id, or LS_NONE. */
static inline uint32_t find_body(const ls_state *state, uint64_t key)
{
    return ls_table_find(&state->tables[LS_SECTION_BODIES], &key);
}

static inline uint32_t find_shape(const ls_state *state, uint64_t body, uint32_t number)
{
    const struct {
        uint64_t body;
        uint32_t number;
    } key = {body, number};
    return ls_table_find(&state->tables[LS_SECTION_SHAPES], &key);
}

/* The contact that has the key of `like`, but that part. */
static inline uint32_t find_contact_part(const ls_state *state, const ls_contact_record *like, uint32_t part)
{
    ls_contact_record key;
    memcpy(&key, like, offsetof(ls_contact_record, part));
    key.part = (uint16_t)part;
    return ls_table_find(&state->tables[LS_SECTION_CONTACTS], &key);
}

/* The record of a section that has that key, or NULL. */
static inline const void *find_record(const ls_state *state, ls_section section, const void *key)
{
    const ls_table *table = &state->tables[section];
    const uint32_t id = table->count ? ls_table_find(table, key) : LS_NONE;
    return id == LS_NONE ? NULL : ls_table_read(table, id);
}

static inline uint32_t find_joint(const ls_state *state, uint64_t key)
{
    return ls_table_find(&state->tables[LS_SECTION_JOINTS], &key);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define LS_EACH_SHAPE(shape, state, body) \
    for (uint32_t shape = body_link(state, body)->first_shape; shape != LS_NONE; shape = shape_link(state, shape)->next)

/* The loop's body may remove the constraint that it is given, whose link keeps its way on. */
#define LS_EACH_EDGE(edge, state, kind, body)                                       \
    for (uint32_t edge = body_link(state, body)->first_edge[kind]; edge != LS_NONE; \
         edge = constraint_link(state, kind, edge / 2)->next[edge % 2])
/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint32_t body_across(const ls_state *state, ls_constraint_kind kind, uint32_t edge)
{
    return constraint_link(state, kind, edge / 2)->bodies[1 - edge % 2];
}
