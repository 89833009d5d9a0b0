/* What the tests of scenes share. */
#pragma once
#include "core/base/hash.h"
#include "scenes/scene.h"
#include "support/suite.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* scripts/fuzz starts from the scenes of these tests. */
static inline void keep_as_seed(const char *json, size_t size)
{
    if (!getenv("LOCKSTEP_WRITE_SCENE_SEEDS") || size > 8192) return;
    char name[32];
    (void)snprintf(name, sizeof name, "%016" PRIx64, XXH3_64bits(json, size));
    FILE *file = fopen(name, "wb");
    ck_assert(file && fwrite(json, 1, size, file) == size && fclose(file) == 0);
}

/* Reads JSON written with single quotes, as the file "s.json". */
static inline ls_result parse_quoted(const char *text, ls_scene **scene, ls_error *error)
{
    const size_t size = strlen(text);
    char *json = malloc(size + 1);
    for (size_t i = 0; i < size; ++i) json[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    keep_as_seed(json, size);
    const ls_result result = ls_scene_parse("s.json", json, size, scene, error);
    free(json);
    return result;
}

static inline ls_scene *parsed(const char *text)
{
    ls_scene *scene = NULL;
    ls_error error = {0};
    const ls_result result = parse_quoted(text, &scene, &error);
    ck_assert_msg(result == LS_OK, "%s", error.message);
    return scene;
}

static inline ls_world *populated(const ls_scene *scene)
{
    ls_world_def def = ls_world_default();
    def.settings.length_scale = scene->settings.length_scale;
    ls_world *world = NULL;
    ck_assert_int_eq(ls_world_create(&def, &world), LS_OK);
    const ls_result result = ls_scene_populate(scene, world);
    ck_assert_msg(result == LS_OK, "%s", ls_world_error(world));
    return world;
}

static inline void run_steps(const ls_scene *scene, ls_world *world, uint64_t steps)
{
    for (uint64_t i = 0; i < steps; ++i) {
        const ls_result result = ls_scene_step(scene, world);
        ck_assert_msg(result == LS_OK, "%s", ls_world_error(world));
    }
}

static inline ls_body_state state_of(const ls_world *world, uint64_t key)
{
    ls_body_state state = {0};
    ck_assert_int_eq(ls_body_get_state(world, (ls_body){key}, &state), LS_OK);
    return state;
}

/* Applies the scene's next command to one world and the call to the other. The state must change, and alike. */
#define SAME_AS(call)                                                       \
    do {                                                                    \
        const uint64_t before = ls_world_hash(by_hand);                     \
        ck_assert_int_eq(ls_scene_apply(scene, by_scene, step++), LS_OK);   \
        ck_assert_int_eq(call, LS_OK);                                      \
        ck_assert_uint_ne(ls_world_hash(by_hand), before);                  \
        ck_assert_uint_eq(ls_world_hash(by_scene), ls_world_hash(by_hand)); \
    } while (0)
