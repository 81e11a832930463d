// The buffers that MPI is using, from an operation's start to its completion. None may share bytes
// with one that receives.
#include "pending.h"
#include <stdlib.h>

// An epoch can have millions of accesses. Those beyond so many pending operations are not kept.
enum { MOST_BEFORE_ACCESS = 1024 };

// Each look at a receive buffer is a system call.
enum { MOST_LOOKS = 4 };

static bool is_window_memory(const struct call *call) {
  return has(call, ARG_BASE) && has(call, ARG_HANDLE);
}

static bool lasts(const struct call *call) {
  return has(call, ARG_NEW_REQUEST) || is_on_window(call) || is_window_memory(call);
}

// The rank's lock must be held.
static void activate(struct call *call, struct pending *own) {
  struct rank *rank = call->thread->rank;
  for (size_t i = 0; i < rank->pending_count && !own->may_overlap; i++) {
    struct pending *other = all_pending(rank)[i];
    if (!other->active || other->may_overlap || other == own)
      continue;
    int64_t both = region_shared(&own->received, &other->received);
    int64_t theirs = both ? 0 : region_shared(&own->received, &other->sent);
    int64_t ours = both || theirs ? 0 : region_shared(&own->sent, &other->received);
    if (!both && !theirs && !ours)
      continue;
    if (!call->faulty)
      fault(call, "buffer_overlap", site_in(call->thread, other->caller),
            "its %s buffer shares %lld bytes with the %s buffer of an operation that is pending",
            ours ? "send" : "receive", (long long)both + theirs + ours,
            theirs ? "send" : "receive");
    // That the bytes then change is no second fault.
    other->summed = false;
    other->watched = 0;
  }
  own->active = true;
  own->summed = false;
  own->watched = 0;
  if (!call->faulty && (own->persistent || lasts(call)))
    contents_note(own);
}

static void discard(struct pending *pending) {
  free(pending->sent.spans.bytes);
  free(pending->received.spans.bytes);
  free(pending);
}

// Any call may show that a function has returned, or that a receive buffer has changed.
void buffers_look(struct call *call) {
  struct rank *rank = call->thread->rank;
  if (call->function->detail == IS_QUIET)
    return;
  bool may_wait = !lasts(call) || (is_on_window(call) && !has(call, ARG_ORIGIN_BUFFER));
  pthread_mutex_lock(&rank->lock);
  for (size_t i = 0; i < rank->pending_count; i++) {
    struct pending *each = all_pending(rank)[i];
    if (each->locals[0].function || each->locals[1].function)
      lifetime_check(call->thread, each);
    if (each->target == ITSELF)
      lifetime_follow_window(call, each);
    if (each->active && each->watched && may_wait && each->looks < MOST_LOOKS) {
      each->looks++;
      contents_check_received(call, each);
    }
  }
  pthread_mutex_unlock(&rank->lock);
}

void buffers_before(struct call *call, struct region *sent, struct region *received) {
  if (sent->unknown || received->unknown) {
    fault(call, "not_checked", NO_SITE,
          "its datatype is a distributed array, has large counts, or has over a million pieces");
    sent->count = received->count = 0;
  }
  struct pending *own = sent->count || received->count ? malloc(sizeof *own) : NULL;
  if (!own) {
    free(sent->spans.bytes);
    free(received->spans.bytes);
    return;
  }
  region_tidy(sent);
  int64_t twice = region_tidy(received), both = region_shared(sent, received);
  if (twice)
    fault(call, "buffer_overlap", NO_SITE, "it receives into %lld bytes of its buffer twice",
          (long long)twice);
  else if (both)
    fault(call, "buffer_overlap", NO_SITE, "its send and receive buffers share %lld bytes",
          (long long)both);
  const struct handler *handler = call->function->handler;
  bool partitioned = has(call, ARG_PARTITIONS);
  *own = (struct pending){
      .sent = *sent,
      .received = *received,
      .target = is_window_memory(call) ? ITSELF
                : is_on_window(call)   ? ARGUMENT(int, call, ARG_TARGET)
                                       : NO_PROCESS,
      .caller = caller_of(call),
      .persistent = call->function->persistent,
      .partitioned = partitioned,
      // The program fills the parts of a partitioned send after it has started it.
      .may_overlap = is_window_memory(call) || (partitioned && handler == &send_handler),
      .is_written_once = (handler == &receive_handler && !partitioned) ||
                         handler == &take_handler || handler == &transfer_handler};
  call->pending = own;
  lifetime_prepare(call, own, lasts(call));
  if (!own->persistent) {
    pthread_mutex_lock(&call->thread->rank->lock);
    activate(call, own);
    pthread_mutex_unlock(&call->thread->rank->lock);
  }
}

