// Numbers a rank's communicators, windows and files. Their members must agree on an identity
// without a message, so it is a hash of the members, the parent, and how many the parent has had
// before.
#include "call.h"

#include <stdlib.h>
#include <string.h>

// How many communicators without a parent there have been of the same members.
struct orphans {
  uint64_t members, count;
};

static bool is_of_window(const struct call *call) {
  return call->function->detail == IS_WINDOW || call->function->handler == &transfer_handler ||
         call->function->handler == &epoch_handler;
}

static struct communicator **all(const struct rank *rank) { return rank->communicators.bytes; }

static struct communicator *find(struct rank *rank, word handle) {
  struct communicator *found = NULL;
  pthread_mutex_lock(&rank->lock);
  for (size_t i = rank->communicator_count; i-- > 0 && !found;)
    found = all(rank)[i]->handle == handle ? all(rank)[i] : NULL;
  pthread_mutex_unlock(&rank->lock);
  return found;
}

// Adds a group's ranks in MPI_COMM_WORLD as runs, and gives their number, or -1.
static int32_t add_runs(MPI_Group group, int size, struct run *runs, uint64_t *hash) {
  int *ranks = calloc(2 * (size_t)size + 1, sizeof *ranks);
  int32_t count = ranks ? 0 : -1;
  if (ranks) {
    MPI_Group world = host_world_group();
    for (int i = 0; i < size; i++)
      ranks[size + i] = i;
    REAL(Group_translate_ranks)(group, size, ranks + size, world, ranks);
    REAL(Group_free)(&world);
  }
  for (int i = 0; ranks && i < size; i++) {
    int rank = ranks[i] == MPI_UNDEFINED ? NO_PROCESS : ranks[i];
    struct run *last = count ? &runs[count - 1] : NULL;
    *hash = mix(*hash + 1, (uint64_t)rank);
    if (last && last->count == 1)
      last->step = rank - last->first;
    if (last && rank == last->first + last->count * last->step)
      last->count++;
    else
      runs[count++] = (struct run){rank, 1, 0};
  }
  free(ranks);
  return count;
}

// Fills in the members, and leaves their hash as the identity.
static bool ask_members(struct communicator *made, MPI_Comm handle) {
  int inter = 0;
  MPI_Group group;
  if (REAL(Comm_size)(handle, &made->size) != MPI_SUCCESS)
    return false;
  REAL(Comm_rank)(handle, &made->rank);
#ifndef SIMULATED // SMPI has no inter-communicators.
  REAL(Comm_test_inter)(handle, &inter);
#endif
  if (inter)
    REAL(Comm_remote_size)(handle, &made->remote_size);
  made->runs = calloc((size_t)made->size + (size_t)made->remote_size, sizeof *made->runs);
  if (!made->runs)
    return false;
  // A hash that began at 0 would be 0 again after rank 1.
  uint64_t local = hash_text(0, "members"), remote = local;
  if (handle == MPI_COMM_WORLD) {
    made->runs[made->record.local_runs++] = (struct run){0, made->size, 1};
  } else {
    REAL(Comm_group)(handle, &group);
    made->record.local_runs = add_runs(group, made->size, made->runs, &local);
    REAL(Group_free)(&group);
  }
  if (inter && made->record.local_runs >= 0) {
    REAL(Comm_remote_group)(handle, &group);
    made->record.remote_runs =
        add_runs(group, made->remote_size, made->runs + made->record.local_runs, &remote);
    REAL(Group_free)(&group);
  }
  made->identity = local + remote;
  return made->record.local_runs >= 0 && made->record.remote_runs >= 0;
}

static size_t runs_size(const struct communicator *of) {
  return (size_t)(of->record.local_runs + of->record.remote_runs) * sizeof(struct run);
}

static uint64_t count_orphan(struct rank *rank, uint64_t members) {
  struct orphans *known = buffer_reserve(&rank->orphans, (rank->orphan_count + 1) * sizeof *known);
  if (!known)
    return 0;
  size_t at = 0;
  while (at < rank->orphan_count && known[at].members != members)
    at++;
  if (at == rank->orphan_count)
    known[rank->orphan_count++] = (struct orphans){members, 0};
  return known[at].count++;
}

static void discard(struct communicator *communicator) {
  if (communicator)
    free(communicator->runs);
  free(communicator);
}

// The rank's lock must be held.
static void forget(struct rank *rank, size_t at) {
  // Other threads' caches may still point to it, so only its members are given back.
  free(all(rank)[at]->runs);
  free(all(rank)[at]->path);
  all(rank)[at]->runs = NULL;
  all(rank)[at]->path = NULL;
  all(rank)[at] = all(rank)[--rank->communicator_count];
  rank->communicators_freed++;
}

