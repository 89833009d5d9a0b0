/* The collision mesh. A triangle is halved across its longest edge, so how an edge is split depends on that edge alone,
 * and neighbours agree. */
#include "core/base/error.h"
#include "core/geometry/soft/draft.h"

typedef struct splitter {
    const ls_allocator *allocator;
    float most_square;
    LS_ARRAY(ls_vec3) corners;
    bool failed, is_full;
} splitter;

/* NOLINTNEXTLINE(misc-no-recursion): an edge is halved at most ten times */
static void split(splitter *work, const ls_vec3 corners[3])
{
    uint32_t longest = 0;
    float most = 0.0f;
    for (uint32_t i = 0; i < 3; ++i) {
        const ls_vec3 edge = vec3_sub(corners[(i + 1) % 3], corners[i]);
        if (vec3_dot(edge, edge) > most) most = vec3_dot(edge, edge), longest = i;
    }
    work->is_full |= work->corners.count == 3 * LS_MAX_SOFT_MESH_TRIANGLES;
    if (work->failed || work->is_full) return;
    if (most <= work->most_square) {
        for (uint32_t i = 0; i < 3; ++i)
            work->failed |= !LS_PUSH(work->allocator, work->corners, vec3_stored(corners[i]));
        return;
    }
    const ls_vec3 from = corners[longest], to = corners[(longest + 1) % 3], apex = corners[(longest + 2) % 3];
    const ls_vec3 middle = vec3_scale(vec3_add(from, to), 0.5f);
    split(work, (const ls_vec3[]){from, middle, apex});
    split(work, (const ls_vec3[]){middle, to, apex});
}

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Vertices are numbered as the triangles first use them, which keeps neighbours near in memory. */
static bool weld(ls_soft_draft *draft, const ls_vec3 *corners, uint32_t count)
{
    ls_sort_item *items = ls_allocate(draft->allocator, 2 * (size_t)count, sizeof *items);
    bool done = items && LS_RESIZE(draft->allocator, draft->indices, count);
    uint32_t *indices = draft->indices.items;
    if (done) {
        for (uint32_t i = 0; i < count; ++i)
            items[i] = (ls_sort_item){{bits_of(corners[i].x), bits_of(corners[i].y), bits_of(corners[i].z)}, i};
        ls_sort(items, items + count, count);
        for (uint32_t i = 0, first = 0; i < count; ++i) {
            if (memcmp(items[i].key, items[first].key, sizeof items->key) != 0) first = i;
            indices[items[i].value] = (uint32_t)items[first].value;
        }
    }
    for (uint32_t i = 0; done && i < count; ++i) {
        const bool is_new = indices[i] == i;
        indices[i] = is_new ? draft->vertices.count : indices[indices[i]];
        done = !is_new || LS_PUSH(draft->allocator, draft->vertices, corners[i]);
    }
    ls_release(draft->allocator, items, 2 * (size_t)count, sizeof *items);
    return done;
}

static bool split_triangle(void *context, const ls_triangle *triangle)
{
    split(context, triangle->corners);
    return true;
}

ls_result ls_soft_make_surface(ls_soft_draft *draft, float longest_edge, ls_error *error)
{
    splitter work = {.allocator = draft->allocator, .most_square = 1.001f * longest_edge * longest_edge};
    ls_surface_visit_box(&draft->solid, draft->solid.surface->bounds, split_triangle, &work);
    const bool done = !work.failed && (work.is_full || weld(draft, work.corners.items, work.corners.count));
    LS_FREE(draft->allocator, work.corners);
    if (!done) return LS_OUT_OF_MEMORY(error);
    if (!work.is_full) return LS_OK;
    return LS_FAIL(error, LS_ERROR_LIMIT,
                   "the collision mesh would have over %d triangles: lower the resolution or raise longest_edge",
                   LS_MAX_SOFT_MESH_TRIANGLES);
}
