// Counts the threads that the program starts. While one of them lives outside MPI, it may yet make
// the call that the others wait for, and the rank is not stuck.
#include "job.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

struct start {
  void *(*routine)(void *);
  void *argument;
};

static atomic_int alive;
static atomic_bool may_call_mpi;
__thread bool starting_mpi;

static void count(int change) {
  struct header *header = rank_header();
  alive += change;
  if (header && may_call_mpi)
    header->threads = alive;
}

void threads_start(void) {
  int level = MPI_THREAD_MULTIPLE; // As a session may have.
  if (host_has_world())
    REAL(Query_thread)(&level);
  may_call_mpi = level == MPI_THREAD_MULTIPLE;
  count(0);
}

static void uncount(void *unused) { (void)unused, count(-1); }

static void *run(void *given) {
  struct start start = *(struct start *)given;
  void *result = NULL;
  free(given);
  pthread_cleanup_push(uncount, NULL);
  result = start.routine(start.argument);
  pthread_cleanup_pop(1);
  return result;
}

// NumPy starts a pool for linear algebra as it is loaded.
static bool is_of_program(void *(*routine)(void *)) {
  Dl_info symbol;
  return !starting_mpi && !host_is_in_mpi() &&
         !(dladdr((void *)routine, &symbol) && strstr(symbol.dli_fname, "blas"));
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*routine)(void *), void *argument) {
  __typeof__(&pthread_create) real = look_up(RTLD_NEXT, "pthread_create");
  struct start *start = is_check_asked() && is_of_program(routine) ? malloc(sizeof *start) : NULL;
  if (!start)
    return real(thread, attributes, routine, argument);
  *start = (struct start){routine, argument};
  count(1);
  int error = real(thread, attributes, run, start);
  if (error) {
    free(start);
    count(-1);
  }
  return error;
}
