#include "core/world/soundness.h"

#include "core/collision/filter.h"
#include "core/world/commands.h"
#include "core/world/height_fields.h"
#include "core/world/joint_rules.h"
#include "core/world/module.h"

#define REQUIRE(condition, fault)                                         \
    do {                                                                  \
        if (!(condition)) return LS_FAIL(error, LS_ERROR_INVALID, fault); \
    } while (0)

static bool is_unit(float squared_length)
{
    return float_abs(squared_length - 1.0f) < 1e-3f;
}

static bool is_rotation(ls_quat q)
{
    return is_unit(quat_dot(q, q));
}

static bool is_possible_key(const ls_state *state, uint64_t key)
{
    return key != 0 && (key < read_settings(state)->next_key || key >= LS_FIRST_PART_KEY);
}

static ls_result check_body(const ls_state *state, const ls_body_record *body, ls_error *error)
{
    const float least_inertia = float_min(float_min(body->inertia.x, body->inertia.y), body->inertia.z);
    REQUIRE(is_possible_key(state, body->key), "its key is 0, or ahead of the counter");
    REQUIRE(is_rotation(body->rotation) && is_rotation(body->inertia_rotation), "a rotation is not of unit length");
    if (body->type == LS_BODY_DYNAMIC)
        REQUIRE(body->mass >= LS_MIN_MASS && least_inertia >= LS_MIN_INERTIA, "it is dynamic but has no mass");
    else
        REQUIRE(body->mass == 0.0f && vec3_length(body->inertia) == 0.0f, "it has mass but is not dynamic");
    REQUIRE((body->type != LS_BODY_STATIC && !body->asleep) || !body_has_velocity(body),
            "it has a velocity but is static or asleep");
    REQUIRE(role_can_move(body_role(body)) || !body->asleep, "it is asleep but static or disabled");
    return LS_OK;
}

static ls_result check_shape(const ls_state *state, const ls_shape_record *shape, const ls_asset *asset,
                             ls_error *error)
{
    const ls_table *shapes = &state->tables[LS_SECTION_SHAPES];
    const uint32_t body = find_body(state, shape->body);
    REQUIRE(body != LS_NONE, "its body is missing");
    REQUIRE(shape->number != 0, "its number is 0");
    REQUIRE(is_rotation(shape->rotation), "its rotation is not of unit length");
    /* The shapes are in key order. */
    REQUIRE(shapes->count < LS_MAX_SHAPES_PER_BODY ||
                ((const ls_shape_record *)shapes->records)[shapes->count - LS_MAX_SHAPES_PER_BODY].body != shape->body,
            "its body has too many shapes");
    return ls_check_geometry(shape, asset, read_body(state, body)->type, error);
}

/* Two constraints of one colour on a body, or an island half asleep, would have threads write the same memory. */
static ls_result check_constraint(const ls_state *state, uint64_t key_a, uint64_t key_b, uint32_t colour,
                                  bool joins_sleep, ls_error *error)
{
    const uint32_t id_a = find_body(state, key_a), id_b = find_body(state, key_b);
    REQUIRE(id_a != LS_NONE && id_b != LS_NONE && id_a != id_b, "it does not have two different bodies");
    const ls_body_link *a = body_link(state, id_a), *b = body_link(state, id_b);
    REQUIRE(colour >= LS_COLOURS || !((a->colours | b->colours) >> colour & 1), "its colour is taken");
    REQUIRE(!joins_sleep || a->type != LS_BODY_DYNAMIC || b->type != LS_BODY_DYNAMIC || a->awake == b->awake,
            "only one of its bodies is asleep");
    return LS_OK;
}

static ls_result check_contact(const ls_state *state, const ls_contact_record *contact, ls_error *error)
{
    const bool touches = contact->point_count > 0;
    LS_TRY(check_constraint(state, contact->body_a, contact->body_b, contact->colour, touches, error));
    const uint32_t a = find_shape(state, contact->body_a, contact->shape_a);
    const uint32_t b = find_shape(state, contact->body_b, contact->shape_b);
    REQUIRE(a != LS_NONE && b != LS_NONE, "one of its shapes is missing");
    REQUIRE(shape_comes_first(read_shape(state, a), read_shape(state, b)), "its shapes are the wrong way round");
    const uint32_t kind = ls_pair_kind(state, a, b), type = read_shape(state, b)->type;
    REQUIRE(kind != LS_NONE && !((kind ^ contact->flags) & LS_CONTACT_KIND & ~LS_CONTACT_SPECIAL),
            "its shapes would not have such a contact");
    REQUIRE(!type_is_open(read_shape(state, contact->base_is_b ? a : b)->type),
            "its plane, mesh or height field is not its base");
    REQUIRE(!contact->part || (type >= LS_SHAPE_MESH && !(contact->flags & LS_CONTACT_BEGUN) &&
                               find_contact_part(state, contact, contact->part - 1U) != LS_NONE),
            "it is a part that follows no other");
    REQUIRE(!contact->part || read_contact(state, find_contact_part(state, contact, contact->part - 1U))->base_is_b ==
                                  contact->base_is_b,
            "it has another base than the part before it");
    REQUIRE(!(kind & LS_CONTACT_PASSIVE) || (!touches && !contact->part), "it is passive but has points or parts");
    REQUIRE(contact->flags & LS_CONTACT_SPECIAL ||
                (contact->static_friction == 0.0f && contact->rolling_resistance == 0.0f &&
                 contact->rolling_impulse[0] == 0.0f && contact->rolling_impulse[1] == 0.0f),
            "it has static friction or resists rolling, but is not special");
    REQUIRE(touches == (contact->colour != LS_NO_COLOUR), "it has points without a colour, or a colour without points");
    REQUIRE(!touches || is_unit(vec3_dot(contact->normal, contact->normal)), "its normal is not of unit length");
    /* A back end may skip a missing point or work on it; that is the same only if it is all zero. */
    for (uint32_t i = contact->point_count; i < LS_MAX_POINTS; ++i)
        REQUIRE(contact->point_u[i] == 0.0f && contact->point_v[i] == 0.0f && contact->separation[i] == 0.0f &&
                    contact->normal_impulse[i] == 0.0f,
                "it has values for a point that it lacks");
    return LS_OK;
}

