package io.echogram.analysis.run;

import com.carrotsearch.hppc.IntIntHashMap;
import io.echogram.schemas.Pages;
import io.echogram.schemas.avro.Container;
import io.echogram.schemas.avro.Definitions;
import io.echogram.schemas.avro.Group;
import io.echogram.schemas.avro.Lane;
import io.echogram.schemas.avro.Trait;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.rows.IdKind;
import io.echogram.schemas.rows.Renumbering;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Gives one id to each thing that several writers define, each under ids of its own. Two things are
 * the same if their definitions are, and each writer has defined as many like them before.
 *
 * <p>Stored rows hold the ids that this gives a partition's pages, so the rule must not change.
 */
final class NameMerger {
  private record Key(IdKind kind, Object content, int occurrence) {}

  private static final class Writer {
    final Renumbering ids = new Renumbering();
    final Map<Key, Integer> occurrences = new HashMap<>();
    int groupParts;
  }

  private final Catalog catalog;
  private final Map<Key, Integer> ids = new HashMap<>();
  private final int[] counts = new int[IdKind.values().length];
  private final IntIntHashMap groupParts = new IntIntHashMap();
  private final Map<Integer, Writer> writers = new HashMap<>();

  NameMerger(Catalog catalog) {
    this.catalog = catalog;
  }

  Renumbering ids(int writer) {
    return writer(writer).ids;
  }

  /** Adds a writer's next page to the catalog, and gives what was new in it, under the new ids. */
  Definitions add(int number, Definitions page) {
    Writer writer = writer(number);
    Renumbering own = writer.ids;
    Definitions fresh = Pages.empty();
    fresh.getProperties().addAll(page.getProperties());
    page.getTexts().forEach(text -> define(writer, IdKind.TEXT, text, fresh.getTexts(), text));
    for (Container each : page.getContainers()) {
      Container merged =
          new Container(
              each.getName(),
              each.getType(),
              own.of(IdKind.CONTAINER, each.getParent()),
              each.getCreatedNs(),
              each.getClockOffsetNs());
      define(writer, IdKind.CONTAINER, each.getName(), fresh.getContainers(), merged);
    }
    for (Lane each : page.getLanes()) {
      Lane merged =
          new Lane(own.of(IdKind.CONTAINER, each.getContainer()), each.getName(), each.getWorker());
      define(writer, IdKind.LANE, merged, fresh.getLanes(), merged);
    }
    page.getSites().forEach(site -> define(writer, IdKind.SITE, site, fresh.getSites(), site));
    page.getVariables()
        .forEach(each -> define(writer, IdKind.VARIABLE, each, fresh.getVariables(), each));
    page.getLinkLabels()
        .forEach(each -> define(writer, IdKind.LINK_LABEL, each, fresh.getLinkLabels(), each));
    page.getNetworkLinks()
        .forEach(each -> define(writer, IdKind.NETWORK_LINK, each, fresh.getNetworkLinks(), each));
    page.getGroups().forEach(part -> addGroup(writer, part, fresh));
    catalog.add(fresh);
    Definitions traits = Pages.empty();
    page.getTraits().forEach(trait -> addTrait(own, trait, traits));
    catalog.add(traits);
    fresh.setTraits(traits.getTraits());
    return fresh;
  }

  private void addGroup(Writer writer, Group part, Definitions fresh) {
    List<Integer> members =
        part.getMembers().stream().map(member -> writer.ids.of(IdKind.CONTAINER, member)).toList();
    if (part.getId() == writer.ids.size(IdKind.GROUP)) {
      writer.groupParts = 0;
      number(writer, IdKind.GROUP, List.of(part.getName(), part.getIdentity(), members));
    }
    int id = writer.ids.of(IdKind.GROUP, part.getId());
    if (writer.groupParts++ == groupParts.get(id)) {
      groupParts.addTo(id, 1);
      fresh.getGroups().add(new Group(id, part.getName(), members, part.getIdentity()));
    }
  }

  /** Where writers disagree, what is kept does not depend on who came first. */
  private void addTrait(Renumbering own, Trait trait, Definitions fresh) {
    int container = own.of(IdKind.CONTAINER, trait.getContainer());
    TraitKind kind = trait.getKind();
    boolean text =
        switch (kind) {
          case HOST, OMITS_SENDS, OMITS_RECEIVES, NODE, CPUS -> true;
          default -> false;
        };
    long value = text ? own.of(IdKind.TEXT, trait.getValue()) : trait.getValue();
    OptionalLong known = catalog.trait(container, kind);
    if (known.isEmpty()
        || (text
            ? String.valueOf(catalog.text(value))
                    .compareTo(String.valueOf(catalog.text(known.getAsLong())))
                < 0
            : kind == TraitKind.STARTED ? value < known.getAsLong() : value > known.getAsLong())) {
      fresh.getTraits().add(new Trait(container, kind, value));
    }
  }

  private <T> void define(Writer writer, IdKind kind, Object content, List<T> fresh, T merged) {
    if (number(writer, kind, content)) {
      fresh.add(merged);
    }
  }

  /** Gives true if the thing is new. */
  private boolean number(Writer writer, IdKind kind, Object content) {
    int occurrence = writer.occurrences.merge(new Key(kind, content, 0), 1, Integer::sum);
    int next = counts[kind.ordinal()];
    int id =
        ids.computeIfAbsent(new Key(kind, content, occurrence), key -> counts[kind.ordinal()]++);
    writer.ids.add(kind, id);
    return id == next;
  }

  private Writer writer(int number) {
    return writers.computeIfAbsent(number, first -> new Writer());
  }
}
