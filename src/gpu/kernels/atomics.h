/* The only ways in which two threads of one launch may share a word, if either writes it. They order nothing else.
 * Those that commute return nothing, as the value before depends on the order of the threads. */
#pragma once
#include "core/base/scalar.h"

#if defined(__CUDA_ARCH__)
#define LS_ATOMIC(on_device, on_host) on_device
#elif defined(__CUDACC__)
#define LS_ATOMIC(on_device, on_host) 0 /* nvcc's pass for the host, which runs no kernel */
#else
#define LS_ATOMIC(on_device, on_host) on_host
#endif

/* NOLINTBEGIN(readability-non-const-parameter): the built-ins write through them */
LS_KERNEL uint32_t shared_load(const uint32_t *word)
{
    return LS_ATOMIC(*(const volatile uint32_t *)word, __atomic_load_n(word, __ATOMIC_RELAXED));
}

/* For a flag that every writer gives the same value, or a hint that changes no result. */
LS_KERNEL void shared_store(uint32_t *word, uint32_t value)
{
    (void)LS_ATOMIC((*(volatile uint32_t *)word = value), __atomic_store_n(word, value, __ATOMIC_RELAXED));
}

LS_KERNEL void shared_add(uint32_t *word, uint32_t value)
{
    (void)LS_ATOMIC(atomicAdd(word, value), __atomic_fetch_add(word, value, __ATOMIC_RELAXED));
}

/* Modulo 2^64, so it serves for ls_fixed and for hashes. */
LS_KERNEL void shared_add_64(uint64_t *word, uint64_t value)
{
    (void)LS_ATOMIC(atomicAdd((unsigned long long *)word, (unsigned long long)value),
                    __atomic_fetch_add(word, value, __ATOMIC_RELAXED));
}

LS_KERNEL void shared_or(uint32_t *word, uint32_t bits)
{
    (void)LS_ATOMIC(atomicOr(word, bits), __atomic_fetch_or(word, bits, __ATOMIC_RELAXED));
}

/* Writes `value` if the word is `expected`, and returns what it was. For a union-find, whose roots come out the same
 * in any order. */
LS_KERNEL uint32_t shared_replace(uint32_t *word, uint32_t expected, uint32_t value)
{
    return LS_ATOMIC(
        atomicCAS(word, expected, value),
        (__atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED), expected));
}

/* Likewise, for a hash set, whose members come out the same in any order. */
LS_KERNEL uint64_t shared_replace_64(uint64_t *word, uint64_t expected, uint64_t value)
{
    return LS_ATOMIC(
        atomicCAS((unsigned long long *)word, (unsigned long long)expected, (unsigned long long)value),
        (__atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED), expected));
}

/* Returns what it was. For a list that is read as a set, in a later launch. */
LS_KERNEL uint32_t shared_swap(uint32_t *word, uint32_t value)
{
    return LS_ATOMIC(atomicExch(word, value), __atomic_exchange_n(word, value, __ATOMIC_RELAXED));
}
/* NOLINTEND(readability-non-const-parameter) */

LS_KERNEL void shared_min(uint32_t *word, uint32_t value)
{
#if defined(__CUDA_ARCH__)
    atomicMin(word, value);
#else
    for (uint32_t seen = shared_load(word); value < seen;) seen = shared_replace(word, seen, value);
#endif
}

LS_KERNEL void shared_max(uint32_t *word, uint32_t value)
{
#if defined(__CUDA_ARCH__)
    atomicMax(word, value);
#else
    for (uint32_t seen = shared_load(word); value > seen;) seen = shared_replace(word, seen, value);
#endif
}
