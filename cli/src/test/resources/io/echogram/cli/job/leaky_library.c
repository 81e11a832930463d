// A library that leaks a group, as BLACS does, and with -DPROGRAM a program that leaks one too.
#include <mpi.h>

void grid_init(void);

#ifdef PROGRAM
int main(int argc, char **argv) {
  MPI_Group own;
  MPI_Init(&argc, &argv);
  grid_init();
  MPI_Comm_group(MPI_COMM_SELF, &own);
  MPI_Finalize();
}
#else
void grid_init(void) {
  MPI_Group kept;
  MPI_Comm_group(MPI_COMM_WORLD, &kept);
}
#endif
