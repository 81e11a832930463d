// For SimGrid: programs of several shapes, whose work can really be changed.
//   shapes SHAPE [solve|rank|even]
// "solve" makes that block twice as fast, "rank" all of rank 2, and "even" gives each the mean.
#include <echogram.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define SHAPE(name) if (!strcmp(argv[1], name))
enum { STEPS = 12, LARGE = 1 << 21 };

static int me, ranks;
static const char *change = "";
static char *out, *in;

// Rank 2 has three times the others' share of "solve".
static void work(const char *name, double flops) {
  if (!strcmp(name, "solve"))
    flops *= !strcmp(change, "even") ? (ranks + 2.0) / ranks : me == 2 ? 3 : 1;
  if (!strcmp(change, name) || (!strcmp(change, "rank") && me == 2))
    flops /= 2;
  echogram_begin(name);
  smpi_execute_flops(flops);
  echogram_end();
}

static void shift(int by, int bytes) {
  MPI_Sendrecv(out, bytes, MPI_CHAR, (me + by) % ranks, 0, in, bytes, MPI_CHAR,
               (me + ranks - by) % ranks, 0, WORLD, IGNORE);
}

static void pipeline(void) {
  if (me > 0)
    MPI_Recv(in, 1 << 17, MPI_CHAR, me - 1, 0, WORLD, IGNORE);
  work("solve", 4e5);
  if (me < ranks - 1)
    MPI_Send(out, 1 << 17, MPI_CHAR, me + 1, 0, WORLD);
}

static void workers(void) {
  for (int worker = 1; me == 0 && worker < ranks; worker++)
    MPI_Send(out, 1 << 16, MPI_CHAR, worker, 0, WORLD);
  if (me > 0)
    MPI_Recv(in, 1 << 16, MPI_CHAR, 0, 0, WORLD, IGNORE);
  work("solve", 1e6);
  if (me > 0)
    MPI_Send(out, 64, MPI_CHAR, 0, 1, WORLD);
  for (int worker = 1; me == 0 && worker < ranks; worker++)
    MPI_Recv(in, 64, MPI_CHAR, worker, 1, WORLD, IGNORE);
}

static void overlap(void) {
  MPI_Request request;
  if (me % 2)
    MPI_Irecv(in, LARGE, MPI_CHAR, me - 1, 0, WORLD, &request);
  else
    MPI_Isend(out, LARGE, MPI_CHAR, me + 1, 0, WORLD, &request);
  work("solve", 6e5);
  MPI_Wait(&request, IGNORE);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &me);
  MPI_Comm_size(WORLD, &ranks);
  change = argc > 2 ? argv[2] : "";
  out = calloc(1, LARGE);
  in = calloc(1, LARGE);
  for (int step = 0; step < STEPS; step++) {
    SHAPE("halo") {
      work("solve", 2e5);
      work("update", 3e5);
      shift(1, 8192);
      shift(ranks - 1, 256);
    }
    SHAPE("pipeline") pipeline();
    SHAPE("workers") workers();
    SHAPE("collectives") {
      work("solve", 1e5);
      MPI_Allreduce(out, in, 4, MPI_DOUBLE, MPI_SUM, WORLD);
      MPI_Bcast(out, 64, MPI_CHAR, 0, WORLD);
      work("update", 1e5);
      MPI_Reduce(out, in, 4, MPI_DOUBLE, MPI_SUM, 0, WORLD);
      MPI_Barrier(WORLD);
    }
    SHAPE("large") {
      work("solve", 1e6);
      shift(1, LARGE);
    }
    SHAPE("overlap") overlap();
    SHAPE("contended") {
      work("solve", 1e6);
      MPI_Gather(out, LARGE / ranks, MPI_CHAR, in, LARGE / ranks, MPI_CHAR, 0, WORLD);
      shift(1, 1 << 18);
    }
  }
  MPI_Finalize();
}
