package io.echogram.analysis.check;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.Starvation;
import io.echogram.schemas.Durations;
import io.echogram.schemas.avro.TraitKind;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds ranks that are slow because they get too little of their machine. */
final class StarvedRanks {
  private static final Pattern CPU_RANGE = Pattern.compile("(\\d{1,6})(?:-(\\d{1,6}))?");

  private StarvedRanks() {}

  static void check(RunView run, List<Finding> findings) {
    List<Starvation> starved = Starvation.of(run, Query.ALL);
    if (starved.isEmpty()) {
      return;
    }
    Catalog names = run.catalog();
    Starvation worst = starved.get(0);
    String node = names.traitText(worst.rank(), TraitKind.NODE);
    String cpus = names.traitText(worst.rank(), TraitKind.CPUS);
    List<Integer> sharing =
        IntStream.of(names.ranks())
            .filter(
                rank ->
                    Objects.equals(node, names.traitText(rank, TraitKind.NODE))
                        && Objects.equals(cpus, names.traitText(rank, TraitKind.CPUS)))
            .boxed()
            .toList();
    long threads =
        names.lanes().stream().filter(lane -> sharing.contains(lane.getContainer())).count();
    boolean crowded = cpus != null && threads > count(cpus);
    findings.add(
        FindingKind.CPU_STARVED
            .finding(
                "%s on %s was ready to run but had no processor for %s of its time%s. %s"
                    .formatted(
                        names.name(worst.rank()),
                        node,
                        Phrases.percent(worst.use().starvedShare()),
                        starved.size() == 1
                            ? ""
                            : ", and "
                                + Phrases.countWas(starved.size() - 1L, "other rank")
                                + " starved too",
                        crowded
                            ? crowd(sharing, threads, Objects.requireNonNull(cpus), names)
                            : "Other processes, or a CPU quota, probably took that time."),
                "It got %s of CPU time, and waited %s for a processor. The run's waits and transfer times include that."
                    .formatted(
                        Durations.describe(worst.use().cpu()),
                        Durations.describe(worst.use().starved())),
                crowded
                    ? "Give each thread a core of its own: start fewer ranks or threads on the node, or correct the binding (mpirun --bind-to, srun --cpus-per-task)."
                    : "Look at what else runs on "
                        + node
                        + ", or ask for the node exclusively. Then measure again.",
                // It explains the waits that it causes, so it comes before them.
                1 + worst.use().starvedShare())
            .at(names.name(worst.rank()), null)
            .among(starved.stream().map(each -> String.valueOf(names.name(each.rank()))).toList()));
  }

  private static String crowd(List<Integer> ranks, long threads, String cpus, Catalog names) {
    String who = Phrases.names(ranks.stream(), names);
    return (threads > ranks.size() ? "The " + threads + " threads of " + who : "The ranks " + who)
        + (count(cpus) == 1
            ? " are pinned to one core, CPU " + cpus + "."
            : " share " + count(cpus) + " CPUs (" + cpus + ").");
  }

  /** Of a list such as "0-3,8". */
  private static long count(String cpus) {
    return CPU_RANGE
        .matcher(cpus)
        .results()
        .mapToLong(
            range ->
                range.group(2) == null
                    ? 1
                    : Long.parseLong(range.group(2)) - Long.parseLong(range.group(1)) + 1)
        .sum();
  }
}
