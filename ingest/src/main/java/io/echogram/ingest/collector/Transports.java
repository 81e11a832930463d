package io.echogram.ingest.collector;

import com.carrotsearch.hppc.IntObjectHashMap;
import io.echogram.ingest.trace.End;

/** Tells which of a job's sends MPI completes without their receiver. */
final class Transports {
  /** In Open MPI's shared memory, a larger send is complete only once its receiver is in MPI. */
  private static final int INLINE_BYTES = 256;

  private final Folder folder;
  private final boolean openMpi;
  private final boolean oneNode;

  /** By rank. Empty for one whose file is not here, as when each node has a folder of its own. */
  private final IntObjectHashMap<String> nodes = new IntObjectHashMap<>();

  Transports(Folder folder, FileHeader job) {
    this.folder = folder;
    openMpi = job.library().startsWith("Open MPI");
    oneNode = job.nodes() == 1;
  }

  /** Takes the first file of a rank, which may have come after it was looked for. */
  void add(FileHeader main) {
    nodes.put(main.rank(), main.node());
  }

  /** See {@link End#bufferedBelow}. The ranks are those of MPI_COMM_WORLD. */
  long bufferedBelow(int sender, int receiver) {
    return openMpi && (oneNode || node(sender).equals(node(receiver)))
        ? INLINE_BYTES + 1
        : End.BUFFERED_BYTES;
  }

  private String node(int rank) {
    if (!nodes.containsKey(rank)) {
      FileHeader main = folder.header(new Folder.Entry(rank, 0));
      nodes.put(rank, main == null ? "" : main.node());
    }
    return nodes.get(rank);
  }
}
