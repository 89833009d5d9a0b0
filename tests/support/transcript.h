/* All that a world answered its caller: results, messages, contacts and hits. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct transcript_line {
    const char *what;
    uint64_t value;
    char message[200];
} transcript_line;

/* It starts all zero. The caller frees `lines`. */
typedef struct transcript {
    transcript_line *lines;
    uint32_t count, capacity;
} transcript;

/* `what` must last. A NULL transcript is ignored. */
void transcript_add(transcript *to, const char *what, uint64_t value, const char *message);
/* If they differ, says where first. */
bool transcripts_agree(const transcript *a, const transcript *b, char *text, size_t size);
