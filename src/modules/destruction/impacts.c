/* The solver stops whatever strikes a piece as if nothing could break. The energy that this took is then spent on
 * bonds, from the struck chunks outwards, and what is left is given back. Resting weight makes no hit, and so does no
 * damage.
 */
#include "core/base/float_math.h"
#include "modules/destruction/split.h"

/* Beyond the chunks that it strikes, a blow spends no more than this share of its energy. */
#define SPREAD_SHARE 0.5f

static bool has_bonds(const ls_state *state, uint64_t key)
{
    const ls_piece_record *piece = find_piece(state, key);
    return piece && piece->bond_count;
}

static bool list_hits(ls_world *world, ls_bench *bench)
{
    bench->blows.count = 0;
    for (uint32_t i = 0; i < 2 * world->reporter.events.count; ++i) {
        const ls_event *hit = &world->reporter.events.items[i / 2];
        const uint64_t keys[2] = {hit->a, hit->b}, shapes[2] = {hit->shape_a, hit->shape_b};
        const uint32_t side = i % 2;
        if (hit->type != LS_EVENT_HIT || !has_bonds(&world->state, keys[side]) ||
            hit->speed < find_piece(&world->state, keys[side])->fragility.min_impact_speed)
            continue;
        const ls_sort_item item = {
            {keys[side], keys[1 - side], shapes[side] << 48 | shapes[1 - side] << 32 | hit->index}, i};
        if (!LS_PUSH(ls_world_allocator(world), bench->blows, item)) return false;
    }
    const uint32_t count = bench->blows.count;
    if (!LS_RESERVE(ls_world_allocator(world), bench->blows, 2 * (uint64_t)count)) return false;
    if (count) ls_sort(bench->blows.items, bench->blows.items + count, count);
    return true;
}

static uint32_t struck_chunk(const ls_sort_item *hit)
{
    return (uint32_t)(hit->key[2] >> 48);
}

/* Of the hits from the first on. Two pieces that meet take half each. */
static ls_blow gather_blow(const ls_world *world, const ls_sort_item *hits, uint32_t most)
{
    ls_blow b = {.piece = hits->key[0], .striker = hits->key[1], .hits = hits};
    const float share = has_bonds(&world->state, b.striker) ? 0.5f : 1.0f;
    for (; b.count < most && hits[b.count].key[0] == b.piece && hits[b.count].key[1] == b.striker; ++b.count) {
        const ls_event *hit = &world->reporter.events.items[hits[b.count].value / 2];
        const float impulse = share * float_min(hit->impulse, LS_MAX_FORCE);
        b.impulse = vec3_add_scaled(b.impulse, hit->normal, hits[b.count].value % 2 ? -impulse : impulse);
        b.energy += 0.5f * impulse * float_min(hit->speed, LS_MAX_VELOCITY);
        b.speed = float_max(b.speed, hit->speed);
    }
    return b;
}

/* A bond is as near as the nearer of its chunks, so that chunks come free one by one. */
static void order_bonds(ls_bench *bench, const ls_blow *b)
{
    for (uint32_t i = 0; i < bench->chunks.count; ++i) {
        ls_bench_chunk *chunk = &bench->chunks.items[i];
        chunk->distance = FLT_MAX;
        for (uint32_t k = 0; k < b->count; ++k) {
            const ls_vec3 struck = bench_chunk(bench, struck_chunk(&b->hits[k]))->shape.position;
            chunk->distance = float_min(chunk->distance, vec3_length(vec3_sub(chunk->shape.position, struck)));
        }
    }
    for (uint32_t i = 0; i < bench->bonds.count; ++i) {
        const ls_bond_record *bond = &bench->bonds.items[i];
        const float distance = float_min(bench_chunk(bench, bond->shape_a)->distance,
                                         bond->shape_b ? bench_chunk(bench, bond->shape_b)->distance : FLT_MAX);
        bench->order.items[i] = (uint64_t)float_to_bits(distance) << 32 | i;
    }
    ls_sort_keys(bench->order.items, bench->bonds.count);
}

/* Returns the energy that is left, which is none unless the struck chunks have come free. */
static float spend(ls_bench *bench, float energy)
{
    float left = energy;
    for (uint32_t i = 0; i < bench->bonds.count; ++i) {
        ls_bond_record *bond = &bench->bonds.items[(uint32_t)bench->order.items[i]];
        const float distance = float_from_bits((uint32_t)(bench->order.items[i] >> 32));
        const float spare = distance > 0.0f ? left - (1.0f - SPREAD_SHARE) * energy : left;
        if (distance > bench->piece.fragility.impact_radius || !(spare > 0.0f)) break;
        const float work = bond->toughness * bond->area;
        bond->toughness = work <= spare ? 0.0f : float_stored(float_max(bond->toughness - spare / bond->area, 0.0f));
        left -= float_min(work, spare);
    }
    return left;
}

