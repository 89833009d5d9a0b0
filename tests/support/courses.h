/* Things to shoot and slide, and floors to slide them over. */
#pragma once
#include "support/worlds.h"

enum { CONVEX_KINDS = 6 };
enum { BOX_TILES, HULL_TILES, MESH_TILES, MIXED_TILES, TILES_OF_ONE_BODY, ONE_MESH, FLOOR_KINDS };

/* A box as a hull. The caller releases it. */
ls_asset *new_brick(ls_vec3 half_extents);

/* A sphere, capsule, box, hull, cylinder or cone that can rest with its origin `size` above a floor. It reports hits.
 */
ls_body add_convex(ls_world *world, ls_body_def def, int kind, float size, float friction);

/* Two rows of `length` flush, frictionless tiles, a metre square. In the frame of `rotation` they have their tops at
 * y = 0, start at x = 0 and meet at z = 0. */
void add_tiles(ls_world *world, int kind, int length, ls_quat rotation);

ls_vec3 turned_by(ls_quat q, ls_vec3 v);
/* At that place in the frame of `rotation`, and turned with it. */
ls_body_def body_in_frame(uint32_t type, ls_quat rotation, ls_vec3 place);

/* A subject: bullets fly among bodies that slide over tiles. */
void build_range(ls_world *world);
