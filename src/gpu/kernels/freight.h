/* Records on their way up and down, and their hashes. */
#pragma once
#include "gpu/kernels/places.h"
#include "gpu/kernels/xxh3.h"

LS_KERNEL void copy_words(unsigned char *to, const unsigned char *from, uint32_t size)
{
    for (uint32_t at = 0; at < size; at += 4) memcpy(LS_WORD_ALIGNED(to + at), LS_WORD_ALIGNED(from + at), 4);
}

LS_KERNEL void receive_records(const ls_freight *freight, uint32_t thread)
{
    const unsigned char *parcel = freight->from + (size_t)thread * freight->stride;
    const ls_label *label = (const ls_label *)(const void *)parcel;
    const ls_row row = {0, (uint32_t)label->status, 0, 1};
    copy_words(label->record, parcel + sizeof *label, freight->record_size);
    copy_words(label->link, parcel + sizeof *label + freight->record_size, freight->link_size);
    *label->row = row;
}

LS_KERNEL void collect_records(const ls_freight *freight, uint32_t thread)
{
    const unsigned char *const *addresses = (const unsigned char *const *)(const void *)freight->from;
    copy_words(freight->to + (size_t)thread * freight->stride, addresses[thread], freight->record_size);
}

LS_KERNEL uint32_t mirrored_record_size(uint32_t table)
{
#define LS_SIZE_IF(NAME, SECTION, record, link) table == LS_MIRRORED_##NAME ? (uint32_t)sizeof(record):
    return LS_EACH_MIRRORED(LS_SIZE_IF) 0U;
#undef LS_SIZE_IF
}

/* A thread for each run of rows of `work->table`. */
LS_KERNEL void hash_rows(const ls_step_work *work, uint32_t thread)
{
    const ls_spot first = spot_at(work, work->table, thread * LS_ROW_RUN);
    if (first.state->flags & LS_MIRROR_IDLE) return;
    const ls_mirrored_table *table = &first.state->tables[work->table];
    const uint32_t size = mirrored_record_size(work->table);
    uint64_t sum = 0;
    for (uint32_t id = first.id; id < first.id + LS_ROW_RUN; ++id) {
        ls_row *row = &table->rows[id];
        if (row->status == LS_ROW_FREE) continue;
        if (row->status == LS_ROW_AWAKE || !row->hashed) row->hash = xxh3_64(table->records + (size_t)id * size, size);
        row->hashed = 1;
        sum += row->hash;
    }
    if (sum) shared_add_64(&work->hashes[(size_t)first.member * LS_MIRRORED_COUNT + work->table], sum);
}
