package io.echogram.analysis.predict;

import io.echogram.analysis.replay.Dependency;
import io.echogram.analysis.replay.ReplayEvent;
import io.echogram.analysis.replay.ReplayedCollective;
import io.echogram.analysis.replay.ReplayedMessage;
import io.echogram.analysis.replay.ReplayedParticipant;
import io.echogram.analysis.replay.Timer;
import io.echogram.schemas.Values;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Bounds a prediction where the platform is not known, by letting all transfers share one link.
 * Each needs that link for as long as the {@link TransferLog} says that it had it. So a replay with
 * no change is still the recording, and only a change in which transfers overlap has an effect.
 *
 * <p>Some transfers may share links and others not. So for the longest run time a transfer takes
 * the longer of its shared and its unshared time, and for the shortest run time the shorter.
 */
final class FullSharing implements LinkSharing {
  private final SingleLink link = new SingleLink();
  private final NetworkModel network;
  private final TransferLog log;
  private final Part part;
  private final Change change;
  private final boolean longest;
  private final boolean onlyBandwidth;
  private final double hiddenBandwidth;

  FullSharing(NetworkModel network, TransferLog log, Part part, Change change, boolean longest) {
    this.network = network;
    this.log = log;
    this.part = part;
    this.change = change;
    this.longest = longest;
    onlyBandwidth = Double.isNaN(change.latency()) && !Double.isNaN(change.bandwidth());
    hiddenBandwidth = longest && !Double.isNaN(change.bandwidth()) ? log.hiddenBandwidth() : 1;
  }

  @Override
  public boolean advance(long limit, Consumer<Timer> opened) {
    return link.advance(limit, opened);
  }

  @Override
  public void begin(ReplayEvent event) {
    if (event.kind == ReplayEvent.Kind.JOIN) {
      if (log.of(event) != null) {
        event.transfer = new SingleLink.Flow();
      }
      return;
    }
    ReplayedMessage message = event.message();
    ReplayEvent send = message.send();
    ReplayEvent last = message.mode().flowsAtOnce(network.simulated) ? send : message.post();
    if (send.stamp != null && last.stamp != null && send.transfer == null && log.of(send) != null) {
      send.transfer = new SingleLink.Flow();
      start(
          send,
          Math.max(send.stamp[CHANGED], last.stamp[CHANGED]),
          Math.max(send.entry, last.entry));
    }
  }

  @Override
  public @Nullable Dependency needs(ReplayEvent completion, @Nullable Dependency unshared) {
    if (completion.kind != ReplayEvent.Kind.LEFT) {
      return unshared != null ? unshared : completion.message().send().transfer;
    }
    ReplayedParticipant own = completion.participant();
    ReplayedCollective collective = own.collective();
    if (!collective.awaitsAll(own)) {
      if (unshared == null) {
        start(own.join, collective.readyStamp(own)[CHANGED], collective.readyAt(own));
      }
      return unshared != null ? unshared : own.join.transfer;
    }
    // A member that waits for all can send its data meanwhile.
    start(own.join, own.join.stamp()[CHANGED], own.join.entry);
    return unshared != null || !(longest || own.hasLargeBlocks())
        ? unshared
        : awaited(own)
            .<Dependency>map(join -> join.transfer)
            .filter(flow -> !flow.isOpen())
            .reduce((first, last) -> last)
            .orElse(null);
  }

