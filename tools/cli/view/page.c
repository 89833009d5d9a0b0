#include "page.h"
#include "../print.h"

#include <b64/cencode.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif

extern char **environ; /* NOLINT(readability-redundant-declaration): POSIX has it in no header */

enum { PIECE_SIZE = 1 << 14 };

/* An installed program is in PREFIX/bin, and a built one in build/PRESET, so one rule serves both. */
static void viewer_folder(char folder[PATH_SIZE])
{
    char program[PATH_SIZE] = "/proc/self/exe";
#ifdef __APPLE__
    uint32_t size = sizeof program;
    _NSGetExecutablePath(program, &size);
#endif
    char *path = realpath(program, NULL);
    for (int i = 0; i < 2 && path && strrchr(path, '/'); ++i) *strrchr(path, '/') = '\0';
    const char *chosen = getenv("LOCKSTEP_VIEWER");
    if (chosen && *chosen)
        snprintf(folder, PATH_SIZE, "%s", chosen);
    else
        snprintf(folder, PATH_SIZE, "%s/share/lockstep", path ? path : "..");
    free(path);
}

static exit_status check_engine(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) return fail("%s: cannot read the engine: %s", path, strerror(errno));
    char magic[4];
    const bool is_module = fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, "\0asm", sizeof magic) == 0;
    fclose(file);
    return is_module ? STATUS_OK : fail("%s is not WebAssembly; an engine is a release's engine.wasm", path);
}

exit_status find_viewer(const char *chosen_engine, page_parts *parts)
{
    char folder[PATH_SIZE];
    viewer_folder(folder);
    snprintf(parts->html, PATH_SIZE, "%.4000s/viewer.html", folder);
    if (chosen_engine)
        snprintf(parts->engine, PATH_SIZE, "%s", chosen_engine);
    else
        snprintf(parts->engine, PATH_SIZE, "%.4000s/engine.wasm", folder);
    if (access(parts->html, R_OK) == 0) return check_engine(parts->engine);
    return fail("the viewer is not built: there is no %s. Run scripts/build-viewer in Lockstep's source, which needs "
                "Node and clang 19; then install again, or set LOCKSTEP_VIEWER to the folder that it names",
                parts->html);
}

/* Encodes `size` bytes, and with fewer than PIECE_SIZE ends the text. */
static void write_base64(FILE *page, const char *bytes, size_t size, base64_encodestate *state)
{
    char text[2 * PIECE_SIZE];
    size_t length = (size_t)base64_encode_block(bytes, (int)size, text, state);
    if (size < PIECE_SIZE) length += (size_t)base64_encode_blockend(text + length, state);
    (void)!fwrite(text, 1, length, page);
}

static exit_status copy_file(FILE *page, const char *path, bool as_base64)
{
    FILE *file = fopen(path, "rb");
    if (!file) return fail("%s: cannot read it: %s", path, strerror(errno));
    base64_encodestate state;
    base64_init_encodestate(&state);
    char piece[PIECE_SIZE];
    for (size_t size = PIECE_SIZE; size == PIECE_SIZE;) {
        size = fread(piece, 1, sizeof piece, file);
        if (as_base64)
            write_base64(page, piece, size, &state);
        else
            (void)!fwrite(piece, 1, size, page);
    }
    const exit_status status = ferror(file) ? fail("%s: cannot read it: %s", path, strerror(errno)) : STATUS_OK;
    fclose(file);
    return status;
}

/* Without the folders, which are no business of whoever is sent the page. */
static const char *last_part(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* Two replays of one name keep as many folders as tell them apart. */
static const char *shown_name(const page_parts *parts, int index)
{
    const char *path = parts->replays[index], *other = parts->replays[parts->replay_count - 1 - index];
    const char *name = last_part(path);
    if (strcmp(path, other) == 0 || strcmp(name, last_part(other)) != 0) return name;
    for (other = last_part(other); name > path && other > parts->replays[1 - index] && name[-1] == other[-1]; --other)
        --name;
    while (name > path && name[-1] != '/') --name;
    return name;
}

/* The name is encoded too, so that no byte of the user's is ever markup. */
static void open_element(FILE *page, const char *role, const char *name)
{
    fprintf(page, "<script type=\"application/octet-stream\" data-role=\"%s\" data-name=\"", role);
    base64_encodestate state;
    base64_init_encodestate(&state);
    write_base64(page, name, strnlen(name, PATH_SIZE), &state);
    fputs("\">\n", page);
}

static void embed_side(FILE *page, const char *name, const ls_desync_side *side)
{
    open_element(page, "replay", name);
    base64_encodestate state;
    base64_init_encodestate(&state);
    for (size_t at = 0; at <= side->size; at += PIECE_SIZE)
        write_base64(page, (const char *)side->bytes + at,
                     side->size - at < PIECE_SIZE ? (size_t)side->size - at : PIECE_SIZE, &state);
    fputs("</script>\n", page);
}

static exit_status embed(FILE *page, const char *role, const char *name, const char *path)
{
    open_element(page, role, name);
    const exit_status status = path ? copy_file(page, path, true) : STATUS_OK;
    fputs("</script>\n", page);
    return status;
}

exit_status write_page(FILE *page, const page_parts *parts)
{
    exit_status status = copy_file(page, parts->html, false);
    if (status == STATUS_OK) status = embed(page, "engine", "", parts->engine);
    if (status == STATUS_OK && parts->live) status = embed(page, "live", "", NULL);
    for (int i = 0; i < 2 && parts->report && status == STATUS_OK; ++i)
        embed_side(page, parts->report->names[i], &parts->report->sides[i]);
    for (int i = 0; i < parts->replay_count && !parts->report && status == STATUS_OK; ++i)
        status = embed(page, "replay", shown_name(parts, i), parts->replays[i]);
    return status;
}

void open_in_browser(const char *target)
{
    const char *browser = getenv("BROWSER");
    if (!browser || !*browser) browser = OPENER;
    char *const words[] = {(char *)browser, (char *)target, NULL};
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream)
        posix_spawn_file_actions_addopen(&quiet, stream, "/dev/null", O_RDWR, 0);
    pid_t child = 0;
    fflush(stdout);
    const int problem = posix_spawnp(&child, browser, &quiet, NULL, words, environ);
    if (problem) warn("cannot start %s (%s); open the page yourself, or set BROWSER", browser, strerror(problem));
    posix_spawn_file_actions_destroy(&quiet);
}
