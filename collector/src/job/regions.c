// The program's own functions and blocks. Those that are open before MPI_Init wait for a file.
#include "job.h"

#include <stdio.h>

enum { MOST_EARLY = 32, LONGEST_EARLY_NAME = 64 };

struct early {
  const void *function;
  char block[LONGEST_EARLY_NAME];
  int64_t time;
};

static __thread struct early early[MOST_EARLY];
static __thread int depth;

static void log_entry(struct thread *thread, const void *function, const char *block,
                      int64_t time) {
  thread->busy = true; // A program may have its own malloc, and have instrumented it.
  int32_t site = function ? site_of_function(thread, function) : site_of_text(thread, BLOCK, block);
  log_call(thread, ENTER, site, time);
  thread->busy = false;
}

int64_t regions_earliest(int64_t otherwise) { return depth > 0 ? early[0].time : otherwise; }

void regions_catch_up(struct thread *thread) {
  for (int i = 0; i < depth; i++) {
    const struct early *each = &early[i < MOST_EARLY ? i : MOST_EARLY - 1];
    log_entry(thread, i < MOST_EARLY ? each->function : NULL, i < MOST_EARLY ? each->block : "?",
              each->time);
  }
}

// The functions of a callback count as a part of the MPI call that runs it.
static bool is_inside(struct thread *thread) {
  if (thread && !thread->busy)
    calls_end_left(thread, __builtin_frame_address(0));
  return thread && (thread->busy || thread->depth);
}

static void enter(const void *function, const char *block) {
  struct thread *thread = host_thread();
  if (is_inside(thread))
    return;
  if (thread) {
    log_entry(thread, function, block, host_now());
  } else if (depth < MOST_EARLY && !rank_header()) {
    early[depth] = (struct early){.function = function, .time = host_now()};
    if (block)
      (void)snprintf(early[depth].block, LONGEST_EARLY_NAME, "%s", block);
  }
  depth++;
}

static void leave(void) {
  struct thread *thread = host_thread();
  if (depth == 0 || is_inside(thread))
    return;
  depth--;
  if (thread)
    log_call(thread, LEAVE, 0, host_now());
}

// NOLINTBEGIN(bugprone-reserved-identifier): the compiler's names.
EXPORTED void __cyg_profile_func_enter(void *function, void *from) {
  (void)from;
  enter(function, NULL);
}

EXPORTED void __cyg_profile_func_exit(void *function, void *from) {
  (void)function, (void)from;
  leave();
}
// NOLINTEND(bugprone-reserved-identifier)

EXPORTED void echogram_collector_begin(const char *name) { enter(NULL, name ? name : "?"); }

EXPORTED void echogram_collector_end(void) { leave(); }
