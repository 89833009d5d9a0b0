/* What the shared code keeps for its memory, and its parts. */
#pragma once
#include "modules/deformable/run.h"

typedef LS_ARRAY(ls_sort_item) ls_sort_list;

/* The host's part of a proxy. */
typedef struct ls_proxy_owner {
    uint32_t body;
    bool is_free; /* it has no joint and touches no body */
} ls_proxy_owner;

typedef struct ls_deformable_scratch {
    ls_host_executor host;
    bool failed;
    void *of_kind[LS_DEFORMABLE_KINDS];
    /* For the whole step. Values are slots, or for `fast` ids. */
    LS_ARRAY(uint64_t) waiting;         /* the deformables by rising key, with 0 for those that have been stepped */
    ls_sort_list attachments;           /* by deformable and point */
    ls_u32_array fast;                  /* bodies that may come from beyond a search of the trees */
    LS_ARRAY(ls_load_record) old_loads; /* by body and deformable, as the step began */
    ls_sort_list bearings;              /* those again, by deformable and body; values are places there */
    /* For one deformable. */
    ls_sort_list shapes, bodies, contacts;
    ls_u32_array slots, own_slots; /* of its blocks, and of any that its kind keeps */
    LS_ARRAY(ls_block_summary) summaries;
    LS_ARRAY(ls_collider) colliders;
    LS_ARRAY(ls_proxy) proxies;
    LS_ARRAY(ls_proxy_owner) owners;
    LS_ARRAY(ls_prop) props;
    LS_ARRAY(ls_tether) tethers;
} ls_deformable_scratch;

static inline ls_deformable_scratch *deformable_scratch(const ls_world *world)
{
    return world->module_scratch[LS_MODULE_deformable];
}

#define LS_SCRATCH_PUSH(world, array, item) \
    (deformable_scratch(world)->failed |= !LS_PUSH(ls_world_allocator(world), deformable_scratch(world)->array, item))

/* The places in a sorted list whose first key is `key`. */
typedef struct ls_list_span {
    uint32_t first, end;
} ls_list_span;

ls_list_span ls_list_find(const ls_sort_list *list, uint64_t key);
void ls_list_sort(ls_world *world, ls_sort_list *list);

/* records.c */
ls_result ls_deformables_check_record(const ls_state *state, ls_section section, const void *record, ls_error *error);
ls_result ls_deformables_check_whole(const ls_state *state, ls_error *error);

/* surroundings.c */
/* The farthest that the body's surface can go in a step. */
float ls_body_travel(const ls_state *state, uint32_t body);
void ls_list_fast_bodies(ls_world *world);
ls_bounds ls_deformable_bounds(const ls_deformable_record *deformable, float margin);
bool ls_bounds_meet_shape(const ls_bounds *bounds, const ls_shape_link *shape);
/* Adds to `shapes` those of that tree that the deformable may meet within that margin, some of them twice. */
void ls_list_shapes_near(ls_world *world, const ls_deformable_record *deformable, ls_tree tree, float margin);
/* Gives the run its colliders, proxies and tethers. */
void ls_survey_surroundings(ls_point_run *run, float margin);

/* coupling.c */
/* Tells the observers that the body may affect a deformable, and if it can be, be affected. */
void ls_note_meeting(ls_world *world, uint32_t body);
/* Returns the number of the new proxy. */
uint32_t ls_add_proxy(ls_point_run *run, uint32_t body);
/* Gives the bodies what their proxies took. */
void ls_load_bodies(ls_point_run *run);

/* queries.c */
void ls_deformables_query(const ls_state *state, struct ls_hit_list *list);

/* rest.c */
bool ls_deformable_is_ready_to_sleep(const ls_state *state, const ls_deformable_record *deformable);
bool ls_sleeper_is_stirred(ls_world *world, const ls_deformable_record *deformable);
bool ls_deformables_sleep(ls_world *world);
void ls_deformables_before_command(ls_world *world, ls_command_type type, const ls_order *order);
void ls_deformables_forget_body(ls_world *world, uint64_t key);

/* step.c */
bool ls_deformables_reserve(ls_world *world);
bool ls_deformables_step(ls_world *world);
void ls_deformables_free_scratch(const ls_allocator *allocator, void *memory);
