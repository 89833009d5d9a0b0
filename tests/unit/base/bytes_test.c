#include "core/base/bytes.h"
#include "support/suite.h"

static const unsigned char encoded[] = {8, 7, 6, 5, 4, 3, 2, 1, 0xef, 0xcd, 0xab, 0, 0, 0xc0, 0xbf, 3, 'a', '.', '1'};

START_TEST(values_are_written_little_endian)
{
    ls_writer writer = {0};
    ls_write_uint(&writer, 0x0102030405060708, 8);
    ls_write_uint(&writer, 0x89abcdef, 3);
    ls_write_float(&writer, -1.5f);
    ls_write_bytes(&writer, NULL, 0);
    ls_write_name(&writer, "a.1");
    ck_assert(!writer.failed);
    ck_assert_uint_eq(writer.bytes.count, sizeof encoded);
    ck_assert_mem_eq(writer.bytes.items, encoded, sizeof encoded);
    ls_writer_free(&writer);
}
END_TEST

START_TEST(reading_succeeds_only_when_every_byte_is_there)
{
    const size_t size = (size_t)_i;
    ls_reader reader = ls_reader_of(encoded, size);
    char name[256];
    ck_assert_uint_eq(ls_read_uint(&reader, 8), size >= 8 ? 0x0102030405060708 : 0);
    ck_assert_uint_eq(ls_read_uint(&reader, 3), size >= 11 ? 0xabcdef : 0);
    ck_assert(ls_read_float(&reader) == (size >= 15 ? -1.5f : 0.0f));
    ls_read_name(&reader, name);
    ck_assert_str_eq(name, size == sizeof encoded ? "a.1" : "");
    ck_assert(reader.failed == (size < sizeof encoded));
}
END_TEST

START_TEST(a_name_that_is_unsafe_to_print_fails_the_reader)
{
    const unsigned char unsafe[] = {0, 0x1b, ' ', 'A', 0xff};
    for (size_t i = 0; i < sizeof unsafe; ++i) {
        const unsigned char bytes[] = {3, 'a', unsafe[i], 'b'};
        ls_reader reader = ls_reader_of(bytes, sizeof bytes);
        char name[256];
        ls_read_name(&reader, name);
        ck_assert(reader.failed && name[0] == '\0');
    }
}
END_TEST

static void *refuse(void *context, size_t size)
{
    (void)context;
    (void)size;
    return NULL;
}

START_TEST(a_writer_remembers_that_memory_was_refused)
{
    ls_allocator allocator = {.allocate = refuse};
    ls_writer writer = {.allocator = &allocator};
    ls_write_uint(&writer, 1, 4);
    allocator.allocate = NULL;
    ck_assert_ptr_null(ls_write_space(&writer, 1));
    ck_assert(writer.failed && writer.bytes.count == 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, values_are_written_little_endian);
    tcase_add_loop_test(tests, reading_succeeds_only_when_every_byte_is_there, 0, sizeof encoded + 1);
    tcase_add_test(tests, a_name_that_is_unsafe_to_print_fails_the_reader);
    tcase_add_test(tests, a_writer_remembers_that_memory_was_refused);
}
