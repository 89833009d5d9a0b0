/* The commands that make a soft body, and set it and its materials. */
#include "core/world/definitions.h"
#include "modules/soft_body/soft_body.h"

typedef struct create_args {
    ls_deformable_birth birth;
    float density;
    uint32_t max_substeps, self_collision;
    float youngs_modulus, poissons_ratio, damping;
} create_args;

typedef struct material_args {
    uint64_t deformable;
    uint32_t first, count;
    float youngs_modulus, poissons_ratio, damping;
    uint32_t reserved;
} material_args;

static ls_result check_create(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_birth(world, order, LS_DEFORMABLE_SOFT_BODY));
    return ls_world_make_room(world, LS_SECTION_SOFT_BODIES, 1);
}

static void do_create(ls_world *world, const ls_order *order)
{
    create_args args;
    memcpy(&args, &order->args, sizeof args);
    ls_give_birth(world, order, LS_DEFORMABLE_SOFT_BODY, cell_mass(ls_asset_soft_mesh(order->asset), args.density));
    const ls_soft_body_record record = {args.birth.deformable,
                                        args.density,
                                        args.max_substeps,
                                        args.self_collision,
                                        args.youngs_modulus,
                                        args.poissons_ratio,
                                        args.damping,
                                        0.0f,
                                        0};
    ls_table_put(&world->state.tables[LS_SECTION_SOFT_BODIES], &record);
}

static ls_result check_set(ls_world *world, ls_order *order)
{
    return ls_check_deformable_is(world, order, LS_DEFORMABLE_SOFT_BODY);
}

static void do_set(ls_world *world, const ls_order *order)
{
    ls_soft_body_record body = *find_soft_body(&world->state, order->args.fields[0]);
    memcpy(&body, &order->args, offsetof(ls_soft_body_record, youngs_modulus));
    ls_table_put(&world->state.tables[LS_SECTION_SOFT_BODIES], &body);
    ls_deformable_record *record = ls_disturb_deformable(world, body.deformable);
    record->point_mass = cell_mass(soft_mesh_of(&world->state, record), body.density);
}

static uint32_t count_tetrahedra(const ls_state *state, uint64_t key)
{
    return LS_CELL_TETRAHEDRA * soft_mesh_of(state, find_deformable(state, key))->cell_count;
}

static ls_result check_set_material(ls_world *world, ls_order *order)
{
    material_args args;
    memcpy(&args, &order->args, sizeof args);
    LS_TRY(check_set(world, order));
    const uint32_t count = count_tetrahedra(&world->state, args.deformable);
    if ((uint64_t)args.first + args.count > count)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "%u tetrahedra from number %u on: it has only %u",
                       (unsigned)args.count, (unsigned)args.first, (unsigned)count);
    return ls_world_make_room(world, LS_SECTION_SOFT_MATERIALS,
                              args.count == count ? 0 : args.count / LS_BLOCK_TETRAHEDRA + 2);
}

static void do_set_material(ls_world *world, const ls_order *order)
{
    material_args args;
    memcpy(&args, &order->args, sizeof args);
    ls_table *blocks = &world->state.tables[LS_SECTION_SOFT_MATERIALS];
    ls_soft_body_record body = *find_soft_body(&world->state, args.deformable);
    ls_disturb_deformable(world, args.deformable);
    if (args.count == count_tetrahedra(&world->state, args.deformable)) {
        body.youngs_modulus = args.youngs_modulus;
        body.poissons_ratio = args.poissons_ratio;
        body.damping = args.damping;
        ls_table_put(&world->state.tables[LS_SECTION_SOFT_BODIES], &body);
        ls_table_erase_where(blocks, 0, &args.deformable, sizeof args.deformable);
        return;
    }
    for (uint32_t at = args.first, end = args.first + args.count; at < end;) {
        ls_material_block block = ls_material_block_of(&world->state, &body, at / LS_BLOCK_TETRAHEDRA);
        for (uint32_t i = at % LS_BLOCK_TETRAHEDRA; i < LS_BLOCK_TETRAHEDRA && at < end; ++i, ++at) {
            block.youngs_modulus[i] = args.youngs_modulus;
            block.poissons_ratio[i] = args.poissons_ratio;
            block.damping[i] = args.damping;
        }
        ls_table_put(blocks, &block);
    }
}

static const ls_field soft_body_create_fields[] = {LS_BIRTH_FIELDS, LS_SOFT_OPTION_FIELDS(create_args),
                                                   LS_SOFT_MATERIAL_FIELDS(create_args)};
static const ls_field soft_body_set_fields[] = {LS_FIELD(ls_soft_body_record, deformable, U64),
                                                LS_SOFT_OPTION_FIELDS(ls_soft_body_record)};
static const ls_field soft_body_set_material_fields[] = {
    LS_FIELD(material_args, deformable, U64), LS_FIELD(material_args, first, U32),
    LS_FIELD_IN(material_args, count, U32, 1, LS_MAX_SOFT_MESH_TETRAHEDRA), LS_SOFT_MATERIAL_FIELDS(material_args)};

LS_DEFORMABLE_COMMAND(soft_body_create, create_args, damping, check_create, do_create);
LS_DEFORMABLE_COMMAND(soft_body_set, ls_soft_body_record, self_collision, check_set, do_set);
LS_DEFORMABLE_COMMAND(soft_body_set_material, material_args, damping, check_set_material, do_set_material);

static ls_result read_def(ls_world *world, const ls_soft_body_def *given, ls_soft_body_def *whole)
{
    *whole = ls_soft_body_default(NULL);
    LS_TRY(ls_world_check_writable(world));
    LS_TRY(ls_read_definition(given, whole, sizeof *whole, "ls_soft_body_def", &world->error));
    LS_CHECK_RESERVED(whole->reserved, "ls_soft_body_def", &world->error);
    return LS_OK;
}

ls_result ls_soft_body_create(ls_world *world, const ls_deformable_def *def, const ls_soft_body_def *soft,
                              ls_deformable *body)
{
    ls_soft_body_def whole;
    LS_TRY(read_def(world, soft, &whole));
    const create_args args = {.density = whole.density,
                              .max_substeps = whole.max_substeps,
                              .self_collision = whole.self_collision,
                              .youngs_modulus = whole.youngs_modulus,
                              .poissons_ratio = whole.poissons_ratio,
                              .damping = whole.damping};
    return ls_submit_birth(world, LS_COMMAND_soft_body_create, def, whole.mesh, &args, sizeof args, body);
}

ls_result ls_soft_body_set(ls_world *world, ls_deformable body, const ls_soft_body_def *soft)
{
    ls_soft_body_def whole;
    LS_TRY(read_def(world, soft, &whole));
    const ls_soft_body_record args = {body.key, whole.density, whole.max_substeps, whole.self_collision, 0, 0, 0, 0, 0};
    return ls_submit_args(world, LS_COMMAND_soft_body_set, &args, sizeof args);
}

ls_result ls_soft_body_set_material(ls_world *world, ls_deformable body, uint32_t first, uint32_t count,
                                    const ls_soft_material *material)
{
    ls_soft_material whole = ls_soft_material_default();
    LS_TRY(ls_world_check_writable(world));
    LS_TRY(ls_read_definition(material, &whole, sizeof whole, "ls_soft_material", &world->error));
    const material_args args = {body.key, first, count, whole.youngs_modulus, whole.poissons_ratio, whole.damping, 0};
    return ls_submit_args(world, LS_COMMAND_soft_body_set_material, &args, sizeof args);
}
