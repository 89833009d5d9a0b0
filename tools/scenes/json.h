/* Typed reading of JSON values that know their place in the file. A mistake fails the draft, with that place in the
 * message. Each reader returns its fallback for a value that is absent or wrong. */
#pragma once
#include "draft.h"

#include <cJSON.h>

typedef struct json_node {
    scene_draft *draft;
    const cJSON *value;             /* NULL if absent */
    const struct json_node *parent; /* NULL at the top */
    const char *name;               /* of a field, or at the top of the file; NULL in an array */
    uint32_t index;
} json_node;

/* Returns NULL, and names the line and column, unless the text is one JSON value. */
cJSON *json_parse(scene_draft *draft, const char *path, const char *text, size_t size);

PRINTF_LIKE(2, 3) void json_fail(json_node node, const char *format, ...);

/* Whether it is an object, with no field twice and none but those in `names`, which ends in NULL. */
bool json_is_object_of(json_node node, const char *const *names);
json_node json_field(const json_node *object, const char *name);
json_node json_required(const json_node *object, const char *name);

/* An absent array is empty. Walking ends, with an absent item, at the first failure too. */
json_node json_first_item(const json_node *array);
json_node json_next_item(json_node item);
#define JSON_EACH_ITEM(item, array) \
    for (json_node item = json_first_item(array); (item).value; (item) = json_next_item(item))
/* Whether it is an array of `count` items, which `form` describes to the user. */
bool json_is_array_of(json_node node, int count, const char *form);

/* The largest whole number that no other rounds to. */
#define JSON_MAX_INTEGER ((UINT64_C(1) << 53) - 1)

bool json_bool(json_node node, bool fallback);
const char *json_text(json_node node);
/* The index in `names`, which ends in NULL. */
uint32_t json_choice(json_node node, const char *const *names, uint32_t fallback);
uint64_t json_integer(json_node node, uint64_t least, uint64_t most, uint64_t fallback);
int32_t json_signed(json_node node);
float json_float(json_node node, float fallback);
float json_not_negative(json_node node, float fallback);
float json_positive(json_node node);
ls_vec3 json_vec3(json_node node, ls_vec3 fallback);
/* Absent, these are the identity and zero. */
ls_quat json_rotation(json_node node);
ls_position json_position(json_node node);
