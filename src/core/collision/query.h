/* Finds the shapes that a query may hit. */
#pragma once
#include "core/collision/broad_phase.h"
#include "core/collision/query_hits.h"

/* Tries each shape that passes the filter and whose bounds lie within the list's limit. */
void ls_query_search(const ls_state *state, const ls_broad_phase *broad_phase, ls_hit_list *list);
