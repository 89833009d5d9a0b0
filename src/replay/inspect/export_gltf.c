/* Writes a film as binary glTF. Buffer view 0 has the models' corners, and the last has the animation's keys. */
#include "core/base/float_math.h"
#include "core/base/float_mode.h"
#include "replay/inspect/film.h"
#include "replay/text.h"

#include <inttypes.h>

enum { NODES, MESHES, ACCESSORS, SAMPLERS, CHANNELS, LISTS, GLTF_FLOAT = 5126, GLTF_ARRAY_BUFFER = 34962 };

/* In metres: planes reach this far beyond the farthest body, up to the most. */
#define PLANE_BORDER 10.0f
#define MOST_PLANE_REACH 1000.0f

typedef struct gltf {
    ls_film film;
    ls_writer lists[LISTS], keys, json; /* each list is the items of a JSON array */
    uint32_t counts[LISTS];
} gltf;

/* Starts the next object of a list, and returns its index. */
static uint32_t open_item(gltf *g, int list)
{
    ls_write_text(&g->lists[list], g->counts[list] ? ",{" : "{");
    return g->counts[list]++;
}

static void write_floats(ls_writer *json, const char *name, const float *values, uint32_t count)
{
    static const ls_field real = {.type = LS_FIELD_FLOAT};
    ls_write_text(json, ",\"%s\":[", name);
    for (uint32_t i = 0; i < count; ++i) {
        char digits[32];
        ls_text text = ls_text_in(digits, sizeof digits);
        ls_text_add_number(&text, &real, float_to_bits(values[i]));
        ls_write_text(json, "%s%c", digits, i + 1 < count ? ',' : ']');
    }
}

static void write_vector(ls_writer *json, const char *name, ls_vec3 v)
{
    write_floats(json, name, (const float[]){v.x, v.y, v.z}, 3);
}

static void write_pose(ls_writer *json, ls_pose pose)
{
    write_vector(json, "translation", pose.position);
    write_floats(json, "rotation", (const float[]){pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w},
                 4);
}

/* The caller closes it. */
static uint32_t open_accessor(gltf *g, uint32_t view, uint32_t offset, uint32_t count, const char *type)
{
    const uint32_t index = open_item(g, ACCESSORS);
    ls_write_text(&g->lists[ACCESSORS],
                  "\"bufferView\":%" PRIu32 ",\"byteOffset\":%" PRIu32 ",\"componentType\":%d,\"count\":%" PRIu32
                  ",\"type\":\"%s\"",
                  view, offset, GLTF_FLOAT, count, type);
    return index;
}

/* For the keys that are about to be written. */
static uint32_t open_keys(gltf *g, uint32_t count, const char *type)
{
    return open_accessor(g, g->film.corners.bytes.count > 0, g->keys.bytes.count, count, type);
}

static uint32_t add_times(gltf *g, uint32_t count, float first, float last)
{
    const uint32_t index = open_keys(g, count, "SCALAR");
    write_floats(&g->lists[ACCESSORS], "min", &first, 1);
    write_floats(&g->lists[ACCESSORS], "max", &last, 1);
    ls_write_text(&g->lists[ACCESSORS], "}");
    return index;
}

static void add_channel(gltf *g, uint32_t node, const char *path, uint32_t times, uint32_t count)
{
    const uint32_t values = open_keys(g, count, strcmp(path, "rotation") == 0 ? "VEC4" : "VEC3");
    const uint32_t sampler = open_item(g, SAMPLERS);
    open_item(g, CHANNELS);
    ls_write_text(&g->lists[ACCESSORS], "}");
    ls_write_text(&g->lists[SAMPLERS], "\"input\":%" PRIu32 ",\"output\":%" PRIu32 ",\"interpolation\":\"%s\"}", times,
                  values, strcmp(path, "scale") == 0 ? "STEP" : "LINEAR");
    ls_write_text(&g->lists[CHANNELS], "\"sampler\":%" PRIu32 ",\"target\":{\"node\":%" PRIu32 ",\"path\":\"%s\"}}",
                  sampler, node, path);
}

static void add_mesh(gltf *g, ls_model *model)
{
    model->mesh = LS_NONE;
    if (!model->corner_count) return;
    const uint32_t positions = open_accessor(g, 0, model->offset, model->corner_count, "VEC3");
    write_vector(&g->lists[ACCESSORS], "min", model->bounds.lower);
    write_vector(&g->lists[ACCESSORS], "max", model->bounds.upper);
    ls_write_text(&g->lists[ACCESSORS], "}");
    const uint32_t normals =
        open_accessor(g, 0, model->offset + (uint32_t)sizeof(ls_vec3), model->corner_count, "VEC3");
    ls_write_text(&g->lists[ACCESSORS], "}");
    model->mesh = open_item(g, MESHES);
    ls_write_text(&g->lists[MESHES],
                  "\"primitives\":[{\"attributes\":{\"POSITION\":%" PRIu32 ",\"NORMAL\":%" PRIu32
                  "},\"material\":%" PRIu32 "}]}",
                  positions, normals, model->look);
}

