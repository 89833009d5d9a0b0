/* Placing, pushing and attaching the points of a deformable of any kind. */
#include "core/geometry/convex.h"
#include "modules/deformable/scratch.h"

typedef struct push_args {
    uint64_t deformable;
    ls_position center;
    float radius;
    ls_vec3 velocity;
    float outward;
} push_args;

typedef struct attach_args {
    uint64_t deformable;
    uint32_t point;
    float compliance;
    uint64_t body;
    ls_position anchor;
} attach_args;

ls_vec3 ls_parcel_position(const ls_deformable_record *deformable, const ls_point_parcel *parcel, uint32_t at)
{
    return vec3_stored(vec3_add(position_difference(parcel->origin, deformable->origin), parcel->position[at]));
}

ls_result ls_check_parcel(ls_world *world, const ls_point_parcel *parcel, float range)
{
    const ls_deformable_record *record = find_deformable(&world->state, parcel->deformable);
    for (uint32_t i = 0; i < parcel->count; ++i)
        if (vec3_highest(vec3_abs(ls_parcel_position(record, parcel, i))) > range)
            return LS_FAIL(&world->error, LS_ERROR_INVALID, "a point is over %g m from the deformable's origin",
                           (double)range);
    return LS_OK;
}

ls_result ls_submit_parcels(ls_world *world, ls_command_type type, ls_point_parcel like, uint32_t stride,
                            uint32_t count, const ls_vec3 *positions, const ls_vec3 *velocities)
{
    LS_TRY(ls_world_check_writable(world));
    if (count && !positions) return LS_FAIL(&world->error, LS_ERROR_INVALID, "the positions are NULL");
    if (count > LS_MAX_DEFORMABLE_POINTS)
        return LS_FAIL(&world->error, LS_ERROR_LIMIT, "a deformable has at most %d points", LS_MAX_DEFORMABLE_POINTS);
    for (int rehearsing = !world_is_running(world); rehearsing >= 0; --rehearsing)
        for (uint32_t block = 0; block < blocks_for(count); ++block) {
            const uint32_t first = block * LS_BLOCK_POINTS;
            ls_point_parcel parcel = like;
            parcel.first += block * stride;
            parcel.count = u32_min(count - first, LS_BLOCK_POINTS);
            memcpy(parcel.position, positions + first, parcel.count * sizeof *positions);
            if (velocities) memcpy(parcel.velocity, velocities + first, parcel.count * sizeof *velocities);
            ls_order order = {0};
            memcpy(&order.args, &parcel, sizeof parcel);
            LS_TRY(rehearsing ? ls_rehearse(world, type, &order) : ls_submit(world, type, &order));
        }
    return LS_OK;
}

static ls_result check_points(ls_world *world, const ls_order *order, uint32_t first, uint32_t count)
{
    LS_TRY(ls_check_deformable_is(world, order, LS_NONE));
    const uint32_t points = find_deformable(&world->state, order->args.fields[0])->point_count;
    if ((uint64_t)first + count <= points) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "there is no point %u: it has %u", u32_max(first, points),
                   points);
}

static ls_result check_set_points(ls_world *world, ls_order *order)
{
    ls_point_parcel parcel;
    memcpy(&parcel, &order->args, sizeof parcel);
    LS_TRY(check_points(world, order, parcel.first, parcel.count));
    return ls_check_parcel(world, &parcel, LS_MAX_POINT_OFFSET);
}

static void do_set_points(ls_world *world, const ls_order *order)
{
    ls_point_parcel parcel;
    memcpy(&parcel, &order->args, sizeof parcel);
    ls_deformable_record *record = ls_disturb_deformable(world, parcel.deformable);
    for (uint32_t i = 0, number = parcel.first; i < parcel.count; ++i, ++number) {
        ls_point_block *block = write_block(&world->state, record->key, number / LS_BLOCK_POINTS);
        const ls_vec3 position = ls_parcel_position(record, &parcel, i);
        block->position[number % LS_BLOCK_POINTS] = position;
        block->velocity[number % LS_BLOCK_POINTS] = parcel.velocity[i];
        ls_cover_point(record, position, parcel.velocity[i]);
    }
}

static ls_result check_push(ls_world *world, ls_order *order)
{
    return ls_check_deformable_is(world, order, LS_NONE);
}

static void do_push(ls_world *world, const ls_order *order)
{
    push_args args;
    memcpy(&args, &order->args, sizeof args);
    ls_deformable_record *record = ls_disturb_deformable(world, args.deformable);
    const ls_vec3 center = position_difference(args.center, record->origin);
    for (uint32_t number = 0; number < blocks_for(record->point_count); ++number) {
        ls_point_block *block = write_block(&world->state, record->key, number);
        for (uint32_t i = 0; i < u32_min(record->point_count - number * LS_BLOCK_POINTS, LS_BLOCK_POINTS); ++i) {
            const ls_vec3 way = vec3_sub(block->position[i], center);
            const float distance = vec3_length(way);
            if (distance > args.radius) continue;
            const ls_vec3 more = vec3_add_scaled(args.velocity, vec3_scale(way, float_inverse(distance)), args.outward);
            block->velocity[i] = vec3_stored_within(vec3_add(block->velocity[i], more), LS_MAX_POINT_SPEED);
            ls_cover_point(record, block->position[i], block->velocity[i]);
        }
    }
}

