/* What cooking found and changed, as named values that can be printed as text or as JSON. */
#pragma once
#include <lockstep/lockstep.h>

enum { REPORT_MAX_ITEMS = 40, REPORT_MAX_WARNINGS = 4, REPORT_MAX_NUMBERS = 4 };

typedef struct report_item {
    const char *name; /* lower case, with underscores */
    const char *unit; /* NULL for a count */
    double numbers[REPORT_MAX_NUMBERS];
    uint32_t count;
} report_item;

/* Start with all zero. Names, units and warnings are constants. */
typedef struct cook_report {
    report_item items[REPORT_MAX_ITEMS];
    const char *warnings[REPORT_MAX_WARNINGS];
    char *materials[LS_HOLE]; /* their names, by number */
    uint32_t item_count, warning_count, material_count;
} cook_report;

void report_count(cook_report *report, const char *name, uint64_t count);
void report_number(cook_report *report, const char *name, float number, const char *unit);
void report_vector(cook_report *report, const char *name, ls_vec3 vector, const char *unit);
void report_rotation(cook_report *report, const char *name, ls_quat rotation);
void report_warning(cook_report *report, const char *warning);
void report_repairs(cook_report *report, const ls_solid_mesh_repairs *repairs);
/* Adds its counts and bounds, and returns the name of its kind. */
const char *report_asset(cook_report *report, const ls_asset *asset);
void report_free(cook_report *report);
