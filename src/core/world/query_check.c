#include "core/world/query_check.h"

#include "core/state/graph.h"
#include "core/world/commands.h"
#include "core/world/definitions.h"

#define MOST_DISTANCE 1e9f

enum { ALL_FLAGS = 2 * LS_QUERY_EACH_TRIANGLE - 1, ALL_BODY_TYPES = 2 * LS_QUERY_DEFORMABLES - 1 };

static const ls_query default_query = {
    .size = sizeof default_query,
    .rotation = {0.0f, 0.0f, 0.0f, 1.0f},
    .filter = {.categories = UINT32_MAX, .layers = UINT32_MAX, .body_types = ALL_BODY_TYPES}};

void ls_query_init(ls_query *query, uint32_t size)
{
    ls_start_definition(query, size, &default_query, sizeof default_query);
}

ls_result ls_check_range(const char *name, float value, float least, float most, ls_error *error)
{
    if (value >= least && value <= most) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "%s is %g; it must be from %g to %g", name, (double)value, (double)least,
                   (double)most);
}

static ls_result check_vector(const char *name, ls_vec3 v, float least, float most, ls_error *error)
{
    LS_TRY(ls_check_range(name, v.x, least, most, error));
    LS_TRY(ls_check_range(name, v.y, least, most, error));
    return ls_check_range(name, v.z, least, most, error);
}

static ls_result check_position(ls_position at, ls_error *error)
{
    const uint64_t edge = LS_WORLD_EDGE;
    if ((uint64_t)at.x + edge <= 2 * edge && (uint64_t)at.y + edge <= 2 * edge && (uint64_t)at.z + edge <= 2 * edge)
        return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "position is not a number, or is more than 1e9 m out");
}

static ls_result read_rotation(ls_quat *rotation, ls_error *error)
{
    if (!float_is_finite(rotation->x + rotation->y + rotation->z + rotation->w))
        return LS_FAIL(error, LS_ERROR_INVALID, "rotation is not finite");
    LS_TRY(ls_check_rotation(*rotation, error));
    *rotation = ls_unit_rotation(quat_stored(*rotation));
    return LS_OK;
}

ls_result ls_read_placement(ls_position position, ls_quat *rotation, ls_error *error)
{
    LS_TRY(check_position(position, error));
    return read_rotation(rotation, error);
}

ls_result ls_read_geometry(const ls_shape_def *shape, ls_geometry *geometry, ls_pose *pose, ls_error *error)
{
    if (shape->type > LS_SHAPE_SOLID_MESH)
        return LS_FAIL(error, LS_ERROR_INVALID, "there is no shape type %u", shape->type);
    LS_TRY(check_vector("a part of position", shape->position, -LS_MAX_SHAPE_SIZE, LS_MAX_SHAPE_SIZE, error));
    LS_TRY(check_vector("a part of scale", shape->scale, -LS_MAX_SHAPE_SIZE, LS_MAX_SHAPE_SIZE, error));
    const ls_asset *asset = type_has_asset(shape->type) ? shape->asset : NULL;
    ls_shape_record record = ls_shape_record_of(0, shape);
    LS_TRY(ls_check_geometry(&record, asset, LS_BODY_STATIC, error));
    record.half_extents = vec3_stored(record.half_extents);
    *geometry = ls_shape_geometry(&record, asset);
    *pose = pose_of(vec3_stored(shape->position), shape->rotation);
    return read_rotation(&pose->rotation, error);
}

ls_result ls_query_shape(const ls_query *query, uint32_t index, ls_shape_def *shape, ls_error *error)
{
    *shape = ls_shape_default(LS_SHAPE_SPHERE);
    const char *given = (const char *)query->shapes + (size_t)index * query->shapes->size;
    return ls_read_definition(given, shape, sizeof *shape, "ls_shape_def", error);
}

static ls_result read_part(ls_question *question, uint32_t index, ls_quat rotation, ls_error *error)
{
    ls_shape_def shape;
    ls_pose pose;
    LS_TRY(ls_query_shape(&question->query, index, &shape, error));
    LS_TRY(ls_read_geometry(&shape, &question->probes[index].geometry, &pose, error));
    if (!type_is_convex(shape.type))
        return LS_FAIL(error, LS_ERROR_INVALID, "a query's own shapes cannot be planes, meshes or height fields");
    question->probes[index].pose = pose_mul(pose_of(vec3_all(0.0f), rotation), pose);
    return LS_OK;
}