// Takes one whose members are filled in. The descent is 0 without a parent.
static struct communicator *define(struct thread *thread, struct communicator *made, word handle,
                                   uint64_t descent, const char *name) {
  struct rank *rank = thread->rank;
  struct run *fitted = realloc(made->runs, runs_size(made) + 1);
  made->runs = fitted ? fitted : made->runs;
  made->handle = handle;
  pthread_mutex_lock(&rank->lock);
  // MPI gives a handle out again only when it is free, whether or not that was seen.
  for (size_t i = rank->communicator_count; i-- > 0;)
    if (all(rank)[i]->handle == handle)
      forget(rank, i);
  bool room = buffer_reserve(&rank->communicators, (rank->communicator_count + 1) * sizeof(void *));
  if (room) {
    descent = descent ? descent : hash_text(count_orphan(rank, made->identity), name);
    made->identity = made->record.identity = mix(descent, made->identity) | 1;
    made->number = made->record.head.number = rank->communicators_made++;
    // Written under the lock, so that no thread uses the number before it is defined.
    log_definition(thread, COMMUNICATOR, &made->record.head, sizeof made->record, made->runs,
                   runs_size(made), &name, 1);
    all(rank)[rank->communicator_count++] = made;
  }
  pthread_mutex_unlock(&rank->lock);
  if (!room)
    discard(made);
  return room ? made : NULL;
}

static struct communicator *define_asked(struct thread *thread, MPI_Comm handle, uint64_t descent,
                                         const char *name) {
  struct communicator *made = handle == MPI_COMM_NULL || !handle ? NULL : calloc(1, sizeof *made);
  if (made && ask_members(made, handle))
    return define(thread, made, (word)handle, descent, name);
  discard(made);
  return NULL;
}

static struct communicator *define_copy(struct thread *thread, const struct communicator *model,
                                        word handle, uint64_t descent, const char *name) {
  struct communicator *made = malloc(sizeof *made);
  struct run *runs = malloc(runs_size(model));
  if (made && runs) {
    *made = *model;
    made->children = 0;
    made->runs = memcpy(runs, model->runs, runs_size(model));
    return define(thread, made, handle, descent, name);
  }
  free(made);
  free(runs);
  host_out_of_memory();
  return NULL;
}

static RARE struct communicator *find_or_define(struct thread *thread, MPI_Comm handle) {
  static pthread_mutex_t defining = PTHREAD_MUTEX_INITIALIZER;
  struct communicator *found = find(thread->rank, (word)handle);
  if (found)
    return found;
  const char *name = handle == MPI_COMM_WORLD  ? "MPI_COMM_WORLD"
                     : handle == MPI_COMM_SELF ? "MPI_COMM_SELF"
                                               : "communicator";
  pthread_mutex_lock(&defining);
  found = find(thread->rank, (word)handle);
  found = found ? found : define_asked(thread, handle, 0, name);
  pthread_mutex_unlock(&defining);
  return found;
}

bool is_on_window(const struct call *call) {
  return call->function->handler != &derive_handler && is_of_window(call);
}

const struct communicator *communicator_of(const struct call *call) {
  struct thread *thread = call->thread;
  bool window = is_on_window(call);
  word handle =
      window ? (word)ARGUMENT(MPI_Win, call, ARG_COMM) : (word)ARGUMENT(MPI_Comm, call, ARG_COMM);
  unsigned freed = atomic_load_explicit(&thread->rank->communicators_freed, memory_order_relaxed);
  if (freed != thread->communicators_as_of) {
    memset(thread->communicators, 0, sizeof thread->communicators);
    thread->communicators_as_of = freed;
  }
  const struct communicator **cached =
      &thread->communicators[mix(0, (uint64_t)handle) % CACHED_COMMUNICATORS];
  if (!*cached || (*cached)->handle != handle)
    *cached = window ? find(thread->rank, handle) : find_or_define(thread, (MPI_Comm)handle);
  return *cached;
}

struct communicator *communicator_of_handle(struct thread *thread, word handle) {
  return find(thread->rank, handle);
}

void note_meeting(struct call *call, const struct communicator *on) {
  if (on)
    log_item(call->thread, (struct item){.kind = COLLECTIVE,
                                         .flags = timing(call),
                                         .communicator = on->number,
                                         .peer = ANY});
}

static void before_meeting(struct call *call) { note_meeting(call, communicator_of(call)); }

static const char *bare_name(const struct call *call) {
  return strstr(call->function->name, "MPI_");
}

static uint64_t next_descent(struct communicator *parent) {
  return mix(parent->identity, ++parent->children) | 1;
}

void communicator_of_file(struct call *call, word handle, char *path) {
  struct communicator *parent = find_or_define(call->thread, ARGUMENT(MPI_Comm, call, ARG_COMM));
  struct communicator *file =
      parent ? define_copy(call->thread, parent, handle, next_descent(parent), bare_name(call))
             : NULL;
  if (file)
    file->path = path;
  else
    free(path);
}

