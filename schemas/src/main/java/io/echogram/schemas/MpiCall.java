package io.echogram.schemas;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a function is to MPI. This is the one catalogue of calls, and of each recorder's names for
 * them.
 *
 * @param name MPI's own name, such as {@code MPI_Send}
 */
public record MpiCall(String name, Kind kind, Exchange exchange) {
  /** What a call does with messages and requests. */
  public enum Kind {
    NOT_MPI,
    /** Can wait for the receiver. */
    SEND("send ssend rsend"),
    /** Returns whatever the receiver does. */
    ISEND("bsend isend ibsend issend irsend"),
    RECV("recv"),
    IRECV("irecv imrecv"),
    /** Receives what a matched probe has found. */
    MRECV("mrecv"),
    SENDRECV("sendrecv sendrecv_replace"),
    ISENDRECV("isendrecv isendrecv_replace"),
    START("start"),
    STARTALL("startall"),
    WAIT("wait"),
    WAITANY("waitany"),
    WAITSOME("waitsome"),
    WAITALL("waitall"),
    /** Completes one request at most. */
    TEST("test testany"),
    TESTALL("testall testsome"),
    PROBE("probe mprobe"),
    /** Looks for something without taking it. */
    IPROBE("iprobe improbe request_get_status parrived"),
    PUT("put rput"),
    ACCUMULATE("accumulate raccumulate"),
    COLLECTIVE,
    NONBLOCKING_COLLECTIVE,
    FINALIZE("finalize"),
    /** A send, a receive, a wait or a collective: SimGrid 3.32 gives them one name in a replay. */
    REPLAYED,
    OTHER;

    private final String names;

    Kind(String... names) {
      this.names = String.join(" ", names);
    }

    public boolean isTest() {
      return this == TEST || this == TESTALL;
    }

    /** Whether it returns at once, to be called again. */
    public boolean isPoll() {
      return isTest() || this == IPROBE;
    }

    public boolean isWait() {
      return this == WAIT || this == WAITANY || this == WAITSOME || this == WAITALL;
    }

    /** Whether one call can complete several things. */
    public boolean completesSeveral() {
      return this == WAITALL
          || this == WAITSOME
          || this == TESTALL
          || this == SENDRECV
          || this == REPLAYED;
    }

    /** Whether it can begin a receive other than a plain blocking one. */
    public boolean postsReceives() {
      return switch (this) {
        case IRECV, MRECV, SENDRECV, ISENDRECV, START, STARTALL -> true;
        default -> false;
      };
    }

    /** Whether it can wait for a partner. */
    public boolean blocks() {
      return switch (this) {
        case SEND, RECV, MRECV, SENDRECV, COLLECTIVE, REPLAYED -> true;
        default -> isWait();
      };
    }
  }

  /** Whom the members of a collective need before they can leave it. */
  public enum Exchange {
    NONE,
    /** Each needs all. */
    ALL("barrier allreduce allgather allgatherv alltoall reduce_scatter reduce_scatter_block"),
    /** Each needs those that it exchanges something with, who may be few. */
    SPARSE("alltoallv alltoallw"),
    FROM_ROOT("bcast scatter scatterv"),
    TO_ROOT("reduce gather gatherv"),
    /** Each needs those before it. */
    PREFIX("scan exscan"),
    NEIGHBOURS(
        "neighbor_allgather neighbor_allgatherv neighbor_alltoall neighbor_alltoallv neighbor_alltoallw"),
    /**
     * Makes or synchronises a communicator, a window or a file, or accesses a file together.
     * Recorders differ in which they note. MPI_Comm_free is left out, since no MPI waits in it.
     */
    MANAGEMENT(
        "comm_dup comm_dup_with_info comm_split comm_split_type comm_create cart_create cart_sub"
            + " graph_create dist_graph_create dist_graph_create_adjacent intercomm_merge win_create"
            + " win_allocate win_allocate_shared win_create_dynamic win_fence win_free"
            + " comm_create_group comm_create_from_group intercomm_create"
            + " intercomm_create_from_groups comm_set_info win_set_info comm_disconnect comm_spawn"
            + " comm_spawn_multiple comm_accept comm_connect file_open file_close file_set_size"
            + " file_preallocate file_set_info file_set_view file_set_atomicity file_sync"
            + " file_seek_shared");

    private final String names;

    Exchange(String... names) {
      this.names = String.join(" ", names);
    }

    public boolean isRooted() {
      return this == FROM_ROOT || this == TO_ROOT;
    }

    /** Whether the standard lets MPI hold each member until all have entered. */
    public boolean maySynchronise() {
      return this != NONE && this != NEIGHBOURS;
    }
  }

  public static final MpiCall NOT_MPI = new MpiCall("", Kind.NOT_MPI, Exchange.NONE);

  private static final String REPLAYED = "kernel";
  private static final List<String> SIMGRID_PREFIXES = List.of("action_", "smpi_replay_run_");
  private static final Map<String, MpiCall> KNOWN = new HashMap<>();

