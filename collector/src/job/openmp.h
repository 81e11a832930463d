// The idling of OpenMP's threads, whichever runtime tells of it: GCC's (gomp.c) or LLVM's (ompt.c).
// What a thread does between two waits is work, which the samples name.
#pragma once

#include "timed.h"

// The names that Score-P gives these waits.
extern const char IMPLICIT_BARRIER[], BARRIER[], TASKWAIT[], CRITICAL[], ORDERED[];

// One run of a parallel region.
struct team {
  const void *region;            // An address of its directive's line.
  _Atomic int64_t begun, joined; // The second is 0 until it has ended.
};

// These two are for the thread that meets the directive.
struct team *team_begin(const void *region);
void team_end(struct team *team);

// A worker begins its part, and so ends its wait for the region before and the serial code since.
void worker_begin(struct team *team);

// The site of a wait; NO_SITE if the thread is not recorded.
int32_t wait_site(const struct origin *origin);
// That of the barrier at the end of the region in which the thread is a worker.
int32_t worker_barrier(void);

// Ending a wait gives its site, so that it can go on after a task; NO_SITE if there was none.
void wait_begin(int32_t site);
int32_t wait_end(void);

// Most locks are free, so these look for the site only after a real wait.
void lock_begin(void);
void lock_end(const struct origin *origin);
