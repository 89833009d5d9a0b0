#include "core/world/loader.h"
#include "modules/deformable/scratch.h"

#include <inttypes.h>
#include <lockstep/particles.h>

#define OFFSET(record, member) LS_FIELD_IN(record, member, FLOAT, -LS_MAX_POINT_OFFSET, LS_MAX_POINT_OFFSET)

static const ls_field deformable_fields[] = {
    LS_FIELD(ls_deformable_record, key, U64),
    LS_FIELD(ls_deformable_record, asset, ASSET),
    LS_FIELD(ls_deformable_record, origin, FIXED),
    LS_DEFORMABLE_OPTION_FIELDS(ls_deformable_record),
    LS_FIELD_IN(ls_deformable_record, kind, U32, 0, LS_DEFORMABLE_KINDS - 1),
    LS_FIELD_IN(ls_deformable_record, point_count, U32, 0, LS_MAX_DEFORMABLE_POINTS),
    LS_FIELD_IN(ls_deformable_record, point_mass, FLOAT, LS_MIN_POINT_MASS, LS_MAX_POINT_MASS),
    LS_FIELD_IN(ls_deformable_record, rest_time, FLOAT, 0, FLT_MAX),
    OFFSET(ls_deformable_record, lower),
    OFFSET(ls_deformable_record, upper),
    LS_FIELD_IN(ls_deformable_record, top_speed, FLOAT, 0, 2 * LS_MAX_POINT_SPEED),
    LS_FIELD_IN(ls_deformable_record, asleep, U32, 0, 1),
};

static const ls_field point_fields[] = {
    LS_FIELD(ls_point_block, deformable, U64),
    LS_FIELD(ls_point_block, number, U32),
    LS_FIELD_IN(ls_point_block, reserved, U32, 0, 0),
    OFFSET(ls_point_block, position),
    LS_FIELD_IN(ls_point_block, velocity, FLOAT, -LS_MAX_POINT_SPEED, LS_MAX_POINT_SPEED),
    LS_FIELD(ls_point_block, id, U32),
    LS_FIELD_IN(ls_point_block, material, U8, 0, LS_PARTICLE_MATERIALS - 1),
};

static const ls_field attachment_fields[] = {
    LS_FIELD(ls_attachment_record, deformable, U64),
    LS_FIELD(ls_attachment_record, point, U32),
    LS_FIELD_IN(ls_attachment_record, compliance, FLOAT, 0, 1e6f),
    LS_FIELD(ls_attachment_record, body, U64),
    LS_FIELD(ls_attachment_record, place, FIXED),
    OFFSET(ls_attachment_record, anchor),
    LS_FIELD_IN(ls_attachment_record, reserved, U32, 0, 0),
};

static const ls_field load_fields[] = {
    LS_FIELD(ls_load_record, body, U64),
    LS_FIELD(ls_load_record, deformable, U64),
    LS_FIELD_IN(ls_load_record, force, FLOAT, -LS_MAX_FORCE, LS_MAX_FORCE),
    LS_FIELD_IN(ls_load_record, torque, FLOAT, -LS_MAX_FORCE, LS_MAX_FORCE),
};

const ls_layout ls_deformables_layout = LS_LAYOUT("deformables", ls_deformable_record, deformable_fields, 1);
const ls_layout ls_points_layout = LS_LAYOUT("points", ls_point_block, point_fields, 2);
const ls_layout ls_attachments_layout = LS_LAYOUT("attachments", ls_attachment_record, attachment_fields, 2);
const ls_layout ls_loads_layout = LS_LAYOUT("loads", ls_load_record, load_fields, 2);

const ls_deformable_kind *ls_kind_of(uint32_t kind)
{
#define ADDRESS(NAME, name) [LS_DEFORMABLE_##NAME] = &ls_##name##_kind,
    static const ls_deformable_kind *const kinds[LS_DEFORMABLE_KINDS] = {LS_EACH_DEFORMABLE_KIND(ADDRESS)};
    return kinds[kind];
}

const ls_asset *ls_deformable_asset(const ls_state *state, const ls_deformable_record *deformable)
{
    return ls_asset_of_record(state->archive, LS_SECTION_DEFORMABLES, deformable);
}

ls_deformable_model ls_model_of(const ls_state *state, const ls_deformable_record *deformable)
{
    ls_deformable_model model = {0};
    const ls_deformable_kind *kind = ls_kind_of(deformable->kind);
    if (kind->model) kind->model(ls_deformable_asset(state, deformable), &model);
    return model;
}

#define REQUIRE(condition, fault)                                         \
    do {                                                                  \
        if (!(condition)) return LS_FAIL(error, LS_ERROR_INVALID, fault); \
    } while (0)

static ls_result check_deformable(const ls_state *state, const ls_deformable_record *record, ls_error *error)
{
    const ls_deformable_kind *kind = ls_kind_of(record->kind);
    ls_deformable_model model = {0};
    REQUIRE(record->key && record->key < read_settings(state)->next_key, "its key is 0, or ahead of the counter");
    REQUIRE(kind && (kind->model ? kind->model(ls_deformable_asset(state, record), &model) &&
                                       model.point_count == record->point_count
                                 : !ls_asset_name_is_set(record->asset)),
            "its asset is not of its kind, or has another number of points");
    return LS_OK;
}

ls_result ls_deformables_check_record(const ls_state *state, ls_section section, const void *record, ls_error *error)
{
    if (section == LS_SECTION_DEFORMABLES) return check_deformable(state, record, error);
    const ls_load_record *load = record;
    const ls_point_block *block = record;
    const ls_attachment_record *attachment = record;
    uint64_t key;
    memcpy(&key, section == LS_SECTION_LOADS ? &load->deformable : record, sizeof key);
    const ls_deformable_record *owner = find_deformable(state, key);
    REQUIRE(owner, "its deformable is missing");
    const ls_deformable_kind *kind = ls_kind_of(owner->kind);
    switch (section) {
    case LS_SECTION_POINTS: REQUIRE(block->number < blocks_for(owner->point_count), "it is past the last point"); break;
    case LS_SECTION_ATTACHMENTS:
        REQUIRE(kind->model && attachment->point < owner->point_count, "its point is missing, or is a particle");
        REQUIRE(!attachment->body || find_body(state, attachment->body) != LS_NONE, "its body is missing");
        break;
    case LS_SECTION_LOADS: REQUIRE(find_body(state, load->body) != LS_NONE, "its body is missing"); break;
    default:
        REQUIRE(section >= kind->first_section && section <= kind->last_section, "its deformable is of another kind");
        return kind->check_record ? kind->check_record(state, section, record, error) : LS_OK;
    }
    return LS_OK;
}

/* Each block is one that its deformable counts, so equal totals mean that none is missing. */
ls_result ls_deformables_check_whole(const ls_state *state, ls_error *error)
{
    const ls_table *table = &state->tables[LS_SECTION_DEFORMABLES];
    uint64_t blocks = 0;
    for (uint32_t slot = 0; slot < table->count; ++slot)
        blocks += blocks_for(((const ls_deformable_record *)ls_table_slot(table, slot))->point_count);
    if (blocks != state->tables[LS_SECTION_POINTS].count)
        return LS_FAIL(error, LS_ERROR_DAMAGED,
                       "the snapshot's deformables count %" PRIu64 " blocks of points, and some are missing", blocks);
    for (uint32_t slot = 0; slot < table->count; ++slot) {
        const ls_deformable_record *record = ls_table_slot(table, slot);
        LS_TRY(ls_kind_of(record->kind)->check_whole(state, record, error));
    }
    return LS_OK;
}
