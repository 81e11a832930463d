// LLVM's runtime, and Intel's, tell a tool of their waits through OMPT. GCC has no header for that
// interface, so the few of its numbers that are needed stand here, as OpenMP 5.0 fixes them.
#include "openmp.h"

#include <stdlib.h>

enum {
  PARALLEL_BEGIN = 3,
  PARALLEL_END = 4,
  TASK_SCHEDULE = 6,
  IMPLICIT_TASK = 7,
  SYNC_REGION_WAIT = 16,
  MUTEX_ACQUIRE = 26,
  MUTEX_ACQUIRED = 27
};
enum { SCOPE_BEGIN = 1, INITIAL_TASK = 1, MUTEX_CRITICAL = 5, MUTEX_ORDERED = 7 };
enum { SYNC_IMPLICIT = 2, SYNC_TASKWAIT = 5, SYNC_TASKGROUP = 6, SYNC_END_OF_PARALLEL = 9 };
enum { TASK_EARLY_FULFILL = 5, TASK_LATE_FULFILL = 6 };

// A region's is its team. A task's is one more than the site that it waits at, or 0.
union data {
  uint64_t value;
  struct team *team;
};

typedef void any(void);

struct tool {
  int (*initialize)(any *(*look_up)(const char *name), int device, union data *data);
  void (*finalize)(union data *data);
  union data data;
};

static void on_parallel_begin(union data *task, const void *frame, union data *region,
                              unsigned threads, int flags, const void *from) {
  (void)task, (void)frame, (void)threads, (void)flags;
  region->team = team_begin(from);
}

static void on_parallel_end(union data *region, union data *task, int flags, const void *from) {
  (void)task, (void)flags, (void)from;
  if (region && region->team)
    team_end(region->team);
}

static void on_implicit_task(int endpoint, union data *region, union data *task, unsigned threads,
                             unsigned index, int flags) {
  (void)threads;
  if (endpoint != SCOPE_BEGIN || flags & INITIAL_TASK)
    return;
  task->value = 0;
  if (index > 0 && region && region->team)
    worker_begin(region->team);
}

// A worker's barrier at the end of a region has no address.
static void on_wait(int kind, int endpoint, union data *region, union data *task,
                    const void *from) {
  int32_t site = NO_SITE;
  if (endpoint == SCOPE_BEGIN) {
    bool ends_region = kind == SYNC_END_OF_PARALLEL ||
                       (kind == SYNC_IMPLICIT &&
                        (!from || (region && region->team && from == region->team->region)));
    const char *name = kind == SYNC_TASKWAIT || kind == SYNC_TASKGROUP ? TASKWAIT
                       : ends_region                                   ? IMPLICIT_BARRIER
                                                                       : BARRIER;
    site = ends_region && !from
               ? worker_barrier()
               : wait_site(&(struct origin){name, from, __builtin_frame_address(0)});
    wait_begin(site);
  } else {
    wait_end();
  }
  if (task)
    task->value = (uint64_t)site + 1;
}

static void on_task_schedule(union data *prior, int status, union data *next) {
  (void)prior;
  if (status == TASK_EARLY_FULFILL || status == TASK_LATE_FULFILL || !next)
    return;
  wait_end();
  wait_begin((int32_t)next->value - 1);
}

static void on_acquire(int kind, unsigned hint, unsigned implementation, uint64_t lock,
                       const void *from) {
  (void)hint, (void)implementation, (void)lock, (void)from;
  if (kind == MUTEX_CRITICAL || kind == MUTEX_ORDERED)
    lock_begin();
}

static void on_acquired(int kind, uint64_t lock, const void *from) {
  (void)lock;
  if (kind == MUTEX_CRITICAL || kind == MUTEX_ORDERED)
    lock_end(&(struct origin){kind == MUTEX_CRITICAL ? CRITICAL : ORDERED, from,
                              __builtin_frame_address(0)});
  KEEP_FRAME();
}

static int initialize(any *(*find)(const char *name), int device, union data *data) {
  (void)device, (void)data;
  int (*set)(int event, any *callback) = (int (*)(int, any *))find("ompt_set_callback");
  set(PARALLEL_BEGIN, (any *)on_parallel_begin);
  set(PARALLEL_END, (any *)on_parallel_end);
  set(IMPLICIT_TASK, (any *)on_implicit_task);
  set(SYNC_REGION_WAIT, (any *)on_wait);
  set(TASK_SCHEDULE, (any *)on_task_schedule);
  set(MUTEX_ACQUIRE, (any *)on_acquire);
  set(MUTEX_ACQUIRED, (any *)on_acquired);
  return 1;
}

static void finalize(union data *data) { (void)data; }

// A runtime takes only one tool, and the program's own comes first. ThreadSanitizer brings one.
EXPORTED struct tool *ompt_start_tool(unsigned version, const char *runtime) {
  static struct tool collector = {.initialize = initialize, .finalize = finalize};
  __typeof__(&ompt_start_tool) next = (__typeof__(next))look_up(RTLD_NEXT, "ompt_start_tool");
  struct tool *other = next ? next(version, runtime) : NULL;
  bool is_taken = other || getenv("OMP_TOOL_LIBRARIES") || look_up(RTLD_DEFAULT, "__tsan_init");
  (void)dlerror(); // The failure is not the program's.
  return is_taken || !out_folder() ? other : &collector;
}
