package io.echogram.analysis.predict;

import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What SimGrid multiplies a platform's latency or bandwidth with, by the size of a message. */
record SizeFactors(NavigableMap<Long, Double> aboveSize) {

  // The defaults of its network models SMPI and LV08.
  private static final String SMPI_LATENCY =
      "65472:11.6436;15424:3.48845;9376:2.59299;5776:2.18796;3484:1.88101;1426:1.61075;732:1.9503;257:1.95341;0:2.01467";
  private static final String SMPI_BANDWIDTH =
      "65472:0.940694;15424:0.697866;9376:0.58729;5776:1.08739;3484:0.77493;1426:0.608902;732:0.341987;257:0.338112;0:0.812084";
  private static final String LV08_LATENCY = "13.01";
  private static final String LV08_BANDWIDTH = "0.97";

  /**
   * @param command the simulation's, or nothing
   */
  static SizeFactors ofLatency(String command) {
    return of(command, "smpi/lat-factor|network/latency-factor", SMPI_LATENCY, LV08_LATENCY);
  }

  static SizeFactors ofBandwidth(String command) {
    return of(command, "smpi/bw-factor|network/bandwidth-factor", SMPI_BANDWIDTH, LV08_BANDWIDTH);
  }

  double at(long bytes) {
    return Objects.requireNonNullElse(aboveSize.lowerEntry(bytes), aboveSize.firstEntry())
        .getValue();
  }

  boolean isNeutral() {
    return aboveSize.values().stream().allMatch(factor -> factor == 1);
  }

  private static SizeFactors of(String command, String settings, String smpi, String lv08) {
    String model = setting(command, "network/model").orElse("");
    return parse(
        setting(command, settings)
            .orElse(model.equals("SMPI") ? smpi : model.equals("LV08") ? lv08 : "1"));
  }

  /** The last of a name wins. */
  private static Optional<String> setting(String command, String names) {
    return Pattern.compile("--cfg=(?:" + names + "):(\\S+)")
        .matcher(command)
        .results()
        .map(found -> found.group(1))
        .reduce((first, last) -> last);
  }

  private static SizeFactors parse(String text) {
    NavigableMap<Long, Double> factors = new TreeMap<>();
    Pattern.compile("(?:(\\d{1,18}):)?(\\d+\\.?\\d*(?:e-?\\d{1,2})?)")
        .matcher(text)
        .results()
        .forEach(
            each ->
                factors.put(
                    each.group(1) == null ? 0 : Long.parseLong(each.group(1)),
                    Double.parseDouble(each.group(2))));
    factors.values().removeIf(factor -> factor <= 0);
    factors.putIfAbsent(0L, factors.isEmpty() ? 1 : factors.firstEntry().getValue());
    return new SizeFactors(factors);
  }
}
