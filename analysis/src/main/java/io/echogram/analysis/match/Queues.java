package io.echogram.analysis.match;

import static io.echogram.analysis.measure.Cells.Fold.SUM;
import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import io.echogram.analysis.measure.Cells;
import io.echogram.schemas.rows.Layout.End;
import io.echogram.schemas.rows.Rows;
import java.util.Arrays;
import java.util.Collections;

/**
 * The waiting sends and receives of each channel, for the length of one batch. Ends are rows of one
 * pool, linked by number. A channel's oldest ends may lie in the overflow, and are fetched when
 * they are asked for.
 */
final class Queues {
  static final int SENDS = 0;
  static final int RECEIVES = 1;
  static final int EMPTY = -1;

  static final int SENDER = 0;
  static final int RECEIVER = 1;
  static final int CONTEXT = 2;
  static final int TAG = 3;

  // Each is followed by the same for receives. Rows are stored plus one, so that 0 means none.
  private static final int HEAD = 4;
  private static final int TAIL = 6;

  /**
   * The fetched part of the overflow: pool rows from NEXT to LIMIT, of which FIRST was the first.
   */
  private static final int FIRST = 8;

  private static final int NEXT = 10;
  private static final int LIMIT = 12;
  private static final int EXHAUSTED = 14;

  /** In the place of the tag, for ends that pair by their id. */
  private static final long BY_ID = UNKNOWN + 1;

  private static final int LONGEST_SEARCH = 1024;

  private final Cells channels = new Cells(4, Collections.nCopies(12, SUM));
  private final IntObjectHashMap<IntArrayList> byReceiver = new IntObjectHashMap<>();
  private final IntHashSet discovered = new IntHashSet();
  private final Rows pool;
  private final Overflow overflow;
  private final boolean[] overflows;
  private final int[] following;
  private int indexed;
  private boolean sawKeyed;

  Queues(Rows pool, Overflow overflow) {
    this.pool = pool;
    this.overflow = overflow;
    overflows = new boolean[] {overflow.size(true) > 0, overflow.size(false) > 0};
    following = new int[pool.size()];
  }

  int channelOf(int end) {
    long[] values = pool.array();
    int at = end * End.WIDTH;
    if ((values[at + End.FLAGS] & End.KEYED) != 0) {
      sawKeyed = true;
      return channels.at(NONE, NONE, values[at + End.CONTEXT], 0);
    }
    return channels.at(
        values[at + End.SENDER],
        values[at + End.RECEIVER],
        values[at + End.CONTEXT],
        (values[at + End.FLAGS] & End.IDENTIFIED) != 0 ? BY_ID : values[at + End.TAG]);
  }

  boolean sawKeyed() {
    return sawKeyed;
  }

  /** The channel, or EMPTY if nothing in memory has used it. */
  int find(long sender, long receiver, long context, long tag) {
    return channels.find(sender, receiver, context, tag);
  }

  long key(int channel, int column) {
    return channels.get(channel, column);
  }

  /** Every channel that may hold a send for this rank. */
  IntArrayList channelsTo(int receiver) {
    if (overflows[SENDS] && discovered.add(receiver)) {
      for (Channel each : overflow.sendsTo(receiver)) {
        channels.at(each.sender(), receiver, each.context(), each.tag());
      }
    }
    for (; indexed < channels.size(); indexed++) {
      int to = (int) key(indexed, RECEIVER);
      if (!byReceiver.containsKey(to)) {
        byReceiver.put(to, new IntArrayList());
      }
      byReceiver.get(to).add(indexed);
    }
    return byReceiver.getOrDefault(receiver, new IntArrayList(0));
  }

  int oldest(int channel, int side) {
    if (overflows[side] && fetch(channel, side)) {
      return (int) channels.get(channel, NEXT + side);
    }
    return (int) channels.get(channel, HEAD + side) - 1;
  }

  /**
   * The waiting send in memory that has a number. It is the youngest, unless threads share the
   * channel.
   */
  int numbered(int channel, long number) {
    int oldest = (int) channels.get(channel, HEAD + SENDS);
    int youngest = (int) channels.get(channel, TAIL + SENDS) - 1;
    if (oldest != 0 && pool.get(youngest, End.CALL) == number) {
      return youngest;
    }
    for (int end = oldest; end != 0; end = following[end - 1]) {
      if (pool.get(end - 1, End.CALL) == number) {
        return end - 1;
      }
    }
    return EMPTY;
  }

  /** Removes the end that {@link #oldest} has just given. */
  void remove(int channel, int side) {
    if (overflows[side]
        && channels.get(channel, NEXT + side) < channels.get(channel, LIMIT + side)) {
      channels.add(channel, NEXT + side, 1);
    } else {
      channels.set(channel, HEAD + side, following[(int) channels.get(channel, HEAD + side) - 1]);
    }
  }

