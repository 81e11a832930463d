// Computes and sleeps in functions that time themselves, and prints "FUNCTION SECONDS" for each.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define APART __attribute__((noinline))

enum { STEPS = 2000, DEPTH = 5 };

static volatile double result;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static inline __attribute__((always_inline)) void relax(long count) {
  double value = result;
  for (long i = 0; i < count; i++)
    value = value * 0.999 + 1; // relax
  result = value;
}

static APART void sweep(void) { relax(100000); }

static APART void pack(void) { relax(30000); }

// These two have equal frames, so their barriers have one return address and one stack pointer.
static APART void halo(void) { result += MPI_Barrier(MPI_COMM_WORLD); }

static APART void after_sweep(void) { halo(), result++; }

static APART void after_pack(void) { halo(), result--; }

// Its frame is found through the frame pointer, which the kernel does not tell of a blocked thread.
static APART void rest(int depth) {
  volatile char room[depth + 1];
  room[depth] = 0;
  if (depth > 0)
    rest(depth - 1);
  else
    usleep(400000); // rest
  result += room[depth];
}

static APART void *assist(void *seconds) {
  double start = now();
  relax(100000000);
  *(double *)seconds = now() - start;
  return NULL;
}

int main(int argc, char **argv) {
  double swept = 0, packed = 0, assisted = 0;
  MPI_Init(&argc, &argv);
  for (int step = 0; step < STEPS; step++) {
    double start = now();
    sweep();
    swept += now() - start;
    after_sweep();
    start = now();
    pack();
    packed += now() - start;
    after_pack();
  }
  double start = now();
  rest(DEPTH);
  double rested = now() - start;
  MPI_Barrier(MPI_COMM_WORLD);
  pthread_t thread;
  pthread_create(&thread, NULL, assist, &assisted);
  pthread_join(thread, NULL);
  printf("sweep %f\npack %f\nrest %f\nassist %f\n", swept, packed, rested, assisted);
  printf("cpu %f\n", (double)clock() / CLOCKS_PER_SEC);
  MPI_Finalize();
  return 0;
}