static ls_result check_layers(const ls_layers_record *layers, ls_error *error)
{
    uint32_t any = 0;
    for (uint32_t a = 0; a < LS_LAYERS; ++a) {
        for (uint32_t b = 0; b < a; ++b)
            REQUIRE((layers->apart[a] >> b & 1) == (layers->apart[b] >> a & 1), "it is not symmetric");
        any |= layers->apart[a];
    }
    REQUIRE(any, "it keeps no layers apart");
    return LS_OK;
}

static uint32_t role_of(const ls_state *state, uint64_t key)
{
    const uint32_t body = find_body(state, key);
    return body == LS_NONE ? LS_NONE : body_link(state, body)->type;
}

static ls_result check_extra(const ls_state *state, ls_section section, const void *record, ls_error *error)
{
    const ls_table *table = &state->tables[section];
    const ls_ignored_record *ignored = record;
    const ls_mass_record *mass = record;
    const ls_target_record *target = record;
    const ls_material_record *material = record;
    const ls_event *event = record;
    switch (section) {
    case LS_SECTION_LAYERS: return check_layers(record, error);
    case LS_SECTION_IGNORED:
        REQUIRE(ignored->body_a < ignored->body_b && role_of(state, ignored->body_a) != LS_NONE &&
                    role_of(state, ignored->body_b) != LS_NONE,
                "it is not of two bodies in order");
        return LS_OK;
    case LS_SECTION_MASSES:
        REQUIRE(mass->parts && role_of(state, mass->body) != LS_NONE, "it is empty, or its body is missing");
        REQUIRE(!(mass->parts & LS_MASS_INERTIA) || is_rotation(mass->inertia_rotation),
                "its rotation is not of unit length");
        return ls_check_mass_record(mass, error);
    case LS_SECTION_TARGETS:
        REQUIRE(role_of(state, target->body) == LS_BODY_KINEMATIC && is_rotation(target->rotation) &&
                    target->reached <= 1,
                "it is no pose of a kinematic body");
        return LS_OK;
    case LS_SECTION_MATERIALS: {
        const uint32_t shape = find_shape(state, material->body, material->shape);
        REQUIRE(shape != LS_NONE && read_shape(state, shape)->type >= LS_SHAPE_MESH, "its shape has no triangles");
        return LS_OK;
    }
    case LS_SECTION_TILES: return ls_check_tile_record(state, record, error);
    case LS_SECTION_EVENTS:
        REQUIRE(event->index == table->count &&
                    (!event->index || ((const ls_event *)table->records)[event->index - 1].type <= event->type),
                "it is out of order");
        return LS_OK;
    default: return LS_OK; /* a notice may name what is gone */
    }
}

ls_result ls_check_soundness(const ls_state *state, ls_section section, const void *record, const ls_asset *asset,
                             ls_error *error)
{
    const ls_name_record *name = record;
    const ls_joint_record *joint = record;
    LS_TRY(ls_record_check(ls_section_layout(section), record, error));
    if (section >= LS_FIRST_MODULE_SECTION) return ls_modules_check_record(state, section, record, error);
    switch (section) {
    case LS_SECTION_SETTINGS:
        REQUIRE(((const ls_settings_record *)record)->next_key >= LS_FIRST_COUNTER_KEY, "the key counter is too low");
        REQUIRE(((const ls_settings_record *)record)->next_key < LS_FIRST_PART_KEY, "the key counter is too high");
        return LS_OK;
    case LS_SECTION_BODIES: return check_body(state, record, error);
    case LS_SECTION_NAMES:
        REQUIRE(find_body(state, name->body) != LS_NONE && name->text[0], "it is empty, or its body is missing");
        return LS_OK;
    case LS_SECTION_SHAPES: return check_shape(state, record, asset, error);
    case LS_SECTION_JOINTS:
        REQUIRE(is_possible_key(state, joint->key), "its key is 0, or ahead of the counter");
        REQUIRE(!joint->broken || joint->colour == LS_NO_COLOUR, "it is broken but has a colour");
        return check_constraint(state, joint->body_a, joint->body_b, joint->colour, !joint->broken, error);
    case LS_SECTION_JOINT_FRAMES: return ls_check_joint_frame(state, record, error);
    case LS_SECTION_JOINT_DRIVES: return ls_check_joint_axis(state, record, error);
    case LS_SECTION_CONTACTS: return check_contact(state, record, error);
    default: return check_extra(state, section, record, error);
    }
}
