/* A cloth's bytes, which are untrusted. */
#include "core/base/error.h"
#include "core/geometry/asset_format.h"

/* Metres, and a share of the longest side. */
#define LEAST_HEIGHT 1e-6f
#define LEAST_BREADTH 1e-4f
/* Of the mean: a much lighter point could not pass on the load of the rest. A corner of a grid has a sixth. */
#define LEAST_SHARE 0.125f

typedef struct draft {
    LS_ARRAY(ls_vec3) vertices;
    ls_u32_array indices, triangles_at, fan_starts, fans;
    ls_panel_plan plan;
    ls_chord_plan chords;
} draft;

static ls_vec3 doubled_area(const ls_vec3 *vertices, const uint32_t corners[3])
{
    return vec3_cross(vec3_sub(vertices[corners[1]], vertices[corners[0]]),
                      vec3_sub(vertices[corners[2]], vertices[corners[0]]));
}

bool ls_cloth_triangle_is_sound(const ls_vec3 *vertices, const uint32_t corners[3])
{
    float longest = 0.0f;
    for (uint32_t i = 0; i < 3; ++i)
        longest = float_max(longest, vec3_length(vec3_sub(vertices[corners[i]], vertices[corners[(i + 1) % 3]])));
    return vec3_length(doubled_area(vertices, corners)) > longest * float_max(LEAST_HEIGHT, LEAST_BREADTH * longest);
}

static ls_result read_mesh(ls_reader *reader, draft *mesh, ls_error *error)
{
    const uint32_t vertex_count = mesh->vertices.count;
    uint32_t *triangles_at = memset(mesh->triangles_at.items, 0, vertex_count * sizeof *triangles_at);
    for (uint32_t i = 0; i < vertex_count; ++i) {
        ls_vec3 *at = &mesh->vertices.items[i];
        at->x = ls_read_float(reader);
        at->y = ls_read_float(reader);
        at->z = ls_read_float(reader);
        if (!coordinate_is_canonical(at->x) || !coordinate_is_canonical(at->y) || !coordinate_is_canonical(at->z))
            return LS_FAIL(error, LS_ERROR_DAMAGED, "cloth vertex %u is not finite or is beyond 10 km", (unsigned)i);
    }
    for (uint32_t i = 0; i < mesh->indices.count; ++i) {
        const uint32_t vertex = mesh->indices.items[i] = (uint32_t)ls_read_uint(reader, 4);
        if (vertex >= vertex_count ||
            (i % 3 == 2 && !ls_cloth_triangle_is_sound(mesh->vertices.items, mesh->indices.items + i - 2)))
            return LS_FAIL(error, LS_ERROR_DAMAGED, "cloth triangle %u names a missing vertex, or has no area",
                           (unsigned)(i / 3));
        ++triangles_at[vertex];
    }
    for (uint32_t i = 0; i < vertex_count; ++i)
        if (!triangles_at[i] || triangles_at[i] > LS_MAX_CLOTH_TRIANGLES_AT_VERTEX)
            return LS_FAIL(error, LS_ERROR_DAMAGED, "cloth vertex %u is in %u triangles", (unsigned)i,
                           (unsigned)triangles_at[i]);
    return LS_OK;
}

static void fill_fans(draft *mesh)
{
    uint32_t *starts = mesh->fan_starts.items, *fans = mesh->fans.items;
    const uint32_t *indices = mesh->indices.items;
    for (uint32_t i = 0, sum = 0; i < mesh->vertices.count; ++i) starts[i] = sum += 2 * mesh->triangles_at.items[i];
    starts[mesh->vertices.count] = 2 * mesh->indices.count;
    for (uint32_t i = mesh->indices.count; i-- > 0;)
        for (uint32_t onward = 2; onward > 0; --onward)
            fans[--starts[indices[i]]] = indices[i - i % 3 + (i + onward) % 3];
}

