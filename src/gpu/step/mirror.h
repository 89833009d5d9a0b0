/* A world as the device holds it. Records lie by id and not by slot, so nothing moves when the host's tables are
 * shuffled. Every pointer here is to device memory. */
#pragma once
#include "core/collision/drift.h"
#include "core/geometry/surface.h"
#include "core/state/links.h"

/* X(NAME, section, record, what lies beside it). The other sections stay on the host. */
#define LS_EACH_MIRRORED(X)                                      \
    X(BODIES, BODIES, ls_body_record, ls_mirrored_body)          \
    X(SHAPES, SHAPES, ls_shape_record, ls_shape_link)            \
    X(JOINTS, JOINTS, ls_joint_record, ls_constraint_link)       \
    X(FRAMES, JOINT_FRAMES, ls_joint_frame_record, ls_owner_ids) \
    X(AXES, JOINT_DRIVES, ls_joint_axis_record, ls_owner_ids)    \
    X(IGNORED, IGNORED, ls_ignored_record, ls_owner_ids)         \
    X(CONTACTS, CONTACTS, ls_contact_record, ls_mirrored_contact)

#define LS_NUMBER(NAME, SECTION, record, link) LS_MIRRORED_##NAME,
enum { LS_EACH_MIRRORED(LS_NUMBER) LS_MIRRORED_COUNT };
#undef LS_NUMBER

/* A table's capacity is a multiple of this, so that one thread can sum that many rows of one world. */
enum { LS_ROW_RUN = 16 };

/* A GPU sets aside the deepest stack of any kernel that it has run for every thread that it can hold, which comes to
 * gigabytes. The later classes need four times the first's, so each is launched only for worlds that have it. */
typedef enum ls_shape_class { LS_CLASS_PLAIN, LS_CLASS_UNUSUAL, LS_CLASS_SURFACE, LS_SHAPE_CLASSES } ls_shape_class;

/* A pair's is the later of its two. */
LS_KERNEL ls_shape_class class_of_shape(const ls_geometry *geometry)
{
    if (geometry_is_surface(geometry)) return LS_CLASS_SURFACE;
    return geometry->scaled || type_is_curved(geometry->type) ? LS_CLASS_UNUSUAL : LS_CLASS_PLAIN;
}

enum { LS_ROW_FREE, LS_ROW_RESTING, LS_ROW_AWAKE };

typedef struct ls_row {
    uint64_t hash;
    uint32_t status;
    uint16_t hashed;
    uint16_t pending; /* a shape that lacks its bounds, or a contact that has yet to be reviewed in this step */
} ls_row;

typedef struct ls_body_pose {
    ls_position position;
    ls_quat rotation;
} ls_body_pose;

/* In links, the lists of shapes and edges are the host's and mean nothing here. */
typedef struct ls_mirrored_body {
    ls_body_pose start; /* before the last solve */
    ls_body_link link;
} ls_mirrored_body;

typedef struct ls_mirrored_contact {
    ls_constraint_link link;
    uint32_t leader;
    ls_vec3 belts[2]; /* these two are of a special contact */
    ls_drift drift;
} ls_mirrored_contact;

/* The joint of a frame or an axis, or the bodies of an ignored pair. */
typedef struct ls_owner_ids {
    uint32_t ids[2];
} ls_owner_ids;

typedef struct ls_mirrored_table {
    unsigned char *records, *links;
    ls_row *rows;
} ls_mirrored_table;

enum {
    LS_MIRROR_IDLE = 1,          /* no kernel is to touch it */
    LS_MIRROR_LISTS_ISLANDS = 2, /* the host wants every island, and not only those that could sleep */
    LS_MIRROR_HOST_WATCHES = 4,  /* the host has the list of contacts that report */
    LS_MIRROR_HAS_LAYERS = 8
};

typedef struct ls_mirror {
    uint32_t flags;
    uint32_t cell_shift; /* from a fixed-point length to the cells by which shapes are sorted */
    ls_mirrored_table tables[LS_MIRRORED_COUNT];
    ls_position origin; /* of the tree's floats */
    ls_tuning tuning;
    ls_layers_record layers;
} ls_mirror;

/* Goes up ahead of a record and its link, and says where they belong. */
typedef struct ls_label {
    unsigned char *record, *link;
    ls_row *row;
    uint64_t status;
} ls_label;

/* For `count` items, one after another, of one table. Sizes are multiples of 4. */
typedef struct ls_freight {
    const unsigned char *from; /* labels with their records and links; or the addresses of what is to come down */
    unsigned char *to;
    uint32_t record_size, link_size, stride, unused;
} ls_freight;
