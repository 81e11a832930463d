// Starts, waits and tests. Only handles are recorded: the reader knows what each stands for.
#include "call.h"

#include <string.h>

void note_request(struct call *call) {
  if (has(call, ARG_NEW_REQUEST) && call->result == MPI_SUCCESS)
    log_item(
        call->thread,
        (struct item){.kind = REQUEST,
                      .communicator = variable_of(ARGUMENT(MPI_Request *, call, ARG_NEW_REQUEST)),
                      .handle = (word)*ARGUMENT(MPI_Request *, call, ARG_NEW_REQUEST)});
}

MPI_Status *want_statuses(struct call *call, size_t count) {
  if (!has(call, ARG_STATUS))
    return NULL;
  word *given = slot(call, ARG_STATUS);
  if (*given == (word)MPI_STATUS_IGNORE || *given == (word)MPI_STATUSES_IGNORE) {
    static MPI_Status spare;
    MPI_Status *own = buffer_reserve(&call->open->statuses, (count + 1) * sizeof *own);
    if (!own && count > 1)
      return NULL;
    *given = (word)(own ? own : &spare);
  }
  return (MPI_Status *)*given;
}

bool is_truncation(const struct call *call, int error) {
  int class = MPI_SUCCESS;
  if (error != MPI_SUCCESS && checker && call->function->handler != &collective_handler)
    REAL(Error_class)(error, &class);
  return class == MPI_ERR_TRUNCATE;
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
                       .flags = cancelled         ? CANCELLED
                                : call->truncated ? TRUNCATED
                                                  : 0,
                       .peer = peer_of(status->MPI_SOURCE),
                       .tag = status->MPI_TAG,
                       .bytes = bytes};
}

static size_t request_count(const struct call *call) {
  int64_t count = count_of(call, ARG_COUNT);
  return count > 0 && *slot(call, ARG_REQUESTS) ? (size_t)count : 0;
}

static void note_requests(struct call *call, enum item_kind kind) {
  const MPI_Request *requests = ARGUMENT(MPI_Request *, call, ARG_REQUESTS);
  for (size_t i = 0, count = request_count(call); i < count; i++)
    if (requests[i] != MPI_REQUEST_NULL)
      log_item(call->thread, (struct item){.kind = kind,
                                           .communicator = variable_of(&requests[i]),
                                           .handle = (word)requests[i]});
}

static void before_start(struct call *call) { note_requests(call, START); }

// Open MPI can give a persistent request another handle as it starts it.
static void after_start(struct call *call) { note_requests(call, REQUEST); }

static void before_release(struct call *call) {
  note_requests(call, FREED);
  call->released = request_count(call) ? (word)*ARGUMENT(MPI_Request *, call, ARG_REQUESTS) : 0;
}

static void before_cancel(struct call *call) {
  call->thread->rank->cancels = true;
  note_requests(call, CANCEL);
}

static void before_complete(struct call *call) {
  size_t count = request_count(call);
  MPI_Request *saved = buffer_reserve(&call->open->handles, (count + 1) * sizeof(MPI_Request));
  if (saved && count)
    memcpy(saved, ARGUMENT(MPI_Request *, call, ARG_REQUESTS), count * sizeof(MPI_Request));
  want_statuses(call, has(call, ARG_INDEX) ? 1 : count);
  if (call->function->detail != IS_QUIET)
    note_requests(call, AWAIT);
}

static void note_done(struct call *call, size_t request, size_t status) {
  MPI_Request before = ((MPI_Request *)call->open->handles.bytes)[request];
  if (before != MPI_REQUEST_NULL) {
    struct item done = status_item(call, DONE, ARGUMENT(MPI_Status *, call, ARG_STATUS) + status);
    done.handle = (word)before;
    done.communicator = variable_of(ARGUMENT(MPI_Request *, call, ARG_REQUESTS) + request);
    log_item(call->thread, done);
  }
}

// Which statuses hold anything is not certain, but which requests are gone is.
static void note_failure(struct call *call, size_t count) {
  const MPI_Request *before = call->open->handles.bytes;
  const MPI_Status *statuses = ARGUMENT(MPI_Status *, call, ARG_STATUS);
  bool own_status = !has(call, ARG_INDEX) && !has(call, ARG_OUTCOUNT), truncated = false;
  for (size_t i = 0; i < count; i++) {
    const MPI_Request *request = ARGUMENT(MPI_Request *, call, ARG_REQUESTS) + i;
    int error = !has(call, ARG_COUNT) ||
                        (has(call, ARG_INDEX) && *ARGUMENT(int *, call, ARG_INDEX) == (int)i)
                    ? call->result
                : own_status ? statuses[i].MPI_ERROR
                             : MPI_SUCCESS;
    call->truncated = before[i] != MPI_REQUEST_NULL && is_truncation(call, error);
    truncated |= call->truncated;
    if (call->truncated || (own_status && error == MPI_SUCCESS && *request != before[i]))
      note_done(call, i, own_status ? i : 0);
    else if (*request != before[i])
      log_item(call->thread, (struct item){.kind = FREED,
                                           .communicator = variable_of(request),
                                           .handle = (word)before[i]});
  }
  call->truncated = truncated;
}

static void after_complete(struct call *call) {
  size_t count = request_count(call);
  if (!host_thread() || !count)
    return;
  if (call->result != MPI_SUCCESS) {
    note_failure(call, count);
  } else if (has(call, ARG_FLAG) && !*ARGUMENT(int *, call, ARG_FLAG)) {
    return;
  } else if (has(call, ARG_INDEX)) {
    int index = *ARGUMENT(int *, call, ARG_INDEX);
    if (index >= 0 && (size_t)index < count)
      note_done(call, (size_t)index, 0);
  } else if (has(call, ARG_OUTCOUNT)) {
    for (int i = 0; i < *ARGUMENT(int *, call, ARG_OUTCOUNT); i++)
      note_done(call, (size_t)ARGUMENT(int *, call, ARG_INDICES)[i], (size_t)i);
  } else {
    for (size_t i = 0; i < count; i++)
      note_done(call, i, i);
  }
}

const struct handler start_handler = {.before = before_start, .after = after_start};
const struct handler complete_handler = {.before = before_complete, .after = after_complete};
const struct handler release_handler = {.before = before_release};
const struct handler cancel_handler = {.before = before_cancel};
