package io.echogram.analysis.check;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import io.echogram.analysis.check.OwnTraffic.Link;
import io.echogram.analysis.measure.TooLargeException;
import io.echogram.analysis.measure.rank.CollectiveCalls;
import io.echogram.analysis.network.LinkLoads;
import io.echogram.analysis.network.Routes;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.anomaly.Anomaly;
import io.echogram.schemas.anomaly.PlatformAnomalies;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.Rows;
import java.util.ArrayList;
import java.util.List;

/** Finds where the program's own traffic piles up: on a link, a rank or a network link. */
final class HotSpots {
  /** Hot is this many times the mean of the others, of which there must be a few. */
  private static final int TIMES = 5;

  private static final int LEAST_OTHERS = 3;
  private static final long LEAST_BYTES = 1_000_000;
  private static final double LEAST_SHARE = 0.2;
  private static final long LEAST_MESSAGES = 100;

  private static final long TINY_BYTES = 256;
  private static final long FLOOD_MESSAGES = 1000;
  private static final double FLOOD_PER_SECOND = 100;
  private static final double BUSY_NETWORK_LINK = 0.5;

  /** Traffic shows no cost in time, so it ranks below every wait that is worth a warning. */
  private static final double WEIGHT = 0.05;

  private final RunView run;
  private final Query range;
  private final Catalog names;
  private final OwnTraffic traffic;
  private final long messages;
  private final long bytes;
  private final double leastFlood;
  private Link heaviest = new Link(NONE, NONE, 0, 0);
  private Link chattiest = heaviest;
  private long links;
  private long floods;
  private long floodMessages;

  private HotSpots(RunView run, Query range) {
    this.range = range;
    this.run = run;
    names = run.catalog();
    traffic = new OwnTraffic(run, range);
    messages = traffic.messages();
    bytes = traffic.bytes();
    leastFlood = Math.max(FLOOD_MESSAGES, FLOOD_PER_SECOND * run.duration(range) / 1e9);
  }

  /** Cutting a running run to what is settled measures it afresh, so that only confirms a find. */
  static void check(RunView run, List<Finding> findings) {
    List<Finding> found = new ArrayList<>();
    new HotSpots(run, Query.ALL).check(found);
    Query settled = run.settledTotals(Query.ALL);
    if (found.isEmpty() || settled.isWholeRun()) {
      findings.addAll(found);
    } else if (run.duration(settled) > 0) {
      new HotSpots(run, settled).check(findings);
    }
  }

  private void check(List<Finding> findings) {
    if (traffic.mayHaveLinkWith(leastFlood, Math.max(LEAST_BYTES, LEAST_SHARE * bytes))) {
      traffic.forEachLink(this::add);
    }
    checkLinks(findings);
    checkRanks(findings);
    checkFloods(findings);
    checkNetwork(findings);
    checkCollectives(findings);
  }

  /** Links that look idle may be busy with collectives, whose messages SimGrid leaves out. */
  private void checkCollectives(List<Finding> findings) {
    Anomaly gap = PlatformAnomalies.UNROUTED_COLLECTIVE;
    if (!new RecordingGaps(run).has(gap)) {
      return;
    }
    long[] sent = {0};
    run.unmerged(
        CollectiveCalls.MEASURE,
        range,
        (rows, row) ->
            sent[0] +=
                Math.max(0, rows.get(row, CollectiveCalls.SENT_SIZE))
                    * rows.get(row, CollectiveCalls.CALLS));
    if (sent[0] >= Math.max(LEAST_BYTES, LEAST_SHARE * bytes)) {
      findings.add(
          FindingKind.NOT_CHECKED.finding(
              "The load that collectives put on the network was not checked.",
              "Collectives send "
                  + Phrases.count(sent[0], "byte")
                  + ", in addition to the "
                  + Phrases.count(bytes, "byte")
                  + " of point-to-point messages.",
              gap.remedy(),
              0));
    }
  }

  private void add(Link link) {
    links++;
    if (link.bytes() == UNKNOWN) {
      return;
    }
    heaviest = link.beats(heaviest, link.bytes() - heaviest.bytes()) ? link : heaviest;
    if (link.messages() >= leastFlood && link.bytes() / link.messages() < TINY_BYTES) {
      floods++;
      floodMessages += link.messages();
      chattiest = link.beats(chattiest, link.messages() - chattiest.messages()) ? link : chattiest;
    }
  }

