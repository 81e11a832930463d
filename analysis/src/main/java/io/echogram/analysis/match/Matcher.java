package io.echogram.analysis.match;

import static io.echogram.analysis.match.Queues.EMPTY;
import static io.echogram.analysis.match.Queues.RECEIVES;
import static io.echogram.analysis.match.Queues.SENDS;
import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import com.carrotsearch.hppc.IntArrayList;
import io.echogram.analysis.fact.Message;
import io.echogram.schemas.rows.Layout.End;
import io.echogram.schemas.rows.Rows;

/**
 * Pairs the ends of one batch: on each channel the k-th send with the k-th receive, whichever comes
 * first. A wildcard receive takes the earliest waiting send that fits.
 */
public final class Matcher {
  /**
   * What a batch leaves.
   *
   * @param hopeless ends that can no longer be matched, as rows of the unmatched
   * @param waiting the ends to carry to the next batch
   * @param sends how many of the batch's ends were sends
   * @param receives and how many receives
   * @param keyed whether any end was keyed
   */
  public record Result(
      Rows messages, Rows hopeless, Rows waiting, long sends, long receives, boolean keyed) {}

  /** A waiting end has its number of arrival above these bits of its KIND. */
  private static final int KIND_BITS = 2;

  private final Rows pool;
  private final Queues queues;
  private final Waits waits;
  private final Rows messages;
  private final Rows hopeless = new Rows(Message.WIDTH);
  private boolean wildcards;
  private long sends;
  private long receives;

  private Matcher(Rows pool, Overflow overflow, Waits waits, Rows messages) {
    this.pool = pool;
    this.queues = new Queues(pool, overflow);
    this.waits = waits;
    this.messages = messages;
  }

  /**
   * @param ends the batch, which is used up
   * @param seen how many ends came before it
   * @param waiting what the batch before left
   * @param mostWaiting how many ends may be carried before the older ones go to the overflow
   * @param messages empty, to be filled
   */
  public static Result match(
      Rows ends,
      long seen,
      Rows waiting,
      int mostWaiting,
      Overflow overflow,
      Waits waits,
      Rows messages) {
    int fresh = ends.size();
    ends.addAll(waiting);
    Matcher matcher = new Matcher(ends, overflow, waits, messages);
    for (int end = fresh; end < fresh + waiting.size(); end++) {
      matcher.queue(end);
    }
    for (int end = 0; end < fresh; end++) {
      matcher.accept(end, seen + end);
    }
    return new Result(
        matcher.messages,
        matcher.hopeless,
        matcher.queues.close(mostWaiting),
        matcher.sends,
        matcher.receives,
        matcher.queues.sawKeyed());
  }

  static int kind(long column) {
    return (int) (column & ((1 << KIND_BITS) - 1));
  }

  private void accept(int end, long number) {
    int kind = kind(pool.get(end, End.KIND));
    pool.set(end, End.KIND, number << KIND_BITS | kind);
    switch (kind) {
      case End.SEND -> send(end);
      case End.RECEIVE -> receive(end);
      case End.SEND_RETURNED -> sendReturned(end);
      default -> waits.receivesReturned(pool, end);
    }
  }

  private void queue(int end) {
    boolean send = kind(pool.get(end, End.KIND)) == End.SEND;
    wildcards |= !send && isWildcard(end);
    queues.add(queues.channelOf(end), send ? SENDS : RECEIVES, end);
  }

  private void send(int send) {
    sends++;
    if (pairById(send, SENDS)) {
      return;
    }
    int own = queues.channelOf(send);
    int channel = own;
    int receive = oldestReceive(own, send);
    for (int form = 1; wildcards && form < 4; form++) {
      int other =
          queues.find(
              (form & 1) != 0 ? NONE : pool.get(send, End.SENDER),
              pool.get(send, End.RECEIVER),
              pool.get(send, End.CONTEXT),
              (form & 2) != 0 ? UNKNOWN : pool.get(send, End.TAG));
      int candidate = other == EMPTY ? EMPTY : oldestReceive(other, send);
      if (isEarlier(candidate, receive)) {
        channel = other;
        receive = candidate;
      }
    }
    if (receive == EMPTY) {
      queues.add(own, SENDS, send);
    } else {
      queues.remove(channel, RECEIVES);
      pair(send, receive);
    }
  }