void buffers_start(struct call *call) {
  struct rank *rank = call->thread->rank;
  MPI_Request *requests = ARGUMENT(MPI_Request *, call, ARG_REQUESTS);
  pthread_mutex_lock(&rank->lock);
  for (int64_t at = 0; at < count_of(call, ARG_COUNT); at++) {
    for (size_t i = 0; i < rank->pending_count; i++) {
      struct pending *each = all_pending(rank)[i];
      if (each->persistent && each->request == (word)requests[at]) {
        each->started_in = &requests[at];
        each->started_by = call;
        each->may_overlap = each->partitioned && each->sent.count;
        activate(call, each);
        lifetime_guard(each, true);
      }
    }
  }
  pthread_mutex_unlock(&rank->lock);
}

// An operation that is freed is not known to be complete, so nothing is concluded from it.
static void end(struct call *call, size_t at, bool freed) {
  struct rank *rank = call->thread->rank;
  struct pending *pending = all_pending(rank)[at];
  if (pending->active && !freed) {
    lifetime_check(call->thread, pending);
    contents_check_sent(call, pending);
    contents_check_received(call, pending);
  }
  lifetime_guard(pending, false);
  pending->active = false;
  if (freed || !pending->persistent) {
    all_pending(rank)[at] = all_pending(rank)[--rank->pending_count];
    discard(pending);
  }
}

// MPI gives one handle to all that is complete at once. Those are told apart by the variable that
// holds the handle, and where that fails, all are let go.
static void complete(struct call *call, word request, int32_t variable, bool freed) {
  struct rank *rank = call->thread->rank;
  struct pending **all = all_pending(rank);
  size_t in_variable = 0;
  for (size_t i = 0; i < rank->pending_count; i++)
    in_variable += all[i]->request == request && all[i]->variable == variable;
  for (size_t i = rank->pending_count; request && i-- > 0;)
    if (all[i]->request == request &&
        (!variable || in_variable != 1 || all[i]->variable == variable))
      end(call, i, freed);
}

// The target is ANY for all, and ITSELF for the window's memory too.
static void complete_accesses(struct call *call, word window, int target) {
  struct rank *rank = call->thread->rank;
  for (size_t i = rank->pending_count; window && i-- > 0;) {
    const struct pending *each = all_pending(rank)[i];
    if (each->window == window &&
        (target == ITSELF || (target == ANY ? each->target != ITSELF : each->target == target)))
      end(call, i, target == ITSELF);
  }
}

static void keep(struct call *call, struct pending *own) {
  struct rank *rank = call->thread->rank;
  if (call->result != MPI_SUCCESS || !lasts(call) ||
      (is_on_window(call) && rank->pending_count >= MOST_BEFORE_ACCESS) ||
      !buffer_reserve(&rank->pending, (rank->pending_count + 1) * sizeof(void *))) {
    discard(own);
    return;
  }
  if (has(call, ARG_NEW_REQUEST)) {
    own->variable = variable_of(ARGUMENT(MPI_Request *, call, ARG_NEW_REQUEST));
    own->request = (word)*ARGUMENT(MPI_Request *, call, ARG_NEW_REQUEST);
  }
  own->window = is_window_memory(call) ? (word)*ARGUMENT(MPI_Win *, call, ARG_HANDLE)
                : is_on_window(call)   ? (word)ARGUMENT(MPI_Win, call, ARG_WIN)
                                       : 0;
  all_pending(rank)[rank->pending_count++] = own;
  lifetime_guard(own, own->active);
  contents_check_received(call, own);
}

