// Arguments that MPI does not allow. Its own checks are optional, and name no values.
#include "check.h"

#define REFUSE(...) (fault(call, "invalid_argument", NO_SITE, __VA_ARGS__), false)

static const char *side_name(const struct call *call, char letter) {
  if (call->function->handler == &transfer_handler)
    return letter < 'a' ? "origin " : "target ";
  return !has(call, 'T') || !has(call, 't') ? "" : letter < 'a' ? "receive " : "send ";
}

static bool has_pointers(struct call *call) {
  static const char letters[] = "rofixsq";
  static const char *const names[] = {"request", "result", "flag",   "index",
                                      "count",   "status", "request"};
  for (int i = 0; letters[i]; i++) {
    char letter = letters[i];
    bool needed = letter == 's'   ? MPI_STATUS_IGNORE != NULL && count_of(call, 'n') > 0
                  : letter == 'q' ? count_of(call, 'n') > 0
                                  : true;
    if (has(call, letter) && needed && !*slot(call, letter))
      return REFUSE("the address of the %s is a null pointer", names[i]);
  }
  return true;
}

static bool has_communicator(struct call *call) {
  if (!has(call, 'c') || is_on_window(call))
    return true;
  MPI_Comm handle = ARGUMENT(MPI_Comm, call, 'c');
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
    return !has(call, side.type) || is_share(call, side, 0);
  struct usage usage = usage_of(call, on, receiving);
  int members = has(call, usage.side.counts) || !usage.members ? usage.members : 1;
  if (members && has(call, usage.side.counts) && !*slot(call, usage.side.counts))
    return REFUSE("the array of counts is a null pointer");
  for (int member = 0; member < members; member++)
    if (!is_share(call, usage.side, usage.first + member))
      return false;
  return true;
}

static bool is_peer(struct call *call, const struct communicator *on, char letter) {
  if (!has(call, letter) || !on)
    return true;
  int peer = ARGUMENT(int, call, letter), size = on->remote_size ? on->remote_size : on->size;
  bool rooted = call->function->handler == &collective_handler;
  if ((peer >= 0 && peer < size) || (letter == 'P' && peer == MPI_ANY_SOURCE) ||
      (peer == MPI_PROC_NULL && (!rooted || on->remote_size)) ||
      (peer == MPI_ROOT && rooted && on->remote_size))
    return true;
  return REFUSE("the %s is %d, and the ranks are 0 to %d",
                rooted          ? "root"
                : letter == 'P' ? "source"
                                : "destination",
                peer, size - 1);
}

static bool is_tag(struct call *call, char letter) {
  static _Atomic int greatest;
  if (!has(call, letter))
    return true;
  if (!greatest) {
    int *bound = NULL, found = 0;
    if (host_has_world())
      REAL(Comm_get_attr)(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &found);
    greatest = found ? *bound : INT32_MAX;
  }
  int tag = ARGUMENT(int, call, letter);
  return (tag >= 0 && tag <= greatest) || (letter == 'G' && tag == MPI_ANY_TAG) ||
         REFUSE("the tag is %d, and the tags are 0 to %d", tag, greatest);
}

static bool is_reduction(struct call *call) {
  if (!has(call, 'e'))
    return true;
  MPI_Op operation = ARGUMENT(MPI_Op, call, 'e');
  if (operation == MPI_OP_NULL || !operation)
    return REFUSE("the operation is null");
  if (operation == MPI_REPLACE || operation == MPI_NO_OP)
    return REFUSE("MPI_REPLACE and MPI_NO_OP are only for one-sided calls");
  return state_of(call->thread->rank, (word)operation) != GONE ||
         REFUSE("the operation has been freed");
}

// MPI may send a small message at once, and so not notice that there is no room for it.
static void check_room(struct call *call) {
  if (call->function->handler != &send_handler || call->function->detail[0] != 'b' ||
      call->function->persistent || ARGUMENT(int, call, 'p') == MPI_PROC_NULL)
    return;
  int64_t bytes = bytes_of(count_of(call, 'n'), ARGUMENT(MPI_Datatype, call, 't'));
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
  bool addressed = has(call, 'p') || has(call, 'P');
  bool collective = call->function->handler == &collective_handler;
  const struct communicator *on = addressed || collective ? communicator_of(call) : NULL;
  if (collective && !on)
    return false;
  bool sound = is_peer(call, on, 'p') && is_peer(call, on, 'P') && is_tag(call, 'g') &&
               is_tag(call, 'G') && has_shares(call, on, false) && has_shares(call, on, true) &&
               is_reduction(call);
  if (sound)
    check_room(call);
  return sound;
}
