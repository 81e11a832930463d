// Jobs of two ranks that wait, hang, crash or go on for long: mishaps CASE [STEPS]
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static int me, ranks, value;

static long long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void ring(long steps) {
  for (long step = 0; step < steps; step++)
    MPI_Sendrecv_replace(&value, 1, MPI_INT, (me + 1) % ranks, 1, (me + ranks - 1) % ranks, 1,
                         WORLD, MPI_STATUS_IGNORE);
}

// Rank 1 prints how long it was in its calls, and how many tests it made.
static void late(int polling) {
  MPI_Barrier(WORLD);
  if (me == 0) {
    usleep(400000);
    MPI_Send(&value, 1, MPI_INT, 1, 2, WORLD);
    return;
  }
  long long start = now(), tests = 0;
  if (polling) {
    MPI_Request request;
    MPI_Irecv(&value, 1, MPI_INT, 0, 2, WORLD, &request);
    for (int done = 0; !done; tests++)
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  } else {
    MPI_Recv(&value, 1, MPI_INT, 0, 2, WORLD, MPI_STATUS_IGNORE);
  }
  printf("%lld %lld\n", now() - start, tests);
}

// Goes on only when the test has made the file goN.
static void stages(void) {
  for (int stage = 1; stage <= 2; stage++) {
    char name[] = {'g', 'o', (char)('0' + stage), '\0'};
    ring(10);
    while (access(name, F_OK) != 0)
      usleep(5000);
  }
  ring(10);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &me);
  MPI_Comm_size(WORLD, &ranks);
  ring(argc > 2 ? strtol(argv[2], NULL, 10) : 10);
  if (!strcmp(argv[1], "late") || !strcmp(argv[1], "polling"))
    late(argv[1][0] == 'p');
  if (!strcmp(argv[1], "stages"))
    stages();
  if (!strcmp(argv[1], "kill") && me == 0) {
    MPI_Recv(&value, 1, MPI_INT, 1, 3, WORLD, MPI_STATUS_IGNORE);
    (void)raise(SIGKILL);
  }
  if (!strcmp(argv[1], "kill") && me == 1)
    MPI_Send(&value, 1, MPI_INT, 0, 3, WORLD);
  if (!strcmp(argv[1], "hang") || !strcmp(argv[1], "kill"))
    MPI_Recv(&value, 1, MPI_INT, 1 - me, 40 + me, WORLD, MPI_STATUS_IGNORE); // Where it hangs.
  for (int letter = 0; !strcmp(argv[1], "echo") && me == 0 && (letter = getchar()) != EOF;)
    putchar(letter);
  MPI_Finalize();
  return strcmp(argv[1], "echo") ? 0 : 7;
}
