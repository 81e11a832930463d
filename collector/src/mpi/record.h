// The records that the collector writes. docs/collector-format.md describes them.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum record_kind {
  SITE = 1,
  COMMUNICATOR,
  ENTER,
  LEAVE,
  POLLS,
  CHECKS,
  FAULT,
  AGAIN,
  SAMPLING,
  MODULE,
  FRAME,
  PYTHON_FRAME,
  STACKED_SITE,
  SAMPLE,
  BLOCKED,
  PYTHON_STACK,
  THREAD_END,
  USAGE,
  PROCESSORS,
  ACCESSES
};

struct head {
  uint32_t kind_and_words;
  int32_t number;
};

static inline struct head head_of(enum record_kind kind, int32_t number, size_t size) {
  return (struct head){kind | (uint32_t)(size / 8) << 8, number};
}

enum site_sort { MPI_CALL, INSTRUMENTED_FUNCTION, BLOCK, NAME, FILE_CALL, WAIT_CALL };

// Four texts follow: the name, the module, the calling function and FILE:LINE.
struct site_record {
  struct head head;
  int32_t sort, unused;
  int64_t address, module_size, module_changed;
};

struct run {
  int32_t first, count, step;
};

// The runs follow, and then the name.
struct communicator_record {
  struct head head;
  uint64_t identity;
  int32_t local_runs, remote_runs;
};

// An ENTER or LEAVE with few items takes the next of so many places, from which AGAIN repeats it.
enum { PLACE_BITS = 7, PLACES = 1 << PLACE_BITS, REPEATED_ITEMS = 2 };

// ENTER or LEAVE. Items follow.
struct call_record {
  struct head head;
  int64_t time;
};

enum item_kind {
  SEND = 1,
  RECEIVE,
  PROBE,
  COLLECTIVE,
  TRANSFER,
  AWAIT,
  START,
  TAKE,
  REQUEST,
  DONE,
  FOUND,
  FREED,
  TYPED,
  REDUCTION,
  MADE,
  UNMADE,
  CANCEL,
  ACCESS,
  ON_WINDOW,
  PIECE
};

enum item_flag {
  SYNCHRONOUS = 1,
  BUFFERED = 2,
  LATER = 4,
  PERSISTENT = 8,
  CANCELLED = 16,
  RECEIVING = 32,
  TRUNCATED = 64,
  READS = 128,
  WRITES = 256
};

enum { ANY = -1, NO_PROCESS = -2, ITSELF = -3, INVALID = -4 };

enum transfer_kind { PUT, GET, ATOMIC };

// The flags of an ON_WINDOW item are one of these, and for an access its epoch's kind above that.
enum window_event {
  HAS_MEMORY,
  IS_DYNAMIC,
  ATTACHES,
  EXPOSES,
  FLUSHES,
  FLUSHES_LOCALLY,
  LEARNS,
  PUTS,
  GETS,
  ACCUMULATES,
  FETCHES,
  FETCHES_AND_ACCUMULATES
};
enum epoch_kind { NO_EPOCH, FENCED, STARTED, SHARED, EXCLUSIVE };
enum { EPOCH_SHIFT = 8 };

enum handle_kind { DATATYPE, COMMUNICATOR_HANDLE, GROUP, OPERATION, WINDOW };

struct item {
  uint16_t kind, flags;
  int32_t communicator, peer, tag;
  int64_t bytes;
  int64_t handle; // Of a collective, the bytes received.
};

// Two texts follow: the kind of finding, and what is wrong.
struct fault_record {
  struct head head;
  int32_t other_site, unused;
};

// The site's complement stands for the waiting between that poll and the next.
struct poll_count {
  int32_t site, calls;
  int64_t busy;
};

// An ACCESSES record is a head and these. The file is a site's name, and the flags are an item's.
struct access_count {
  int32_t site, file, calls, flags;
  int64_t bytes, busy;
};

// Poll counts follow.
struct polls_record {
  struct head head;
  int64_t start, end;
};

enum module_role { PLAIN_MODULE, COLLECTOR_MODULE, PYTHON_MODULE };

// The path follows.
struct module_record {
  struct head head;
  int32_t role, unused;
  int64_t bias, size, changed;
};

enum { NO_FRAME = -1 };
#define NO_FUNCTION UINT32_MAX

// One without a module is no function: it says that its caller waits for another thread.
struct frame_record {
  struct head head;
  int32_t caller, module;
  int64_t address;
  uint32_t into_function, unused;
};

// Two texts follow: the function and the file.
struct python_frame_record {
  struct head head;
  int32_t caller, line, first_line, unused;
};

struct stacked_site_record {
  struct head head;
  int32_t plain_site, frame, python_frame, unused;
};

enum { WEIGHT_NS = 50000, MOST_WEIGHT = 0x7fff, WAS_BLOCKED = 0x8000 };

struct sample_record {
  struct head head;
  uint64_t time_and_weight; // Microseconds, above WAS_BLOCKED and a weight in WEIGHT_NS.
};

struct blocked_record {
  struct head head;
  int64_t start, end;
};

struct thread_usage {
  int32_t thread, unused;
  int64_t cpu, starved;
};

// The usage of each thread that has run follows.
struct usage_record {
  struct head head;
  int64_t time, memory, memory_left;
};
