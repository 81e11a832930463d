package io.echogram.processor.core;

import static io.echogram.schemas.Values.NONE;

import com.carrotsearch.hppc.IntHashSet;
import io.echogram.analysis.match.Collectives;
import io.echogram.analysis.run.Catalog;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.avro.TraitKind;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells the join of collectives what a catalog knows, for the length of one batch. */
final class CatalogMembership implements Collectives.Membership {

  private final Catalog catalog;
  private final Map<Integer, int[]> members = new HashMap<>();
  private final Map<Integer, IntHashSet> sets = new HashMap<>();
  private final Map<Integer, MpiCall> calls = new HashMap<>();
  private long @Nullable [] births;
  private int born;

  CatalogMembership(Catalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public int[] members(int communicator) {
    return members.computeIfAbsent(
        communicator,
        id -> IntStream.of(catalog.groups().get(id).containers().toArray()).distinct().toArray());
  }

  @Override
  public boolean isMember(int communicator, int rank) {
    return sets.computeIfAbsent(communicator, id -> IntHashSet.from(members(id))).contains(rank);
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
    return calls.computeIfAbsent(
        operation, id -> MpiCall.ofSimGrid(String.valueOf(catalog.text(id))));
  }
}
