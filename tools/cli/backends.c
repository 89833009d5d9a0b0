#include "print.h"

static exit_status list_backends(const command_line *line)
{
    (void)line;
    for (ls_backend backend = LS_BACKEND_SCALAR; ls_backend_name(backend); ++backend)
        if (ls_backend_available(backend)) puts(ls_backend_name(backend));
    return STATUS_OK;
}

const cli_command backends_command = {
    .name = "backends",
    .summary = "List the back ends that work on this machine",
    .operands = "",
    .details = "Prints a name a line, for --backend. All of them give the same bits.\n",
    .run = list_backends,
};
