// One-sided communication on three ranks: one_sided CASE. A comment marks the lines that the
// finding of a planted fault must name. "faults" plants many that MPI lets pass, each on a window
// of its own.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
enum { CELLS = 16, FLAG = CELLS - 1 };

static int me, one = 1, out[CELLS], in[CELLS], *cells;
static MPI_Win win;

static void on_window(void (*run)(void)) {
  MPI_Win_allocate(CELLS * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &cells, &win);
  for (int i = 0; i < CELLS; i++)
    cells[i] = i == FLAG ? 0 : 0x01010101;
  MPI_Barrier(WORLD);
  run();
  MPI_Barrier(WORLD);
  MPI_Win_free(&win);
}

static MPI_Group group_of(int count, int *ranks) {
  MPI_Group world, group;
  MPI_Comm_group(WORLD, &world);
  MPI_Group_incl(world, count, ranks, &group);
  MPI_Group_free(&world);
  return group;
}

static void fenced(void) {
  MPI_Win_fence(0, win);
  if (me == 1)
    MPI_Put(out, 4, MPI_INT, 0, 2, 4, MPI_INT, win); // fenced
  if (me == 2)
    MPI_Get(in, 2, MPI_INT, 0, 5, 2, MPI_INT, win); // fenced
  MPI_Win_fence(0, win);
}

static void two_operations(void) {
  MPI_Win_fence(0, win);
  MPI_Accumulate(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, me ? MPI_SUM : MPI_PROD, win); // operations
  MPI_Win_fence(0, win);
}

static void expose(int count, int *origins) {
  MPI_Group group = group_of(count, origins);
  MPI_Win_post(group, 0, win);
  MPI_Win_wait(win);
  MPI_Group_free(&group);
}

static void start(void) {
  MPI_Group target = group_of(1, (int[]){0});
  MPI_Win_start(target, 0, win);
  MPI_Group_free(&target);
}

// Rank 1's second start and rank 2's first meet the same post.
static void posted(void) {
  if (me == 0) {
    expose(1, (int[]){1});
    expose(2, (int[]){1, 2});
  }
  for (int round = me; me && round <= 2; round++) {
    start();
    MPI_Put(out, 1, MPI_INT, 0, 0, 1, MPI_INT, win); // posted
    MPI_Win_complete(win);
  }
}

// The two are far apart in time, and the message between them is sent too early to order them.
static void shared(void) {
  MPI_Win_lock_all(0, win);
  if (me == 1) {
    MPI_Put(out, 1, MPI_INT, 0, 3, 1, MPI_INT, win); // shared
    MPI_Send(NULL, 0, MPI_INT, 2, 0, WORLD);
  } else if (me == 2) {
    MPI_Recv(NULL, 0, MPI_INT, 1, 0, WORLD, IGNORE);
    usleep(20000);
    MPI_Get(in, 1, MPI_INT, 0, 3, 1, MPI_INT, win); // shared
  }
  MPI_Win_unlock_all(win);
}

static void unflushed(void) {
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
  MPI_Put(out, 1, MPI_INT, 0, me, 1, MPI_INT, win); // unflushed
  MPI_Win_flush_local(0, win);
  MPI_Get(in, 1, MPI_INT, 0, me, 1, MPI_INT, win); // unflushed
  MPI_Win_unlock(0, win);
}

static void origins(void) {
  MPI_Win_lock_all(0, win);
  MPI_Put(out, 1, MPI_INT, 0, me, 1, MPI_INT, win); // put_changed
  MPI_Win_flush(1, win);
  out[0]++;
  MPI_Win_flush(0, win); // put_changed
  in[0] = 0;
  MPI_Get(in, 1, MPI_INT, 1, 0, 1, MPI_INT, win); // get_changed
  in[0] = 2;
  MPI_Win_flush(1, win);
  MPI_Get(in, 2, MPI_INT, 1, 0, 2, MPI_INT, win);     // get_overlap
  MPI_Get(in + 1, 2, MPI_INT, 2, 0, 2, MPI_INT, win); // get_overlap
  MPI_Win_unlock_all(win);
}

