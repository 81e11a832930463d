// The functions that take the place of MPI's. Fortran's bindings and SimGrid reach only the PMPI_
// names, so those are taken too. This file must not see mpi.h, whose prototypes differ.
#include "function.h"

#define EXPORTED __attribute__((visibility("default")))
#define WORDS                                                                                      \
  word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l,  \
      word m

#ifdef SIMULATED
#define PREFIX "PMPI_" // As in SimGrid's own trace.
#define ALIAS(name)
#else
#define PREFIX "MPI_"
#define ALIAS(name) EXPORTED int MPI_##name(WORDS) __attribute__((alias("PMPI_" #name)));
#endif

#define WRAP(own, shown, how, its_letters, its_detail, is_large)                                   \
  EXPORTED int PMPI_##own(WORDS) {                                                                 \
    static struct function function = {.name = PREFIX shown,                                       \
                                       .symbol = "PMPI_" #own,                                     \
                                       .letters = (its_letters),                                   \
                                       .detail = (its_detail),                                     \
                                       .handler = &how##_handler,                                  \
                                       .large = (is_large)};                                       \
    word arguments[MOST_ARGUMENTS] = {a, b, c, d, e, f, g, h, i, j, k, l, m};                      \
    return intercept(&function, arguments, __builtin_return_address(0));                           \
  }                                                                                                \
  ALIAS(own)

#include "wrappers.inc"
