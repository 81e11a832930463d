package io.echogram.ingest.events;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.echogram.schemas.avro.EventType;
import io.echogram.schemas.avro.InputEvent;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the event on each line of JSON. Making a parser costs as much as parsing a line, so one
 * serves until a line is bad. Its input seems to end with each line.
 */
final class JsonEventParser {
  private enum Field {
    TYPE,
    TIME_NS,
    RANK,
    FUNCTION,
    PEER,
    BYTES,
    TAG,
    ID,
    NAME,
    VALUE
  }

  private static final Map<String, Field> FIELDS = byName(Field.values());
  private static final Map<String, EventType> TYPES = byName(EventType.values());

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          // Python writes NaN, and the message should name its field.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  private final Consumer<String> unknown;
  private final Consumer<String> fractional;
  private final OutputStream nowhere = OutputStream.nullOutputStream();
  private final Line line = new Line();
  private @Nullable JsonParser parser;

  /**
   * @param unknown told the name of each field that no event has
   * @param fractional told a time as it is written, if rounding loses more than a float's error
   */
  JsonEventParser(Consumer<String> unknown, Consumer<String> fractional) {
    this.unknown = unknown;
    this.fractional = fractional;
  }

  /**
   * Takes a line of valid UTF-8 that does not end in a blank.
   *
   * @throws JsonParseException with the cause as its original message
   */
  InputEvent parse(byte[] bytes, int from, int to) throws IOException {
    line.show(bytes, from, to);
    JsonParser in = parser == null ? JSON.createParser(line) : parser;
    parser = null;
    require(in.nextToken() == JsonToken.START_OBJECT, "the line is not a JSON object");
    InputEvent event = new InputEvent();
    boolean timed = false;
    int seen = 0;
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      Field field = inAnyCase(FIELDS, name);
      boolean given = in.nextToken() != JsonToken.VALUE_NULL;
      if (field != null && (seen & 1 << field.ordinal()) != 0) {
        throw new JsonParseException("the field '" + name + "' is given twice");
      } else if (field != null) {
        seen |= 1 << field.ordinal();
        timed |= given && field == Field.TIME_NS;
        if (given) {
          read(field, in, event);
        }
      } else if (given) {
        unknown.accept(name.toLowerCase(Locale.ROOT));
        in.skipChildren();
      }
    }
    require(
        in.releaseBuffered(nowhere) + line.available() == 0, "the line goes on after its object");
    parser = in;
    require(event.getType() != null, "the field 'type' is missing");
    require(timed, "the field 'time_ns' is missing");
    String fault = Events.fault(event);
    if (fault != null) {
      throw new JsonParseException(fault);
    }
    return event;
  }

  private void read(Field field, JsonParser in, InputEvent event) throws IOException {
    switch (field) {
      case TYPE -> event.setType(type(text(in)));
      case TIME_NS -> event.setTimeNs(time(in));
      case RANK -> event.setRank(text(in));
      case FUNCTION -> event.setFunction(text(in));
      case PEER -> event.setPeer(text(in));
      case BYTES -> event.setBytes(whole(in, RoundingMode.UNNECESSARY));
      case TAG -> event.setTag(whole(in, RoundingMode.UNNECESSARY));
      case ID -> event.setId(text(in));
      case NAME -> event.setName(text(in));
      case VALUE -> event.setValue(number(in).getDoubleValue());
    }
  }

  private long time(JsonParser in) throws IOException {
    long time = whole(in, RoundingMode.HALF_UP);
    if (in.currentToken() == JsonToken.VALUE_NUMBER_FLOAT && hasFraction(in.getDoubleValue())) {
      fractional.accept(in.getText());
    }
    return time;
  }

  private static boolean hasFraction(double time) {
    return Math.abs(time - Math.rint(time)) > 1e-14 * Math.abs(time);
  }

  private static EventType type(String word) throws JsonParseException {
    EventType type = inAnyCase(TYPES, word);
    if (type == null) {
      throw new JsonParseException(
          "the type '" + word + "' is not one of " + Arrays.toString(EventType.values()));
    }
    return type;
  }

  private static <T extends Enum<T>> Map<String, T> byName(T[] constants) {
    return Stream.of(constants)
        .collect(toMap(each -> each.name().toLowerCase(Locale.ROOT).intern(), each -> each));
  }

  private static <T> @Nullable T inAnyCase(Map<String, T> known, String word) {
    T found = known.get(word);
    return found != null ? found : known.get(word.toLowerCase(Locale.ROOT));
  }

  /** Programs often number their ranks, so a number is taken as a name. */
  private static String text(JsonParser in) throws IOException {
    if (in.currentToken() != JsonToken.VALUE_STRING && !in.currentToken().isNumeric()) {
      throw new JsonParseException("'" + in.currentName() + "' is neither text nor a number");
    }
    return in.getText();
  }

  private static JsonParser number(JsonParser in) throws IOException {
    if (!in.currentToken().isNumeric()) {
      throw new JsonParseException("'" + in.currentName() + "' is not a number");
    } else if (in.isNaN()) {
      throw new JsonParseException(
          "'" + in.currentName() + "' is " + in.getText() + ", and not a finite number");
    }
    return in;
  }

  private static long whole(JsonParser in, RoundingMode rounding) throws IOException {
    if (number(in).currentToken() == JsonToken.VALUE_NUMBER_INT) {
      return in.getLongValue();
    }
    // Rounding a number with a huge exponent would take minutes.
    double size = Math.abs(Double.parseDouble(in.getText()));
    try {
      return size < 1e-9
          ? 0
          : (size > 1e19 ? new BigDecimal("1e19") : new BigDecimal(in.getText()))
              .setScale(0, rounding)
              .longValueExact();
    } catch (ArithmeticException e) {
      throw new JsonParseException(
          "'" + in.currentName() + "' is not a whole number, or is too large");
    }
  }

  private static void require(boolean holds, String otherwise) throws JsonParseException {
    if (!holds) {
      throw new JsonParseException(otherwise);
    }
  }

  private static final class Line extends ByteArrayInputStream {
    Line() {
      super(new byte[0]);
    }

    void show(byte[] bytes, int from, int to) {
      buf = bytes;
      pos = from;
      count = to;
    }
  }
}
