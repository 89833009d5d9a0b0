#include "replay/checkpoints.h"

#include <string.h>

/* With its share of an array that is doubling, and the allocator's rounding. Making one takes time in proportion to its
 * image, so it counts as an eighth of that at least, and a large world at rest soon has few. */
static uint64_t cost_of(const ls_checkpoint *checkpoint)
{
    const uint64_t least = checkpoint->image_size / 8;
    return (checkpoint->size > least ? checkpoint->size : least) + LS_ALIGNMENT + 3 * sizeof *checkpoint;
}

void ls_checkpoints_reset(ls_checkpoints *all, uint64_t most_bytes)
{
    for (uint32_t i = 0; i < all->kept.count; ++i)
        ls_release(all->allocator, all->kept.items[i].bytes, all->kept.items[i].size, 1);
    LS_FREE(all->allocator, all->kept);
    *all = (ls_checkpoints){.allocator = all->allocator, .spacing = LS_CLOSEST_CHECKPOINTS, .most_bytes = most_bytes};
}

/* How many lie at or before that place. */
static uint32_t count_up_to(const ls_checkpoints *all, uint32_t segment, uint64_t steps)
{
    uint32_t low = 0, high = all->kept.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const ls_checkpoint *there = &all->kept.items[middle];
        if (there->segment < segment || (there->segment == segment && there->steps <= steps))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const ls_checkpoint *ls_checkpoints_find(const ls_checkpoints *all, uint32_t segment, uint64_t steps,
                                         bool approximate_too)
{
    for (uint32_t i = count_up_to(all, segment, steps); i-- > 0 && all->kept.items[i].segment == segment;)
        if (approximate_too || !all->kept.items[i].approximate) return &all->kept.items[i];
    return NULL;
}

bool ls_checkpoints_want(const ls_checkpoints *all, const ls_checkpoint *offered)
{
    if (!offered->steps || offered->steps % all->spacing || cost_of(offered) > all->most_bytes) return false;
    const ls_checkpoint *nearest = ls_checkpoints_find(all, offered->segment, offered->steps, true);
    return !nearest || nearest->steps != offered->steps;
}

static void thin_out(ls_checkpoints *all)
{
    all->spacing *= 2;
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->kept.count; ++i) {
        const ls_checkpoint checkpoint = all->kept.items[i];
        if (checkpoint.steps % all->spacing == 0) {
            all->kept.items[count++] = checkpoint;
            continue;
        }
        all->bytes -= cost_of(&checkpoint);
        ls_release(all->allocator, checkpoint.bytes, checkpoint.size, 1);
    }
    all->kept.count = count;
}

void ls_checkpoints_add(ls_checkpoints *all, ls_checkpoint offered, const unsigned char *bytes)
{
    if (cost_of(&offered) > all->most_bytes) {
        thin_out(all); /* so that fewer are made in vain */
        return;
    }
    while (all->bytes + cost_of(&offered) > all->most_bytes) {
        thin_out(all);
        if (offered.steps % all->spacing) return;
    }
    const bool has_room = LS_RESERVE(all->allocator, all->kept, (uint64_t)all->kept.count + 1);
    offered.bytes = has_room ? ls_allocate(all->allocator, offered.size, 1) : NULL;
    if (!offered.bytes) {
        /* The players need what is left more than seeking does. */
        all->most_bytes = all->bytes / 2;
        while (all->bytes > all->most_bytes) thin_out(all);
        return;
    }
    memcpy(offered.bytes, bytes, offered.size);
    const uint32_t at = count_up_to(all, offered.segment, offered.steps);
    memmove(all->kept.items + at + 1, all->kept.items + at, (all->kept.count - at) * sizeof offered);
    all->kept.items[at] = offered;
    ++all->kept.count;
    all->bytes += cost_of(&offered);
}
