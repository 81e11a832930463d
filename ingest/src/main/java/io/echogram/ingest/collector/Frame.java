package io.echogram.ingest.collector;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** A frame of a recorded stack, with its callers. All threads of a job share equal ones. */
final class Frame {
  /** What a frame was running. */
  sealed interface Code {}

  /**
   * Both addresses are the module's own.
   *
   * @param function where the unwind table has its function begin; 0 if it does not have it
   */
  record Machine(RecordedModule module, long address, long function) implements Code {}

  record Python(String function, String file, int line, int firstLine) implements Code {}

  /** No code: the frame above waits for another thread. */
  record Waiting() implements Code {}

  record Key(@Nullable Frame caller, Code code) {}

  final @Nullable Frame caller;
  final Code code;
  final int depth;

  /** Whether it or a caller is the Python interpreter's. */
  final boolean inPython;

  /** Its names, once they have been asked for without any of Python's. */
  @Nullable NamedStack named;

  Frame(Key key) {
    caller = key.caller;
    code = key.code;
    depth = caller == null ? 1 : caller.depth + 1;
    inPython = isInterpreter() || (caller != null && caller.inPython);
  }

  boolean isInterpreter() {
    return code instanceof Machine machine && machine.module().role() == RecordedModule.PYTHON;
  }

  /** The frame that makes a call, without those of the bindings and tools that it went through. */
  Frame callingAt(RecordedSite site) {
    for (Frame frame = this; frame != null; frame = frame.caller) {
      if (frame.code instanceof Machine machine && machine.address() == site.instruction()) {
        return frame;
      }
    }
    return this;
  }

  Iterable<Frame> outermostFirst() {
    Deque<Frame> frames = new ArrayDeque<>();
    for (Frame frame = this; frame != null; frame = frame.caller) {
      frames.push(frame);
    }
    return frames;
  }
}