/* glTF cannot hide a node, so one that is not there has no size. */
static void add_part(gltf *g, uint32_t id)
{
    const ls_film *film = &g->film;
    const ls_part *part = ls_key_map_value(&film->parts, id);
    const ls_model *model = ls_key_map_value(&film->models, part->model);
    const float reach = float_min(film->farthest + PLANE_BORDER * film->metre, MOST_PLANE_REACH * film->metre);
    const ls_vec3 scale = part->scale.x > 0.0f ? part->scale : vec3_of(reach, 1.0f, reach);
    const uint32_t node = open_item(g, NODES), late = part->switches.items[0] > 0.0f,
                   count = part->switches.count + late;
    ls_write_text(&g->lists[NODES], "\"name\":\"shape %" PRIu64 "\"", ls_key_map_key(&film->parts, id).words[1]);
    if (model->mesh != LS_NONE) ls_write_text(&g->lists[NODES], ",\"mesh\":%" PRIu32, model->mesh);
    write_pose(&g->lists[NODES], part->pose);
    write_vector(&g->lists[NODES], "scale", late ? vec3_all(0.0f) : scale);
    ls_write_text(&g->lists[NODES], "}");
    if (count == 1) return;
    const uint32_t times = add_times(g, count, 0.0f, part->switches.items[part->switches.count - 1]);
    for (uint32_t i = 0; i < count; ++i) ls_write_float(&g->keys, i < late ? 0.0f : part->switches.items[i - late]);
    add_channel(g, node, "scale", times, count);
    for (uint32_t i = 0; i < count; ++i) ls_write_vec3(&g->keys, i % 2 == late ? scale : vec3_all(0.0f));
}

static void add_motion(gltf *g, uint32_t node, const ls_keyed_pose *poses, uint32_t count)
{
    const uint32_t times = add_times(g, count, poses[0].time, poses[count - 1].time);
    for (uint32_t i = 0; i < count; ++i) ls_write_float(&g->keys, poses[i].time);
    add_channel(g, node, "translation", times, count);
    for (uint32_t i = 0; i < count; ++i) ls_write_vec3(&g->keys, poses[i].pose.position);
    add_channel(g, node, "rotation", times, count);
    for (uint32_t i = 0; i < count; ++i) {
        ls_write_vec3(&g->keys, quat_vector(poses[i].pose.rotation));
        ls_write_float(&g->keys, poses[i].pose.rotation.w);
    }
}

