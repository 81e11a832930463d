package io.echogram.schemas;

/** The values of a trace's property {@code format} that analyses depend on. */
public final class TraceFormats {
  public static final String PAJE = "paje";

  /** JSON lines, or the same events on the input topic. Their ranks come in no order. */
  public static final String EVENTS = "json";

  /** The folder that the collector writes. */
  public static final String COLLECTOR = "collector";

  private TraceFormats() {}
}
