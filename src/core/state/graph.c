#include "core/state/graph.h"

#include "core/geometry/cast/piece.h"
#include "core/geometry/solid/solid.h"
#include "core/geometry/surface.h"

void ls_link_body_options(ls_state *state, uint32_t id)
{
    const ls_body_options *options = &read_body(state, id)->options;
    ls_body_link *link = body_link(state, id);
    link->flags = options->flags;
    link->substeps = (uint8_t)options->substeps;
    link->iterations = (uint8_t)options->iterations;
}

void ls_link_body(ls_state *state, uint32_t id)
{
    const ls_body_record *body = read_body(state, id);
    *body_link(state, id) = (ls_body_link){.first_shape = LS_NONE,
                                           .first_edge = {LS_NONE, LS_NONE},
                                           .type = (uint8_t)body_role(body),
                                           .awake = body_is_awake(body)};
    ls_link_body_options(state, id);
}

ls_geometry ls_shape_geometry(const ls_shape_record *shape, const ls_asset *asset)
{
    return (ls_geometry){.type = shape->type,
                         .radius = shape->radius,
                         .half_extents = shape->half_extents,
                         .hull = asset ? ls_asset_hull(asset) : NULL,
                         .surface = asset ? ls_asset_surface(asset, shape->type) : NULL,
                         .scaled = shape->scale.x != 1.0f || shape->scale.y != 1.0f || shape->scale.z != 1.0f,
                         .scale = shape->scale};
}

static uint16_t flag_if(bool condition, uint16_t flag)
{
    return condition ? flag : 0;
}

static void update_shape_flags(ls_state *state, uint32_t id)
{
    const ls_shape_record *shape = read_shape(state, id);
    ls_shape_link *link = shape_link(state, id);
    const ls_body_link *body = body_link(state, link->body);
    const ls_vec3 off = vec3_add(vec3_abs(shape->position), vec3_abs(quat_vector(shape->rotation)));
    link->flags =
        (link->flags & LS_SHAPE_IS_UNPAIRED) | flag_if(body->awake, LS_SHAPE_IS_AWAKE) |
        flag_if(body->type == LS_BODY_DYNAMIC, LS_SHAPE_IS_DYNAMIC) |
        flag_if(body->type == LS_BODY_STATIC, LS_SHAPE_IS_STATIC) |
        flag_if(body->type == LS_BODY_ABSENT, LS_SHAPE_IS_ABSENT | LS_SHAPE_IS_INERT) |
        flag_if(shape->flags & (LS_SHAPE_NO_SIMULATION | LS_SHAPE_CHARACTERS_ONLY), LS_SHAPE_IS_INERT) |
        flag_if(shape->flags & LS_SHAPE_SENSOR || body->flags & LS_BODY_REPORT_IMMOVABLE, LS_SHAPE_IS_WATCHFUL) |
        flag_if(shape->type == LS_SHAPE_PLANE, LS_SHAPE_IS_PLANE) |
        flag_if(type_is_open(shape->type), LS_SHAPE_IS_OPEN) |
        flag_if(!(off.x + off.y + off.z > 0.0f), LS_SHAPE_IS_CENTERED);
}

void ls_link_shape(ls_state *state, uint32_t id)
{
    const ls_shape_record *shape = read_shape(state, id);
    ls_shape_link *link = shape_link(state, id);
    ls_asset_entry *entry = ls_asset_set_find(&state->archive->assets, shape->asset);
    if (entry) {
        ++entry->uses;
        ++entry->live_uses;
    }
    link->body = find_body(state, shape->body);
    update_shape_flags(state, id);
    link->type = (uint16_t)shape->type;
    link->geometry = ls_shape_geometry(shape, entry ? entry->asset : NULL);
    const float offset = vec3_length(shape->position);
    link->reach = shape->type == LS_SHAPE_PLANE ? FLT_MAX : offset + ls_geometry_reach(&link->geometry);
    link->thickness = type_is_convex(shape->type) ? ls_geometry_thickness(&link->geometry) : 0.0f;
    if (shape->type == LS_SHAPE_SOLID_MESH) link->thickness = ls_solid_size_of(&link->geometry).thickness;
    link->swing = shape->type == LS_SHAPE_SPHERE && !(offset > 0.0f) ? 0.0f : link->reach;

    uint32_t *place = &body_link(state, link->body)->first_shape;
    while (*place != LS_NONE && read_shape(state, *place)->number < shape->number)
        place = &shape_link(state, *place)->next;
    link->next = *place;
    *place = id;
}

void ls_unlink_shape(ls_state *state, uint32_t id)
{
    const ls_shape_link *link = shape_link(state, id);
    uint32_t *place = &body_link(state, link->body)->first_shape;
    while (*place != id) place = &shape_link(state, *place)->next;
    *place = link->next;

    ls_asset_set_drop_live(&state->archive->assets, read_shape(state, id)->asset);
}

void ls_link_body_type(ls_state *state, uint32_t id)
{
    ls_body_link *link = body_link(state, id);
    const uint32_t role = body_role(read_body(state, id));
    LS_EACH_EDGE (edge, state, LS_CONTACTS, id)
        if (!constraint_link(state, LS_CONTACTS, edge / 2)->part)
            body_link(state, body_across(state, LS_CONTACTS, edge))->static_contact_count +=
                (role == LS_BODY_STATIC) - (link->type == LS_BODY_STATIC);
    link->type = (uint8_t)role;
    ls_link_body_options(state, id);
    link->colours = 0;
    for (ls_constraint_kind kind = 0; link->type == LS_BODY_DYNAMIC && kind < LS_CONSTRAINT_KINDS; ++kind)
        LS_EACH_EDGE (edge, state, kind, id)
            link->colours |= (uint32_t)(UINT64_C(1) << constraint_link(state, kind, edge / 2)->colour);
    LS_EACH_SHAPE (shape, state, id) update_shape_flags(state, shape);
}

