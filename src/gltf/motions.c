/* A node's motion as a body. */
#include "gltf/import.h"

/* What stands in for infinity where no lock can. The engine keeps a body's inertias within a million times each other.
 */
#define GREAT_MASS 1e9f
#define GREAT_INERTIA_RATIO 1e5

static void read_inertia(importer *in, const cJSON *motion, dvec signs, dvec spin, planned_body *body)
{
    double given[3], least = 0;
    if (!ls_json_numbers(in->reader, motion, "inertiaDiagonal", given, 3)) return;
    const dquat axes = ls_json_rotation(in->reader, motion, "inertiaOrientation");
    for (uint32_t i = 0; i < 3; ++i) {
        if (given[i] < 0) ls_gltf_fail(in->reader, LS_ERROR_DAMAGED, "inertiaDiagonal cannot be negative");
        if (given[i] == 0) body->unturning |= 1U << i;
        if (given[i] > 0 && (least == 0 || given[i] < least)) least = given[i];
    }
    const uint32_t infinite = body->unturning;
    for (uint32_t i = 0; i < 3; ++i) {
        if (!(infinite >> i & 1)) continue;
        given[i] = least > 0 ? least * GREAT_INERTIA_RATIO : (double)GREAT_MASS;
        if (double_abs(dvec_part(dquat_unrotate(axes, spin), i)) > 1e-6) body->unturning = 0;
    }
    if (infinite && body->unturning != 7)
        ls_gltf_remark(in, "its infinite inertia is %g kg m^2 wherever one of the world's axes cannot be locked for it",
                       given[lowest_bit(infinite)]);
    body->mass_parts |= LS_MASS_INERTIA;
    body->mass.inertia = narrow_vec(dvec_of(given[0], given[1], given[2]));
    /* An axis of rotation mirrors the other way round from a direction. */
    const dvec mirrored = dvec_scale(dvec_mul(dquat_vector(axes), signs), signs.x * signs.y * signs.z);
    body->mass.inertia_rotation = narrow_quat(dquat_of(mirrored, axes.w));
}

static void make_mass_infinite(importer *in, planned_body *body)
{
    body->def.gravity_scale = 0;
    if (dvec_largest(body->velocity) == 0) {
        body->def.flags |= LS_BODY_LOCK_X | LS_BODY_LOCK_Y | LS_BODY_LOCK_Z;
        return;
    }
    body->mass_parts |= LS_MASS_TOTAL;
    body->mass.mass = GREAT_MASS;
    ls_gltf_remark(in, "it moves, so its infinite mass is %g kg", (double)GREAT_MASS);
}

static double sign_of(double value)
{
    return value < 0 ? -1 : 1;
}

static void read_motion(importer *in, const cJSON *motion, const gltf_node *node, dvec scale, planned_body *body)
{
    gltf_reader *reader = in->reader;
    const dvec zero = {0, 0, 0}, signs = {sign_of(scale.x), sign_of(scale.y), sign_of(scale.z)};
    const dvec spin = ls_json_vector(reader, motion, "angularVelocity", zero);
    body->velocity =
        dquat_rotate(body->rotation, dvec_mul(ls_json_vector(reader, motion, "linearVelocity", zero), signs));
    body->angular_velocity =
        dquat_rotate(body->rotation, dvec_scale(dvec_mul(spin, signs), signs.x * signs.y * signs.z));
    body->def.gravity_scale = narrow(ls_json_number(reader, motion, "gravityFactor", JSON_ANY_NUMBER, 1));
    const dvec center = dquat_unrotate(
        body->rotation, dmat_apply(node->world.basis, ls_json_vector(reader, motion, "centerOfMass", zero)));
    const double mass = ls_json_number(reader, motion, "mass", 0, -1);

    if (ls_json_flag(reader, motion, "isKinematic") ||
        (mass == 0 && dvec_largest(ls_json_vector(reader, motion, "inertiaDiagonal", signs)) == 0)) {
        body->def.type = LS_BODY_KINEMATIC;
        if (dvec_largest(center) > 0 && dvec_largest(spin) > 0)
            ls_gltf_remark(in, "a kinematic body turns about its origin, and not about its centerOfMass");
        return;
    }
    body->def.type = LS_BODY_DYNAMIC;
    body->mass = (ls_mass){.mass = narrow(mass), .center = narrow_vec(center), .inertia_rotation = quat_identity()};
    if (mass > 0) body->mass_parts |= LS_MASS_TOTAL;
    if (json_member(motion, "centerOfMass")) body->mass_parts |= LS_MASS_CENTER;
    if (mass == 0) make_mass_infinite(in, body);
    read_inertia(in, motion, signs, spin, body);
}

void ls_gltf_plan_body(importer *in, uint32_t node, const cJSON *motion)
{
    const gltf_node *source = &in->reader->nodes[node];
    const split_basis split = ls_gltf_split(source->world.basis, source->turn);
    planned_body body = {.def = ls_body_default(), .position = source->world.origin, .rotation = split.rotation};
    body.def.type = LS_BODY_STATIC;
    body.def.key = node;
    const size_t length = ls_gltf_fitting_length(source->name, LS_MAX_NAME_BYTES);
    body.def.name = ls_gltf_keep_text(in->reader, source->name, length);
    if (source->name[length]) ls_gltf_remark(in, "its body's name is cut to %d bytes", LS_MAX_NAME_BYTES);
    if (motion) read_motion(in, motion, source, split.scale, &body);
    in->roles[node].body = in->gltf->bodies.count;
    *GLTF_APPEND(in, bodies) = body;
}