static void after_derive(struct call *call) {
  struct communicator *parent =
      call->result == MPI_SUCCESS ? find_or_define(call->thread, ARGUMENT(MPI_Comm, call, ARG_COMM))
                                  : NULL;
  if (!parent)
    return;
  uint64_t descent = next_descent(parent);
  if (is_of_window(call))
    define_copy(call->thread, parent, (word)*ARGUMENT(MPI_Win *, call, ARG_HANDLE), descent,
                bare_name(call));
  else if (has(call, ARG_NEW_REQUEST)) // It may not be asked about until the request is complete.
    define_copy(call->thread, parent, (word)*ARGUMENT(MPI_Comm *, call, ARG_HANDLE), descent,
                bare_name(call));
  else
    define_asked(call->thread, *ARGUMENT(MPI_Comm *, call, ARG_HANDLE), descent, bare_name(call));
  note_request(call);
}

#ifndef SIMULATED // SMPI has no inter-communicators, and its groups do not meet.
static int size_of(const struct call *call, enum argument which) {
  int size = 0;
  if (has(call, which) && ARGUMENT(MPI_Group, call, which) &&
      ARGUMENT(MPI_Group, call, which) != MPI_GROUP_NULL)
    REAL(Group_size)(ARGUMENT(MPI_Group, call, which), &size);
  return size;
}

// The members of a call that has only groups. It has no handle, so it takes the thread's address.
static const struct communicator *define_groups(struct call *call) {
  struct communicator asked = {.size = size_of(call, ARG_GROUP),
                               .remote_size = size_of(call, ARG_REMOTE_GROUP),
                               .rank = MPI_UNDEFINED};
  if (asked.size)
    REAL(Group_rank)(ARGUMENT(MPI_Group, call, ARG_GROUP), &asked.rank);
  if (asked.rank == MPI_UNDEFINED)
    return NULL;
  asked.runs = calloc((size_t)asked.size + (size_t)asked.remote_size, sizeof *asked.runs);
  uint64_t local = hash_text(0, "members"), remote = local;
  int32_t runs =
      asked.runs ? add_runs(ARGUMENT(MPI_Group, call, ARG_GROUP), asked.size, asked.runs, &local)
                 : -1;
  asked.record.local_runs = runs;
  if (runs >= 0 && asked.remote_size)
    asked.record.remote_runs = add_runs(ARGUMENT(MPI_Group, call, ARG_REMOTE_GROUP),
                                        asked.remote_size, asked.runs + runs, &remote);
  asked.identity = local + remote;
  const struct communicator *made =
      runs >= 0 && asked.record.remote_runs >= 0
          ? define_copy(call->thread, &asked, (word)call->thread, 0, bare_name(call))
          : NULL;
  free(asked.runs);
  return made;
}

// Who is on the other side shows only afterwards. Until then a member waits to hear from its
// leader, and that from the other leader.
static void note_leaders(struct call *call, const struct communicator *local) {
  bool leads = ARGUMENT(int, call, ARG_LEADER) == local->rank;
  const struct communicator *on =
      leads ? find_or_define(call->thread, ARGUMENT(MPI_Comm, call, ARG_BRIDGE)) : local;
  if (on)
    log_item(
        call->thread,
        (struct item){.kind = PROBE,
                      .communicator = on->number,
                      .peer = peer_of(ARGUMENT(int, call, leads ? ARG_REMOTE_LEADER : ARG_LEADER)),
                      .tag = leads ? ARGUMENT(int, call, ARG_BRIDGE_TAG) : ANY});
}
#endif

static void before_found(struct call *call) {
#ifndef SIMULATED
  const struct communicator *on =
      has(call, ARG_GROUP) ? define_groups(call) : communicator_of(call);
  note_meeting(call, on);
  if (on && has(call, ARG_LEADER))
    note_leaders(call, on);
#else
  (void)call;
#endif
}

static void after_found(struct call *call) {
  if (call->result != MPI_SUCCESS)
    return;
  const struct communicator *made =
      define_asked(call->thread, *ARGUMENT(MPI_Comm *, call, ARG_HANDLE), 0, bare_name(call));
  if (has(call, ARG_LEADER))
    note_meeting(call, made);
}

static void before_forget(struct call *call) {
  if (!*slot(call, ARG_HANDLE))
    return;
  call->freed =
      find(call->thread->rank, is_of_window(call) ? (word)*ARGUMENT(MPI_Win *, call, ARG_HANDLE)
                                                  : (word)*ARGUMENT(MPI_Comm *, call, ARG_HANDLE));
  if (is_of_window(call) || call->function->detail == IS_DISCONNECT)
    note_meeting(call, call->freed);
}

// Only now, since delete callbacks may still use it. Another thread may have its handle already.
void communicator_forget(struct call *call) {
  struct rank *rank = call->thread->rank;
  pthread_mutex_lock(&rank->lock);
  for (size_t i = rank->communicator_count; call->result == MPI_SUCCESS && i-- > 0;)
    if (all(rank)[i] == call->freed)
      forget(rank, i);
  pthread_mutex_unlock(&rank->lock);
}

const struct handler derive_handler = {.before = before_meeting, .after = after_derive};
const struct handler found_handler = {.before = before_found, .after = after_found};
const struct handler forget_handler = {.before = before_forget, .after = communicator_forget};
const struct handler fence_handler = {.before = before_meeting};
const struct handler meeting_handler = {.before = before_meeting};
