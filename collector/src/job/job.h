// A rank of a real MPI job: its files, its clock and its threads.
#pragma once

#include "../check/check.h"
#include "../stack/stack.h"

#include <limits.h>

enum { FORMAT_VERSION = 3, READINGS_FILE = -1 };

#define EXPORTED __attribute__((visibility("default")))

enum state { RUNNING, EXITED, AT_LIMIT, UNWRITABLE };

struct comparison {
  int64_t time, offset, error;
};

// The start of each file. docs/collector-format.md describes it.
struct header {
  char magic[8];
  int32_t version, rank, ranks, thread;
  _Atomic int64_t length, latest;
  _Atomic int32_t state;
  int32_t error;
  int64_t state_time;
  int32_t locked, node_ranks, node_index, nodes;
  int64_t origin;
  struct comparison first, last;
  char node[128], machine[40], library[144], program[64];
  uint32_t inode;
  _Atomic int32_t threads;
};

_Static_assert(sizeof(struct header) == 512, "the header's size is part of the format");

struct file {
  struct thread thread; // First, so that either is the other.
  struct header *header;
  int descriptor;
  char *window;
  int64_t window_start, window_end;
  int64_t base; // The offset at which its present segment begins; 0 while that is the file itself.
  struct file *next, *next_free;
  char path[PATH_MAX + 64];

  struct stacks *stacks;
  struct timed_function *functions; // The instrumented ones.
  int64_t credit, credit_as_of;     // The bytes that its samples may take now.
  struct blocked_record span;       // The watcher's, while its state is SPAN_IS_UNWRITTEN.
  int32_t span_in_python;
  struct thread_usage usage; // Of all threads that have had it.
  bool usage_has_changed;
};

// NULL unless this process is to be recorded.
const char *out_folder(void);

// Takes thread 0's file, which is empty so far. Gives false and sets errno if it cannot be written.
bool files_start(const struct header *model, const char *folder, int descriptor);
void files_leave_note(const char *text);
// Makes room in a file without the risk of a signal. Gives an errno.
int files_reserve(int descriptor, int64_t from, int64_t to);

// Finds the folder of the rank's launch, and makes thread 0's file in it. Gives its descriptor, or
// -1 with errno set. A rank that is not willing to exchange messages keeps all from doing so.
int launch_join(const struct header *header, bool willing, char folder[PATH_MAX]);
// Whether all ranks of the launch have the collector. All that have it get the same answer.
bool launch_is_whole(const struct header *header, const char *folder);

// A file for the calling thread; NULL if the recording has stopped. Without waiting it is
// async-signal-safe, and also NULL while another thread takes one.
struct file *file_take(bool wait);
// Writes that its thread has ended. The second then keeps it for the next thread.
void file_end(struct file *file);
void file_give_back(struct file *file);
// Takes away the room that has been made for more records.
void file_trim(struct file *file);
struct file *file_for_readings(void);
// The threads' files, linked by next, and how many of them are taken.
struct file *files_all(void);
int files_in_use(void);
// The calling thread's, which is made if need be.
struct file *file_in_handler(void);

// Thread 0's header, which speaks for the rank; NULL unless this process is recorded.
struct header *rank_header(void);
void rank_end(enum state state, int error);
extern atomic_bool recording;
// False in a child, even after vfork.
bool is_recorded_process(void);

void now_start(void);

// dlsym as it is without the collector. RTLD_NEXT searches the libraries after the collector.
void *look_up(void *handle, const char *name);
enum { LONGEST_NAME = 96 }; // Of one of MPI's functions.
// Whether a name begins with MPI_ or PMPI_.
bool is_function_name(const char *name);
// Whether an address is in the collector.
bool is_ours(const void *address);
// The function that the code at an address would call without the collector; NULL if none.
void *symbol_for(const void *caller, const char *name);
const char *collector_path(void);
// Whether both lie in one library.
bool are_together(const void *one, const void *other);
// Whether a list of libraries, as in LD_PRELOAD, has the collector.
bool has_collector(const char *libraries);

// Makes this thread the rank's first, and starts the recording.
struct thread *process_start(void);
// Sees to it that the calling thread's end is noticed.
void process_follow_thread(void);
bool host_is_in_mpi(void);

void failures_start(void);
void failures_take_world(void);
void threads_start(void);
// OpenMP's workers cannot call MPI while no parallel region runs. Both numbers are changes.
void threads_note_openmp(int workers, int regions);
// Writes the waits of workers whose region has ended.
void openmp_settle(void);
void openmp_thread_end(void);
extern __thread bool starting_mpi;

// Gives false without the memory that comparing clocks takes.
bool clocks_prepare(struct header *header);
// With messages, all ranks must call these two.
void clocks_start(struct header *header, int64_t earliest, bool with_messages);
void clocks_finish(struct header *header);

// After a last call that is given the frame, which the compiler would otherwise turn into a jump.
#define KEEP_FRAME() __asm__ volatile("")

// The entries of this thread's functions and blocks from before it had a file.
void regions_catch_up(struct thread *thread);
int64_t regions_earliest(int64_t otherwise);
