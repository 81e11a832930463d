package io.echogram.analysis.check;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.message.UnmatchedTotals;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.analysis.time.Activity;
import io.echogram.analysis.time.CallPaths;
import io.echogram.analysis.time.UnmatchedReasons;
import io.echogram.schemas.Durations;
import io.echogram.schemas.Values;
import io.echogram.schemas.anomaly.ArchiveAnomalies;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.Rows;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Finds messages that were never received. */
final class MessageErrors {
  /** The lone ends that have one explanation, and the first of them. */
  private static final class Group {
    long ends;
    long firstTime = Long.MAX_VALUE;
    long sender;
    long receiver;
  }

  private static final String LOST = "";

  private final RunView run;
  private final Catalog names;
  private final RecordingGaps recording;
  private final UnmatchedReasons reasons;
  private final boolean reachesTheEnd;

  MessageErrors(RunView run, RecordingGaps recording) {
    this.run = run;
    this.recording = recording;
    names = run.catalog();
    reasons = new UnmatchedReasons(run);
    reachesTheEnd = recording.reachesTheEnd();
  }

  void check(List<Finding> findings) {

    if (!run.isRunning() && run.unmatched() > 0) {
      loneEnds().forEach((why, group) -> findings.add(describe(why, group)));
    }
  }

  private Map<String, Group> loneEnds() {
    Map<String, Group> groups = new TreeMap<>();
    run.slices(
        UnmatchedTotals.MEASURE,
        Query.ALL,
        Slice.Filter.ALL,
        cells -> {
          int[] keys = {
            UnmatchedTotals.SENDER,
            UnmatchedTotals.RECEIVER,
            UnmatchedTotals.SENDS,
            UnmatchedTotals.EXCUSE
          };
          for (int cell : cells.rows().order(keys)) {
            // A receiver that is stuck has a finding of its own, which names what was sent to it.
            if (reasons.isWhole()
                && cells.get(cell, UnmatchedTotals.SENDS) == 1
                && reasons.isBlocked(cells.get(cell, UnmatchedTotals.RECEIVER))) {
              continue;
            }
            Group group = groups.computeIfAbsent(explain(cells, cell), why -> new Group());
            long time = cells.get(cell, UnmatchedTotals.FIRST_TIME);
            group.ends += cells.get(cell, UnmatchedTotals.ENDS);
            if (time < group.firstTime) {
              group.firstTime = time;
              group.sender = cells.get(cell, UnmatchedTotals.SENDER);
              group.receiver = cells.get(cell, UnmatchedTotals.RECEIVER);
            }
          }
        });
    return groups;
  }

  /** Why the program is not to blame, or LOST. */
  private String explain(Cells cells, int cell) {
    boolean send = cells.get(cell, UnmatchedTotals.SENDS) == 1;
    long peer = cells.get(cell, send ? UnmatchedTotals.RECEIVER : UnmatchedTotals.SENDER);
    String gap = reasons.recordingGap(send, peer, cells.get(cell, UnmatchedTotals.EXCUSE));
    if (!reachesTheEnd) {
      return "the trace stops before the program's end";
    }
    if (gap != null) {
      return gap;
    }
    if (!send) {
      return "the trace has a receive but lacks its send";
    }
    if (peer == NONE) {
      return "a Paje link starts and never ends";
    }
    Activity.Rank receiver = Activity.of(run).rank(peer);
    return recording.has(ArchiveAnomalies.UNFINISHED_RECEIVE)
            && (receiver == null || receiver.postsReceives)
        ? "the trace has receives that were posted, but not their completion"
        : LOST;
  }

  private Finding describe(String why, Group group) {
    Rows found = new Rows(Fact.UNMATCHED.width());
    run.forEach(
        Fact.UNMATCHED,
        Query.between(group.firstTime, group.firstTime + 1),
        MessageRow::new,
        end -> {
          if (end.time() == group.firstTime
              && end.sender() == group.sender
              && end.receiver() == group.receiver) {
            found.add(end.rows(), end.row());
          }
        });
    MessageRow first = MessageRow.BY_RECEIVE_AND_SEND.over(found).iterator().next();
    int site = first.isSend() ? first.sendSite() : first.receiveSite();
    String evidence =
        "The first is "
            + link(group.sender, group.receiver)
            + (first.tag() == Values.UNKNOWN ? "" : " with tag " + first.tag())
            + ", at "
            + Durations.describe(group.firstTime)
            + (site == NONE ? "" : ", in " + CallPaths.of(run).place(site, Values.UNKNOWN))
            + ".";
    IntStream sites = IntStream.empty();
    if (why.equals(LOST) && reasons.isWhole() && names.count(TraitKind.OMITS_RECEIVES) == 0) {
      Set<Integer> others = otherSendSites(site);
      evidence +=
          others.isEmpty()
              ? ""
              : " Others are from "
                  + Phrases.list(
                      others.stream().map(each -> Phrases.call(each, names)).sorted().toList(),
                      ", ")
                  + ".";
      sites = others.stream().mapToInt(Integer::intValue);
    }
    Finding finding =
        why.equals(LOST)
            ? FindingKind.LOST_MESSAGE.finding(
                Phrases.countWas(group.ends, "message") + " sent and never received.",
                evidence,
                "Compare the send's destination, tag and communicator with those of the intended receive.",
                1)
            : FindingKind.RECORDING_GAP.finding(
                Phrases.count(group.ends, "send")
                    + (group.ends == 1 ? " or receive was" : " or receives were")
                    + " left unmatched: "
                    + why
                    + ".",
                evidence,
                "They count as sent or received, but are missing from latencies and waits.",
                0);
    return finding
        .at(names.name(first.isSend() ? group.sender : group.receiver), names.source(site))
        .involving(names, sites);
  }

  private Set<Integer> otherSendSites(int first) {
    Set<Integer> sites = new TreeSet<>();
    run.forEach(
        Fact.UNMATCHED,
        Query.ALL,
        MessageRow::new,
        end -> {
          if (end.sendSite() != first
              && end.excuse() == NONE
              && names.source(end.sendSite()) != null) {
            sites.add(end.sendSite());
          }
        });
    return sites;
  }

  private String link(long sender, long receiver) {
    return "from "
        + Objects.requireNonNullElse(names.name(sender), "an unknown rank")
        + " to "
        + Objects.requireNonNullElse(names.name(receiver), "an unknown rank");
  }
}
