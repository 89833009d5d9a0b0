#include "core/state/table.h"

#include "core/base/sort.h"
#include "core/state/records.h"

void ls_table_init(ls_table *table, const ls_layout *layout, uint32_t link_size)
{
    const uint32_t key_size =
        layout->key_count < layout->field_count ? layout->fields[layout->key_count].offset : layout->size;
    *table = (ls_table){.layout = layout, .key_size = key_size, .link_size = link_size};
}

void ls_table_free(ls_table *table, const ls_allocator *allocator)
{
    const size_t words = ls_table_words(table);
    ls_release(allocator, table->records, table->capacity, table->layout->size);
    ls_release(allocator, table->links, table->capacity, table->link_size);
    ls_release(allocator, table->id_at, table->capacity, 3 * sizeof(uint32_t));
    ls_release(allocator, table->entries, table->entry_count, sizeof(ls_table_entry));
    ls_release(allocator, table->unsaved, words, (2 + LS_WORD_PAGES) * sizeof(uint64_t));
    ls_table_init(table, table->layout, table->link_size);
}

/* A key, which is of an even number of bytes and at most 24. */
typedef struct key_words {
    uint64_t words[3];
} key_words;

/* The end is read in pieces: a load that spans fields which the caller has just set would wait for their stores. */
static inline key_words key_words_of(const unsigned char *key, uint32_t size)
{
    uint64_t first = 0, second = 0, rest = 0;
    if (size >= 8) memcpy(&first, key, 8);
    if (size >= 16) memcpy(&second, key + 8, 8);
    for (uint32_t at = 8 * u32_min(size / 8, 2); at < size; at += 2) {
        uint16_t piece;
        memcpy(&piece, key + at, 2);
        rest = rest << 16 | piece;
    }
    return (key_words){{first, second, rest}};
}

/* Folded first, as a product carries nothing downward and a game's keys may differ only in their high bits. */
static inline uint64_t scramble(uint64_t word, uint64_t odd)
{
    return (word ^ word >> 32) * odd;
}

static inline uint32_t hash_words(key_words key)
{
    const uint64_t sum = scramble(key.words[0], UINT64_C(0x9e3779b97f4a7c15)) +
                         scramble(key.words[1], UINT64_C(0xc2b2ae3d27d4eb4f)) +
                         scramble(key.words[2], UINT64_C(0x165667b19e3779f9));
    return (uint32_t)((sum ^ sum >> 32) * UINT64_C(0xd6e8feb86659fd93) >> 32);
}

/* Contacts come and go in every step, so their keys get code of their own, with no loop. */
enum { CONTACT_KEY_SIZE = offsetof(ls_contact_record, flags) };

static inline uint32_t hash_key(const ls_table *table, const void *key)
{
    const uint32_t size = table->key_size;
    return hash_words(size == CONTACT_KEY_SIZE ? key_words_of(key, CONTACT_KEY_SIZE) : key_words_of(key, size));
}

static void add_entry(ls_table *table, ls_table_entry entry)
{
    const uint32_t mask = table->entry_count - 1;
    uint32_t at = entry.hash & mask;
    while (table->entries[at].id != LS_NONE) at = (at + 1) & mask;
    table->entries[at] = entry;
}

static void copy_contents(ls_table *to, const ls_table *from)
{
    const size_t words = ls_table_words(from);
    memcpy(to->records, from->records, (size_t)from->count * from->layout->size);
    memcpy(to->links, from->links, (size_t)from->id_count * from->link_size);
    memcpy(to->id_at, from->id_at, from->count * sizeof(uint32_t));
    memcpy(to->slot_of, from->slot_of, from->id_count * sizeof(uint32_t));
    memcpy(to->free_ids, from->free_ids, from->free_count * sizeof(uint32_t));
    memcpy(to->unsaved, from->unsaved, words * sizeof(uint64_t));
    memcpy(to->unhashed, from->unhashed, words * sizeof(uint64_t));
    memcpy(to->page_hashes, from->page_hashes, words * LS_WORD_PAGES * sizeof(uint64_t));
    for (uint32_t i = 0; i < from->entry_count; ++i)
        if (from->entries[i].id != LS_NONE) add_entry(to, from->entries[i]);
}

