// The functions that take the place of MPI's. Fortran's bindings and SimGrid reach only the PMPI_
// names, so those are taken too. This file must not see mpi.h, whose prototypes differ.
#include "function.h"

#define EXPORTED __attribute__((visibility("default")))
#define WORDS                                                                                      \
  word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l,  \
      word m

#define ENTRY(name, way, function)                                                                 \
  EXPORTED int name(WORDS) {                                                                       \
    word arguments[MOST_ARGUMENTS] = {a, b, c, d, e, f, g, h, i, j, k, l, m};                      \
    return way(&(function), arguments, __builtin_return_address(0), __builtin_frame_address(0));   \
  }

#ifdef SIMULATED
#define PREFIX "PMPI_" // As in SimGrid's own trace.
#define MPI_ENTRY(own)
#else
#define PREFIX "MPI_"
#define MPI_ENTRY(own) ENTRY(MPI_##own, dispatch, own##_function)
#endif

#define WRAP(own, shown, ...)                                                                      \
  static struct function own##_function = {                                                        \
      .name = PREFIX shown, .symbol = "PMPI_" #own, __VA_ARGS__};                                  \
  ENTRY(PMPI_##own, intercept, own##_function)                                                     \
  MPI_ENTRY(own)

#include "wrappers.inc"
