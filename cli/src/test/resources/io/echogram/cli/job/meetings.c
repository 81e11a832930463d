// The collectives on files, and those that make communicators, on 2 ranks. Without an argument
// rank 1 comes late to each, and rank 0 prints how long it was in each before rank 1 entered.
// "file", "tags" and "group" deadlock.
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int rank;
static double entered;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void begin(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  usleep(rank * 100000);
  entered = now();
}

static void end(const char *function) {
  double left = now(), late = entered;
  MPI_Bcast(&late, 1, MPI_DOUBLE, 1, MPI_COMM_WORLD);
  if (rank == 0)
    printf("%s %f\n", function, (left < late ? left : late) - entered);
}

#define LATE(function, ...) (begin(), function(__VA_ARGS__), end(#function))

int main(int count, char **words) {
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const char *fault = count > 1 ? words[1] : "";
  int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
  MPI_File file;
  MPI_Comm made[3];
  MPI_Group all;
  MPI_Request request;
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  if (!strcmp(fault, "file") && rank == 0)
    MPI_File_open(MPI_COMM_WORLD, "data", mode, MPI_INFO_NULL, &file);
  if (!strcmp(fault, "group") && rank == 0)
    MPI_Comm_create_group(MPI_COMM_WORLD, all, 0, made);
  if (!strcmp(fault, "tags"))
    MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, rank, made);

  LATE(MPI_File_open, MPI_COMM_WORLD, "data", mode, MPI_INFO_NULL, &file);
  LATE(MPI_File_set_view, file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  LATE(MPI_File_write_at_all, file, rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
  LATE(MPI_File_set_size, file, 64);
  LATE(MPI_File_close, &file);
  LATE(MPI_Comm_create_group, MPI_COMM_WORLD, all, 0, &made[0]);
  LATE(MPI_Intercomm_create, MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, &made[1]);
  begin();
  MPI_Comm_idup(MPI_COMM_WORLD, &made[2], &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  end("MPI_Wait");
  for (int i = 0; i < 3; i++)
    MPI_Comm_free(&made[i]);
  MPI_Group_free(&all);
  return MPI_Finalize();
}
