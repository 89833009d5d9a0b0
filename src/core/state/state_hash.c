#include "core/state/state_hash.h"

/* This leaves inlining to LS_FLATTEN: otherwise xxHash forbids it for inputs as long as our records. */
#define XXH_NO_INLINE_HINTS 1
#include "core/base/hash.h"
#include "core/base/parallel.h"

/* Below this many awake records, waking another thread costs more than it saves. */
enum { RECORDS_WORTH_SHARING = 2048 };
enum { BYTES_AHEAD = 2048 };

typedef struct rehash {
    ls_table *table;
    uint64_t changes[LS_MAX_THREADS];
} rehash;

LS_KERNEL uint64_t hash_records(const ls_layout *layout, const unsigned char *record, uint32_t count, size_t size)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; ++i, record += size) {
        /* As an integer, since it may lie past the table's end. NOLINTNEXTLINE(performance-no-int-to-ptr) */
        ls_prefetch_bytes((const void *)((uintptr_t)record + BYTES_AHEAD), size);
        unsigned char swapped[LS_MAX_RECORD_SIZE];
        if (LS_BIG_ENDIAN) ls_record_swap(layout, record, swapped);
        sum += XXH3_64bits(LS_BIG_ENDIAN ? swapped : record, size);
    }
    return sum;
}

/* With a constant length, XXH3 has no loop or branch. These are the records that every step changes. */
LS_FLATTEN uint64_t ls_hash_records(const ls_layout *layout, const void *records, uint32_t count)
{
    if (layout->size == sizeof(ls_contact_record))
        return hash_records(layout, records, count, sizeof(ls_contact_record));
    if (layout->size == sizeof(ls_body_record)) return hash_records(layout, records, count, sizeof(ls_body_record));
    if (layout->size == sizeof(ls_joint_record)) return hash_records(layout, records, count, sizeof(ls_joint_record));
    return hash_records(layout, records, count, layout->size);
}

void ls_table_take_hashes(ls_table *table, uint32_t first, uint32_t count, const uint64_t *sums)
{
    for (uint32_t page = u32_divide_up(first, LS_PAGE_RECORDS); page < (first + count) / LS_PAGE_RECORDS; ++page) {
        const uint64_t *before = &sums[page * LS_PAGE_RECORDS - first], hash = before[LS_PAGE_RECORDS] - *before;
        table->hash += hash - table->page_hashes[page];
        table->page_hashes[page] = hash;
        table->unhashed[page / LS_WORD_PAGES] &= ~(UINT64_C(1) << page % LS_WORD_PAGES);
    }
}

static uint64_t rehash_words(ls_table *table, uint32_t begin, uint32_t end)
{
    uint64_t change = 0;
    for (uint32_t word = begin; word < end; ++word) {
        if (!table->unhashed[word]) continue;
        for (uint64_t bits = table->unhashed[word]; bits; bits &= bits - 1) {
            const uint32_t page = word * LS_WORD_PAGES + lowest_bit(bits);
            const uint64_t hash = ls_hash_records(table->layout, ls_table_slot(table, page * LS_PAGE_RECORDS),
                                                  ls_records_in_page(table->count, page));
            change += hash - table->page_hashes[page];
            table->page_hashes[page] = hash;
        }
        table->unhashed[word] = 0;
    }
    return change;
}

static void rehash_range(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    rehash *job = context;
    job->changes[worker] += rehash_words(job->table, begin, end);
}

uint64_t ls_state_section_hash(ls_state *state, ls_section section, const ls_job_system *jobs)
{
    ls_table *table = &state->tables[section];
    if (ls_table_awake_count(table) < RECORDS_WORTH_SHARING) {
        table->hash += rehash_words(table, 0, ls_table_words(table));
    } else {
        rehash job = {.table = table};
        ls_parallel_for(jobs, ls_table_words(table), 1, rehash_range, &job);
        for (uint32_t i = 0; i < jobs->thread_count; ++i) table->hash += job.changes[i];
    }
    return table->hash * (2 * (uint64_t)section + 1);
}
