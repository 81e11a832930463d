package io.echogram.server.runs;

import io.echogram.analysis.check.Findings;
import io.echogram.analysis.fact.Wait;
import io.echogram.analysis.predict.Advice;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Focus;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.FunctionTime;
import io.echogram.analysis.time.RankWaits;
import io.echogram.analysis.time.TimeSplit;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.NaturalOrder;
import io.echogram.schemas.Values;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.server.table.Column;
import io.echogram.server.table.RowWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The runs that have a label, side by side by its value. The first value that has a sound run is
 * the base.
 */
public final class Sweep {
  public static final List<Column> COLUMNS =
      List.of(
          Column.text("run", "The run."),
          Column.text("value", "Its label's value."),
          Column.integer("ranks", "Its ranks."),
          Column.number("duration_s", "Its length."),
          Column.number(
              "speedup",
              "The base's mean length over this run's. In weak scaling, that is the scaling efficiency."),
          Column.number("load_balance", "As in the table efficiency."),
          Column.number("communication_efficiency", "Likewise."),
          Column.number("parallel_efficiency", "Likewise."),
          Column.number("serialisation_efficiency", "Likewise."),
          Column.number("transfer_efficiency", "Likewise."),
          Column.number(
              "strong_scaling_efficiency",
              "The speed-up over the growth in ranks, for a problem of one size."),
          Column.number(
              "scaled_speedup",
              "The speed-up times the growth in ranks, for a problem that grows with them."),
          Column.integer("runs", "How many sound runs have this value."),
          Column.number("mean_s", "Their mean length."),
          Column.number("stddev_s", "Its standard deviation; null for one run."),
          Column.number("min_s", "The shortest."),
          Column.number("max_s", "The longest."),
          Column.note());

  public static final List<Column> GROWTH_COLUMNS =
      List.of(
          Column.text("kind", "function or wait."),
          Column.text("name", "The function, or the kind of wait."),
          Column.text("value", "The label's value."),
          Column.number(
              "time_s",
              "The mean rank's exclusive time there, over the value's sound runs; null if a trace cannot tell."),
          Column.number("growth_s", "That, less the base's."));

  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");

  /**
   * @param note why it is left out of the figures; null if it is sound
   */
  private record Member(RunView run, Query part, @Nullable String note) {
    static Member of(RunView run, Map<String, String> options) {
      String broken = Findings.whyBroken(run);
      try {
        return new Member(
            run,
            Focus.require(options, run).rangeOnly(),
            broken == null ? null : "The run " + broken + ", so it is left out of the figures.");
      } catch (BadInputException lacksThePart) {
        return new Member(
            run,
            Query.between(0, 0),
            "It is left out of the figures: " + lacksThePart.getMessage() + ".");
      }
    }

    int ranks() {
      return run.catalog().count(TraitKind.RANK);
    }

    long length() {
      return run.duration(part);
    }
  }

  private record Use(String kind, String name) {}

  private static final int EFFICIENCIES = 5;

  private final Map<String, List<Member>> byValue;
  private final List<Member> base;

  /**
   * @param runs in the order that those of one value are to have
   * @param options those of {@link Focus} select a part of each run
   */
  public Sweep(List<RunView> runs, String key, Map<String, String> options) {
    // A bad time is the request's fault, and no run's.
    Query.parse(options, new Catalog());
    List<RunView> labelled =
        runs.stream().filter(run -> run.state().getLabels().containsKey(key)).toList();
    Function<RunView, String> value = run -> run.state().getLabels().getOrDefault(key, "");
    boolean numbers = labelled.stream().map(value).allMatch(NUMBER.asMatchPredicate());
    byValue =
        new TreeMap<>(
            numbers
                ? Comparator.<String>comparingDouble(Double::parseDouble)
                : NaturalOrder::compare);
    labelled.forEach(
        run ->
            byValue
                .computeIfAbsent(value.apply(run), first -> new ArrayList<>())
                .add(Member.of(run, options)));
    base =
        byValue.values().stream()
            .map(Sweep::sound)
            .filter(members -> !members.isEmpty())
            .findFirst()
            .orElse(List.of());
  }

