/* The pair-finding half of broad_phase.h. */
#include "core/base/parallel.h"
#include "core/collision/bounds.h"
#include "core/collision/broad_phase.h"
#include "core/collision/filter.h"

#include <stdatomic.h>

enum { SHAPES_FOR_EACH_JOB = 32, CANDIDATES_FOR_EACH_JOB = 512, PAIRS_HELD = 256, MOST_PARTNERS = 32 };

typedef struct search_job {
    const ls_broad_phase *broad_phase;
    const ls_state *state;
    /* Counts on past the capacity, so that a search that does not fit says what would. */
    atomic_uint_least64_t candidate_count;
} search_job;

typedef struct searcher {
    search_job *job;
    uint32_t shape, count;
    /* Some of the shapes that it has contacts with. Noting them is quicker than looking each pair up. */
    uint32_t partner_count, partners[MOST_PARTNERS];
    ls_pair held[PAIRS_HELD];
} searcher;

static ls_sort_item pair_item(const ls_state *state, ls_pair pair)
{
    const bool in_order = shape_comes_first(read_shape(state, pair.shapes[0]), read_shape(state, pair.shapes[1]));
    const uint32_t first = pair.shapes[!in_order], second = pair.shapes[in_order];
    const ls_shape_record *a = read_shape(state, first), *b = read_shape(state, second);
    return (ls_sort_item){{a->body, b->body, (uint64_t)a->number << 32 | b->number}, (uint64_t)second << 32 | first};
}

static bool wants_new_contact(const ls_state *state, ls_pair pair)
{
    const ls_sort_item item = pair_item(state, pair);
    const ls_contact_record key = {.body_a = item.key[0],
                                   .body_b = item.key[1],
                                   .shape_a = (uint16_t)(item.key[2] >> 32),
                                   .shape_b = (uint16_t)item.key[2]};
    return ls_table_find(&state->tables[LS_SECTION_CONTACTS], &key) == LS_NONE &&
           ls_pair_kind(state, pair.shapes[0], pair.shapes[1]) != LS_NONE;
}

static void hand_in(searcher *search)
{
    const ls_broad_phase *broad_phase = search->job->broad_phase;
    const uint64_t at = atomic_fetch_add(&search->job->candidate_count, search->count);
    if (search->count && at + search->count <= broad_phase->candidates.capacity)
        memcpy(broad_phase->candidates.items + at, search->held, search->count * sizeof(ls_pair));
    search->count = 0;
}

static void consider(void *context, uint32_t other)
{
    searcher *search = context;
    const ls_state *state = search->job->state;
    const ls_shape_link *a = shape_link(state, search->shape), *b = shape_link(state, other);
    const bool found_twice = b->flags & LS_SHAPE_IS_UNPAIRED && other < search->shape;
    if (found_twice || !((a->flags | b->flags) & LS_SHAPE_IS_AWAKE) || !shapes_can_pair(a, b)) return;
    bool is_partner = false;
    for (uint32_t i = 0; i < search->partner_count; ++i) is_partner |= search->partners[i] == other;
    search->held[search->count] = (ls_pair){{search->shape, other}};
    search->count += !is_partner;
    if (search->count == PAIRS_HELD) hand_in(search);
}

static void note_partners(searcher *search, const ls_state *state)
{
    uint32_t looks = 0;
    search->partner_count = 0;
    LS_EACH_EDGE (edge, state, LS_CONTACTS, shape_link(state, search->shape)->body) {
        const uint32_t *shapes = constraint_link(state, LS_CONTACTS, edge / 2)->shapes;
        search->partners[search->partner_count] = shapes[1 - edge % 2];
        search->partner_count += shapes[edge % 2] == search->shape;
        if (++looks == MOST_PARTNERS) break;
    }
}

static void search_range(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    searcher search;
    search.job = context;
    search.count = 0;
    const ls_broad_phase *broad_phase = search.job->broad_phase;
    const ls_state *state = search.job->state;
    (void)worker;
    for (uint32_t i = begin; i < end; ++i) {
        search.shape = broad_phase->unpaired.items[i];
        if (state->tables[LS_SECTION_SHAPES].slot_of[search.shape] == LS_NONE) continue;
        const uint32_t flags = shape_link(state, search.shape)->flags;
        if (flags & LS_SHAPE_IS_INERT) continue;
        note_partners(&search, state);
        const bool by_tree = !broad_phase->pruning.lists.count || flags & LS_SHAPE_IS_PLANE;
        if (by_tree) ls_broad_phase_visit_near(broad_phase, state, LS_MOVING_TREE, search.shape, consider, &search);
        if (by_tree && flags & LS_SHAPE_IS_AWAKE)
            ls_broad_phase_visit_near(broad_phase, state, LS_STATIC_TREE, search.shape, consider, &search);
        for (uint32_t plane = 0; plane < broad_phase->planes.count; ++plane)
            consider(&search, broad_phase->planes.items[plane]);
    }
    hand_in(&search);
}

static void consider_pruned(void *context, uint32_t shape, uint32_t other)
{
    ((searcher *)context)->shape = shape;
    consider(context, other);
}

