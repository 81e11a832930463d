// Rank 0 exchanges a message that is well below any eager limit with a rank that takes it late. It
// prints how many nanoseconds that took.
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

enum { BYTES = 512, LATE_US = 300000 };

int main(int argc, char **argv) {
  int me = 0;
  char out[BYTES] = {0}, in[BYTES];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Barrier(MPI_COMM_WORLD);
  if (me == 0) {
    usleep(LATE_US / 3);
    double start = MPI_Wtime();
    MPI_Sendrecv(out, BYTES, MPI_CHAR, 1, 0, in, 1, MPI_CHAR, 1, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    printf("%.0f\n", 1e9 * (MPI_Wtime() - start));
  } else {
    MPI_Send(out, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    usleep(LATE_US);
    MPI_Recv(in, BYTES, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
  return 0;
}