bool ls_table_reserve(ls_table *table, const ls_allocator *allocator, uint32_t capacity)
{
    if (capacity <= table->capacity) return true;
    if (capacity > LS_MAX_RECORDS) return false;
    ls_table grown = *table;
    grown.capacity =
        u32_min(u32_max(capacity + capacity / 16, table->capacity + table->capacity / 4 + 8), LS_MAX_RECORDS);
    for (grown.entry_count = 16; grown.entry_count < grown.capacity + grown.capacity / 2;) grown.entry_count *= 2;
    const size_t words = ls_table_words(&grown);
    grown.records = ls_allocate(allocator, grown.capacity, table->layout->size);
    grown.links = ls_allocate(allocator, grown.capacity, table->link_size);
    grown.id_at = ls_allocate(allocator, grown.capacity, 3 * sizeof(uint32_t));
    grown.entries = ls_allocate(allocator, grown.entry_count, sizeof(ls_table_entry));
    grown.unsaved = ls_allocate_zeroed(allocator, words, (2 + LS_WORD_PAGES) * sizeof(uint64_t));
    if (!grown.records || !grown.links || !grown.id_at || !grown.entries || !grown.unsaved) {
        ls_table_free(&grown, allocator);
        return false;
    }
    grown.slot_of = grown.id_at + grown.capacity;
    grown.free_ids = grown.slot_of + grown.capacity;
    grown.unhashed = grown.unsaved + words;
    grown.page_hashes = grown.unhashed + words;
    memset(grown.entries, 0xff, grown.entry_count * sizeof(ls_table_entry));
    if (table->capacity) copy_contents(&grown, table);
    ls_table_free(table, allocator);
    *table = grown;
    return true;
}

void ls_table_touch(ls_table *table)
{
    ls_touch(table->records, table->count, table->capacity, table->layout->size);
    ls_touch(table->links, table->id_count, table->capacity, table->link_size);
    ls_touch(table->id_at, table->count, table->capacity, sizeof(uint32_t));
    ls_touch(table->slot_of, table->id_count, table->capacity, sizeof(uint32_t));
}

LS_KERNEL uint32_t find_key(const ls_table *table, const void *key, uint32_t size)
{
    const key_words wanted = key_words_of(key, size);
    const uint32_t hash = hash_words(wanted), mask = table->entry_count - 1;
    for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
        const ls_table_entry entry = table->entries[at];
        if (entry.id == LS_NONE) return LS_NONE;
        if (entry.hash != hash) continue;
        const key_words found = key_words_of(ls_table_read(table, entry.id), size);
        if (found.words[0] == wanted.words[0] && found.words[1] == wanted.words[1] && found.words[2] == wanted.words[2])
            return entry.id;
    }
}

uint32_t ls_table_find(const ls_table *table, const void *key)
{
    if (!table->entry_count) return LS_NONE;
    if (table->key_size == CONTACT_KEY_SIZE) return find_key(table, key, CONTACT_KEY_SIZE);
    return table->key_size == sizeof(uint64_t) ? find_key(table, key, sizeof(uint64_t))
                                               : find_key(table, key, table->key_size);
}

static inline uint32_t enrol(ls_table *table, uint32_t slot, uint32_t hash)
{
    const uint32_t id = table->free_count ? table->free_ids[--table->free_count] : table->id_count++;
    table->id_at[slot] = id;
    table->slot_of[id] = slot;
    add_entry(table, (ls_table_entry){hash, id});
    return id;
}

uint32_t ls_table_enrol(ls_table *table, uint32_t slot)
{
    if (!table->free_count) memset(table->links + (size_t)table->id_count * table->link_size, 0, table->link_size);
    return enrol(table, slot, hash_key(table, ls_table_slot(table, slot)));
}

void ls_table_forget(ls_table *table, uint32_t id)
{
    const uint32_t mask = table->entry_count - 1;
    uint32_t hole = hash_key(table, ls_table_read(table, id)) & mask;
    while (table->entries[hole].id != id) hole = (hole + 1) & mask;
    /* Later entries of the run move back, unless that would put one before its home. */
    for (uint32_t at = (hole + 1) & mask; table->entries[at].id != LS_NONE; at = (at + 1) & mask) {
        if (((at - table->entries[at].hash) & mask) < ((at - hole) & mask)) continue;
        table->entries[hole] = table->entries[at];
        hole = at;
    }
    table->entries[hole].id = LS_NONE;
    table->slot_of[id] = LS_NONE;
    table->free_ids[table->free_count++] = id;
}

