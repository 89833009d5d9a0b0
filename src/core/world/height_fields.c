#include "core/world/height_fields.h"

#include "core/collision/bounds.h"
#include "core/geometry/surface/layout.h"
#include "core/world/background.h"
#include "core/world/definitions.h"

/* Points the shapes that the copies name at them, or at none. With a broad phase, it updates their bounds too. */
static void point_shapes(ls_state *state, ls_broad_phase *broad_phase, bool at_copies)
{
    const ls_height_tile *copies = state->tiles.items;
    for (uint32_t first = 0, end = 0; first < state->tiles.count; first = end) {
        while (end < state->tiles.count && copies[end].body == copies[first].body &&
               copies[end].shape == copies[first].shape)
            ++end;
        const uint32_t shape = find_shape(state, copies[first].body, copies[first].shape);
        if (shape == LS_NONE) continue;
        ls_shape_link *link = shape_link(state, shape);
        link->geometry.tiles = at_copies ? copies + first : NULL;
        link->geometry.tile_count = at_copies ? end - first : 0;
        ls_table_mark_unhashed(&state->tables[LS_SECTION_SHAPES], state->tables[LS_SECTION_SHAPES].slot_of[shape]);
        if (broad_phase) ls_broad_phase_move_body(broad_phase, state, link->body);
    }
}

bool ls_reserve_tiles(ls_state *state)
{
    const uint32_t wanted = state->tables[LS_SECTION_TILES].capacity;
    if (!LS_RESERVE(state_allocator(state), state->tile_order, 2 * (uint64_t)wanted)) return false;
    if (wanted <= state->tiles.capacity) return true;
    if (!LS_RESERVE(state_allocator(state), state->tiles, wanted)) return false;
    point_shapes(state, NULL, true);
    return true;
}

void ls_link_tiles(ls_state *state, ls_broad_phase *broad_phase)
{
    const ls_table *table = &state->tables[LS_SECTION_TILES];
    ls_sort_item *order = state->tile_order.items;
    point_shapes(state, broad_phase, false);
    state->tiles.count = table->count;
    if (!table->count) return;
    for (uint32_t slot = 0; slot < table->count; ++slot)
        order[slot] = ls_record_sort_item(table->layout, ls_table_slot(table, slot), slot);
    ls_sort(order, order + table->count, table->count);
    for (uint32_t i = 0; i < table->count; ++i)
        state->tiles.items[i] = *(const ls_height_tile *)ls_table_slot(table, (uint32_t)order[i].value);
    point_shapes(state, broad_phase, true);
}

static const ls_geometry *find_field(const ls_state *state, uint64_t body, uint32_t number)
{
    const uint32_t shape = find_shape(state, body, number);
    const ls_geometry *geometry = shape == LS_NONE ? NULL : &shape_link(state, shape)->geometry;
    return geometry && geometry->type == LS_SHAPE_HEIGHT_FIELD ? geometry : NULL;
}

ls_result ls_check_tile_record(const ls_state *state, const ls_height_tile *tile, ls_error *error)
{
    const ls_geometry *field = find_field(state, tile->body, tile->shape);
    if (!field) return LS_FAIL(error, LS_ERROR_INVALID, "the shape is no height field");
    if (tile->number >= ls_height_tile_total(field->surface))
        return LS_FAIL(error, LS_ERROR_INVALID, "the height field has no tile %u", tile->number);
    for (uint32_t i = 0; field->scaled && i < LS_TILE_SAMPLES; ++i)
        if (float_abs(tile->heights[i] * field->scale.y) > 2.0f * LS_MAX_SHAPE_SIZE)
            return LS_FAIL(error, LS_ERROR_LIMIT, "with the shape's scale a height would pass %g m",
                           2.0 * (double)LS_MAX_SHAPE_SIZE);
    return LS_OK;
}

ls_result ls_check_tile(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_shape(world, order));
    LS_TRY(ls_check_tile_record(&world->state, &order->args.tile, &world->error));
    return ls_world_make_room(world, LS_SECTION_TILES, 1);
}

typedef struct edited_tile {
    ls_world *world;
    uint32_t field;
    ls_box area; /* in the field's frame, with the cells that border it; its height is not used */
} edited_tile;

