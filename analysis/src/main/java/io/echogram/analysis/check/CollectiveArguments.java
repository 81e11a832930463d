package io.echogram.analysis.check;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.ArgumentRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares the arguments with which the members of a checked run enter their collectives, and the
 * two ends of one-sided transfers. It needs no call to have returned.
 */
final class CollectiveArguments {
  /**
   * @see ArgumentRow
   */
  private record Given(int rank, long time, int site, int role, int peer, int text, long bytes) {}

  private record Operation(int communicator, long ordinal) {}

  private record Clash(String what, int site, int otherSite, int communicator) {}

  private final List<Finding> findings = new ArrayList<>();
  private final Catalog names;
  private final TypeSignatures signatures;
  private final Map<Clash, Occurrences<String>> clashes = new HashMap<>();
  private final Map<Operation, List<Given>> open = new LinkedHashMap<>();
  private final Map<Operation, Integer> entered = new HashMap<>();
  private final Map<Integer, Given> origins = new HashMap<>();
  private final Set<Integer> disagreeing = new HashSet<>();
  private final Set<Integer> outOfStep = new HashSet<>();

  /** By communicator and rank. */
  private final Cells begun = new Cells(2, List.of(Cells.Fold.SUM));

  private CollectiveArguments(RunView run) {
    names = run.catalog();
    signatures = new TypeSignatures(names);
    run.ordered(Fact.ARGUMENTS, Query.ALL, row -> true, ArgumentRow.BY_TIME, this::add);
    open.forEach((operation, given) -> compare(operation.communicator, given));
    open.clear();
    clashes.forEach((clash, seen) -> findings.add(describe(clash, seen, run)));
  }

  static CollectiveArguments of(RunView run) {
    return run.once(CollectiveArguments.class, CollectiveArguments::new);
  }

  List<Finding> findings() {
    return findings;
  }

  boolean disagreeOn(long communicator) {
    return disagreeing.contains((int) communicator);
  }

  /** How many collectives a rank has entered on a communicator. */
  long begun(int communicator, int rank) {
    int cell = begun.find(communicator, rank, 0, 0);
    return cell < 0 ? 0 : begun.get(cell, 2);
  }

  private void add(ArgumentRow row) {
    Given given =
        new Given(
            row.rank(), row.time(), row.site(), row.role(), row.peer(), row.text(), row.bytes());
    int communicator = row.communicator();
    if (communicator == Values.NONE) {
      addTransfer(given);
      return;
    }
    Operation operation = new Operation(communicator, row.ordinal());
    open.computeIfAbsent(operation, first -> new ArrayList<>()).add(given);
    if (given.role == ArgumentRow.CALL) {
      begun.add(begun.at(communicator, given.rank), 2, 1);
      if (entered.merge(operation, 1, Integer::sum)
          == names.groups().get(communicator).containers().size()) {
        entered.remove(operation);
        compare(communicator, Objects.requireNonNull(open.remove(operation)));
      }
    }
  }

  private void addTransfer(Given end) {
    Given gives =
        end.role == ArgumentRow.GIVES ? origins.put(end.rank, end) : origins.get(end.rank);
    if (end.role == ArgumentRow.TAKES && gives != null) {
      boolean types = signatures.clash(gives.text, end.text, gives.bytes);
      if (types || gives.bytes > end.bytes) {
        note(
            types ? "types" : "size",
            Values.NONE,
            gives,
            end,
            () -> "It moves " + amount(gives) + " into " + amount(end) + ".");
      }
    }
  }

  /**
   * After a disagreement on the operation, a communicator's later calls are out of step, and say
   * nothing new.
   */
  private void compare(int communicator, List<Given> given) {
    List<Given> calls =
        given.stream()
            .filter(each -> each.role == ArgumentRow.CALL)
            .sorted(Comparator.comparingInt(Given::rank))
            .toList();
    if (calls.isEmpty() || outOfStep.contains(communicator)) {
      return;
    }
    Given model = calls.get(0);
    for (Given call : calls) {
      if (!names.call(call.site).name().equals(names.call(model.site).name())) {
        outOfStep.add(communicator);
        note(
            "the kind or order",
            communicator,
            model,
            call,
            () -> both(model, call, each -> "calls " + names.call(each.site).name()));
        return;
      } else if (call.peer != model.peer) {
        note(
            "the root",
            communicator,
            model,
            call,
            () -> both(model, call, each -> "has the root " + names.name(each.peer)));
        return;
      } else if (call.text != model.text) {
        note(
            "the reduction",
            communicator,
            model,
            call,
            () -> both(model, call, each -> "reduces with " + names.text(each.text)));
        return;
      }
    }
    compareData(communicator, given);
  }

