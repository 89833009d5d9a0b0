#include "core/state/fields.h"

#include "core/base/vector.h"

static const unsigned char *element_at(const ls_field *field, const void *record, uint32_t element)
{
    return (const unsigned char *)record + field->offset + (size_t)element * LS_ELEMENT_SIZE(field->type);
}

uint64_t ls_field_bits(const ls_field *field, const void *record, uint32_t element)
{
    const unsigned char *at = element_at(field, record, element);
    uint16_t half;
    uint32_t word;
    uint64_t wide;
    switch (LS_ELEMENT_SIZE(field->type)) {
    case 1: return *at;
    case 2: memcpy(&half, at, sizeof half); return half;
    case 4: memcpy(&word, at, sizeof word); return word;
    default: memcpy(&wide, at, sizeof wide); return wide;
    }
}

void ls_record_swap(const ls_layout *layout, const void *from, void *to)
{
    memmove(to, from, layout->size);
    for (uint32_t i = 0; LS_BIG_ENDIAN && i < layout->field_count; ++i) {
        const ls_field *field = &layout->fields[i];
        const size_t size = LS_ELEMENT_SIZE(field->type);
        for (uint32_t element = 0; element < field->count; ++element) {
            const uint64_t bits = ls_field_bits(field, to, element);
            unsigned char *at = (unsigned char *)to + field->offset + element * size;
            for (size_t byte = 0; byte < size; ++byte) at[byte] = (unsigned char)(bits >> 8 * byte);
        }
    }
}

static float float_at(const ls_field *field, const void *record, uint32_t element)
{
    float value;
    memcpy(&value, element_at(field, record, element), sizeof value);
    return value;
}

void ls_record_tidy(const ls_layout *layout, void *record)
{
    for (uint32_t i = 0; i < layout->field_count; ++i) {
        const ls_field *field = &layout->fields[i];
        for (uint32_t element = 0; field->type == LS_FIELD_FLOAT && element < field->count; ++element)
            if (float_abs(float_at(field, record, element)) < LS_TINY)
                memset((unsigned char *)record + field->offset + element * sizeof(float), 0, sizeof(float));
    }
}

/* Records group some fields that the public definitions list plainly. */
static const char *public_name(const ls_field *field)
{
    static const char *const groups[] = {"material.", "options.", "filter."};
    for (size_t i = 0; i < LS_COUNT_OF(groups); ++i)
        if (strncmp(field->name, groups[i], strlen(groups[i])) == 0) return field->name + strlen(groups[i]);
    return field->name;
}

static const char *element_suffix(const ls_field *field, uint32_t element)
{
    static const char suffixes[4][3] = {".x", ".y", ".z", ".w"};
    return field->count >= 2 && field->count <= 4 ? suffixes[element] : "";
}

static ls_result check_range(const ls_field *field, uint32_t element, double value, ls_error *error)
{
    if (value >= field->least && value <= field->most) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "%s%s is %.9g; it must be from %.6g to %.6g", public_name(field),
                   element_suffix(field, element), value, field->least, field->most);
}

static ls_result check_float(const ls_field *field, const void *record, uint32_t element, ls_error *error)
{
    const float value = float_at(field, record, element);
    if (!float_is_finite(value))
        return LS_FAIL(error, LS_ERROR_INVALID, "%s%s is not a finite number", public_name(field),
                       element_suffix(field, element));
    if (float_abs(value) < LS_TINY && ls_field_bits(field, record, element) != 0)
        return LS_FAIL(error, LS_ERROR_INVALID, "%s%s is -0 or too small to store", public_name(field),
                       element_suffix(field, element));
    return check_range(field, element, (double)value, error);
}

static ls_result check_fixed(const ls_field *field, const void *record, uint32_t element, ls_error *error)
{
    const ls_fixed value = (ls_fixed)ls_field_bits(field, record, element);
    if (value >= -LS_WORLD_EDGE && value <= LS_WORLD_EDGE) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "%s%s is not within 1e9 m of the origin", public_name(field),
                   element_suffix(field, element));
}

static ls_result check_text(const ls_field *field, const void *record, ls_error *error)
{
    const unsigned char *text = element_at(field, record, 0);
    bool padded = text[field->count - 1] == 0;
    for (uint32_t i = 1; i < field->count; ++i) padded = padded && (text[i - 1] || !text[i]);
    if (padded) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "%s is not text of at most %d bytes", public_name(field), field->count - 1);
}

static ls_result check_field(const ls_field *field, const void *record, ls_error *error)
{
    if (field->type == LS_FIELD_TEXT) return check_text(field, record, error);
    for (uint32_t element = 0; element < field->count; ++element) {
        if (field->type == LS_FIELD_FLOAT)
            LS_TRY(check_float(field, record, element, error));
        else if (field->type == LS_FIELD_FIXED)
            LS_TRY(check_fixed(field, record, element, error));
        else if (field->type < LS_FIELD_U64)
            LS_TRY(check_range(field, element, (double)ls_field_bits(field, record, element), error));
    }
    return LS_OK;
}

ls_result ls_record_check(const ls_layout *layout, const void *record, ls_error *error)
{
    for (uint32_t i = 0; i < layout->field_count; ++i) LS_TRY(check_field(&layout->fields[i], record, error));
    return LS_OK;
}

int ls_record_compare_keys(const ls_layout *layout, const void *a, const void *b)
{
    for (uint32_t i = 0; i < layout->key_count; ++i) {
        const uint64_t first = ls_field_bits(&layout->fields[i], a, 0);
        const uint64_t second = ls_field_bits(&layout->fields[i], b, 0);
        if (first != second) return first < second ? -1 : 1;
    }
    return 0;
}

ls_sort_item ls_record_sort_item(const ls_layout *layout, const void *record, uint64_t value)
{
    ls_sort_item item = {{0, 0, 0}, value};
    for (uint32_t i = 0; i < layout->key_count; ++i) {
        const uint64_t bits = ls_field_bits(&layout->fields[i], record, 0);
        if (i < 2)
            item.key[i] = bits;
        else
            item.key[2] = item.key[2] << 8 * ls_field_size(&layout->fields[i]) | bits;
    }
    return item;
}
