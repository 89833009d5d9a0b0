#include "core/dynamics/actives.h"

#include "core/base/parallel.h"
#include "core/dynamics/effort.h"
#include "core/state/part_keys.h"

_Static_assert(LS_BONE_KEY_SHIFT == 2 + LS_PART_OWNER_BITS + LS_PART_NUMBER_BITS &&
                   LS_BONE_KEY_BITS == (LS_FIRST_PART_KEY >> LS_BONE_KEY_SHIFT | LS_PARTS_OF_RAGDOLL),
               "bones are told by their keys");

enum { BODIES_FOR_EACH_JOB = 1024, LEAST_CHUNK = 1024, CHUNKS_FOR_EACH_THREAD = 2 };

typedef struct collection {
    ls_actives *actives;
    const ls_state *state;
    atomic_uint contact_count;
} collection;

typedef struct apportioning {
    ls_actives *actives;
    uint32_t first_shared;
} apportioning;

void ls_actives_free(ls_actives *actives, const ls_allocator *allocator)
{
    LS_FREE(allocator, actives->seats);
    LS_FREE(allocator, actives->posts);
    LS_FREE(allocator, actives->list);
    LS_FREE(allocator, actives->portions);
    LS_FREE(allocator, actives->tallies);
    LS_FREE(allocator, actives->order);
}

static uint32_t count_chunks(uint32_t thread_count, uint32_t constraints)
{
    if (thread_count == 1) return 1;
    return u32_min(constraints / LEAST_CHUNK + 1, u32_min(CHUNKS_FOR_EACH_THREAD * thread_count, LS_MOST_CHUNKS));
}

/* Apart by a cache line, as each is written by its own thread. */
static uint32_t tally_stride(uint32_t portions)
{
    return portions + u32_divide_up(LS_ALIGNMENT, sizeof(ls_portion));
}

static bool reserve_portions(ls_actives *actives, const ls_allocator *allocator, uint32_t chunks, uint32_t portions)
{
    return LS_RESERVE(allocator, actives->portions, portions) &&
           LS_RESERVE(allocator, actives->tallies, (uint64_t)chunks * tally_stride(portions));
}

bool ls_actives_reserve(ls_actives *actives, const ls_allocator *allocator, uint32_t thread_count, uint32_t bodies,
                        uint32_t constraints, uint32_t portions)
{
    return LS_RESERVE(allocator, actives->seats, bodies + 1) && LS_RESERVE(allocator, actives->posts, bodies + 1) &&
           LS_RESERVE(allocator, actives->list, constraints + 1) &&
           LS_RESERVE(allocator, actives->order, constraints + 1) &&
           reserve_portions(actives, allocator, count_chunks(thread_count, constraints), portions);
}

static inline void take_seat(ls_seat *seat, uint32_t parent, const ls_body_link *link)
{
    atomic_init(&seat->parent, parent);
    atomic_init(&seat->holds, 0);
    seat->substeps = link->substeps;
    seat->iterations = link->iterations;
    seat->colour_count = (uint8_t)count_bits(link->colours);
}

static void seat_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const collection *job = context;
    const ls_table *table = &job->state->tables[LS_SECTION_BODIES];
    const uint32_t *ids = table->id_at + table->resting;
    ls_seat *seats = job->actives->seats.items;
    (void)worker;
    for (uint32_t i = begin; i < end; ++i) {
        const ls_body_link *link = body_link(job->state, ids[i]);
        const uint32_t parent = link->type == LS_BODY_DYNAMIC                      ? i + 1
                                : body_has_velocity(read_body(job->state, ids[i])) ? LS_CARRIER
                                                                                   : LS_STILL;
        take_seat(&seats[i + 1], parent, link);
        if (link->substeps > 1)
            seats[i + 1].substeps =
                (uint8_t)substeps_asked(read_body(job->state, ids[i]), &read_settings(job->state)->tuning);
    }
}

/* A parent only ever changes to an earlier seat of the same island, so threads may halve paths without agreeing. */
static inline uint32_t root_of(ls_seat *seats, uint32_t seat)
{
    for (;;) {
        const uint32_t parent = parent_of(&seats[seat]), above = parent_of(&seats[parent]);
        if (above == parent) return parent;
        atomic_store_explicit(&seats[seat].parent, above, memory_order_relaxed);
        seat = above;
    }
}

static inline void unite(ls_seat *seats, uint32_t a, uint32_t b)
{
    while ((a = root_of(seats, a)) != (b = root_of(seats, b))) {
        unsigned later = u32_max(a, b);
        if (atomic_compare_exchange_weak(&seats[later].parent, &later, u32_min(a, b))) return;
    }
}

static inline void hold(ls_seat *seat, uint32_t how)
{
    if (!(atomic_load_explicit(&seat->holds, memory_order_relaxed) & how)) atomic_fetch_or(&seat->holds, how);
}

