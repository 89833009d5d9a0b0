/* Queries against the surfaces of cloth and soft bodies. No tree is kept, as they change in every step. Each point is
 * told which sides of the query's path it lies beyond, and a triangle whose points all lie beyond one is passed over.
 */
#include "core/collision/query_hits.h"
#include "core/geometry/cast/course.h"
#include "modules/deformable/scratch.h"

/* The stack holds the sides of this many blocks. Past that, they take one another's places. */
enum { KEPT_BLOCKS = 2048, ALL_SIDES = 63 };

typedef struct surface_search {
    const ls_state *state;
    const ls_deformable_record *record;
    ls_deformable_model model;
    ls_vec3 offset; /* of its origin, from the query's position */
    ls_mat3 axes;   /* x is along the query's travel */
    ls_box path;    /* in those axes, about the query's position */
    uint32_t blocks[KEPT_BLOCKS];
    uint8_t sides[KEPT_BLOCKS][LS_BLOCK_POINTS];
} surface_search;

static LS_NOINLINE void sort_block(surface_search *search, uint32_t number)
{
    const ls_point_block *block = read_block(search->state, search->record->key, number);
    const ls_box path = search->path;
    search->blocks[number % KEPT_BLOCKS] = number;
    for (uint32_t i = 0; i < LS_BLOCK_POINTS; ++i) {
        const ls_vec3 at = mat3_apply_transposed(search->axes, vec3_add(search->offset, block->position[i]));
        search->sides[number % KEPT_BLOCKS][i] =
            (uint8_t)((at.x < path.lower.x) | (at.y < path.lower.y) << 1 | (at.z < path.lower.z) << 2 |
                      (at.x > path.upper.x) << 3 | (at.y > path.upper.y) << 4 | (at.z > path.upper.z) << 5);
    }
}

static inline uint32_t sides_of_point(surface_search *search, uint32_t point)
{
    const uint32_t number = point / LS_BLOCK_POINTS;
    if (search->blocks[number % KEPT_BLOCKS] != number) sort_block(search, number);
    return search->sides[number % KEPT_BLOCKS][point % LS_BLOCK_POINTS];
}

static inline uint32_t sides_of_vertex(surface_search *search, uint32_t vertex)
{
    if (!search->model.embeddings) return sides_of_point(search, vertex);
    uint32_t sides = ALL_SIDES;
    for (uint32_t i = 0; i < 4; ++i) sides &= sides_of_point(search, search->model.embeddings[vertex].points[i]);
    return sides;
}

/* A box about all that the query can reach, with more room than rounding needs. */
static void find_path(surface_search *search, const ls_question *question, float size)
{
    const bool travels = question->query.kind <= LS_QUERY_SWEEP;
    float radius = travels ? 0.0f : question->length;
    float reach = 0.0f;
    for (uint32_t i = 0; question->query.kind != LS_QUERY_RAY && i < question->probe_count; ++i)
        reach = float_max(reach, vec3_length(question->probes[i].pose.position) +
                                     ls_geometry_reach(&question->probes[i].geometry));
    radius += reach;
    radius += 1e-4f + 1e-5f * (radius + size + vec3_sum(vec3_abs(search->offset)));
    search->axes = mat3_around(travels ? question->probes[0].direction : vec3_of(1.0f, 0.0f, 0.0f));
    search->path = box_grown((ls_box){vec3_all(0.0f), vec3_of(travels ? question->length : 0.0f, 0.0f, 0.0f)}, radius);
}

static void try_surface(surface_search *search, ls_hit_list *list)
{
    const ls_deformable_record *record = search->record;
    const ls_deformable_model *model = &search->model;
    memset(search->blocks, 0xff, u32_min(blocks_for(record->point_count), KEPT_BLOCKS) * sizeof *search->blocks);
    for (uint32_t number = 0; number < model->triangle_count && list->finder.limit > LS_FIND_NO_MORE; ++number) {
        const uint32_t *vertices = model->triangles + 3 * (size_t)number;
        if (sides_of_vertex(search, vertices[0]) & sides_of_vertex(search, vertices[1]) &
            sides_of_vertex(search, vertices[2]))
            continue;
        ls_triangle triangle = {.number = number};
        for (uint32_t i = 0; i < 3; ++i)
            triangle.corners[i] =
                vec3_add(search->offset, ls_vertex_of(search->state, record->key, model, vertices[i]));
        ls_hit_list_try_triangle(list, (ls_deformable){record->key}, &triangle, record->kind == LS_DEFORMABLE_CLOTH);
    }
    ls_hit_list_end_shape(list);
}

void ls_deformables_query(const ls_state *state, ls_hit_list *list)
{
    const ls_query *query = &list->question->query;
    const ls_table *table = &state->tables[LS_SECTION_DEFORMABLES];
    if (!(query->filter.body_types & LS_QUERY_DEFORMABLES) || query->kind == LS_QUERY_CONTACTS) return;
    surface_search search;
    search.state = state;
    for (uint32_t slot = 0; slot < table->count; ++slot) {
        const ls_deformable_record *record = search.record = ls_table_slot(table, slot);
        if (record->kind == LS_DEFORMABLE_PARTICLES || !(record->options.category & query->filter.categories) ||
            !(query->filter.layers >> record->options.layer & 1))
            continue;
        const ls_vec3 half = vec3_scale(vec3_sub(record->upper, record->lower), 0.5f);
        search.offset = position_difference(record->origin, query->position);
        find_path(&search, list->question, vec3_highest(vec3_max(vec3_neg(record->lower), record->upper)));
        const ls_vec3 middle =
            mat3_apply_transposed(search.axes, vec3_add(search.offset, vec3_add(record->lower, half)));
        const ls_mat3 sizes = {vec3_abs(search.axes.x), vec3_abs(search.axes.y), vec3_abs(search.axes.z)};
        if (!boxes_meet(search.path, box_widened(box_between(middle, middle), mat3_apply_transposed(sizes, half))))
            continue;
        search.model = ls_model_of(state, record);
        try_surface(&search, list);
    }
}
