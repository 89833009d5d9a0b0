#include "replay/inspect/dependence.h"

#include "core/collision/bounds.h"
#include "replay/inspect/subjects.h"

enum { DEPENDANT, SOURCE };

/* One body depends on another through a run of ticks. Each body has a list of its ties for each side that it is on. */
struct ls_tie {
    uint32_t nodes[2];
    uint32_t next[2]; /* these and the heads count from 1 */
    int64_t first, last;
};

typedef struct node {
    uint32_t heads[2];
    int64_t times[2]; /* see spread */
    bool queued;
} node;

typedef struct surveyor {
    ls_dependence *found;
    const ls_walk *walk;
    int64_t first;      /* of the ticks, up to the present one, that a tie now covers */
    ls_subjects edited; /* by the last command, if their new surroundings are still to be noted */
    bool failed;
} surveyor;

typedef struct neighbourhood {
    const ls_state *state;
    uint32_t shape;
    ls_neighbour_visitor *visit;
    void *context;
} neighbourhood;

static void visit_if_overlapping(void *context, uint32_t shape)
{
    const neighbourhood *near = context;
    const ls_shape_link *own = shape_link(near->state, near->shape), *other = shape_link(near->state, shape);
    if (own->body != other->body && shapes_overlap(own, other)) near->visit(near->context, own->body, other->body);
}

void ls_visit_neighbours(const ls_world *world, uint32_t body, ls_neighbour_visitor *visit, void *context)
{
    const ls_state *state = &world->state;
    for (ls_constraint_kind kind = 0; kind < LS_CONSTRAINT_KINDS; ++kind)
        LS_EACH_EDGE (edge, state, kind, body)
            if (read_body(state, body_across(state, kind, edge))->type != LS_BODY_STATIC)
                visit(context, body, body_across(state, kind, edge));
    LS_EACH_SHAPE (shape, state, body)
        if (!(shape_link(state, shape)->flags & LS_SHAPE_IS_INERT))
            ls_broad_phase_visit_near(&world->broad_phase, state, LS_MOVING_TREE, shape, visit_if_overlapping,
                                      &(neighbourhood){state, shape, visit, context});
}

static uint32_t add_node(surveyor *s, uint64_t key)
{
    const uint32_t id = ls_key_map_add(&s->found->bodies, map_key(key, 0, 0));
    s->failed |= id == LS_NONE;
    return id;
}

static void tie(surveyor *s, uint64_t dependant, uint64_t source)
{
    ls_dependence *found = s->found;
    uint32_t *latest = ls_key_map_put(&found->pairs, map_key(dependant, source, 0));
    if (latest && *latest && found->ties.items[*latest - 1].last + 1 >= s->first) {
        found->ties.items[*latest - 1].last = s->walk->tick;
        return;
    }
    ls_tie new_tie = {{add_node(s, dependant), add_node(s, source)}, {0, 0}, s->first, s->walk->tick};
    s->failed |= !latest || !LS_RESERVE(s->walk->allocator, found->ties, (uint64_t)found->ties.count + 1);
    if (s->failed || !latest) return;
    *latest = found->ties.count + 1;
    for (int side = 0; side < 2; ++side) {
        node *end = ls_key_map_value(&found->bodies, new_tie.nodes[side]);
        new_tie.next[side] = end->heads[side];
        end->heads[side] = *latest;
    }
    found->ties.items[found->ties.count++] = new_tie;
}

/* A step never changes a static or kinematic body on another's account. */
static void tie_in_step(surveyor *s, uint32_t a, uint32_t b)
{
    const ls_body_record *pair[2] = {read_body(s->walk->state, a), read_body(s->walk->state, b)};
    for (int side = 0; side < 2; ++side)
        if (pair[side]->type == LS_BODY_DYNAMIC) tie(s, pair[side]->key, pair[1 - side]->key);
}

/* A command can wake a kinematic body, which matters only if it is standing still. */
static void tie_neighbour(void *context, uint32_t body, uint32_t neighbour)
{
    surveyor *s = context;
    const ls_body_record *other = read_body(s->walk->state, neighbour);
    if (other->type == LS_BODY_DYNAMIC || other->asleep || !body_has_velocity(other))
        tie(s, other->key, read_body(s->walk->state, body)->key);
}

