package io.echogram.analysis.predict;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The options of SimGrid's network model that a simulation ran with.
 *
 * @param weightS bytes: a flow's penalty is its route's latency, plus this over each link's
 *     bandwidth
 * @param tcpWindow bytes: no more is under way in one round trip
 * @param crossTraffic whether acknowledgements load the route back
 */
record SimGridSettings(
    SizeFactors latencyFactors,
    SizeFactors bandwidthFactors,
    double weightS,
    double tcpWindow,
    boolean crossTraffic,
    boolean defaultCollectives) {
  // The defaults of the model SMPI.
  private static final String SMPI_LATENCY =
      "65472:11.6436;15424:3.48845;9376:2.59299;5776:2.18796;3484:1.88101;1426:1.61075;732:1.9503;257:1.95341;0:2.01467";
  private static final String SMPI_BANDWIDTH =
      "65472:0.940694;15424:0.697866;9376:0.58729;5776:1.08739;3484:0.77493;1426:0.608902;732:0.341987;257:0.338112;0:0.812084";

  private record Defaults(String latencyFactors, String bandwidthFactors, double weightS) {}

  /**
   * @param command the simulation's, or nothing
   */
  static SimGridSettings of(String command) {
    Defaults model =
        switch (setting(command, "network/model").orElse("")) {
          case "SMPI" -> new Defaults(SMPI_LATENCY, SMPI_BANDWIDTH, 8775);
          case "LV08" -> new Defaults("13.01", "0.97", 20537);
          default -> new Defaults("1", "1", 0);
        };
    return new SimGridSettings(
        SizeFactors.parse(
            setting(command, "smpi/lat-factor|network/latency-factor")
                .orElse(model.latencyFactors)),
        SizeFactors.parse(
            setting(command, "smpi/bw-factor|network/bandwidth-factor")
                .orElse(model.bandwidthFactors)),
        number(command, "network/weight-S").orElse(model.weightS),
        number(command, "network/TCP-gamma").orElse(4194304.0),
        !setting(command, "network/crosstraffic").orElse("").matches("0|no|off|false"),
        setting(command, "smpi/(?:coll-selector|gather|scatter|reduce)")
            .orElse("default")
            .equals("default"));
  }

  private static Optional<Double> number(String command, String name) {
    return setting(command, name)
        .filter(text -> text.matches(SizeFactors.NUMBER))
        .map(Double::valueOf);
  }

  /** The last of a name wins. */
  private static Optional<String> setting(String command, String names) {
    return Pattern.compile("--cfg=(?:" + names + "):(\\S+)")
        .matcher(command)
        .results()
        .map(found -> found.group(1))
        .reduce((first, last) -> last);
  }
}
