// Samples each thread while it runs. A timer on CPU time never fires while its thread is blocked,
// so it cuts no sleep or system call short.
#include "sampler.h"

#include "../stack/kernel.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

enum { DEFAULT_RATE = 250, HIGHEST_RATE = 1000 };

// A rank's samples may take so much for each period, which is 15 MB an hour by default, and beyond
// that a reserve, so that a short run with many threads is not thinned out.
enum { BYTES_PER_PERIOD = 17, RESERVE_BYTES = 2 << 20, MANY_THREADS = 112 };

// The interpreter holds a lock just after a pending call, which asking for the next one takes too.
enum { PYTHON_PAUSE_NS = 200000 };

static _Atomic int64_t reserve = RESERVE_BYTES;

// Only the process's first thread uses these, and its signal handler.
static volatile bool python_is_asked;
static volatile int64_t python_answered;

int64_t sample_period(void) {
  static _Atomic int64_t period = -1;
  if (period < 0) {
    const char *setting = getenv("ECHOGRAM_SAMPLE_RATE");
    long rate = setting && *setting ? strtol(setting, NULL, 10) : DEFAULT_RATE;
    period = rate > 0 && STACKS_ARE_TAKEN && out_folder()
                 ? 1000000000 / (rate < HIGHEST_RATE ? rate : HIGHEST_RATE)
                 : 0;
  }
  return period;
}

void sampler_describe(struct thread *thread) {
  const char *why = !STACKS_ARE_TAKEN ? "call stacks are taken only on x86-64" : "";
  struct head head = {.number = (int32_t)sample_period()};
  log_definition(thread, SAMPLING, &head, sizeof head, NULL, 0, &why, 1);
}

// Before Linux 5.10 a timer fires in the midst of a system call, and the call fails if it is about
// to block. There, the timer counts only the time outside the kernel.
static clockid_t timer_clock(clockid_t cpu_clock) {
  enum { WHICH_TIME = 3, USER_TIME = 1 };
  struct utsname system;
  char *minor = NULL;
  long major = uname(&system) ? 0 : strtol(system.release, &minor, 10);
  return major > 5 || (major == 5 && strtol(minor + 1, NULL, 10) >= 10)
             ? cpu_clock
             : (cpu_clock & ~WHICH_TIME) | USER_TIME;
}

void sampler_arm(struct program_thread *thread) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                           .sigev_signo = TIMER_SIGNAL,
                           .sigev_value.sival_ptr = &reserve,
                           ._sigev_un._tid = thread->id};
  struct timespec period = {sample_period() / 1000000000, sample_period() % 1000000000};
  thread->cpu_at_tick = kernel_time(thread->cpu_clock);
  if (sample_period() && !signal_is_needed() &&
      !syscall(SYS_timer_create, timer_clock(thread->cpu_clock), &event, &thread->timer))
    syscall(SYS_timer_settime, thread->timer, 0, &(struct itimerspec){period, period}, NULL);
}

void sampler_disarm(struct program_thread *thread) {
  if (thread->timer >= 0)
    syscall(SYS_timer_delete, thread->timer);
  thread->timer = -1;
}

bool sample_fits(struct file *file, int64_t now) {
  int64_t threads = files_in_use(), each = sample_period() * threads;
  int64_t periods = (now - file->credit_as_of) / each;
  // Each thread's readings and spans take an eighth of a byte of it.
  int64_t earned = BYTES_PER_PERIOD - (threads < MANY_THREADS ? threads : MANY_THREADS) / 8;
  // Credit is not saved up for long, but a debt is paid in full.
  if (file->credit_as_of && file->credit < 0)
    file->credit += periods * earned;
  file->credit = file->credit < BYTES_PER_PERIOD ? file->credit : BYTES_PER_PERIOD;
  file->credit_as_of = file->credit_as_of ? file->credit_as_of + periods * each : now;
  if (file->credit < 0 && reserve > 0) {
    reserve += file->credit;
    file->credit = 0;
  }
  return file->credit >= 0;
}

void sample_write(struct file *file, int32_t frame, int64_t time, int64_t weight, int64_t length) {
  log_before_sample(&file->thread, time);
  uint64_t units = (uint64_t)(weight + WEIGHT_NS / 2) / WEIGHT_NS;
  struct sample_record record = {head_of(SAMPLE, frame, sizeof record),
                                 (uint64_t)time / 1000 << 16 |
                                     (file->thread.watch == WATCHER_WRITES ? WAS_BLOCKED : 0) |
                                     (units < MOST_WEIGHT ? units : MOST_WEIGHT)};
  if (frame != NO_FRAME)
    host_write(&file->thread, &record, sizeof record, time);
  file->credit -= file->header->length - length;
}

void python_stack_write(struct file *file, int32_t frame) {
  struct head record = head_of(PYTHON_STACK, frame, sizeof record);
  host_write(&file->thread, &record, sizeof record, 0);
  file->credit -= (int64_t)sizeof record;
}

// The interpreter can be asked for its stack only between bytecodes, so that follows its samples.
static int note_python_stack(void *unused) {
  (void)unused;
  struct thread *thread = host_thread();
  if (thread && thread_is_outside(thread)) {
    thread_hold(thread);
    python_stack_write((struct file *)thread, python_stack(((struct file *)thread)->stacks));
    thread_release(thread);
  }
  python_answered = kernel_time(CLOCK_THREAD_CPUTIME_ID);
  python_is_asked = false;
  return 0;
}

static void ask_python(struct program_thread *self, int64_t cpu) {
  if (self->id != getpid())
    self->wants_python_stack = true;
  else if (!python_is_asked && cpu - python_answered > PYTHON_PAUSE_NS)
    python_is_asked = python_call_soon(note_python_stack);
}

static void take_sample(struct program_thread *self, const ucontext_t *context) {
  int64_t cpu = kernel_time(CLOCK_THREAD_CPUTIME_ID), ran = cpu - self->cpu_at_tick;
  self->cpu_at_tick = cpu;
  struct file *file = file_in_handler();
  if (!file || !thread_is_outside(&file->thread) || file->thread.watch == WATCHER_WRITES)
    return;
  // Ticks come late and are lost on a busy machine, so they are not all worth the same.
  self->unwritten_weight += (int64_t)((float)ran * self->slowed);
  thread_hold(&file->thread);
  int64_t now = kernel_time(CLOCK_MONOTONIC), length = file->header->length;
  if (sample_fits(file, now)) {
    sample_write(file, stack_of_signal(file->stacks, context), now, self->unwritten_weight, length);
    self->unwritten_weight = 0;
    if (stack_was_in_python(file->stacks))
      ask_python(self, cpu);
  }
  thread_release(&file->thread);
}

bool sampler_tick(const siginfo_t *info, void *context) {
  if (info->si_code != SI_TIMER || info->si_value.sival_ptr != &reserve)
    return false;
  int saved = errno;
  if (recording && program_thread())
    take_sample(program_thread(), context);
  errno = saved;
  return true;
}