  private static boolean standsOut(long most, long total, long others) {
    return others >= LEAST_OTHERS && most >= TIMES * (double) (total - most) / others;
  }

  private void checkLinks(List<Finding> findings) {
    double share = (double) heaviest.bytes() / bytes;
    if (heaviest.bytes() >= LEAST_BYTES
        && heaviest.bytes() >= LEAST_SHARE * bytes
        && standsOut(heaviest.bytes(), bytes, links - 1)) {
      findings.add(
          warning(
                  FindingKind.HOT_LINK,
                  "The link "
                      + name(heaviest)
                      + " carries "
                      + Phrases.percent(share)
                      + " of all bytes.",
                  "The run has %s, and this one carries %s in %s."
                      .formatted(
                          Phrases.count(links, "link"),
                          Phrases.count(heaviest.bytes(), "byte"),
                          Phrases.count(heaviest.messages(), "message")),
                  "Place the two ranks close together, or divide the data differently.",
                  share)
              .at(names.name(heaviest.sender()), null));
    }
  }

  private void checkRanks(List<Finding> findings) {
    Rows received = traffic.received();
    long top = NONE;
    long most = 0;
    for (int cell : received.order(0)) {
      if (received.get(cell, 1) > most) {
        top = received.get(cell, 0);
        most = received.get(cell, 1);
      }
    }
    int ranks = names.count(TraitKind.RANK);
    double share = (double) most / messages;
    if (most >= LEAST_MESSAGES && standsOut(most, messages, ranks - 1)) {
      findings.add(
          warning(
                  FindingKind.HOT_RANK,
                  names.name(top) + " receives " + Phrases.percent(share) + " of all messages.",
                  "The run has %s, and this one receives %s."
                      .formatted(Phrases.count(ranks, "rank"), Phrases.count(most, "message")),
                  "Gather the data with a collective or along a tree, or split this rank's role among several ranks.",
                  share)
              .at(names.name(top), null));
    }
  }

  private void checkFloods(List<Finding> findings) {
    if (floods > 0) {
      findings.add(
          warning(
              FindingKind.TINY_MESSAGES,
              "Tiny messages flood %s: %s in all."
                  .formatted(
                      Phrases.count(floods, "link"), Phrases.count(floodMessages, "message")),
              "The busiest link is %s, with %s of %s on average."
                  .formatted(
                      name(chattiest),
                      Phrases.count(chattiest.messages(), "message"),
                      Phrases.count(chattiest.bytes() / chattiest.messages(), "byte")),
              "Every message costs the full latency, so combine them into fewer, larger messages.",
              (double) floodMessages / messages));
    }
  }

  private void checkNetwork(List<Finding> findings) {
    Routes routes = new Routes(run);
    if (routes.links().isEmpty()) {
      return;
    }
    List<LinkLoads.Total> busy = List.of();
    try {
      busy =
          new LinkLoads(run, routes, range)
              .ranking().stream().filter(link -> link.mean() >= BUSY_NETWORK_LINK).toList();
    } catch (TooLargeException e) {
      String message = "The network links were not checked for load.";
      String evidence = "Their load over time could not be computed, since " + e.why() + ".";
      findings.add(
          FindingKind.NOT_CHECKED.finding(
              message,
              evidence,
              "Query the table network with from and to, for a part of the run.",
              0));
    }
    if (busy.isEmpty()) {
      return;
    }
    LinkLoads.Total top = busy.get(0);
    findings.add(
        warning(
            FindingKind.HOT_NETWORK_LINK,
            "The network link %s is used to %s of its capacity over the whole run."
                .formatted(top.link().getName(), Phrases.percent(top.mean())),
            "It carries %s; %s at least half used."
                .formatted(
                    Phrases.count(top.load().knownBytes(), "byte"),
                    Phrases.countWas(busy.size(), "network link")),
            "Place the ranks so that fewer messages cross this link, or give it more bandwidth.",
            top.mean()));
  }

  private String name(Link link) {
    return "from " + names.name(link.sender()) + " to " + names.name(link.receiver());
  }

  private static Finding warning(
      FindingKind kind, String message, String evidence, String nextStep, double share) {
    return kind.finding(message, evidence, nextStep, WEIGHT * Math.min(1, share));
  }
}
