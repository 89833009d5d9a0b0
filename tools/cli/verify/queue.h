/* Checks a list of files on --jobs threads, and hands the results over in the list's order. */
#pragma once
#include "check.h"

/* Called once for each file, on any of the threads but on one at a time. */
typedef void result_handler(void *context, const checked_file *file);

/* False, with nothing checked, if memory runs out. */
bool check_in_order(const command_line *line, const file_list *list, result_handler *handle, void *context);