  /**
   * Removes and gives the oldest end that a tag fits, or EMPTY. Of ends with one id, an end without
   * a tag fits all. Those that are not found among the first few pair when the run ends.
   */
  int takeFitting(int channel, int side, long tag) {
    int oldest = oldest(channel, side);
    if (oldest == EMPTY) {
      return EMPTY;
    } else if (fits(oldest, tag)) {
      remove(channel, side);
      return oldest;
    }
    int before = 0;
    int end = (int) channels.get(channel, HEAD + side);
    for (int tried = 0; end != 0 && tried < LONGEST_SEARCH; tried++) {
      if (fits(end - 1, tag)) {
        if (before == 0) {
          channels.set(channel, HEAD + side, following[end - 1]);
        } else {
          following[before - 1] = following[end - 1];
        }
        if (following[end - 1] == 0) {
          channels.set(channel, TAIL + side, before);
        }
        return end - 1;
      }
      before = end;
      end = following[end - 1];
    }
    return EMPTY;
  }

  private boolean fits(int end, long tag) {
    long own = pool.get(end, End.TAG);
    return own == tag || own == UNKNOWN || tag == UNKNOWN;
  }

  void add(int channel, int side, int end) {
    if (channels.get(channel, HEAD + side) == 0) {
      channels.set(channel, HEAD + side, end + 1L);
    } else {
      following[(int) channels.get(channel, TAIL + side) - 1] = end + 1;
    }
    channels.set(channel, TAIL + side, end + 1L);
  }

  /**
   * Ends the batch. Gives the ends to carry to the next one, each channel's in order, after moving
   * the older ones to the overflow if there are more than {@code most}.
   */
  Rows close(int most) {
    Rows waiting = new Rows(End.WIDTH);
    for (int channel = 0; channel < channels.size(); channel++) {
      for (int side = SENDS; side <= RECEIVES; side++) {
        returnTaken(channel, side);
        for (int end = (int) channels.get(channel, HEAD + side);
            end != 0;
            end = following[end - 1]) {
          waiting.add(pool, end - 1);
        }
      }
    }
    return waiting.size() <= most ? waiting : spill(waiting, most / 2);
  }

  private Rows spill(Rows waiting, int keep) {
    long[] ages = new long[waiting.size()];
    Arrays.setAll(ages, row -> waiting.get(row, End.KIND));
    Arrays.sort(ages);
    long lastSpilled = ages[ages.length - keep - 1];
    Rows kept = new Rows(End.WIDTH);
    for (int channel = 0; channel < channels.size(); channel++) {
      for (int side = SENDS; side <= RECEIVES; side++) {
        Rows spilled = new Rows(End.WIDTH, 0);
        boolean keeping = false;
        for (int end = (int) channels.get(channel, HEAD + side);
            end != 0;
            end = following[end - 1]) {
          keeping |=
              pool.get(end - 1, End.KIND) > lastSpilled
                  || (following[end - 1] == 0 && awaitsReturn(end - 1));
          (keeping ? kept : spilled).add(pool, end - 1);
        }
        if (!spilled.isEmpty()) {
          overflow.append(channel(channel, side), spilled);
        }
      }
    }
    return kept;
  }

  /** Such a send stays in memory, where the news of its return can find it. */
  boolean awaitsReturn(int end) {
    return (pool.get(end, End.FLAGS) & End.BLOCKING) != 0 && pool.get(end, End.READY) == UNKNOWN;
  }

  private boolean fetch(int channel, int side) {
    if (channels.get(channel, NEXT + side) < channels.get(channel, LIMIT + side)) {
      return true;
    }
    if (channels.get(channel, EXHAUSTED + side) != 0) {
      return false;
    }
    returnTaken(channel, side);
    Rows head = overflow.head(channel(channel, side));
    channels.set(channel, FIRST + side, pool.size());
    channels.set(channel, NEXT + side, pool.size());
    pool.addAll(head);
    channels.set(channel, LIMIT + side, pool.size());
    channels.set(channel, EXHAUSTED + side, head.isEmpty() ? 1 : 0);
    return !head.isEmpty();
  }

  private void returnTaken(int channel, int side) {
    long taken = channels.get(channel, NEXT + side) - channels.get(channel, FIRST + side);
    if (taken > 0) {
      overflow.take(channel(channel, side), (int) taken);
    }
  }

  private Channel channel(int channel, int side) {
    return new Channel(
        (int) key(channel, SENDER),
        (int) key(channel, RECEIVER),
        key(channel, CONTEXT),
        key(channel, TAG),
        side == SENDS);
  }
}
