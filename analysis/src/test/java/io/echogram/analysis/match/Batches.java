package io.echogram.analysis.match;

import io.echogram.analysis.fact.Message;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.Layout.End;
import io.echogram.schemas.rows.Rows;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Gives ends to the matcher and the waits batch after batch, with maps in the place of the disk.
 */
public final class Batches implements Overflow, Parking {
  public final Rows messages = new Rows(Message.WIDTH);
  public final FoundWaits found = new FoundWaits();

  private final Map<Channel, Rows> overflow = new LinkedHashMap<>();
  private final Map<List<Long>, Rows> parked = new HashMap<>();
  private final int mostCarried;
  private Rows waiting = new Rows(End.WIDTH);
  private Rows open = new Rows(Waits.OPEN_WIDTH);
  private long seen;

  public Batches(int mostCarried) {
    this.mostCarried = mostCarried;
  }

  public static long[] end(int kind, int sender, int receiver, long tag, long time) {
    long[] end = new long[End.WIDTH];
    Arrays.fill(end, Values.UNKNOWN);
    end[End.TYPE] = end[End.SITE] = end[End.LABEL] = end[End.EXCUSE] = Values.NONE;
    end[End.CALL] = end[End.CONTEXT] = end[End.FLAGS] = end[End.LINE] = 0;
    end[End.KIND] = kind;
    end[End.SENDER] = sender;
    end[End.RECEIVER] = receiver;
    end[End.TAG] = tag;
    end[End.TIME] = time;
    return end;
  }

  public void add(List<long[]> ends, boolean last) {
    Rows batch = new Rows(End.WIDTH);
    ends.forEach(batch::add);
    Waits waits = new Waits(open, Waits.newTable(), this, Integer::compare, found);
    Matcher.Result result =
        Matcher.match(batch, seen, waiting, mostCarried, this, waits, new Rows(Message.WIDTH));
    seen += ends.size();
    waiting = result.waiting();
    messages.addAll(result.messages());
    open = waits.close(mostCarried, last);
  }

  /** Some columns of each row. */
  static List<List<Long>> columns(Rows rows, int... columns) {
    return IntStream.range(0, rows.size())
        .mapToObj(row -> IntStream.of(columns).mapToObj(column -> rows.get(row, column)).toList())
        .toList();
  }

  @Override
  public long size(boolean sends) {
    return overflow.keySet().stream()
        .filter(channel -> channel.sends() == sends)
        .mapToLong(channel -> head(channel).size())
        .sum();
  }

  @Override
  public Rows head(Channel channel) {
    return from(overflow.getOrDefault(channel, new Rows(End.WIDTH)), 0);
  }

  @Override
  public void take(Channel channel, int count) {
    overflow.put(channel, from(head(channel), count));
    overflow.values().removeIf(rows -> rows.size() == 0);
  }

  @Override
  public Rows take(long group, long page) {
    return parked.remove(List.of(group, page));
  }

  @Override
  public void append(Channel channel, Rows ends) {
    overflow.computeIfAbsent(channel, first -> new Rows(End.WIDTH)).addAll(ends);
  }

  @Override
  public List<Channel> sendsTo(int receiver) {
    return channels().stream()
        .filter(channel -> channel.sends() && channel.receiver() == receiver)
        .toList();
  }

  @Override
  public List<Channel> channels() {
    return List.copyOf(overflow.keySet());
  }

  @Override
  public void flush() {}

  @Override
  public void put(long group, long page, Rows rows) {
    parked.put(List.of(group, page), rows);
  }

  private static Rows from(Rows rows, int first) {
    Rows rest = new Rows(rows.width());
    IntStream.range(first, rows.size()).forEach(row -> rest.add(rows, row));
    return rest;
  }
}
