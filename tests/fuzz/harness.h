/* What the fuzz targets share. A broken promise aborts, which libFuzzer reports with the input. */
#pragma once
#include <lockstep/lockstep.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

_Noreturn void fuzz_fail(const char *condition, const char *file, int line);
#define HOLDS(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))

/* Text for a terminal: valid UTF-8 with no control characters but newlines. */
void check_printable(const char *text);
/* A failure has its code in the error, and a message. Passes the result on. */
ls_result checked(ls_result result, const ls_error *error);

/* Keeps large blocks for reuse. ASan would map and unmap zstd's for every input, which takes half of the time. */
extern const ls_allocator recycler;

/* On the scalar back end, the only one with coverage counters. */
ls_world *new_fuzz_world(ls_settings settings);

/* Reads, queries and draws a world, and steps it beside a copy that went through a portable snapshot. The two must
 * agree though their back ends and broad phases differ, and every state reached must be one that loads. */
void exercise(ls_world *world);