  static {
    for (Kind kind : Kind.values()) {
      for (String name : kind.names.split(" ")) {
        know(name, kind, Exchange.NONE);
      }
    }
    for (Exchange exchange : Exchange.values()) {
      for (String name : exchange.names.split(" ")) {
        know(name, Kind.COLLECTIVE, exchange);
        if (exchange != Exchange.MANAGEMENT && exchange != Exchange.NONE) {
          know("i" + name, Kind.NONBLOCKING_COLLECTIVE, exchange);
        }
      }
    }
    for (String access :
        List.of(
            "read_all",
            "write_all",
            "read_at_all",
            "write_at_all",
            "read_ordered",
            "write_ordered")) {
      for (String part : List.of("", "_begin", "_end")) {
        know("file_" + access + part, Kind.COLLECTIVE, Exchange.MANAGEMENT);
      }
      if (access.endsWith("_all")) {
        know("file_i" + access, Kind.NONBLOCKING_COLLECTIVE, Exchange.MANAGEMENT);
      }
    }
    know("comm_idup", Kind.NONBLOCKING_COLLECTIVE, Exchange.MANAGEMENT);
    know("comm_idup_with_info", Kind.NONBLOCKING_COLLECTIVE, Exchange.MANAGEMENT);
    KNOWN.remove("");
  }

  /** Knows C's names and Fortran's, with or without the P of the profiling interface. */
  public static MpiCall of(String function) {
    if (!function.regionMatches(true, 0, "mpi_", 0, 4)
        && !function.regionMatches(true, 0, "pmpi_", 0, 5)) {
      return NOT_MPI;
    }
    return bare(
        function
            .substring(function.indexOf('_') + 1)
            .toLowerCase(Locale.ROOT)
            .replaceFirst("(_c|_f08)?_*$", ""));
  }

  /** A state of one of SimGrid's ranks: also {@code action_send} and the like, of a replay. */
  public static MpiCall ofSimGrid(String state) {
    String lower = state.toLowerCase(Locale.ROOT);
    if (lower.equals(REPLAYED)) {
      return new MpiCall(REPLAYED, Kind.REPLAYED, Exchange.ALL);
    }
    for (String prefix : SIMGRID_PREFIXES) {
      if (lower.startsWith(prefix)) {
        return lower.endsWith("_compute") || lower.endsWith("_sleep")
            ? NOT_MPI
            : bare(lower.substring(prefix.length()));
      }
    }
    return KNOWN.getOrDefault(lower, of(state));
  }

  /** EZTrace 1 calls a state "Sending", and tells the call only in its alias, STV_MPI_Send. */
  public static MpiCall ofEzTraceAlias(String alias) {
    MpiCall call = alias.startsWith("STV_") ? of(alias.substring("STV_".length())) : NOT_MPI;
    return call.kind == Kind.OTHER ? NOT_MPI : call;
  }

  /**
   * A function's name, but for the differences between recorders: PMPI_Send and mpi_send_ are
   * MPI_Send.
   */
  public static String plainName(String function) {
    MpiCall call = of(function);
    return call.isMpi() ? call.name : function;
  }

  public boolean isMpi() {
    return kind != Kind.NOT_MPI;
  }

  /** Whether it belongs to MPI-IO. */
  public boolean isOnFile() {
    return name.startsWith("MPI_File_");
  }

  /** Whether it is a send that ends only when its receive has begun, however small it is. */
  public boolean isSynchronous() {
    return name.equals("MPI_Ssend") || name.equals("MPI_Issend");
  }

  /** Whether it is a send that never needs its receive. */
  public boolean isBuffered() {
    return name.equals("MPI_Bsend") || name.equals("MPI_Ibsend");
  }

  /** Whether it is MPI_Get or MPI_Get_accumulate, with or without a request. */
  public boolean isGet() {
    return switch (name) {
      case "MPI_Get", "MPI_Rget", "MPI_Get_accumulate", "MPI_Rget_accumulate" -> true;
      default -> false;
    };
  }

  public boolean isBarrier() {
    return isFormOf("barrier");
  }

  /** Whether each message of this collective carries the whole buffer, not one member's block. */
  public boolean movesWholeBuffer() {
    return isFormOf("bcast", "reduce", "allreduce", "scan", "exscan");
  }

  /**
   * Whether it is a blocking collective in which each member has data of its own for the root, or
   * from it.
   */
  public boolean isRootedInBlocks() {
    return kind == Kind.COLLECTIVE
        && (exchange == Exchange.TO_ROOT
            || (exchange == Exchange.FROM_ROOT && !movesWholeBuffer()));
  }

  /** The nonblocking form of a blocking collective. */
  public MpiCall nonblocking() {
    return KNOWN.getOrDefault(
        "i" + name.substring(name.indexOf('_') + 1).toLowerCase(Locale.ROOT), this);
  }

  /** Whether it is the blocking or the nonblocking form of one of some collectives. */
  private boolean isFormOf(String... collectives) {
    int prefix = (kind == Kind.NONBLOCKING_COLLECTIVE ? "MPI_I" : "MPI_").length();
    return exchange != Exchange.NONE
        && Stream.of(collectives).anyMatch(name.substring(prefix)::equalsIgnoreCase);
  }

  private static MpiCall bare(String name) {
    MpiCall known = KNOWN.get(name);
    return known != null ? known : new MpiCall(spelt(name), Kind.OTHER, Exchange.NONE);
  }

  private static void know(String name, Kind kind, Exchange exchange) {
    KNOWN.put(name, new MpiCall(spelt(name), kind, exchange));
  }

  private static String spelt(String name) {
    return name.isEmpty()
        ? "MPI_"
        : "MPI_" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }
}
