package io.echogram.ingest.record;

import static io.echogram.schemas.Values.NONE;

import com.carrotsearch.hppc.IntArrayList;
import io.echogram.ingest.record.BatchSink.Checkpoint;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Digest;
import io.echogram.schemas.Pages;
import io.echogram.schemas.Partitioning;
import io.echogram.schemas.avro.Action;
import io.echogram.schemas.avro.Definitions;
import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.Section;
import io.echogram.schemas.rows.IdKind;
import io.echogram.schemas.rows.Layout;
import io.echogram.schemas.rows.Packer;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts rows into partitions and cuts them into batches.
 *
 * <p>Every row and definition moves the position on and goes into the digest, so that both depend
 * on the trace alone and not on where batches were cut. That is what lets a second ingest prove
 * that it has the same trace, and go on where the first one stopped.
 */
final class Batcher {
  private static final long MIX = 0x9E3779B97F4A7C15L;
  private static final long[] COLUMN_MIX =
      LongStream.iterate(MIX, mix -> mix * MIX).limit(Integer.SIZE).toArray();
  private static final Layout[] LAYOUTS = Layout.values();

  private final RunOptions options;
  private final BatchSink batchSink;
  private final Consumer<EventBatch> describer;
  private final Runnable snapshot;
  private final Partitioning partitioning;
  private final Packer[][] rows;
  private final Deque<Checkpoint> checkpoints = new ArrayDeque<>();
  private final long resumeAt;
  private final IntArrayList sharedContainers = new IntArrayList();
  private final IntArrayList sharedGroups = new IntArrayList();
  private @Nullable Definitions definitions;
  private long position;
  private long hash;
  private long cutPosition;
  private long cutDigest;

  /** The position of the next checkpoint. */
  private long nextCut;

  /** The rows since the last cut, by partition, and the most of them. */
  private final int[] filled;

  private int fullest;

  /** The weight of the definitions since then, which go to every partition. */
  private int defined;

  private boolean ended;

  /**
   * @param describer fills in the trace's progress so far
   * @param snapshot adds the open calls and readings, just before a cut
   */
  Batcher(
      RunOptions options, BatchSink batchSink, Consumer<EventBatch> describer, Runnable snapshot) {
    this.options = options;
    this.batchSink = batchSink;
    this.describer = describer;
    this.snapshot = snapshot;
    partitioning = new Partitioning(options.run(), batchSink.partitions());
    rows = new Packer[batchSink.partitions()][LAYOUTS.length];
    filled = new int[rows.length];
    for (Packer[] partition : rows) {
      for (Layout layout : LAYOUTS) {
        partition[layout.ordinal()] = new Packer(layout.width(), 0);
      }
    }
    BatchSink.History history = batchSink.history();
    history.checkpoints().stream()
        .sorted(Comparator.comparingLong(Checkpoint::position))
        .forEach(checkpoints::add);
    resumeAt = history.position();
    hash = options.windowNanos();
    cutDigest = Digest.of(hash);
    planCut();
  }

  /** Adds a row to the partition of a container or communicator. */
  void add(Layout layout, int owner, long[] row) {
    makeRoom();
    pack(layout, owner, row);
    long sum = layout.ordinal();
    for (int column = layout.width() - 1; column >= 0; column--) {
      sum += row[column] * COLUMN_MIX[column];
    }
    if (layout == Layout.ENDS) {
      // Line numbers would make a trace saved with blank lines a different one.
      sum -= row[Layout.End.LINE] * COLUMN_MIX[Layout.End.LINE];
    }
    advance(1, sum);
  }

  /** Adds a row that describes the moment of a cut, and is no part of the trace's identity. */
  void addOpen(Layout layout, int owner, long[] row) {
    pack(layout, owner, row);
  }

  /** Tells the name of the next container or group, by which all sources find its partition. */
  void name(IdKind kind, String name) {
    if (!options.writer().isOnly()) {
      (kind == IdKind.GROUP ? sharedGroups : sharedContainers).add(Partitioning.sharedId(name));
    }
  }

