/* Portable snapshots. */
#include "core/world/serialize.h"

#include "core/base/hash.h"
#include "core/state/portable.h"
#include "core/world/joint_rules.h"
#include "core/world/loader.h"
#include "core/world/module.h"
#include "core/world/soundness.h"

#include <inttypes.h>
#include <lockstep/fracture.h>

enum { REVISION_SIZE = 4, CHECK_SIZE = LS_SEAL_SIZE - REVISION_SIZE };

size_t ls_world_image_size(const ls_world *world)
{
    return world && !world_is_running(world) ? ls_portable_size(&world->state) : 0;
}

size_t ls_world_serialized_size(const ls_world *world)
{
    const size_t size = ls_world_image_size(world);
    return size ? size + LS_SEAL_SIZE : 0;
}

ls_result ls_world_write_image(ls_world *world, void *image)
{
    LS_TRY(ls_world_check_usable(world));
    return ls_portable_write(&world->state, image) ? LS_OK : LS_OUT_OF_MEMORY(&world->error);
}

ls_result ls_world_serialize(ls_world *world, void *bytes, size_t capacity)
{
    LS_TRY(ls_world_check_usable(world));
    const size_t size = ls_world_serialized_size(world);
    if (!bytes || capacity < size)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "the snapshot needs %zu bytes, and there is room for %zu", size,
                       bytes ? capacity : 0);
    LS_TRY(ls_world_write_image(world, bytes));
    unsigned char *seal = (unsigned char *)bytes + size - LS_SEAL_SIZE;
    ls_store_uint(seal, ls_physics_revision(), REVISION_SIZE);
    ls_store_uint(seal + REVISION_SIZE, XXH3_64bits(bytes, size - CHECK_SIZE), CHECK_SIZE);
    return LS_OK;
}

typedef struct portable_source {
    const void *bytes;
    size_t size;
} portable_source;

typedef union any_record {
    ls_settings_record settings;
    ls_body_record body;
    ls_name_record name;
    ls_shape_record shape;
    ls_joint_record joint;
    ls_joint_frame_record joint_frame;
    ls_joint_axis_record joint_axis;
    uint64_t words[LS_MAX_RECORD_SIZE / 8];
} any_record;

static ls_result load_record(ls_loader *loader, ls_section section, const any_record *record,
                             const any_record *previous)
{
    ls_error *error = &loader->world->error;
    const ls_layout *layout = ls_section_layout(section);
    /* One that only a snapshot holds does not count, or a save made on the side would decide whether a load succeeds.
     */
    const ls_asset_name name = ls_record_asset(section, record);
    const ls_asset_entry *entry =
        ls_asset_name_is_set(name) ? ls_asset_set_find(&loader->state.archive->assets, name) : NULL;
    ls_asset *asset = entry && entry->live_uses ? entry->asset : NULL;
    if (section == LS_SECTION_SHAPES && !asset && ls_asset_name_is_set(record->shape.asset))
        return LS_FAIL(error, LS_ERROR_MISSING_ASSET,
                       "shape %u of body %" PRIu64 " needs asset %016" PRIx64 "%016" PRIx64 ", which was not given",
                       record->shape.number, record->shape.body, record->shape.asset.high, record->shape.asset.low);
    if (!asset && ls_asset_name_is_set(name))
        return LS_FAIL(error, LS_ERROR_MISSING_ASSET,
                       "deformable %" PRIu64 " needs asset %016" PRIx64 "%016" PRIx64 ", which was not given",
                       record->words[0], name.high, name.low);
    const ls_result result = previous && ls_record_compare_keys(layout, previous, record) >= 0
                                 ? LS_FAIL(error, LS_ERROR_INVALID, "it is out of order, or there twice")
                                 : ls_check_soundness(&loader->state, section, record, asset, error);
    if (result == LS_OK) return ls_loader_add(loader, section, record, asset);
    ls_error_prefix(error, "the snapshot's %s, record %u", layout->name, loader->state.tables[section].count);
    return error->code = LS_ERROR_DAMAGED;
}

static ls_result load_section(ls_loader *loader, ls_section section, const ls_portable_section *stored)
{
    ls_error *error = &loader->world->error;
    ls_mapping mapping;
    LS_TRY(ls_mapping_make(&stored->stored.layout, ls_section_layout(section), &mapping, error));
    /* No release has had other fields. One that adds a field gives it its default here. */
    if (mapping.stored_size != mapping.layout->size || !stored->count)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the snapshot's %s lack fields or records", mapping.layout->name);
    LS_TRY(ls_loader_open(loader, section, stored->count));
    any_record records[2] = {0};
    for (uint32_t i = 0; i < stored->count; ++i) {
        ls_mapping_decode(&mapping, stored->records + (size_t)i * mapping.stored_size, &records[i % 2]);
        LS_TRY(load_record(loader, section, &records[i % 2], i ? &records[1 - i % 2] : NULL));
    }
    return LS_OK;
}

