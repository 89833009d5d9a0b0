#include "core/world/module.h"

#define ADDRESS(name) &ls_##name##_module,
static const ls_module *const modules[LS_MODULE_COUNT] = {LS_EACH_MODULE(ADDRESS)};

static bool is_in_use(const ls_module *module, const ls_state *state)
{
    return state->tables[module->first_section].count > 0;
}

ls_result ls_modules_check_record(const ls_state *state, ls_section section, const void *record, ls_error *error)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (section >= modules[i]->first_section && section <= modules[i]->last_section && modules[i]->check_record)
            return modules[i]->check_record(state, section, record, error);
    return LS_OK;
}

ls_result ls_modules_check_whole(const ls_state *state, ls_error *error)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (is_in_use(modules[i], state) && modules[i]->check_whole) LS_TRY(modules[i]->check_whole(state, error));
    return LS_OK;
}

ls_result ls_modules_check_command(ls_world *world, ls_command_type type, const ls_order *order)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (is_in_use(modules[i], &world->state) && modules[i]->check_command)
            LS_TRY(modules[i]->check_command(world, type, order));
    return LS_OK;
}

void ls_modules_before_command(ls_world *world, ls_command_type type, const ls_order *order)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (is_in_use(modules[i], &world->state) && modules[i]->before_command)
            modules[i]->before_command(world, type, order);
}

void ls_modules_forget_body(ls_world *world, uint64_t key)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (is_in_use(modules[i], &world->state) && modules[i]->forget_body) modules[i]->forget_body(world, key);
}

void ls_modules_forget_joint(ls_world *world, uint64_t key)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (is_in_use(modules[i], &world->state) && modules[i]->forget_joint) modules[i]->forget_joint(world, key);
}

bool ls_modules_reserve(ls_world *world)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (is_in_use(modules[i], &world->state) && modules[i]->reserve && !modules[i]->reserve(world)) return false;
    return true;
}

bool ls_modules_run(ls_world *world, ls_module_stage stage)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (is_in_use(modules[i], &world->state) && modules[i]->stages[stage] && !modules[i]->stages[stage](world))
            return false;
    return true;
}

bool ls_modules_are_in_use(const ls_state *state)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (is_in_use(modules[i], state)) return true;
    return false;
}

bool ls_modules_act_in(const ls_state *state, ls_module_stage stage)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (is_in_use(modules[i], state) && modules[i]->stages[stage]) return true;
    return false;
}

void ls_modules_draw(ls_pen *pen, const ls_state *state)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (is_in_use(modules[i], state) && modules[i]->draw) modules[i]->draw(pen, state);
}

void ls_modules_query(const ls_state *state, struct ls_hit_list *list)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (modules[i]->query && is_in_use(modules[i], state)) modules[i]->query(state, list);
}

void ls_modules_describe(const ls_state *state, const ls_body_record *body, ls_narrator *narrator)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (is_in_use(modules[i], state) && modules[i]->describe) modules[i]->describe(state, body, narrator);
}

void ls_modules_visit_solids(const ls_state *state, ls_solid_visitor *visit, void *context)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (is_in_use(modules[i], state) && modules[i]->visit_solids) modules[i]->visit_solids(state, visit, context);
}

void ls_modules_visit_supports(const ls_state *state, uint64_t body, ls_support_visitor *visit, void *context)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (is_in_use(modules[i], state) && modules[i]->visit_supports)
            modules[i]->visit_supports(state, body, visit, context);
}

bool ls_modules_only_push(ls_command_type type)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (modules[i]->only_pushes && modules[i]->only_pushes(type)) return true;
    return false;
}

void ls_modules_free(ls_world *world)
{
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (world->module_scratch[i]) modules[i]->free_scratch(ls_world_allocator(world), world->module_scratch[i]);
}

void ls_note_influence(ls_world *world, uint32_t source, uint32_t dependant)
{
    LS_EACH_OBSERVER (observer, world)
        if (observer->influence) observer->influence(observer, source, dependant);
}

void ls_note_reshaping(ls_world *world, uint32_t body)
{
    ls_note_influence(world, body, body);
    for (uint32_t i = 0; i < LS_MODULE_COUNT; ++i)
        if (is_in_use(modules[i], &world->state) && modules[i]->before_reshaping)
            modules[i]->before_reshaping(world, read_body(&world->state, body)->key);
}
