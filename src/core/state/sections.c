#include "core/state/sections.h"

#include "core/geometry/surface.h"
#include "core/geometry/surface/height_tile.h"
#include "core/state/joint_fields.h"
#include "core/state/records.h"

/* A normalised vector or quaternion may be a rounding error too long. */
#define UNIT 1.001f
/* Bounds an offset within a body, whose shapes each lie and reach up to LS_MAX_SHAPE_SIZE along each axis. */
#define BODY_SIZE (8 * LS_MAX_SHAPE_SIZE)

#define TUNING(member, kind, least, most)                                                                        \
    {                                                                                                            \
#member, LS_FIELD_##kind, offsetof(ls_settings_record, tuning.member),                                   \
            sizeof(((ls_tuning *)0)->member) / LS_ELEMENT_SIZE(LS_FIELD_##kind), (double)(least), (double)(most) \
    }

static const ls_field settings_fields[] = {
    LS_FIELD(ls_settings_record, step, U64),
    LS_FIELD(ls_settings_record, next_key, U64),
    LS_TUNING_FIELDS(TUNING),
};

static const ls_field body_fields[] = {
    LS_FIELD(ls_body_record, key, U64),
    LS_FIELD(ls_body_record, position, FIXED),
    LS_FIELD_IN(ls_body_record, rotation, FLOAT, -UNIT, UNIT),
    LS_FIELD_IN(ls_body_record, center, FLOAT, -BODY_SIZE, BODY_SIZE),
    LS_FIELD_IN(ls_body_record, mass, FLOAT, 0, 2 * LS_MAX_SHAPES_PER_BODY * LS_MAX_SHAPE_MASS),
    LS_FIELD_IN(ls_body_record, velocity, FLOAT, -LS_MAX_VELOCITY, LS_MAX_VELOCITY),
    LS_FIELD_IN(ls_body_record, rest_time, FLOAT, 0, FLT_MAX),
    LS_FIELD_IN(ls_body_record, angular_velocity, FLOAT, -LS_MAX_VELOCITY, LS_MAX_VELOCITY),
    LS_FIELD_IN(ls_body_record, reach, FLOAT, 0, BODY_SIZE),
    LS_FIELD_IN(ls_body_record, force, FLOAT, -LS_MAX_FORCE, LS_MAX_FORCE),
    LS_FIELD_IN(ls_body_record, linear_damping, FLOAT, 0, LS_MAX_DAMPING),
    LS_FIELD_IN(ls_body_record, torque, FLOAT, -LS_MAX_FORCE, LS_MAX_FORCE),
    LS_FIELD_IN(ls_body_record, angular_damping, FLOAT, 0, LS_MAX_DAMPING),
    LS_FIELD_IN(ls_body_record, inertia_rotation, FLOAT, -UNIT, UNIT),
    LS_FIELD_IN(ls_body_record, inertia, FLOAT, 0, 1e26f),
    LS_FIELD_IN(ls_body_record, type, U16, 0, LS_BODY_DYNAMIC),
    LS_FIELD_IN(ls_body_record, asleep, U16, 0, 1),
    LS_OPTION_FIELDS(ls_body_record),
    LS_FIELD(ls_body_record, acceleration, FLOAT),
    LS_FIELD_IN(ls_body_record, wake_counter, FLOAT, 0, FLT_MAX),
    LS_FIELD(ls_body_record, angular_acceleration, FLOAT),
    LS_FIELD_IN(ls_body_record, reported_asleep, U16, 0, 1),
    LS_FIELD_IN(ls_body_record, simulated, U16, 0, 1),
};

static const ls_field name_fields[] = {
    LS_FIELD(ls_name_record, body, U64),
    LS_FIELD(ls_name_record, text, TEXT),
};

static const ls_field shape_fields[] = {LS_SHAPE_FIELDS};

static const ls_field joint_fields[] = {LS_JOINT_FIELDS};
static const ls_field joint_frame_fields[] = {LS_JOINT_FRAME_FIELDS};
static const ls_field joint_axis_fields[] = {LS_JOINT_AXIS_FIELDS};

static const ls_field contact_fields[] = {
    LS_FIELD(ls_contact_record, body_a, U64),
    LS_FIELD(ls_contact_record, body_b, U64),
    LS_FIELD(ls_contact_record, shape_a, U16),
    LS_FIELD(ls_contact_record, shape_b, U16),
    LS_FIELD_IN(ls_contact_record, part, U16, 0, LS_MAX_PATCHES - 1),
    LS_FIELD_IN(ls_contact_record, flags, U16, 0, 2 * LS_CONTACT_BEGUN - 1),
    LS_FIELD_IN(ls_contact_record, point_count, U8, 0, LS_MAX_POINTS),
    LS_FIELD_IN(ls_contact_record, base_is_b, U8, 0, 1),
    LS_FIELD_IN(ls_contact_record, colour, U8, 0, LS_NO_COLOUR),
    LS_FIELD(ls_contact_record, material, U8),
    LS_FIELD(ls_contact_record, feature, U32),
    LS_FIELD_IN(ls_contact_record, reference_rotation, FLOAT, -UNIT, UNIT),
    LS_FIELD_IN(ls_contact_record, reference_position, FLOAT, -1e10f, 1e10f),
    LS_FIELD_IN(ls_contact_record, slack, FLOAT, 0, 1e10f),
    LS_FIELD_IN(ls_contact_record, normal, FLOAT, -UNIT, UNIT),
    LS_FIELD_IN(ls_contact_record, friction, FLOAT, 0, LS_MAX_FRICTION *LS_MAX_FRICTION),
    LS_FIELD_IN(ls_contact_record, center, FLOAT, -1e10f, 1e10f),
    LS_FIELD_IN(ls_contact_record, restitution, FLOAT, 0, 1),
    LS_FIELD_IN(ls_contact_record, static_friction, FLOAT, 0, LS_MAX_FRICTION *LS_MAX_FRICTION),
    LS_FIELD_IN(ls_contact_record, rolling_resistance, FLOAT, 0, LS_MAX_SHAPE_SIZE),
    LS_FIELD(ls_contact_record, rolling_impulse, FLOAT),
    LS_FIELD_IN(ls_contact_record, separation, FLOAT, -1e10f, 1e10f),
    LS_FIELD_IN(ls_contact_record, point_u, FLOAT, -1e10f, 1e10f),
    LS_FIELD_IN(ls_contact_record, point_v, FLOAT, -1e10f, 1e10f),
    LS_FIELD_IN(ls_contact_record, normal_impulse, FLOAT, 0, FLT_MAX),
    LS_FIELD(ls_contact_record, friction_impulse, FLOAT),
    LS_FIELD(ls_contact_record, twist_impulse, FLOAT),
    LS_FIELD_IN(ls_contact_record, step_impulse, FLOAT, 0, FLT_MAX),
};

static const ls_field layers_fields[] = {
    LS_FIELD(ls_layers_record, apart, U32),
};

static const ls_field ignored_fields[] = {
    LS_FIELD(ls_ignored_record, body_a, U64),
    LS_FIELD(ls_ignored_record, body_b, U64),
};

static const ls_field mass_fields[] = {LS_MASS_FIELDS};
static const ls_field material_fields[] = {LS_MATERIAL_FIELDS};

static const ls_field target_fields[] = {
    LS_FIELD(ls_target_record, body, U64),
    LS_FIELD(ls_target_record, position, FIXED),
    LS_FIELD_IN(ls_target_record, rotation, FLOAT, -UNIT, UNIT),
    LS_FIELD(ls_target_record, reached, U64),
};

static const ls_field tile_fields[] = {LS_TILE_FIELDS};

static const ls_field notice_fields[] = {
    LS_FIELD(ls_notice_record, a, U64),
    LS_FIELD(ls_notice_record, b, U64),
    LS_FIELD(ls_notice_record, shape_a, U16),
    LS_FIELD(ls_notice_record, shape_b, U16),
    LS_FIELD_IN(ls_notice_record, type, U32, 0, LS_EVENT_SPLIT),
};

static const ls_field event_fields[] = {
    LS_FIELD(ls_event, index, U32),
    LS_FIELD_IN(ls_event, type, U32, 0, LS_EVENT_DEBRIS_GONE),
    LS_FIELD(ls_event, a, U64),
    LS_FIELD(ls_event, b, U64),
    LS_FIELD(ls_event, shape_a, U32),
    LS_FIELD(ls_event, shape_b, U32),
    LS_FIELD(ls_event, point, FIXED),
    LS_FIELD(ls_event, normal, FLOAT),
    LS_FIELD(ls_event, speed, FLOAT),
    LS_FIELD(ls_event, impulse, FLOAT),
    LS_FIELD(ls_event, triangle, U32),
    LS_FIELD(ls_event, material, U32),
    LS_FIELD_IN(ls_event, reserved, U32, 0, 0),
};

static const ls_layout layouts[LS_FIRST_MODULE_SECTION] = {
    [LS_SECTION_SETTINGS] = LS_LAYOUT("settings", ls_settings_record, settings_fields, 0),
    [LS_SECTION_BODIES] = LS_LAYOUT("bodies", ls_body_record, body_fields, 1),
    [LS_SECTION_NAMES] = LS_LAYOUT("names", ls_name_record, name_fields, 1),
    [LS_SECTION_SHAPES] = LS_LAYOUT("shapes", ls_shape_record, shape_fields, 2),
    [LS_SECTION_JOINTS] = LS_LAYOUT("joints", ls_joint_record, joint_fields, 1),
    [LS_SECTION_CONTACTS] = LS_LAYOUT("contacts", ls_contact_record, contact_fields, 5),
    [LS_SECTION_LAYERS] = LS_LAYOUT("layers", ls_layers_record, layers_fields, 0),
    [LS_SECTION_IGNORED] = LS_LAYOUT("ignored", ls_ignored_record, ignored_fields, 2),
    [LS_SECTION_MASSES] = LS_LAYOUT("masses", ls_mass_record, mass_fields, 1),
    [LS_SECTION_TARGETS] = LS_LAYOUT("targets", ls_target_record, target_fields, 1),
    [LS_SECTION_MATERIALS] = LS_LAYOUT("materials", ls_material_record, material_fields, 3),
    [LS_SECTION_TILES] = LS_LAYOUT("tiles", ls_height_tile, tile_fields, 3),
    [LS_SECTION_NOTICES] = LS_LAYOUT("notices", ls_notice_record, notice_fields, 4),
    [LS_SECTION_EVENTS] = LS_LAYOUT("events", ls_event, event_fields, 1),
    [LS_SECTION_JOINT_FRAMES] = LS_LAYOUT("joint_frames", ls_joint_frame_record, joint_frame_fields, 1),
    [LS_SECTION_JOINT_DRIVES] = LS_LAYOUT("joint_drives", ls_joint_axis_record, joint_axis_fields, 2),
};

#define ADDRESS(NAME, name) &ls_##name##_layout,
static const ls_layout *const module_layouts[] = {LS_EACH_MODULE_SECTION(ADDRESS)};

const ls_layout *ls_section_layout(ls_section section)
{
    return section < LS_FIRST_MODULE_SECTION ? &layouts[section] : module_layouts[section - LS_FIRST_MODULE_SECTION];
}

const char *ls_section_name(uint32_t section)
{
    return section < LS_SECTION_COUNT ? ls_section_layout((ls_section)section)->name : NULL;
}

ls_asset_name ls_record_asset(ls_section section, const void *record)
{
    ls_asset_name name = {0, 0};
    if (!ls_section_names_assets(section)) return name;
    const ls_field *field = ls_section_layout(section)->fields;
    while (field->type != LS_FIELD_ASSET) ++field;
    memcpy(&name, (const char *)record + field->offset, sizeof name);
    return name;
}
