package io.echogram.ingest.simgrid;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What a state of an SMPI rank means for the links written during it. */
public final class SmpiCall {
  enum Kind {
    /** Computing, sleeping, or no state at all. */
    OUTSIDE,
    SEND,
    RECV,
    IRECV,
    SENDRECV,
    START,
    STARTALL,
    WAIT,
    WAITANY,
    WAITALL,
    TEST,
    PUT,
    ACCUMULATE,
    COLLECTIVE,
    NONBLOCKING_COLLECTIVE,
    FINALIZE,
    OTHER
  }

  static final SmpiCall NO_CALL = new SmpiCall(Kind.OUTSIDE, "");

  private static final Pattern PREFIX = Pattern.compile("^(p?mpi|action|smpi_replay_run)_");
  private static final Set<String> COLLECTIVES =
      Set.of(
          ("allgather allgatherv allreduce alltoall alltoallv alltoallw barrier bcast exscan gather"
                  + " gatherv reduce reduce_scatter reduce_scatter_block scan scatter scatterv")
              .split(" "));

  final Kind kind;

  /** MPI's own name for the call. */
  final String operation;

  private SmpiCall(Kind kind, String operation) {
    this.kind = kind;
    this.operation = operation;
  }

  /** Knows the names of a run ({@code PMPI_Send}) and of a replay ({@code action_send}). */
  public static SmpiCall named(String state) {
    String lower = state.toLowerCase(Locale.ROOT);
    String name = PREFIX.matcher(lower).replaceFirst("");
    if (name.isEmpty() || name.equals("computing") || name.equals("sleeping")) {
      return NO_CALL;
    }
    Kind kind = kind(name);
    if (kind == Kind.OTHER && name.equals(lower)) {
      return NO_CALL;
    }
    return new SmpiCall(kind, "MPI_" + Character.toUpperCase(name.charAt(0)) + name.substring(1));
  }

  private static Kind kind(String name) {
    return switch (name) {
      case "send", "bsend", "ssend", "rsend", "isend", "ibsend", "issend", "irsend" -> Kind.SEND;
      case "recv" -> Kind.RECV;
      case "irecv" -> Kind.IRECV;
      case "sendrecv", "sendrecv_replace" -> Kind.SENDRECV;
      case "start" -> Kind.START;
      case "startall" -> Kind.STARTALL;
      case "wait" -> Kind.WAIT;
      case "waitany" -> Kind.WAITANY;
      case "waitall" -> Kind.WAITALL;
      case "test", "testany", "testall", "testsome", "waitsome" -> Kind.TEST;
      case "put", "rput" -> Kind.PUT;
      case "accumulate", "raccumulate" -> Kind.ACCUMULATE;
      case "finalize" -> Kind.FINALIZE;
      default -> {
        if (COLLECTIVES.contains(name)) {
          yield Kind.COLLECTIVE;
        }
        boolean nonblocking = name.startsWith("i") && COLLECTIVES.contains(name.substring(1));
        yield nonblocking ? Kind.NONBLOCKING_COLLECTIVE : Kind.OTHER;
      }
    };
  }
}
