/* The contacts of a split step, as the caller sees them. */
#include "core/base/float_mode.h"
#include "core/world/commands.h"

_Static_assert(LS_MAX_CONTACT_POINTS == LS_MAX_POINTS, "a contact is a manifold");

ls_contact ls_describe_contact(const ls_state *state, uint32_t id)
{
    const ls_contact_record *record = read_contact(state, id);
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, id);
    const ls_body_record *base = read_body(state, link->bodies[0]), *rider = read_body(state, link->bodies[1]);
    const ls_vec3 normal = quat_rotate(base->rotation, record->normal);
    const bool on_triangles = read_shape(state, link->shapes[1 - link->base_is_b])->type >= LS_SHAPE_MESH;
    ls_contact contact = {.a = {{record->body_a}, record->shape_a},
                          .b = {{record->body_b}, record->shape_b},
                          .part = record->part,
                          .point_count = record->point_count,
                          .normal = vec3_stored(record->base_is_b ? vec3_neg(normal) : normal),
                          .friction = record->friction,
                          .restitution = record->restitution,
                          .triangle = on_triangles ? record->feature : LS_NO_TRIANGLE,
                          .material = record->material};

    /* The manifold may be some steps old: the rider has carried its points on since then. */
    const ls_vec3 ride = quat_unrotate(base->rotation, position_difference(rider->position, base->position));
    const ls_vec3 shift = vec3_sub(ride, record->reference_position);
    const ls_quat turn =
        quat_mul(quat_mul(quat_conjugate(base->rotation), rider->rotation), quat_conjugate(record->reference_rotation));
    const ls_mat3 axes = mat3_around(record->normal);
    for (uint32_t i = 0; i < record->point_count; ++i) {
        const ls_vec3 found =
            vec3_add(record->center, mat3_apply(axes, vec3_of(0.0f, record->point_u[i], record->point_v[i])));
        const float parted = vec3_dot(vec3_add(shift, quat_displace(turn, found)), record->normal);
        const ls_vec3 on_base = vec3_add_scaled(found, record->normal, -vec3_dot(shift, record->normal));
        const ls_vec3 midway = vec3_add_scaled(on_base, record->normal, 0.5f * parted);
        contact.points[i] = position_plus(rider->position, quat_rotate(base->rotation, midway));
        contact.separations[i] = float_stored(record->separation[i] + parted);
    }
    return contact;
}

/* The bookkeeper has finished with its array, which ls_world_reserve has made large enough. */
static bool note(ls_world *world, uint32_t id)
{
    const ls_table *table = &world->state.tables[LS_SECTION_CONTACTS];
    return !constraint_link(&world->state, LS_CONTACTS, id)->point_count || !ls_table_is_awake(table, id) ||
           contact_is_hidden(ls_table_read(table, id)) ||
           LS_PUSH(ls_world_allocator(world), world->books.uncoloured,
                   ls_record_sort_item(table->layout, ls_table_read(table, id), id));
}

static ls_result gather(ls_world *world, const ls_body *bodies, uint32_t body_count)
{
    const ls_table *table = &world->state.tables[LS_SECTION_CONTACTS];
    bool room = true;
    world->books.uncoloured.count = 0;
    for (uint32_t slot = table->resting; !bodies && slot < table->count; ++slot)
        room = room && note(world, table->id_at[slot]);
    for (uint32_t i = 0, body; bodies && i < body_count; ++i) {
        LS_TRY(ls_find_body(world, bodies[i].key, &body));
        LS_EACH_EDGE (edge, &world->state, LS_CONTACTS, body) room = room && note(world, edge / 2);
    }
    const uint64_t to_sort_in = 2 * (uint64_t)world->books.uncoloured.count;
    if (room && LS_RESERVE(ls_world_allocator(world), world->books.uncoloured, to_sort_in)) return LS_OK;
    return LS_OUT_OF_MEMORY(&world->error);
}

static LS_NOINLINE uint32_t write_in_order(ls_world *world, ls_contact *contacts, uint32_t capacity)
{
    ls_sort_item *items = world->books.uncoloured.items;
    const uint32_t found = world->books.uncoloured.count;
    uint32_t count = 0;
    if (found) ls_sort(items, items + found, found);
    for (uint32_t i = 0; i < found; ++i) {
        if (i && items[i].value == items[i - 1].value) continue; /* both its bodies were chosen */
        if (count < capacity) contacts[count] = ls_describe_contact(&world->state, (uint32_t)items[i].value);
        ++count;
    }
    return count;
}

ls_result ls_world_contacts(ls_world *world, const ls_body *bodies, uint32_t body_count, ls_contact *contacts,
                            uint32_t capacity, uint32_t *count)
{
    if (count) *count = 0;
    LS_TRY(ls_world_check_phase(world, LS_COLLIDED));
    if (!count || (capacity && !contacts)) return LS_FAIL(&world->error, LS_ERROR_INVALID, "contacts or count is NULL");
    LS_TRY(gather(world, bodies, body_count));
    const ls_float_mode mode = ls_float_mode_enter();
    *count = write_in_order(world, contacts, capacity);
    ls_float_mode_leave(mode);
    return LS_OK;
}
