/* Sleep and waking. A deformable that moves keeps awake the bodies that it bears on. Once it is at rest it lets them
 * sleep, and sleeps when they all do. */
#include "core/geometry/convex.h"
#include "modules/deformable/scratch.h"

bool ls_deformable_is_ready_to_sleep(const ls_state *state, const ls_deformable_record *deformable)
{
    return deformable->rest_time > 0.0f && deformable->rest_time >= read_settings(state)->tuning.sleep_time;
}

static bool stirs(const ls_body_record *body)
{
    return body_is_awake(body) && (body->type == LS_BODY_DYNAMIC ? body->rest_time == 0.0f : body_has_velocity(body));
}

bool ls_sleeper_is_stirred(ls_world *world, const ls_deformable_record *deformable)
{
    const ls_state *state = &world->state;
    ls_deformable_scratch *scratch = deformable_scratch(world);
    if (!ls_table_awake_count(&state->tables[LS_SECTION_BODIES])) return false;
    const ls_list_span borne = ls_list_find(&scratch->bearings, deformable->key);
    for (uint32_t i = borne.first; i < borne.end; ++i)
        if (body_link(state, find_body(state, scratch->bearings.items[i].key[1]))->awake) return true;
    const ls_list_span attached = ls_list_find(&scratch->attachments, deformable->key);
    for (uint32_t i = attached.first; i < attached.end; ++i) {
        const ls_attachment_record *attachment =
            ls_table_slot(&state->tables[LS_SECTION_ATTACHMENTS], (uint32_t)scratch->attachments.items[i].value);
        if (attachment->body && stirs(find_record(state, LS_SECTION_BODIES, &attachment->body))) return true;
    }
    scratch->shapes.count = 0;
    if (deformable->point_count) ls_list_shapes_near(world, deformable, LS_MOVING_TREE, 0.0f);
    for (uint32_t i = 0; i < scratch->shapes.count; ++i)
        if (stirs(find_record(state, LS_SECTION_BODIES, &scratch->shapes.items[i].key[1]))) return true;
    return false;
}

static bool bears_on_what_is_awake(const ls_state *state, uint64_t deformable)
{
    const ls_table *loads = &state->tables[LS_SECTION_LOADS];
    for (uint32_t slot = 0; slot < loads->count; ++slot) {
        const ls_load_record *load = ls_table_slot(loads, slot);
        if (load->deformable == deformable && body_link(state, find_body(state, load->body))->awake) return true;
    }
    return false;
}

bool ls_deformables_sleep(ls_world *world)
{
    ls_state *state = &world->state;
    ls_table *table = &state->tables[LS_SECTION_DEFORMABLES];
    for (uint32_t slot = 0; slot < table->count; ++slot) {
        ls_deformable_record *record = ls_table_slot(table, slot);
        if (record->asleep || !ls_deformable_is_ready_to_sleep(state, record) ||
            bears_on_what_is_awake(state, record->key))
            continue;
        ls_table_mark(table, slot);
        record->asleep = 1;
        record->top_speed = 0.0f;
        for (uint32_t i = 0; i < blocks_for(record->point_count); ++i) {
            ls_point_block *block = write_block(state, record->key, i);
            memset(block->velocity, 0, sizeof block->velocity);
        }
    }
    return true;
}

ls_deformable_record *ls_disturb_deformable(ls_world *world, uint64_t key)
{
    ls_table *table = &world->state.tables[LS_SECTION_DEFORMABLES];
    const ls_table *loads = &world->state.tables[LS_SECTION_LOADS];
    const ls_waker waker = world_waker(world);
    ls_deformable_record *record = ls_table_write(table, ls_table_find(table, &key));
    for (uint32_t slot = 0; record->rest_time > 0.0f && slot < loads->count; ++slot) {
        const ls_load_record *load = ls_table_slot(loads, slot);
        if (load->deformable != key) continue;
        ls_wake(&waker, find_body(&world->state, load->body));
        ls_note_meeting(world, find_body(&world->state, load->body));
    }
    record->asleep = 0;
    record->rest_time = 0.0f;
    return record;
}

