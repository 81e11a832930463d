// Buffers whose memory goes while MPI is using it, on one rank. A comment marks the lines that each
// finding must name. No fault lets MPI touch memory that is gone, so the job runs to its end.
#include <cstdio>
#include <cstdlib>
#include <mpi.h>
#include <vector>

static MPI_Request request;

static void send(const int *from) {
  static int got;
  MPI_Isend(from, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request); // freed grown deleted returned
  MPI_Recv(&got, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void wait() { MPI_Wait(&request, MPI_STATUS_IGNORE); }

static void with_vector() {
  std::vector<int> local(1000);
  send(&local[900]);
} // deleted

static void with_array(bool waits) { // returned
  int local[4] = {0};
  send(local);
  if (waits)
    wait();
}

static void legal() {
  with_array(true);
  int *own = new int(0), *neighbour = new int(0);
  send(own);
  delete neighbour;
  wait();
  delete own;
  // Waiting in a deeper frame, and in another function, is no return.
  int here = 0;
  send(&here);
  MPI_Barrier(MPI_COMM_WORLD);
  wait();
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  legal();
  int *block = static_cast<int *>(std::calloc(4, sizeof(int)));
  send(block + 2);
  block = static_cast<int *>(std::realloc(block, 1 << 16)); // grown
  wait();
  send(block + 9000);
  std::free(block); // freed
  wait();
  with_vector();
  wait();
  with_array(false);
  wait();

  MPI_File file;
  MPI_File_open(MPI_COMM_SELF, "written", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  block = static_cast<int *>(std::calloc(4, sizeof(int)));
  MPI_File_iwrite(file, block, 4, MPI_INT, &request); // written
  std::free(block);                                   // written
  wait();
  MPI_File_close(&file);

  MPI_Win win;
  MPI_Alloc_mem(64, MPI_INFO_NULL, &block);
  MPI_Win_create(block, 64, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win); // window
  MPI_Free_mem(block);                                               // window
  MPI_Win_free(&win);

  MPI_Alloc_mem(64, MPI_INFO_NULL, &block);
  MPI_Win_create(block, 64, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win); // used_again
  MPI_Win_fence(0, win);
  MPI_Free_mem(block); // used_again
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);

  // After the window's last use, that is only a warning.
  MPI_Alloc_mem(64, MPI_INFO_NULL, &block);
  MPI_Win_create(block, 64, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_fence(0, win);
  MPI_Free_mem(block);
  MPI_Win_free(&win);
  MPI_Finalize();
  std::puts("done");
}
