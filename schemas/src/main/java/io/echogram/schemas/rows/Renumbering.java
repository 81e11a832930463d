package io.echogram.schemas.rows;

import static io.echogram.schemas.Values.NONE;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;

/** Takes the ids of one writer to those that the same things have among all writers. */
public final class Renumbering {
  private final IntArrayList[] ids = new IntArrayList[IdKind.values().length];
  private final boolean[] changes = new boolean[ids.length];

  public Renumbering() {
    Arrays.setAll(ids, kind -> new IntArrayList(0));
  }

  /** Says what the writer's next id of a kind becomes. */
  public void add(IdKind kind, int id) {
    changes[kind.ordinal()] |= id != size(kind);
    ids[kind.ordinal()].add(id);
  }

  /** How many ids of a kind the writer has defined. */
  public int size(IdKind kind) {
    return ids[kind.ordinal()].size();
  }

  /** NONE stays NONE. Throws an unchecked exception for an id that is not defined. */
  public int of(IdKind kind, long id) {
    return id == NONE ? NONE : ids[kind.ordinal()].get(Objects.checkIndex((int) id, size(kind)));
  }

  /** Takes the ids back. One that the writer has not defined becomes NONE. */
  public Renumbering inverse() {
    Renumbering back = new Renumbering();
    for (IdKind kind : IdKind.values()) {
      int[] forth = ids[kind.ordinal()].toArray();
      int[] own = new int[IntStream.of(forth).max().orElse(NONE) + 1];
      Arrays.fill(own, NONE);
      for (int id = 0; id < forth.length; id++) {
        own[forth[id]] = id;
      }
      IntStream.of(own).forEach(id -> back.add(kind, id));
    }
    return back;
  }

  boolean changes(IdKind kind) {
    return changes[kind.ordinal()];
  }
}
