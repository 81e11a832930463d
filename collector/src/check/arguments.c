// Arguments that MPI does not allow. Its own checks are optional, and name no values.
#include "check.h"

#define REFUSE(...) (fault(call, "invalid_argument", NO_SITE, __VA_ARGS__), false)

static const char *side_name(const struct call *call, enum argument which) {
  if (call->function->handler == &transfer_handler)
    return which == ARG_RECV_COUNT ? "origin " : "target ";
  return !has(call, ARG_RECV_TYPE) || !has(call, ARG_TYPE) ? ""
         : which == ARG_RECV_COUNT                         ? "receive "
                                                           : "send ";
}

static bool has_pointers(struct call *call) {
  static const struct {
    enum argument which;
    const char *name;
  } pointers[] = {{ARG_NEW_REQUEST, "request"}, {ARG_HANDLE, "result"},  {ARG_FLAG, "flag"},
                  {ARG_INDEX, "index"},         {ARG_OUTCOUNT, "count"}, {ARG_STATUS, "status"},
                  {ARG_REQUESTS, "request"}};
  for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++) {
    enum argument which = pointers[i].which;
    bool needed = which == ARG_STATUS ? MPI_STATUS_IGNORE != NULL && count_of(call, ARG_COUNT) > 0
                  : which == ARG_REQUESTS ? count_of(call, ARG_COUNT) > 0
                                          : true;
    if (has(call, which) && needed && !*slot(call, which))
      return REFUSE("the address of the %s is a null pointer", pointers[i].name);
  }
  return true;
}

static bool has_communicator(struct call *call) {
  if (!has(call, ARG_COMM))
    return true;
  if (is_on_window(call)) {
    MPI_Win window = ARGUMENT(MPI_Win, call, ARG_WIN);
    return (window && window != MPI_WIN_NULL &&
            state_of(call->thread->rank, (word)window) != GONE) ||
           REFUSE("the window is null, or has been freed");
  }
  MPI_Comm handle = ARGUMENT(MPI_Comm, call, ARG_COMM);
  if (handle == MPI_COMM_NULL || !handle)
    return REFUSE("the communicator is %s", handle ? "MPI_COMM_NULL" : "a null pointer");
  return state_of(call->thread->rank, (word)handle) != GONE ||
         REFUSE("the communicator has been freed");
}

static bool is_type(struct call *call, MPI_Datatype type, const char *side) {
  if (type == MPI_DATATYPE_NULL || !type)
    return REFUSE("the %sdatatype is %s", side,
                  type == MPI_DATATYPE_NULL ? "MPI_DATATYPE_NULL" : "a null pointer");
  enum handle_state state = state_of(call->thread->rank, (word)type);
  if (state == GONE)
    return REFUSE("the %sdatatype has been freed", side);
  return state == USABLE || call->function->handler == &make_handler ||
         REFUSE("the %sdatatype has not been committed with MPI_Type_commit", side);
}

static bool is_share(struct call *call, struct side side, int member) {
  int64_t count = count_in(call, side, member);
  const char *name = side_name(call, side.count);
  if (count < 0)
    return REFUSE("the %scount is %lld", name, (long long)count);
  MPI_Datatype type = type_in(call, side, member);
  return (count == 0 && type == MPI_DATATYPE_NULL) || is_type(call, type, name);
}

static bool has_shares(struct call *call, const struct communicator *on, bool receiving) {
  struct side side = receiving ? RECEIVING_SIDE : SENDING_SIDE;
  if (call->function->handler != &collective_handler)
    return !has(call, side.type) || (receiving && is_only_fetch(call)) || is_share(call, side, 0);
  struct usage usage = usage_of(call, on, receiving);
  int members = has(call, usage.side.counts) || !usage.members ? usage.members : 1;
  if (members && has(call, usage.side.counts) && !*slot(call, usage.side.counts))
    return REFUSE("the array of counts is a null pointer");
  for (int member = 0; member < members; member++)
    if (!is_share(call, usage.side, usage.first + member))
      return false;
  return true;
}