static bool suffer(ls_world *world, ls_bench *bench, const ls_blow *b)
{
    if (!LS_RESERVE(ls_world_allocator(world), bench->order, bench->bonds.count)) return false;
    const uint32_t striker = find_body(&world->state, b->striker);
    ls_note_influence(world, striker, bench->body);
    order_bonds(bench, b);
    const float left = spend(bench, b->energy);
    if (left > 0.0f) ls_give_back(world, b, left);
    return true;
}

static uint32_t holder_of(const ls_world *world, const ls_bench *bench, const ls_bench_chunk *chunk)
{
    return find_body(&world->state, bench->groups.items[chunk->group].key);
}

/* The share of the striker's speed with which a chunk leaves: all, if it is in the striker's way, and less beside that.
 * Only one that has come free alone has any. */
static float share_of_speed(const ls_world *world, const ls_bench *bench, const ls_bench_chunk *chunk,
                            ls_position point, float width)
{
    if (chunk->group == bench->kept || bench->groups.items[chunk->group].chunk_count > 1) return 0.0f;
    const uint32_t id = holder_of(world, bench, chunk);
    const ls_body_record *body = read_body(&world->state, id);
    const ls_hull *hull = shape_link(&world->state, body_link(&world->state, id)->first_shape)->geometry.hull;
    const ls_vec3 local = quat_unrotate(body->rotation, position_difference(point, body->position));
    const float gap = float_max(gap_to_hull(hull, local) - width, 0.0f);
    const float share = hull->thickness / (hull->thickness + gap);
    return share * share;
}

/* Loose chunks that were pushed off centre would turn, and wedge fast in a hole that cannot give. So the striker shares
 * its momentum with them at once, and they leave square to the face and without turning. */
static void knock_out(ls_world *world, ls_bench *bench, const ls_blow *b)
{
    ls_state *state = &world->state;
    const ls_bench_chunk *struck = bench_chunk(bench, struck_chunk(b->hits));
    const ls_body_record striker = *read_body(state, find_body(state, b->striker));
    const float size = vec3_length(b->impulse);
    if (struck->group == bench->kept || !(striker.mass > 0.0f) || !(size > LS_TINY && float_is_finite(size))) return;
    const ls_vec3 way = vec3_scale(b->impulse, -1.0f / size);
    const ls_vec3 motion = vec3_sub(striker.velocity, read_body(state, holder_of(world, bench, struck))->velocity);
    const float closing = vec3_dot(motion, way);
    if (!(closing > 0.0f)) return;
    const ls_position point = world->reporter.events.items[b->hits->value / 2].point;
    float load = 0.0f;
    for (ls_bench_chunk *chunk = bench->chunks.items; chunk < bench->chunks.items + bench->chunks.count; ++chunk) {
        chunk->share = share_of_speed(world, bench, chunk, point, striker.reach);
        load += chunk->share * read_body(state, holder_of(world, bench, chunk))->mass;
    }
    const float speed = closing * (striker.mass / (striker.mass + load));
    for (const ls_bench_chunk *chunk = bench->chunks.items; chunk < bench->chunks.items + bench->chunks.count;
         ++chunk) {
        if (!(chunk->share > 0.0f)) continue;
        ls_body_record *body = write_body(state, holder_of(world, bench, chunk));
        body->velocity = stored_speed(vec3_add_scaled(body->velocity, way, chunk->share * speed));
    }
    ls_disturb(world, find_body(state, b->striker))->velocity =
        stored_speed(vec3_add_scaled(striker.velocity, way, speed - closing));
}

bool ls_suffer_impacts(ls_world *world)
{
    ls_bench *bench = ls_bench_open(world);
    if (!bench || !list_hits(world, bench)) return false;
    const ls_sort_item *hits = bench->blows.items;
    const uint32_t count = bench->blows.count;
    /* Nothing splits until every blow has been dealt, as each is between the bodies that the solver had. */
    for (uint32_t at = 0; at < count;) {
        const uint64_t piece = hits[at].key[0];
        if (!ls_bench_load(world, piece)) return false;
        while (at < count && hits[at].key[0] == piece) {
            const ls_blow b = gather_blow(world, hits + at, count - at);
            if (!suffer(world, bench, &b)) return false;
            at += b.count;
        }
        ls_bench_store_bonds(world);
    }
    for (uint32_t at = 0; at < count;) {
        const ls_blow b = gather_blow(world, hits + at, count - at);
        if (!at || b.piece != hits[at - 1].key[0]) {
            if (!ls_bench_load(world, b.piece) || ls_bench_plan(world) != LS_OK) return false;
            ls_bench_split(world);
        }
        if (bench->broken_count && body_link(&world->state, bench->body)->type != LS_BODY_DYNAMIC)
            knock_out(world, bench, &b);
        at += b.count;
    }
    return true;
}
