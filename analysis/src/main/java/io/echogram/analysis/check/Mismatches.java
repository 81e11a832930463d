package io.echogram.analysis.check;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.message.Totals;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Activity;
import io.echogram.schemas.RecorderKind.Feature;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.EndFlags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the messages whose two ends disagree on the size or the types. */
final class Mismatches {
  private record Key(boolean types, boolean tooShort, int sendSite, int receiveSite) {}

  private final RunView run;
  private final Catalog names;
  private final RecordingGaps recording;
  private final TypeSignatures signatures;
  private final Map<Key, Occurrences<String>> found = new HashMap<>();

  Mismatches(RunView run, RecordingGaps recording) {
    this.run = run;
    this.recording = recording;
    names = run.catalog();
    signatures = new TypeSignatures(names);
  }

  void check(List<Finding> findings) {
    Cells totals = run.cells(Totals.MEASURE, Query.ALL);
    if (!names.isChecked() && totals.get(totals.at(Totals.UNEQUAL_SIZES), Totals.MESSAGES) == 0) {
      return;
    }
    String doubt = doubt();
    run.forEach(
        Fact.MESSAGES,
        run.kept(Query.ALL),
        MessageRow::new,
        message -> add(message, doubt != null));
    found.forEach((key, seen) -> findings.add(describe(key, seen, key.tooShort ? null : doubt)));
  }

  /**
   * Why the ends of a message may not belong together. One that the recorder left out shifts the
   * pairs after it.
   */
  private @Nullable String doubt() {

    if ((run.unmatched() > 0 && names.count(TraitKind.OMITS_RECEIVES) > 0)
        || recording.hasHoles()) {
      return "The recording has gaps";
    }
    return !names.records(Feature.PAJE_LINKS)
            && Activity.of(run).ranks().stream().anyMatch(rank -> rank.threaded)
        ? "Several threads may use the same tag at once"
        : null;
  }

  /** Pairs that are in doubt say nothing of their lines, so they are one finding. */
  private void add(MessageRow message, boolean doubtful) {
    long received = message.bytes() + message.sizeDifference();
    boolean types = signatures.clash(message.sendType(), message.receiveType(), message.bytes());
    boolean tooShort = EndFlags.is(message.receiveFlags(), EndFlags.TRUNCATED);
    if (types || tooShort || message.sizeDifference() != 0) {
      boolean placed = tooShort || !doubtful;
      found
          .computeIfAbsent(
              new Key(
                  types,
                  tooShort,
                  placed ? message.sendSite() : Values.NONE,
                  placed ? message.receiveSite() : Values.NONE),
              first -> new Occurrences<>())
          .add(
              message.receiver(),
              message.received(),
              () ->
                  "From "
                      + names.name(message.sender())
                      + " to "
                      + names.name(message.receiver())
                      + (message.tag() == Values.UNKNOWN ? "" : " with tag " + message.tag())
                      + ": "
                      + signatures.describe(message.sendType(), message.bytes())
                      + " sent, "
                      + (tooShort
                          ? "and room for " + signatures.describe(message.receiveType(), received)
                          : signatures.describe(message.receiveType(), received) + " received")
                      + ".");
    }
  }

  private Finding describe(Key key, Occurrences<String> seen, @Nullable String doubt) {
    String send = key.sendSite == Values.NONE ? "a send" : Phrases.call(key.sendSite, names);
    String receive =
        key.receiveSite == Values.NONE
            ? "A receive"
            : "The receive in " + Phrases.call(key.receiveSite, names);
    FindingKind kind = key.types ? FindingKind.TYPE_MISMATCH : FindingKind.SIZE_MISMATCH;
    Finding finding =
        kind.finding(
                receive
                    + (key.types
                        ? " has different datatypes from "
                        : key.tooShort
                            ? " is too small for the message of "
                            : " has a different size from ")
                    + send
                    + ".",
                seen.first().orElseThrow() + " " + seen.words(names),
                doubt != null
                    ? doubt + ", so this send and this receive may not belong together."
                    : "Check the count and the datatype of the send and of the receive.",
                seen.cost(run))
            .at(names.name(seen.rank()), names.source(key.receiveSite))
            .involving(names, IntStream.of(key.sendSite));
    return doubt == null ? finding : finding.asNote();
  }
}
