package io.echogram.analysis.match;

import io.echogram.schemas.rows.Layout.End;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;

/**
 * Pairs, at the end of a run, the ends that could not find each other because only one has an id.
 * Until then, a partner with that id might still have come. So it does those that were hidden
 * behind ends with their id and other tags.
 */
public final class LooseIds {
  private static final int[] CHANNEL = {End.SENDER, End.RECEIVER, End.TAG};

  private LooseIds() {}

  /**
   * Gives the ends that are still alone.
   *
   * @param messages where to add the pairs
   */
  public static Rows pair(Rows waiting, Overflow overflow, Waits waits, Rows messages) {
    Rows ends = new Rows(End.WIDTH);
    for (Channel channel : overflow.channels()) {
      for (Rows head = overflow.head(channel); !head.isEmpty(); head = overflow.head(channel)) {
        ends.addAll(head);
        overflow.take(channel, head.size());
      }
    }
    ends.addAll(waiting);
    Rows alone = new Rows(End.WIDTH);
    int[] order = ends.order(End.SENDER, End.RECEIVER, End.TAG, End.TIME, End.KIND);
    for (int from = 0, to = 0; from < order.length; from = to) {
      Deque<Integer> sends = new ArrayDeque<>();
      Deque<Integer> receives = new ArrayDeque<>();
      for (; to < order.length && ends.compare(order[from], order[to], CHANNEL) == 0; to++) {
        (Matcher.kind(ends.get(order[to], End.KIND)) == End.SEND ? sends : receives).add(order[to]);
      }
      while (!sends.isEmpty() && !receives.isEmpty()) {
        int send = sends.getFirst();
        int receive = receives.getFirst();
        boolean both =
            (ends.get(send, End.FLAGS) & ends.get(receive, End.FLAGS) & End.IDENTIFIED) != 0;
        if (both && ends.get(send, End.CONTEXT) != ends.get(receive, End.CONTEXT)) {
          alone.add(
              ends,
              (ends.get(send, End.TIME) <= ends.get(receive, End.TIME) ? sends : receives)
                  .remove());
        } else {
          ends.set(send, End.FLAGS, ends.get(send, End.FLAGS) | (both ? 0 : End.LOOSE));
          Pairing.join(
              ends.array(), sends.remove() * End.WIDTH, receives.remove() * End.WIDTH, messages);
          waits.paired(ends.array(), send * End.WIDTH, receive * End.WIDTH);
        }
      }
      Stream.concat(sends.stream(), receives.stream()).forEach(end -> alone.add(ends, end));
    }
    return alone;
  }
}
