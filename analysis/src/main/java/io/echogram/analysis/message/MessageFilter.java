package io.echogram.analysis.message;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.run.Listing;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Slice;
import io.echogram.analysis.time.CallPaths;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses messages by their range, link, tag and function. */
public final class MessageFilter {

  /**
   * @param function the program's own that makes the call, or else the call
   */
  private record Place(@Nullable String function, boolean wanted) {}

  private final RunView run;
  private final Query query;
  private final boolean[] traffic;
  private final long tag;
  private final @Nullable String function;
  private final Cells known = new Cells(2, List.of());
  private final List<Place> places = new ArrayList<>();

  public MessageFilter(RunView run, Query query) {
    this.run = run;
    this.query = query;
    traffic = wanted(query);
    tag = query.number("tag", Values.UNKNOWN, 0, Long.MAX_VALUE);
    function = query.options().get("function");
  }

  /** Whether the stored aggregates cannot answer. */
  boolean needsFacts() {
    return tag != Values.UNKNOWN || function != null;
  }

  /** The messages that it keeps, in the order received. */
  public Listing<MessageRow> listing() {
    return new Listing<>(run, Fact.MESSAGES, query, this::keeps, MessageRow.BY_RECEIVE);
  }

  /** Chooses the stored cells of a {@link Latencies} measure by the parameter {@code traffic}. */
  public static Slice.Filter ofCells(Measure latencies, Query query) {
    boolean[] wanted = wanted(query);
    int last = latencies.keys().size() - 1;
    return (rows, row) -> wanted[(int) (rows.get(row, last) & 1)];
  }

  boolean keeps(MessageRow message) {
    return query.contains(message.time())
        && query.keepsLink(message.sender(), message.receiver())
        && traffic[message.isCollective() ? 1 : 0]
        && (tag == Values.UNKNOWN || tag == message.tag())
        && (function == null
            || place(message.sendSite(), message.sendCallers()).wanted
            || place(message.receiveSite(), message.receiveCallers()).wanted);
  }

  public @Nullable String sendFunction(MessageRow message) {
    return place(message.sendSite(), message.sendCallers()).function;
  }

  public @Nullable String receiveFunction(MessageRow message) {
    return place(message.receiveSite(), message.receiveCallers()).function;
  }

  private Place place(int site, long callers) {
    int id = known.at(site, callers);
    if (id == places.size()) {
      List<String> path =
          site == Values.NONE
              ? List.of()
              : CallPaths.of(run).functions(site, callers).stream()
                  .filter(name -> !name.equals(CallPaths.UNKNOWN_CALLERS))
                  .toList();
      places.add(
          new Place(
              path.isEmpty() ? null : path.get(Math.max(0, path.size() - 2)),
              function != null
                  && path.stream()
                      .map(MpiCall::plainName)
                      .anyMatch(MpiCall.plainName(function)::equals)));
    }
    return places.get(id);
  }

  /** Whether the query wants messages inside collectives (at 1), and the program's own (at 0). */
  private static boolean[] wanted(Query query) {
    String traffic = query.choice("traffic", "all", "p2p", "collective");
    return new boolean[] {!traffic.equals("collective"), !traffic.equals("p2p")};
  }
}
