package io.echogram.analysis.run;

import io.echogram.schemas.avro.Definitions;
import io.echogram.schemas.avro.Property;
import io.echogram.schemas.avro.RunState;
import io.echogram.schemas.rows.Renumbering;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The catalog of one partition, as its pages of definitions come from one source or from many. */
public final class PartitionNames {
  private static final String EVENTS = "events";

  private final Catalog catalog = new Catalog();
  private final @Nullable NameMerger merger;
  private int pages;

  public PartitionNames(RunState state) {
    merger = state.getExpectedSources() > 1 ? new NameMerger(catalog) : null;
  }

  public Catalog catalog() {
    return catalog;
  }

  /** Takes the next page, and gives what it adds, under the partition's ids. */
  public Definitions add(Definitions page) {
    pages++;
    if (merger == null) {
      catalog.add(page);
      return page;
    }
    List<Property> own = page.getProperties();
    page.setProperties(own.stream().map(this::agree).toList());
    Definitions fresh = merger.add(page.getSource(), page);
    page.setProperties(own);
    return fresh;
  }

  /** Takes the stored pages that it lacks, up to a state. */
  public void catchUp(RunShard stored, RunState state, Consumer<Definitions> added) {
    while (pages < state.getDefinitionPages()) {
      added.accept(add(stored.definitions(pages)));
    }
  }

  /** From a source's ids to the partition's. */
  public Renumbering ids(int source) {
    return merger == null ? new Renumbering() : merger.ids(source);
  }

  /** Each part counts its own records. Of other values, the least stands whoever came first. */
  private Property agree(Property property) {
    String known = catalog.properties().get(property.getKey());
    String value = property.getValue();
    if (known != null && property.getKey().equals(EVENTS)) {
      value = Long.toString(Long.parseLong(known) + Long.parseLong(value));
    } else if (known != null && known.compareTo(value) < 0) {
      value = known;
    }
    return new Property(property.getKey(), value);
  }
}
