// The datatypes, communicators, groups, operations and windows that the program makes and frees.
#include "check.h"
#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOTS = 64 };

static struct known_handle *probe(struct known_handle *slots, size_t count, word handle) {
  for (size_t at = mix(0, (uint64_t)handle);; at++) {
    struct known_handle *slot = &slots[at & (count - 1)];
    if (!slot->handle || slot->handle == handle)
      return slot;
  }
}

struct known_handle *known_handle(struct rank *rank, word handle) {
  if (2 * rank->handles_used >= rank->handle_slots) {
    size_t count = rank->handles ? 2 * rank->handle_slots : FIRST_SLOTS;
    struct known_handle *slots = calloc(count, sizeof *slots);
    if (!slots) {
      host_out_of_memory();
      return NULL;
    }
    for (size_t i = 0; rank->handles && i < rank->handle_slots; i++)
      if (rank->handles[i].handle)
        *probe(slots, count, rank->handles[i].handle) = rank->handles[i];
    free(rank->handles);
    rank->handles = slots;
    rank->handle_slots = count;
  }
  struct known_handle *slot = probe(rank->handles, rank->handle_slots, handle);
  rank->handles_used += !slot->handle;
  slot->handle = handle;
  return slot;
}

enum handle_state state_of(struct rank *rank, word handle) {
  pthread_mutex_lock(&rank->lock);
  const struct known_handle *known = known_handle(rank, handle);
  enum handle_state state = known ? known->state : USABLE;
  pthread_mutex_unlock(&rank->lock);
  return state != USABLE && rank->has_unseen_handles ? USABLE : state;
}

static enum handle_kind kind_of(const struct call *call) {
  switch (call->function->detail) {
  case IS_TYPE:
  case IS_TYPE_COPY:
  case IS_TYPE_COMMIT:
    return DATATYPE;
  case IS_GROUP:
    return GROUP;
  case IS_OPERATION:
    return OPERATION;
  case IS_WINDOW:
    return WINDOW;
  default:
    return COMMUNICATOR_HANDLE;
  }
}

// The handle that the call makes or frees; 0 for one that need not be freed.
static word handle_of(const struct call *call) {
  switch (kind_of(call)) {
  case DATATYPE:
    return (word)*ARGUMENT(MPI_Datatype *, call, ARG_HANDLE);
  case GROUP: {
    MPI_Group group = *ARGUMENT(MPI_Group *, call, ARG_HANDLE);
    return group == MPI_GROUP_EMPTY || group == MPI_GROUP_NULL ? 0 : (word)group;
  }
  case OPERATION:
    return (word)*ARGUMENT(MPI_Op *, call, ARG_HANDLE);
  case WINDOW:
    return (word)*ARGUMENT(MPI_Win *, call, ARG_HANDLE);
  default: {
    MPI_Comm communicator = *ARGUMENT(MPI_Comm *, call, ARG_HANDLE);
    return communicator == MPI_COMM_NULL ? 0 : (word)communicator;
  }
  }
}

static void change(struct call *call, enum item_kind kind, enum handle_state state) {
  word handle = kind == UNMADE ? call->released : handle_of(call);
  if (!handle)
    return;
  struct rank *rank = call->thread->rank;
  pthread_mutex_lock(&rank->lock);
  struct known_handle *known = known_handle(rank, handle);
  if (known) {
    known->made += kind == MADE;
    known->freed += kind == UNMADE;
    if (kind != UNMADE || (known->made && known->freed >= known->made))
      known->state = state;
    known->freed = known->freed < known->made ? known->freed : known->made;
    layout_free(known->layout);
    known->layout = NULL;
  }
  pthread_mutex_unlock(&rank->lock);
  if (kind)
    log_item(call->thread, (struct item){.kind = kind, .tag = kind_of(call), .handle = handle});
}

static bool frees(const struct call *call) {
  return call->function->handler == &unmake_handler || call->function->handler == &forget_handler;
}

// The handle counts as freed only after the call, since delete callbacks may still use it.
void handles_before(struct call *call) {
  if (frees(call))
    call->released = handle_of(call);
}

void handles_after(struct call *call) {
  const struct handler *handler = call->function->handler;
  enum detail detail = call->function->detail;
  struct rank *rank = call->thread->rank;
  if (frees(call)) {
    change(call, UNMADE, GONE);
  } else if (handler == &make_handler || handler == &derive_handler || handler == &found_handler) {
    bool copy = detail == IS_TYPE_COPY;
    change(call, MADE,
           copy ? state_of(rank, (word)ARGUMENT(MPI_Datatype, call, ARG_TYPE))
           : kind_of(call) == DATATYPE ? UNCOMMITTED
                                       : USABLE);
  } else if (detail == IS_TYPE_COMMIT) {
    change(call, 0, USABLE);
  } else if (detail == IS_UNSEEN) {
    rank->has_unseen_handles = true;
  } else if (detail == IS_ATTACH && rank->attached >= 0) {
    // MPI 4.1 can find the room by itself, and then takes no size.
    rank->attached = count_of(call, ARG_SIZE) <= 1 ? -1 : count_of(call, ARG_SIZE);
  } else if (detail == IS_DETACH && rank->attached >= 0) {
    rank->attached = 0;
  }
}
