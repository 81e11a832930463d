// Sends itself so many messages of 8 bytes. No two calls are alike, so each takes much of a trace.
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  double out = 0, in;
  for (int step = 0; step < (int)strtol(argv[1], NULL, 10); step++)
    MPI_Sendrecv(&out, 1, MPI_DOUBLE, 0, step, &in, 1, MPI_DOUBLE, 0, step, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  MPI_Finalize();
}
