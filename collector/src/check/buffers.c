// The buffers that MPI is using: none may share bytes with a receive's, and a send's must stay as
// it is.
#include "check.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

// The buffers of an operation that outlasts its call.
struct pending {
  struct region sent, received;
  word handle;      // Its request, or the window of a one-sided transfer.
  int32_t variable; // See variable_of.
  const MPI_Request *started_in;
  const struct thread *thread;
  int32_t site;
  const struct call *started_by;
  bool persistent, partitioned, active, summed;
  uint64_t sum;
};

static struct pending **all(const struct rank *rank) { return rank->pending.bytes; }

static int by_start(const void *a, const void *b) {
  int64_t left = ((const struct span *)a)->from, right = ((const struct span *)b)->from;
  return (left > right) - (left < right);
}

// Sorts and joins the spans, and gives how many bytes were named more than once.
static int64_t tidy(struct region *region) {
  struct span *spans = region->spans.bytes;
  if (region->count < 2)
    return 0;
  bool sorted = true;
  for (size_t i = 1; i < region->count; i++)
    sorted &= spans[i - 1].from <= spans[i].from;
  if (!sorted)
    qsort(spans, region->count, sizeof *spans, by_start);
  int64_t twice = 0;
  size_t last = 0;
  for (size_t i = 1; i < region->count; i++) {
    if (spans[i].from > spans[last].to) {
      spans[++last] = spans[i];
    } else {
      twice += (spans[i].to < spans[last].to ? spans[i].to : spans[last].to) - spans[i].from;
      spans[last].to = spans[i].to > spans[last].to ? spans[i].to : spans[last].to;
    }
  }
  region->count = last + 1;
  return twice;
}

static int64_t shared(const struct region *one, const struct region *other) {
  const struct span *a = one->spans.bytes, *b = other->spans.bytes;
  if (!one->count || !other->count || a[0].from >= b[other->count - 1].to ||
      b[0].from >= a[one->count - 1].to)
    return 0;
  int64_t bytes = 0;
  for (size_t i = 0, j = 0; i < one->count && j < other->count;) {
    int64_t from = a[i].from > b[j].from ? a[i].from : b[j].from;
    int64_t to = a[i].to < b[j].to ? a[i++].to : b[j++].to;
    bytes += to > from ? to - from : 0;
  }
  return bytes;
}

// A buffer can be on a GPU, or have been given back to the system.
static bool is_readable(const struct region *region) {
#ifdef SIMULATED // SMPI lets ranks share memory whose content does not matter.
  (void)region;
  return false;
#else
  const struct span *spans = region->spans.bytes;
  char ends[2];
  struct iovec into = {ends, 2};
  struct iovec from[] = {{(void *)spans[0].from, 1},
                         {(void *)(spans[region->count - 1].to - 1), 1}};
  int saved = errno;
  ssize_t got = process_vm_readv(getpid(), &into, 1, from, 2, 0);
  bool readable = got == 2 || (got < 0 && errno != EFAULT);
  errno = saved;
  return readable;
#endif
}

static uint64_t sum_of(const struct region *region) {
  uint64_t sums[4] = {0}, words[4];
  for (size_t i = 0; i < region->count; i++) {
    struct span span = ((const struct span *)region->spans.bytes)[i];
    for (; span.from + (int64_t)sizeof words <= span.to; span.from += sizeof words) {
      memcpy(words, (const void *)span.from, sizeof words);
      for (int lane = 0; lane < 4; lane++)
        sums[lane] = mix(sums[lane], words[lane]);
    }
    for (; span.from < span.to; span.from++)
      sums[0] = mix(sums[0] + 1, *(const unsigned char *)span.from);
  }
  return mix(mix(mix(sums[0], sums[1]), sums[2]), sums[3]);
}

// Each thread numbers its own sites.
static int32_t site_of(const struct call *call, const struct pending *other) {
  return other->thread == call->thread ? other->site : NO_SITE;
}

// The rank's lock must be held.
static void activate(struct call *call, struct pending *own) {
  struct rank *rank = call->thread->rank;
  for (size_t i = 0; i < rank->pending_count; i++) {
    struct pending *other = all(rank)[i];
    if (!other->active || other == own)
      continue;
    int64_t both = shared(&own->received, &other->received);
    int64_t theirs = both ? 0 : shared(&own->received, &other->sent);
    int64_t ours = both || theirs ? 0 : shared(&own->sent, &other->received);
    if (both || theirs || ours) {
      fault(call, "buffer_overlap", site_of(call, other),
            "its %s buffer shares %lld bytes with the %s buffer of an operation that is pending",
            ours ? "send" : "receive", (long long)both + theirs + ours,
            theirs ? "send" : "receive");
      // That the bytes then change is no second fault.
      other->summed = false;
      break;
    }
  }
  own->active = true;
  own->summed = !call->faulty &&
                (own->persistent || has(call, ARG_NEW_REQUEST) || is_on_window(call)) &&
                own->sent.count && is_readable(&own->sent);
  own->sum = own->summed ? sum_of(&own->sent) : 0;
}