  /** A channel's sends come in time order, so a receive too early for one is so for the rest. */
  private int oldestReceive(int channel, int send) {
    int receive = queues.oldest(channel, RECEIVES);
    while (receive != EMPTY && isTooEarly(receive, send)) {
      queues.remove(channel, RECEIVES);
      Pairing.alone(pool, receive, hopeless);
      receive = queues.oldest(channel, RECEIVES);
    }
    return receive;
  }

  private void receive(int receive) {
    receives++;
    if (pairById(receive, RECEIVES)) {
      return;
    }
    int channel = isWildcard(receive) ? earliestFit(receive) : queues.channelOf(receive);
    int send = channel == EMPTY ? EMPTY : queues.oldest(channel, SENDS);
    for (long skip = pool.get(receive, End.FLAGS) >>> End.SKIP_SHIFT;
        skip > 0 && send != EMPTY && !isTooEarly(receive, send);
        skip--) {
      queues.remove(channel, SENDS);
      Pairing.alone(pool, send, hopeless);
      send = queues.oldest(channel, SENDS);
    }
    if (send == EMPTY) {
      queue(receive);
    } else if (isTooEarly(receive, send)) {
      Pairing.alone(pool, receive, hopeless);
    } else {
      queues.remove(channel, SENDS);
      pair(send, receive);
    }
  }

  /** Gives false if the end has no id. */
  private boolean pairById(int end, int side) {
    if ((pool.get(end, End.FLAGS) & End.IDENTIFIED) == 0) {
      return false;
    }
    int channel = queues.channelOf(end);
    int other =
        queues.takeFitting(channel, side == SENDS ? RECEIVES : SENDS, pool.get(end, End.TAG));
    if (other == EMPTY) {
      queues.add(channel, side, end);
    } else {
      pair(side == SENDS ? end : other, side == SENDS ? other : end);
    }
    return true;
  }

  private int earliestFit(int receive) {
    long sender = pool.get(receive, End.SENDER);
    long tag = pool.get(receive, End.TAG);
    long collective = pool.get(receive, End.FLAGS) & End.COLLECTIVE;
    IntArrayList channels = queues.channelsTo(pool.id(receive, End.RECEIVER));
    int best = EMPTY;
    int bestSend = EMPTY;
    for (int i = 0; i < channels.size(); i++) {
      int channel = channels.get(i);
      if ((sender == NONE || sender == queues.key(channel, Queues.SENDER))
          && (tag == UNKNOWN || tag == queues.key(channel, Queues.TAG))
          && pool.get(receive, End.CONTEXT) == queues.key(channel, Queues.CONTEXT)) {
        int send = queues.oldest(channel, SENDS);
        if (isEarlier(send, bestSend)
            && (pool.get(send, End.FLAGS) & End.COLLECTIVE) == collective) {
          best = channel;
          bestSend = send;
        }
      }
    }
    return best;
  }

  private void sendReturned(int news) {
    long number = pool.get(news, End.CALL);
    int send = queues.numbered(queues.channelOf(news), number);
    if (send != EMPTY && queues.awaitsReturn(send)) {
      pool.set(send, End.READY, pool.get(news, End.TIME));
    } else if (number != 0) {
      waits.sendReturned(number, pool.get(news, End.TIME));
    }
  }

  private void pair(int send, int receive) {
    Pairing.join(pool.array(), send * End.WIDTH, receive * End.WIDTH, messages);
    waits.paired(pool.array(), send * End.WIDTH, receive * End.WIDTH);
  }

  private boolean isWildcard(int receive) {
    return (pool.get(receive, End.FLAGS) & (End.KEYED | End.LITERAL)) == 0
        && (pool.get(receive, End.SENDER) == NONE || pool.get(receive, End.TAG) == UNKNOWN);
  }

  private boolean isTooEarly(int receive, int send) {
    return (pool.get(receive, End.FLAGS) & End.CAUSAL) != 0
        && pool.get(receive, End.TIME) < pool.get(send, End.TIME);
  }

  private boolean isEarlier(int end, int other) {
    return end != EMPTY && (other == EMPTY || pool.get(end, End.KIND) < pool.get(other, End.KIND));
  }
}
