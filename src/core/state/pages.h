/* Saved records. A page never changes once written, and is shared by every save in which its records are the same; a
 * folder shares a run of pages in the same way. */
#pragma once
#include "core/state/asset_set.h"
#include "core/state/sections.h"
#include "core/state/table.h"

typedef struct ls_page {
    struct ls_page *next_free;
    uint32_t references, count;
} ls_page;

static inline unsigned char *ls_page_records(const ls_page *page)
{
    return (unsigned char *)page + LS_ALIGNMENT;
}

typedef struct ls_folder {
    struct ls_folder *next_free;
    uint32_t references;
    ls_page *pages[LS_WORD_PAGES]; /* NULL past the last record */
} ls_folder;

/* One table, saved. All zero is an empty one. */
typedef struct ls_saved_table {
    LS_ARRAY(ls_folder *) folders; /* NULL counts as a folder with no pages */
    uint32_t count, resting;
} ls_saved_table;

static inline ls_folder *ls_saved_folder(const ls_saved_table *saved, uint32_t index)
{
    return index < saved->folders.count ? saved->folders.items[index] : NULL;
}

static inline const ls_page *ls_folder_page(const ls_folder *folder, uint32_t index)
{
    return folder ? folder->pages[index] : NULL;
}

/* What a world shares with its snapshots. It lives as long as any of them. */
typedef struct ls_archive {
    ls_allocator allocator;
    uint32_t references;
    ls_asset_set assets;
    ls_page *free_pages[LS_SECTION_COUNT];
    ls_folder *free_folders;
} ls_archive;

/* NULL when out of memory. */
ls_archive *ls_archive_create(const ls_allocator *allocator);
void ls_archive_release(ls_archive *archive);

/* Brings `saved`, which is what the table's unsaved marks are measured from, up to date. After running out of memory it
 * may be called again. */
bool ls_saved_table_update(ls_saved_table *saved, ls_archive *archive, ls_section section, ls_table *table);

/* Makes `to` share the pages of `from`. It has room for as many folders. */
void ls_saved_table_assign(ls_saved_table *to, const ls_saved_table *from, ls_archive *archive, ls_section section);
void ls_saved_table_free(ls_saved_table *saved, ls_archive *archive, ls_section section);
