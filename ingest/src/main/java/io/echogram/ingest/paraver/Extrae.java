package io.echogram.ingest.paraver;

import io.echogram.schemas.MpiCall;
import java.util.List;
import java.util.stream.Stream;

/** The numbers that Extrae gives its event types, its states and MPI's calls. */
final class Extrae {
  /** What the events of a type tell. */
  enum Meaning {
    MPI_CALL,
    SENT_BYTES,
    RECEIVED_BYTES,
    IS_ROOT,
    COMMUNICATOR,
    /** A call of POSIX I/O, or Extrae's own writing of its buffer. */
    IO_CALL,
    DESCRIPTOR,
    FILE_BYTES,
    FILE_NAME,
    /** A user function, the body of a parallel region, or a task. */
    FUNCTION,
    FUNCTION_LINE,
    CALLER,
    CALLER_LINE,
    SAMPLE,
    SAMPLE_LINE,
    COUNTER,
    APPLICATION,
    TRACING_MODE,
    /** One that the program has defined. */
    USERS,
    UNUSED
  }

  /** Callers and samples have a type for each level of the stack, which its last digits give. */
  static final int LEVELS = 100;

  static final long APPLICATION = 40_000_001;
  static final long FLUSH = 40_000_003;
  static final long BURST_MODE = 2;

  static final int IDLE = 0;
  static final int RUNNING = 1;
  static final int NOT_CREATED = 2;
  static final int SYNCHRONISATION = 5;
  static final int FORK_JOIN = 7;
  static final int IO = 12;
  static final int GROUP_COMMUNICATION = 13;
  static final int TRACING_OFF = 14;

  private static final List<String> STATES =
      List.of(
          ("Idle,Running,Not created,Waiting a message,Blocking Send,Synchronization,Test/Probe,"
                  + "Scheduling and Fork/Join,Wait/WaitAll,Blocked,Immediate Send,"
                  + "Immediate Receive,I/O,Group Communication,Tracing Disabled,Others,Send Receive")
              .split(","));

  /** From 1. */
  private static final List<String> MPI_CALLS =
      Stream.of(
              """
              send recv isend irecv wait waitall bcast barrier reduce allreduce alltoall alltoallv
              gather gatherv scatter scatterv allgather allgatherv comm_rank comm_size comm_create
              comm_dup comm_split comm_group comm_free comm_remote_group comm_remote_size
              comm_test_inter comm_compare scan init finalize bsend ssend rsend ibsend issend
              irsend test cancel sendrecv sendrecv_replace cart_create cart_shift cart_coords
              cart_get cart_map cart_rank cart_sub cartdim_get dims_create graph_get graph_map
              graph_create graph_neighbors graphdims_get graph_neighbors_count topo_test waitany
              waitsome probe iprobe win_create win_free put get accumulate win_fence win_start
              win_complete win_post win_wait win_test win_lock win_unlock pack unpack op_create
              op_free reduce_scatter attr_delete attr_get attr_put group_difference group_excl
              group_free group_incl group_intersection group_rank group_range_excl group_range_incl
              group_size group_translate_ranks group_union group_compare intercomm_create
              intercomm_merge keyval_free keyval_create abort error_class errhandler_create
              errhandler_free errhandler_get error_string errhandler_set get_processor_name
              initialized wtick wtime address bsend_init buffer_attach buffer_detach request_free
              recv_init send_init get_count get_elements pack_size rsend_init ssend_init start
              startall testall testany test_cancelled testsome type_commit type_contiguous
              type_extent type_free type_hindexed type_hvector type_indexed type_lb type_size
              type_struct type_ub type_vector file_open file_close file_read file_read_all
              file_write file_write_all file_read_at file_read_at_all file_write_at
              file_write_at_all comm_spawn comm_spawn_multiple request_get_status ireduce
              iallreduce ibarrier ibcast ialltoall ialltoallv iallgather iallgatherv igather
              igatherv iscatter iscatterv ireduce_scatter iscan reduce_scatter_block
              ireduce_scatter_block alltoallw ialltoallw get_accumulate dist_graph_create
              neighbor_allgather ineighbor_allgather neighbor_allgatherv ineighbor_allgatherv
              neighbor_alltoall ineighbor_alltoall neighbor_alltoallv ineighbor_alltoallv
              neighbor_alltoallw ineighbor_alltoallw fetch_and_op compare_and_swap win_flush
              win_flush_all win_flush_local win_flush_local_all mprobe improbe mrecv imrecv
              comm_split_type file_write_all_begin file_write_all_end file_read_all_begin
              file_read_all_end file_write_at_all_begin file_write_at_all_end
              file_read_at_all_begin file_read_at_all_end file_read_ordered file_read_ordered_begin
              file_read_ordered_end file_read_shared file_write_ordered file_write_ordered_begin
              file_write_ordered_end file_write_shared comm_dup_with_info
              dist_graph_create_adjacent comm_create_group exscan iexscan
              """
                  .strip()
                  .split("\\s+"))
          .map(name -> MpiCall.plainName("mpi_" + name))
          .toList();

