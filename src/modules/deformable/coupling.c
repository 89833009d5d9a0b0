/* A deformable is stepped before the bodies, against proxies of them that its points can push. What a proxy took is
 * then given to its body, as a force for the solver.
 *
 * A proxy has to foresee what else will act on its body. It leans on, and hangs from, what cannot move. Joints and
 * dynamic bodies are taken to do as they did in the last step. */
#include "core/state/joint_parts.h"
#include "modules/deformable/scratch.h"

typedef struct wrench {
    ls_vec3 force, torque;
} wrench;

static ls_vec3 center_of(const ls_body_record *body, ls_position origin)
{
    return vec3_add(position_difference(body->position, origin), quat_rotate(body->rotation, body->center));
}

static void add_props(ls_point_run *run, ls_proxy *proxy, uint32_t body, uint32_t id)
{
    const ls_state *state = &run->world->state;
    const ls_contact_record *contact = read_contact(state, id);
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, id);
    const ls_body_record *base = read_body(state, link->bodies[0]), *rider = read_body(state, link->bodies[1]);
    const bool rides = link->bodies[1] == body;
    const ls_body_record *own = rides ? rider : base, *other = rides ? base : rider;
    const ls_mat3 plane = mat3_around(contact->normal);
    const ls_vec3 seen = quat_unrotate(base->rotation, position_difference(rider->position, base->position));
    const float risen = vec3_dot(contact->normal, vec3_sub(seen, contact->reference_position));
    for (uint32_t i = 0; i < contact->point_count && proxy->prop_count < LS_MAX_PROPS; ++i, ++proxy->prop_count) {
        const ls_vec3 point =
            quat_rotate(base->rotation, vec3_add_scaled(vec3_add_scaled(contact->center, plane.y, contact->point_u[i]),
                                                        plane.z, contact->point_v[i]));
        const ls_vec3 carried = vec3_add(
            other->velocity, vec3_cross(other->angular_velocity, vec3_sub(point, center_of(other, rider->position))));
        const ls_prop prop = {vec3_scale(quat_rotate(base->rotation, contact->normal), rides ? 1.0f : -1.0f),
                              vec3_sub(point, center_of(own, rider->position)), vec3_scale(carried, run->work.substep),
                              contact->normal_impulse[i] > 0.0f ? 0.0f : contact->separation[i] + risen,
                              contact->friction};
        LS_SCRATCH_PUSH(run->world, props, prop);
    }
}

/* A prop from either side, along each axis that the joint locks. */
static void add_joint_props(ls_point_run *run, ls_proxy *proxy, uint32_t body, uint32_t id)
{
    const ls_state *state = &run->world->state;
    const ls_joint_record *joint = read_joint(state, id);
    const ls_joint_frame_record frame = ls_joint_frame_of(state, joint->key);
    const uint32_t *bodies = constraint_link(state, LS_JOINTS, id)->bodies;
    const ls_body_record *a = read_body(state, bodies[0]), *b = read_body(state, bodies[1]);
    const ls_body_record *own = bodies[0] == body ? a : b, *other = bodies[0] == body ? b : a;
    const ls_vec3 point = quat_rotate(b->rotation, joint->anchor_b);
    const ls_vec3 carried =
        vec3_add(other->velocity, vec3_cross(other->angular_velocity, vec3_sub(point, center_of(other, b->position))));
    const ls_mat3 axes = mat3_from_quat(quat_mul(a->rotation, frame.rotation_a));
    const ls_vec3 normals[] = {axes.x, vec3_neg(axes.x), axes.y, vec3_neg(axes.y), axes.z, vec3_neg(axes.z)};
    for (uint32_t i = 0; i < LS_COUNT_OF(normals) && proxy->prop_count < LS_MAX_PROPS; ++i) {
        if (!(frame.locked >> (LS_AXIS_X + i / 2) & 1)) continue;
        const ls_prop prop = {normals[i], vec3_sub(point, center_of(own, b->position)),
                              vec3_scale(carried, run->work.substep), 0.0f, 0.0f};
        LS_SCRATCH_PUSH(run->world, props, prop);
        ++proxy->prop_count;
    }
}

