/* Debug drawing: a world as coloured lines, for any renderer. It only reads, so thread rules are those of a query. */
#pragma once
#include "world.h"

enum {
    LS_DRAW_SHAPES = 1 << 0,
    LS_DRAW_BOUNDS = 1 << 1,      /* of each shape but planes */
    LS_DRAW_CONTACTS = 1 << 2,    /* the normal at each point */
    LS_DRAW_JOINTS = 1 << 3,      /* from each body to its anchor, between the anchors, the frames' axes, and links */
    LS_DRAW_CENTERS = 1 << 4,     /* of mass, with the principal axes */
    LS_DRAW_CHARACTERS = 1 << 5,  /* the step height, the velocity asked for, and the normal of the ground */
    LS_DRAW_VEHICLES = 1 << 6,    /* each wheel's travel, its load and its tyre's force; wheels are among the shapes */
    LS_DRAW_BONDS = 1 << 7,       /* a line between the chunks of each bond, and a box for each anchor */
    LS_DRAW_DEFORMABLES = 1 << 8, /* a cross for each particle, and the triangles of cloths and soft bodies */
    LS_DRAW_ALL = (1 << 9) - 1
};

/* 0xRRGGBB. Each names what a line shows, so a renderer may put its own in their place. */
enum {
    LS_COLOR_STATIC = 0x808080,
    LS_COLOR_KINEMATIC = 0x56b4e9,
    LS_COLOR_AWAKE = 0xe69f00,
    LS_COLOR_ASLEEP = 0x0072b2,
    LS_COLOR_SENSOR = 0x009e73,
    LS_COLOR_BOUNDS = 0xcc79a7,
    LS_COLOR_CONTACT = 0xf0e442,
    LS_COLOR_JOINT = 0xffffff,
    LS_COLOR_BROKEN_JOINT = 0xd55e00,
    LS_COLOR_CHARACTER = 0xb8e186,
    LS_COLOR_VEHICLE = 0x80cdc1,
    LS_COLOR_SKID = 0xf46d43,
    LS_COLOR_BOND = 0x7fcdbb,
    LS_COLOR_WEAK_BOND = 0xfb6a4a,
    LS_COLOR_LINK = 0x9970ab,
    LS_COLOR_X = 0xff0000,
    LS_COLOR_Y = 0x00ff00,
    LS_COLOR_Z = 0x0000ff
};

typedef struct ls_line {
    ls_vec3 from, to; /* from the origin of the ls_draw_def */
    uint32_t color;
} ls_line;

typedef struct ls_draw_def {
    uint32_t size;
    uint32_t parts;     /* LS_DRAW_SHAPES */
    ls_position origin; /* near the camera, so that floats are precise enough */
    /* Half the size of a box about the origin; all 0 for everywhere. What reaches into it is drawn whole, but a mesh or
     * height field only near it. */
    ls_vec3 region;
    float marker_size; /* metres, of normals and axes; a plane's grid has cells ten times that; 0.2 */
    /* If not NULL, it is given the buffer each time that is full, and at the end. It may not change the world. */
    void (*flush)(void *context, const ls_line *lines, uint32_t count);
    void *context;
} ls_draw_def;

LS_API void ls_draw_def_init(ls_draw_def *def, uint32_t size);

static inline ls_draw_def ls_draw_default(void)
{
    ls_draw_def def;
    ls_draw_def_init(&def, sizeof def);
    return def;
}

/* `*count`, which may be NULL, is how many lines there are. Without `flush`, those past `capacity` are left out; with
 * it, `capacity` is at least 1. Disabled bodies are not drawn. */
LS_API ls_result ls_world_draw(const ls_world *world, const ls_draw_def *def, ls_line *lines, uint32_t capacity,
                               uint64_t *count, ls_error *error);
