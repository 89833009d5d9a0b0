/* Walks the trees along a query's course, roughly the nearest first. */
#pragma once
#include "core/collision/tree.h"
#include "core/geometry/cast/course.h"
#include "core/state/links.h"

typedef struct ls_tree_search {
    ls_box box; /* in the tree's floats, and grown by more than they can be wrong */
    ls_course course;
    const float *limit;         /* the visitor may lower it; a negative one counts as 0, and -FLT_MAX ends the search */
    bool trees[LS_TREES];       /* which to look in */
    const ls_shape_link *links; /* of the items, to fetch early */
    ls_tree_visitor *visit;
    void *context;
} ls_tree_search;

/* Visits at least each item that course_distance puts within the limit. */
void ls_tree_search_run(const ls_forest *forest, const ls_tree_search *search);
