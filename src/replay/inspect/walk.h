/* Plays a range of a replay in the order recorded, and tells a visitor what happens. */
#pragma once
#include "core/world/commands.h"
#include "replay/player.h"

#include <lockstep/replay_inspect.h>

typedef struct ls_walk ls_walk;

/* Each may be NULL, and runs in the library's float mode. The first failure ends the walk. */
typedef struct ls_visitor {
    /* At the start, and after each step and each restore. */
    ls_result (*state)(ls_walk *walk);
    /* Before it is applied. */
    ls_result (*command)(ls_walk *walk, const ls_command *command);
    /* After the commands, but for edits of contacts. */
    ls_result (*before_step)(ls_walk *walk);
    ls_result (*impact)(ls_walk *walk, const ls_flight pair[2]);
    ls_result (*after_step)(ls_walk *walk);
    ls_result (*influence)(ls_walk *walk, uint32_t source, uint32_t dependant);
} ls_visitor;

struct ls_walk {
    ls_observer observer;
    ls_replay *replay;
    const ls_allocator *allocator;
    ls_error *error;
    ls_playback playback;
    ls_moment first, last;
    uint32_t passes; /* that the caller will make, for the progress; 1 */

    const ls_visitor *visitor;
    void *context;
    ls_player *player;
    const ls_world *world;
    const ls_state *state;
    uint64_t step; /* the number of the state, and of the step from it until that is over */
    int64_t tick;  /* counts the steps and restores of this pass */
    bool replaced; /* the state was loaded, and not simulated from the last */
    bool restored; /* by the game */

    uint64_t done, total;
    uint64_t callers_mode;
    ls_result result;
};

/* Checks the arguments and finds the range. It holds nothing that needs freeing. */
ls_result ls_walk_plan(ls_walk *walk, ls_replay *replay, const ls_playback *playback, ls_error *error);
ls_result ls_walk_run(ls_walk *walk, const ls_visitor *visitor, void *context);

/* From a visitor, gives bytes to the caller's sink. */
ls_result ls_walk_write(ls_walk *walk, const ls_sink *sink, const void *bytes, size_t size);
ls_result ls_check_sink(const ls_sink *sink, ls_error *error);
ls_result ls_sink_write(const ls_sink *sink, const void *bytes, size_t size, ls_error *error);

/* "joint 7 does not exist from state 3 to 9". */
ls_result ls_walk_miss(const ls_walk *walk, const char *kind, uint64_t key);

/* Restores can take a walk out of its range and back. */
static inline bool ls_walk_has_state(const ls_walk *walk)
{
    return walk->playback.from <= walk->step && walk->step <= walk->playback.to;
}

static inline bool ls_walk_has_step(const ls_walk *walk)
{
    return ls_walk_has_state(walk) && walk->step != walk->playback.to;
}

static inline bool ls_walk_is_over(const ls_walk *walk)
{
    const ls_moment now = walk->player->timeline.now;
    return now.segment == walk->last.segment && now.state == walk->last.state;
}
