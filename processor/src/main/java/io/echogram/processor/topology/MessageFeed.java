package io.echogram.processor.topology;

import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.fact.Message;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.run.Catalog;
import io.echogram.schemas.avro.MessageBatch;
import io.echogram.schemas.rows.Rows;
import io.echogram.schemas.wire.AvroCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.io.Encoder;

/**
 * Writes messages as the {@link MessageBatch} records of the messages topic, straight from their
 * rows. Filling the generated class would box seven values a message, which took a fifth of the
 * processor's time.
 */
final class MessageFeed {
  /** With this, a record stays under the megabyte that consumers expect by default. */
  private static final int RECORD_ROWS = 16_384;

  private MessageFeed() {}

  static String key(String run, int partition, long number) {
    return run + "/" + partition + "/" + number;
  }

  static List<byte[]> records(
      String run, Rows messages, Catalog catalog, AvroCodec<MessageBatch> codec) {
    List<byte[]> records = new ArrayList<>();
    for (int row = 0; row < messages.size(); row += RECORD_ROWS) {
      int from = row;
      int to = Math.min(messages.size(), from + RECORD_ROWS);
      records.add(codec.encodeFields(out -> write(out, run, messages, from, to, catalog)));
    }
    return records;
  }

  private static void write(Encoder out, String run, Rows rows, int from, int to, Catalog catalog)
      throws IOException {
    Cells known = new Cells(1, List.of());
    int[] senders = number(rows, from, to, Message.SENDER, known);
    int[] receivers = number(rows, from, to, Message.RECEIVER, known);
    List<String> ranks = new ArrayList<>();
    for (int rank = 0; rank < known.size(); rank++) {
      ranks.add(catalog.containers().get(known.rows().id(rank, 0)).getName());
    }
    out.writeString(run);
    begin(out, ranks.size());
    for (String rank : ranks) {
      out.writeString(rank);
    }
    out.writeArrayEnd();
    integers(out, senders);
    integers(out, receivers);
    seconds(out, rows, from, to, Message.SENT);
    seconds(out, rows, from, to, Message.RECEIVED);
    optionals(out, rows, from, to, Message.BYTES);
    optionals(out, rows, from, to, Message.TAG);
    begin(out, to - from);
    for (int row = from; row < to; row++) {
      out.writeBoolean(Message.isCollective(rows, row));
    }
    out.writeArrayEnd();
  }

  /** Numbers the ranks of a column in the order they come, after those already known. */
  private static int[] number(Rows rows, int from, int to, int column, Cells known) {
    int[] numbers = new int[to - from];
    for (int row = from; row < to; row++) {
      numbers[row - from] = known.at(rows.get(row, column));
    }
    return numbers;
  }

  private static void integers(Encoder out, int[] values) throws IOException {
    begin(out, values.length);
    for (int value : values) {
      out.writeInt(value);
    }
    out.writeArrayEnd();
  }

  private static void seconds(Encoder out, Rows rows, int from, int to, int column)
      throws IOException {
    begin(out, to - from);
    for (int row = from; row < to; row++) {
      out.writeDouble(rows.get(row, column) / 1e9);
    }
    out.writeArrayEnd();
  }

  private static void optionals(Encoder out, Rows rows, int from, int to, int column)
      throws IOException {
    begin(out, to - from);
    for (int row = from; row < to; row++) {
      long value = rows.get(row, column);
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