static void sweep_lists(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    searcher search = {.job = context};
    (void)worker;
    for (uint32_t i = begin; i < end; ++i)
        ls_pruning_sweep(&search.job->broad_phase->pruning.lists.items[i], consider_pruned, &search);
    hand_in(&search);
}

static bool search_for_unpaired(ls_broad_phase *broad_phase, ls_state *state, const ls_job_system *jobs)
{
    if (!broad_phase->unpaired.count) return true;
    if (broad_phase->pruning.lists.count && !ls_pruning_update(broad_phase, state)) return false;
    for (;;) {
        search_job job = {broad_phase, state, broad_phase->candidates.count};
        ls_parallel_for(jobs, broad_phase->unpaired.count, SHAPES_FOR_EACH_JOB, search_range, &job);
        ls_parallel_for(jobs, broad_phase->pruning.lists.count, 1, sweep_lists, &job);
        const uint64_t count = atomic_load(&job.candidate_count);
        if (count <= broad_phase->candidates.capacity) {
            broad_phase->candidates.count = (uint32_t)count;
            break;
        }
        if (!LS_RESERVE(state_allocator(state), broad_phase->candidates, count)) return false;
    }
    for (uint32_t i = 0; i < broad_phase->unpaired.count; ++i)
        shape_link(state, broad_phase->unpaired.items[i])->flags &= (uint16_t)~LS_SHAPE_IS_UNPAIRED;
    broad_phase->unpaired.count = 0;
    return true;
}

enum { STILL_APART, OUTDATED, NEW_PAIR };

typedef struct sifting {
    const ls_state *state;
    const ls_pair *pairs;
    unsigned char *verdicts;
} sifting;

static void judge_range(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const sifting job = *(const sifting *)context;
    const ls_shape_link *links = shape_link(job.state, 0);
    (void)worker;
    for (uint32_t i = begin; i < end; ++i) {
        const ls_shape_link *a = &links[job.pairs[i].shapes[0]], *b = &links[job.pairs[i].shapes[1]];
        const bool current = ((a->flags | b->flags) & (LS_SHAPE_IS_UNPAIRED | LS_SHAPE_IS_AWAKE)) == LS_SHAPE_IS_AWAKE;
        job.verdicts[i] = current ? STILL_APART : OUTDATED;
        if (current & shapes_overlap(a, b))
            job.verdicts[i] = wants_new_contact(job.state, job.pairs[i]) ? NEW_PAIR : OUTDATED;
    }
}

/* Of the candidates from `first` on, drops the outdated and turns the overlapping into new pairs. */
static bool sift_candidates(ls_broad_phase *broad_phase, const ls_state *state, const ls_job_system *jobs,
                            uint32_t first)
{
    uint32_t count = broad_phase->candidates.count - first;
    if (!count) return true;
    if (!LS_RESERVE(state_allocator(state), broad_phase->verdicts, broad_phase->candidates.capacity)) return false;
    ls_pair *pairs = broad_phase->candidates.items + first;
    unsigned char *verdicts = broad_phase->verdicts.items;
    ls_parallel_for(jobs, count, CANDIDATES_FOR_EACH_JOB, judge_range, &(sifting){state, pairs, verdicts});
    for (uint32_t at = 0; (at = next_set_byte(verdicts, at, count)) < count;) {
        if (verdicts[at] == NEW_PAIR &&
            !LS_PUSH(state_allocator(state), broad_phase->new_pairs, pair_item(state, pairs[at])))
            return false;
        pairs[at] = pairs[--count];
        verdicts[at] = verdicts[count];
    }
    broad_phase->candidates.count = first + count;
    return true;
}

static bool sort_new_pairs(ls_broad_phase *broad_phase, const ls_allocator *allocator)
{
    const uint32_t count = broad_phase->new_pairs.count;
    if (!count) return true;
    if (!LS_RESERVE(allocator, broad_phase->new_pairs, 2 * (uint64_t)count)) return false;
    ls_sort_item *items = broad_phase->new_pairs.items;
    ls_sort(items, items + count, count);
    uint32_t distinct = 1;
    for (uint32_t i = 1; i < count; ++i)
        if (items[i].value != items[distinct - 1].value) items[distinct++] = items[i];
    broad_phase->new_pairs.count = distinct;
    return true;
}

bool ls_broad_phase_find_pairs(ls_broad_phase *broad_phase, ls_state *state, const ls_job_system *jobs)
{
    broad_phase->new_pairs.count = 0;
    if (!sift_candidates(broad_phase, state, jobs, 0)) return false;
    const uint32_t old = broad_phase->candidates.count;
    return search_for_unpaired(broad_phase, state, jobs) && sift_candidates(broad_phase, state, jobs, old) &&
           sort_new_pairs(broad_phase, state_allocator(state));
}

bool ls_broad_phase_take_candidates(ls_broad_phase *broad_phase, const ls_state *state)
{
    broad_phase->new_pairs.count = 0;
    while (broad_phase->candidates.count) {
        const ls_pair pair = broad_phase->candidates.items[--broad_phase->candidates.count];
        if (wants_new_contact(state, pair) &&
            !LS_PUSH(state_allocator(state), broad_phase->new_pairs, pair_item(state, pair)))
            return false;
    }
    return sort_new_pairs(broad_phase, state_allocator(state));
}
