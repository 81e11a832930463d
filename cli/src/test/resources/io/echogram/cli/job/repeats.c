// Rank 0 sends rank 1 as many bytes as its tag says: first 3 tags again and again, and then more
// than the collector remembers. Rank 0 prints how long that took it.
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

enum { FEW = 3, MANY = 200, ROUNDS = 5000, PAUSE_US = 50000 };

int main(int argc, char **argv) {
  int me = 0;
  char bytes[MANY] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  double start = MPI_Wtime();
  for (int step = 0; step < FEW * ROUNDS + 2 * MANY; step++) {
    int tag = step < FEW * ROUNDS ? step % FEW : step % MANY;
    if (me == 0)
      MPI_Send(bytes, tag, MPI_CHAR, 1, tag, MPI_COMM_WORLD);
    else
      MPI_Recv(bytes, MANY, MPI_CHAR, 0, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (step % ROUNDS == 1)
      usleep(PAUSE_US);
  }
  if (me == 0)
    printf("%.9f\n", MPI_Wtime() - start);
  MPI_Finalize();
  return 0;
}
