/* How the core reaches a module. Its sections are hashed, saved and restored as any others are, and its commands are
 * checked and recorded as any others. state/module_list.h names them. */
#pragma once
#include "core/world/commands.h"
#include "core/world/module_report.h"
#include "core/world/pen.h"

struct ls_hit_list;

/* The points of a step at which modules act, in the order of their list. */
typedef enum ls_module_stage {
    LS_BEFORE_COLLIDING, /* the state is as the commands left it */
    LS_AFTER_COLLIDING,  /* contacts are found and edited; the last time at which a body may be woken for this step */
    LS_BEFORE_ISLANDS,   /* what is awake is settled; the time for ls_islands_invite */
    LS_AFTER_MOVING,     /* bodies are at their new poses; none has yet been reported on or put to sleep */
    LS_AFTER_SLEEPING,   /* only publishing the events remains, so bodies and shapes may come and go */
    LS_MODULE_STAGES
} ls_module_stage;

/* Any function may be NULL. Each is called with the float mode set. */
typedef struct ls_module {
    /* Its sections, which are consecutive. While the first is empty, only check_record, only_pushes and free_scratch
     * are called. */
    ls_section first_section, last_section;
    /* As ls_check_soundness. The core's sections have been loaded. */
    ls_result (*check_record)(const ls_state *state, ls_section section, const void *record, ls_error *error);
    /* After all records have been loaded: LS_ERROR_DAMAGED if one is missing. */
    ls_result (*check_whole)(const ls_state *state, ls_error *error);
    /* May refuse a command that has passed its own check. */
    ls_result (*check_command)(ls_world *world, ls_command_type type, const ls_order *order);
    /* A command, of any kind, has been recorded and is about to be applied. It may wake bodies. */
    void (*before_command)(ls_world *world, ls_command_type type, const ls_order *order);
    /* Likewise, for what a module does to a body with no such command of the core's: see ls_note_reshaping. */
    void (*before_reshaping)(ls_world *world, uint64_t key);
    /* The body, or the joint, is about to be destroyed. */
    void (*forget_body)(ls_world *world, uint64_t key);
    void (*forget_joint)(ls_world *world, uint64_t key);
    /* For ls_world_reserve: makes room for stepping the objects that it has. False when out of memory. */
    bool (*reserve)(ls_world *world);
    /* On the step's thread. False when out of memory. */
    bool (*stages[LS_MODULE_STAGES])(ls_world *world);
    void (*draw)(ls_pen *pen, const ls_state *state);
    /* Puts a query to what it has that is no shape. Many threads may call it at once. */
    void (*query)(const ls_state *state, struct ls_hit_list *list);
    /* These only read; see module_report.h. `describe` is called for any body. With a key that is not 0,
     * `visit_supports` gives only that body's. */
    void (*describe)(const ls_state *state, const ls_body_record *body, ls_narrator *narrator);
    void (*visit_solids)(const ls_state *state, ls_solid_visitor *visit, void *context);
    void (*visit_supports)(const ls_state *state, uint64_t body, ls_support_visitor *visit, void *context);
    /* Whether it is a command of this module's that changes how a body moves, and not where it is or what it meets. */
    bool (*only_pushes)(ls_command_type type);
    /* Frees its entry of the world's `module_scratch`, which is not NULL. No result may depend on what that holds. */
    void (*free_scratch)(const ls_allocator *allocator, void *scratch);
} ls_module;

#define LS_DECLARE(name) extern const ls_module ls_##name##_module;
LS_EACH_MODULE(LS_DECLARE)
#undef LS_DECLARE

/* Each calls the modules that it concerns. */
ls_result ls_modules_check_record(const ls_state *state, ls_section section, const void *record, ls_error *error);
ls_result ls_modules_check_whole(const ls_state *state, ls_error *error);
ls_result ls_modules_check_command(ls_world *world, ls_command_type type, const ls_order *order);
void ls_modules_before_command(ls_world *world, ls_command_type type, const ls_order *order);
void ls_modules_forget_body(ls_world *world, uint64_t key);
void ls_modules_forget_joint(ls_world *world, uint64_t key);
bool ls_modules_reserve(ls_world *world);
bool ls_modules_run(ls_world *world, ls_module_stage stage);
bool ls_modules_are_in_use(const ls_state *state);
/* Whether any that is in use has a function for that stage. */
bool ls_modules_act_in(const ls_state *state, ls_module_stage stage);
void ls_modules_draw(ls_pen *pen, const ls_state *state);
void ls_modules_query(const ls_state *state, struct ls_hit_list *list);
void ls_modules_describe(const ls_state *state, const ls_body_record *body, ls_narrator *narrator);
void ls_modules_visit_solids(const ls_state *state, ls_solid_visitor *visit, void *context);
void ls_modules_visit_supports(const ls_state *state, uint64_t body, ls_support_visitor *visit, void *context);
bool ls_modules_only_push(ls_command_type type);
void ls_modules_free(ls_world *world);

/* A module calls this for each body that it lets affect another with no contact or joint between them. By id;
 * LS_NONE stands for all the deformables together. */
void ls_note_influence(ls_world *world, uint32_t source, uint32_t dependant);
/* And this before a step takes shapes from a body, or the body from the world. Observers see it influence itself. */
void ls_note_reshaping(ls_world *world, uint32_t body);
