package io.echogram.processor.core;

import static io.echogram.schemas.Values.NONE;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import io.echogram.analysis.match.Collectives;
import io.echogram.analysis.run.Catalog;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.avro.TraitKind;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells the join of collectives what a catalog knows, for the length of one batch. */
final class CatalogMembership implements Collectives.Membership {

  private record Members(int[] inOrder, IntHashSet set) {}

  private final Catalog catalog;
  private final IntObjectHashMap<Members> groups = new IntObjectHashMap<>();
  private long @Nullable [] births;
  private int born;

  CatalogMembership(Catalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public int[] members(int communicator) {
    return group(communicator).inOrder;
  }

  @Override
  public boolean isMember(int communicator, int rank) {
    return group(communicator).set.contains(rank);
  }

  @Override
  public boolean isInWorld(int rank) {
    return catalog.trait(rank, TraitKind.RANK).orElse(NONE) != NONE;
  }

  @Override
  public int worldSize(long time) {
    if (births == null) {
      births =
          IntStream.of(catalog.ranks())
              .filter(this::isInWorld)
              .mapToLong(rank -> catalog.containers().get(rank).getCreatedNs())
              .sorted()
              .toArray();
    }
    while (born < births.length && births[born] <= time) {
      born++;
    }
    while (born > 0 && births[born - 1] > time) {
      born--;
    }
    return born;
  }

  @Override
  public MpiCall call(int operation) {
    return catalog.operation(operation);
  }

  private Members group(int id) {
    Members known = groups.get(id);
    if (known == null) {
      int[] all = catalog.groups().get(id).distinct();
      known = new Members(all, IntHashSet.from(all));
      groups.put(id, known);
    }
    return known;
  }
}
