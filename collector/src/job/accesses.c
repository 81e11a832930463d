// Follows which descriptors are regular files, and times the calls on them. Pipes, sockets and the
// standard streams pass through, and so does all that MPI itself reads and writes.
#include "timed.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

enum { GENERATIONS = 1024, CACHED = 32, UNNAMED = -1, NO_FILE = -2 };

// A descriptor's generation goes up whenever it is opened or closed, by any thread.
static atomic_uint generations[GENERATIONS];

static __thread struct known {
  int descriptor;
  unsigned generation;
  int32_t name;
} cache[CACHED] __attribute__((tls_model("initial-exec")));

void descriptor_changed(int descriptor) {
  if (descriptor > STDERR_FILENO)
    atomic_fetch_add_explicit(&generations[descriptor % GENERATIONS], 1, memory_order_relaxed);
}

static unsigned generation_of(int descriptor) {
  return atomic_load_explicit(&generations[descriptor % GENERATIONS], memory_order_relaxed);
}

static bool is_cached(int descriptor) {
  const struct known *known = &cache[descriptor % CACHED];
  return known->descriptor == descriptor && known->generation == generation_of(descriptor);
}

// The files of /proc and /sys have no blocks. An allocator may read them while it holds its lock.
static RARE bool is_regular(int descriptor) {
  int saved = errno;
  struct stat file;
  struct statfs system;
  bool regular = !fstat(descriptor, &file) && S_ISREG(file.st_mode) &&
                 (file.st_blocks || file.st_blksize > 4096 ||
                  (!fstatfs(descriptor, &system) && system.f_blocks));
  errno = saved;
  return regular;
}

static RARE int32_t name_of(struct thread *thread, int descriptor) {
  int saved = errno;
  char link[32], path[PATH_MAX];
  thread_hold(thread);
  (void)snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  ssize_t length = readlink(link, path, PATH_MAX - 1);
  path[length > 0 ? length : 0] = '\0';
  int32_t name = site_of_text(thread, NAME, length > 0 ? path : link);
  thread_release(thread);
  errno = saved;
  return name;
}

// The collector's own files are no part of the job.
static bool is_collectors(const void *address) {
  // NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names.
  extern const char __ehdr_start[] __attribute__((visibility("hidden"))),
      __etext[] __attribute__((visibility("hidden")));
  return (uintptr_t)address >= (uintptr_t)__ehdr_start && (uintptr_t)address < (uintptr_t)__etext;
}

static bool identify(struct access *call, const struct origin *origin, int descriptor) {
  if (is_collectors(origin->address))
    return false;
  struct known *known = &cache[descriptor % CACHED];
  if (!is_cached(descriptor))
    *known = (struct known){descriptor, generation_of(descriptor),
                            is_regular(descriptor) ? UNNAMED : NO_FILE};
  call->site = known->name == NO_FILE ? NO_SITE : timed_site(call->thread, FILE_CALL, origin);
  if (call->site == NO_SITE)
    return false;
  if (known->name == UNNAMED)
    known->name = name_of(call->thread, descriptor);
  call->file = known->name;
  return true;
}

bool access_begin(struct access *call, const struct origin *origin, int descriptor) {
  call->thread = descriptor > STDERR_FILENO ? timed_thread() : NULL;
  if (!call->thread || !identify(call, origin, descriptor))
    return false;
  call->start = timed_start(call->thread);
  return true;
}

void access_end(const struct access *call, uint16_t flags, int64_t bytes) {
  if (!timed_stop(call->thread))
    return;
  int saved = errno;
  int64_t end = host_now();
  log_access(call->thread,
             (struct access_count){.site = call->site,
                                   .file = call->file,
                                   .flags = bytes < 0 ? 0 : flags,
                                   .bytes = bytes < 0 ? 0 : bytes},
             call->start, end);
  thread_release(call->thread);
  errno = saved;
}

struct access access_begin_open(void) {
  struct thread *thread = timed_thread();
  return (struct access){.thread = thread, .start = thread ? timed_start(thread) : 0};
}

void access_end_open(struct access *call, const struct origin *origin, int descriptor) {
  descriptor_changed(descriptor);
  if (!call->thread || !call->thread->in_timed_call)
    return;
  if (descriptor > STDERR_FILENO && identify(call, origin, descriptor))
    access_end(call, 0, 0);
  else if (timed_stop(call->thread))
    thread_release(call->thread);
}

bool access_begin_close(struct access *call, const struct origin *origin, int descriptor) {
  return descriptor > STDERR_FILENO && is_cached(descriptor) &&
         access_begin(call, origin, descriptor);
}
