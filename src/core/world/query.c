/* The public ways to ask a query. */
#include "core/collision/query.h"

#include "core/base/float_mode.h"
#include "core/base/parallel.h"
#include "core/world/definitions.h"
#include "core/world/module.h"
#include "core/world/query_check.h"
#include "core/world/world.h"

enum { QUERIES_FOR_EACH_JOB = 16 };

static ls_result check_room(const ls_answer *answer, ls_error *error)
{
    if (answer->hits || !answer->capacity) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "hits is NULL, and capacity is not 0");
}

static ls_result clear_count(uint32_t *count, ls_error *error)
{
    if (!count) return LS_FAIL(error, LS_ERROR_INVALID, "count is NULL");
    *count = 0;
    return LS_OK;
}

static LS_NOINLINE ls_result ask_world(const ls_world *world, const ls_query *query, ls_question *question,
                                       ls_answer *answer, ls_error *error)
{
    LS_TRY(check_room(answer, error));
    LS_TRY(ls_question_read(query, question, error));
    ls_hit_list list;
    ls_hit_list_start(&list, question, answer->hits, answer->capacity);
    ls_query_search(&world->state, &world->broad_phase, &list);
    ls_modules_query(&world->state, &list);
    answer->count = ls_hit_list_finish(&list);
    return LS_OK;
}

static ls_result ask(const ls_world *world, const ls_query *query, ls_question *question, ls_hit *hits,
                     uint32_t capacity, uint32_t *count, ls_error *error)
{
    ls_answer answer = {.hits = hits, .capacity = capacity};
    LS_TRY(clear_count(count, error));
    LS_TRY(ls_world_explain_unreadable_in(world, LS_FETCH_BODIES, error));
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = ask_world(world, query, question, &answer, error);
    ls_float_mode_leave(mode);
    *count = answer.count;
    return result;
}

ls_result ls_world_query(const ls_world *world, const ls_query *query, ls_hit *hits, uint32_t capacity, uint32_t *count,
                         ls_error *error)
{
    ls_question question;
    return ask(world, query, &question, hits, capacity, count, error);
}

ls_result ls_world_query_recorded(ls_world *world, const ls_query *query, ls_hit *hits, uint32_t capacity,
                                  uint32_t *count)
{
    ls_question question;
    if (count) *count = 0;
    LS_TRY(ls_world_check_phase_only(world, LS_BETWEEN_STEPS));
    LS_TRY(ask(world, query, &question, hits, capacity, count, &world->error));
    const ls_answer answer = {hits, capacity, *count, LS_OK};
    world_new_stamp(world);
    LS_EACH_OBSERVER (observer, world)
        if (observer->query) observer->query(observer, &question.query, &answer);
    return LS_OK;
}

typedef struct lone_shape {
    const ls_shape_def *def;
    ls_position position;
    ls_quat rotation;
} lone_shape;

static LS_NOINLINE ls_result ask_shape(lone_shape *shape, const ls_query *query, ls_answer *answer, ls_error *error)
{
    ls_question question;
    ls_shape_def def = ls_shape_default(LS_SHAPE_SPHERE);
    ls_geometry geometry;
    ls_pose on_body;
    LS_TRY(check_room(answer, error));
    LS_TRY(ls_question_read(query, &question, error));
    ls_result result = ls_read_definition(shape->def, &def, sizeof def, "ls_shape_def", error);
    if (result == LS_OK) result = ls_read_geometry(&def, &geometry, &on_body, error);
    if (result == LS_OK) result = ls_read_placement(shape->position, &shape->rotation, error);
    if (result != LS_OK) {
        ls_error_prefix(error, "the shape");
        return result;
    }
    const ls_pose pose = pose_for_query(&question.query, shape->position, shape->rotation, on_body);
    ls_hit_list list;
    ls_hit_list_start(&list, &question, answer->hits, answer->capacity);
    ls_hit_list_try(&list, (ls_shape){{0}, 0}, &geometry, &pose, 0.0f);
    answer->count = ls_hit_list_finish(&list);
    return LS_OK;
}

ls_result ls_shape_query(const ls_shape_def *shape, ls_position position, ls_quat rotation, const ls_query *query,
                         ls_hit *hits, uint32_t capacity, uint32_t *count, ls_error *error)
{
    LS_TRY(clear_count(count, error));
    ls_answer answer = {.hits = hits, .capacity = capacity};
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = ask_shape(&(lone_shape){shape, position, rotation}, query, &answer, error);
    ls_float_mode_leave(mode);
    *count = answer.count;
    return result;
}

typedef struct batch {
    const ls_world *world;
    const ls_query *queries; /* as far apart as the first one's size says */
    ls_answer *answers;
} batch;

static void ask_one_of(const batch *work, uint32_t index, ls_error *error)
{
    const void *query = (const char *)work->queries + (size_t)index * work->queries->size;
    ls_answer *answer = &work->answers[index];
    ls_question question;
    answer->count = 0;
    answer->result = ask_world(work->world, query, &question, answer, error);
}

static void ask_range(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    for (uint32_t i = begin; i < end; ++i) ask_one_of(context, i, NULL);
}

static LS_NOINLINE ls_result ask_batch(batch *work, uint32_t count, ls_error *error)
{
    ls_parallel_for(&work->world->jobs, count, QUERIES_FOR_EACH_JOB, ask_range, work);
    for (uint32_t i = 0; i < count; ++i) {
        if (work->answers[i].result == LS_OK) continue;
        ask_one_of(work, i, error);
        ls_error_prefix(error, "queries[%u]", i);
        return work->answers[i].result;
    }
    return LS_OK;
}

static ls_result check_batch(const ls_world *world, const ls_query *queries, ls_error *error)
{
    ls_query first;
    LS_TRY(ls_world_explain_unreadable_in(world, LS_FETCH_BODIES, error));
    LS_TRY(ls_read_definition(queries, &first, sizeof first, "ls_query", error));
    if (first.size % _Alignof(ls_query) == 0) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "the ls_query has size %u: start from its default function", first.size);
}

ls_result ls_world_query_batch(const ls_world *world, const ls_query *queries, ls_answer *answers, uint32_t count,
                               ls_error *error)
{
    if (!count) return ls_world_explain_unreadable_in(world, LS_FETCH_BODIES, error);
    if (count > INT32_MAX) return LS_FAIL(error, LS_ERROR_LIMIT, "a batch has at most %d queries", INT32_MAX);
    if (!answers) return LS_FAIL(error, LS_ERROR_INVALID, "answers is NULL");
    ls_result result = check_batch(world, queries, error);
    if (result != LS_OK) {
        for (uint32_t i = 0; i < count; ++i) answers[i] = (ls_answer){answers[i].hits, answers[i].capacity, 0, result};
        return result;
    }
    const ls_float_mode mode = ls_float_mode_enter();
    result = ask_batch(&(batch){world, queries, answers}, count, error);
    ls_float_mode_leave(mode);
    return result;
}
