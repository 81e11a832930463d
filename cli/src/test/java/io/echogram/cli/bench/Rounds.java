package io.echogram.cli.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Runs trials in turns, each round beginning with the next, so that neither a machine that drifts
 * nor what ran just before favours one.
 */
final class Rounds<T> {
  interface Trial<T> {
    T run(int round) throws IOException, InterruptedException;
  }

  /** By trial, then by round. */
  private final List<List<T>> results = new ArrayList<>();

  Rounds(int rounds, List<Trial<T>> trials) throws IOException, InterruptedException {
    trials.forEach(trial -> results.add(new ArrayList<>()));
    for (int round = 0; round < rounds; round++) {
      for (int turn = 0; turn < trials.size(); turn++) {
        int trial = (round + turn) % trials.size();
        results.get(trial).add(trials.get(trial).run(round));
      }
    }
  }

  List<List<T>> results() {
    return results;
  }

  double median(int trial, ToDoubleFunction<T> figure) {
    return Timing.percentile(results.get(trial).stream().map(figure::applyAsDouble).toList(), 50);
  }

  /** The median of the rounds' ratios, and the range that holds the true one 19 times in 20. */
  String ratio(int trial, int peer, ToDoubleFunction<T> figure) {
    List<Double> ratios =
        IntStream.range(0, results.get(trial).size())
            .mapToObj(
                round ->
                    figure.applyAsDouble(results.get(trial).get(round))
                        / figure.applyAsDouble(results.get(peer).get(round)))
            .sorted()
            .toList();
    // The sign test, by the normal approximation. Of few rounds, that is all of them.
    int outside =
        Math.max(0, (int) Math.round(ratios.size() / 2.0 - 0.98 * Math.sqrt(ratios.size())) - 1);
    return String.format(
        Locale.ROOT,
        "**%.3f times** (%.3f to %.3f, of %d rounds)",
        Timing.percentile(ratios, 50),
        ratios.get(outside),
        ratios.get(ratios.size() - 1 - outside),
        ratios.size());
  }
}
