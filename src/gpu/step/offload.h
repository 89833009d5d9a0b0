/* What the host knows of a world's copy on the device. The scheme is in core/world/offload.h. */
#pragma once
#include "core/base/platform.h"
#include "core/world/world.h"
#include "gpu/device.h"
#include "gpu/step/work.h"

enum {
    LS_ID_STALE = 1,
    /* It is in the list of that name. */
    LS_ID_HELD = 2,
    LS_ID_QUEUED = 4,
    LS_ID_WANTED = 8,
    LS_ID_ASKED = 16
};

/* Of one table. Each list has room for every id that has marks. */
typedef struct ls_shadow {
    ls_byte_array marks; /* by id; a newer id has none, and is fresh */
    ls_u32_array sent;   /* the ids by slot, when changes were last sent */
    ls_u32_array held;   /* ids that are fresh and may be awake, so that going stale costs no more than fetching did */
    ls_u32_array queued; /* to go up */
    ls_u32_array wanted; /* to come down */
    ls_u32_array asked;  /* for by the caller since the last step, and so likely to be again */
    ls_byte_array parcels;
    uint32_t stale_count;
    uint32_t capacity; /* on the device */
} ls_shadow;

typedef struct ls_lodged_asset {
    ls_asset_name name;
    void *home;
} ls_lodged_asset;

/* An array of the deformables that stays on the device, and the host's copy of what is there. */
typedef struct ls_shelf {
    uint64_t deformable;
    uint32_t section;
    ls_byte_array copy;
    LS_DEVICE_ARRAY(unsigned char) on_device;
} ls_shelf;

typedef struct ls_news {
    uint32_t contact, news;
} ls_news;

typedef struct ls_gpu ls_gpu;

struct ls_offload {
    ls_gpu *gpu;    /* NULL until the first step */
    bool is_lodged; /* the tables' marks say what to send, and no longer what the host has to hash */
    bool is_stepping;
    ls_shadow shadows[LS_MIRRORED_COUNT];
    ls_u32_array body_roles; /* by id: what the links of its shapes were last sent under */
    LS_ARRAY(ls_news) news;

    void *slab; /* the tables' device memory */
    ls_mirrored_table tables[LS_MIRRORED_COUNT];
    LS_ARRAY(ls_lodged_asset) assets; /* in order of name */
    LS_DEVICE_ARRAY(ls_height_tile) tiles;
    LS_ARRAY(ls_shelf) shelves;

    uint32_t shape_classes; /* a bit for each that has been sent */
    uint32_t asked_kinds, misses;
    bool was_hashed, knows_hashes;
    uint64_t hashes[LS_MIRRORED_COUNT];
};

typedef struct ls_member ls_member;

/* A device and its scratch, which the worlds on it use in turn. */
struct ls_gpu {
    ls_device *device;
    uint32_t number;
    ls_monitor *lock;
    ls_allocator allocator;
    uint32_t world_count;

    LS_ARRAY(ls_member) members;
    ls_byte_array outbound, inbound;
    LS_ARRAY(ls_note) notes;
    LS_ARRAY(ls_found_pair) pairs;
    LS_ARRAY(ls_summary) summaries;
    /* These two are as the device has them, so that only differences go up. */
    LS_ARRAY(ls_mirror) mirrors;
    ls_u32_array firsts;

    struct {
        LS_DEVICE_ARRAY(unsigned char) outbound, inbound;
        LS_DEVICE_ARRAY(ls_note) notes;
        LS_DEVICE_ARRAY(ls_found_pair) pairs;
        LS_DEVICE_ARRAY(ls_mirror) mirrors;
        LS_DEVICE_ARRAY(uint32_t) firsts;
    } on_device;
    struct ls_scratch {
        unsigned char *memory;
        uint64_t size;
    } scratch, solver_scratch;
    uint32_t solver_capacity;            /* in constraints */
    uint32_t sorts_to_skip;              /* while the shapes' order is young enough */
    struct ls_device_executor *executor; /* NULL until a deformable is stepped */
};

static inline ls_section section_of_mirrored(uint32_t table)
{
#define SECTION_OF(NAME, SECTION, record, link) LS_SECTION_##SECTION,
    static const ls_section sections[] = {LS_EACH_MIRRORED(SECTION_OF)};
#undef SECTION_OF
    return sections[table];
}

static inline uint32_t mirrored_link_size(uint32_t table)
{
#define SIZE_OF(NAME, SECTION, record, link) sizeof(link),
    static const uint32_t sizes[] = {LS_EACH_MIRRORED(SIZE_OF)};
#undef SIZE_OF
    return sizes[table];
}

static inline ls_table *host_table(ls_world *world, uint32_t table)
{
    return &world->state.tables[section_of_mirrored(table)];
}

/* Adds the id to one of the shadow's lists, unless it is there. */
static inline void enlist(ls_shadow *shadow, ls_u32_array *list, uint32_t mark, uint32_t id)
{
    if (shadow->marks.items[id] & mark) return;
    shadow->marks.items[id] |= (unsigned char)mark;
    list->items[list->count++] = id;
}

static inline void delist(ls_shadow *shadow, ls_u32_array *list, uint32_t mark)
{
    for (uint32_t i = 0; i < list->count; ++i) shadow->marks.items[list->items[i]] &= (unsigned char)~mark;
    list->count = 0;
}

static inline void mark_all_unhashed(ls_table *table)
{
    if (table->capacity) memset(table->unhashed, 0xff, ls_table_words(table) * sizeof(uint64_t));
}

/* lodging.c: a world's device memory. The GPU is locked. */

/* Whether the device lacks room or assets for what is queued. */
bool ls_needs_lodging(ls_world *world);
bool ls_lodge(ls_world *world);
void ls_dislodge(ls_world *world);
/* Where the asset's image is, which is sent now if it has not been. NULL if out of memory. */
const void *ls_lodge_asset(ls_world *world, ls_asset_name name);
/* Points a copy of a shape's geometry at the device's assets and tiles. */
void ls_relocate_geometry(const ls_world *world, const ls_shape_record *shape, ls_geometry *geometry);

/* shelves.c and points.c: the deformables' device memory. */

void ls_clear_shelves(ls_world *world);
void ls_free_executor(ls_gpu *gpu);

/* fetch.c: what the next fetch is to bring. These ignore what is fresh. */

void ls_want(ls_offload *offload, uint32_t table, uint32_t id);
void ls_want_kinds(ls_world *world, uint32_t kinds);
/* With its frame and axes, and its bodies. */
void ls_want_joint(ls_world *world, uint32_t joint);
/* With its joints and contacts. */
void ls_want_body_and_edges(ls_world *world, uint32_t body);
/* Kernels are about to change the awake records of those kinds, and the host has sent its own changes. */
void ls_go_stale(ls_world *world, uint32_t kinds);
