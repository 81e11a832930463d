package io.echogram.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.echogram.analysis.measure.Scope;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.analysis.run.Summary;
import io.echogram.server.Json;
import io.echogram.server.Tables;
import io.echogram.server.table.Row;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One server-sent event. It stands alone, so a client that misses some loses nothing. */
final class Update {
  /** The id of a run's last event, which a browser quotes when it connects again. */
  static final String LAST_ID = "end";

  static final int WINDOWS = 60;
  static final int SENDS = 100;
  static final int CALLS = 256;

  /** The windows among which the latest with any traffic are looked for. */
  private static final int LOOK_BACK = 1000;

  private final byte[] bytes;
  private final boolean last;

  Update(RunView run) {
    last = !run.isRunning();
    Summary summary = Summary.of(run);
    ObjectNode data = Json.MAPPER.valueToTree(summary);
    List<Row> windows = Tables.named("throughput").rows(run, latestWindows(run));
    data.set(
        "throughput", json(windows.subList(Math.max(0, windows.size() - WINDOWS), windows.size())));
    List<Row> ends = summary.sendsInFlight() == 0 ? List.of() : first(SENDS, "unmatched", run);
    data.set(
        "in_flight", json(ends.stream().filter(end -> end.text("side").equals("send")).toList()));
    data.set("current", json(first(CALLS, "current", run)));
    bytes = ("data: " + data + (last ? "\nid: " + LAST_ID : "") + "\n\n").getBytes(UTF_8);
  }

  byte[] bytes() {
    return bytes;
  }

  boolean isLast() {
    return last;
  }

  private static Query latestWindows(RunView run) {
    long width = run.scope(Query.ALL).width();
    long first = Math.floorDiv(run.end(), width) - LOOK_BACK + 1;
    long from = first <= Math.floorDiv(run.start(), width) ? Scope.EARLIEST : first * width;
    return new Query(from, Scope.LATEST, 0, Query.ANY, Query.ANY, Query.ANY, Map.of());
  }

  private static List<Row> first(int most, String name, RunView run) {
    Table table = Tables.named(name);
    List<Row> rows = new ArrayList<>();
    RowWriter out = Row.writer(table.columns(), rows::add);
    out.page(0, most, () -> table.write(run, Query.ALL, out));
    return rows;
  }

  private static JsonNode json(List<Row> rows) {
    return Json.MAPPER.valueToTree(rows.stream().map(Row::values).toList());
  }
}
