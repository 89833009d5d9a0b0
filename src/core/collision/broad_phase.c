#include "core/collision/broad_phase.h"

#include "core/collision/shape_bounds.h"

/* An enlarged box allows for some jostling, and for this many steps at the body's velocity. */
#define ENLARGEMENT 0.15f
#define MOST_ENLARGEMENT 0.25f
#define STEPS_AHEAD 6.0f

void ls_broad_phase_init(ls_broad_phase *broad_phase)
{
    *broad_phase = (ls_broad_phase){0};
    ls_forest_init(&broad_phase->forest);
}

void ls_broad_phase_free(ls_broad_phase *broad_phase, const ls_allocator *allocator)
{
    ls_forest_free(&broad_phase->forest, allocator);
    ls_pruning_free(&broad_phase->pruning, allocator);
    LS_FREE(allocator, broad_phase->planes);
    LS_FREE(allocator, broad_phase->unpaired);
    LS_FREE(allocator, broad_phase->escaped);
    LS_FREE(allocator, broad_phase->candidates);
    LS_FREE(allocator, broad_phase->verdicts);
    LS_FREE(allocator, broad_phase->new_pairs);
}

bool ls_broad_phase_reserve(ls_broad_phase *broad_phase, const ls_state *state)
{
    const ls_allocator *allocator = state_allocator(state);
    const uint32_t shapes = state->tables[LS_SECTION_SHAPES].capacity;
    return ls_forest_reserve(&broad_phase->forest, allocator, shapes) &&
           LS_RESERVE_EXACTLY(allocator, broad_phase->planes, shapes) &&
           LS_RESERVE_EXACTLY(allocator, broad_phase->unpaired, shapes) &&
           LS_RESERVE(allocator, broad_phase->escaped, state->tables[LS_SECTION_BODIES].capacity);
}

void ls_broad_phase_swap_scratch(ls_broad_phase *fresh, ls_broad_phase *old)
{
    const ls_broad_phase held = *fresh;
    fresh->candidates = old->candidates;
    fresh->new_pairs = old->new_pairs;
    fresh->verdicts = old->verdicts;
    fresh->candidates.count = 0;
    fresh->pruning = old->pruning;
    for (uint32_t i = 0; i < fresh->pruning.lists.count; ++i) fresh->pruning.lists.items[i].boxes.count = 0;
    old->pruning = held.pruning;
    old->candidates = held.candidates;
    old->new_pairs = held.new_pairs;
    old->verdicts = held.verdicts;
}

static ls_tree tree_of(const ls_shape_link *link)
{
    return link->flags & LS_SHAPE_IS_STATIC ? LS_STATIC_TREE : LS_MOVING_TREE;
}

static inline bool has_escaped(const ls_broad_phase *broad_phase, const ls_shape_link *link)
{
    if (link->flags & (LS_SHAPE_IS_PLANE | LS_SHAPE_IS_ABSENT)) return false;
    const ls_box box = tree_box(broad_phase, &link->bounds);
    return !box_contains(&link->enlarged, &box);
}

static void enlarge(const ls_broad_phase *broad_phase, const ls_state *state, ls_shape_link *link)
{
    link->enlarged = tree_box(broad_phase, &link->bounds);
    if (link->flags & LS_SHAPE_IS_STATIC) return;
    const ls_tuning *tuning = &read_settings(state)->tuning;
    const ls_vec3 zero = vec3_all(0.0f),
                  room = vec3_all(float_min(ENLARGEMENT * link->reach, MOST_ENLARGEMENT * tuning->length_scale));
    const ls_vec3 most = vec3_all(4.0f * link->reach);
    const float seconds = STEPS_AHEAD / (float)tuning->rate;
    const ls_vec3 travel =
        vec3_max(vec3_min(vec3_scale(read_body(state, link->body)->velocity, seconds), most), vec3_neg(most));
    link->enlarged.lower = vec3_add(link->enlarged.lower, vec3_sub(vec3_min(travel, zero), room));
    link->enlarged.upper = vec3_add(link->enlarged.upper, vec3_add(vec3_max(travel, zero), room));
}

