// The collector in a process of a real job: the file of each thread, until the process ends.
#include "job.h"

#include <stdlib.h>
#include <sys/stat.h>

static __thread struct file *own __attribute__((tls_model("initial-exec")));
static pthread_key_t at_thread_exit;

static RARE struct thread *begin_thread(void) {
  own = file_take();
  if (!own)
    return NULL;
  pthread_setspecific(at_thread_exit, own);
  regions_catch_up(&own->thread);
  return &own->thread;
}

struct thread *host_thread(void) {
  if (!atomic_load_explicit(&recording, memory_order_acquire))
    return NULL;
  return own ? &own->thread : begin_thread();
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

static void end_thread(void *file) {
  own = NULL;
  file_give_back(file);
}

__attribute__((destructor)) static void end_process(void) {
  if (own && rank_header()) {
    pthread_setspecific(at_thread_exit, NULL);
    end_thread(own);
  }
  rank_end(EXITED, 0);
}

struct thread *process_start(void) {
  if (pthread_key_create(&at_thread_exit, end_thread))
    return NULL;
  // Thread 0's file is this thread's before any other can ask for one.
  own = file_take();
  pthread_setspecific(at_thread_exit, own);
  recording = true;
  regions_catch_up(&own->thread);
  return &own->thread;
}
