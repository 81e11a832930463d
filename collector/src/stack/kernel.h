// System calls for use in a signal handler. Other tools, and MPI's own memory hooks, stand in for
// the C library's functions of these names, and take locks there.
#pragma once

#include <fcntl.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// NULL if it fails. A descriptor of -1 gives zeroed memory, which takes no room until it is used.
static inline void *kernel_map(size_t size, int descriptor, int64_t offset) {
  void *bytes = (void *)syscall(SYS_mmap, NULL, size, (long)(PROT_READ | PROT_WRITE),
                                (long)(descriptor < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED),
                                (long)descriptor, offset);
  return bytes == MAP_FAILED ? NULL : bytes;
}

static inline void kernel_unmap(void *bytes, size_t size) { syscall(SYS_munmap, bytes, size); }

static inline int kernel_open(const char *path, int flags) {
  return (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, 0666);
}

static inline void kernel_close(int descriptor) { syscall(SYS_close, descriptor); }

// The start of a small file, such as those of /proc. The text is empty if it cannot be read.
static inline char *kernel_text(const char *path, char *text, size_t size) {
  int file = kernel_open(path, O_RDONLY);
  long length = file < 0 ? 0 : syscall(SYS_read, file, text, size - 1);
  if (file >= 0)
    kernel_close(file);
  text[length > 0 ? length : 0] = '\0';
  return text;
}

// In nanoseconds; 0 if there is no such clock.
static inline int64_t kernel_time(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}
