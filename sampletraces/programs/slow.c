// Heat spreads along a rod that the ranks share. One of them has far more to do: see
// docs/first-steps.md.
#include <mpi.h>
#include <stdio.h>

enum { CELLS = 200000, STEPS = 300 };

static double rod[CELLS + 2];

static void smooth(int passes) {
  for (int pass = 0; pass < passes; pass++)
    for (int cell = 1; cell <= CELLS; cell++)
      rod[cell] = (rod[cell - 1] + rod[cell] + rod[cell + 1]) / 3 + 1;
}

static void refine(void) { smooth(4); }

static void exchange(int left, int right) {
  MPI_Sendrecv(&rod[CELLS], 1, MPI_DOUBLE, right, 0, &rod[0], 1, MPI_DOUBLE, left, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(&rod[1], 1, MPI_DOUBLE, left, 1, &rod[CELLS + 1], 1, MPI_DOUBLE, right, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int me = 0, ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int step = 0; step < STEPS; step++) {
    smooth(1);
    if (me == ranks / 2)
      refine();
    exchange(me > 0 ? me - 1 : MPI_PROC_NULL, me + 1 < ranks ? me + 1 : MPI_PROC_NULL);
  }
  if (me == 0)
    printf("The rod's end is at %.1f degrees.\n", rod[1]);
  MPI_Finalize();
  return 0;
}
