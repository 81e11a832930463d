package io.echogram.analysis.check;

import io.echogram.analysis.measure.time.Profile;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Folders;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.FileUse;
import io.echogram.analysis.time.TimeSplit;
import io.echogram.schemas.ByteCounts;
import io.echogram.schemas.Durations;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.TimeCategory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Finds a run that spends much of its time on files, and says how much, how fast and where. */
final class IoBound {
  /** Of the run's time, on the rank that does most I/O. */
  private static final double COSTLY = 0.15;

  /** Less is what any program takes to load its modules and its input. */
  private static final long LEAST_NS = 50_000_000;

  /** Accesses of fewer bytes than a file system's block, on average, are tiny. */
  private static final int TINY_BYTES = 4096;

  private static final int LEAST_TINY = 1000;

  /** A rank that writes this share of all bytes writes for all. */
  private static final double ALONE = 0.9;

  private final RunView run;
  private final Query range;
  private final Catalog names;
  private final TimeSplit split;
  private final List<FileUse> uses;
  private final List<String> evidence = new ArrayList<>();
  private final List<String> steps = new ArrayList<>();

  private IoBound(RunView run, Query range, TimeSplit split) {
    this.run = run;
    this.range = range;
    this.split = split;
    names = run.catalog();
    uses = FileUse.of(run, run.settled(range));
  }

  static void check(RunView run, Query range, TimeSplit split, List<Finding> findings) {
    split.ranks().stream()
        .max(Comparator.comparingLong(TimeSplit.Share::io))
        .filter(most -> most.io() >= Math.max(LEAST_NS, COSTLY * (double) split.working()))
        .ifPresent(most -> findings.add(new IoBound(run, range, split).describe(most)));
  }

  private Finding describe(TimeSplit.Share most) {
    long time = split.total().io();
    Map<Integer, Long> sites = timeBySite();
    int site =
        sites.keySet().stream()
            .max(
                Comparator.comparingLong((Integer each) -> sites.getOrDefault(each, 0L))
                    .thenComparing(each -> Phrases.call(each, names)))
            .orElse(Values.NONE);
    evidence.add(
        "%s of that time is in %s%s."
            .formatted(
                Phrases.percent(Math.min(1, (double) sites.getOrDefault(site, 0L) / (double) time)),
                Phrases.call(site, names),
                files(site)));
    noteTinyAccesses(time);
    noteLoneWriter();
    if (steps.isEmpty()) {
      steps.add(
          "Read and write less or less often, flush less often, or let the I/O overlap the computation.");
    }
    return FindingKind.IO_BOUND
        .finding(
            "The ranks spent %s, %s of their time, in I/O%s."
                .formatted(
                    Durations.describe(time),
                    Phrases.percent((double) time / (double) split.total().life()),
                    amounts(most.io())),
            String.join(" ", evidence),
            String.join(" ", steps),
            (double) most.io() / (double) split.working())
        .at(names.name(most.rank()), names.source(site));
  }

  /** Other recorders have the calls, but not their files and bytes. */
  private Map<Integer, Long> timeBySite() {
    Map<Integer, Long> times = new HashMap<>();
    uses.forEach(use -> times.merge(use.site(), use.time(), Long::sum));
    if (uses.isEmpty()) {
      run.unmerged(
          Profile.MEASURE,
          range,
          (rows, row) -> {
            if (names.category(rows.get(row, Profile.SITE)) == TimeCategory.IO) {
              times.merge(rows.id(row, Profile.SITE), rows.get(row, Profile.INCLUSIVE), Long::sum);
            }
          });
    }
    return times;
  }

  /** The bandwidth is that of all ranks together, which the slowest of them decides. */
  private String amounts(long longest) {
    long read = total(uses, FileUse::readBytes);
    long written = total(uses, FileUse::writtenBytes);
    if (read + written == 0) {
      return "";
    }
    return ": they %s%s%s, at %s/s together"
        .formatted(
            written == 0 ? "" : "wrote " + ByteCounts.describe(written),
            written == 0 || read == 0 ? "" : " and ",
            read == 0 ? "" : "read " + ByteCounts.describe(read),
            ByteCounts.describe(Math.round(1e9 * (double) (read + written) / (double) longest)));
  }

  private String files(int site) {
    List<String> files =
        uses.stream().filter(use -> use.site() == site).map(FileUse::file).distinct().toList();
    return files.isEmpty()
        ? ""
        : ", on "
            + Folders.omit(files.get(0))
            + (files.size() == 1 ? "" : " and " + Phrases.count(files.size() - 1, "other file"));
  }

  private void noteTinyAccesses(long allTime) {
    List<FileUse> tiny =
        uses.stream().filter(use -> use.bytes() < use.accesses() * TINY_BYTES).toList();
    long accesses = total(tiny, FileUse::accesses);
    if (accesses >= LEAST_TINY
        && (double) total(tiny, FileUse::time) >= COSTLY * (double) allTime) {
      evidence.add(
          "Many accesses are tiny: %s move %s each on average, and take %s, above all in %s."
              .formatted(
                  Phrases.count(accesses, "call"),
                  ByteCounts.describe(total(tiny, FileUse::bytes) / accesses),
                  Durations.describe(total(tiny, FileUse::time)),
                  Phrases.call(tiny.get(0).site(), names)));
      steps.add("Gather the tiny accesses into fewer, larger ones.");
    }
  }

  private void noteLoneWriter() {
    Map<Integer, Long> written =
        uses.stream()
            .collect(
                Collectors.groupingBy(
                    FileUse::rank, Collectors.summingLong(FileUse::writtenBytes)));
    long all = total(uses, FileUse::writtenBytes);
    if (split.ranks().size() == 1 || all <= total(uses, FileUse::readBytes)) {
      return;
    }
    Map.Entry<Integer, Long> most =
        Collections.max(written.entrySet(), Map.Entry.comparingByValue());
    if ((double) most.getValue() >= ALONE * (double) all) {
      evidence.add(
          "One rank writes for all: %s writes %s of the bytes."
              .formatted(
                  names.name(most.getKey()),
                  Phrases.percent((double) most.getValue() / (double) all)));
      steps.add("Let each rank write its own part, with MPI-IO or parallel HDF5.");
    }
  }

  private static long total(List<FileUse> uses, ToLongFunction<FileUse> part) {
    return uses.stream().mapToLong(part).sum();
  }
}
