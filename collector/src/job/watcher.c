// The collector's own thread. A signal would cut a blocked thread's sleep short, so the watcher
// asks the kernel where such a thread is, unwinds its stack from outside, and writes to its file.
//
// That needs no lock in a thread's calls. The watcher announces itself, and then makes sure by the
// thread's CPU time that it has not run since it was found blocked. If it wakes later, it sees the
// announcement before it writes.
//
// Python's threads have a second watcher, since their stacks need the GIL, which may be long in
// coming.
#include "sampler.h"

#include "../stack/kernel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

static const int64_t MS = 1000000;
// A look costs more than a tick, so it comes after so many periods: while threads block, and else.
static const int64_t ALERT = 2, CALM = 5, CALM_AFTER_NS = 1000 * MS;
// A thread that stays blocked for longer gets a span in the place of samples, written in parts.
static const int64_t LONG_NS = 20 * MS, FIRST_PART_NS = 100 * MS, LONGEST_PART_NS = 1000 * MS;
static const int64_t READINGS_NS = 250 * MS, LATE_READINGS_NS = 1000 * MS, LATE_NS = 600000 * MS;

// One look at all of a watcher's threads.
struct round {
  bool of_python, has_gil;
  bool needs_gil, found_blocking;
};

static pthread_t watchers[2];
static atomic_int unjoined;
static atomic_bool started, python_is_watched;
static __thread bool own_descriptors __attribute__((tls_model("initial-exec")));

bool watcher_has_started(void) { return started && recording; }

bool has_own_descriptors(void) { return own_descriptors; }

static void pause_for(int64_t time) {
  syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0,
          &(struct timespec){time / (1000 * MS), time % (1000 * MS)}, NULL);
}

static void write_span(struct file *file) {
  host_write(&file->thread, &file->span, sizeof file->span, file->span.end);
  if (file->span_in_python != NO_FRAME)
    python_stack_write(file, file->span_in_python);
}

void host_meet_watcher(struct thread *thread) {
  for (int state; (state = thread->watch) != UNWATCHED;) {
    if (state == WATCHER_WRITES)
      pause_for(MS / 50);
    else if (atomic_compare_exchange_strong(&thread->watch, &state, UNWATCHED))
      write_span((struct file *)thread);
  }
}

// The file has "running", or a system call's number and arguments and then these two.
static bool find_blocked(const struct program_thread *thread, uintptr_t *sp, uintptr_t *pc,
                         bool *on_futex) {
  char path[64], text[256];
  (void)snprintf(path, sizeof path, "/proc/self/task/%d/syscall", (int)thread->id);
  char *last = strrchr(kernel_text(path, text, sizeof text), ' ');
  char *before = last ? memrchr(text, ' ', (size_t)(last - text)) : NULL;
  if (!before)
    return false;
  *on_futex = strtol(text, NULL, 10) == SYS_futex;
  *sp = strtoull(before, NULL, 16);
  *pc = strtoull(last, NULL, 16);
  return true;
}

// For how long it has been blocked since it was last found so. The watcher tends to get a processor
// just when a thread lets go of one, so the number of looks that find it blocked says little.
static int64_t blocked_since_seen(struct program_thread *thread, int64_t now, int64_t cpu) {
  int64_t blocked = now - cpu - starved_time(thread), more = blocked - thread->blocked_seen;
  int64_t most = 4 * CALM * (now - thread->seen_at);
  thread->blocked_seen = blocked;
  return more < 0 ? 0 : more < most ? more : most;
}

// Gives the state that the file is left in.
static int extend_span(struct program_thread *thread, struct file *file, int state, int64_t now) {
  if (state == UNWATCHED) {
    log_flush_polls(&file->thread);
    file->span = (struct blocked_record){head_of(BLOCKED, thread->asleep_in, sizeof file->span),
                                         thread->seen_at, now};
    file->span_in_python = thread->asleep_in_python;
  }
  file->span.end = now;
  int64_t length = now - file->span.start;
  if (length < FIRST_PART_NS ||
      (length < LONGEST_PART_NS && 8 * length < now - thread->asleep_since))
    return SPAN_IS_UNWRITTEN;
  write_span(file);
  return UNWATCHED;
}

// What a look has found of a blocked thread.
struct sight {
  int64_t time, weight;
  bool is_new, is_long, on_futex;
  uintptr_t sp, pc;
};

// Takes the state in which the file was found, and gives that in which it is left.
static int write_sight(struct program_thread *thread, const struct sight *sight, int state,
                       bool has_gil) {
  struct file *file = thread->file;
  int64_t length = file->header->length;
  if (sight->is_new) {
    if (state == SPAN_IS_UNWRITTEN)
      write_span(file);
    state = UNWATCHED;
    thread->asleep_in = stack_of_blocked(file->stacks, sight->pc, sight->sp);
    if (sight->on_futex)
      thread->asleep_in = stack_waiting(file->stacks, thread->asleep_in);
    thread->asleep_in_python = has_gil ? python_stack_of(file->stacks, thread->handle) : NO_FRAME;
  }
  if (sight->is_long)
    return extend_span(thread, file, state, sight->time);
  if (sight->weight >= WEIGHT_NS && sample_fits(file, sight->time))
    sample_write(file, thread->asleep_in, sight->time, sight->weight, length);
  if (thread->asleep_in_python != NO_FRAME &&
      (file->header->length > length || thread->wants_python_stack))
    python_stack_write(file, thread->asleep_in_python);
  return state;
}

