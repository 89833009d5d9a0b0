/* The commands that add and remove particles. */
#include "core/geometry/cast/piece.h"
#include "modules/particles/system.h"

typedef struct box_args {
    uint64_t deformable;
    ls_position center;
    ls_vec3 half_extents;
    uint32_t material; /* or a bit for each */
    ls_vec3 velocity;
} box_args;

typedef struct ids_args {
    uint64_t deformable;
    uint32_t first, count;
} ids_args;

static ls_result make_room(ls_world *world, uint64_t key, uint32_t material, uint64_t more)
{
    const uint32_t count = find_deformable(&world->state, key)->point_count;
    if (material >= LS_PARTICLE_MATERIALS)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "material %u is not below %d", material, LS_PARTICLE_MATERIALS);
    if (count + more > LS_MAX_DEFORMABLE_POINTS)
        return LS_FAIL(&world->error, LS_ERROR_LIMIT, "a system has at most %d particles", LS_MAX_DEFORMABLE_POINTS);
    return ls_world_make_room(world, LS_SECTION_POINTS, blocks_for(count + (uint32_t)more) - blocks_for(count));
}

/* Returns the first of that many new ids. */
static uint32_t take_ids(ls_state *state, uint64_t key, uint32_t material, uint32_t count)
{
    ls_table *table = &state->tables[LS_SECTION_PARTICLE_SYSTEMS];
    ls_particle_system_record *system = ls_table_write(table, ls_table_find(table, &key));
    system->used |= 1U << material;
    system->next_id += count;
    return system->next_id - count;
}

static ls_result check_system(ls_world *world, ls_order *order)
{
    return ls_check_deformable_is(world, order, LS_DEFORMABLE_PARTICLES);
}

static ls_result check_add(ls_world *world, ls_order *order)
{
    ls_point_parcel parcel;
    memcpy(&parcel, &order->args, sizeof parcel);
    LS_TRY(check_system(world, order));
    LS_TRY(ls_check_parcel(world, &parcel, find_particle_system(&world->state, parcel.deformable)->range));
    return make_room(world, parcel.deformable, parcel.first, parcel.count);
}

static void do_add(ls_world *world, const ls_order *order)
{
    ls_point_parcel parcel;
    memcpy(&parcel, &order->args, sizeof parcel);
    ls_deformable_record *system = ls_disturb_deformable(world, parcel.deformable);
    const uint32_t id = take_ids(&world->state, system->key, parcel.first, parcel.count);
    for (uint32_t i = 0; i < parcel.count; ++i)
        ls_append_point(&world->state, system, ls_parcel_position(system, &parcel, i), parcel.velocity[i], id + i,
                        parcel.first);
}

/* A side that falls short of a whole number by rounding alone still holds that many. */
static uint32_t particles_along(float half_extent, const ls_deformable_record *system)
{
    return (uint32_t)float_min(half_extent / system->options.radius + 1e-3f, 2e6f);
}

static ls_result check_fill(ls_world *world, ls_order *order)
{
    box_args args;
    memcpy(&args, &order->args, sizeof args);
    LS_TRY(check_system(world, order));
    const ls_deformable_record *system = find_deformable(&world->state, args.deformable);
    const float range = find_particle_system(&world->state, args.deformable)->range;
    const ls_vec3 half = args.half_extents;
    const uint64_t count =
        (uint64_t)particles_along(half.x, system) * particles_along(half.y, system) * particles_along(half.z, system);
    if (vec3_highest(vec3_add(vec3_abs(position_difference(args.center, system->origin)), half)) > range)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "the box reaches past the system's range of %g m",
                       (double)range);
    if (!count)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "the box is too thin for a particle of radius %g m",
                       (double)system->options.radius);
    return make_room(world, args.deformable, args.material, count);
}

static void do_fill(ls_world *world, const ls_order *order)
{
    box_args args;
    memcpy(&args, &order->args, sizeof args);
    ls_deformable_record *system = ls_disturb_deformable(world, args.deformable);
    const ls_vec3 center = position_difference(args.center, system->origin), half = args.half_extents;
    const uint32_t columns = particles_along(half.x, system), layers = particles_along(half.y, system),
                   rows = particles_along(half.z, system), count = columns * layers * rows;
    const ls_vec3 last = vec3_of((float)(columns - 1), (float)(layers - 1), (float)(rows - 1));
    const uint32_t id = take_ids(&world->state, system->key, args.material, count);
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t line = i / columns, row = line / layers;
        const ls_vec3 place =
            vec3_add_scaled(vec3_neg(last), vec3_of((float)(i % columns), (float)(line % layers), (float)row), 2.0f);
        ls_append_point(&world->state, system, vec3_add_scaled(center, place, system->options.radius), args.velocity,
                        id + i, args.material);
    }
}

static bool is_chosen(const ls_particle_choice *choice, const ls_point_block *block, uint32_t at)
{
    return boxes_meet(choice->box, (ls_box){block->position[at], block->position[at]}) != choice->outside &&
           choice->materials >> block->material[at] & 1 &&
           block->id[at] - choice->first_id <= choice->last_id - choice->first_id;
}

static ls_strain_block *strains_about(ls_state *state, uint64_t system, uint32_t number)
{
    ls_table *table = &state->tables[LS_SECTION_STRAINS];
    const ls_strain_block key = {.deformable = system, .number = number / LS_BLOCK_POINTS};
    const uint32_t id = table->count ? ls_table_find(table, &key) : LS_NONE;
    return id == LS_NONE ? NULL : ls_table_write(table, id);
}

