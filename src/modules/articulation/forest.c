/* Finds the step's awake trees, and takes their joints and contacts from the solver. */
#include "modules/articulation/coupling.h"

/* For ls_world_reserve, which is told only how many contacts there are in all. */
enum { RESERVED_CONTACTS_FOR_EACH_LINK = 4, BASE_FREEDOMS = 6 };

static ls_forest_work *forest_of(ls_world *world)
{
    void **memory = &world->module_scratch[LS_MODULE_articulation];
    if (!*memory) *memory = ls_allocate_zeroed(ls_world_allocator(world), 1, sizeof(ls_forest_work));
    return *memory;
}

void ls_forest_work_free(const ls_allocator *allocator, void *scratch)
{
    ls_forest_work *forest = scratch;
    LS_FREE(allocator, forest->trees);
    LS_FREE(allocator, forest->links);
    LS_FREE(allocator, forest->freedoms);
    LS_FREE(allocator, forest->drives);
    LS_FREE(allocator, forest->couplings);
    LS_FREE(allocator, forest->contacts);
    LS_FREE(allocator, forest->ties);
    LS_FREE(allocator, forest->taken);
    LS_FREE(allocator, forest->tree_order);
    LS_FREE(allocator, forest->groves);
    LS_FREE(allocator, forest->first_grove);
    LS_FREE(allocator, forest->link_at);
    LS_FREE(allocator, forest->order);
    ls_release(allocator, forest, 1, sizeof *forest);
}

static bool reserve_trees(ls_forest_work *forest, const ls_allocator *allocator, uint64_t trees, uint64_t links,
                          uint64_t drives)
{
    return LS_RESERVE(allocator, forest->trees, trees) && LS_RESERVE(allocator, forest->tree_order, trees) &&
           LS_RESERVE(allocator, forest->groves, trees) && LS_RESERVE(allocator, forest->links, trees + links) &&
           LS_RESERVE(allocator, forest->freedoms, BASE_FREEDOMS * trees + 3 * links) &&
           LS_RESERVE(allocator, forest->drives, drives + 1);
}

static bool reserve_couplings(ls_forest_work *forest, const ls_allocator *allocator, uint64_t ties, uint64_t contacts)
{
    return LS_RESERVE(allocator, forest->ties, ties) && LS_RESERVE(allocator, forest->contacts, contacts) &&
           LS_RESERVE(allocator, forest->couplings, ties + contacts) &&
           LS_RESERVE(allocator, forest->order, 2 * (ties + contacts));
}

static ls_joint_frame_record *frames_of(const ls_state *state, uint32_t joint)
{
    const ls_table *table = &state->tables[LS_SECTION_JOINT_FRAMES];
    const ls_joint_record *record = read_joint(state, joint);
    return record->framed ? ls_table_slot(table, table->slot_of[find_joint_frame(state, record->key)]) : NULL;
}

bool ls_forest_work_reserve(ls_world *world)
{
    const ls_state *state = &world->state;
    const ls_allocator *allocator = ls_world_allocator(world);
    const uint32_t links = state->tables[LS_SECTION_LINKS].count, bodies = state->tables[LS_SECTION_BODIES].capacity;
    const uint64_t contacts = RESERVED_CONTACTS_FOR_EACH_LINK * (uint64_t)(links + 1);
    ls_forest_work *forest = forest_of(world);
    const ls_table *joints = &state->tables[LS_SECTION_JOINTS];
    uint64_t drives = 0;
    for (uint32_t slot = 0; slot < links; ++slot)
        drives += ls_most_drives(frames_of(state, joint_in_slot(state, slot)));
    return forest && reserve_trees(forest, allocator, links, links, drives) &&
           LS_RESERVE(allocator, forest->link_at, bodies) &&
           LS_RESERVE(allocator, forest->first_grove, (uint64_t)bodies + LS_FIRST_PRIVATE_GROUP + 1) &&
           LS_RESERVE(allocator, forest->taken,
                      (uint64_t)state->tables[LS_SECTION_CONTACTS].capacity + joints->capacity) &&
           reserve_couplings(forest, allocator, u32_min(joints->count - links, links), contacts);
}

