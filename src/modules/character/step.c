/* The characters' part of a step. They move after the bodies have, in order of key, so each ends the step clear of
 * where things really are. The solver sees one only at the velocity of its ground: a kinematic body that walked would
 * push with no limit. */
#include "core/base/float_math.h"
#include "core/state/graph.h"
#include "modules/character/mover.h"

/* A wish that rises by less than this share of its length is level but for rounding, or for a curved world. */
#define LEAST_TAKE_OFF 0.01f

static bool is_active(const ls_state *state, uint32_t body)
{
    return body_link(state, body)->type == LS_BODY_KINEMATIC;
}

bool ls_characters_prepare(ls_world *world)
{
    if (!ls_characters_reserve(world)) return false;
    ls_character_scratch *scratch = world->module_scratch[LS_MODULE_character];
    scratch->turns.count = 0;
    ls_state *state = &world->state;
    const ls_table *table = &state->tables[LS_SECTION_CHARACTERS];
    for (uint32_t slot = 0; slot < table->count; ++slot) {
        const ls_character_record *character = ls_table_slot(table, slot);
        const uint32_t id = find_body(state, character->body);
        if (!is_active(state, id) || !body_link(state, id)->awake) continue;
        const ls_target_record *turn = find_record(state, LS_SECTION_TARGETS, &character->body);
        if (turn) scratch->turns.items[scratch->turns.count++] = *turn;
        ls_drop_target(world, id);
        /* The trembling of a body that it stands on must not keep that body awake. */
        const bool rides = vec3_length(character->ground.velocity) > read_settings(state)->tuning.sleep_speed;
        ls_body_record *body = write_body(state, id);
        body->velocity = rides ? character->ground.velocity : vec3_all(0.0f);
        body->angular_velocity = vec3_all(0.0f);
        body->wake_counter = 0.0f;
    }
    return true;
}

static void take_up(ls_mover *mover, ls_position origin, ls_quat rotation)
{
    const ls_state *state = &mover->world->state;
    const ls_character_build *build = &mover->character.build;
    mover->shape = find_shape(state, mover->character.body, LS_CHARACTER_SHAPE);
    mover->origin = origin;
    mover->rotation = rotation;
    mover->skin = build->skin;
    mover->girth = build_girth(build);
    mover->gravity =
        vec3_length(read_settings(state)->tuning.gravity) * read_body(state, mover->body)->options.gravity_scale;
    /* A slope of just the limit is walkable, whatever the rounding. */
    mover->least_rise = float_cos(build->max_slope) - 1e-4f;
    ls_mover_shape_up(mover);
}

/* Wakes it, with a note of where it started, as the solver would have left. One that has changed stays awake into the
 * next step, so that sensors see it even if it has only grown or turned. */
static ls_body_record *rouse(ls_mover *mover, bool has_changed)
{
    mover->world->starts.items[mover->body] = ls_start_of(mover->world, mover->body);
    ls_body_record *body = ls_disturb(mover->world, mover->body);
    if (has_changed) body->wake_counter = 1.0f / (float)read_settings(&mover->world->state)->tuning.rate;
    return body;
}

static void place(ls_mover *mover, ls_vec3 feet)
{
    ls_world *world = mover->world;
    const ls_body_record *now = read_body(&world->state, mover->body);
    const ls_start here = {.position = position_within_world(position_plus(mover->origin, feet)),
                           .rotation = mover->rotation};
    if (!has_left(&here, now->position, now->rotation)) return;
    const ls_start start = ls_start_of(world, mover->body);
    ls_body_record *body = rouse(mover, has_left(&start, here.position, here.rotation));
    body->position = here.position;
    body->rotation = here.rotation;
    ls_broad_phase_move_body(&world->broad_phase, &world->state, mover->body);
}

/* What moves with the ground is not in the way, and what moves otherwise is met by recovery. */
static void carry(ls_mover *mover)
{
    const ls_start start = ls_start_of(mover->world, mover->body);
    take_up(mover, start.position, start.rotation);
    ls_route route;
    route.feet = vec3_all(0.0f);
    route.outcome = route.touch_count = 0;
    ls_mover_slide(mover, &route, ls_mover_ride(mover), LS_OBSTACLE_MOVED | LS_OBSTACLE_CHARACTER);
    place(mover, route.feet);
}

