package io.echogram.schemas.rows;

/**
 * The kinds of rows in an event batch. Ids and column numbers are on topics and in stores: append,
 * and never reorder. Times are nanoseconds.
 */
@SuppressWarnings("ImmutableEnumChecker") // IdColumns never change.
public enum Layout {
  ENDS(16, End.WIDTH, EndRow.IDS),
  CALLS(8, Call.WIDTH, CallRow.IDS),
  COLLECTIVES(11, Collective.WIDTH, CollectiveRow.IDS),
  TRANSFERS(Transfer.WIDTH, TransferRow.IDS),
  READINGS(Reading.WIDTH, ReadingRow.IDS),
  MARKS(Mark.WIDTH, MarkRow.IDS),
  ROUTES(Route.WIDTH, RouteRow.IDS),
  /** Calls under way at the watermark. They replace those of the batch before. */
  OPEN_CALLS(8, Call.WIDTH, CallRow.IDS),
  /** Values of variables that hold at the watermark. They replace those of the batch before. */
  OPEN_READINGS(Reading.WIDTH, ReadingRow.IDS),
  COMPLETIONS(Completion.WIDTH, CompletionRow.IDS),
  /** What the calls that have not returned wait for. They replace those of the batch before. */
  OPEN_AWAITS(Await.WIDTH, AwaitRow.IDS),
  FAULTS(FaultRow.WIDTH, FaultRow.IDS),
  ARGUMENTS(ArgumentRow.WIDTH, ArgumentRow.IDS),
  SAMPLES(SampleRow.WIDTH, SampleRow.IDS),
  ACCESSES(AccessRow.WIDTH, AccessRow.IDS),
  STEPS(StepRow.WIDTH, StepRow.IDS),
  PAUSES(PauseRow.WIDTH, PauseRow.IDS),
  SLOWDOWNS(SlowdownRow.WIDTH, SlowdownRow.IDS),
  GROWTHS(GrowthRow.WIDTH, GrowthRow.IDS),
  WINDOWS(WindowRow.WIDTH, WindowRow.IDS);

  private final int firstWidth;
  private final int width;
  private final IdColumns ids;

  Layout(int width, IdColumns ids) {
    this(width, width, ids);
  }

  Layout(int firstWidth, int width, IdColumns ids) {
    this.firstWidth = firstWidth;
    this.width = width;
    this.ids = ids;
  }

  /** Whether its rows describe the moment of a cut, and replace those of the batch before. */
  public boolean isSnapshot() {
    return name().startsWith("OPEN_");
  }

  /** Rows of any release, with the columns that came later. */
  public Rows widen(Rows rows) {
    return ids.widen(rows, width);
  }

  public IdColumns ids() {
    return ids;
  }

  /** Its width when it was first released. */
  public int firstWidth() {
    return firstWidth;
  }

  public int width() {
    return width;
  }

  /** One end of a message, or news of the call that it was made in. Partitioned by receiver. */
  public static final class End {
    public static final int KIND = 0;
    public static final int SENDER = 1;
    public static final int RECEIVER = 2;
    public static final int TIME = 3;
    public static final int TAG = 4;
    public static final int LINE = 5;
    public static final int CALL_ENTRY = 6;
    public static final int GAP = 7;
    public static final int BYTES = 8;
    public static final int SITE = 9;

    /** For a receive, when it was posted; for a blocking send, when its call returned. */
    public static final int READY = 10;

    /** Numbers the calls that receive, and below 0 the sends that can wait; else 0. */
    public static final int CALL = 11;

    /** The communicator, or the key of a keyed end. */
    public static final int CONTEXT = 12;

    public static final int FLAGS = 13;
    public static final int LABEL = 14;
    public static final int EXCUSE = 15;

    /** Those of its call: see {@link io.echogram.schemas.Callers}. */
    public static final int CALLERS = 16;

    /** See {@link EndFlags}. */
    public static final int END_FLAGS = 17;

    /** The text of its type signature. */
    public static final int TYPE = 18;

    public static final int WIDTH = 19;

    public static final int SEND = 0;
    public static final int RECEIVE = 1;

    /** The blocking call of the latest send on this channel returned at TIME. */
    public static final int SEND_RETURNED = 2;

    /** The call numbered CALL returned at TIME, having made TAG receives. */
    public static final int RECEIVES_RETURNED = 3;

    public static final int KEYED = 1;
    public static final int CAUSAL = 2;
    public static final int COLLECTIVE = 4;

    /** A send whose call can wait for the receiver. */
    public static final int BLOCKING = 8;

    /** An UNKNOWN tag is no wildcard. */
    public static final int LITERAL = 16;

    /** It names both ranks, and pairs by the id in CONTEXT. */
    public static final int IDENTIFIED = 32;

    /** It was paired in order, since only one of the two ends has an id. */
    public static final int LOOSE = 64;

    /** The flags hold the bits of {@link io.echogram.schemas.Repair} from here on. */
    public static final int REPAIRS_SHIFT = 8;

