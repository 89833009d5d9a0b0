#include "core/base/float_mode.h"
#include "core/world/definitions.h"
#include "modules/deformable/kind.h"

ls_result ls_read_deformable(const ls_world *world, ls_deformable deformable, const ls_deformable_record **record)
{
    LS_TRY(world_check_readable_in(world, LS_FETCH_NOTHING));
    *record = find_deformable(&world->state, deformable.key);
    return *record ? LS_OK : LS_ERROR_NOT_FOUND;
}

ls_result ls_deformable_get(const ls_world *world, ls_deformable deformable, ls_deformable_def *def)
{
    const ls_deformable_record *record;
    LS_TRY(ls_read_deformable(world, deformable, &record));
    const ls_deformable_options *own = &record->options;
    const ls_deformable_def whole = {.size = sizeof whole,
                                     .key = record->key,
                                     .position = record->origin,
                                     .rotation = {0.0f, 0.0f, 0.0f, 1.0f},
                                     .radius = own->radius,
                                     .substeps = own->substeps,
                                     .iterations = own->iterations,
                                     .friction = own->friction,
                                     .damping = own->damping,
                                     .gravity_scale = own->gravity_scale,
                                     .max_speed = own->max_speed,
                                     .sleep_speed = own->sleep_speed,
                                     .layer = own->layer,
                                     .category = own->category,
                                     .mask = own->mask,
                                     .group = (int32_t)own->group,
                                     .flags = own->flags,
                                     .user_data = own->user_data};
    return ls_write_definition(def, &whole, sizeof whole);
}

static LS_NOINLINE ls_deformable_state state_of(const ls_state *state, const ls_deformable_record *record)
{
    const ls_deformable_model model = ls_model_of(state, record);
    return (ls_deformable_state){sizeof(ls_deformable_state),
                                 record->kind,
                                 record->point_count,
                                 model.vertex_count,
                                 model.triangle_count,
                                 record->asleep,
                                 position_plus(record->origin, record->lower),
                                 position_plus(record->origin, record->upper),
                                 record->top_speed,
                                 ls_substeps_of(state, record)};
}

ls_result ls_deformable_get_state(const ls_world *world, ls_deformable deformable, ls_deformable_state *state)
{
    const ls_deformable_record *record;
    LS_TRY(ls_read_deformable(world, deformable, &record));
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_deformable_state whole = state_of(&world->state, record);
    ls_float_mode_leave(mode);
    return ls_write_definition(state, &whole, sizeof whole);
}

uint32_t ls_world_deformables(const ls_world *world, ls_deformable *deformables, uint32_t capacity)
{
    if (world_check_readable_in(world, LS_FETCH_NOTHING) != LS_OK) return 0;
    const ls_table *table = &world->state.tables[LS_SECTION_DEFORMABLES];
    if (deformables && table->count <= capacity) ls_table_sorted_keys(table, &deformables->key);
    return table->count;
}

ls_result ls_deformable_point(const ls_world *world, ls_deformable deformable, uint32_t point, ls_position *position,
                              ls_vec3 *velocity)
{
    const ls_deformable_record *record;
    LS_TRY(ls_read_deformable(world, deformable, &record));
    if (point >= record->point_count) return LS_ERROR_NOT_FOUND;
    const ls_point_block *block = read_block(&world->state, record->key, point / LS_BLOCK_POINTS);
    if (position) *position = ls_position_offset(record->origin, block->position[point % LS_BLOCK_POINTS]);
    if (velocity) *velocity = block->velocity[point % LS_BLOCK_POINTS];
    return LS_OK;
}

static LS_NOINLINE void copy_points(const ls_state *state, const ls_deformable_record *record, ls_position origin,
                                    ls_vec3 *positions, ls_vec3 *velocities, uint32_t count)
{
    const ls_vec3 offset = position_difference(record->origin, position_within_world(origin));
    for (uint32_t first = 0; first < count; first += LS_BLOCK_POINTS) {
        const ls_point_block *block = read_block(state, record->key, first / LS_BLOCK_POINTS);
        for (uint32_t i = 0; i < u32_min(count - first, LS_BLOCK_POINTS); ++i) {
            if (positions) positions[first + i] = vec3_add(offset, block->position[i]);
            if (velocities) velocities[first + i] = block->velocity[i];
        }
    }
}

uint32_t ls_deformable_points(const ls_world *world, ls_deformable deformable, ls_position origin, ls_vec3 *positions,
                              ls_vec3 *velocities, uint32_t capacity)
{
    const ls_deformable_record *record;
    if (ls_read_deformable(world, deformable, &record) != LS_OK) return 0;
    const ls_float_mode mode = ls_float_mode_enter();
    copy_points(&world->state, record, origin, positions, velocities, u32_min(record->point_count, capacity));
    ls_float_mode_leave(mode);
    return record->point_count;
}

static ls_vec3 point_of(const ls_state *state, uint64_t deformable, uint32_t point)
{
    return read_block(state, deformable, point / LS_BLOCK_POINTS)->position[point % LS_BLOCK_POINTS];
}

ls_vec3 ls_vertex_of(const ls_state *state, uint64_t deformable, const ls_deformable_model *model, uint32_t vertex)
{
    if (!model->embeddings) return point_of(state, deformable, vertex);
    const ls_embedding *embedding = &model->embeddings[vertex];
    ls_vec3 sum = vec3_all(0.0f);
    for (uint32_t i = 0; i < 4; ++i)
        sum = vec3_add_scaled(sum, point_of(state, deformable, embedding->points[i]), embedding->weights[i]);
    return sum;
}

static LS_NOINLINE void copy_vertices(const ls_state *state, const ls_deformable_record *record, ls_position origin,
                                      ls_vec3 *vertices, uint32_t capacity)
{
    const ls_deformable_model model = ls_model_of(state, record);
    const ls_vec3 offset = position_difference(record->origin, position_within_world(origin));
    for (uint32_t i = 0; i < u32_min(model.vertex_count, capacity); ++i)
        vertices[i] = vec3_add(offset, ls_vertex_of(state, record->key, &model, i));
}

uint32_t ls_deformable_vertices(const ls_world *world, ls_deformable deformable, ls_position origin, ls_vec3 *vertices,
                                uint32_t capacity)
{
    const ls_deformable_record *record;
    if (ls_read_deformable(world, deformable, &record) != LS_OK) return 0;
    const ls_float_mode mode = ls_float_mode_enter();
    if (vertices) copy_vertices(&world->state, record, origin, vertices, capacity);
    ls_float_mode_leave(mode);
    return ls_model_of(&world->state, record).vertex_count;
}

uint32_t ls_deformable_triangles(const ls_world *world, ls_deformable deformable, uint32_t *indices, uint32_t capacity)
{
    const ls_deformable_record *record;
    if (ls_read_deformable(world, deformable, &record) != LS_OK) return 0;
    const ls_deformable_model model = ls_model_of(&world->state, record);
    const size_t count = u32_min(model.triangle_count, capacity);
    if (indices && count) memcpy(indices, model.triangles, 3 * count * sizeof *indices);
    return model.triangle_count;
}
