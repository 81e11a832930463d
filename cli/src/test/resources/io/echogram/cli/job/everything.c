// Sends in every way that MPI has, on 4 ranks, and prints what it has sent.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

enum { RANKS = 4, ROOM = 4096 };

static int me, next, before;
static int out[ROOM], in[ROOM];
static long messages[RANKS], bytes[RANKS];

static int count(int to, int ints) {
  messages[to]++;
  bytes[to] += ints * (long)sizeof(int);
  return ints;
}

static MPI_Request post(int tag) {
  MPI_Request request;
  MPI_Irecv(in, ROOM, MPI_INT, before, tag, WORLD, &request);
  return request;
}

static void modes(void) {
  static char attached[1 << 16];
  void *detached = NULL;
  int size = 0;
  MPI_Buffer_attach(attached, sizeof attached);
  for (int mode = 0; mode < 8; mode++) {
    MPI_Request both[2] = {post(mode), MPI_REQUEST_NULL};
    MPI_Barrier(WORLD);
    int ints = count(next, 1 + mode);
    if (mode < 4)
      (mode == 0   ? MPI_Send
       : mode == 1 ? MPI_Ssend
       : mode == 2 ? MPI_Bsend
                   : MPI_Rsend)(out, ints, MPI_INT, next, mode, WORLD);
    else
      (mode == 4   ? MPI_Isend
       : mode == 5 ? MPI_Issend
       : mode == 6 ? MPI_Ibsend
                   : MPI_Irsend)(out, ints, MPI_INT, next, mode, WORLD, &both[1]);
    MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
  }
  MPI_Buffer_detach(&detached, &size);
  MPI_Sendrecv(out, count(next, 10), MPI_INT, next, 9, in, ROOM, MPI_INT, before, 9, WORLD, IGNORE);
  MPI_Sendrecv_replace(in, count(before, 11), MPI_INT, before, 9, next, 9, WORLD, IGNORE);
  MPI_Sendrecv(out, 1, MPI_INT, MPI_PROC_NULL, 0, in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, IGNORE);
}

static void completions(void) {
  for (int way = 0; way < 7; way++) {
    MPI_Request both[2] = {post(20), MPI_REQUEST_NULL};
    MPI_Isend(out, count(next, 20 + way), MPI_INT, next, 20, WORLD, &both[1]);
    int flag = 0, done = 0, which[2];
    while (both[0] != MPI_REQUEST_NULL || both[1] != MPI_REQUEST_NULL) {
      MPI_Request *open = &both[both[0] == MPI_REQUEST_NULL];
      if (way == 0)
        MPI_Wait(open, IGNORE);
      else if (way == 1)
        MPI_Waitany(2, both, which, IGNORE);
      else if (way == 2)
        MPI_Waitsome(2, both, &done, which, MPI_STATUSES_IGNORE);
      else if (way == 3)
        MPI_Test(open, &flag, IGNORE);
      else if (way == 4)
        MPI_Testany(2, both, which, &flag, IGNORE);
      else if (way == 5)
        MPI_Testsome(2, both, &done, which, MPI_STATUSES_IGNORE);
      else
        MPI_Testall(2, both, &flag, MPI_STATUSES_IGNORE);
    }
  }
}

static void persistent(void) {
  MPI_Request both[2];
  MPI_Recv_init(in, ROOM, MPI_INT, before, 30, WORLD, &both[0]);
  MPI_Send_init(out, 30, MPI_INT, next, 30, WORLD, &both[1]);
  for (int round = 0; round < 3; round++) {
    count(next, 30);
    if (round == 0) {
      MPI_Start(&both[0]);
      MPI_Start(&both[1]);
    } else {
      MPI_Startall(2, both);
    }
    MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
  }
  MPI_Request_free(&both[0]);
  MPI_Request_free(&both[1]);
}

static void probes(void) {
  for (int way = 0; way < 4; way++) {
    MPI_Request send, receive;
    MPI_Message message;
    int flag = 0;
    MPI_Isend(out, count(next, 40 + way), MPI_INT, next, 40, WORLD, &send);
    if (way == 0)
      MPI_Probe(MPI_ANY_SOURCE, 40, WORLD, IGNORE);
    while (way == 1 && !flag)
      MPI_Iprobe(before, 40, WORLD, &flag, IGNORE);
    if (way == 2)
      MPI_Mprobe(MPI_ANY_SOURCE, 40, WORLD, &message, IGNORE);
    while (way == 3 && !flag)
      MPI_Improbe(before, MPI_ANY_TAG, WORLD, &flag, &message, IGNORE);
    if (way < 2) {
      MPI_Recv(in, ROOM, MPI_INT, before, 40, WORLD, IGNORE);
    } else if (way == 2) {
      MPI_Mrecv(in, ROOM, MPI_INT, &message, IGNORE);
    } else {
      MPI_Imrecv(in, ROOM, MPI_INT, &message, &receive);
      MPI_Wait(&receive, IGNORE);
    }
    MPI_Wait(&send, IGNORE);
  }
}

