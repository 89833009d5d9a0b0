#include "forge.h"
#include "support/stride.h"

enum { STEPS = 6 };

static recording small_file(uint32_t trace)
{
    ls_recorder_def def = keyframes_every(5);
    def.trace = trace;
    return record_game(def, 0, STEPS);
}

static void flip(recording made, size_t bit)
{
    made.bytes[bit / 8] ^= (unsigned char)(1U << bit % 8);
}

START_TEST(a_file_cut_at_any_byte_verifies_as_far_as_it_is_whole)
{
    const recording whole = small_file(0);
    uint64_t steps = 0, lengths_seen = 1;
    bool opened = false;
    for (size_t size = 0; size < whole.size; size += stride(7)) {
        const recording cut = copy_of(whole.bytes, size);
        ls_replay_info info;
        const ls_result result = verify_bytes(cut.bytes, size, &info);
        opened = opened || result == LS_OK;
        EXPECT(result == (opened ? LS_OK : LS_ERROR_DAMAGED) && !info.complete);
        EXPECT(info.steps == steps || info.steps == steps + 1);
        lengths_seen += info.steps - steps;
        steps = info.steps;
        free(cut.bytes);
    }
    ck_assert_uint_eq(lengths_seen, STEPS + 1);
    free(whole.bytes);
}
END_TEST

START_TEST(any_flipped_bit_in_a_finished_file_is_damage)
{
    const recording made = small_file(0);
    for (size_t bit = 0; bit < 8 * made.size; bit += stride(7)) {
        flip(made, bit);
        EXPECT(verify_bytes(made.bytes, made.size, NULL) == LS_ERROR_DAMAGED);
        flip(made, bit);
    }
    ck_assert_uint_eq(verified(made).steps, STEPS);
    free(made.bytes);
}
END_TEST

/* A flip can hit a bit that zstd ignores, or make a length reach past the end, which reads as a cut. */
START_TEST(a_flipped_bit_in_an_unfinished_file_is_never_a_desync)
{
    const recording made = small_file(0);
    const size_t size = made.size - LS_TRAILER_SIZE;
    size_t tried = 0, refused = 0, partly_read = 0;
    for (size_t at = 0; at < size; at += stride(7), ++tried) {
        flip(made, 8 * at + at % 8);
        ls_replay_info info;
        const ls_result result = verify_bytes(made.bytes, size, &info);
        EXPECT(result == LS_OK || result == LS_ERROR_DAMAGED || result == LS_ERROR_UNSUPPORTED);
        EXPECT(!info.complete && (result != LS_OK || !info.damaged));
        refused += result != LS_OK;
        partly_read += info.damaged && info.steps > 0;
        flip(made, 8 * at + at % 8);
    }
    ck_assert_uint_gt(refused, tried * 9 / 10);
    ck_assert_uint_gt(partly_read, 0);
    free(made.bytes);
}
END_TEST

static size_t bytes_up_to_the_first_step(recording made)
{
    size_t size = made.size;
    for (ls_replay_info info; verify_bytes(made.bytes, size - 16, &info) == LS_OK && info.steps > 0;) size -= 16;
    return size;
}

START_TEST(bytes_added_or_removed_are_damage_but_a_tail_of_zeros_is_a_cut)
{
    const recording made = small_file(0);
    static unsigned char bytes[1 << 16];
    ck_assert_uint_le(2 * made.size, sizeof bytes);
    memcpy(bytes, made.bytes, made.size);
    ck_assert_int_eq(verify_bytes(bytes, made.size + 1, NULL), LS_ERROR_DAMAGED);
    memcpy(bytes + made.size, made.bytes, made.size);
    ck_assert_int_eq(verify_bytes(bytes, 2 * made.size, NULL), LS_ERROR_DAMAGED);
    memmove(bytes + made.size / 2, bytes + made.size / 2 + 1, made.size);
    ck_assert_int_eq(verify_bytes(bytes, made.size - 1, NULL), LS_ERROR_DAMAGED);
    const size_t first = bytes_up_to_the_first_step(made), last = made.size - 200;
    ck_assert_uint_lt(first, last);
    for (size_t kept = first; kept < last; kept += 13) {
        memset(bytes, 0, 2 * made.size);
        memcpy(bytes, made.bytes, kept);
        ls_replay_info info;
        EXPECT(verify_bytes(bytes, 2 * made.size, &info) == LS_OK && !info.complete && info.steps > 0);
    }
    free(made.bytes);
}
END_TEST

static ls_result open_compressed(const void *stream, size_t size, ls_error *error)
{
    unsigned char file[256];
    ls_replay *replay = NULL;
    return ls_replay_open_memory(file, ZSTD_compress(file, sizeof file, stream, size, 1), "x", NULL, &replay, error);
}

