/* Walks a tree along a query's course, roughly the nearest first. */
#pragma once
#include "core/collision/tree.h"
#include "core/geometry/cast/course.h"

typedef struct ls_tree_search {
    ls_box box; /* in the tree's floats, and grown by more than they can be wrong */
    ls_course course;
    const float *limit; /* the visitor may lower it; a negative one counts as 0, and -FLT_MAX ends the search */
    ls_tree_visitor *visit;
    void *context;
} ls_tree_search;

/* Visits at least each item that course_distance puts within the limit. */
void ls_tree_search_run(const ls_forest *forest, ls_tree tree, const ls_tree_search *search);
