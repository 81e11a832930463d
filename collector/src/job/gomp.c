// GCC's runtime has no interface for tools, so the collector stands in for the functions that GCC's
// code calls. Their arguments are integers and pointers, which are passed on as words.
#include "openmp.h"

#include <stdio.h>
#include <stdlib.h>

#define WORDS word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k
#define PASSED a, b, c, d, e, f, g, h, i, j, k

typedef word entry(WORDS);
typedef void body(void *data);

enum { CACHED_ENTRIES = 64, TASK_BODIES = 256 };

struct found {
  const char *name;
  const void *caller;
  entry *function;
  bool has_tool; // It is LLVM's runtime, which GCC's code can run on too.
};

// An address in the module whose region the thread is in. A barrier that ends a region's code is
// jumped to, so its return address says nothing.
static __thread const void *module __attribute__((tls_model("initial-exec")));

// Python's modules can each bring a runtime of their own.
static RARE struct found find(const char *name, const void *caller) {
  int saved = errno;
  void *function = symbol_for(caller, name);
  if (!function) {
    (void)fprintf(stderr, "echogram: the program has no OpenMP runtime with %s\n", name);
    abort();
  }
  errno = saved;
  return (struct found){name, caller, (entry *)function,
                        are_together(function, host_symbol("__kmpc_fork_call"))};
}

static struct found entry_for(const char *name, const void *caller) {
  static __thread struct found cache[CACHED_ENTRIES];
  struct found *known = &cache[mix((uintptr_t)name, (uintptr_t)caller) % CACHED_ENTRIES];
  if (known->name != name || known->caller != caller)
    *known = find(name, caller);
  return *known;
}

static bool is_left_alone(struct found found) {
  return found.has_tool || !atomic_load_explicit(&recording, memory_order_relaxed);
}

struct parallel {
  void *reductions; // The runtime looks for these in the first word of the data.
  body *code;
  void *data;
  struct team *team;
  const void *master;
  int32_t barrier; // The master's.
};

static void run_region(void *given) {
  const struct parallel *region = given;
  bool is_master = region->master == &module;
  const void *outer = module;
  module = (const void *)region->code;
  if (!is_master)
    worker_begin(region->team);
  region->code(region->data);
  module = outer;
  wait_begin(is_master ? region->barrier : worker_barrier());
}

