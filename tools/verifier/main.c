#include "puppets/puppets.h"
#include "verifier.h"

#include <inttypes.h>
#include <stdio.h>

static exit_status fail(ls_error *error)
{
    ls_text_make_printable(error->message);
    fflush(stdout);
    fprintf(stderr, "error: %s\n", error->message);
    return error->code == LS_ERROR_DIVERGED ? STATUS_DIFFERENT : STATUS_BAD_INPUT;
}

static void print_artifacts(const char *folder, ls_verification *verification)
{
    for (int i = 0; i < LS_ARTIFACT_COUNT; ++i)
        if (*verification->artifacts[i]) printf("kept %s/%s\n", folder, verification->artifacts[i]);
    if (verification->artifact_error.code != LS_OK) fail(&verification->artifact_error);
}

static exit_status verify(ls_replay *replay, const request *wanted, char *path)
{
    ls_replay_info info = {.size = sizeof info};
    ls_verification verification = {.size = sizeof verification};
    ls_difference difference = {.size = sizeof difference};
    ls_error error;
    ls_replay_get_info(replay, &info);
    ls_replay_set_seek_memory(replay, 0);
    const bool records = wanted->copy || wanted->second_half;
    ls_result result = records ? record_again(replay, &info, wanted, &error)
                               : ls_replay_verify(replay, &wanted->def, &verification, &difference, &error);
    if (result == LS_OK && !records)
        result = puppets_verify(replay, path, &wanted->def, &verification, &difference, &error);
    if (result == LS_OK) {
        const uint64_t steps = records ? info.steps : verification.steps;
        ls_text_make_printable(path);
        printf("%s: ok, %" PRIu64 " step%s%s\n", path, steps, steps == 1 ? "" : "s",
               info.complete ? "" : " (cut short)");
        if (verification.unchecked_game_hashes)
            printf("%s: its game hashes were not checked; only `lockstep diff` and the game can compare them\n", path);
        return STATUS_OK;
    }
    if (!*difference.text || (result != LS_ERROR_DIVERGED && result != LS_ERROR_REVISION)) return fail(&error);
    fputs(difference.text, stdout);
    print_artifacts(wanted->def.artifacts, &verification);
    return result == LS_ERROR_DIVERGED ? STATUS_DIFFERENT : STATUS_OTHER_REVISION;
}

static exit_status verify_files(const request *wanted)
{
    exit_status worst = STATUS_OK;
    for (int i = 0; i < wanted->file_count; ++i) {
        ls_replay *replay = NULL;
        ls_error error;
        const bool opened = ls_replay_open_file(wanted->files[i], NULL, &replay, &error) == LS_OK;
        const exit_status status = opened ? verify(replay, wanted, wanted->files[i]) : fail(&error);
        ls_replay_close(replay);
        worst = worse_status(worst, status);
    }
    return worst;
}

static exit_status serve(const request *wanted)
{
    ls_error error;
    if (wanted->help) {
        fputs(usage, stdout);
    } else if (wanted->list_backends) {
        for (ls_backend backend = LS_BACKEND_SCALAR; ls_backend_name(backend); ++backend)
            if (ls_backend_available(backend)) puts(ls_backend_name(backend));
    } else if (wanted->sample) {
        if (record_sample(&wanted->def, wanted->sample, &error) != LS_OK) return fail(&error);
    } else {
        return verify_files(wanted);
    }
    return STATUS_OK;
}

static exit_status run(int count, char **words)
{
    request wanted;
    ls_error error;
    if (read_arguments(count - 1, words + 1, &wanted, &error) != LS_OK) return fail(&error);
    const exit_status status = serve(&wanted);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    refuse(&error, LS_ERROR_IO, "cannot write to %s", "standard output");
    return fail(&error);
}

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* The words that main would get are in the user's code page, and the library takes UTF-8. */
int wmain(int count, wchar_t **wide);
int wmain(int count, wchar_t **wide)
{
    /* A command line has at most 32,767 UTF-16 units, and each takes at most three bytes. */
    static char text[3 * 32768], *words[32768 / 2];
    int used = 0;
    for (int i = 0; i < count; ++i) {
        words[i] = text + used;
        used += WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, words[i], (int)sizeof text - used, NULL, NULL);
    }
    return (int)run(count, words);
}
#else
int main(int count, char **words)
{
    return (int)run(count, words);
}
#endif
