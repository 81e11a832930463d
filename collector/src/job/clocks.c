// Finds which ranks share a node and a clock, and compares each further clock with rank 0's. These
// are the collector's only messages, and a job with one clock has just one MPI_Allgather.
#include "job.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 100 };

struct member {
  uint64_t node, clock;
  int64_t earliest;
};

static struct member *members;
static struct comparison *comparisons;
static int me, ranks;
static MPI_Comm own;
static bool comparing;

static char *read_line(const char *path, char *text, int size) {
  FILE *file = fopen(path, "re");
  if (!file || !fgets(text, size, file))
    text[0] = '\0';
  if (file)
    (void)fclose(file);
  text[strcspn(text, "\n")] = '\0';
  return text;
}

// A process's monotonic clock is that of the running kernel, plus its namespace's offset.
static uint64_t clock_identity(const struct header *header) {
  char host[256] = "", offset[128];
  gethostname(host, sizeof host - 1);
  read_line("/proc/self/timens_offsets", offset, sizeof offset);
  return hash_text(hash_text(hash_text(0, host), header->machine), offset);
}

// Ranks that spin would keep the two that are being timed from a processor, if they share any.
static void finish(MPI_Request *request, bool urgent) {
  for (int done = 0; REAL(Test)(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done;)
    if (urgent)
      sched_yield();
    else
      usleep(200);
}

static int64_t receive(int from, bool urgent) {
  int64_t time = 0;
  MPI_Request request;
  REAL(Irecv)(&time, 1, MPI_INT64_T, from, 0, own, &request);
  finish(&request, urgent);
  return time;
}

static void send_time(int to) {
  int64_t time = host_now();
  REAL(Send)(&time, 1, MPI_INT64_T, to, 0, own);
}

// The quickest round trip bounds the offset best.
static struct comparison compare_with(int other) {
  struct comparison best = {.error = INT64_MAX};
  for (int round = 0; round < ROUNDS; round++) {
    int64_t asked = host_now();
    send_time(other);
    int64_t theirs = receive(other, true);
    int64_t half = (host_now() - asked) / 2;
    if (half < best.error)
      best = (struct comparison){theirs, asked + half - theirs, half};
  }
  return best;
}

static int first_with_clock(int rank) {
  int found = 0;
  while (members[found].clock != members[rank].clock)
    found++;
  return found;
}

static void compare(void) {
  for (int rank = 0; me == 0 && rank < ranks; rank++) {
    int leader = first_with_clock(rank);
    comparisons[rank] = rank == 0        ? (struct comparison){.time = host_now()}
                        : leader == rank ? compare_with(rank)
                                         : comparisons[leader];
  }
  for (int round = 0; me > 0 && first_with_clock(me) == me && round < ROUNDS; round++) {
    receive(0, round > 0);
    send_time(0);
  }
  MPI_Request request;
  REAL(Ibcast)(comparisons, 3 * ranks, MPI_INT64_T, 0, own, &request);
  finish(&request, false);
}

static void find_node(struct header *header) {
  // The nodes are gathered at the front of the list as they are first seen.
  uint64_t mine = members[me].node, previous = 0;
  for (int rank = 0; rank < ranks; rank++) {
    uint64_t node = members[rank].node;
    int seen = rank > 0 && node == previous ? -1 : 0;
    while (seen >= 0 && seen < header->nodes && members[seen].node != node)
      seen++;
    if (seen == header->nodes) {
      header->node_index = node == mine ? seen : header->node_index;
      members[header->nodes++].node = node;
    }
    header->node_ranks += node == mine;
    previous = node;
  }
}

// Without messages, the nodes' time of day is all that there is.
static void use_wall_clock(struct header *header, int64_t earliest) {
  struct timespec wall;
  clock_gettime(CLOCK_REALTIME, &wall);
  int64_t offset = wall.tv_sec * 1000000000LL + wall.tv_nsec - host_now();
  header->first = (struct comparison){earliest, offset, -1};
}

bool clocks_prepare(struct header *header) {
  read_line("/proc/sys/kernel/random/boot_id", header->machine, sizeof header->machine);
  me = header->rank;
  ranks = header->ranks;
  members = calloc((size_t)ranks, sizeof *members);
  comparisons = calloc((size_t)ranks, sizeof *comparisons);
  return members && comparisons;
}

void clocks_start(struct header *header, int64_t earliest, bool with_messages) {
  if (!with_messages) {
    use_wall_clock(header, earliest);
    return;
  }
  struct member self = {hash_text(0, header->node), clock_identity(header), earliest};
  REAL(Allgather)(&self, 3, MPI_INT64_T, members, 3, MPI_INT64_T, MPI_COMM_WORLD);
  find_node(header);
  for (int rank = 0; rank < ranks; rank++)
    comparing |= members[rank].clock != members[0].clock;
  if (comparing) {
    REAL(Comm_dup)(MPI_COMM_WORLD, &own);
    compare();
  }
  header->first = comparisons[me];
  header->origin = INT64_MAX;
  for (int rank = 0; rank < ranks; rank++)
    if (members[rank].earliest + comparisons[rank].offset < header->origin)
      header->origin = members[rank].earliest + comparisons[rank].offset;
}

void clocks_finish(struct header *header) {
  if (!comparing)
    return;
  comparing = false;
  compare();
  REAL(Comm_free)(&own);
  if (header) {
    header->last.offset = comparisons[me].offset;
    header->last.error = comparisons[me].error;
    atomic_thread_fence(memory_order_release);
    header->last.time = comparisons[me].time;
  }
}
