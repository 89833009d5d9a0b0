#include "queue.h"

#include "cli/progress.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    PARTS_OF_A_FILE = 1000, /* in the progress bar */
    MOST_TOGETHER = 512,    /* each is an open file, of which a process may usually have 1,024 */
    SLOT_COUNT = 4096       /* how many results may wait behind a slow file */
};

typedef struct slot {
    checked_file checked;
    bool done;
} slot;

typedef struct queue {
    const command_line *line;
    const file_list *list;
    result_handler *handle;
    void *context;
    pthread_mutex_t lock; /* guards the rest, and all printing */
    pthread_cond_t slot_freed;
    slot *slots; /* a ring */
    size_t taken, handled;
    uint64_t parts_done;
    progress_bar bar;
} queue;

typedef struct job {
    queue *queue;
    uint64_t parts, parts_done;
} job;

static void note_progress(void *context, uint64_t done, uint64_t total)
{
    job *self = context;
    queue *q = self->queue;
    const uint64_t parts = done * self->parts / total;
    if (parts <= self->parts_done) return;
    pthread_mutex_lock(&q->lock);
    q->parts_done += parts - self->parts_done;
    self->parts_done = parts;
    progress_report(&q->bar, q->parts_done, (uint64_t)q->list->count * PARTS_OF_A_FILE);
    pthread_mutex_unlock(&q->lock);
}

static void hand_over(queue *q)
{
    for (slot *next; (next = &q->slots[q->handled % SLOT_COUNT])->done; ++q->handled) {
        progress_end(&q->bar);
        q->handle(q->context, &next->checked);
        free_checked_file(&next->checked);
        next->done = false;
        pthread_cond_broadcast(&q->slot_freed);
    }
}

/* A GPU is kept busy only by many worlds at once. */
static size_t files_to_take(const queue *q)
{
    if (q->line->backend != LS_BACKEND_CUDA) return 1;
    const size_t left = q->list->count - q->taken, share = (MOST_TOGETHER + q->line->jobs - 1) / q->line->jobs;
    return left < share ? left : share;
}

static void *work(void *context)
{
    queue *q = context;
    checked_file *mine[MOST_TOGETHER];
    pthread_mutex_lock(&q->lock);
    while (q->taken < q->list->count) {
        const size_t first = q->taken, count = files_to_take(q);
        q->taken += count;
        while (first + count - q->handled > SLOT_COUNT) pthread_cond_wait(&q->slot_freed, &q->lock);
        pthread_mutex_unlock(&q->lock);
        job self = {q, count * PARTS_OF_A_FILE, 0};
        for (size_t i = 0; i < count; ++i) mine[i] = &q->slots[(first + i) % SLOT_COUNT].checked;
        check_files(q->line, &q->list->items[first], mine, count, (ls_progress){&self, note_progress});
        pthread_mutex_lock(&q->lock);
        q->parts_done += self.parts - self.parts_done;
        for (size_t i = 0; i < count; ++i) q->slots[(first + i) % SLOT_COUNT].done = true;
        hand_over(q);
    }
    pthread_mutex_unlock(&q->lock);
    return NULL;
}

bool check_in_order(const command_line *line, const file_list *list, result_handler *handle, void *context)
{
    queue q = {line,
               list,
               handle,
               context,
               PTHREAD_MUTEX_INITIALIZER,
               PTHREAD_COND_INITIALIZER,
               .bar = progress_begin("verifying")};
    q.slots = calloc(SLOT_COUNT, sizeof *q.slots);
    if (!q.slots) return false;
    /* This thread works too, so one that cannot be started costs only time. */
    pthread_t threads[MAX_JOBS];
    size_t started = 0;
    while (started + 1 < line->jobs && started + 1 < list->count &&
           pthread_create(&threads[started], NULL, work, &q) == 0)
        ++started;
    work(&q);
    for (size_t i = 0; i < started; ++i) pthread_join(threads[i], NULL);
    pthread_cond_destroy(&q.slot_freed);
    pthread_mutex_destroy(&q.lock);
    free(q.slots);
    return true;
}
