// The monotonic clock, cheaply. Asking the kernel takes a third of all that recording costs, so for
// some microseconds after each answer the time is carried on from the processor's own counter.
#include "job.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

// Over the first, the counter's rate is known to 0.01%. Over the second, that and any slewing of
// the clock then come to some tens of nanoseconds, which is far less than a message takes.
enum { MEASURED_NS = 2000000, CARRIED_NS = 10000, SLOWEST_READING_TICKS = 400 };

static __thread struct {
  uint64_t ticks, carried_ticks, first_ticks;
  int64_t time, first_time, latest;
  double ns_per_tick;
} anchor __attribute__((tls_model("initial-exec")));

static atomic_bool counter_is_steady;

static uint64_t ticks(void) {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  return 0;
#endif
}

// The kernel uses the counter only where it runs alike on all processors.
void now_start(void) {
  char source[8] = "";
  FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
  counter_is_steady = file && fgets(source, sizeof source, file) && !strcmp(source, "tsc\n");
  if (file)
    (void)fclose(file);
}

static int64_t ask_kernel(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static RARE int64_t set_anchor(uint64_t before) {
  int64_t time = ask_kernel();
  uint64_t after = ticks();
  anchor.carried_ticks = 0;
  // A thread that was interrupted meanwhile does not know which tick the time belongs to.
  if (!counter_is_steady || after - before > SLOWEST_READING_TICKS)
    return time;
  anchor.time = time;
  anchor.ticks = before + (after - before) / 2;
  if (anchor.first_time && time - anchor.first_time < MEASURED_NS) {
    anchor.carried_ticks = anchor.ns_per_tick > 0 ? (uint64_t)(CARRIED_NS / anchor.ns_per_tick) : 0;
    return time;
  }
  if (anchor.first_time && anchor.ticks > anchor.first_ticks)
    anchor.ns_per_tick =
        (double)(time - anchor.first_time) / (double)(anchor.ticks - anchor.first_ticks);
  anchor.first_time = time;
  anchor.first_ticks = anchor.ticks;
  return time;
}

int64_t host_now(void) {
  uint64_t now = ticks();
  int64_t time =
      now - anchor.ticks < anchor.carried_ticks
          ? anchor.time + (int64_t)((double)(int64_t)(now - anchor.ticks) * anchor.ns_per_tick)
          : set_anchor(now);
  return anchor.latest = time > anchor.latest ? time : anchor.latest;
}
