#include "arrays.h"

#include <string.h>

ls_result puppeteer_advance(puppeteer *self, ls_error *error)
{
    ls_result result = puppeteer_find_pairs(self, error);
    const ls_immediate_scene scene = {.size = sizeof scene,
                                      .settings = &self->settings,
                                      .bodies = self->bodies,
                                      .body_count = self->body_count,
                                      .shapes = self->shapes,
                                      .shape_count = self->shape_count,
                                      .contacts = self->contacts.items,
                                      .contact_count = self->contacts.count,
                                      .joints = self->joints,
                                      .joint_count = self->joint_count};
    if (result == LS_OK) result = ls_immediate_collide(self->immediate, &scene, error);
    return result == LS_OK ? ls_immediate_solve(self->immediate, &scene, error) : result;
}

static void mix(uint64_t *hash, uint64_t value)
{
    *hash = (*hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    *hash ^= *hash >> 29;
}

static void mix_floats(uint64_t *hash, const void *floats, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t bits;
        memcpy(&bits, (const char *)floats + at, sizeof bits);
        mix(hash, bits);
    }
}

#define MIX_FLOATS(hash, member) mix_floats(hash, &(member), sizeof(member))

uint64_t puppeteer_hash(const puppeteer *self)
{
    uint64_t hash = self->body_count;
    for (const ls_immediate_body *body = self->bodies; body < self->bodies + self->body_count; ++body) {
        mix(&hash, (uint64_t)body->position.x);
        mix(&hash, (uint64_t)body->position.y);
        mix(&hash, (uint64_t)body->position.z);
        MIX_FLOATS(&hash, body->rotation);
        MIX_FLOATS(&hash, body->velocity);
        MIX_FLOATS(&hash, body->angular_velocity);
    }
    for (uint32_t i = 0; i < self->contacts.count; ++i) {
        const ls_immediate_contact *contact = &self->contacts.items[i];
        if (!contact->point_count) continue;
        mix(&hash, (uint64_t)contact->shape_a << 32 | contact->shape_b);
        mix_floats(&hash, contact->points, contact->point_count * sizeof *contact->points);
        mix_floats(&hash, contact->separations, contact->point_count * sizeof *contact->separations);
        MIX_FLOATS(&hash, contact->normal);
        MIX_FLOATS(&hash, contact->impulse);
    }
    for (uint32_t i = 0; i < self->joint_count; ++i) {
        MIX_FLOATS(&hash, self->joints[i].force);
        MIX_FLOATS(&hash, self->joints[i].torque);
    }
    return hash;
}

static ls_result follow(ls_world *world, ls_body key, const ls_immediate_body *body)
{
    ls_body_state state = {0};
    ls_result result = ls_body_get_state(world, key, &state);
    if (result != LS_OK || state.type == LS_BODY_STATIC) return result;
    if (state.type == LS_BODY_DYNAMIC) result = ls_body_set_type(world, key, LS_BODY_KINEMATIC);
    return result == LS_OK ? ls_body_set_target(world, key, body->position, body->rotation) : result;
}

ls_result puppeteer_step(puppeteer *self, ls_world *world, ls_recorder *recorder, ls_error *error)
{
    ls_result result = puppeteer_advance(self, error);
    if (result != LS_OK) return result;
    if (recorder) ls_recorder_game_hash(recorder, PUPPETS_HASH_NAME, puppeteer_hash(self));
    for (uint32_t i = 0; i < self->body_count && result == LS_OK; ++i)
        result = follow(world, self->keys[i], &self->bodies[i]);
    if (result == LS_OK) result = ls_world_step(world);
    return result == LS_OK ? LS_OK : PUPPETS_FAIL(error, result, "%s", ls_world_error(world));
}
