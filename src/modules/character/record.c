#include "modules/character/record.h"

#define BUILD(member, type, least, most) LS_BUILD_FIELD(ls_character_record, member, type, least, most)
#define WITHIN(member, most) LS_FIELD_IN(ls_character_record, member, FLOAT, -(most), most)

static const ls_field fields[] = {
    LS_FIELD(ls_character_record, body, U64),
    LS_BUILD_FIELDS(BUILD),
    LS_FIELD_IN(ls_character_record, present_height, FLOAT, 2e-3f, 1e4f),
    WITHIN(walk_velocity, LS_MAX_CHARACTER_SPEED),
    WITHIN(displacement, LS_MAX_CHARACTER_SPEED),
    WITHIN(free_velocity, LS_MAX_CHARACTER_SPEED),
    LS_FIELD_IN(ls_character_record, outcome_flags, U32, 0, 2 * LS_CHARACTER_STUCK - 1),
    LS_FIELD(ls_character_record, ground.key, U64),
    LS_FIELD_IN(ls_character_record, ground.shape, U32, 0, LS_MAX_SHAPE_NUMBER),
    LS_FIELD(ls_character_record, ground.triangle, U32),
    LS_FIELD_IN(ls_character_record, ground.material, U32, 0, LS_HOLE),
    WITHIN(ground.offset, 1e10f),
    WITHIN(ground.anchor, 1e10f),
    WITHIN(ground.normal, 1.001f),
    WITHIN(ground.velocity, LS_MAX_CHARACTER_SPEED),
    LS_FIELD_IN(ls_character_record, ground.footing, U32, 0, LS_FOOTING_STEEP),
};

const ls_layout ls_characters_layout = LS_LAYOUT("characters", ls_character_record, fields, 1);

ls_result ls_character_check_build(const ls_character_build *build, float height, ls_error *error)
{
    if (build->kind == LS_CHARACTER_CAPSULE && height < 2.0f * build->radius)
        return LS_FAIL(error, LS_ERROR_INVALID, "height is %g; a capsule's must be at least twice its radius of %g",
                       (double)height, (double)build->radius);
    const float most_skin = 0.5f * build_girth(build), least_skin = 1e-3f * build_girth(build);
    if (build->skin > most_skin || build->skin < least_skin)
        return LS_FAIL(error, LS_ERROR_INVALID, "skin is %g; for a character of this width it must be from %g to %g",
                       (double)build->skin, (double)least_skin, (double)most_skin);
    return LS_OK;
}

void ls_character_fit_shape(const ls_character_record *character, ls_shape_record *shape)
{
    const ls_character_build *build = &character->build;
    const float half = 0.5f * character->present_height;
    const bool is_box = build->kind == LS_CHARACTER_BOX;
    shape->type = is_box ? LS_SHAPE_BOX : LS_SHAPE_CAPSULE;
    shape->radius = is_box ? 0.0f : build->radius;
    shape->half_extents = is_box ? vec3_of(build->radius, half, build->half_depth)
                                 : vec3_of(0.0f, float_stored(half - build->radius), 0.0f);
    /* The skin is under it too, so that the body's origin lies on the ground. */
    shape->position = vec3_of(0.0f, half + build->skin, 0.0f);
    shape->rotation = quat_identity();
}

bool ls_character_fits_shape(const ls_character_record *character, const ls_shape_record *shape)
{
    ls_shape_record fitted = *shape;
    ls_character_fit_shape(character, &fitted);
    return memcmp((const char *)&fitted, (const char *)shape, sizeof fitted) == 0;
}

ls_result ls_character_check_record(const ls_state *state, ls_section section, const void *record, ls_error *error)
{
    const ls_character_record *character = record;
    const uint32_t shape = find_shape(state, character->body, LS_CHARACTER_SHAPE);
    const ls_ground *ground = &character->ground, none = {0};
    (void)section;
    LS_TRY(ls_character_check_build(&character->build, character->present_height, error));
    if (character->present_height > character->build.height)
        return LS_FAIL(error, LS_ERROR_INVALID, "it is higher than was asked for");
    if (shape == LS_NONE || !ls_character_fits_shape(character, read_shape(state, shape)))
        return LS_FAIL(error, LS_ERROR_INVALID, "its shape is missing, or is not of its size");
    const bool sound = ground->footing == LS_FOOTING_AIR
                           ? memcmp((const char *)ground, (const char *)&none, sizeof none) == 0
                           : ground->key && ground->key != character->body &&
                                 float_abs(vec3_dot(ground->normal, ground->normal) - 1.0f) < 1e-3f;
    return sound ? LS_OK : LS_FAIL(error, LS_ERROR_INVALID, "its ground does not agree with its footing");
}

void ls_character_store(ls_state *state, const ls_character_record *character)
{
    const ls_character_record *old = find_character(state, character->body);
    if (!old || memcmp((const char *)old, (const char *)character, sizeof *old) != 0)
        ls_table_put(&state->tables[LS_SECTION_CHARACTERS], character);
}
