#include "gltf/json.h"

#include <inttypes.h>
#include <string.h>

static const cJSON *typed(gltf_reader *reader, const cJSON *object, const char *name, int types, const char *what)
{
    const cJSON *value = json_member(object, name);
    if (value && !(value->type & types)) ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%s must be %s", name, what);
    return value;
}

const cJSON *ls_json_object(gltf_reader *reader, const cJSON *object, const char *name)
{
    return typed(reader, object, name, cJSON_Object, "an object");
}

const cJSON *ls_json_array(gltf_reader *reader, const cJSON *object, const char *name)
{
    return typed(reader, object, name, cJSON_Array, "an array");
}

const cJSON *ls_json_extension(gltf_reader *reader, const cJSON *object, const char *name)
{
    return ls_json_object(reader, ls_json_object(reader, object, "extensions"), name);
}

const char *ls_json_text(gltf_reader *reader, const cJSON *object, const char *name)
{
    return cJSON_GetStringValue(typed(reader, object, name, cJSON_String, "a string"));
}

void ls_json_require(gltf_reader *reader, const cJSON *object, const char *name)
{
    if (!json_member(object, name)) ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%s is missing", name);
}

bool ls_json_flag(gltf_reader *reader, const cJSON *object, const char *name)
{
    return cJSON_IsTrue(typed(reader, object, name, cJSON_True | cJSON_False, "true or false"));
}

/* Exporters write the largest float, or double, for what has no bound. */
static double number_in(gltf_reader *reader, const cJSON *value, const char *name)
{
    if (!cJSON_IsNumber(value)) ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%s must hold only numbers", name);
    return double_stored(value->valuedouble);
}

double ls_json_number(gltf_reader *reader, const cJSON *object, const char *name, double least, double absent)
{
    const cJSON *value = typed(reader, object, name, cJSON_Number, "a number");
    if (!value) return absent;
    const double number = number_in(reader, value, name);
    if (number < least) ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%s is %g; it must be at least %g", name, number, least);
    return number;
}

bool ls_json_numbers(gltf_reader *reader, const cJSON *object, const char *name, double *values, uint32_t count)
{
    const cJSON *array = ls_json_array(reader, object, name), *value;
    if (!array) return false;
    if ((uint32_t)cJSON_GetArraySize(array) != count)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%s must have %" PRIu32 " numbers", name, count);
    JSON_EACH_ITEM (value, array) *values++ = number_in(reader, value, name);
    return true;
}

dvec ls_json_vector(gltf_reader *reader, const cJSON *object, const char *name, dvec absent)
{
    double v[3] = {absent.x, absent.y, absent.z};
    ls_json_numbers(reader, object, name, v, 3);
    return dvec_of(v[0], v[1], v[2]);
}

dquat ls_json_rotation(gltf_reader *reader, const cJSON *object, const char *name)
{
    double v[4] = {0, 0, 0, 1};
    ls_json_numbers(reader, object, name, v, 4);
    const dquat rotation = {v[0], v[1], v[2], v[3]};
    if (dquat_dot(rotation, rotation) < 1e-12) ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%s has no length", name);
    return dquat_normalize(rotation);
}

uint32_t ls_json_choice(gltf_reader *reader, const cJSON *object, const char *name, const char *const *choices)
{
    const char *text = ls_json_text(reader, object, name);
    if (!text) return LS_GLTF_NONE;
    for (uint32_t i = 0; choices[i]; ++i)
        if (strcmp(text, choices[i]) == 0) return i;
    ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%s cannot be \"%s\"", name, text);
}

uint32_t ls_json_index_in(gltf_reader *reader, const cJSON *value, const char *name, uint32_t count)
{
    if (!value) return LS_GLTF_NONE;
    const double number = cJSON_IsNumber(value) ? value->valuedouble : -1;
    if (number >= count)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%s is %.0f; it must be below %" PRIu32, name, number, count);
    if (number < 0 || (uint32_t)number != number)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%s must be a whole number, 0 or more", name);
    return (uint32_t)number;
}

json_list ls_json_list(gltf_reader *reader, const cJSON *object, const char *name)
{
    const cJSON *array = ls_json_array(reader, object, name), *item;
    json_list list = {name, GLTF_NEW(reader, held, const cJSON *, (size_t)cJSON_GetArraySize(array)), 0};
    JSON_EACH_ITEM (item, array) {
        if (!cJSON_IsObject(item))
            ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%s[%" PRIu32 "] must be an object", name, list.count);
        list.items[list.count++] = item;
    }
    return list;
}