void ls_link_colour(ls_state *state, ls_constraint_kind kind, uint32_t id, uint32_t colour)
{
    ls_constraint_link *link = constraint_link(state, kind, id);
    for (int side = 0; side < 2; ++side) {
        ls_body_link *body = body_link(state, link->bodies[side]);
        if (body->type != LS_BODY_DYNAMIC) continue;
        if (link->colour < LS_COLOURS) body->colours &= ~(1U << link->colour);
        if (colour < LS_COLOURS) body->colours |= 1U << colour;
    }
    if (kind == LS_JOINTS && !link->broken)
        state->uncoloured_joints += (colour == LS_NO_COLOUR) - (link->colour == LS_NO_COLOUR);
    link->colour = (uint8_t)colour;
}

static bool is_on_static(const ls_state *state, ls_constraint_kind kind, uint32_t edge)
{
    return kind == LS_CONTACTS && !constraint_link(state, kind, edge / 2)->part &&
           body_link(state, body_across(state, kind, edge))->type == LS_BODY_STATIC;
}

static void attach(ls_state *state, ls_constraint_kind kind, uint32_t id, uint32_t colour)
{
    ls_constraint_link *link = constraint_link(state, kind, id);
    for (uint32_t side = 0; side < 2; ++side) {
        ls_body_link *body = body_link(state, link->bodies[side]);
        const uint32_t first = body->first_edge[kind];
        link->next[side] = first;
        link->previous[side] = LS_NONE;
        if (first != LS_NONE) constraint_link(state, kind, first / 2)->previous[first % 2] = 2 * id + side;
        body->first_edge[kind] = 2 * id + side;
        body->joint_count += kind == LS_JOINTS;
        body->static_contact_count += is_on_static(state, kind, 2 * id + side);
    }
    link->colour = LS_COLOUR_OVERFLOW; /* which holds nothing */
    ls_link_colour(state, kind, id, colour);
}

void ls_link_joint(ls_state *state, uint32_t id)
{
    const ls_joint_record *joint = read_joint(state, id);
    *constraint_link(state, LS_JOINTS, id) = (ls_constraint_link){
        .bodies = {find_body(state, joint->body_a), find_body(state, joint->body_b)}, .broken = joint->broken};
    attach(state, LS_JOINTS, id, joint->colour);
}

void ls_link_contact_kind(ls_state *state, uint32_t id, uint32_t flags)
{
    ls_constraint_link *link = constraint_link(state, LS_CONTACTS, id);
    state->flagged_contacts += ((flags & LS_CONTACT_KIND) != 0) - (link->kind != 0);
    link->kind = (uint8_t)(flags & LS_CONTACT_KIND);
}

void ls_link_contact(ls_state *state, uint32_t id, uint32_t shape_a, uint32_t shape_b)
{
    const ls_contact_record *contact = read_contact(state, id);
    const uint32_t base = contact->base_is_b ? shape_b : shape_a, rider = contact->base_is_b ? shape_a : shape_b;
    *constraint_link(state, LS_CONTACTS, id) =
        (ls_constraint_link){.bodies = {shape_link(state, base)->body, shape_link(state, rider)->body},
                             .shapes = {base, rider},
                             .point_count = contact->point_count,
                             .base_is_b = contact->base_is_b,
                             .part = (uint8_t)contact->part};
    ls_link_contact_kind(state, id, contact->flags);
    attach(state, LS_CONTACTS, id, contact->colour);
}

void ls_unlink_constraint(ls_state *state, ls_constraint_kind kind, uint32_t id)
{
    ls_link_colour(state, kind, id, LS_COLOUR_OVERFLOW);
    if (kind == LS_CONTACTS) ls_link_contact_kind(state, id, 0);
    const ls_constraint_link *link = constraint_link(state, kind, id);
    for (uint32_t side = 0; side < 2; ++side) {
        ls_body_link *body = body_link(state, link->bodies[side]);
        const uint32_t next = link->next[side], previous = link->previous[side];
        if (next != LS_NONE) constraint_link(state, kind, next / 2)->previous[next % 2] = previous;
        if (previous != LS_NONE)
            constraint_link(state, kind, previous / 2)->next[previous % 2] = next;
        else
            body->first_edge[kind] = next;
        body->joint_count -= kind == LS_JOINTS;
        body->static_contact_count -= is_on_static(state, kind, 2 * id + side);
    }
}

bool ls_joint_forbids_contact(const ls_state *state, uint32_t body_a, uint32_t body_b)
{
    const bool from_a = body_link(state, body_a)->joint_count < body_link(state, body_b)->joint_count;
    LS_EACH_EDGE (edge, state, LS_JOINTS, from_a ? body_a : body_b)
        if (body_across(state, LS_JOINTS, edge) == (from_a ? body_b : body_a) &&
            !read_joint(state, edge / 2)->collide && !read_joint(state, edge / 2)->broken)
            return true;
    return false;
}

uint32_t ls_add_shape(ls_state *state, const ls_shape_record *shape, ls_asset *asset)
{
    const uint32_t id = ls_table_insert(&state->tables[LS_SECTION_SHAPES], shape, false);
    if (asset) ls_asset_set_add(&state->archive->assets, asset);
    ls_link_shape(state, id);
    ls_asset_set_drop(&state->archive->assets, shape->asset);
    return id;
}
