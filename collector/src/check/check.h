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

// The same outside a call, or of an earlier one.
__attribute__((format(printf, 5, 6))) void thread_fault(struct thread *thread, const char *kind,
                                                        int32_t site, int32_t other,
                                                        const char *format, ...);

// An earlier call, which a fault may have to name.
struct caller {
  const struct thread *thread;
  int32_t site;
};

static inline struct caller caller_of(const struct call *call) {
  return (struct caller){call->thread, call->site};
}

// Each thread numbers its own sites.
static inline int32_t site_in(const struct thread *thread, struct caller caller) {
  return caller.thread == thread ? caller.site : NO_SITE;
}

static inline bool is_nobody(const struct call *call, enum argument peer) {
  return has(call, peer) && ARGUMENT(int, call, peer) == MPI_PROC_NULL;
}

bool is_check_asked(void);
void checks_start(struct thread *thread);

// Each host has these, which surround a call that is checked. The last comes after its record.
void host_before_checked(struct call *call);
void host_after_checked(struct call *call);
void host_end_checked(struct call *call);

#ifdef SIMULATED // The ranks share one heap, and their stacks are SimGrid's.
static inline void host_watch_frees(void) {}
static inline struct span host_stack(void) { return (struct span){0, 0}; }
#else
// Has the modules that are loaded by now call lifetimes_end as they free memory.
void host_watch_frees(void);
struct span host_stack(void); // The calling thread's.
#endif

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
// Also records the signature for the analysis.
int32_t note_type(struct call *call, struct region *region, struct share share, uint16_t flags,
                  int32_t member);
void note_reduction(struct call *call);
// Sorts and joins the spans, and gives how many bytes were named more than once.
int64_t region_tidy(struct region *region);
// How many bytes two tidy regions have in common.
int64_t region_shared(const struct region *one, const struct region *other);
int64_t extent_of(MPI_Datatype type);
void layout_free(struct layout *layout);

void buffers_look(struct call *call);
// Takes over both regions.
void buffers_before(struct call *call, struct region *sent, struct region *received);
void buffers_after(struct call *call);
void buffers_start(struct call *call);

// These two take no lock, and rule out most blocks that are freed.
bool lifetimes_are_guarded(void);
bool lifetimes_may_end_in(struct span block);
// Reports the pending buffers in a block. The site of the call that frees it is asked for only
// then.
void lifetimes_end(struct thread *thread, struct span block, int32_t (*site)(const void *context),
                   const void *context);
void lifetimes_end_in_call(struct call *call);

// Adds the origin's buffers, or a new window's memory, to the regions.
void windows_before(struct call *call, struct region *sent, struct region *received);
void windows_after(struct call *call);
void log_window(struct call *call, struct item item);
// Whether it has MPI_NO_OP, so that its origin buffer means nothing.
bool is_only_fetch(const struct call *call);

struct epoch {
  enum epoch_kind kind;
  int64_t number; // How many fences there have been, or starts with this target.
};
// The epoch that an access lies in; NO_EPOCH after a fault.
struct epoch epochs_access(struct call *call, const struct communicator *window);
void epochs_synchronise(struct call *call, const struct communicator *window);
// Reports the epochs that are left open on a window, or with 0 on all, and gives whether any is.
bool epochs_end(struct thread *thread, int32_t site, word window);
