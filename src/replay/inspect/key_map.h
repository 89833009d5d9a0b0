/* From up to three numbers to a value of a fixed size. It is a table whose records are keys and whose links are values,
 * so while nothing is removed, the ids count the keys in the order in which they came. */
#pragma once
#include "core/state/table.h"

typedef struct ls_map_key {
    uint64_t words[3];
} ls_map_key;

typedef struct ls_key_map {
    ls_table table;
    const ls_allocator *allocator;
} ls_key_map;

ls_key_map ls_key_map_make(const ls_allocator *allocator, uint32_t value_size);
void ls_key_map_free(ls_key_map *map);

/* The key's id. A new one has a value of zeros. LS_NONE when out of memory. Values move when it adds one. */
uint32_t ls_key_map_add(ls_key_map *map, ls_map_key key);

static inline void *ls_key_map_value(const ls_key_map *map, uint32_t id)
{
    return id == LS_NONE ? NULL : map->table.links + (size_t)id * map->table.link_size;
}

static inline ls_map_key ls_key_map_key(const ls_key_map *map, uint32_t id)
{
    return *(const ls_map_key *)ls_table_read(&map->table, id);
}

/* NULL if it is not there. */
static inline void *ls_key_map_find(const ls_key_map *map, ls_map_key key)
{
    return ls_key_map_value(map, ls_table_find(&map->table, &key));
}

/* NULL when out of memory. */
static inline void *ls_key_map_put(ls_key_map *map, ls_map_key key)
{
    return ls_key_map_value(map, ls_key_map_add(map, key));
}

static inline ls_map_key map_key(uint64_t first, uint64_t second, uint64_t third)
{
    return (ls_map_key){{first, second, third}};
}
