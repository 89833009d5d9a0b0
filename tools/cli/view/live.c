/* The browser's side of --listen, which is always on loopback. tools/replay_viewer/src/live.ts is its client. */
#include "live.h"
#include "../print.h"

#include <civetweb.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_DELIVERED = 1 << 22 };

typedef struct site {
    char *page;
    size_t page_size;
    inbox box;
} site;

static int respond(struct mg_connection *browser, const char *headers, const void *body, size_t size)
{
    mg_printf(browser, "HTTP/1.1 200 OK\r\nCache-Control: no-store\r\nContent-Length: %zu\r\n%s\r\n", size, headers);
    mg_write(browser, body, size);
    return 200;
}

static int refuse(struct mg_connection *browser, int status, const char *why)
{
    mg_send_http_error(browser, status, "%s", why);
    return status;
}

static uint64_t parameter(const char *query, const char *name)
{
    char digits[24] = "";
    if (query) mg_get_var(query, strlen(query), name, digits, sizeof digits);
    return strtoull(digits, NULL, 10);
}

/* GET /recording?number=N&from=OFFSET gives some of that recording's bytes, if it is still the latest. */
static int deliver(struct mg_connection *browser, inbox *box, const char *query)
{
    const uint64_t number = parameter(query, "number"), from = parameter(query, "from");
    char *bytes = malloc(MOST_DELIVERED), headers[256 + ADDRESS_SIZE];
    if (!bytes) return refuse(browser, 500, "out of memory");
    pthread_mutex_lock(&box->lock);
    const uint64_t left = number == box->number && from < box->size ? box->size - from : 0;
    const ssize_t size =
        left ? pread(box->spool, bytes, left < MOST_DELIVERED ? left : MOST_DELIVERED, (off_t)from) : 0;
    snprintf(headers, sizeof headers,
             "Content-Type: application/octet-stream\r\nLockstep-Number: %" PRIu64
             "\r\nLockstep-Ended: %d\r\nLockstep-Address: %s\r\n",
             box->number, box->ended && (uint64_t)size == left, box->address);
    pthread_mutex_unlock(&box->lock);
    const int status = size < 0 ? refuse(browser, 500, "the recording cannot be read")
                                : respond(browser, headers, bytes, (size_t)size);
    free(bytes);
    return status;
}

/* A site on the web can point its own name at this machine, but cannot have one of these. */
static bool is_local(const char *host)
{
    const size_t length = host ? strcspn(host, ":") : 0;
    return length == strlen("localhost") &&
           (strncmp(host, "localhost", length) == 0 || strncmp(host, "127.0.0.1", length) == 0);
}

static int answer(struct mg_connection *browser, void *context)
{
    site *self = context;
    const struct mg_request_info *request = mg_get_request_info(browser);
    if (!is_local(mg_get_header(browser, "Host"))) return refuse(browser, 403, "ask for 127.0.0.1 or localhost");
    if (strcmp(request->request_method, "GET") != 0) return refuse(browser, 405, "only GET is served");
    if (strcmp(request->local_uri, "/recording") == 0) return deliver(browser, &self->box, request->query_string);
    if (strcmp(request->local_uri, "/") != 0) return refuse(browser, 404, "the viewer is at /");
    return respond(browser, "Content-Type: text/html; charset=utf-8\r\n", self->page, self->page_size);
}

static exit_status serve(site *self, int listener)
{
    const char *options[] = {"listening_ports", "127.0.0.1:0", "num_threads", "8", "tcp_nodelay", "1", NULL};
    signal(SIGPIPE, SIG_IGN);
    mg_init_library(0);
    struct mg_context *server = mg_start(NULL, NULL, options);
    struct mg_server_port port;
    exit_status status = STATUS_OK;
    if (server && mg_get_server_ports(server, 1, &port) == 1) {
        mg_set_request_handler(server, "/", answer, self);
        char url[32];
        snprintf(url, sizeof url, "http://127.0.0.1:%d/", port.port);
        print_line("listening for a game on %s", self->box.address);
        print_line("the viewer is at %s (Ctrl-C stops it)", url);
        open_in_browser(url);
        status = receive_games(listener, &self->box);
    } else {
        status = fail("cannot serve the viewer on 127.0.0.1");
    }
    mg_stop(server);
    mg_exit_library();
    return status;
}

exit_status serve_live(const page_parts *parts, const char *address)
{
    site self = {.box = {.lock = PTHREAD_MUTEX_INITIALIZER}};
    const int listener = listen_for_games(address, &self.box);
    if (listener < 0) return STATUS_BAD_INPUT;
    FILE *spool = tmpfile(), *page = spool ? open_memstream(&self.page, &self.page_size) : NULL;
    exit_status status = page ? write_page(page, parts) : fail("cannot make a temporary file: %s", strerror(errno));
    if (page && fclose(page) != 0) status = fail("out of memory");
    if (status == STATUS_OK) {
        self.box.spool = fileno(spool);
        status = serve(&self, listener);
    }
    if (spool) fclose(spool);
    free(self.page);
    close(listener);
    return status;
}