static ls_result read_parts(ls_question *question, ls_error *error)
{
    ls_query *query = &question->query;
    if (query->kind == LS_QUERY_RAY) query->shape_count = 0;
    if (!query->shape_count) {
        if (query->kind == LS_QUERY_SWEEP || query->kind == LS_QUERY_CONTACTS)
            return LS_FAIL(error, LS_ERROR_INVALID, "shape_count is 0, and this kind of query needs a shape");
        query->rotation = quat_identity();
        question->probe_count = 1;
        question->probes[0].geometry = (ls_geometry){.type = LS_SHAPE_SPHERE};
        question->probes[0].pose = pose_of(vec3_all(0.0f), quat_identity());
        return LS_OK;
    }
    if (query->shape_count > LS_MAX_QUERY_SHAPES)
        return LS_FAIL(error, LS_ERROR_LIMIT, "a query has at most %d shapes", LS_MAX_QUERY_SHAPES);
    if (!query->shapes) return LS_FAIL(error, LS_ERROR_INVALID, "shapes is NULL, and shape_count is not 0");
    ls_quat rotation = query->rotation;
    LS_TRY(read_rotation(&rotation, error));
    question->probe_count = query->shape_count;
    for (uint32_t i = 0; i < query->shape_count; ++i) {
        const ls_result result = read_part(question, i, rotation, error);
        if (result == LS_OK) continue;
        ls_error_prefix(error, "shapes[%u]", i);
        return result;
    }
    return LS_OK;
}

static ls_result read_reach(ls_question *question, ls_vec3 *direction, ls_error *error)
{
    ls_query *query = &question->query;
    *direction = vec3_of(0.0f, -1.0f, 0.0f);
    if (query->kind <= LS_QUERY_OVERLAP) query->max_distance = 0.0f;
    if (query->kind > LS_QUERY_SWEEP) {
        query->travel = vec3_all(0.0f);
        question->length = float_stored(query->max_distance);
        return ls_check_range("max_distance", query->max_distance, 0.0f,
                              query->kind == LS_QUERY_CONTACTS ? LS_MAX_SHAPE_SIZE : MOST_DISTANCE, error);
    }
    LS_TRY(check_vector("a part of travel", query->travel, -MOST_DISTANCE, MOST_DISTANCE, error));
    const ls_vec3 travel = vec3_stored(query->travel);
    const float length = question->length = vec3_length(travel);
    if (length > 0.0f) *direction = vec3_of(travel.x / length, travel.y / length, travel.z / length);
    return LS_OK;
}

static ls_result check_choices(const ls_query *query, ls_error *error)
{
    const ls_query_filter *filter = &query->filter;
    if (query->kind > LS_QUERY_CONTACTS)
        return LS_FAIL(error, LS_ERROR_INVALID, "there is no kind of query %u", query->kind);
    if (query->mode > LS_QUERY_ALL) return LS_FAIL(error, LS_ERROR_INVALID, "there is no mode %u", query->mode);
    if (query->flags > ALL_FLAGS)
        return LS_FAIL(error, LS_ERROR_INVALID, "flags is 0x%x, which has a bit with no meaning", query->flags);
    if (filter->ignored_count > LS_MAX_IGNORED_BODIES)
        return LS_FAIL(error, LS_ERROR_LIMIT, "a query ignores at most %d bodies", LS_MAX_IGNORED_BODIES);
    if (filter->ignored_count && !filter->ignored)
        return LS_FAIL(error, LS_ERROR_INVALID, "filter.ignored is NULL, and filter.ignored_count is not 0");
    return check_position(query->position, error);
}

ls_result ls_question_read(const ls_query *given, ls_question *question, ls_error *error)
{
    ls_query *query = &question->query;
    if (given && given->size == sizeof *given) {
        *query = *given;
    } else {
        *query = default_query;
        LS_TRY(ls_read_definition(given, query, sizeof *query, "ls_query", error));
    }
    ls_vec3 direction;
    LS_TRY(check_choices(query, error));
    LS_TRY(read_reach(question, &direction, error));
    LS_TRY(read_parts(question, error));
    for (uint32_t i = 0; i < question->probe_count; ++i) {
        ls_probe *probe = &question->probes[i];
        probe->kind = query->kind;
        probe->flags = query->flags;
        probe->direction = direction;
        probe->length = question->length;
        if (query->kind != LS_QUERY_RAY) ls_piece_init(&probe->piece, &question->probes[i].geometry, NULL);
    }
    return LS_OK;
}
