// A call on its way through the collector, and the collector's own use of MPI.
#pragma once

#include "function.h"
#include "log.h"

#include <pthread.h>

#ifdef SIMULATED
#include <smpi/smpi.h>
#else
#include <mpi.h>
#endif

// Ends the process with a message if MPI lacks it.
__attribute__((returns_nonnull)) void *needed_symbol(const char *name);

// The library is also loaded into launchers and shells, so it links to no MPI and looks up what it
// needs. In Open MPI, that includes the predefined handles.
#define LOOKED_UP(name)                                                                            \
  __extension__({                                                                                  \
    static _Atomic(void *) cached;                                                                 \
    void *found = atomic_load_explicit(&cached, memory_order_relaxed);                             \
    if (!found)                                                                                    \
      atomic_store_explicit(&cached, found = needed_symbol(name), memory_order_relaxed);           \
    found;                                                                                         \
  })
#define REAL(name) ((__typeof__(&PMPI_##name))LOOKED_UP("PMPI_" #name))

#ifdef OMPI_PREDEFINED_GLOBAL
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)LOOKED_UP(#global))
#endif

struct call {
  struct function *function;
  word *arguments;
  const void *from, *frame; // The return address and the frame address of its wrapper.
  struct thread *thread;
  struct open_call *open;
  int64_t entered;  // Only after a poll that has found nothing: when the collector was called.
  bool by_mpi_name; // Not by the PMPI_ one, which is what MPI uses within itself.
  int result;
  int32_t site;
  word released; // The handle that it frees.
  struct communicator *freed;

  // For the checks.
  bool faulty, truncated, fatal;
  struct pending *pending;
};

// A communicator, or a window or a file with the members of the one that it was made on.
struct communicator {
  word handle;
  int32_t number;
  int rank, size, remote_size; // The last is 0 but for an inter-communicator.
  uint64_t identity, children;
  struct communicator_record record;
  struct run *runs;
  char *path; // Of a file.
};

// What a rank's threads share.
struct rank {
  pthread_mutex_t lock;
  struct buffer communicators, orphans;
  size_t communicator_count, orphan_count;
  int32_t communicators_made;
  atomic_uint communicators_freed;
  atomic_bool cancels, finalized;

  // For the checks.
  struct known_handle *handles;
  size_t handle_slots, handles_used;
  atomic_bool has_unseen_handles; // A call has given the program handles that are not followed.
  _Atomic int64_t attached;       // The room for MPI_Bsend; -1 if it is not known.
  struct buffer pending, epochs;
  size_t pending_count, epochs_count;
  atomic_bool has_synced; // It has called MPI_Win_sync since its last one-sided access.
};

// Each host has these.
MPI_Group host_world_group(void); // The caller frees it.
bool host_has_world(void);        // A program that uses only sessions has no MPI_COMM_WORLD.
int32_t host_site(struct call *call, bool essential); // With its callers, if the host knows them.
void host_unrecorded(struct call *call);              // Hears of a call while nothing is recorded.

// What the checks do around each call. It is NULL unless they are on.
extern const struct checker {
  bool (*arguments)(
      struct call *call); // Gives false if the call must not be looked at any further.
  void (*before)(struct call *call);
  void (*after)(struct call *call, bool sound);
  void (*recorded)(struct call *call);
} * checker;

// Takes a call that has come in by either name.
int handle_call(struct call *call);
// Records a call if it is the program's own, and passes it on to MPI.
int record_call(struct call *call);
int call_real(const struct call *call);
int call_with(void *function, const word *arguments);
// Answers a call in a process that has no MPI.
int call_absent(const struct function *function, const word *arguments);

// Opens a call on its thread, and gives false if it is not to be recorded.
bool call_open(struct call *call, bool essential);
// Writes its ENTER, unless that is done.
void call_write_entry(struct thread *thread, struct open_call *open);
// Whether it is the thread's innermost call, once those that have been left by a jump are ended.
bool call_is_still_open(struct call *call);
// Ends the calls that a frame at this address of the stack cannot be inside.
void calls_end_left(struct thread *thread, const void *frame);

static inline bool has(const struct call *call, enum argument which) {
  return call->function->places[which];
}

static inline word *slot(const struct call *call, enum argument which) {
  return &call->arguments[call->function->places[which] - 1];
}

// An int or a handle fills only a part of its word, so it is always read as its own type.
#define ARGUMENT(type, call, which) ((type)*slot(call, which))

static inline int64_t count_of(const struct call *call, enum argument which) {
  if (!has(call, which))
    return 1;
  return call->function->large || has(call, ARG_PARTITIONS) ? *slot(call, which)
                                                            : ARGUMENT(int, call, which);
}

// The flags of an item that begins something.
static inline uint16_t timing(const struct call *call) {
  return call->function->persistent ? PERSISTENT : has(call, ARG_NEW_REQUEST) ? LATER : 0;
}

static inline int32_t peer_of(int rank) {
  return rank >= 0                ? rank
         : rank == MPI_ANY_SOURCE ? ANY
         : rank == MPI_PROC_NULL  ? NO_PROCESS
                                  : INVALID;
}

// -1 if MPI will refuse the arguments.
int64_t bytes_of(int64_t count, MPI_Datatype type);

// Notes the request that a call has made, if it makes one.
void note_request(struct call *call);

// Gives a call room for statuses where the program wants none, and returns them.
MPI_Status *want_statuses(struct call *call, size_t count);

// With the checks on, a receive that was too short still counts, and the analysis reports it.
bool is_truncation(const struct call *call, int error);

struct item status_item(const struct call *call, enum item_kind kind, MPI_Status *status);

// The call's communicator or window; NULL if it has none that is valid.
const struct communicator *communicator_of(const struct call *call);
bool is_on_window(const struct call *call);
// Of a window or a file; NULL if it is not known.
struct communicator *communicator_of_handle(struct thread *thread, word handle);
// Defines a file that the call has opened on its communicator, and takes the path over.
void communicator_of_file(struct call *call, word handle, char *path);
// Forgets what the call has freed.
void communicator_forget(struct call *call);
// Notes a collective that moves no data between the members, if it has any.
void note_meeting(struct call *call, const struct communicator *on);

// Tells apart requests that have one handle: the low bits of the address that the program keeps it
// at.
static inline int32_t variable_of(const MPI_Request *request) {
  return (int32_t)(uintptr_t)request;
}

// The arguments of one side of a call.
struct side {
  enum argument buffer, count, counts, places, type, types;
};

static const struct side SENDING_SIDE = {ARG_BUFFER, ARG_COUNT, ARG_COUNTS,
                                         ARG_DISPLS, ARG_TYPE,  ARG_TYPES},
                         RECEIVING_SIDE = {ARG_RECV_BUFFER, ARG_RECV_COUNT, ARG_RECV_COUNTS,
                                           ARG_RECV_DISPLS, ARG_RECV_TYPE,  ARG_RECV_TYPES};

// The arguments that tell what a rank sends or receives in a collective, and the members whose
// shares count. MPI gives the others no meaning on this rank, so they may be anything.
struct usage {
  struct side side;
  int first, members;
};

struct usage usage_of(const struct call *call, const struct communicator *on, bool receiving);
int64_t count_in(const struct call *call, struct side side, int member);
MPI_Datatype type_in(const struct call *call, struct side side, int member);