/* From LS_NONE, it clears. */
static void move_strain(ls_state *state, uint64_t system, uint32_t from, uint32_t to)
{
    const ls_strain_block *source = from == LS_NONE ? NULL : strains_about(state, system, from);
    ls_strain_block *target = strains_about(state, system, to);
    if (!target) return;
    target->strain[to % LS_BLOCK_POINTS] = source ? source->strain[from % LS_BLOCK_POINTS] : (ls_sym3){0};
    target->wedging[to % LS_BLOCK_POINTS] = source ? source->wedging[from % LS_BLOCK_POINTS] : 0.0f;
}

void ls_remove_particles(ls_state *state, ls_deformable_record *system, const ls_particle_choice *choice)
{
    const uint32_t count = system->point_count;
    ls_point_block *to = NULL;
    system->point_count = 0;
    for (uint32_t first = 0; first < count; first += LS_BLOCK_POINTS) {
        const ls_point_block *from = read_block(state, system->key, first / LS_BLOCK_POINTS);
        for (uint32_t i = 0; i < u32_min(count - first, LS_BLOCK_POINTS); ++i) {
            if (is_chosen(choice, from, i)) continue;
            ls_cover_point(system, from->position[i], from->velocity[i]);
            const uint32_t number = system->point_count++, at = number % LS_BLOCK_POINTS;
            if (number == first + i) continue;
            if (!to || !at) to = write_block(state, system->key, number / LS_BLOCK_POINTS);
            to->position[at] = from->position[i];
            to->velocity[at] = from->velocity[i];
            to->id[at] = from->id[i];
            to->material[at] = from->material[i];
            move_strain(state, system->key, first + i, number);
        }
    }
    const uint32_t kept = system->point_count;
    system->point_count = count;
    ls_keep_points(state, system, kept);
    for (uint32_t number = kept; number < count && number % LS_BLOCK_POINTS; ++number)
        move_strain(state, system->key, LS_NONE, number);
    for (uint32_t number = blocks_for(kept); number < blocks_for(count); ++number)
        ls_table_erase(&state->tables[LS_SECTION_STRAINS],
                       &(ls_strain_block){.deformable = system->key, .number = number});
}

static void do_remove_within(ls_world *world, const ls_order *order)
{
    box_args args;
    memcpy(&args, &order->args, sizeof args);
    ls_deformable_record *system = ls_disturb_deformable(world, args.deformable);
    const ls_vec3 center = position_difference(args.center, system->origin);
    ls_remove_particles(&world->state, system,
                        &(ls_particle_choice){box_widened((ls_box){center, center}, args.half_extents), false,
                                              args.material, 0, UINT32_MAX});
}

static void do_remove(ls_world *world, const ls_order *order)
{
    ids_args args;
    memcpy(&args, &order->args, sizeof args);
    ls_remove_particles(
        &world->state, ls_disturb_deformable(world, args.deformable),
        &(ls_particle_choice){box_empty(), true, args.count ? UINT32_MAX : 0, args.first, args.first + args.count - 1});
}

#define BOX                                                                 \
    LS_FIELD(box_args, deformable, U64), LS_FIELD(box_args, center, FIXED), \
        LS_FIELD_IN(box_args, half_extents, FLOAT, 0, FLT_MAX)

static const ls_field particles_add_fields[] = {LS_PARCEL_FIELDS("material")};
static const ls_field particles_fill_fields[] = {
    BOX, LS_FIELD(box_args, material, U32),
    LS_FIELD_IN(box_args, velocity, FLOAT, -LS_MAX_POINT_SPEED, LS_MAX_POINT_SPEED)};
static const ls_field particles_remove_within_fields[] = {
    BOX, {"materials", LS_FIELD_U32, offsetof(box_args, material), 1, 0, UINT32_MAX}};
static const ls_field particles_remove_fields[] = {LS_FIELD(ids_args, deformable, U64), LS_FIELD(ids_args, first, U32),
                                                   LS_FIELD(ids_args, count, U32)};

LS_DEFORMABLE_COMMAND(particles_add, ls_point_parcel, velocity, check_add, do_add);
LS_DEFORMABLE_COMMAND(particles_fill, box_args, velocity, check_fill, do_fill);
LS_DEFORMABLE_COMMAND(particles_remove_within, box_args, material, check_system, do_remove_within);
LS_DEFORMABLE_COMMAND(particles_remove, ids_args, count, check_system, do_remove);

ls_result ls_particles_add(ls_world *world, ls_deformable system, uint32_t material, uint32_t count, ls_position origin,
                           const ls_vec3 *positions, const ls_vec3 *velocities)
{
    LS_TRY(ls_world_check_writable(world));
    if (!world_is_running(world) && find_particle_system(&world->state, system.key))
        LS_TRY(make_room(world, system.key, material, count));
    const ls_point_parcel like = {.deformable = system.key, .origin = origin, .first = material};
    return ls_submit_parcels(world, LS_COMMAND_particles_add, like, 0, count, positions, velocities);
}

ls_result ls_particles_fill(ls_world *world, ls_deformable system, uint32_t material, ls_position center,
                            ls_vec3 half_extents, ls_vec3 velocity)
{
    const box_args args = {system.key, center, half_extents, material, velocity};
    return ls_submit_args(world, LS_COMMAND_particles_fill, &args, sizeof args);
}

ls_result ls_particles_remove_within(ls_world *world, ls_deformable system, ls_position center, ls_vec3 half_extents,
                                     uint32_t materials)
{
    const box_args args = {
        .deformable = system.key, .center = center, .half_extents = half_extents, .material = materials};
    return ls_submit_args(world, LS_COMMAND_particles_remove_within, &args, sizeof args);
}

ls_result ls_particles_remove(ls_world *world, ls_deformable system, uint32_t first, uint32_t count)
{
    const ids_args args = {system.key, first, count};
    return ls_submit_args(world, LS_COMMAND_particles_remove, &args, sizeof args);
}
