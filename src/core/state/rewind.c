#include "core/state/rewind.h"

/* Borrowed from a slot number while planning: the record is in the save, in another slot. */
#define MOVES 0x80000000U

void ls_rewind_free(ls_rewind *rewind, const ls_allocator *allocator)
{
    LS_FREE(allocator, rewind->arrivals);
    LS_FREE(allocator, rewind->departures);
}

/* Until the plan is finished, `departures` holds every id whose slot goes to another key. */
static void plan_page(ls_rewind *rewind, const ls_table *table, uint32_t index, const ls_page *page)
{
    const uint32_t here = ls_records_in_page(table->count, index), saved = page ? page->count : 0;
    const size_t size = table->layout->size;
    for (uint32_t i = 0; i < u32_max(here, saved); ++i) {
        const uint32_t slot = index * LS_PAGE_RECORDS + i;
        const void *current = ls_table_slot(table, slot), *record = i < saved ? ls_page_records(page) + i * size : NULL;
        const bool same_key = record && i < here && memcmp(current, record, table->key_size) == 0;
        if (same_key && memcmp(current, record, size) == 0) continue;
        if (!same_key && i < here) rewind->departures.items[rewind->departures.count++] = table->id_at[slot];
        if (!record) continue;
        const uint32_t id = same_key ? table->id_at[slot] : ls_table_find(table, record);
        rewind->arrivals.items[rewind->arrivals.count++] = (ls_arrival){record, slot, id, id == LS_NONE};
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

bool ls_rewind_plan(ls_rewind *rewind, const ls_allocator *allocator, ls_table *table, ls_saved_table *base,
                    const ls_saved_table *target)
{
    rewind->arrivals.count = rewind->departures.count = 0;
    if (!ls_table_reserve(table, allocator, target->count) ||
        !LS_RESERVE(allocator, base->folders, target->folders.count))
        return false;
    for (uint32_t word = 0; word < ls_table_words(table); ++word) {
        const ls_folder *from = ls_saved_folder(base, word), *to = ls_saved_folder(target, word);
        uint64_t differing = table->unsaved[word];
        for (uint32_t bit = 0; from != to && bit < LS_WORD_PAGES; ++bit)
            differing |= (uint64_t)(ls_folder_page(from, bit) != ls_folder_page(to, bit)) << bit;
        for (; differing; differing &= differing - 1) {
            if (!LS_RESERVE(allocator, rewind->arrivals, rewind->arrivals.count + LS_PAGE_RECORDS) ||
                !LS_RESERVE(allocator, rewind->departures, rewind->departures.count + LS_PAGE_RECORDS))
                return false;
            const uint32_t bit = lowest_bit(differing);
            plan_page(rewind, table, word * LS_WORD_PAGES + bit, ls_folder_page(to, bit));
        }
    }
    keep_true_departures(rewind, table);
    return true;
}

void ls_rewind_apply(ls_rewind *rewind, ls_table *table, const ls_saved_table *target)
{
    for (uint32_t i = 0; i < rewind->departures.count; ++i) ls_table_forget(table, rewind->departures.items[i]);
    for (uint32_t slot = target->count; slot < table->count; slot = (slot | (LS_PAGE_RECORDS - 1)) + 1)
        ls_table_mark(table, slot);
    for (uint32_t i = 0; i < rewind->arrivals.count; ++i) {
        ls_arrival *arrival = &rewind->arrivals.items[i];
        memcpy(ls_table_slot(table, arrival->slot), arrival->record, table->layout->size);
        ls_table_mark(table, arrival->slot);
        if (arrival->id == LS_NONE) arrival->id = ls_table_enrol(table, arrival->slot);
        table->id_at[arrival->slot] = arrival->id;
        table->slot_of[arrival->id] = arrival->slot;
    }
    table->count = target->count;
    table->resting = target->resting;
    if (table->capacity) memset(table->unsaved, 0, ls_table_words(table) * sizeof *table->unsaved);
}
