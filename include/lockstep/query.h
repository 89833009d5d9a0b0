/* Rays, sweeps, overlaps, closest points and contact points. See docs/queries.md.
 *
 * A query sees the world as the last command, step or restore left it, and changes and allocates nothing. Its answer
 * follows from the state alone. Lengths are in metres, and vectors in the world's axes. */
#pragma once
#include "deformable.h"
#include "shape.h"

#define LS_MAX_QUERY_SHAPES 32
#define LS_MAX_IGNORED_BODIES 1024
#define LS_MAX_RECORDED_HITS 256
#define LS_NO_TRIANGLE UINT32_MAX

enum {
    LS_QUERY_RAY = 0,           /* what the position meets as it moves by `travel` */
    LS_QUERY_SWEEP = 1,         /* what the shapes meet as they move by `travel` */
    LS_QUERY_OVERLAP = 2,       /* what the shapes touch; with none, what holds the position */
    LS_QUERY_CLOSEST_POINT = 3, /* what is within `max_distance` of the shapes; with none, of the position */
    LS_QUERY_CONTACTS = 4       /* the contact points that a step would find, with `max_distance` as its margin */
};

enum {
    LS_QUERY_CLOSEST = 0, /* the first hit: the count is 0 or 1 */
    LS_QUERY_ANY = 1,     /* only whether there is one: the count is 0 or 1, and no hit is written */
    LS_QUERY_ALL = 2      /* the count is of all hits, and as many of the first as fit are written */
};

enum {
    LS_QUERY_SENSORS = 1,             /* sensors count too */
    LS_QUERY_AT_TARGETS = 2,          /* a kinematic body that has a target is seen there */
    LS_QUERY_BACK_FACES = 4,          /* rays and sweeps also hit triangles from behind */
    LS_QUERY_SKIP_STARTED_INSIDE = 8, /* rays and sweeps pass over what they start in */
    LS_QUERY_EACH_TRIANGLE = 16       /* a hit for each triangle and each of the query's shapes, not one a shape */
};

/* In a filter's `body_types`: the surfaces of cloth and soft bodies count, for any kind of query but contacts. */
enum { LS_QUERY_DEFORMABLES = 8 };

/* A shape counts if it passes each of these, and lacks LS_SHAPE_NO_QUERY. */
typedef struct ls_query_filter {
    const ls_body *ignored; /* its body is none of these, which need not exist */
    uint32_t ignored_count;
    uint32_t categories; /* its category has one of these bits; all */
    uint32_t layers;     /* bit n is set for its layer n; all */
    uint32_t body_types; /* bit 1 << LS_BODY_* is set for its body's type; all */
} ls_query_filter;

/* A field that the kind does not use is ignored. */
typedef struct ls_query {
    uint32_t size;
    uint32_t kind;
    uint32_t mode;  /* LS_QUERY_CLOSEST */
    uint32_t flags; /* 0 */
    ls_position position;
    ls_quat rotation;   /* normalised for you */
    ls_vec3 travel;     /* up to 10^9 on each axis; may be zero */
    float max_distance; /* 0 to 10^9; for contacts, to 10^4 */
    /* Convex, and placed about the position and rotation as on a body. Only their geometry and pose are read. */
    const ls_shape_def *shapes;
    uint32_t shape_count;
    ls_query_filter filter;
} ls_query;

/* Hits are ordered by distance, body key, shape number, deformable key, triangle, part and point. */
typedef struct ls_hit {
    ls_shape shape;    /* all 0 if it is on a deformable */
    ls_position point; /* on that shape; the position, for a ray that starts inside it */
    ls_vec3 normal;    /* unit, out of that shape; against the travel, for a ray that starts inside it */
    /* For a ray or sweep, how far it went. For the others, the separation, which is negative in overlap: the query's
     * own nearest point is `point` plus this times the normal. */
    float distance;
    float fraction;           /* of the travel; otherwise 0 */
    float depth;              /* in overlap, how far the query must move along the normal to get clear; 0 for a ray */
    uint32_t triangle;        /* of a mesh, height field or deformable; otherwise LS_NO_TRIANGLE */
    uint32_t material;        /* the triangle's; otherwise 0 */
    uint32_t part;            /* which of the query's shapes, from 0 */
    uint32_t started_inside;  /* 1 if the two overlap at the query's position */
    ls_deformable deformable; /* the cloth or soft body, which then stands for the shape in the above; otherwise 0 */
    uint32_t reserved[6];
} ls_hit;

LS_API void ls_query_init(ls_query *query, uint32_t size);

static inline ls_query ls_query_default(uint32_t kind, ls_position position)
{
    ls_query query;
    ls_query_init(&query, sizeof query);
    query.kind = kind;
    query.position = position;
    return query;
}

static inline ls_query ls_query_ray(ls_position origin, ls_vec3 travel)
{
    ls_query query = ls_query_default(LS_QUERY_RAY, origin);
    query.travel = travel;
    return query;
}

/* The query points to the shape, which must outlive it. */
static inline ls_query ls_query_sweep(const ls_shape_def *shape, ls_position position, ls_vec3 travel)
{
    ls_query query = ls_query_default(LS_QUERY_SWEEP, position);
    query.travel = travel;
    query.shapes = shape;
    query.shape_count = 1;
    return query;
}

/* Its mode is LS_QUERY_ALL. With a NULL shape it is a point. */
static inline ls_query ls_query_overlap(const ls_shape_def *shape, ls_position position)
{
    ls_query query = ls_query_default(LS_QUERY_OVERLAP, position);
    query.mode = LS_QUERY_ALL;
    query.shapes = shape;
    query.shape_count = shape ? 1 : 0;
    return query;
}

static inline ls_query ls_query_closest_point(ls_position position, float max_distance)
{
    ls_query query = ls_query_default(LS_QUERY_CLOSEST_POINT, position);
    query.max_distance = max_distance;
    return query;
}

/* In the next three, `hits` may be NULL if `capacity` is 0, and a failure leaves *count 0: LS_ERROR_INVALID for a bad
 * argument, LS_ERROR_LIMIT past a limit, or LS_ERROR_FAILED_WORLD. */

/* Any number of threads may ask at once. */
LS_API ls_result ls_world_query(const ls_world *world, const ls_query *query, ls_hit *hits, uint32_t capacity,
                                uint32_t *count, ls_error *error);

/* Also gives the query and its answer to the world's recorders, so it needs the world to itself, and its message is in
 * ls_world_error. Verifying the replay asks it again, and compares the count and up to LS_MAX_RECORDED_HITS hits. */
LS_API ls_result ls_world_query_recorded(ls_world *world, const ls_query *query, ls_hit *hits, uint32_t capacity,
                                         uint32_t *count);

/* With no world: the answer that a body at that pose, with just that shape, would give. The shape may be of any type.
 * The filter is not used, and the hits name no shape. Any thread may call it. */
LS_API ls_result ls_shape_query(const ls_shape_def *shape, ls_position position, ls_quat rotation,
                                const ls_query *query, ls_hit *hits, uint32_t capacity, uint32_t *count,
                                ls_error *error);

typedef struct ls_answer {
    ls_hit *hits; /* you set these two */
    uint32_t capacity;
    uint32_t count;
    ls_result result;
} ls_answer;

/* Shares fewer than 2^31 queries among the world's threads, and gives each the answer of ls_world_query. A bad query
 * harms no other; the first one's error is returned. Several threads may call it at once if the job system allows that,
 * as the library's own does. */
LS_API ls_result ls_world_query_batch(const ls_world *world, const ls_query *queries, ls_answer *answers,
                                      uint32_t count, ls_error *error);