static ls_box area_of_tile(const ls_geometry *geometry, uint32_t number)
{
    const ls_surface *field = geometry->surface;
    const uint32_t across = u32_divide_up(field->grid.columns, LS_TILE_COLUMNS);
    const uint32_t column = number % across * LS_TILE_COLUMNS, row = number / across * LS_TILE_ROWS;
    const ls_vec3 cell = vec3_mul(vec3_of(field->cell_size_x, 0.0f, field->cell_size_z), geometry_scale(geometry));
    const ls_vec3 first = vec3_of((float)column - 2.0f, 0.0f, (float)row - 2.0f);
    return box_between(vec3_mul(first, cell),
                       vec3_mul(vec3_add(first, vec3_of(LS_TILE_COLUMNS + 3, 0.0f, LS_TILE_ROWS + 3)), cell));
}

static bool is_over_tile(const edited_tile *edit, uint32_t shape)
{
    const ls_state *state = &edit->world->state;
    const ls_body_record *owner = read_body(state, shape_link(state, edit->field)->body);
    const ls_shape_link *link = shape_link(state, shape);
    const ls_pose field = shape_pose(read_shape(state, edit->field));
    const ls_vec3 in_body =
        quat_unrotate(owner->rotation, position_difference(read_body(state, link->body)->position, owner->position));
    const ls_vec3 at = quat_unrotate(field.rotation, vec3_sub(in_body, field.position));
    const float reach = link->reach + 2.0f * contact_margin(&read_settings(state)->tuning);
    return at.x + reach >= edit->area.lower.x && at.x - reach <= edit->area.upper.x &&
           at.z + reach >= edit->area.lower.z && at.z - reach <= edit->area.upper.z;
}

static void wake_if_over_tile(void *context, uint32_t shape)
{
    const edited_tile *edit = context;
    const ls_state *state = &edit->world->state;
    const ls_waker waker = world_waker(edit->world);
    if (bounds_overlap(&shape_link(state, shape)->bounds, &shape_link(state, edit->field)->bounds) &&
        is_over_tile(edit, shape))
        ls_wake(&waker, shape_link(state, shape)->body);
}

void ls_do_height_field_set_tile(ls_world *world, const ls_order *order)
{
    ls_state *state = &world->state;
    const ls_shape_link *field = shape_link(state, order->part);
    edited_tile edit = {world, order->part, area_of_tile(&field->geometry, order->args.tile.number)};
    const ls_waker waker = world_waker(world);
    ls_table_put(&state->tables[LS_SECTION_TILES], &order->args.tile);
    ls_link_tiles(state, &world->broad_phase);
    LS_EACH_EDGE (edge, state, LS_CONTACTS, field->body) {
        const ls_constraint_link *contact = constraint_link(state, LS_CONTACTS, edge / 2);
        if (contact->shapes[0] != order->part) continue;
        const bool over = is_over_tile(&edit, contact->shapes[1]);
        /* A shape that touches nothing may have been let off until it is well into the tile. */
        if (over || !contact->point_count) write_contact(state, edge / 2)->slack = 0.0f;
        if (over) ls_wake(&waker, contact->bodies[1]);
    }
    if (!(field->flags & LS_SHAPE_IS_INERT))
        ls_broad_phase_visit_near(&world->broad_phase, state, LS_MOVING_TREE, order->part, wake_if_over_tile, &edit);
}

static ls_result check_area(const ls_geometry *field, const ls_height_area *area, ls_error *error)
{
    if (!field) return LS_FAIL(error, LS_ERROR_NOT_FOUND, "there is no such height field");
    if (!area) return LS_FAIL(error, LS_ERROR_INVALID, "the ls_height_area is NULL");
    const ls_grid_size size = ls_height_field_size(field->surface);
    if ((uint64_t)area->column + area->columns <= size.columns && (uint64_t)area->row + area->rows <= size.rows)
        return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "the area is not within the field's %u by %u samples", size.columns,
                   size.rows);
}

typedef struct height_edit {
    ls_shape shape;
    ls_height_area area;
    const float *heights;
    const uint8_t *materials;
} height_edit;

