// A sleep after a poll that has found nothing is waiting, if another poll follows. Every other
// sleep passes through, and is the program's own time.
#undef _FORTIFY_SOURCE
#include "timed.h"

#include <sched.h>
#include <sys/select.h>
#include <time.h>
#include <unistd.h>

static bool follows_empty_poll(void) {
  const struct thread *thread = timed_thread();
  return thread && thread->empty_poll_end;
}

static void note_sleep(struct thread *thread, int32_t site, int64_t start) {
  int saved = errno;
  if (timed_stop(thread)) {
    log_sleep(thread, site, start, host_now());
    thread_release(thread);
  }
  errno = saved;
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-inconsistent-*)

// The stand-in jumps to either function, so that a sample finds the program's own sleep by its
// name.
#define SLEEP(type, function, sleeps, parameters, arguments)                                       \
  STAND_IN(function)                                                                               \
  static __attribute__((noinline)) type timed_##function parameters {                              \
    struct thread *thread = timed_thread();                                                        \
    int32_t site = thread ? timed_site(thread, WAIT_CALL, HERE(#function)) : NO_SITE;              \
    if (site == NO_SITE)                                                                           \
      return NEXT(function) arguments;                                                             \
    int64_t start = timed_start(thread);                                                           \
    type result = NEXT(function) arguments;                                                        \
    note_sleep(thread, site, start);                                                               \
    return result;                                                                                 \
  }                                                                                                \
  EXPORTED type function parameters {                                                              \
    return ((sleeps) && follows_empty_poll() ? timed_##function : NEXT(function)) arguments;       \
  }

SLEEP(unsigned, sleep, true, (unsigned seconds), (seconds))
SLEEP(int, usleep, true, (useconds_t time), (time))
SLEEP(int, nanosleep, true, (const struct timespec *time, struct timespec *left), (time, left))
SLEEP(int, clock_nanosleep, true,
      (clockid_t clock, int flags, const struct timespec *time, struct timespec *left),
      (clock, flags, time, left))
SLEEP(int, sched_yield, true, (void), ())
SLEEP(int, select, !count,
      (int count, fd_set *in, fd_set *out, fd_set *errors, struct timeval *time),
      (count, in, out, errors, time))
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-inconsistent-*)
