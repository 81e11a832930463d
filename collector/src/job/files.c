// Each thread appends to a file of its own through a mapping, so that what it has written can be
// read while it is blocked, and after it is killed. A signal handler may make a file and write to
// it.
#include "sampler.h"

#include "../stack/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

enum { LEAST_GROWTH = 64 << 10, MOST_GROWTH = 1 << 20 };
enum { LEAST_SEGMENT = 8 << 10, SEGMENTS_PER_RANK = 32, SEGMENT_PATH = PATH_MAX + 128 };

// What is left to the job's own files, unless that is more than a tenth of the disk.
static const uint64_t SPARED_BYTES = 64 << 20;

atomic_bool recording;

static char folder[PATH_MAX];
static struct header model;
static struct header *first;
static struct rank rank = {.lock = PTHREAD_MUTEX_INITIALIZER};
static pid_t process;
static struct file *free_files;
static _Atomic(struct file *) all_files;
static atomic_int taken_files;
static int64_t limit = INT64_MAX, segment_bytes = INT64_MAX;
static _Atomic int64_t reserved;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

struct header *rank_header(void) {
  return first;
}

bool is_recorded_process(void) { return first && process == getpid(); }

struct file *files_all(void) {
  return all_files;
}

int files_in_use(void) { return taken_files > 1 ? taken_files : 1; }

void rank_end(enum state state, int error) {
  if (first && atomic_exchange(&recording, false)) {
    first->error = error;
    first->state_time = host_now();
    first->state = state;
  }
}

void host_out_of_memory(void) { rank_end(UNWRITABLE, ENOMEM); }

const char *out_folder(void) {
  const char *out = getenv("ECHOGRAM_OUT");
  return out && *out ? out : NULL;
}

void files_leave_note(const char *text) {
  const char *out = out_folder();
  if (!out)
    return;
  char path[PATH_MAX], host[64] = "";
  gethostname(host, sizeof host - 1);
  (void)snprintf(path, sizeof path, "%s/%s-%d.note", out, host, (int)getpid());
  mkdir(out, 0700);
  FILE *note = fopen(path, "we");
  bool written = note && !files_reserve(fileno(note), 0, (int64_t)strlen(text) + 1) &&
                 fprintf(note, "%s\n", text) > 0;
  if ((note && fclose(note)) || !written)
    (void)fprintf(stderr, "echogram: this process is not recorded: %s\n", text);
}

// Blocks are taken beforehand, since a mapping answers a full disk with SIGBUS.
int files_reserve(int descriptor, int64_t from, int64_t to) {
  struct rlimit most;
  if (!getrlimit(RLIMIT_FSIZE, &most) && most.rlim_cur != RLIM_INFINITY &&
      (rlim_t)to > most.rlim_cur)
    return EFBIG;
  return posix_fallocate(descriptor, from, to - from);
}

// The same for records, which leave the last of the disk to the job.
static int reserve_sparing(int descriptor, int64_t from, int64_t to) {
  struct statfs disk;
  if (!fstatfs(descriptor, &disk) && disk.f_blocks) {
    uint64_t tenth = disk.f_blocks / 10 * (uint64_t)disk.f_frsize;
    if (disk.f_bavail * (uint64_t)disk.f_frsize < (tenth < SPARED_BYTES ? tenth : SPARED_BYTES))
      return ENOSPC;
  }
  return files_reserve(descriptor, from, to);
}

static void unmap(struct file *file) {
  if (file->window)
    kernel_unmap(file->window, (size_t)(file->window_end - file->window_start));
  file->window = NULL;
}

static char *append_number(char *text, int64_t number) {
  char digits[24], *first_digit = digits + sizeof digits - 1;
  *first_digit = '\0';
  do
    *--first_digit = (char)('0' + number % 10);
  while (number /= 10);
  return stpcpy(text, first_digit);
}

