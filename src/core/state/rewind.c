#include "core/state/rewind.h"

/* Borrowed from a slot number while planning: the record is in the save, in another slot. */
#define MOVES 0x80000000U

void ls_rewind_free(ls_rewind *rewind, const ls_allocator *allocator)
{
    LS_FREE(allocator, rewind->arrivals);
    LS_FREE(allocator, rewind->departures);
}

static uint64_t differing_pages(const ls_folder *from, const ls_folder *to)
{
    uint64_t bits = 0;
    for (uint32_t bit = 0; bit < LS_WORD_PAGES; ++bit)
        bits |= (uint64_t)(ls_folder_page(from, bit) != ls_folder_page(to, bit)) << bit;
    return bits;
}

bool ls_rewind_prepare(ls_rewind *rewind, const ls_allocator *allocator, ls_table *table, ls_saved_table *base,
                       const ls_saved_table *target)
{
    rewind->arrivals.count = rewind->departures.count = 0;
    if (!ls_table_reserve(table, allocator, target->count) ||
        !LS_RESERVE(allocator, base->folders, target->folders.count))
        return false;
    uint32_t records = 0;
    for (uint32_t word = 0, words = ls_table_words(table); word < words; ++word) {
        const ls_folder *from = ls_saved_folder(base, word), *to = ls_saved_folder(target, word);
        if (from != to) table->unsaved[word] |= differing_pages(from, to);
        for (uint64_t bits = table->unsaved[word]; bits; bits &= bits - 1) records += LS_PAGE_RECORDS;
    }
    return LS_RESERVE(allocator, rewind->arrivals, records) && LS_RESERVE(allocator, rewind->departures, records);
}

static inline bool start_alike(const unsigned char *a, const unsigned char *b, size_t size)
{
    if (size < sizeof(uint64_t)) return memcmp(a, b, size) == 0;
    const size_t last = size - sizeof(uint64_t);
    for (size_t at = 0; at < last; at += sizeof(uint64_t))
        if (memcmp(a + at, b + at, sizeof(uint64_t)) != 0) return false;
    return memcmp(a + last, b + last, sizeof(uint64_t)) == 0;
}

/* Until all pages are done, `departures` holds every id whose slot goes to another key. */
static void rewind_page(ls_rewind *rewind, ls_table *table, uint32_t index, const ls_page *page, size_t linked_size)
{
    const uint32_t here = ls_records_in_page(table->count, index), saved = page ? page->count : 0;
    const uint32_t first = index * LS_PAGE_RECORDS, both = u32_min(here, saved);
    const size_t size = table->layout->size;
    unsigned char *current = ls_table_slot(table, first);
    const unsigned char *wanted = page ? ls_page_records(page) : NULL;
    for (uint32_t i = 0; i < u32_max(here, saved); ++i) {
        const uint32_t run = i;
        while (i < both && start_alike(current + i * size, wanted + i * size, linked_size)) ++i;
        if (i > run && linked_size < size) memcpy(current + run * size, wanted + run * size, (i - run) * size);

        const bool same_key = i < both && start_alike(current + i * size, wanted + i * size, table->key_size);
        if (!same_key && i < here) rewind->departures.items[rewind->departures.count++] = table->id_at[first + i];
        if (i >= saved) continue;
        const uint32_t id = same_key ? table->id_at[first + i] : ls_table_find(table, wanted + i * size);
        rewind->arrivals.items[rewind->arrivals.count++] =
            (ls_arrival){wanted + i * size, first + i, id, id == LS_NONE};
    }
}

static void keep_true_departures(ls_rewind *rewind, ls_table *table)
{
    if (!rewind->departures.count) return;
    for (uint32_t i = 0; i < rewind->arrivals.count; ++i) {
        const ls_arrival *arrival = &rewind->arrivals.items[i];
        if (arrival->id != LS_NONE && table->slot_of[arrival->id] != arrival->slot)
            table->slot_of[arrival->id] |= MOVES;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rewind->departures.count; ++i) {
        const uint32_t id = rewind->departures.items[i];
        if (!(table->slot_of[id] & MOVES)) rewind->departures.items[kept++] = id;
        table->slot_of[id] &= ~MOVES;
    }
    rewind->departures.count = kept;
}

void ls_rewind_begin(ls_rewind *rewind, ls_table *table, const ls_saved_table *target, size_t linked_size)
{
    for (uint32_t word = 0, words = ls_table_words(table); word < words; ++word) {
        uint64_t bits = table->unsaved[word];
        if (!bits) continue;
        table->unhashed[word] |= bits;
        table->unsaved[word] = 0;
        const ls_folder *folder = ls_saved_folder(target, word);
        while (bits) {
            const uint32_t bit = lowest_bit(bits);
            bits &= bits - 1;
            const ls_page *next = bits ? ls_folder_page(folder, lowest_bit(bits)) : NULL;
            if (next) ls_prefetch_bytes(next, LS_ALIGNMENT + LS_PAGE_RECORDS * (size_t)table->layout->size);
            rewind_page(rewind, table, word * LS_WORD_PAGES + bit, ls_folder_page(folder, bit), linked_size);
        }
    }
    keep_true_departures(rewind, table);
}

void ls_rewind_finish(ls_rewind *rewind, ls_table *table, const ls_saved_table *target)
{
    for (uint32_t i = 0; i < rewind->departures.count; ++i) ls_table_forget(table, rewind->departures.items[i]);
    for (uint32_t i = 0; i < rewind->arrivals.count; ++i) {
        ls_arrival *arrival = &rewind->arrivals.items[i];
        memcpy(ls_table_slot(table, arrival->slot), arrival->record, table->layout->size);
        if (arrival->id == LS_NONE) arrival->id = ls_table_enrol(table, arrival->slot);
        table->id_at[arrival->slot] = arrival->id;
        table->slot_of[arrival->id] = arrival->slot;
    }
    table->count = target->count;
    table->resting = target->resting;
}
