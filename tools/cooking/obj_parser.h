/* tinyobjloader, for C. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* Each is told how much of the text has been read, which is up to the end of its line, and returns false to stop. */
typedef struct obj_listener {
    void *context;
    bool (*vertex)(void *context, size_t read);
    bool (*face)(void *context, size_t read, const int *vertices, size_t count); /* numbered as in the file */
    bool (*material)(void *context, size_t read);
    bool (*object)(void *context, size_t read);
    bool (*group)(void *context, size_t read);
} obj_listener;

#ifdef __cplusplus
extern "C"
#endif
    /* Opens no material library. False if memory ran out. */
    bool
    obj_parse(char *text, size_t size, const obj_listener *listener);
