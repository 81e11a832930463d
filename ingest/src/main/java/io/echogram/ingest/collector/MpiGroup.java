package io.echogram.ingest.collector;

import com.carrotsearch.hppc.BitMixer;
import com.carrotsearch.hppc.IntArrayList;
import io.echogram.ingest.archive.Damage;
import io.echogram.schemas.Limits;
import io.echogram.schemas.Values;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.IntStream;

/** A communicator or a window. It is told to the sink when something first happens on it. */
final class MpiGroup {
  private static final int RUNS = 24;
  private static final int RUN_BYTES = 12;

  private final MpiJob job;
  private final String name;
  private final long identity;

  /** World ranks by their place, and below 0 for a process outside the world. */
  private final int[] first;

  /** Empty but for an inter-communicator. */
  private final int[] second;

  private final BitSet inFirst = new BitSet();
  private final Map<Long, MpiGroup> copies = new HashMap<>(0);
  private int id = Values.NONE;

  MpiGroup(MpiJob job, RecordView record) throws Damage {
    this.job = job;
    identity = identity(record);
    int local = record.i32(16);
    int remote = record.i32(20);
    if (local < 1 || remote < 0 || RUNS + ((long) local + remote) * RUN_BYTES > record.size()) {
      throw Damage.unreadable("a communicator's members do not fit its record");
    }
    int[] own = members(record, 0, local);
    int[] others = members(record, local, remote);
    // Both sides must come to the same order.
    boolean swapped = others.length > 0 && others[0] < own[0];
    first = swapped ? others : own;
    second = swapped ? own : others;
    if (second.length > 0) {
      IntStream.of(first)
          .filter(rank -> rank >= 0 && rank < Limits.CONTAINERS)
          .forEach(inFirst::set);
    }
    String made = record.texts(RUNS + (local + remote) * RUN_BYTES, 1).get(0);
    name =
        made.startsWith("MPI_COMM_")
            ? made
            : made + " " + HexFormat.of().toHexDigits(identity).substring(0, 6);
  }

  private MpiGroup(MpiGroup model, long identity) {
    this.identity = identity;
    job = model.job;
    name = model.name;
    first = model.first;
    second = model.second;
    inFirst.or(model.inFirst);
  }

  /** One with the same members and name, whose operations match only each other. */
  MpiGroup copy(long number) {
    return copies.computeIfAbsent(
        number,
        absent -> new MpiGroup(this, BitMixer.mix64(identity + BitMixer.mix64(number)) | 1));
  }

  static long identity(RecordView record) {
    return record.i64(8);
  }

  int id() {
    if (id == Values.NONE) {
      int[] members =
          IntStream.concat(IntStream.of(first), IntStream.of(second))
              .map(job::container)
              .filter(container -> container != Values.NONE)
              .toArray();
      id = job.sink.group(name, members, identity);
    }
    return id;
  }

  boolean isInter() {
    return second.length > 0;
  }

  /** Whether a rank can name this place in it. */
  boolean has(int own, int place) {
    return place >= 0 && place < side(own).length;
  }

  /** The container that a rank means by a place; NONE for none, or a process outside the world. */
  int peer(int own, int place) {
    return has(own, place) ? job.container(side(own)[place]) : Values.NONE;
  }

  private int[] side(int own) {
    return inFirst.get(own) ? second : first;
  }

  private static int[] members(RecordView record, int from, int runs) throws Damage {
    IntArrayList members = new IntArrayList();
    for (int at = RUNS + from * RUN_BYTES; at < RUNS + (from + runs) * RUN_BYTES; at += RUN_BYTES) {
      int count = record.i32(at + 4);
      if (count < 1 || count > Limits.CONTAINERS - members.size()) {
        throw Damage.unreadable("a communicator claims to have " + count + " members");
      }
      for (int step = 0; step < count; step++) {
        members.add(record.i32(at) + step * record.i32(at + 8));
      }
    }
    return members.toArray();
  }
}