  /**
   * What is for all members is compared once for each distinct amount, and the rest pair by pair.
   */
  private void compareData(int communicator, List<Given> given) {
    List<Map<List<Long>, Given>> forAll = List.of(new LinkedHashMap<>(), new LinkedHashMap<>());
    Map<List<Integer>, Given> exact = new HashMap<>();
    List<Given> data =
        given.stream()
            .filter(each -> each.role != ArgumentRow.CALL)
            .sorted(Comparator.comparingInt(Given::rank))
            .toList();
    for (Given each : data) {
      exact.put(List.of(each.role, each.rank, each.peer), each);
      if (each.peer == Values.NONE) {
        forAll.get(each.role).putIfAbsent(List.of((long) each.text, each.bytes), each);
      }
    }
    for (Given each : data) {
      int otherRole = ArgumentRow.GIVES + ArgumentRow.TAKES - each.role;
      Collection<Given> partners =
          each.peer != Values.NONE
              ? Stream.ofNullable(
                      exact.getOrDefault(
                          List.of(otherRole, each.peer, each.rank),
                          exact.get(List.of(otherRole, each.peer, Values.NONE))))
                  .toList()
              : each.role == ArgumentRow.GIVES ? forAll.get(otherRole).values() : List.of();
      for (Given partner : partners) {
        if (each.role == ArgumentRow.GIVES
            ? differ(communicator, each, partner)
            : differ(communicator, partner, each)) {
          return;
        }
      }
    }
  }

  private boolean differ(int communicator, Given gives, Given takes) {
    boolean types = signatures.clash(gives.text, takes.text, Math.min(gives.bytes, takes.bytes));
    boolean counts =
        gives.bytes != takes.bytes
            && !signatures.isPacked(gives.text)
            && !signatures.isPacked(takes.text);
    if (types || counts) {
      note(
          types ? "the type" : "the count",
          communicator,
          gives,
          takes,
          () ->
              both(
                  gives,
                  takes,
                  each -> (each.role == ArgumentRow.GIVES ? "gives " : "expects ") + amount(each)));
    }
    return types || counts;
  }

  private void note(
      String what, int communicator, Given one, Given other, Supplier<@Nullable String> words) {
    disagreeing.add(communicator);
    clashes
        .computeIfAbsent(
            new Clash(what, one.site, other.site, communicator), first -> new Occurrences<>())
        .add(other.rank, Math.min(one.time, other.time), words);
  }

  private String amount(Given given) {
    return signatures.describe(given.text, given.bytes);
  }

  private String both(Given one, Given other, Function<Given, String> doing) {
    return Stream.of(one, other)
        .map(
            each ->
                names.name(each.rank)
                    + " "
                    + doing.apply(each)
                    + " in "
                    + Phrases.call(each.site, names))
        .collect(Collectors.joining(", but ", "", "."));
  }

  private Finding describe(Clash clash, Occurrences<String> seen, RunView run) {
    boolean transfer = clash.communicator == Values.NONE;
    FindingKind kind =
        !transfer
            ? FindingKind.COLLECTIVE_MISMATCH
            : clash.what.equals("size") ? FindingKind.SIZE_MISMATCH : FindingKind.TYPE_MISMATCH;
    return kind.finding(
            (transfer
                    ? "The origin and the target of "
                        + Phrases.call(clash.site, names)
                        + " differ in "
                        + clash.what
                    : "The members of "
                        + names.groups().get(clash.communicator).name()
                        + " disagree on "
                        + clash.what
                        + " of a collective")
                + ". "
                + seen.first().orElseThrow(),
            seen.words(names),
            transfer
                ? "Check the count and the datatype at the origin and at the target."
                : "All members must make the same collective calls in the same order, with matching arguments.",
            seen.cost(run))
        .at(names.name(seen.rank()), names.source(clash.otherSite))
        .involving(names, IntStream.of(clash.site));
  }
}
