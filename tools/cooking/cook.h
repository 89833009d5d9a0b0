/* From a model or a height map in a file to an asset or a fitted shape, for `lockstep cook` and for scene files. */
#pragma once
#include "report.h"
#include "tables.h"

/* What a kind is cooked from. */
enum {
    COOK_TRIANGLES = 1,
    COOK_POINTS = 2, /* the vertices of a model, which need not have faces */
    COOK_HEIGHTS = 4,
    COOK_MODELS = COOK_TRIANGLES | COOK_POINTS
};

enum { COOK_MAX_PARTS = 3, COOK_MAX_CHOICES = 4 };

typedef enum cook_option_id {
#define AS_ID(name, ...) COOK_##name,
    COOK_OPTIONS(AS_ID)
#undef AS_ID
        COOK_OPTION_COUNT
} cook_option_id;

#define COOK_BIT(name) (1U << COOK_##name)

typedef struct cook_option {
    const char *name, *flag;
    const char *choices[COOK_MAX_CHOICES + 1]; /* if it has any, its value is an index here */
    double least, most, fallback;
    uint32_t parts;  /* it takes one number for all of them, or this many; 0 if it is always one */
    unsigned inputs; /* every kind that is cooked from these takes it */
    bool whole, is_text;
} cook_option;

extern const cook_option cook_options[COOK_OPTION_COUNT];

typedef struct cook_kind cook_kind;

/* Start with all zero. */
typedef struct cook_request {
    const char *path;
    const cook_kind *kind; /* NULL for the file's default */
    unsigned given;        /* COOK_BIT of each option that is set */
    double values[COOK_OPTION_COUNT][COOK_MAX_PARTS];
    const char *texts[COOK_OPTION_COUNT];
} cook_request;

typedef struct cook_result {
    const cook_kind *kind;
    ls_asset *asset;    /* NULL for a fitted shape */
    ls_shape_def shape; /* the fitted one */
    cook_report report;
} cook_result;

typedef struct cook_job {
    const cook_request *request;
    ls_mesh_def mesh;                 /* scaled and upright; cleaned for COOK_TRIANGLES, and only vertices for points */
    const uint32_t *source_triangles; /* each triangle's number in the file */
    ls_height_field_def heights;
    cook_result *result;
    ls_error *error;
} cook_job;

struct cook_kind {
    const char *name;
    unsigned input;
    unsigned options; /* COOK_BIT of those that it takes beyond its input's */
    ls_result (*cook)(const cook_job *job);
};

#define AS_DECLARATION(name) extern const cook_kind cook_##name##_kind;
COOK_KINDS(AS_DECLARATION)
#undef AS_DECLARATION

/* Both end in NULL. */
extern const cook_kind *const cook_kinds[];
extern const char *const cook_kind_names[];

/* Takes `count` numbers, or the index of a choice. False if they are not what cook_expected describes. */
bool cook_set(cook_request *request, cook_option_id option, const double *values, uint32_t count);
/* Keeps the pointer. */
void cook_set_text(cook_request *request, cook_option_id option, const char *text);
/* Such as "a whole number from 4 to 255". */
void cook_expected(cook_option_id option, char *text, size_t size);
double cook_value(const cook_request *request, cook_option_id option, uint32_t part);

/* In either case of letters. `extension` has its dot, and `path` may be NULL. */
bool has_extension(const char *path, const char *extension);
/* Whether the extension is that of a model or a height map. */
bool cook_reads(const char *path);

/* Messages start with the path. Free the result whether or not this fails. */
ls_result cook_file(const cook_request *request, cook_result *result, ls_error *error);
void cook_result_free(cook_result *result);

/* Loads a file that `lockstep cook` wrote. Messages start with the path. */
ls_result load_asset_file(const char *path, ls_asset **asset, ls_error *error);
/* Whether it is an ordinary file that starts as an asset does. */
bool is_asset_file(const char *path);
