// Three threads of each rank send round a ring, each in a function of its own.
#include <cstdio>
#include <echogram.h>
#include <mpi.h>
#include <pthread.h>

namespace {
constexpr int THREADS = 3;
constexpr int STEPS = 50;
int me, ranks;
} // namespace

namespace grid {
void exchange(int tag) {
  int out[2] = {0, 0};
  int in[2];
  MPI_Sendrecv(out, 2, MPI_INT, (me + 1) % ranks, tag, in, 2, MPI_INT, (me + ranks - 1) % ranks,
               tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void *work(void *tag) {
  echogram_begin("steps");
  for (int step = 0; step < STEPS; step++)
    exchange(*static_cast<int *>(tag));
  echogram_end();
  return nullptr;
}
} // namespace grid

int main(int argc, char **argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  pthread_t threads[THREADS];
  int tags[THREADS] = {0, 1, 1};
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], nullptr, grid::work, &tags[i]);
  for (pthread_t thread : threads)
    pthread_join(thread, nullptr);
  std::printf("rank-%d,rank-%d,%d,%d\n", me, (me + 1) % ranks, THREADS * STEPS,
              8 * THREADS * STEPS);
  return MPI_Finalize();
}
