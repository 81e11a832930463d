// Starts, waits and tests. Only handles are recorded: the reader knows what each stands for.
#include "call.h"

#include <string.h>

void note_request(struct call *call) {
  if (has(call, 'r') && call->result == MPI_SUCCESS)
    log_item(call->thread,
             (struct item){.kind = REQUEST, .handle = (word)*ARGUMENT(MPI_Request *, call, 'r')});
}

MPI_Status *want_statuses(struct call *call, size_t count) {
  if (!has(call, 's'))
    return NULL;
  word *given = slot(call, 's');
  if (*given == (word)MPI_STATUS_IGNORE || *given == (word)MPI_STATUSES_IGNORE) {
    static MPI_Status spare;
    MPI_Status *own = buffer_reserve(&call->thread->statuses, (count + 1) * sizeof *own);
    if (!own && count > 1)
      return NULL;
    *given = (word)(own ? own : &spare);
  }
  return (MPI_Status *)*given;
}

struct item status_item(const struct call *call, enum item_kind kind, MPI_Status *status) {
  int count = 0, cancelled = 0;
  REAL(Get_count)(status, MPI_BYTE, &count);
  MPI_Count bytes = count;
#ifndef SIMULATED
  if (count == MPI_UNDEFINED)
    REAL(Get_elements_x)(status, MPI_BYTE, &bytes);
#endif
  if (atomic_load_explicit(&call->thread->rank->cancels, memory_order_relaxed))
    REAL(Test_cancelled)(status, &cancelled);
  return (struct item){.kind = kind,
                       .flags = cancelled ? CANCELLED : 0,
                       .peer = peer_of(status->MPI_SOURCE),
                       .tag = status->MPI_TAG,
                       .bytes = bytes};
}

static size_t request_count(const struct call *call) {
  int64_t count = count_of(call, 'n');
  return count > 0 && *slot(call, 'q') ? (size_t)count : 0;
}

static void note_requests(struct call *call, enum item_kind kind) {
  const MPI_Request *requests = ARGUMENT(MPI_Request *, call, 'q');
  for (size_t i = 0, count = request_count(call); i < count; i++)
    if (requests[i] != MPI_REQUEST_NULL)
      log_item(call->thread, (struct item){.kind = kind, .handle = (word)requests[i]});
}

static void before_start(struct call *call) { note_requests(call, START); }

// Open MPI can give a persistent request another handle as it starts it.
static void after_start(struct call *call) { note_requests(call, REQUEST); }

static void before_release(struct call *call) { note_requests(call, FREED); }

static void before_cancel(struct call *call) { call->thread->rank->cancels = true; }

static void before_complete(struct call *call) {
  size_t count = request_count(call);
  MPI_Request *saved = buffer_reserve(&call->thread->handles, (count + 1) * sizeof(MPI_Request));
  if (saved && count)
    memcpy(saved, ARGUMENT(MPI_Request *, call, 'q'), count * sizeof(MPI_Request));
  want_statuses(call, has(call, 'i') ? 1 : count);
  if (call->function->detail[0] != 'q')
    note_requests(call, AWAIT);
}

static void note_done(struct call *call, size_t request, size_t status) {
  MPI_Request before = ((MPI_Request *)call->thread->handles.bytes)[request];
  if (before != MPI_REQUEST_NULL) {
    struct item done = status_item(call, DONE, ARGUMENT(MPI_Status *, call, 's') + status);
    done.handle = (word)before;
    log_item(call->thread, done);
  }
}

static void after_complete(struct call *call) {
  size_t count = request_count(call);
  if (!host_thread() || !count)
    return;
  if (call->result != MPI_SUCCESS) {
    // Which statuses hold anything is not certain, but which requests are gone is.
    const MPI_Request *before = call->thread->handles.bytes;
    for (size_t i = 0; i < count; i++)
      if (ARGUMENT(MPI_Request *, call, 'q')[i] != before[i])
        log_item(call->thread, (struct item){.kind = FREED, .handle = (word)before[i]});
  } else if (has(call, 'f') && !*ARGUMENT(int *, call, 'f')) {
    return;
  } else if (has(call, 'i')) {
    int index = *ARGUMENT(int *, call, 'i');
    if (index >= 0 && (size_t)index < count)
      note_done(call, (size_t)index, 0);
  } else if (has(call, 'x')) {
    for (int i = 0; i < *ARGUMENT(int *, call, 'x'); i++)
      note_done(call, (size_t)ARGUMENT(int *, call, 'j')[i], (size_t)i);
  } else {
    for (size_t i = 0; i < count; i++)
      note_done(call, i, i);
  }
}

const struct handler start_handler = {.before = before_start, .after = after_start};
const struct handler complete_handler = {.before = before_complete, .after = after_complete};
const struct handler release_handler = {.before = before_release};
const struct handler cancel_handler = {.before = before_cancel};
