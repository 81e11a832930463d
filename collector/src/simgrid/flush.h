// Lets the recorders add lines to SimGrid's Paje trace. They are comments, so others can read it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Whether SimGrid has its trace open, and traces MPI, or does not.
__attribute__((visibility("hidden"))) bool trace_is_for(bool mpi);

// Where smpicc -trace-call-location says that the present call is; NULL if it says nothing.
__attribute__((visibility("hidden"))) const char *trace_call_location(void);

// Adds a whole line, after all the events that SimGrid has had so far.
__attribute__((visibility("hidden"))) void trace_add(const char *line, size_t length);

#ifdef __cplusplus
}
#endif
