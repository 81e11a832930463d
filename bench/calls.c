// Prints what one MPI call takes, in a rank that sends to itself. With an argument, rank 0 instead
// sends rank 1 a message for each line of its input.
#include <mpi.h>
#include <stdio.h>

enum { STEPS = 500000, MORE = 0, LAST = 1 };

static void prompted(int me) {
  int tag = MORE;
  while (tag == MORE) {
    if (me == 0) {
      tag = getchar() == EOF ? LAST : MORE;
      MPI_Send(NULL, 0, MPI_INT, 1, tag, MPI_COMM_WORLD);
    } else {
      MPI_Status status;
      MPI_Recv(NULL, 0, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
      tag = status.MPI_TAG;
    }
  }
}

static void timed(int me) {
  int value = 0;
  double start = PMPI_Wtime();
  for (int step = 0; step < STEPS; step++) {
    MPI_Send(&value, 1, MPI_INT, me, 0, MPI_COMM_WORLD);
    MPI_Recv(&value, 1, MPI_INT, me, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  printf("%.1f ns\n", (PMPI_Wtime() - start) * 1e9 / (2.0 * STEPS));
}

int main(int argc, char **argv) {
  int me = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  if (argc > 1)
    prompted(me);
  else
    timed(me);
  MPI_Finalize();
  return 0;
}