static void move_record(ls_table *table, uint32_t from, uint32_t to)
{
    ls_table_mark(table, from);
    if (from == to) return;
    ls_table_mark(table, to);
    memcpy(ls_table_slot(table, to), ls_table_slot(table, from), table->layout->size);
    table->id_at[to] = table->id_at[from];
    table->slot_of[table->id_at[to]] = to;
}

uint32_t ls_table_insert(ls_table *table, const void *record, bool awake)
{
    const uint32_t end = table->count++, slot = awake ? end : table->resting++;
    move_record(table, slot, end);
    memcpy(ls_table_slot(table, slot), record, table->layout->size);
    return ls_table_enrol(table, slot);
}

static void mark_slots(ls_table *table, uint32_t first, uint32_t end)
{
    for (uint32_t slot = first; slot < end; slot = (slot | (LS_PAGE_RECORDS - 1)) + 1) ls_table_mark(table, slot);
}

void ls_table_insert_resting(ls_table *table, const void *records, uint32_t count)
{
    const uint32_t first = table->resting, in_the_way = u32_min(count, ls_table_awake_count(table));
    const size_t size = table->layout->size;
    table->resting += count;
    table->count += count;
    for (uint32_t i = 0; i < in_the_way; ++i) move_record(table, first + i, table->count - in_the_way + i);
    mark_slots(table, first, first + count);
    /* A page at a time, so that the keys are read while they are in the cache. */
    for (uint32_t done = 0; done < count;) {
        const uint32_t end = u32_min(done + LS_PAGE_RECORDS, count);
        const unsigned char *record = (const unsigned char *)records + done * size;
        memcpy(ls_table_slot(table, first + done), record, (end - done) * size);
        for (; done < end; ++done, record += size) enrol(table, first + done, hash_key(table, record));
    }
}

void ls_table_remove(ls_table *table, uint32_t id)
{
    uint32_t hole = table->slot_of[id];
    ls_table_forget(table, id);
    if (hole < table->resting) {
        move_record(table, --table->resting, hole);
        hole = table->resting;
    }
    move_record(table, --table->count, hole);
}

void ls_table_set_awake(ls_table *table, uint32_t id, bool awake)
{
    if (ls_table_is_awake(table, id) == awake) return;
    const uint32_t slot = table->slot_of[id], border = awake ? --table->resting : table->resting++;
    unsigned char held[LS_MAX_RECORD_SIZE];
    memcpy(held, ls_table_slot(table, slot), table->layout->size);
    move_record(table, border, slot);
    memcpy(ls_table_slot(table, border), held, table->layout->size);
    table->id_at[border] = id;
    table->slot_of[id] = border;
}

void ls_table_mark_awake(ls_table *table)
{
    mark_slots(table, table->resting, table->count);
}

void ls_table_put(ls_table *table, const void *record)
{
    const uint32_t id = ls_table_find(table, record);
    if (id == LS_NONE)
        ls_table_insert(table, record, false);
    else
        memcpy(ls_table_write(table, id), record, table->layout->size);
}

void ls_table_erase(ls_table *table, const void *key)
{
    const uint32_t id = table->count ? ls_table_find(table, key) : LS_NONE;
    if (id != LS_NONE) ls_table_remove(table, id);
}

void ls_table_erase_where(ls_table *table, size_t offset, const void *bytes, size_t size)
{
    for (uint32_t slot = table->count; slot-- > 0;)
        if (memcmp((const char *)ls_table_slot(table, slot) + offset, bytes, size) == 0)
            ls_table_remove(table, table->id_at[slot]);
}

void ls_table_sorted_keys(const ls_table *table, uint64_t *keys)
{
    for (uint32_t slot = 0; slot < table->count; ++slot) memcpy(&keys[slot], ls_table_slot(table, slot), sizeof *keys);
    ls_sort_keys(keys, table->count);
}
