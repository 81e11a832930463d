// The calls of POSIX that open, read, write and flush files.
#undef _FORTIFY_SOURCE
#include "timed.h"

#include <fcntl.h>
#include <stdarg.h>
#include <sys/uio.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-inconsistent-*)

#define ON_FILE(type, function, shown, flags, parameters, arguments)                               \
  type function parameters;                                                                        \
  STAND_IN(function)                                                                               \
  EXPORTED type function parameters {                                                              \
    struct access call;                                                                            \
    if (!access_begin(&call, HERE(shown), file))                                                   \
      return NEXT(function) arguments;                                                             \
    type result = NEXT(function) arguments;                                                        \
    access_end(&call, flags, (flags) ? result : 0);                                                \
    return result;                                                                                 \
  }

// Each of these has a form for large files.
#define AT_OFFSET(function, flags, data, count_type)                                               \
  ON_FILE(ssize_t, function, #function, flags, (int file, data, count_type count, off_t at),       \
          (file, bytes, count, at))                                                                \
  ON_FILE(ssize_t, function##64, #function, flags, (int file, data, count_type count, off64_t at), \
          (file, bytes, count, at))

ON_FILE(ssize_t, read, "read", READS, (int file, void *bytes, size_t count), (file, bytes, count))
ON_FILE(ssize_t, write, "write", WRITES, (int file, const void *bytes, size_t count),
        (file, bytes, count))
ON_FILE(ssize_t, readv, "readv", READS, (int file, const struct iovec *bytes, int count),
        (file, bytes, count))
ON_FILE(ssize_t, writev, "writev", WRITES, (int file, const struct iovec *bytes, int count),
        (file, bytes, count))
AT_OFFSET(pread, READS, void *bytes, size_t)
AT_OFFSET(pwrite, WRITES, const void *bytes, size_t)
AT_OFFSET(preadv, READS, const struct iovec *bytes, int)
AT_OFFSET(pwritev, WRITES, const struct iovec *bytes, int)
ON_FILE(int, fsync, "fsync", 0, (int file), (file))
ON_FILE(int, fdatasync, "fdatasync", 0, (int file), (file))
ON_FILE(int, ftruncate, "ftruncate", 0, (int file, off_t size), (file, size))
ON_FILE(int, ftruncate64, "ftruncate", 0, (int file, off64_t size), (file, size))

// What a program calls that is built with _FORTIFY_SOURCE.
ON_FILE(ssize_t, __read_chk, "read", READS, (int file, void *bytes, size_t count, size_t room),
        (file, bytes, count, room))
ON_FILE(ssize_t, __pread_chk, "pread", READS,
        (int file, void *bytes, size_t count, off_t at, size_t room),
        (file, bytes, count, at, room))
ON_FILE(ssize_t, __pread64_chk, "pread", READS,
        (int file, void *bytes, size_t count, off64_t at, size_t room),
        (file, bytes, count, at, room))

#define OPEN(function, shown, mode_if_any, parameters, arguments)                                  \
  int function parameters;                                                                         \
  STAND_IN(function)                                                                               \
  EXPORTED int function parameters {                                                               \
    mode_if_any;                                                                                   \
    struct access call = access_begin_open();                                                      \
    int file = NEXT(function) arguments;                                                           \
    access_end_open(&call, HERE(shown), file);                                                     \
    return file;                                                                                   \
  }

#define MODE                                                                                       \
  va_list rest;                                                                                    \
  va_start(rest, flags);                                                                           \
  mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;    \
  va_end(rest)

OPEN(open, "open", MODE, (const char *path, int flags, ...), (path, flags, mode))
OPEN(open64, "open", MODE, (const char *path, int flags, ...), (path, flags, mode))
OPEN(openat, "openat", MODE, (int folder, const char *path, int flags, ...),
     (folder, path, flags, mode))
OPEN(openat64, "openat", MODE, (int folder, const char *path, int flags, ...),
     (folder, path, flags, mode))
OPEN(__open_2, "open", , (const char *path, int flags), (path, flags))
OPEN(__open64_2, "open", , (const char *path, int flags), (path, flags))
OPEN(creat, "creat", , (const char *path, mode_t mode), (path, mode))

STAND_IN(close)
EXPORTED int close(int file) {
  struct access call;
  bool timed = access_begin_close(&call, HERE("close"), file);
  int result = NEXT(close)(file);
  descriptor_changed(file);
  if (timed)
    access_end(&call, 0, 0);
  return result;
}

STAND_IN(dup2)
EXPORTED int dup2(int file, int copy) {
  int result = NEXT(dup2)(file, copy);
  descriptor_changed(copy);
  return result;
}

STAND_IN(dup3)
EXPORTED int dup3(int file, int copy, int flags) {
  int result = NEXT(dup3)(file, copy, flags);
  descriptor_changed(copy);
  return result;
}

// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-inconsistent-*)