// The rank's lock goes with any descriptor of its first file that is closed, so the one that was
// kept is used where it can be. Gives -1 and sets errno if it fails.
static int open_segment(const struct file *file) {
  if (!file->base)
    return has_own_descriptors() ? kernel_open(file->path, O_RDWR) : file->descriptor;
  char *path = kernel_map(SEGMENT_PATH, -1, 0); // A signal handler's stack may be small.
  if (!path)
    return -1;
  char *end = stpcpy(stpcpy(path, folder), "/segments");
  syscall(SYS_mkdirat, AT_FDCWD, path, 0777);
  append_number(stpcpy(stpcpy(end, strrchr(file->path, '/')), "."), file->base);
  int descriptor = kernel_open(path, O_RDWR | O_CREAT), error = errno;
  kernel_unmap(path, SEGMENT_PATH);
  errno = error;
  return descriptor;
}

static void close_segment(const struct file *file, int descriptor) {
  if (descriptor >= 0 && (file->base || has_own_descriptors()))
    kernel_close(descriptor);
}

// Cuts the present segment to its records. Sets errno if it fails.
static bool trim(struct file *file) {
  int64_t length = file->header->length, spare = file->window_end - length;
  unmap(file);
  file->window_end = 0;
  if (spare <= 0)
    return true;
  int descriptor = open_segment(file);
  bool cut = descriptor >= 0 && !syscall(SYS_ftruncate, descriptor, length - file->base);
  int error = errno;
  close_segment(file, descriptor);
  reserved -= cut ? spare : 0;
  errno = error;
  return cut;
}

static RARE bool grow(struct file *file, int64_t length, int64_t size) {
  // Under --keep the records go on in a new file, so that a follower can remove the old one.
  if (length - file->base >= segment_bytes) {
    if (!trim(file)) {
      rank_end(UNWRITABLE, errno);
      return false;
    }
    file->base = length;
  }
  int64_t least = file->header->thread ? LEAST_GROWTH / 16 : LEAST_GROWTH;
  int64_t growth = length < least ? least : length < MOST_GROWTH ? length : MOST_GROWTH;
  // Room that is made counts against the limit, and the rank's other files need some too.
  int64_t share = (limit - reserved) / 8;
  growth = growth < share ? growth : share > 0 ? share : 0;
  growth = growth < segment_bytes ? growth : segment_bytes;
  int64_t old_end = file->window_end > length ? file->window_end : length;
  int64_t end = length + size + growth;
  int64_t beyond = atomic_fetch_add(&reserved, end - old_end) + end - old_end - limit;
  end -= beyond > 0 ? beyond : 0;
  if (end < length + size) {
    rank_end(AT_LIMIT, 0);
    return false;
  }
  int64_t base = file->base, start = length - (length - base) % getpagesize();
  int descriptor = open_segment(file);
  int error = descriptor < 0 ? errno : reserve_sparing(descriptor, old_end - base, end - base);
  char *window = error ? NULL : kernel_map((size_t)(end - start), descriptor, start - base);
  error = error || window ? error : errno;
  close_segment(file, descriptor);
  if (!window) {
    rank_end(UNWRITABLE, error);
    return false;
  }
#ifdef MADV_POPULATE_WRITE // One call in the place of a fault for every page.
  syscall(SYS_madvise, window, (size_t)(end - start), MADV_POPULATE_WRITE);
#endif
  unmap(file);
  file->window = window;
  file->window_start = start;
  file->window_end = end;
  return true;
}

void host_write(struct thread *thread, const void *record, size_t size, int64_t time) {
  struct file *file = (struct file *)thread;
  int64_t length = atomic_load_explicit(&file->header->length, memory_order_relaxed);
  if (!atomic_load_explicit(&recording, memory_order_relaxed))
    return;
  if (length + (int64_t)size > file->window_end) {
    int saved = errno;
    bool grown = grow(file, length, (int64_t)size);
    errno = saved;
    if (!grown)
      return;
  }
  char *end = file->window + (length - file->window_start);
  if (size == sizeof(struct head)) // Most are, and a constant size needs no call.
    memcpy(end, record, sizeof(struct head));
  else
    memcpy(end, record, size);
  atomic_store_explicit(&file->header->length, length + (int64_t)size, memory_order_release);
  if (time)
    atomic_store_explicit(&file->header->latest, time, memory_order_release);
}

static void name(struct file *file, int thread) {
  char *end = append_number(stpcpy(stpcpy(file->path, folder), "/rank-"), model.rank);
  if (thread == READINGS_FILE)
    stpcpy(end, ".usage");
  else
    stpcpy(append_number(stpcpy(end, "."), thread), ".events");
}

