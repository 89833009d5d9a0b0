/* The sections of the state: one table of records for each. Owners come before what they own. */
#pragma once
#include "core/state/fields.h"
#include "core/state/module_list.h"

#include <lockstep/asset.h>

#define LS_NUMBER(NAME, name) LS_SECTION_##NAME,
typedef enum ls_section {
    LS_SECTION_SETTINGS,
    LS_SECTION_BODIES,
    LS_SECTION_NAMES,
    LS_SECTION_SHAPES,
    LS_SECTION_JOINTS,
    LS_SECTION_JOINT_FRAMES,
    LS_SECTION_JOINT_DRIVES,
    LS_SECTION_LAYERS,
    LS_SECTION_IGNORED,
    LS_SECTION_MASSES,
    LS_SECTION_TARGETS,
    LS_SECTION_MATERIALS,
    LS_SECTION_TILES,
    LS_SECTION_CONTACTS,
    LS_SECTION_NOTICES,
    LS_SECTION_EVENTS,
    LS_EACH_MODULE_SECTION(LS_NUMBER) LS_SECTION_COUNT
} ls_section;
#undef LS_NUMBER

#define LS_FIRST_MODULE_SECTION (LS_SECTION_EVENTS + 1)

#define LS_DECLARE(NAME, name) extern const ls_layout ls_##name##_layout;
LS_EACH_MODULE_SECTION(LS_DECLARE)
#undef LS_DECLARE

/* Each is named as its section is. The records are in records.h. */
const ls_layout *ls_section_layout(ls_section section);

static inline bool ls_section_names_assets(ls_section section)
{
    return section == LS_SECTION_SHAPES || section == LS_SECTION_DEFORMABLES;
}

/* The name in a record's LS_FIELD_ASSET; zero if it has none. */
ls_asset_name ls_record_asset(ls_section section, const void *record);

/* The fields of ls_tuning, which the settings record and its command share: X(member, type, least, most). */
#define LS_TUNING_FIELDS(X)                                                                                      \
    X(rate, U32, 1, 10000), X(substeps, U32, 1, LS_MAX_SOLVER_COUNT), X(sleep, U32, 0, 1),                       \
        X(gravity, FLOAT, -1e6f, 1e6f), X(contact_hertz, FLOAT, 1, 1e6f), X(contact_damping, FLOAT, 0, 1e3f),    \
        X(joint_hertz, FLOAT, 1, 1e6f), X(joint_damping, FLOAT, 0, 1e3f), X(max_push_speed, FLOAT, 0, 1e5f),     \
        X(restitution_threshold, FLOAT, 0, 1e5f), X(max_speed, FLOAT, 1e-3f, 1e6f),                              \
        X(max_angular_speed, FLOAT, 1e-3f, 1e4f), X(sleep_speed, FLOAT, 0, 1e5f), X(sleep_time, FLOAT, 0, 1e4f), \
        X(solver, U32, 0, LS_SOLVER_PGS), X(iterations, U32, 1, LS_MAX_SOLVER_COUNT),                            \
        X(hit_threshold, FLOAT, 0, 1e5f), X(length_scale, FLOAT, 1e-2f, 1e3f)

/* The rest are of structs that both a record and a command hold, or are. */
#define LS_OPTION_FIELDS(record)                                                      \
    LS_FIELD_IN(record, options.gravity_scale, FLOAT, -1e3f, 1e3f),                   \
        LS_FIELD_IN(record, options.max_speed, FLOAT, 0, FLT_MAX),                    \
        LS_FIELD_IN(record, options.max_angular_speed, FLOAT, 0, FLT_MAX),            \
        LS_FIELD_IN(record, options.sleep_speed, FLOAT, LS_WORLDS_SLEEP_SPEED, 1e5f), \
        LS_FIELD_IN(record, options.flags, U32, 0, LS_ALL_BODY_FLAGS),                \
        LS_FIELD_IN(record, options.substeps, U16, 1, LS_MAX_SOLVER_COUNT),           \
        LS_FIELD_IN(record, options.iterations, U16, 1, LS_MAX_SOLVER_COUNT), LS_FIELD(record, options.user_data, U64)

