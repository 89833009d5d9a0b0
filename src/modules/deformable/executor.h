/* What runs the deformables' kernels: the processor's threads, or a device. Work is done in the order given, at the
 * latest by `fetch`. Only kernels read or write the memory that it gives, which lasts until the next `begin`. */
#pragma once
#include "core/world/world.h"
#include "modules/deformable/kernel_list.h"

typedef struct ls_executor ls_executor;

/* Of an array that changes little between steps: a section's records, or what a deformable derives from that section.
 */
typedef struct ls_lasting_name {
    uint64_t deformable; /* 0 for the records */
    uint32_t section;
} ls_lasting_name;

struct ls_executor {
    /* Before each deformable's step. It sets `workers`. */
    void (*begin)(ls_executor *self, ls_world *world);
    /* Not cleared; aligned to LS_ALIGNMENT. */
    void *(*allocate)(ls_executor *self, size_t size);
    /* The host's bytes as kernels see them, which may be those very bytes. The host leaves them alone until it has
     * fetched them or the step is over. With `asset`, they lie within it and never change, so a copy may be kept. */
    void *(*lend)(ls_executor *self, const void *bytes, size_t size, const ls_asset *asset);
    /* Likewise, but kernels use only the bytes from `first` to `end`, and a copy may be kept under that name. If they
     * write any, `fetch_lasting` must follow. */
    void *(*lend_lasting)(ls_executor *self, ls_lasting_name name, const void *bytes, size_t first, size_t end);
    void (*fetch_lasting)(ls_executor *self, ls_lasting_name name, void *bytes, size_t first, size_t end);
    /* The shape's geometry with pointers that kernels may follow. */
    ls_geometry (*lend_geometry)(ls_executor *self, uint32_t shape);
    /* Waits, and copies to the host. `to` may be what was lent as `from`. */
    void (*fetch)(ls_executor *self, void *to, const void *from, size_t size);
    /* Whole words of 32 bits. */
    void (*clear)(ls_executor *self, void *memory, size_t size);
    void (*launch)(ls_executor *self, ls_point_kernel kernel, uint32_t count, const void *arguments, size_t size);
    /* Writes to `order` the numbers below `count`, by key and then rising, and to `starts` where each key's begin, with
     * one more for the end. Keys are below `key_count`. */
    void (*group)(ls_executor *self, const uint32_t *keys, uint32_t count, uint32_t key_count, uint32_t *order,
                  uint32_t *starts);
    uint32_t workers; /* every kernel's `worker` is below this, which is at most LS_MAX_THREADS */
    bool failed;      /* until `begin`; memory is then NULL, and nothing more is done */
};

/* The executor on the processor. All zero but for ls_host_executor_init. */
typedef struct ls_host_executor {
    ls_executor base;
    ls_world *world;
    LS_ARRAY(ls_byte_array) arrays; /* kept from step to step, and dealt in the order asked for */
    uint32_t dealt, backend;
} ls_host_executor;

void ls_host_executor_init(ls_host_executor *host);
void ls_host_executor_free(ls_host_executor *host, const ls_allocator *allocator);

/* The executor on the GPU of a world that is being stepped there, which src/gpu/ implements. NULL if out of memory. */
ls_executor *ls_offload_executor(ls_world *world);
