#include "whole_file.h"

#include <sys/stat.h>

static int read_all(FILE *file, size_t limit, char **bytes, size_t *size)
{
    struct stat about;
    if (fstat(fileno(file), &about) != 0) return errno;
    if ((unsigned long long)about.st_size >= limit) return EFBIG;
    for (size_t capacity = (size_t)about.st_size + (1 << 16); *size < limit; capacity *= 2) {
        if (capacity > limit) capacity = limit;
        char *grown = realloc(*bytes, capacity);
        if (!grown) return ENOMEM;
        *bytes = grown;
        *size += fread(grown + *size, 1, capacity - *size, file);
        if (*size == capacity) continue;
        grown[*size] = '\0';
        return ferror(file) ? errno : 0;
    }
    return EFBIG;
}

int read_whole_file(const char *path, size_t limit, char **bytes, size_t *size)
{
    *bytes = NULL;
    *size = 0;
    FILE *file = fopen(path, "rb");
    if (!file) return errno;
    const int problem = read_all(file, limit, bytes, size);
    fclose(file);
    return problem;
}
