package io.echogram.ingest.collector;

import io.echogram.ingest.archive.Damage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The modules and frames that one thread's file defines, by their numbers. */
final class ThreadFrames {
  /** The collector takes no deeper stack. */
  private static final int DEEPEST = 401;

  private static final int NO_FUNCTION = -1;
  private static final int NO_MODULE = -1;

  /**
   * @param bias what the loader added to its addresses
   */
  private record Loaded(RecordedModule module, long bias) {}

  private final Map<Frame.Key, Frame> shared;
  private final List<Loaded> modules = new ArrayList<>();
  private final List<Frame> frames = new ArrayList<>();

  ThreadFrames(Map<Frame.Key, Frame> shared) {
    this.shared = shared;
  }

  /** Takes a MODULE, FRAME or PYTHON_FRAME record, and gives the code of a frame. */
  Frame.@Nullable Code define(RecordView record) throws Damage {
    boolean isModule = record.kind() == RecordView.MODULE;
    if (record.number() != (isModule ? modules : frames).size()) {
      throw Damage.unreadable("the module or frame " + record.number() + " is defined out of turn");
    }
    if (isModule) {
      modules.add(new Loaded(RecordedModule.read(record), record.i64(16)));
      return null;
    }
    Frame.Code code = record.kind() == RecordView.FRAME ? machine(record) : python(record);
    Frame frame = shared.computeIfAbsent(new Frame.Key(get(record.i32(8)), code), Frame::new);
    if (frame.depth > DEEPEST) {
      throw Damage.unreadable("a stack has more than " + DEEPEST + " frames");
    }
    frames.add(frame);
    return code;
  }

  /** Null for the number -1. */
  @Nullable Frame get(int number) throws Damage {
    if (number < -1 || number >= frames.size()) {
      throw Damage.unreadable("the frame " + number + " is not defined");
    }
    return number < 0 ? null : frames.get(number);
  }

  private Frame.Code machine(RecordView record) throws Damage {
    int number = record.i32(12);
    if (number == NO_MODULE) {
      return new Frame.Waiting();
    }
    if (number < 0 || number >= modules.size()) {
      throw Damage.unreadable("the module " + number + " is not defined");
    }
    Loaded loaded = modules.get(number);
    long address = record.i64(16) - loaded.bias;
    int into = record.i32(24);
    return new Frame.Machine(
        loaded.module, address, into == NO_FUNCTION ? 0 : address - Integer.toUnsignedLong(into));
  }

  private static Frame.Code python(RecordView record) {
    List<String> texts = record.texts(24, 2);
    return new Frame.Python(texts.get(0), texts.get(1), record.i32(12), record.i32(16));
  }
}
