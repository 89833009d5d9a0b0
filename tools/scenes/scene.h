/* Scenes for tests, tools and benchmarks: plain data that fills a world and gives each step its commands.
 *
 *     ls_scene *scene;
 *     ls_scene_build("pile", 1, 1, &scene, NULL);
 *     ls_scene_populate(scene, world);
 *     while (ls_world_step_number(world) < scene->steps) ls_scene_step(scene, world);
 *     ls_scene_destroy(scene);
 *
 * Running a scene does not change it, so any worlds and threads may share one. */
#pragma once
#include "scene_deformable.h"
#include "scene_joint.h"
#include "scene_ragdoll.h"
#include "scene_vehicle.h"

#include <lockstep/lockstep.h>

typedef struct ls_scene_body {
    ls_body_def def;
    uint32_t first_shape, shape_count; /* in the scene's `shapes` */
} ls_scene_body;

typedef enum ls_scene_op {
    LS_SCENE_CREATE,
    LS_SCENE_DESTROY,
    LS_SCENE_SET_POSE,
    LS_SCENE_SET_VELOCITY,
    LS_SCENE_SET_ANGULAR_VELOCITY,
    LS_SCENE_SET_DAMPING,
    LS_SCENE_IMPULSE,
    LS_SCENE_ANGULAR_IMPULSE,
    LS_SCENE_FORCE,
    LS_SCENE_TORQUE,
    LS_SCENE_CREATE_SHAPE,
    LS_SCENE_DESTROY_SHAPE,
    LS_SCENE_SET_MATERIAL,
    LS_SCENE_CREATE_JOINT,
    LS_SCENE_DESTROY_JOINT,
    LS_SCENE_SET_JOINT,
    LS_SCENE_SET_SETTINGS,
    LS_SCENE_SET_OPTIONS,
    LS_SCENE_ENABLE,
    LS_SCENE_DISABLE,
    LS_SCENE_SET_TYPE,
    LS_SCENE_SET_TARGET,
    LS_SCENE_OVERRIDE_MASS,
    LS_SCENE_WAKE,
    LS_SCENE_SLEEP,
    LS_SCENE_PUSH,
    LS_SCENE_IGNORE,
    LS_SCENE_SET_LAYERS,
    LS_SCENE_SET_SHAPE,
    LS_SCENE_SET_TRIANGLE_MATERIAL,
    LS_SCENE_EDIT_HEIGHT_FIELD,
    LS_SCENE_CREATE_CHARACTER,
    LS_SCENE_DESTROY_CHARACTER,
    LS_SCENE_SET_CHARACTER,
    LS_SCENE_WALK,
    LS_SCENE_MOVE,
    LS_SCENE_JUMP,
    LS_SCENE_CREATE_VEHICLE,
    LS_SCENE_DESTROY_VEHICLE,
    LS_SCENE_SET_VEHICLE,
    LS_SCENE_SET_WHEEL,
    LS_SCENE_REMOVE_WHEEL,
    LS_SCENE_DRIVE,
    LS_SCENE_SET_GEAR,
    LS_SCENE_SET_ARTICULATION_POSE,
    LS_SCENE_SET_LINK_POSITION,
    LS_SCENE_SET_LINK_SPEED,
    LS_SCENE_LINK_FORCE,
    LS_SCENE_CREATE_RAGDOLL,
    LS_SCENE_DESTROY_RAGDOLL,
    LS_SCENE_POSE_RAGDOLL,
    LS_SCENE_DRIVE_RAGDOLL,
    LS_SCENE_FOLLOW_POSES,
    LS_SCENE_SET_KINEMATIC,
    LS_SCENE_ANCHOR,
    LS_SCENE_DAMAGE,
    LS_SCENE_DETACH,
    LS_SCENE_CREATE_DEFORMABLE,
    LS_SCENE_DESTROY_DEFORMABLE,
    LS_SCENE_SET_DEFORMABLE,
    LS_SCENE_PUSH_POINTS,
    LS_SCENE_ATTACH_POINT,
    LS_SCENE_DETACH_POINT,
    LS_SCENE_SET_CLOTH,
    LS_SCENE_SET_PARTICLES,
    LS_SCENE_SET_PARTICLE_MATERIAL,
    LS_SCENE_ADD_PARTICLES,
    LS_SCENE_REMOVE_PARTICLES,
    LS_SCENE_SET_SOFT_BODY,
    LS_SCENE_SET_SOFT_MATERIAL,
    LS_SCENE_DISABLE_CONTACT, /* these three only in `edits` */
    LS_SCENE_SET_CONTACT_MATERIAL,
    LS_SCENE_SET_CONTACT_SURFACE_VELOCITY,
    LS_SCENE_CREATE_DESTRUCTIBLE, /* only behind the creation of its body */
    LS_SCENE_SET_BROAD_PHASE      /* only in `opening` */
} ls_scene_op;

typedef struct ls_scene_mass {
    uint32_t parts;
    ls_mass values;
} ls_scene_mass;

