package io.echogram.analysis.predict;

import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What SimGrid multiplies a platform's latency or bandwidth with, by the size of a message. */
record SizeFactors(NavigableMap<Long, Double> aboveSize) {

  static final String NUMBER = "\\d+\\.?\\d*(?:e-?\\d{1,2})?";

  double at(long bytes) {
    return Objects.requireNonNullElse(aboveSize.lowerEntry(bytes), aboveSize.firstEntry())
        .getValue();
  }

  boolean isNeutral() {
    return aboveSize.values().stream().allMatch(factor -> factor == 1);
  }

  static SizeFactors parse(String text) {
    NavigableMap<Long, Double> factors = new TreeMap<>();
    Pattern.compile("(?:(\\d{1,18}):)?(" + NUMBER + ")")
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
