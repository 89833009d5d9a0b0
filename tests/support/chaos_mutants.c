/* Commands given again with fields past their ranges or, in violence, at their ends. This works from the field tables,
 * so it needs no change for a new command. */
#include "support/chaos_parts.h"
#include "support/expect.h"

#include "core/world/commands.h"

typedef struct listener {
    ls_observer observer;
    ls_command last;
    bool heard;
} listener;

static void hear(ls_observer *observer, const ls_command *command)
{
    listener *self = (listener *)observer;
    /* The world may hold an equal asset instead, and then this one would go with its maker's reference. */
    if (command->asset) ls_asset_retain(command->asset);
    ls_asset_release(self->last.asset);
    self->last = *command;
    self->heard = true;
}

static void put(ls_command *command, const ls_field *field, uint32_t element, uint64_t bits)
{
    const size_t size = LS_ELEMENT_SIZE(field->type), skipped = LS_BIG_ENDIAN ? sizeof bits - size : 0;
    memcpy((char *)command->fields + field->offset + element * size, (const char *)&bits + skipped, size);
}

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static bool is_bounded_integer(const ls_field *field)
{
    return field->type < LS_FIELD_U64 && field->most < (double)FLT_MAX;
}

static void spoil(dice *d, ls_command *command, const ls_field *field)
{
    const uint32_t element = below(d, field->count);
    const uint32_t floats[] = {bits_of(NAN), bits_of(-INFINITY), bits_of((float)field->most) + 1};
    if (field->type == LS_FIELD_FLOAT) put(command, field, element, floats[below(d, LS_COUNT_OF(floats))]);
    if (field->type == LS_FIELD_U64) put(command, field, element, UINT64_MAX);
    if (field->type == LS_FIELD_TEXT) put(command, field, 0, UINT8_MAX);
    if (is_bounded_integer(field)) put(command, field, element, (uint64_t)field->most + 1);
}

static float extreme(dice *d, const ls_field *field)
{
    /* Sizes, masses and inertias have rules of their own within their fields' ranges. */
    static const float limits[] = {0, 1e-18f, LS_MIN_INERTIA, LS_MIN_MASS, 1e-4f, 1e-4f, 1e4f, 1e4f, LS_MAX_VELOCITY};
    const float least = (float)field->least, most = (float)field->most;
    if (most < FLT_MAX ? below(d, 2) : !below(d, 16)) return below(d, 3) ? most : least;
    float value = below(d, 2) ? limits[below(d, LS_COUNT_OF(limits))] : ldexpf(1, ls_random_int(&d->random, -16, 24));
    if (least < 0 && !below(d, 4)) value = -value;
    return fminf(fmaxf(value, least), most);
}

static void strain(dice *d, ls_command *command, const ls_field *field)
{
    const bool alike = below(d, 2);
    float value = 0;
    for (uint32_t i = 0; i < field->count; ++i) {
        if (field->type == LS_FIELD_FLOAT) {
            if (i == 0 || !alike) value = extreme(d, field);
            put(command, field, i, bits_of(value));
        } else if (field->type == LS_FIELD_FIXED && !below(d, 8)) {
            put(command, field, i, (uint64_t)((below(d, 2) ? 1000000000 : -1000000000) * LS_FIXED_ONE));
        } else if (is_bounded_integer(field) && !below(d, field->most == LS_MAX_SOLVER_COUNT ? 32 : 2)) {
            put(command, field, i, (uint64_t)(below(d, 2) ? field->most : field->least));
        }
    }
}

static void give_mutant(dice *d, ls_command *command)
{
    const ls_layout *layout = ls_command_layout(command->type);
    if (d->source->violent) {
        if (command->type == LS_COMMAND_shape_create) command->type = LS_COMMAND_shape_set;
        if (command->type == LS_COMMAND_joint_create) command->fields[0] = 0;
        for (uint32_t i = 0; i < layout->field_count; ++i)
            if (below(d, layout->field_count) < 3) strain(d, command, &layout->fields[i]);
    } else {
        spoil(d, command, &layout->fields[below(d, layout->field_count)]);
    }
    const uint64_t before = ls_world_hash(d->world);
    if (note(d, ls_world_execute(d->world, command)) != LS_OK) EXPECT(ls_world_hash(d->world) == before);
}

void chaos_give(dice *d, chaos_command *command)
{
    listener ear = {.observer.command = hear};
    const bool mutates = d->source->violent ? below(d, 4) : !below(d, 12);
    if (mutates) ls_world_add_observer(d->world, &ear.observer);
    note(d, command(d));
    ls_world_remove_observer(d->world, &ear.observer);
    if (ear.heard) give_mutant(d, &ear.last);
    ls_asset_release(ear.last.asset);
}
