// The threaded job among a release's runs: two ranks of two threads, of which one has most of the
// work. Each step ends with an exchange and a write. Usage: threads STEPS CELLS
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static double __attribute__((noinline)) relax(long cells) {
  volatile double sum = 0;
  for (long cell = 0; cell < cells; cell++)
    sum = sum / 2 + (double)cell;
  return sum;
}

int main(int argc, char **argv) {
  int me = 0, provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  long steps = strtol(argv[1], NULL, 10), cells = strtol(argv[2], NULL, 10);
  FILE *out = fopen(me == 0 ? "left.txt" : "right.txt", "w");
  if (out == NULL)
    return 1;
  for (long step = 0; step < steps; step++) {
    double own = 0, other = 0;
#pragma omp parallel num_threads(2) reduction(+ : own)
    own += relax(cells * (1 + me + 3 * omp_get_thread_num()));
    MPI_Sendrecv(&own, 1, MPI_DOUBLE, 1 - me, 0, &other, 1, MPI_DOUBLE, 1 - me, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    if (fprintf(out, "%f\n", own + other) < 0 || fflush(out) != 0)
      return 1;
  }
  MPI_Finalize();
  return fclose(out);
}
