// A worker's last wait in a region goes on through the serial code after it, and the worker learns
// of both only when it gets work again. It may never, so the thread that ends a region now and then
// writes those waits for it, and so does the thread that ends the process.
#include "openmp.h"

#include <sched.h>

const char IMPLICIT_BARRIER[] = "!$omp implicit barrier", BARRIER[] = "!$omp barrier",
           TASKWAIT[] = "!$omp taskwait", CRITICAL[] = "!$omp critical",
           ORDERED[] = "!$omp ordered";
static const char SERIAL[] = "!$omp idle";

// A worker may look at its team long after that has ended, so teams are reused and never freed.
enum { TEAMS = 1024, SETTLE_NS = 50000000, FREE_LOCK_NS = 1000 };

enum { WORKING, WAITING, BEING_SETTLED };

struct member {
  struct member *next;
  struct thread *thread; // NULL until it has been a worker.
  atomic_int state;
  int32_t site; // Of its wait; NO_SITE once that is written up to the end of its region.
  int64_t since;
  struct team *team;
  int64_t team_begun;
  int32_t barrier;
  int64_t lock_since;
};

static __thread struct member self __attribute__((tls_model("initial-exec")));
static struct member *workers;
static pthread_mutex_t workers_lock = PTHREAD_MUTEX_INITIALIZER;

// 0 while the member's region goes on.
static int64_t joined(const struct member *member) {
  int64_t time = member->team ? member->team->joined : 0;
  return member->team && member->team->begun != member->team_begun ? member->since : time;
}

static void write_wait(struct thread *thread, struct member *member, int64_t until) {
  until = until > member->since ? until : member->since;
  if (member->site != NO_SITE)
    log_timed(thread, member->site, member->since, until);
  member->site = NO_SITE;
  member->since = until;
}

void openmp_settle(void) {
  if (pthread_mutex_trylock(&workers_lock))
    return;
  for (struct member *worker = workers; worker; worker = worker->next) {
    int state = WAITING;
    if (atomic_compare_exchange_strong(&worker->state, &state, BEING_SETTLED)) {
      if (joined(worker)) {
        write_wait(worker->thread, worker, joined(worker));
        log_flush_polls(worker->thread);
      }
      worker->state = WAITING;
    }
  }
  pthread_mutex_unlock(&workers_lock);
}

struct team *team_begin(const void *region) {
  static struct team teams[TEAMS];
  static atomic_uint count;
  struct team *team = &teams[count++ % TEAMS];
  // An outer region keeps its place, however many regions run inside it.
  for (int tries = 0; team->begun && !team->joined && tries < TEAMS; tries++)
    team = &teams[count++ % TEAMS];
  team->region = region;
  threads_note_openmp(0, 1);
  atomic_store_explicit(&team->begun, host_now(), memory_order_relaxed);
  atomic_store_explicit(&team->joined, 0, memory_order_release);
  return team;
}

void team_end(struct team *team) {
  static _Atomic int64_t settled;
  int64_t now = host_now();
  threads_note_openmp(0, -1);
  atomic_store_explicit(&team->joined, now, memory_order_release);
  if (now - settled > SETTLE_NS && recording) {
    settled = now;
    openmp_settle();
  }
}

// Gives whether the thread was waiting.
static bool wake(void) {
  for (int state; (state = self.state) != WORKING; sched_yield())
    if (state == WAITING && atomic_compare_exchange_strong(&self.state, &state, WORKING))
      return true;
  return false;
}

// Holds the log of a thread that was waiting, after writing its wait up to the end of its region.
static struct thread *resume(void) {
  struct thread *thread = wake() ? host_thread() : NULL;
  if (!thread || !timed_stop(thread))
    return NULL;
  write_wait(thread, &self, joined(&self) ? joined(&self) : host_now());
  return thread;
}

void worker_begin(struct team *team) {
  struct thread *resumed = resume();
  if (resumed)
    thread_release(resumed);
  struct thread *thread = timed_thread();
  self.team = NULL;
  self.barrier = NO_SITE;
  if (!thread)
    return;
  if (!self.thread) {
    pthread_mutex_lock(&workers_lock);
    self.thread = thread;
    self.next = workers;
    workers = &self;
    threads_note_openmp(1, 0);
    pthread_mutex_unlock(&workers_lock);
  }
  thread_hold(thread);
  int64_t now = host_now();
  self.site = site_of_place(thread, WAIT_CALL, SERIAL, team->region);
  self.since = resumed ? self.since : now;
  write_wait(thread, &self, now);
  self.barrier = site_of_place(thread, WAIT_CALL, IMPLICIT_BARRIER, team->region);
  thread_release(thread);
  self.team = team;
  self.team_begun = team->begun;
}

void openmp_thread_end(void) {
  struct thread *thread = resume();
  if (thread)
    thread_release(thread);
  if (!self.thread || !is_recorded_process())
    return;
  pthread_mutex_lock(&workers_lock);
  struct member **link = &workers;
  while (*link != &self)
    link = &(*link)->next;
  *link = self.next;
  threads_note_openmp(-1, 0);
  self.thread = NULL;
  pthread_mutex_unlock(&workers_lock);
}

int32_t wait_site(const struct origin *origin) {
  struct thread *thread = timed_thread();
  return thread ? timed_site(thread, WAIT_CALL, origin) : NO_SITE;
}

int32_t worker_barrier(void) { return self.team ? self.barrier : NO_SITE; }

void wait_begin(int32_t site) {
  struct thread *thread = site == NO_SITE ? NULL : timed_thread();
  if (thread) {
    self.site = site;
    self.since = timed_start(thread);
    atomic_store_explicit(&self.state, WAITING, memory_order_release);
  }
}

int32_t wait_end(void) {
  int32_t site = self.site;
  // LLVM's runtime tells a worker of its barrier's end only as it begins the next region.
  struct thread *thread = joined(&self) ? NULL : resume();
  if (thread)
    thread_release(thread);
  return thread ? site : NO_SITE;
}

void lock_begin(void) {
  struct thread *thread = timed_thread();
  self.lock_since = thread ? timed_start(thread) : 0;
}

void lock_end(const struct origin *origin) {
  struct thread *thread = self.lock_since ? host_thread() : NULL;
  if (!thread)
    return;
  int64_t now = host_now();
  int32_t site =
      now - self.lock_since > FREE_LOCK_NS ? timed_site(thread, WAIT_CALL, origin) : NO_SITE;
  if (timed_stop(thread)) {
    if (site != NO_SITE)
      log_timed(thread, site, self.lock_since, now);
    thread_release(thread);
  }
  self.lock_since = 0;
}
