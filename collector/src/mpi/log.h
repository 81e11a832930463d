// A thread's stream of records, and what it needs of the place that it runs in: a real job (job/)
// or a simulation (simgrid/).
#pragma once

#include "record.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

// Keeps a function out of the code that every call runs.
#define RARE __attribute__((cold, noinline))

enum { POLL_SITES = 128, ACCESS_SITES = 32, CACHED_COMMUNICATORS = 8, DEEPEST_NESTING = 8 };

struct buffer {
  void *bytes;
  size_t size;
};

struct site_slot {
  const void *what, *where;
  int32_t site;
  bool used;
};

// A record as it was written, but for its time.
struct written {
  uint64_t head, items[REPEATED_ITEMS * sizeof(struct item) / sizeof(uint64_t)];
};

// A call that has not returned. An exception or a longjmp can take its frame away, so all that is
// needed to end it afterwards is kept here.
struct open_call {
  struct call *call;
  const void *from;
  int32_t site;
  int64_t start;
  bool in_mpi, written, attribute_callbacks;
  struct buffer handles, statuses; // Each depth has its own, since MPI writes to them.
};

// What the watcher of a real job has to do with a thread's log.
enum watch { UNWATCHED, WATCHER_WRITES, SPAN_IS_UNWRITTEN };

// A sample is written to it only while it is not busy and no call is open.
struct thread {
  struct rank *rank;
  bool busy; // The collector is at work outside any call, so nothing is to be recorded.
  volatile bool in_timed_call; // In a call that is not MPI's, and is written when it returns.
  atomic_int watch;

  int depth; // More than one call is open while MPI runs a callback that calls MPI.
  struct open_call open[DEEPEST_NESTING];

  struct buffer record;
  size_t items;
  int64_t last_time; // Of the last ENTER or LEAVE.
  uint8_t next_place, places_by_hash[4 * PLACES];
  struct written written[PLACES];

  struct site_slot *slots;
  size_t slot_count, slots_used;
  int32_t sites;

  struct poll_count polls[POLL_SITES];
  int poll_sites;
  int64_t polls_start, polls_end; // The start is 0 while nothing is counted.
  struct {
    struct head head;
    struct access_count counts[ACCESS_SITES];
  } accesses;

  int64_t timed_end;   // Of the last timed call that was only counted.
  int64_t whole_until; // Up to when the credit for writing such calls whole is spent.

  // The last call, if it is a poll that has found nothing, and the sleeps since. Otherwise 0.
  int64_t empty_poll_end, sleep_end;
  int32_t empty_poll_site;
  int access_count;
  struct poll_count sleep;

  const struct communicator *communicators[CACHED_COMMUNICATORS];
  unsigned communicators_as_of;
};

// Where a site is, as far as its host can tell at once.
struct place {
  int64_t address, module_size, module_changed;
  const char *module, *caller, *source;
};

// Whose code lies at an address. A wrapper is a language binding, a PMPI tool or the collector.
enum owner { PROGRAM, WRAPPER, MPI_ITSELF };

// Each host has these.
struct thread *host_thread(void); // NULL while nothing is to be recorded.
int64_t host_now(void);
void host_write(struct thread *thread, const void *record, size_t size, int64_t time);
void host_out_of_memory(void);
void *host_symbol(const char *name);
enum owner host_owner(const void *address);
bool host_is_wrapped(const char *name); // Whether a PMPI tool has a function of this name.
void host_locate(struct place *place);
void host_pause(void);
void host_resume(void);
void host_meet_watcher(struct thread *thread); // Returns when the log is UNWATCHED.

// Whether it is outside all calls, and so may be sampled.
static inline bool thread_is_outside(const struct thread *thread) {
  return !thread->busy && !thread->depth && !thread->in_timed_call;
}

// Outside a call, a thread writes only between these two, which keep samples out meanwhile.
static inline void thread_hold(struct thread *thread) {
  thread->busy = true;
  atomic_signal_fence(memory_order_seq_cst);
  if (atomic_load_explicit(&thread->watch, memory_order_acquire) != UNWATCHED)
    host_meet_watcher(thread);
}

