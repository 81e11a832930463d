// A rank of a real MPI job: its files, its clock and its threads.
#pragma once

#include "../mpi/call.h"

enum { FORMAT_VERSION = 1 };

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
  char node[128], machine[40], library[208];
  int32_t unused;
  _Atomic int32_t threads;
};

_Static_assert(sizeof(struct header) == 512, "the header's size is part of the format");

struct file {
  struct thread thread; // First, so that either is the other.
  struct header *header;
  int descriptor;
  char *window;
  int64_t window_start, window_end;
  struct file *next_free;
};

// Gives false, and leaves a note if it can, where this process cannot be recorded.
bool files_start(const struct header *model);
void files_leave_note(const char *text);

// A file for the calling thread; NULL if the recording has stopped.
struct file *file_take(void);
void file_give_back(struct file *file);

// Thread 0's header, which speaks for the rank; NULL unless this process is recorded.
struct header *rank_header(void);
void rank_end(enum state state, int error);
extern atomic_bool recording;

void now_start(void);

void failures_start(void);
void threads_start(void);
extern __thread bool starting_mpi;
bool host_is_in_mpi(void);

// All ranks must call these two, whether or not they are recorded.
void clocks_start(struct header *header, int64_t earliest);
void clocks_finish(struct header *header);

// The entries of this thread's functions and blocks from before it had a file.
void regions_catch_up(struct thread *thread);
int64_t regions_earliest(int64_t otherwise);
