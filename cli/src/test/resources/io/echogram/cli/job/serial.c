// A program without MPI that looks for it, or with -DSTUBS a library of serial stand-ins for it.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

#ifdef STUBS
int MPI_Init(int *count, char ***words) { return count && words ? 0 : 1; }

int MPI_Comm_size(int communicator, int *size) {
  *size = communicator;
  return 0;
}
#else
int MPI_Init(int *count, char ***words) __attribute__((weak));
int MPI_Comm_size(int communicator, int *size) __attribute__((weak));

int main(int count, char **words) {
  int size = 0;
  if (MPI_Init && !MPI_Init(&count, &words))
    MPI_Comm_size(7, &size);
  printf("linked %d, found %d, size %d\n", !!MPI_Init, !!dlsym(RTLD_DEFAULT, "MPI_Init"), size);
}
#endif
