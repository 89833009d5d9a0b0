/* glTF files for tests, written with ' for ", and with P for the name of the physics extension. */
#pragma once
#include "support/worlds.h"

#include <lockstep/gltf.h>
#include <math.h>
#include <string.h>

#define PHYSICS(members) "'extensions':{'P':{" members "}}"
#define COLLIDER(shape) "'collider':{'geometry':{'shape':" #shape "}}"
#define LISTS(shapes, others) "'extensions':{'KHR_implicit_shapes':{'shapes':[" shapes "]},'P':{" others "}}"
#define BOX "{'type':'box','box':{}}"
#define BALL "{'type':'sphere'}"
#define QUARTER_ABOUT_Y "[0,0.70710678,0,0.70710678]"
#define QUARTER_ABOUT_Z "[0,0,0.70710678,0.70710678]"

/* Mesh 0 is the tetrahedron of the origin and the unit points, and mesh 1 its face in the plane y = 0, which faces
 * down. */
#define MESHES                                                                                                         \
    "'buffers':[{'byteLength':60,'uri':'data:application/octet-stream;base64,"                                         \
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAAAAAAIA/AAAAAAAAgD8AAAAAAAECAAMBAAIDAQMC'}],"                             \
    "'bufferViews':[{'buffer':0,'byteLength':48},{'buffer':0,'byteOffset':48,'byteLength':12}],"                       \
    "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"                                      \
    "{'bufferView':1,'componentType':5121,'count':12,'type':'SCALAR'},"                                                \
    "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],"                                                  \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]},{'primitives':[{'attributes':{'POSITION':2}" \
    "}]}]"

#define EXPECT_NEAR(value, expected, tolerance) ck_assert_double_eq_tol(value, expected, tolerance)
#define EXPECT_AT(place, x_, y_, z_, tolerance)                                                                 \
    do {                                                                                                        \
        const spot found = (place);                                                                             \
        ck_assert_msg(distance_between(found, (spot){x_, y_, z_}) <= (tolerance), "%s is (%g, %g, %g)", #place, \
                      found.x, found.y, found.z);                                                               \
    } while (0)

/* The JSON with those members beside `asset`, and with %s and the like filled in. Valid until the next call. */
const char *document(const char *format, ...) __attribute__((format(printf, 1, 2)));

typedef struct imported {
    ls_gltf *gltf;
    ls_world *world;
} imported;

/* Loads it, and places it in a new world in which nothing sleeps. Valid until the next call. */
imported import(const char *json);
void place(ls_world *world, const ls_gltf *gltf, const ls_gltf_placement *placement);

static inline ls_body body_of(uint32_t node)
{
    return (ls_body){node + 1};
}

ls_shape_def shape_of(imported file, uint32_t node, uint32_t number);
/* How far the surface is from the origin along a direction, by a ray from 50 m out; -1 if there is none. */
double reach_of(const ls_world *world, spot origin, spot direction);
/* All of them, a line each. */
const char *notes_of(imported file);