/* On account of that body, or LS_NONE: those that meet the shape, or with NULL all. */
static void wake_near(ls_world *world, uint32_t body, const ls_shape_link *shape)
{
    const ls_table *table = &world->state.tables[LS_SECTION_DEFORMABLES];
    for (uint32_t slot = 0; slot < table->count; ++slot) {
        const ls_deformable_record *record = ls_table_slot(table, slot);
        if (record->rest_time == 0.0f && !record->asleep) continue;
        const ls_bounds bounds = ls_deformable_bounds(record, 0.0f);
        if (shape && !ls_bounds_meet_shape(&bounds, shape)) continue;
        ls_disturb_deformable(world, record->key);
        if (body != LS_NONE) ls_note_meeting(world, body);
    }
}

/* For a shape that is yet to be put within `reach` of that place. */
static void wake_within(ls_world *world, uint32_t body, uint32_t type, ls_position place, float reach)
{
    const ls_shape_link ball = {.bounds = bounds_centered(place, vec3_all(reach), 0.0f)};
    wake_near(world, body, type == LS_SHAPE_PLANE ? NULL : &ball);
}

static void wake_around_body(ls_world *world, uint64_t key)
{
    const ls_table *attachments = &world->state.tables[LS_SECTION_ATTACHMENTS];
    LS_EACH_SHAPE (shape, &world->state, find_body(&world->state, key))
        wake_near(world, find_body(&world->state, key), shape_link(&world->state, shape));
    for (uint32_t slot = 0; slot < attachments->count; ++slot) {
        const ls_attachment_record *attachment = ls_table_slot(attachments, slot);
        if (attachment->body != key) continue;
        ls_disturb_deformable(world, attachment->deformable);
        ls_note_meeting(world, find_body(&world->state, key));
    }
}

static void wake_at_new_place(ls_world *world, uint32_t body, ls_position place)
{
    LS_EACH_SHAPE (shape, &world->state, body)
        wake_within(world, body, shape_link(&world->state, shape)->type, place,
                    shape_link(&world->state, shape)->reach);
}

static void wake_at_new_shape(ls_world *world, const ls_shape_record *shape, const ls_asset *asset)
{
    ls_asset_info info = {.size = sizeof info};
    if (asset) ls_asset_get_info(asset, &info);
    const ls_vec3 corner = vec3_mul(vec3_max(vec3_abs(info.lower), vec3_abs(info.upper)), shape->scale);
    const uint32_t body = find_body(&world->state, shape->body);
    wake_within(world, body, shape->type, read_body(&world->state, body)->position,
                vec3_length(shape->position) + vec3_length(shape->half_extents) + shape->radius + vec3_length(corner));
}

void ls_deformables_before_command(ls_world *world, ls_command_type type, const ls_order *order)
{
    const uint64_t key = order->args.body.body;
    switch (type) {
    case LS_COMMAND_world_set_settings:
    case LS_COMMAND_world_set_layers_collide: wake_near(world, LS_NONE, NULL); break;
    case LS_COMMAND_body_set_pose:
        wake_around_body(world, key);
        wake_at_new_place(world, find_body(&world->state, key), order->args.pose.position);
        break;
    case LS_COMMAND_body_set_options:
    case LS_COMMAND_height_field_set_tile:
        wake_around_body(world, key);
        wake_at_new_place(world, find_body(&world->state, key),
                          read_body(&world->state, find_body(&world->state, key))->position);
        break;
    case LS_COMMAND_shape_set: wake_around_body(world, key); /* fall through */
    case LS_COMMAND_shape_create: wake_at_new_shape(world, &order->args.shape_create, order->asset); break;
    case LS_COMMAND_body_set_type:
    case LS_COMMAND_shape_destroy:
    case LS_COMMAND_destructible_damage:
    case LS_COMMAND_destructible_detach: wake_around_body(world, key); break;
    default: break;
    }
}

void ls_deformables_forget_body(ls_world *world, uint64_t key)
{
    ls_table *tables = world->state.tables;
    wake_around_body(world, key);
    ls_table_erase_where(&tables[LS_SECTION_ATTACHMENTS], offsetof(ls_attachment_record, body), &key, sizeof key);
    ls_table_erase_where(&tables[LS_SECTION_LOADS], offsetof(ls_load_record, body), &key, sizeof key);
}