  private Extrae() {}

  static Meaning meaning(long type) {
    if (type < 0 || type >= 100_000_000) {
      return Meaning.USERS;
    }
    return switch ((int) type) {
      case 50_000_001, 50_000_002, 50_000_003, 50_000_004, 50_000_005 -> Meaning.MPI_CALL;
      case 50_100_001 -> Meaning.SENT_BYTES;
      case 50_100_002 -> Meaning.RECEIVED_BYTES;
      case 50_100_003 -> Meaning.IS_ROOT;
      case 50_100_004 -> Meaning.COMMUNICATOR;
      case 60_000_018, 60_000_019, 60_000_023, 60_012, 60_018 -> Meaning.FUNCTION;
      case 60_000_118, 60_000_119, 60_000_123, 60_013, 60_019 -> Meaning.FUNCTION_LINE;
      case 40_000_003, 40_000_004 -> Meaning.IO_CALL;
      case 40_000_010 -> Meaning.DESCRIPTOR;
      case 40_000_011, 50_000_110 -> Meaning.FILE_BYTES;
      case 40_000_059 -> Meaning.FILE_NAME;
      case 40_000_001 -> Meaning.APPLICATION;
      case 40_000_018 -> Meaning.TRACING_MODE;
      default -> ofRange((int) type);
    };
  }

  private static Meaning ofRange(int type) {
    return switch (type - type % LEVELS) {
      case 70_000_000 -> Meaning.CALLER;
      case 80_000_000 -> Meaning.CALLER_LINE;
      case 30_000_000 -> Meaning.SAMPLE;
      case 30_000_100 -> Meaning.SAMPLE_LINE;
      case 60_000 -> Meaning.UNUSED; // The rest of OpenMP's, since Extrae 4.2.
      default ->
          switch (type / 1_000_000) {
            case 42, 44, 48 -> Meaning.COUNTER;
            default -> type < 30_000_000 ? Meaning.USERS : Meaning.UNUSED;
          };
    };
  }

  static String mpiCall(long value) {
    return value >= 1 && value <= MPI_CALLS.size()
        ? MPI_CALLS.get((int) value - 1)
        : "MPI_call_" + value;
  }

  static String state(long state) {
    return state < STATES.size() ? STATES.get((int) state) : "state " + state;
  }

  /** The call that a state stands for where the trace lacks the call's events. */
  static MpiCall callOfState(long state) {
    return MpiCall.of(
        switch ((int) Math.min(state, STATES.size())) {
          case 3 -> "MPI_Recv";
          case 4 -> "MPI_Send";
          case 6 -> "MPI_Testall";
          case 8 -> "MPI_Waitall";
          case 10 -> "MPI_Isend";
          case 11 -> "MPI_Irecv";
          case 16 -> "MPI_Sendrecv";
          case GROUP_COMMUNICATION -> "MPI_";
          default -> "";
        });
  }
}