static void note_surroundings(surveyor *s)
{
    for (uint32_t i = 0; i < s->edited.body_count; ++i) {
        const uint32_t body = find_body(s->walk->state, s->edited.bodies[i]);
        if (body != LS_NONE) ls_visit_neighbours(s->walk->world, body, tie_neighbour, s);
    }
}

static void finish_command(surveyor *s)
{
    note_surroundings(s);
    s->edited.body_count = 0;
}

static ls_result outcome(const surveyor *s)
{
    return s->failed ? LS_OUT_OF_MEMORY(s->walk->error) : LS_OK;
}

/* What is in a state counts both for the step that gave it and for the one that starts from it. */
static ls_result on_state(ls_walk *walk)
{
    surveyor *s = walk->context;
    const ls_table *bodies = &walk->state->tables[LS_SECTION_BODIES];
    for (uint32_t slot = 0; walk->replaced && slot < bodies->count; ++slot)
        add_node(s, read_body(walk->state, bodies->id_at[slot])->key);
    s->first = walk->replaced ? walk->tick : walk->tick - 1;
    for (ls_constraint_kind kind = 0; kind < LS_CONSTRAINT_KINDS; ++kind) {
        const ls_table *table = &walk->state->tables[constraint_section(kind)];
        for (uint32_t slot = 0; slot < table->count; ++slot) {
            const ls_constraint_link *link = constraint_link(walk->state, kind, table->id_at[slot]);
            if (kind == LS_CONTACTS || !link->broken) tie_in_step(s, link->bodies[0], link->bodies[1]);
        }
    }
    s->first = walk->tick;
    return outcome(s);
}

static void note_layers(surveyor *s, const ls_layers_args *args)
{
    const ls_state *state = s->walk->state;
    const ls_table *shapes = &state->tables[LS_SECTION_SHAPES];
    for (uint32_t slot = 0; slot < shapes->count; ++slot) {
        const uint32_t id = shapes->id_at[slot], layer = read_shape(state, id)->layer;
        if ((layer == args->layer_a || layer == args->layer_b) && !(shape_link(state, id)->flags & LS_SHAPE_IS_STATIC))
            ls_visit_neighbours(s->walk->world, shape_link(state, id)->body, tie_neighbour, s);
    }
}

static ls_result on_command(ls_walk *walk, const ls_command *command)
{
    surveyor *s = walk->context;
    const ls_subjects subjects = ls_command_subjects(walk->state, command);
    const ls_effect effect = ls_command_effect(command);
    finish_command(s);
    if (command->type == LS_COMMAND_body_create) add_node(s, subjects.bodies[0]);
    if (command->type == LS_COMMAND_world_set_layers_collide) {
        const ls_order order = ls_command_order(command);
        note_layers(s, &order.args.layers);
    }
    /* A command on two bodies is kept only with both, and it wakes each. */
    for (int side = 0; effect != LS_EDITS_CONTACT && subjects.body_count == 2 && side < 2; ++side)
        if (read_body(walk->state, find_body(walk->state, subjects.bodies[side]))->type != LS_BODY_STATIC)
            tie(s, subjects.bodies[side], subjects.bodies[1 - side]);
    if (effect == LS_RESHAPES) {
        s->edited = subjects;
        note_surroundings(s);
    } else if (effect == LS_PUSHES) {
        /* Setting a kinematic body going wakes those of its kind that it reports on. */
        const uint32_t body = find_body(walk->state, subjects.bodies[0]);
        if (body_link(walk->state, body)->type == LS_BODY_KINEMATIC)
            LS_EACH_EDGE (edge, walk->state, LS_CONTACTS, body)
                if (body_link(walk->state, body_across(walk->state, LS_CONTACTS, edge))->type == LS_BODY_KINEMATIC)
                    tie_neighbour(s, body, body_across(walk->state, LS_CONTACTS, edge));
    }
    return outcome(s);
}

static ls_result before_step(ls_walk *walk)
{
    finish_command(walk->context);
    return outcome(walk->context);
}

static ls_result on_impact(ls_walk *walk, const ls_flight pair[2])
{
    tie_in_step(walk->context, pair[0].body, pair[1].body);
    return outcome(walk->context);
}

static uint64_t key_of(const ls_state *state, uint32_t body)
{
    return body == LS_NONE ? LS_ALL_DEFORMABLES : read_body(state, body)->key;
}