static void discard(struct pending *pending) {
  free(pending->sent.spans.bytes);
  free(pending->received.spans.bytes);
  free(pending);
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
  tidy(sent);
  int64_t twice = tidy(received), both = shared(sent, received);
  if (twice)
    fault(call, "buffer_overlap", NO_SITE, "it receives into %lld bytes of its buffer twice",
          (long long)twice);
  else if (both)
    fault(call, "buffer_overlap", NO_SITE, "its send and receive buffers share %lld bytes",
          (long long)both);
  *own = (struct pending){.sent = *sent,
                          .received = *received,
                          .thread = call->thread,
                          .site = call->site,
                          .persistent = call->function->persistent};
  call->pending = own;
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
      struct pending *each = all(rank)[i];
      if (each->persistent && each->handle == (word)requests[at]) {
        each->started_in = &requests[at];
        each->started_by = call;
        activate(call, each);
        // The program fills the parts of a partitioned send after it has started it.
        each->summed &= !each->partitioned;
      }
    }
  }
  pthread_mutex_unlock(&rank->lock);
}

// MPI gives one handle to all that is complete at once. Those are told apart by the variable that
// holds the handle, and where that fails, all are let go.
static void complete(struct call *call, word handle, int32_t variable, bool freed) {
  struct rank *rank = call->thread->rank;
  size_t in_variable = 0;
  for (size_t i = 0; i < rank->pending_count; i++)
    in_variable += all(rank)[i]->handle == handle && all(rank)[i]->variable == variable;
  for (size_t i = rank->pending_count; i-- > 0;) {
    struct pending *each = all(rank)[i];
    if (each->handle != handle || (variable && in_variable == 1 && each->variable != variable))
      continue;
    if (each->active && each->summed && !freed &&
        (!is_readable(&each->sent) || sum_of(&each->sent) != each->sum))
      fault(call, "buffer_modified", site_of(call, each),
            "the bytes of a send have changed between its start and its completion");
    each->active = false;
    if (freed || !each->persistent) {
      all(rank)[i] = all(rank)[--rank->pending_count];
      discard(each);
    }
  }
}

static void keep(struct call *call, struct pending *own) {
  struct rank *rank = call->thread->rank;
  bool lasts = call->result == MPI_SUCCESS && (has(call, ARG_NEW_REQUEST) || is_on_window(call));
  if (!lasts || !buffer_reserve(&rank->pending, (rank->pending_count + 1) * sizeof(void *))) {
    discard(own);
    return;
  }
  own->variable =
      has(call, ARG_NEW_REQUEST) ? variable_of(ARGUMENT(MPI_Request *, call, ARG_NEW_REQUEST)) : 0;
  own->handle = has(call, ARG_NEW_REQUEST) ? (word)*ARGUMENT(MPI_Request *, call, ARG_NEW_REQUEST)
                                           : (word)ARGUMENT(MPI_Win, call, ARG_COMM);
  own->partitioned = has(call, ARG_PARTITIONS);
  all(rank)[rank->pending_count++] = own;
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
  for (size_t i = 0; requests && rank->pending_count && i < call->thread->items; i++) {

    if (items[i].kind == DONE || items[i].kind == FREED)
      complete(call, items[i].handle, items[i].communicator, items[i].kind == FREED);
  }
  // Open MPI can give a persistent request another handle as it starts it.
  for (size_t i = 0; handler == &start_handler && i < rank->pending_count; i++) {
    struct pending *each = all(rank)[i];
    if (each->started_by == call) {
      each->handle = (word)*each->started_in;
      each->started_by = NULL;
    }
  }
  if (handler == &release_handler)
    complete(call, call->released, variable_of(requests), true);
  else if (handler == &peek_handler && *ARGUMENT(int *, call, ARG_FLAG))
    complete(call, (word)ARGUMENT(MPI_Request, call, ARG_REQUEST), 0, false);
  else if (handler == &fence_handler || handler == &flush_handler)
    complete(call, (word)ARGUMENT(MPI_Win, call, ARG_COMM), 0, false);
  pthread_mutex_unlock(&rank->lock);
}