/* Lists every coloured constraint of those slots, and returns the end of the list. It does not branch, so that its
 * reads of scattered links overlap. */
static ls_active *list_coloured(const ls_state *state, ls_constraint_kind kind, uint32_t begin, uint32_t end,
                                ls_active *out)
{
    const ls_table *table = &state->tables[constraint_section(kind)];
    const ls_constraint_link *links = constraint_link(state, kind, 0);
    const uint32_t *ids = table->id_at, *slot_of = state->tables[LS_SECTION_BODIES].slot_of;
    for (uint32_t slot = begin; slot < end; ++slot) {
        prefetch_link(&links[ids[u32_min(slot + LS_LINKS_AHEAD, end - 1)]]);
        const ls_constraint_link *link = &links[ids[slot]];
        *out = (ls_active){
            slot, {slot_of[link->bodies[0]], slot_of[link->bodies[1]]}, link->colour, link->point_count, false, false};
        out += link->colour != LS_NO_COLOUR;
    }
    return out;
}

static inline bool is_absent(const ls_state *state, uint32_t slot)
{
    const ls_table *bodies = &state->tables[LS_SECTION_BODIES];
    return slot < bodies->resting && body_link(state, bodies->id_at[slot])->type == LS_BODY_ABSENT;
}

/* A disabled body's joints hold nothing. */
static ls_active *review_joints(const ls_state *state, ls_active *first, const ls_active *end)
{
    const ls_joint_record *joints = (const ls_joint_record *)state->tables[LS_SECTION_JOINTS].records;
    ls_active *out = first;
    for (const ls_active *active = first; active < end; ++active) {
        *out = *active;
        out->framed = joints[active->slot].framed;
        out += !is_absent(state, active->body_slots[0]) && !is_absent(state, active->body_slots[1]);
    }
    return out;
}

/* Keeps those that act on an awake dynamic body, and joins their islands. */
static ls_active *connect(const ls_actives *actives, ls_active *first, const ls_active *end)
{
    ls_seat *seats = actives->seats.items;
    ls_active *out = first;
    for (const ls_active *active = first; active < end; ++active) {
        const uint32_t a = seat_of(actives, active->body_slots[0]), b = seat_of(actives, active->body_slots[1]);
        const uint32_t above_a = parent_of(&seats[a]), above_b = parent_of(&seats[b]);
        const uint32_t outsider = u32_max(above_a, above_b);
        if (u32_min(above_a, above_b) >= LS_CARRIER) continue;
        *out = *active;
        if (outsider >= LS_CARRIER) {
            out->carried = outsider == LS_CARRIER;
            hold(&seats[outsider == above_a ? b : a], out->carried ? LS_HELD_BY_CARRIER : LS_HELD_BY_STILL);
        } else if (above_a != above_b) {
            unite(seats, a, b);
        }
        ++out;
    }
    return out;
}

static void collect_chunks(void *context, uint32_t first_chunk, uint32_t end_chunk, uint32_t worker)
{
    collection *job = context;
    ls_actives *actives = job->actives;
    const ls_table *joints = &job->state->tables[LS_SECTION_JOINTS];
    const ls_table *contacts = &job->state->tables[LS_SECTION_CONTACTS];
    const uint32_t joint_count = ls_table_awake_count(joints), total = joint_count + ls_table_awake_count(contacts);
    (void)worker;
    for (uint32_t chunk = first_chunk; chunk < end_chunk; ++chunk) {
        const uint32_t begin = u32_min(chunk * actives->chunk_size, total);
        const uint32_t end = u32_min(begin + actives->chunk_size, total);
        ls_active *const first = actives->list.items + begin, *middle = first, *last;
        if (begin < joint_count) {
            middle = list_coloured(job->state, LS_JOINTS, joints->resting + begin,
                                   joints->resting + u32_min(end, joint_count), first);
            middle = connect(actives, first, review_joints(job->state, first, middle));
        }
        last = middle;
        if (end > joint_count) {
            last = list_coloured(job->state, LS_CONTACTS, contacts->resting + u32_max(begin, joint_count) - joint_count,
                                 contacts->resting + end - joint_count, middle);
            last = connect(actives, middle, last);
        }
        actives->chunk_fills[chunk] = (uint32_t)(last - first);
        atomic_fetch_add(&job->contact_count, (uint32_t)(last - middle));
    }
}

