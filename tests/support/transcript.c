#include "support/transcript.h"

#include "support/expect.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void transcript_add(transcript *to, const char *what, uint64_t value, const char *message)
{
    if (!to) return;
    if (to->count == to->capacity) {
        to->capacity = 2 * to->capacity + 64;
        transcript_line *grown = realloc(to->lines, to->capacity * sizeof *grown);
        EXPECT(grown);
        to->lines = grown;
    }
    transcript_line *line = &to->lines[to->count++];
    line->what = what;
    line->value = value;
    line->message[0] = 0;
    strncat(line->message, message, sizeof line->message - 1);
}

bool transcripts_agree(const transcript *a, const transcript *b, char *text, size_t size)
{
    static const transcript_line none = {.what = "nothing"};
    for (uint32_t i = 0; i < a->count || i < b->count; ++i) {
        const transcript_line *x = i < a->count ? &a->lines[i] : &none, *y = i < b->count ? &b->lines[i] : &none;
        if (x->what == y->what && x->value == y->value && strcmp(x->message, y->message) == 0) continue;
        (void)snprintf(text, size, "answer %u is %s 0x%" PRIx64 " \"%s\", and in the twin %s 0x%" PRIx64 " \"%s\"", i,
                       x->what, x->value, x->message, y->what, y->value, y->message);
        return false;
    }
    return true;
}