/* The taller shape is just what the present one sweeps as it goes up. */
static void stand_up(ls_mover *mover, ls_route *route)
{
    ls_state *state = &mover->world->state;
    ls_character_record *character = &mover->character;
    const float growth = character->build.height - character->present_height;
    ls_bump touch;
    if (growth <= 0.0f) return;
    if (ls_mover_cast(mover, route->feet, vec3_scale(mover->up, growth), 0, &touch) < 1.0f) {
        route->outcome |= LS_CHARACTER_NO_HEADROOM;
        return;
    }
    rouse(mover, true);
    character->present_height = character->build.height;
    LS_EACH_EDGE (edge, state, LS_CONTACTS, mover->body) write_contact(state, edge / 2)->slack = 0.0f;
    ls_broad_phase_remove(&mover->world->broad_phase, state, mover->shape);
    ls_unlink_shape(state, mover->shape);
    ls_character_fit_shape(character, write_shape(state, mover->shape));
    ls_link_shape(state, mover->shape);
    ls_broad_phase_add(&mover->world->broad_phase, state, mover->shape);
    ls_mover_shape_up(mover);
}

/* Up before along, so that a jump clears what it can, and along before down, so that a fall lands where it can. */
static ls_stance fly(ls_mover *mover, ls_route *route, ls_vec3 level_way, float rise, float time)
{
    ls_vec3 *velocity = &mover->character.free_velocity;
    rise -= 0.5f * mover->gravity * time * time;
    *velocity = vec3_add_scaled(*velocity, mover->up, -mover->gravity * time);
    if (rise > 0.0f) ls_mover_fly(mover, route, rise, velocity);
    ls_mover_glide(mover, route, level_way, true, velocity);
    if (rise > 0.0f) return (ls_stance){.kind = LS_FOOTING_AIR, .feet = route->feet};
    ls_mover_fly(mover, route, rise, velocity);
    const ls_stance footing = ls_mover_find_footing(mover, route->feet, mover->skin,
                                                    rise_of(mover, route->feet) + mover->character.build.step_height);
    route->feet = footing.feet;
    return footing;
}

static ls_stance travel(ls_mover *mover, ls_route *route, ls_vec3 way, float time)
{
    const ls_character_record *character = &mover->character;
    const float rise = rise_of(mover, way);
    const ls_vec3 level_way = vec3_across(way, mover->up);
    if (character->ground.footing != LS_FOOTING_GROUND || rise > LEAST_TAKE_OFF * vec3_length(way) ||
        mover->gravity < 0.0f)
        return fly(mover, route, level_way, rise, time);
    const float level = rise_of(mover, vec3_add(route->feet, character->ground.offset));
    const ls_stance footing =
        ls_mover_walk(mover, route, level_way, level, float_max(character->build.snap_distance, mover->skin));
    return footing.kind == LS_FOOTING_GROUND ? footing : fly(mover, route, vec3_all(0.0f), float_min(rise, 0.0f), time);
}

/* Gives the body the velocity that it really had, and wakes what leaned on it or hangs from it. */
static void finish(ls_mover *mover, float rate)
{
    ls_world *world = mover->world;
    ls_state *state = &world->state;
    if (!body_link(state, mover->body)->awake) return;
    ls_body_record *body = write_body(state, mover->body);
    body->velocity = stored_velocity(
        vec3_scale(position_difference(body->position, ls_start_of(world, mover->body).position), rate));
    if (vec3_length(body->velocity) <= read_settings(state)->tuning.sleep_speed &&
        vec3_length(vec3_sub(body->velocity, mover->character.ground.velocity)) <= 0.1f * mover->skin)
        return;
    for (ls_constraint_kind kind = 0; kind < LS_CONSTRAINT_KINDS; ++kind)
        LS_EACH_EDGE (edge, state, kind, mover->body) {
            const ls_constraint_link *link = constraint_link(state, kind, edge / 2);
            const uint32_t other = body_across(state, kind, edge);
            if ((kind == LS_JOINTS ? !link->broken : link->point_count > 0) &&
                body_link(state, other)->type == LS_BODY_DYNAMIC)
                ls_disturb(world, other);
        }
}

