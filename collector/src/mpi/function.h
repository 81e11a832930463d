// One of MPI's functions, as calls.txt describes it.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// Every argument of MPI's is an integer or a pointer, and none has more than 13. Passing on 13
// words thus suits each function, and also an MPI whose handles are not those of our mpi.h.
typedef intptr_t word;
enum { MOST_ARGUMENTS = 13 };

// The arguments that the collector looks at. A call with only one buffer, as a send or a reduction
// has, uses the first kind for it.
enum argument {
  ARG_BUFFER,
  ARG_COUNT,
  ARG_TYPE,
  ARG_COUNTS,
  ARG_TYPES,
  ARG_DISPLS,
  ARG_PEER,
  ARG_TAG,
  ARG_RECV_BUFFER,
  ARG_RECV_COUNT,
  ARG_RECV_TYPE,
  ARG_RECV_COUNTS,
  ARG_RECV_TYPES,
  ARG_RECV_DISPLS,
  ARG_SOURCE,
  ARG_RECV_TAG,
  ARG_COMM,
  ARG_HANDLE, // Where the communicator, datatype or the like is that the call makes or frees.
  ARG_PARTITIONS,
  ARG_REQUEST,  // One that is only looked at.
  ARG_REQUESTS, // Those that are started, completed or freed.
  ARG_NEW_REQUEST,
  ARG_MESSAGE,
  ARG_STATUS,
  ARG_FLAG,
  ARG_INDEX,
  ARG_OUTCOUNT,
  ARG_INDICES,
  ARG_OP,
  ARG_SIZE,
  ARG_ERRHANDLER,
  ARG_FILE,
  ARG_PATH,
  ARG_GROUP,
  ARG_REMOTE_GROUP,
  // Of MPI_Intercomm_create, whose two leaders meet on a third communicator.
  ARG_LEADER,
  ARG_BRIDGE,
  ARG_REMOTE_LEADER,
  ARG_BRIDGE_TAG,
  // Of one-sided communication.
  ARG_BASE,
  ARG_UNIT,
  ARG_DISPLACEMENT,
  ARG_RESULT_BUFFER,
  ARG_RESULT_COUNT,
  ARG_RESULT_TYPE,
  ARG_COMPARE_BUFFER,
  ARG_ASSERT,
  ARG_LOCK_TYPE,
  ARGUMENT_KINDS,

  // These are handled as the arguments that they are like.
  ARG_ROOT = ARG_PEER,
  ARG_TARGET = ARG_PEER,
  ARG_WIN = ARG_COMM,
  ARG_ORIGIN_BUFFER = ARG_RECV_BUFFER,
  ARG_ORIGIN_COUNT = ARG_RECV_COUNT,
  ARG_ORIGIN_TYPE = ARG_RECV_TYPE
};

// How many times its count a rank sends or receives in a collective.
enum shares {
  SHARE_NOTHING,
  SHARE_ONCE,
  SHARE_EACH,       // Once for each member.
  SHARE_NEIGHBOURS, // Once for each neighbour.
  SHARE_OWN,        // Its own part of the whole.
  SHARE_AT_ROOT,    // Once at the root, and nothing elsewhere.
  SHARE_EACH_AT_ROOT,
  SHARE_AT_OTHERS // Once, but for the root.
};

// What tells a function from the others of its handler.
enum detail {
  IS_PLAIN,
  IS_QUIET, // It is called in loops, and only counted when it repeats.
  IS_SYNCHRONOUS,
  IS_BUFFERED,
  IS_PUT,
  IS_GET,
  IS_ATOMIC,
  IS_READ,
  IS_WRITE,
  IS_DISCONNECT,
  // What it does to the epochs of a window.
  IS_LOCK,
  IS_UNLOCK,
  IS_FLUSH,
  IS_FLUSH_LOCAL,
  IS_START,
  IS_COMPLETE,
  IS_POST,
  IS_WAIT,
  // The kind of handle that it works on, if that is no communicator.
  IS_WINDOW,
  IS_GROUP,
  IS_OPERATION,
  IS_TYPE,
  IS_TYPE_COPY,
  IS_TYPE_COMMIT,
  IS_UNSEEN, // It gives the program handles that are not followed.
  IS_ATTACH, // It gives room for MPI_Bsend.
  IS_DETACH,
  IS_FREE // It frees memory.
};

struct call;

struct handler {
  void (*before)(struct call *call);
  void (*after)(struct call *call);
  int (*instead)(struct call *call); // For the calls that start and end MPI.
};

struct function {
  const char *name, *symbol;
  const struct handler *handler;
  bool large;
  enum detail detail;
  enum shares sends, receives;
  uint8_t places[ARGUMENT_KINDS]; // Counted from 1; 0 for an argument that it has not.

  // Set at the first call: MPI's own function, and where a call of the MPI_ name goes next.
  _Atomic(void *) real, next;
  bool quiet, persistent;
  bool anytime;             // It may be called before MPI_Init and after MPI_Finalize.
  bool attribute_callbacks; // It runs the program's copy or delete callbacks.
};

extern const struct handler timed_handler, send_handler, receive_handler, exchange_handler,
    probe_handler, take_handler, start_handler, complete_handler, release_handler, cancel_handler,
    collective_handler, derive_handler, found_handler, forget_handler, fence_handler,
    meeting_handler, open_file_handler, close_file_handler, file_handler, joint_file_handler,
    transfer_handler, init_handler, finalize_handler, open_session_handler, close_session_handler;

// These calls are only timed, unless the checks are on.
extern const struct handler make_handler, unmake_handler, noted_handler, peek_handler,
    arrival_handler, epoch_handler;

// The two ways in: by the PMPI_ name of a function, and by its MPI_ name.
int intercept(struct function *function, word *arguments, const void *from, const void *frame);
int dispatch(struct function *function, word *arguments, const void *from, const void *frame);
