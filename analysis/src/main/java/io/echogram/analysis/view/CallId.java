package io.echogram.analysis.view;

import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Query;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CallRow;
import io.echogram.schemas.rows.EndFlags;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names one call in a URL, exactly where a time in a browser is not.
 *
 * @param lane NONE for whichever of the rank's has such a call
 * @param turn among the lane's calls that are entered at this time; see {@link
 *     SingleCall#computing}
 */
public record CallId(int rank, int lane, long turn, long start) {

  static final Comparator<CallId> IN_TIME =
      Comparator.comparingLong(CallId::start)
          .thenComparingInt(CallId::lane)
          .thenComparingLong(CallId::turn);

  private static final Pattern FORM =
      Pattern.compile("(\\d{1,9})_(-1|\\d{1,9})_(-?\\d{1,18})_(-?[0-3]?\\d{1,18})");

  public static CallId of(CallRow call) {
    return new CallId(call.rank(), call.lane(), call.turn(), call.start());
  }

  static @Nullable CallId of(Query query) {
    String text = query.options().get("call");
    if (text == null) {
      return null;
    }
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new BadInputException("call: '" + text + "' is not the id of a call");
    }
    return new CallId(
        Integer.parseInt(parts.group(1)),
        Integer.parseInt(parts.group(2)),
        Long.parseLong(parts.group(3)),
        Long.parseLong(parts.group(4)));
  }

  /** Comes before those of all calls that are entered at a time. */
  static CallId before(long time) {
    return new CallId(Values.NONE, Values.NONE, 0, time);
  }

  /** That of the call that sent a message. */
  public static CallId ofSend(MessageRow message) {
    return new CallId(
        message.sender(), Values.NONE, EndFlags.turn(message.sendFlags()), message.sendEntry());
  }

  /** That of the call in which a message arrived. */
  public static CallId ofReceive(MessageRow message) {
    return new CallId(
        message.receiver(),
        Values.NONE,
        EndFlags.turn(message.receiveFlags()),
        message.receiveEntry());
  }

  boolean is(CallRow call) {
    return call.start() == start
        && call.rank() == rank
        && call.turn() == turn
        && (lane == Values.NONE || lane == call.lane());
  }

  /** The same for an id that has its lane. */
  boolean is(CallId full) {
    return full.equals(lane == Values.NONE ? new CallId(rank, full.lane, turn, start) : this);
  }

  boolean isOfComputing() {
    return turn < 0;
  }

  public String text() {
    return rank + "_" + lane + "_" + turn + "_" + start;
  }
}
