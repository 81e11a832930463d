package io.echogram.ingest.stack;

import io.echogram.ingest.trace.TraceSink;
import org.jspecify.annotations.Nullable;

/**
 * The sampled functions that are open on a lane, inside its innermost timed call or outside all.
 */
final class OpenFrames {
  /** Those outside that call; null if there is no such call. */
  final @Nullable OpenFrames outer;

  /** The functions that are open already, outside that call. */
  final Stack covered;

  private final TraceSink sink;
  private final int lane;

  /** Its functions below {@link #floor} are not open here. */
  private Stack top;

  private int floor;

  OpenFrames(TraceSink sink, int lane, @Nullable OpenFrames outer, Stack covered) {
    this.sink = sink;
    this.lane = lane;
    this.outer = outer;
    this.covered = covered;
    top = covered;
    floor = covered.depth;
  }

  /** Whether {@link #moveTo} would leave any function open here. */
  boolean wouldOpen(Stack stack) {
    return stack.shared(covered) != stack;
  }

  /** Leaves the functions that a stack lacks, and enters those that it has. */
  void moveTo(Stack stack, long time) {
    if (stack == top) {
      return;
    }
    int newFloor = stack.shared(covered).depth;
    int kept = newFloor == floor ? Math.max(floor, stack.shared(top).depth) : floor;
    for (int depth = top.depth; depth > kept; depth--) {
      sink.leave(lane, time);
    }
    enter(stack, newFloor == floor ? kept : newFloor, time);
    top = stack;
    floor = newFloor;
  }

  void close(long time) {
    moveTo(covered, time);
  }

  private void enter(Stack stack, int above, long time) {
    if (stack.depth > above) {
      enter(stack.caller(), above, time);
      sink.enter(lane, stack.site, time);
    }
  }
}
