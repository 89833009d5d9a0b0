#include "replay/inspect/film.h"

#include "core/base/float_math.h"
#include "core/base/hash.h"
#include "replay/text.h"

#include <lockstep/triangles.h>

enum { CORNER_BYTES = 2 * sizeof(ls_vec3), JSON_BYTES = 600 /* for an actor, a part or a model */ };

ls_result ls_film_too_large(const ls_film *film)
{
    return LS_FAIL(film->exporter.walk.error, LS_ERROR_LIMIT,
                   "the animation would pass 1 GiB; export fewer bodies, a shorter range or fewer of its states");
}

static ls_result grow(ls_film *film, uint64_t bytes)
{
    film->size += bytes;
    return film->size <= LS_MAX_GLTF_BYTES ? LS_OK : ls_film_too_large(film);
}

static ls_result out_of_memory(const ls_film *film)
{
    return LS_OUT_OF_MEMORY(film->exporter.walk.error);
}

static ls_result add_pose(ls_film *film, ls_actor *actor, float time, ls_pose pose)
{
    LS_TRY(grow(film, sizeof(ls_keyed_pose)));
    return LS_PUSH(film->exporter.walk.allocator, actor->poses, ((ls_keyed_pose){time, pose})) ? LS_OK
                                                                                               : out_of_memory(film);
}

static ls_result follow_body(ls_film *film, const ls_body_record *body, float time)
{
    const ls_walk *walk = &film->exporter.walk;
    ls_actor *actor = ls_key_map_put(&film->actors, map_key(body->key, 0, 0));
    if (!actor) return out_of_memory(film);
    const ls_position at = ls_fixed_vec3_sub(body->position, walk->playback.origin);
    const ls_pose pose = pose_of(vec3_of(ls_fixed_to_float(at.x), ls_fixed_to_float(at.y), ls_fixed_to_float(at.z)),
                                 quat_normalize(body->rotation));
    film->farthest = float_max(film->farthest, vec3_length(pose.position));
    if (!actor->poses.count) {
        const char *name = ls_body_name(walk->world, (ls_body){body->key});
        if (name) ls_text_copy_printable(actor->name, (ls_span){(const unsigned char *)name, strlen(name)});
        LS_TRY(grow(film, JSON_BYTES));
        return add_pose(film, actor, time, pose);
    }
    const ls_keyed_pose last = actor->poses.items[actor->poses.count - 1];
    const bool is_still = memcmp((const char *)&last.pose, (const char *)&pose, sizeof pose) == 0;
    /* A last key for what has moved keeps the animation as long as the range. */
    if (is_still && (actor->poses.count == 1 || !ls_walk_is_over(walk))) return LS_OK;
    if (!is_still && last.time < film->time) LS_TRY(add_pose(film, actor, film->time, last.pose));
    return add_pose(film, actor, time, pose);
}

static ls_result make_model(ls_film *film, ls_model *model, ls_shape shape, ls_vec3 scale)
{
    const ls_walk *walk = &film->exporter.walk;
    uint32_t count = 0;
    ls_shape_triangles(walk->world, shape, 1.0f, NULL, 0, &count);
    LS_TRY(grow(film, JSON_BYTES + 3 * (uint64_t)count * CORNER_BYTES));
    ls_shape_triangle *triangles = ls_allocate(walk->allocator, (size_t)count + 1, sizeof *triangles);
    if (!triangles) return out_of_memory(film);
    ls_shape_triangles(walk->world, shape, 1.0f, triangles, count, &count);
    *model =
        (ls_model){model->look, film->corners.bytes.count, 3 * count, {vec3_all(FLT_MAX), vec3_all(-FLT_MAX)}, true, 0};
    for (uint32_t i = 0; i < 3 * count; ++i) {
        const ls_vec3 corner = triangles[i / 3].corners[i % 3];
        const ls_vec3 position = vec3_of(corner.x / scale.x, corner.y / scale.y, corner.z / scale.z);
        model->bounds = (ls_box){vec3_min(model->bounds.lower, position), vec3_max(model->bounds.upper, position)};
        ls_write_vec3(&film->corners, position);
        ls_write_vec3(&film->corners, triangles[i / 3].normals[i % 3]);
    }
    ls_release(walk->allocator, triangles, (size_t)count + 1, sizeof *triangles);
    return film->corners.failed ? out_of_memory(film) : LS_OK;
}

/* Of the fields from `type` up to `end`, and of any edits. */
static uint64_t hash_form(const ls_shape_record *shape, size_t end, const ls_geometry *geometry, uint32_t look)
{
    const size_t start = offsetof(ls_shape_record, type), tile_key = offsetof(ls_height_tile, number);
    uint64_t hash = XXH3_64bits_withSeed((const char *)shape + start, end - start, look);
    for (uint32_t i = 0; i < geometry->tile_count; ++i)
        hash =
            XXH3_64bits_withSeed((const char *)&geometry->tiles[i] + tile_key, sizeof(ls_height_tile) - tile_key, hash);
    return hash;
}

