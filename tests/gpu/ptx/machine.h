/* What the C that translate.py writes is built on. */
#pragma once
#include "stand_in/parts.h"

#define FLOAT_OF(word) ((ptx_word){.bits = (uint32_t)(word)}.value)
#define BITS_OF(number) ((ptx_word){.value = (number)}.bits)

typedef union ptx_word {
    uint32_t bits;
    float value;
} ptx_word;

typedef enum ptx_space { GENERIC, GLOBAL, LOCAL } ptx_space;

/* The address of the load or store in hand. */
extern _Thread_local void *at;

/* Stops the program where a GPU would fault: misaligned, in another space, or outside the device's buffers. */
void *ptx_reach(uint64_t address, uint32_t size, ptx_space space, bool writes);

float ptx_min(float a, float b);
float ptx_max(float a, float b);
uint64_t ptx_truncate(float value, uint32_t bits, bool is_signed);
uint32_t ptx_permute(uint32_t low, uint32_t high, uint32_t choices);
uint64_t ptx_insert(uint64_t field, uint64_t into, uint64_t first, uint64_t length);

#define PTX_ENTER(name, tag)                                          \
    static void enter_##name(const void *arguments, uint32_t thread)  \
    {                                                                 \
        ls_kernel_##name(&(uint32_t){thread + 1}, arguments, thread); \
    }
#define PTX_ENTRY(name, tag) {#name, size_of_ls_kernel_##name, enter_##name},
#define PTX_ENTER_POINTS(name, tag, grain) PTX_ENTER(points_##name, tag)
#define PTX_POINT_ENTRY(name, tag, grain) PTX_ENTRY(points_##name, tag)

/* Each ends the translation of the file of that name. */
#define PTX_TABLE_OF_KERNELS \
    LS_EACH_KERNEL(PTX_ENTER) const kernel_entry stand_in_kernels[] = {LS_EACH_KERNEL(PTX_ENTRY)};
#define PTX_TABLE_OF_POINT_KERNELS         \
    LS_EACH_POINT_KERNEL(PTX_ENTER_POINTS) \
    const kernel_entry stand_in_point_kernels[] = {LS_EACH_POINT_KERNEL(PTX_POINT_ENTRY)};
