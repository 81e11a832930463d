// The program's own functions and blocks. Those that are open before MPI_Init wait for a file.
#include "sampler.h"

#include "../stack/kernel.h"

#include <stdio.h>

enum { MOST_EARLY = 32, LONGEST_EARLY_NAME = 64 };

// A function is left to the samples once so many calls within a second have been so brief on
// average.
enum { MANY_CALLS = 10000, BRIEF_NS = 10000, FUNCTION_BITS = 14, MOST_PROBES = 16 };

struct opening {
  const void *function; // Of an instrumented one, which has no name.
  enum site_sort sort;
  const char *name;
  struct thread *thread;
};

struct early {
  const void *function;
  char block[LONGEST_EARLY_NAME];
  int64_t time;
};

struct timed_function {
  const void *entry;
  int64_t entered, since, time;
  int32_t calls, untimed_open;
  bool is_untimed, is_sampled;
};

static __thread struct early early[MOST_EARLY];
static __thread int depth;

static int32_t plain_site(const void *context) {
  const struct opening *region = context;
  return region->function ? site_of_function(region->thread, region->function)
                          : site_of_text(region->thread, region->sort, region->name);
}

static int32_t site_of(const struct opening *region, const void *frame) {
  const void *what = region->function ? region->function
                                      : (void *)(uintptr_t)hash_text(region->sort, region->name);
  return stack_site(((struct file *)region->thread)->stacks,
                    &(struct stacked_call){what, frame, plain_site, region, false});
}

int64_t regions_earliest(int64_t otherwise) { return depth > 0 ? early[0].time : otherwise; }

void regions_catch_up(struct thread *thread) {
  thread_hold(thread);
  for (int i = 0; i < depth; i++) {
    const struct early *each = &early[i < MOST_EARLY ? i : MOST_EARLY - 1];
    struct opening region = {i < MOST_EARLY ? each->function : NULL, BLOCK,
                             i < MOST_EARLY ? each->block : "?", thread};
    log_call(thread, ENTER, plain_site(&region), each->time);
  }
  thread_release(thread);
}

// The functions of a callback count as a part of the MPI call that runs it.
static bool is_inside(struct thread *thread) {
  if (thread && thread->depth && !thread->busy)
    calls_end_left(thread, __builtin_frame_address(0));
  return thread && !thread_is_outside(thread);
}

// NULL if it is always to be timed.
static struct timed_function *timing_of(struct thread *thread, const void *entry) {
  struct file *file = (struct file *)thread;
  if (!thread || !entry)
    return NULL;
  if (!file->functions &&
      !(sample_period() &&
        (file->functions = kernel_map(sizeof *file->functions << FUNCTION_BITS, -1, 0))))
    return NULL;
  size_t at = (uintptr_t)entry * 0x9E3779B97F4A7C15U >> (64 - FUNCTION_BITS);
  for (int probes = 0; probes < MOST_PROBES; probes++, at++) {
    struct timed_function *function = &file->functions[at % (1 << FUNCTION_BITS)];
    if (function->entry == entry)
      return function;
    if (!function->entry) {
      function->entry = entry;
      return function;
    }
  }
  return NULL;
}

static void note_return(struct timed_function *function, int64_t now) {
  function->time += now - function->entered;
  if (++function->calls == MANY_CALLS) {
    function->is_untimed |=
        function->time < (int64_t)MANY_CALLS * BRIEF_NS && now - function->since < 1000000000;
    function->calls = 0;
    function->time = 0;
  }
  function->since = function->calls == 1 ? now : function->since;
}

// A sample tells readers that the function's count of calls is not whole, though no tick finds it.
static RARE void sample_once(struct file *file, struct timed_function *function,
                             const void *frame) {
  function->is_sampled = true;
  thread_hold(&file->thread);
  int64_t length = file->header->length;
  sample_write(file, stack_of_frame(file->stacks, frame), host_now(), 0, length);
  thread_release(&file->thread);
}

static void enter(const void *function, enum site_sort sort, const char *name, const void *frame) {
  struct thread *thread = host_thread();
  if (is_inside(thread))
    return;
  struct timed_function *timing = timing_of(thread, function);
  if (timing && timing->is_untimed) {
    if (!timing->is_sampled)
      sample_once((struct file *)thread, timing, frame);
    timing->untimed_open++;
    return;
  }
  if (thread) {
    thread_hold(thread); // A program may have its own malloc, and have instrumented it.
    int32_t site = site_of(&(struct opening){function, sort, name, thread}, frame);
    int64_t now = host_now();
    log_call(thread, ENTER, site, now);
    if (timing)
      timing->entered = now;
    thread_release(thread);
  } else if (depth < MOST_EARLY && !rank_header()) {
    early[depth] = (struct early){.function = function, .time = host_now()};
    if (name)
      (void)snprintf(early[depth].block, LONGEST_EARLY_NAME, "%s", name);
  }
  depth++;
}

static void leave(const void *function) {
  struct thread *thread = host_thread();
  if (is_inside(thread))
    return;
  struct timed_function *timing = timing_of(thread, function);
  if (timing && timing->untimed_open) {
    timing->untimed_open--;
    return;
  }
  if (depth == 0)
    return;
  depth--;
  if (thread) {
    thread_hold(thread);
    int64_t now = host_now();
    log_call(thread, LEAVE, 0, now);
    if (timing)
      note_return(timing, now);
    thread_release(thread);
  }
}

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler's names.
EXPORTED void __cyg_profile_func_enter(void *function, void *from) {
  (void)from;
  enter(function, INSTRUMENTED_FUNCTION, NULL, __builtin_frame_address(0));
  KEEP_FRAME();
}

EXPORTED void __cyg_profile_func_exit(void *function, void *from) {
  (void)from;
  leave(function);
}
// NOLINTEND(bugprone-reserved-identifier)

EXPORTED void echogram_collector_begin(const char *name) {
  enter(NULL, BLOCK, name ? name : "?", __builtin_frame_address(0));
  KEEP_FRAME();
}

EXPORTED void echogram_collector_end(void) { leave(NULL); }
