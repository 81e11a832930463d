package io.echogram.processor.store;

import io.echogram.analysis.match.Channel;
import io.echogram.schemas.rows.Layout.End;
import io.echogram.schemas.rows.Packer;
import io.echogram.schemas.rows.Rows;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The oldest overflowed ends of 32 channels that differ only in their sender. They share a value of
 * the store, since an all-to-all would otherwise cost a read and a write for every end.
 *
 * <p>A value begins with a byte that counts its heads, which is 0 in a page. Each head has a byte
 * for its place in the group, a byte for its number of ends, and the numbers of its first page and
 * of the page after its last. The packed ends of all follow.
 */
final class OverflowHeads {
  /** One channel's. Its pages are numbered from {@code next} up to {@code limit}. */
  static final class Head {
    Rows ends = new Rows(End.WIDTH, 1);
    int next = 1;
    int limit = 1;
  }

  private static final int GROUP = 32;
  private static final int HEAD_BYTES = 10;

  private final @Nullable Head[] heads = new Head[GROUP];
  private final Channel first;
  private boolean changed;

  OverflowHeads(Channel first, byte @Nullable [] value) {
    this.first = first;
    if (value == null) {
      return;
    }
    Rows all = StoredOverflow.ends(value);
    ByteBuffer in = ByteBuffer.wrap(value);
    int row = 0;
    for (int left = in.get(); left > 0; left--) {
      Head head = new Head();
      heads[in.get()] = head;
      for (int end = row + Byte.toUnsignedInt(in.get()); row < end; row++) {
        head.ends.add(all, row);
      }
      head.next = in.getInt();
      head.limit = in.getInt();
    }
  }

  static Channel firstOfGroup(Channel channel) {
    return withSender(channel, channel.sender() & -GROUP);
  }

  static int headerBytes(byte[] value) {
    return 1 + value[0] * HEAD_BYTES;
  }

  /** The channels that have a head in a value. */
  static List<Channel> channels(Channel first, byte[] value) {
    List<Channel> channels = new ArrayList<>();
    for (int at = 1; at < headerBytes(value); at += HEAD_BYTES) {
      channels.add(withSender(first, first.sender() + value[at]));
    }
    return channels;
  }

  Channel first() {
    return first;
  }

  Head of(Channel channel) {
    int place = channel.sender() & (GROUP - 1);
    Head head = heads[place];
    if (head == null) {
      head = new Head();
      heads[place] = head;
    }
    return head;
  }

  /** As {@link #of}, for a head that the caller is about to change. */
  Head change(Channel channel) {
    changed = true;
    return of(channel);
  }

  boolean isChanged() {
    return changed;
  }

  int rows() {
    int rows = 0;
    for (Head head : heads) {
      rows += head == null ? 0 : head.ends.size();
    }
    return rows;
  }

  /** Null if no end is left. */
  byte @Nullable [] toBytes() {
    ByteBuffer header = ByteBuffer.allocate(GROUP * HEAD_BYTES);
    Packer packer = new Packer(End.WIDTH, rows());
    for (int place = 0; place < GROUP; place++) {
      Head head = heads[place];
      if (head != null && !head.ends.isEmpty()) {
        header.put((byte) place).put((byte) head.ends.size()).putInt(head.next).putInt(head.limit);
        for (int row = 0; row < head.ends.size(); row++) {
          packer.add(head.ends.array(), row * End.WIDTH);
        }
      }
    }
    if (packer.isEmpty()) {
      return null;
    }
    byte[] packed = packer.take();
    return ByteBuffer.allocate(1 + header.position() + packed.length)
        .put((byte) (header.position() / HEAD_BYTES))
        .put(header.flip())
        .put(packed)
        .array();
  }

  private static Channel withSender(Channel channel, int sender) {
    return new Channel(
        sender, channel.receiver(), channel.context(), channel.tag(), channel.sends());
  }
}
