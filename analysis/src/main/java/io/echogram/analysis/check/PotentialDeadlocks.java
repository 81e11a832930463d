package io.echogram.analysis.check;

import io.echogram.analysis.replay.Dependency;
import io.echogram.analysis.replay.ReplayEvent;
import io.echogram.analysis.replay.ReplayRules;
import io.echogram.analysis.replay.ReplayedCall;
import io.echogram.analysis.replay.ReplayedParticipant;
import io.echogram.analysis.replay.Walk;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.SendMode;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.EndFlags;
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
final class PotentialDeadlocks implements ReplayRules {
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
                  FindingKind.POTENTIAL_DEADLOCK
                      .finding(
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
  public void enter(ReplayedCall call) {
    count(call, ReplayEvent.Kind.POST, 1);
  }

  @Override
  public void leave(ReplayedCall call) {
    count(call, ReplayEvent.Kind.RECEIVED, -1);
  }

  @Override
  public boolean needsReceive(ReplayEvent sent) {
    return sent.message().mode() != SendMode.BUFFERED;
  }

  @Override
  public @Nullable Dependency needsMember(ReplayedParticipant own) {
    return own.call.exchange().maySynchronise() ? own.collective() : null;
  }

  /** Lets a call return early that MPI did let, so that the walk stays one that can happen. */
  @Override
  public ReplayedCall breakCycle(List<ReplayedCall> cycle) {
    ReplayedCall released =
        cycle.stream()
            .filter(PotentialDeadlocks::mayReturnEarly)
            .min(Comparator.comparingLong(ReplayedCall::exit).thenComparingInt(call -> call.rank))
            .orElse(null);
    if (released == null) {
      return cycle.get(0);
    }
    if (IntStream.range(0, cycle.size())
        .noneMatch(at -> hasChoice(cycle.get(at), cycle.get((at + 1) % cycle.size())))) {
      note(cycle, released);
    }
    return released;
  }

  private static boolean mayReturnEarly(ReplayedCall call) {
    ReplayEvent event = call.blocker();
    return event.kind == ReplayEvent.Kind.LEFT
        || (event.kind == ReplayEvent.Kind.SENT && event.message().mode() != SendMode.SYNCHRONOUS);
  }

  private boolean hasChoice(ReplayedCall call, ReplayedCall next) {
    MpiCall.Kind function = names.call(call.site()).kind();
    ReplayEvent event = call.blocker();
    return function.isTest()
        || function == MpiCall.Kind.WAITANY
        || function == MpiCall.Kind.WAITSOME
        || function == MpiCall.Kind.NOT_MPI
        || (event.kind == ReplayEvent.Kind.RECEIVED && !isNamed(event))
        || (event.kind == ReplayEvent.Kind.SENT && choices[next.rank] > 0);
  }

  private static boolean isNamed(ReplayEvent receive) {
    return EndFlags.is(receive.message().receiveFlags(), EndFlags.NAMED);
  }

  private void count(ReplayedCall call, ReplayEvent.Kind kind, int change) {
    for (ReplayEvent event = call.first(); event != null; event = event.next()) {
      choices[call.rank] += event.kind == kind && !isNamed(event) ? change : 0;
    }
  }

  private void note(List<ReplayedCall> cycle, ReplayedCall released) {
    List<ReplayedCall> ordered = new ArrayList<>(cycle);
    Collections.rotate(
        ordered,
        -cycle.indexOf(Collections.min(cycle, Comparator.comparingInt(call -> call.rank))));
    cycles
        .computeIfAbsent(
            cycle.stream().map(ReplayedCall::site).collect(Collectors.toSet()),
            first -> new Occurrences<>())
        .add(
            released.rank,
            released.entry,
            () ->
                new Example(
                    Phrases.list(
                        IntStream.range(0, ordered.size())
                            .mapToObj(
                                at ->
                                    words(ordered.get(at), ordered.get((at + 1) % ordered.size())))
                            .toList(),
                        "; "),
                    released.site(),
                    ordered.stream()
                        .flatMapToInt(call -> IntStream.of(call.site(), partner(call.blocker())))
                        .toArray(),
                    released.blocker().kind == ReplayEvent.Kind.SENT));
  }

  private static int partner(ReplayEvent event) {
    return event.kind == ReplayEvent.Kind.SENT
        ? event.message().receiveSite()
        : event.kind == ReplayEvent.Kind.RECEIVED ? event.message().send().site : Values.NONE;
  }

  private String words(ReplayedCall call, ReplayedCall next) {
    int partner = partner(call.blocker());
    return names.name(call.rank)
        + " would wait in "
        + Phrases.call(call.site(), names)
        + " for "
        + (partner == Values.NONE ? "" : Phrases.call(partner, names) + " of ")
        + names.name(next.rank);
  }
}