static void faults(void) {
  void (*all[])(void) = {fenced, two_operations, posted, shared, unflushed, origins};
  for (size_t i = 0; i < sizeof all / sizeof *all; i++)
    on_window(all[i]);
}

static void columns(void) {
  MPI_Datatype column;
  MPI_Type_vector(4, 1, 4, MPI_INT, &column);
  MPI_Type_commit(&column);
  for (int round = 0; round < 6; round++) {
    MPI_Win_fence(round ? 0 : MPI_MODE_NOPRECEDE, win);
    MPI_Put(out, 4, MPI_INT, 0, (me + round) % 4, 1, column, win);
    MPI_Get(in, 2, MPI_INT, 1, 0, 2, MPI_INT, win);
    MPI_Accumulate(&one, 1, MPI_INT, 2, 0, 1, MPI_INT, MPI_SUM, win);
    MPI_Put(out, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, win);
  }
  MPI_Win_fence(0, win);
  MPI_Type_free(&column);
  MPI_Barrier(WORLD);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
  MPI_Put(out, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
  MPI_Win_unlock(0, win);
}

static void posted_in_turn(void) {
  if (me == 0) {
    expose(1, (int[]){1});
    expose(1, (int[]){2});
  } else {
    start();
    MPI_Put(out, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
    MPI_Win_complete(win);
  }
}

static void put_and_flush(void) {
  MPI_Put(out, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
  MPI_Win_flush(0, win);
}

// The ranks write in turn: ordered by barriers, and then by a flag and by a message.
static void in_turn(void) {
  MPI_Win_lock_all(0, win);
  for (int turn = 0; turn < 3; turn++) {
    if (me == turn)
      put_and_flush();
    MPI_Barrier(WORLD);
  }
  if (me == 1) {
    put_and_flush();
    MPI_Accumulate(&one, 1, MPI_INT, 0, FLAG, 1, MPI_INT, MPI_REPLACE, win);
  } else if (me == 0) {
    for (in[0] = 0; !in[0]; MPI_Win_flush(0, win))
      MPI_Fetch_and_op(NULL, in, MPI_INT, 0, FLAG, MPI_NO_OP, win);
    MPI_Send(NULL, 0, MPI_INT, 2, 0, WORLD);
  } else {
    MPI_Request request;
    MPI_Recv(NULL, 0, MPI_INT, 0, 0, WORLD, IGNORE);
    MPI_Rget(out, 1, MPI_INT, 0, 0, 1, MPI_INT, win, &request);
    MPI_Wait(&request, IGNORE);
    put_and_flush();
  }
  MPI_Win_unlock_all(win);
}

static void legal(void) {
  on_window(columns);
  on_window(posted_in_turn);
  on_window(in_turn);
}

static void no_epoch(void) {
  MPI_Put(out, 1, MPI_INT, 0, me, 1, MPI_INT, win); // no_epoch
}

static void other_target(void) {
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win);         // other_target
  MPI_Put(out, 1, MPI_INT, 1, me, 1, MPI_INT, win); // other_target
  MPI_Win_unlock(0, win);
}

static void beyond(void) {
  MPI_Win_fence(0, win);
  if (me == 1)
    MPI_Put(out, 2, MPI_INT, 0, CELLS - 1, 2, MPI_INT, win); // beyond
  MPI_Win_fence(0, win);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &me);
  if (!strcmp(argv[1], "faults"))
    faults();
  if (!strcmp(argv[1], "legal"))
    legal();
  if (!strcmp(argv[1], "no_epoch"))
    on_window(no_epoch);
  if (!strcmp(argv[1], "other_target"))
    on_window(other_target);
  if (!strcmp(argv[1], "beyond"))
    on_window(beyond);
  if (!strcmp(argv[1], "left_locked")) {
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &cells, &win);
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win); // left_locked
  }
  MPI_Finalize(); // left_locked
}
