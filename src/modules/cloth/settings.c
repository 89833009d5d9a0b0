/* A cloth's record, its commands and its kind. */
#include "core/world/definitions.h"
#include "modules/cloth/step.h"

#include <inttypes.h>

/* The bytes that a fabric shares with an ls_cloth_def, where they begin at `density`. */
#define MIRRORED offsetof(ls_fabric, max_substeps)
_Static_assert(offsetof(ls_cloth_def, self_friction) + sizeof(float) - offsetof(ls_cloth_def, density) == MIRRORED,
               "the fabric mirrors it");

typedef struct create_args {
    ls_deformable_birth birth;
    ls_fabric cloth;
} create_args;

#define SETTING(record, member, most) LS_FIELD_IN(record, cloth.member, FLOAT, 0, most)
#define FABRIC_FIELDS(record)                                                                                     \
    LS_FIELD_IN(record, cloth.density, FLOAT, 1e-4f, 1e4f), SETTING(record, stretch_compliance, 1e6f),            \
        SETTING(record, shear_compliance, 1e6f), SETTING(record, bend_stiffness, 1e6f),                           \
        SETTING(record, stretch_limit, LS_NO_STRETCH_LIMIT), LS_FIELD_IN(record, cloth.wind, FLOAT, -1e3f, 1e3f), \
        SETTING(record, air_density, 1e5f), SETTING(record, drag, 100), SETTING(record, skin_drag, 100),          \
        LS_FIELD_IN(record, cloth.self_collision, U32, 0, 1), SETTING(record, thickness, 20),                     \
        SETTING(record, self_friction, LS_MAX_FRICTION), LS_FIELD_IN(record, cloth.max_substeps, U32, 1, 256)

static const ls_field cloth_set_fields[] = {LS_FIELD(ls_cloth_record, deformable, U64), FABRIC_FIELDS(ls_cloth_record)};
static const ls_field cloth_create_fields[] = {LS_BIRTH_FIELDS, FABRIC_FIELDS(create_args)};
static const ls_field cloth_fields[] = {LS_FIELD(ls_cloth_record, deformable, U64), FABRIC_FIELDS(ls_cloth_record),
                                        LS_FIELD_IN(ls_cloth_record, burden, FLOAT, 1, LS_MAX_BURDEN)};

const ls_layout ls_cloths_layout = LS_LAYOUT("cloths", ls_cloth_record, cloth_fields, 1);

void ls_cloth_def_init(ls_cloth_def *def, uint32_t size)
{
    const ls_cloth_def whole = {.size = sizeof whole,
                                .max_substeps = 32,
                                .density = 0.3f,
                                .bend_stiffness = 1e-4f,
                                .stretch_limit = 0.002f,
                                .air_density = 1.2f,
                                .drag = 1.2f,
                                .skin_drag = 0.05f,
                                .self_collision = 1,
                                .self_friction = 0.3f};
    ls_start_definition(def, size, &whole, sizeof whole);
}

static float point_mass_of(const ls_asset *asset, const ls_fabric *fabric)
{
    const ls_cloth *cloth = ls_asset_cloth(asset);
    return float_clamp(fabric->density * cloth->area / (float)cloth->skin.vertex_count, LS_MIN_POINT_MASS,
                       LS_MAX_POINT_MASS);
}

static ls_result check_create(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_birth(world, order, LS_DEFORMABLE_CLOTH));
    return ls_world_make_room(world, LS_SECTION_CLOTHS, 1);
}

static void do_create(ls_world *world, const ls_order *order)
{
    create_args args;
    memcpy(&args, &order->args, sizeof args);
    ls_give_birth(world, order, LS_DEFORMABLE_CLOTH, point_mass_of(order->asset, &args.cloth));
    ls_table_put(&world->state.tables[LS_SECTION_CLOTHS], &(ls_cloth_record){args.birth.deformable, args.cloth, 1.0f});
}

static ls_result check_set(ls_world *world, ls_order *order)
{
    return ls_check_deformable_is(world, order, LS_DEFORMABLE_CLOTH);
}