static bool plan_constraints(draft *mesh, const ls_allocator *allocator)
{
    if (!LS_RESIZE(allocator, mesh->fan_starts, mesh->vertices.count + 1) ||
        !LS_RESIZE(allocator, mesh->fans, 2 * (uint64_t)mesh->indices.count))
        return false;
    fill_fans(mesh);
    const ls_cloth_fans fans = {mesh->vertices.items, mesh->fan_starts.items, mesh->fans.items, mesh->vertices.count};
    return ls_plan_chords(&fans, allocator, &mesh->chords) &&
           ls_plan_panels(fans.vertices, fans.vertex_count, mesh->indices.items, mesh->indices.count / 3, allocator,
                          &mesh->plan);
}

static ls_result make_draft(ls_reader reader, const ls_allocator *allocator, draft *mesh, ls_error *error)
{
    const uint64_t vertices = ls_read_uint(&reader, 4), triangles = ls_read_uint(&reader, 4);
    if (reader.failed || !triangles || triangles > LS_MAX_CLOTH_TRIANGLES || vertices < 3 || vertices > 3 * triangles)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "no cloth has %u vertices and %u triangles", (unsigned)vertices,
                       (unsigned)triangles);
    if (reader.left != 12 * (vertices + triangles))
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the cloth's length does not match its counts");
    if (!LS_RESIZE(allocator, mesh->vertices, vertices) || !LS_RESIZE(allocator, mesh->triangles_at, vertices) ||
        !LS_RESIZE(allocator, mesh->indices, 3 * triangles))
        return LS_OUT_OF_MEMORY(error);
    LS_TRY(read_mesh(&reader, mesh, error));
    return plan_constraints(mesh, allocator) ? LS_OK : LS_OUT_OF_MEMORY(error);
}

static void free_draft(draft *mesh, const ls_allocator *allocator)
{
    LS_FREE(allocator, mesh->vertices);
    LS_FREE(allocator, mesh->indices);
    LS_FREE(allocator, mesh->triangles_at);
    LS_FREE(allocator, mesh->fan_starts);
    LS_FREE(allocator, mesh->fans);
    ls_chord_plan_free(&mesh->chords, allocator);
    ls_panel_plan_free(&mesh->plan, allocator);
}

/* Where each array begins in the asset's memory, after the panels. */
typedef struct layout {
    size_t chords, spans, skin, vertices, indices, shares, fan_starts, fans, starts, chord_starts, end;
} layout;

static layout layout_of(const draft *mesh)
{
    const size_t vertices = mesh->vertices.count, corners = mesh->indices.count, word = sizeof(uint32_t);
    layout at = {.chords = mesh->plan.order.count / LS_CONSTRAINT_BATCH * sizeof(ls_panel_batch)};
    at.spans = at.chords + mesh->chords.order.count / LS_CONSTRAINT_BATCH * sizeof(ls_chord_batch);
    at.skin = at.spans + u32_divide_up(mesh->vertices.count, LS_CONSTRAINT_BATCH) * sizeof(ls_span_batch);
    at.vertices = at.skin + ls_skin_size(mesh->indices.count / 3);
    at.indices = at.vertices + vertices * sizeof(ls_vec3);
    at.shares = at.indices + corners * word;
    at.fan_starts = at.shares + vertices * sizeof(float);
    at.fans = at.fan_starts + (vertices + 1) * word;
    at.starts = at.fans + 2 * corners * word;
    at.chord_starts = at.starts + mesh->plan.starts.count * word;
    at.end = at.chord_starts + mesh->chords.starts.count * word;
    return at;
}

ls_result ls_cloth_measure(ls_reader reader, const ls_allocator *allocator, size_t *memory_size, ls_error *error)
{
    draft mesh = {0};
    const ls_result result = make_draft(reader, allocator, &mesh, error);
    *memory_size = layout_of(&mesh).end;
    free_draft(&mesh, allocator);
    return result;
}

