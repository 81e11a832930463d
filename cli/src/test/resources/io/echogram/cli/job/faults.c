// Jobs of four ranks, each with one planted fault or with something that only looks like one:
// faults CASE. A comment that names a case marks the lines that its finding must name.
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
enum { RANKS = 4, SIDE = 8, ROUNDS = 5 };

static int me, next, before, value, out[SIDE * SIDE], grid[SIDE * SIDE];
static MPI_Request requests[3];

static MPI_Datatype column(void) {
  MPI_Datatype type;
  MPI_Type_vector(SIDE, 1, SIDE, MPI_INT, &type); // handle_leak
  MPI_Type_commit(&type);
  return type;
}

static void two_receives(MPI_Datatype second, int count) {
  MPI_Datatype first = column();
  for (int round = 0; round < ROUNDS; round++) {
    MPI_Irecv(grid, 1, first, before, 1, WORLD, &requests[0]);                 // overlap
    MPI_Irecv(grid + SIDE - 1, count, second, before, 2, WORLD, &requests[1]); // overlap
    MPI_Send(out, SIDE, MPI_INT, next, 1, WORLD);
    MPI_Send(out, SIDE, MPI_INT, next, 2, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Type_free(&first);
}

static void overlap(void) { two_receives(MPI_INT, SIDE); }

static void columns(void) {
  MPI_Datatype second = column();
  two_receives(second, 1);
  MPI_Type_free(&second);
}

static void self_overlap(void) {
  MPI_Datatype twice;
  MPI_Type_indexed(2, (int[]){3, 3}, (int[]){2, 0}, MPI_INT, &twice);
  MPI_Type_commit(&twice);
  MPI_Sendrecv(out, 6, MPI_INT, next, 0, grid, 1, twice, before, 0, WORLD, IGNORE); // self_overlap
  MPI_Type_free(&twice);
}

static void alias(void) { MPI_Allreduce(grid, grid + 1, 2, MPI_INT, MPI_SUM, WORLD); } // alias

// Small sends are complete at once, and MPI gives them all one handle.
static void reuse(int changed) {
  MPI_Isend(&out[0], 1, MPI_INT, next, 0, WORLD, &requests[0]);
  MPI_Isend(&out[1], 1, MPI_INT, next, 1, WORLD, &requests[1]); // modified
  MPI_Recv(grid, 1, MPI_INT, before, 0, WORLD, IGNORE);
  MPI_Recv(grid, 1, MPI_INT, before, 1, WORLD, IGNORE);
  MPI_Wait(&requests[0], IGNORE);
  out[changed]++;
  MPI_Wait(&requests[1], IGNORE); // modified
}

static void modified(void) { reuse(1); }

static void persistent(void) {
  MPI_Send_init(out, SIDE, MPI_INT, next, 0, WORLD, &requests[0]);
  MPI_Recv_init(grid, SIDE, MPI_INT, before, 0, WORLD, &requests[1]);
  for (int round = 0; round < ROUNDS; round++) {
    out[0]++;
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

static void buffered(void) {
  MPI_Send(out, 1, MPI_INT, next, 0, WORLD);            // buffered
  MPI_Recv(grid, 1, MPI_INT, before, 0, WORLD, IGNORE); // buffered
}

static void buffered_wait(void) {
  MPI_Isend(out, 1, MPI_INT, next, 0, WORLD, &requests[0]);
  MPI_Wait(&requests[0], IGNORE);                       // buffered_wait
  MPI_Recv(grid, 1, MPI_INT, before, 0, WORLD, IGNORE); // buffered_wait
}

static void unsynchronised(void) {
  if (me == 1)
    MPI_Recv(grid, 1, MPI_INT, 0, 0, WORLD, IGNORE); // unsynchronised
  MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);           // unsynchronised
  if (me == 0)
    MPI_Send(out, 1, MPI_INT, 1, 0, WORLD); // unsynchronised
}

// Rank 0 would take whichever message is there, so this order of arrival is no cycle.
static void choice(void) {
  MPI_Status status;
  if (me == 1) {
    MPI_Send(out, 1, MPI_INT, 0, 1, WORLD);
    MPI_Send(out, 1, MPI_INT, 2, 0, WORLD);
  } else if (me == 2) {
    MPI_Recv(grid, 1, MPI_INT, 1, 0, WORLD, IGNORE);
    MPI_Send(out, 1, MPI_INT, 0, 2, WORLD);
  }
  if (me == 0)
    usleep(200000);
  for (int left = 2, found = 0, tag = 2; me == 0 && left > 0; left -= found, tag = 3 - tag) {
    MPI_Iprobe(tag, tag, WORLD, &found, &status);
    if (found)
      MPI_Recv(grid, 1, MPI_INT, tag, tag, WORLD, IGNORE);
  }
}

static void gather_by_hand(int ordered) {
  for (int rank = 1; rank < RANKS; rank++) {
    if (me == 0)
      MPI_Recv(grid, 1, MPI_INT, MPI_ANY_SOURCE, 5, WORLD, IGNORE); // race
    if (me == rank) {
      usleep(20000 * rank);
      MPI_Send(out, 1, MPI_INT, 0, 5, WORLD); // race
    }
    if (ordered)
      MPI_Barrier(WORLD);
  }
}

static void race(void) { gather_by_hand(0); }

static void take_any(void) {
  MPI_Status status;
  for (int found = 0; !found;)
    MPI_Iprobe(MPI_ANY_SOURCE, 5, WORLD, &found, &status);         // probe_race next_round
  MPI_Recv(grid, 1, MPI_INT, status.MPI_SOURCE, 5, WORLD, IGNORE); // probe_race next_round
}

static void probe_race(void) {
  for (int rank = 1; rank < RANKS && me == 0; rank++)
    take_any();
  if (me > 0)
    MPI_Send(out, 1, MPI_INT, 0, 5, WORLD); // probe_race
}

static void next_round(void) {
  MPI_Ibarrier(WORLD, &requests[0]);
  if (me == 0)
    take_any();
  MPI_Wait(&requests[0], IGNORE);
  if (me == 1)
    MPI_Send(out, 1, MPI_INT, 0, 5, WORLD); // next_round
}

static void overwritten(void) {
  MPI_Irecv(grid, 1, MPI_INT, before, 0, WORLD, &requests[0]); // overwritten
  grid[0] = 2;
  MPI_Barrier(WORLD);
  MPI_Send((int[]){1}, 1, MPI_INT, next, 0, WORLD);
  MPI_Wait(&requests[0], IGNORE);
}

static void overrun(void) {
  int two[2] = {0};
  MPI_Allreduce(two, grid, SIDE * SIDE, MPI_INT, MPI_SUM, WORLD); // overrun
}

static void particles(MPI_Datatype second, int count) {
  MPI_Datatype pair;
  MPI_Type_create_struct(2, (int[]){2, 1}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){MPI_INT, second},
                         &pair);
  MPI_Type_commit(&pair);
  if (me == 0)
    MPI_Send(out, 4, pair, 1, 0, WORLD); // types too_short too_short_wait
  if (me == 1 && count > 0)
    MPI_Recv(grid, count, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE); // types too_short
  if (me == 1 && count < 0) {
    MPI_Irecv(grid, -count, MPI_INT, 0, 0, WORLD, &requests[0]);
    MPI_Waitall(1, requests, MPI_STATUSES_IGNORE); // too_short_wait
  }
  MPI_Type_free(&pair);
}

static void types(void) { particles(MPI_FLOAT, 12); }
// Open MPI 4's mpirun sometimes hangs if a rank aborts while others are in MPI_Finalize.
static void await_the_abort(void) { MPI_Barrier(WORLD); }

static void too_short(void) {
  particles(MPI_INT, 11);
  await_the_abort();
}

static void too_short_wait(void) {
  particles(MPI_INT, -11);
  await_the_abort();
}

static void reduction(void) {
  MPI_Reduce(out, grid, 1, MPI_INT, me == 2 ? MPI_MAX : MPI_SUM, 0, WORLD); // reduction
}

static void counts(void) {
  int sizes[] = {1, 2, 4, 4}, places[] = {0, 8, 16, 24};
  MPI_Gatherv(out, me + 1, MPI_INT, grid, sizes, places, MPI_INT, 0, WORLD); // counts
}

static void order(void) {
  if (me == 3)
    MPI_Allreduce(out, grid, 1, MPI_INT, MPI_SUM, WORLD); // order
  MPI_Barrier(WORLD);                                     // order
  if (me != 3)
    MPI_Allreduce(out, grid, 1, MPI_INT, MPI_SUM, WORLD);
}

static void lost(void) {
  if (me == 0)
    MPI_Send(out, 1, MPI_INT, 1, 9, WORLD); // lost
}

static void request_leak(void) {
  MPI_Isend(&out[0], 1, MPI_INT, next, 0, WORLD, &requests[0]); // request_leak
  MPI_Isend(&out[1], 1, MPI_INT, next, 0, WORLD, &requests[1]);
  MPI_Recv(grid, 1, MPI_INT, before, 0, WORLD, IGNORE);
  MPI_Recv(grid, 1, MPI_INT, before, 0, WORLD, IGNORE);
  MPI_Wait(&requests[1], IGNORE);
}

// Only a later message or collective can tell that the data has come.
static void freed_receive(void) {
  if (me == 0)
    MPI_Ssend(out, 1, MPI_INT, 1, 0, WORLD);
  if (me == 1) {
    MPI_Irecv(&value, 1, MPI_INT, 0, 0, WORLD, &requests[0]); // freed_receive
    MPI_Request_free(&requests[0]);                           // freed_receive
  }
}

static void handle_leak(void) { column(); }

static void bad_rank(void) {
  MPI_Sendrecv_replace(out, 1, MPI_INT, me + 1, 0, before, 0, WORLD, IGNORE); // bad_rank
  await_the_abort();
}

static void uncommitted(void) {
  MPI_Datatype type;
  MPI_Type_contiguous(2, MPI_INT, &type);
  MPI_Bcast(out, 1, type, 0, WORLD); // uncommitted
  MPI_Type_free(&type);
}

static void no_room(void) {
  static char room[sizeof out / 2 + MPI_BSEND_OVERHEAD];
  MPI_Buffer_attach(room, sizeof room);
  MPI_Bsend(out, SIDE * SIDE, MPI_INT, next, 0, WORLD); // no_room
  MPI_Recv(grid, SIDE * SIDE, MPI_INT, before, 0, WORLD, IGNORE);
}

static void failing(void) {
  MPI_Comm ring;
  MPI_Cart_create(WORLD, 1, (int[]){2 * RANKS}, (int[]){1}, 0, &ring); // failing
}

static void crash(void) {
  static int *volatile nowhere;
  if (me == 2)
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference)
    *nowhere = 1; // crash
  await_the_abort();
}

static void gives_up(void) {
  if (me == 2)
    MPI_Abort(WORLD, 3); // gives_up
  await_the_abort();
}

static void exits(void) {
  if (me == 2)
    exit(0);
  await_the_abort();
}

// Each kind of call waits for the next, and rank 1 gets one of the two messages that it wants.
static void deadlock(void) {
  if (me == 0) {
    MPI_Send(out, 1, MPI_INT, 1, 1, WORLD);
    MPI_Recv(grid, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE); // deadlock
  } else if (me < 3) {
    MPI_Irecv(&grid[0], 1, MPI_INT, me == 1 ? 0 : 1, 1, WORLD, &requests[0]);
    MPI_Irecv(&grid[1], 1, MPI_INT, me == 1 ? 0 : 3, 1, WORLD, &requests[1]);
    if (me == 1)
      MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); // deadlock
    else
      MPI_Waitany(2, requests, &value, IGNORE); // deadlock
  }
  MPI_Barrier(WORLD); // deadlock
}

