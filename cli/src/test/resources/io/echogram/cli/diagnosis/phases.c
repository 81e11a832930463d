// For SimGrid, on 2 ranks. Rank 0 sets up for 4 s, and then ten steps take 0.1 s on rank 0 and
// 0.3 s on rank 1. With an argument, both take 2 s to set up and 0.2 s for a step.
#include <echogram.h>
#include <mpi.h>

static void work(const char *name, double seconds) {
  echogram_begin(name);
  smpi_execute_flops(1e9 * seconds);
  echogram_end();
  MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  int me;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  work("setup", argc > 1 ? 2 : me == 0 ? 4 : 0);
  for (int step = 0; step < 10; step++)
    work("solve", argc > 1 ? 0.2 : me == 0 ? 0.1 : 0.3);
  MPI_Finalize();
}
