// The epochs of one-sided communication that a rank has open. Each access must lie in one, and each
// must be closed.
#include "check.h"
#include <stdlib.h>

// The call that has opened an epoch. It has no thread while the epoch is closed.
typedef struct caller opened;

struct target {
  opened locked;
  bool exclusive, in_group;
  int64_t starts; // How many times MPI_Win_start has named it.
};

struct epochs {
  word window;
  int size, locks;
  opened locked_all, started, posted;
  bool fenced;     // The last fence has allowed accesses.
  opened unfenced; // The first access since then.
  int64_t fences, posts;
  struct target targets[];
};

static struct epochs **all(const struct rank *rank) { return rank->epochs.bytes; }

// The rank's lock must be held.
static struct epochs *epochs_of(struct rank *rank, const struct communicator *window) {
  for (size_t i = 0; i < rank->epochs_count; i++)
    if (all(rank)[i]->window == window->handle)
      return all(rank)[i];
  struct epochs *made = calloc(1, sizeof *made + (size_t)window->size * sizeof *made->targets);
  if (!made || !buffer_reserve(&rank->epochs, (rank->epochs_count + 1) * sizeof(void *))) {
    free(made);
    host_out_of_memory();
    return NULL;
  }
  made->window = window->handle;
  made->size = window->size;
  return all(rank)[rank->epochs_count++] = made;
}

static opened any_lock(const struct epochs *epochs) {
  for (int i = 0; epochs->locks && i < epochs->size; i++)
    if (epochs->targets[i].locked.thread)
      return epochs->targets[i].locked;
  return epochs->locked_all;
}

// Gives true, after a fault, if the call is made in an epoch that rules it out.
static bool is_inside(struct call *call, opened epoch, const char *which) {
  if (epoch.thread)
    fault(call, "epoch_error", site_in(call->thread, epoch), "it is called while %s", which);
  return epoch.thread;
}

static bool is_in_unfenced(struct call *call, const struct epochs *epochs) {
  return is_inside(call, epochs->unfenced, "an access still waits for its closing MPI_Win_fence");
}

static bool is_in_start(struct call *call, const struct epochs *epochs) {
  return is_inside(call, epochs->started, "the epoch of an MPI_Win_start is open");
}

static bool is_in_post(struct call *call, const struct epochs *epochs) {
  return is_inside(call, epochs->posted, "the epoch of an MPI_Win_post is open");
}

static bool is_in_lock(struct call *call, opened lock) {
  return is_inside(call, lock, "the rank holds a lock on the window");
}

static void close_epoch(struct call *call, opened *epoch, const char *opener) {
  if (!epoch->thread)
    fault(call, "epoch_error", NO_SITE, "no %s has opened an epoch for it to close", opener);
  epoch->thread = NULL;
}

static void fence(struct call *call, struct epochs *epochs) {
  int asserted = ARGUMENT(int, call, ARG_ASSERT);
  if (!is_in_lock(call, any_lock(epochs)) && !is_in_start(call, epochs) &&
      !is_in_post(call, epochs) && epochs->unfenced.thread && (asserted & MPI_MODE_NOPRECEDE))
    fault(call, "epoch_error", site_in(call->thread, epochs->unfenced),
          "it asserts MPI_MODE_NOPRECEDE, and yet completes an access");
  epochs->fenced = !(asserted & MPI_MODE_NOSUCCEED);
  epochs->unfenced.thread = NULL;
  epochs->fences++;
}

// The target is NULL for all.
static void lock(struct call *call, struct epochs *epochs, struct target *target) {
  opened held = !target                     ? any_lock(epochs)
                : epochs->locked_all.thread ? epochs->locked_all
                                            : target->locked;
  if (is_in_lock(call, held) || is_in_start(call, epochs) || is_in_unfenced(call, epochs))
    return;
  *(target ? &target->locked : &epochs->locked_all) = caller_of(call);
  if (target) {
    target->exclusive = ARGUMENT(int, call, ARG_LOCK_TYPE) == MPI_LOCK_EXCLUSIVE;
    epochs->locks++;
  }
}

static void unlock(struct call *call, struct epochs *epochs, struct target *target) {
  epochs->locks -= target && target->locked.thread;
  close_epoch(call, target ? &target->locked : &epochs->locked_all,
              target ? "MPI_Win_lock of this target" : "MPI_Win_lock_all");
}

static void flush(struct call *call, const struct epochs *epochs, const struct target *target) {
  if (!epochs->locked_all.thread && (target ? !target->locked.thread : !epochs->locks))
    fault(call, "epoch_error", NO_SITE, "it needs a lock on %s, and the rank holds none",
          target ? "its target" : "the window");
}

static void start(struct call *call, struct epochs *epochs, const bool *group) {
  if (is_in_start(call, epochs) || is_in_lock(call, any_lock(epochs)) ||
      is_in_unfenced(call, epochs))
    return;
  epochs->started = caller_of(call);
  for (int i = 0; i < epochs->size; i++) {
    epochs->targets[i].in_group = group[i];
    epochs->targets[i].starts += group[i];
  }
}

static void post(struct call *call, struct epochs *epochs, const bool *group) {
  if (is_in_post(call, epochs))
    return;
  epochs->posted = caller_of(call);
  epochs->posts++;
  for (int i = 0; i < epochs->size; i++)
    if (group[i])
      log_window(call, (struct item){.flags = EXPOSES, .peer = i, .handle = epochs->posts});
}