// A site's address is one that a call returns to, so the line is looked up one byte before it.
#define PARALLEL(name, reductions)                                                                 \
  EXPORTED word name(WORDS) {                                                                      \
    struct found real = entry_for(#name, (const void *)a);                                         \
    if (is_left_alone(real))                                                                       \
      return real.function(PASSED);                                                                \
    const char *line = (const char *)a + 1;                                                        \
    int32_t barrier =                                                                              \
        wait_site(&(struct origin){IMPLICIT_BARRIER, line, __builtin_frame_address(0)});           \
    struct parallel region = {                                                                     \
        reductions, (body *)a, (void *)b, team_begin(line), &module, barrier};                     \
    word result = real.function((word)run_region, (word)&region, c, d, e, f, g, h, i, j, k);       \
    wait_end();                                                                                    \
    team_end(region.team);                                                                         \
    return result;                                                                                 \
  }

PARALLEL(GOMP_parallel, NULL)
PARALLEL(GOMP_parallel_reductions, *(void **)b)
PARALLEL(GOMP_parallel_sections, NULL)
PARALLEL(GOMP_parallel_loop_static, NULL)
PARALLEL(GOMP_parallel_loop_dynamic, NULL)
PARALLEL(GOMP_parallel_loop_guided, NULL)
PARALLEL(GOMP_parallel_loop_runtime, NULL)
PARALLEL(GOMP_parallel_loop_nonmonotonic_dynamic, NULL)
PARALLEL(GOMP_parallel_loop_nonmonotonic_guided, NULL)
PARALLEL(GOMP_parallel_loop_nonmonotonic_runtime, NULL)
PARALLEL(GOMP_parallel_loop_maybe_nonmonotonic_runtime, NULL)

#define WAITING(name, before, after)                                                               \
  EXPORTED word name(WORDS) {                                                                      \
    struct found real = entry_for(#name, module ? module : __builtin_return_address(0));           \
    if (is_left_alone(real))                                                                       \
      return real.function(PASSED);                                                                \
    before;                                                                                        \
    word result = real.function(PASSED);                                                           \
    after;                                                                                         \
    return result;                                                                                 \
  }
#define WAIT(name, shown) WAITING(name, wait_begin(wait_site(HERE(shown))), wait_end())
#define LOCK(name, shown) WAITING(name, lock_begin(), lock_end(HERE(shown)))

WAIT(GOMP_barrier, BARRIER)
WAIT(GOMP_barrier_cancel, BARRIER)
WAIT(GOMP_single_copy_start, BARRIER)
WAIT(GOMP_loop_end, BARRIER)
WAIT(GOMP_loop_end_cancel, BARRIER)
WAIT(GOMP_sections_end, BARRIER)
WAIT(GOMP_sections_end_cancel, BARRIER)
WAIT(GOMP_taskwait, TASKWAIT)
WAIT(GOMP_taskgroup_end, TASKWAIT)
LOCK(GOMP_critical_start, CRITICAL)
LOCK(GOMP_critical_name_start, CRITICAL)
LOCK(GOMP_ordered_start, ORDERED)

// A thread runs tasks while it waits. The runtime copies a task's data and writes to it, so that
// cannot be wrapped. Each task's code gets a function of its own in front of it instead.
static _Atomic(body *) task_bodies[TASK_BODIES];

static __attribute__((noinline)) void run_task(int number, void *data) {
  int32_t waiting = wait_end();
  const void *outer = module;
  module = (const void *)task_bodies[number];
  task_bodies[number](data);
  module = outer;
  wait_begin(waiting);
}

#define EIGHT(each, n)                                                                             \
  each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define ROWS(each, n)                                                                              \
  EIGHT(each, n##0)                                                                                \
  EIGHT(each, n##1)                                                                                \
  EIGHT(each, n##2)                                                                                \
  EIGHT(each, n##3) EIGHT(each, n##4) EIGHT(each, n##5) EIGHT(each, n##6) EIGHT(each, n##7)
// The numbers are octal.
#define ALL_TASKS(each) ROWS(each, 00) ROWS(each, 01) ROWS(each, 02) ROWS(each, 03)
#define DEFINE_TASK(n)                                                                             \
  static void task_##n(void *data) { run_task(n, data); }
#define LIST_TASK(n) task_##n,

ALL_TASKS(DEFINE_TASK)

// Beyond so many task constructs, the rest count as a part of the waits that they run in.
static body *in_front_of(body *code) {
  static body *const fronts[TASK_BODIES] = {ALL_TASKS(LIST_TASK)};
  for (uint64_t tries = 0, at = mix(0, (uintptr_t)code); tries < TASK_BODIES; tries++, at++) {
    body *known = task_bodies[at % TASK_BODIES];
    if ((!known && atomic_compare_exchange_strong(&task_bodies[at % TASK_BODIES], &known, code)) ||
        known == code)
      return fronts[at % TASK_BODIES];
  }
  return code;
}

#define TASK(name)                                                                                 \
  EXPORTED word name(WORDS) {                                                                      \
    struct found real = entry_for(#name, (const void *)a);                                         \
    a = is_left_alone(real) ? a : (word)in_front_of((body *)a);                                    \
    return real.function(PASSED);                                                                  \
  }

TASK(GOMP_task)
TASK(GOMP_taskloop)
TASK(GOMP_taskloop_ull)

// LLVM's runtime does not tell a tool that a test of a lock has failed, so these serve both. A
// program that is built without OpenMP may have stubs of them.
#define SET_LOCK(name)                                                                             \
  EXPORTED void name(void *lock) {                                                                 \
    void (*real)(void *) =                                                                         \
        (void (*)(void *))(void *)entry_for(#name, module ? module : __builtin_return_address(0))  \
            .function;                                                                             \
    lock_begin();                                                                                  \
    real(lock);                                                                                    \
    lock_end(HERE("omp_set_lock"));                                                                \
  }

SET_LOCK(omp_set_lock)
SET_LOCK(omp_set_lock_)