#define LS_SUBSTANCE_FIELDS(record)                                                       \
    LS_FIELD_IN(record, material.friction, FLOAT, 0, LS_MAX_FRICTION),                    \
        LS_FIELD_IN(record, material.static_friction, FLOAT, 0, LS_MAX_FRICTION),         \
        LS_FIELD_IN(record, material.restitution, FLOAT, 0, 1),                           \
        LS_FIELD_IN(record, material.rolling_resistance, FLOAT, 0, LS_MAX_SHAPE_SIZE),    \
        LS_FIELD_IN(record, material.surface_velocity, FLOAT, -1e5f, 1e5f),               \
        LS_FIELD_IN(record, material.friction_combine, U16, 0, LS_COMBINE_AVERAGE_FIRST), \
        LS_FIELD_IN(record, material.restitution_combine, U16, 0, LS_COMBINE_AVERAGE_FIRST)

#define LS_SHAPE_FIELDS                                                                                              \
    LS_FIELD(ls_shape_record, body, U64), LS_FIELD_IN(ls_shape_record, number, U32, 0, LS_MAX_SHAPE_NUMBER),         \
        LS_FIELD_IN(ls_shape_record, type, U32, 0, LS_SHAPE_SOLID_MESH), LS_FIELD(ls_shape_record, asset, ASSET),    \
        LS_FIELD(ls_shape_record, radius, FLOAT), LS_FIELD(ls_shape_record, half_extents, FLOAT),                    \
        LS_FIELD_IN(ls_shape_record, scale, FLOAT, -LS_MAX_SHAPE_SIZE, LS_MAX_SHAPE_SIZE),                           \
        LS_FIELD_IN(ls_shape_record, position, FLOAT, -LS_MAX_SHAPE_SIZE, LS_MAX_SHAPE_SIZE),                        \
        LS_FIELD(ls_shape_record, rotation, FLOAT), LS_FIELD_IN(ls_shape_record, flags, U32, 0, LS_ALL_SHAPE_FLAGS), \
        LS_FIELD_IN(ls_shape_record, layer, U32, 0, LS_LAYERS - 1), LS_FIELD(ls_shape_record, category, U32),        \
        LS_FIELD(ls_shape_record, mask, U32), LS_FIELD(ls_shape_record, group, U32),                                 \
        LS_FIELD_IN(ls_shape_record, density, FLOAT, 0, LS_MAX_DENSITY), LS_SUBSTANCE_FIELDS(ls_shape_record),       \
        LS_FIELD(ls_shape_record, user_data, U64)

#define LS_MASS_FIELDS                                                                                \
    LS_FIELD(ls_mass_record, body, U64),                                                              \
        LS_FIELD_IN(ls_mass_record, parts, U32, 0, LS_MASS_TOTAL | LS_MASS_CENTER | LS_MASS_INERTIA), \
        LS_FIELD_IN(ls_mass_record, mass, FLOAT, 0, LS_MAX_SHAPE_MASS),                               \
        LS_FIELD_IN(ls_mass_record, center, FLOAT, -LS_MAX_SHAPE_SIZE, LS_MAX_SHAPE_SIZE),            \
        LS_FIELD_IN(ls_mass_record, inertia, FLOAT, 0, 1e24f), LS_FIELD(ls_mass_record, inertia_rotation, FLOAT)

#define LS_MATERIAL_FIELDS                                                             \
    LS_FIELD(ls_material_record, body, U64), LS_FIELD(ls_material_record, shape, U32), \
        LS_FIELD_IN(ls_material_record, number, U32, 1, LS_HOLE - 1), LS_SUBSTANCE_FIELDS(ls_material_record)

#define LS_TILE_FIELDS                                                                                                \
    LS_FIELD(ls_height_tile, body, U64), LS_FIELD(ls_height_tile, shape, U32), LS_FIELD(ls_height_tile, number, U32), \
        LS_FIELD_IN(ls_height_tile, heights, FLOAT, -LS_MAX_SHAPE_SIZE, LS_MAX_SHAPE_SIZE),                           \
        LS_FIELD(ls_height_tile, materials, U8)
