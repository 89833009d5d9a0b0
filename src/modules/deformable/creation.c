/* How a deformable of any kind comes and goes, and its options. */
#include "core/world/definitions.h"
#include "modules/deformable/scratch.h"

typedef struct options_args {
    uint64_t deformable;
    ls_deformable_options options;
} options_args;

void ls_deformable_def_init(ls_deformable_def *def, uint32_t size)
{
    const ls_deformable_def whole = {.size = sizeof whole,
                                     .rotation = {0.0f, 0.0f, 0.0f, 1.0f},
                                     .radius = 0.025f,
                                     .substeps = 8,
                                     .iterations = 1,
                                     .friction = 0.6f,
                                     .gravity_scale = 1.0f,
                                     .max_speed = 100.0f,
                                     .sleep_speed = LS_WORLDS_SLEEP_SPEED,
                                     .category = 1,
                                     .mask = UINT32_MAX};
    ls_start_definition(def, size, &whole, sizeof whole);
}

static ls_deformable_options options_of(const ls_deformable_def *def)
{
    return (ls_deformable_options){def->radius,  def->substeps,      def->iterations, def->friction,
                                   def->damping, def->gravity_scale, def->max_speed,  def->sleep_speed,
                                   def->layer,   def->category,      def->mask,       (uint32_t)def->group,
                                   def->flags,   def->reserved,      def->user_data};
}

ls_result ls_submit_args(ls_world *world, ls_command_type type, const void *args, size_t size)
{
    ls_order order = {0};
    memcpy(&order.args, args, size);
    return ls_submit(world, type, &order);
}

ls_result ls_submit_birth(ls_world *world, ls_command_type type, const ls_deformable_def *def, ls_asset *asset,
                          const void *args, size_t size, ls_deformable *created)
{
    ls_deformable_def whole = ls_deformable_default();
    LS_TRY(ls_world_check_writable(world));
    LS_TRY(ls_read_definition(def, &whole, sizeof whole, "ls_deformable_def", &world->error));
    LS_TRY(ls_check_callers_key(world, whole.key));
    if (!whole.key && world_is_running(world))
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "%s: choose its key yourself while a step is running",
                       ls_command_layout(type)->name);
    const ls_deformable_birth birth = {
        whole.key, ls_asset_get_name(asset), whole.position, options_of(&whole), whole.rotation, whole.velocity, 0};
    ls_order order = {.asset = asset};
    memcpy(&order.args, args, size);
    memcpy(&order.args, &birth, sizeof birth);
    LS_TRY(ls_submit(world, type, &order));
    if (created) created->key = order.args.fields[0];
    return LS_OK;
}

ls_result ls_check_birth(ls_world *world, ls_order *order, uint32_t kind)
{
    const ls_deformable_kind *nature = ls_kind_of(kind);
    ls_deformable_birth birth;
    ls_deformable_model model = {0};
    memcpy(&birth, &order->args, sizeof birth);
    if (!ls_asset_names_equal(ls_asset_get_name(order->asset), birth.asset) ||
        (nature->model ? !nature->model(order->asset, &model) : order->asset != NULL))
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "the asset is missing, or is not for %s", nature->name);
    LS_TRY(ls_check_rotation(birth.rotation, &world->error));
    LS_TRY(ls_resolve_key(world, LS_SECTION_DEFORMABLES, &order->args.fields[0]));
    ls_asset_set *assets = &world->state.archive->assets;
    if (!LS_RESERVE(ls_world_allocator(world), *assets, assets->count + 1)) return LS_OUT_OF_MEMORY(&world->error);
    LS_TRY(ls_world_make_room(world, LS_SECTION_POINTS, blocks_for(model.point_count)));
    return ls_world_make_room(world, LS_SECTION_DEFORMABLES, 1);
}

void ls_cover_point(ls_deformable_record *deformable, ls_vec3 position, ls_vec3 velocity)
{
    deformable->lower = deformable->point_count ? vec3_min(deformable->lower, position) : position;
    deformable->upper = deformable->point_count ? vec3_max(deformable->upper, position) : position;
    deformable->top_speed = float_max(deformable->top_speed, float_stored(vec3_length(velocity)));
}

void ls_append_point(ls_state *state, ls_deformable_record *deformable, ls_vec3 position, ls_vec3 velocity, uint32_t id,
                     uint32_t material)
{
    const uint32_t number = deformable->point_count / LS_BLOCK_POINTS, at = deformable->point_count % LS_BLOCK_POINTS;
    if (!at)
        ls_table_insert(&state->tables[LS_SECTION_POINTS],
                        &(ls_point_block){.deformable = deformable->key, .number = number}, false);
    ls_point_block *block = write_block(state, deformable->key, number);
    block->position[at] = vec3_stored_within(position, LS_MAX_POINT_OFFSET);
    block->velocity[at] = velocity;
    block->id[at] = id;
    block->material[at] = (uint8_t)material;
    ls_cover_point(deformable, block->position[at], velocity);
    ++deformable->point_count;
}

