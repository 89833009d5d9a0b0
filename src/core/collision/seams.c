#include "core/collision/seams.h"

#include "core/base/parallel.h"
#include "core/collision/seam_geometry.h"

enum { BODIES_FOR_EACH_JOB = 128 };

typedef struct seam_job {
    const ls_state *state;
    ls_footing *footings;
    uint32_t *latest;
} seam_job;

void ls_seam_filter_free(ls_seam_filter *filter, const ls_allocator *allocator)
{
    LS_FREE(allocator, filter->footings);
    LS_FREE(allocator, filter->latest);
}

bool ls_seam_filter_reserve(ls_seam_filter *filter, const ls_allocator *allocator, uint32_t shapes, uint32_t contacts)
{
    if (!LS_RESERVE_EXACTLY(allocator, filter->latest, shapes)) return false;
    while (filter->latest.count < shapes) filter->latest.items[filter->latest.count++] = LS_NONE;
    return LS_RESERVE(allocator, filter->footings, contacts);
}

static ls_footing *footing_of(const seam_job *job, uint32_t contact)
{
    const ls_table *table = &job->state->tables[LS_SECTION_CONTACTS];
    return &job->footings[table->slot_of[contact] - table->resting];
}

/* Each pair is judged both ways before anything is hidden, so their order does not matter. */
static void compare_with_earlier(const seam_job *job, uint32_t later, ls_footing *footing)
{
    const ls_state *state = job->state;
    const ls_vec3 normal = footing_normal(state, later);
    for (uint32_t earlier = footing->previous; earlier != LS_NONE; earlier = footing_of(job, earlier)->previous) {
        ls_footing *other = footing_of(job, earlier);
        if (!normals_may_make_a_seam(normal, footing_normal(state, earlier)) ||
            contact_is_hidden(read_contact(state, later)) || contact_is_hidden(read_contact(state, earlier)))
            continue;
        footing->hidden = footing->hidden || is_seam(state, later, earlier);
        other->hidden = other->hidden || is_seam(state, earlier, later);
    }
}

static void hide(const ls_state *state, uint32_t id)
{
    ls_contact_record *contact = awake_contact(state, id);
    hide_points(contact);
    awake_contact(state, contact->part ? find_contact_part(state, contact, 0) : id)->slack = 0.0f;
}

static void filter_body(const seam_job *job, uint32_t body)
{
    const ls_state *state = job->state;
    LS_EACH_EDGE (edge, state, LS_CONTACTS, body) {
        const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, edge / 2);
        if (!link->point_count || body_link(state, link->bodies[1 - edge % 2])->type != LS_BODY_STATIC) continue;
        uint32_t *latest = &job->latest[link->shapes[edge % 2]];
        ls_footing *footing = footing_of(job, edge / 2);
        *footing = (ls_footing){*latest, false};
        if (*latest != LS_NONE) compare_with_earlier(job, edge / 2, footing);
        *latest = edge / 2;
    }
    LS_EACH_SHAPE (shape, state, body)
        for (uint32_t *contact = &job->latest[shape]; *contact != LS_NONE;
             *contact = footing_of(job, *contact)->previous)
            if (footing_of(job, *contact)->hidden) hide(state, *contact);
}

static void filter_range(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const seam_job *job = context;
    const ls_table *bodies = &job->state->tables[LS_SECTION_BODIES];
    const uint32_t *ids = bodies->id_at + bodies->resting;
    (void)worker;
    for (uint32_t i = begin; i < end; ++i)
        if (body_link(job->state, ids[i])->static_contact_count > 1) filter_body(job, ids[i]);
}

bool ls_hide_seams(ls_seam_filter *filter, ls_state *state, const ls_job_system *jobs)
{
    if (!ls_seam_filter_reserve(filter, state_allocator(state), state->tables[LS_SECTION_SHAPES].capacity,
                                ls_table_awake_count(&state->tables[LS_SECTION_CONTACTS])))
        return false;
    seam_job job = {state, filter->footings.items, filter->latest.items};
    ls_parallel_for(jobs, ls_table_awake_count(&state->tables[LS_SECTION_BODIES]), BODIES_FOR_EACH_JOB, filter_range,
                    &job);
    return true;
}
