// Collectives and one-sided transfers, with the bytes that this rank's arguments name.
#include "call.h"

// The letters of one side of a collective.
struct side {
  char buffer, count, counts, type, types;
};

static const struct side SENDING = {'b', 'n', 'v', 't', 'w'}, RECEIVING = {'B', 'N', 'V', 'T', 'W'};

static int64_t share(const struct call *call, struct side side, int member) {
  MPI_Datatype type = has(call, side.types) ? ARGUMENT(MPI_Datatype *, call, side.types)[member]
                                            : ARGUMENT(MPI_Datatype, call, side.type);
  int64_t count = !has(call, side.counts) ? count_of(call, side.count)
                  : call->function->large ? ARGUMENT(MPI_Count *, call, side.counts)[member]
                                          : ARGUMENT(int *, call, side.counts)[member];
  int64_t bytes = bytes_of(count, type);
  return bytes > 0 ? bytes : 0;
}

static int64_t shares(const struct call *call, struct side side, int members) {
  if (!has(call, side.counts))
    return members * share(call, side, 0);
  int64_t bytes = 0;
  for (int member = 0; member < members; member++)
    bytes += share(call, side, member);
  return bytes;
}

static int neighbours(const struct call *call, int rank, bool receiving) {
  int counts[2] = {0, 0};
#ifndef SIMULATED // SMPI has no such collectives.
  MPI_Comm handle = ARGUMENT(MPI_Comm, call, 'c');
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

// Reads only the arguments that MPI gives a meaning on this rank: the others may be anything.
static int64_t amount(const struct call *call, const struct communicator *on, int32_t root,
                      bool receiving) {
  char shape = call->function->detail[receiving];
  bool two_sided = has(call, 'T') || has(call, 'W');
  bool is_root = root == ITSELF || (!on->remote_size && root == on->rank);
  int members = on->remote_size && two_sided ? on->remote_size : on->size;
  struct side side = receiving && two_sided ? RECEIVING : SENDING;
  if (shape == '-' || root == NO_PROCESS || (root == ITSELF && shape == '1') ||
      (is_root ? shape == 'o' : shape == 'r' || shape == 'R'))
    return 0;
  if (two_sided && ARGUMENT(void *, call, side.buffer) == MPI_IN_PLACE) {
    if (shape == '1' && has(call, 'p') && !is_root)
      return 0;
    side = receiving ? SENDING : RECEIVING;
  }
  if (shape == 'n')
    return shares(call, side, neighbours(call, on->rank, receiving));
  return shape == '*' || shape == 'R' ? shares(call, side, members) : share(call, side, on->rank);
}

static void before_collective(struct call *call) {
  const struct communicator *on = communicator_of(call);
  if (!on)
    return;
  int32_t root = has(call, 'p') ? peer_of(ARGUMENT(int, call, 'p')) : ANY;
  if (on->remote_size && has(call, 'p') && ARGUMENT(int, call, 'p') == MPI_ROOT)
    root = ITSELF;
  log_item(call->thread, (struct item){.kind = COLLECTIVE,
                                       .flags = timing(call),
                                       .communicator = on->number,
                                       .peer = root,
                                       .bytes = amount(call, on, root, false),
                                       .handle = amount(call, on, root, true)});
}

static void before_transfer(struct call *call) {
  const struct communicator *window = communicator_of(call);
  char kind = call->function->detail[0];
  if (window)
    log_item(call->thread, (struct item){.kind = TRANSFER,
                                         .communicator = window->number,
                                         .peer = peer_of(ARGUMENT(int, call, 'p')),
                                         .tag = kind == 'p'   ? PUT
                                                : kind == 'g' ? GET
                                                              : ATOMIC,
                                         .bytes = bytes_of(count_of(call, 'n'),
                                                           ARGUMENT(MPI_Datatype, call, 't'))});
}

const struct handler collective_handler = {.before = before_collective, .after = note_request};
const struct handler transfer_handler = {.before = before_transfer, .after = note_request};