static inline void thread_release(struct thread *thread) {
  atomic_signal_fence(memory_order_seq_cst);
  thread->busy = false;
}

// Ends the innermost call, once all its records are written.
static inline void thread_end_call(struct thread *thread) {
  atomic_signal_fence(memory_order_seq_cst);
  thread->depth--;
}

// At least so many bytes, with what it held; NULL without memory.
void *buffer_grow(struct buffer *buffer, size_t size);

static inline void *buffer_reserve(struct buffer *buffer, size_t size) {
  return size <= buffer->size ? buffer->bytes : buffer_grow(buffer, size);
}

static inline void log_item(struct thread *thread, struct item item) {
  size_t offset = sizeof(struct call_record) + thread->items * sizeof item;
  char *record = buffer_reserve(&thread->record, offset + sizeof item);
  if (record) {
    *(struct item *)(record + offset) = item;
    thread->items++;
  }
}

// Writes ENTER or LEAVE with the items so far.
void log_call(struct thread *thread, enum record_kind kind, int32_t number, int64_t time);

// Writes a whole call with the items so far, or only counts it if it has none and repeats.
void log_quiet_call(struct thread *thread, int32_t site, int64_t start, int64_t end);

// Writes a call that has returned, with the items so far. No counts may be pending.
void log_whole_call(struct thread *thread, int32_t site, int64_t start, int64_t end);

// Writes a call that is not MPI's, or only counts it if it is brief.
void log_timed(struct thread *thread, int32_t site, int64_t start, int64_t end);
void log_access(struct thread *thread, struct access_count access, int64_t start, int64_t end);

// After a poll that has found nothing, a sleep is held back. The next poll makes it waiting, along
// with a loop that only spins, and any other call makes it the program's own time.
void log_sleep(struct thread *thread, int32_t site, int64_t start, int64_t end);
void log_between_polls(struct thread *thread, int64_t entered, int64_t start);
void log_end_polling(struct thread *thread);

void log_flush_polls(struct thread *thread);
// Writes the counts if their loop seems to have ended.
void log_before_sample(struct thread *thread, int64_t time);

static inline const struct item *logged_items(const struct thread *thread) {
  return thread->items ? (const struct item *)((struct call_record *)thread->record.bytes + 1)
                       : NULL;
}

void log_fault(struct thread *thread, const char *kind, int32_t site, int32_t other,
               const char *text);

// Writes a record that has a fixed part, a list and some texts.
void log_definition(struct thread *thread, enum record_kind kind, const struct head *fixed,
                    size_t fixed_size, const void *list, size_t list_size, const char *const *texts,
                    int text_count);

enum { NO_SITE = -1 };

// The program or library that holds an address; NULL if none does.
const struct link_map *module_of(const void *address, Dl_info *symbol);
enum owner owner_of(struct thread *thread, const void *address);

// The site of an MPI call that returns to an address. NO_SITE if a binding made it for itself.
int32_t site_of_call(struct thread *thread, const char *name, bool essential, const void *from);
int32_t site_of_place(struct thread *thread, enum site_sort sort, const char *name,
                      const void *address);
int32_t site_of_function(struct thread *thread, const void *entry);
int32_t site_of_text(struct thread *thread, enum site_sort sort, const char *name);
// A site together with the frames above it. The second always defines a new one.
int32_t site_of_stack(struct thread *thread, int32_t plain_site, int32_t frame,
                      int32_t python_frame);
int32_t define_stacked_site(struct thread *thread, int32_t plain_site, int32_t frame,
                            int32_t python_frame);
// The innermost of a signal handler's frames that is the program's own.
int32_t site_of_crash(struct thread *thread, void *const *frames, int count);
bool is_first_fault(struct thread *thread, const char *kind, int32_t site, int32_t other);

static inline uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 31;
}

static inline uint64_t hash_text(uint64_t hash, const char *text) {
  for (; *text; text++)
    hash = mix(hash, (unsigned char)*text);
  return hash;
}
