/* The drives of a whole tree are solved together, by finding which of them hold and which are at the end of their
 * strength. */
#include "modules/articulation/tree.h"

/* After so many rounds drives are only released, which must end, and leaves each within its bounds. Those of whole
 * rotations stop sooner, so that the limits have the last word. */
enum { ENGAGING_ROUNDS = 6, ROTATION_ROUNDS = 3 };

static bool release_rotation(ls_drive *first, bool all)
{
    const float size = vec3_length(rotation_impulse(first));
    if (!first->engaged || first->most == FLT_MAX || !(all || size > first->most)) return false;
    for (int i = 0; i < 3; ++i) {
        first[i].engaged = false;
        if (size > first->most) first[i].impulse *= first->most / size;
    }
    return true;
}

static bool release_axis(ls_drive *drive, bool all)
{
    const bool bounded = drive->least > -FLT_MAX || drive->most < FLT_MAX;
    if (!drive->engaged || !(drive->impulse < drive->least || drive->impulse > drive->most || (all && bounded)))
        return false;
    drive->engaged = false;
    drive->impulse = float_clamp(drive->impulse, drive->least, drive->most);
    return true;
}

/* A hard drive may have been fighting one that has now let go, and must not start from what that cost it. */
static void note_switch(ls_link *link)
{
    link->refactors = link->tree->switched = true;
    LS_EACH_DRIVE (drive, link)
        if (drive->engaged) drive->impulse = drive->earlier;
}

bool ls_link_tree_release(ls_link_tree *tree, bool all)
{
    LS_EACH_LINK (link, tree) {
        bool released = false;
        LS_EACH_DRIVE (drive, link)
            if (!is_rotation(drive))
                released |= release_axis(drive, all);
            else if (drive->direction.x > 0.0f)
                released |= release_rotation(drive, all);
        if (released) note_switch(link);
    }
    return tree->switched;
}

/* Which way a drive that is not engaged would change its impulse. */
static float wanted_change(const ls_link *link, const ls_drive *drive)
{
    const float lack = drive->speed - vec3_dot(drive->direction, link->speed);
    return drive->hard ? lack : drive->firmness * lack - drive->impulse;
}

/* A rotation's drive may have reached its greatest torque while it braced a neighbour that has since let go. Left so,
 * friction would be a motor. */
static bool overdoes(const ls_link *link, const ls_drive *first)
{
    const ls_vec3 change =
        vec3_of(wanted_change(link, first), wanted_change(link, first + 1), wanted_change(link, first + 2));
    return vec3_dot(change, rotation_impulse(first)) < 0.0f;
}

/* Whether it could do better within its bounds. */
static bool wants_change(const ls_link *link, const ls_drive *drive)
{
    const float change = wanted_change(link, drive);
    return change > 0.0f ? drive->impulse < drive->most : change < 0.0f && drive->impulse > drive->least;
}

/* A rotation's drive at its greatest torque is engaged once in a substep, to find which way that should point. */
static bool review(ls_link_tree *tree, uint32_t round, bool rotations)
{
    rotations &= !round;
    LS_EACH_LINK (link, tree) {
        bool changed = false;
        for (ls_drive *drive = link->drives; drive < link->drives + link->drive_count;
             drive += is_rotation(drive) ? 3 : 1) {
            if (drive->engaged) {
                changed |= is_rotation(drive) ? release_rotation(drive, false) : release_axis(drive, false);
            } else if (is_rotation(drive) ? rotations || (round < ROTATION_ROUNDS && overdoes(link, drive))
                                          : wants_change(link, drive)) {
                for (int i = 0; i < (is_rotation(drive) ? 3 : 1); ++i) drive[i].engaged = true;
                changed = true;
            }
        }
        if (changed) note_switch(link);
    }
    return tree->switched;
}

void ls_link_tree_settle(ls_link_tree *tree, bool rotations)
{
    for (uint32_t round = 0;
         round < ENGAGING_ROUNDS ? review(tree, round, rotations) : ls_link_tree_release(tree, false); ++round)
        ls_link_tree_respond(tree);
}
