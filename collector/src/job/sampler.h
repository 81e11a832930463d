// Looks at the program's threads. A timer on each thread's CPU time finds it running (sampler.c).
// A thread of the collector's own, the watcher, finds it blocked (watcher.c), and takes readings of
// what the rank gets of its machine (usage.c).
#pragma once

#include "job.h"

#include <signal.h>

// The timers' signal. Few programs use it, and one that resets all handlers is not ended by it.
enum { TIMER_SIGNAL = SIGURG };

struct program_thread {
  struct program_thread *next;
  pid_t id;
  pthread_t handle;
  clockid_t cpu_clock;
  int timer;                   // The kernel's number, or -1.
  void *signal_stack;          // NULL if it has one of the program's.
  _Atomic(struct file *) file; // NULL until it has run, or has made a call.

  // The signal handler's.
  int64_t cpu_at_tick, unwritten_weight;
  atomic_bool wants_python_stack; // Of a thread that the interpreter runs no pending calls on.

  // The watcher's.
  _Atomic float slowed; // The time that it was ready to run of late, over the time that it ran.
  int64_t cpu_read, starved_read;
  int64_t seen_at, cpu_seen, blocked_seen;
  int64_t asleep_since; // 0 unless it was blocked when it was last seen.
  int32_t asleep_in, asleep_in_python;
};

// The program's threads, and not those of MPI. The list and the readings are under the lock.
extern struct program_thread *program_threads;
extern pthread_mutex_t program_threads_lock;

// Whether a thread lives or is about to start. The caller has the lock.
bool has_program_threads(void);
// The calling thread's entry, if it has one.
struct program_thread *program_thread(void);
// Before a thread is started, and with -1 if that has failed.
void program_thread_expect(int count);
// Puts the calling thread on the list, unless it is there.
void program_thread_begin(bool expected);
void program_thread_end(void);

// The time between two samples, from ECHOGRAM_SAMPLE_RATE; 0 if none are taken.
int64_t sample_period(void);
// Says in a rank's first file whether it is sampled.
void sampler_describe(struct thread *thread);
// These two are called with the lock.
void sampler_arm(struct program_thread *thread);
void sampler_disarm(struct program_thread *thread);
// The signal handler's work. It gives false if the signal is not from a timer of ours.
bool sampler_tick(const siginfo_t *info, void *context);
// Whether the rank's samples have left room for another of this file's.
bool sample_fits(struct file *file, int64_t now);
// Writes a sample to a file that the caller holds. Its frames began at the length that is given.
void sample_write(struct file *file, int32_t frame, int64_t time, int64_t weight, int64_t length);
// Says where the samples since the last such record were, in Python's own functions.
void python_stack_write(struct file *file, int32_t frame);

// Installs the handler, unless it is in place.
void signals_take(void);
// Lets the signal reach the calling thread.
void signals_unblock(void);
// For the real mask, this signal included.
void signals_block_all(sigset_t *old);
void signals_restore(const sigset_t *old);
// Whether the program has a use for the signal that sampling would disturb.
bool signal_is_needed(void);

// Starts sampling and the readings.
void watcher_start(void);
bool watcher_has_started(void);
// Waits for the watcher's end, which comes with that of the program's last thread.
void watcher_join(void);
// Takes the last reading, as the process exits.
void watcher_finish(void);
// Whether the caller is the watcher, and does not share the program's descriptors.
bool has_own_descriptors(void);

// All these are called with the lock.
bool usage_start(void);
void usage_read(void);
void usage_finish(void);
// Adds what a thread has used since its last reading to its file's sums.
void usage_add(struct program_thread *thread);
// The time for which it has been ready to run without a processor; -1 if the kernel does not say.
int64_t starved_time(const struct program_thread *thread);
