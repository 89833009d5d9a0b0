/* A deformable is stepped before the bodies, against proxies of them that its points can push. What a proxy took is
 * then given to its body, as a force for the solver.
 *
 * A proxy has to foresee what else will act on its body. It has props for what cannot move, and for what rides on
 * it. All else is taken to do as it did in the last step. */
#include "modules/deformable/props.h"

static bool is_waiting(const ls_deformable_scratch *scratch, uint64_t deformable)
{
    for (uint32_t i = 0; i < scratch->waiting.count; ++i)
        if (scratch->waiting.items[i] == deformable) return true;
    return false;
}

/* The last step's loads on a body: of the run's deformable, or else of those that have yet to be stepped. */
static ls_wrench old_loads_on(const ls_point_run *run, uint64_t body, bool own)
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
    ls_wrench sum = {vec3_all(0.0f), vec3_all(0.0f)};
    for (; at < scratch->old_loads.count && loads[at].body == body; ++at)
        if (own ? loads[at].deformable == run->record->key : is_waiting(scratch, loads[at].deformable))
            sum = (ls_wrench){vec3_add(sum.force, loads[at].force), vec3_add(sum.torque, loads[at].torque)};
    return sum;
}

static void foresee(const ls_point_run *run, ls_proxy *proxy, const ls_body_record *body, ls_holds holds)
{
    const ls_vec3 gravity = vec3_scale(read_settings(&run->world->state)->tuning.gravity, body->options.gravity_scale);
    const ls_wrench loads = old_loads_on(run, body->key, holds.is_held);
    ls_vec3 linear =
        vec3_mul(vec3_add_scaled(vec3_add(body->force, loads.force), gravity, body->mass), proxy->mobility);
    ls_vec3 angular = sym3_apply(proxy->inverse_inertia, vec3_add(body->torque, loads.torque));
    if (holds.is_held) {
        /* More than would balance the load and the weight was a blow, and is not expected again. */
        const ls_vec3 pushed = vec3_mul(loads.force, proxy->mobility);
        const ls_vec3 twisted = sym3_apply(proxy->inverse_inertia, loads.torque);
        const ls_vec3 ridden = vec3_mul(holds.riders.force, proxy->mobility);
        const ls_vec3 rocked = sym3_apply(proxy->inverse_inertia, holds.riders.torque);
        const float weight = 2.0f * vec3_length(gravity);
        linear = no_longer_than(vec3_sub(vec3_sub(body->acceleration, pushed), ridden), vec3_length(pushed) + weight);
        angular = no_longer_than(vec3_sub(vec3_sub(body->angular_acceleration, twisted), rocked),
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
        proxy.center = body_center_from(record, run->record->origin);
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
        const ls_holds holds = ls_find_props(run, &proxy, body);
        foresee(run, &proxy, record, holds);
        owner.is_free = !holds.is_held && !proxy.prop_count;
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
