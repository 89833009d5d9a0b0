/* A flat array of one section's records, resting ones first and awake ones after them.
 *
 * A record's slot changes as it and others sleep, wake and go. Its id does not, and indexes its link: the derived data
 * kept beside it. Neither is state, and no result may depend on them.
 *
 * Every write marks its page, so that hashing and saving cost only as much as has changed. */
#pragma once
#include "core/base/scalar.h"
#include "core/state/fields.h"

enum { LS_PAGE_RECORDS = 16, LS_WORD_PAGES = 64, LS_MAX_RECORDS = 1 << 26 };

typedef struct ls_table_entry {
    uint32_t hash;
    uint32_t id; /* LS_NONE if empty */
} ls_table_entry;

typedef struct ls_table {
    const ls_layout *layout;
    uint32_t key_size, link_size;
    uint32_t count, resting, capacity;

    unsigned char *records;
    uint32_t *id_at;   /* by slot */
    uint32_t *slot_of; /* by id, below id_count; LS_NONE for a free one */
    uint32_t *free_ids;
    uint32_t id_count, free_count;
    unsigned char *links; /* zero when an id is first used, and left as they are when it is used again */

    ls_table_entry *entries; /* open addressing, from key to id */
    uint32_t entry_count;

    uint64_t *unsaved, *unhashed; /* a bit for each page */
    uint64_t *page_hashes;
    uint64_t hash; /* their sum */
} ls_table;

void ls_table_init(ls_table *table, const ls_layout *layout, uint32_t link_size);
void ls_table_free(ls_table *table, const ls_allocator *allocator);

/* Nothing else here allocates or fails. Pointers to records and links do not survive it. */
bool ls_table_reserve(ls_table *table, const ls_allocator *allocator, uint32_t capacity);

/* Writes to the room that is reserved, so that the system maps its memory now. */
void ls_table_touch(ls_table *table);

/* `key` is laid out as the start of a record. Returns the id, or LS_NONE. */
uint32_t ls_table_find(const ls_table *table, const void *key);
/* The key is new and there is room. Returns the id. */
uint32_t ls_table_insert(ls_table *table, const void *record, bool awake);
/* The same for many, which take the slots from `resting` on. The caller must write the whole of each link. */
void ls_table_insert_resting(ls_table *table, const void *records, uint32_t count);
void ls_table_remove(ls_table *table, uint32_t id);
/* For records with no links. The first replaces the record with that key, or else inserts it, given room. */
void ls_table_put(ls_table *table, const void *record);
void ls_table_erase(ls_table *table, const void *key);
/* Removes each record that has those bytes at that offset. It looks at all of them. */
void ls_table_erase_where(ls_table *table, size_t offset, const void *bytes, size_t size);
void ls_table_set_awake(ls_table *table, uint32_t id, bool awake);

/* For a table whose key is one 64-bit number: writes them all, rising. */
void ls_table_sorted_keys(const ls_table *table, uint64_t *keys);

/* For restoring, which places records itself: gives the record in that slot an id, or takes one's id away. */
uint32_t ls_table_enrol(ls_table *table, uint32_t slot);
void ls_table_forget(ls_table *table, uint32_t id);

/* Marks the pages of all awake records, so that a step may write them directly. */
void ls_table_mark_awake(ls_table *table);

/* The number of words in `unsaved` and `unhashed`. */
static inline uint32_t ls_table_words(const ls_table *table)
{
    return u32_divide_up(table->capacity, LS_PAGE_RECORDS * LS_WORD_PAGES);
}

static inline uint32_t ls_records_in_page(uint32_t count, uint32_t page)
{
    const uint32_t first = page * LS_PAGE_RECORDS;
    return first < count ? u32_min(count - first, LS_PAGE_RECORDS) : 0;
}

static inline uint32_t ls_table_awake_count(const ls_table *table)
{
    return table->count - table->resting;
}

static inline bool ls_table_is_awake(const ls_table *table, uint32_t id)
{
    return table->slot_of[id] >= table->resting;
}

static inline void *ls_table_slot(const ls_table *table, uint32_t slot)
{
    return table->records + (size_t)slot * table->layout->size;
}

static inline void ls_table_mark(ls_table *table, uint32_t slot)
{
    const uint32_t page = slot / LS_PAGE_RECORDS;
    const uint64_t bit = UINT64_C(1) << page % LS_WORD_PAGES;
    table->unsaved[page / LS_WORD_PAGES] |= bit;
    table->unhashed[page / LS_WORD_PAGES] |= bit;
}

/* For a change to a link alone. A GPU does the hashing of its tables, so these marks also say what to send it. */
static inline void ls_table_mark_unhashed(ls_table *table, uint32_t slot)
{
    table->unhashed[slot / LS_PAGE_RECORDS / LS_WORD_PAGES] |= UINT64_C(1) << slot / LS_PAGE_RECORDS % LS_WORD_PAGES;
}

/* For a change that the hasher knows of. */
static inline void ls_table_mark_unsaved(ls_table *table, uint32_t slot)
{
    table->unsaved[slot / LS_PAGE_RECORDS / LS_WORD_PAGES] |= UINT64_C(1) << slot / LS_PAGE_RECORDS % LS_WORD_PAGES;
}

static inline const void *ls_table_read(const ls_table *table, uint32_t id)
{
    return ls_table_slot(table, table->slot_of[id]);
}

static inline void *ls_table_write(ls_table *table, uint32_t id)
{
    ls_table_mark(table, table->slot_of[id]);
    return ls_table_slot(table, table->slot_of[id]);
}
