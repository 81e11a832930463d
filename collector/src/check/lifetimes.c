// Finds buffers that are freed, or whose function returns, while MPI is using them.
#include "pending.h"
#include <unwind.h>

// A program frees far more often than it frees a buffer. So buffers are counted by the kilobyte
// that they begin in, and most blocks are passed without a lock.
enum { GRANULE_BITS = 10, GRANULES = 1 << 14, MOST_PROBED = 256 };
static atomic_int beginning_in[GRANULES], guarded_count;

// A blocking send of fewer bytes is not worth unwinding the stack for.
enum { LEAST_MEASURED = 64 };

static int64_t start_of(const struct region *region) {
  return region->count ? ((const struct span *)region->spans.bytes)->from : 0;
}

static atomic_int *granule(int64_t address) {
  return &beginning_in[((uint64_t)address >> GRANULE_BITS) % GRANULES];
}

void lifetime_guard(struct pending *pending, bool guarded) {
  int change = guarded - pending->is_guarded;
  pending->is_guarded = guarded;
  guarded_count += change;
  if (pending->sent.count)
    *granule(start_of(&pending->sent)) += change;
  if (pending->received.count)
    *granule(start_of(&pending->received)) += change;
}

bool lifetimes_are_guarded(void) {
  return atomic_load_explicit(&guarded_count, memory_order_relaxed);
}

bool lifetimes_may_end_in(struct span block) {
  if (block.to - block.from > MOST_PROBED << GRANULE_BITS)
    return true;
  for (int64_t at = block.from >> GRANULE_BITS; at << GRANULE_BITS < block.to; at++)
    if (atomic_load_explicit(granule(at << GRANULE_BITS), memory_order_relaxed))
      return true;
  return false;
}

static void report_window(struct thread *thread, struct pending *memory, const char *kind) {
  thread_fault(thread, kind, site_in(thread, memory->caller), site_in(thread, memory->freed_by),
               "the window's memory %s before MPI_Win_free", memory->freed_how);
  memory->freed_how = NULL;
}

static void report(struct thread *thread, struct pending *pending, int32_t by, const char *how) {
  pending->freed_by = (struct caller){thread, by};
  pending->freed_how = how;
  if (pending->target != ITSELF)
    thread_fault(thread, "buffer_freed", site_in(thread, pending->caller), by,
                 "its buffer %s while the operation is pending", how);
  else if (!pending->may_be_used)
    report_window(thread, pending, "buffer_freed");
  // What becomes of the memory now is no second fault.
  lifetime_guard(pending, false);
  pending->may_overlap = true;
  pending->summed = false;
  pending->watched = 0;
}

static bool begins_in(const struct region *region, struct span block) {
  return region->count && start_of(region) >= block.from && start_of(region) < block.to;
}

void lifetimes_end(struct thread *thread, struct span block, int32_t (*site)(const void *context),
                   const void *context) {
  struct rank *rank = thread->rank;
  pthread_mutex_lock(&rank->lock);
  for (size_t i = 0; i < rank->pending_count && !rank->finalized; i++) {
    struct pending *each = all_pending(rank)[i];
    if (each->is_guarded && (begins_in(&each->sent, block) || begins_in(&each->received, block)))
      report(thread, each, site(context), "is freed");
  }
  pthread_mutex_unlock(&rank->lock);
}

static int32_t site_of(const void *call) { return ((const struct call *)call)->site; }

// MPI_Free_mem does not tell the block's size.
void lifetimes_end_in_call(struct call *call) {
  int64_t base = *slot(call, ARG_BASE);
  lifetimes_end(call->thread, (struct span){base, base + 1}, site_of, call);
}

struct search {
  uintptr_t buffer, bottom;
  const void *function; // The one whose frame begins at the bottom.
  struct local *found;
  int slots;
};

// Each step tells where the frame before it ends, and what that returns to.
static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *data) {
  struct search *search = data;
  uintptr_t top = _Unwind_GetCFA(context), address = _Unwind_GetIP(context);
  if (search->bottom && top > search->buffer) {
    const uintptr_t *at = (const uintptr_t *)top - 1;
    if (!search->slots)
      *search->found = (struct local){.function = search->function, .top = (int64_t)top};
    // Other processors than x86 keep it elsewhere.
    if (!address || *at != address)
      return _URC_END_OF_STACK;
    search->found->slots[search->slots++] = (struct return_slot){at, address};
  }
  search->bottom = top;
  search->function = (const void *)_Unwind_GetRegionStart(context);
  return search->slots < WATCHED_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void find_local(int64_t buffer, struct local *found) {
  struct span stack = host_stack();
  int64_t here = (int64_t)__builtin_frame_address(0);
  // A coroutine's stack is left out, since it can be gone when it is looked at again.
  if (here >= stack.from && buffer > here && buffer < stack.to)
    _Unwind_Backtrace(visit, &(struct search){.buffer = (uintptr_t)buffer, .found = found});
}

void lifetime_prepare(struct call *call, struct pending *pending, bool lasts) {
  const struct span *sent = pending->sent.count ? pending->sent.spans.bytes : NULL;
  struct local *local = &pending->locals[0];
  if (sent && (lasts || sent->to - sent->from >= LEAST_MEASURED))
    find_local(sent->from, local);
  if (sent && local->function && sent->to > local->top)
    fault(call, "invalid_argument", NO_SITE,
          "it uses %lld bytes of a local variable, and the stack frame ends after %lld",
          (long long)(sent->to - sent->from), (long long)(local->top - sent->from));
  if (lasts) {
    host_watch_frees();
    find_local(start_of(&pending->received), &pending->locals[1]);
  }
}

// Once a function has returned, the next call that one of its callers makes overwrites a slot.
__attribute__((no_sanitize("address"))) static bool has_returned(const struct local *local) {
  for (int i = 0; i < WATCHED_FRAMES && local->slots[i].at; i++)
    if (*local->slots[i].at != local->slots[i].address)
      return true;
  return false;
}

void lifetime_check(struct thread *thread, struct pending *pending) {
  struct span stack = host_stack();
  for (int i = 0; i < 2 && pending->is_guarded; i++) {
    const struct local *local = &pending->locals[i];
    int64_t slot = (int64_t)local->slots[0].at;
    if (slot >= stack.from && slot < stack.to && has_returned(local))
      report(thread, pending, site_of_function(thread, local->function),
             "is a local variable of a function that returns");
  }
}

// Many programs free a window's memory after its last use, just before the window. MPI does not
// allow that, but it does no harm. So what the rank does next decides how grave it is.
void lifetime_follow_window(struct call *call, struct pending *memory) {
  bool communicates = call->function->handler == &collective_handler || has(call, ARG_PEER) ||
                      has(call, ARG_SOURCE) || (has(call, ARG_WIN) && is_on_window(call));
  if (memory->freed_how && call->released == memory->window)
    report_window(call->thread, memory, "freed_early");
  else if (memory->freed_how && communicates)
    report_window(call->thread, memory, "buffer_freed");
  memory->may_be_used |= communicates;
}
