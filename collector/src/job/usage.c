// Readings of what a rank gets of its machine: processors, CPU time and memory. They have a file of
// their own, since the threads' files are theirs to write while they run.
#include "sampler.h"

#include "../stack/kernel.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CPUS = 8192, UNKNOWN = -1 };

// The files of a control group's memory, in version 2 and in version 1.
static const struct cgroup_files {
  const char *line, *root, *limit, *used, *reclaimable;
} VERSIONS[] = {{"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "\ninactive_file "},
                {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                 "memory.usage_in_bytes", "\ntotal_inactive_file "}};

static struct file *readings;
static char text[8192];

// Among the rank's control group and those above it, the one with the lowest limit.
static struct {
  const struct cgroup_files *files;
  char folder[PATH_MAX];
  int64_t limit;
} cgroup;

// The number that follows a word in a file.
static int64_t number_in(const char *folder, const char *name, const char *word) {
  char path[PATH_MAX + 32], *end = NULL;
  (void)snprintf(path, sizeof path, "%s/%s", folder, name);
  const char *found = strstr(kernel_text(path, text, sizeof text), word);
  int64_t number = found ? strtoll(found + strlen(word), &end, 10) : UNKNOWN;
  return found && end > found + strlen(word) ? number : UNKNOWN;
}

static void find_cgroup(const struct cgroup_files *files) {
  char folder[PATH_MAX];
  const char *own = strstr(kernel_text("/proc/self/cgroup", text, sizeof text), files->line);
  if (!own)
    return;
  own += strlen(files->line);
  (void)snprintf(folder, sizeof folder, "%s%.*s", files->root, (int)strcspn(own, "\n"), own);
  for (; strlen(folder) >= strlen(files->root); *strrchr(folder, '/') = '\0') {
    int64_t limit = number_in(folder, files->limit, "");
    // Version 1 writes "no limit" as a huge one.
    if (limit > 0 && limit < (cgroup.files ? cgroup.limit : INT64_MAX / 2)) {
      cgroup.files = files;
      cgroup.limit = limit;
      memcpy(cgroup.folder, folder, sizeof folder);
    }
  }
}

static int64_t memory_left(void) {
  int64_t left = number_in("/proc", "meminfo", "MemAvailable:");
  left = left < 0 ? UNKNOWN : left * 1024;
  int64_t used = cgroup.files ? number_in(cgroup.folder, cgroup.files->used, "") : UNKNOWN;
  if (used < 0)
    return left;
  int64_t cached = number_in(cgroup.folder, "memory.stat", cgroup.files->reclaimable);
  int64_t in_cgroup = cgroup.limit - used + (cached > 0 ? cached : 0);
  return in_cgroup < 0 ? 0 : left < 0 || in_cgroup < left ? in_cgroup : left;
}

int64_t starved_time(const struct program_thread *thread) {
  char folder[64];
  (void)snprintf(folder, sizeof folder, "/proc/self/task/%d", (int)thread->id);
  return number_in(folder, "schedstat", " ");
}

void usage_add(struct program_thread *thread) {
  struct file *file = thread->file;
  int64_t cpu = file ? kernel_time(thread->cpu_clock) : 0;
  if (!readings || !file || cpu <= thread->cpu_read)
    return;
  int64_t starved = starved_time(thread), ran = cpu - thread->cpu_read;
  int64_t waited = starved > thread->starved_read ? starved - thread->starved_read : 0;
  file->usage.cpu += ran;
  file->usage.starved = starved < 0 ? UNKNOWN : file->usage.starved + waited;
  file->usage_has_changed = true;
  // A short while says little, so it is weighed against the last 0.1 s.
  thread->slowed = ((float)(ran + waited) + 1e8F * thread->slowed) / ((float)ran + 1e8F);
  thread->cpu_read = cpu;
  thread->starved_read += waited;
}

// Those that any of its threads may use. OpenMP and some programs bind threads after MPI_Init.
static void note_processors(void) {
  static uint64_t written[MOST_CPUS / 64];
  uint64_t all[MOST_CPUS / 64] = {0}, own[MOST_CPUS / 64];
  size_t words = 0;
  for (const struct program_thread *thread = program_threads; thread; thread = thread->next) {
    long size = thread->file ? syscall(SYS_sched_getaffinity, thread->id, sizeof own, own) : 0;
    for (size_t i = 0; size > 0 && i < (size_t)size / sizeof *own; i++)
      if ((all[i] |= own[i]) && i >= words)
        words = i + 1;
  }
  if (words && memcmp(all, written, sizeof all) != 0) {
    memcpy(written, all, sizeof all);
    struct head head = {0};
    log_definition(&readings->thread, PROCESSORS, &head, sizeof head, all, words * sizeof *all,
                   NULL, 0);
  }
}

static void note_needed_signal(void) {
  static bool noted;
  const char *why = "the program blocks SIGURG, which the sampler uses";
  struct head head = {0};
  if (!noted && sample_period() && (noted = signal_is_needed()))
    log_definition(&readings->thread, SAMPLING, &head, sizeof head, NULL, 0, &why, 1);
}

void usage_read(void) {
  static struct buffer threads;
  if (!readings)
    return;
  note_processors();
  note_needed_signal();
  for (struct program_thread *thread = program_threads; thread; thread = thread->next)
    usage_add(thread);
  int64_t pages = number_in("/proc/thread-self", "statm", " ");
  struct usage_record record = {.time = kernel_time(CLOCK_MONOTONIC),
                                .memory = pages < 0 ? UNKNOWN : pages * sysconf(_SC_PAGESIZE),
                                .memory_left = memory_left()};
  size_t size = sizeof record;
  for (struct file *file = files_all(); file; file = file->next) {
    if (file->usage_has_changed && buffer_reserve(&threads, size + sizeof file->usage)) {
      memcpy((char *)threads.bytes + size, &file->usage, sizeof file->usage);
      size += sizeof file->usage;
      file->usage_has_changed = false;
    }
  }
  record.head = head_of(USAGE, 0, size);
  if (buffer_reserve(&threads, size))
    host_write(&readings->thread, memcpy(threads.bytes, &record, sizeof record), size, record.time);
}

bool usage_start(void) {
  for (size_t i = 0; i < sizeof VERSIONS / sizeof *VERSIONS; i++)
    find_cgroup(&VERSIONS[i]);
  for (struct program_thread *thread = program_threads; thread; thread = thread->next) {
    int64_t starved = starved_time(thread);
    thread->cpu_read = kernel_time(thread->cpu_clock);
    thread->starved_read = starved > 0 ? starved : 0;
  }
  readings = file_for_readings();
  usage_read();
  return readings;
}

void usage_finish(void) {
  file_trim(readings);
  readings = NULL;
}
