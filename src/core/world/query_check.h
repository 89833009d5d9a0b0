/* Turns a caller's query into one that can be run, or says what is wrong with it. The float mode has been set. */
#pragma once
#include "core/base/error.h"
#include "core/collision/query_hits.h"

/* What the query's kind does not use is left at its default. */
ls_result ls_question_read(const ls_query *given, ls_question *question, ls_error *error);

/* One of a query's shapes. The array's stride is its first item's size, which may be an earlier release's. */
ls_result ls_query_shape(const ls_query *query, uint32_t index, ls_shape_def *shape, ls_error *error);

/* The geometry of a whole definition, and its pose on its body. */
ls_result ls_read_geometry(const ls_shape_def *shape, ls_geometry *geometry, ls_pose *pose, ls_error *error);

/* Checks a position, and checks and normalises a rotation. */
ls_result ls_read_placement(ls_position position, ls_quat *rotation, ls_error *error);
