/* The pieces that the built-in scenes are made of. Bodies get rising keys. */
#pragma once
#include "draft.h"

enum { ROCK_KINDS = 8 };

typedef struct scene_builder {
    scene_draft draft;
    ls_random random;
    uint64_t next_key;
    ls_asset *rocks[ROCK_KINDS]; /* cooked when first drawn */
} scene_builder;

/* A dynamic body under the next key, for the caller to change and then add or create by command. */
ls_scene_body describe_body(scene_builder *builder, ls_shape_def shape, double x, double y, double z);
ls_body add_body(scene_builder *builder, uint32_t type, ls_shape_def shape, double x, double y, double z);
void add_ball_joint(scene_builder *builder, ls_body a, ls_body b, double x, double y, double z);

enum { LATHE_ROOM = 7 * 12 };

typedef struct lathe {
    ls_vec3 vertices[LATHE_ROOM];
    uint32_t indices[6 * LATHE_ROOM];
} lathe;

/* Turns a line of radii and heights about the Y axis. The mesh points into `room`. */
ls_mesh_def turn_on_lathe(lathe *room, const float line[][2], uint32_t count, uint32_t sides);

/* A square whose top is at y = 0. */
void add_scene_ground(scene_builder *builder, double half_side);
/* A square mesh of rolling hills, in cells of a metre. */
void add_hills(scene_builder *builder, uint32_t cells);
/* Four walls around a square. */
void add_walls(scene_builder *builder, double half_side, double half_height);
/* A block of spheres, capsules, boxes and hulls, each turned at random, whose lowest layer is at that height. */
void add_shower(scene_builder *builder, int side, int layers, double spacing, double height);
/* A square of that many yards a side, on hills, each with things to climb, ride and push, and eight characters. */
void add_playgrounds(scene_builder *builder, int side);
/* A square of that many lots a side, each with three cars, a tank, and things to climb, ride and push. */
void add_proving_grounds(scene_builder *builder, int side);
/* Lanes side by side, each with a wall and a block that break, and six shots. */
void add_shooting_range(scene_builder *builder, int lanes);
/* A square of that many yards a side, on hills, each with a peg and twelve things that fall, nine of them concave. */
void add_crockery(scene_builder *builder, int side);
/* A square of that many yards a side, each with three soft bodies, three crates and a shot. */
void add_jellies(scene_builder *builder, int side);
/* Flights of stairs side by side, each with two ragdolls of each kind that fall down it. */
void add_staircases(scene_builder *builder, int flights);
/* Each has a driven arm among crates, and a chain of thirty links under a thousandfold load. */
void add_workshops(scene_builder *builder, int count);
/* Yards side by side, each with a ragdoll, a mill and a sprung table in a bowl, all for immediate mode. */
void add_fairground(scene_builder *builder, int yards);
/* A tank, half a metre wide for each lane, in which water breaks over crates and against sand, under smoke. */
void add_dam(scene_builder *builder, int lanes);
/* A flag, a hammock, a sheet on a ball and a falling banner, each with that many points along its longer side. */
void add_laundry(scene_builder *builder, int side_points);
