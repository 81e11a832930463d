// Two ranks that never end: endless CASE. A comment marks the lines that the finding must name.
#include <mpi.h>
#include <string.h>
#include <unistd.h>

static int me, got;
static volatile double error = 1;

static void poll_in_vain(void) {
  MPI_Request request;
  MPI_Irecv(&got, 1, MPI_INT, 1, 7, MPI_COMM_WORLD, &request);
  for (int done = 0; !done; usleep(1000))
    MPI_Test(&request, &done, MPI_STATUS_IGNORE); // polls
}

static void converge(void) {
  // clang-format off
  while (error > 0) error = error * 1; // computes
  // clang-format on
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  if (me == 0 && !strcmp(argv[1], "polls"))
    poll_in_vain();
  else if (me == 0)
    converge();
  else
    MPI_Recv(&got, 1, MPI_INT, 0, 8, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // polls computes
  MPI_Finalize();
}
