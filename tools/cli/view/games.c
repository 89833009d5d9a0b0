/* The games' side of --listen: plain TCP, on which a game sends the bytes of a replay file. */
#include "../print.h"
#include "live.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <netdb.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

/* What the page's engine can hold. */
#define MOST_BYTES (UINT64_C(1) << 30)

enum { MOST_CALLERS = 16 /* that have connected and sent nothing yet */ };

static void name_socket(int listener, char name[ADDRESS_SIZE])
{
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char host[64] = "?", port[8] = "?";
    if (getsockname(listener, (struct sockaddr *)&bound, &size) == 0)
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(name, ADDRESS_SIZE, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
}

static int listen_at(const struct addrinfo *where)
{
    const int listener = socket(where->ai_family, SOCK_STREAM, 0), yes = 1;
    if (listener < 0) return -1;
    if (fcntl(listener, F_SETFD, FD_CLOEXEC) == 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(listener, where->ai_addr, where->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0)
        return listener;
    const int problem = errno;
    close(listener);
    errno = problem;
    return -1;
}

int listen_for_games(const char *address, inbox *box)
{
    const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : address;
    uint64_t number = 0;
    if (!parse_whole("--listen's port", port, 0, UINT16_MAX, &number)) return -1;
    char host[ADDRESS_SIZE] = "127.0.0.1";
    const int brackets = colon && *address == '[' && colon[-1] == ']';
    if (colon) snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * brackets, address + brackets);

    const struct addrinfo numeric = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    struct addrinfo *where = NULL;
    if (getaddrinfo(host, port, &numeric, &where) != 0) {
        fail("--listen needs an address in numbers, such as 0.0.0.0 or [::1], not \"%s\"", host);
        return -1;
    }
    const int listener = listen_at(where);
    if (listener < 0)
        fail("cannot listen on %s: %s", address, strerror(errno));
    else
        name_socket(listener, box->address);
    freeaddrinfo(where);
    return listener;
}

static void hang_up(int *connection)
{
    if (*connection >= 0) close(*connection);
    *connection = -1;
}

static void end_recording(int *game, inbox *box)
{
    if (*game < 0) return;
    hang_up(game);
    pthread_mutex_lock(&box->lock);
    box->ended = true;
    pthread_mutex_unlock(&box->lock);
    print_line("recording %" PRIu64 " ended after %s", box->number, byte_size(box->size).text);
}

/* So that a browser or a port scan cannot put an end to a recording. */
static bool starts_as_replay(int caller)
{
    static const unsigned char zstd_magic[] = {0x28, 0xb5, 0x2f, 0xfd};
    const struct timeval patience = {.tv_sec = 1};
    unsigned char start[sizeof zstd_magic];
    setsockopt(caller, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const ssize_t size = recv(caller, start, sizeof start, MSG_PEEK | MSG_WAITALL);
    if (size == sizeof start && memcmp(start, zstd_magic, sizeof start) == 0) return true;
    if (size > 0) warn("dropped a connection that did not send a replay");
    return false;
}

static void begin_recording(inbox *box)
{
    pthread_mutex_lock(&box->lock);
    ++box->number;
    box->size = 0;
    box->ended = false;
    pthread_mutex_unlock(&box->lock);
    print_line("recording %" PRIu64 " began", box->number);
}

static void take_bytes(int *game, inbox *box)
{
    char piece[1 << 16];
    const ssize_t size = recv(*game, piece, sizeof piece, 0);
    if (size <= 0) {
        end_recording(game, box);
    } else if (box->size + (uint64_t)size > MOST_BYTES) {
        warn("the viewer holds 1 GiB of a recording, so this one is cut short");
        end_recording(game, box);
    } else if (pwrite(box->spool, piece, (size_t)size, (off_t)box->size) != size) {
        warn("there is no room for the recording in the temporary folder, so it is cut short");
        end_recording(game, box);
    } else {
        pthread_mutex_lock(&box->lock);
        box->size += (uint64_t)size;
        pthread_mutex_unlock(&box->lock);
    }
}

/* The newest game takes over, as one that hung or lost power never hangs up. */
static void answer_caller(int *caller, int *game, inbox *box)
{
    if (starts_as_replay(*caller)) {
        end_recording(game, box);
        begin_recording(box);
        *game = *caller;
        *caller = -1;
    }
    hang_up(caller);
}

/* A game may connect long before it records, so callers wait. With too many, the oldest makes way. */
static void admit_caller(int listener, struct pollfd callers[MOST_CALLERS])
{
    int last = 0;
    while (last < MOST_CALLERS - 1 && callers[last].fd >= 0) ++last;
    hang_up(&callers[last].fd);
    memmove(callers + 1, callers, (size_t)last * sizeof *callers);
    callers[0].fd = accept(listener, NULL, NULL);
}

exit_status receive_games(int listener, inbox *box)
{
    struct pollfd sockets[2 + MOST_CALLERS], *game = &sockets[1], *callers = &sockets[2];
    for (int i = 0; i < 2 + MOST_CALLERS; ++i) sockets[i] = (struct pollfd){i ? -1 : listener, POLLIN, 0};
    while (fflush(stdout), poll(sockets, 2 + MOST_CALLERS, -1) >= 0 || errno == EINTR) {
        if (game->revents) take_bytes(&game->fd, box);
        for (int i = MOST_CALLERS; i-- > 0;)
            if (callers[i].revents) answer_caller(&callers[i].fd, &game->fd, box);
        if (sockets[0].revents) admit_caller(listener, callers);
    }
    return fail("cannot wait for games: %s", strerror(errno));
}
