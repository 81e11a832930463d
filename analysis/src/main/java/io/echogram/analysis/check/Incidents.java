package io.echogram.analysis.check;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A run's slowdowns, stalls and growing memory, and the deadlock of a running job. They rest on a
 * few rows and cells, so they cost no more in a long run than in a short one.
 */
public final class Incidents {
  /** The gravest first. */
  public static final List<FindingKind> KINDS =
      List.of(
          FindingKind.DEADLOCK,
          FindingKind.STALLED,
          FindingKind.SLOWDOWN,
          FindingKind.MEMORY_GROWTH);

  /** A bad night must not bury the other findings. */
  private static final int MOST_FINDINGS_OF_A_KIND = 5;

  private final List<Incident> all = new ArrayList<>();

  private Incidents(RunView run) {
    Stalls stalls = new Stalls(run);
    new Deadlocks(run).ongoing().or(stalls::last).ifPresent(all::add);
    all.addAll(stalls.past());
    all.addAll(new Slowdowns(run).find());
    all.addAll(new MemoryGrowth(run).find());
    all.sort(
        Comparator.comparingLong(Incident::start).thenComparing(each -> each.finding().message()));
  }

  /** In the order in which they began. */
  public static List<Incident> of(RunView run) {
    return List.copyOf(run.once(Incidents.class, Incidents::new).all);
  }

  /** Those that a running run is in, the gravest first. */
  public static List<Finding> ongoing(RunView run) {
    return !run.isRunning()
        ? List.of()
        : of(run).stream()
            .filter(Incident::ongoing)
            .map(Incident::finding)
            .sorted(Comparator.comparing(finding -> KINDS.indexOf(finding.kind())))
            .toList();
  }

  /**
   * Of each kind, those that go on and the longest. The last says how many more there are.
   *
   * @param explained whether another finding tells how the run has ended, and so its last stall
   */
  static List<Finding> findings(RunView run, boolean explained) {
    Map<FindingKind, List<Incident>> byKind =
        of(run).stream()
            .filter(each -> each.finding().kind() != FindingKind.DEADLOCK)
            .filter(
                each ->
                    !explained
                        || each.finding().kind() != FindingKind.STALLED
                        || each.end() < run.end())
            .sorted(
                Comparator.comparing(Incident::ongoing)
                    .thenComparingLong(Incident::length)
                    .reversed())
            .collect(Collectors.groupingBy(each -> each.finding().kind()));
    List<Finding> findings = new ArrayList<>();
    for (List<Incident> ofKind : byKind.values()) {
      ofKind.stream().limit(MOST_FINDINGS_OF_A_KIND).forEach(each -> findings.add(each.finding()));
      if (ofKind.size() > MOST_FINDINGS_OF_A_KIND) {
        findings.add(
            ofKind
                .get(0)
                .finding()
                .kind()
                .finding(
                    "The run had "
                        + Phrases.count(ofKind.size() - MOST_FINDINGS_OF_A_KIND, "shorter incident")
                        + " of this kind too.",
                    "The incidents table has them all.",
                    "Look for what they have in common, such as a rank or a node.",
                    0));
      }
    }
    return findings;
  }

  /** Spans that overlap, directly or through others, in groups. */
  static <T> List<List<T>> overlapping(
      Stream<T> spans, ToLongFunction<T> start, ToLongFunction<T> end) {
    List<List<T>> groups = new ArrayList<>();
    long until = Long.MIN_VALUE;
    for (T span : spans.sorted(Comparator.comparingLong(start)).toList()) {
      if (start.applyAsLong(span) >= until) {
        groups.add(new ArrayList<>());
      }
      groups.get(groups.size() - 1).add(span);
      until = Math.max(until, end.applyAsLong(span));
    }
    return groups;
  }

  /** As in "rank-2 on node17". */
  static String rankOnNode(int rank, Catalog names) {
    String node = names.host(rank);
    return names.name(rank) + (node == null ? "" : " on " + node);
  }

  /** The names of some ranks, for {@link Finding#ranks}. */
  static List<String> named(Stream<Integer> ranks, Catalog names) {
    return ranks.limit(Deadlocks.MOST_SHOWN).map(rank -> String.valueOf(names.name(rank))).toList();
  }
}
