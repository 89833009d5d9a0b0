/* Tables that map the fields of a JSON object to the members of a struct. A table ends in an entry with no name. */
#pragma once
#include "json.h"

typedef enum field_kind {
    FIELD_BY_HAND,     /* allowed, and left to the caller */
    FIELD_FLOAT,       /* any */
    FIELD_AMOUNT,      /* a float, 0 or more */
    FIELD_VECTOR,      /* ls_vec3 */
    FIELD_ROTATION,    /* ls_quat */
    FIELD_POSITION,    /* ls_position */
    FIELD_UNSIGNED,    /* uint32_t from `least` to `most` */
    FIELD_SIGNED,      /* int32_t */
    FIELD_USER_DATA,   /* uint64_t */
    FIELD_SWITCH,      /* true sets `bits` in a uint32_t, and false clears them */
    FIELD_SWITCH_OFF,  /* the reverse */
    FIELD_CHOICE,      /* uint32_t: the index in `choices` */
    FIELD_CHOICE_LIST, /* sets the bit of each index, and clears the rest of `bits` */
    FIELD_SLEEP_SPEED  /* an amount, or null for the world's */
} field_kind;

typedef struct scene_field {
    const char *name;
    size_t offset;
    field_kind kind;
    uint32_t least, most, bits;
    const char *const *choices;
} scene_field;

/* An entry's first members, for a field with the name of its member, and for one with another. */
#define FIELD(type, member, its_kind) FIELD_AS(#member, type, member, its_kind)
#define FIELD_AS(its_name, type, member, its_kind) \
    .name = (its_name), .offset = offsetof(type, member), .kind = FIELD_##its_kind

/* Whether the node is an object with no fields but those of the tables. */
bool is_object_of_tables(json_node node, const scene_field *const *tables);
#define IS_OBJECT_OF(node, ...) is_object_of_tables(node, (const scene_field *const[]){__VA_ARGS__, NULL})

/* Changes the members whose fields the object has. */
void read_fields(json_node object, const scene_field *table, void *target);
