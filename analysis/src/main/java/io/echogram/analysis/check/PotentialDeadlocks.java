package io.echogram.analysis.check;

import io.echogram.analysis.replay.Act;
import io.echogram.analysis.replay.Gate;
import io.echogram.analysis.replay.Rules;
import io.echogram.analysis.replay.Visit;
import io.echogram.analysis.replay.Walk;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.SendMode;
import io.echogram.schemas.Values;
import io.echogram.schemas.anomaly.Severity;
import io.echogram.schemas.rows.Manner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Walks a run as it would have gone if MPI buffered no send and every collective synchronised,
 * which it may do. A cycle counts only if none of its ranks had a choice: a receive that could have
 * taken another message, or a wait that another request could have ended.
 */
final class PotentialDeadlocks implements Rules {
  private record Example(String calls, int site, int[] sites, boolean sends) {}

  private final RunView run;
  private final Catalog names;

  /** By rank, its open receives that are not known to name their message. */
  private final int[] choices;

  private final Map<Set<Integer>, Occurrences<Example>> cycles = new HashMap<>();

  PotentialDeadlocks(RunView run) {
    this.run = run;
    names = run.catalog();
    choices = new int[names.containers().size()];
  }

  void check(List<Finding> findings) {
    Walk.through(run, this);
    cycles
        .values()
        .forEach(
            seen -> {
              Example first = seen.first().orElseThrow();
              findings.add(
                  new Finding(
                          Severity.ERROR,
                          FindingKind.POTENTIAL_DEADLOCK,
                          "The run finished only because "
                              + (first.sends
                                  ? "MPI buffered a send"
                                  : "a collective did not synchronise")
                              + ". Otherwise "
                              + first.calls
                              + ".",
                          seen.words(names)
                              + " Larger messages, more ranks or another MPI can make it hang.",
                          first.sends
                              ? "Break the cycle with MPI_Sendrecv or MPI_Isend, or let one rank receive first."
                              : "Make all ranks call the collective in the same order relative to their other calls.",
                          seen.cost(run))
                      .at(names.name(seen.rank()), names.source(first.site))
                      .involving(names, IntStream.of(first.sites)));
            });
  }

  @Override
  public void enter(Visit visit) {
    count(visit, Act.Kind.POST, 1);
  }

  @Override
  public void leave(Visit visit) {
    count(visit, Act.Kind.RECEIVED, -1);
  }

  @Override
  public @Nullable Gate needs(Act act) {
    return switch (act.kind) {
      case RECEIVED -> act.delivery().send();
      case SENT -> act.delivery().post();
      case LEFT ->
          act.attendance().call.exchange().maySynchronise() ? act.attendance().round() : null;
      default -> null;
    };
  }

  /** Lets a call return early that MPI did let, so that the walk stays one that can happen. */
  @Override
  public Visit untie(List<Visit> cycle) {
    Visit lucky =
        cycle.stream()
            .filter(PotentialDeadlocks::mayReturnEarly)
            .min(Comparator.comparingLong(Visit::exit).thenComparingInt(visit -> visit.rank))
            .orElse(null);
    if (lucky == null) {
      return cycle.get(0);
    }
    if (IntStream.range(0, cycle.size())
        .noneMatch(at -> hasChoice(cycle.get(at), cycle.get((at + 1) % cycle.size())))) {
      note(cycle, lucky);
    }
    return lucky;
  }

  private static boolean mayReturnEarly(Visit visit) {
    Act act = visit.blocker();
    return act.kind == Act.Kind.LEFT
        || (act.kind == Act.Kind.SENT && act.delivery().mode() != SendMode.SYNCHRONOUS);
  }

  private boolean hasChoice(Visit visit, Visit next) {
    MpiCall.Kind call = names.call(visit.site()).kind();
    Act act = visit.blocker();
    return call.isTest()
        || call == MpiCall.Kind.WAITANY
        || call == MpiCall.Kind.WAITSOME
        || call == MpiCall.Kind.NOT_MPI
        || (act.kind == Act.Kind.RECEIVED && !isNamed(act))
        || (act.kind == Act.Kind.SENT && choices[next.rank] > 0);
  }

  private static boolean isNamed(Act receive) {
    return Manner.is(receive.delivery().receiveManner(), Manner.NAMED);
  }

  private void count(Visit visit, Act.Kind kind, int change) {
    for (Act act = visit.first(); act != null; act = act.next()) {
      choices[visit.rank] += act.kind == kind && !isNamed(act) ? change : 0;
    }
  }

  private void note(List<Visit> cycle, Visit lucky) {
    List<Visit> ordered = new ArrayList<>(cycle);
    Collections.rotate(
        ordered,
        -cycle.indexOf(Collections.min(cycle, Comparator.comparingInt(visit -> visit.rank))));
    cycles
        .computeIfAbsent(
            cycle.stream().map(Visit::site).collect(Collectors.toSet()),
            first -> new Occurrences<>())
        .add(
            lucky.rank,
            lucky.entry,
            () ->
                new Example(
                    Phrases.list(
                        IntStream.range(0, ordered.size())
                            .mapToObj(
                                at ->
                                    words(ordered.get(at), ordered.get((at + 1) % ordered.size())))
                            .toList(),
                        "; "),
                    lucky.site(),
                    ordered.stream()
                        .flatMapToInt(visit -> IntStream.of(visit.site(), partner(visit.blocker())))
                        .toArray(),
                    lucky.blocker().kind == Act.Kind.SENT));
  }

  private static int partner(Act act) {
    return act.kind == Act.Kind.SENT
        ? act.delivery().receiveSite()
        : act.kind == Act.Kind.RECEIVED ? act.delivery().send().site : Values.NONE;
  }

  private String words(Visit visit, Visit next) {
    int partner = partner(visit.blocker());
    return names.name(visit.rank)
        + " would wait in "
        + Phrases.call(visit.site(), names)
        + " for "
        + (partner == Values.NONE ? "" : Phrases.call(partner, names) + " of ")
        + names.name(next.rank);
  }
}