/* Returns whether a joint or a dynamic body acts on it. */
static bool find_props(ls_point_run *run, ls_proxy *proxy, uint32_t body)
{
    const ls_state *state = &run->world->state;
    ls_deformable_scratch *scratch = deformable_scratch(run->world);
    bool is_held = false;
    scratch->contacts.count = 0;
    LS_EACH_EDGE (edge, state, LS_JOINTS, body) {
        if (constraint_link(state, LS_JOINTS, edge / 2)->broken) continue;
        is_held = true;
        /* No contact's key begins with 0. */
        const ls_sort_item item = {{0, read_joint(state, edge / 2)->key}, edge / 2};
        if (body_link(state, body_across(state, LS_JOINTS, edge))->type < LS_BODY_DYNAMIC)
            LS_SCRATCH_PUSH(run->world, contacts, item);
    }
    LS_EACH_EDGE (edge, state, LS_CONTACTS, body) {
        const ls_contact_record *contact = read_contact(state, edge / 2);
        if (!contact->point_count) continue;
        if (body_link(state, body_across(state, LS_CONTACTS, edge))->type == LS_BODY_DYNAMIC)
            is_held |= contact->step_impulse > 0.0f;
        else
            LS_SCRATCH_PUSH(run->world, contacts,
                            ls_record_sort_item(ls_section_layout(LS_SECTION_CONTACTS), contact, edge / 2));
    }
    ls_list_sort(run->world, &scratch->contacts);
    proxy->first_prop = scratch->props.count;
    for (uint32_t i = 0; i < scratch->contacts.count; ++i)
        (scratch->contacts.items[i].key[0] ? add_props : add_joint_props)(run, proxy, body,
                                                                          (uint32_t)scratch->contacts.items[i].value);
    return is_held;
}

static bool is_waiting(const ls_deformable_scratch *scratch, uint64_t deformable)
{
    for (uint32_t i = 0; i < scratch->waiting.count; ++i)
        if (scratch->waiting.items[i] == deformable) return true;
    return false;
}

/* The last step's loads on a body: of the run's deformable, or else of those that have yet to be stepped. */
static wrench old_loads_on(const ls_point_run *run, uint64_t body, bool own)
{
    const ls_deformable_scratch *scratch = deformable_scratch(run->world);
    const ls_load_record *loads = scratch->old_loads.items;
    uint32_t at = 0;
    for (uint32_t end = scratch->old_loads.count; at < end;) {
        const uint32_t middle = at + (end - at) / 2;
        if (loads[middle].body < body)
            at = middle + 1;
        else
            end = middle;
    }
    wrench sum = {vec3_all(0.0f), vec3_all(0.0f)};
    for (; at < scratch->old_loads.count && loads[at].body == body; ++at)
        if (own ? loads[at].deformable == run->record->key : is_waiting(scratch, loads[at].deformable))
            sum = (wrench){vec3_add(sum.force, loads[at].force), vec3_add(sum.torque, loads[at].torque)};
    return sum;
}

static void foresee(const ls_point_run *run, ls_proxy *proxy, const ls_body_record *body, bool is_held)
{
    const ls_vec3 gravity = vec3_scale(read_settings(&run->world->state)->tuning.gravity, body->options.gravity_scale);
    const wrench loads = old_loads_on(run, body->key, is_held);
    ls_vec3 linear =
        vec3_mul(vec3_add_scaled(vec3_add(body->force, loads.force), gravity, body->mass), proxy->mobility);
    ls_vec3 angular = sym3_apply(proxy->inverse_inertia, vec3_add(body->torque, loads.torque));
    if (is_held) {
        /* More than would balance the load and the weight was a blow, and is not expected again. */
        const ls_vec3 pushed = vec3_mul(loads.force, proxy->mobility);
        const ls_vec3 twisted = sym3_apply(proxy->inverse_inertia, loads.torque);
        const float weight = 2.0f * vec3_length(gravity);
        linear = no_longer_than(vec3_sub(body->acceleration, pushed), vec3_length(pushed) + weight);
        angular = no_longer_than(vec3_sub(body->angular_acceleration, twisted),
                                 vec3_length(twisted) + weight * float_inverse(body->reach));
    }
    const float square = run->work.substep * run->work.substep;
    proxy->gain = vec3_stored(vec3_scale(linear, square));
    proxy->angular_gain = vec3_stored(vec3_scale(angular, square));
}

void ls_note_meeting(ls_world *world, uint32_t body)
{
    ls_note_influence(world, body, LS_NONE);
    if (body_link(&world->state, body)->type == LS_BODY_DYNAMIC) ls_note_influence(world, LS_NONE, body);
}

uint32_t ls_add_proxy(ls_point_run *run, uint32_t body)
{
    ls_proxy proxy = {.rotation = quat_identity()};
    ls_proxy_owner owner = {body, false};
    const ls_body_record *record = body == LS_NONE ? NULL : read_body(&run->world->state, body);
    if (record) {
        proxy.rotation = record->rotation;
        proxy.center = center_of(record, run->record->origin);
        proxy.moved = vec3_scale(record->velocity, run->work.substep);
        proxy.turned = vec3_scale(record->angular_velocity, run->work.substep);
        proxy.reach = record->reach;
    }
    if (record && record->type == LS_BODY_DYNAMIC) {
        const ls_vec3 inertia = record->inertia;
        const ls_mat3 axes = mat3_from_quat(quat_mul(record->rotation, record->inertia_rotation));
        proxy.inverse_mass = 1.0f / record->mass;
        proxy.mobility = vec3_scale(body_free_axes(record, LS_BODY_LOCK_X), proxy.inverse_mass);
        proxy.inverse_inertia =
            sym3_locked(sym3_from_axes(axes, vec3_of(1.0f / inertia.x, 1.0f / inertia.y, 1.0f / inertia.z)),
                        body_free_axes(record, LS_BODY_LOCK_TURN_X));
        const bool is_held = find_props(run, &proxy, body);
        foresee(run, &proxy, record, is_held);
        owner.is_free = !is_held && !proxy.prop_count;
        run->has_dynamic_proxies = true;
    }
    LS_SCRATCH_PUSH(run->world, proxies, proxy);
    LS_SCRATCH_PUSH(run->world, owners, owner);
    return deformable_scratch(run->world)->proxies.count - 1;
}

