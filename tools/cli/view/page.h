/* The viewer's page: viewer.html, followed by an engine and by replays as base64. */
#pragma once
#include "../desync_report.h"

#include <stdio.h>

enum { PATH_SIZE = 4096 };

typedef struct page_parts {
    char html[PATH_SIZE], engine[PATH_SIZE];
    const char **replays;
    int replay_count;
    const desync_report *report; /* if that is what the one replay is */
    bool live;
} page_parts;

/* Fills in `html` and `engine`. `chosen_engine` may be NULL. */
exit_status find_viewer(const char *chosen_engine, page_parts *parts);
/* Reports a part that cannot be read. A failed write is left in `page` for the caller. */
exit_status write_page(FILE *page, const page_parts *parts);

/* Asks the desktop to show a file or an address, and does not wait for it. */
void open_in_browser(const char *target);
