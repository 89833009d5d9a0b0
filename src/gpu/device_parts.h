/* What the sources behind device.h share. */
#pragma once
#include "core/base/memory.h"
#include "gpu/driver.h"

enum { LS_KEPT_SEQUENCES = 16 };

typedef enum ls_scratch_kind { LS_SCRATCH_ITEMS, LS_SCRATCH_KEYS, LS_SCRATCH_DRIVER, LS_SCRATCH_KINDS } ls_scratch_kind;

typedef struct ls_download {
    void *to;
    size_t staged_at, size;
} ls_download;

typedef struct ls_sequence {
    LS_ARRAY(ls_launch) launches;
    ls_byte_array arguments; /* of each launch in turn */
    ls_graph *graph;         /* with these counts and arguments; NULL until the sequence comes a second time */
    uint64_t last_run;
} ls_sequence;

struct ls_device {
    const ls_driver *driver;
    ls_stream *stream;
    ls_allocator allocator;
    ls_device_counters counters;
    ls_error report, failure; /* the driver's latest, and the first that was fatal */
    bool has_work;

    /* Pinned memory that every transfer passes through. It is reused only after a wait. */
    unsigned char *staging;
    size_t staging_size, staged;
    LS_ARRAY(ls_download) downloads;

    struct {
        void *memory;
        size_t size;
    } scratch[LS_SCRATCH_KINDS];

    bool in_sequence;
    ls_sequence gathered, kept[LS_KEPT_SEQUENCES];
    char name[LS_DEVICE_NAME_SIZE];
};

/* Whether `result` is LS_OK. If not, the device has failed, for the reason in its `report`. */
bool ls_device_check(ls_device *device, ls_result result);
/* Sends on the launches gathered so far, so that other work may follow them. False if the device has failed. */
bool ls_device_ready(ls_device *device);
/* Whether the device is sound and `count` is within its limit, past which it fails. */
bool ls_device_takes(ls_device *device, uint64_t count);
/* Waits, and delivers the downloads, even in the middle of a sequence being sent. False if the device has failed. */
bool ls_device_drain(ls_device *device);
/* Device memory until the next call for that kind. NULL if the device has failed, as it has if this is refused. */
void *ls_device_scratch(ls_device *device, ls_scratch_kind kind, size_t size);

void ls_send_gathered(ls_device *device);
void ls_free_sequences(ls_device *device);
