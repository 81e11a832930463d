// Correct programs whose callbacks call MPI, as those of mpi4py, PETSc and HDF5 do, and two more
// whose messages are easily miscounted. The argument names one. All run on three ranks.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int me;

static int free_inner(MPI_Comm outer, int key, void *inner, void *extra) {
  (void)outer, (void)key, (void)extra;
  return MPI_Comm_free(inner); // With optimisation, this is a jump.
}

static int copy_inner(MPI_Comm outer, int key, void *extra, void *inner, void *copy, int *copied) {
  static MPI_Comm second;
  (void)outer, (void)key, (void)extra;
  *(MPI_Comm **)copy = &second;
  *copied = 1;
  return MPI_Comm_dup(*(MPI_Comm *)inner, &second);
}

// The inner communicator's handle is given out again, for one with other ranks.
static void reused_handle(void) {
  int key = 0, at = 0, value = 0;
  MPI_Comm early, outer, copy, inner, first, reversed;
  MPI_Comm_create_keyval(copy_inner, free_inner, &key, NULL);
  MPI_Comm_dup(MPI_COMM_WORLD, &early);
  MPI_Comm_dup(MPI_COMM_WORLD, &outer);
  MPI_Comm_dup(outer, &inner);
  MPI_Comm_set_attr(outer, key, &inner);
  MPI_Comm_dup(outer, &copy);
  MPI_Comm_free(&copy);
  MPI_Comm_free(&outer);
  MPI_Comm_dup(MPI_COMM_WORLD, &first);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -me, &reversed);
  MPI_Comm_free(&early);
  MPI_Comm_rank(reversed, &at);
  if (at == 0)
    MPI_Send(&value, 1, MPI_INT, 1, 0, reversed);
  if (at == 1)
    MPI_Recv(&value, 1, MPI_INT, 0, 0, reversed, MPI_STATUS_IGNORE);
  if (at == 0)
    printf("rank-%d,rank-%d,1,4\n", me, me - 1);
  MPI_Comm_free(&first);
  MPI_Comm_free(&reversed);
}

// Completes a receive that was posted long before, and uses the communicator that is being freed.
static int finish(MPI_Comm freed, int key, void *request, void *extra) {
  static int values[2];
  (void)key, (void)extra;
  if (me == 0)
    MPI_Send(values, 2, MPI_INT, 1, 5, MPI_COMM_WORLD); // The callback's send.
  MPI_Wait(request, MPI_STATUS_IGNORE);
  MPI_Barrier(freed);
  return MPI_SUCCESS;
}

static void finish_with(MPI_Comm communicator) {
  static int key, values[2];
  static MPI_Request request = MPI_REQUEST_NULL;
  if (me == 1)
    MPI_Irecv(values, 2, MPI_INT, 0, 5, MPI_COMM_WORLD, &request);
  if (me == 0)
    puts("rank-0,rank-1,1,8");
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finish, &key, NULL);
  MPI_Comm_set_attr(communicator, key, &request);
}

static int query(void *extra, MPI_Status *status) {
  int value = 0;
  (void)extra;
  MPI_Sendrecv_replace(&value, 1, MPI_INT, me, 0, me, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Status_set_cancelled(status, 0);
  return MPI_Status_set_elements(status, MPI_BYTE, 0);
}

static int release(void *extra) { return extra ? MPI_ERR_OTHER : MPI_SUCCESS; }

static int cancel(void *extra, int complete) { return extra && complete ? MPI_ERR_OTHER : 0; }

// A test is written only when it returns, and this one has a call inside.
static void generalised_request(void) {
  MPI_Request request;
  MPI_Grequest_start(query, release, cancel, NULL, &request);
  MPI_Grequest_complete(request);
  for (int done = 0; !done;)
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  printf("rank-%d,rank-%d,1,4\n", me, me);
}

// The first message is thrown away, and still matches the freed receive.
static void freed_receive(void) {
  static double field[100];
  int count = 6;
  MPI_Request request;
  if (me == 0) {
    MPI_Send(field, 100, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    MPI_Send(&count, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    puts("rank-0,rank-1,2,804");
  } else if (me == 1) {
    MPI_Irecv(field, 100, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
    MPI_Recv(&count, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

// The ends of a line have MPI_PROC_NULL for a neighbour.
static void neighbours(void) {
  static double out[2][125], in[2][125];
  int size = 3, periodic = 0, left = 0, right = 0;
  MPI_Comm line;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &line);
  MPI_Cart_shift(line, 0, 1, &left, &right);
  MPI_Neighbor_alltoall(out, 125, MPI_DOUBLE, in, 125, MPI_DOUBLE, line);
  int bytes = 1000 * ((left != MPI_PROC_NULL) + (right != MPI_PROC_NULL));
  printf("rank-%d MPI_Neighbor_alltoall,%d,%d\n", me, bytes, bytes);
  MPI_Comm_free(&line);
}

int main(int count, char **words) {
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  if (!strcmp(words[1], "reused_handle")) {
    reused_handle();
  } else if (!strcmp(words[1], "in_free")) {
    MPI_Comm own;
    MPI_Comm_dup(MPI_COMM_WORLD, &own);
    finish_with(own);
    MPI_Comm_free(&own);
  } else if (!strcmp(words[1], "in_finalize")) {
    finish_with(MPI_COMM_SELF);
  } else if (!strcmp(words[1], "generalised_request")) {
    generalised_request();
  } else if (!strcmp(words[1], "freed_receive")) {
    freed_receive();
  } else {
    neighbours();
  }
  return MPI_Finalize();
}
