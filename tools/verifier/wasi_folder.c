/* WASI passes no working folder, so a program that run-wasi.mjs starts finds it in PWD. */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <unistd.h>

__attribute__((constructor)) static void enter_working_folder(void)
{
    const char *folder = getenv("PWD");
    if (folder) chdir(folder);
}
