/* A world's memory on the device: its tables, in one allocation, and its assets and tiles. */
#include "core/dynamics/batches.h"
#include "core/geometry/asset_image.h"
#include "gpu/step/offload.h"

static void deal_tables(ls_world *world, const uint32_t *capacities, ls_mirrored_table *tables, ls_dealer *dealer)
{
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
        const uint64_t capacity = capacities[table];
        tables[table].records = ls_deal(dealer, capacity * host_table(world, table)->layout->size);
        tables[table].links = ls_deal(dealer, capacity * mirrored_link_size(table));
        tables[table].rows = ls_deal(dealer, capacity * sizeof(ls_row));
    }
}

static bool lacks_room(ls_world *world)
{
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table)
        if (host_table(world, table)->id_count > world->offload->shadows[table].capacity) return true;
    return false;
}

/* Contacts come in a rush after the first send, so they get room by the shapes from the start. */
static uint32_t roomy_capacity(ls_world *world, uint32_t table)
{
    const uint32_t had = world->offload->shadows[table].capacity, used = host_table(world, table)->id_count;
    uint32_t wanted = u32_max(had, world->reserved[section_of_mirrored(table)]);
    if (used > wanted) wanted = used + (had || table == LS_MIRRORED_CONTACTS ? used / 4 : 0);
    if (table == LS_MIRRORED_CONTACTS && !had)
        wanted = u32_max(wanted, 2 * ls_table_awake_count(host_table(world, LS_MIRRORED_BODIES)));
    return u32_divide_up(wanted, LS_ROW_RUN) * LS_ROW_RUN;
}

static bool grow_tables(ls_world *world)
{
    ls_offload *offload = world->offload;
    ls_device *device = offload->gpu->device;
    uint32_t capacities[LS_MIRRORED_COUNT];
    ls_mirrored_table grown[LS_MIRRORED_COUNT];
    ls_dealer dealer = {0};
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) capacities[table] = roomy_capacity(world, table);
    deal_tables(world, capacities, grown, &dealer);
    unsigned char *slab = dealer.used < SIZE_MAX ? ls_device_allocate(device, (size_t)dealer.used, 1) : NULL;
    if (!slab) return false;
    ls_device_fill(device, slab, 0, (size_t)dealer.used);
    deal_tables(world, capacities, grown, &(ls_dealer){slab, 0});

    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
        const ls_mirrored_table *old = &offload->tables[table];
        const size_t kept = offload->shadows[table].capacity;
        ls_device_copy(device, grown[table].records, old->records, kept * host_table(world, table)->layout->size);
        ls_device_copy(device, grown[table].links, old->links, kept * mirrored_link_size(table));
        ls_device_copy(device, grown[table].rows, old->rows, kept * sizeof(ls_row));
        offload->tables[table] = grown[table];
        offload->shadows[table].capacity = capacities[table];
    }
    ls_device_release(device, offload->slab);
    offload->slab = slab;
    return true;
}

