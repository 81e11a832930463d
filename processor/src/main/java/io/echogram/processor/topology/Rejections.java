package io.echogram.processor.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.schemas.PlainText;
import io.echogram.schemas.wire.Topics;
import java.util.Arrays;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.slf4j.LoggerFactory;

/** Makes the records of the rejected topic. */
final class Rejections {
  /** The header of a rejection on its way from the input stage, which holds its key. */
  static final String ORIGIN = "origin";

  private Rejections() {}

  /** The key is where the record was, as {@code PARTITION@OFFSET} after a prefix. */
  static Record<String, byte[]> of(
      Record<byte[], byte[]> record,
      RuntimeException cause,
      String prefix,
      ProcessorContext<?, ?> context) {
    String origin =
        prefix + context.recordMetadata().map(at -> at.partition() + "@" + at.offset()).orElse("");
    LoggerFactory.getLogger(Rejections.class)
        .warn("set aside the record at {}: {}", origin, PlainText.of(cause.toString()));
    // With its header, the largest record would not fit the topic, and would stop the processor.
    byte[] value = record.value();
    if (value != null && value.length > Topics.LARGEST_RECORD_BYTES / 2) {
      value = Arrays.copyOf(value, Topics.LARGEST_RECORD_BYTES / 2);
    }
    Record<String, byte[]> kept = new Record<>(origin, value, context.currentSystemTimeMs());
    kept.headers().add("reason", String.valueOf(cause.getMessage()).getBytes(UTF_8));
    return kept;
  }
}
