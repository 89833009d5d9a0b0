/* Field tables. Each state record and each command is described once by a layout, which drives its portable encoding,
 * its validation, its printing and its comparison. */
#pragma once
#include "core/base/bytes.h"
#include "core/base/error.h"
#include "core/base/sort.h"

/* These numbers are written to files. */
typedef enum ls_field_type {
    LS_FIELD_U8 = 0,
    LS_FIELD_U16 = 1,
    LS_FIELD_U32 = 2,
    LS_FIELD_U64 = 3,
    LS_FIELD_FLOAT = 4,
    LS_FIELD_FIXED = 5,
    LS_FIELD_TEXT = 6,  /* `count` bytes of UTF-8, padded with at least one zero */
    LS_FIELD_ASSET = 7, /* an ls_asset_name, as two words; zero for none */
    LS_FIELD_TYPE_COUNT
} ls_field_type;

typedef struct ls_field {
    const char *name;
    ls_field_type type;
    uint16_t offset;
    uint16_t count; /* elements; two to four floats or fixed numbers print as x, y, z and w */
    /* The range of each element of a float, or of an integer of up to 32 bits. */
    double least, most;
} ls_field;

/* The fields cover the struct from end to end, in order, so its little-endian image is its portable encoding. */
typedef struct ls_layout {
    const char *name;
    const ls_field *fields;
    uint32_t field_count;
    uint32_t key_count; /* the first fields, all integers, that name a record; records are ordered by them */
    uint32_t size;
} ls_layout;

enum { LS_MAX_RECORD_SIZE = 256, LS_MAX_FIELDS = 64 };

#define LS_ELEMENT_SIZE(type)                                  \
    ((type) == LS_FIELD_U8 || (type) == LS_FIELD_TEXT     ? 1U \
     : (type) == LS_FIELD_U16                             ? 2U \
     : (type) == LS_FIELD_U32 || (type) == LS_FIELD_FLOAT ? 4U \
                                                          : 8U)

#define LS_FIELD_IN(record, member, type, least, most)                                                        \
    {                                                                                                         \
#member, LS_FIELD_##type, offsetof(record, member),                                                   \
            sizeof(((record *)0)->member) / LS_ELEMENT_SIZE(LS_FIELD_##type), (double)(least), (double)(most) \
    }
#define LS_FIELD(record, member, type) LS_FIELD_IN(record, member, type, -FLT_MAX, FLT_MAX)
#define LS_LAYOUT(name, record, fields, key_count)                   \
    {                                                                \
        name, fields, LS_COUNT_OF(fields), key_count, sizeof(record) \
    }

static inline size_t ls_field_size(const ls_field *field)
{
    return (size_t)field->count * LS_ELEMENT_SIZE(field->type);
}

/* One element's bits, from a record in this machine's byte order. */
uint64_t ls_field_bits(const ls_field *field, const void *record, uint32_t element);

/* Copies a record between this machine's byte order and little-endian, in either direction. */
void ls_record_swap(const ls_layout *layout, const void *from, void *to);

/* Turns -0 and tiny floats into +0. */
void ls_record_tidy(const ls_layout *layout, void *record);

/* LS_ERROR_INVALID, naming the field, for a value that is out of range, not finite or not tidy. */
ls_result ls_record_check(const ls_layout *layout, const void *record, ls_error *error);

/* Below, equal to or above 0, by the key fields. */
int ls_record_compare_keys(const ls_layout *layout, const void *a, const void *b);

/* An item that sorts as the record does. Key fields past the second must fit in 64 bits together. */
ls_sort_item ls_record_sort_item(const ls_layout *layout, const void *record, uint64_t value);
