// Passes messages of changing sizes round a ring, at leisure, until the file that it is given
// exists.
#include <mpi.h>
#include <unistd.h>

enum { LONGEST = 64, PAUSE_US = 50000 };

int main(int argc, char **argv) {
  int me = 0, ranks = 0, over = 0, out[LONGEST] = {0}, in[LONGEST];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int step = 0; !over; step++) {
    usleep(PAUSE_US);
    MPI_Sendrecv(out, step % LONGEST, MPI_INT, (me + 1) % ranks, 0, in, LONGEST, MPI_INT,
                 (me + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    over = !access(argv[1], F_OK);
    MPI_Bcast(&over, 1, MPI_INT, 0, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return 0;
}