void ls_give_birth(ls_world *world, const ls_order *order, uint32_t kind, float point_mass)
{
    ls_state *state = &world->state;
    ls_deformable_birth birth;
    memcpy(&birth, &order->args, sizeof birth);
    ls_deformable_record record = {.key = birth.deformable,
                                   .asset = birth.asset,
                                   .origin = birth.position,
                                   .options = birth.options,
                                   .kind = kind,
                                   .point_mass = float_clamp(point_mass, LS_MIN_POINT_MASS, LS_MAX_POINT_MASS)};
    ls_claim_key(world, record.key);
    if (order->asset) ++ls_asset_set_add(&state->archive->assets, order->asset)->live_uses;
    const ls_deformable_model model = ls_model_of(state, &record);
    const ls_quat rotation = ls_unit_rotation(birth.rotation);
    for (uint32_t i = 0; i < model.point_count; ++i)
        ls_append_point(state, &record, quat_rotate(rotation, model.points[i]), birth.velocity, 0, 0);
    ls_table_insert(&state->tables[LS_SECTION_DEFORMABLES], &record, false);
}

void ls_keep_points(ls_state *state, ls_deformable_record *deformable, uint32_t count)
{
    for (uint32_t number = blocks_for(deformable->point_count); number-- > blocks_for(count);)
        ls_table_remove(&state->tables[LS_SECTION_POINTS], find_block(state, deformable->key, number));
    for (uint32_t at = count % LS_BLOCK_POINTS; at % LS_BLOCK_POINTS; ++at) {
        ls_point_block *block = write_block(state, deformable->key, count / LS_BLOCK_POINTS);
        block->position[at] = block->velocity[at] = vec3_all(0.0f);
        block->id[at] = block->material[at] = 0;
    }
    deformable->point_count = count;
    if (count) return;
    deformable->lower = deformable->upper = vec3_all(0.0f);
    deformable->top_speed = 0.0f;
}

ls_result ls_check_deformable_is(ls_world *world, const ls_order *order, uint32_t kind)
{
    const ls_deformable_record *record = find_deformable(&world->state, order->args.fields[0]);
    if (!record) return LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "there is no such deformable");
    if (kind == LS_NONE || record->kind == kind) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_INVALID, "that is for %s, not %s", ls_kind_of(kind)->name,
                   ls_kind_of(record->kind)->name);
}

static ls_result check_any(ls_world *world, ls_order *order)
{
    return ls_check_deformable_is(world, order, LS_NONE);
}

static void do_destroy(ls_world *world, const ls_order *order)
{
    const uint64_t key = order->args.fields[0];
    ls_table *tables = world->state.tables;
    ls_deformable_record *record = ls_disturb_deformable(world, key);
    const ls_deformable_kind *kind = ls_kind_of(record->kind);
    for (ls_section section = kind->first_section; section <= kind->last_section; ++section)
        ls_table_erase_where(&tables[section], 0, &key, sizeof key);
    ls_table_erase_where(&tables[LS_SECTION_ATTACHMENTS], 0, &key, sizeof key);
    ls_table_erase_where(&tables[LS_SECTION_LOADS], offsetof(ls_load_record, deformable), &key, sizeof key);
    ls_keep_points(&world->state, record, 0);
    ls_asset_set_drop_live(&world->state.archive->assets, record->asset);
    ls_table_erase(&tables[LS_SECTION_DEFORMABLES], &key);
}

static void do_set_options(ls_world *world, const ls_order *order)
{
    options_args args;
    memcpy(&args, &order->args, sizeof args);
    ls_disturb_deformable(world, args.deformable)->options = args.options;
}

static const ls_field deformable_destroy_fields[] = {LS_FIELD(options_args, deformable, U64)};
static const ls_field deformable_set_options_fields[] = {LS_FIELD(options_args, deformable, U64),
                                                         LS_DEFORMABLE_OPTION_FIELDS(options_args)};

LS_DEFORMABLE_COMMAND(deformable_destroy, options_args, deformable, check_any, do_destroy);
LS_DEFORMABLE_COMMAND(deformable_set_options, options_args, options, check_any, do_set_options);

ls_result ls_deformable_destroy(ls_world *world, ls_deformable deformable)
{
    return ls_submit_args(world, LS_COMMAND_deformable_destroy, &deformable, sizeof deformable);
}

ls_result ls_deformable_set_options(ls_world *world, ls_deformable deformable, const ls_deformable_def *def)
{
    ls_deformable_def whole = ls_deformable_default();
    LS_TRY(ls_world_check_writable(world));
    LS_TRY(ls_read_definition(def, &whole, sizeof whole, "ls_deformable_def", &world->error));
    const options_args args = {deformable.key, options_of(&whole)};
    return ls_submit_args(world, LS_COMMAND_deformable_set_options, &args, sizeof args);
}