void ls_broad_phase_add(ls_broad_phase *broad_phase, ls_state *state, uint32_t shape)
{
    ls_shape_link *link = shape_link(state, shape);
    if (link->flags & LS_SHAPE_IS_ABSENT) return;
    const ls_body_record *body = read_body(state, link->body);
    if (ls_forest_is_empty(&broad_phase->forest)) broad_phase->origin = body->position;
    update_bounds(state, shape, body);
    ls_broad_phase_unpair(broad_phase, state, shape);
    if (link->flags & LS_SHAPE_IS_PLANE) {
        broad_phase->planes.items[broad_phase->planes.count++] = shape;
    } else {
        enlarge(broad_phase, state, link);
        ls_tree_insert(&broad_phase->forest, tree_of(link), shape, &link->enlarged);
    }
}

void ls_broad_phase_remove(ls_broad_phase *broad_phase, ls_state *state, uint32_t shape)
{
    const ls_shape_link *link = shape_link(state, shape);
    if (link->flags & LS_SHAPE_IS_ABSENT) return;
    ls_broad_phase_unpair(broad_phase, state, shape);
    if (link->flags & LS_SHAPE_IS_PLANE) {
        uint32_t *place = broad_phase->planes.items;
        while (*place != shape) ++place;
        *place = broad_phase->planes.items[--broad_phase->planes.count];
    } else {
        ls_tree_remove(&broad_phase->forest, tree_of(link), shape);
    }
}

static void follow_escaped_shapes(ls_broad_phase *broad_phase, ls_state *state, uint32_t body)
{
    LS_EACH_SHAPE (shape, state, body) {
        ls_shape_link *link = shape_link(state, shape);
        if (!has_escaped(broad_phase, link)) continue;
        enlarge(broad_phase, state, link);
        ls_tree_move(&broad_phase->forest, tree_of(link), shape, &link->enlarged);
        ls_broad_phase_unpair(broad_phase, state, shape);
    }
}

/* Returns whether any shape has left its enlarged box. */
static bool update_body_bounds(const ls_broad_phase *broad_phase, const ls_state *state, uint32_t body)
{
    bool escaped = false;
    LS_EACH_SHAPE (shape, state, body) {
        update_bounds(state, shape, read_body(state, body));
        escaped |= has_escaped(broad_phase, shape_link(state, shape));
    }
    return escaped;
}

void ls_broad_phase_move_body(ls_broad_phase *broad_phase, ls_state *state, uint32_t body)
{
    if (update_body_bounds(broad_phase, state, body)) follow_escaped_shapes(broad_phase, state, body);
}

void ls_broad_phase_bound_awake(const ls_broad_phase *broad_phase, const ls_state *state, uint32_t slot)
{
    const ls_table *bodies = &state->tables[LS_SECTION_BODIES];
    broad_phase->escaped.items[slot - bodies->resting] = update_body_bounds(broad_phase, state, bodies->id_at[slot]);
}

void ls_broad_phase_follow_awake(ls_broad_phase *broad_phase, ls_state *state)
{
    const ls_table *bodies = &state->tables[LS_SECTION_BODIES];
    const unsigned char *escaped = broad_phase->escaped.items;
    for (uint32_t at = 0, count = ls_table_awake_count(bodies); (at = next_set_byte(escaped, at, count)) < count; ++at)
        follow_escaped_shapes(broad_phase, state, bodies->id_at[bodies->resting + at]);
}

void ls_broad_phase_unpair_body(ls_broad_phase *broad_phase, ls_state *state, uint32_t body)
{
    LS_EACH_SHAPE (shape, state, body) ls_broad_phase_unpair(broad_phase, state, shape);
}

void ls_broad_phase_visit_near(const ls_broad_phase *broad_phase, const ls_state *state, ls_tree tree, uint32_t shape,
                               ls_tree_visitor *visit, void *context)
{
    const ls_shape_link *link = shape_link(state, shape);
    const ls_box everywhere = {vec3_all(-1e10f), vec3_all(1e10f)};
    ls_tree_query(&broad_phase->forest, tree, link->flags & LS_SHAPE_IS_PLANE ? &everywhere : &link->enlarged, visit,
                  context);
}
