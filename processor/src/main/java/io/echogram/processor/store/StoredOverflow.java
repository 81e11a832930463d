package io.echogram.processor.store;

import io.echogram.analysis.match.Channel;
import io.echogram.analysis.match.Overflow;
import io.echogram.analysis.measure.Cells;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Layout.End;
import io.echogram.schemas.rows.Packing;
import io.echogram.schemas.rows.Rows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Each channel's overflow as a head and a row of pages. The head has the oldest ends and the
 * numbers of the pages, so that nothing needs a seek: those crawl over the keys that a queue leaves
 * deleted.
 */
final class StoredOverflow implements Overflow {
  private static final int PAGE_ROWS = 128;

  /** A head is rewritten with every append, so it takes only a few. */
  private static final int APPENDED_ROWS = 16;

  /** About 15 MB. */
  private static final int MOST_HELD_ROWS = 80_000;

  private final Changes changes;
  private final Keys keys;
  private final RunState state;
  private final List<OverflowHeads> held = new ArrayList<>();

  /** Finds a group's place in that list. */
  private final Cells places = new Cells(4, List.of());

  private int heldRows;

  StoredOverflow(Changes changes, Keys keys, RunState state) {
    this.changes = changes;
    this.keys = keys;
    this.state = state;
  }

  /** The ends in any value of the overflow. */
  static Rows ends(byte[] value) {
    return Layout.ENDS.widen(Packing.unpack(value, OverflowHeads.headerBytes(value)));
  }

  @Override
  public long size(boolean sends) {
    return sends ? state.getSpilledSends() : state.getSpilledReceives();
  }

  @Override
  public Rows head(Channel channel) {
    return heads(channel).of(channel).ends;
  }

  @Override
  public void take(Channel channel, int count) {
    OverflowHeads.Head head = heads(channel).change(channel);
    Rows left = new Rows(End.WIDTH, head.ends.size() - count);
    for (int row = count; row < head.ends.size(); row++) {
      left.add(head.ends, row);
    }
    if (left.isEmpty() && head.next < head.limit) {
      byte[] key = keys.overflow(channel, head.next++);
      left = ends(Objects.requireNonNull(changes.get(key)));
      changes.put(key, null);
      heldRows += left.size();
    }
    head.ends = left;
    count(channel, -count);
  }

  @Override
  public void append(Channel channel, Rows ends) {
    OverflowHeads.Head head = heads(channel).change(channel);
    int from = 0;
    while (head.next == head.limit && head.ends.size() < APPENDED_ROWS && from < ends.size()) {
      head.ends.add(ends, from++);
      heldRows++;
    }
    for (; from < ends.size(); from += PAGE_ROWS) {
      byte[] packed = Packing.pack(ends, from, Math.min(ends.size(), from + PAGE_ROWS));
      changes.put(
          keys.overflow(channel, head.limit++),
          ByteBuffer.allocate(1 + packed.length).put((byte) 0).put(packed).array());
    }
    count(channel, ends.size());
  }

  @Override
  public List<Channel> sendsTo(int receiver) {
    return channels(keys.overflowSendsTo(receiver));
  }

  @Override
  public List<Channel> channels() {
    return channels(keys.overflow());
  }

  private List<Channel> channels(byte[] prefix) {
    List<Channel> channels = new ArrayList<>();
    changes
        .before()
        .scan(
            prefix,
            (key, value) -> {
              channels.addAll(OverflowHeads.channels(keys.channelOf(key), value));
              return true;
            });
    return channels;
  }

  @Override
  public void flush() {
    for (OverflowHeads heads : held) {
      if (heads.isChanged()) {
        changes.put(keys.overflow(heads.first(), 0), heads.toBytes());
      }
    }
    held.clear();
    places.clear();
    heldRows = 0;
  }

  private OverflowHeads heads(Channel channel) {
    if (heldRows > MOST_HELD_ROWS) {
      flush();
    }
    Channel first = OverflowHeads.firstOfGroup(channel);
    int place =
        places.at(
            first.sender() + (first.sends() ? 1 : 0),
            first.receiver(),
            first.context(),
            first.tag());
    if (place == held.size()) {
      held.add(new OverflowHeads(first, changes.get(keys.overflow(first, 0))));
      heldRows += 2 + held.get(place).rows();
    }
    return held.get(place);
  }

  private void count(Channel channel, int change) {
    if (channel.sends()) {
      state.setSpilledSends(state.getSpilledSends() + change);
    } else {
      state.setSpilledReceives(state.getSpilledReceives() + change);
    }
  }
}
