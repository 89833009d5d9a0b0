/* One character being moved, and the parts of that work. Lengths are floats from the mover's origin, in the world's
 * axes, so that nothing depends on where in the world it is. */
#pragma once
#include "core/geometry/cast/piece.h"
#include "core/world/module.h"
#include "modules/character/record.h"

/* Shares of the skin. A move stops at the full skin, but only for what would come nearer than LS_GRAZING_GAP, so that
 * the seams of a flat floor or wall stop nothing. */
#define LS_GRAZING_GAP 0.9f
#define LS_RECOVERY_GAP 0.8f
#define LS_LEVEL_SLACK 0.1f /* by which a ledge may pass the step height, for rounding */

/* What an obstacle is, and what a cast may pass over. */
enum { LS_OBSTACLE_MOVED = 1, LS_OBSTACLE_DYNAMIC = 2, LS_OBSTACLE_CHARACTER = 4, LS_OBSTACLE_OVERLAPPED = 8 };

/* The character against an obstacle, with its feet at some place. Both are convex, so from any other place the gap is
 * at least what this plane gives. */
typedef struct ls_gap {
    ls_vec3 feet, point, normal; /* on the obstacle, and out of it */
    float width;
} ls_gap;

/* A convex shape, a plane or a triangle. */
typedef struct ls_obstacle {
    uint32_t shape, nature;
    ls_box bounds; /* of the places where the feet would bring the character within its skin of it */
    ls_pose pose;
    bool is_triangle, is_measured;
    ls_triangle triangle; /* placed, so the pose is the identity */
    ls_vec3 front;
    float center_height, face_gap; /* above the triangle's plane, with the feet at the origin */
    ls_gap last;
} ls_obstacle;

typedef struct ls_character_scratch {
    LS_ARRAY(uint64_t) keys;
    LS_ARRAY(ls_sort_item) shapes; /* near the mover, by key; the value is the id */
    LS_ARRAY(ls_obstacle) obstacles;
    LS_ARRAY(ls_target_record) turns; /* asked for in this step */
} ls_character_scratch;

/* It points into itself, so it must not be copied. */
typedef struct ls_mover {
    ls_world *world;
    ls_character_scratch *scratch;
    ls_character_record character;
    uint32_t body, shape;
    ls_position origin;
    ls_quat rotation;
    ls_vec3 up, center; /* of its shape, from its feet */
    ls_geometry geometry;
    ls_piece piece;
    ls_box box;      /* about its feet, with its skin */
    ls_box surveyed; /* the obstacles are those that it could meet with its feet in here */
    float skin, girth;
    float gravity;    /* against its up */
    float least_rise; /* of a walkable normal along its up */
    bool failed;      /* out of memory */
} ls_mover;

typedef struct ls_bump {
    uint32_t shape, triangle, material;
    ls_vec3 point, normal;
    bool is_on_steep_triangle; /* whose edges give walkable normals too, even in the middle of a cliff */
} ls_bump;

enum { LS_MAX_TOUCHES = 8, LS_MAX_PLANES = 6 };

/* How far a move has come. A trial is made on a copy. */
typedef struct ls_route {
    ls_vec3 feet;
    uint32_t outcome, touch_count;
    ls_bump touches[LS_MAX_TOUCHES]; /* the first of each shape */
} ls_route;

typedef struct ls_stance {
    uint32_t kind;
    ls_vec3 feet;
    ls_bump touch;
    float level; /* along its up, of what bears it; steps are measured from here */
} ls_stance;

static inline float rise_of(const ls_mover *mover, ls_vec3 v)
{
    return vec3_dot(v, mover->up);
}

static inline bool is_walkable(const ls_mover *mover, ls_vec3 normal)
{
    return rise_of(mover, normal) >= mover->least_rise;
}

static inline const ls_body_record *body_of_shape(const ls_mover *mover, uint32_t shape)
{
    return read_body(&mover->world->state, shape_link(&mover->world->state, shape)->body);
}

static inline bool has_turned(ls_quat from, ls_quat to)
{
    return from.x != to.x || from.y != to.y || from.z != to.z || from.w != to.w;
}

