// The platform on Windows 10 and later. A socket's handle there always fits an int.

#include "platform/platform.h"

#ifdef _WIN32

#include <sddl.h>
#include <stdio.h>
#include <string.h>
#include <ws2tcpip.h>

enum {
    PATH_CAPACITY = 4096
};

// Full access for the file's owner, and none inherited from its folder.
static const wchar_t OWNER_ONLY[] = L"D:P(A;;FA;;;OW)";

static bool fail(Error *error, DWORD problem)
{
    wchar_t wide[128];
    char text[3 * 128] = "";
    DWORD flags =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    if (FormatMessageW(flags, NULL, problem, 0, wide, ARRAYSIZE(wide), NULL) > 0) {
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, sizeof text, NULL, NULL);
    }
    return error_set(error, "%s(error %lu)", text, problem);
}

// Winsock counts its users, and stays up until the process ends.
bool platform_start(Error *error)
{
    int problem = WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    return problem == 0 || fail(error, (DWORD)problem);
}

double platform_now_seconds(void)
{
    LARGE_INTEGER count, per_second;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&per_second);
    return (double)count.QuadPart / (double)per_second.QuadPart;
}

void platform_sleep(int milliseconds)
{
    Sleep((DWORD)milliseconds);
}

static BOOL CALLBACK allocate_index(INIT_ONCE *once, void *index, void **context)
{
    (void)once;
    (void)context;
    return (*(DWORD *)index = TlsAlloc()) != TLS_OUT_OF_INDEXES;
}

// In place of _Thread_local, which mingw emulates with an allocation that aborts if it fails.
static DWORD thread_index(void)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    static DWORD index;
    return InitOnceExecuteOnce(&once, allocate_index, &index, NULL) ? index : TLS_OUT_OF_INDEXES;
}

void *platform_thread_value(void)
{
    return TlsGetValue(thread_index());
}

bool platform_set_thread_value(void *value)
{
    return TlsSetValue(thread_index(), value);
}

bool platform_find_host(const char *host, struct in_addr *found, Error *error)
{
    struct addrinfo wanted = {.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM}, *list;
    int problem = getaddrinfo(host, NULL, &wanted, &list);
    if (problem != 0) {
        fail(error, (DWORD)problem);
        return error_set(error, "cannot find the host \"%s\": %s", host, error->message);
    }
    struct sockaddr_in first;
    memcpy(&first, list->ai_addr, sizeof first);
    freeaddrinfo(list);
    *found = first.sin_addr;
    return true;
}

bool platform_wait_readable(int socket, int milliseconds)
{
    return WSAPoll(&(WSAPOLLFD){.fd = (SOCKET)socket, .events = POLLRDNORM}, 1, milliseconds) > 0;
}

bool platform_widen_buffer(int socket, int bytes)
{
    return setsockopt((SOCKET)socket, SOL_SOCKET, SO_RCVBUF, (char *)&bytes, sizeof bytes) == 0;
}

static bool widen(const char *path, wchar_t wide[PATH_CAPACITY])
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_CAPACITY) > 0;
}

// A failure shows when the file is made.
static void make_folders_above(wchar_t *path)
{
    for (wchar_t *at = wcspbrk(path + 1, L"/\\"); at; at = wcspbrk(at + 1, L"/\\")) {
        wchar_t slash = *at;
        *at = L'\0';
        CreateDirectoryW(path, NULL);
        *at = slash;
    }
}

// Returns the error, or 0.
static DWORD write_private_file(const wchar_t *path, const char *text)
{
    SECURITY_ATTRIBUTES security = {.nLength = sizeof security};
    if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(
            OWNER_ONLY, SDDL_REVISION_1, &security.lpSecurityDescriptor, NULL)) {
        return GetLastError();
    }
    HANDLE file =
        CreateFileW(path, GENERIC_WRITE, 0, &security, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    bool is_written = file != INVALID_HANDLE_VALUE &&
                      WriteFile(file, text, (DWORD)strlen(text), &(DWORD){0}, NULL) &&
                      FlushFileBuffers(file);
    DWORD problem = is_written ? 0 : GetLastError();
    if (file != INVALID_HANDLE_VALUE) {
        CloseHandle(file);
    }
    LocalFree(security.lpSecurityDescriptor);
    return problem;
}

// It is written under another name, and then moved into place.
bool platform_make_private_file(const char *path, const char *text, Error *error)
{
    char draft_name[PATH_CAPACITY];
    wchar_t place[PATH_CAPACITY], draft[PATH_CAPACITY];
    if (snprintf(draft_name, sizeof draft_name, "%s.%lx-%llx", path, GetCurrentThreadId(),
                 GetTickCount64()) >= PATH_CAPACITY) {
        return fail(error, ERROR_FILENAME_EXCED_RANGE);
    }
    if (!widen(path, place) || !widen(draft_name, draft)) {
        return fail(error, GetLastError());
    }
    if (GetFileAttributesW(place) != INVALID_FILE_ATTRIBUTES) {
        return true;
    }
    make_folders_above(draft);
    DWORD problem = write_private_file(draft, text);
    if (problem == 0 && !MoveFileW(draft, place) && GetLastError() != ERROR_ALREADY_EXISTS) {
        problem = GetLastError();
    }
    DeleteFileW(draft);
    return problem == 0 || fail(error, problem);
}

bool platform_read_file(const char *path, char *text, size_t capacity, Error *error)
{
    wchar_t wide[PATH_CAPACITY];
    DWORD shared = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, size = 0;
    HANDLE file = widen(path, wide)
                      ? CreateFileW(wide, GENERIC_READ, shared, NULL, OPEN_EXISTING, 0, NULL)
                      : INVALID_HANDLE_VALUE;
    if (file == INVALID_HANDLE_VALUE) {
        return fail(error, GetLastError());
    }
    bool is_read =
        ReadFile(file, text, (DWORD)capacity - 1, &size, NULL) || fail(error, GetLastError());
    CloseHandle(file);
    text[size] = '\0';
    return is_read;
}

#endif
