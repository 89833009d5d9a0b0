#include "core/state/pages.h"

#include "core/state/records.h"

static size_t page_size(ls_section section)
{
    return LS_ALIGNMENT + (size_t)LS_PAGE_RECORDS * ls_section_layout(section)->size;
}

ls_archive *ls_archive_create(const ls_allocator *allocator)
{
    ls_archive *archive = ls_allocate(allocator, 1, sizeof *archive);
    if (archive) *archive = (ls_archive){.allocator = ls_allocator_or_default(allocator), .references = 1};
    return archive;
}

void ls_archive_release(ls_archive *archive)
{
    if (--archive->references) return;
    const ls_allocator allocator = archive->allocator;
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section)
        for (ls_page *page = archive->free_pages[section], *next; page; page = next) {
            next = page->next_free;
            ls_release(&allocator, page, 1, page_size(section));
        }
    for (ls_folder *folder = archive->free_folders, *next; folder; folder = next) {
        next = folder->next_free;
        ls_release(&allocator, folder, 1, sizeof *folder);
    }
    LS_FREE(&allocator, archive->assets);
    ls_release(&allocator, archive, 1, sizeof *archive);
}

/* A saved record keeps its asset alive. */
static void count_assets(ls_archive *archive, ls_section section, const ls_page *page,
                         void (*count)(ls_asset_set *, ls_asset_name))
{
    if (!ls_section_names_assets(section)) return;
    const size_t size = ls_section_layout(section)->size;
    for (uint32_t i = 0; i < page->count; ++i)
        count(&archive->assets, ls_record_asset(section, ls_page_records(page) + i * size));
}

static ls_page *write_page(ls_archive *archive, ls_section section, const ls_table *table, uint32_t index)
{
    ls_page *page = archive->free_pages[section];
    if (page)
        archive->free_pages[section] = page->next_free;
    else
        page = ls_allocate(&archive->allocator, 1, page_size(section));
    if (!page) return NULL;
    LS_PREFETCH(archive->free_pages[section]);
    *page = (ls_page){.references = 1, .count = ls_records_in_page(table->count, index)};
    memcpy(ls_page_records(page), ls_table_slot(table, index * LS_PAGE_RECORDS),
           (size_t)page->count * table->layout->size);
    count_assets(archive, section, page, ls_asset_set_use);
    return page;
}

static void release_page(ls_archive *archive, ls_section section, ls_page *page)
{
    if (!page || --page->references) return;
    count_assets(archive, section, page, ls_asset_set_drop);
    page->next_free = archive->free_pages[section];
    archive->free_pages[section] = page;
}

static void release_folder(ls_archive *archive, ls_section section, ls_folder *folder)
{
    if (!folder || --folder->references) return;
    for (uint32_t i = 0; i < LS_WORD_PAGES; ++i) release_page(archive, section, folder->pages[i]);
    folder->next_free = archive->free_folders;
    archive->free_folders = folder;
}

/* Leaves in *slot a folder that no one else shares, without the pages that are about to be replaced. */
static bool own_folder(ls_archive *archive, ls_folder **slot, uint64_t replaced)
{
    ls_folder *shared = *slot, *own = archive->free_folders;
    if (shared && shared->references == 1) return true;
    if (own)
        archive->free_folders = own->next_free;
    else
        own = ls_allocate(&archive->allocator, 1, sizeof *own);
    if (!own) return false;
    own->references = 1;
    for (uint32_t i = 0; i < LS_WORD_PAGES; ++i) {
        own->pages[i] = shared && !(replaced >> i & 1) ? shared->pages[i] : NULL;
        if (own->pages[i]) ++own->pages[i]->references;
    }
    if (shared) --shared->references;
    *slot = own;
    return true;
}

static uint32_t next_set_word(const uint64_t *words, uint32_t at, uint32_t count)
{
    enum { BYTES = sizeof *words };
    return next_set_byte((const unsigned char *)words, at * BYTES, count * BYTES) / BYTES;
}

bool ls_saved_table_update(ls_saved_table *saved, ls_archive *archive, ls_section section, ls_table *table)
{
    const uint32_t words = ls_table_words(table);
    if (!LS_RESERVE(&archive->allocator, saved->folders, words)) return false;
    while (saved->folders.count < words) saved->folders.items[saved->folders.count++] = NULL;
    for (uint32_t word = 0; (word = next_set_word(table->unsaved, word, words)) < words; ++word) {
        uint64_t *unsaved = &table->unsaved[word];
        if (!own_folder(archive, &saved->folders.items[word], *unsaved)) return false;
        for (; *unsaved; *unsaved &= *unsaved - 1) {
            const uint32_t bit = lowest_bit(*unsaved), index = word * LS_WORD_PAGES + bit;
            ls_page **page = &saved->folders.items[word]->pages[bit];
            release_page(archive, section, *page);
            *page = NULL;
            if (!ls_records_in_page(table->count, index)) continue;
            *page = write_page(archive, section, table, index);
            if (!*page) return false;
        }
    }
    saved->count = table->count;
    saved->resting = table->resting;
    return true;
}

/* Skips long runs of folders that the two share, as those of a level's static bodies are. */
static uint32_t past_shared_runs(const ls_saved_table *a, const ls_saved_table *b, uint32_t at)
{
    enum { RUN = 16 };
    const uint32_t common = u32_min(a->folders.count, b->folders.count);
    while (at % RUN == 0 && at + RUN <= common &&
           memcmp(a->folders.items + at, b->folders.items + at, RUN * sizeof(ls_folder *)) == 0)
        at += RUN;
    return at;
}

void ls_saved_table_assign(ls_saved_table *to, const ls_saved_table *from, ls_archive *archive, ls_section section)
{
    const uint32_t count = u32_max(to->folders.count, from->folders.count);
    for (uint32_t i = 0; (i = past_shared_runs(to, from, i)) < count; ++i) {
        ls_folder *old = ls_saved_folder(to, i), *wanted = ls_saved_folder(from, i);
        to->folders.items[i] = wanted;
        if (old == wanted) continue;
        if (wanted) ++wanted->references;
        release_folder(archive, section, old);
    }
    to->folders.count = from->folders.count;
    to->count = from->count;
    to->resting = from->resting;
}

void ls_saved_table_free(ls_saved_table *saved, ls_archive *archive, ls_section section)
{
    const ls_saved_table empty = {0};
    ls_saved_table_assign(saved, &empty, archive, section);
    LS_FREE(&archive->allocator, saved->folders);
}