static void *wake(void *unused) {
  sleep(5);
  MPI_Send(out, 1, MPI_INT, 0, 0, WORLD);
  return unused;
}

// First a rank and then only a thread is outside MPI, for longer than a deadlock takes to find.
static void sleeps(void) {
  pthread_t thread = 0;
  if (me == 0)
    sleep(5);
  MPI_Barrier(WORLD);
  if (me == 1)
    pthread_create(&thread, NULL, wake, NULL);
  if (me == 0)
    MPI_Recv(grid, 1, MPI_INT, 1, 0, WORLD, IGNORE);
  MPI_Barrier(WORLD);
  if (me == 1)
    pthread_join(thread, NULL);
}

static void own_handler(void) {
  MPI_Errhandler handler;
  MPI_Comm_get_errhandler(WORLD, &handler);
  if (handler != MPI_ERRORS_ARE_FATAL)
    MPI_Abort(WORLD, 1);
  MPI_Errhandler_free(&handler);
}

static void innocent(void) {
  own_handler();
  MPI_Barrier(MPI_COMM_SELF);
  columns();
  reuse(0);
  persistent();
  choice();
  gather_by_hand(1);
  particles(MPI_INT, 20);
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, grid, 2, MPI_INT, WORLD);
  MPI_Gather(out, 2, MPI_INT, me ? NULL : grid, me ? -1 : 1, MPI_2INT, 0, WORLD);
}

