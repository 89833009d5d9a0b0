/* Members of the file's objects, each checked against its type. A member of NULL is absent, like one that is left out.
 * tinygltf cannot serve for nodes and extensions: it drops empty objects, such as "motion": {}, and what is mistyped.
 */
#pragma once
#include "gltf/reader.h"

#define JSON_ANY_NUMBER (-1e30)
#define JSON_EACH_ITEM(item, array) cJSON_ArrayForEach(item, array)

static inline const cJSON *json_member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* These give NULL for an absent member. */
const cJSON *ls_json_object(gltf_reader *reader, const cJSON *object, const char *name);
const cJSON *ls_json_array(gltf_reader *reader, const cJSON *object, const char *name);
const cJSON *ls_json_extension(gltf_reader *reader, const cJSON *object, const char *name);
const char *ls_json_text(gltf_reader *reader, const cJSON *object, const char *name);

void ls_json_require(gltf_reader *reader, const cJSON *object, const char *name);
bool ls_json_flag(gltf_reader *reader, const cJSON *object, const char *name);
double ls_json_number(gltf_reader *reader, const cJSON *object, const char *name, double least, double absent);
/* Exactly `count` of them. False if absent. */
bool ls_json_numbers(gltf_reader *reader, const cJSON *object, const char *name, double *values, uint32_t count);
dvec ls_json_vector(gltf_reader *reader, const cJSON *object, const char *name, dvec absent);
/* Normalised; the identity if absent. */
dquat ls_json_rotation(gltf_reader *reader, const cJSON *object, const char *name);
/* Its place among the choices, which end with NULL; LS_GLTF_NONE if absent. */
uint32_t ls_json_choice(gltf_reader *reader, const cJSON *object, const char *name, const char *const *choices);

/* A whole number below `count`; LS_GLTF_NONE if `value` is NULL. */
uint32_t ls_json_index_in(gltf_reader *reader, const cJSON *value, const char *name, uint32_t count);

static inline uint32_t json_index(gltf_reader *reader, const cJSON *object, const char *name, uint32_t count)
{
    return ls_json_index_in(reader, json_member(object, name), name, count);
}

/* An array of objects, which is empty if absent. */
json_list ls_json_list(gltf_reader *reader, const cJSON *object, const char *name);

/* Messages name the item until it is left. */
static inline const cJSON *json_enter(gltf_reader *reader, const json_list *list, uint32_t index)
{
    reader->list = list->name;
    reader->item = index;
    return list->items[index];
}

static inline void json_leave(gltf_reader *reader)
{
    reader->list = NULL;
}
