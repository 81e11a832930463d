package io.echogram.server.table.message;

import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.time.CallPaths;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.Values;
import io.echogram.server.table.Parameter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses messages by their range, link, tag and function. */
final class MessageFilter {
  static final Parameter TAG = new Parameter("tag", "Only the messages with this MPI tag.");
  static final Parameter FUNCTION =
      new Parameter(
          "function",
          "Only those that are sent or received in this function: an MPI call, or any of its callers.");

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

  MessageFilter(RunView run, Query query) {
    this.run = run;
    this.query = query;
    traffic = TrafficColumns.wanted(query);
    tag = query.number(TAG.name(), Values.UNKNOWN, 0, Long.MAX_VALUE);
    function = query.options().get(FUNCTION.name());
  }

  /** Whether the stored aggregates cannot answer. */
  boolean needsFacts() {
    return tag != Values.UNKNOWN || function != null;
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

  @Nullable String sendFunction(MessageRow message) {
    return place(message.sendSite(), message.sendCallers()).function;
  }

  @Nullable String receiveFunction(MessageRow message) {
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
}