/* All spheres share one model, and so do all boxes. */
static ls_result cast_part(ls_film *film, ls_part *part, const ls_shape_record *shape, const ls_geometry *geometry,
                           uint32_t look)
{
    const bool is_shared = shape->type == LS_SHAPE_SPHERE || shape->type == LS_SHAPE_BOX;
    ls_vec3 scale = vec3_all(shape->type == LS_SHAPE_SPHERE ? shape->radius : 1.0f);
    if (shape->type == LS_SHAPE_BOX) scale = shape->half_extents;
    const size_t end = is_shared ? offsetof(ls_shape_record, asset) : offsetof(ls_shape_record, position);
    part->pose = pose_of(shape->position, quat_normalize(shape->rotation));
    part->scale = shape->type == LS_SHAPE_PLANE ? vec3_all(0.0f) : scale;
    part->model = ls_key_map_add(&film->models, map_key(hash_form(shape, end, geometry, look), 0, 0));
    ls_model *model = ls_key_map_value(&film->models, part->model);
    if (!model) return out_of_memory(film);
    model->look = look;
    return model->is_made ? LS_OK : make_model(film, model, (ls_shape){{shape->body}, shape->number}, scale);
}

static ls_result see_shape(ls_film *film, ls_actor *actor, uint32_t id, uint32_t body_type)
{
    const ls_state *state = film->exporter.walk.state;
    const ls_shape_record *shape = read_shape(state, id);
    const ls_geometry *geometry = &shape_link(state, id)->geometry;
    const uint32_t look = shape->flags & LS_SHAPE_SENSOR ? LS_LOOK_SENSOR : body_type;
    const uint64_t form = hash_form(shape, offsetof(ls_shape_record, flags), geometry, look);
    const uint32_t number = ls_key_map_add(&film->parts, map_key(shape->body, shape->number, form));
    ls_part *part = ls_key_map_value(&film->parts, number);
    if (!part) return out_of_memory(film);
    if (!part->seen_in) {
        LS_TRY(grow(film, JSON_BYTES));
        LS_TRY(cast_part(film, part, shape, geometry, look));
        part->next = actor->first_part;
        actor->first_part = number + 1;
    }
    part->seen_in = film->reviews;
    return LS_OK;
}

static ls_result review_shapes(ls_film *film)
{
    const ls_walk *walk = &film->exporter.walk;
    ++film->reviews;
    film->is_stale = false;
    for (uint32_t id = 0; id < film->actors.table.count; ++id) {
        const uint32_t body = find_body(walk->state, ls_key_map_key(&film->actors, id).words[0]);
        if (body == LS_NONE || body_link(walk->state, body)->type == LS_BODY_ABSENT) continue;
        LS_EACH_SHAPE (shape, walk->state, body)
            LS_TRY(see_shape(film, ls_key_map_value(&film->actors, id), shape, body_link(walk->state, body)->type));
    }
    for (uint32_t id = 0; id < film->parts.table.count; ++id) {
        ls_part *part = ls_key_map_value(&film->parts, id);
        if ((part->seen_in == film->reviews) == (part->switches.count % 2 == 1)) continue;
        LS_TRY(grow(film, sizeof(float) + sizeof(ls_vec3)));
        if (!LS_PUSH(walk->allocator, part->switches, film->time)) return out_of_memory(film);
    }
    return LS_OK;
}

static ls_result on_state(ls_walk *walk)
{
    ls_film *film = walk->context;
    const ls_tuning *tuning = &read_settings(walk->state)->tuning;
    const bool is_first = !film->exporter.has_begun;
    film->is_stale |= walk->replaced;
    if (!is_first && ls_exporter_keeps_state(&film->exporter)) film->seconds += 1.0 / tuning->rate;
    if (!ls_exporter_takes_state(&film->exporter)) return LS_OK;
    /* Times must rise, even where a float is too coarse for a step. */
    const float time =
        is_first ? 0.0f : float_max((float)film->seconds, float_from_bits(float_to_bits(film->time) + 1));
    const ls_table *bodies = &walk->state->tables[LS_SECTION_BODIES];
    for (uint32_t slot = 0; slot < bodies->count; ++slot)
        if (ls_exporter_takes_record(&film->exporter, LS_SECTION_BODIES, ls_table_slot(bodies, slot)))
            LS_TRY(follow_body(film, ls_table_slot(bodies, slot), time));
    film->time = time;
    film->metre = tuning->length_scale;
    return film->is_stale ? review_shapes(film) : LS_OK;
}

static ls_result on_command(ls_walk *walk, const ls_command *command)
{
    ((ls_film *)walk->context)->is_stale |= ls_command_effect(command) == LS_RESHAPES;
    return LS_OK;
}

ls_result ls_film_shoot(ls_film *film)
{
    static const ls_visitor visitor = {.state = on_state, .command = on_command};
    const ls_allocator *allocator = film->exporter.walk.allocator;
    film->actors = ls_key_map_make(allocator, sizeof(ls_actor));
    film->parts = ls_key_map_make(allocator, sizeof(ls_part));
    film->models = ls_key_map_make(allocator, sizeof(ls_model));
    film->corners.allocator = allocator;
    film->metre = 1.0f;
    return ls_exporter_run(&film->exporter, &visitor, film);
}

void ls_film_free(ls_film *film)
{
    const ls_allocator *allocator = film->exporter.walk.allocator;
    for (uint32_t id = 0; id < film->actors.table.count; ++id) {
        ls_actor *actor = ls_key_map_value(&film->actors, id);
        LS_FREE(allocator, actor->poses);
    }
    for (uint32_t id = 0; id < film->parts.table.count; ++id) {
        ls_part *part = ls_key_map_value(&film->parts, id);
        LS_FREE(allocator, part->switches);
    }
    ls_key_map_free(&film->actors);
    ls_key_map_free(&film->parts);
    ls_key_map_free(&film->models);
    ls_writer_free(&film->corners);
}
