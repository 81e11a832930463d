package io.echogram.analysis.check;

import io.echogram.analysis.run.Catalog;
import io.echogram.schemas.anomaly.Severity;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong or slow in the traced program, or a gap in what its trace can show.
 *
 * @param cost roughly the share of the run that it accounts for; it ranks findings of one severity
 * @param rank the one to look at first
 * @param source the line of the call in which it shows
 * @param places the lines of all calls that are involved, that one first
 * @param ranks those to look at together, such as the cycle of a deadlock
 * @param symptoms the other kinds as which its cause shows
 */
public record Finding(
    Severity severity,
    FindingKind kind,
    String message,
    String evidence,
    String nextStep,
    double cost,
    @Nullable String rank,
    @Nullable String source,
    List<String> places,
    List<String> ranks,
    List<FindingKind> symptoms) {

  /** Begins each symptom in the evidence. */
  public static final String ALSO = "It also shows as ";

  /** For an error that the trace cannot prove. */
  Finding asNote() {
    return as(Severity.NOTE);
  }

  Finding as(Severity other) {
    return new Finding(
        other, kind, message, evidence, nextStep, cost, rank, source, places, ranks, symptoms);
  }

  Finding at(@Nullable String rank, @Nullable String source) {
    return new Finding(
        severity,
        kind,
        message,
        evidence,
        nextStep,
        cost,
        rank,
        source,
        Stream.ofNullable(source).toList(),
        Stream.ofNullable(rank).toList(),
        symptoms);
  }

  /** With more calls that are involved. */
  Finding involving(Catalog names, IntStream sites) {
    return involving(sites.mapToObj(names::source));
  }

  Finding involving(Stream<@Nullable String> lines) {
    List<String> all =
        Stream.concat(places.stream(), lines).filter(Objects::nonNull).distinct().toList();
    return new Finding(
        severity, kind, message, evidence, nextStep, cost, rank, source, all, ranks, symptoms);
  }

  Finding among(List<String> all) {
    return new Finding(
        severity, kind, message, evidence, nextStep, cost, rank, source, places, all, symptoms);
  }

  /** Takes in another finding that has the same cause, as further evidence. */
  Finding showingAs(Finding other, String sentence) {
    return new Finding(
        severity,
        kind,
        message,
        evidence + " " + sentence,
        nextStep,
        Math.max(cost, other.cost),
        rank,
        source == null ? other.source : source,
        Stream.concat(places.stream(), other.places.stream()).distinct().toList(),
        ranks,
        Stream.concat(symptoms.stream(), Stream.of(other.kind)).toList());
  }

  /** Its own kind, and then those of its symptoms. */
  public List<FindingKind> kinds() {
    return Stream.concat(Stream.of(kind), symptoms.stream()).toList();
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }
}