static void do_set(ls_world *world, const ls_order *order)
{
    ls_cloth_record record;
    memcpy(&record, &order->args, sizeof record);
    record.burden = find_cloth(&world->state, record.deformable)->burden;
    ls_table_put(&world->state.tables[LS_SECTION_CLOTHS], &record);
    ls_deformable_record *deformable = ls_disturb_deformable(world, record.deformable);
    deformable->point_mass = point_mass_of(ls_deformable_asset(&world->state, deformable), &record.cloth);
}

LS_DEFORMABLE_COMMAND(cloth_create, create_args, cloth, check_create, do_create);
LS_DEFORMABLE_COMMAND(cloth_set, ls_cloth_record, cloth, check_set, do_set);

static ls_result read_def(ls_world *world, const ls_cloth_def *given, ls_fabric *fabric, ls_asset **asset)
{
    ls_cloth_def whole = ls_cloth_default(NULL);
    LS_TRY(ls_world_check_writable(world));
    LS_TRY(ls_read_definition(given, &whole, sizeof whole, "ls_cloth_def", &world->error));
    memcpy(fabric, (const char *)&whole + offsetof(ls_cloth_def, density), MIRRORED);
    fabric->max_substeps = whole.max_substeps;
    *asset = whole.mesh;
    return LS_OK;
}

ls_result ls_cloth_create(ls_world *world, const ls_deformable_def *def, const ls_cloth_def *cloth,
                          ls_deformable *created)
{
    create_args args = {0};
    ls_asset *asset;
    LS_TRY(read_def(world, cloth, &args.cloth, &asset));
    return ls_submit_birth(world, LS_COMMAND_cloth_create, def, asset, &args, sizeof args, created);
}

ls_result ls_cloth_set(ls_world *world, ls_deformable cloth, const ls_cloth_def *def)
{
    ls_cloth_record args = {.deformable = cloth.key};
    ls_asset *ignored;
    LS_TRY(read_def(world, def, &args.cloth, &ignored));
    return ls_submit_args(world, LS_COMMAND_cloth_set, &args, offsetof(ls_cloth_record, burden));
}

ls_result ls_cloth_get(const ls_world *world, ls_deformable cloth, ls_cloth_def *def)
{
    const ls_deformable_record *record;
    LS_TRY(ls_read_deformable(world, cloth, &record));
    if (record->kind != LS_DEFORMABLE_CLOTH) return LS_ERROR_INVALID;
    const ls_fabric *fabric = &find_cloth(&world->state, cloth.key)->cloth;
    ls_cloth_def whole = {.size = sizeof whole,
                          .max_substeps = fabric->max_substeps,
                          .mesh = (ls_asset *)ls_deformable_asset(&world->state, record)};
    memcpy((char *)&whole + offsetof(ls_cloth_def, density), fabric, MIRRORED);
    return ls_write_definition(def, &whole, sizeof whole);
}

static bool model_of(const ls_asset *asset, ls_deformable_model *model)
{
    const ls_cloth *cloth = ls_asset_cloth(asset);
    if (!cloth) return false;
    *model = (ls_deformable_model){.point_count = cloth->skin.vertex_count,
                                   .points = cloth->skin.rest,
                                   .inverse_shares = cloth->inverse_shares,
                                   .vertex_count = cloth->skin.vertex_count,
                                   .triangle_count = cloth->skin.triangle_count,
                                   .triangles = cloth->indices};
    return true;
}

static ls_result check_whole(const ls_state *state, const ls_deformable_record *deformable, ls_error *error)
{
    if (find_cloth(state, deformable->key)) return LS_OK;
    return LS_FAIL(error, LS_ERROR_DAMAGED, "the snapshot lacks the settings of cloth %" PRIu64, deformable->key);
}

const ls_deformable_kind ls_cloth_kind = {
    .name = "cloth",
    .model = model_of,
    .first_section = LS_SECTION_CLOTHS,
    .last_section = LS_SECTION_CLOTHS,
    .check_whole = check_whole,
    .substeps = ls_cloth_substeps,
    .substeps_for_bodies = ls_cloth_substeps_for_bodies,
    .simulate = ls_simulate_cloth,
    .free_scratch = ls_free_leashes,
};
