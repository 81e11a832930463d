package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Part;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Source;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ranks of a job that one source reads: a part of them, or those of one node.
 *
 * @param node its name, or null to go by the part
 */
public record Share(Part part, @Nullable String node) {
  public static final Share ALL = new Share(Part.WHOLE, null);

  /** Whether the first file of a rank is of this share. */
  boolean has(FileHeader file) {
    return node != null ? node.equals(file.node()) : has(file.rank(), file.ranks());
  }

  /** Whether a rank is of this share whatever its file says, or if it has none. */
  boolean has(int rank, int ranks) {
    return node == null && part.has(rank, ranks);
  }

  int size(FileHeader job) {
    return node != null
        ? job.nodeRanks()
        : (int) IntStream.range(0, job.ranks()).filter(rank -> has(rank, job.ranks())).count();
  }

  Source source(FileHeader job) {
    if (node != null && job.nodes() < 1) {
      throw new BadInputException(
          "the job has not counted its nodes, since "
              + JobPlayer.WHY_UNCOMPARED
              + ": use --part in the place of --node");
    }
    return node == null
        ? part.source()
        : job.nodes() == 1 ? Source.ONLY : new Source(node, job.nodes());
  }
}
