/* The sections of the state: one table of records for each. Owners come before what they own. */
#pragma once
#include "core/state/fields.h"

typedef enum ls_section {
    LS_SECTION_SETTINGS,
    LS_SECTION_BODIES,
    LS_SECTION_NAMES,
    LS_SECTION_SHAPES,
    LS_SECTION_JOINTS,
    LS_SECTION_JOINT_FRAMES,
    LS_SECTION_JOINT_DRIVES,
    LS_SECTION_CONTACTS,
    LS_SECTION_COUNT
} ls_section;

/* Each is named as its section is. The records are in records.h. */
const ls_layout *ls_section_layout(ls_section section);

/* The fields of ls_tuning, which the settings record and its command share: X(member, type, least, most). */
#define LS_TUNING_FIELDS(X)                                                                                            \
    X(rate, U32, 1, 10000), X(substeps, U32, 1, 64), X(sleep, U32, 0, 1), X(gravity, FLOAT, -1e6f, 1e6f),              \
        X(contact_hertz, FLOAT, 1, 1e6f), X(contact_damping, FLOAT, 0, 1e3f), X(joint_hertz, FLOAT, 1, 1e6f),          \
        X(joint_damping, FLOAT, 0, 1e3f), X(max_push_speed, FLOAT, 0, 1e5f), X(restitution_threshold, FLOAT, 0, 1e5f), \
        X(max_speed, FLOAT, 1e-3f, 1e5f), X(max_angular_speed, FLOAT, 1e-3f, 1e4f), X(sleep_speed, FLOAT, 0, 1e5f),    \
        X(sleep_time, FLOAT, 0, 1e4f)

/* The fields of ls_shape_record, which is also the command that creates one. */
#define LS_SHAPE_FIELDS                                                                                              \
    LS_FIELD(ls_shape_record, body, U64), LS_FIELD_IN(ls_shape_record, number, U32, 0, LS_MAX_SHAPE_NUMBER),         \
        LS_FIELD_IN(ls_shape_record, type, U32, 0, LS_SHAPE_PLANE), LS_FIELD(ls_shape_record, asset, ASSET),         \
        LS_FIELD(ls_shape_record, radius, FLOAT), LS_FIELD(ls_shape_record, half_extents, FLOAT),                    \
        LS_FIELD_IN(ls_shape_record, position, FLOAT, -LS_MAX_SHAPE_SIZE, LS_MAX_SHAPE_SIZE),                        \
        LS_FIELD(ls_shape_record, rotation, FLOAT), LS_FIELD_IN(ls_shape_record, density, FLOAT, 0, LS_MAX_DENSITY), \
        LS_FIELD_IN(ls_shape_record, friction, FLOAT, 0, LS_MAX_FRICTION),                                           \
        LS_FIELD_IN(ls_shape_record, restitution, FLOAT, 0, 1)