/* For a dynamic body in an awake island, or else NULL. */
static uint32_t *entry_of(const ls_forest_work *forest, uint32_t body)
{
    const ls_table *bodies = &forest->state->tables[LS_SECTION_BODIES];
    const ls_body_link *link = body_link(forest->state, body);
    return link->type == LS_BODY_DYNAMIC && link->awake
               ? &forest->link_at.items[bodies->slot_of[body] - bodies->resting]
               : NULL;
}

/* Sorts by tree, depth and key. A tree is named by its floating base, or else by its first link: the trees on a fixed
 * base have nothing to do with each other. `link_at` holds each link's joint meanwhile. */
static ls_sort_item place_in_forest(const ls_forest_work *forest, uint32_t joint)
{
    const ls_state *state = forest->state;
    uint32_t top = child_of_joint(state, joint), depth = 0;
    for (uint32_t above = joint; above != LS_NONE && entry_of(forest, parent_of_joint(state, above)); ++depth) {
        top = parent_of_joint(state, above);
        above = *entry_of(forest, top);
    }
    return (ls_sort_item){{read_body(state, top)->key, depth, read_joint(state, joint)->body_b}, joint};
}

static ls_link *add_link(ls_forest_work *forest, uint32_t body, uint32_t freedoms)
{
    ls_link_tree *tree = &forest->trees.items[forest->trees.count - 1];
    uint32_t *entry = entry_of(forest, body);
    if (entry) *entry = forest->links.count;
    ls_link *link = &forest->links.items[forest->links.count++];
    *link = (ls_link){.tree = tree,
                      .body = body,
                      .record = read_body(forest->state, body),
                      .drives = forest->drives.items + forest->drives.count,
                      .freedoms = forest->freedoms.items + forest->freedoms.count,
                      .freedom_count = freedoms};
    forest->freedoms.count += freedoms;
    ++tree->link_count;
    return link;
}

static void add_joint(ls_forest_work *forest, uint32_t joint, bool starts_tree)
{
    const ls_state *state = forest->state;
    const ls_table *joints = &state->tables[LS_SECTION_JOINTS];
    const uint32_t parent = parent_of_joint(state, joint), *entry = entry_of(forest, parent);
    if (starts_tree) {
        forest->trees.items[forest->trees.count++] = (ls_link_tree){.links = forest->links.items + forest->links.count};
        add_link(forest, parent, entry ? BASE_FREEDOMS : 0);
    }
    ls_joint_frame_record *frames = frames_of(state, joint);
    const uint32_t type = frames ? frames->type : LS_JOINT_BALL;
    ls_link *link = add_link(forest, child_of_joint(state, joint), type == LS_JOINT_BALL ? 3 : type != LS_JOINT_FIXED);
    link->parent = entry ? &forest->links.items[*entry] : link->tree->links;
    link->joint = ls_table_slot(joints, joints->slot_of[joint]);
    link->frames = frames;
    link->type = type;
    forest->drives.count += ls_most_drives(frames);
}

static ls_link *link_in_slot(const ls_forest_work *forest, uint32_t slot)
{
    const uint32_t resting = forest->state->tables[LS_SECTION_BODIES].resting;
    const uint32_t index = slot < resting ? LS_NONE : forest->link_at.items[slot - resting];
    return index == LS_NONE ? NULL : &forest->links.items[index];
}

static bool takes(void *context, const ls_active *active)
{
    ls_forest_work *forest = context;
    const ls_link *second = link_in_slot(forest, active->body_slots[1]);
    if (!active->point_count && second &&
        second->joint == ls_table_slot(&forest->state->tables[LS_SECTION_JOINTS], active->slot))
        return true;
    if (!second && !link_in_slot(forest, active->body_slots[0])) return false;
    forest->taken.items[forest->taken.count++] = *active;
    return true;
}

static uint32_t seat_of_link(const ls_forest_work *forest, const ls_islands *islands, const ls_link *link)
{
    return seat_of(&islands->actives, forest->state->tables[LS_SECTION_BODIES].slot_of[link->body]);
}