static void move(ls_mover *mover)
{
    const ls_tuning *tuning = &read_settings(&mover->world->state)->tuning;
    const ls_body_record *body = read_body(&mover->world->state, mover->body);
    ls_character_record *character = &mover->character;
    const float rate = (float)tuning->rate, time = 1.0f / rate;
    const float max_speed = float_min(tuning->max_speed, body->options.max_speed);
    const bool was_grounded = character->ground.footing == LS_FOOTING_GROUND;
    const ls_vec3 wish = vec3_add_scaled(character->walk_velocity, character->displacement, rate);
    const ls_vec3 velocity = no_longer_than(vec3_add(wish, character->free_velocity), max_speed);
    const ls_vec3 way = vec3_scale(velocity, time);
    take_up(mover, body->position, body->rotation);
    /* One survey does for most moves. */
    const ls_vec3 snap = vec3_scale(mover->up, was_grounded ? -character->build.snap_distance : 0.0f);
    const ls_box path = box_between(vec3_all(0.0f), no_longer_than(way, mover->girth));
    ls_mover_survey(mover, box_joined(path, box_moved(path, snap)));

    ls_route route = {0};
    const float lifted = character->build.flags & LS_CHARACTER_NO_RECOVERY ? 0.0f : ls_mover_recover(mover, &route);
    stand_up(mover, &route);
    /* The ground moved first, so what it did is a part of this step's rise. If that is all of it, it has caught up. */
    const float risen = float_max(float_min(lifted, rise_of(mover, way)), 0.0f);
    const ls_stance footing = travel(mover, &route, vec3_add_scaled(way, mover->up, -risen), time);
    if (footing.kind != LS_FOOTING_AIR) ls_route_note(&route, &footing.touch);
    if (footing.kind == LS_FOOTING_GROUND) {
        character->free_velocity = vec3_all(0.0f);
        if (!was_grounded) route.outcome |= LS_CHARACTER_LANDED;
    } else if (!(character->build.flags & LS_CHARACTER_NO_MOMENTUM)) {
        character->free_velocity = vec3_add(character->free_velocity, character->ground.velocity);
    }
    ls_mover_act_on_touches(mover, &route, &footing, velocity);
    ls_mover_stand(mover, &footing);
    character->free_velocity = stored_velocity(no_longer_than(character->free_velocity, max_speed));
    character->outcome_flags = route.outcome;
    place(mover, route.feet);
    finish(mover, rate);
}

bool ls_characters_reserve(ls_world *world)
{
    /* Around one character. The lists grow beyond this if they must. */
    enum { RESERVED_OBSTACLES = 256 };
    const ls_allocator *allocator = ls_world_allocator(world);
    void **memory = &world->module_scratch[LS_MODULE_character];
    if (!*memory) *memory = ls_allocate_zeroed(allocator, 1, sizeof(ls_character_scratch));
    ls_character_scratch *scratch = *memory;
    const uint32_t capacity = world->state.tables[LS_SECTION_CHARACTERS].capacity;
    return scratch && LS_RESERVE(allocator, scratch->keys, capacity) &&
           LS_RESERVE(allocator, scratch->turns, capacity) &&
           LS_RESERVE(allocator, scratch->shapes, 2 * (uint64_t)RESERVED_OBSTACLES) &&
           LS_RESERVE(allocator, scratch->obstacles, RESERVED_OBSTACLES);
}

static void turn_all(ls_mover *mover)
{
    for (uint32_t i = 0; i < mover->scratch->turns.count; ++i) {
        const ls_target_record *turn = &mover->scratch->turns.items[i];
        mover->body = find_body(&mover->world->state, turn->body);
        mover->origin = read_body(&mover->world->state, mover->body)->position;
        mover->rotation = turn->rotation;
        place(mover, vec3_all(0.0f));
    }
}

static void list_characters(const ls_world *world, ls_character_scratch *scratch)
{
    const ls_table *table = &world->state.tables[LS_SECTION_CHARACTERS];
    scratch->keys.count = table->count;
    ls_table_sorted_keys(table, scratch->keys.items);
}

bool ls_characters_move(ls_world *world)
{
    if (!ls_characters_reserve(world)) return false;
    ls_mover mover = {.world = world, .scratch = world->module_scratch[LS_MODULE_character]};
    list_characters(world, mover.scratch);
    /* All are carried before any walks, or those on one platform would be in each other's way. */
    for (int walks = 0; walks < 2; ++walks) {
        if (walks) turn_all(&mover);
        for (uint32_t i = 0; i < mover.scratch->keys.count && !mover.failed; ++i) {
            mover.character = *find_character(&world->state, mover.scratch->keys.items[i]);
            mover.body = find_body(&world->state, mover.character.body);
            if (!is_active(&world->state, mover.body)) {
                mover.character.ground = (ls_ground){0};
                mover.character.free_velocity = vec3_all(0.0f);
                mover.character.outcome_flags = 0;
            } else if (walks) {
                move(&mover);
            } else {
                carry(&mover);
            }
            if (walks) mover.character.displacement = vec3_all(0.0f);
            ls_character_store(&world->state, &mover.character);
        }
    }
    return !mover.failed;
}
