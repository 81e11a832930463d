// An error handler that throws. The next call comes once from higher up the stack, and once from
// further down.
#include <cstdio>
#include <mpi.h>
#include <stdexcept>

static int me, value;

// NOLINTNEXTLINE(cert-dcl50-cpp): MPI's own type.
static void on_error(MPI_Comm *, int *, ...) { throw std::runtime_error("MPI"); }

static void fail() {
  try {
    MPI_Send(&value, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
  } catch (const std::runtime_error &) {
    (void)std::fputs("caught\n", stdout); // One write, so that the ranks' lines do not mix.
  }
}

static void exchange(int depth) {
  volatile char room[2000];
  room[0] = 0;
  if (depth > room[0])
    exchange(depth - 1);
  else if (me == 0)
    MPI_Send(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
  else
    MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int count, char **words) {
  MPI_Errhandler handler;
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_create_errhandler(on_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  fail();
  MPI_Barrier(MPI_COMM_WORLD);
  fail();
  exchange(3);
  MPI_Finalize();
}
