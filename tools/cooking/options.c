#include "cook.h"

#include <stdio.h>

#define AS_OPTION(field, flag_text, value, help, ...) {.name = #field, .flag = flag_text, __VA_ARGS__},
const cook_option cook_options[COOK_OPTION_COUNT] = {COOK_OPTIONS(AS_OPTION)};

#define AS_KIND(name) &cook_##name##_kind,
const cook_kind *const cook_kinds[] = {COOK_KINDS(AS_KIND) NULL};

#define AS_NAME(name) #name,
const char *const cook_kind_names[] = {COOK_KINDS(AS_NAME) NULL};

static bool is_allowed(const cook_option *option, double value)
{
    if (option->choices[0]) return option->choices[(size_t)value] != NULL;
    return value >= option->least && value <= option->most && (!option->whole || (double)(int64_t)value == value);
}

bool cook_set(cook_request *request, cook_option_id option, const double *values, uint32_t count)
{
    if (count == 0 || (count != 1 && count != cook_options[option].parts)) return false;
    for (uint32_t i = 0; i < count; ++i)
        if (!is_allowed(&cook_options[option], values[i])) return false;
    for (uint32_t i = 0; i < COOK_MAX_PARTS; ++i) request->values[option][i] = values[i % count];
    request->given |= 1U << option;
    return true;
}

void cook_set_text(cook_request *request, cook_option_id option, const char *text)
{
    request->texts[option] = text;
    request->given |= 1U << option;
}

void cook_expected(cook_option_id option, char *text, size_t size)
{
    const cook_option *row = &cook_options[option];
    const char *const *choices = row->choices;
    size_t length = 0;
    for (size_t i = 0; choices[i] && length < size; ++i)
        length += (size_t)snprintf(text + length, size - length, "%s%s", choices[i],
                                   !choices[i + 1] ? "" : (choices[i + 2] ? ", " : " or "));
    if (choices[0]) return;
    length = (size_t)snprintf(text, size, "a %snumber from %.10g to %.10g", row->whole ? "whole " : "", row->least,
                              row->most);
    if (row->parts && length < size) snprintf(text + length, size - length, ", or %u of them", (unsigned)row->parts);
}

double cook_value(const cook_request *request, cook_option_id option, uint32_t part)
{
    return request->given >> option & 1 ? request->values[option][part] : cook_options[option].fallback;
}
