#include "replay/inspect/key_map.h"

static const ls_field fields[] = {LS_FIELD(ls_map_key, words, U64)};
static const ls_layout layout = LS_LAYOUT("keys", ls_map_key, fields, 1);

ls_key_map ls_key_map_make(const ls_allocator *allocator, uint32_t value_size)
{
    ls_key_map map = {.allocator = allocator};
    ls_table_init(&map.table, &layout, value_size);
    return map;
}

void ls_key_map_free(ls_key_map *map)
{
    ls_table_free(&map->table, map->allocator);
}

uint32_t ls_key_map_add(ls_key_map *map, ls_map_key key)
{
    uint32_t id = ls_table_find(&map->table, &key);
    if (id != LS_NONE || !ls_table_reserve(&map->table, map->allocator, map->table.count + 1)) return id;
    id = ls_table_insert(&map->table, &key, true);
    memset(ls_key_map_value(map, id), 0, map->table.link_size);
    return id;
}