static inline bool has_left(const ls_start *start, ls_position position, ls_quat rotation)
{
    return memcmp(&start->position, &position, sizeof position) != 0 || has_turned(start->rotation, rotation);
}

/* surroundings.c */

/* Takes up the shape that the character has and the mover's rotation, and forgets the obstacles. */
void ls_mover_shape_up(ls_mover *mover);
/* Makes sure of the obstacles for feet within that box. It may replace them all. */
void ls_mover_survey(ls_mover *mover, ls_box feet);
ls_pose ls_mover_pose_of(const ls_mover *mover, uint32_t shape);
/* Where the body was when the step began. */
ls_start ls_start_of(const ls_world *world, uint32_t body);

/* cast.c */

/* Whether the obstacle may come within `width` of the character as its feet go from one place to the other. */
bool ls_obstacle_is_near(const ls_obstacle *obstacle, ls_vec3 from, ls_vec3 to, float width);
ls_gap ls_obstacle_measure(const ls_mover *mover, ls_obstacle *obstacle, ls_vec3 feet);
ls_bump ls_obstacle_touch(const ls_mover *mover, const ls_obstacle *obstacle, const ls_gap *gap);
/* Returns the share of the way that is free: 1, or less with a touch. */
float ls_mover_cast(ls_mover *mover, ls_vec3 feet, ls_vec3 way, uint32_t passed_over, ls_bump *touch);

/* slide.c */

/* The vector nearest to `wanted` that goes into none of the planes. */
ls_vec3 ls_clip_to_planes(ls_vec3 wanted, const ls_vec3 *normals, uint32_t count);
void ls_route_note(ls_route *route, const ls_bump *touch);
/* Slides along whatever it meets. */
void ls_mover_slide(ls_mover *mover, ls_route *route, ls_vec3 way, uint32_t passed_over);
/* Goes up or down by `rise`, sliding until something bears it. The velocity loses what gains on the things met. */
void ls_mover_fly(ls_mover *mover, ls_route *route, float rise, ls_vec3 *velocity);

/* Where a level move first met a wall, and the share of it that was left: 0 if it met none. */
typedef struct ls_blockage {
    ls_vec3 feet;
    float left;
} ls_blockage;

/* A level move. With `climbs` it goes up walkable slopes; all else is an upright wall. `velocity` may be NULL. */
ls_blockage ls_mover_glide(ls_mover *mover, ls_route *route, ls_vec3 way, bool climbs, ls_vec3 *velocity);

/* footing.c */

/* Whether it pushes that shape's body, and does not step on it. */
bool ls_mover_outweighs(const ls_mover *mover, uint32_t shape);
/* Whether the touch bears it: as a walkable slope, or as a ledge that is no higher than `highest`. */
bool ls_mover_is_borne(ls_mover *mover, ls_bump *touch, float highest);
/* What lies within `reach` below. It may be borne by steep slopes together, as in a gutter. */
ls_stance ls_mover_find_footing(ls_mover *mover, ls_vec3 feet, float reach, float highest);

/* walk.c */

/* Walks a level way from ground at that level, up steps and down to within `snap`. */
ls_stance ls_mover_walk(ls_mover *mover, ls_route *route, ls_vec3 way, float level, float snap);

/* recovery.c */

/* Returns how far it was lifted by ground that has risen into it. */
float ls_mover_recover(ls_mover *mover, ls_route *route);

/* riding.c */

/* Returns how far the ground carries it in this step, turns it, and drops a ground that is no longer under it. */
ls_vec3 ls_mover_ride(ls_mover *mover);
/* The velocity of what it has touched, if that is drawing away from it; otherwise zero. */
ls_vec3 ls_mover_retreat_of(const ls_mover *mover, const ls_bump *touch);
/* Makes that its ground. */
void ls_mover_stand(ls_mover *mover, const ls_stance *footing);

/* touches.c */

/* Pushes, weighs on and reports what it touched while it tried to go at that velocity. */
void ls_mover_act_on_touches(ls_mover *mover, ls_route *route, const ls_stance *footing, ls_vec3 velocity);

/* step.c */

/* Makes room for moving as many as their table can hold. */
bool ls_characters_reserve(ls_world *world);
bool ls_characters_prepare(ls_world *world);
bool ls_characters_move(ls_world *world);