  public void write(RowWriter out) {
    double baseLength = base.stream().mapToLong(Member::length).average().orElse(Double.NaN);
    double baseRanks = base.stream().mapToInt(Member::ranks).average().orElse(Double.NaN);
    byValue.forEach(
        (value, members) -> {
          long[] lengths = sound(members).stream().mapToLong(Member::length).sorted().toArray();
          double mean = LongStream.of(lengths).average().orElse(Double.NaN);
          double spread =
              Math.sqrt(
                  LongStream.of(lengths)
                          .mapToDouble(length -> Math.pow((double) length - mean, 2))
                          .sum()
                      / (lengths.length - 1));
          for (Member each : members) {
            double speedup = each.note == null ? baseLength / (double) each.length() : Double.NaN;
            out.text(each.run.name())
                .text(value)
                .integer(each.ranks())
                .seconds(each.length() == 0 && each.note != null ? Values.UNKNOWN : each.length())
                .real(speedup);
            String note =
                each.note == null ? writeEfficiencies(each.run, each.part, out) : each.note;
            if (each.note != null) {
              IntStream.range(0, EFFICIENCIES).forEach(none -> out.real(Double.NaN));
            }
            out.real(speedup * baseRanks / each.ranks()).real(speedup * each.ranks() / baseRanks);
            out.integer(lengths.length)
                .seconds(nanos(mean))
                .seconds(nanos(lengths.length > 1 ? spread : Double.NaN));
            out.seconds(lengths.length == 0 ? Values.UNKNOWN : lengths[0])
                .seconds(lengths.length == 0 ? Values.UNKNOWN : lengths[lengths.length - 1])
                .text(note);
          }
        });
  }

  /**
   * Each function and kind of wait at each value; that which grows most by the last value comes
   * first.
   */
  public void writeGrowth(RowWriter out) {
    Map<String, Map<Use, Double>> times = new LinkedHashMap<>();
    byValue.forEach(
        (value, members) -> {
          if (!sound(members).isEmpty()) {
            times.put(value, times(sound(members)));
          }
        });
    if (times.isEmpty()) {
      return;
    }
    List<Map<Use, Double>> all = List.copyOf(times.values());
    ToDoubleFunction<Use> growth =
        sink ->
            all.get(all.size() - 1).getOrDefault(sink, 0.0) - all.get(0).getOrDefault(sink, 0.0);
    all.stream()
        .flatMap(each -> each.keySet().stream())
        .distinct()
        .sorted(
            Comparator.comparingDouble((Use sink) -> -growth.applyAsDouble(sink))
                .thenComparing(Use::kind)
                .thenComparing(Use::name))
        .forEach(
            sink ->
                times.forEach(
                    (value, own) ->
                        out.text(sink.kind)
                            .text(sink.name)
                            .text(value)
                            .seconds(nanos(own.getOrDefault(sink, 0.0)))
                            .seconds(
                                nanos(
                                    own.getOrDefault(sink, 0.0)
                                        - all.get(0).getOrDefault(sink, 0.0)))));
  }

  private static @Nullable String writeEfficiencies(RunView run, Query part, RowWriter out) {
    TimeSplit split = TimeSplit.whole(run, part);
    Advice replay = Advice.of(run, part);
    out.real(split.loadBalance())
        .real(split.communicationEfficiency())
        .real(split.parallelEfficiency())
        .real(replay.serialisation(split))
        .real(replay.transfer(split));
    return replay.whyNot();
  }

  private static Map<Use, Double> times(List<Member> members) {
    Map<Use, Double> means = new HashMap<>();
    for (Member each : members) {
      double share = 1.0 / members.size() / Math.max(1, each.ranks());
      FunctionTime.forEach(
          each.run,
          each.part,
          FunctionTime.By.FUNCTION,
          time ->
              means.merge(
                  new Use("function", MpiCall.plainName(time.function())),
                  share * (double) time.exclusive(),
                  Double::sum));
      RankWaits.of(each.run, each.part)
          .forEach(
              waits ->
                  means.merge(
                      new Use("wait", Wait.KINDS.get(waits.kind())),
                      waits.doubt() == null ? share * (double) waits.time() : Double.NaN,
                      Double::sum));
    }
    return means;
  }

  private static List<Member> sound(List<Member> members) {
    return members.stream().filter(each -> each.note == null).toList();
  }

  private static long nanos(double time) {
    return Double.isNaN(time) ? Values.UNKNOWN : Math.round(time);
  }
}
