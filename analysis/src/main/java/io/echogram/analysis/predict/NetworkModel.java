package io.echogram.analysis.predict;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.network.Routes;
import io.echogram.analysis.replay.MessageSurvey;
import io.echogram.analysis.replay.QuickestTransfers;
import io.echogram.analysis.replay.QuickestTransfers.Sample;
import io.echogram.analysis.replay.ReplayEvent;
import io.echogram.analysis.replay.ReplayedParticipant;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.RecorderKind.Feature;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.CollectiveRow;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The network that a run had, as its quickest transfers show it: a latency, and a time for each
 * byte. Times are nanoseconds.
 */
final class NetworkModel {

  /**
   * Where all transfers have one size, larger ones are taken to be all bandwidth, and smaller ones
   * all latency.
   */
  private static final long LARGE_BYTES = 16 << 10;

  /** A smaller transfer says nothing of the bandwidth. */
  private static final long TELLING_BYTES = 1024;

  /** See {@link Feature#SIMULATION}. */
  final boolean simulated;

  final SimGridSettings settings;

  private final SizeFactors latencyFactors;
  private final SizeFactors bandwidthFactors;

  private final @Nullable Sample[] leastBySize = new Sample[Long.SIZE + 1];
  private boolean unsized;
  private boolean guessed;
  private double latency;
  private double perByte;

  /** No latency is longer than this. */
  private double quickestCollective = Double.POSITIVE_INFINITY;

  private NetworkModel(RunView run) {
    Catalog names = run.catalog();
    simulated = names.records(Feature.SIMULATION);
    settings = SimGridSettings.of(simulated ? names.properties().getOrDefault("command", "") : "");
    latencyFactors = settings.latencyFactors();
    bandwidthFactors = settings.bandwidthFactors();
    QuickestTransfers messages = MessageSurvey.of(run).quickest();
    unsized = messages.hasUnsized();
    boolean noMessages = messages.samples().isEmpty();
    QuickestTransfers all = new QuickestTransfers();
    messages.samples().forEach(sample -> all.add(sample.bytes(), Math.round(sample.time())));
    run.forEach(
        Fact.COLLECTIVES,
        Query.ALL,
        CollectiveRow::new,
        call -> {
          long bytes = Math.max(call.sentBytes(), call.receivedBytes());
          unsized =
              unsized
                  || (bytes == Values.UNKNOWN && !names.operation(call.operation()).isBarrier());
          if (call.isSynchronising() && call.end() > call.start()) {
            quickestCollective = Math.min(quickestCollective, (double) (call.end() - call.start()));
          }
          if (noMessages && call.isSynchronising() && call.end() > call.start()) {
            // Whatever the algorithm, the last to enter has about one message to wait for.
            all.add(bytes, call.end() - call.start());
          } else if (bytes >= ReplayedParticipant.LARGE_BYTES
              && call.root() != Values.NONE
              && call.root() != call.rank()
              && names.operation(call.operation()).isRootedInBlocks()) {
            all.add(bytes, call.end() - call.start());
          }
        });
    guessed = noMessages;
    fit(all.samples(), noMessages ? Double.NaN : platformLatency(run));
  }

  static NetworkModel of(RunView run) {
    return run.once(NetworkModel.class, NetworkModel::new);
  }

