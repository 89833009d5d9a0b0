/* All that a page and an engine know of each other. docs/viewer-engine.md gives each call's reply.
 *
 * Pages must work with the engines of earlier releases, so a released call or value never changes its meaning. */
#pragma once
#include <stdint.h>

#define EXPORT(name) __attribute__((export_name(#name))) name
#define IMPORT(name) __attribute__((import_module("lockstep"), import_name(#name))) reply_##name

enum { INTERFACE_VERSION = 1, ARGUMENT_SIZE = 1024 };

/* A call replies with named values. A name that is given several times makes a list. Names are static. */
void IMPORT(number)(const char *name, double value);
void IMPORT(text)(const char *name, const char *text);
void IMPORT(bytes)(const char *name, const void *bytes, uint32_t size);

typedef struct recording recording;
typedef struct cursor cursor;

void EXPORT(engine_about)(void);
/* Where the page puts the one text that a call takes, with its NUL. */
char *EXPORT(engine_argument)(void);

/* Named by the argument. */
recording *EXPORT(recording_new)(void);
/* Adds `size` bytes for the page to fill. */
void *EXPORT(recording_space)(recording *self, uint32_t size);
/* Reads what has been added. `ended` is 1 if no more will come. */
void EXPORT(recording_read)(recording *self, uint32_t ended);
void EXPORT(recording_diff)(recording *a, recording *b);

/* With `checks` 1 it simulates and compares every step; with 0 it shows what the file has, where it has it. */
cursor *EXPORT(cursor_new)(recording *source, uint32_t checks);
/* Positions count a recording's states from 0, in the order in which they were reached. */
void EXPORT(cursor_seek)(cursor *self, double position);
void EXPORT(cursor_explain)(cursor *self);
void EXPORT(cursor_measure)(cursor *self);
void EXPORT(cursor_frame)(cursor *self);
/* The argument is a section's name and the key's parts, with spaces between them. */
void EXPORT(cursor_record)(cursor *self);
void EXPORT(cursor_triangles)(cursor *self, uint64_t body, uint32_t shape);
/* The argument names the overlay. */
void EXPORT(cursor_lines)(cursor *self, double x, double y, double z);
