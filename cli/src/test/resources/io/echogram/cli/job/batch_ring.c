// Passes messages round a ring for so many steps. With 0 it goes on until SIGTERM or SIGUSR1, and
// then for another second, as if it wrote a checkpoint. It leaves their number in JOB_ID.messages.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static volatile sig_atomic_t warned;

static void warn(int number) { warned = number; }

int main(int argc, char **argv) {
  (void)signal(SIGTERM, warn);
  (void)signal(SIGUSR1, warn);
  MPI_Init(&argc, &argv);
  int rank, ranks, step = 0, steps = (int)strtol(argv[1], NULL, 10);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (; steps == 0 || step < steps; step++) {
    int mine = warned, other, any;
    usleep(50000);
    MPI_Sendrecv(&mine, 1, MPI_INT, (rank + 1) % ranks, 0, &other, 1, MPI_INT,
                 (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Allreduce(&mine, &any, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    steps = steps == 0 && any ? step + 20 : steps;
  }
  if (rank == 0) {
    char name[64];
    (void)snprintf(name, sizeof name, "%s.messages", getenv("SLURM_JOB_ID"));
    FILE *file = fopen(name, "w");
    (void)fprintf(file, "%d", steps * ranks);
    (void)fclose(file);
  }
  MPI_Finalize();
}
