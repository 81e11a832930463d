package io.echogram.ingest.trace;

import static io.echogram.schemas.Values.NONE;
import static io.echogram.schemas.Values.UNKNOWN;

import org.jspecify.annotations.Nullable;

/**
 * A send or a receive on its way to the sink. A reader gets one from {@link TraceSink#send} or
 * {@link TraceSink#receive}, fills in what the trace tells, and hands it to {@link TraceSink#emit}.
 */
public class End {
  /** Just below the least eager limit of common MPIs, that of Open MPI's shared memory. */
  public static final long BUFFERED_BYTES = 4000;

  /** The container at the other end; NONE for a wildcard source, or for a keyed end. */
  public int peer = NONE;

  /** UNKNOWN on a receive that is not keyed means any tag. */
  public long tag = UNKNOWN;

  public int communicator = NONE;
  public long bytes = UNKNOWN;

  /** When a nonblocking receive was posted. A blocking one gets its call's entry by itself. */
  public long posted = UNKNOWN;

  /** A nonblocking send, for which {@link TraceSink#completed} will be called. */
  public boolean awaited;

  /** MPI buffers a smaller send, so a call that completes it did not wait for its receiver. */
  public long bufferedBelow = BUFFERED_BYTES;

  /** Pair by {@link #key} alone, as Paje does, and not by MPI's order on a channel. */
  public boolean keyed;

  /** An UNKNOWN tag is a tag like any other, and no wildcard. */
  public boolean literal;

  /** Pair with the end between the same two ranks that has the same {@link #key}. */
  public boolean identified;

  /** A 64-bit hash of all that identifies a keyed link, or of an identified end's id. */
  public long key;

  /** All ranks share one clock, so this receive cannot belong to a send with a later stamp. */
  public boolean causal;

  /**
   * On a receive with a known peer and tag: this many of the earliest sends pending on its channel
   * went to receives that the recorder left out. They stay unmatched, and this takes the next.
   */
  public int skip;

  /** A message by which the MPI library carries out a collective. */
  public boolean collective;

  /** Bits of {@link io.echogram.schemas.Repair}. */
  public int repairs;

  /**
   * Bits of {@link io.echogram.schemas.rows.EndFlags}, as far as the call's name does not tell
   * them.
   */
  public int endFlags;

  /** Its type signature, as docs/collector-format.md spells it. The checks are on if it has one. */
  public @Nullable String type;

  /** From {@link TraceSink#linkLabel}. */
  public int label = NONE;

  /** The line in a text trace, or 0. */
  public long line;

  /** If this end finds no partner, the recorder is to blame, for this reason. */
  public @Nullable String excuse;
}