/* The group, and then the island. */
static uint64_t grove_of(const ls_forest_work *forest, const ls_islands *islands, const ls_link *link)
{
    const uint32_t island = islands->island_of.items[seat_of_link(forest, islands, link)];
    return (uint64_t)islands->islands.items[island].group << 32 | island;
}

static void order_trees(ls_forest_work *forest, ls_islands *islands)
{
    ls_sort_item *items = forest->order.items;
    const uint32_t count = forest->trees.count;
    for (uint32_t i = 0; i < count; ++i) {
        ls_link_tree *tree = &forest->trees.items[i];
        LS_EACH_MEMBER (link, tree) link->node = islands->actives.posts.items[seat_of_link(forest, islands, link)].node;
        items[i] = (ls_sort_item){{grove_of(forest, islands, tree->links + 1)}, i};
    }
    ls_sort(items, items + count, count);
    forest->groves.count = forest->first_grove.count = 0;
    for (uint32_t i = 0; i < count; ++i) {
        if (!i || items[i].key[0] != items[i - 1].key[0]) {
            while (forest->first_grove.count <= items[i].key[0] >> 32)
                forest->first_grove.items[forest->first_grove.count++] = forest->groves.count;
            forest->groves.items[forest->groves.count++] = (ls_grove){forest->tree_order.items + i, NULL, 0, 0};
            islands->islands.items[(uint32_t)items[i].key[0]].holds |= LS_HELD_BY_GUEST;
        }
        ls_link_tree *tree = forest->tree_order.items[i] = &forest->trees.items[items[i].value];
        tree->grove = forest->groves.count - 1;
        ++forest->groves.items[tree->grove].tree_count;
    }
    while (forest->first_grove.count <= islands->groups.count)
        forest->first_grove.items[forest->first_grove.count++] = forest->groves.count;
}

static void order_couplings(ls_forest_work *forest, const ls_actives *actives)
{
    ls_sort_item *items = forest->order.items;
    const ls_active *taken = forest->taken.items;
    const uint32_t count = forest->taken.count;
    for (uint32_t i = 0; i < count; ++i) {
        const ls_table *table = &forest->state->tables[taken[i].point_count ? LS_SECTION_CONTACTS : LS_SECTION_JOINTS];
        items[i] = ls_record_sort_item(table->layout, ls_table_slot(table, taken[i].slot), i);
    }
    ls_sort(items, items + count, count);
    for (uint32_t i = 0; i < count; ++i) {
        const ls_active *active = &taken[items[i].value];
        const ls_link *link = link_in_slot(forest, active->body_slots[0]);
        if (!link) link = link_in_slot(forest, active->body_slots[1]);
        items[i] = (ls_sort_item){{link->tree->grove, active->point_count > 0}, items[i].value};
    }
    ls_sort(items, items + count, count);
    for (uint32_t i = 0, ties = 0, contacts = 0; i < count; ++i) {
        ls_coupling *coupling = &forest->couplings.items[i];
        ls_grove *grove = &forest->groves.items[items[i].key[0]];
        if (!grove->coupling_count++) grove->couplings = coupling;
        *coupling = (ls_coupling){.active = taken[items[i].value]};
        if (coupling->active.point_count)
            coupling->contact = &forest->contacts.items[contacts++];
        else
            coupling->tie = &forest->ties.items[ties++];
        for (int side = 0; side < 2; ++side) {
            coupling->links[side] = link_in_slot(forest, coupling->active.body_slots[side]);
            coupling->nodes[side] = actives->posts.items[seat_of(actives, coupling->active.body_slots[side])].node;
        }
    }
}

static void ask_for_substeps(ls_solver_guest *guest, ls_islands *islands)
{
    const ls_forest_work *forest = (const ls_forest_work *)guest;
    for (const ls_link_tree *tree = forest->trees.items; tree < forest->trees.items + forest->trees.count; ++tree) {
        ls_seat *seat = &islands->actives.seats.items[seat_of_link(forest, islands, tree->links + 1)];
        seat->substeps = (uint8_t)u32_max(seat->substeps, ls_link_tree_substeps(tree, forest->state));
    }
}