// MPI_Request_get_status and its kin tell that operations are complete, and leave their requests.
static void complete_peeked(struct call *call) {
  if (has(call, ARG_FLAG) && !*ARGUMENT(int *, call, ARG_FLAG))
    return;
  if (has(call, ARG_REQUEST)) {
    complete(call, (word)ARGUMENT(MPI_Request, call, ARG_REQUEST), 0, false);
    return;
  }
  const MPI_Request *requests = ARGUMENT(MPI_Request *, call, ARG_REQUESTS);
  int64_t given = count_of(call, ARG_COUNT);
  int64_t done = has(call, ARG_OUTCOUNT)  ? *ARGUMENT(int *, call, ARG_OUTCOUNT)
                 : has(call, ARG_INDICES) ? 1
                                          : given;
  for (int64_t i = 0; i < done; i++) {
    int64_t at = has(call, ARG_INDICES) ? ARGUMENT(int *, call, ARG_INDICES)[i] : i;
    if (at >= 0 && at < given)
      complete(call, (word)requests[at], 0, false);
  }
}

// The program may use a partition that has arrived.
static void note_arrival(struct call *call) {
  struct rank *rank = call->thread->rank;
  for (size_t i = 0; *ARGUMENT(int *, call, ARG_FLAG) && i < rank->pending_count; i++)
    all_pending(rank)[i]->may_overlap |=
        all_pending(rank)[i]->request == (word)ARGUMENT(MPI_Request, call, ARG_REQUEST);
}

static bool completes_accesses(const struct call *call) {
  enum detail detail = call->function->detail;
  return call->function->handler == &fence_handler || detail == IS_UNLOCK || detail == IS_FLUSH ||
         detail == IS_FLUSH_LOCAL || detail == IS_COMPLETE;
}

void buffers_after(struct call *call) {
  struct rank *rank = call->thread->rank;
  const struct handler *handler = call->function->handler;
  MPI_Request *requests =
      has(call, ARG_REQUESTS) ? ARGUMENT(MPI_Request *, call, ARG_REQUESTS) : NULL;
  pthread_mutex_lock(&rank->lock);
  if (call->pending)
    keep(call, call->pending);
  const struct item *items = logged_items(call->thread);
  for (size_t i = 0; requests && rank->pending_count && i < call->thread->items; i++)
    if (items[i].kind == DONE || items[i].kind == FREED)
      complete(call, items[i].handle, items[i].communicator, items[i].kind == FREED);
  // Open MPI can give a persistent request another handle as it starts it.
  for (size_t i = 0; handler == &start_handler && i < rank->pending_count; i++) {
    struct pending *each = all_pending(rank)[i];
    if (each->started_by == call) {
      each->request = (word)*each->started_in;
      each->started_by = NULL;
    }
  }
  if (handler == &release_handler)
    complete(call, call->released, variable_of(requests), true);
  else if (handler == &peek_handler && call->result == MPI_SUCCESS)
    complete_peeked(call);
  else if (handler == &arrival_handler && call->result == MPI_SUCCESS)
    note_arrival(call);
  else if (handler == &forget_handler && call->function->detail == IS_WINDOW)
    complete_accesses(call, call->released, ITSELF);
  else if (completes_accesses(call) && !is_nobody(call, ARG_TARGET))
    complete_accesses(call, (word)ARGUMENT(MPI_Win, call, ARG_WIN),
                      has(call, ARG_TARGET) ? ARGUMENT(int, call, ARG_TARGET) : ANY);
  pthread_mutex_unlock(&rank->lock);
}
