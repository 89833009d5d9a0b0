#include "core/collision/tree.h"

#include "core/base/lane_vector.h"

/* Every node but a root has at least LEAST children, which bounds the depth and the number of nodes. */
enum { LEAST = 3, MOST_LEVELS = 20, OVERFULL = LS_TREE_WIDTH + 1 };

/* Farther than any position, and small enough that an area is finite. */
#define FAR 1e18f

typedef struct entry {
    ls_box box;
    uint32_t child;
} entry;

static ls_box empty_box(void)
{
    return (ls_box){vec3_all(FAR), vec3_all(-FAR)};
}

static float half_area(ls_box box)
{
    const ls_vec3 size = vec3_sub(box.upper, box.lower);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static inline ls_box box_at(const ls_tree_node *node, uint32_t at)
{
    return (ls_box){vec3_of(node->lower[0][at], node->lower[1][at], node->lower[2][at]),
                    vec3_of(node->upper[0][at], node->upper[1][at], node->upper[2][at])};
}

static inline void set_box(ls_tree_node *node, uint32_t at, ls_box box)
{
    node->lower[0][at] = box.lower.x;
    node->lower[1][at] = box.lower.y;
    node->lower[2][at] = box.lower.z;
    node->upper[0][at] = box.upper.x;
    node->upper[1][at] = box.upper.y;
    node->upper[2][at] = box.upper.z;
}

static inline lane3 corners_at(const float corners[3][LS_TREE_WIDTH], uint32_t at)
{
    return lane3_of(lane_load(&corners[0][at]), lane_load(&corners[1][at]), lane_load(&corners[2][at]));
}

static inline ls_box node_box(const ls_tree_node *node)
{
    float lower[3], upper[3];
    LS_UNROLL for (int axis = 0; axis < 3; ++axis)
    {
        lane low = lane_load(node->lower[axis]), high = lane_load(node->upper[axis]);
        LS_UNROLL for (uint32_t at = LS_LANES; at < LS_TREE_WIDTH; at += LS_LANES)
        {
            low = lane_min(low, lane_load(&node->lower[axis][at]));
            high = lane_max(high, lane_load(&node->upper[axis][at]));
        }
        float lows[LS_LANES], highs[LS_LANES];
        lane_store(lows, low);
        lane_store(highs, high);
        lower[axis] = lows[0];
        upper[axis] = highs[0];
        LS_EACH_LANE (i) {
            lower[axis] = float_min(lower[axis], lows[i]);
            upper[axis] = float_max(upper[axis], highs[i]);
        }
    }
    return (ls_box){vec3_of(lower[0], lower[1], lower[2]), vec3_of(upper[0], upper[1], upper[2])};
}

static uint32_t place_of(const ls_tree_node *node, uint32_t child)
{
    uint32_t place = 0;
    for (uint32_t at = 0; at < LS_TREE_WIDTH; ++at) place += node->children[at] == child ? at : 0;
    return place;
}

void ls_forest_init(ls_forest *forest)
{
    *forest = (ls_forest){.free_node = LS_NONE, .roots = {LS_NONE, LS_NONE}};
}

void ls_forest_free(ls_forest *forest, const ls_allocator *allocator)
{
    LS_FREE(allocator, forest->nodes);
    LS_FREE(allocator, forest->leaves);
}

bool ls_forest_reserve(ls_forest *forest, const ls_allocator *allocator, uint32_t items)
{
    if (items <= forest->leaves.count) return true;
    if (!LS_RESERVE_EXACTLY(allocator, forest->nodes, items / (LEAST - 1) + 2 * LS_TREES) ||
        !LS_RESERVE_EXACTLY(allocator, forest->leaves, items))
        return false;
    forest->leaves.count = items;
    return true;
}

void ls_forest_touch(ls_forest *forest)
{
    ls_touch(forest->nodes.items, forest->nodes.count, forest->nodes.capacity, sizeof(ls_tree_node));
}

static void remove_entry(ls_tree_node *node, uint32_t at)
{
    const uint32_t last = --node->count;
    set_box(node, at, box_at(node, last));
    node->children[at] = node->children[last];
    set_box(node, last, empty_box());
    node->children[last] = LS_NONE;
}

static void clear_node(ls_tree_node *node)
{
    for (uint32_t at = 0; at < LS_TREE_WIDTH; ++at) {
        set_box(node, at, empty_box());
        node->children[at] = LS_NONE;
    }
    node->count = 0;
}

static uint32_t new_node(ls_forest *forest, uint32_t level)
{
    const uint32_t index = forest->free_node != LS_NONE ? forest->free_node : forest->nodes.count++;
    ls_tree_node *node = &forest->nodes.items[index];
    if (index == forest->free_node) forest->free_node = node->parent;
    clear_node(node);
    node->parent = LS_NONE;
    node->level = level;
    return index;
}

static void free_node(ls_forest *forest, uint32_t index)
{
    forest->nodes.items[index].parent = forest->free_node;
    forest->free_node = index;
}

static void append(ls_forest *forest, uint32_t index, const entry *added)
{
    ls_tree_node *node = &forest->nodes.items[index];
    set_box(node, node->count, added->box);
    node->children[node->count++] = added->child;
    *(node->level ? &forest->nodes.items[added->child].parent : &forest->leaves.items[added->child]) = index;
}

/* Fits the boxes above a node to what it now holds. */
static void refit(ls_forest *forest, uint32_t index)
{
    for (ls_tree_node *node = &forest->nodes.items[index]; node->parent != LS_NONE;) {
        ls_tree_node *parent = &forest->nodes.items[node->parent];
        const uint32_t at = place_of(parent, index);
        const ls_box box = node_box(node), old = box_at(parent, at);
        if (box_contains(&box, &old) && box_contains(&old, &box)) return;
        set_box(parent, at, box);
        index = node->parent;
        node = parent;
    }
}

static float middle_along(const entry *item, int axis)
{
    const ls_vec3 sum = vec3_add(item->box.lower, item->box.upper);
    const float along[3] = {sum.x, sum.y, sum.z};
    return along[axis];
}

static void sort_along(const entry entries[OVERFULL], int axis, entry sorted[OVERFULL])
{
    float middles[OVERFULL];
    for (int i = 0; i < OVERFULL; ++i) middles[i] = middle_along(&entries[i], axis);
    for (int i = 0; i < OVERFULL; ++i) {
        int rank = 0;
        for (int j = 0; j < OVERFULL; ++j) rank += (middles[j] < middles[i]) | ((middles[j] == middles[i]) & (j < i));
        sorted[rank] = entries[i];
    }
}

/* Reorders the entries, and returns how many make the first of the two groups with the least area. */
static int choose_split(entry entries[OVERFULL])
{
    entry sorted[3][OVERFULL];
    float least = FLT_MAX;
    int best_axis = 0, best_count = LEAST;
    for (int axis = 0; axis < 3; ++axis) {
        sort_along(entries, axis, sorted[axis]);
        float rest[OVERFULL];
        ls_box box = empty_box();
        for (int i = OVERFULL - 1; i >= LEAST; --i) rest[i] = half_area(box = box_joined(box, sorted[axis][i].box));
        box = empty_box();
        for (int count = 1; count <= OVERFULL - LEAST; ++count) {
            box = box_joined(box, sorted[axis][count - 1].box);
            if (count < LEAST || !(half_area(box) + rest[count] < least)) continue;
            least = half_area(box) + rest[count];
            best_axis = axis;
            best_count = count;
        }
    }
    memcpy(entries, sorted[best_axis], sizeof sorted[0]);
    return best_count;
}

/* Shares a full node's entries and one more with a new node, which it returns. */
static entry split(ls_forest *forest, uint32_t index, entry added)
{
    ls_tree_node *node = &forest->nodes.items[index];
    entry entries[OVERFULL] = {added};
    for (uint32_t at = 0; at < LS_TREE_WIDTH; ++at) entries[at + 1] = (entry){box_at(node, at), node->children[at]};
    const int kept = choose_split(entries);
    const uint32_t sibling = new_node(forest, node->level);
    clear_node(node);
    for (int i = 0; i < OVERFULL; ++i) append(forest, i < kept ? index : sibling, &entries[i]);
    return (entry){node_box(&forest->nodes.items[sibling]), sibling};
}

static lane half_areas(lane3 size)
{
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/* The child that would grow least, and among near equals the smallest. */
static uint32_t choose_child(const ls_tree_node *node, const ls_box *box)
{
    float costs[LS_TREE_WIDTH];
    for (uint32_t at = 0; at < LS_TREE_WIDTH; at += LS_LANES) {
        const lane3 lower = corners_at(node->lower, at), upper = corners_at(node->upper, at);
        const lane3 grown =
            lane3_sub(lane3_max(upper, lane3_spread(box->upper)), lane3_min(lower, lane3_spread(box->lower)));
        lane_store(&costs[at], half_areas(grown) - 0.99f * half_areas(lane3_sub(upper, lower)));
    }
    uint32_t best = 0;
    float least = costs[0];
    for (uint32_t at = 1; at < node->count; ++at) {
        best = costs[at] < least ? at : best;
        least = float_min(costs[at], least);
    }
    return best;
}

static void insert_at_level(ls_forest *forest, ls_tree tree, entry added, uint32_t level)
{
    ls_tree_node *const nodes = forest->nodes.items;
    uint32_t index = forest->roots[tree];
    while (nodes[index].level > level) {
        const uint32_t at = choose_child(&nodes[index], &added.box);
        set_box(&nodes[index], at, box_joined(box_at(&nodes[index], at), added.box));
        index = nodes[index].children[at];
    }
    for (; nodes[index].count == LS_TREE_WIDTH; index = nodes[index].parent) {
        added = split(forest, index, added);
        const entry shrunk = {node_box(&nodes[index]), index};
        if (nodes[index].parent == LS_NONE) {
            forest->roots[tree] = new_node(forest, nodes[index].level + 1);
            append(forest, forest->roots[tree], &shrunk);
        } else {
            set_box(&nodes[nodes[index].parent], place_of(&nodes[nodes[index].parent], index), shrunk.box);
        }
    }
    append(forest, index, &added);
}

void ls_tree_insert(ls_forest *forest, ls_tree tree, uint32_t item, const ls_box *box)
{
    if (forest->roots[tree] == LS_NONE) forest->roots[tree] = new_node(forest, 0);
    insert_at_level(forest, tree, (entry){*box, item}, 0);
}

void ls_tree_remove(ls_forest *forest, ls_tree tree, uint32_t item)
{
    ls_tree_node *const nodes = forest->nodes.items;
    entry orphans[MOST_LEVELS][LEAST - 1];
    uint32_t index = forest->leaves.items[item], level = 0;
    remove_entry(&nodes[index], place_of(&nodes[index], item));
    for (; nodes[index].parent != LS_NONE && nodes[index].count < LEAST; ++level) {
        const uint32_t parent = nodes[index].parent;
        for (uint32_t at = 0; at < LEAST - 1; ++at)
            orphans[level][at] = (entry){box_at(&nodes[index], at), nodes[index].children[at]};
        remove_entry(&nodes[parent], place_of(&nodes[parent], index));
        free_node(forest, index);
        index = parent;
    }
    refit(forest, index);
    while (level-- > 0)
        for (uint32_t at = 0; at < LEAST - 1; ++at) insert_at_level(forest, tree, orphans[level][at], level);

    const uint32_t root = forest->roots[tree];
    if (nodes[root].count > (nodes[root].level ? 1 : 0)) return;
    forest->roots[tree] = nodes[root].children[0];
    if (nodes[root].level) nodes[nodes[root].children[0]].parent = LS_NONE;
    free_node(forest, root);
}

void ls_tree_move(ls_forest *forest, ls_tree tree, uint32_t item, const ls_box *box)
{
    const uint32_t index = forest->leaves.items[item];
    ls_tree_node *leaf = &forest->nodes.items[index];
    set_box(leaf, place_of(leaf, item), *box);
    if (leaf->parent == LS_NONE) return;
    const ls_tree_node *parent = &forest->nodes.items[leaf->parent];
    const ls_box room = box_at(parent, place_of(parent, index));
    if (box_contains(&room, box)) return;
    /* The item stays if its leaf has only moved. Letting leaves grow costs searches more than it saves here. */
    if (half_area(node_box(leaf)) <= half_area(room)) {
        refit(forest, index);
    } else {
        ls_tree_remove(forest, tree, item);
        ls_tree_insert(forest, tree, item, box);
    }
}

static inline uint32_t overlapping_children(const ls_tree_node *node, lane3 lower, lane3 upper)
{
    uint32_t bits = 0;
    LS_UNROLL for (uint32_t at = 0; at < LS_TREE_WIDTH; at += LS_LANES)
    {
        const lane3 low = corners_at(node->lower, at), high = corners_at(node->upper, at);
        const lane_mask x = mask_and(lane_less_equal(low.x, upper.x), lane_less_equal(lower.x, high.x));
        const lane_mask y = mask_and(lane_less_equal(low.y, upper.y), lane_less_equal(lower.y, high.y));
        const lane_mask z = mask_and(lane_less_equal(low.z, upper.z), lane_less_equal(lower.z, high.z));
        bits |= mask_bits(mask_and(mask_and(x, y), z)) << at;
    }
    return bits;
}

void ls_tree_query(const ls_forest *forest, ls_tree tree, const ls_box *box, ls_tree_visitor *visit, void *context)
{
    const lane3 lower = lane3_spread(box->lower), upper = lane3_spread(box->upper);
    uint32_t stack[MOST_LEVELS * LS_TREE_WIDTH], depth = 0;
    if (forest->roots[tree] != LS_NONE) stack[depth++] = forest->roots[tree];
    while (depth) {
        const ls_tree_node *node = &forest->nodes.items[stack[--depth]];
        uint32_t bits = overlapping_children(node, lower, upper);
        if (node->level)
            for (; bits; bits &= bits - 1) stack[depth++] = node->children[lowest_bit(bits)];
        else
            for (; bits; bits &= bits - 1) visit(context, node->children[lowest_bit(bits)]);
    }
}

ls_shift ls_tree_shift(const ls_forest *forest, ls_tree tree, ls_vec3 offset)
{
    const ls_box all = node_box(&forest->nodes.items[forest->roots[tree]]);
    const ls_vec3 farthest = vec3_add(vec3_max(vec3_abs(all.lower), vec3_abs(all.upper)), vec3_abs(offset));
    const ls_vec3 slack = vec3_scale(farthest, 4.0f * FLT_EPSILON);
    return (ls_shift){vec3_sub(offset, slack), vec3_add(offset, slack)};
}

static bool meets_any(const ls_forest *forest, ls_tree tree, ls_box box)
{
    const lane3 lower = lane3_spread(box.lower), upper = lane3_spread(box.upper);
    uint32_t stack[MOST_LEVELS * LS_TREE_WIDTH], depth = 0;
    if (forest->roots[tree] != LS_NONE) stack[depth++] = forest->roots[tree];
    while (depth) {
        const ls_tree_node *node = &forest->nodes.items[stack[--depth]];
        uint32_t bits = overlapping_children(node, lower, upper);
        if (bits && !node->level) return true;
        for (; bits; bits &= bits - 1) stack[depth++] = node->children[lowest_bit(bits)];
    }
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_LEVELS deep */
static uint32_t copy_node(ls_forest *forest, const ls_graft *graft, uint32_t original, bool near_moving)
{
    const ls_tree_node *from = &graft->from->nodes.items[original];
    const uint32_t index = new_node(forest, from->level);
    for (uint32_t at = 0; from->level && at < from->count; ++at)
        ls_prefetch_bytes(&graft->from->nodes.items[from->children[at]], sizeof *from);
    for (uint32_t at = 0; at < from->count; ++at) {
        entry copy = {.box = box_shifted(box_at(from, at), graft->shift)};
        const bool meets = near_moving && meets_any(forest, LS_MOVING_TREE, copy.box);
        copy.child =
            from->level ? copy_node(forest, graft, from->children[at], meets) : graft->items[from->children[at]];
        append(forest, index, &copy);
        if (meets && !from->level) graft->visit_near(graft->context, copy.child);
    }
    return index;
}

void ls_tree_graft(ls_forest *forest, const ls_graft *graft)
{
    const ls_tree_node *nodes = forest->nodes.items;
    uint32_t *root = &forest->roots[LS_STATIC_TREE];
    uint32_t shorter = copy_node(forest, graft, graft->from->roots[LS_STATIC_TREE], true);
    if (*root == LS_NONE || nodes[*root].level < nodes[shorter].level) {
        const uint32_t taller = shorter;
        shorter = *root;
        *root = taller;
    }
    if (shorter == LS_NONE) return;
    /* A root may have too few children to be any other node, so they go in one by one. */
    const ls_tree_node top = nodes[shorter];
    free_node(forest, shorter);
    for (uint32_t at = 0; at < top.count; ++at)
        insert_at_level(forest, LS_STATIC_TREE, (entry){box_at(&top, at), top.children[at]}, top.level);
}
