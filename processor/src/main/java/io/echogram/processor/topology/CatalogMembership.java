package io.echogram.processor.topology;

import static io.echogram.schemas.Values.NONE;

import io.echogram.analysis.match.Collectives;
import io.echogram.analysis.run.Catalog;
import io.echogram.schemas.avro.TraitKind;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells the join of collectives what a catalog knows, for the length of one batch. */
final class CatalogMembership implements Collectives.Membership {
  /** Calls that make or free a communicator are left out: not every member need make them. */
  private static final Pattern ORDERED =
      Pattern.compile(
          "(?i)p?mpi_i?(barrier|bcast|(all)?gatherv?|scatterv?|alltoall[vw]?|(all)?reduce"
              + "|reduce_scatter(_block)?|(ex)?scan)");

  private final Catalog catalog;
  private final Map<Integer, int[]> members = new HashMap<>();
  private final Map<Integer, Boolean> ordered = new HashMap<>();
  private long @Nullable [] births;
  private int born;

  CatalogMembership(Catalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public int[] members(int communicator) {
    return members.computeIfAbsent(
        communicator,
        id ->
            IntStream.of(catalog.groups().get(id).containers().toArray())
                .sorted()
                .distinct()
                .toArray());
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
  public boolean isOrdered(int operation) {
    return ordered.computeIfAbsent(
        operation, id -> ORDERED.matcher(String.valueOf(catalog.text(id))).matches());
  }
}
