// One of MPI's functions, as calls.txt describes it.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// Every argument of MPI's is an integer or a pointer, and none has more than 13. Passing on 13
// words thus suits each function, and also an MPI whose handles are not those of our mpi.h.
typedef intptr_t word;
enum { MOST_ARGUMENTS = 13 };

struct call;

struct handler {
  void (*before)(struct call *call);
  void (*after)(struct call *call);
  int (*instead)(struct call *call); // For the calls that start and end MPI.
};

struct function {
  const char *name, *symbol, *letters, *detail;
  const struct handler *handler;
  bool large;

  // Set at the first call: MPI's own function, and where a call of the MPI_ name goes next.
  _Atomic(void *) real, next;
  bool quiet, persistent;
  bool anytime;             // It may be called before MPI_Init and after MPI_Finalize.
  bool attribute_callbacks; // It runs the program's copy or delete callbacks.

  uint8_t places['z' - 'A' + 1]; // By letter, counted from 1.
};

extern const struct handler timed_handler, send_handler, receive_handler, exchange_handler,
    probe_handler, take_handler, start_handler, complete_handler, release_handler, cancel_handler,
    collective_handler, derive_handler, found_handler, forget_handler, fence_handler,
    transfer_handler, init_handler, finalize_handler, open_session_handler, close_session_handler;

// These calls are only timed, unless the checks are on.
extern const struct handler make_handler, unmake_handler, noted_handler, peek_handler,
    flush_handler;

// The two ways in: by the PMPI_ name of a function, and by its MPI_ name.
int intercept(struct function *function, word *arguments, const void *from);
int dispatch(struct function *function, word *arguments, const void *from);