// Takes the descriptor of a thread's file, or -1 to make it. Sets errno if it fails.
static struct file *create(int thread, int descriptor) {
  struct file *file = kernel_map(sizeof *file, -1, 0);
  if (!file || !(file->stacks = stacks_new(&file->thread)))
    return NULL;
  name(file, thread);
  if (descriptor < 0)
    descriptor = kernel_open(file->path, O_RDWR | O_CREAT | O_EXCL);
  if (descriptor < 0)
    return NULL;
  int error = files_reserve(descriptor, 0, sizeof model);
  struct header *header = error ? NULL : kernel_map(sizeof model, descriptor, 0);
  if (!header) {
    error = error ? error : errno;
    kernel_close(descriptor);
    // Rank 0 may still be counting the first files.
    if (thread != 0)
      syscall(SYS_unlinkat, AT_FDCWD, file->path, 0);
    errno = error;
    return NULL;
  }
  memcpy(header, &model, sizeof model);
  // The kernel lets go of the lock when the process ends, however it does: followers see that.
  struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
  header->locked = !syscall(SYS_fcntl, descriptor, F_SETLK, &whole);
  // A copy has no lock either, and is told from the file of a killed rank by this.
  struct stat status;
  header->inode = syscall(SYS_fstat, descriptor, &status) ? 0 : (uint32_t)status.st_ino;
  header->thread = file->usage.thread = thread;
  header->length = sizeof model;
  atomic_thread_fence(memory_order_release);
  memcpy(header->magic, "ECHOGRAM", sizeof header->magic);
  file->thread.rank = &rank;
  file->header = header;
  file->descriptor = descriptor;
  if (thread != READINGS_FILE) {
    model.thread++;
    file->next = all_files;
    all_files = file;
  }
  return file;
}

// A child shares the mappings, and must neither write to them nor end the rank.
static void forget_in_child(void) {
  recording = false;
  first = NULL;
}

bool files_start(const struct header *header, const char *launch, int descriptor) {
  const char *most = getenv("ECHOGRAM_LIMIT"), *keep = getenv("ECHOGRAM_KEEP");
  memcpy(&model, header, sizeof model);
  (void)snprintf(folder, sizeof folder, "%s", launch);
  if (most && strtoll(most, NULL, 10) > 0)
    limit = strtoll(most, NULL, 10) - (int64_t)sizeof model;
  if (keep && strtoll(keep, NULL, 10) > 0) {
    int64_t part = strtoll(keep, NULL, 10) / model.ranks / SEGMENTS_PER_RANK;
    segment_bytes = part > LEAST_SEGMENT ? part : LEAST_SEGMENT;
  }
  free_files = create(model.thread, descriptor);
  if (!free_files)
    return false;
  first = free_files->header;
  process = getpid();
  pthread_atfork(NULL, NULL, forget_in_child);
  return true;
}

struct file *file_for_readings(void) {
  struct file *file = create(READINGS_FILE, -1);
  if (!file)
    rank_end(UNWRITABLE, errno);
  return file;
}

struct file *file_take(bool wait) {
  if (wait ? pthread_mutex_lock(&lock) : pthread_mutex_trylock(&lock))
    return NULL;
  struct file *file = free_files ? free_files : create(model.thread, -1);
  if (file) {
    free_files = file->next_free;
    taken_files++;
  } else {
    rank_end(UNWRITABLE, errno);
  }
  pthread_mutex_unlock(&lock);
  return file;
}

void file_trim(struct file *file) { trim(file); }

void file_end(struct file *file) {
  thread_hold(&file->thread);
  log_flush_polls(&file->thread);
  if (sample_period()) {
    struct call_record end = {head_of(THREAD_END, 0, sizeof end), host_now()};
    host_write(&file->thread, &end, sizeof end, end.time);
  }
  file_trim(file);
  thread_release(&file->thread);
}

void file_give_back(struct file *file) {
  if (!first)
    return;
  file_end(file);
  pthread_mutex_lock(&lock);
  file->next_free = free_files;
  free_files = file;
  taken_files--;
  pthread_mutex_unlock(&lock);
}