    /** From here on, how many waiting sends a receive passes over as never to be matched. */
    public static final int SKIP_SHIFT = 32;

    private End() {}
  }

  /** A call from entry to exit, or any other Paje state. Partitioned by rank. */
  public static final class Call {
    public static final int RANK = 0;
    public static final int LANE = 1;
    public static final int SITE = 2;
    public static final int START = 3;
    public static final int END = 4;
    public static final int FLAGS = 5;

    /** The caller's site, from whose exclusive time this call is taken. */
    public static final int CALLER = 6;

    /** In the upper half, how many calls the row stands for beyond one. */
    public static final int DEPTH = 7;

    /**
     * See {@link io.echogram.schemas.Callers}, and for its upper bits {@link CallRow#callersWith}.
     */
    public static final int CALLERS = 8;

    public static final int WIDTH = 9;

    /** An MPI call that is not inside another. */
    public static final int MPI = 1;

    /** The same function is further up the stack. */
    public static final int RECURSIVE = 2;

    /** Never left: END is that of its container or of the trace so far. */
    public static final int UNFINISHED = 4;

    /**
     * From here on, how many calls its lane entered before it at the same time. Sorting a lane by
     * START and FLAGS thus gives the order of entry.
     */
    public static final int TURN_SHIFT = 4;

    private Call() {}
  }

  /** One rank's part in a collective. Partitioned by communicator. */
  public static final class Collective {
    public static final int RANK = 0;
    public static final int COMMUNICATOR = 1;

    /** A text id. */
    public static final int OPERATION = 2;

    public static final int START = 3;
    public static final int END = 4;
    public static final int ROOT = 5;
    public static final int SENT_BYTES = 6;
    public static final int RECEIVED_BYTES = 7;

    /** The time since the rank's previous send, receive or collective. */
    public static final int GAP = 8;

    /** 1 for a blocking call in which each member may need all others. */
    public static final int SYNCHRONISING = 9;

    /** 1 unless it is MPI_Ibarrier or the like. */
    public static final int BLOCKING = 10;

    /**
     * The first column of a {@link CompletingCall}: the call itself, or the one that completes it.
     */
    public static final int COMPLETING = 11;

    public static final int WIDTH = COMPLETING + CompletingCall.WIDTH;

    private Collective() {}
  }

  /**
   * The call in which a send was completed, or the polls before a call that receives. It goes to
   * the partition of the ends that have its NUMBER as their CALL.
   */
  public static final class Completion {
    public static final int NUMBER = 0;

    /** The first column of a {@link CompletingCall}, which a send that nobody waited for lacks. */
    public static final int COMPLETING = 1;

    public static final int RANK = COMPLETING + CompletingCall.WIDTH;
    public static final int WIDTH = RANK + 1;

    private Completion() {}
  }

  /** One thing that a call under way is waiting for. Partitioned by rank. */
  public static final class Await {
    public static final int RANK = 0;
    public static final int LANE = 1;
    public static final int KIND = 2;
    public static final int PEER = 3;
    public static final int TAG = 4;
    public static final int COMMUNICATOR = 5;
    public static final int WIDTH = 6;

    public static final int SEND = 0;
    public static final int RECEIVE = 1;
    public static final int COLLECTIVE = 2;

    /** A receive that is open, though the call does not wait for it. */
    public static final int POSTED = 3;

    /** The rank has so many threads, given as TAG, that may call MPI beside its first. */
    public static final int THREADS = 4;

    private Await() {}
  }

  /** A one-sided transfer. Partitioned by origin. */
  public static final class Transfer {
    public static final int ORIGIN = 0;
    public static final int TARGET = 1;

    /** A text id. */
    public static final int KIND = 2;

    public static final int TIME = 3;
    public static final int BYTES = 4;
    public static final int WIDTH = 5;

    private Transfer() {}
  }

  /**
   * A variable's level, or a counter's increase, over a span. Where the spans of a level overlap,
   * they add up. Partitioned by container.
   */
  public static final class Reading {
    public static final int CONTAINER = 0;
    public static final int VARIABLE = 1;
    public static final int START = 2;
    public static final int END = 3;

    /** The bits of a double. */
    public static final int VALUE = 4;

    /** 1 for a counter's increase, 0 for a level. */
    public static final int COUNTER = 5;

    public static final int WIDTH = 6;

    private Reading() {}
  }

  /** A Paje event without duration; type and value are text ids. Partitioned by container. */
  public static final class Mark {
    public static final int CONTAINER = 0;
    public static final int TYPE = 1;
    public static final int VALUE = 2;
    public static final int TIME = 3;
    public static final int WIDTH = 4;

    private Mark() {}
  }

  /** One hop between two hosts, which are text ids. Sent once for each pair that communicates. */
  public static final class Route {
    public static final int FROM_HOST = 0;
    public static final int TO_HOST = 1;
    public static final int HOP = 2;
    public static final int NETWORK_LINK = 3;
    public static final int WIDTH = 4;

    private Route() {}
  }
}
