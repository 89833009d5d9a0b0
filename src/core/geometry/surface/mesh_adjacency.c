/* Finds the vertices that coincide and the triangles that share an edge. */
#include "core/base/hash.h"
#include "core/base/sort.h"
#include "core/geometry/surface/mesh_draft.h"

bool ls_mesh_table_make(const ls_allocator *allocator, ls_u32_array *table, uint32_t items)
{
    uint32_t size = 4;
    while (size < 2 * items) size *= 2;
    if (!LS_RESIZE(allocator, *table, size)) return false;
    memset(table->items, 0xff, size * sizeof(uint32_t));
    return true;
}

/* The number of the vertex at that place, which is added if it is new. */
static uint32_t vertex_at(ls_mesh_draft *draft, const ls_u32_array *table, ls_vec3 place)
{
    for (uint32_t at = (uint32_t)XXH3_64bits(&place, sizeof place);; ++at) {
        uint32_t *slot = mesh_table_slot(table, at);
        if (*slot == LS_NONE) {
            *slot = draft->vertices.count++;
            draft->vertices.items[*slot] = place;
        }
        const ls_vec3 found = draft->vertices.items[*slot];
        if (found.x == place.x && found.y == place.y && found.z == place.z) return *slot;
    }
}

bool ls_mesh_weld(ls_mesh_draft *draft, const ls_mesh_def *def)
{
    const uint32_t count = draft->order.count, most = u32_min(def->vertex_count, 3 * count);
    ls_u32_array table = {0};
    if (!LS_RESIZE(draft->allocator, draft->triangles, count) || !LS_RESERVE(draft->allocator, draft->vertices, most) ||
        !ls_mesh_table_make(draft->allocator, &table, most))
        return false;
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t number = draft->order.items[i].number;
        ls_mesh_triangle *triangle = &draft->triangles.items[i];
        *triangle = (ls_mesh_triangle){.number = number, .material = def->materials ? def->materials[number] : 0};
        ls_vec3 corners[3];
        mesh_def_corners(def, number, corners);
        for (uint32_t k = 0; k < 3; ++k) triangle->corners[k] = vertex_at(draft, &table, corners[k]);
    }
    LS_FREE(draft->allocator, table);
    return true;
}

/* The heads of the edges that leave each vertex, sorted. */
typedef struct edge_lists {
    ls_u32_array ends; /* vertex v's run from ends[v] up to ends[v + 1] */
    LS_ARRAY(uint64_t) edges;
} edge_lists;

static void list_edges(const ls_mesh_draft *draft, edge_lists *lists)
{
    uint32_t *ends = lists->ends.items;
    memset(ends, 0, lists->ends.count * sizeof *ends);
    for (uint32_t i = 0; i < draft->triangles.count; ++i)
        for (uint32_t k = 0; k < 3; ++k) ++ends[draft->triangles.items[i].corners[k]];
    for (uint32_t i = 1; i < lists->ends.count; ++i) ends[i] += ends[i - 1];
    for (uint32_t i = 0; i < draft->triangles.count; ++i) {
        const uint32_t *at = draft->triangles.items[i].corners;
        for (uint32_t k = 0; k < 3; ++k) lists->edges.items[--ends[at[k]]] = at[next_corner(k)];
    }
    for (uint32_t i = 0; i < draft->vertices.count; ++i)
        ls_sort_keys(lists->edges.items + ends[i], ends[i + 1] - ends[i]);
}

static bool has_edge(const edge_lists *lists, uint32_t tail, uint32_t head)
{
    const uint64_t *edges = lists->edges.items;
    const uint32_t end = lists->ends.items[tail + 1];
    uint32_t first = lists->ends.items[tail];
    for (uint32_t after = end; first < after;) {
        const uint32_t middle = first + (after - first) / 2;
        if (edges[middle] < head)
            first = middle + 1;
        else
            after = middle;
    }
    return first < end && edges[first] == head;
}

bool ls_mesh_mark_rims(ls_mesh_draft *draft)
{
    edge_lists lists = {0};
    const bool has_room = LS_RESIZE(draft->allocator, lists.ends, draft->vertices.count + 1) &&
                          LS_RESIZE(draft->allocator, lists.edges, 3 * (uint64_t)draft->triangles.count);
    if (has_room) list_edges(draft, &lists);
    for (uint32_t i = 0; has_room && i < draft->triangles.count; ++i) {
        ls_mesh_triangle *triangle = &draft->triangles.items[i];
        for (uint32_t edge = 0; edge < 3; ++edge)
            triangle->has_rim |= !has_edge(&lists, triangle->corners[next_corner(edge)], triangle->corners[edge]);
    }
    LS_FREE(draft->allocator, lists.ends);
    LS_FREE(draft->allocator, lists.edges);
    return has_room;
}
