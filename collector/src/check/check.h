// The checks that need the process's memory or a call's arguments. What they find is written as
// faults. All that compares two ranks is left to Echogram's analysis.
#pragma once
#include "../mpi/call.h"

// The bytes from one address up to another.
struct span {
  int64_t from, to;
};

struct region {
  struct buffer spans;
  size_t count;
  bool unknown; // It has too many pieces, or a datatype whose layout cannot be told.
};

// One of a call's buffers, or one member's share of it.
struct share {
  int64_t address, count;
  MPI_Datatype type;
};

// Says what is wrong with the call. The other site is that of a second call that is involved.
__attribute__((format(printf, 4, 5))) void fault(struct call *call, const char *kind, int32_t other,
                                                 const char *format, ...);

bool is_check_asked(void);
void checks_start(struct thread *thread);

// Each host has these, which surround a call that is checked. The last comes after its record.
void host_before_checked(struct call *call);
void host_after_checked(struct call *call);
void host_end_checked(struct call *call);

// Gives false, after a fault, if the call must not be looked at any further.
bool check_arguments(struct call *call);

// What the checks know of a datatype, communicator, group or operation that the program made.
enum handle_state { USABLE, UNCOMMITTED, GONE };
struct known_handle {
  word handle;
  int32_t made, freed; // Counts, since MPI can give one handle several times.
  enum handle_state state;
  struct layout *layout;
};
enum handle_state state_of(struct rank *rank, word handle);
// The rank's lock must be held. NULL without memory.
struct known_handle *known_handle(struct rank *rank, word handle);
void handles_before(struct call *call);
void handles_after(struct call *call);

// Adds the bytes of a share, and gives the name of its type signature, or NO_SITE.
int32_t region_add(struct call *call, struct region *region, struct share share);
int64_t extent_of(MPI_Datatype type);
void layout_free(struct layout *layout);

// Takes over both regions.
void buffers_before(struct call *call, struct region *sent, struct region *received);
void buffers_after(struct call *call);
void buffers_start(struct call *call);