bool ls_actives_collect(ls_actives *actives, const ls_state *state, const ls_job_system *jobs)
{
    const uint32_t bodies = ls_table_awake_count(&state->tables[LS_SECTION_BODIES]);
    const uint32_t constraints = ls_table_awake_count(&state->tables[LS_SECTION_JOINTS]) +
                                 ls_table_awake_count(&state->tables[LS_SECTION_CONTACTS]);
    if (!ls_actives_reserve(actives, state_allocator(state), jobs->thread_count, bodies, constraints, 0)) return false;
    actives->first_awake = state->tables[LS_SECTION_BODIES].resting;
    actives->chunk_count = count_chunks(jobs->thread_count, constraints);
    actives->chunk_size = u32_divide_up(constraints, actives->chunk_count);
    take_seat(&actives->seats.items[0], LS_STILL, &(ls_body_link){0});
    collection job = {actives, state, 0};
    ls_parallel_for(jobs, bodies, BODIES_FOR_EACH_JOB, seat_bodies, &job);
    ls_parallel_for(jobs, actives->chunk_count, 1, collect_chunks, &job);
    actives->contact_count = atomic_load(&job.contact_count);
    return true;
}

void ls_actives_withdraw(ls_actives *actives, bool (*takes)(void *context, const ls_active *active), void *context)
{
    for (uint32_t chunk = 0; chunk < actives->chunk_count; ++chunk) {
        ls_active *first = actives->list.items + (size_t)chunk * actives->chunk_size;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < actives->chunk_fills[chunk]; ++i)
            if (!takes(context, &first[i])) first[kept++] = first[i];
        actives->chunk_fills[chunk] = kept;
    }
}

static inline uint32_t portion_of(const ls_actives *actives, uint32_t first_shared, const ls_active *active)
{
    const uint32_t a = actives->posts.items[seat_of(actives, active->body_slots[0])].portion;
    const uint32_t b = actives->posts.items[seat_of(actives, active->body_slots[1])].portion;
    const uint32_t portion = b == LS_NONE ? a : b;
    return active->colour == LS_COLOUR_OVERFLOW && portion >= first_shared ? 0 : portion;
}

static ls_portion *tallies_of(const ls_actives *actives, uint32_t chunk)
{
    return actives->tallies.items + (size_t)chunk * tally_stride(actives->portions.count);
}

static void tally_chunks(void *context, uint32_t first_chunk, uint32_t end_chunk, uint32_t worker)
{
    const apportioning *job = context;
    const ls_actives actives = *job->actives;
    (void)worker;
    for (uint32_t chunk = first_chunk; chunk < end_chunk; ++chunk) {
        ls_portion *tallies = tallies_of(&actives, chunk);
        memset(tallies, 0, actives.portions.count * sizeof *tallies);
        for (uint32_t i = chunk * actives.chunk_size, end = i + actives.chunk_fills[chunk]; i < end; ++i) {
            const ls_active *active = &actives.list.items[i];
            ls_portion *tally = &tallies[portion_of(&actives, job->first_shared, active)];
            ++tally->active_count;
            tally->joint_count += !active->point_count;
            tally->colours |= (uint32_t)(UINT64_C(1) << active->colour);
            if (!(active->framed | active->carried | (active->colour == LS_COLOUR_OVERFLOW))) continue;
            tally->framed_count += active->framed;
            tally->carried_count += active->carried;
            tally->overflow_count += active->colour == LS_COLOUR_OVERFLOW;
        }
    }
}

static void add_up_tallies(ls_actives *actives)
{
    for (uint32_t i = 0, next = 0; i < actives->portions.count; ++i) {
        ls_portion sum = {.first_active = next};
        for (uint32_t chunk = 0; chunk < actives->chunk_count; ++chunk) {
            ls_portion *tally = &tallies_of(actives, chunk)[i];
            tally->first_active = next;
            next += tally->active_count;
            sum.joint_count += tally->joint_count;
            sum.overflow_count += tally->overflow_count;
            sum.carried_count += tally->carried_count;
            sum.framed_count += tally->framed_count;
            sum.colours |= tally->colours;
        }
        sum.active_count = next - sum.first_active;
        actives->portions.items[i] = sum;
    }
}

static void order_chunks(void *context, uint32_t first_chunk, uint32_t end_chunk, uint32_t worker)
{
    const apportioning *job = context;
    const ls_actives actives = *job->actives;
    (void)worker;
    for (uint32_t chunk = first_chunk; chunk < end_chunk; ++chunk) {
        ls_portion *tallies = tallies_of(&actives, chunk);
        for (uint32_t i = chunk * actives.chunk_size, end = i + actives.chunk_fills[chunk]; i < end; ++i)
            actives.order
                .items[tallies[portion_of(&actives, job->first_shared, &actives.list.items[i])].first_active++] = i;
    }
}

bool ls_actives_apportion(ls_actives *actives, const ls_allocator *allocator, const ls_job_system *jobs,
                          uint32_t portion_count, uint32_t first_shared)
{
    if (!reserve_portions(actives, allocator, actives->chunk_count, portion_count)) return false;
    actives->portions.count = portion_count;
    apportioning job = {actives, first_shared};
    ls_parallel_for(jobs, actives->chunk_count, 1, tally_chunks, &job);
    add_up_tallies(actives);
    ls_parallel_for(jobs, actives->chunk_count, 1, order_chunks, &job);
    return true;
}
