// A PMPI tool that counts sends. With -DBY_DLSYM it asks for the next function of a name instead.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

#ifdef BY_DLSYM
#define NEXT(name) ((__typeof__(&MPI_##name))dlsym(RTLD_NEXT, "MPI_" #name))
#else
#define NEXT(name) PMPI_##name
#endif

static int sends;

static int counted(void *data, int count, MPI_Datatype type, int to, int tag, int from, int wanted,
                   MPI_Comm on, MPI_Status *status) {
  sends++;
  return NEXT(Sendrecv_replace)(data, count, type, to, tag, from, wanted, on, status);
}

int MPI_Sendrecv_replace(void *data, int count, MPI_Datatype type, int to, int tag, int from,
                         int wanted, MPI_Comm on, MPI_Status *status) {
  return counted(data, count, type, to, tag, from, wanted, on, status);
}

int MPI_Init(int *count, char ***words) { return NEXT(Init)(count, words); }

int MPI_Finalize(void) {
  printf("the tool saw %d sends\n", sends);
  return NEXT(Finalize)();
}
