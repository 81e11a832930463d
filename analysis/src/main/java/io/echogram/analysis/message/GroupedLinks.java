package io.echogram.analysis.message;

import io.echogram.analysis.fact.Fact;
import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.measure.Cells;
import io.echogram.analysis.measure.Measure;
import io.echogram.analysis.measure.message.Latencies;
import io.echogram.analysis.measure.message.Traffic;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.Values;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The traffic of each link by tag or function, which the stored aggregates do not keep apart. */
final class GroupedLinks {
  private static final Measure SHAPE = Latencies.BY_WINDOW_AND_LINK;
  private static final int SENDS = 3;
  private static final int BYTES = 4;
  private static final int SIZED = 5;

  private final MessageFilter filter;
  private final String by;
  private final Cells traffic = SHAPE.newCells();
  private final Cells lone = new Cells(3, Collections.nCopies(3, Cells.Fold.SUM));
  private final List<String> functions;

  GroupedLinks(RunView run, Query query, MessageFilter filter, String by) {

    this.filter = filter;
    this.by = by;
    functions =
        run.catalog().sites().stream()
            .flatMap(site -> Stream.of(site.getFunction(), site.getCaller()))
            .filter(Objects::nonNull)
            .distinct()
            .sorted()
            .toList();
    for (Fact fact : List.of(Fact.MESSAGES, Fact.UNMATCHED)) {
      run.forEach(
          fact,
          query,
          MessageRow::new,
          message -> {
            if (filter.keeps(message)) {
              add(message, fact);
            }
          });
    }
  }

  /** Shows the links in the order of their senders, receivers and groups. */
  void forEach(Consumer<LinkTraffic> visitor) {
    Traffic link = new Traffic(SHAPE, traffic);
    for (int cell = 0; cell < traffic.size(); cell++) {
      lone.at(traffic.get(cell, 0), traffic.get(cell, 1), traffic.get(cell, 2));
    }
    boolean more = link.next();
    for (int cell : lone.rows().order(0, 1, 2)) {
      boolean received = more && lone.find(link.key(0), link.key(1), link.key(2), 0) == cell;
      long group = lone.get(cell, 2);
      visitor.accept(
          new LinkTraffic(
              lone.get(cell, 0),
              lone.get(cell, 1),
              received ? link : null,
              lone.get(cell, SENDS),
              lone.get(cell, SIZED) > 0
                  ? lone.get(cell, BYTES)
                  : received && link.bytes() != Values.UNKNOWN ? 0 : Values.UNKNOWN,
              by.equals("tag") ? group : Values.UNKNOWN,
              by.equals("function") && group >= 0 ? functions.get((int) group) : null));
      more = received ? link.next() : more;
    }
  }

  private void add(MessageRow message, Fact fact) {
    String function = by.equals("function") ? filter.sendFunction(message) : null;
    long group =
        by.equals("tag")
            ? message.tag()
            : function == null
                ? Values.NONE
                : Math.max(Values.NONE, Collections.binarySearch(functions, function));
    if (fact == Fact.MESSAGES) {
      Latencies.addGrouped(message, group, traffic);
    } else if (message.isSend() && message.receiver() != Values.NONE) {
      int cell = lone.at(message.sender(), message.receiver(), group);
      lone.add(cell, SENDS, 1);
      lone.add(cell, BYTES, Math.max(0, message.bytes()));
      lone.add(cell, SIZED, message.bytes() == Values.UNKNOWN ? 0 : 1);
    }
  }
}