/* The parts' nodes come first, so each has the index of its part. */
static void add_actor(gltf *g, uint32_t id)
{
    const ls_actor *actor = ls_key_map_value(&g->film.actors, id);
    const uint64_t key = ls_key_map_key(&g->film.actors, id).words[0];
    const uint32_t node = open_item(g, NODES);
    ls_writer *json = &g->lists[NODES];
    ls_write_text(json, "\"name\":\"");
    for (const char *at = actor->name; *at; ++at) ls_write_text(json, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    if (!actor->name[0]) ls_write_text(json, "body %" PRIu64, key);
    ls_write_text(json, "\",\"extras\":{\"key\":\"%" PRIu64 "\"}", key);
    write_pose(json, actor->poses.items[0].pose);
    for (uint32_t next = actor->first_part; next;) {
        ls_write_text(json, "%s%" PRIu32, next == actor->first_part ? ",\"children\":[" : ",", next - 1);
        next = ((const ls_part *)ls_key_map_value(&g->film.parts, next - 1))->next;
    }
    ls_write_text(json, actor->first_part ? "]}" : "}");
    if (actor->poses.count > 1) add_motion(g, node, actor->poses.items, actor->poses.count);
}

static uint32_t add_root(gltf *g)
{
    const uint32_t first = g->film.parts.table.count, root = open_item(g, NODES);
    ls_writer *json = &g->lists[NODES];
    ls_write_text(json, "\"name\":\"replay\"");
    write_vector(json, "scale", vec3_all(1.0f / g->film.metre));
    for (uint32_t node = first; node < root; ++node)
        ls_write_text(json, "%s%" PRIu32, node == first ? ",\"children\":[" : ",", node);
    ls_write_text(json, first < root ? "]}" : "}");
    return root;
}

/* glTF allows no empty array. */
static void write_list(gltf *g, const char *opening, int list, const char *closing)
{
    g->json.failed |= g->lists[list].failed;
    if (!g->counts[list]) return;
    ls_write_text(&g->json, "%s", opening);
    ls_write_bytes(&g->json, g->lists[list].bytes.items, g->lists[list].bytes.count);
    ls_write_text(&g->json, "%s", closing);
}

static void write_materials(ls_writer *json)
{
    static const char *const looks[LS_LOOKS][3] = {{"static", "0.22,0.22,0.22,1", "OPAQUE"},
                                                   {"kinematic", "0.09,0.46,0.81,1", "OPAQUE"},
                                                   {"dynamic", "0.79,0.35,0,1", "OPAQUE"},
                                                   {"sensor", "0,0.34,0.17,0.3", "BLEND"}};
    for (int i = 0; i < LS_LOOKS; ++i)
        ls_write_text(json,
                      "%s{\"name\":\"%s\",\"pbrMetallicRoughness\":{\"baseColorFactor\":[%s],\"metallicFactor\":0},"
                      "\"alphaMode\":\"%s\"}",
                      i ? "," : ",\"materials\":[", looks[i][0], looks[i][1], looks[i][2]);
    ls_write_text(json, "]");
}

static void write_buffers(ls_writer *json, uint32_t corners, uint32_t keys)
{
    if (!corners && !keys) return;
    ls_write_text(json, ",\"buffers\":[{\"byteLength\":%" PRIu32 "}],\"bufferViews\":[", corners + keys);
    if (corners)
        ls_write_text(json, "{\"buffer\":0,\"byteLength\":%" PRIu32 ",\"byteStride\":%d,\"target\":%d}%s", corners,
                      2 * (int)sizeof(ls_vec3), GLTF_ARRAY_BUFFER, keys ? "," : "");
    if (keys)
        ls_write_text(json, "{\"buffer\":0,\"byteOffset\":%" PRIu32 ",\"byteLength\":%" PRIu32 "}", corners, keys);
    ls_write_text(json, "]");
}

static LS_NOINLINE void compose(gltf *g)
{
    for (uint32_t id = 0; id < g->film.models.table.count; ++id) add_mesh(g, ls_key_map_value(&g->film.models, id));
    for (uint32_t id = 0; id < g->film.parts.table.count; ++id) add_part(g, id);
    for (uint32_t id = 0; id < g->film.actors.table.count; ++id) add_actor(g, id);
    ls_write_text(
        &g->json,
        "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Lockstep %s\"},\"scene\":0,\"scenes\":[{\"nodes\":[%" PRIu32
        "]}]",
        ls_version(), add_root(g));
    write_list(g, ",\"nodes\":[", NODES, "]");
    write_list(g, ",\"meshes\":[", MESHES, "]");
    write_list(g, ",\"accessors\":[", ACCESSORS, "]");
    write_list(g, ",\"animations\":[{\"name\":\"replay\",\"samplers\":[", SAMPLERS, "]");
    write_list(g, ",\"channels\":[", CHANNELS, "]}]");
    write_materials(&g->json);
    write_buffers(&g->json, g->film.corners.bytes.count, g->keys.bytes.count);
    ls_write_text(&g->json, "}");
    ls_write_bytes(&g->json, "   ", (4 - g->json.bytes.count % 4) % 4);
}

static ls_result write_file(gltf *g, ls_error *error)
{
    enum { HEAD = 12, CHUNK_HEAD = 8 };
    const ls_span corners = ls_span_of(&g->film.corners), keys = ls_span_of(&g->keys), json = ls_span_of(&g->json);
    const uint64_t binary = (uint64_t)corners.size + keys.size;
    const uint64_t size = HEAD + CHUNK_HEAD + json.size + (binary ? CHUNK_HEAD + binary : 0);
    if (size > LS_MAX_GLTF_BYTES) return ls_film_too_large(&g->film);
    ls_writer *heads = &g->lists[NODES];
    ls_writer_empty(heads);
    ls_write_bytes(heads, "glTF", 4);
    ls_write_uint(heads, 2, 4);
    ls_write_uint(heads, size, 4);
    ls_write_uint(heads, json.size, 4);
    ls_write_bytes(heads, "JSON", 4);
    ls_write_uint(heads, binary, 4);
    ls_write_bytes(heads, "BIN", 4);
    if (heads->failed || g->json.failed || g->keys.failed) return LS_OUT_OF_MEMORY(error);
    const ls_span pieces[] = {{heads->bytes.items, HEAD + CHUNK_HEAD},
                              json,
                              {heads->bytes.items + HEAD + CHUNK_HEAD, binary ? CHUNK_HEAD : 0},
                              corners,
                              keys};
    for (size_t i = 0; i < LS_COUNT_OF(pieces); ++i)
        LS_TRY(ls_sink_write(g->film.exporter.sink, pieces[i].bytes, pieces[i].size, error));
    return LS_OK;
}

static ls_result export_film(gltf *g, ls_error *error)
{
    const ls_writer empty = {.allocator = g->film.exporter.walk.allocator};
    g->keys = g->json = empty;
    for (int i = 0; i < LISTS; ++i) g->lists[i] = empty;
    ls_result result = ls_film_shoot(&g->film);
    if (result == LS_OK) {
        const ls_float_mode mode = ls_float_mode_enter();
        compose(g);
        ls_float_mode_leave(mode);
        result = write_file(g, error);
    }
    for (int i = 0; i < LISTS; ++i) ls_writer_free(&g->lists[i]);
    ls_writer_free(&g->keys);
    ls_writer_free(&g->json);
    ls_film_free(&g->film);
    return result;
}

ls_result ls_replay_export_gltf(ls_replay *replay, const ls_playback *playback, const ls_export_def *def,
                                const ls_sink *sink, ls_error *error)
{
    gltf g = {0};
    ls_result result = ls_exporter_open(&g.film.exporter, replay, playback, def, sink, error);
    if (result == LS_OK) result = export_film(&g, error);
    ls_exporter_free(&g.film.exporter);
    return result;
}
