// What MPI 4 allows on two ranks, though it looks like a fault. With an argument, a leak then uses
// up MPI's communicators, and an innocent call is the one that fails.
#include <mpi.h>

#if MPI_VERSION >= 4 // The linter reads it with an older MPI too.
#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
static int me, token, got;

static void finish(MPI_Request *request) {
  MPI_Wait(request, IGNORE);
  if (*request != MPI_REQUEST_NULL)
    MPI_Request_free(request);
}

static void started_in_another_order(void) {
  MPI_Request requests[2];
  int given = 1, sum = 0, spread = 2;
  MPI_Allreduce_init(&given, &sum, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Bcast_init(&spread, 1, MPI_INT, 0, WORLD, MPI_INFO_NULL, &requests[1]);
  MPI_Start(&requests[me]);
  MPI_Start(&requests[1 - me]);
  finish(&requests[0]);
  finish(&requests[1]);
}

// It has the tag of a plain message, and a partition that has arrived is sent back.
static void partitioned(void) {
  double parts[8] = {0}, back[4];
  MPI_Request whole, plain;
  if (me == 0) {
    MPI_Psend_init(parts, 2, 4, MPI_DOUBLE, 1, 0, WORLD, MPI_INFO_NULL, &whole);
    MPI_Start(&whole);
    MPI_Isend(&token, 1, MPI_INT, 1, 0, WORLD, &plain);
    parts[7] = 1;
    MPI_Pready_range(0, 1, whole);
    MPI_Recv(back, 4, MPI_DOUBLE, 1, 1, WORLD, IGNORE);
  } else {
    MPI_Precv_init(parts, 2, 4, MPI_DOUBLE, 0, 0, WORLD, MPI_INFO_NULL, &whole);
    MPI_Irecv(&got, 1, MPI_INT, 0, 0, WORLD, &plain);
    MPI_Start(&whole);
    for (int arrived = 0; !arrived;)
      MPI_Parrived(whole, 0, &arrived);
    MPI_Send(parts, 4, MPI_DOUBLE, 0, 1, WORLD);
  }
  finish(&whole);
  finish(&plain);
}

static void pair_as_two(void) {
  int pair[2] = {0};
  if (me == 0)
    MPI_Send(pair, 1, MPI_2INTEGER, 1, 0, WORLD);
  else
    MPI_Recv(pair, 2, MPI_INTEGER, 0, 0, WORLD, IGNORE);
}

static void known_complete(void) {
  MPI_Request request;
  MPI_Irecv(&got, 1, MPI_INT, 1 - me, 2, WORLD, &request);
  token = 7;
  MPI_Send(&token, 1, MPI_INT, 1 - me, 2, WORLD);
  for (int done = 0; !done;)
#if MPI_VERSION > 4 || MPI_SUBVERSION > 0
    MPI_Request_get_status_all(1, &request, &done, (MPI_Status[1]){0});
#else
    MPI_Request_get_status(request, &done, IGNORE);
#endif
  got++;
  MPI_Wait(&request, IGNORE);
}

static void run_out(void) {
  for (;;) {
    MPI_Comm leaked, used;
    MPI_Comm_dup(MPI_COMM_SELF, &leaked); // run_out
    MPI_Comm_dup(MPI_COMM_SELF, &used);   // run_out
    MPI_Comm_free(&used);
  }
}

int main(int argc, char **argv) {
  MPI_Session session;
  MPI_Group group;
  MPI_Comm own;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &me);
  if (argc > 1)
    run_out();
  started_in_another_order();
  partitioned();
  pair_as_two();
  known_complete();
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "own", MPI_INFO_NULL, MPI_ERRORS_RETURN, &own);
  MPI_Group_free(&group);
  MPI_Finalize();
  MPI_Barrier(own);
  MPI_Comm_free(&own);
  MPI_Session_finalize(&session);
}
#endif