  @Override
  public long end(ReplayEvent completion, long start, long unshared) {
    ReplayedParticipant own =
        completion.kind == ReplayEvent.Kind.LEFT ? completion.participant() : null;
    if (own != null && own.collective().awaitsAll(own)) {
      long end = longest || own.hasLargeBlocks() ? endAfterMembers(own, start, unshared) : unshared;
      // The steps of its algorithm may have more latency than one message of its size.
      long recorded = start + own.end() - own.collective().readyAt(own);
      return longest && onlyBandwidth && own.join.transfer != null
          ? Math.max(end, unshared + (recorded - unshared) / 2)
          : end;
    }
    ReplayEvent owner = own != null ? own.join : completion.message().send();
    SingleLink.Flow flow = flow(owner);
    if (flow == null || !flow.isStarted()) {
      return unshared;
    }
    if (longest) {
      // What a transfer took beyond the least may have been latency, which more bandwidth leaves as
      // it is.
      TransferLog.Transfer transfer = Objects.requireNonNull(log.of(owner));
      double least = Math.min(network.leastFlowing(transfer.bytes()), (double) transfer.time());
      double slowest = (double) transfer.time() + network.changedFlowing(least, change) - least;

      return Math.max(
          Math.max(unshared, flow.end),
          onlyBandwidth
              ? start
                  + part.change(owner.entry + transfer.time(), (double) transfer.time(), slowest)
              : unshared);
    }
    if (!Objects.requireNonNull(log.of(owner)).measured()) {
      return Math.min(unshared, flow.deadline);
    }
    return flow.end == Values.UNKNOWN
        ? unshared
        : Math.max(start, unshared - Math.max(0, flow.deadline - flow.end));
  }

  /** A call that waits for all ends as long after the members' data as it did in the recording. */
  private long endAfterMembers(ReplayedParticipant own, long start, long unshared) {
    long ready = own.collective().readyAt(own);
    long recorded = ready;
    long arrived = start;
    for (ReplayEvent join : awaited(own).toList()) {
      SingleLink.Flow flow = Objects.requireNonNull(flow(join));
      recorded =
          Math.max(
              recorded,
              own.collective().awaitsAll(join.participant()) ? ready : join.participant().end());
      arrived =
          Math.max(
              arrived,
              flow.end == Values.UNKNOWN ? flow.deadline : Math.min(flow.end, flow.deadline));
    }
    double after =
        own.end() > ready ? (double) (own.end() - recorded) / (double) (own.end() - ready) : 0;
    long end = arrived + Math.round(after * (double) (unshared - start));
    return arrived == Long.MAX_VALUE
        ? unshared
        : longest ? Math.max(unshared, end) : Math.min(unshared, end);
  }

  /** That of a send or a collective call; null if it has none. */
  private static SingleLink.@Nullable Flow flow(ReplayEvent owner) {
    return (SingleLink.Flow) owner.transfer;
  }

  /** The members whose data a call that waits for all has to wait for too. */
  private static Stream<ReplayEvent> awaited(ReplayedParticipant own) {
    return own.join.transfer == null && !own.hasLargeBlocks()
        ? Stream.empty()
        : own.collective().joins().stream()
            .filter(
                join ->
                    join.transfer != null
                        && (join.participant().end() <= own.end()
                            || own.collective().awaitsAll(join.participant())));
  }

  /**
   * @param recorded when it began in the recording
   */
  private void start(ReplayEvent owner, long time, long recorded) {
    SingleLink.Flow flow = flow(owner);
    if (flow == null || flow.isStarted()) {
      return;
    }
    TransferLog.Transfer transfer = Objects.requireNonNull(log.of(owner));
    double share = part.share(recorded, recorded + transfer.time());
    double whole =
        (double)
            part.change(
                recorded + transfer.time(),
                (double) transfer.time(),
                network.changed(owner, (double) transfer.time(), change));
    double latency = (double) transfer.latency();
    if (latency > 0 && !Double.isNaN(change.latency())) {
      latency += share * (network.latency(transfer.bytes(), change) - latency);
    }
    double flowing = (double) (transfer.time() - transfer.latency());
    double scale = flowing > 0 ? Math.max(0, whole - latency) / flowing : 1;
    if (!longest) {
      // A transfer that no call ever waited for may have been much quicker than it seems.
      flow.deadline = time + Math.round(transfer.measured() ? whole : latency);
    }
    link.start(
        flow,
        time + Math.round(latency),
        scale
            * (1 + share * (hiddenBandwidth - 1))
            * (longest ? Math.min(transfer.onLink(), flowing) : transfer.onLink()));
  }
}