START_TEST(what_is_no_replay_of_this_version_is_refused_by_name)
{
    ls_error error;
    ls_replay *replay = NULL;
    ck_assert_int_eq(ls_replay_open_memory("{}", 2, "a\x1b.json", NULL, &replay, &error), LS_ERROR_DAMAGED);
    EXPECT_TEXT(error.message, "a?.json: not a Lockstep replay");
    ck_assert_int_eq(open_compressed("hello, and more of it", 21, &error), LS_ERROR_DAMAGED);
    ck_assert_int_eq(open_compressed("LSREPLAY\2\0\0\0", 12, &error), LS_ERROR_UNSUPPORTED);
    EXPECT_TEXT(error.message, "format version 2");
    ck_assert_int_eq(open_compressed("LSREPLAY\1\0\0\0\x81\x80\x80\x80\1", 17, &error), LS_ERROR_DAMAGED);
    EXPECT_TEXT(error.message, "not from 1 to 268435456");
    ck_assert_int_eq(ls_replay_open_file("no-such-file.lsr", NULL, &replay, &error), LS_ERROR_IO);
    EXPECT_TEXT(error.message, "no-such-file.lsr: cannot open");
}
END_TEST

typedef struct corruption {
    size_t skip; /* bytes of records before the one to change */
    unsigned char flips;
    bool done;
    uint32_t kind;
} corruption;

static void corrupt(void *context, uint32_t kind, ls_writer *encoded)
{
    corruption *fault = context;
    if (fault->done) return;
    fault->done = fault->skip < encoded->bytes.count;
    fault->kind = kind;
    if (fault->done)
        encoded->bytes.items[fault->skip] ^= fault->flips;
    else
        fault->skip -= encoded->bytes.count;
}

static bool is_printable(const char *text)
{
    for (; *text; ++text)
        if ((unsigned char)*text < ' ' && *text != '\n') return false;
    return true;
}

static void use_every_way(recording made, ls_replay *original)
{
    ls_replay *replay = NULL;
    ls_player *player = NULL;
    ls_error error = {0};
    ls_difference difference = {.size = sizeof difference};
    if (ls_replay_open_memory(made.bytes, made.size, NULL, NULL, &replay, &error) == LS_OK) {
        ls_replay_diff(original, replay, NULL, &difference, &error);
        if (ls_player_create(replay, NULL, &player, &error) == LS_OK) ls_player_seek(player, 3, &error);
    }
    for (uint32_t i = 0; player && ls_player_command(player, i); ++i)
        EXPECT(is_printable(ls_player_command(player, i)));
    EXPECT(is_printable(error.message) && is_printable(difference.text));
    ls_player_destroy(player);
    ls_replay_close(replay);
}

/* Other commands or hashes make a replay of something else. Other states or assets contradict the file's own hashes. */
START_TEST(corrupt_content_behind_valid_checksums_is_handled)
{
    const recording original = small_file(1);
    ls_replay *reference = open_recording(original, "original");
    size_t tried = 0, refused = 0;
    for (size_t at = 0;; at += 11 * stride(7), ++tried) {
        corruption fault = {.skip = at, .flips = (unsigned char)(tried % 9 == 8 ? 0xff : 1U << tried % 9)};
        const recording made = forge(original, corrupt, &fault);
        const ls_result result = verify_bytes(made.bytes, made.size, NULL);
        use_every_way(made, reference);
        if (tried % 4 == 0) verify_bytes(made.bytes, made.size - LS_TRAILER_SIZE, NULL);
        free(made.bytes);
        if (!fault.done) break;
        if (fault.kind == LS_KIND_ASSET) EXPECT(result == LS_ERROR_DAMAGED || result == LS_ERROR_UNSUPPORTED);
        if (fault.kind == LS_KIND_HASH) EXPECT(result != LS_OK);
        if (fault.kind == LS_KIND_KEYFRAME || fault.kind == LS_KIND_TRACE || fault.kind == LS_KIND_INDEX)
            EXPECT(result != LS_ERROR_DIVERGED);
        refused += result != LS_OK;
    }
    ck_assert_uint_gt(refused, tried / 2);
    ls_replay_close(reference);
    free(original.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_file_cut_at_any_byte_verifies_as_far_as_it_is_whole);
    tcase_add_test(tests, any_flipped_bit_in_a_finished_file_is_damage);
    tcase_add_test(tests, a_flipped_bit_in_an_unfinished_file_is_never_a_desync);
    tcase_add_test(tests, bytes_added_or_removed_are_damage_but_a_tail_of_zeros_is_a_cut);
    tcase_add_test(tests, what_is_no_replay_of_this_version_is_refused_by_name);
    tcase_add_test(tests, corrupt_content_behind_valid_checksums_is_handled);
}
