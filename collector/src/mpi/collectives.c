// Collectives and one-sided transfers, with the bytes that this rank's arguments name.
#include "call.h"

MPI_Datatype type_in(const struct call *call, struct side side, int member) {
  return has(call, side.types) ? ARGUMENT(MPI_Datatype *, call, side.types)[member]
                               : ARGUMENT(MPI_Datatype, call, side.type);
}

int64_t count_in(const struct call *call, struct side side, int member) {
  return !has(call, side.counts) ? count_of(call, side.count)
         : call->function->large ? ARGUMENT(MPI_Count *, call, side.counts)[member]
                                 : ARGUMENT(int *, call, side.counts)[member];
}

static int neighbours(const struct call *call, int rank, bool receiving) {
  int counts[2] = {0, 0};
#ifndef SIMULATED // SMPI has no such collectives.
  MPI_Comm handle = ARGUMENT(MPI_Comm, call, ARG_COMM);
  int topology = MPI_UNDEFINED, weighted = 0;
  REAL(Topo_test)(handle, &topology);
  if (topology == MPI_DIST_GRAPH) {
    REAL(Dist_graph_neighbors_count)(handle, &counts[1], &counts[0], &weighted);
  } else if (topology == MPI_GRAPH) {
    REAL(Graph_neighbors_count)(handle, rank, &counts[receiving]);
  } else if (topology == MPI_CART) {
    REAL(Cartdim_get)(handle, &counts[receiving]);
    counts[receiving] *= 2;
  }
#else
  (void)call, (void)rank;
#endif
  return counts[receiving];
}

static int32_t root_of(const struct call *call, const struct communicator *on) {
  if (!has(call, ARG_PEER))
    return ANY;
  return on->remote_size && ARGUMENT(int, call, ARG_PEER) == MPI_ROOT
             ? ITSELF
             : peer_of(ARGUMENT(int, call, ARG_PEER));
}

static enum shares shares_of(const struct call *call, bool receiving) {
  return receiving ? call->function->receives : call->function->sends;
}

struct usage usage_of(const struct call *call, const struct communicator *on, bool receiving) {
  enum shares shape = shares_of(call, receiving);
  int32_t root = root_of(call, on);
  bool two_sided = has(call, ARG_RECV_TYPE) || has(call, ARG_RECV_TYPES);
  bool is_root = root == ITSELF || (!on->remote_size && root == on->rank);
  struct usage usage = {receiving && two_sided ? RECEIVING_SIDE : SENDING_SIDE, 0, 0};
  if (shape == SHARE_NOTHING || root == NO_PROCESS || (root == ITSELF && shape == SHARE_ONCE) ||
      (is_root ? shape == SHARE_AT_OTHERS : shape == SHARE_AT_ROOT || shape == SHARE_EACH_AT_ROOT))
    return usage;
  if (two_sided && ARGUMENT(void *, call, usage.side.buffer) == MPI_IN_PLACE) {
    if (shape == SHARE_ONCE && has(call, ARG_PEER) && !is_root)
      return usage;
    usage.side = receiving ? SENDING_SIDE : RECEIVING_SIDE;
  }
  if (shape == SHARE_NEIGHBOURS)
    usage.members = neighbours(call, on->rank, receiving);
  else if (shape == SHARE_EACH || shape == SHARE_EACH_AT_ROOT)
    usage.members = on->remote_size && two_sided ? on->remote_size : on->size;
  else
    usage = (struct usage){usage.side, on->rank, 1};
  return usage;
}

// At the edge of a grid that is not periodic, the neighbour is MPI_PROC_NULL and gets nothing.
static bool has_neighbour(const struct call *call, int number) {
  int both[2] = {0, 0};
#ifndef SIMULATED
  MPI_Comm handle = ARGUMENT(MPI_Comm, call, ARG_COMM);
  int topology = MPI_UNDEFINED;
  REAL(Topo_test)(handle, &topology);
  if (topology == MPI_CART)
    REAL(Cart_shift)(handle, number / 2, 1, &both[0], &both[1]);
#else
  (void)call;
#endif
  return both[number % 2] != MPI_PROC_NULL;
}

// MPI answers a null pointer with an error, which the program may be ready for.
static bool are_arrays_given(const struct call *call, struct side side) {
  return (!has(call, side.counts) || *slot(call, side.counts)) &&
         (!has(call, side.types) || *slot(call, side.types));
}

static int64_t amount(const struct call *call, const struct communicator *on, bool receiving) {
  struct usage usage = usage_of(call, on, receiving);
  bool to_neighbours = shares_of(call, receiving) == SHARE_NEIGHBOURS;
  bool alike = !has(call, usage.side.counts) && !to_neighbours;
  if (!are_arrays_given(call, usage.side))
    return 0;
  int64_t sum = 0;
  for (int i = 0; i < usage.members && (!alike || i == 0); i++) {
    int64_t bytes = to_neighbours && !has_neighbour(call, i)
                        ? 0
                        : bytes_of(count_in(call, usage.side, usage.first + i),
                                   type_in(call, usage.side, usage.first + i));
    sum += bytes > 0 ? bytes : 0;
  }
  return alike ? usage.members * sum : sum;
}

static void before_collective(struct call *call) {
  const struct communicator *on = communicator_of(call);
  if (!on)
    return;

  log_item(call->thread, (struct item){.kind = COLLECTIVE,
                                       .flags = timing(call),
                                       .communicator = on->number,
                                       .peer = root_of(call, on),
                                       .bytes = amount(call, on, false),
                                       .handle = amount(call, on, true)});
}

static void before_transfer(struct call *call) {
  const struct communicator *window = communicator_of(call);
  enum detail kind = call->function->detail;
  if (window)
    log_item(call->thread,
             (struct item){.kind = TRANSFER,
                           .communicator = window->number,
                           .peer = peer_of(ARGUMENT(int, call, ARG_PEER)),
                           .tag = kind == IS_PUT   ? PUT
                                  : kind == IS_GET ? GET
                                                   : ATOMIC,
                           .bytes = bytes_of(count_of(call, ARG_COUNT),
                                             ARGUMENT(MPI_Datatype, call, ARG_TYPE))});
}

const struct handler collective_handler = {.before = before_collective, .after = note_request};
const struct handler transfer_handler = {.before = before_transfer, .after = note_request};