static ls_attachment_record attachment_from(const ls_state *state, const ls_order *order)
{
    attach_args args;
    memcpy(&args, &order->args, sizeof args);
    ls_attachment_record record = {
        .deformable = args.deformable, .point = args.point, .compliance = args.compliance, .body = args.body};
    const ls_body_record *body = find_record(state, LS_SECTION_BODIES, &args.body);
    if (body)
        record.anchor = vec3_stored(quat_unrotate(body->rotation, position_difference(args.anchor, body->position)));
    else
        record.place = args.anchor;
    return record;
}

static ls_result check_attach(ls_world *world, ls_order *order)
{
    const ls_attachment_record wanted = attachment_from(&world->state, order);
    LS_TRY(check_points(world, order, wanted.point, 1));
    if (!ls_kind_of(find_deformable(&world->state, wanted.deformable)->kind)->model)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "particles cannot be attached");
    if (wanted.body) LS_TRY(ls_find_body(world, wanted.body, &order->bodies[0]));
    if (vec3_highest(vec3_abs(wanted.anchor)) > LS_MAX_SHAPE_SIZE)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "the anchor is over 10 km from its body");
    return ls_world_make_room(world, LS_SECTION_ATTACHMENTS, 1);
}

static void do_attach(ls_world *world, const ls_order *order)
{
    const ls_attachment_record record = attachment_from(&world->state, order);
    ls_disturb_deformable(world, record.deformable);
    if (record.body) ls_note_meeting(world, order->bodies[0]);
    ls_table_put(&world->state.tables[LS_SECTION_ATTACHMENTS], &record);
}

static ls_result check_detach(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_deformable_is(world, order, LS_NONE));
    if (find_record(&world->state, LS_SECTION_ATTACHMENTS, &order->args)) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "that point is not attached");
}

static void do_detach(ls_world *world, const ls_order *order)
{
    ls_disturb_deformable(world, order->args.fields[0]);
    ls_table_erase(&world->state.tables[LS_SECTION_ATTACHMENTS], &order->args);
}

#define SPEED(member) LS_FIELD_IN(push_args, member, FLOAT, -LS_MAX_POINT_SPEED, LS_MAX_POINT_SPEED)
#define POINT LS_FIELD(attach_args, deformable, U64), LS_FIELD(attach_args, point, U32)

static const ls_field deformable_set_points_fields[] = {LS_PARCEL_FIELDS("first")};
static const ls_field deformable_push_fields[] = {
    LS_FIELD(push_args, deformable, U64), LS_FIELD(push_args, center, FIXED),
    LS_FIELD_IN(push_args, radius, FLOAT, 0, FLT_MAX), SPEED(velocity), SPEED(outward)};
static const ls_field deformable_attach_fields[] = {POINT, LS_FIELD_IN(attach_args, compliance, FLOAT, 0, 1e6f),
                                                    LS_FIELD(attach_args, body, U64),
                                                    LS_FIELD(attach_args, anchor, FIXED)};
static const ls_field deformable_detach_fields[] = {POINT};

LS_DEFORMABLE_COMMAND(deformable_set_points, ls_point_parcel, velocity, check_set_points, do_set_points);
LS_DEFORMABLE_COMMAND(deformable_push, push_args, outward, check_push, do_push);
LS_DEFORMABLE_COMMAND(deformable_attach, attach_args, anchor, check_attach, do_attach);
LS_DEFORMABLE_COMMAND(deformable_detach, attach_args, point, check_detach, do_detach);

ls_result ls_deformable_set_points(ls_world *world, ls_deformable deformable, uint32_t first, uint32_t count,
                                   ls_position origin, const ls_vec3 *positions, const ls_vec3 *velocities)
{
    const ls_point_parcel like = {.deformable = deformable.key, .origin = origin, .first = first};
    return ls_submit_parcels(world, LS_COMMAND_deformable_set_points, like, LS_BLOCK_POINTS, count, positions,
                             velocities);
}

ls_result ls_deformable_push(ls_world *world, ls_deformable deformable, ls_position center, float radius,
                             ls_vec3 velocity, float outward)
{
    const push_args args = {deformable.key, center, radius, velocity, outward};
    return ls_submit_args(world, LS_COMMAND_deformable_push, &args, sizeof args);
}

ls_result ls_deformable_attach(ls_world *world, ls_deformable deformable, uint32_t point, ls_body body,
                               ls_position anchor, float compliance)
{
    const attach_args args = {deformable.key, point, compliance, body.key, anchor};
    return ls_submit_args(world, LS_COMMAND_deformable_attach, &args, sizeof args);
}

ls_result ls_deformable_detach(ls_world *world, ls_deformable deformable, uint32_t point)
{
    const attach_args args = {.deformable = deformable.key, .point = point};
    return ls_submit_args(world, LS_COMMAND_deformable_detach, &args, sizeof args);
}
