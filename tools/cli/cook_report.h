/* Prints what was cooked, and describes asset files. */
#pragma once
#include "command.h"
#include "cooking/cook.h"

/* As JSON or as text, which starts with `title`. `asset` may be NULL, and is described after the report's own items. */
void print_cook_report(const command_line *line, const char *title, const char *kind, const ls_asset *asset,
                       cook_report *report);

exit_status describe_asset_file(const command_line *line, const char *path);
