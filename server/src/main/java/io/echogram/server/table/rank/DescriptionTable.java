package io.echogram.server.table.rank;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.server.table.Column.text;

import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Query;
import io.echogram.analysis.run.RunView;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.server.table.RowWriter;
import io.echogram.server.table.Table;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The description table. */
public final class DescriptionTable extends Table {
  public DescriptionTable() {
    super(
        "description",
        "What the trace says of itself: format, creator, duration, processes and groups.",
        List.of(),
        List.of(
            text(
                "key",
                "Such as creator or duration_s; then 'process NAME' and 'group NAME' for each."),
            text("value", "For a process its type, MPI rank and host; for a group its members.")));
  }

  @Override
  public void write(RunView run, Query query, RowWriter out) {
    Catalog names = run.catalog();
    int[] ranks = names.ranks();
    names.properties().forEach((key, value) -> out.text(key).text(value));
    out.text("start_s").text(seconds(run.start()));
    out.text("duration_s").text(seconds(run.end() - run.start()));
    out.text("processes").text(Integer.toString(ranks.length));
    out.text("groups").text(Integer.toString(names.groups().size()));
    for (int rank : ranks) {
      out.text("process " + names.name(rank)).text(process(names, rank));
    }
    for (Catalog.Members group : names.groups()) {
      String members =
          IntStream.of(group.containers().toArray())
              .mapToObj(names::name)
              .collect(Collectors.joining(", "));
      out.text("group " + group.name()).text(members);
    }
  }

  private static String process(Catalog names, int rank) {
    long worldRank = names.trait(rank, TraitKind.RANK).orElse(NONE);
    String host = names.host(rank);
    int parent = names.containers().get(rank).getParent();
    return names.containers().get(rank).getType()
        + (worldRank == NONE ? "" : ", rank " + worldRank)
        + (host != null ? ", on " + host : parent == NONE ? "" : ", in " + names.name(parent));
  }

  private static String seconds(long nanos) {
    return BigDecimal.valueOf(nanos, 9).toPlainString();
  }
}
