// For SimGrid: a program that is drawn from a seed, and whose work can really be changed.
//   contention SEED [solve FACTOR | rank-N FACTOR | even]
// A step is a few stages, each some uneven work and then transfers that can compete for links.
#include <echogram.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
enum { STEPS = 4, MOST_RANKS = 16, MOST_BYTES = 1 << 21 };
enum { SHIFT, HALVES, FAN_IN, HALO, OVERLAP, GATHER, SCATTER, ALLREDUCE, PATTERNS };

static int me, ranks;
static const char *change = "";
static double factor = 1;
static char *out, *in;
static unsigned long long state;

// All ranks draw the same numbers.
static int draw(int bound) {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (int)((state >> 33) % bound);
}

// The ranks' work rises with their number, or is random, or one has much more.
static void work(const char *name, double flops) {
  int shape = draw(3), slow = draw(ranks);
  double own = 0, mean = 0;
  for (int rank = 0; rank < ranks; rank++) {
    double share = shape == 0     ? 0.5 * (1 + rank)
                   : shape == 1   ? 0.5 + draw(100) / 50.0
                   : rank == slow ? 4
                                  : 1;
    mean += share / ranks;
    own = rank == me ? share : own;
  }
  char self[16];
  (void)snprintf(self, sizeof self, "rank-%d", me);
  flops *= !strcmp(change, "even") ? mean : own;
  echogram_begin(name);
  smpi_execute_flops(!strcmp(change, name) || !strcmp(change, self) ? flops / factor : flops);
  echogram_end();
}

static void stage(const char *name) {
  int pattern = draw(PATTERNS), by = 1 + draw(ranks - 1), root = draw(ranks);
  int bytes = (MOST_BYTES >> draw(7)) - draw(1000), half = ranks / 2, count = 0;
  int next = (me + by) % ranks, previous = (me + ranks - by) % ranks;
  double flops = (200 + draw(1500)) * (bytes / 1000.0 + 100);
  MPI_Request requests[MOST_RANKS];
  if (pattern == OVERLAP) {
    MPI_Irecv(in, bytes, MPI_CHAR, previous, 0, WORLD, &requests[count++]);
    MPI_Isend(out, bytes, MPI_CHAR, next, 0, WORLD, &requests[count++]);
  }
  work(name, flops);
  if (pattern == SHIFT)
    MPI_Sendrecv(out, bytes, MPI_CHAR, next, 0, in, bytes, MPI_CHAR, previous, 0, WORLD, IGNORE);
  if (pattern == HALVES && me < half)
    MPI_Send(out, bytes, MPI_CHAR, me + half, 0, WORLD);
  if (pattern == HALVES && me >= half)
    MPI_Recv(in, bytes, MPI_CHAR, me - half, 0, WORLD, IGNORE);
  if (pattern == FAN_IN && me != root)
    MPI_Send(out, bytes, MPI_CHAR, root, 0, WORLD);
  for (int rank = 0; pattern == FAN_IN && me == root && rank < ranks; rank++)
    if (rank != root)
      MPI_Irecv(in + (size_t)rank * bytes, bytes, MPI_CHAR, rank, 0, WORLD, &requests[count++]);
  for (int side = 0; pattern == HALO && side < 2; side++) {
    MPI_Irecv(in + (size_t)side * bytes, bytes, MPI_CHAR, side ? next : previous, side, WORLD,
              &requests[count++]);
    MPI_Isend(out, bytes, MPI_CHAR, side ? previous : next, side, WORLD, &requests[count++]);
  }
  if (pattern == GATHER)
    MPI_Gather(out, bytes, MPI_CHAR, in, bytes, MPI_CHAR, root, WORLD);
  if (pattern == SCATTER)
    MPI_Scatter(out, bytes, MPI_CHAR, in, bytes, MPI_CHAR, root, WORLD);
  if (pattern == ALLREDUCE)
    MPI_Allreduce(out, in, root % 2 ? 1 : bytes / 8, MPI_DOUBLE, MPI_SUM, WORLD);
  if (count > 0)
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &me);
  MPI_Comm_size(WORLD, &ranks);
  change = argc > 2 ? argv[2] : "";
  factor = argc > 3 ? strtod(argv[3], NULL) : 1;
  out = SMPI_SHARED_MALLOC((size_t)ranks * MOST_BYTES);
  in = SMPI_SHARED_MALLOC((size_t)ranks * MOST_BYTES);
  for (int step = 0; step < STEPS; step++) {
    state = strtoull(argv[1], NULL, 10);
    for (int stages = 1 + draw(3), at = 0; at < stages; at++)
      stage(at % 2 ? "update" : "solve");
    if (draw(2))
      MPI_Barrier(WORLD);
  }
  MPI_Finalize();
}
