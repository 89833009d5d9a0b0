/* What a proxy knows of the other bodies that act on its own. */
#pragma once
#include "modules/deformable/scratch.h"

typedef struct ls_wrench {
    ls_vec3 force, torque;
} ls_wrench;

typedef struct ls_holds {
    bool is_held;     /* a joint or a dynamic body acts on it */
    ls_wrench riders; /* what its riders did to it in the last step */
} ls_holds;

static inline ls_vec3 body_center_from(const ls_body_record *body, ls_position origin)
{
    return vec3_add(position_difference(body->position, origin), quat_rotate(body->rotation, body->center));
}

/* Gives the proxy of a dynamic body its props, or if it has none its riders. */
ls_holds ls_find_props(ls_point_run *run, ls_proxy *proxy, uint32_t body);
