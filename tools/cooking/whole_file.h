#pragma once
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* Reads to the end rather than asking the size, so that pipes work, and puts a zero after the bytes. Returns an errno
 * value: EFBIG for `limit` bytes or more. Free `*bytes` in any case. */
int read_whole_file(const char *path, size_t limit, char **bytes, size_t *size);
