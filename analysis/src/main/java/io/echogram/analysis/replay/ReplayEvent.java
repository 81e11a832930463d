package io.echogram.analysis.replay;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The start or the completion of a send, a receive or a collective. Other calls can depend on a
 * start, which opens when its own call is entered.
 */
public final class ReplayEvent extends Dependency {
  /** In the order that they have within a call. */
  public enum Kind {
    POST,
    SEND,
    JOIN,
    SENT,
    RECEIVED,
    LEFT
  }

  /**
   * For an event whose call is not known: it comes before all calls that are entered at its time.
   */
  static final long FIRST_TURN = -1;

  public final Kind kind;
  public final int rank;
  public final long entry;
  final long turn;
  public final int site;

  /** When it was complete; for a start, the same as the entry. */
  final long end;

  /** What the rules note of the moment at which it began. */
  public long @Nullable [] stamp;

  /**
   * Of a send or a join: its number among its rank's, and the end of its transfer, if the rules
   * note them.
   */
  public int ordinal;

  public @Nullable Timer transfer;

  /** When its call returned, from the time that the call is entered. */
  public long callExit;

  @Nullable ReplayedMessage message;
  @Nullable ReplayedParticipant participant;

  /** Of a send's completion, by which its message is found. */
  long number;

  @Nullable ReplayEvent next;

  ReplayEvent(Kind kind, int rank, long entry, long turn, int site, long end) {
    this.kind = kind;
    this.rank = rank;
    this.entry = entry;
    this.turn = turn;
    this.site = site;
    this.end = end;
  }

  public ReplayedMessage message() {
    return Objects.requireNonNull(message);
  }

  public ReplayedParticipant participant() {
    return Objects.requireNonNull(participant);
  }

  public long[] stamp() {
    return Objects.requireNonNull(stamp);
  }

  /** The one after it in its call. */
  public @Nullable ReplayEvent next() {
    return next;
  }

  public boolean begins() {
    return kind == Kind.POST || kind == Kind.SEND || kind == Kind.JOIN;
  }

  @Override
  int awaitedRank() {
    return rank;
  }

  /** So that no result depends on the order in which events were stored. */
  int compareWithinCall(ReplayEvent other) {
    if (kind != other.kind) {
      return kind.ordinal() - other.kind.ordinal();
    }
    if (number != other.number) {
      return Long.compare(number, other.number);
    }
    if (message != null && other.message != null) {
      return message.compareEnds(other.message);
    }
    return participant != null && other.participant != null
        ? participant.recorded.communicator() - other.participant.recorded.communicator()
        : 0;
  }
}