typedef struct ls_scene_contact_edit {
    uint64_t last_step;
    ls_shape a, b;
    uint32_t part;
    float friction, restitution;
    ls_vec3 velocity;
} ls_scene_contact_edit;

typedef struct ls_scene_command {
    uint64_t step;
    ls_scene_op op;
    uint32_t listed; /* which of a file's commands it comes from, counted from 1; else 0 */
    ls_body target;
    union {
        ls_scene_body body; /* create, set_damping, set_options, set_type */
        struct {            /* whatever names a shape */
            ls_shape_def shape;
            uint32_t material; /* of triangles */
            ls_height_area area;
            const float *heights;
            const uint8_t *materials;
        };
        struct { /* a part not given is the body's own at that step */
            ls_position position;
            ls_quat rotation;
            bool has_position, has_rotation;
        } pose;
        struct { /* likewise, when it sets the velocity */
            uint32_t mode;
            ls_vec3 linear, angular;
            bool has_linear, has_angular, wake;
        } push;
        struct { /* of bodies or of layers */
            uint64_t a, b;
            bool collide;
        } pair;
        struct {
            uint32_t kind, region_count;
            const ls_region *regions;
        } broad_phase;
        struct {
            ls_shape_def chunks;
            ls_destructible_def def;
        } destructible;
        struct {
            ls_vec3 lower, upper;
        } anchor;
        struct {
            ls_position point;
            float radius, amount;
        } damage;
        ls_scene_contact_edit contact;
        ls_character_def character;
        ls_scene_vehicle vehicle;
        ls_scene_ragdoll ragdoll;
        ls_scene_deformable deformable;
        struct {
            ls_joint joint;
            ls_vec3 value;
        } link;
        ls_scene_mass mass;
        float seconds; /* wake */
        ls_scene_joint joint;
        ls_settings settings;
        struct { /* velocities, impulses, forces and torques */
            ls_vec3 value;
            bool at_point;
            ls_position point;
        };
    };
} ls_scene_command;

typedef struct ls_scene {
    uint64_t steps;
    ls_settings settings;
    bool immediate;     /* it is to be stepped by puppets/puppets.h; ls_scene_step runs it as any world */
    ls_position origin; /* added to every position, point and anchor on its way into a world */
    ls_bundle *bundle;  /* what an importer made, which is added first and not moved; may be NULL */
    uint32_t bundled_bodies;
    ls_asset **assets;
    void **arrays; /* names, heights and whatever else the rest points to */
    ls_shape_def *shapes;
    ls_scene_body *bodies;
    const ls_ragdoll_def *ragdolls; /* in one of the arrays */
    uint32_t ragdoll_count;
    ls_scene_joint *joints;
    ls_scene_command *opening;  /* the rest of state 0, after the joints: masses, ignored pairs, sleep and the like */
    ls_scene_command *commands; /* by rising step */
    ls_scene_command *edits;    /* of contacts, likewise */
    uint64_t longest_edit;      /* the most steps by which an edit outlasts its first */
    uint32_t asset_count, array_count, shape_count, body_count, joint_count, opening_count, command_count, edit_count;
} ls_scene;

#define LS_SCENE_MAX_SCALE 100

/* The built-in scenes, counted from 0; NULL past the last. */
const char *ls_scene_name(uint32_t index);
const char *ls_scene_summary(uint32_t index);

/* Makes a built-in scene with about `scale` times its usual bodies. In the default float mode it has the same bits on
 * every platform. LS_ERROR_NOT_FOUND for an unknown name. */
ls_result ls_scene_build(const char *name, double scale, uint64_t seed, ls_scene **scene, ls_error *error);

/* Both read a scene file (docs/scene-files.md) and try its contents and commands on a world of their own, so that a
 * mistake is found now, unless it depends on how bodies will have moved. Messages start with `path`,
 * and the files that the scene names are looked for beside it. */
ls_result ls_scene_load(const char *path, ls_scene **scene, ls_error *error);
ls_result ls_scene_parse(const char *path, const char *text, size_t size, ls_scene **scene, ls_error *error);

/* NULL is ignored. */
void ls_scene_destroy(ls_scene *scene);

/* These three stop at the first call that the world refuses; ls_world_error says why. */

/* Gives a new world the settings, bodies, ragdolls and joints: state 0. It must have been made with the scene's length
 * scale. If a file has bodies with no key, nothing but the scene may take keys from the world's counter. */
ls_result ls_scene_populate(const ls_scene *scene, ls_world *world);
/* Applies the commands of that step, but not its contact edits. */
ls_result ls_scene_apply(const ls_scene *scene, ls_world *world, uint64_t step);
/* Applies the commands of the world's next step, and runs it: split, if it has contact edits. */
ls_result ls_scene_step(const ls_scene *scene, ls_world *world);

/* ls_scene_step, with a message that names the step and, for a file, the command: "commands[3]: at step 30: ...". */
ls_result ls_scene_step_or_explain(const ls_scene *scene, ls_world *world, ls_error *error);