static ls_result fill_from_bytes(ls_loader *loader, const void *context)
{
    const portable_source *source = context;
    ls_error *error = &loader->world->error;
    ls_portable_reader reader;
    LS_TRY(ls_portable_open(source->bytes, source->size, &reader, error));
    for (ls_section next = LS_SECTION_SETTINGS; reader.sections_left;) {
        ls_portable_section stored;
        LS_TRY(ls_portable_next(&reader, &stored, error));
        const char *name = stored.stored.layout.name;
        ls_section section = 0;
        while (section < LS_SECTION_COUNT && strcmp(ls_section_name(section), name) != 0) ++section;
        if (section == LS_SECTION_COUNT)
            return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "this release does not know the section %s; a later one may",
                           name);
        if (section < next || (next == LS_SECTION_SETTINGS && section != next))
            return LS_FAIL(error, LS_ERROR_DAMAGED, "the snapshot's %s are out of place", name);
        LS_TRY(load_section(loader, section, &stored));
        next = section + 1;
    }
    LS_TRY(ls_check_joints_are_whole(&loader->state, error));
    return ls_modules_check_whole(&loader->state, error);
}

/* A fracture stands for its chunks' hulls, which are what shapes name. Returns how many assets that makes. */
static uint64_t for_each_given(ls_asset *const *assets, uint32_t count, ls_asset_set *set,
                               void (*visit)(ls_asset_set *, ls_asset *))
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; ++i) {
        uint32_t chunk_count;
        const ls_chunk *chunks = ls_fracture_chunks(assets[i], &chunk_count);
        total += 1 + chunk_count;
        for (uint32_t k = 0; visit && k <= chunk_count; ++k) visit(set, k < chunk_count ? chunks[k].hull : assets[i]);
    }
    return total;
}

static void lend(ls_asset_set *set, ls_asset *asset)
{
    ++ls_asset_set_add(set, asset)->live_uses;
}

static void take_back(ls_asset_set *set, ls_asset *asset)
{
    ls_asset_set_drop_live(set, ls_asset_get_name(asset));
}

ls_result ls_world_read_image(ls_world *world, const void *image, size_t size, ls_asset *const *assets,
                              uint32_t asset_count)
{
    LS_TRY(ls_world_check_not_running(world));
    ls_asset_set *set = &world->state.archive->assets;
    if (!LS_RESERVE(ls_world_allocator(world), *set, set->count + for_each_given(assets, asset_count, set, NULL)))
        return LS_OUT_OF_MEMORY(&world->error);

    for_each_given(assets, asset_count, set, lend);
    const ls_result result = ls_world_load(world, fill_from_bytes, &(portable_source){image, size});
    for_each_given(assets, asset_count, set, take_back);
    LS_TRY(result);
    world_new_stamp(world);
    ls_world_tell_restored(world);
    return LS_OK;
}

static ls_result check_seal(const unsigned char *bytes, size_t size, ls_error *error)
{
    /* What is no snapshot, or is one of a later format, is not called damaged. Its head is as long as a seal. */
    ls_portable_reader head;
    LS_TRY(ls_portable_open(bytes, size, &head, error));
    ls_reader seal = ls_reader_of(bytes + size - LS_SEAL_SIZE, LS_SEAL_SIZE);
    const uint32_t revision = (uint32_t)ls_read_uint(&seal, REVISION_SIZE);
    if (ls_read_uint(&seal, CHECK_SIZE) != XXH3_64bits(bytes, size - CHECK_SIZE))
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the snapshot is damaged or cut short: its check value does not match");
    if (revision <= ls_physics_revision()) return LS_OK;
    return LS_FAIL(error, LS_ERROR_REVISION,
                   "the snapshot has physics revision %u and this release has %u, so the two would not step alike",
                   revision, ls_physics_revision());
}

ls_result ls_world_deserialize(ls_world *world, const void *bytes, size_t size, ls_asset *const *assets,
                               uint32_t asset_count)
{
    LS_TRY(ls_world_check_not_running(world));
    bool given = bytes && (assets || !asset_count);
    for (uint32_t i = 0; given && i < asset_count; ++i) given = assets[i] != NULL;
    if (!given) return LS_FAIL(&world->error, LS_ERROR_INVALID, "the bytes or an asset are NULL");
    LS_TRY(check_seal(bytes, size, &world->error));
    return ls_world_read_image(world, bytes, size - LS_SEAL_SIZE, assets, asset_count);
}