  /** The steps of a tree over so many ranks. */
  static int steps(int members) {
    return Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(members - 1));
  }

  /** Whether the transfer that an event completes may be large enough to hold others up. */
  static boolean canCompete(ReplayEvent completion) {
    if (completion.kind == ReplayEvent.Kind.LEFT) {
      return completion.participant().bytes >= TELLING_BYTES
          && !completion.participant().call.isOnFile();
    }
    return completion.message().bytes() >= TELLING_BYTES
        || completion.message().bytes() == Values.UNKNOWN;
  }

  boolean hasUnsized() {
    return unsized;
  }

  /** Whether latency and bandwidth cannot be told apart, or come from collectives alone. */
  boolean isGuessed() {
    return guessed;
  }

  boolean hasFactors() {
    return !latencyFactors.isNeutral() || !bandwidthFactors.isNeutral();
  }

  /** The least that a message of this size takes. */
  double least(long bytes) {
    // Most runs have few sizes, and each transfer is asked about several times.
    Sample known = leastBySize[QuickestTransfers.sizeClass(bytes)];
    if (known == null || known.bytes() != bytes) {
      known = new Sample(bytes, latencyFactors.at(bytes) * latency + perByte * weight(bytes));
      leastBySize[QuickestTransfers.sizeClass(bytes)] = known;
    }
    return known.time();
  }

  /** The part of a message's time before its data flows. */
  double latency(long bytes, Change change) {
    return latencyFactors.at(bytes) * (Double.isNaN(change.latency()) ? latency : change.latency());
  }

  /** The least time for which its data flows. */
  double flowing(long bytes) {
    return perByte * weight(bytes);
  }

  /** As {@link #flowing}, but half of that where the run cannot tell it from latency. */
  double leastFlowing(long bytes) {
    return flowing(bytes) / (guessed ? 2 : 1);
  }

  /** What another bandwidth makes of a time in which data flows. */
  double changedFlowing(double time, Change change) {
    return perByte > 0 ? time * 1e9 / (perByte * change.bandwidth()) : time;
  }

  /** What becomes of the recorded time of an event's message or collective. */
  double changed(ReplayEvent event, double time, Change change) {
    if (!change.altersNetwork()) {
      return change.idealNetwork() ? 0 : time;
    }
    if (event.kind != ReplayEvent.Kind.JOIN && event.kind != ReplayEvent.Kind.LEFT) {
      return message(time, event.message().bytes(), change);
    }
    ReplayedParticipant own = event.participant();
    if (own.hasLargeBlocks()) {
      return message(time, own.root() == own.join.rank ? own.stepBytes() : own.bytes, change);
    }
    return collective(time, own.stepBytes(), own.collective().size(), change);
  }

  /**
   * What becomes of a message's recorded time. Whatever it took beyond the least, such as on a
   * shared link, stays in proportion if the bandwidth decides it.
   */
  private double message(double time, long bytes, Change change) {
    double lag = Math.min(time, latencyFactors.at(bytes) * latency);
    double flow = flowing(bytes);
    double sharing = flow > lag ? Math.max(1, (time - lag) / flow) : 1;
    double rest = flow > lag ? 0 : Math.max(0, time - lag - flow);
    return (Double.isNaN(change.latency())
            ? lag + rest
            : latencyFactors.at(bytes) * change.latency())
        + (Double.isNaN(change.bandwidth())
            ? time - lag - rest
            : sharing * weight(bytes) * 1e9 / change.bandwidth());
  }

  /** A collective changes as a message of the size of its steps does, whatever its algorithm. */
  private double collective(double time, long bytes, int members, Change change) {
    double step = least(bytes);
    return members < 2
        ? time
        : step > 0
            ? time * message(step, bytes, change) / step
            : steps(members) * message(0, bytes, change);
  }

  private double weight(long bytes) {
    return (double) Math.max(0, bytes) / bandwidthFactors.at(bytes);
  }

  /** That of the quickest route; NaN without a platform. */
  private static double platformLatency(RunView run) {
    return 1e9 * new Routes(run).leastLatency();
  }

  /**
   * The line through two of the samples that has none below it, and comes closest to all. Sizes
   * that are too alike give none.
   */
  private void fit(List<Sample> samples, double known) {
    // Large transfers alone can make contention look like latency.
    boolean hasSmall = !samples.isEmpty() && samples.get(0).bytes() < LARGE_BYTES;
    guessed |= !hasSmall && Double.isNaN(known);
    double best = -1;
    for (int small = 0; small < samples.size(); small++) {
      for (int large = small + 1; large < samples.size(); large++) {
        Sample a = samples.get(small);
        Sample b = samples.get(large);
        double determinant =
            latencyFactors.at(a.bytes()) * weight(b.bytes())
                - latencyFactors.at(b.bytes()) * weight(a.bytes());
        double lag = (a.time() * weight(b.bytes()) - b.time() * weight(a.bytes())) / determinant;
        double slope =
            (latencyFactors.at(a.bytes()) * b.time() - latencyFactors.at(b.bytes()) * a.time())
                / determinant;
        double[] ratios =
            samples.stream()
                .mapToDouble(
                    each ->
                        (latencyFactors.at(each.bytes()) * lag + slope * weight(each.bytes()))
                            / Math.max(1, each.time()))
                .toArray();
        if (b.bytes() >= TELLING_BYTES
            && lag >= 0
            && (hasSmall || lag <= quickestCollective)
            && slope >= 0
            && Arrays.stream(ratios).allMatch(ratio -> ratio < 1.01)
            && Arrays.stream(ratios).sum() > best) {
          best = Arrays.stream(ratios).sum();
          latency = lag;
          perByte = slope;
        }
      }
    }
    if (best < 0 && !samples.isEmpty()) {
      guessed = Double.isNaN(known);
      if (!guessed) {
        latency = known;
        perByte =
            Math.max(
                0,
                samples.stream()
                    .filter(each -> each.bytes() > 0)
                    .mapToDouble(
                        each ->
                            (each.time() - known * latencyFactors.at(each.bytes()))
                                / weight(each.bytes()))
                    .min()
                    .orElse(0));
      } else if (samples.get(samples.size() - 1).bytes() < LARGE_BYTES) {
        latency =
            samples.stream()
                .mapToDouble(each -> each.time() / latencyFactors.at(each.bytes()))
                .min()
                .orElseThrow();
      } else {
        perByte =
            samples.stream()
                .mapToDouble(each -> each.time() / Math.max(1, weight(each.bytes())))
                .min()
                .orElseThrow();
      }
    }
  }
}
