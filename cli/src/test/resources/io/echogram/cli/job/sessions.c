// A message on a communicator of MPI 4's sessions. With an argument, MPI_Init comes and goes first.
#include <mpi.h>

int main(int count, char **words) {
#ifdef MPI_SESSION_NULL
  MPI_Session session;
  MPI_Group group;
  MPI_Comm all;
  int me = 0, value = 0;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  if (count > 1)
    MPI_Init(&count, &words);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &all);
  MPI_Group_free(&group);
  if (count > 1)
    MPI_Finalize();
  MPI_Comm_rank(all, &me);
  if (me == 0)
    MPI_Send(&value, 1, MPI_INT, 1, 0, all);
  else
    MPI_Recv(&value, 1, MPI_INT, 0, 0, all, MPI_STATUS_IGNORE);
  MPI_Comm_free(&all);
  MPI_Session_finalize(&session);
#else
  return count > 0 && words;
#endif
}
