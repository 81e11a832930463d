package io.echogram.schemas;

/** The values of a trace's property {@code format} that analyses depend on. */
public final class TraceFormats {
  public static final String OTF2 = "otf2";
  public static final String PAJE = "paje";

  /** JSON lines, or the same events on the input topic. Their ranks come in no order. */
  public static final String EVENTS = "json";

  /** The folder that the collector writes. */
  public static final String COLLECTOR = "collector";

  /** The key of a property that a run has if it was recorded with the checks on. */
  public static final String CHECKED = "checked";

  /** Likewise, if it was read with a SimGrid platform. */
  public static final String PLATFORM = "platform";

  /** Likewise, of a simulation whose trace has the collector's records. */
  public static final String COLLECTED = "collected";

  private TraceFormats() {}
}
