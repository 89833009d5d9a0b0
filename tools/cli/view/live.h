/* Passing a running game's recording on to the page. */
#pragma once
#include "page.h"

#include <pthread.h>

enum { ADDRESS_SIZE = 96 };

/* The latest recording, as far as it has come. The lock guards all but the address. */
typedef struct inbox {
    char address[ADDRESS_SIZE]; /* that games send to */
    pthread_mutex_t lock;
    int spool;       /* a file with no name */
    uint64_t number; /* from 1; 0 before the first */
    uint64_t size;
    bool ended;
} inbox;

/* Returns a socket, or -1 after saying why. `address` is as --listen takes it. */
int listen_for_games(const char *address, inbox *box);
/* Returns only if it fails. */
exit_status receive_games(int listener, inbox *box);

/* Likewise. */
exit_status serve_live(const page_parts *parts, const char *address);
