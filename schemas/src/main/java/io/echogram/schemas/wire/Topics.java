package io.echogram.schemas.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.schemas.BadInputException;
import java.net.URLEncoder;

/** The names of the topics under one prefix. */
public record Topics(String prefix) {
  public static final String DEFAULT_PREFIX = "echogram";

  /** Batches are far smaller; this leaves room for the worst trace. */
  public static final int LARGEST_RECORD_BYTES = 16 << 20;

  public Topics {
    if (!prefix.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,99}")) {
      throw new BadInputException(
          "the topic prefix '" + prefix + "' may hold only letters, digits, '.', '_' and '-'");
    }
  }

  /** Events from any program, in plain Avro. */
  public String input() {
    return prefix + ".input";
  }

  public String events() {
    return prefix + ".events";
  }

  public String messages() {
    return prefix + ".messages";
  }

  public String windows() {
    return prefix + ".windows";
  }

  public String runs() {
    return prefix + ".runs";
  }

  /** Records from the input and events topics that could not be used, as they came. */
  public String rejected() {
    return prefix + ".rejected";
  }

  /** The key on {@link #runs} of one partition's status. */
  public static String statusKey(String run, int partition) {
    return run + "/" + partition;
  }

  /** The key on {@link #runs} of an ingest's own word. */
  public static String claimKey(String run) {
    return run + "/ingest";
  }

  /** One of the keys above, for one of a run's several sources. */
  public static String ofSource(String key, String source) {
    return key + "#" + URLEncoder.encode(source, UTF_8);
  }

  /** The key on {@link #runs} of the latest refusal. */
  public static String refusalKey(String run) {
    return run + "/refused";
  }
}
