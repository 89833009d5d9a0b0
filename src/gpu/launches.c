/* Launches, and the graphs that are kept for sequences of them. */
#include "gpu/device_parts.h"

#include <string.h>

static void launch_now(ls_device *device, const ls_launch *launch)
{
    if (device->failure.code != LS_OK) return;
    device->has_work = true;
    ls_device_check(device, device->driver->launch(device->stream, launch));
}

static bool gather(ls_device *device, const ls_launch *launch)
{
    ls_sequence *sequence = &device->gathered;
    const uint32_t at = sequence->arguments.count;
    if (!LS_RESIZE(&device->allocator, sequence->arguments, (uint64_t)at + launch->size)) return false;
    memcpy(sequence->arguments.items + at, launch->arguments, launch->size);
    return LS_PUSH(&device->allocator, sequence->launches, *launch);
}

void ls_device_launch(ls_device *device, ls_kernel_id kernel, uint32_t count, const void *arguments, size_t size)
{
    if (!count || !ls_device_takes(device, count)) return;
    const ls_launch launch = {kernel, count, arguments, size};
    ++device->counters.launches;
    if (!device->in_sequence)
        launch_now(device, &launch);
    else if (!gather(device, &launch))
        ls_device_check(device, LS_OUT_OF_MEMORY(&device->report));
}

void ls_device_begin_sequence(ls_device *device)
{
    device->in_sequence = true;
}

void ls_device_end_sequence(ls_device *device)
{
    ls_device_ready(device);
    device->in_sequence = false;
}

static bool have_same_kernels(const ls_sequence *a, const ls_sequence *b)
{
    if (a->launches.count != b->launches.count) return false;
    for (uint32_t i = 0; i < a->launches.count; ++i)
        if (a->launches.items[i].kernel != b->launches.items[i].kernel) return false;
    return true;
}

static void drop_graph(ls_device *device, ls_sequence *sequence)
{
    if (!sequence->graph) return;
    ls_device_drain(device);
    ls_device_check(device, device->driver->destroy_graph(device->stream, sequence->graph));
    sequence->graph = NULL;
}

/* The kept sequence with the same kernels, or else the one that ran longest ago. */
static ls_sequence *place_for(ls_device *device, const ls_sequence *sequence)
{
    ls_sequence *oldest = device->kept;
    for (ls_sequence *kept = device->kept; kept < device->kept + LS_KEPT_SEQUENCES; ++kept) {
        if (have_same_kernels(kept, sequence)) return kept;
        if (kept->last_run < oldest->last_run) oldest = kept;
    }
    return oldest;
}

static ls_result run_as_graph(ls_device *device, ls_sequence *kept, const ls_sequence *sequence)
{
    const ls_launch *launches = sequence->launches.items;
    if (!kept->graph) {
        LS_TRY(device->driver->create_graph(device->stream, launches, sequence->launches.count, &kept->graph));
    } else {
        for (uint32_t i = 0; i < sequence->launches.count; ++i) {
            const ls_launch *was = &kept->launches.items[i];
            if (was->count != launches[i].count || memcmp(was->arguments, launches[i].arguments, was->size) != 0)
                LS_TRY(device->driver->update_graph(device->stream, kept->graph, i, &launches[i]));
        }
    }
    device->has_work = true;
    return device->driver->run_graph(device->stream, kept->graph);
}

static void send(ls_device *device)
{
    ls_sequence sequence = device->gathered;
    for (size_t i = 0, at = 0; i < sequence.launches.count; at += sequence.launches.items[i++].size)
        sequence.launches.items[i].arguments = sequence.arguments.items + at;

    /* Making a graph costs more than the launches do, so it waits until the sequence has come before. */
    ls_sequence *kept = place_for(device, &sequence);
    if (have_same_kernels(kept, &sequence)) {
        ls_device_check(device, run_as_graph(device, kept, &sequence));
    } else {
        drop_graph(device, kept);
        for (uint32_t i = 0; i < sequence.launches.count; ++i) launch_now(device, &sequence.launches.items[i]);
    }
    sequence.graph = kept->graph;
    sequence.last_run = ++device->counters.sequences;
    device->gathered = *kept;
    device->gathered.graph = NULL;
    *kept = sequence;
}

void ls_send_gathered(ls_device *device)
{
    if (device->failure.code == LS_OK) send(device);
    device->gathered.launches.count = device->gathered.arguments.count = 0;
}

static void free_sequence(ls_device *device, ls_sequence *sequence)
{
    drop_graph(device, sequence);
    LS_FREE(&device->allocator, sequence->launches);
    LS_FREE(&device->allocator, sequence->arguments);
}

void ls_free_sequences(ls_device *device)
{
    free_sequence(device, &device->gathered);
    for (int i = 0; i < LS_KEPT_SEQUENCES; ++i) free_sequence(device, &device->kept[i]);
}
