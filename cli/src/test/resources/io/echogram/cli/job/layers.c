// A program that reaches MPI through a library, which is this file with -DLIBRARY. With an argument
// it crashes in that library.
#include <mpi.h>
#include <stddef.h>

double norm(const double *values, long count);

#ifdef LIBRARY
static __attribute__((noinline)) double add_up(const double *values, long count) {
  double sum = 0;
  for (long i = 0; i < count; i++)
    sum = sum * 0.5 + values[i % 2];
  return sum;
}

double norm(const double *values, long count) {
  double sum = add_up(values, count);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum + 1;
}
#else
static volatile double total;

static __attribute__((noinline)) void tiny(void) { total++; }

static __attribute__((noinline)) void solve(const double *values) {
  for (int i = 0; i < 30000; i++)
    tiny();
  total += norm(values, 50000000); // norm
}

int main(int argc, char **argv) {
  const double values[] = {1, 2};
  MPI_Init(&argc, &argv);
  solve(argc > 1 ? NULL : values);
  solve(values);
  MPI_Finalize();
  return 0;
}
#endif
