#include "core/base/error.h"
#include "core/base/file.h"
#include "core/base/platform.h"

#include <stdio.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

enum { PATH_UNITS = 4096, MOST_AT_ONCE = 1 << 30 };

typedef struct wide_path {
    WCHAR units[PATH_UNITS];
} wide_path;

static ls_result fail(ls_error *error, const char *action)
{
    const DWORD code = GetLastError();
    WCHAR wide[160];
    char reason[3 * 160] = "";
    DWORD length =
        FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, NULL,
                       code, 0, wide, LS_COUNT_OF(wide), NULL);
    while (length && (wide[length - 1] <= L' ' || wide[length - 1] == L'.')) --length;
    WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, reason, sizeof reason - 1, NULL, NULL);
    return LS_FAIL(error, LS_ERROR_IO, "cannot %s: %s (error %lu)", action, reason, code);
}

static bool widen(const char *path, wide_path *wide)
{
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide->units, PATH_UNITS)) return true;
    if (GetLastError() == ERROR_INSUFFICIENT_BUFFER) SetLastError(ERROR_FILENAME_EXCED_RANGE);
    return false;
}

/* As on POSIX, a file can be read while it is being recorded, and renamed while it is open. */
static bool open_path(const char *path, DWORD access, DWORD disposition, ls_file **file)
{
    wide_path wide;
    if (!widen(path, &wide)) return false;
    HANDLE handle = CreateFileW(wide.units, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                disposition, FILE_ATTRIBUTE_NORMAL, NULL);
    if (handle != INVALID_HANDLE_VALUE) *file = handle;
    return handle != INVALID_HANDLE_VALUE;
}

static DWORD piece_of(size_t size)
{
    return size < MOST_AT_ONCE ? (DWORD)size : MOST_AT_ONCE;
}

ls_result ls_file_open(const char *path, ls_file **file, uint64_t *size, ls_error *error)
{
    ls_file *opened = NULL;
    LARGE_INTEGER end;
    if (!open_path(path, GENERIC_READ, OPEN_EXISTING, &opened)) return fail(error, "open");
    if (!GetFileSizeEx(opened, &end)) {
        const ls_result result = fail(error, "read");
        CloseHandle(opened);
        return result;
    }
    *file = opened;
    *size = (uint64_t)end.QuadPart;
    return LS_OK;
}

ls_result ls_file_read(ls_file *file, uint64_t offset, void *bytes, size_t size, ls_error *error)
{
    const LARGE_INTEGER place = {.QuadPart = (LONGLONG)offset};
    if (!SetFilePointerEx(file, place, NULL, FILE_BEGIN)) return fail(error, "read");
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count) {
        if (!ReadFile(file, (char *)bytes + done, piece_of(size - done), &count, NULL)) return fail(error, "read");
        if (!count) return LS_FAIL(error, LS_ERROR_IO, "cannot read: the file has shrunk");
    }
    return LS_OK;
}

ls_result ls_file_create(const char *path, ls_file **file, ls_error *error)
{
    return open_path(path, GENERIC_WRITE, CREATE_ALWAYS, file) ? LS_OK : fail(error, "create");
}

ls_result ls_file_create_new(const char *path, ls_file **file, ls_error *error)
{
    if (open_path(path, GENERIC_WRITE, CREATE_NEW, file)) return LS_OK;
    if (GetLastError() != ERROR_FILE_EXISTS) return fail(error, "create");
    return LS_FAIL(error, LS_ERROR_EXISTS, "cannot create: it exists already");
}

ls_result ls_file_write(ls_file *file, const void *bytes, size_t size, ls_error *error)
{
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count)
        if (!WriteFile(file, (const char *)bytes + done, piece_of(size - done), &count, NULL) || !count)
            return fail(error, "write");
    return LS_OK;
}

ls_result ls_file_close(ls_file *file, ls_error *error)
{
    return !file || CloseHandle(file) ? LS_OK : fail(error, "write");
}

ls_result ls_file_replace(const char *path, const void *bytes, size_t size, ls_error *error)
{
    wide_path old, fresh;
    ls_file *file = NULL;
    if (!widen(path, &old)) return fail(error, "create");
    /* Renaming over a link or a device would put a file in its place. With no file there, every bit is set. */
    if (GetFileAttributesW(old.units) &
        (FILE_ATTRIBUTE_REPARSE_POINT | FILE_ATTRIBUTE_DEVICE | FILE_ATTRIBUTE_DIRECTORY)) {
        LS_TRY(ls_file_create(path, &file, error));
        return ls_file_write_and_close(file, bytes, size, error);
    }
    char beside[3 * PATH_UNITS + 32];
    (void)snprintf(beside, sizeof beside, "%s.%llx", path, (unsigned long long)ls_clock_ns());
    if (!widen(beside, &fresh) || !open_path(beside, GENERIC_WRITE, CREATE_NEW, &file)) return fail(error, "create");
    ls_result result = ls_file_write_and_close(file, bytes, size, error);
    if (result == LS_OK && !MoveFileExW(fresh.units, old.units, MOVEFILE_REPLACE_EXISTING))
        result = fail(error, "replace");
    if (result != LS_OK) DeleteFileW(fresh.units);
    return result;
}
