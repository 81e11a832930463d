package io.echogram.processor.topology;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.run.Catalog;
import io.echogram.schemas.avro.MessageBatch;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.wire.AvroCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.avro.io.Encoder;

/**
 * Writes messages as the {@link MessageBatch} records of the messages topic, straight from their
 * rows. Filling the generated class would box seven values a message, which took a fifth of the
 * processor's time.
 */
final class MessageFeed {
  /** With these, a record stays under the megabyte that consumers expect by default. */
  private static final int RECORD_ROWS = 16_384;

  private static final int RECORD_NAME_CHARS = 64 << 10;

  private MessageFeed() {}

  static String key(String run, int partition, long number) {
    return run + "/" + partition + "/" + number;
  }

  static List<byte[]> records(
      String run, Rows messages, Catalog catalog, AvroCodec<MessageBatch> codec) {
    List<byte[]> records = new ArrayList<>();
    for (int row = 0; row < messages.size(); ) {
      int from = row;
      int to = end(messages, from, catalog);
      row = to;
      records.add(codec.encodeFields(out -> write(out, run, messages, from, to, catalog)));
    }
    return records;
  }

  /** Where a record ends that begins at a row. */
  private static int end(Rows messages, int from, Catalog catalog) {
    BitSet named = new BitSet();
    MessageRow message = new MessageRow(messages);
    int to = from;
    for (int chars = 0;
        to < Math.min(messages.size(), from + RECORD_ROWS) && chars < RECORD_NAME_CHARS;
        to++) {
      chars +=
          name(message.at(to).sender(), named, catalog) + name(message.receiver(), named, catalog);
    }
    return to;
  }

  private static int name(int rank, BitSet named, Catalog catalog) {
    if (named.get(rank)) {
      return 0;
    }
    named.set(rank);
    return catalog.containers().get(rank).getName().length();
  }

  private static void write(Encoder out, String run, Rows rows, int from, int to, Catalog catalog)
      throws IOException {
    int count = to - from;
    int[] senders = new int[count];
    int[] receivers = new int[count];
    long[] sent = new long[count];
    long[] received = new long[count];
    long[] bytes = new long[count];
    long[] tags = new long[count];
    MessageRow message = new MessageRow(rows);
    for (int i = 0; i < count; i++) {
      message.at(from + i);
      senders[i] = message.sender();
      receivers[i] = message.receiver();
      sent[i] = message.sent();
      received[i] = message.received();
      bytes[i] = message.bytes();
      tags[i] = message.tag();
    }
    Cells known = new Cells(1, List.of());
    number(senders, known);
    number(receivers, known);
    out.writeString(run);
    begin(out, known.size());
    for (int rank = 0; rank < known.size(); rank++) {
      out.writeString(catalog.containers().get((int) known.get(rank, 0)).getName());
    }
    out.writeArrayEnd();
    integers(out, senders);
    integers(out, receivers);
    seconds(out, sent);
    seconds(out, received);
    optionals(out, bytes);
    optionals(out, tags);
    begin(out, count);
    for (int row = from; row < to; row++) {
      out.writeBoolean(message.at(row).isCollective());
    }
    out.writeArrayEnd();
  }

  /** Replaces ranks by numbers in the order they come, after those already known. */
  private static void number(int[] ranks, Cells known) {
    for (int i = 0; i < ranks.length; i++) {
      ranks[i] = known.at(ranks[i]);
    }
  }

  private static void integers(Encoder out, int[] values) throws IOException {
    begin(out, values.length);
    for (int value : values) {
      out.writeInt(value);
    }
    out.writeArrayEnd();
  }

  private static void seconds(Encoder out, long[] times) throws IOException {
    begin(out, times.length);
    for (long nanos : times) {
      out.writeDouble(nanos / 1e9);
    }
    out.writeArrayEnd();
  }

  private static void optionals(Encoder out, long[] values) throws IOException {
    begin(out, values.length);
    for (long value : values) {
      out.writeIndex(value == UNKNOWN ? 0 : 1);
      if (value != UNKNOWN) {
        out.writeLong(value);
      }
    }
    out.writeArrayEnd();
  }

  private static void begin(Encoder out, int items) throws IOException {
    out.writeArrayStart();
    out.setItemCount(items);
  }
}