static void add_to(ls_vec3 *total, ls_vec3 more, float most)
{
    *total = vec3_stored_within(vec3_add(*total, vec3_stored(more)), most);
}

/* A force spread over the step would leave a body that was struck early behind its proxy, among the points. So a free
 * one gets as much of the impulse at once as brings it to the same place. */
static void load_body(const ls_point_run *run, const ls_proxy *proxy, ls_proxy_owner owner, ls_load_record load)
{
    ls_body_record *body = write_body(&run->world->state, owner.body);
    const ls_tuning *tuning = &read_settings(&run->world->state)->tuning;
    const float substeps = (float)u32_max(tuning->substeps, body->options.substeps);
    if (owner.is_free && substeps > 1.0f && tuning->solver == LS_SOLVER_TGS) {
        const float scale = 2.0f * substeps / ((substeps - 1.0f) * run->work.substep);
        /* Under a steady force, fewer substeps go a little farther. */
        const float own = (float)run->substeps, lag = (substeps / own - 1.0f) / ((substeps - 1.0f) * run->work.substep);
        const ls_vec3 gained = vec3_add_scaled(proxy->push, proxy->gain, own * body->mass);
        const ls_vec3 impulse = vec3_add_scaled(vec3_scale(proxy->early_push, scale), gained, lag);
        const ls_vec3 spin = vec3_add_scaled(vec3_scale(proxy->early_twist, scale), proxy->twist, lag);
        add_to(&body->velocity, vec3_mul(impulse, proxy->mobility), LS_MAX_VELOCITY);
        add_to(&body->angular_velocity, sym3_apply(proxy->inverse_inertia, spin), LS_MAX_VELOCITY);
        load.force = vec3_add_scaled(load.force, impulse, -(float)tuning->rate);
        load.torque = vec3_add_scaled(load.torque, spin, -(float)tuning->rate);
    }
    add_to(&body->force, load.force, LS_MAX_FORCE);
    add_to(&body->torque, load.torque, LS_MAX_FORCE);
    if (!ls_deformable_is_ready_to_sleep(&run->world->state, run->record))
        body->wake_counter = float_max(body->wake_counter, 1.5f / (float)tuning->rate);
}

/* Those on sleepers stay, as it has not pushed them. */
static void drop_loads(ls_point_run *run)
{
    ls_state *state = &run->world->state;
    const ls_deformable_scratch *scratch = deformable_scratch(run->world);
    const ls_list_span span = ls_list_find(&scratch->bearings, run->record->key);
    for (uint32_t i = span.first; i < span.end; ++i) {
        const ls_load_record *load = &scratch->old_loads.items[scratch->bearings.items[i].value];
        const ls_list_span proxies = ls_list_find(&scratch->bodies, load->body);
        if (proxies.first < proxies.end || !read_body(state, find_body(state, load->body))->asleep)
            ls_table_erase(&state->tables[LS_SECTION_LOADS], load);
    }
}

void ls_load_bodies(ls_point_run *run)
{
    ls_world *world = run->world;
    ls_deformable_scratch *scratch = deformable_scratch(world);
    const ls_waker waker = world_waker(world);
    const float to_force = (float)read_settings(&world->state)->tuning.rate / run->work.substep;
    ls_table *loads = &world->state.tables[LS_SECTION_LOADS];
    drop_loads(run);
    if (!run->has_dynamic_proxies) return;
    run->executor->fetch(run->executor, scratch->proxies.items, run->work.proxies,
                         scratch->proxies.count * sizeof(ls_proxy));
    scratch->failed |= run->executor->failed ||
                       !ls_table_reserve(loads, ls_world_allocator(world), loads->count + scratch->proxies.count);
    for (uint32_t i = 1; i < scratch->proxies.count && !scratch->failed; ++i) {
        const ls_proxy *proxy = &scratch->proxies.items[i];
        const ls_proxy_owner owner = scratch->owners.items[i];
        if (!proxy->touched) continue;
        const ls_load_record load = {read_body(&world->state, owner.body)->key, run->record->key,
                                     vec3_stored_within(vec3_scale(proxy->push, to_force), LS_MAX_FORCE),
                                     vec3_stored_within(vec3_scale(proxy->twist, to_force), LS_MAX_FORCE)};
        ls_table_put(loads, &load);
        ls_wake(&waker, owner.body);
        load_body(run, proxy, owner, load);
    }
}
