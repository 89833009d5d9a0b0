/* Puts one query to shape after shape, and keeps the first hits in their order, whatever order they come in. */
#pragma once
#include "core/geometry/cast/probe.h"

/* A query that has been checked. It points into itself, so it must not be copied. */
typedef struct ls_question {
    ls_query query;
    float length; /* as in ls_probe */
    uint32_t probe_count;
    ls_probe probes[LS_MAX_QUERY_SHAPES];
} ls_question;

typedef struct ls_hit_list {
    ls_finder finder;
    const ls_question *question;
    ls_hit *hits; /* a heap with the last on top, until the list is finished */
    uint32_t capacity, count;
    ls_hit best; /* of the shape in hand, if a shape has only one */
    ls_shape shape;
    ls_deformable deformable;
    uint32_t part;
    float least;
    bool has_best;
} ls_hit_list;

/* `finder.limit` is then the distance beyond which no shape matters. */
void ls_hit_list_start(ls_hit_list *list, const ls_question *question, ls_hit *hits, uint32_t capacity);

/* The shape's pose is in the query's frame. With a positive `least`, none of its hits is put nearer than that. */
void ls_hit_list_try(ls_hit_list *list, ls_shape shape, const ls_geometry *geometry, const ls_pose *pose, float least);

/* For a surface that is given triangle by triangle, in the query's frame. Call the second after its last. */
void ls_hit_list_try_triangle(ls_hit_list *list, ls_deformable deformable, const ls_triangle *triangle,
                              bool is_two_sided);
void ls_hit_list_end_shape(ls_hit_list *list);

/* Returns the count. */
uint32_t ls_hit_list_finish(ls_hit_list *list);

/* A shape's pose in the query's frame, from its body's pose and its own on that body. */
static inline ls_pose pose_for_query(const ls_query *query, ls_position position, ls_quat rotation, ls_pose on_body)
{
    return pose_mul(pose_of(position_difference(position, query->position), rotation), on_body);
}
