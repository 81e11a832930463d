// The threads that the program starts are sampled, and counted. While one of them lives outside
// MPI, it may yet make the call that the others wait for, and the rank is not stuck.
#include "sampler.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

struct start {
  void *(*routine)(void *);
  void *argument;
  int counted; // 1 or 0.
};

static atomic_int alive, openmp_workers, openmp_regions;
static atomic_bool may_call_mpi;
__thread bool starting_mpi;

static void count(int change) {
  struct header *header = rank_header();
  alive += change;
  if (header && may_call_mpi)
    header->threads = openmp_regions || alive < openmp_workers ? alive : alive - openmp_workers;
}

void threads_note_openmp(int workers, int regions) {
  openmp_workers += workers;
  openmp_regions += regions;
  if (may_call_mpi)
    count(0);
}

void threads_start(void) {
  int level = MPI_THREAD_MULTIPLE; // As a session may have.
  if (host_has_world())
    REAL(Query_thread)(&level);
  may_call_mpi = level == MPI_THREAD_MULTIPLE;
  count(0);
}

static void uncount(void *start) { count(-((struct start *)start)->counted); }

static void *run(void *given) {
  struct start start = *(struct start *)given;
  void *result = NULL;
  free(given);
  program_thread_begin(true);
  pthread_cleanup_push(uncount, &start);
  result = start.routine(start.argument);
  pthread_cleanup_pop(1);
  return result;
}

// MPI starts its own threads inside its calls, and those may start more.
static bool is_of_program(void) {
  return out_folder() && !starting_mpi && !host_is_in_mpi() &&
         (program_thread() || syscall(SYS_gettid) == getpid());
}

// NumPy starts a pool for linear algebra as it is loaded.
static bool is_counted(void *(*routine)(void *)) {
  Dl_info symbol;
  return !(dladdr((void *)routine, &symbol) && strstr(symbol.dli_fname, "blas"));
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*routine)(void *), void *argument) {
  __typeof__(&pthread_create) real = look_up(RTLD_NEXT, "pthread_create");
  struct start *start = is_of_program() ? malloc(sizeof *start) : NULL;
  if (!start)
    return real(thread, attributes, routine, argument);
  *start = (struct start){routine, argument, is_counted(routine)};
  program_thread_begin(false);
  program_thread_expect(1);
  count(start->counted);
  int error = real(thread, attributes, run, start);
  if (error) {
    uncount(start);
    program_thread_expect(-1);
    free(start);
  }
  return error;
}