static bool claim(ls_solver_guest *guest, ls_islands *islands)
{
    ls_forest_work *forest = (ls_forest_work *)guest;
    const ls_allocator *allocator = state_allocator(forest->state);
    forest->taken.count = 0;
    if (!LS_RESERVE(allocator, forest->taken,
                    islands->actives.contact_count + ls_table_awake_count(&forest->state->tables[LS_SECTION_JOINTS])))
        return false;
    ls_actives_withdraw(&islands->actives, takes, forest);
    uint32_t ties = 0;
    for (uint32_t i = 0; i < forest->taken.count; ++i) ties += !forest->taken.items[i].point_count;
    if (!reserve_couplings(forest, allocator, ties, forest->taken.count - ties) ||
        !LS_RESERVE(allocator, forest->first_grove, islands->groups.count + 1))
        return false;
    order_trees(forest, islands);
    order_couplings(forest, &islands->actives);
    return true;
}

static uint32_t count_tasks(const ls_solver_guest *guest, uint32_t group)
{
    const uint32_t *first = ((const ls_forest_work *)guest)->first_grove.items;
    return first[group + 1] - first[group];
}

static void after_stage(ls_solver_guest *guest, const ls_solver_work *work, ls_stage stage, uint32_t group,
                        uint32_t task)
{
    const ls_forest_work *forest = (const ls_forest_work *)guest;
    ls_grove_run(&forest->groves.items[forest->first_grove.items[group] + task], forest->state, work, stage);
}

/* Lists the joints that act and are awake, and returns how many. */
static uint32_t list_joints(ls_forest_work *forest)
{
    const ls_state *state = forest->state;
    ls_sort_item *items = forest->order.items;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < state->tables[LS_SECTION_LINKS].count; ++slot) {
        const uint32_t joint = joint_in_slot(state, slot);
        if (body_link(state, child_of_joint(state, joint))->awake && !ls_link_suspension(state, joint))
            items[count++].value = joint;
    }
    if (!count) return 0;
    memset(forest->link_at.items, 0xff, ls_table_awake_count(&state->tables[LS_SECTION_BODIES]) * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; ++i)
        *entry_of(forest, child_of_joint(state, (uint32_t)items[i].value)) = (uint32_t)items[i].value;
    for (uint32_t i = 0; i < count; ++i) items[i] = place_in_forest(forest, (uint32_t)items[i].value);
    ls_sort(items, items + count, count);
    return count;
}

bool ls_gather_trees(ls_world *world)
{
    const ls_state *state = &world->state;
    const ls_allocator *allocator = ls_world_allocator(world);
    ls_forest_work *forest = forest_of(world);
    if (!forest || !LS_RESERVE(allocator, forest->order, 2 * (uint64_t)state->tables[LS_SECTION_LINKS].count) ||
        !LS_RESERVE(allocator, forest->link_at, ls_table_awake_count(&state->tables[LS_SECTION_BODIES])))
        return false;
    forest->guest = (ls_solver_guest){ask_for_substeps, claim, count_tasks, after_stage, NULL};
    forest->state = state;
    forest->trees.count = forest->links.count = forest->freedoms.count = forest->drives.count = 0;
    const ls_sort_item *items = forest->order.items;
    const uint32_t count = list_joints(forest);
    uint64_t trees = 0, drives = 0;
    for (uint32_t i = 0; i < count; ++i) {
        trees += !i || items[i].key[0] != items[i - 1].key[0];
        drives += ls_most_drives(frames_of(state, (uint32_t)items[i].value));
    }
    if (!reserve_trees(forest, allocator, trees, count, drives)) return false;
    for (uint32_t i = 0; i < count; ++i)
        add_joint(forest, (uint32_t)items[i].value, !i || items[i].key[0] != items[i - 1].key[0]);
    if (count) ls_islands_invite(&world->islands, &forest->guest);
    return true;
}