#define CASE(name)                                                                                 \
  { #name, name }
static const struct {
  const char *name;
  void (*run)(void);
} CASES[] = {CASE(overlap),     CASE(self_overlap),  CASE(alias),          CASE(modified),
             CASE(buffered),    CASE(buffered_wait), CASE(unsynchronised), CASE(race),
             CASE(types),       CASE(too_short),     CASE(too_short_wait), CASE(reduction),
             CASE(counts),      CASE(order),         CASE(lost),           CASE(request_leak),
             CASE(handle_leak), CASE(freed_receive), CASE(bad_rank),       CASE(uncommitted),
             CASE(no_room),     CASE(failing),       CASE(crash),          CASE(gives_up),
             CASE(exits),       CASE(deadlock),      CASE(sleeps),         CASE(innocent),
             CASE(probe_race),  CASE(next_round),    CASE(overwritten),    CASE(overrun)};

int main(int argc, char **argv) {
  if (!strcmp(argv[1], "early"))
    MPI_Comm_rank(WORLD, &me); // early
  MPI_Init_thread(&argc, &argv, strcmp(argv[1], "sleeps") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE,
                  &value);
  MPI_Comm_rank(WORLD, &me);
  next = (me + 1) % RANKS;
  before = (me + RANKS - 1) % RANKS;
  for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
    if (!strcmp(argv[1], CASES[i].name))
      CASES[i].run();
  MPI_Finalize();
  if (!strcmp(argv[1], "late"))
    MPI_Barrier(WORLD); // late
  return 0;
}