// For each rank of the window, whether it is in the call's group. NULL if that cannot be told.
static bool *group_of(const struct call *call, int size) {
  MPI_Group given = ARGUMENT(MPI_Group, call, ARG_GROUP), whole;
  int count = 0;
  if (!given || given == MPI_GROUP_NULL || REAL(Group_size)(given, &count) != MPI_SUCCESS)
    return NULL;
  int *ranks = calloc(2 * (size_t)count + 1, sizeof *ranks);
  bool *members = ranks ? calloc((size_t)size, sizeof *members) : NULL;
  if (members && count) {
    for (int i = 0; i < count; i++)
      ranks[count + i] = i;
    REAL(Win_get_group)(ARGUMENT(MPI_Win, call, ARG_WIN), &whole);
    REAL(Group_translate_ranks)(given, count, ranks + count, whole, ranks);
    REAL(Group_free)(&whole);
    for (int i = 0; i < count; i++)
      if (ranks[i] >= 0 && ranks[i] < size)
        members[ranks[i]] = true;
  }
  free(ranks);
  return members;
}

static void synchronise(struct call *call, struct epochs *epochs, const bool *group) {
  struct target *target =
      has(call, ARG_TARGET) ? &epochs->targets[ARGUMENT(int, call, ARG_TARGET)] : NULL;
  enum detail detail = call->function->detail;
  if (call->function->handler == &fence_handler)
    fence(call, epochs);
  else if (detail == IS_LOCK)
    lock(call, epochs, target);
  else if (detail == IS_UNLOCK)
    unlock(call, epochs, target);
  else if (detail == IS_FLUSH || detail == IS_FLUSH_LOCAL)
    flush(call, epochs, target);
  else if (detail == IS_START && group)
    start(call, epochs, group);
  else if (detail == IS_COMPLETE)
    close_epoch(call, &epochs->started, "MPI_Win_start");
  else if (detail == IS_POST && group)
    post(call, epochs, group);
  else if (detail == IS_WAIT || has(call, ARG_FLAG))
    close_epoch(call, &epochs->posted, "MPI_Win_post");
}

void epochs_synchronise(struct call *call, const struct communicator *window) {
  struct rank *rank = call->thread->rank;
  bool *group = has(call, ARG_GROUP) ? group_of(call, window->size) : NULL;
  pthread_mutex_lock(&rank->lock);
  struct epochs *epochs = epochs_of(rank, window);
  if (epochs)
    synchronise(call, epochs, group);
  pthread_mutex_unlock(&rank->lock);
  free(group);
}

static struct epoch find_epoch(struct call *call, struct epochs *epochs) {
  int number = ARGUMENT(int, call, ARG_TARGET);
  const struct target *target = &epochs->targets[number];
  if (epochs->locked_all.thread || target->locked.thread)
    return (struct epoch){target->locked.thread && target->exclusive ? EXCLUSIVE : SHARED, 0};
  if (epochs->locks || (epochs->started.thread && !target->in_group)) {
    fault(call, "epoch_error",
          site_in(call->thread, epochs->locks ? any_lock(epochs) : epochs->started),
          "the open epoch does not include its target, rank %d of the window", number);
  } else if (!epochs->started.thread && !epochs->fenced) {
    fault(call, "epoch_error", NO_SITE, "it accesses the window outside any epoch%s",
          epochs->fences ? ", after a fence with MPI_MODE_NOSUCCEED" : "");
  } else if (has(call, ARG_NEW_REQUEST)) {
    fault(call, "epoch_error", NO_SITE, "an access with a request needs a lock on its target");
  } else if (epochs->started.thread) {
    return (struct epoch){STARTED, target->starts};
  } else {
    epochs->unfenced = epochs->unfenced.thread ? epochs->unfenced : caller_of(call);
    return (struct epoch){FENCED, epochs->fences};
  }
  return (struct epoch){NO_EPOCH, 0};
}

struct epoch epochs_access(struct call *call, const struct communicator *window) {
  struct rank *rank = call->thread->rank;
  pthread_mutex_lock(&rank->lock);
  struct epochs *epochs = epochs_of(rank, window);
  struct epoch found = epochs ? find_epoch(call, epochs) : (struct epoch){NO_EPOCH, 0};
  pthread_mutex_unlock(&rank->lock);
  return found;
}

static bool is_left_open(struct thread *thread, int32_t site, opened epoch, const char *what) {
  if (epoch.thread)
    thread_fault(thread, "epoch_error", site_in(thread, epoch), site, "%s", what);
  return epoch.thread;
}

bool epochs_end(struct thread *thread, int32_t site, word window) {
  struct rank *rank = thread->rank;
  bool open = false;
  pthread_mutex_lock(&rank->lock);
  for (size_t i = rank->epochs_count; i-- > 0;) {
    struct epochs *each = all(rank)[i];
    if (window && each->window != window)
      continue;
    open |= is_left_open(thread, site, any_lock(each), "the window is never unlocked");
    open |= is_left_open(thread, site, each->started, "no MPI_Win_complete closes its epoch");
    open |= is_left_open(thread, site, each->posted, "no MPI_Win_wait closes its epoch");
    open |= is_left_open(thread, site, each->unfenced, "no MPI_Win_fence completes the access");
    all(rank)[i] = all(rank)[--rank->epochs_count];
    free(each);
  }
  pthread_mutex_unlock(&rank->lock);
  return open;
}
