/* A section's hash is the sum of the XXH3 of each record's little-endian bytes, times twice its number plus one. */
#pragma once
#include "core/state/state.h"

#include <lockstep/jobs.h>

uint64_t ls_state_section_hash(ls_state *state, ls_section section, const ls_job_system *jobs);

/* The sum of their XXH3s. */
uint64_t ls_hash_records(const ls_layout *layout, const void *records, uint32_t count);

/* Spares the hashing of `count` records from slot `first` on. `sums[i]` is that sum for the first i of them. */
void ls_table_take_hashes(ls_table *table, uint32_t first, uint32_t count, const uint64_t *sums);