static void look_at(struct program_thread *thread, struct round *round) {
  struct thread *log = &thread->file->thread;
  int64_t cpu = kernel_time(thread->cpu_clock), now = kernel_time(CLOCK_MONOTONIC);
  if (!thread->seen_at) {
    blocked_since_seen(thread, now, cpu);
    thread->seen_at = now;
  }
  bool still = thread->asleep_since && cpu == thread->cpu_seen;
  bool has_only_run = 50 * (cpu - thread->cpu_seen) >= 49 * (now - thread->seen_at);
  struct sight sight = {.time = now,
                        .weight = now - thread->seen_at,
                        .is_new = !still,
                        .is_long = still && now - thread->asleep_since >= LONG_NS};
  bool is_blocked = still || ((!has_only_run || round->has_gil) &&
                              find_blocked(thread, &sight.sp, &sight.pc, &sight.on_futex));
  bool is_outside = thread_is_outside(log);
  if (round->of_python && !round->has_gil && !still && is_outside &&
      (is_blocked || thread->wants_python_stack)) {
    round->needs_gil = true;
    return;
  }
  if (still) {
    thread->blocked_seen += sight.weight;
  } else if (is_blocked) {
    sight.weight = blocked_since_seen(thread, now, cpu);
    thread->asleep_in = thread->asleep_in_python = NO_FRAME;
  }
  thread->asleep_since = still ? thread->asleep_since : is_blocked ? now : 0;
  int state = log->watch;
  if (is_blocked && is_outside && (!still || thread->asleep_in != NO_FRAME) &&
      atomic_compare_exchange_strong(&log->watch, &state, WATCHER_WRITES)) {
    log->watch = kernel_time(thread->cpu_clock) == cpu
                     ? write_sight(thread, &sight, state, round->has_gil)
                     : state;
    round->found_blocking |= !sight.is_long && sight.weight > 4L * WEIGHT_NS;
  }
  thread->wants_python_stack &= !round->has_gil;
  thread->seen_at = now;
  thread->cpu_seen = cpu;
}

static void look_at_all(void *given) {
  struct round *round = given;
  pthread_mutex_lock(&program_threads_lock);
  for (struct program_thread *thread = program_threads; thread && recording; thread = thread->next)
    if (thread->file &&
        round->of_python == (python_is_watched && stack_was_in_python(thread->file->stacks)))
      look_at(thread, round);
  pthread_mutex_unlock(&program_threads_lock);
}

// Gives whether there is more to watch.
static bool tend(bool reads) {
  pthread_mutex_lock(&program_threads_lock);
  bool goes_on = recording && has_program_threads();
  for (struct program_thread *thread = program_threads; thread; thread = thread->next)
    if (!goes_on || signal_is_needed())
      sampler_disarm(thread);
  if (recording && (reads || !goes_on))
    usage_read();
  if (goes_on && reads && sample_period())
    signals_take();
  pthread_mutex_unlock(&program_threads_lock);
  return goes_on;
}

static void *watch(void *of_python) {
  prctl(PR_SET_NAME, "echogram");
  if (of_python)
    python_is_watched = true;
#ifdef SYS_close_range
  // A program may count on which descriptor it gets next, as after close(1). Python's hooks may run
  // on the other watcher, and need the program's.
  enum { UNSHARE = 2 };
  own_descriptors = !of_python && !syscall(SYS_close_range, 0, ~0U, UNSHARE);
#endif
  int64_t start = kernel_time(CLOCK_MONOTONIC), next_reading = start + READINGS_NS, blocked_at = 0;
  for (bool goes_on = true; goes_on;) {
    int64_t now = kernel_time(CLOCK_MONOTONIC), pause = next_reading - now;
    int64_t period = sample_period() * (now - blocked_at < CALM_AFTER_NS ? ALERT : CALM);
    // At uneven times, so that it does not fall in step with a loop.
    period = period ? period / 2 + (int64_t)(mix(1, (uint64_t)now) % (uint64_t)period) : pause;
    pause_for(period < pause ? period : pause);
    struct round round = {.of_python = of_python};
    if (sample_period() && !signal_is_needed())
      look_at_all(&round);
    round.has_gil = round.needs_gil;
    if (round.needs_gil && !python_with_gil(look_at_all, &round))
      break;
    now = kernel_time(CLOCK_MONOTONIC);
    blocked_at = round.found_blocking ? now : blocked_at;
    goes_on = tend(!of_python && now >= next_reading);
    if (now >= next_reading)
      next_reading = now + (now - start < LATE_NS ? READINGS_NS : LATE_READINGS_NS);
  }
  python_is_watched = false;
  return NULL;
}

void watcher_start(void) {
  if (sample_period())
    signals_take();
  pthread_mutex_lock(&program_threads_lock);
  started = usage_start();
  for (struct program_thread *thread = program_threads; started && thread; thread = thread->next)
    sampler_arm(thread);
  pthread_mutex_unlock(&program_threads_lock);
  sigset_t mask;
  signals_block_all(&mask);
  unjoined = started && !pthread_create(&watchers[0], NULL, watch, NULL);
  if (unjoined && sample_period() && python_is_there() &&
      !pthread_create(&watchers[1], NULL, watch, watchers))
    unjoined++;
  signals_restore(&mask);
}

void watcher_join(void) {
  for (int count = is_recorded_process() ? atomic_exchange(&unjoined, 0) : 0; count > 0;)
    pthread_join(watchers[--count], NULL);
}

void watcher_finish(void) {
  // The exit may come from a signal handler, on a thread that has the lock.
  int64_t until = kernel_time(CLOCK_REALTIME) + 1000 * MS;
  if (watcher_has_started() &&
      !pthread_mutex_timedlock(&program_threads_lock,
                               &(struct timespec){until / (1000 * MS), until % (1000 * MS)})) {
    usage_read();
    usage_finish();
    for (struct program_thread *thread = program_threads; thread; thread = thread->next) {
      sampler_disarm(thread);
      thread->file = NULL;
    }
    pthread_mutex_unlock(&program_threads_lock);
  }
}
