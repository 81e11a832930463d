// The collector in a process of a real job: the file of each thread, until the process ends.
#include "sampler.h"

#include <stdlib.h>
#include <sys/stat.h>

#define FAST_TLS __attribute__((tls_model("initial-exec")))

// A thread's first sample may have taken its file, before the thread itself has begun to write.
static __thread struct file *volatile own FAST_TLS;
static __thread struct thread *begun FAST_TLS;
static __thread volatile bool is_taking FAST_TLS;
static pthread_key_t at_thread_exit;

static void take_file(bool wait) {
  is_taking = true;
  if (!own)
    own = file_take(wait);
  if (program_thread())
    program_thread()->file = own;
  is_taking = false;
}

struct file *file_in_handler(void) {
  if (!own && !is_taking)
    take_file(false);
  return own;
}

static RARE struct thread *begin_thread(void) {
  if (is_taking) // What follows has called an instrumented malloc, or a signal has come.
    return NULL;
  is_taking = true;
  program_thread_begin(false);
  take_file(true);
  begun = (struct thread *)own;
  if (begun && recording)
    regions_catch_up(begun);
  return begun;
}

struct thread *host_thread(void) {
  if (!atomic_load_explicit(&recording, memory_order_acquire))
    return NULL;
  return begun ? begun : begin_thread();
}

struct asked_site {
  const struct call *call;
  bool essential;
};

static int32_t plain_site(const void *context) {
  const struct asked_site *asked = context;
  return site_of_call(asked->call->thread, asked->call->function->name, asked->essential,
                      asked->call->from);
}

int32_t host_site(struct call *call, bool essential) {
  struct asked_site asked = {call, essential};
  return stack_site(
      ((struct file *)call->thread)->stacks,
      &(struct stacked_call){call->function->name, call->frame, plain_site, &asked, false});
}

bool host_is_in_mpi(void) { return own && (own->thread.depth || own->thread.busy); }

void host_pause(void) {}

void host_resume(void) {}

void host_locate(struct place *place) {
  static __thread char path[PATH_MAX];
  struct stat file;
  if (realpath(*place->module ? place->module : "/proc/self/exe", path) && !stat(path, &file)) {
    place->module = path;
    place->module_size = file.st_size;
    place->module_changed = file.st_mtime;
  } else {
    place->module = "";
  }
}

static void end_thread(void *unused) {
  (void)unused;
  openmp_thread_end();
  program_thread_end();
  struct file *file = own;
  own = NULL;
  begun = NULL;
  if (file) {
    file->thread.in_timed_call = false; // It may have been cancelled in one.
    file_give_back(file);
  }
}

static void make_key(void) { pthread_key_create(&at_thread_exit, end_thread); }

void process_follow_thread(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_key);
  pthread_setspecific(at_thread_exit, &at_thread_exit);
}

__attribute__((destructor)) static void end_process(void) {
  if (!is_recorded_process())
    return;
  watcher_finish();
  openmp_settle();
  if (own && !own->thread.busy)
    file_end(own);
  rank_end(EXITED, 0);
}

struct thread *process_start(void) {
  // Thread 0's file is this thread's before any other can ask for one.
  struct thread *thread = begin_thread();
  recording = true;
  python_start();
  sampler_describe(thread);
  regions_catch_up(thread);
  return thread;
}
