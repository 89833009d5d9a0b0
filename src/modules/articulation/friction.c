/* The friction in a ragdoll's joints. It is weak, so as a motor it would let go and take hold many times in each
 * substep, and each time the tree would be solved again. Instead it is always engaged, as a damper about its last
 * impulse, which is scaled before each pass to what friction can give (an augmented Lagrangian). At rest that holds
 * without creeping. */
#include "core/state/part_keys.h"
#include "modules/articulation/tree.h"

/* Times the inertia of all that is beyond the joint. */
#define FIRMNESS 1.5f
/* Radians a second. What could stop that within a substep is a brake, and is left to hold exactly. */
#define STRONGEST 20.0f

static bool is_friction(const ls_link *link, const ls_drive *drive)
{
    if (!(drive->most > 0.0f && drive->most < STRONGEST * drive->inertia)) return false;
    if (drive->kind == LS_DRIVE_MOTOR) return link->type == LS_JOINT_HINGE && drive->record->motor.speed == 0.0f;
    const ls_vec3 velocity = link->frames->motor.velocity;
    return drive->kind == LS_DRIVE_ROTATION_MOTOR && !(vec3_dot(velocity, velocity) > 0.0f);
}

void ls_friction_load(ls_link *link)
{
    if (!ls_is_part_key(LS_PARTS_OF_RAGDOLL, link->joint->key)) return;
    LS_EACH_DRIVE (drive, link) {
        if (!is_friction(link, drive)) continue;
        drive->grip = drive->most;
        drive->most = FLT_MAX;
        drive->least = -FLT_MAX;
        drive->engaged = true;
        drive->hard = false;
    }
}

/* A link has one friction at most, in one drive or in three. */
void ls_friction_aim(ls_link *link)
{
    ls_drive *first = link->drives, *end = first + link->drive_count;
    while (first < end && !(first->grip > 0.0f)) ++first;
    if (first == end) return;
    end = first + (is_rotation(first) ? 3 : 1);
    const ls_vec3 spin = vec3_sub(link->velocity.angular, link->parent->velocity.angular);
    const float firmness = FIRMNESS * first->inertia;
    ls_vec3 held = vec3_all(0.0f), wanted = held;
    for (const ls_drive *drive = first; drive < end; ++drive) {
        held = vec3_add_scaled(held, drive->direction, drive->impulse);
        wanted = vec3_add_scaled(wanted, drive->direction, -firmness * vec3_dot(drive->direction, spin));
    }
    const float kept = first->grip / float_max(vec3_length(held), first->grip);
    const float share = first->grip / float_max(vec3_length(vec3_add_scaled(wanted, held, kept)), first->grip);
    for (ls_drive *drive = first; drive < end; ++drive) {
        drive->firmness = share * firmness;
        drive->speed = kept * drive->impulse / firmness;
    }
}
