package io.echogram.schemas.wire;

import static java.util.Objects.requireNonNull;

import io.echogram.schemas.avro.Definitions;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.InputBatch;
import io.echogram.schemas.avro.LinkWindow;
import io.echogram.schemas.avro.MessageBatch;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.RunStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The schema ids used without an outside registry, and always in the state stores. */
public final class BuiltInRegistry implements Registry {
  /**
   * One version of one schema.
   *
   * @param topic where it is published; null for those that only the stores hold
   */
  public record Entry(int id, Schema schema, @Nullable Function<Topics, String> topic) {}

  /**
   * Stored records carry these ids, so the list only grows. To change a schema, keep its released
   * text as a resource under the old id, and append the new one.
   */
  public static final List<Entry> ENTRIES =
      List.of(
          new Entry(1, released("1-EventBatch"), Topics::events),
          new Entry(2, MessageBatch.getClassSchema(), Topics::messages),
          new Entry(3, LinkWindow.getClassSchema(), Topics::windows),
          new Entry(4, RunStatus.getClassSchema(), Topics::runs),
          new Entry(5, released("5-RunState"), null),
          new Entry(6, released("6-Definitions"), null),
          new Entry(7, InputBatch.getClassSchema(), Topics::input),
          new Entry(8, released("8-EventBatch"), Topics::events),
          new Entry(9, released("9-RunState"), null),
          new Entry(10, released("10-Definitions"), null),
          new Entry(11, EventBatch.getClassSchema(), Topics::events),
          new Entry(12, Definitions.getClassSchema(), null),
          new Entry(13, RunState.getClassSchema(), null));

  @Override
  public int register(String subject, Schema schema) {
    return ENTRIES.stream().filter(e -> e.schema().equals(schema)).findFirst().orElseThrow().id();
  }

  @Override
  public Optional<Schema> lookUp(int id) {
    return ENTRIES.stream().filter(entry -> entry.id() == id).map(Entry::schema).findFirst();
  }

  private static Schema released(String name) {
    try (InputStream in =
        requireNonNull(BuiltInRegistry.class.getResourceAsStream(name + ".avsc"))) {
      return new Schema.Parser().parse(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
