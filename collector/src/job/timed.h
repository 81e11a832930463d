// Calls other than MPI's whose time is not the program's work: file accesses, sleeps between polls,
// and waits in OpenMP's runtime. A program may make millions, so brief ones are only added up.
#pragma once

#include "sampler.h"

#include <errno.h>

// Declares the C library's function that the collector stands in for. It is looked up as the
// collector is loaded, since the first call may come from a signal handler or from inside malloc.
#define STAND_IN(name)                                                                             \
  static __typeof__(&(name)) next_##name;                                                          \
  __attribute__((constructor)) static void find_##name(void) {                                     \
    next_##name = (__typeof__(&(name)))look_up(RTLD_NEXT, #name);                                  \
  }
#define NEXT(name) (next_##name ? next_##name : (find_##name(), next_##name))

// Where a call is made. The frame gives its callers, and may be NULL.
struct origin {
  const char *name;
  const void *address, *frame;
};

// For the function that the program has called.
#define HERE(name) (&(struct origin){name, __builtin_return_address(0), __builtin_frame_address(0)})

// NULL unless the caller is a recorded thread of the program's, outside MPI and other timed calls.
struct thread *timed_thread(void);

// NO_SITE inside a signal handler, where a new site could not get memory. It keeps errno.
int32_t timed_site(struct thread *thread, enum site_sort sort, const struct origin *origin);

// Keeps samples out until timed_stop, and gives the time.
int64_t timed_start(struct thread *thread);

// Holds the thread's log. It gives false, and does not, if the program has jumped out of the call
// and back, or has called MPI inside it.
bool timed_stop(struct thread *thread);

// One call on a regular file.
struct access {
  struct thread *thread;
  int32_t site, file;
  int64_t start;
};

// Gives false if the call is not to be recorded.
bool access_begin(struct access *call, const struct origin *origin, int descriptor);
// The flags are READS, WRITES or none, and the bytes are below 0 if the call has failed.
void access_end(const struct access *call, uint16_t flags, int64_t bytes);

// The same for a call that opens a file, whose descriptor is below 0 if it has failed.
struct access access_begin_open(void);
void access_end_open(struct access *call, const struct origin *origin, int descriptor);

// The same for one that closes a descriptor. Only a file that the thread has used is recorded.
bool access_begin_close(struct access *call, const struct origin *origin, int descriptor);

// Tells that a descriptor may stand for something else from now on.
void descriptor_changed(int descriptor);
