// One-sided communication: the origin's buffers, and a record of the bytes that each window has and
// each access touches. The analysis compares those between the ranks.
#include "check.h"
#include <stdlib.h>

// Of a target's datatype with more pieces, the first ones and the last are recorded.
enum { MOST_PIECES = 256 };

// The window that the call is made on, or has just made.
static const struct communicator *window_of(const struct call *call) {
  return call->function->handler == &derive_handler
             ? communicator_of_handle(call->thread, (word)*ARGUMENT(MPI_Win *, call, ARG_HANDLE))
             : communicator_of(call);
}

void log_window(struct call *call, struct item item) {
  const struct communicator *window = window_of(call);
  item.kind = ON_WINDOW;
  item.communicator = window ? window->number : INVALID;
  log_item(call->thread, item);
}

static void log_piece(struct thread *thread, struct span span) {
  log_item(thread, (struct item){.kind = PIECE, .bytes = span.from, .handle = span.to});
}

static struct share share_of(const struct call *call, enum argument buffer, enum argument count,
                             enum argument type) {
  return (struct share){*slot(call, buffer), count_of(call, count),
                        ARGUMENT(MPI_Datatype, call, has(call, type) ? type : ARG_TYPE)};
}

bool is_only_fetch(const struct call *call) {
  return has(call, ARG_RESULT_BUFFER) && has(call, ARG_OP) &&
         ARGUMENT(MPI_Op, call, ARG_OP) == MPI_NO_OP;
}

// Both ends of an access are among its own arguments. Gives the name of the target's signature.
static int32_t note_ends(struct call *call, struct region *sent, struct region *received,
                         struct region *target) {
  bool gets = call->function->detail == IS_GET, reads = gets || is_only_fetch(call);
  struct share origin = share_of(call, ARG_ORIGIN_BUFFER, ARG_ORIGIN_COUNT, ARG_ORIGIN_TYPE);
  if (!is_only_fetch(call))
    note_type(call, gets ? received : sent, origin, gets ? RECEIVING : 0, ANY);
  if (has(call, ARG_COMPARE_BUFFER))
    region_add(call, sent, (struct share){*slot(call, ARG_COMPARE_BUFFER), 1, origin.type});
  if (has(call, ARG_RESULT_BUFFER)) {
    struct share result = share_of(call, ARG_RESULT_BUFFER, ARG_RESULT_COUNT, ARG_RESULT_TYPE);
    if (reads)
      note_type(call, received, result, RECEIVING, ANY);
    else
      region_add(call, received, result);
  }
  struct share there = {0, count_of(call, ARG_COUNT), ARGUMENT(MPI_Datatype, call, ARG_TYPE)};
  return note_type(call, target, there, reads ? 0 : RECEIVING, ANY);
}

static enum window_event event_of(const struct call *call) {
  return call->function->detail == IS_PUT   ? PUTS
         : call->function->detail == IS_GET ? GETS
         : is_only_fetch(call)              ? FETCHES
         : has(call, ARG_RESULT_BUFFER)     ? FETCHES_AND_ACCUMULATES
                                            : ACCUMULATES;
}

static void note_access(struct call *call, struct epoch epoch, struct region *sent,
                        struct region *received) {
  struct region target = {0};
  int32_t signature = note_ends(call, sent, received, &target);
  int64_t twice = region_tidy(&target);
  enum window_event event = event_of(call);
  if (twice && event != GETS && event != FETCHES)
    fault(call, "buffer_overlap", NO_SITE, "it writes %lld bytes of its target twice",
          (long long)twice);
  // MPI_Win_sync is called in loops, so it is recorded only with the access that follows it.
  if (atomic_exchange(&call->thread->rank->has_synced, false))
    log_window(call, (struct item){.flags = LEARNS});
  if (has(call, ARG_OP))
    note_reduction(call);
  log_window(call, (struct item){.flags = (uint16_t)(event | epoch.kind << EPOCH_SHIFT),
                                 .peer = ARGUMENT(int, call, ARG_TARGET),
                                 .tag = signature,
                                 .bytes = *slot(call, ARG_DISPLACEMENT),
                                 .handle = epoch.number});
  for (size_t i = 0; i < target.count && !target.unknown; i++)
    if (i < MOST_PIECES - 1 || i == target.count - 1)
      log_piece(call->thread, ((const struct span *)target.spans.bytes)[i]);
  free(target.spans.bytes);
}

static bool makes_window(const struct call *call) {
  return call->function->handler == &derive_handler && call->function->detail == IS_WINDOW;
}

void windows_before(struct call *call, struct region *sent, struct region *received) {
  const struct handler *handler = call->function->handler;
  if (makes_window(call) && has(call, ARG_BASE))
    region_add(call, sent, (struct share){*slot(call, ARG_BASE), *slot(call, ARG_SIZE), MPI_BYTE});
  if (handler == &forget_handler && call->function->detail == IS_WINDOW && call->released)
    call->faulty |= epochs_end(call->thread, call->site, call->released);
  const struct communicator *window =
      has(call, ARG_WIN) && is_on_window(call) && !is_nobody(call, ARG_TARGET) ? window_of(call)
                                                                               : NULL;
  if (window && handler == &transfer_handler) {
    struct epoch epoch = epochs_access(call, window);
    if (epoch.kind != NO_EPOCH)
      note_access(call, epoch, sent, received);
  } else if (window && !has(call, ARG_FLAG)) {
    epochs_synchronise(call, window);
  }
}

static void note_memory(struct call *call) {
  bool sized = has(call, ARG_SIZE);
  log_window(call, (struct item){.flags = sized ? HAS_MEMORY : IS_DYNAMIC,
                                 .bytes = sized ? count_of(call, ARG_UNIT) : 1});
  if (sized)
    log_piece(call->thread, (struct span){0, *slot(call, ARG_SIZE)});
}

void windows_after(struct call *call) {
  enum detail detail = call->function->detail;
  if (makes_window(call))
    note_memory(call);
  if (call->function->handler != &epoch_handler || is_nobody(call, ARG_TARGET) || !window_of(call))
    return;
  int32_t target = has(call, ARG_TARGET) ? ARGUMENT(int, call, ARG_TARGET) : ANY;
  bool tested = has(call, ARG_FLAG) && *ARGUMENT(int *, call, ARG_FLAG);
  if (tested)
    epochs_synchronise(call, window_of(call));
  if (detail == IS_UNLOCK || detail == IS_FLUSH || detail == IS_FLUSH_LOCAL) {
    log_window(call, (struct item){.flags = detail == IS_FLUSH_LOCAL ? FLUSHES_LOCALLY : FLUSHES,
                                   .peer = target});
  } else if (has(call, ARG_BASE)) {
    int64_t base = *slot(call, ARG_BASE);
    log_window(call, (struct item){.flags = ATTACHES});
    log_piece(call->thread, (struct span){base, base + *slot(call, ARG_SIZE)});
  } else if (tested || detail == IS_WAIT || detail == IS_START || detail == IS_COMPLETE ||
             (has(call, ARG_LOCK_TYPE) &&
              ARGUMENT(int, call, ARG_LOCK_TYPE) == MPI_LOCK_EXCLUSIVE)) {
    log_window(call, (struct item){.flags = LEARNS});
  } else if (detail == IS_QUIET && !has(call, ARG_FLAG)) {
    call->thread->rank->has_synced = true;
  }
}
