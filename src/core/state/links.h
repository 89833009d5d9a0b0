/* The derived data beside each record: who owns, joins and touches whom. It is all by id (table.h). */
#pragma once
#include "core/state/records.h"

/* Joints and contacts are both constraints between two bodies. */
typedef enum ls_constraint_kind { LS_JOINTS, LS_CONTACTS, LS_CONSTRAINT_KINDS } ls_constraint_kind;

typedef struct ls_body_link {
    uint32_t first_shape;
    uint32_t first_edge[LS_CONSTRAINT_KINDS]; /* an edge is twice a constraint's id, plus the side this body is on */
    uint32_t joint_count;
    uint32_t static_contact_count; /* with static shapes, and not counting further parts */
    uint32_t colours;              /* a bit for each that its constraints have; 0 unless dynamic */
    uint32_t flags;
    uint8_t type; /* its role: see body_role */
    bool awake;
    uint8_t substeps, iterations;
} ls_body_link;

typedef struct ls_bounds {
    ls_position lower, upper;
} ls_bounds;

enum {
    LS_SHAPE_IS_AWAKE = 1,
    LS_SHAPE_IS_DYNAMIC = 2,
    LS_SHAPE_IS_STATIC = 4,
    LS_SHAPE_IS_PLANE = 8,
    LS_SHAPE_IS_CENTERED = 16, /* its frame is its body's */
    LS_SHAPE_IS_UNPAIRED = 32, /* the broad phase must look for its neighbours again; outlives the shape */
    LS_SHAPE_IS_ABSENT = 64,   /* its body is disabled, so it has no bounds and is in no tree */
    LS_SHAPE_IS_INERT = 128,   /* absent, or for queries only */
    LS_SHAPE_IS_OPEN = 256,    /* a plane, mesh or height field */
    LS_SHAPE_IS_WATCHFUL = 512 /* it may have a contact with a body that is not dynamic */
};

/* All that the review of a contact reads is in the first cache line. */
typedef struct ls_shape_link {
    LS_ALIGNED(64) ls_bounds bounds; /* with half the contact margin; a plane keeps its origin in `lower` */
    uint32_t body;
    uint16_t flags, type;
    uint32_t next;   /* the body's shapes, by rising number */
    float swing;     /* how far its surface can move for each radian that the body turns */
    ls_box enlarged; /* as the tree has it; a plane keeps its normal in `lower`, and half the margin in `upper` */
    float reach;     /* from the body's origin to the shape's farthest point */
    float thickness; /* the radius of a ball that fits in it, roughly for a solid mesh; 0 if it is open */
    ls_geometry geometry;
} ls_shape_link;

/* Side 0 is a joint's A or a contact's base, and side 1 its B or its rider. */
typedef struct ls_constraint_link {
    uint32_t bodies[2];
    uint32_t shapes[2];
    uint8_t colour, point_count, base_is_b;
    uint8_t kind, part, wanted_parts; /* a contact's LS_CONTACT_KIND flags, and its part */
    bool broken;                      /* a joint that neither binds its bodies nor waits for a colour */
    uint32_t next[2], previous[2];    /* edges */
} ls_constraint_link;

/* A pass over the constraints in the order of their slots meets their links in no order, so it asks this far ahead. */
enum { LS_LINKS_AHEAD = 32 };

LS_KERNEL void prefetch_link(const ls_constraint_link *link)
{
    LS_PREFETCH(link);
    LS_PREFETCH(&link->broken);
}