static bool is_peer(struct call *call, const struct communicator *on, enum argument which) {
  if (!has(call, which) || !on)
    return true;
  int peer = ARGUMENT(int, call, which), size = on->remote_size ? on->remote_size : on->size;
  bool rooted = call->function->handler == &collective_handler;
  if ((peer >= 0 && peer < size) || (which == ARG_SOURCE && peer == MPI_ANY_SOURCE) ||
      (peer == MPI_PROC_NULL && (!rooted || on->remote_size)) ||
      (peer == MPI_ROOT && rooted && on->remote_size))
    return true;
  return REFUSE("the %s is %d, and the ranks are 0 to %d",
                rooted                ? "root"
                : is_on_window(call)  ? "target"
                : which == ARG_SOURCE ? "source"
                                      : "destination",
                peer, size - 1);
}

static bool is_tag(struct call *call, enum argument which) {
  static _Atomic int greatest;
  if (!has(call, which))
    return true;
  if (!greatest) {
    int *bound = NULL, found = 0;
    if (host_has_world())
      REAL(Comm_get_attr)(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &found);
    greatest = found ? *bound : INT32_MAX;
  }
  int tag = ARGUMENT(int, call, which);
  return (tag >= 0 && tag <= greatest) || (which == ARG_RECV_TAG && tag == MPI_ANY_TAG) ||
         REFUSE("the tag is %d, and the tags are 0 to %d", tag, greatest);
}

static bool is_reduction(struct call *call) {
  if (!has(call, ARG_OP))
    return true;
  MPI_Op operation = ARGUMENT(MPI_Op, call, ARG_OP);
  if (operation == MPI_OP_NULL || !operation)
    return REFUSE("the operation is null");
  if ((operation == MPI_REPLACE || operation == MPI_NO_OP) && !is_on_window(call))
    return REFUSE("MPI_REPLACE and MPI_NO_OP are only for one-sided calls");
  return state_of(call->thread->rank, (word)operation) != GONE ||
         REFUSE("the operation has been freed");
}

// MPI may send a small message at once, and so not notice that there is no room for it.
static void check_room(struct call *call) {
  if (call->function->handler != &send_handler || call->function->detail != IS_BUFFERED ||
      call->function->persistent || ARGUMENT(int, call, ARG_PEER) == MPI_PROC_NULL)
    return;
  int64_t bytes = bytes_of(count_of(call, ARG_COUNT), ARGUMENT(MPI_Datatype, call, ARG_TYPE));
  int64_t room = call->thread->rank->attached;
  if (room >= 0 && bytes + MPI_BSEND_OVERHEAD > room)
    fault(call, "invalid_argument", NO_SITE,
          "the message needs %lld bytes and %d of MPI_BSEND_OVERHEAD, and "
          "MPI_Buffer_attach has given %lld",
          (long long)bytes, (int)MPI_BSEND_OVERHEAD, (long long)room);
}

bool check_arguments(struct call *call) {
  if (call->thread->rank->finalized)
    return call->function->anytime || REFUSE("it is called after MPI_Finalize");
  if (!has_pointers(call) || !has_communicator(call))
    return false;
  bool addressed = has(call, ARG_PEER) || has(call, ARG_SOURCE);
  bool collective = call->function->handler == &collective_handler;
  const struct communicator *on = addressed || collective ? communicator_of(call) : NULL;
  if (collective && !on)
    return false;
  bool sound = is_peer(call, on, ARG_PEER) && is_peer(call, on, ARG_SOURCE) &&
               is_tag(call, ARG_TAG) && is_tag(call, ARG_RECV_TAG) && has_shares(call, on, false) &&
               has_shares(call, on, true) && is_reduction(call);
  if (sound)
    check_room(call);
  return sound;
}