/* The tile that holds that sample, as the edit leaves it. */
static ls_height_tile edited(const ls_state *state, const height_edit *edit, uint32_t column, uint32_t row)
{
    const ls_surface *field = find_field(state, edit->shape.body.key, shape_number_of(edit->shape))->surface;
    const ls_height_area *area = &edit->area;
    ls_height_tile tile = {
        edit->shape.body.key, shape_number_of(edit->shape), ls_height_tile_number(field, column, row), {0}, {0}};
    const ls_height_tile *existing = find_record(state, LS_SECTION_TILES, &tile);
    if (existing)
        tile = *existing;
    else
        ls_height_tile_fill(&tile, field, tile.number);
    for (uint32_t r = row; r < area->row + area->rows && r / LS_TILE_ROWS == row / LS_TILE_ROWS; ++r)
        for (uint32_t c = column; c < area->column + area->columns && c / LS_TILE_COLUMNS == column / LS_TILE_COLUMNS;
             ++c) {
            const size_t at = (size_t)(r - area->row) * area->columns + (c - area->column);
            if (edit->heights) ls_height_tile_set_height(&tile, c, r, edit->heights[at]);
            if (edit->materials) ls_height_tile_set_material(&tile, c, r, edit->materials[at]);
        }
    return tile;
}

static ls_result for_each_tile(ls_world *world, const height_edit *edit, uint32_t *count,
                               ls_result (*give)(ls_world *, ls_command_type, ls_order *))
{
    const ls_height_area *area = &edit->area;
    for (uint32_t row = area->row; row < area->row + area->rows; row += LS_TILE_ROWS - row % LS_TILE_ROWS)
        for (uint32_t column = area->column; column < area->column + area->columns;
             column += LS_TILE_COLUMNS - column % LS_TILE_COLUMNS) {
            LS_TRY(give(world, LS_COMMAND_height_field_set_tile,
                        &(ls_order){.args.tile = edited(&world->state, edit, column, row)}));
            ++*count;
        }
    return LS_OK;
}

static ls_result edit_later(ls_world *world, const void *arguments)
{
    const height_edit *edit = arguments;
    return ls_height_field_edit(world, edit->shape, &edit->area, edit->heights, edit->materials);
}

static ls_result queue_edit(ls_world *world, const height_edit *edit)
{
    const size_t samples = (size_t)edit->area.columns * edit->area.rows;
    const size_t size = sizeof *edit + samples * (sizeof *edit->heights + sizeof *edit->materials);
    height_edit *copy = ls_allocate(ls_world_allocator(world), 1, size);
    if (copy) {
        float *heights = (float *)(copy + 1);
        *copy = *edit;
        if (edit->heights) copy->heights = memcpy(heights, edit->heights, samples * sizeof *heights);
        if (edit->materials) copy->materials = memcpy(heights + samples, edit->materials, samples);
    }
    return ls_queue_call(world, edit_later, copy, size);
}

ls_result ls_height_field_edit(ls_world *world, ls_shape shape, const ls_height_area *area, const float *heights,
                               const uint8_t *materials)
{
    LS_TRY(ls_world_check_writable(world));
    /* A running step changes no shape's record or geometry. */
    LS_TRY(check_area(find_field(&world->state, shape.body.key, shape_number_of(shape)), area, &world->error));
    const height_edit edit = {shape, *area, heights, materials};
    if (world_is_running(world)) return queue_edit(world, &edit);
    /* It is a command for each tile, so all are tried first: an edit is made whole or not at all. */
    uint32_t count = 0;
    LS_TRY(for_each_tile(world, &edit, &count, ls_rehearse));
    LS_TRY(ls_world_make_room(world, LS_SECTION_TILES, count + 1));
    return for_each_tile(world, &edit, &count, ls_submit);
}

ls_result ls_height_field_get(const ls_world *world, ls_shape shape, const ls_height_area *area, float *heights,
                              uint8_t *materials)
{
    if (!world) return LS_ERROR_INVALID;
    if (world_is_running(world)) return LS_ERROR_BUSY;
    const ls_geometry *field = find_field(&world->state, shape.body.key, shape_number_of(shape));
    LS_TRY(check_area(field, area, NULL));
    const ls_grid_size size = ls_height_field_size(field->surface);
    size_t at = 0;
    for (uint32_t row = area->row; row < area->row + area->rows; ++row)
        for (uint32_t column = area->column; column < area->column + area->columns; ++column, ++at) {
            const bool has_cell = column + 1 < size.columns && row + 1 < size.rows;
            if (heights) heights[at] = ls_height_field_height(field, column, row);
            if (materials) materials[at] = has_cell ? ls_height_field_material(field, column, row) : LS_HOLE;
        }
    return LS_OK;
}