/* Where it is, or would go. */
static uint32_t find_lodged(const ls_offload *offload, ls_asset_name name)
{
    uint32_t low = 0;
    for (uint32_t high = offload->assets.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const ls_asset_name there = offload->assets.items[middle].name;
        if (there.high < name.high || (there.high == name.high && there.low < name.low))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_lodged_at(const ls_offload *offload, uint32_t at, ls_asset_name name)
{
    return at < offload->assets.count && ls_asset_names_equal(offload->assets.items[at].name, name);
}

static bool lodge_asset(ls_world *world, ls_asset_name name)
{
    ls_offload *offload = world->offload;
    const uint32_t at = find_lodged(offload, name);
    if (is_lodged_at(offload, at, name)) return true;
    const ls_allocator *allocator = ls_world_allocator(world);
    const ls_asset *asset = ls_asset_set_find(&world->state.archive->assets, name)->asset;
    const size_t size = ls_asset_image_size(asset);
    void *image =
        LS_RESERVE(allocator, offload->assets, offload->assets.count + 1) ? ls_allocate(allocator, size, 1) : NULL;
    void *home = image ? ls_device_allocate(offload->gpu->device, size, 1) : NULL;
    if (home) {
        ls_lodged_asset *place = offload->assets.items + at;
        ls_asset_image(asset, home, image);
        ls_device_upload(offload->gpu->device, home, image, size);
        memmove(place + 1, place, (offload->assets.count++ - at) * sizeof *place);
        *place = (ls_lodged_asset){name, home};
    }
    ls_release(allocator, image, size, 1);
    return home != NULL;
}

static void evict_unused_assets(ls_world *world)
{
    ls_offload *offload = world->offload;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < offload->assets.count; ++i) {
        const ls_asset_entry *entry = ls_asset_set_find(&world->state.archive->assets, offload->assets.items[i].name);
        if (entry && entry->live_uses)
            offload->assets.items[kept++] = offload->assets.items[i];
        else
            ls_device_release(offload->gpu->device, offload->assets.items[i].home);
    }
    offload->assets.count = kept;
}

const void *ls_lodge_asset(ls_world *world, ls_asset_name name)
{
    const ls_offload *offload = world->offload;
    if (!is_lodged_at(offload, find_lodged(offload, name), name)) evict_unused_assets(world);
    return lodge_asset(world, name) ? offload->assets.items[find_lodged(offload, name)].home : NULL;
}

bool ls_needs_lodging(ls_world *world)
{
    const bool has_assets = world->offload->assets.count || world->state.archive->assets.count;
    return lacks_room(world) || (has_assets && world->offload->shadows[LS_MIRRORED_SHAPES].queued.count);
}

bool ls_lodge(ls_world *world)
{
    ls_offload *offload = world->offload;
    const ls_state *state = &world->state;
    const ls_u32_array *shapes = &offload->shadows[LS_MIRRORED_SHAPES].queued;
    if (lacks_room(world) && !grow_tables(world)) return false;
    bool has_tiles = false, has_gone = false;
    for (uint32_t i = 0; i < shapes->count; ++i) {
        if (state->tables[LS_SECTION_SHAPES].slot_of[shapes->items[i]] == LS_NONE) {
            has_gone = true;
            continue;
        }
        const ls_asset_name name = read_shape(state, shapes->items[i])->asset;
        if (ls_asset_name_is_set(name) && !lodge_asset(world, name)) return false;
        has_tiles |= shape_link(state, shapes->items[i])->geometry.tile_count > 0;
    }
    if (has_gone || offload->assets.count > state->archive->assets.count) evict_unused_assets(world);
    /* Whenever the tiles change, every shape that has some is marked. */
    if (!has_tiles) return true;
    if (!LS_DEVICE_RESERVE(offload->gpu->device, offload->tiles, state->tiles.count, 0)) return false;
    ls_device_upload(offload->gpu->device, offload->tiles.items, state->tiles.items,
                     state->tiles.count * sizeof(ls_height_tile));
    return true;
}

void ls_relocate_geometry(const ls_world *world, const ls_shape_record *shape, ls_geometry *geometry)
{
    const ls_offload *offload = world->offload;
    if (!ls_asset_name_is_set(shape->asset)) return;
    const ls_asset *asset = ls_asset_set_find(&world->state.archive->assets, shape->asset)->asset;
    const void *home = offload->assets.items[find_lodged(offload, shape->asset)].home;
    geometry->hull = ls_asset_relocated(asset, geometry->hull, home);
    geometry->surface = ls_asset_relocated(asset, geometry->surface, home);
    geometry->tiles = geometry->tile_count ? offload->tiles.items + (geometry->tiles - world->state.tiles.items) : NULL;
}

void ls_dislodge(ls_world *world)
{
    ls_offload *offload = world->offload;
    ls_gpu *gpu = offload->gpu;
    const ls_allocator *allocator = ls_world_allocator(world);
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
        ls_shadow *shadow = &offload->shadows[table];
        ls_u32_array *lists[] = {&shadow->sent, &shadow->held, &shadow->queued, &shadow->wanted, &shadow->asked};
        for (size_t i = 0; i < LS_COUNT_OF(lists); ++i) LS_FREE(allocator, *lists[i]);
        LS_FREE(allocator, shadow->marks);
        LS_FREE(allocator, shadow->parcels);
        if (offload->is_lodged) mark_all_unhashed(host_table(world, table));
    }
    for (uint32_t i = 0; i < offload->assets.count; ++i) ls_device_release(gpu->device, offload->assets.items[i].home);
    ls_clear_shelves(world);
    ls_device_release(gpu->device, offload->slab);
    LS_DEVICE_FREE(gpu->device, offload->tiles);
    LS_FREE(allocator, offload->assets);
    LS_FREE(allocator, offload->body_roles);
    LS_FREE(allocator, offload->news);
    *offload = (ls_offload){.gpu = gpu};
}
