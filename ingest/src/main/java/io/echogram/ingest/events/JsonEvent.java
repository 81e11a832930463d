package io.echogram.ingest.events;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.echogram.schemas.avro.EventType;
import io.echogram.schemas.avro.InputEvent;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Consumer;

/** Reads the event on one line of JSON. */
final class JsonEvent {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          // Python writes NaN, and the message should name its field.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  private JsonEvent() {}

  /**
   * @param unknown told the name of each field that no event has
   * @param fractional told a time as it is written, if rounding loses more than a float's error
   * @throws JsonParseException with the cause as its original message
   */
  static InputEvent parse(String line, Consumer<String> unknown, Consumer<String> fractional)
      throws IOException {
    try (JsonParser in = JSON.createParser(line)) {
      require(in.nextToken() == JsonToken.START_OBJECT, "the line is not a JSON object");
      InputEvent event = new InputEvent();
      boolean timed = false;
      while (in.nextToken() == JsonToken.FIELD_NAME) {
        String field = in.currentName().toLowerCase(Locale.ROOT);
        if (in.nextToken() != JsonToken.VALUE_NULL) {
          read(field, in, event, unknown);
          if (field.equals("time_ns")) {
            timed = true;
            if (in.currentToken() == JsonToken.VALUE_NUMBER_FLOAT
                && hasFraction(in.getDoubleValue())) {
              fractional.accept(in.getText());
            }
          }
        }
      }
      require(in.nextToken() == null, "the line goes on after its object");
      require(event.getType() != null, "the field 'type' is missing");
      require(timed, "the field 'time_ns' is missing");
      String fault = Events.fault(event);
      require(fault == null, String.valueOf(fault));
      return event;
    }
  }

  private static void read(String field, JsonParser in, InputEvent event, Consumer<String> unknown)
      throws IOException {
    switch (field) {
      case "type" -> event.setType(type(text(in)));
      case "time_ns" -> event.setTimeNs(whole(in, RoundingMode.HALF_UP));
      case "rank" -> event.setRank(text(in));
      case "function" -> event.setFunction(text(in));
      case "peer" -> event.setPeer(text(in));
      case "bytes" -> event.setBytes(whole(in, RoundingMode.UNNECESSARY));
      case "tag" -> event.setTag(whole(in, RoundingMode.UNNECESSARY));
      case "id" -> event.setId(text(in));
      case "name" -> event.setName(text(in));
      case "value" -> event.setValue(number(in).getDoubleValue());
      default -> {
        unknown.accept(field);
        in.skipChildren();
      }
    }
  }

  private static boolean hasFraction(double time) {
    return Math.abs(time - Math.rint(time)) > 1e-14 * Math.abs(time);
  }

  private static EventType type(String word) throws JsonParseException {
    try {
      return EventType.valueOf(word.toLowerCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new JsonParseException(
          "the type '" + word + "' is not one of " + Arrays.toString(EventType.values()));
    }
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
}