static ls_result on_influence(ls_walk *walk, uint32_t source, uint32_t dependant)
{
    if (source != dependant) {
        tie(walk->context, key_of(walk->state, dependant), key_of(walk->state, source));
        return outcome(walk->context);
    }
    /* It is being reshaped, so a contact that began in this step may be in no state. */
    LS_EACH_EDGE (edge, walk->state, LS_CONTACTS, source)
        tie_in_step(walk->context, source, body_across(walk->state, LS_CONTACTS, edge));
    ls_visit_neighbours(walk->world, source, tie_neighbour, walk->context);
    return outcome(walk->context);
}

/* Carries times across the ties, from the bodies on that side. From dependants, a time is the last tick at which a body
 * is needed. From sources it is minus the first tick without it, so that the same rule serves with time reversed. */
static void spread(ls_dependence *found, int side, uint32_t *queue)
{
    const uint32_t count = found->bodies.table.count;
    for (uint32_t id = 0; id < count; ++id) {
        queue[id] = id;
        ((node *)ls_key_map_value(&found->bodies, id))->queued = true;
    }
    for (uint32_t at = 0, waiting = count; waiting; at = (at + 1) % count, --waiting) {
        node *from = ls_key_map_value(&found->bodies, queue[at]);
        for (uint32_t next = from->heads[side]; next; next = found->ties.items[next - 1].next[side]) {
            const ls_tie *t = &found->ties.items[next - 1];
            const int64_t opens = side == DEPENDANT ? t->first : -t->last;
            const int64_t closes = side == DEPENDANT ? t->last : -t->first;
            const int64_t time = from->times[side] < closes ? from->times[side] : closes;
            node *to = ls_key_map_value(&found->bodies, t->nodes[1 - side]);
            if (time < opens || time <= to->times[side]) continue;
            to->times[side] = time;
            if (!to->queued) queue[(at + waiting++) % count] = t->nodes[1 - side];
            to->queued = true;
        }
        from->queued = false;
    }
}

static ls_result settle(ls_dependence *found, const ls_walk *walk, const node *chosen)
{
    const uint32_t count = found->bodies.table.count;
    uint32_t *queue = ls_allocate(walk->allocator, count, sizeof *queue);
    if (!queue) return LS_OUT_OF_MEMORY(walk->error);
    node *nodes = ls_key_map_value(&found->bodies, 0);
    for (uint32_t id = 0; id < count; ++id) nodes[id].times[DEPENDANT] = &nodes[id] == chosen ? INT64_MAX : -1;
    spread(found, DEPENDANT, queue);
    for (uint32_t id = 0; id < count; ++id) {
        const bool needed = nodes[id].times[DEPENDANT] >= 0;
        nodes[id].times[SOURCE] = needed ? -INT64_MAX : 0;
        found->kept += needed;
    }
    const node *deformables = ls_key_map_find(&found->bodies, map_key(LS_ALL_DEFORMABLES, 0, 0));
    found->all = count - (deformables != NULL);
    found->kept -= deformables && deformables->times[DEPENDANT] >= 0;
    spread(found, SOURCE, queue);
    ls_release(walk->allocator, queue, count, sizeof *queue);
    return LS_OK;
}

ls_result ls_dependence_find(ls_dependence *dependence, ls_walk *walk, ls_body body)
{
    static const ls_visitor visitor = {.state = on_state,
                                       .command = on_command,
                                       .before_step = before_step,
                                       .impact = on_impact,
                                       .influence = on_influence};
    *dependence = (ls_dependence){.bodies = ls_key_map_make(walk->allocator, sizeof(node)),
                                  .pairs = ls_key_map_make(walk->allocator, sizeof(uint32_t))};
    surveyor s = {.found = dependence, .walk = walk};
    LS_TRY(ls_walk_run(walk, &visitor, &s));
    const node *chosen = ls_key_map_find(&dependence->bodies, map_key(body.key, 0, 0));
    return chosen && body.key ? settle(dependence, walk, chosen) : ls_walk_miss(walk, "body", body.key);
}

void ls_dependence_free(ls_dependence *dependence)
{
    LS_FREE(dependence->bodies.allocator, dependence->ties);
    ls_key_map_free(&dependence->bodies);
    ls_key_map_free(&dependence->pairs);
}

int64_t ls_leaves_at(const ls_dependence *dependence, uint64_t body)
{
    const node *found = ls_key_map_find(&dependence->bodies, map_key(body, 0, 0));
    return found ? -found->times[SOURCE] : 0;
}
