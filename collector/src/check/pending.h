// The buffers of an operation that outlasts its call, or the memory of a window.
#pragma once
#include "check.h"

enum { WATCHED_BYTES = 256, WATCHED_FRAMES = 4 };

// A place on the stack that holds a return address for as long as its function has not returned.
struct return_slot {
  const uintptr_t *at;
  uintptr_t address;
};

// The function that has a buffer among its local variables, and its nearest callers.
struct local {
  const void *function; // NULL for a buffer that is not on the stack.
  int64_t top;          // Where its frame ends.
  struct return_slot slots[WATCHED_FRAMES];
};

struct pending {
  struct region sent, received;
  word request, window; // Either may be 0.
  int32_t variable;     // See variable_of.
  int target;           // Of a one-sided access; ITSELF for a window's memory.
  struct caller caller;
  const MPI_Request *started_in;
  const struct call *started_by;
  bool persistent, partitioned, active;
  bool may_overlap; // Other operations may use its bytes.
  bool is_guarded;  // It is reported if its memory is freed.
  struct local locals[2];
  struct caller freed_by;
  const char *freed_how;
  bool may_be_used; // Of a window: the rank has communicated since it was made.

  bool summed;
  uint64_t sum;

  // The first bytes of a buffer that MPI writes only once.
  bool is_written_once;
  int looks;
  size_t watched;
  unsigned char seen[WATCHED_BYTES];
  bool changed[WATCHED_BYTES];
};

// The rank's lock must be held for all below, but lifetime_prepare.
static inline struct pending **all_pending(const struct rank *rank) { return rank->pending.bytes; }

// Notes what the buffers hold as the operation starts.
void contents_note(struct pending *pending);
// These report what the program has written since.
void contents_check_received(struct call *call, struct pending *pending);
void contents_check_sent(struct call *call, struct pending *pending);

// Finds out how the buffers' memory can be freed, and reports a send beyond its stack frame.
void lifetime_prepare(struct call *call, struct pending *pending, bool lasts);
void lifetime_guard(struct pending *pending, bool guarded);
// Reports it if the function that holds a buffer has returned.
void lifetime_check(struct thread *thread, struct pending *pending);
void lifetime_follow_window(struct call *call, struct pending *memory);
