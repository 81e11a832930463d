// random SEED VICTIM: a correct program whose steps all ranks draw alike from the seed. The victim
// computes far longer than the others now and then. Each rank prints when it ended.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 30, KINDS = 16, MOST_RANKS = 8, LARGE = 100000 };

struct step {
  MPI_Comm comm;
  int me, ranks, next, before, root, count, tag;
  char *out, *in;
};

static int draw(unsigned *state, int below) {
  *state = *state * 1103515245U + 12345U;
  return (int)(*state >> 16) % below;
}

static void point_to_point(int kind, const struct step *s) {
  MPI_Request two[2];
  MPI_Status status;
  int done = 0, index;
  if (kind == 0) {
    MPI_Sendrecv(s->out, s->count, MPI_CHAR, s->next, s->tag, s->in, s->count, MPI_CHAR, s->before,
                 s->tag, s->comm, &status);
  } else if (kind == 1 && s->me == s->root) {
    for (int other = 1; other < s->ranks; other++)
      MPI_Recv(s->in, s->count, MPI_CHAR, MPI_ANY_SOURCE, s->tag, s->comm, &status);
  } else if (kind == 1) {
    MPI_Ssend(s->out, s->count, MPI_CHAR, s->root, s->tag, s->comm);
  } else if (kind == 2) {
    MPI_Isend(s->out, s->count, MPI_CHAR, s->next, s->tag, s->comm, two);
    MPI_Probe(s->before, s->tag, s->comm, &status);
    MPI_Recv(s->in, s->count, MPI_CHAR, s->before, s->tag, s->comm, &status);
    MPI_Wait(two, &status);
  } else if (kind == 3) {
    MPI_Recv_init(s->in, s->count, MPI_CHAR, s->before, s->tag, s->comm, two);
    MPI_Send_init(s->out, s->count, MPI_CHAR, s->next, s->tag, s->comm, two + 1);
    MPI_Startall(2, two);
    MPI_Waitall(2, two, MPI_STATUSES_IGNORE);
    MPI_Request_free(two);
    MPI_Request_free(two + 1);
  } else {
    MPI_Irecv(s->in, s->count, MPI_CHAR, s->before, s->tag, s->comm, two);
    MPI_Isend(s->out, s->count, MPI_CHAR, s->next, s->tag, s->comm, two + 1);
    while (kind == 4 && !done)
      MPI_Test(two, &done, &status);
    if (kind == 5)
      MPI_Waitany(2, two, &index, &status);
    MPI_Waitall(2, two, MPI_STATUSES_IGNORE);
  }
}

static void collective(int kind, const struct step *s) {
  MPI_Request request;
  int sent[MOST_RANKS] = {0}, received[MOST_RANKS] = {0}, at[MOST_RANKS] = {0};
  sent[s->next] = received[s->before] = s->count;
  if (kind == 7)
    MPI_Bcast(s->in, s->count, MPI_CHAR, s->root, s->comm);
  if (kind == 8)
    MPI_Reduce(s->out, s->in, 1, MPI_INT, MPI_SUM, s->root, s->comm);
  if (kind == 9)
    MPI_Allreduce(s->out, s->in, 1, MPI_INT, MPI_SUM, s->comm);
  if (kind == 10)
    MPI_Scan(s->out, s->in, 1, MPI_INT, MPI_SUM, s->comm);
  if (kind == 11)
    MPI_Gather(s->out, 8, MPI_CHAR, s->in, 8, MPI_CHAR, s->root, s->comm);
  if (kind == 12)
    MPI_Scatter(s->out, 8, MPI_CHAR, s->in, 8, MPI_CHAR, s->root, s->comm);
  if (kind == 13)
    MPI_Alltoallv(s->out, sent, at, MPI_CHAR, s->in, received, at, MPI_CHAR, s->comm);
  if (kind == 14)
    MPI_Barrier(s->comm);
  if (kind == 15) {
    MPI_Iallreduce(s->out, s->in, 1, MPI_INT, MPI_SUM, s->comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
}

int main(int argc, char **argv) {
  int me;
  MPI_Comm half;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Comm_split(MPI_COMM_WORLD, me % 2, -me, &half);
  unsigned all = strtoul(argv[1], NULL, 10), own = all * 31 + me;
  int victim = (int)strtol(argv[2], NULL, 10);
  struct step s = {.out = calloc(1, LARGE), .in = calloc(1, LARGE)};
  for (s.tag = 0; s.tag < STEPS; s.tag++) {
    smpi_execute_flops(1e4 * draw(&own, 100) + (me == victim && s.tag % 6 == 3 ? 5e7 : 0));
    s.comm = draw(&all, 3) ? MPI_COMM_WORLD : half;
    MPI_Comm_rank(s.comm, &s.me);
    MPI_Comm_size(s.comm, &s.ranks);
    s.next = (s.me + 1) % s.ranks;
    s.before = (s.me + s.ranks - 1) % s.ranks;
    s.root = draw(&all, s.ranks);
    s.count = draw(&all, 2) ? 8 : LARGE;
    int kind = draw(&all, KINDS);
    (kind < 7 ? point_to_point : collective)(kind, &s);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  printf("rank-%d %.9f\n", me, MPI_Wtime());
  free(s.out);
  free(s.in);
  return MPI_Finalize();
}
