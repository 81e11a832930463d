package io.echogram.analysis.mpi;

import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CollectiveRow;
import io.echogram.schemas.rows.CompletingCall;
import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.Rows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One rank's call of a collective.
 *
 * @param operation a text id
 * @param completing where it waited, if the trace tells
 */
public record Participant(
    int rank,
    int communicator,
    int operation,
    int root,
    long start,
    long end,
    boolean synchronising,
    @Nullable CompletingCall completing) {
  private static final int COMPLETING = 8;

  /** A carried row is a state, which its owner gives meaning to, and then a participant. */
  public static final int WIDTH = COMPLETING + CompletingCall.WIDTH;

  public static final IdColumns IDS = CompletingCall.ids(IdColumns.EMPTY, COMPLETING);

  public static Participant of(CollectiveRow call) {
    return new Participant(
        call.rank(),
        call.communicator(),
        call.operation(),
        call.root(),
        call.start(),
        call.end(),
        call.isSynchronising(),
        call.completing());
  }

  /** Stands for a rank whose call is missing. */
  public static Participant absent(int rank) {
    return new Participant(
        rank, Values.NONE, Values.NONE, Values.NONE, Values.UNKNOWN, Values.UNKNOWN, false, null);
  }

  public static Participant read(Rows rows, int row) {
    return new Participant(
        rows.id(row, 1),
        rows.id(row, 2),
        rows.id(row, 3),
        rows.id(row, 4),
        rows.get(row, 5),
        rows.get(row, 6),
        rows.get(row, 7) != 0,
        CompletingCall.read(rows, row, COMPLETING));
  }

  public void write(int state, Rows into) {
    long[] row =
        Arrays.copyOf(
            new long[] {
              state, rank, communicator, operation, root, start, end, synchronising ? 1 : 0
            },
            WIDTH);
    CompletingCall.write(completing, row, COMPLETING);
    into.add(row);
  }

  public Participant between(long from, long to) {
    return new Participant(
        rank, communicator, operation, root, from, to, synchronising, completing);
  }

  /**
   * Where it waited. A blocking call is that place itself, even if the trace has no frame for it.
   */
  public @Nullable CompletingCall stayOrCall(boolean blocking) {
    return completing != null || !blocking
        ? completing
        : new CompletingCall(Values.NONE, Values.UNKNOWN, start, 0, end, false, null);
  }

  /**
   * The calls of one sequence are matched in order: the k-th call of each member belongs to the
   * k-th instance. Each communicator has two, because not every call keeps its place among the
   * others: recorders differ in which management calls they note, and without a communicator only
   * the calls that synchronise can be shown to belong together.
   */
  public long sequence(MpiCall call) {
    boolean apart =
        communicator == Values.NONE
            ? !synchronising
            : call.exchange() == MpiCall.Exchange.MANAGEMENT;
    return 2L * (communicator + 1) + (apart ? 1 : 0);
  }
}