static void wildcards(void) {
  MPI_Barrier(WORLD);
  for (int i = 0; me == 0 && i < 2 * (RANKS - 1); i++)
    MPI_Recv(in, ROOM, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE);
  for (int i = 0; me > 0 && i < 2; i++)
    MPI_Send(out, count(0, 50 + me + i), MPI_INT, 0, 50 + i, WORLD);
  MPI_Barrier(WORLD);
  MPI_Request never = post(59);
  MPI_Cancel(&never);
  MPI_Wait(&never, IGNORE);
}

static void derived(void) {
  MPI_Datatype column;
  MPI_Type_vector(6, 2, 10, MPI_INT, &column);
  MPI_Type_commit(&column);
  count(next, 12);
  MPI_Sendrecv(out, 1, column, next, 60, in, 5, column, before, 60, WORLD, IGNORE);
  MPI_Type_free(&column);
}

static void swap(MPI_Comm on, int place, int world_rank) {
  MPI_Sendrecv(out, count(world_rank, 70), MPI_INT, place, 70, in, ROOM, MPI_INT, place, 70, on,
               IGNORE);
  MPI_Barrier(on);
}

static void communicators(void) {
  MPI_Comm half, inter, merged, copy, reversed, grouped, ring;
  MPI_Request request;
  MPI_Comm_split(WORLD, me % 2, -me, &half);
  swap(half, me / 2, me ^ 2);
  MPI_Intercomm_create(half, 0, WORLD, me % 2 ? 2 : 3, 71, &inter);
  swap(inter, 1 - me / 2, me ^ 1);
  MPI_Bcast(in, 1, MPI_INT, me % 2 ? 0 : me == 2 ? MPI_ROOT : MPI_PROC_NULL, inter);
  MPI_Intercomm_merge(inter, me % 2, &merged);
  swap(merged, 2 * (1 - me % 2) + 1 - me / 2, me ^ 1);
  MPI_Comm_idup(WORLD, &copy, &request);
  MPI_Wait(&request, IGNORE);
  swap(copy, 3 - me, 3 - me);

  MPI_Group world, backwards;
  MPI_Comm_group(WORLD, &world);
  MPI_Group_incl(world, RANKS, (int[]){3, 2, 1, 0}, &backwards);
  MPI_Comm_create(WORLD, backwards, &reversed);
  swap(reversed, me, 3 - me);
  MPI_Comm_create_group(WORLD, backwards, 72, &grouped);
  swap(grouped, me, 3 - me);
  MPI_Cart_create(WORLD, 1, (int[]){RANKS}, (int[]){1}, 0, &ring);
  MPI_Neighbor_alltoall(out, 3, MPI_INT, in, 3, MPI_INT, ring);
  MPI_Comm *made[] = {&half, &inter, &merged, &copy, &reversed, &grouped, &ring};
  for (size_t i = 0; i < sizeof made / sizeof *made; i++)
    MPI_Comm_free(made[i]);
  MPI_Group_free(&world);
  MPI_Group_free(&backwards);
}

static void collectives(void) {
  int counts[] = {1, 2, 3, 4}, places[] = {0, 10, 20, 30};
  MPI_Request request;
  MPI_Reduce(out, in, 5, MPI_INT, MPI_SUM, 1, WORLD);
  MPI_Allreduce(MPI_IN_PLACE, in, 6, MPI_INT, MPI_MAX, WORLD);
  MPI_Gatherv(out, me + 1, MPI_INT, in, counts, places, MPI_INT, 2, WORLD);
  MPI_Scatter(out, 7, MPI_INT, in, 7, MPI_INT, 3, WORLD);
  MPI_Alltoall(out, 8, MPI_INT, in, 8, MPI_INT, WORLD);
  MPI_Scan(out, in, 9, MPI_INT, MPI_SUM, WORLD);
  MPI_Iallgather(out, 2, MPI_INT, in, 2, MPI_INT, WORLD, &request);
  MPI_Wait(&request, IGNORE);
}

static void one_sided(void) {
  MPI_Win window;
  int *memory = NULL;
  MPI_Win_allocate(ROOM, sizeof(int), MPI_INFO_NULL, WORLD, &memory, &window);
  MPI_Win_fence(0, window);
  MPI_Put(out, 5, MPI_INT, next, 0, 5, MPI_INT, window);
  MPI_Get(in, 6, MPI_INT, before, 100, 6, MPI_INT, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

static void files(void) {
  MPI_File file;
  MPI_File_open(WORLD, "everything.out", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, 4L * me, out, 1, MPI_INT, IGNORE);
  MPI_File_close(&file);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &me);
  next = (me + 1) % RANKS;
  before = (me + RANKS - 1) % RANKS;
  modes();
  completions();
  persistent();
  probes();
  wildcards();
  derived();
  communicators();
  collectives();
  one_sided();
  files();
  for (int to = 0; to < RANKS; to++)
    if (messages[to])
      printf("rank-%d,rank-%d,%ld,%ld\n", me, to, messages[to], bytes[to]);
  return MPI_Finalize();
}
