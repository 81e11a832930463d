// The list of the program's threads. It is kept from the process's start, since a pool of threads
// may be older than MPI_Init.
#include "sampler.h"

#include "../stack/kernel.h"

#include <stdlib.h>

// The program's own handlers use it too, if they ask for a signal stack and have made none.
enum { SIGNAL_STACK_BYTES = 1 << 20 };

struct program_thread *program_threads;
pthread_mutex_t program_threads_lock = PTHREAD_MUTEX_INITIALIZER;

static atomic_int expected_threads;
static __thread struct program_thread *self __attribute__((tls_model("initial-exec")));

struct program_thread *program_thread(void) {
  return self;
}

bool has_program_threads(void) { return program_threads || expected_threads; }

void program_thread_expect(int count) { expected_threads += count; }

// A child has none of the other threads, and no timer.
static void forget_in_child(void) {
  program_threads_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  program_threads = self = NULL;
  expected_threads = 0;
}

static void prepare(void) { pthread_atfork(NULL, NULL, forget_in_child); }

// A thread or a coroutine may have too little room on its own stack for the kernel's signal frame.
static void *make_signal_stack(void) {
  stack_t old, own = {.ss_size = SIGNAL_STACK_BYTES};
  if (!sigaltstack(NULL, &old) && old.ss_flags & SS_DISABLE &&
      (own.ss_sp = kernel_map(SIGNAL_STACK_BYTES, -1, 0)))
    sigaltstack(&own, NULL);
  return own.ss_sp;
}

static void drop_signal_stack(void *own) {
  stack_t now;
  if (own && !sigaltstack(NULL, &now) &&
      (now.ss_sp != own || !sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL)))
    kernel_unmap(own, SIGNAL_STACK_BYTES);
}

void program_thread_begin(bool expected) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, prepare);
  struct program_thread *thread = self ? NULL : malloc(sizeof *thread);
  if (thread) {
    *thread = (struct program_thread){
        .id = (pid_t)syscall(SYS_gettid), .handle = pthread_self(), .timer = -1, .slowed = 1};
    pthread_getcpuclockid(pthread_self(), &thread->cpu_clock);
    if (sample_period()) {
      thread->signal_stack = make_signal_stack();
      signals_unblock();
    }
    process_follow_thread();
    pthread_mutex_lock(&program_threads_lock);
    thread->next = program_threads;
    program_threads = self = thread;
    if (watcher_has_started())
      sampler_arm(thread);
    pthread_mutex_unlock(&program_threads_lock);
  }
  expected_threads -= expected;
}

void program_thread_end(void) {
  struct program_thread *thread = self, **link = &program_threads;
  if (!thread)
    return;
  self = NULL;
  pthread_mutex_lock(&program_threads_lock);
  sampler_disarm(thread);
  usage_add(thread);
  while (*link != thread)
    link = &(*link)->next;
  *link = thread->next;
  bool last = !has_program_threads();
  pthread_mutex_unlock(&program_threads_lock);
  drop_signal_stack(thread->signal_stack);
  free(thread);
  // The process ends with its last thread, which must be one of the program's.
  if (last)
    watcher_join();
}