  /**
   * Counts a definition, and gives the record that it must be added to.
   *
   * @param size roughly its bytes
   */
  Definitions define(int size, long itemHash) {
    makeRoom();
    defined += 1 + size / 8;
    advance(1 + size / 8, itemHash);
    if (definitions == null) {
      definitions = Pages.empty();
    }
    return definitions;
  }

  /** Whether this ingest has sent a batch. */
  boolean hasSent() {
    return cutPosition > resumeAt;
  }

  /** Whether it is still reading what an earlier ingest has sent. */
  boolean isCatchingUp() {
    return position < resumeAt;
  }

  /** Sends what there is, unless this ingest is still catching up with an earlier one. */
  void flush() {
    if (checkpoints.isEmpty()) {
      cut(Action.APPEND);
    }
  }

  /** Sends the last batch. Gives false if the run already had the whole trace. */
  boolean finish() {
    verify();
    if (!checkpoints.isEmpty()) {
      throw taken();
    }
    cut(Action.FINISH);
    return !ended || resumeAt < position;
  }

  private void pack(Layout layout, int owner, long[] row) {
    int id =
        owner == NONE || options.writer().isOnly()
            ? owner
            : (layout == Layout.COLLECTIVES ? sharedGroups : sharedContainers).get(owner);
    int partition = partitioning.of(id);
    rows[partition][layout.ordinal()].add(row, 0);
    // What waits for another source is carried from batch to batch, so sources must not get far
    // apart.
    fullest = Math.max(fullest, ++filled[options.writer().isOnly() ? partition : 0]);
  }

  private void advance(int weight, long itemHash) {
    position += weight;
    long mixed = (hash ^ itemHash) * MIX;
    hash = (mixed ^ mixed >>> 31) + 1;
  }

  // Cutting before an addition, not after, leaves the last rows to the batch that ends the run.
  private void makeRoom() {
    if (position >= nextCut || fullest + defined >= options.batchRows()) {
      verify();
      if (ended) {
        throw taken();
      }
      cut(Action.APPEND);
    }
  }

  private void verify() {
    while (!checkpoints.isEmpty() && checkpoints.getFirst().position() <= position) {
      Checkpoint checkpoint = checkpoints.removeFirst();
      if (checkpoint.position() != position || checkpoint.digest() != Digest.of(hash)) {
        throw taken();
      }
      ended |= checkpoint.last();
    }
  }

  private void cut(Action action) {
    if (position > resumeAt || (position == resumeAt && action == Action.FINISH)) {
      snapshot.run();
      List<EventBatch> batches = new ArrayList<>();
      for (Packer[] partition : rows) {
        batches.add(batch(action, partition));
      }
      batchSink.send(batches);
    }
    for (Packer[] partition : rows) {
      for (Packer each : partition) {
        each.clear();
      }
    }
    Arrays.fill(filled, 0);
    fullest = 0;
    defined = 0;
    definitions = null;
    cutPosition = position;
    cutDigest = Digest.of(hash);
    planCut();
  }

  private void planCut() {
    nextCut = checkpoints.isEmpty() ? Long.MAX_VALUE : checkpoints.getFirst().position();
  }

  private EventBatch batch(Action action, Packer[] partition) {
    List<Section> sections = new ArrayList<>();
    for (int layout = 0; layout < partition.length; layout++) {
      if (!partition[layout].isEmpty()) {
        sections.add(new Section(layout, ByteBuffer.wrap(partition[layout].take())));
      }
    }
    EventBatch batch = new EventBatch();
    batch.setRun(options.run());
    batch.setAction(action);
    batch.setSourceId(options.writer().id());
    batch.setSources(options.writer().count());
    batch.setSource(options.source());
    batch.setWindowNs(options.windowNanos());
    batch.setFromPosition(cutPosition);
    batch.setFromDigest(cutDigest);
    batch.setToPosition(position);
    batch.setToDigest(Digest.of(hash));
    batch.setDefinitions(definitions);
    batch.setSections(sections);
    batch.setLabels(Map.of());
    describer.accept(batch);
    return batch;
  }

  private BadInputException taken() {
    return new NameTakenException(options.run());
  }
}
