/* A proxy leans on, and hangs from, what cannot move. One that only the points hold up carries instead a point mass for
 * each body that weighs on it: if it took that for a mere force, a light boat with a cargo would bounce for ever. */
#include "modules/deformable/props.h"

#include "core/state/joint_parts.h"

/* Of a rider's mass, and of the spread of its contact. A proxy that is heavier than its body is unstable. */
#define RIDING_SHARE 0.8f
#define RIDING_SPREAD 0.5f

/* Of the surface of `other`, at `point` from that origin, in a substep. */
static ls_vec3 carried_by(const ls_point_run *run, const ls_body_record *other, ls_position origin, ls_vec3 point)
{
    const ls_vec3 turning = vec3_cross(other->angular_velocity, vec3_sub(point, body_center_from(other, origin)));
    return vec3_scale(vec3_add(other->velocity, turning), run->work.substep);
}

/* Writes one for each of the contact's points. */
static void props_of_contact(const ls_point_run *run, uint32_t body, uint32_t id, ls_prop *props)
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
    for (uint32_t i = 0; i < contact->point_count; ++i) {
        const ls_vec3 point =
            quat_rotate(base->rotation, vec3_add_scaled(vec3_add_scaled(contact->center, plane.y, contact->point_u[i]),
                                                        plane.z, contact->point_v[i]));
        props[i] = (ls_prop){.normal = vec3_scale(quat_rotate(base->rotation, contact->normal), rides ? 1.0f : -1.0f),
                             .arm = vec3_sub(point, body_center_from(own, rider->position)),
                             .moved = carried_by(run, other, rider->position, point),
                             .gap = contact->normal_impulse[i] > 0.0f ? 0.0f : contact->separation[i] + risen,
                             .friction = contact->friction};
    }
}

/* With no normal yet. */
static ls_prop prop_of_joint(const ls_point_run *run, uint32_t body, uint32_t id)
{
    const ls_state *state = &run->world->state;
    const uint32_t *bodies = constraint_link(state, LS_JOINTS, id)->bodies;
    const ls_body_record *b = read_body(state, bodies[1]), *other = read_body(state, bodies[bodies[0] == body]);
    const ls_vec3 point = quat_rotate(b->rotation, read_joint(state, id)->anchor_b);
    return (ls_prop){.arm = vec3_sub(point, body_center_from(read_body(state, body), b->position)),
                     .moved = carried_by(run, other, b->position, point)};
}

static void add_prop(ls_point_run *run, ls_proxy *proxy, ls_prop prop)
{
    if (proxy->prop_count == LS_MAX_PROPS) return;
    LS_SCRATCH_PUSH(run->world, props, prop);
    ++proxy->prop_count;
}

static void add_contact_props(ls_point_run *run, ls_proxy *proxy, uint32_t body, uint32_t id)
{
    ls_prop props[LS_MAX_POINTS];
    const uint32_t count = read_contact(&run->world->state, id)->point_count;
    props_of_contact(run, body, id, props);
    for (uint32_t i = 0; i < count; ++i) add_prop(run, proxy, props[i]);
}

/* A prop from either side, along each axis that the joint locks. */
static void add_joint_props(ls_point_run *run, ls_proxy *proxy, uint32_t body, uint32_t id)
{
    const ls_state *state = &run->world->state;
    const ls_joint_frame_record frame = ls_joint_frame_of(state, read_joint(state, id)->key);
    const ls_body_record *a = read_body(state, constraint_link(state, LS_JOINTS, id)->bodies[0]);
    const ls_mat3 axes = mat3_from_quat(quat_mul(a->rotation, frame.rotation_a));
    const ls_vec3 normals[] = {axes.x, vec3_neg(axes.x), axes.y, vec3_neg(axes.y), axes.z, vec3_neg(axes.z)};
    ls_prop prop = prop_of_joint(run, body, id);
    for (uint32_t i = 0; i < LS_COUNT_OF(normals); ++i) {
        prop.normal = normals[i];
        if (frame.locked >> (LS_AXIS_X + i / 2) & 1) add_prop(run, proxy, prop);
    }
}

/* `other` pressed there with that force. It rides if it did so from above, and its mass is what would press so. */
static void add_rider(ls_point_run *run, ls_proxy *proxy, ls_holds *holds, ls_prop prop, const ls_body_record *other,
                      float force)
{
    const ls_vec3 gravity = read_settings(&run->world->state)->tuning.gravity;
    const float fall = vec3_dot(gravity, prop.normal), least = 0.5f * vec3_length(gravity);
    if (fall <= least || force <= 0.0f || proxy->rider_count == LS_MAX_PROPS) return;
    const float slowed = float_max(fall - vec3_dot(other->acceleration, prop.normal), least);
    const float mass = RIDING_SHARE * float_min(force / slowed, 4.0f * other->mass);
    if (mass * proxy->inverse_mass < 1e-3f) return;
    prop.gap = prop.friction = 0.0f;
    prop.inverse_mass = 1.0f / mass;
    prop.gain = fall * run->work.substep * run->work.substep;
    LS_SCRATCH_PUSH(run->world, props, prop);
    ++proxy->rider_count;
    const ls_vec3 pressed = vec3_scale(prop.normal, mass * slowed);
    holds->riders.force = vec3_add(holds->riders.force, pressed);
    holds->riders.torque = vec3_add(holds->riders.torque, vec3_cross(prop.arm, pressed));
}