/* Each vertex has a third of each of its triangles. Returns the whole area. */
static float share_mass(const draft *mesh, float *inverse_shares)
{
    float mean = 0.0f;
    for (uint32_t i = 0; i < mesh->indices.count; i += 3) {
        const float third = vec3_length(doubled_area(mesh->vertices.items, mesh->indices.items + i)) / 6.0f;
        for (uint32_t k = 0; k < 3; ++k) inverse_shares[mesh->indices.items[i + k]] += third;
    }
    for (uint32_t i = 0; i < mesh->vertices.count; ++i) mean += (inverse_shares[i] - mean) / (float)(i + 1);
    float raised_mean = 0.0f;
    for (uint32_t i = 0; i < mesh->vertices.count; ++i) {
        inverse_shares[i] = float_max(inverse_shares[i], LEAST_SHARE * mean);
        raised_mean += (inverse_shares[i] - raised_mean) / (float)(i + 1);
    }
    for (uint32_t i = 0; i < mesh->vertices.count; ++i) inverse_shares[i] = raised_mean / inverse_shares[i];
    return mean * (float)mesh->vertices.count;
}

static float fineness_of(const draft *mesh, const float *inverse_shares)
{
    const uint32_t *indices = mesh->indices.items;
    float mean = 0.0f;
    for (uint32_t i = 0; i < mesh->indices.count; ++i) {
        const ls_vec3 edge =
            vec3_sub(mesh->vertices.items[indices[i]], mesh->vertices.items[indices[i - i % 3 + (i + 1) % 3]]);
        mean += (inverse_shares[indices[i]] / vec3_length(edge) - mean) / (float)(i + 1);
    }
    return mean;
}

static ls_colouring copy_colouring(const ls_u32_array *starts, void *to)
{
    return (ls_colouring){starts->count - 1, memcpy(to, starts->items, starts->count * sizeof *starts->items)};
}

static bool fill(const draft *mesh, char *memory, const ls_allocator *allocator, ls_cloth *cloth)
{
    const layout at = layout_of(mesh);
    const ls_vec3 *vertices = memcpy(memory + at.vertices, mesh->vertices.items, at.indices - at.vertices);
    cloth->indices = memcpy(memory + at.indices, mesh->indices.items, at.shares - at.indices);
    cloth->colouring = copy_colouring(&mesh->plan.starts, memory + at.starts);
    cloth->chord_colouring = copy_colouring(&mesh->chords.starts, memory + at.chord_starts);
    cloth->inverse_shares = (void *)(memory + at.shares);
    cloth->fan_starts = memcpy(memory + at.fan_starts, mesh->fan_starts.items, at.fans - at.fan_starts);
    cloth->fans = memcpy(memory + at.fans, mesh->fans.items, at.starts - at.fans);
    cloth->chords = (void *)(memory + at.chords);
    cloth->panels = (void *)memory;
    cloth->area = share_mass(mesh, (void *)(memory + at.shares));
    cloth->fineness = fineness_of(mesh, cloth->inverse_shares);
    ls_fill_chords(&mesh->chords, mesh->vertices.count, (void *)(memory + at.chords));
    cloth->spans = (void *)(memory + at.spans);
    ls_fill_spans(&(ls_cloth_fans){vertices, cloth->fan_starts, cloth->fans, mesh->vertices.count},
                  (void *)(memory + at.spans));
    ls_fill_panels(&mesh->plan, vertices, mesh->vertices.count, (void *)memory);
    return ls_skin_build(vertices, mesh->vertices.count, cloth->indices, mesh->indices.count / 3, memory + at.skin,
                         allocator, &cloth->skin);
}

ls_result ls_cloth_read(ls_reader reader, void *memory, const ls_allocator *allocator, ls_cloth *cloth, ls_error *error)
{
    draft mesh = {0};
    ls_result result = make_draft(reader, allocator, &mesh, error);
    if (result == LS_OK && !fill(&mesh, memory, allocator, cloth)) result = LS_OUT_OF_MEMORY(error);
    free_draft(&mesh, allocator);
    return result;
}
