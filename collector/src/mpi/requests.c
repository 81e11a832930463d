// Starts, waits and tests. Only handles are recorded: the reader knows what each stands for.
#include "../check/check.h"

#include <string.h>

void note_request(struct call *call) {
  if (has(call, 'r') && call->result == MPI_SUCCESS)
    log_item(call->thread,
             (struct item){.kind = REQUEST,
                           .communicator = variable_of(ARGUMENT(MPI_Request *, call, 'r')),
                           .handle = (word)*ARGUMENT(MPI_Request *, call, 'r')});
}

MPI_Status *want_statuses(struct call *call, size_t count) {
  if (!has(call, 's'))
    return NULL;
  word *given = slot(call, 's');
  if (*given == (word)MPI_STATUS_IGNORE || *given == (word)MPI_STATUSES_IGNORE) {
    static MPI_Status spare;
    MPI_Status *own = buffer_reserve(&call->open->statuses, (count + 1) * sizeof *own);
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
                       .flags = cancelled         ? CANCELLED
                                : call->truncated ? TRUNCATED
                                                  : 0,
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
      log_item(call->thread, (struct item){.kind = kind,
                                           .communicator = variable_of(&requests[i]),
                                           .handle = (word)requests[i]});
}

static void before_start(struct call *call) { note_requests(call, START); }

// Open MPI can give a persistent request another handle as it starts it.
static void after_start(struct call *call) { note_requests(call, REQUEST); }

static void before_release(struct call *call) {
  note_requests(call, FREED);
  call->released = request_count(call) ? (word)*ARGUMENT(MPI_Request *, call, 'q') : 0;
}

static void before_cancel(struct call *call) {
  call->thread->rank->cancels = true;
  note_requests(call, CANCEL);
}

static void before_complete(struct call *call) {
  size_t count = request_count(call);
  MPI_Request *saved = buffer_reserve(&call->open->handles, (count + 1) * sizeof(MPI_Request));
  if (saved && count)
    memcpy(saved, ARGUMENT(MPI_Request *, call, 'q'), count * sizeof(MPI_Request));
  want_statuses(call, has(call, 'i') ? 1 : count);
  if (call->function->detail[0] != 'q')
    note_requests(call, AWAIT);
}

static void note_done(struct call *call, size_t request, size_t status) {
  MPI_Request before = ((MPI_Request *)call->open->handles.bytes)[request];
  if (before != MPI_REQUEST_NULL) {
    struct item done = status_item(call, DONE, ARGUMENT(MPI_Status *, call, 's') + status);
    done.handle = (word)before;
    done.communicator = variable_of(ARGUMENT(MPI_Request *, call, 'q') + request);
    log_item(call->thread, done);
  }
}

// Which statuses hold anything is not certain, but which requests are gone is.
static void note_failure(struct call *call, size_t count) {
  const MPI_Request *before = call->open->handles.bytes;
  const MPI_Status *statuses = ARGUMENT(MPI_Status *, call, 's');
  bool own_status = !has(call, 'i') && !has(call, 'x'), truncated = false;
  for (size_t i = 0; i < count; i++) {
    const MPI_Request *request = ARGUMENT(MPI_Request *, call, 'q') + i;
    int error = !has(call, 'n') || (has(call, 'i') && *ARGUMENT(int *, call, 'i') == (int)i)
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