static void add_contact_riders(ls_point_run *run, ls_proxy *proxy, ls_holds *holds, uint32_t body, uint32_t edge)
{
    const ls_state *state = &run->world->state;
    const ls_contact_record *contact = read_contact(state, edge / 2);
    const uint32_t count = contact->point_count;
    const float force = contact->step_impulse * (float)read_settings(state)->tuning.rate;
    ls_prop props[LS_MAX_POINTS];
    ls_vec3 arm = vec3_all(0.0f), moved = vec3_all(0.0f);
    float total = 0.0f;
    props_of_contact(run, body, edge / 2, props);
    for (uint32_t i = 0; i < count; ++i) total += contact->normal_impulse[i];
    for (uint32_t i = 0; i < count; ++i) {
        const float share = contact->normal_impulse[i] * float_inverse(total);
        arm = vec3_add_scaled(arm, props[i].arm, share);
        moved = vec3_add_scaled(moved, props[i].moved, share);
    }
    for (uint32_t i = 0; i < count; ++i) {
        props[i].arm = vec3_add_scaled(arm, vec3_sub(props[i].arm, arm), RIDING_SPREAD);
        props[i].moved = vec3_add_scaled(moved, vec3_sub(props[i].moved, moved), RIDING_SPREAD);
        add_rider(run, proxy, holds, props[i], read_body(state, body_across(state, LS_CONTACTS, edge)),
                  force * contact->normal_impulse[i] * float_inverse(total));
    }
}

static void add_joint_rider(ls_point_run *run, ls_proxy *proxy, ls_holds *holds, uint32_t body, uint32_t edge)
{
    const uint32_t pinned = 7U << LS_AXIS_X;
    const ls_state *state = &run->world->state;
    const ls_tuning *tuning = &read_settings(state)->tuning;
    const ls_joint_record *joint = read_joint(state, edge / 2);
    if ((ls_joint_frame_of(state, joint->key).locked & pinned) != pinned) return;
    ls_prop prop = prop_of_joint(run, body, edge / 2);
    prop.normal = vec3_scale(tuning->gravity, float_inverse(vec3_length(tuning->gravity)));
    const float on_b = vec3_dot(joint->impulse, prop.normal) * (float)(tuning->rate * tuning->substeps);
    add_rider(run, proxy, holds, prop, read_body(state, body_across(state, LS_JOINTS, edge)),
              constraint_link(state, LS_JOINTS, edge / 2)->bodies[1] == body ? on_b : -on_b);
}

/* Lists by key the body's edges to dynamic bodies, or else to the rest. Returns whether it is held. */
static bool list_edges(ls_world *world, uint32_t body, bool to_dynamic)
{
    const ls_state *state = &world->state;
    bool is_held = false;
    deformable_scratch(world)->contacts.count = 0;
    LS_EACH_EDGE (edge, state, LS_JOINTS, body) {
        const uint32_t type = body_link(state, body_across(state, LS_JOINTS, edge))->type;
        if (constraint_link(state, LS_JOINTS, edge / 2)->broken || type == LS_BODY_ABSENT) continue;
        is_held = true;
        /* No contact's key begins with 0. */
        const ls_sort_item item = {{0, read_joint(state, edge / 2)->key}, edge};
        if ((type == LS_BODY_DYNAMIC) == to_dynamic) LS_SCRATCH_PUSH(world, contacts, item);
    }
    LS_EACH_EDGE (edge, state, LS_CONTACTS, body) {
        const ls_contact_record *contact = read_contact(state, edge / 2);
        if (!contact->point_count) continue;
        const bool is_dynamic = body_link(state, body_across(state, LS_CONTACTS, edge))->type == LS_BODY_DYNAMIC;
        is_held |= is_dynamic && contact->step_impulse > 0.0f;
        if (is_dynamic == to_dynamic)
            LS_SCRATCH_PUSH(world, contacts,
                            ls_record_sort_item(ls_section_layout(LS_SECTION_CONTACTS), contact, edge));
    }
    ls_list_sort(world, &deformable_scratch(world)->contacts);
    return is_held;
}

ls_holds ls_find_props(ls_point_run *run, ls_proxy *proxy, uint32_t body)
{
    const ls_sort_list *edges = &deformable_scratch(run->world)->contacts;
    ls_holds holds = {.is_held = list_edges(run->world, body, false)};
    proxy->first_prop = deformable_scratch(run->world)->props.count;
    for (uint32_t i = 0; i < edges->count; ++i)
        (edges->items[i].key[0] ? add_contact_props : add_joint_props)(run, proxy, body,
                                                                       (uint32_t)edges->items[i].value / 2);
    if (proxy->prop_count || !holds.is_held) return holds;
    list_edges(run->world, body, true);
    for (uint32_t i = 0; i < edges->count; ++i)
        (edges->items[i].key[0] ? add_contact_riders : add_joint_rider)(run, proxy, &holds, body,
                                                                        (uint32_t)edges->items[i].value);
    return holds;
}
