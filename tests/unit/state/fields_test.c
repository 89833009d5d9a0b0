#include "support/chaos.h"
#include "support/expect.h"
#include "support/worlds.h"

#include "core/state/portable.h"
#include "core/world/world.h"

static void expect_covered(const ls_layout *layout)
{
    size_t end = 0;
    for (uint32_t i = 0; i < layout->field_count; ++i) {
        ck_assert_msg(layout->fields[i].offset == end, "%s has a gap before %s", layout->name, layout->fields[i].name);
        end += ls_field_size(&layout->fields[i]);
    }
    ck_assert_msg(end == layout->size && end <= LS_MAX_RECORD_SIZE, "%s is not covered to its end", layout->name);
}

START_TEST(every_table_covers_its_struct_with_no_padding)
{
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section) expect_covered(ls_section_layout(section));
    for (uint32_t type = 0; type < ls_command_type_count(); ++type) expect_covered(ls_command_layout(type));
    ck_assert_uint_le(sizeof(ls_contact_record), 192);
}
END_TEST

static void flip(ls_table *table, uint32_t id, uint32_t byte, uint32_t bit)
{
    ((unsigned char *)ls_table_write(table, id))[byte] ^= (unsigned char)(1U << bit);
}

START_TEST(changing_any_bit_of_any_field_changes_its_sections_hash_alone)
{
    chaos source = chaos_create(1);
    source.deformed = _i >= LS_SECTION_DEFORMABLES;
    ls_world *world = new_world();
    for (int step = 0; step < 2000 && (step < 80 || !world->state.tables[_i].count); ++step) {
        if (step) run_steps(world, 1);
        chaos_apply(&source, world);
    }
    const uint64_t whole = ls_world_hash(world), part = ls_world_section_hash(world, (uint32_t)_i);
    ls_table *table = &world->state.tables[_i];
    ck_assert_uint_gt(table->count, 0);
    for (const ls_field *field = table->layout->fields; field < table->layout->fields + table->layout->field_count;
         ++field)
        for (uint32_t bit = 0; bit < 8 * ls_field_size(field); ++bit) {
            const uint32_t id = table->id_at[(field->offset + bit) % table->count];
            flip(table, id, field->offset + bit / 8, bit % 8);
            const uint64_t changed = ls_world_section_hash(world, (uint32_t)_i);
            if (changed == part) ck_abort_msg("the hash misses bit %u of %s.%s", bit, table->layout->name, field->name);
            EXPECT(ls_world_hash(world) - changed == whole - part);
            flip(table, id, field->offset + bit / 8, bit % 8);
            EXPECT(ls_world_hash(world) == whole);
        }
    ls_world_destroy(world);
    chaos_destroy(&source);
}
END_TEST

START_TEST(an_empty_section_adds_nothing_to_the_hash)
{
    ls_world *world = new_world();
    ck_assert_uint_eq(ls_world_hash(world), ls_world_section_hash(world, LS_SECTION_SETTINGS));
    ls_body_def def = ls_body_default();
    def.key = 5;
    const uint64_t empty = ls_world_hash(world);
    add_solid(world, def, unit_cube());
    ck_assert_uint_ne(ls_world_hash(world), empty);
    must(ls_body_destroy(world, (ls_body){5}));
    ck_assert_uint_eq(ls_world_hash(world), empty);
    ls_world_destroy(world);
}
END_TEST

typedef struct older {
    uint32_t key;
    float weight;
} older;

typedef struct newer {
    uint32_t key;
    uint32_t added;
    float weight;
} newer;

START_TEST(a_stored_record_is_mapped_by_field_name)
{
    static const ls_field older_fields[] = {LS_FIELD(older, key, U32), LS_FIELD(older, weight, FLOAT)};
    static const ls_field newer_fields[] = {LS_FIELD(newer, key, U32), LS_FIELD(newer, added, U32),
                                            LS_FIELD(newer, weight, FLOAT)};
    const ls_layout then = LS_LAYOUT("things", older, older_fields, 1),
                    now = LS_LAYOUT("things", newer, newer_fields, 1);
    ls_writer writer = {0};
    ls_layout_write(&writer, &then);
    ck_assert_uint_eq(writer.bytes.count, ls_layout_written_size(&then));
    ls_reader reader = ls_reader_of(writer.bytes.items, writer.bytes.count);
    ls_stored_layout stored;
    ls_mapping mapping;
    must(ls_layout_read(&reader, &stored, NULL));
    must(ls_mapping_make(&stored.layout, &now, &mapping, NULL));
    const unsigned char bytes[] = {1, 2, 0, 0, 0, 0, 0xc0, 0x3f};
    newer record = {.added = 77};
    ls_mapping_decode(&mapping, bytes, &record);
    ck_assert(record.key == 0x201 && record.added == 77 && record.weight == 1.5f);

    ls_error error;
    ck_assert_int_eq(ls_mapping_make(&now, &then, &mapping, &error), LS_ERROR_UNSUPPORTED);
    ck_assert_ptr_nonnull(strstr(error.message, "things.added"));
    ls_writer_free(&writer);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_table_covers_its_struct_with_no_padding);
    tcase_add_loop_test(tests, changing_any_bit_of_any_field_changes_its_sections_hash_alone, 0, LS_SECTION_COUNT);
    tcase_add_test(tests, an_empty_section_adds_nothing_to_the_hash);
    tcase_add_test(tests, a_stored_record_is_mapped_by_field_name);
}
