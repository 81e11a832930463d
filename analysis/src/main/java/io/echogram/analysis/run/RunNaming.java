package io.echogram.analysis.run;

import io.echogram.schemas.Limits;
import io.echogram.schemas.NaturalOrder;
import io.echogram.schemas.Pages;
import io.echogram.schemas.avro.Container;
import io.echogram.schemas.avro.Definitions;
import io.echogram.schemas.avro.Lane;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.avro.Site;
import io.echogram.schemas.avro.SourceState;
import io.echogram.schemas.avro.Variable;
import io.echogram.schemas.rows.IdColumns;
import io.echogram.schemas.rows.Rows;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The catalog of a whole run, and the way to it from each partition's ids.
 *
 * <p>With one source in one order, all partitions have the same ids. Otherwise each has numbered
 * names as they arrived. A finished run's catalog then has an order of its own, so that the order
 * of arrival shows in no table.
 */
public final class RunNaming {
  private static final int SORTED = -1;

  private final PartitionNames shared;
  private final Catalog catalog;
  private final @Nullable NameMerger merger;
  private final Map<Integer, PartitionNames> partitions = new HashMap<>();
  private final RunState lead;

  /** What has been worked out of a run that is done, for all the requests that share this. */
  final Map<Object, CachedResult> cache = new ConcurrentHashMap<>();

  /**
   * @param lead the partition that is furthest on
   */
  public RunNaming(RunView.Part lead, List<RunView.Part> parts, boolean finished) {
    this.lead = lead.state();
    shared = new PartitionNames(lead.state());
    boolean many = lead.state().getExpectedSources() > 1;
    shared.catchUp(lead.stored(), lead.state(), page -> {});
    boolean sorting = finished && shared.catalog().isUnordered();
    if (!many && !sorting) {
      catalog = shared.catalog();
      merger = null;
      return;
    }
    catalog = new Catalog();
    merger = new NameMerger(catalog);
    if (sorting) {
      merger.add(SORTED, sorted(shared.catalog()));
    }
    addBySource(lead, merger);
    parts.forEach(part -> extend(part, part.state()));
  }

  public Catalog catalog() {
    return catalog;
  }

  /** Brings the catalog up to a state of a partition. */
  void extend(RunView.Part part, RunState state) {
    NameMerger all = merger;
    if (all == null) {
      shared.catchUp(part.stored(), state, page -> {});
    } else {
      partitions
          .computeIfAbsent(part.number(), number -> new PartitionNames(lead))
          .catchUp(part.stored(), state, page -> all.add(writer(part), page));
    }
  }

  /** Puts a partition's rows under the catalog's ids, in place. */
  Rows renumber(RunView.Part part, IdColumns columns, Rows rows) {
    if (merger != null) {
      columns.renumber(rows, merger.ids(writer(part)));
    }
    return rows;
  }

  /** The way back, in place. The partition must have defined all that the rows name. */
  Rows renumberFor(RunView.Part part, IdColumns columns, Rows rows) {
    if (merger != null) {
      columns.renumber(rows, merger.ids(writer(part)).inverse());
    }
    return rows;
  }

  private static int writer(RunView.Part part) {
    return Limits.SOURCES + part.number();
  }

  private static void addBySource(RunView.Part part, NameMerger merger) {
    List<SourceState> sources = part.state().getSources();
    IntStream.range(0, part.state().getDefinitionPages())
        .mapToObj(part.stored()::definitions)
        .sorted(
            Comparator.comparing(
                page -> sources.get(page.getSource()).getId(), NaturalOrder::compare))
        .forEach(page -> merger.add(page.getSource(), page));
  }

  private static Definitions sorted(Catalog names) {
    Definitions page = Pages.empty();
    page.getContainers().addAll(names.containers());
    page.getContainers().sort(Comparator.comparing(Container::getName, NaturalOrder::compare));
    Set<String> active = new HashSet<>();
    names.lanes().forEach(lane -> active.add(names.name(lane.getContainer())));
    for (int id = 0; id < page.getContainers().size(); id++) {
      if (active.contains(page.getContainers().get(id).getName())) {
        page.getLanes().add(new Lane(id, names.lanes().get(0).getName(), false));
      }
    }
    names.sites().stream()
        .sorted(Comparator.comparing(Site::getFunction))
        .forEach(page.getSites()::add);
    names.variables().stream()
        .sorted(Comparator.comparing(Variable::getName))
        .forEach(page.getVariables()::add);
    return page;
  }
}
