// Sends, receives and probes.
#include "call.h"

static int32_t tag_of(int tag) { return tag >= 0 ? tag : tag == MPI_ANY_TAG ? ANY : INVALID; }

static inline struct item end_of(const struct call *call, enum item_kind kind, enum argument peer,
                                 enum argument tag) {
  const struct communicator *communicator = communicator_of(call);
  return (struct item){.kind = kind,
                       .flags = timing(call),
                       .communicator = communicator ? communicator->number : INVALID,
                       .peer = peer_of(ARGUMENT(int, call, peer)),
                       .tag = tag_of(ARGUMENT(int, call, tag))};
}

static void before_send(struct call *call) {
  struct item send = end_of(call, SEND, ARG_PEER, ARG_TAG);
  enum detail mode = call->function->detail;
  int64_t partitions = has(call, ARG_PARTITIONS) ? ARGUMENT(int, call, ARG_PARTITIONS) : 1;
  send.flags |= mode == IS_SYNCHRONOUS ? SYNCHRONOUS : mode == IS_BUFFERED ? BUFFERED : 0;
  send.bytes =
      bytes_of(partitions * count_of(call, ARG_COUNT), ARGUMENT(MPI_Datatype, call, ARG_TYPE));
  log_item(call->thread, send);
}

static void before_receive(struct call *call) {
  log_item(call->thread, end_of(call, RECEIVE, ARG_SOURCE, ARG_RECV_TAG));
  want_statuses(call, 1);
}

static void before_exchange(struct call *call) {
  before_send(call);
  before_receive(call);
}

static void after_receive(struct call *call) {
  if (has(call, ARG_NEW_REQUEST))
    note_request(call);
  else if (call->result == MPI_SUCCESS || (call->truncated = is_truncation(call, call->result)))
    log_item(call->thread, status_item(call, DONE, ARGUMENT(MPI_Status *, call, ARG_STATUS)));
}

static void before_probe(struct call *call) {
  if (!has(call, ARG_FLAG))
    log_item(call->thread, end_of(call, PROBE, ARG_SOURCE, ARG_RECV_TAG));
  want_statuses(call, 1);
}

static void after_probe(struct call *call) {
  // What a nonblocking probe has asked for matters only to the search for races.
  if (checker && call->result == MPI_SUCCESS && has(call, ARG_FLAG) &&
      *ARGUMENT(int *, call, ARG_FLAG) && ARGUMENT(int, call, ARG_SOURCE) == MPI_ANY_SOURCE)
    log_item(call->thread, end_of(call, PROBE, ARG_SOURCE, ARG_RECV_TAG));
#ifndef SIMULATED // SMPI has no matched probes.
  if (call->result != MPI_SUCCESS || !has(call, ARG_MESSAGE) ||
      (has(call, ARG_FLAG) && !*ARGUMENT(int *, call, ARG_FLAG)))
    return;
  struct item found = status_item(call, FOUND, ARGUMENT(MPI_Status *, call, ARG_STATUS));
  found.communicator = end_of(call, FOUND, ARG_SOURCE, ARG_RECV_TAG).communicator;
  found.handle = (word)*ARGUMENT(MPI_Message *, call, ARG_MESSAGE);
  log_item(call->thread, found);
#else
  (void)call;
#endif
}

static void before_take(struct call *call) {
#ifndef SIMULATED
  const MPI_Message *message = ARGUMENT(MPI_Message *, call, ARG_MESSAGE);
  if (message)
    log_item(call->thread,
             (struct item){.kind = TAKE, .flags = timing(call), .handle = (word)*message});
#endif
  want_statuses(call, 1);
}

const struct handler send_handler = {.before = before_send, .after = note_request};
const struct handler receive_handler = {.before = before_receive, .after = after_receive};
const struct handler exchange_handler = {.before = before_exchange, .after = after_receive};
const struct handler probe_handler = {.before = before_probe, .after = after_probe};
const struct handler take_handler = {.before = before_take, .after = after_receive};
